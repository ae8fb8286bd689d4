//! One transcript line, parsed only as deep as it is asked about.

use std::borrow::Cow;

use chrono::{DateTime, Utc};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::value::json::{parse_leniently, repair};

/// A field that is still JSON text. Any type is accepted, so a client that changes one field does not cost the line.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(transparent)]
pub struct Field<'a>(#[serde(borrow)] Option<&'a RawValue>);

impl<'a> Field<'a> {
    pub fn is_present(self) -> bool {
        self.0.is_some()
    }

    pub fn is_true(self) -> bool {
        self.json() == "true"
    }

    /// Whether its JSON text holds this anywhere, which is much quicker to tell than parsing it.
    pub fn holds(self, text: &str) -> bool {
        memchr::memmem::find(self.json().as_bytes(), text.as_bytes()).is_some()
    }

    /// A string that needs no unescaping, such as an id or a kind; empty for anything else.
    pub fn name(self) -> &'a str {
        self.json().strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or_default()
    }

    pub fn text(self) -> Option<Cow<'a, str>> {
        let json = Some(self.json()).filter(|json| json.starts_with('"'))?;
        if !json.contains('\\') {
            return Some(Cow::Borrowed(self.name()));
        }
        serde_json::from_str(json).or_else(|_| serde_json::from_str(&repair(json.as_bytes()))).ok().map(Cow::Owned)
    }

    /// What is too deeply nested to parse is kept as its text, so that patterns still see it.
    pub fn value(self) -> Value {
        let Some(raw) = self.0 else { return Value::Null };
        parse_leniently(raw.get().as_bytes()).unwrap_or_else(|_| raw.get().into())
    }

    /// The fields of an object; none for anything else.
    pub fn object<T: Deserialize<'a> + Default>(self) -> T {
        if self.json().starts_with('{') { serde_json::from_str(self.json()).unwrap_or_default() } else { T::default() }
    }

    /// Message content as blocks. A bare string is one text block.
    pub fn blocks(self) -> Vec<Block<'a>> {
        match self.json().as_bytes().first() {
            Some(b'"') => vec![Block { text: self, ..Block::default() }],
            Some(b'[') => serde_json::from_str(self.json()).unwrap_or_else(|_| {
                let items: Vec<Self> = serde_json::from_str(self.json()).unwrap_or_default();
                items.into_iter().map(Self::object).collect()
            }),
            _ => Vec::new(),
        }
    }

    /// The text blocks of message content, one after another.
    pub fn joined_text(self) -> String {
        self.blocks().iter().filter_map(Block::words).collect::<Vec<_>>().join("\n")
    }

    fn json(self) -> &'a str {
        self.0.map_or("", RawValue::get)
    }
}

/// One block of a message: text, a tool call or a tool result.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub struct Block<'a> {
    #[serde(rename = "type")]
    kind: Field<'a>,
    text: Field<'a>,
    pub id: Field<'a>,
    pub name: Field<'a>,
    pub input: Field<'a>,
    pub tool_use_id: Field<'a>,
    pub content: Field<'a>,
    pub is_error: Field<'a>,
}

impl<'a> Block<'a> {
    pub fn is_call(&self) -> bool {
        self.kind.name() == "tool_use"
    }

    pub fn is_result(&self) -> bool {
        self.kind.name() == "tool_result"
    }

    pub fn words(&self) -> Option<Cow<'a, str>> {
        if matches!(self.kind.name(), "text" | "") { self.text.text() } else { None }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    User,
    Assistant,
    Attachment,
    /// A system line, or a kind that a later client added. It may still be a link in the chain of parents.
    Other,
}

/// What a line follows on from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Parent<'a> {
    Line(&'a str),
    /// Nothing: the conversation starts here.
    Start,
    Unknown,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Body<'a> {
    id: Field<'a>,
    content: Field<'a>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub struct Line<'a> {
    #[serde(rename = "type")]
    kind: Field<'a>,
    subtype: Field<'a>,
    pub uuid: Field<'a>,
    /// `None` when the key is missing, which is not the same as null.
    #[serde(deserialize_with = "present")]
    parent_uuid: Option<Field<'a>>,
    logical_parent_uuid: Field<'a>,
    timestamp: Field<'a>,
    message: Option<Body<'a>>,
    pub cwd: Field<'a>,
    pub session_id: Field<'a>,
    pub agent_id: Field<'a>,
    pub is_sidechain: Field<'a>,
    pub(super) entrypoint: Field<'a>,
    pub(super) attachment: Field<'a>,
    pub(super) is_meta: Field<'a>,
    pub(super) is_compact_summary: Field<'a>,
    pub(super) origin: Field<'a>,
    pub(super) prompt_source: Field<'a>,
    pub(super) row_source: Field<'a>,
    pub(super) turn_origin: Field<'a>,
    pub(super) tool_use_result: Field<'a>,
    pub(super) tool_denial_kind: Field<'a>,
    pub(super) tool_call_ended: Field<'a>,
    pub(super) user_feedback: Field<'a>,
    pub(super) feedback_typed: Field<'a>,
    permission_decision: Field<'a>,
}

fn present<'de: 'a, 'a, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<Field<'a>>, D::Error> {
    Field::deserialize(deserializer).map(Some)
}

/// Who let a call run, or refused it.
#[derive(Debug, Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct Permission<'a> {
    pub decision: Field<'a>,
    pub source: Field<'a>,
}

