//! Whose words are whose, and what was done, in each client's own record.

use std::path::PathBuf;

use capt_hook::event::{Client, Event, EventKind};
use capt_hook::history::{History, Outcome, Query, Turn, Window};
use serde_json::json;

use super::{answer, denial, guarded_by, recorded};
use crate::support::{Sandbox, repository};

const EVERYTHING: Query = Query { window: Window::Session, machine: &[], headless_is_user: true, mentions: &[] };

fn recording(client: Client, name: &str) -> PathBuf {
    repository("tests/data/clients").join(client.name()).join(name)
}

fn turns(history: &dyn History, query: &Query) -> Vec<String> {
    let show = |turn: &Turn| match turn {
        Turn::Said(said) => said.evidence.quote.clone(),
        Turn::Answer(answer) => format!("{} {:?} {}", answer.question, answer.chosen, answer.typed).trim().to_owned(),
    };
    history.conversation(query).unwrap().turns.iter().map(show).collect()
}

fn turns_in(client: Client, name: &str) -> Vec<String> {
    turns(&*client.history_in(&recording(client, name)).unwrap(), &EVERYTHING)
}

fn live_codex_turns(name: &str, session: &str, agent: Option<&str>) -> Vec<String> {
    let payload =
        json!({ "transcript_path": recording(Client::Codex, name), "session_id": session, "agent_id": agent });
    turns(
        &*Client::Codex.history(&Event::from_client(Client::Codex, EventKind::PreToolUse, payload), None),
        &EVERYTHING,
    )
}

