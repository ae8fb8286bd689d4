//! The one document that pointers read: the event's payload, and the mounts.

mod edit;
mod file;
mod session;
mod sql;

use std::borrow::Cow;
use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::evaluator::Evaluator;
use super::scope::Scope;
use super::sources::SourceRequest;
use crate::graph::mounts;
use crate::history::PastCall;
use crate::value::pointer::{self, Mount};
use crate::value::{Fact, json};

pub type Read<'s> = Result<Option<Cow<'s, Value>>, String>;

fn borrowed<'s>(value: Option<&'s Value>, rest: &str) -> Read<'s> {
    Ok(value.and_then(|value| value.pointer(rest)).map(Cow::Borrowed))
}

fn owned<'s>(fact: Fact, rest: &str) -> Read<'s> {
    Ok(fact?.and_then(|mut value| value.pointer_mut(rest).map(Value::take)).map(Cow::Owned))
}

fn past_call_field(past: &PastCall, field: &str) -> Option<Value> {
    let seconds = |time: chrono::DateTime<chrono::Utc>| Value::from(time.timestamp_millis() as f64 / 1000.0);
    match field {
        "text" => Some(past.result_text.as_str().into()),
        "json" => json::parse_leniently(past.result_text.as_bytes()).ok(),
        "started" => past.started.map(seconds),
        "finished" => past.finished.map(seconds),
        _ => None,
    }
}

impl Evaluator<'_> {
    /// Null counts as absent.
    pub(super) fn read<'s>(&self, pointer: &str, scope: Scope<'s>) -> Read<'s> {
        let value = match self
            .options
            .stubs
            .and_then(|stubs| stubs.stub(pointer, scope.reading.afresh))
            .filter(|_| scope.view.past.is_none() || pointer.starts_with("/lookup/"))
        {
            Some(stub) => owned(stub, ""),
            None => self.read_live(pointer, scope),
        };
        Ok(value?.filter(|value| !value.is_null()))
    }

    fn read_live<'s>(&self, pointer: &str, scope: Scope<'s>) -> Read<'s> {
        let (head, rest) = pointer::split(pointer);
        let Some(mount) = Mount::named(head) else { return borrowed(Some(&scope.view.event.payload), pointer) };
        let (field, below) = pointer::split(rest);
        match mount {
            Mount::Now => {
                let time = self.memo.time.get_or_init(|| self.now().to_rfc3339_opts(chrono::SecondsFormat::Secs, true));
                owned(Ok(Some(time.as_str().into())), rest)
            }
            Mount::Raw => borrowed(Some(scope.view.event.raw()), rest),
            Mount::Item => borrowed(scope.item, rest),
            Mount::Call if field == "sql" => owned(self.sql(scope), below),
            Mount::Call => match scope.shell_call() {
                Some(call) if call.unknown_at(rest) => {
                    Err(format!("{pointer} of `{}` is known only at run time", call.text))
                }
                _ => self.written_call(rest, scope),
            },
            Mount::Place => owned(Ok(scope.action().map(|action| action.place.to_json().into())), rest),
            Mount::Payload => owned(Ok(scope.action().map(|action| action.payload.clone().into())), rest),
            Mount::Env => owned(Ok(self.sources.variable(&pointer::unescape(field)).map(Value::from)), below),
            Mount::Tasks => owned(self.fact(SourceRequest::Tasks), rest),
            Mount::Pending => scope.pending.map_or(Ok(None), |pending| self.read(rest, *pending)),
            Mount::Lookup => {
                let (inner, below) = pointer::split(below);
                owned(self.lookup(&pointer::unescape(field), inner, scope), below)
            }
            Mount::File | Mount::Git | Mount::Session | Mount::Touch if rest.is_empty() => {
                let mut whole = Map::new();
                for field in mounts::whole(mount) {
                    if let Some(value) = self.mounted(mount, field, "", scope)? {
                        whole.insert(field.to_owned(), value);
                    }
                }
                Ok((!whole.is_empty()).then(|| Cow::Owned(whole.into())))
            }
            Mount::File | Mount::Git | Mount::Session | Mount::Touch => {
                owned(self.mounted(mount, field, pointer::split(below).0, scope), below)
            }
        }
    }

    /// A part of the call as it was written, run-time words and all.
    pub(super) fn written_call<'s>(&self, rest: &str, scope: Scope<'s>) -> Read<'s> {
        borrowed(scope.call.and_then(|call| scope.view.call_json(call)), rest)
    }

    /// The statements in a shell call's words and input, or in any other tool's input.
    fn sql(&self, scope: Scope) -> Fact {
        let mut statements = Vec::new();
        if scope.view.is_shell() {
            for part in ["/args", "/options", "/stdin"] {
                if let Some(value) = self.written_call(part, scope)? {
                    sql::collect(&value, &mut statements);
                }
            }
        } else if let Some(input) = scope.view.event.payload.get("tool_input") {
            sql::collect(input, &mut statements);
        }
        // An option is listed under each of its spellings.
        let mut seen = BTreeSet::new();
        statements.retain(|statement| seen.insert(statement.clone()));
        Ok(Some(statements.into()))
    }

    /// `inner` is the segment after `field`, so that a field which holds others computes only the one that is read.
    fn mounted(&self, mount: Mount, field: &str, inner: &str, scope: Scope) -> Fact {
        match mount {
            Mount::File => scope.file.map_or(Ok(None), |file| self.file_field(file, field, inner, scope)),
            Mount::Git => self.git_field(field, inner, scope),
            Mount::Session => self.session_field(field, scope),
            _ => Ok(scope.view.past.and_then(|past| past_call_field(past, field))),
        }
    }
}
