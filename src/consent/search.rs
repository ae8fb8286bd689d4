//! The fold over a conversation: the newest request or yes that nothing later withdraws.

use super::class::{Class::*, OWN};
use super::doubt::Doubt;
use super::later::{survives_last_words, survives_later_turns};
use super::message::Message;
use super::object::Reader;
use super::offer::{chat_approval, closing_question, dialog_approval};
use super::stance::{Stance, stances, survives_own_message};
use super::terms::Terms;
use super::topic::{Lifetime, Sought, Topic};
use crate::history::{Answer, Conversation, Said, Turn};
use crate::pattern::matcher::Matcher;
use crate::ticket::Evidence;
use crate::value::text::clip;

const MOST_SKIPPED: usize = 5;
const EXCERPT: usize = 120;
/// A message that speaks of the action more often than this is read no further, which keeps the time linear.
const MOST_CANDIDATES: usize = 50;
/// In words. A longer reply is not an answer to the agent's question alone.
const SHORT_REPLY: usize = 40;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Found {
    /// Oldest first.
    pub evidence: Vec<Evidence>,
    /// The first few things that nearly counted, newest first.
    pub skipped: Vec<Skipped>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Skipped {
    /// A short excerpt, not yet made safe to print.
    pub quote: String,
    /// A plain phrase for the user, such as "it is negated".
    pub why: String,
    /// Whether the user may well have meant the action.
    pub is_near_miss: bool,
}

impl Found {
    fn skip(&mut self, excerpt: &str, why: String, is_near_miss: bool) {
        let skipped = Skipped { quote: clip(excerpt.trim(), EXCERPT).into_owned(), why, is_near_miss };
        if self.skipped.len() < MOST_SKIPPED && !self.skipped.contains(&skipped) {
            self.skipped.push(skipped);
        }
    }
}

/// The user's words that match.
pub fn said(conversation: &Conversation, sought: &Sought) -> Found {
    search(conversation, sought, |turn, earlier, topic| weigh_words(turn.said()?, earlier, sought, topic))
}

/// The user's answers that match.
pub fn answered(conversation: &Conversation, sought: &Sought) -> Found {
    search(conversation, sought, |turn, _, topic| match turn {
        Turn::Answer(answer) => weigh_answer(answer, sought, topic),
        Turn::Said(said) => weigh_reply(said, sought, topic),
    })
}

/// A turn that matches literally.
struct Candidate<'c> {
    excerpt: &'c str,
    verdict: Result<(), Doubt>,
}

/// `weigh` is given a turn and those before it.
fn search<'c>(
    conversation: &'c Conversation,
    sought: &Sought,
    weigh: impl Fn(&'c Turn, &[Turn], &Topic) -> Option<Candidate<'c>>,
) -> Found {
    let (turns, topic) = (&conversation.turns, Topic::new(sought.vocabulary, sought.pattern));
    // Words that last for one task are not looked for behind a long message, which sets a new one.
    let is_long = |said: &Said| said.evidence.source != Evidence::QUEUED && !is_short(&said.evidence.quote);
    let ends_search = |turn: &Turn| sought.lifetime == Lifetime::Task && turn.said().is_some_and(is_long);
    let mut found = Found::default();
    // Turns from `read` on have been searched for a withdrawal, so that none is read twice or without need.
    let (mut read, mut not_withdrawn) = (turns.len(), Ok(()));
    for (index, turn) in turns.iter().enumerate().rev() {
        if let Some(Candidate { excerpt, verdict }) = weigh(turn, turns.get(..index).unwrap_or_default(), &topic) {
            let mut verdict = verdict.and(Doubt::Spent.when(sought.spent.contains(&turn.evidence().id)));
            if verdict.is_ok() && (sought.strict || sought.lifetime == Lifetime::Task) {
                let later = turns.get(index + 1..read).unwrap_or_default();
                not_withdrawn = survives_later_turns(turn.evidence(), later, sought, &topic);
                read = index + 1;
                verdict = not_withdrawn.and_then(|()| survives_last_words(turn.evidence(), conversation, &topic));
            }
            match verdict {
                Ok(()) => found.evidence.insert(0, turn.evidence().clone()),
                Err(doubt) => found.skip(excerpt, doubt.phrase().to_owned(), doubt.is_near_miss()),
            }
        }
        if not_withdrawn.is_err() || ends_search(turn) {
            break;
        }
    }
    if found.evidence.is_empty() && !sought.pattern.matches_anything() {
        for other in conversation.passed_over.iter().filter(|it| sought.pattern.is_match(&it.text)) {
            found.skip(matching_line(&other.text, sought.pattern), format!("it is {}", other.why), false);
        }
    }
    found
}

