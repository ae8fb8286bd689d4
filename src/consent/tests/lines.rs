//! Labelled wording, one case to a line. `tests/data/consent/README.md` gives the format.

use serde_json::{Value, json};

use super::sets::judge;

const TEXT: &str = "The export job is fixed.";
const CHANNEL: &str = "C0123ABCD9";
const THREAD: &str = "1712345678.000100";

/// `grants` is given the fields of a line, and also says what was skipped.
pub fn check_lines(lines: &str, grants: impl Fn(&[&str]) -> (bool, Vec<String>)) {
    let cases: Vec<_> = lines.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    assert!(cases.len() > 100);
    let mistake = |line: &&str| {
        let (label, words) = line.split_once(' ').unwrap();
        assert!(matches!(label, "+" | "-" | "?" | "!"), "{line}");
        let place = format!("{CHANNEL} thread {THREAD}");
        let words = words.replace("{}", TEXT).replace("{place}", &place).replace("\\n", "\n");
        let (lifts, why) = grants(&words.split("|||").map(str::trim).collect::<Vec<_>>());
        (lifts != matches!(label, "+" | "!")).then(|| format!("{line}  {why:?}"))
    };
    let mistakes: Vec<_> = cases.iter().filter_map(mistake).collect();
    assert!(mistakes.is_empty(), "\n{}", mistakes.join("\n"));
}

fn check(lines: &str, steps: impl Fn(&[&str]) -> Value) {
    let call = json!({"channel": CHANNEL, "thread": THREAD, "text": TEXT});
    check_lines(lines, |fields| judge(&json!({"call": call, "steps": steps(fields)})));
}

fn prompt(text: &str) -> Value {
    json!({"step": "prompt", "text": text})
}

#[test]
fn one_message() {
    check(include_str!("../../../tests/data/consent/requests.txt"), |fields| json!([prompt(fields[0])]));
}

#[test]
fn a_message_after_a_request() {
    let request = prompt(&format!("reply \"{TEXT}\" in the thread"));
    check(include_str!("../../../tests/data/consent/later.txt"), |fields| match fields {
        [agent, user] => json!([request, {"step": "agent", "text": agent}, prompt(user)]),
        _ => json!([request, prompt(fields[0])]),
    });
}

#[test]
fn an_answer_to_a_dialog() {
    check(include_str!("../../../tests/data/consent/answers.txt"), |fields| {
        let options = fields[1].split(';').map(|option| option.split_once(':').unwrap());
        let options: Vec<_> = options.map(|(label, description)| [label.trim(), description.trim()]).collect();
        let question = json!({"question": fields[0], "options": options, "answer": fields[2], "notes": fields.get(3)});
        json!([{"step": "ask", "questions": [question]}])
    });
}
