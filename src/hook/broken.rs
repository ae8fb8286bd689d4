//! Judging an event while some policy does not compile, or the last hook has just gone.

use std::path::Path;

use crate::eval::Decision;
use crate::event::tool::{self, ToolInput};
use crate::event::{Event, EventKind, Permission, Reply};
use crate::graph::Graph;
use crate::host::disk;
use crate::host::environment;
use crate::load::{Consequence, Trouble};
use crate::pattern::path::normalize;
use crate::shell::{self, Access, Call, FilePath, FileUse, Start};

const LOOKING_TOOLS: [&str; 7] = ["Read", "NotebookRead", "Grep", "Glob", "LS", "AskUserQuestion", "ToolSearch"];
const LOOKING_PROGRAMS: [&str; 12] =
    ["cat", "cd", "diff", "echo", "grep", "head", "ls", "pwd", "stat", "tail", "wc", "which"];
const LOOKING_GIT_COMMANDS: [&str; 7] = ["blame", "diff", "log", "ls-files", "rev-parse", "show", "status"];

/// These may bring a mended policy, whatever they name.
const UPDATING_GIT_COMMANDS: [&str; 2] = ["fetch", "pull"];
/// These mend when they name a broken policy.
const MENDING_PROGRAMS: [&str; 2] = ["mv", "rm"];
const MENDING_GIT_COMMANDS: [&str; 4] = ["checkout", "mv", "restore", "rm"];

const WAY_OUT: &str = "Read the file and fix it with Edit or Write, get a fix with `git pull`, or `mv` it out of the \
    folder if it is another tool's. The user will be asked. Then run `capt-hook check`.";

/// What a call is for, while tool calls are blocked. A line is the greatest of its calls.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Purpose {
    Looking,
    Mending,
    OtherWork,
}

/// `settle` judges the event by whatever is still in force.
pub fn judge_despite(
    trouble: &Trouble,
    event: &Event,
    graph: &Graph,
    project: &Path,
    settle: impl FnOnce() -> Result<Decision, String>,
) -> Result<Decision, String> {
    let mut decision = match &trouble.consequence {
        Consequence::Locked { files } if event.kind.is_gate() => {
            let purpose = Lock { event, project, broken_files: files }.purpose(graph);
            decide_while_locked(purpose, &trouble.summary, event, settle)?
        }
        _ => settle()?,
    };
    if matches!(
        event.kind,
        EventKind::SessionStart | EventKind::UserPromptSubmit | EventKind::PreToolUse | EventKind::Stop
    ) {
        decision.reply.notices.push(notice(trouble));
        if let Consequence::NoHooksLeft { cache } = &trouble.consequence {
            cache.forget();
        }
    }
    Ok(decision)
}

fn notice(Trouble { summary, consequence }: &Trouble) -> String {
    let state = match consequence {
        Consequence::NoHooksLeft { .. } => return format!("capt-hook: {summary}, so its guards are off."),
        Consequence::LastGoodInForce => "Its last good version is still in force",
        Consequence::Locked { .. } => "Tool calls are blocked until it is fixed",
    };
    format!("capt-hook: a policy does not compile. {state}; run `capt-hook check`.\n{summary}")
}

fn decide_while_locked(
    purpose: Purpose,
    summary: &str,
    event: &Event,
    settle: impl FnOnce() -> Result<Decision, String>,
) -> Result<Decision, String> {
    // The agent may mend a policy only with the user's key, so where there is no dialog the user has to.
    if purpose == Purpose::OtherWork || purpose == Purpose::Mending && !event.has_dialog() {
        let way_out = if event.has_dialog() { WAY_OUT } else { "Ask the user to fix that file, or to move it out." };
        let reason = format!("A capt-hook policy does not compile, so tool calls are blocked.\n{summary}\n{way_out}");
        return Ok(Decision { reply: Reply::block(reason), ..Decision::default() });
    }
    let mut decision = settle()?;
    if purpose == Purpose::Mending && !decision.reply.is_blocked() {
        // On `PermissionRequest`, saying nothing is what shows the dialog.
        decision.reply.permission = (event.kind == EventKind::PreToolUse).then_some(Permission::Ask);
        decision.reply.reasons.push(format!("This may change a policy that does not compile.\n{summary}"));
    }
    Ok(decision)
}

struct Lock<'l> {
    event: &'l Event,
    project: &'l Path,
    broken_files: &'l [String],
}

