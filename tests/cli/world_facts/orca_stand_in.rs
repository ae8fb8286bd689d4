//! An `orca` on the sandbox's `PATH` that gives prepared replies and keeps a list of its calls.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::Sandbox;

const SCRIPT: &str = r#"folder="${0%/*}/orca-replies"
echo "$*" >> "$folder/calls"
reply="$folder/$(printf %s "$*" | tr -c 'A-Za-z0-9_-' .)"
if [ "$2" = worker-list ] && [ -n "$ORCA_TERMINAL_HANDLE" ]; then
  echo '{"ok":true,"result":{"scope":{"source":"bound"},"workers":[]}}'
elif [ -f "$reply" ]; then
  { read -r status; cat; } < "$reply"
  exit "$status"
else
  echo '{"ok":false,"error":{"code":"runtime_unavailable","message":"Orca is not running"}}'
  exit 1
fi"#;

pub struct OrcaStandIn {
    folder: PathBuf,
}

impl OrcaStandIn {
    /// Until it is given replies, every call fails.
    pub fn install(sandbox: &Sandbox) -> Self {
        sandbox.stand_in("orca", SCRIPT);
        let calls = sandbox.write(sandbox.bin.join("orca-replies/calls"), "");
        Self { folder: calls.parent().unwrap().to_owned() }
    }

    /// `call` is the words after `orca`, less the closing `--json`.
    pub fn print(&self, call: &str, status: i32, stdout: &str) {
        let name = format!("{call} --json").replace(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '-', ".");
        std::fs::write(self.folder.join(name), format!("{status}\n{stdout}")).unwrap();
    }

    pub fn reply(&self, call: &str, result: Value) {
        self.print(call, 0, &json!({"ok": true, "result": result}).to_string());
    }

    pub fn calls(&self) -> Vec<String> {
        std::fs::read_to_string(self.folder.join("calls")).unwrap().lines().map(str::to_owned).collect()
    }

    /// An idle terminal that is alone in its tab, in an Orca with no workers.
    pub fn terminal(&self, handle: &str, pid: u32) {
        let shown = json!({"ptyId": "pty-9", "tabId": "t1", "leafId": "l1", "worktreePath": "/src/app"});
        self.reply(&format!("terminal show --terminal {handle}"), json!({"terminal": shown}));
        let sessions = json!([{"sessionId": "pty-8", "pid": 0}, {"sessionId": "pty-9", "pid": pid}]);
        self.reply("diagnostics memory", json!({"worktrees": [{}, {"sessions": sessions}]}));
        self.panes(json!({"type": "terminal", "handle": handle}));
        self.screen(handle, &["All merged.", "────", "❯"]);
        self.workers(None, json!([]), None);
    }

    pub fn panes(&self, panes: Value) {
        let layouts =
            json!([{"root": {"first": {"tabs": [{"tabId": "t0", "panes": {}}, {"tabId": "t1", "panes": panes}]}}}]);
        self.reply(
            "terminal list --worktree path:/src/app --include-visual-layouts",
            json!({"visualLayouts": layouts}),
        );
    }

    pub fn screen(&self, handle: &str, tail: &[&str]) {
        self.reply(&Self::wait_call(handle), json!({"wait": {"satisfied": true}}));
        let screen = json!({"terminal": {"source": "screen", "tail": tail}});
        self.reply(&format!("terminal read --terminal {handle} --screen --limit 40"), screen);
    }

    pub fn wait_call(handle: &str) -> String {
        format!("terminal wait --terminal {handle} --for tui-idle --timeout-ms 1000")
    }

    /// One page of the worker list.
    pub fn workers(&self, cursor: Option<&str>, workers: Value, next: Option<&str>) {
        let cursor = cursor.map(|cursor| format!(" --cursor {cursor}")).unwrap_or_default();
        let page = json!({"scope": {"source": "all"}, "page": {"nextCursor": next}, "workers": workers});
        self.reply(&format!("orchestration worker-list --limit 100{cursor}"), page);
    }

    /// Puts the terminal in dispatch `ctx_1` of run `run_1`.
    pub fn dispatch(&self, handle: &str, status: &str, coordinator: &str) {
        let worker = json!({"dispatchId": "ctx_1", "runId": "run_1", "dispatchStatus": status,
            "agentTerminalHandle": handle, "resource": null, "projection": {"stage": {"detail": "settled"}}});
        self.workers(None, json!([worker]), None);
        self.reply(&format!("orchestration check --terminal {handle} --peek"), json!({"dispatchId": "ctx_1"}));
        let dispatch = json!({"id": "ctx_1", "runId": "run_1", "status": status, "assigneeHandle": handle});
        self.reply("orchestration worker-show --dispatch ctx_1", json!({"dispatch": dispatch}));
        self.reply("orchestration run-show --id run_1", json!({"run": {"coordinator_handle": coordinator}}));
    }

    /// Makes the terminal a lane of the session with this transcript, and gives the lane's variables.
    pub fn lane(&self, handle: &str, coordinator_transcript: &std::path::Path) -> [(&'static str, String); 3] {
        self.dispatch(handle, "dispatched", "term_boss");
        self.reply("terminal show --terminal term_boss", json!({"terminal": {"tabId": "t7", "leafId": "l7"}}));
        let status = json!({"source": "claude", "providerSession": {"transcriptPath": coordinator_transcript}});
        std::fs::create_dir_all(self.folder.join("agent-hooks")).unwrap();
        let statuses = json!({"entries": {"t7:l7": status}}).to_string();
        std::fs::write(self.folder.join("agent-hooks/last-status.json"), statuses).unwrap();
        [
            ("ORCA_TERMINAL_HANDLE", handle.to_owned()),
            ("ORCA_USER_DATA_PATH", self.folder.display().to_string()),
            ("CLAUDE_CODE_SESSION_ATTENDED", "1".to_owned()),
        ]
    }
}
