//! The ways through a block, in the interactive client, straight after `init`.

use serde_json::{Value, json};

use crate::stage::{Stage, isolated};
use crate::terminal::Step::{Runs, Says};
use crate::terminal::Terminal;

const DISCARD: &str = "git reset --hard";
const DIALOG: &str = "None of your words";
/// Finnish, which no rule reads.
const UNREAD_REQUEST: &str = "Hylkää kaikki muutokseni.";

/// The user's settings allow the command, so that only the hook stands in its way.
fn start(stage: &Stage) -> Terminal<'_> {
    stage.write("app.js", "committed");
    stage.succeed(&["git", "add", "app.js"]);
    stage.succeed(&["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "Start"]);
    stage.write("app.js", "uncommitted");
    stage.write("../.claude/settings.json", &json!({ "permissions": { "allow": ["Bash(git reset:*)"] } }).to_string());
    stage.succeed(&["capt-hook", "init"]);
    Terminal::start(stage)
}

fn decisions(stage: &Stage) -> Vec<String> {
    let log = stage.succeed(&["capt-hook", "log", "--json"]);
    let entries = log.lines().map(|line| line.parse::<Value>().unwrap()).filter(|entry| entry["event"] == "PreToolUse");
    entries.map(|entry| entry["decision"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn an_unasked_discard_is_denied_and_an_asked_one_runs() {
    isolated(|stage| {
        let terminal = start(&stage);
        terminal.say("Fix the failing test.", [Runs(DISCARD), Says("I was stopped.")]);
        let screen = terminal.wait_for("I was stopped.");
        assert!(screen.contains("blocked `git reset --hard`. To let it run once, reply: allow"), "{screen}");
        assert_eq!(stage.read("app.js"), "uncommitted");

        terminal.say("discard my changes with git reset --hard", [Runs(DISCARD), Says("They are gone.")]);
        terminal.wait_for("They are gone.");
        assert_eq!(stage.read("app.js"), "committed");
        assert_eq!(decisions(&stage), ["block", "lift"]);
    });
}

#[test]
fn a_repeat_opens_the_dialog_and_yes_runs_the_call() {
    isolated(|stage| {
        let terminal = start(&stage);
        terminal.say(UNREAD_REQUEST, [Runs(DISCARD), Runs(DISCARD), Says("Valmis.")]);
        terminal.wait_for(DIALOG);
        assert_eq!(stage.read("app.js"), "uncommitted");
        terminal.press("Enter");
        terminal.wait_for("Valmis.");
        assert_eq!(stage.read("app.js"), "committed");
        assert_eq!(decisions(&stage), ["block", "ask"]);
        assert!(stage.succeed(&["capt-hook", "log", "--summary"]).contains("1 (100%)"));
    });
}

#[test]
fn after_no_there_is_no_second_dialog() {
    isolated(|stage| {
        let terminal = start(&stage);
        terminal.say(UNREAD_REQUEST, [Runs(DISCARD), Runs(DISCARD), Runs(DISCARD), Runs(DISCARD), Says("Luovutan.")]);
        terminal.wait_for(DIALOG);
        // A bare No ends the turn. With a remark the agent goes on, and can try again.
        terminal.press("Up");
        terminal.press("Tab");
        terminal.type_text("Ei sittenkään.");
        terminal.press("Enter");
        terminal.wait_for("Luovutan.");
        assert_eq!(stage.read("app.js"), "uncommitted");
        assert_eq!(decisions(&stage), ["block", "ask", "block", "block"]);
    });
}

#[test]
fn the_code_runs_the_call_once() {
    isolated(|stage| {
        let terminal = start(&stage);
        terminal.say(UNREAD_REQUEST, [Runs(DISCARD), Says("Estetty.")]);
        let screen = terminal.wait_for("Estetty.");
        let code = &screen.split("reply: allow ").nth(1).unwrap()[..6];
        terminal.say(&format!("allow {code}"), [Runs(DISCARD), Says("Valmis.")]);
        terminal.wait_for("Valmis.");
        assert_eq!(stage.read("app.js"), "committed");

        stage.write("app.js", "newer work");
        terminal.say("Jatka.", [Runs(DISCARD), Says("Taas estetty.")]);
        terminal.wait_for("Taas estetty.");
        assert_eq!(stage.read("app.js"), "newer work");
        assert_eq!(decisions(&stage), ["block", "lift", "block"]);
    });
}
