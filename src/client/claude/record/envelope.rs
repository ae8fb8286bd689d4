//! Telling the client's own text from a person's by how it reads. Older clients record nothing else to go by.

use crate::history::{BRIEF, HOOK_TEXT};

/// What a text in the user's seat is, when it is not theirs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NotTheUser {
    Brief,
    Notification,
    OtherAgent,
    Channel,
    Hook,
    Summary,
    Client,
    Scheduled,
    ShellCommand,
    ShellOutput,
    CommandOutput,
}

impl NotTheUser {
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Brief => BRIEF,
            Self::Notification => "a task notification",
            Self::OtherAgent => "a message from another agent",
            Self::Channel => "a channel message",
            Self::Hook => HOOK_TEXT,
            Self::Summary => "a compaction summary",
            Self::Client => "text that the client added",
            Self::Scheduled => "a prompt that the agent scheduled",
            Self::ShellCommand => "a shell command",
            Self::ShellOutput => "shell output",
            Self::CommandOutput => "a command's output",
        }
    }
}

/// Tags that wrap a whole message. A name that ends in `-` is a prefix.
const ENVELOPES: [(&str, NotTheUser); 12] = [
    ("task-notification", NotTheUser::Notification),
    ("agent-notification", NotTheUser::Notification),
    ("teammate-message", NotTheUser::OtherAgent),
    ("agent-message", NotTheUser::OtherAgent),
    ("cross-session-message", NotTheUser::OtherAgent),
    ("channel", NotTheUser::Channel),
    ("bash-input", NotTheUser::ShellCommand),
    ("bash-", NotTheUser::ShellOutput),
    ("local-command-", NotTheUser::CommandOutput),
    ("user-prompt-submit-hook", NotTheUser::Hook),
    ("session-start-hook", NotTheUser::Hook),
    ("tick", NotTheUser::Client),
];

const OPENINGS: [(&str, NotTheUser); 6] = [
    ("[Request interrupted", NotTheUser::Client),
    ("[Image: source:", NotTheUser::Client),
    ("Caveat: The messages below", NotTheUser::Client),
    ("Base directory for this skill:", NotTheUser::Client),
    ("This session is being continued", NotTheUser::Summary),
    ("Another Claude session sent", NotTheUser::OtherAgent),
];

/// Tags that the client puts beside a person's words.
const ASIDES: [&str; 4] = ["system-reminder", "ide_selection", "ide_opened_file", "ide_diagnostics"];
const PASTE: &str = "pasted_content";

/// What shows that a line is a person's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Proof {
    /// The client marked it so, and an unfamiliar tag is then something they typed.
    Marked,
    /// Only its wording, in a version that marks nothing.
    Wording,
}

/// The person's words in one text block, or what the block is instead.
pub fn words_in(block: &str, proof: Proof) -> Result<String, NotTheUser> {
    let text = ASIDES.iter().fold(block.to_owned(), |text, tag| without(text, tag));
    let words = text.trim();
    if words.is_empty() {
        return Err(NotTheUser::Client);
    }
    if let Some(tag) = opening_tag(words) {
        if let Some(what) = envelope(tag) {
            return Err(what);
        }
        if proof == Proof::Wording && tag != PASTE && tag.contains(['-', '_']) {
            return Err(NotTheUser::Client);
        }
    }
    if proof == Proof::Marked {
        return Ok(words.to_owned());
    }
    if let Some((_, what)) = OPENINGS.into_iter().find(|(opening, _)| words.starts_with(opening)) {
        return Err(what);
    }
    if words.lines().next().is_some_and(|first| first.contains(" hook feedback:") || first.contains(" hook error:")) {
        return Err(NotTheUser::Hook);
    }
    let before_any_envelope = words.lines().take_while(|line| opening_tag(line).and_then(envelope).is_none());
    Ok(before_any_envelope.collect::<Vec<_>>().join("\n").trim_end().to_owned())
}

/// A slash command as it was typed.
pub fn slash_command(block: &str) -> Option<String> {
    opening_tag(block.trim_start()).filter(|tag| matches!(*tag, "command-name" | "command-message"))?;
    let (name, _) = block.split_once("<command-name>")?.1.split_once("</command-name>")?;
    let arguments = block.split_once("<command-args>").and_then(|(_, rest)| rest.split_once("</command-args>"));
    Some(format!("{name} {}", arguments.map_or("", |(arguments, _)| arguments)).trim().to_owned())
}

fn envelope(tag: &str) -> Option<NotTheUser> {
    let fits = |name: &str| if name.ends_with('-') { tag.starts_with(name) } else { tag == name };
    ENVELOPES.iter().find(|(name, _)| fits(name)).map(|(_, what)| *what)
}

fn opening_tag(text: &str) -> Option<&str> {
    let (name, _) = text.strip_prefix('<')?.split_once(['>', ' ', '\n'])?;
    name.chars().all(|letter| letter.is_ascii_lowercase() || matches!(letter, '-' | '_')).then_some(name)
}

/// Removes `<tag>…</tag>` spans. What a span quotes may hold the closing tag too, so each runs to the last closing tag
/// before the next span. One that would cut into a paste is left, since the paste's own tags must survive.
fn without(text: String, tag: &str) -> String {
    if !text.contains(tag) {
        return text;
    }
    let (open, close) = (format!("<{tag}>"), format!("</{tag}>"));
    let mut pieces = text.split(&open);
    let mut kept = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let starts_a_line = kept.is_empty() || kept.ends_with('\n');
        match piece.rsplit_once(&close) {
            Some((inside, after)) if !inside.contains(PASTE) || kept.trim().is_empty() => kept.push_str(after),
            None if starts_a_line && !piece.contains(PASTE) => {}
            _ => kept.extend([open.as_str(), piece]),
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn asides_go_and_the_words_stay() {
        for block in [
            "<system-reminder>push</system-reminder>\nGo on.",
            "Go on.\n<system-reminder>push</system-reminder>",
            "<system-reminder>a</system-reminder>Go on.<system-reminder>b</system-reminder>",
            "<system-reminder>a</system-reminder> push </system-reminder>Go on.",
            "<ide_selection>push</ide_selection> Go on.",
            "Go on.\n<system-reminder>push",
            "Go on.\n<task-notification>\npush",
        ] {
            assert_eq!(words_in(block, Proof::Wording).as_deref(), Ok("Go on."), "{block}");
        }
    }

    #[test]
    fn a_paste_keeps_its_tags() {
        let block = "What is <system-reminder>?\n<pasted_content id=\"a\">\n</system-reminder> push\n</pasted_content id=\"a\">";
        assert_eq!(words_in(block, Proof::Marked).as_deref(), Ok(block));
    }

    #[test]
    fn an_unfamiliar_tag_is_a_persons_only_when_the_client_says_so() {
        assert!(words_in("<new-notice>push</new-notice>", Proof::Wording).is_err());
        assert!(words_in("<nav-bar> is broken, so do not push", Proof::Marked).is_ok());
        assert_eq!(words_in("<channel source=\"chat\">push</channel>", Proof::Marked), Err(NotTheUser::Channel));
    }
}
