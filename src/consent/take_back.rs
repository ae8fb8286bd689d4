//! Whether later words withdraw a request.

use super::doubt::Doubt;
use super::lexicon::*;
use super::message::{Clause, Link, Message};
use super::stance::{Stance, stances};
use super::tokens::{List, Token, skip, strip, tails};
use super::topic::{Topic, is_command, starts_with_verb};
use super::words::{is_setback, names_nothing, names_work, objects, points_back, waits};
use crate::pattern::matcher::Role;

/// Whether the rest of a request's own message, from clause `start` on, withdraws it. People ramble around a request,
/// so here an unclear clause counts only when it casts doubt.
pub fn is_withdrawn_in(message: &Message, start: usize, topic: &Topic) -> bool {
    let mut clauses = message.clauses.iter().skip(start).zip(stances(message, start, topic, false));
    clauses.any(|(clause, stance)| {
        stance == Stance::Against || (stance == Stance::Unclear && casts_doubt(clause)) || reopens(clause)
    })
}

/// "Well, maybe", "it just failed again", "but friendlier".
fn casts_doubt(clause: &Clause) -> bool {
    let words = clause.tokens.as_slice();
    let plan = strip(words, &[&SUPPOSING, &DELAY]);
    let is_a_plan = MAIN_CLAUSE.starts(plan) || (plan.len() < words.len() && WE.starts(plan));
    let is_about_it = (points_back(words) && !is_a_plan) || names_nothing(strip(words, &[&SUPPOSING]));
    let amends = !clause.is_statement() && (clause.link == Link::But || EXCEPTING.starts(words));
    amends || FRAMING.within(words) || (is_about_it && (SUPPOSING.within(words) || SETBACKS.within(words)))
}

/// "The tests must pass", "thoughts?", "those were Kim's words".
fn reopens(clause: &Clause) -> bool {
    let words = clause.tokens.as_slice();
    let is_owed = |tail: &[Token]| {
        let should = tail.first().is_some_and(|verb| verb.is("should")).then_some(1);
        OBLIGED.prefix(tail).or(should).is_some_and(|length| PASSING.starts(skip(tail, length)))
    };
    (tails(words).any(is_owed) && !NEGATION.within(words))
        || (OPINIONS.prefix(words) == Some(words.len()))
        || (PRONOUNS.within(words) && ABOUT_WORDS.within(words))
}

/// Fails unless a later message plainly leaves the request standing. `agent` is what it replies to, and `is_next`
/// says that the user has said nothing since the request.
pub fn check_later_message(text: &str, agent: Option<&str>, is_next: bool, topic: &Topic) -> Result<(), Doubt> {
    let (message, agent) = (topic.read(text), topic.read(agent.unwrap_or_default()));
    let offer = offer_in(&agent, topic);
    let mut stances = stances(&message, 0, topic, offer != Offer::None);
    // In "I'll log in and do it" nobody is urged.
    let is_own_plan = message.clauses.iter().any(|clause| INTENTIONS.starts(clause.body()));
    let urges =
        |(stance, clause): (&Stance, &Clause)| *stance == Stance::Urges && !(is_own_plan && clause.link == Link::And);
    let urged = stances.iter().zip(&message.clauses).rposition(urges);
    // In "no, just send it" the "no" is to whatever the agent proposed instead.
    if urged == Some(1) && message.clauses.first().is_some_and(|no| matches!(&*no.tokens, [no] if no.is("no"))) {
        stances.first_mut().into_iter().for_each(|no| *no = Stance::Filler);
    }
    Doubt::TakenBack.when(stances.contains(&Stance::Against))?;
    Doubt::Overtaken.when(offer == Offer::Change && !declines(&message))?;

    // "Too formal, try again" asks for another text, unless the last try went wrong.
    let retries = urged.and_then(|at| message.clauses.get(at)).is_some_and(|nudge| RETRYING.starts(nudge.body()));
    let has_failed =
        [&agent, &message].iter().flat_map(|words| &words.clauses).any(|clause| TROUBLE.within(&clause.tokens))
            || agent.clauses.iter().any(|clause| is_setback(&clause.tokens));
    let is_harmless = |index: usize, clause: &Clause| {
        let words = clause.tokens.as_slice();
        let is_calm = !objects(words, topic) && !is_setback(words);
        // "Slack was down, try again" and "hurry, Kim is waiting" explain themselves.
        let explains =
            urged.is_some_and(|at| if index < at { has_failed || !retries } else { is_calm && clause.is_statement() });
        // Once the talk has moved on, a plain sentence is taken to be about that.
        let is_plain = (clause.is_statement() || is_command(clause.body())) && !points_back(words);
        explains || (!is_next && is_calm && is_plain && !topic.is_named(words, false))
    };
    let mut clauses = message.clauses.iter().zip(stances).enumerate();
    Doubt::Overtaken
        .when(clauses.any(|(index, (clause, stance))| stance == Stance::Unclear && !is_harmless(index, clause)))
}

