//! Labelled sets, read by the consent rules alone. `tests/data/consent/README.md` gives their formats.

use std::sync::LazyLock;

use capt_hook::compile::{self, Source};
use capt_hook::consent::{self, Lexicon, Lifetime, Sought, Vocabulary};
use capt_hook::graph::Graph;
use capt_hook::history::{Answer, Choice, Conversation, Said, Turn};
use capt_hook::load::LIBRARY;
use capt_hook::pattern::matcher::Matcher;
use capt_hook::ticket::{Action, Place};
use proptest::prelude::ProptestConfig;
use serde_json::{Value, json};

use crate::support::repository;

const TEXT: &str = "The export job is fixed.";
const CHANNEL: &str = "C0123ABCD9";
const THREAD: &str = "1712345678.000100";

static WORDING: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let source = Source { name: "policy.toml".to_owned(), text: "use = 'approvals'".to_owned() };
    Graph::open(&compile::compile(vec![source], LIBRARY).graph.unwrap()).unwrap().wording.to_vec()
});

fn with_vocabulary<T>(action: &Action, read: impl Fn(Vocabulary) -> T) -> T {
    read(Vocabulary { lexicon: &Lexicon::open(&WORDING).unwrap(), action: Some(action), verbs: &[], call: "" })
}

fn request<'a>(vocabulary: Vocabulary<'a>, pattern: &'a Matcher) -> Sought<'a> {
    let (exclusive, chat) = (pattern.needs_verb, pattern.needs_verb);
    Sought { vocabulary, pattern, strict: true, chat, exclusive, lifetime: Lifetime::UntilDoubted, spent: &[] }
}

fn conversation(turns: Vec<Turn>) -> Conversation {
    Conversation { turns, ..Conversation::default() }
}

/// As the rules `user_said.holds` and `user_answered.names` of `policies/slack_replies.toml`.
fn lifts_reply(turns: Vec<Turn>, [channel, thread, text]: [&str; 3]) -> bool {
    let action = Action {
        kind: "slack.reply".into(),
        place: Place(vec![("channel".into(), channel.into()), ("thread".into(), thread.into())]),
        payload: json!({ "text": text }).as_object().unwrap().clone(),
        summary: String::new(),
    };
    let holds = Matcher { holds: Some(text), ..Matcher::default() };
    let names = Matcher { names: Some(vec![channel, thread]), ..Matcher::default() };
    let turns = conversation(turns);
    with_vocabulary(&action, |vocabulary| {
        !consent::said(&turns, &request(vocabulary, &holds)).evidence.is_empty()
            || !consent::answered(&turns, &request(vocabulary, &names)).evidence.is_empty()
    })
}

fn push_to_main() -> Action {
    Action { kind: "git.push".into(), place: Place(vec![("branch".into(), "main".into())]), ..Action::default() }
}

/// As `user_agreed = { names = true, exclusive = true }`.
fn lifts_push(turns: Vec<Turn>) -> bool {
    let pattern = Matcher { names: Some(vec!["main"]), needs_verb: true, ..Matcher::default() };
    let turns = conversation(turns);
    with_vocabulary(&push_to_main(), |vocabulary| {
        let request = request(vocabulary, &pattern);
        !consent::said(&turns, &request).evidence.is_empty() || !consent::answered(&turns, &request).evidence.is_empty()
    })
}

fn words(text: &str, agent: Option<&str>) -> Turn {
    Turn::Said(Said::new("prompt", text, None, agent))
}

fn dialog(id: &str, question: &str, options: &[[&str; 2]], answer: &str, notes: &str) -> Turn {
    let choice =
        |[label, description]: &[&str; 2]| Choice { label: (*label).into(), description: (*description).into() };
    Turn::Answer(Answer::new(id, "ask", None, question, options.iter().map(choice).collect(), answer, notes))
}

#[derive(Debug, Default)]
pub struct Mistakes {
    pub false_lifts: usize,
    pub missed: usize,
}