impl<'a> Line<'a> {
    /// Runs `read` on the line. `None` when it is not a whole JSON object, as a line still being written is not.
    pub fn with<T>(bytes: &[u8], read: impl FnOnce(&Line) -> T) -> Option<T> {
        // The lossy conversion is several times slower on valid text.
        let text = str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed);
        let object = Some(text.trim_start_matches(['\u{feff}', '\0', ' '])).filter(|text| text.starts_with('{'))?;
        serde_json::from_str(object).ok().map(|line| read(&line))
    }

    pub fn role(&self) -> Role {
        match self.kind.name() {
            "user" => Role::User,
            "assistant" => Role::Assistant,
            "attachment" => Role::Attachment,
            _ => Role::Other,
        }
    }

    pub fn at(&self) -> Option<DateTime<Utc>> {
        DateTime::parse_from_rfc3339(self.timestamp.name()).ok().map(|at| at.to_utc())
    }

    pub fn parent(&self) -> Parent<'a> {
        match (self.parent_uuid.map(Field::name), self.logical_parent_uuid.name()) {
            (Some(""), "") if !self.subtype.name().ends_with("compact_boundary") => Parent::Start,
            (None | Some(""), "") => Parent::Unknown,
            (None | Some(""), parent) | (Some(parent), _) => Parent::Line(parent),
        }
    }

    /// Each block of the agent's message has a line of its own, and they share this id.
    pub fn message_id(&self) -> &'a str {
        let id = self.message.as_ref().map_or("", |body| body.id.name());
        if id.is_empty() { self.uuid.name() } else { id }
    }

    /// Whether the user, in a dialog, settled the call whose result is on this line.
    pub fn is_decided_by_user(&self) -> bool {
        self.permission().source.name().starts_with("user") || self.tool_denial_kind.name() == "user-rejected"
    }

    pub fn blocks(&self) -> Vec<Block<'a>> {
        self.content().blocks()
    }

    pub fn calls(&self) -> impl DoubleEndedIterator<Item = Block<'a>> + use<'a> {
        let blocks = if self.role() == Role::Assistant { self.blocks() } else { Vec::new() };
        blocks.into_iter().filter(Block::is_call)
    }

    pub fn results(&self) -> impl DoubleEndedIterator<Item = Block<'a>> + use<'a> {
        let blocks = if self.role() == Role::User { self.blocks() } else { Vec::new() };
        blocks.into_iter().filter(Block::is_result)
    }

    pub(super) fn content(&self) -> Field<'a> {
        self.message.as_ref().map(|body| body.content).unwrap_or_default()
    }

    pub(super) fn permission(&self) -> Permission<'a> {
        self.permission_decision.object()
    }
}

/// Whether a line that starts like this can be skipped unparsed. These lines repeat other lines' text and hold most
/// of a file's bytes. One that is not listed is parsed and then ignored.
pub fn is_bookkeeping(start: &[u8]) -> bool {
    const KINDS: [&str; 7] =
        ["api-request", "file-history-", "last-prompt", "queue-operation", "call-started", "declined-call", "mode\""];
    start.strip_prefix(b"{\"type\":\"").is_some_and(|rest| KINDS.iter().any(|kind| rest.starts_with(kind.as_bytes())))
}

/// The client writes its running cost as it exits.
pub fn is_session_end(line: &Line) -> bool {
    line.kind.name() == "cost-state"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_parent_is_not_the_start() {
        let is = |json: &str, parent: Parent| Line::with(json.as_bytes(), |line| line.parent() == parent).unwrap();
        assert!(is(r#"{"parentUuid":"a"}"#, Parent::Line("a")));
        assert!(is(r#"{"parentUuid":null}"#, Parent::Start));
        assert!(is("{}", Parent::Unknown));
        assert!(is(r#"{"parentUuid":null,"logicalParentUuid":"b"}"#, Parent::Line("b")));
        assert!(is(r#"{"parentUuid":null,"subtype":"compact_boundary"}"#, Parent::Unknown));
    }

    #[test]
    fn damage_and_new_types_cost_only_their_own_field() {
        let json = b"{\"type\":\"user\",\"isMeta\":{},\"message\":{\"content\":[7,{\"type\":\"text\",\"text\":\"a\xff\\ud83d\"}]}}";
        assert_eq!(Line::with(json, |line| line.content().joined_text()).unwrap(), "a\u{fffd}\u{fffd}");
    }

    #[test]
    fn only_a_whole_object_is_a_line() {
        for json in [r#"{"type":"user","message":{"content":"yes"}"#, r#"["user"]"#, ""] {
            assert!(Line::with(json.as_bytes(), |_| ()).is_none(), "{json}");
        }
    }
}
