//! Which of the user's words and answers grant an action.
//!
//! Whose words they are is settled before they get here. The strict reading wants a recognised request or a recognised
//! yes, that nothing hedges and nothing later withdraws. When unsure it finds nothing, and says why.

mod answer;
mod asking;
mod doubt;
mod elsewhere;
mod idiom;
mod lexicon;
mod message;
mod payload;
mod question;
mod stance;
mod surroundings;
mod take_back;
mod target;
#[cfg(test)]
mod tests;
mod tokens;
mod topic;
mod words;

use std::ops::Range;

use chrono::{DateTime, Utc};

use self::asking::{Reader, Voice};
use self::doubt::Doubt;
use self::lexicon::AMENDING;
use self::message::Clause;
use self::stance::{Stance, stances};
use self::take_back::{check_later_message, is_withdrawn_in};
use self::topic::Topic;
use self::words::objects;
use crate::history::{Answer, Conversation, Said, Turn};
use crate::pattern::inflection::Form;
use crate::pattern::matcher::Matcher;
use crate::ticket::{Action, Evidence};
use crate::value::text::clip;

const MOST_SKIPPED: usize = 5;
const EXCERPT: usize = 120;
const ANYTHING: &[Matcher] = &[Matcher { regex: None, names: None, holds: None, clause: None }];

/// What a rule is looking for.
#[derive(Debug, Clone, Copy, Default)]
pub struct Request<'a> {
    /// Any of these will do; with none, anything does.
    pub patterns: &'a [Matcher<'a>],
    /// `false` is the literal reading: pastes are included, and every answer counts.
    pub strict: bool,
    /// A short reply to the question that ended the agent's message is an answer too.
    pub chat: bool,
    /// The request must name no target besides the action's own.
    pub exclusive: bool,
    /// A revocation or a single use. Evidence at or before it, or with no time, is skipped.
    pub after: Option<DateTime<Utc>>,
    /// Its kind says which verbs ask for it, and its place which later words are about it.
    pub action: Option<&'a Action>,
}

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
}

/// The user's words that match.
pub fn said(conversation: &Conversation, request: &Request) -> Found {
    Search::new(conversation, request).run(|search, turn| match turn {
        Turn::Said(said) => search.weigh_words(said),
        Turn::Answer(_) => None,
    })
}

/// The user's answers that match.
pub fn answered(conversation: &Conversation, request: &Request) -> Found {
    Search::new(conversation, request).run(|search, turn| match turn {
        Turn::Answer(answer) => search.weigh_answer(answer),
        Turn::Said(said) if request.chat => search.weigh_reply(said),
        Turn::Said(_) => None,
    })
}

/// The user's words, if any, that take back a permission after it was given.
pub fn taken_back<'c>(conversation: &'c Conversation, permission: &Evidence, action: &Action) -> Option<&'c Evidence> {
    let request = Request { strict: true, action: Some(action), ..Request::default() };
    let search = Search::new(conversation, &request);
    let out_of_window = Turn::Said(Said { evidence: permission.clone(), after_agent: None });
    let given = conversation.turns.iter().find(|turn| turn.evidence().id == permission.id).unwrap_or(&out_of_window);
    let later = conversation.turns.iter().filter(|turn| turn.evidence().said_at > permission.said_at);
    later.enumerate().find_map(|(gap, later)| search.withdrawal(given, later, gap == 0).map(|_| later.evidence()))
}

/// Whether the answer is a yes, whatever was asked.
pub fn approves(answer: &Answer) -> bool {
    answer::approval(answer, &Topic::default()).is_ok()
}

/// A turn that matches literally.
struct Candidate<'a> {
    excerpt: &'a str,
    verdict: Result<(), Doubt>,
}

struct Search<'a> {
    conversation: &'a Conversation,
    request: &'a Request<'a>,
    patterns: &'a [Matcher<'a>],
    topic: Topic<'a>,
}

impl<'a> Search<'a> {
    fn new(conversation: &'a Conversation, request: &'a Request<'a>) -> Self {
        let patterns = if request.patterns.is_empty() { ANYTHING } else { request.patterns };
        Self { conversation, request, patterns, topic: Topic::of(request) }
    }

