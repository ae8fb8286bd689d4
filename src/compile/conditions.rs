//! Lowering conditions on the event itself. Those on history and evidence are in `evidence`.

use serde_json::Value;

use super::compiler::{Compiler, State};
use super::diagnostic::At;
use super::needs::{Need, Needs};
use super::nodes::{Cost, DEEPEST, Lowered};
use crate::event::tool;
use crate::graph::{self, FieldTest, Literal, Node};
use crate::pattern::path::PathGlobs;
use crate::pattern::regex::Mode;
use crate::syntax::condition::{Bound, Condition, Expected};
use crate::syntax::runs::Runs;
use crate::syntax::{List, Short};
use crate::value::pointer::{Mount, Pointer};

const COMMON_TOOLS: [&str; 12] = [
    "Bash",
    "Read",
    "Write",
    "Edit",
    "MultiEdit",
    "NotebookEdit",
    "Grep",
    "Glob",
    "WebFetch",
    "WebSearch",
    "Agent",
    "AskUserQuestion",
];

impl Compiler<'_> {
    pub(super) fn condition(&mut self, written: &Condition, at: &At) -> Lowered {
        let parts = self.parts(written, at);
        self.all(parts, at)
    }

    /// The conditions under `key`, which must all hold.
    pub(super) fn all_of(&mut self, key: &str, list: &List<Condition>, at: &At) -> Lowered {
        let parts = at.items(key, list).flat_map(|(at, written)| self.parts(written, &at)).collect();
        self.all(parts, &at.key(key))
    }

    /// One node for each key of the table.
    pub(super) fn parts(&mut self, written: &Condition, at: &At) -> Vec<Lowered> {
        if self.depth > DEEPEST {
            return vec![self.too_complex(at)];
        }
        self.depth += 1;
        let mut parts = Vec::new();
        self.logic_parts(written, at, &mut parts);
        self.event_parts(written, at, &mut parts);
        self.call_parts(written, at, &mut parts);
        self.evidence_parts(written, at, &mut parts);
        self.depth -= 1;
        parts
    }

    /// Any of the items under `key`, when that key is written.
    pub(super) fn any_of<T>(
        &mut self,
        key: &str,
        list: &List<T>,
        at: &At,
        mut lower: impl FnMut(&mut Self, &T, &At) -> Lowered,
    ) -> Option<Lowered> {
        let options = at.items(key, list).map(|(at, written)| lower(self, written, &at)).collect();
        list.is_written().then(|| self.any(options, &at.key(key)))
    }

    fn logic_parts(&mut self, written: &Condition, at: &At, parts: &mut Vec<Lowered>) {
        parts.extend(at.items("all", &written.all).flat_map(|(at, written)| self.parts(written, &at)));
        parts.extend(self.any_of("any", &written.any, at, Self::condition));
        if let Some(inner) = self.any_of("not", &written.not, at, Self::condition) {
            parts.push(self.wrap(Node::Not, inner, &at.key("not")));
        }
        for (at, name) in at.items("is", &written.is) {
            if let Some(declared) = self.conditions.get_mut(name.as_str()) {
                declared.used = true;
            }
            let inner = self.named_condition(name, &at);
            parts.push(self.wrap(|edge| Node::Named(name.clone(), edge), inner, &at));
        }
        if let Some(some) = &written.some {
            let at = at.key("some");
            let inner = self.all_of("when", &some.when, &at);
            let mut needs = inner.needs.clone().map(|need| (need != Need::Item).then_some(need));
            if !self.report.dropped_inside(&at.key("of"))
                && let Some(list) = self.pointer(&some.of, &at.key("of"), &mut needs)
            {
                parts.push(self.parent(Node::SomeItem(list.clone(), inner.edge), cost_of(&list), needs, &[inner], &at));
            }
        }
    }

    pub(super) fn named_condition(&mut self, name: &str, used_at: &At) -> Lowered {
        let Some(declared) = self.conditions.get_mut(name) else {
            if !self.report.dropped_a_file() {
                let draft = self.report.error(
                    "unknown_name",
                    format!("there is no condition `{name}`"),
                    used_at,
                    "not declared",
                );
                draft.suggest(name, self.conditions.keys().copied());
            }
            return self.placeholder(used_at);
        };
        let (written, at) = (declared.written, declared.at.clone());
        match &declared.state {
            State::Done(lowered) => return lowered.clone(),
            State::Waiting => declared.state = State::Lowering,
            State::Lowering => {
                let draft =
                    self.report.error("cycle", format!("condition `{name}` depends on itself"), used_at, "used here");
                draft.also(&at.key("name"), "while this is being defined");
                return self.placeholder(used_at);
            }
        }
        let mut parts = self.parts(&written.inline, &at);
        parts.extend(at.items("when", &written.when).flat_map(|(at, written)| self.parts(written, &at)));
        let lowered = self.all(parts, &at);
        if let Some(declared) = self.conditions.get_mut(name) {
            declared.state = State::Done(lowered.clone());
        }
        lowered
    }

    fn event_parts(&mut self, written: &Condition, at: &At, parts: &mut Vec<Lowered>) {
        if written.tool.is_written() {
            // `Edit|Write` is how Claude Code's own matchers list tools.
            let names = at
                .items("tool", &written.tool)
                .flat_map(|(at, names)| names.split('|').map(move |name| (at.clone(), name)));
            let names: Vec<(At, &str)> = names.collect();
            self.check_tool_names(&names);
            let globs = names.iter().filter_map(|(at, name)| self.glob(tool::canonical(name), at)).collect();
            parts.push(self.leaf(
                Node::Tool(globs),
                Cost::Payload,
                Needs::of(Need::Tool, &at.key("tool")),
                &at.key("tool"),
            ));
        }
        if written.agent.is_written() {
            let globs = at.items("agent", &written.agent).filter_map(|(at, name)| self.glob(name, &at)).collect();
            parts.push(self.leaf(Node::Agent(globs), Cost::Payload, Needs::default(), &at.key("agent")));
        }
        let flags = [
            ("subagent", written.subagent.map(Node::Subagent), Cost::Payload),
            ("waiting", written.waiting.map(Node::Waiting), Cost::Payload),
            ("skip_permissions", written.skip_permissions.map(Node::SkipPermissions), Cost::Disk),
        ];
        for (key, node, cost) in flags {
            parts.extend(node.map(|node| self.leaf(node, cost, Needs::default(), &at.key(key))));
        }
        for (text, expected) in written.field.iter() {
            let (table, mut needs) = (at.key("field"), Needs::default());
            let pointer = self.pointer(text, &table.key(text).on_its_key(), &mut needs);
            let tests: Vec<FieldTest> =
                table.items(text, expected).map(|(at, it)| self.field_test(it, &at, &mut needs)).collect();
            let Some(pointer) = pointer else { continue };
            let others = tests.iter().filter_map(|test| test.same_as.as_ref()).map(cost_of);
            let regexes = tests.iter().filter(|test| test.matches.is_some()).map(|_| Cost::Regex);
            let cost = others.chain(regexes).fold(cost_of(&pointer), Cost::max);
            parts.push(self.leaf(Node::Field(pointer, tests), cost, needs, &table.key(text)));
        }
    }

    /// Any name could be an MCP tool's, so only a near miss of a common tool is questioned.
    fn check_tool_names(&mut self, names: &[(At, &str)]) {
        for (at, name) in names.iter().filter(|(_, name)| !name.contains(['*', '?', '[', '{'])) {
            let is_slip = |known: &&str| {
                name.eq_ignore_ascii_case(known)
                    || name.starts_with(char::is_uppercase) && strsim::damerau_levenshtein(name, known) == 1
            };
            let meant = COMMON_TOOLS.into_iter().find(is_slip);
            if let Some(meant) = meant.filter(|meant| names.iter().all(|(_, written)| written != meant)) {
                let message = format!("Claude Code has no tool `{name}`");
                self.report.warning("unknown_tool", message, at, "matches only an MCP tool").suggest(name, [meant]);
            }
        }
    }

    fn field_test(&mut self, expected: &Expected, at: &At, needs: &mut Needs) -> FieldTest {
        let equals = |value: Value| FieldTest { equals: Some(Literal::new(&value)), ..FieldTest::default() };
        let tests = match expected {
            Expected::Text(text) => return equals(text.as_str().into()),
            Expected::Flag(flag) => return equals((*flag).into()),
            Expected::Number(number) => return equals(number.clone().into()),
            Expected::Tests(tests) => tests,
        };
        let [above, below] = [("gt", &tests.gt), ("lt", &tests.lt)].map(|(key, bound)| match bound.as_ref()? {
            Bound::Number(number) => Some(graph::Bound::Number(*number)),
            Bound::Pointer(text) => self.pointer(text, &at.key(key), needs).map(graph::Bound::At),
        });
        let globs = at.items("glob", &tests.glob).filter_map(|(at, text)| self.glob(text, &at)).collect();
        FieldTest {
            equals: None,
            same_as: tests.from.as_ref().and_then(|text| self.pointer(text, &at.key("from"), needs)),
            matches: tests.matches.is_written().then(|| self.regexes("matches", &tests.matches, Mode::Exact, at)),
            glob: tests.glob.is_written().then_some(globs),
            exists: tests.exists,
            count: tests.count.as_ref().map(|count| Box::new(self.field_test(count, &at.key("count"), needs))),
            above,
            below,
            margin: tests.margin.unwrap_or(0.0),
        }
    }

    fn call_parts(&mut self, written: &Condition, at: &At, parts: &mut Vec<Lowered>) {
        parts.extend(self.any_of("runs", &written.runs, at, |compiler, runs, at| match runs {
            Short::Text(command) => compiler.runs(&Runs::command(command), at),
            Short::Full(runs) => compiler.runs(runs, at),
        }));
        if written.reads.is_written() {
            parts.push(self.files(Need::Read, at.items("reads", &written.reads), &at.key("reads")));
        }
        if written.writes.is_written() {
            parts.push(self.files(Need::Write, at.items("writes", &written.writes), &at.key("writes")));
        }
        if written.content.is_written() {
            let node = Node::Content(self.regexes("content", &written.content, Mode::MultiLine, at));
            parts.push(self.leaf(node, Cost::Regex, Needs::of(Need::Write, &at.key("content")), &at.key("content")));
        }
    }

    pub(super) fn files<'g>(&mut self, need: Need, globs: impl Iterator<Item = (At, &'g String)>, at: &At) -> Lowered {
        let (places, globs): (Vec<At>, Vec<String>) = globs.map(|(at, glob)| (at, glob.clone())).unzip();
        match PathGlobs::new(&globs) {
            Ok(globs) => {
                let node = if need == Need::Read { Node::Reads(globs) } else { Node::Writes(globs) };
                self.leaf(node, Cost::Disk, Needs::of(need, at), at)
            }
            Err((index, reason)) => {
                self.report.error("bad_glob", "this glob is not valid", places.get(index).unwrap_or(at), &reason);
                self.placeholder(at)
            }
        }
    }
}

fn cost_of(pointer: &Pointer) -> Cost {
    match pointer.mount() {
        _ if graph::mounts::starts_program(pointer.as_str()) => Cost::Program,
        Some(Mount::Call) => Cost::Shell,
        Some(Mount::File | Mount::Tasks | Mount::Pending) => Cost::Disk,
        // Some of these ask git or Orca.
        Some(Mount::Git | Mount::Session) => Cost::Transcript,
        Some(Mount::Lookup) => Cost::Program,
        Some(Mount::Now | Mount::Raw | Mount::Env | Mount::Item | Mount::Place | Mount::Payload | Mount::Touch)
        | None => Cost::Payload,
    }
}
