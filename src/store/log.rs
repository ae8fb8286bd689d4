//! The decisions that were not silence: one JSON object to a line, in two files of bounded size.

use std::collections::BTreeMap;
use std::fs::{File, OpenOptions};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::files::{OWN_FOLDER, new_ticket_id};
use crate::event::Client;
use crate::secret::{mask, mask_value};
use crate::sys::file::{Identity, open_private, open_without_waiting, read_exact_at};
use crate::ticket::act::Act;
use crate::ticket::confirmation::CallDigest;
use crate::ticket::time;
use crate::value::text::clip;

/// The size at which the log becomes the older file, in place of the one before.
pub const ROTATE_AT: u64 = 4 * 1024 * 1024;
const LARGEST_PAYLOAD: usize = 32 * 1024;
/// In characters.
const LONGEST_TEXT: usize = 2000;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub id: String,
    #[serde(with = "time")]
    pub at: DateTime<Utc>,
    pub event: String,
    pub session: String,
    pub agent: String,
    pub cwd: String,
    pub tool: Option<String>,
    /// The command, the path or a summary.
    pub subject: String,
    /// The word of an [`Act`].
    pub decision: String,
    pub hooks: Vec<String>,
    pub message: String,
    pub ticket: Option<String>,
    /// The code that confirms the call, when a block of it could be confirmed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// Stands for the call, so that its attempts can be told to belong together.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub call: Option<CallDigest>,
    /// What came of each hook that took part.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub acts: BTreeMap<String, Act>,
    /// Whether this is only what an `observe` hook would have done.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub observed: bool,
    #[serde(default)]
    pub client: Client,
    /// The `--policies` paths.
    pub policies: Vec<String>,
    /// The event, with secrets masked. Left out when it is large.
    pub payload: Option<Value>,
}

impl Entry {
    /// An entry with a new id and the present time. The caller fills in the rest.
    pub fn new(event: impl Into<String>, decision: impl Into<String>) -> Self {
        let at = Utc::now();
        let id = new_ticket_id().unwrap_or_else(|_| format!("{:012x}", at.timestamp_micros() & 0xffff_ffff_ffff));
        Self { id, at, event: event.into(), decision: decision.into(), ..Self::default() }
    }

    pub fn shown_decision(&self) -> String {
        if self.observed { format!("would {}", self.decision) } else { self.decision.clone() }
    }

    fn bounded_and_masked(mut self) -> Self {
        for text in [&mut self.subject, &mut self.message] {
            // Masking sees past the cut, so that a secret across it is still recognised.
            *text = clip(&mask(&clip(text, 2 * LONGEST_TEXT)), LONGEST_TEXT).into_owned();
        }
        for text in
            [&mut self.event, &mut self.session, &mut self.agent, &mut self.cwd].into_iter().chain(&mut self.tool)
        {
            *text = clip(text, LONGEST_TEXT).into_owned();
        }
        self.payload.take_if(|payload| size_of(payload) > LARGEST_PAYLOAD);
        if let Some(payload) = &mut self.payload {
            mask_value(payload);
        }
        self
    }
}

/// About as many bytes as the value takes when written.
fn size_of(value: &Value) -> usize {
    match value {
        Value::String(text) => text.len() + 3,
        Value::Number(number) => number.as_str().len() + 1,
        Value::Array(items) => items.iter().map(size_of).sum::<usize>() + 3,
        Value::Object(fields) => fields.iter().map(|(name, field)| name.len() + 3 + size_of(field)).sum::<usize>() + 3,
        Value::Null | Value::Bool(_) => 5,
    }
}

pub fn path(state_dir: &Path) -> PathBuf {
    state_dir.join(OWN_FOLDER).join("log.jsonl")
}

fn older_path(state_dir: &Path) -> PathBuf {
    state_dir.join(OWN_FOLDER).join("log.1.jsonl")
}

/// A log that cannot be written must not change a decision, so a failure is dropped.
pub fn append(state_dir: &Path, entry: Entry) {
    let _ = try_append(state_dir, &entry.bounded_and_masked());
}

fn try_append(state_dir: &Path, entry: &Entry) -> io::Result<()> {
    let path = path(state_dir);
    let mut file = open_private(&path, OpenOptions::new().read(true).append(true).create(true))?;
    let opened = file.metadata()?;
    let mut line = Vec::with_capacity(1024);
    if ends_mid_line(&file, opened.len()) {
        line.push(b'\n');
    }
    serde_json::to_writer(&mut line, entry)?;
    line.push(b'\n');
    // One write to a file in append mode is not interleaved with another's.
    file.write_all(&line)?;
    // Only the holder of the lock rotates, and only if the name still means this file.
    if opened.len() >= ROTATE_AT
        && file.try_lock().is_ok()
        && Identity::of(&std::fs::metadata(&path)?) == Identity::of(&opened)
    {
        std::fs::rename(&path, older_path(state_dir))?;
    }
    Ok(())
}

/// A full disk can cut a line short, which should not cost the next one too.
fn ends_mid_line(file: &File, length: u64) -> bool {
    let mut last = [0];
    length > 0 && read_exact_at(file, &mut last, length - 1).is_ok() && last != *b"\n"
}

/// Every entry, oldest first. Lines that cannot be read are skipped.
pub fn read(state_dir: &Path) -> Result<Vec<Entry>, String> {
    // The newer file is read first: a rotation in between then repeats it, and loses nothing.
    let newer = read_file(&path(state_dir))?;
    let mut entries = read_file(&older_path(state_dir))?;
    if entries.first() != newer.first() {
        entries.extend(newer);
    }
    Ok(entries)
}

fn read_file(path: &Path) -> Result<Vec<Entry>, String> {
    let mut bytes = Vec::new();
    let opened = open_without_waiting(path);
    match opened.and_then(|file| file.take(4 * ROTATE_AT).read_to_end(&mut bytes)) {
        Err(error) if error.kind() != ErrorKind::NotFound => {
            Err(format!("the log {} cannot be read: {error}", path.display()))
        }
        _ => Ok(bytes.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect()),
    }
}

/// The one entry whose id starts with the prefix.
pub fn find(state_dir: &Path, id_prefix: &str) -> Result<Entry, String> {
    let mut found = read(state_dir)?.into_iter().filter(|entry| entry.id.starts_with(id_prefix));
    match (found.next(), found.count()) {
        (Some(entry), 0) => Ok(entry),
        (Some(_), others) => Err(format!("{} logged decisions have an id that starts with `{id_prefix}`", others + 1)),
        (None, _) => Err(format!("no logged decision has an id that starts with `{id_prefix}`")),
    }
}