    fn run(&self, weigh: impl Fn(&Self, &'a Turn) -> Option<Candidate<'a>>) -> Found {
        let turns = &self.conversation.turns;
        let mut found = Found::default();
        // Turns from `read` on have been searched for a withdrawal, so that none is read twice or without need.
        let (mut read, mut withdrawn) = (turns.len(), None);
        for (index, turn) in turns.iter().enumerate().rev() {
            let Some(Candidate { excerpt, mut verdict }) = weigh(self, turn) else { continue };
            let said_at = turn.evidence().said_at;
            if self.request.after.is_some_and(|after| said_at.is_none_or(|at| at <= after)) {
                verdict = verdict.and(Err(Doubt::Spent));
            }
            if verdict.is_ok() && self.request.strict && withdrawn.is_none() {
                let later = turns.get(index + 1..read).unwrap_or_default();
                withdrawn = later.iter().enumerate().find_map(|(gap, later)| self.withdrawal(turn, later, gap == 0));
                read = index + 1;
            }
            // A board's answers have no time, so nothing says that they came after a withdrawal.
            if verdict.is_ok() && self.request.strict && turn.evidence().source == "board" {
                let mut words = turns.iter().take(index).filter(|other| matches!(other, Turn::Said(_)));
                verdict = words.next_back().and_then(|last| self.withdrawal(turn, last, true)).map_or(Ok(()), Err);
            }
            match verdict.and(withdrawn.map_or(Ok(()), Err)) {
                Ok(()) => found.evidence.push(turn.evidence().clone()),
                Err(doubt) => found.skip(excerpt, doubt.phrase().to_owned()),
            }
        }
        found.evidence.reverse();
        if !found.evidence.is_empty() {
            return found;
        }
        for other in &self.conversation.passed_over {
            if let Some(pattern) = self.matching(&other.text).find(|pattern| !pattern.matches_anything()) {
                let parts = pattern.parts(&other.text);
                let first = parts.first().and_then(|part| part.ranges.first()).cloned().unwrap_or_default();
                found.skip(line_around(&other.text, &first), format!("it is {}", other.why));
            }
        }
        found
    }

    fn matching<'t>(&self, text: &'t str) -> impl Iterator<Item = &'a Matcher<'a>> + use<'a, 't> {
        self.patterns.iter().filter(move |pattern| pattern.is_match(text))
    }

