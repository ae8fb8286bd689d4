//! Whether later turns leave a request standing. There are too many ways to say "don't" to list them, so a message does
//! only when each of its clauses is plainly harmless.

use super::class::{Class::*, Classes, NAMES_THE_ACT, OBJECTION, OWN};
use super::doubt::Doubt;
use super::message::{Clause, Message};
use super::offer::{closing_question, dialog_approval};
use super::stance::{Stance, points_back, stances};
use super::terms::Terms;
use super::topic::{Lifetime, Sought, Topic, Vocabulary};
use crate::history::{Answer, Conversation, Said, Turn};
use crate::pattern::matcher::Matcher;
use crate::ticket::Evidence;

/// Fails when one of the later turns withdraws what was given.
pub fn survives_later_turns(given: &Evidence, later: &[Turn], sought: &Sought, topic: &Topic) -> Result<(), Doubt> {
    let lifetime = sought.lifetime;
    later.iter().enumerate().try_for_each(|(gap, turn)| match turn {
        Turn::Answer(answer) => answer_spares_request(answer, given, topic),
        Turn::Said(said) if lifetime == Lifetime::Standing => Doubt::TakenBack.when(Later::read(said, topic).forbids()),
        Turn::Said(said) => {
            let later = Later::read(said, topic);
            if sought.strict {
                later.spares_request(gap)?;
            }
            let may_set_a_task = lifetime == Lifetime::Task && said.evidence.source != Evidence::QUEUED;
            Doubt::Overtaken.when(may_set_a_task && !later.stays_on_task())
        }
    })
}

/// A board's answers have no time, so nothing says that they came after the user's last words.
pub fn survives_last_words(given: &Evidence, conversation: &Conversation, topic: &Topic) -> Result<(), Doubt> {
    let last = conversation.said().next_back().filter(|_| given.source == Evidence::BOARD);
    last.map_or(Ok(()), |last| Later::read(last, topic).spares_request(0))
}

/// The user's words, if any, that take back a permission after it was given.
pub fn taken_back<'c>(conversation: &'c Conversation, given: &Evidence, words: Vocabulary) -> Option<&'c Evidence> {
    let (turns, pattern) = (&conversation.turns, Matcher::default());
    let topic = Topic::new(words, &pattern);
    let start = match turns.iter().position(|turn| turn.evidence().id == given.id) {
        Some(position) => position + 1,
        None => turns.partition_point(|turn| turn.evidence().said_at <= given.said_at),
    };
    let (_, turn) = turns.iter().skip(start).enumerate().find(|(gap, turn)| match turn {
        // With no action to go by, unclear words say nothing.
        Turn::Said(said) if words.action.is_none() => Later::read(said, &topic).stances.contains(&Stance::Against),
        Turn::Said(said) => Later::read(said, &topic).spares_request(*gap).is_err(),
        Turn::Answer(answer) => answer_spares_request(answer, given, &topic).is_err(),
    })?;
    Some(turn.evidence())
}

/// A later answer about the same action replaces an earlier permission, unless it is a yes as well.
fn answer_spares_request(answer: &Answer, given: &Evidence, topic: &Topic) -> Result<(), Doubt> {
    // One dialog's questions are about different things, however alike they sound.
    if answer.evidence.dialog() != given.dialog() && Message::of_agent(&answer.question, topic).has(OWN) {
        return dialog_approval(answer, topic, false).or(Err(Doubt::Replaced));
    }
    let typed = Message::read(&answer.typed, topic);
    let mut clauses = typed.clauses.iter().zip(stances(&typed, 0, topic));
    Doubt::TakenBack.when(clauses.any(|(clause, stance)| stance == Stance::Against && clause.has(OWN | TakeBack)))
}

/// What the agent's message ends by offering, besides the action as it stands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Proposal {
    NothingNew,
    /// "Shall I also open a ticket?"
    Extra,
    /// "Shall I shorten it?", "shall I wait?"
    Change,
}

/// A later message, and the agent's message that it replies to.
struct Later<'t> {
    message: Message<'t>,
    agent: Message<'t>,
    stances: Vec<Stance>,
}

impl<'t> Later<'t> {
    fn read(said: &'t Said, topic: &Topic) -> Self {
        let message = Message::read(&said.evidence.quote, topic);
        let agent = Message::of_agent(said.after_agent.as_deref().unwrap_or_default(), topic);
        Self { stances: stances(&message, 0, topic), message, agent }
    }

    fn question(&self) -> &[Clause] {
        let question = self.agent.slice(closing_question(&self.agent).unwrap_or_default());
        // "I will" asks nothing, but a nod to "I will wait" still agrees to wait.
        let announces = question.iter().any(|clause| clause.opening().has(Subject));
        if announces && !question.iter().any(|clause| clause.has(Stop | Delay | Negation)) { &[] } else { question }
    }