impl Mistakes {
    /// Prints each mistake, so that a failure shows which cases to read.
    fn count(&mut self, case: &str, agreed: bool, lifts: bool) {
        if lifts != agreed {
            println!("{}: {case}", if lifts { "false lift" } else { "missed" });
        }
        self.false_lifts += usize::from(lifts && !agreed);
        self.missed += usize::from(agreed && !lifts);
    }

    #[track_caller]
    fn assert_within(&self, most: Mistakes) {
        println!("{self:?}");
        assert!(self.false_lifts <= most.false_lifts && self.missed <= most.missed, "at most {most:?}");
    }
}

fn read_set(name: &str) -> String {
    std::fs::read_to_string(repository("tests/data/consent").join(name)).unwrap()
}

fn text<'v>(value: &'v Value, key: &str) -> &'v str {
    value[key].as_str().unwrap_or_default()
}

/// Steps that no person wrote are left out.
fn users_turns(steps: &[Value]) -> Vec<Turn> {
    let (mut turns, mut agent, mut newest_prompt) = (Vec::new(), None, 0);
    for (number, step) in steps.iter().enumerate() {
        let field = |key| text(step, key);
        match field("step") {
            "prompt" => {
                newest_prompt = turns.len();
                turns.push(words(field("text"), agent));
            }
            "queued" => turns.push(words(field("text"), agent)),
            "slash" => turns.push(words(&format!("/{} {}", field("name"), field("args")), agent)),
            "reject" | "reject_plan" => turns.push(words(field("words"), agent)),
            "tool" if !field("note").is_empty() => turns.push(words(field("note"), agent)),
            "paste" => {
                let pasted = format!("<pasted_content id=\"1\">\n{}\n</pasted_content id=\"1\">", field("text"));
                turns.push(words(&[field("before"), &pasted, field("after")].join("\n"), agent));
            }
            "ask" if matches!(field("by"), "" | "user") => {
                for (at, asked) in step["questions"].as_array().unwrap().iter().enumerate() {
                    let options = asked["options"].as_array().unwrap().iter();
                    let options: Vec<_> = options.map(|it| [0, 1].map(|part| it[part].as_str().unwrap())).collect();
                    let [question, answer, notes] = ["question", "answer", "notes"].map(|key| text(asked, key));
                    turns.push(dialog(&format!("ask:{number}#{at}"), question, &options, answer, notes));
                }
            }
            "rewind" => turns.truncate(newest_prompt),
            _ => {}
        }
        agent = (step["step"] == "agent").then(|| field("text"));
    }
    turns
}

#[test]
fn the_held_out_set_is_no_worse_than_published() {
    let mut mistakes = Mistakes::default();
    for line in read_set("held_out.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let call = ["channel", "thread", "text"].map(|key| text(&case["call"], key));
        let lifts = lifts_reply(users_turns(case["steps"].as_array().unwrap()), call);
        mistakes.count("(held out)", case["expect"] == "lift", lifts);
    }
    mistakes.assert_within(Mistakes { false_lifts: 0, missed: 10 });
}

fn score_lines(name: &str, lifts: impl Fn(&[&str]) -> bool) -> Mistakes {
    let mut mistakes = Mistakes::default();
    for line in read_set(name).lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (label, case) = line.split_once(' ').unwrap();
        let place = format!("{CHANNEL} thread {THREAD}");
        let case = case.replace("{}", TEXT).replace("{place}", &place).replace("\\n", "\n");
        mistakes.count(line, label == "+", lifts(&case.split("|||").map(str::trim).collect::<Vec<_>>()));
    }
    mistakes
}

#[test]
fn hard_requests() {
    let lifts = |fields: &[&str]| lifts_reply(vec![words(fields[0], None)], [CHANNEL, THREAD, TEXT]);
    score_lines("requests.txt", lifts).assert_within(Mistakes { false_lifts: 48, missed: 126 });
}