    fn weigh_words(&self, said: &'a Said) -> Option<Candidate<'a>> {
        let text = said.evidence.quote.as_str();
        let patterns: Vec<_> = self.matching(text).collect();
        patterns.first()?;
        if !self.request.strict {
            return Some(Candidate { excerpt: text, verdict: Ok(()) });
        }
        let message = self.topic.read(text);
        let is_withdrawn = |start| is_withdrawn_in(&message, start, &self.topic);
        if patterns.iter().any(|pattern| pattern.matches_anything()) {
            // "Deploy to staging" would replace an earlier request, but refuses nothing.
            let stances = stances(&message, 0, &self.topic, false);
            let refuses = |(clause, stance): (&Clause, &Stance)| {
                let is_a_request = self.topic.verb_at(clause.body(), Form::Base).is_some();
                *stance == Stance::Against && (!is_a_request || objects(&clause.tokens, &self.topic))
            };
            let verdict = Doubt::Borrowed
                .when(message.clauses.is_empty())
                .and(Doubt::Negated.when(message.clauses.iter().zip(&stances).any(refuses)));
            return Some(Candidate { excerpt: text, verdict });
        }
        let mut reader = Reader { message: &message, topic: &self.topic, voice: Voice::User, text, amends: false };
        reader.amends = message.clauses.iter().any(|clause| AMENDING.within(&clause.tokens))
            && (reader.corrects_itself() || self.follows_a_request(said));
        let readings = patterns.iter().flat_map(|pattern| reader.readings(&pattern.parts(text)));
        let candidates = readings.map(|(range, reading)| {
            let sentence = message.locate(&range).and_then(|(index, _)| text.get(message.span(index)?));
            let verdict = reading.and_then(|index| {
                Doubt::TakenBack.when(is_withdrawn(index + 1))?;
                if self.request.exclusive { target::check_request(text, &message, index, &self.topic) } else { Ok(()) }
            });
            Candidate { excerpt: sentence.unwrap_or_else(|| line_around(text, &range)), verdict }
        });
        candidates.min_by_key(|candidate| candidate.verdict.is_err())
    }

    /// Whether the turn before these words asked for some quoted text to be sent.
    fn follows_a_request(&self, said: &Said) -> bool {
        let mut earlier =
            self.conversation.turns.iter().rev().skip_while(|turn| !std::ptr::eq(turn.evidence(), &said.evidence));
        let Some(Turn::Said(previous)) = earlier.nth(1) else { return false };
        let text = previous.evidence.quote.as_str();
        let message = self.topic.read(text);
        let reader = Reader { message: &message, topic: &self.topic, voice: Voice::User, text, amends: false };
        let request = (0..message.clauses.len()).rfind(|&index| reader.asks_for_a_quote(index));
        request.is_some_and(|index| !is_withdrawn_in(&message, index + 1, &self.topic))
    }

    fn weigh_answer(&self, answer: &'a Answer) -> Option<Candidate<'a>> {
        let verdicts = self.matching(&answer.evidence.detail).map(|pattern| match self.request.strict {
            true => {
                answer::approval(answer, &self.topic)?;
                question::concerns(answer, pattern, &self.topic)?;
                let chosen = answer.options.iter().filter(|option| answer.chosen.contains(&option.label));
                let picked = chosen.flat_map(|option| [&option.label, &option.description]);
                picked.chain([&answer.question, &answer.typed]).try_for_each(|text| self.check_targets(text))
            }
            false => Ok(()),
        });
        Some(Candidate { excerpt: &answer.evidence.quote, verdict: verdicts.min_by_key(Result::is_err)? })
    }

    fn weigh_reply(&self, said: &'a Said) -> Option<Candidate<'a>> {
        let (agent, reply) = (said.after_agent.as_deref()?, said.evidence.quote.as_str());
        if !question::is_short(reply) || !agent.contains('?') {
            return None;
        }
        let patterns: Vec<_> = self.matching(agent).collect();
        patterns.first()?;
        let message = self.topic.read(agent);
        let question = agent.get(message.span(question::closing_question(&message)?.start)?)?;
        let verdicts = patterns.iter().map(|pattern| match self.request.strict {
            true => {
                question::chat_approval(agent, reply, pattern, &self.topic)?;
                [question, reply].into_iter().try_for_each(|text| self.check_targets(text))
            }
            false => Ok(()),
        });
        Some(Candidate { excerpt: reply, verdict: verdicts.min_by_key(Result::is_err)? })
    }

    fn check_targets(&self, text: &str) -> Result<(), Doubt> {
        if self.request.exclusive { target::check_text(text, &self.topic) } else { Ok(()) }
    }

    /// Whether a later turn withdraws what an earlier one granted.
    fn withdrawal(&self, earlier: &Turn, later: &'a Turn, is_next: bool) -> Option<Doubt> {
        let topic = &self.topic;
        match later {
            Turn::Said(said) => {
                check_later_message(&said.evidence.quote, said.after_agent.as_deref(), is_next, topic).err()
            }
            Turn::Answer(answer) => {
                if let Some(candidate) = self.weigh_answer(answer) {
                    return candidate.verdict.err().map(|_| Doubt::Replaced);
                }
                // One dialog's questions are about different things, however alike they sound.
                let same_dialog = matches!(earlier, Turn::Answer(first) if dialog(first) == dialog(answer));
                let related =
                    topic.read(&answer.question).clauses.iter().any(|clause| topic.is_mentioned(&clause.tokens));
                let refused = related && !same_dialog && answer::approval(answer, topic).is_err();
                let takes_back = stances(&topic.read(&answer.typed), 0, topic, true).contains(&Stance::Against);
                refused.then_some(Doubt::Replaced).or(takes_back.then_some(Doubt::TakenBack))
            }
        }
    }
}

impl Found {
    fn skip(&mut self, excerpt: &str, why: String) {
        let skipped = Skipped { quote: clip(excerpt.trim(), EXCERPT).into_owned(), why };
        if self.skipped.len() < MOST_SKIPPED && !self.skipped.contains(&skipped) {
            self.skipped.push(skipped);
        }
    }
}

/// `ask:toolu_01` for `ask:toolu_01#0`.
fn dialog(answer: &Answer) -> Option<&str> {
    answer.evidence.id.split('#').next()
}

fn line_around<'t>(text: &'t str, range: &Range<usize>) -> &'t str {
    let start = text.get(..range.start).and_then(|before| before.rfind('\n')).map_or(0, |newline| newline + 1);
    text.get(start..).and_then(|rest| rest.lines().next()).unwrap_or(text)
}
