//! Lookups, and the evidence that one can supply.

use serde_json::Value;

use super::evaluator::Evaluator;
use super::finding::Finding;
use super::render::{Escape, Unfilled};
use super::scope::Scope;
use super::sources::SourceRequest;
use crate::graph::{Lookup, LookupSource};
use crate::pattern::path;
use crate::ticket::Evidence;
use crate::ticket::canonical::digest;
use crate::value::{Fact, json};

impl Evaluator<'_> {
    fn declared(&self, name: &str) -> Result<&Lookup, String> {
        self.graph.lookups.get(name)?.ok_or_else(|| format!("there is no lookup `{name}`"))
    }

    pub(super) fn lookup(&self, name: &str, field: &str, scope: Scope) -> Fact {
        let lookup = self.declared(name)?;
        let request = match self.request(&lookup.source, field, scope) {
            Ok(request) => request,
            Err(Unfilled::Missing(_)) => return Ok(None),
            Err(Unfilled::Undecided(cause) | Unfilled::Refused(cause)) => return Err(cause),
        };
        let fact = match (&request, field) {
            (SourceRequest::Process { .. } | SourceRequest::OrcaTerminal { .. }, _) => self.fact(request),
            (SourceRequest::Program(_), "json") => self.fact(request).and_then(|output| parsed(output, "stdout")),
            (SourceRequest::Http { .. }, "json") => self.fact(request).and_then(|output| parsed(output, "text")),
            _ => self.fact(request).map(|found| found.and_then(|mut found| found.get_mut(field).map(Value::take))),
        };
        fact.or_else(|cause| {
            self.trace.note(|| format!("lookup {name} failed: {cause}"));
            if lookup.failure_is_absence { Ok(None) } else { Err(format!("lookup `{name}`: {cause}")) }
        })
    }

    fn request(&self, source: &LookupSource, field: &str, scope: Scope) -> Result<SourceRequest, Unfilled> {
        let field = field.to_owned();
        Ok(match source {
            LookupSource::Program(command) => {
                SourceRequest::Program(self.invocation(command, scope.view.cwd(), scope)?)
            }
            LookupSource::File(template) => {
                let [project, home] = [self.sources.project(), self.sources.home()].map(crate::pattern::glob::escape);
                SourceRequest::File {
                    glob: path::normalize(&self.fill(template, Escape::Glob, scope)?, &project, &home),
                }
            }
            LookupSource::Http(url, timeout) => SourceRequest::Http { url: self.url(url, scope)?, timeout: *timeout },
            LookupSource::Process(pid) => {
                SourceRequest::Process { pid: self.fill(pid, Escape::Nothing, scope)?, field }
            }
            LookupSource::OrcaTerminal(handle) => {
                SourceRequest::OrcaTerminal { handle: self.fill(handle, Escape::Nothing, scope)?, field }
            }
        })
    }

    pub(super) fn looked_up_evidence(&self, name: &str, scope: Scope) -> Result<Finding, String> {
        let read = |field: &str| self.read(&format!("/lookup/{}/{field}", crate::value::pointer::escape(name)), scope);
        let (output, successes) = match &self.declared(name)?.source {
            LookupSource::Program(_) => ("stdout", Some(0..1)),
            LookupSource::Http(..) => ("text", Some(200..300)),
            _ => ("text", None),
        };
        if let Some(successes) = successes
            && read("status")?.is_some_and(|status| !status.as_i64().is_some_and(|status| successes.contains(&status)))
        {
            return Ok(Finding::Nothing);
        }
        let output = read(output)?;
        let text = output.as_deref().and_then(Value::as_str).unwrap_or_default().trim();
        let items = match json::parse_leniently(text.as_bytes()) {
            Ok(Value::Array(items)) => items,
            Ok(value) => vec![value],
            Err(error) if text.starts_with(['[', '{']) => {
                return Err(format!("lookup `{name}` printed broken JSON: {error}"));
            }
            Err(_) => vec![text.into()],
        };
        let mut evidence = Vec::new();
        for item in items {
            evidence.extend(item_of(name, &item)?);
        }
        Ok(self.unspent(evidence, Vec::new(), scope))
    }
}

fn parsed(output: Option<Value>, field: &str) -> Fact {
    let text = output.as_ref().and_then(|output| output.get(field)?.as_str()).filter(|text| !text.trim().is_empty());
    text.map(|text| json::parse_leniently(text.as_bytes()).map_err(|error| format!("its output is not JSON: {error}")))
        .transpose()
}

fn item_of(lookup: &str, item: &Value) -> Result<Option<Evidence>, String> {
    let text = |key: &str| item.get(key).and_then(Value::as_str);
    let quote = match item {
        Value::Null | Value::Bool(false) => return Ok(None),
        Value::Object(fields) if fields.is_empty() => return Ok(None),
        Value::Object(_) => {
            text("quote").ok_or_else(|| format!("lookup `{lookup}` gave an item with no `quote`"))?.to_owned()
        }
        other => json::as_text(other).into_owned(),
    };
    Ok((!quote.trim().is_empty()).then(|| Evidence {
        id: text("id").map_or_else(|| format!("{lookup}:{}", digest(&quote, 12)), str::to_owned),
        source: text("source").unwrap_or(lookup).to_owned(),
        said_at: text("said_at").and_then(|time| time.parse().ok()),
        detail: text("detail").unwrap_or_default().to_owned(),
        quote,
    }))
}