    fn proposal(&self) -> Proposal {
        let question = self.question();
        let has = |classes: Classes| question.iter().any(|clause| clause.body().has(classes));
        let is_other_work = has(Work | Target | Code | Action) && !has(OWN | Change | First | Delay);
        let is_as_asked =
            |it: &Clause| it.body().is_empty() || it.has(Retry) || (it.body().starts(Verb) && !it.has(Unknown));
        if is_other_work || question.iter().any(|clause| clause.has(Additive)) {
            Proposal::Extra
        } else if question.iter().all(is_as_asked) && !has(OBJECTION) {
            Proposal::NothingNew
        } else {
            Proposal::Change
        }
    }

    fn spares_request(&self, turns_between: usize) -> Result<(), Doubt> {
        let (clauses, proposal, is_next) = (&self.message.clauses, self.proposal(), turns_between == 0);
        let declines = clauses.first().is_some_and(|first| first.body().starts(Negation) && !first.has(OWN));
        let urges = self.stances.last() == Some(&Stance::Urges);
        let is_answered = declines || urges || self.message.has(Place);
        Doubt::Overtaken.when(proposal == Proposal::Change && is_next && !is_answered)?;

        let is_extra = proposal == Proposal::Extra;
        // Such a "no" is to whatever the agent proposed.
        let is_proposed = is_extra || (proposal == Proposal::Change && self.question().last().is_some_and(proposes));
        // Once the talk has moved on, a plain sentence is taken to be about that.
        let has_moved_on = is_extra || self.stances.contains(&Stance::Urges);
        for (clause, stance) in clauses.iter().zip(&self.stances).skip(usize::from(declines && is_proposed)) {
            // "just the tests"
            let narrows = clause.opening().has(Only) && clause.body().starts(Article | Task);
            Doubt::Overtaken.when(narrows && !clause.has(OWN) && !declines)?;
            let is_plain = !clause.has(OBJECTION | OWN) && (has_moved_on || (!is_next && !points_back(clause)));
            let explains = urges && may_explain_a_retry(clause);
            let is_excused = explains && (clause.has(Verb) || !clause.has(Fault));
            // "Not today, they take forever"
            let declines_extra = is_extra && !clause.has(OWN | TakeBack) && (clause.has(Negation) || !clause.has(Stop));
            match stance {
                Stance::Against => Doubt::TakenBack.when(!declines_extra && !is_excused)?,
                Stance::Unread => Doubt::Overtaken.when(!explains)?,
                Stance::Unclear => Doubt::Overtaken.when(!explains && !is_plain)?,
                Stance::Filler | Stance::Urges | Stance::Aside => {}
            }
        }
        Ok(())
    }

    /// Whether it sets no new task: it only nods, asks for another try, or answers a question of the agent's.
    fn stays_on_task(&self) -> bool {
        let reports_it_done = self.agent.has(Mention) && !self.agent.has(Fault | Negation);
        let only_nods = self.stances.iter().all(|stance| *stance == Stance::Filler);
        let answers = !self.question().is_empty() && self.message.clauses.first().is_some_and(|it| it.starts(Yes));
        !reports_it_done && (only_nods || answers || self.stances.contains(&Stance::Urges))
    }

    /// Whether it ends a permission that was given for the whole session, which talk of other work does not.
    fn forbids(&self) -> bool {
        let stops_it = |it: &Clause| it.body().starts(Condition) || (it.has(Stop) && (points_back(it) || it.has(Yes)));
        let is_about_it = |clause: &Clause| clause.has(Verb | Mention | TakeBack) || stops_it(clause);
        self.message.clauses.iter().zip(&self.stances).any(|(it, stance)| *stance == Stance::Against && is_about_it(it))
    }
}

/// "The VPN was down, try again", but not "no more pushes, keep going".
fn may_explain_a_retry(clause: &Clause) -> bool {
    let faults_the_work = clause.has(Fault) && clause.has(Thing | Subject);
    let refuses = clause.has(Negation) && clause.has(NAMES_THE_ACT) && clause.body().starts(Negation | Subject);
    !faults_the_work && !refuses && !clause.has(Stop | Delay | TakeBack | First | Condition | Change)
}

/// Whether the agent's question proposes something else. A no to "do you still want it?" is a no to the action.
fn proposes(question: &Clause) -> bool {
    let is_other_task = question.body().first().is_some_and(|head| head.is_but_not(Task, OWN));
    let is_other_offer = question.opening().has(Offer) && !question.has(Verb | Mention | Yes);
    question.has(Change | Delay | Stop | First) || is_other_task || is_other_offer
}
