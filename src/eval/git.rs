//! `/git`, and the facts of `/file` that say whether another copy exists.

mod discard;
mod loss;

use chrono::{DateTime, Utc};
use serde_json::{Map, Value};

use super::disk::PathKind;
use super::evaluator::Evaluator;
use super::files::File;
use super::git_request::{GitRequest, PushDetail};
use super::scope::Scope;
use super::sources::SourceRequest;
use crate::shell::Call;
use crate::value::Fact;
use crate::value::json::as_text;
pub use loss::Loss;

const TEMP_FOLDERS: [&str; 4] = ["/tmp", "/var/tmp", "/var/folders", "/dev/shm"];

/// Options and variables that make Git use another repository than its folder's.
const RELOCATING_OPTIONS: [&str; 3] = ["--git-dir", "--work-tree", "--namespace"];
const RELOCATING_VARIABLES: [&str; 5] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_NAMESPACE"];

/// The sections of Git's settings that decide where a push goes.
const PUSH_SECTIONS: [&str; 6] = ["remote.", "branch.", "push.", "url.", "include.", "includeif."];

impl Evaluator<'_> {
    /// `inner` is the segment after `field`, for the fields that hold further ones.
    pub(super) fn git_field(&self, field: &str, inner: &str, scope: Scope) -> Fact {
        match field {
            "push" => self.push(inner, scope),
            "loss" => loss::document(self.git_loss(scope), inner),
            "scratch" => Ok(Some(self.git_folder(scope).is_ok_and(|folder| self.is_scratch(&folder)).into())),
            _ => {
                let folder = match scope.file {
                    Some(file) if file.is_known() => file.resolved.clone(),
                    _ => self.git_folder(scope)?,
                };
                self.ask_git(GitRequest::Field { folder, field: field.to_owned() })
            }
        }
    }

    /// `ignored`, `preexisting` or `loss` of a file whose path is known.
    pub(super) fn file_at_stake(&self, file: &File, field: &str, inner: &str) -> Fact {
        let path = file.resolved.clone();
        let exists = self.sources.disk().kind(&path) != PathKind::Missing;
        match field {
            "ignored" => self.ask_git(GitRequest::Ignored { path }),
            "preexisting" if exists => self.ask_git(GitRequest::Preexisting { path, before: self.session_start() }),
            "preexisting" => Ok(Some(false.into())),
            "loss" if exists => {
                loss::document(self.ask_git(GitRequest::DeletionLoss { path, before: self.session_start() }), inner)
            }
            "loss" => loss::document(Ok(Some(Loss::default().to_json())), inner),
            _ => Ok(None),
        }
    }

    /// With no readable start, no file is shown to be the session's own.
    fn session_start(&self) -> DateTime<Utc> {
        match self.sources.history().started() {
            Ok(Some(started)) => started,
            Ok(None) | Err(_) => self.now(),
        }
    }

    fn ask_git(&self, request: GitRequest) -> Fact {
        self.fact(SourceRequest::Git(request))
    }

    /// The folder whose repository the call works in.
    fn git_folder(&self, scope: Scope) -> Result<String, String> {
        let Some(call) = scope.shell_call() else { return Ok(scope.view.cwd().to_owned()) };
        if is_git(call) {
            let variables = self.call_table("/env", scope)?;
            let option = RELOCATING_OPTIONS.into_iter().find(|option| call.has_flag(option));
            let variable = RELOCATING_VARIABLES.into_iter().find(|name| variables.contains_key(*name));
            if let Some(cause) = option.or(variable) {
                return Err(format!("{cause} points `{}` at another repository", call.text));
            }
        }
        call.cwd.clone().ok_or_else(|| format!("where `{}` runs is known only at run time", call.text))
    }

    /// The call's options or variables, as written.
    fn call_table(&self, pointer: &str, scope: Scope) -> Result<Map<String, Value>, String> {
        let table = self.written_call(pointer, scope)?;
        Ok(table.and_then(|table| table.as_object().cloned()).unwrap_or_default())
    }

    /// Whether the folder lies in a temp folder, and shares nothing with the project, home or another repository.
    fn is_scratch(&self, folder: &str) -> bool {
        let disk = self.sources.disk();
        let folder = disk.resolve(folder);
        let project = disk.resolve(self.sources.project());
        let home = disk.resolve(self.sources.home());
        let own_temp = self.sources.variable("TMPDIR").filter(|temp| temp.starts_with('/'));
        let temps = TEMP_FOLDERS.into_iter().chain(own_temp.as_deref());
        let Some(temp) = temps.map(|temp| disk.resolve(temp)).find(|temp| lies_in(&folder, temp)) else {
            return false;
        };
        if lies_in(&folder, &project) || lies_in(&folder, &home) {
            return false;
        }
        for ancestor in std::path::Path::new(&folder).ancestors().filter_map(|ancestor| ancestor.to_str()) {
            match disk.kind(&format!("{ancestor}/.git")) {
                PathKind::Folder => return lies_in(ancestor, &temp) && !lies_in(&project, ancestor),
                // A linked worktree's branches and stashes are those of a repository elsewhere.
                PathKind::File => return false,
                PathKind::Missing => {}
            }
        }
        true
    }

    fn push(&self, inner: &str, scope: Scope) -> Fact {
        let detail = match inner {
            "url" => PushDetail::Url,
            "tags" => PushDetail::Tags,
            "default_branch" => PushDetail::DefaultBranch,
            "forced_by_settings" => PushDetail::ForcedBySettings,
            _ => return self.push_request(None, scope)?.map_or(Ok(None), |request| self.ask_git(request)),
        };
        let request = match self.push_request(Some(detail), scope) {
            // This reports a finding, so a push that cannot be followed has none.
            Err(_) if detail == PushDetail::ForcedBySettings => None,
            request => request?,
        };
        let Some(request) = request else { return Ok(None) };
        Ok(Some(Map::from_iter([(inner.to_owned(), self.ask_git(request)?.into())]).into()))
    }

    fn push_request(&self, detail: Option<PushDetail>, scope: Scope) -> Result<Option<GitRequest>, String> {
        let Some(call) = scope.shell_call().filter(|call| is_git(call)) else { return Ok(None) };
        let args = call.args();
        let operands = match args.as_slice() {
            [Some("push"), operands @ ..] => operands,
            // Its remote and its ref come last, and read as a plain push's do.
            [Some("subtree"), Some("push"), rest @ ..] => rest.last_chunk::<2>().map_or(rest, |last| last),
            _ => return Ok(None),
        };
        let folder = self.git_folder(scope)?;
        let operands = operands.iter().map(|operand| operand.map(str::to_owned)).collect::<Option<_>>();
        let operands = operands.ok_or_else(|| format!("what `{}` pushes is known only at run time", call.text))?;
        let options = self.call_table("/options", scope)?;
        if changes_push_settings(&options, &self.call_table("/env", scope)?) {
            return Err(format!("`{}` is given settings of its own, which can send it anywhere", call.text));
        }
        let mut flags: Vec<String> = options.keys().cloned().collect();
        if call.words().contains(&Some("--no-follow-tags")) {
            flags.push("--no-follow-tags".to_owned());
        }
        Ok(Some(match detail {
            Some(detail) => GitRequest::PushDetail { folder, operands, flags, detail },
            None => GitRequest::Push { folder, operands, flags },
        }))
    }

    fn git_loss(&self, scope: Scope) -> Fact {
        let (Some(position), Some(call)) = (scope.call, scope.shell_call()) else { return Ok(None) };
        if !is_git(call) {
            return Ok(None);
        }
        let options = self.call_table("/options", scope)?;
        let Some(discard) = discard::of_call(scope.view.line(), position, &options)? else { return Ok(None) };
        if self.written_call("/undeclared/0", scope)?.is_some() {
            return Err(format!("`{}` has an option whose effect is not known", call.text));
        }
        self.ask_git(GitRequest::Loss { folder: self.git_folder(scope)?, discard })
    }
}

fn is_git(call: &Call) -> bool {
    call.program.as_deref() == Some("git")
}

fn lies_in(path: &str, folder: &str) -> bool {
    std::path::Path::new(path).starts_with(folder)
}

fn changes_push_settings(options: &Map<String, Value>, variables: &Map<String, Value>) -> bool {
    let steers = |setting: &Value| {
        let setting = as_text(setting).to_lowercase();
        setting.starts_with(['$', '`']) || PUSH_SECTIONS.iter().any(|section| setting.starts_with(section))
    };
    let by_option = ["-c", "--config-env"].into_iter().any(|name| match options.get(name) {
        Some(Value::Array(settings)) => settings.iter().any(steers),
        Some(setting) => steers(setting),
        None => false,
    });
    by_option
        || variables.keys().any(|name| name.starts_with("GIT_CONFIG") || name == "HOME" || name == "XDG_CONFIG_HOME")
}
