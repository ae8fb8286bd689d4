//! Projects, policies, stores and transcripts of a chosen size.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

const SESSION: &str = "bench";

pub fn binary() -> PathBuf {
    std::env::var_os("CAPT_HOOK_BIN").map_or_else(|| env!("CARGO_BIN_EXE_capt-hook").into(), PathBuf::from)
}

pub fn bash(command: &str) -> Value {
    json!({"tool_name": "Bash", "tool_input": {"command": command}})
}

/// A finished call that printed about `size` bytes of a build log, and then `last_line`.
pub fn output(size: usize, last_line: &str) -> Value {
    let line = |number: usize| {
        format!("test parser::reads_key_{number:05} ... ok (src/auth/token.rs:{number}, id = 4f9a1c)\n")
    };
    let log: String = (0..size / line(0).len()).map(line).collect();
    json!({
        "hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {"command": "make test"},
        "tool_response": {"stdout": log + last_line, "stderr": "", "interrupted": false},
    })
}

/// A quarter each on commands, regexes, paths and tools.
pub fn hooks(count: usize) -> String {
    let hook = |number: usize| {
        let condition = match number % 4 {
            0 => format!("runs = {{ command = 'tool{number} deploy', flags = ['--force'] }}"),
            1 => format!(r"field.'/tool_input/command'.matches = '\bservice{number}\s+(stop|drop)\b'"),
            2 => format!("writes = 'generated/part{number}/**'"),
            _ => format!("tool = 'mcp__server{number}__delete'"),
        };
        format!(
            "[[hook]]\nname = 'guard-{number}'\non = 'PreToolUse'\nonly_if.{condition}\nblock = 'Guard {number} says to ask the user first.'\n"
        )
    };
    (0..count).map(hook).collect()
}

/// A git project in a home of its own on the same disk as the build.
pub struct Project {
    home: tempfile::TempDir,
    folder: PathBuf,
}

impl Project {
    /// With `recommended` beside the policy.
    pub fn new(policy: &str) -> Self {
        Self::with_packs(&["recommended"], policy)
    }

