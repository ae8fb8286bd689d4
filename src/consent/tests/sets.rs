//! Labelled conversations, judged as a policy with a `holds` rule for words and a `names` rule for answers would.

use serde_json::{Value, json};

use crate::consent::{Request, answered, approves, said};
use crate::history::{Answer, Choice, Conversation, Said, Turn};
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

/// Whether the case's reply is granted, and what was skipped.
pub fn judge(case: &Value) -> (bool, Vec<String>) {
    let [channel, thread, reply] = ["channel", "thread", "text"].map(|key| text(&case["call"], key));
    let action = Action {
        kind: "slack.reply".into(),
        place: Place(vec![("channel".into(), channel.into()), ("thread".into(), thread.into())]),
        payload: json!({ "text": reply }).as_object().unwrap().clone(),
        summary: String::new(),
    };
    let conversation = conversation(case);
    let request = Request { strict: true, action: Some(&action), ..Request::default() };
    let holds = [Matcher { holds: Some(reply), ..Matcher::default() }];
    let names = [Matcher { names: Some(vec![channel, thread]), ..Matcher::default() }];
    let words = said(&conversation, &Request { patterns: &holds, ..request });
    let answers = answered(&conversation, &Request { patterns: &names, ..request });
    let lifts = !words.evidence.is_empty() || !answers.evidence.is_empty();
    (lifts, words.skipped.into_iter().chain(answers.skipped).map(|skipped| skipped.why).collect())
}

/// A case marked `missed` is real consent whose wording is left to the judge. No false lift is ever excused.
fn check(set: &str) {
    let cases: Vec<Value> = set.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(cases.len() >= 600);
    let mistake = |case: &Value| {
        let (lifts, why) = judge(case);
        let expected = case["expect"] == "lift" && case["missed"] != true;
        (lifts != expected).then(|| format!("{} lifts: {lifts} {why:?}", case["id"]))
    };
    let mistakes: Vec<_> = cases.iter().filter_map(mistake).collect();
    assert!(mistakes.is_empty(), "\n{}", mistakes.join("\n"));
}

#[test]
fn conversations_are_decided_as_labelled() {
    check(include_str!("../../../tests/data/consent/conversations.jsonl"));
}

#[test]
fn the_held_out_set_has_its_published_score() {
    check(include_str!("../../../tests/data/consent/held_out.jsonl"));
}

#[test]
fn answers_approve_as_a_careful_reader_would_say() {
    let rows: Vec<Value> = serde_json::from_str(include_str!("../../../tests/data/vectors/approving.json")).unwrap();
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
