//! The `redact` effect and `/file/secrets`: secrets in what a tool returns, reads or writes.

mod env_files;
mod search;

use std::collections::BTreeSet;

use serde_json::Value;

use super::disk::PathKind;
use super::evaluator::Evaluator;
use super::files::File;
use super::scope::Scope;
use crate::secret::{REDACTED, env_file};
use crate::shell::Access;
use crate::value::Fact;
use search::Search;

/// The most names in what the agent is told.
const MOST_NAMES: usize = 10;

pub struct Redaction {
    /// The tool's response, in its own shape.
    pub output: Value,
    /// What the agent is told.
    pub note: String,
}

impl Evaluator<'_> {
    /// `None` when the tool's response holds no secret.
    pub(super) fn redaction(&self) -> Result<Option<Redaction>, String> {
        let Some(response) = self.event.payload.get("tool_response") else { return Ok(None) };
        let project = self.sources.project();
        let cwd = self.event.cwd_or(project);
        let mut paths = env_files::of_project(project, cwd, self.sources.disk());
        paths.extend(env_files::named_in([self.event.raw_input(), response], cwd, self.sources.home()));
        let mut output = response.clone();
        let names = env_files::redactor(&paths, self.sources.disk()).redact(&mut output);
        if names.is_empty() {
            return Ok(None);
        }
        let names = names.into_iter().take(MOST_NAMES).collect::<Vec<_>>().join(", ");
        let note = format!(
            "Secrets in this output were masked as `{REDACTED}NAME]`: {names}. The files and programs still hold the \
             real values. Refer to a secret by its variable, and never write a mask into a file."
        );
        Ok(Some(Redaction { output, note }))
    }

    /// The names of the secrets that the call would read from the file, or add to it.
    pub(super) fn file_secrets(&self, scope: Scope) -> Fact {
        let Some(file) = scope.file else { return Ok(None) };
        let names = match (file.access, &file.new) {
            (Access::Read, _) => self.secrets_read(file, scope)?,
            (Access::Write, Some(new)) => self.secrets_added(file, new, scope),
            (Access::Write, None) => self.secrets_copied(file, scope)?,
            (Access::Remove, _) => BTreeSet::new(),
        };
        Ok((!names.is_empty()).then(|| Value::from_iter(names)))
    }

    fn secrets_read(&self, file: &File, scope: Scope) -> Result<BTreeSet<String>, String> {
        let disk = self.sources.disk();
        if !file.is_known() {
            return Err(format!("the path `{}` is known only at run time", file.spelled));
        }
        if disk.kind(&file.resolved) != PathKind::File {
            return Ok(BTreeSet::new());
        }
        let text = disk.text(&file.resolved)?.unwrap_or_default();
        let search = self.search(scope);
        let mut secrets = env_file::secrets(&text);
        secrets.retain(|secret| search.as_ref().is_none_or(|search| search.shows(&text, &secret.range)));
        Ok(secrets.into_iter().map(|secret| secret.name.to_owned()).collect())
    }

    /// `None` when the whole file may be shown.
    fn search(&self, scope: Scope) -> Option<Search> {
        if scope.call.is_none() {
            return Search::of_tool(scope.view.event.raw_input());
        }
        let call = self.read("/call", scope).ok()??;
        if call.get("program")? == "cat" {
            return Search::of_call(&*self.read("/call/piped_to/0", scope).ok()??);
        }
        Search::of_call(&call)
    }

    fn secrets_added(&self, file: &File, new: &str, scope: Scope) -> BTreeSet<String> {
        let disk = self.sources.disk();
        let paths = env_files::of_project(self.sources.project(), scope.view.cwd(), disk);
        let on_disk = std::cell::LazyCell::new(|| disk.text(&file.resolved).ok().flatten().unwrap_or_default());
        env_files::redactor(&paths, disk).added(new, |value| on_disk.contains(value))
    }

    /// The line does not show what is written, so it may be whatever the same call reads from env files, or, for an
    /// edit in place, whatever its own words hold.
    fn secrets_copied(&self, file: &File, scope: Scope) -> Result<BTreeSet<String>, String> {
        let mut names = BTreeSet::new();
        for source in scope.view.files(scope.call) {
            if source.access != Access::Read || !source.is_known() {
                continue;
            }
            if source.resolved == file.resolved {
                let words = scope.shell_call().map(|call| call.text.as_str()).unwrap_or_default();
                names.extend(self.secrets_added(file, words, scope));
            } else if env_file::is_env_file(&source.resolved) {
                names.extend(self.secrets_read(source, scope)?);
            }
        }
        Ok(names)
    }
}
