//! Telling from a terminal's last lines whether its agent is waiting with nothing to ask.

const BUSY_SIGNS: [&str; 4] = ["esc to interrupt", "ctrl+c to interrupt", "Running…", "background terminal running"];

/// Footers and hints follow the prompt, so it is looked for among this many last lines.
const PROMPT_REACH: usize = 8;

pub fn idles_at_a_prompt(screen: &[&str]) -> bool {
    if screen.iter().any(|line| BUSY_SIGNS.iter().any(|sign| line.contains(sign))) {
        return false;
    }
    let is_rule = |line: &str| line.chars().all(|character| matches!(character, '─' | '━' | ' '));
    let is_prompt = |line: &str| line == "❯" || line.starts_with("› Ask Codex to do anything");
    let is_status = |line: &str| line.starts_with("✻ ") && line.contains(" · done ");
    let mut upwards = screen.iter().rev().map(|line| line.trim()).filter(|line| !is_rule(line));
    upwards.by_ref().take(PROMPT_REACH).any(is_prompt)
        && !upwards.find(|line| !is_status(line)).is_some_and(|line| line.ends_with('?'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn idle_means_an_empty_prompt_with_no_work_and_no_question() {
        for (screen, idle) in [
            ("All merged.|────| ❯ |━━ ━|? for shortcuts", true),
            ("› Ask Codex to do anything   ", true),
            ("Ready?|❯|Done.|❯", true),
            ("❯|1|2|3|4|5|6|7", true),
            ("❯|1|2|3|4|5|6|7|8", false),
            ("Shall I merge?||✻ Worked for 3s · done 9:15|────|❯", false),
            ("Thinking (esc to interrupt)|❯", false),
            ("❯ half typed", false),
            ("", false),
        ] {
            assert_eq!(idles_at_a_prompt(&screen.split('|').collect::<Vec<_>>()), idle, "{screen}");
        }
    }
}
