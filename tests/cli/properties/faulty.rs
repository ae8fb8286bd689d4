//! A made-up world whose sources fail on cue.

use std::cell::Cell;
use std::ops::ControlFlow;

use capt_hook::cases::World;
use capt_hook::eval::{Disk, Effects, Finished, Invocation, SourceRequest, Sources};
use capt_hook::history::{
    Answer, CallRecord, Conversation, History, Member, Message, Outcome, PastCall, Query, Ruling, Whose, Window,
};
use capt_hook::syntax::case::{JudgeStub, ProgramStub, StubVerdict};
use capt_hook::ticket::confirmation::Attempt;
use capt_hook::ticket::verdict::{JudgeRequest, Verdict};
use capt_hook::ticket::{Change, Commit, Held, Ledger, Places, Slot, Spent};
use capt_hook::value::Fact;
use chrono::{DateTime, Utc};
use serde_json::json;

pub struct Faulty {
    world: World,
    /// The lowest bit says whether the next use of any source fails, and then they rotate.
    failures: Cell<u16>,
}

impl Faulty {
    /// Each bit of `facts` makes one thing true.
    pub fn new(facts: u8, failures: u16) -> Self {
        let has = |bit: u8| facts >> bit & 1 == 1;
        let mut world = World::new();
        let at = world.tick();
        world.script.push_said(if has(0) { "Go ahead." } else { "Look around." }, at);
        if has(1) {
            let input = json!({ "command": "make" });
            let make = PastCall { tool: "Bash".into(), input, outcome: Outcome::Succeeded, ..PastCall::default() };
            world.script.push_touch(PastCall { finished: Some(at), ..make });
        }
        if has(2) {
            world.programs.insert("probe".into(), ProgramStub { status: has(3).into(), ..ProgramStub::default() });
        }
        world.skip_permissions = has(4);
        world.verdict = has(5).then_some(JudgeStub::Word(StubVerdict::Allow));
        world.tick();
        Self { world, failures: Cell::new(failures) }
    }

    fn sound(&self) -> Result<&World, String> {
        let failures = self.failures.replace(self.failures.get().rotate_right(1));
        if failures & 1 == 1 { Err("injected".to_owned()) } else { Ok(&self.world) }
    }
}

impl Sources for Faulty {
    fn now(&self) -> DateTime<Utc> {
        self.world.now()
    }

    fn new_ticket_id(&self) -> Result<String, String> {
        self.sound()?.new_ticket_id()
    }

    fn project(&self) -> &str {
        self.world.project()
    }

    fn home(&self) -> &str {
        self.world.home()
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.world.variable(name)
    }

    fn coordinator(&self) -> Option<&str> {
        None
    }

    fn ledger(&self) -> &dyn Ledger {
        self
    }

    fn history(&self) -> &dyn History {
        self
    }

    fn disk(&self) -> &dyn Disk {
        self.world.disk()
    }

    fn fact(&self, question: &SourceRequest) -> Fact {
        self.sound()?.fact(question)
    }

    fn search_rulings(&self, term: &str) -> Result<Vec<Ruling>, String> {
        self.sound()?.search_rulings(term)
    }

    fn ruling(&self, id: &str) -> Result<Option<Ruling>, String> {
        self.sound()?.ruling(id)
    }

    fn board_answers(&self, tree: &str) -> Result<Vec<Answer>, String> {
        self.sound()?.board_answers(tree)
    }

    fn judge(&self, hearing: &JudgeRequest) -> Result<Verdict, String> {
        self.sound()?.judge(hearing)
    }
}

impl Ledger for Faulty {
    fn covering(&self, slot: &Slot, fingerprint: &str, now: DateTime<Utc>) -> Result<Option<Held>, String> {
        self.sound()?.ledger().covering(slot, fingerprint, now)
    }

    fn cutoff(&self, slot: &Slot) -> Result<Option<DateTime<Utc>>, String> {
        self.sound()?.ledger().cutoff(slot)
    }

    fn spent(&self, slot: &Slot, turns: &[&str], places: Places) -> Result<Vec<Spent>, String> {
        self.sound()?.ledger().spent(slot, turns, places)
    }

    fn attempts(&self, tree: &str) -> Result<Vec<Attempt>, String> {
        self.sound()?.ledger().attempts(tree)
    }

    fn count(&self, key: &str) -> Result<u32, String> {
        self.sound()?.ledger().count(key)
    }
}

impl History for Faulty {
    fn conversation(&self, query: &Query) -> Result<Conversation, String> {
        self.sound()?.history().conversation(query)
    }

    fn touches(
        &self,
        window: Window,
        whose: Whose,
        visit: &mut dyn FnMut(&PastCall) -> ControlFlow<()>,
    ) -> Result<(), String> {
        self.sound()?.history().touches(window, whose, visit)
    }

    fn outcome(&self, call_id: &str) -> Result<Outcome, String> {
        self.sound()?.history().outcome(call_id)
    }

    fn record_of(&self, call_id: &str) -> Result<Option<CallRecord>, String> {
        self.sound()?.history().record_of(call_id)
    }

    fn recent(&self, member: Member, count: usize, tool_results: bool) -> Result<Vec<Message>, String> {
        self.sound()?.history().recent(member, count, tool_results)
    }

    fn started(&self) -> Result<Option<DateTime<Utc>>, String> {
        self.sound()?.history().started()
    }

    fn catch_up(&self) -> bool {
        false
    }
}

impl Effects for Faulty {
    fn commit(&self, changes: &[Change]) -> Result<Commit, String> {
        self.sound()?.commit(changes)
    }

    fn run(&self, invocation: &Invocation) -> Finished {
        self.world.run(invocation)
    }
}
