//! `/session`.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::ControlFlow;

use serde_json::Value;

use crate::eval::evaluator::Evaluator;
use crate::eval::scope::Scope;
use crate::eval::sources::SourceRequest;
use crate::eval::view::View;
use crate::history::{PastCall, Whose, Window};
use crate::shell::Access;
use crate::value::Fact;

impl Evaluator<'_> {
    /// The files that the session tree's calls wrote, in order of path.
    fn edited(&self) -> Result<Vec<String>, String> {
        let mut paths = BTreeSet::new();
        self.sources.history().touches(Window::Session, Whose::Everyone, &mut |call: &PastCall| {
            if call.may_have_written() {
                let view = View::of(self, Cow::Owned(self.event_of(call)), Some(call));
                let written = view.all_files().filter(|file| file.access == Access::Write && file.is_known());
                paths.extend(written.map(|file| self.relative(file).unwrap_or_else(|| file.resolved.clone())));
            }
            ControlFlow::Continue(())
        })?;
        Ok(paths.into_iter().collect())
    }

    pub(super) fn session_field(&self, field: &str, scope: Scope) -> Fact {
        let event = self.event;
        Ok(match field {
            "tree" => self.tree().ok().map(Value::from),
            "agent" => Some(event.agent().into()),
            "client" => Some(event.client.name().into()),
            "lane" => Some(self.is_lane().into()),
            "parent_agent_type" => {
                scope.view.event.text("parent_agent_type").or(event.text("agent_type")).map(Value::from)
            }
            "started" => self
                .sources
                .history()
                .started()?
                .map(|time| time.to_rfc3339_opts(chrono::SecondsFormat::Millis, true).into()),
            "edited" => Some(self.edited()?.into()),
            "skip_permissions" => self.fact(SourceRequest::SkipPermissions)?,
            _ => None,
        })
    }
}
