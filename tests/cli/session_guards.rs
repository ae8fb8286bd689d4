//! The `general` pack through the binary: on real child processes, and on stand-ins for Orca, `ccn` and the judge.

use std::os::unix::process::CommandExt;
use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::judge_back_ends::server::{Reply, Server};
use crate::session::Session;
use crate::support::{Sandbox, repository};
use crate::world_facts::Waiting;
use crate::world_facts::orca_stand_in::OrcaStandIn;

const CLOSE: &str = "orca terminal close --terminal T";
const LIVE_SESSION: &str = "Terminal T may hold a live session";
const NOT_YOUR_TASK: &str = "only a task that you started";

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("policies/policy.toml", "use = \"general\"");
    sandbox
}

/// A `ccn` that has this one ruling.
fn rule(sandbox: &Sandbox, body: &str, tags: &[&str]) {
    let ruling = json!({"id": "c9b27c1aa", "body": body, "tags": tags, "updated_at": "2020-01-01T00:00:00Z"});
    let script =
        format!("case \"$2 $3\" in search*) echo '[{ruling}]';; 'show c9b27c1') echo '{ruling}';; *) exit 3;; esac");
    sandbox.stand_in("ccn", &script);
}

/// A process that goes by an agent's name.
fn agent(sandbox: &Sandbox) -> Waiting {
    Waiting::start(sandbox.program("/bin/sh").arg0("claude").args(["-c", "echo; read line"]))
}

fn judge_allowing(session: &mut Session, meanwhile: impl Fn() + Send + 'static) -> Server {
    let server = Server::answering(move |_, _| {
        meanwhile();
        let verdict = json!({"reason": "covered", "allow": true, "relied_on": ["ccn:c9b27c1"], "refusal": ""});
        Reply::json(200, json!({"stop_reason": "end_turn", "content": [{"type": "text", "text": verdict.to_string()}]}))
    });
    session.variables = vec![("ANTHROPIC_BASE_URL", server.url.clone()), ("ANTHROPIC_API_KEY", "made-up-key".into())];
    server
}

#[test]
fn the_packs_own_cases_pass() {
    let finished = Sandbox::new().cli(&["test", repository("policies/general.toml").to_str().unwrap()]);
    assert_eq!(finished.code, Some(0), "{finished:?}");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "macOS hides the environment of its own system programs")]
fn a_session_kills_its_own_processes_and_no_others() {
    let sandbox = project();
    let mut session = Session::new(&sandbox, "root");
    let (own, other) = (Waiting::shell_with_child(&sandbox, "root"), Waiting::shell_with_child(&sandbox, "other"));
    let (kill_own, other_pid) = (format!("kill -9 {}", own.pid()), other.pid());
    session.bash(&kill_own).assert_silent();
    session.bash(&format!("{kill_own} {other_pid}")).assert_denied(&format!("did not start process {other_pid}"));
    session.bash(&format!("kill -0 {other_pid}")).assert_silent();
    drop(own);
    session.bash(&kill_own).assert_denied("must be a running process");
}

#[test]
fn a_ruling_lifts_the_kill_of_a_script_by_its_pid_and_start() {
    let sandbox = project();
    sandbox.write("sync.pl", "$| = 1; print qq(\\n); <STDIN>;");
    let script = Waiting::start(sandbox.program("perl").arg("sync.pl"));
    let (mut session, kill) = (Session::new(&sandbox, "root"), format!("kill {}", script.pid()));
    for (body, tags) in
        [("Kill perl.", &["scope:durable", "sessions-guard"][..]), ("Kill sync.pl.", &["scope:durable"])]
    {
        rule(&sandbox, body, tags);
        session.bash(&kill).assert_denied("(sync.pl)");
    }
    rule(&sandbox, "Kill sync.pl.", &["scope:durable", "sessions-guard"]);
    session.bash(&kill).assert_lifted("ruling");
    let tickets = session.tickets("sessions.kill");
    assert!(tickets.contains(&format!("{}@20", script.pid())), "{tickets}");
}

#[test]
fn nothing_lifts_the_kill_of_an_agent_or_what_is_above_it() {
    let sandbox = project();
    rule(&sandbox, "Kill claude, bash and sh.", &["scope:durable", "sessions-guard"]);
    let mut shell = sandbox.program("bash");
    shell.args(["-c", "(exec -a claude /bin/sh -c 'echo; read line'); exit"]).env("CLAUDE_CODE_SESSION_ID", "root");
    for process in [agent(&sandbox), Waiting::start(&mut shell)] {
        Session::new(&sandbox, "root").bash(&format!("kill {}", process.pid())).assert_denied("neither an agent");
    }
}

