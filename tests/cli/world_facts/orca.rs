use capt_hook::host::environment::Environment;
use capt_hook::services::orca::{self, Orca};
use capt_hook::value::Fact;
use serde_json::{Value, json};

use super::orca_stand_in::OrcaStandIn;
use super::{Waiting, environment, set_modified};
use crate::support::Sandbox;

fn world() -> (Sandbox, OrcaStandIn) {
    let sandbox = Sandbox::new();
    let stand_in = OrcaStandIn::install(&sandbox);
    stand_in.terminal("T", 0);
    (sandbox, stand_in)
}

fn fresh(sandbox: &Sandbox, field: &str) -> Fact {
    Orca::new(environment(sandbox).with("ORCA_TERMINAL_HANDLE", "term_boss")).terminal("T", field)
}

fn known(value: impl Into<Value>) -> Fact {
    Ok(Some(value.into()))
}

#[test]
fn a_terminal_shows_its_processes_and_each_call_is_made_once() {
    let (sandbox, stand_in) = world();
    let child = Waiting::shell_with_child(&sandbox, "s");
    stand_in.terminal("T", child.pid());
    let orca = Orca::new(environment(&sandbox));
    assert_eq!(orca.terminal("T", "pid"), known(child.pid()));
    assert_eq!(orca.terminal("T", "process").unwrap().unwrap()["parent"], std::process::id());
    assert_eq!(orca.terminal("T", "descendants").unwrap().unwrap()[0]["parent"], child.pid());
    assert_eq!(stand_in.calls(), ["terminal show --terminal T --json", "diagnostics memory --json"]);
    drop(child);
    assert!(orca.terminal("T", "descendants").is_err());
}

#[test]
fn a_split_tab_is_not_alone() {
    let (sandbox, stand_in) = world();
    assert_eq!(fresh(&sandbox, "alone_in_tab"), known(true));
    stand_in.panes(json!({"type": "split", "first": {"type": "terminal", "handle": "T"}}));
    assert_eq!(fresh(&sandbox, "alone_in_tab"), known(false));
}