    pub fn with_packs(packs: &[&str], policy: &str) -> Self {
        let home = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let folder = home.path().join("project");
        std::fs::create_dir_all(folder.join("policies")).unwrap();
        std::fs::write(folder.join("policies/packs.toml"), format!("use = {packs:?}\n")).unwrap();
        std::fs::write(folder.join("policies/own.toml"), policy).unwrap();
        let project = Self { home, folder };
        assert!(project.command("git").args(["init", "-q"]).status().unwrap().success());
        project
    }

    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(&self.folder).env_clear().env("PATH", "/usr/bin:/bin").env("HOME", self.home.path());
        command.env("CLAUDE_PROJECT_DIR", &self.folder).env("CAPT_HOOK_JUDGE", "off");
        command
    }

    /// The file that a measured process reads as its stdin.
    pub fn event(&self, call: &Value) -> PathBuf {
        let mut event = json!({
            "session_id": SESSION, "transcript_path": "", "cwd": self.folder, "permission_mode": "default",
            "hook_event_name": "PreToolUse", "tool_use_id": "toolu_pending",
        });
        event.as_object_mut().unwrap().extend(call.as_object().unwrap().clone());
        let path = self.home.path().join("event.json");
        std::fs::write(&path, event.to_string()).unwrap();
        path
    }

    pub fn judge(&self, call: &Value) {
        self.command(binary()).arg("run").stdin(File::open(self.event(call)).unwrap()).output().unwrap();
    }

    /// Copies the store's one ticket to other threads of the same kind and tree.
    pub fn multiply_tickets(&self, count: u32) {
        let store = rusqlite::Connection::open(self.home.path().join(".claude/state/hooks/tickets.db")).unwrap();
        let copies = "WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < ?1)
            INSERT INTO tickets (id, kind, tree, body)
            SELECT printf('%012x', n), kind, tree, json_set(body, '$.id', printf('%012x', n), '$.place.thread', 't' || n)
            FROM numbers, (SELECT * FROM tickets LIMIT 1)";
        assert_eq!(store.execute(copies, [count]).unwrap(), count as usize);
    }

    /// Turns of a prompt, a 20 KB request record, five calls (three never seen before) with 2 KB results, and a reply.
    /// It ends in a request to post "Deploy finished.".
    pub fn transcript(&self, size: u64) -> PathBuf {
        let path = self.home.path().join(format!("{size}.jsonl"));
        let mut file =
            Transcript { out: BufWriter::new(File::create(&path).unwrap()), cwd: &self.folder, lines: 0, bytes: 0 };
        let output = r"src/lib.rs:12: fn item() -> Result<(), Error> { next() }\n".repeat(37);
        let record =
            format!(r#"{{"type":"api-request-blob","message":{{"role":"user","content":"{}"}}}}"#, output.repeat(10));
        while file.bytes < size {
            file.prompt("Look at the next failing test and fix it.");
            file.write(&record);
            for step in 0..5 {
                let (id, number) = (format!("toolu_{}", file.lines), file.lines);
                let (tool, input) = match step {
                    0 => ("Read", format!(r#"{{"file_path":"src/part{number}.rs"}}"#)),
                    1 => {
                        ("Edit", format!(r#"{{"file_path":"src/part{number}.rs","old_string":"a","new_string":"b"}}"#))
                    }
                    2 => ("Bash", format!(r#"{{"command":"grep -rn item{number} src | head"}}"#)),
                    3 => ("Bash", r#"{"command":"git status --short"}"#.to_owned()),
                    _ => ("Bash", r#"{"command":"cargo test 2>&1 | tail -n 20"}"#.to_owned()),
                };
                file.line(
                    "assistant",
                    &format!(r#"[{{"type":"tool_use","id":"{id}","name":"{tool}","input":{input}}}]"#),
                    "",
                );
                let result = format!(r#"[{{"tool_use_id":"{id}","type":"tool_result","content":"{output}"}}]"#);
                file.line("user", &result, &format!(r#","toolUseResult":{{"stdout":"{output}","stderr":""}}"#));
            }
            file.line("assistant", r#"[{"type":"text","text":"That one passes now."}]"#, "");
        }
        file.prompt(r#"Reply \"Deploy finished.\" in that thread."#);
        file.line(
            "assistant",
            r#"[{"type":"tool_use","id":"toolu_pending","name":"mcp__slack__slack_reply","input":{}}]"#,
            "",
        );
        // Otherwise the kernel is still writing it out while a mint waits for its own write.
        file.out.into_inner().unwrap().sync_all().unwrap();
        path
    }
}

struct Transcript<'t> {
    out: BufWriter<File>,
    cwd: &'t Path,
    lines: u64,
    bytes: u64,
}

impl Transcript<'_> {
    fn write(&mut self, line: &str) {
        writeln!(self.out, "{line}").unwrap();
        self.bytes += line.len() as u64 + 1;
    }

    fn line(&mut self, role: &str, content: &str, more: &str) {
        let (parent, cwd) =
            (if self.lines == 0 { "null".to_owned() } else { format!("\"u{}\"", self.lines) }, self.cwd.display());
        self.lines += 1;
        let at = chrono::DateTime::from_timestamp(1_767_225_600 + self.lines as i64, 0).unwrap().to_rfc3339();
        self.write(&format!(
            r#"{{"parentUuid":{parent},"isSidechain":false,"type":"{role}","message":{{"role":"{role}","content":{content}}},"uuid":"u{}","timestamp":"{at}"{more},"cwd":"{cwd}","sessionId":"{SESSION}","version":"2.1.358"}}"#,
            self.lines
        ));
    }

    fn prompt(&mut self, text: &str) {
        self.line("user", &format!("\"{text}\""), r#","origin":{"kind":"human"},"promptSource":"typed""#);
    }
}
