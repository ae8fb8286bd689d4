//! Which hooks could fire on an event, found without decoding the others.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::table::{Keyed, TableBuilder, damaged};
use crate::event::EventKind;
use crate::shell::CallKey;

/// Something without which a hook's conditions are plainly false.
#[derive(Debug, Clone, PartialEq)]
pub enum Trigger {
    Tool(String),
    Call(CallKey),
    /// Any file that is written or removed.
    Write,
    /// A folded literal in the payload's value at this pointer.
    Text {
        pointer: String,
        needle: String,
    },
    /// A folded literal in a file's path.
    Path(String),
}

const ALWAYS: &str = "always";
const ANY_PROGRAM: &str = "programs";
const ANY_WRITE: &str = "writes";
const TOOL: &str = "tool ";
const PROGRAM: &str = "program ";
const ANY_OPERAND: &str = "operands ";
const OPERAND: &str = "operand ";
/// No pointer is empty, so this stands for file paths among the pointers.
const PATHS: &str = "";

/// Literals and the hook that each selects, grouped by the pointer that they are looked for in.
type Needles<'b> = Vec<(&'b str, Vec<(&'b str, u32)>)>;

#[derive(Serialize, Deserialize)]
pub struct Index<'b> {
    #[serde(borrow)]
    hooks: Keyed<'b, Vec<u32>>,
    #[serde(borrow)]
    needles: Keyed<'b, ()>,
}

fn key(event: EventKind, group: &str, name: &str) -> String {
    [event.name(), " ", group, name].concat()
}

impl<'b> Index<'b> {
    fn bucket(&self, event: EventKind, group: &str, name: &str) -> Result<&[u32], String> {
        Ok(self.hooks.get(&key(event, group, name))?.map(Vec::as_slice).unwrap_or_default())
    }

    pub fn always(&self, event: EventKind) -> Result<&[u32], String> {
        self.bucket(event, ALWAYS, "")
    }

    pub fn by_tool(&self, event: EventKind, tool: &str) -> Result<&[u32], String> {
        self.bucket(event, TOOL, tool)
    }

    /// Whether the event's command line is worth parsing for the index's sake.
    pub fn has_programs(&self, event: EventKind) -> Result<bool, String> {
        Ok(self.hooks.position(&key(event, ANY_PROGRAM, ""))?.is_some())
    }

    /// A program that is known only at run time could be any of them.
    pub fn by_program(&self, event: EventKind, program: Option<&str>) -> Result<&[u32], String> {
        match program {
            Some(program) => self.bucket(event, PROGRAM, program),
            None => self.bucket(event, ANY_PROGRAM, ""),
        }
    }

    /// The hooks that want this program with one of these operands. One that is known only at run time could be any.
    pub fn by_operand(
        &self,
        event: EventKind,
        program: &str,
        operands: &BTreeSet<Option<&str>>,
    ) -> Result<Vec<u32>, String> {
        let all = self.bucket(event, ANY_OPERAND, program)?;
        if all.is_empty() || operands.contains(&None) {
            return Ok(all.to_vec());
        }
        let mut selected = Vec::new();
        for operand in operands.iter().flatten() {
            selected.extend(self.bucket(event, OPERAND, &[program, operand].join(" "))?);
        }
        Ok(selected)
    }

    pub fn by_write(&self, event: EventKind) -> Result<&[u32], String> {
        self.bucket(event, ANY_WRITE, "")
    }

    /// `haystack` gives a source's folded text. When it cannot say, every hook that looks there is selected.
    pub fn by_text(
        &self,
        event: EventKind,
        mut haystack: impl FnMut(TextSource) -> Option<String>,
    ) -> Result<Vec<u32>, String> {
        let Some(position) = self.needles.position(event.name())? else { return Ok(Vec::new()) };
        let groups: Needles<'b> = postcard::from_bytes(self.needles.values.raw(position)?).map_err(damaged)?;
        let mut selected = Vec::new();
        for (pointer, needles) in groups {
            let text = haystack(if pointer == PATHS { TextSource::Paths } else { TextSource::Field(pointer) });
            let found = needles.iter().filter(|(needle, _)| text.as_ref().is_none_or(|text| text.contains(needle)));
            selected.extend(found.map(|(_, hook)| hook));
        }
        Ok(selected)
    }
}

pub enum TextSource<'p> {
    /// The payload's value at this pointer.
    Field(&'p str),
    /// The paths of all the event's files.
    Paths,
}

#[derive(Default)]
pub struct IndexBuilder {
    hooks: BTreeMap<String, Vec<u32>>,
    needles: BTreeMap<String, BTreeMap<String, Vec<(String, u32)>>>,
}

pub struct EncodedIndex([(TableBuilder, TableBuilder); 2]);

impl IndexBuilder {
    /// With no triggers, the hook is judged on every such event.
    pub fn add(&mut self, hook: u32, event: EventKind, triggers: Option<&[Trigger]>) {
        let mut select = |group: &str, name: &str| {
            let bucket = self.hooks.entry(key(event, group, name)).or_default();
            if bucket.last() != Some(&hook) {
                bucket.push(hook);
            }
        };
        let Some(triggers) = triggers else { return select(ALWAYS, "") };
        for trigger in triggers {
            let (pointer, needle) = match trigger {
                Trigger::Tool(name) => {
                    select(TOOL, name);
                    continue;
                }
                Trigger::Call(CallKey { program, operand }) => {
                    if let Some(operand) = operand {
                        select(OPERAND, &format!("{program} {operand}"));
                        select(ANY_OPERAND, program);
                    } else {
                        select(PROGRAM, program);
                    }
                    select(ANY_PROGRAM, "");
                    continue;
                }
                Trigger::Write => {
                    select(ANY_WRITE, "");
                    continue;
                }
                Trigger::Text { pointer, needle } => (pointer.as_str(), needle),
                Trigger::Path(needle) => (PATHS, needle),
            };
            let groups = self.needles.entry(event.name().to_owned()).or_default();
            groups.entry(pointer.to_owned()).or_default().push((needle.clone(), hook));
        }
    }

    pub fn encode(&self) -> Result<EncodedIndex, String> {
        Ok(EncodedIndex([TableBuilder::keyed(&self.hooks)?, TableBuilder::keyed(&self.needles)?]))
    }
}

impl EncodedIndex {
    pub fn index(&self) -> Index<'_> {
        let [hooks, needles] = &self.0;
        Index { hooks: Keyed::new(&hooks.0, &hooks.1), needles: Keyed::new(&needles.0, &needles.1) }
    }
}
