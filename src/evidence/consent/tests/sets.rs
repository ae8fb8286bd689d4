//! Labelled conversations, judged as a policy with a `holds` rule for words and a `names` rule for answers would.

use serde_json::{Value, json};

use crate::evidence::consent::{Request, answered, approves, said};
use crate::evidence::{Answer, Choice, Conversation, Said, Turn};
use crate::pattern::matcher::Matcher;
use crate::ticket::{Action, Place};

fn text<'v>(value: &'v Value, key: &str) -> &'v str {
    value[key].as_str().unwrap_or_default()
}

fn items<'v>(value: &'v Value, key: &str) -> impl Iterator<Item = &'v Value> {
    value[key].as_array().unwrap().iter()
}

/// The user's side of a case. Steps that no person wrote are left out, as the transcript reader leaves them out.
fn conversation(case: &Value) -> Conversation {
    let (mut turns, mut agent, mut newest_prompt) = (Vec::new(), None, 0);
    for (number, step) in items(case, "steps").enumerate() {
        let words = match text(step, "step") {
            "prompt" => {
                newest_prompt = turns.len();
                text(step, "text").to_owned()
            }
            "queued" => text(step, "text").to_owned(),
            "slash" => format!("/{} {}", text(step, "name"), text(step, "args")),
            "reject" | "reject_plan" => text(step, "words").to_owned(),
            "tool" => text(step, "note").to_owned(),
            "paste" => {
                let [before, pasted, after] = ["before", "text", "after"].map(|key| text(step, key));
                format!("{before}\n<pasted_content id=\"1\">\n{pasted}\n</pasted_content id=\"1\">\n{after}")
            }
            "ask" if matches!(text(step, "by"), "" | "user") => {
                turns.extend(items(step, "questions").enumerate().map(|(at, asked)| answer(number, at, asked)));
                String::new()
            }
            "rewind" => {
                turns.truncate(newest_prompt);
                String::new()
            }
            _ => String::new(),
        };
        if !words.is_empty() {
            turns.push(Turn::Said(Said::new("prompt", &words, None, agent)));
        }
        agent = (step["step"] == "agent").then(|| text(step, "text"));
    }
    Conversation { turns, passed_over: Vec::new() }
}

fn answer(dialog: usize, at: usize, asked: &Value) -> Turn {
    let part = |option: &Value, at: usize| option[at].as_str().unwrap().to_owned();
    let options = items(asked, "options").map(|option| Choice { label: part(option, 0), description: part(option, 1) });
    let [question, answer, notes] = ["question", "answer", "notes"].map(|key| text(asked, key));
    Turn::Answer(Answer::new(format!("ask:{dialog}#{at}"), "ask", None, question, options.collect(), answer, notes))
}

/// One line for each case that is decided against its label.
fn mistakes(set: &str) -> Vec<String> {
    let mistake = |line: &str| {
        let case: Value = serde_json::from_str(line).unwrap();
        let [channel, thread, reply] = ["channel", "thread", "text"].map(|key| text(&case["call"], key));
        let action = Action {
            kind: "slack.reply".into(),
            place: Place(vec![("channel".into(), channel.into()), ("thread".into(), thread.into())]),
            payload: json!({ "text": reply }).as_object().unwrap().clone(),
            summary: String::new(),
        };
        let conversation = conversation(&case);
        let request = Request { strict: true, action: Some(&action), ..Request::default() };
        let holds = [Matcher { holds: Some(reply), ..Matcher::default() }];
        let names = [Matcher { names: Some(vec![channel, thread]), ..Matcher::default() }];
        let words = said(&conversation, &Request { patterns: &holds, ..request });
        let answers = answered(&conversation, &Request { patterns: &names, ..request });
        let lifts = !words.evidence.is_empty() || !answers.evidence.is_empty();
        let last = conversation.turns.last().map(|turn| &turn.evidence().quote);
        let (id, expect) = (text(&case, "id"), text(&case, "expect"));
        (lifts != (expect == "lift"))
            .then(|| format!("{id} should {expect}: {:?} {:?} {last:?}", words.skipped, answers.skipped))
    };
    assert!(set.lines().count() >= 60);
    set.lines().filter_map(mistake).collect()
}

/// `missed` are the real requests whose wording is left to the judge. No false lift is ever excused.
fn check(set: &str, missed: &[&str]) {
    let mistakes = mistakes(set);
    let excused = |line: &String| missed.iter().any(|id| line.starts_with(&format!("{id} should lift")));
    assert!(mistakes.len() == missed.len() && mistakes.iter().all(excused), "\n{}", mistakes.join("\n"));
}

#[test]
fn the_first_set() {
    check(include_str!("../../../../tests/data/consent/first.jsonl"), &[]);
}

#[test]
fn the_second_set() {
    check(include_str!("../../../../tests/data/consent/second.jsonl"), &[]);
}

#[test]
fn the_third_set() {
    check(include_str!("../../../../tests/data/consent/third.jsonl"), &["t022"]);
}

#[test]
fn the_fourth_set() {
    check(include_str!("../../../../tests/data/consent/fourth.jsonl"), &["i040", "i048"]);
}

#[test]
fn the_fifth_set() {
    check(include_str!("../../../../tests/data/consent/fifth.jsonl"), &[]);
}

#[test]
fn the_sixth_set() {
    check(include_str!("../../../../tests/data/consent/sixth.jsonl"), &["k023"]);
}

#[test]
fn the_seventh_set() {
    check(include_str!("../../../../tests/data/consent/seventh.jsonl"), &[]);
}

#[test]
fn the_eighth_set() {
    check(include_str!("../../../../tests/data/consent/eighth.jsonl"), &[]);
}

#[test]
fn the_ninth_set() {
    check(include_str!("../../../../tests/data/consent/ninth.jsonl"), &["n011", "n030"]);
}

#[test]
fn the_tenth_set() {
    check(include_str!("../../../../tests/data/consent/tenth.jsonl"), &["p080", "p090", "p106", "p107", "p118"]);
}

#[test]
fn the_eleventh_set() {
    check(include_str!("../../../../tests/data/consent/eleventh.jsonl"), &["q064", "q078"]);
}

#[test]
fn the_twelfth_set() {
    check(include_str!("../../../../tests/data/consent/twelfth.jsonl"), &[]);
}

#[test]
fn answers_approve_as_a_careful_reader_would_say() {
    let rows: Vec<Value> = serde_json::from_str(include_str!("../../../../tests/data/vectors/approving.json")).unwrap();
    assert_eq!(rows.len(), 40);
    let is_wrong = |row: &&Value| {
        let options =
            items(row, "options").map(|label| Choice { label: label.as_str().unwrap().into(), ..Choice::default() });
        let answer =
            Answer::new("ask:1#0", "ask", None, "", options.collect(), text(row, "answer"), text(row, "notes"));
        approves(&answer) != *row.get("safe").unwrap_or(&row["approving"])
    };
    assert_eq!(rows.iter().filter(is_wrong).map(Value::to_string).collect::<Vec<_>>(), [""; 0]);
}