impl Lock<'_> {
    fn purpose(&self, graph: &Graph) -> Purpose {
        match self.event.input() {
            ToolInput::Shell { command, background } => {
                let (project, home) = (self.project.to_string_lossy(), environment::home());
                let cwd = self.event.cwd_or(&project);
                let line = shell::read(
                    command,
                    &Start { cwd, home: &home, background, variable: &environment::variable },
                    &graph.catalog,
                );
                if line.unparsed.is_some() {
                    return Purpose::OtherWork;
                }
                if let [call] = line.calls.as_slice()
                    && checks_by_our_own_path(call, command)
                {
                    return Purpose::Looking;
                }
                line.calls.iter().map(|call| self.purpose_of_call(call)).max().unwrap_or(Purpose::Looking)
            }
            ToolInput::Write { path, .. } if self.is_broken(path) => Purpose::Mending,
            _ if self.event.tool().is_some_and(|name| LOOKING_TOOLS.contains(&tool::canonical(name))) => {
                Purpose::Looking
            }
            _ => Purpose::OtherWork,
        }
    }

    fn purpose_of_call(&self, call: &Call) -> Purpose {
        let Some(program) = call.program.as_deref().filter(|_| call.is_plain()) else { return Purpose::OtherWork };
        let git_command = git_command(call).unwrap_or_default();
        let looks =
            LOOKING_PROGRAMS.contains(&program) || LOOKING_GIT_COMMANDS.contains(&git_command) || is_check(call);
        let may_mend = MENDING_PROGRAMS.contains(&program) || MENDING_GIT_COMMANDS.contains(&git_command);
        if looks && only_reads(call) {
            Purpose::Looking
        } else if (UPDATING_GIT_COMMANDS.contains(&git_command) && only_reads(call))
            || (may_mend && self.touches_only_broken_files(call))
        {
            Purpose::Mending
        } else {
            Purpose::OtherWork
        }
    }

    /// A move also writes its destination, so it is judged by what it removes.
    fn touches_only_broken_files(&self, call: &Call) -> bool {
        let removes = call.files.iter().any(|file| file.access == Access::Remove);
        let deciding_access = if removes { Access::Remove } else { Access::Write };
        let mut changed =
            call.files.iter().filter(|file| file.access == deciding_access && !is_revision(file)).peekable();
        changed.peek().is_some()
            && changed.all(|file| matches!(&file.path, FilePath::Exact(path) if self.is_broken(path)))
    }

    fn is_broken(&self, path: &str) -> bool {
        let (project, home) = (self.project.to_string_lossy(), environment::home());
        let real = |path: &str, from: &str| disk::resolve(&normalize(path, from, &home));
        let path = real(path, self.event.cwd_or(&project));
        self.broken_files.iter().any(|broken| Path::new(&path).starts_with(real(broken, &project)))
    }
}

fn only_reads(call: &Call) -> bool {
    call.files.iter().all(|file| file.access == Access::Read || is_null_device(&file.path))
}

/// The first word of `git checkout main -- FILE` would be a file only if one had that name.
fn is_revision(file: &FileUse) -> bool {
    file.only_if_exists && matches!(&file.path, FilePath::Exact(path) if !Path::new(path).exists())
}

fn is_null_device(path: &FilePath) -> bool {
    matches!(path, FilePath::Exact(path) if path == "/dev/null")
}

/// `None` when an option could make git write a file or start another program.
fn git_command(call: &Call) -> Option<&str> {
    if call.program.as_deref() != Some("git") || ["--output", "--upload-pack"].iter().any(|flag| call.has_flag(flag)) {
        return None;
    }
    let mut words = call.words().into_iter().skip(1);
    loop {
        match words.next()?? {
            "--no-pager" | "-P" => {}
            "-C" => _ = words.next(),
            command => return Some(command),
        }
    }
}

fn is_check(call: &Call) -> bool {
    call.program.as_deref() == Some("capt-hook") && call.args().first() == Some(&Some("check"))
}

/// A binary that is not on `PATH` has no plain name.
fn checks_by_our_own_path(call: &Call, command: &str) -> bool {
    let is_us = std::env::current_exe().is_ok_and(|us| command.trim_start().starts_with(&format!("{} ", us.display())));
    is_us && is_check(call) && call.runs_once && only_reads(call)
}