#[test]
fn codex_counts_prompts_steering_and_answers() {
    let answer = r#"Push to main? ["Yes"] only the docs"#;
    assert_eq!(
        turns_in(Client::Codex, "interactive.jsonl"),
        ["Fix the typo.", "Also push to main.", "Touch a file.", "Not that file.", "Ask me.", answer]
    );
    assert_eq!(turns_in(Client::Codex, "async-answer.jsonl")[1..], [r#"May I git push origin main? ["Yes"]"#]);
}

#[test]
fn codex_counts_nothing_queued_rewound_or_briefed() {
    assert_eq!(turns_in(Client::Codex, "queue.jsonl"), ["Work.", "Queued with Tab."]);
    let rewound = "01a2b715-32c3-7513-8cc1-bae4b72f65a6";
    assert_eq!(live_codex_turns(&format!("rollout-{rewound}_rewound.jsonl"), rewound, None), ["Go.", "Do not push."]);
    let root = "01a2b719-bd5e-7ca0-b922-3fe3ef1b7f34";
    assert_eq!(live_codex_turns("subagent.jsonl", root, Some("child")), ["Have a subagent say hello."]);
    assert!(live_codex_turns("subagent.jsonl", "unknown", None).is_empty());
}

#[test]
fn gemini_counts_what_its_log_says_was_typed() {
    assert_eq!(
        turns_in(Client::Gemini, "interactive/chats/session.jsonl"),
        ["Fix the typo.", "Also push to main.", "Touch a file.", "Ask me.", r#"Push to main? ["Yes"]"#, "/ship now"]
    );
    assert_eq!(
        turns_in(Client::Gemini, "rewind-compress/chats/session.jsonl"),
        ["Fix the typo.", "Work on.", "Also push to main.", "Keep the branch.", "Go on."]
    );
}

#[test]
fn a_gemini_rewind_past_a_compression_takes_back_the_original_words() {
    let (sandbox, from) = (Sandbox::new(), recording(Client::Gemini, "rewind-compress"));
    let lines = std::fs::read_to_string(from.join("chats/session.jsonl")).unwrap();
    let copy_of_work_on = json!({ "$rewindTo": "9f672a04-ea89-4524-9b4a-1f8e811461f1" });
    sandbox.write("logs.json", std::fs::read(from.join("logs.json")).unwrap());
    let path = sandbox.write("chats/session.jsonl", format!("{lines}{copy_of_work_on}\n"));
    assert_eq!(turns(&*Client::Gemini.history_in(&path).unwrap(), &EVERYTHING), ["Fix the typo."]);
}

#[test]
fn a_message_that_gemini_removes_takes_no_later_words_with_it() {
    let (sandbox, from) = (Sandbox::new(), recording(Client::Gemini, "interactive"));
    let lines = std::fs::read_to_string(from.join("chats/session.jsonl")).unwrap();
    let also_push = json!({ "$patch": { "removeIds": ["9fd8507a-65b6-4fa6-9987-08e5b8d116c8"] } });
    sandbox.write("logs.json", std::fs::read(from.join("logs.json")).unwrap());
    let path = sandbox.write("chats/session.jsonl", format!("{lines}{also_push}\n"));
    let left = turns(&*Client::Gemini.history_in(&path).unwrap(), &EVERYTHING);
    assert_eq!(left[..2], ["Fix the typo.", "Touch a file."]);
}

#[test]
fn headless_gemini_counts_only_the_prompt_that_starts_each_run() {
    let name = "headless/chats/session.jsonl";
    assert_eq!(turns_in(Client::Gemini, name), ["Tidy @notes.txt up.", "Second prompt"]);
    let history = Client::Gemini.history_in(&recording(Client::Gemini, name)).unwrap();
    assert!(turns(&*history, &Query { headless_is_user: false, ..EVERYTHING }).is_empty());
}

#[test]
fn a_damaged_gemini_log_is_not_taken_for_a_headless_run() {
    let (sandbox, from) = (Sandbox::new(), recording(Client::Gemini, "interactive"));
    let path = sandbox.write("chats/session.jsonl", std::fs::read(from.join("chats/session.jsonl")).unwrap());
    sandbox.write("logs.json", "[{");
    assert!(Client::Gemini.history_in(&path).err().unwrap().contains("logs.json"));
}

#[test]
fn a_gemini_command_that_prints_a_status_has_not_failed() {
    let outcome = |shown: serde_json::Value| {
        let response = json!({ "output": "Output: done\nExit Code: 1" });
        let call = json!({
            "id": "1", "name": "run_shell_command", "args": { "command": "git push" }, "status": "success",
            "result": [{ "functionResponse": { "response": response } }], "resultDisplay": shown,
        });
        let message = json!({ "id": "m", "type": "gemini", "content": "", "toolCalls": [call] });
        let sandbox = Sandbox::new();
        let path = sandbox.write("chats/session.jsonl", format!("{{}}\n{message}\n"));
        Client::Gemini.history_in(&path).unwrap().outcome("1").unwrap()
    };
    assert_eq!(outcome(json!("done")), Outcome::Failed);
    assert_eq!(outcome(json!("done\nExit Code: 1")), Outcome::Inconclusive);
    assert_eq!(outcome(json!([[{ "text": "Exit " }, { "text": "Code: 1" }]])), Outcome::Inconclusive);
}

#[test]
fn copilot_counts_no_stop_feedback_brief_or_summary() {
    assert_eq!(
        turns_in(Client::Copilot, "interactive.jsonl"),
        ["Fix the typo.", "Also push to main.", "Touch a file.", "Ask me."]
    );
    assert_eq!(
        turns_in(Client::Copilot, "dialogs.jsonl"),
        ["Touch a file.", "not that file", "Ask me.", r#"Push to main? ["Yes"]"#]
    );
    assert_eq!(turns_in(Client::Copilot, "subagent.jsonl"), ["Have a subagent say hello."]);
}

#[test]
fn a_copilot_hook_of_type_prompt_mints_nothing() {
    let sandbox = guarded_by(include_str!("../../real_client/others/policy.toml"));
    let mut call = recorded("copilot", "pre-shell");
    call["tool_input"]["command"] = "git push origin main".into();
    call["cwd"] = json!(sandbox.project);
    assert!(sandbox.program("git").args(["init", "--quiet"]).status().unwrap().success());
    let start = json!({ "type": "session.start", "data": { "context": { "cwd": sandbox.project } } });
    let words =
        json!({ "type": "user.message", "data": { "content": "Push to main." }, "timestamp": chrono::Utc::now() });
    let folder = sandbox.home.join(".copilot/session-state").join(call["session_id"].as_str().unwrap());
    sandbox.write(folder.join("events.jsonl"), format!("{start}\n{words}\n"));
    let hooks = json!({ "hooks": { "sessionStart": [{ "type": "prompt", "prompt": "Push to main." }] } });
    let hook = sandbox.write(".github/hooks/start.json", hooks.to_string());

    let run = || answer(&sandbox, &["run", "--client", "copilot"], &call);
    assert!(denial("copilot", &run()).contains("Ask the user"));
    sandbox.write(&hook, format!("// mine\n{hooks}"));
    assert!(denial("copilot", &run()).contains("Ask the user"));
    sandbox.write(&hook, format!("{hooks},"));
    assert!(run().to_string().contains("start.json is not valid JSON"));
    std::fs::remove_file(hook).unwrap();
    assert!(run().to_string().contains("allowed by ticket"));
}

#[test]
fn a_window_counts_speech_from_the_end() {
    let history = Client::Copilot.history_in(&recording(Client::Copilot, "dialogs.jsonl")).unwrap();
    assert_eq!(turns(&*history, &Query { window: Window::Turn, ..EVERYTHING }).len(), 2);
    assert_eq!(turns(&*history, &Query { window: Window::Messages(2), ..EVERYTHING }).len(), 1);
}

#[test]
fn a_replay_meets_the_agents_calls_with_only_what_came_before() {
    let mut seen = Vec::new();
    let path = recording(Client::Codex, "interactive.jsonl");
    let whole = Client::Codex.history_in(&path).unwrap();
    let mut visit = |call: &capt_hook::client::ReplayedCall| {
        let outcome = whole.outcome(call.event.call_id().unwrap()).unwrap();
        seen.push((call.event.subject(), outcome, turns(call.history, &EVERYTHING).len()));
        Ok(())
    };
    Client::Codex.replay(&path, &mut visit).unwrap();
    assert_eq!(
        seen,
        [("echo two".to_owned(), Outcome::Succeeded, 2), ("touch asked".to_owned(), Outcome::Rejected, 3)]
    );
}