#[test]
fn a_terminal_is_judged_by_what_runs_in_it() {
    let sandbox = project();
    let (orca, mut session) = (OrcaStandIn::install(&sandbox), Session::new(&sandbox, "root"));
    session.bash(CLOSE).assert_denied(LIVE_SESSION);
    let (shell, agent) = (Waiting::shell_with_child(&sandbox, "other"), agent(&sandbox));
    orca.terminal("T", shell.pid());
    session.bash(&format!("{CLOSE} --tab")).assert_silent();
    orca.panes(json!({"type": "split"}));
    session.bash(&format!("{CLOSE} --tab")).assert_denied("one terminal at a time");
    orca.terminal("T", agent.pid());
    session.bash(CLOSE).assert_denied(LIVE_SESSION);
    assert!(orca.calls().iter().all(|call| !call.contains("close")));
}

#[test]
fn a_created_terminal_is_closed_only_when_idle_and_in_no_dispatch() {
    let sandbox = project();
    let (orca, agent) = (OrcaStandIn::install(&sandbox), agent(&sandbox));
    let mut session = Session::new(&sandbox, "root");
    session.bash("orca terminal create --json").assert_silent();
    session.succeed(r#"{"ok":true,"result":{"terminal":{"handle":"T"}}}"#, json!({}));
    orca.terminal("T", agent.pid());
    for screen in [["Shall I go on?", "❯"], ["Working (esc to interrupt)", "❯"]] {
        orca.screen("T", &screen);
        session.bash(CLOSE).assert_denied(LIVE_SESSION);
    }
    orca.terminal("T", agent.pid());
    orca.workers(None, json!([]), Some("c2"));
    let worker = json!({"dispatchId": "d", "runId": "r", "dispatchStatus": "failed", "agentTerminalHandle": "T"});
    orca.workers(Some("c2"), json!([worker]), None);
    session.bash(CLOSE).assert_denied(LIVE_SESSION);
    orca.workers(Some("c2"), json!([]), None);
    session.bash(CLOSE).assert_lifted("created-here");
}

#[test]
fn a_receipt_counts_only_when_written_during_the_launch() {
    let sandbox = project();
    let (orca, agent) = (OrcaStandIn::install(&sandbox), agent(&sandbox));
    orca.terminal("T", agent.pid());
    let mut session = Session::new(&sandbox, "root");
    session.bash("scripts/orca-launch.sh w1 brief.md").assert_silent();
    let path = sandbox.home.join(".claude/scratch/orca-launch/run/w1.terminal.json");
    let receipt = std::fs::File::open(sandbox.write(path, r#"{"result":{"terminal":{"handle":"T"}}}"#)).unwrap();
    session.succeed("started terminal=T", json!({}));
    let written = receipt.metadata().unwrap().modified().unwrap();
    let hour = std::time::Duration::from_secs(3600);
    for time in [written + hour, written - hour] {
        receipt.set_modified(time).unwrap();
        session.bash(CLOSE).assert_denied(LIVE_SESSION);
    }
    receipt.set_modified(written).unwrap();
    session.bash(CLOSE).assert_lifted("created-here");
}

#[test]
fn a_settled_close_reads_the_screen_again_after_the_judge() {
    let sandbox = project();
    let (orca, agent) = (Arc::new(OrcaStandIn::install(&sandbox)), agent(&sandbox));
    rule(&sandbox, "Settled workers may be closed.", &[]);
    let mut session = Session::new(&sandbox, "root");
    let settle = |session: &mut Session| {
        orca.terminal("T", agent.pid());
        orca.dispatch("T", "completed", "term_boss");
        session.variables.push(("ORCA_TERMINAL_HANDLE", "term_boss".into()));
    };
    let waking = orca.clone();
    let _judge = judge_allowing(&mut session, move || waking.screen("T", &["Running…", "❯"]));
    settle(&mut session);
    let changed = "sessions: the terminal's dispatch or idle prompt changed while the judge decided.";
    assert_eq!(session.bash(CLOSE).assert_denied(LIVE_SESSION).notice().lines().last(), Some(changed));

    let judge = judge_allowing(&mut session, || ());
    settle(&mut session);
    session.bash(CLOSE).assert_lifted("class-ruling");
    session.bash(&format!("{CLOSE} --tab")).assert_lifted("class-ruling");
    assert_eq!(judge.requests().len(), 1);
}

fn stop(task: &str) -> Value {
    json!({"task_id": task})
}

#[test]
fn a_lane_joins_its_coordinators_tree() {
    let sandbox = project();
    sandbox.write("policies/approvals.toml", "use = \"approvals\"");
    let orca = OrcaStandIn::install(&sandbox);
    let (mut boss, mut lane) = (Session::new(&sandbox, "boss"), Session::new(&sandbox, "lane"));
    lane.variables.extend(orca.lane("term_lane", &boss.transcript.path));

    lane.tool("TaskStop", stop("b7k2")).assert_denied(NOT_YOUR_TASK);
    let started = json!({"tool_name": "Bash", "tool_input": {}, "tool_response": {"backgroundTaskId": "b7k2"}});
    lane.event("PostToolUse", started).assert_silent();
    lane.tool("TaskStop", stop("b7k2")).assert_lifted("shell");
    assert!(sandbox.cli(&["ticket", "list", "--tree", "boss"]).stdout.contains("lane/main"));

    // The lane's own prompts are its brief.
    lane.user("push to main").bash("git push origin main").assert_denied("needs the user's permission");
    boss.user("push to main");
    lane.bash("git push origin main").assert_lifted("named");
}

#[test]
fn any_failed_step_leaves_a_session_in_its_own_tree() {
    type Fault = fn(&OrcaStandIn, &mut Session, &Path);
    let faults: [Fault; 7] = [
        |_, lane, _| lane.variables.push(("CLAUDE_CODE_SESSION_ATTENDED", "0".into())),
        |orca, _, _| orca.reply("orchestration check --terminal term_lane --peek", json!({"dispatchId": null})),
        |orca, _, _| orca.dispatch("term_lane", "completed", "term_boss"),
        |orca, _, _| orca.reply("orchestration run-show --id run_1", json!({"run": {"coordinator_handle": null}})),
        |orca, _, _| orca.print("terminal show --terminal term_boss", 1, "nonsense"),
        |_, lane, _| lane.variables.push(("ORCA_USER_DATA_PATH", "missing".into())),
        |_, _, transcript| std::fs::remove_file(transcript).unwrap(),
    ];
    for fault in faults {
        let sandbox = project();
        let orca = OrcaStandIn::install(&sandbox);
        let (boss, mut lane) = (Session::new(&sandbox, "boss"), Session::new(&sandbox, "lane"));
        lane.variables.extend(orca.lane("term_lane", &boss.transcript.path));
        fault(&orca, &mut lane, &boss.transcript.path);
        // Only a root may stop a task that it did not start.
        lane.tool("TaskStop", stop("b7k2")).assert_silent();
    }
}

#[test]
fn with_nothing_installed_the_guards_block_without_an_error() {
    let sandbox = project();
    let mut session = Session::new(&sandbox, "root");
    session.bash("launchctl stop org.acme.indexer").assert_denied("may depend on org.acme.indexer");
    let stopping = json!({"tool_name": "TaskStop", "tool_input": stop("b7k2"), "agent_id": "a1"});
    session.event("PreToolUse", stopping).assert_denied(NOT_YOUR_TASK);
    // These are searched whatever `PATH` says, and a real Orca must never be asked.
    if !["/opt/homebrew/bin", "/usr/local/bin", "/usr/bin"].iter().any(|folder| Path::new(folder).join("orca").exists())
    {
        let reply = session.bash(CLOSE);
        let detail = "sessions: ruling: nothing found; created-here: nothing found; user-named: nothing found";
        assert_eq!(reply.assert_denied(LIVE_SESSION).notice().lines().skip(1).collect::<Vec<_>>(), [detail]);
    }
}

#[test]
fn ordinary_calls_start_no_program() {
    let sandbox = project();
    let log = sandbox.write("started", "");
    for name in ["orca", "ccn", "cc-present", "launchctl", "ps", "git", "claude"] {
        sandbox.stand_in(name, &format!("echo \"$0\" >> '{}'", log.display()));
    }
    let mut session = Session::new(&sandbox, "root");
    let in_orca =
        [("ORCA_TERMINAL_HANDLE", "T"), ("ORCA_USER_DATA_PATH", "orca"), ("CLAUDE_CODE_SESSION_ATTENDED", "1")];
    session.variables.extend(in_orca.map(|(name, value)| (name, value.to_owned())));
    for command in ["cargo test | tail", "git status", "orca terminal list --json", "launchctl list", "kill -0 1"] {
        session.bash(command).assert_silent();
    }
    session.tool("Read", json!({"file_path": "README.md"})).assert_silent();
    session.event("PostToolUse", json!({"tool_name": "Bash", "tool_input": {}, "tool_response": {}})).assert_silent();
    assert_eq!(std::fs::read_to_string(&log).unwrap(), "");
    session.bash(CLOSE).assert_denied(LIVE_SESSION);
    assert_ne!(std::fs::read_to_string(&log).unwrap(), "");
}