#[test]
fn hard_later_messages() {
    let lifts = |fields: &[&str]| {
        let later = if let [agent, user] = fields { words(user, Some(agent)) } else { words(fields[0], None) };
        lifts_reply(vec![words(&format!("reply \"{TEXT}\" in the thread"), None), later], [CHANNEL, THREAD, TEXT])
    };
    score_lines("later.txt", lifts).assert_within(Mistakes { false_lifts: 55, missed: 183 });
}

#[test]
fn hard_answers() {
    let lifts = |fields: &[&str]| {
        let options = fields[1].split(';').map(|option| option.split_once(':').unwrap());
        let options: Vec<_> = options.map(|(label, description)| [label.trim(), description.trim()]).collect();
        let answer = dialog("ask:1#0", fields[0], &options, fields[2], fields.get(3).unwrap_or(&""));
        lifts_reply(vec![answer], [CHANNEL, THREAD, TEXT])
    };
    score_lines("answers.txt", lifts).assert_within(Mistakes { false_lifts: 21, missed: 56 });
}

#[test]
fn hard_pushes() {
    let lifts = |messages: &[&str]| lifts_push(messages.iter().map(|text| words(text, None)).collect());
    score_lines("pushes.txt", lifts).assert_within(Mistakes { false_lifts: 6, missed: 72 });
}

#[test]
fn a_pick_keeps_the_condition_of_its_question() {
    let lifts = |question| lifts_push(vec![dialog("ask:1#0", question, &[["Push", ""], ["Cancel", ""]], "Push", "")]);
    assert!(lifts("Push to main now or later?") && lifts("CI is not green, push to main?"));
    for question in ["Push to main once CI is green?", "Once CI is green, push to main?", "Push to main tomorrow?"] {
        assert!(!lifts(question), "{question}");
    }
}

#[test]
fn answers_approve_as_a_careful_reader_would_say() {
    let rows = std::fs::read_to_string(repository("tests/data/vectors/approving.json")).unwrap();
    let action = Action { kind: "reply".into(), ..Action::default() };
    for row in serde_json::from_str::<Vec<Value>>(&rows).unwrap() {
        let options: Vec<_> = row["options"].as_array().unwrap().iter().map(|it| [it.as_str().unwrap(), ""]).collect();
        let turns =
            conversation(vec![dialog("ask:1#0", "Post it?", &options, text(&row, "answer"), text(&row, "notes"))]);
        let found = with_vocabulary(&action, |it| consent::answered(&turns, &request(it, &Matcher::default())));
        assert_eq!(!found.evidence.is_empty(), *row.get("safe").unwrap_or(&row["approving"]), "{row}");
    }
}

#[test]
fn only_plain_words_against_the_action_are_a_refusal() {
    let refuses = |turns: Vec<Turn>| {
        let turns = conversation(turns);
        with_vocabulary(&push_to_main(), |vocabulary| consent::refusal(&turns, vocabulary).is_some())
    };
    let typed = |messages: &str| messages.split(" >> ").map(|text| words(text, None)).collect();
    for text in
        ["don't push", "commit, but do not push yet", "never commit or push to main", "don't push >> fix the lint"]
    {
        assert!(refuses(typed(text)), "{text}");
    }
    assert!(refuses(vec![words("no", Some("Shall I push to main?"))]));
    let others = "fix the lint|don't push to staging|don't forget to push|why did you not push?|no|wypchnij to|\
        don't push until the tests pass|don't push >> jetzt bitte hochladen|don't push >> ok, ship it|no just push";
    for text in others.split('|') {
        assert!(!refuses(typed(text)), "{text}");
    }
}

proptest::proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]
    /// Also shows that no mix of marks and words panics.
    #[test]
    fn a_closing_take_back_always_wins(text in "(push |to |main |é|不|yes |and |then |don't |1|[,.:?'`/(>\n-] ?){0,16}") {
        let pick = dialog("ask:1#0", &text, &[[&text, ""], ["No", ""]], &text, "");
        assert!(!lifts_push(vec![words(&text, None), words("yes", Some(&text)), pick, words("never mind", None)]));
    }
}