#[test]
fn idle_needs_a_satisfied_wait_and_a_real_screen() {
    let (sandbox, stand_in) = world();
    assert_eq!(fresh(&sandbox, "idle"), known(true));
    stand_in.screen("T", &["Shall I go on?", "❯"]);
    assert_eq!(fresh(&sandbox, "idle"), known(false));
    let stream = json!({"terminal": {"source": "stream", "tail": ["❯"]}});
    stand_in.reply("terminal read --terminal T --screen --limit 40", stream);
    assert!(fresh(&sandbox, "idle").is_err());
    stand_in.print(&OrcaStandIn::wait_call("T"), 1, r#"{"ok":true,"result":{"wait":{"satisfied":false}}}"#);
    assert_eq!(fresh(&sandbox, "idle"), known(false));
}

#[test]
fn a_dispatch_is_looked_for_on_every_page_of_the_whole_list() {
    let (sandbox, stand_in) = world();
    let read = || ["dispatch", "dispatched", "coordinator"].map(|field| fresh(&sandbox, field));
    assert_eq!(read(), [Ok(None), known(false), Ok(None)]);
    stand_in.dispatch("T", "completed", "term_boss");
    let dispatch = json!({"id": "ctx_1", "run": "run_1", "status": "completed", "detail": "settled"});
    assert_eq!(read(), [known(dispatch), known(true), known("term_boss")]);

    stand_in.workers(None, json!([{"agentTerminalHandle": "T-old"}]), Some("c2"));
    let worker =
        json!({"dispatchId": "d", "runId": "r", "dispatchStatus": "failed", "resource": {"terminalHandle": "T"}});
    stand_in.workers(Some("c2"), json!([worker]), None);
    assert_eq!(fresh(&sandbox, "dispatch"), known(json!({"id": "d", "run": "r", "status": "failed"})));

    stand_in.workers(Some("c2"), json!([]), Some("c2"));
    assert!(fresh(&sandbox, "dispatched").unwrap_err().contains("pages"));
    stand_in.reply("orchestration worker-list --limit 100", json!({"scope": {"source": "bound"}, "workers": []}));
    assert!(fresh(&sandbox, "dispatched").is_err());
}

#[test]
fn a_missing_orca_is_absent_and_a_failing_one_proves_nothing() {
    let sandbox = Sandbox::new();
    // These are searched whatever `PATH` says, and a real Orca must never be asked.
    let installed = ["/opt/homebrew/bin", "/usr/local/bin", "/usr/bin"].map(|folder| format!("{folder}/orca"));
    if !installed.iter().any(|path| std::path::Path::new(path).exists()) {
        assert!(orca::FIELDS.iter().all(|field| fresh(&sandbox, field) == Ok(None)));
    }
    let stand_in = OrcaStandIn::install(&sandbox);
    assert!(Orca::new(environment(&sandbox)).terminal("--all", "idle").is_err());
    assert_eq!(stand_in.calls(), [""; 0]);
    assert!(orca::FIELDS.iter().all(|field| fresh(&sandbox, field) == Err("orca: runtime_unavailable".into())));
    for script in ["echo nonsense", r#"echo '{"ok":true,"result":{}}'"#] {
        sandbox.stand_in("orca", script);
        assert!(orca::FIELDS.iter().all(|field| fresh(&sandbox, field).is_err()), "{script}");
    }
}

fn lane(sandbox: &Sandbox, stand_in: &OrcaStandIn) -> Environment {
    let variables = stand_in.lane("T", &sandbox.write("boss.jsonl", ""));
    variables.into_iter().fold(environment(sandbox), |environment, (name, value)| environment.with(name, value))
}

#[test]
fn an_attended_lane_joins_its_coordinator_for_a_minute() {
    let (sandbox, stand_in) = world();
    let environment = lane(&sandbox, &stand_in);
    for name in ["ORCA_TERMINAL_HANDLE", "ORCA_USER_DATA_PATH", "CLAUDE_CODE_SESSION_ATTENDED"] {
        assert_eq!(orca::coordinator_transcript_in(&environment.clone().without(name), &sandbox.state), None);
    }
    assert_eq!(stand_in.calls().len(), 0);

    let join = || (orca::coordinator_transcript_in(&environment, &sandbox.state), stand_in.calls().len());
    let joined = (Some(sandbox.project.join("boss.jsonl")), 4);
    assert_eq!(join(), joined);
    stand_in.dispatch("T", "completed", "term_boss");
    assert_eq!(join(), joined);
    set_modified(
        &std::fs::read_dir(sandbox.state.join("capt-hook/orca-lanes")).unwrap().next().unwrap().unwrap().path(),
        1,
    );
    assert_eq!([join(), join()], [(None, 6), (None, 6)]);
}

#[test]
fn any_failed_step_leaves_a_lane_on_its_own() {
    let stranger = json!({"id": "ctx_1", "runId": "run_1", "status": "dispatched", "assigneeHandle": "other"});
    for (call, result) in [
        ("orchestration check --terminal T --peek", json!({"dispatchId": null})),
        ("orchestration worker-show --dispatch ctx_1", json!({"dispatch": stranger})),
        ("orchestration run-show --id run_1", json!({"run": {"coordinator_handle": null}})),
        ("terminal show --terminal term_boss", json!({"terminal": {"tabId": "t7", "leafId": "other"}})),
    ] {
        let (sandbox, stand_in) = world();
        let environment = lane(&sandbox, &stand_in);
        stand_in.reply(call, result);
        assert_eq!(orca::coordinator_transcript_in(&environment, &sandbox.state), None, "{call}");
    }
    let (sandbox, stand_in) = world();
    let environment = lane(&sandbox, &stand_in);
    std::fs::remove_file(sandbox.project.join("boss.jsonl")).unwrap();
    assert_eq!(orca::coordinator_transcript_in(&environment, &sandbox.state), None);
}

#[test]
fn the_command_is_orcas_own_and_not_the_screen_readers() {
    let (sandbox, _stand_in) = world();
    let rename = |from: &str, to: &str| std::fs::rename(sandbox.bin.join(from), sandbox.bin.join(to)).unwrap();
    rename("orca", "orca-dev");
    assert_eq!(fresh(&sandbox, "idle"), known(true));
    rename("orca-dev", "orca-ide");
    sandbox.stand_in("orca", "echo 'Screen reader on.'");
    assert_eq!(fresh(&sandbox, "idle"), known(true));
    rename("orca-ide", "custom");
    assert_eq!(Orca::new(environment(&sandbox).with("ORCA_CLI_COMMAND", "custom")).terminal("T", "idle"), known(true));
}

#[test]
fn a_cache_where_the_agent_may_write_names_no_coordinator() {
    let (sandbox, stand_in) = world();
    let environment = lane(&sandbox, &stand_in);
    orca::coordinator_transcript_in(&environment, &sandbox.state).unwrap();
    std::fs::rename(sandbox.state.join("capt-hook/orca-lanes"), sandbox.state.join("orca-lanes")).unwrap();
    stand_in.dispatch("T", "completed", "term_boss");
    assert_eq!(orca::coordinator_transcript_in(&environment, &sandbox.state), None);
}
