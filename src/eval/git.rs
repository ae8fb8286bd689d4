//! `/git`.

use serde_json::Map;

use super::git_request::GitRequest;
use super::scope::Scope;
use super::{Evaluator, SourceRequest};
use crate::value::Fact;

impl Evaluator<'_> {
    pub(super) fn git_field(&self, field: &str, scope: Scope) -> Fact {
        let call = scope.shell_call();
        let folder = match (scope.file.filter(|file| file.is_known() && field != "push"), call) {
            (Some(file), _) => file.resolved.clone(),
            (None, Some(call)) => {
                call.cwd.clone().ok_or_else(|| format!("where `{}` runs is known only at run time", call.text))?
            }
            (None, None) => scope.view.cwd().to_owned(),
        };
        if field != "push" {
            return self.ask(SourceRequest::Git(GitRequest::Field { folder, field: field.to_owned() }));
        }
        let Some(call) = call.filter(|call| call.program.as_deref() == Some("git")) else { return Ok(None) };
        let args = call.args();
        let Some((Some("push"), operands)) = args.split_first() else { return Ok(None) };
        let operands = operands.iter().map(|operand| operand.map(str::to_owned)).collect::<Option<_>>();
        let operands = operands.ok_or_else(|| format!("what `{}` pushes is known only at run time", call.text))?;
        let options = self.written_call("/options", scope)?;
        let flags = options.iter().filter_map(|options| options.as_object()).flat_map(Map::keys).cloned().collect();
        self.ask(SourceRequest::Git(GitRequest::Push { folder, operands, flags }))
    }
}
