//! The one document that pointers read: the event's payload, and the mounts.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::files::{Certainty, File};
use super::scope::Scope;
use super::{Evaluator, SourceRequest};
use crate::shell::Access;
use crate::value::pointer::{self, Mount};
use crate::value::{Fact, json};

pub type Read<'s> = Result<Option<Cow<'s, Value>>, String>;

fn borrowed<'s>(value: Option<&'s Value>, rest: &str) -> Read<'s> {
    Ok(value.and_then(|value| value.pointer(rest)).map(Cow::Borrowed))
}

fn owned<'s>(fact: Fact, rest: &str) -> Read<'s> {
    Ok(fact?.and_then(|mut value| value.pointer_mut(rest).map(Value::take)).map(Cow::Owned))
}

impl Evaluator<'_> {
    /// Null counts as absent.
    pub(super) fn read<'s>(&self, pointer: &str, scope: Scope<'s>) -> Read<'s> {
        let value = match self
            .sources
            .stub(pointer, scope.reading.afresh)
            .filter(|_| scope.view.touch.is_none() || pointer.starts_with("/lookup/"))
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
            Mount::Now => owned(Ok(Some(self.now().to_rfc3339_opts(chrono::SecondsFormat::Secs, true).into())), rest),
            Mount::Raw => borrowed(Some(scope.view.event.raw()), rest),
            Mount::Item => borrowed(scope.item, rest),
            Mount::Call => match scope.shell_call() {
                Some(call) if call.unknown_at(rest) => {
                    Err(format!("{pointer} of `{}` is known only at run time", call.text))
                }
                _ => self.written_call(rest, scope),
            },
            Mount::Place => owned(Ok(scope.action().map(|action| action.place.to_json().into())), rest),
            Mount::Payload => owned(Ok(scope.action().map(|action| action.payload.clone().into())), rest),
            Mount::Env => owned(Ok(self.sources.variable(&pointer::unescape(field)).map(Value::from)), below),
            Mount::Tasks => owned(self.ask(SourceRequest::Tasks), rest),
            Mount::Pending => scope.pending.map_or(Ok(None), |pending| self.read(rest, *pending)),
            Mount::Lookup => {
                let (inner, below) = pointer::split(below);
                owned(self.lookup(&pointer::unescape(field), inner, scope), below)
            }
            Mount::File | Mount::Git | Mount::Session | Mount::Touch if rest.is_empty() => {
                let mut whole = Map::new();
                for field in crate::graph::mounts::fields(mount).unwrap_or_default() {
                    whole.extend(self.mounted(mount, field, scope)?.map(|value| ((*field).to_owned(), value)));
                }
                Ok((!whole.is_empty()).then(|| Cow::Owned(whole.into())))
            }
            Mount::File | Mount::Git | Mount::Session | Mount::Touch => owned(self.mounted(mount, field, scope), below),
        }
    }

    /// A part of the call as it was written, run-time words and all.
    pub(super) fn written_call<'s>(&self, rest: &str, scope: Scope<'s>) -> Read<'s> {
        borrowed(scope.call.and_then(|call| scope.view.call_json(call)), rest)
    }

    fn mounted(&self, mount: Mount, field: &str, scope: Scope) -> Fact {
        match mount {
            Mount::File => scope.file.map_or(Ok(None), |file| self.file_field(file, field)),
            Mount::Git => self.git_field(field, scope),
            Mount::Session => self.session_field(field, scope),
            _ => Ok(scope.view.touch.and_then(|touch| {
                let seconds = |time: Option<chrono::DateTime<chrono::Utc>>| {
                    time.map(|time| (time.timestamp_millis() as f64 / 1000.0).into())
                };
                match field {
                    "text" => Some(touch.result_text.as_str().into()),
                    "json" => json::parse_leniently(touch.result_text.as_bytes()).ok(),
                    "started" => seconds(touch.started),
                    "finished" => seconds(touch.finished),
                    _ => None,
                }
            })),
        }
    }

    fn file_field(&self, file: &File, field: &str) -> Fact {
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
            "redirect" => Some(file.redirect.into()),
            "literal" => Some(file.is_known().into()),
            _ if !matches!(file.certainty, Certainty::Known | Certainty::Guessed) => {
                return Err(format!("the path `{}` is known only at run time", file.spelled));
            }
            "path" => Some(file.resolved.as_str().into()),
            "relative" => self.relative(file).map(Value::from),
            "exists" => Some(disk.is_folder(&file.resolved).is_some().into()),
            "folder" => Some((disk.is_folder(&file.resolved) == Some(true)).into()),
            "disk" => disk.text(&file.resolved)?.map(Value::from),
            "lines" => disk.text(&file.resolved)?.map(|text| text.lines().count().into()),
            _ => None,
        })
    }

    fn session_field(&self, field: &str, scope: Scope) -> Fact {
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
            "skip_permissions" => self.ask(SourceRequest::SkipPermissions)?,
            _ => None,
        })
    }

    pub(super) fn tree(&self) -> Result<&str, String> {
        self.sources.coordinator().or(self.event.session()).ok_or_else(|| "the event names no session".to_owned())
    }

    pub(super) fn is_lane(&self) -> bool {
        self.event.subagent().is_some() || self.sources.coordinator().is_some()
    }
}