fn matching_line<'t>(text: &'t str, pattern: &Matcher) -> &'t str {
    text.lines().find(|line| pattern.is_match(line)).unwrap_or(text)
}

fn is_short(words: &str) -> bool {
    words.split_whitespace().nth(SHORT_REPLY).is_none()
}

fn weigh_words<'c>(said: &'c Said, earlier: &[Turn], sought: &Sought, topic: &Topic) -> Option<Candidate<'c>> {
    let (pattern, text) = (sought.pattern, said.evidence.quote.as_str());
    let matches = pattern.is_match(text);
    if !sought.strict {
        return matches.then_some(Candidate { excerpt: text, verdict: Ok(()) });
    }
    // "Merge it" may be about a number that the agent has just given.
    let may_point_back = !topic.is_speech && pattern.names.is_some();
    let context = said.after_agent.as_deref().filter(|_| may_point_back).unwrap_or_default();
    if !matches && (context.is_empty() || !pattern.is_match(&format!("{context}\n{text}"))) {
        return None;
    }
    let message = Message::read(text, topic);
    if pattern.matches_anything() && !pattern.needs_verb {
        return Some(Candidate { excerpt: text, verdict: refuses_nothing(&message, topic) });
    }
    let has_found_something = matches && !pattern.matches_anything();
    if has_found_something && !message.borrowed.is_empty() && !message.has((OWN & !Place) | LooseVerb) {
        return Some(Candidate { excerpt: matching_line(text, pattern), verdict: Err(Doubt::Borrowed) });
    }
    let previous = earlier.last().and_then(Turn::said).map_or("", |said| &said.evidence.quote);
    let best = best_request(&Reader { message: &message, topic, exclusive: sought.exclusive, context, previous });
    best.filter(|best| best.verdict.is_ok() || has_found_something || (matches && message.has(Verb)))
}

/// A request if there is one, or else the doubt that tells the user most.
fn best_request<'c>(reader: &Reader<'_, 'c>) -> Option<Candidate<'c>> {
    let message = reader.message;
    let clauses = message.clauses.iter().enumerate().filter(|(_, clause)| clause.has(OWN | LooseVerb));
    let candidates = clauses.rev().take(MOST_CANDIDATES).map(|(index, _)| Candidate {
        excerpt: message.sentence_text(index),
        verdict: reader.request_at(index).and_then(|()| survives_own_message(message, index, reader.topic)),
    });
    candidates.min_by_key(|candidate| match candidate.verdict {
        Ok(()) => 0,
        Err(Doubt::TakenBack | Doubt::Overtaken | Doubt::Unread) => 1,
        Err(Doubt::NoRequest) => 3,
        Err(_) => 2,
    })
}

/// For a rule that takes any words. "Deploy to staging" would replace an earlier request, but refuses nothing.
fn refuses_nothing(message: &Message, topic: &Topic) -> Result<(), Doubt> {
    let stances = stances(message, 0, topic);
    Doubt::Borrowed.when(stances.is_empty())?;
    Doubt::Negated.when(stances.contains(&Stance::Against))?;
    Doubt::Unread.when(stances.contains(&Stance::Unread))
}

fn weigh_answer<'c>(answer: &'c Answer, sought: &Sought, topic: &Topic) -> Option<Candidate<'c>> {
    let Evidence { quote, detail, .. } = &answer.evidence;
    let needs_verb = sought.strict && sought.pattern.needs_verb;
    if !sought.pattern.is_match(detail) || (needs_verb && !Message::read(detail, topic).has(OWN)) {
        return None;
    }
    let verdict = if sought.strict { dialog_approval(answer, topic, sought.exclusive) } else { Ok(()) };
    Some(Candidate { excerpt: quote, verdict })
}

fn weigh_reply<'c>(said: &'c Said, sought: &Sought, topic: &Topic) -> Option<Candidate<'c>> {
    let (agent, reply) = (said.after_agent.as_deref()?, said.evidence.quote.as_str());
    if !sought.chat || !is_short(reply) || !sought.pattern.is_match(agent) {
        return None;
    }
    let agent = Message::of_agent(agent, topic);
    let is_about_it = agent.slice(closing_question(&agent)?).iter().any(|clause| clause.has(OWN));
    let verdict = if sought.strict { chat_approval(agent, reply, topic, sought.exclusive) } else { Ok(()) };
    (is_about_it || verdict.is_ok()).then_some(Candidate { excerpt: reply, verdict })
}
