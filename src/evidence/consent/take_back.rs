//! Whether later words withdraw a request.

use super::doubt::Doubt;
use super::lexicon::*;
use super::message::{Clause, Link, Message};
use super::stance::{Stance, stances};
use super::tokens::{List, Token, strip};
use super::topic::{Topic, is_command};
use super::words::{is_setback, names_nothing, names_work, objects, points_back, waits};
use crate::pattern::matcher::Role;

/// Whether the rest of a request's own message, from clause `start` on, withdraws it. People ramble around a request,
/// so an unclear clause counts here only when it hedges, or talks about the request as a piece of text.
pub fn is_withdrawn_in(message: &Message, start: usize, topic: &Topic) -> bool {
    let mut clauses = message.clauses.iter().skip(start).zip(stances(message, start, topic, false));
    clauses.any(|(clause, stance)| {
        let words = clause.tokens.as_slice();
        let is_about_it =
            (points_back(words) && !MAIN_CLAUSE.starts(words)) || names_nothing(strip(words, &[&SUPPOSING]));
        let doubts = SUPPOSING.within(words) || SETBACKS.within(words);
        stance == Stance::Against
            || (stance == Stance::Unclear && ((is_about_it && doubts) || FRAMING.within(words)))
            || (PRONOUNS.within(words) && ABOUT_WORDS.within(words))
    })
}

/// Fails unless a later message plainly leaves the request standing. `agent` is what it replies to, and `is_next`
/// says that the user has said nothing since the request.
pub fn check_later_message(text: &str, agent: Option<&str>, is_next: bool, topic: &Topic) -> Result<(), Doubt> {
    let message = topic.read(text);
    let offer = agent.map_or(Offer::None, |agent| offer_in(&topic.read(agent), topic));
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
    let any = |list: &List| message.clauses.iter().any(|clause| list.within(&clause.tokens));
    let declines = (any(&NEGATION) || any(&AS_IT_IS)) && !any(&SELF);
    Doubt::Overtaken.when(offer == Offer::Change && !declines)?;
    let is_harmless = |index: usize, clause: &Clause| {
        let words = clause.tokens.as_slice();
        let is_calm = !objects(words, topic) && !is_setback(words);
        // Once the talk has moved on, a plain sentence is taken to be about that.
        let is_plain = (clause.is_statement() || is_command(clause.body()))
            && !points_back(words)
            && !topic.is_named(words, false);
        // "Slack was down, try again" and "hurry, Kim is waiting" explain themselves.
        urged.is_some_and(|urged| index < urged || is_calm) || (!is_next && is_calm && is_plain)
    };
    let mut clauses = message.clauses.iter().zip(stances).enumerate();
    Doubt::Overtaken
        .when(clauses.any(|(index, (clause, stance))| stance == Stance::Unclear && !is_harmless(index, clause)))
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
    let is_extra = BESIDES.within(&words) || last.iter().any(adds_at_the_end);
    let is_of_the_text = PRONOUNS.within(proposal)
        || IN_THE_TEXT.ends(proposal)
        || topic.is_mentioned(proposal)
        || !names_work(proposal);
    let rewords = CHANGE.starts(proposal)
        || (REWORDING.within(proposal) && proposal.len() < words.len())
        || words.iter().any(|token| token.is_quoted);
    let edits = rewords || EMBELLISHING.starts(proposal) || IN_THE_TEXT.ends(proposal);
    let shows_the_text = words.iter().any(|token| token.role == Some(Role::Payload));
    let stops = STOPPING.starts(proposal) && !topic.owns(proposal) && is_of_the_text;
    let holds_back = stops
        || waits(proposal, topic)
        || TAKE_BACK.within(proposal)
        || proposal.iter().any(|token| token.is("instead"));
    let proposes = PROPOSALS.starts(&words) && !NEGATION.starts(proposal);
    if !(proposes || last.iter().any(|clause| clause.question)) || ASKING.starts(&words) {
        Offer::None
    } else if !is_extra && (holds_back || (topic.is_speech() && edits && is_of_the_text && !shows_the_text)) {
        Offer::Change
    } else if is_extra || !(topic.is_mentioned(proposal) || RETRYING.within(proposal) || names_nothing(proposal)) {
        Offer::Extra
    } else {
        Offer::None
    }
}

fn adds_at_the_end(clause: &Clause) -> bool {
    clause.tokens.last().is_some_and(|last| last.is("too") || last.is("afterwards") || last.is("after"))
}
