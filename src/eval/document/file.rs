//! `/file`.

use serde_json::Value;

use super::edit;
use crate::eval::disk::PathKind;
use crate::eval::evaluator::Evaluator;
use crate::eval::files::{Certainty, File};
use crate::eval::scope::Scope;
use crate::event::EventKind;
use crate::shell::Access;
use crate::value::Fact;

impl Evaluator<'_> {
    pub(super) fn file_field(&self, file: &File, field: &str, inner: &str, scope: Scope) -> Fact {
        let disk = self.sources.disk();
        Ok(match field {
            "access" => Some(Value::from(match file.access {
                Access::Read => "read",
                Access::Write => "write",
                Access::Remove => "remove",
            })),
            "new" => file.new.as_deref().map(Value::from),
            "old" => file.old.as_deref().map(Value::from),
            "recursive" => Some(file.recursive.into()),
            "append" => Some(file.append.into()),
            "redirect" => Some(file.redirect.into()),
            "secrets" => self.file_secrets(scope)?,
            "literal" => Some(file.is_known().into()),
            _ if !matches!(file.certainty, Certainty::Known | Certainty::Guessed) => {
                return Err(format!("the path `{}` is known only at run time", file.spelled));
            }
            "path" => Some(file.resolved.as_str().into()),
            "relative" => self.relative(file).map(Value::from),
            "exists" => Some((disk.kind(&file.resolved) != PathKind::Missing).into()),
            "folder" => Some((disk.kind(&file.resolved) == PathKind::Folder).into()),
            "disk" => disk.text(&file.resolved)?.map(Value::from),
            "lines" => disk.text(&file.resolved)?.map(|text| text.lines().count().into()),
            "policy" => Some(self.is_policy(file).into()),
            "short" => Some(self.short_path(file).into()),
            "after" => self.text_after(file, scope)?.map(Value::from),
            "lines_after" => self.text_after(file, scope)?.map(|text| text.lines().count().into()),
            "ignored" | "preexisting" | "loss" => self.file_at_stake(file, field, inner)?,
            _ => None,
        })
    }

    /// The path as a person would write it: from the project, else from `~`, else whole.
    fn short_path(&self, file: &File) -> String {
        if let Some(relative) = self.relative(file) {
            return relative;
        }
        let home = self.sources.disk().resolve(self.sources.home());
        match file.resolved.strip_prefix(&home) {
            Some(rest) if rest.is_empty() || rest.starts_with('/') => format!("~{rest}"),
            _ => file.resolved.clone(),
        }
    }

    fn text_after(&self, file: &File, scope: Scope) -> Result<Option<String>, String> {
        let on_disk = || self.sources.disk().text(&file.resolved);
        let has_run = matches!(scope.view.event.kind, EventKind::PostToolUse | EventKind::PostToolUseFailure);
        if has_run || file.access == Access::Read {
            return on_disk();
        }
        if file.access == Access::Remove {
            return Ok(None);
        }
        let after = match scope.view.event.payload.get("tool_input") {
            Some(input) if !scope.view.is_shell() => edit::apply(input, on_disk)?,
            _ => None,
        };
        after.map(Some).ok_or_else(|| format!("what `{}` will hold is known only once the call has run", file.spelled))
    }
}
