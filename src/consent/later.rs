//! Whether a later message leaves a request standing. There are too many ways to say "don't" to list them, so it does
//! only when each of its clauses is plainly harmless.

use super::class::{Class, OBJECTION, OWN};
use super::doubt::Doubt;
use super::message::{Clause, Message};
use super::offer::closing_question;
use super::stance::{Stance, points_back, stances};
use super::terms::Terms;
use super::topic::Topic;
use crate::history::Said;

/// What the agent's message ends by offering, besides the action as it stands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Offer {
    NothingNew,
    /// "Shall I also open a ticket?"
    Extra,
    /// "Shall I shorten it?", "shall I wait?"
    Change,
}

/// A later message, and the agent's message that it replies to.
pub struct Later<'t> {
    message: Message<'t>,
    agent: Message<'t>,
    stances: Vec<Stance>,
}

impl<'t> Later<'t> {
    pub fn read(said: &'t Said, topic: &Topic) -> Self {
        let message = Message::read(&said.evidence.quote, topic);
        let agent = Message::of_agent(said.after_agent.as_deref().unwrap_or_default(), topic);
        let stances = stances(&message, 0, topic);
        Self { message, agent, stances }
    }

    fn clauses(&self) -> impl Iterator<Item = (&Clause, Stance)> {
        self.message.clauses.iter().zip(self.stances.iter().copied())
    }

    fn question(&self) -> &[Clause] {
        let question = self.agent.slice(closing_question(&self.agent).unwrap_or_default());
        // "I will" asks nothing, but a nod to "I will wait" still agrees to wait.
        let announces = question.iter().any(|clause| clause.opening().has(&[Class::Subject]));
        let holds_back = question.iter().any(|clause| clause.has(&[Class::Stop, Class::Delay, Class::Negation]));
        if announces && !holds_back { &[] } else { question }
    }

    fn offer(&self) -> Offer {
        let question = self.question();
        let has = |classes: &[Class]| question.iter().any(|clause| clause.body().has(classes));
        let mut terms = question.iter().flat_map(|clause| &clause.terms);
        // "also", "too"
        let is_additional = terms.any(|term| term.is(Class::Aside) && term.is(Class::Filler));
        let is_other_work = has(&[Class::Work, Class::Target, Class::Code, Class::Action]) && !has(OWN);
        let is_as_asked = |clause: &Clause| {
            let body = clause.body();
            body.is_empty()
                || body.has(&[Class::Retry])
                || (body.starts(&[Class::Verb]) && !body.has(&[Class::Unknown]))
        };
        if question.is_empty() {
            Offer::NothingNew
        } else if is_additional || (is_other_work && !has(&[Class::Change, Class::First, Class::Delay])) {
            Offer::Extra
        } else if question.iter().all(is_as_asked) && !has(OBJECTION) {
            Offer::NothingNew
        } else {
            Offer::Change
        }
    }

    /// `is_next` says that the user has said nothing else since the request.
    pub fn leaves_standing(&self, is_next: bool) -> Result<(), Doubt> {
        let offer = self.offer();
        let is_no = |clause: &Clause| clause.body().starts(&[Class::Negation]) && !clause.has(OWN);
        let declines = self.message.clauses.first().is_some_and(is_no);
        let urged = self.stances.last() == Some(&Stance::Urges);
        let urges_anywhere = self.stances.contains(&Stance::Urges);
        let is_answered = declines || urged || self.message.has(&[Class::Place]);
        Doubt::Overtaken.when(offer == Offer::Change && is_next && !is_answered)?;

        // This "no" is to whatever the agent proposed.
        let is_proposed =
            offer == Offer::Extra || (offer == Offer::Change && self.question().last().is_some_and(is_proposal));
        let skips_no = declines && is_proposed;
        for (clause, stance) in self.clauses().skip(usize::from(skips_no)) {
            // "just the tests"
            let narrows = clause.opening().has(&[Class::Only]) && clause.body().starts(&[Class::Article, Class::Task]);
            Doubt::Overtaken.when(narrows && !clause.has(OWN) && !declines)?;
            let is_calm = !clause.has(OBJECTION) && !clause.has(OWN);
            // Once the talk has moved on, a plain sentence is taken to be about that.
            let is_plain =
                is_calm && (offer == Offer::Extra || urges_anywhere || (!is_next && !points_back(&clause.terms)));
            // "The VPN was down, try again" explains itself.
            let faults_the_work = clause.has(&[Class::Fault]) && clause.has(&[Class::Thing, Class::Subject]);
            let explains =
                urged && !faults_the_work && !clause.has(&[Class::Stop, Class::Delay, Class::TakeBack, Class::First]);
            match stance {
                Stance::Against if explains && (!clause.has(&[Class::Fault]) || clause.has(&[Class::Verb])) => {}
                // "Not today, they take forever" declines the extra.
                Stance::Against
                    if offer == Offer::Extra
                        && !clause.has(OWN)
                        && !clause.has(&[Class::TakeBack])
                        && (clause.has(&[Class::Negation]) || !clause.has(&[Class::Stop])) => {}
                Stance::Against => return Err(Doubt::TakenBack),
                Stance::Unread if explains => {}
                Stance::Unclear if explains || is_plain => {}
                Stance::Unread | Stance::Unclear => return Err(Doubt::Overtaken),
                Stance::Filler | Stance::Urges | Stance::Aside => {}
            }
        }
        Ok(())
    }

    pub fn objects(&self) -> bool {
        self.stances.contains(&Stance::Against)
    }

    /// Whether it sets no new task: it only nods, asks for another try, or answers a question of the agent's.
    pub fn stays_on_task(&self) -> bool {
        let reports_it_done = self.agent.has(&[Class::Mention]) && !self.agent.has(&[Class::Fault, Class::Negation]);
        let only_nods = self.stances.iter().all(|stance| *stance == Stance::Filler);
        let answers = !self.question().is_empty()
            && self.message.clauses.first().is_some_and(|it| it.terms.starts(&[Class::Yes]));
        !reports_it_done && (only_nods || answers || self.stances.contains(&Stance::Urges))
    }

    /// Whether it ends a permission that was given for the whole session, which talk of other work does not.
    pub fn ends_standing_permission(&self) -> bool {
        self.clauses().any(|(clause, stance)| {
            let is_about_it = clause.has(&[Class::Verb, Class::Mention])
                || clause.body().starts(&[Class::Condition, Class::TakeBack]);
            stance == Stance::Against && is_about_it
        })
    }
}

/// Whether the agent's question proposes something else. A no to "do you still want it?" is a no to the action.
fn is_proposal(question: &Clause) -> bool {
    let alters = question.has(&[Class::Change, Class::Delay, Class::Stop, Class::First]);
    let is_other_task = question.body().starts(&[Class::Task]) && !question.body().starts(OWN);
    let is_other_offer =
        question.opening().has(&[Class::Offer]) && !question.has(&[Class::Verb, Class::Mention, Class::Yes]);
    alters || is_other_task || is_other_offer
}