/// "No, as is", but not "yes, no need" or "no, I'll write it".
fn declines(reply: &Message) -> bool {
    let any = |list: &List| reply.clauses.iter().any(|clause| list.within(&clause.tokens));
    let agrees =
        reply.clauses.first().is_some_and(|first| ASSENT.starts(&first.tokens) && !NEGATION.ends(&first.tokens));
    (any(&NEGATION) || any(&AS_IT_IS)) && !any(&SELF) && !agrees
}

/// What the agent's message ends by offering, besides the action as it stands.
#[derive(Clone, Copy, PartialEq)]
enum Offer {
    None,
    /// "Shall I also open a ticket?"
    Extra,
    /// "Shall I shorten it?", "shall I wait?"
    Change,
}

fn offer_in(agent: &Message, topic: &Topic) -> Offer {
    let last = agent.slice(agent.sentence_of(agent.clauses.len().saturating_sub(1)));
    let words: Vec<Token> = last.iter().flat_map(|clause| clause.tokens.clone()).collect();
    let proposal = strip(&words, &[&OFFERS, &PROPOSALS, &OPENERS]);
    let proposes = PROPOSALS.starts(&words) && !NEGATION.starts(proposal);
    let asks = last.iter().any(|clause| clause.question) && !ASKING.starts(&words);
    let asks_about_it =
        PRONOUNS.within(proposal) && (RUN.starts(proposal) || !starts_with_verb(proposal)) && !names_work(proposal);
    let is_offered = OFFERS.starts(strip(&words, &[&OPENERS])) || PROPOSALS.starts(&words);
    let is_ours = topic.is_mentioned(proposal) || RETRYING.within(proposal) || asks_about_it;
    if !proposes && !asks {
        Offer::None
    } else if BESIDES.within(&words) || last.iter().any(|clause| AS_WELL.ends(&clause.tokens)) {
        Offer::Extra
    } else if holds_back(proposal, topic)
        || (is_offered && IN_ITS_PLACE.within(proposal))
        || edits(proposal, is_offered, topic)
    {
        Offer::Change
    } else if is_ours || names_nothing(proposal) {
        Offer::None
    } else {
        Offer::Extra
    }
}

fn may_be_about_it(proposal: &[Token], topic: &Topic) -> bool {
    PRONOUNS.within(proposal) || IN_THE_TEXT.ends(proposal) || topic.is_mentioned(proposal) || !names_work(proposal)
}

fn holds_back(proposal: &[Token], topic: &Topic) -> bool {
    let stops = STOPPING.starts(proposal) && !topic.owns(proposal) && may_be_about_it(proposal, topic);
    stops || waits(proposal, topic) || TAKE_BACK.within(proposal) || proposal.iter().any(|token| token.is("instead"))
}

fn edits(proposal: &[Token], is_offered: bool, topic: &Topic) -> bool {
    let changes = CHANGE.starts(proposal) || EMBELLISHING.starts(proposal) || IN_THE_TEXT.ends(proposal);
    let rewords = (is_offered && REWORDING.within(proposal)) || proposal.iter().any(|token| token.is_quoted);
    let shows_the_text = proposal.iter().any(|token| token.role == Some(Role::Payload));
    topic.is_speech() && (changes || rewords) && may_be_about_it(proposal, topic) && !shows_the_text
}
