//! The fold over a conversation: the newest request or yes that nothing later withdraws.

use super::answer::approval;
use super::class::{Class, OWN};
use super::doubt::Doubt;
use super::later::Later;
use super::message::Message;
use super::object::{Reader, asks_for_a_quote};
use super::offer::{chat_approval, closing_question, dialog_offers};
use super::stance::{Stance, left_standing, stances};
use super::surroundings::stands;
use super::topic::{Topic, Vocabulary};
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

/// What a rule is looking for.
#[derive(Debug, Clone, Copy)]
pub struct Request<'a> {
    pub vocabulary: Vocabulary<'a>,
    pub pattern: &'a Matcher<'a>,
    /// `false` is the literal reading: pastes are included, and every answer counts.
    pub strict: bool,
    /// A short reply to the question that ended the agent's message is an answer too.
    pub chat: bool,
    /// The request must name no target besides the action's own.
    pub exclusive: bool,
    pub lifetime: Lifetime,
    /// The ids of the turns that a use or a revocation has spent.
    pub spent: &'a [String],
}

/// What ends a request, besides its use.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Lifetime {
    /// Later words that are not plainly harmless.
    #[default]
    UntilDoubted,
    /// Those, and any new task.
    Task,
    /// Only words against the action. Use does not end it either.
    Standing,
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
    /// Whether the user may well have meant the action.
    pub is_near_miss: bool,
}

/// The user's words that match.
pub fn said(conversation: &Conversation, request: &Request) -> Found {
    let search = Search::new(conversation, request);
    search.run(|index, turn| match turn {
        Turn::Said(said) => search.weigh_words(said, index),
        Turn::Answer(_) => None,
    })
}

/// The user's answers that match.
pub fn answered(conversation: &Conversation, request: &Request) -> Found {
    let search = Search::new(conversation, request);
    search.run(|_, turn| match turn {
        Turn::Answer(answer) => search.weigh_answer(answer),
        Turn::Said(said) if request.chat => search.weigh_reply(said),
        Turn::Said(_) => None,
    })
}

/// The user's words, if any, that take back a permission after it was given.
pub fn taken_back<'c>(
    conversation: &'c Conversation,
    permission: &Evidence,
    vocabulary: Vocabulary,
) -> Option<&'c Evidence> {
    let pattern = Matcher::default();
    let topic = Topic::new(vocabulary, &pattern);
    let start = match conversation.turns.iter().position(|turn| turn.evidence().id == permission.id) {
        Some(given) => given + 1,
        None => conversation.turns.partition_point(|turn| turn.evidence().said_at <= permission.said_at),
    };
    let mut later = conversation.turns.iter().skip(start).enumerate();
    let (_, turn) = later.find(|(gap, turn)| match turn {
        // With no action to go by, unclear words say nothing.
        Turn::Said(said) if vocabulary.action.is_none() => Later::read(said, &topic).objects(),
        Turn::Said(said) => Later::read(said, &topic).leaves_standing(*gap == 0).is_err(),
        Turn::Answer(answer) => answer_leaves_standing(answer, permission, &topic).is_err(),
    })?;
    Some(turn.evidence())
}

/// A turn that matches literally.
struct Candidate<'a> {
    excerpt: &'a str,
    verdict: Result<(), Doubt>,
}

struct Search<'a> {
    conversation: &'a Conversation,
    request: &'a Request<'a>,
    topic: Topic<'a>,
}

impl<'a> Search<'a> {
    fn new(conversation: &'a Conversation, request: &'a Request<'a>) -> Self {
        Self { conversation, request, topic: Topic::new(request.vocabulary, request.pattern) }
    }

    fn run(&self, weigh: impl Fn(usize, &'a Turn) -> Option<Candidate<'a>>) -> Found {
        let turns = &self.conversation.turns;
        let mut found = Found::default();
        // Turns from `read` on have been searched for a withdrawal, so that none is read twice or without need.
        let (mut read, mut standing) = (turns.len(), Ok(()));
        for (index, turn) in turns.iter().enumerate().skip(self.first_readable()).rev() {
            let Some(Candidate { excerpt, verdict }) = weigh(index, turn) else { continue };
            let mut verdict = verdict.and(Doubt::Spent.when(self.request.spent.contains(&turn.evidence().id)));
            if verdict.is_ok() && (self.request.strict || self.request.lifetime == Lifetime::Task) {
                standing = standing.and_then(|()| self.outlasts(turn, turns.get(index + 1..read).unwrap_or_default()));
                read = index + 1;
                verdict = standing.and_then(|()| self.outlasts_untimed(turn));
            }
            match verdict {
                Ok(()) => found.evidence.push(turn.evidence().clone()),
                Err(doubt) => found.skip(excerpt, doubt.phrase().to_owned(), doubt.is_near_miss()),
            }
            if standing.is_err() {
                break;
            }
        }
        found.evidence.reverse();
        if found.evidence.is_empty() && !self.request.pattern.matches_anything() {
            for other in self.conversation.passed_over.iter().filter(|it| self.request.pattern.is_match(&it.text)) {
                found.skip(self.matching_line(&other.text), format!("it is {}", other.why), false);
            }
        }
        found
    }

    /// Words that last for one task are not looked for behind a long message, which sets a new one.
    fn first_readable(&self) -> usize {
        let is_long = |turn: &Turn| match turn {
            Turn::Said(said) => said.evidence.source != Evidence::QUEUED && !is_short(&said.evidence.quote),
            Turn::Answer(_) => false,
        };
        match self.request.lifetime {
            Lifetime::Task => self.conversation.turns.iter().rposition(is_long).unwrap_or_default(),
            Lifetime::UntilDoubted | Lifetime::Standing => 0,
        }
    }

    fn matching_line<'t>(&self, text: &'t str) -> &'t str {
        text.lines().find(|line| self.request.pattern.is_match(line)).unwrap_or(text)
    }

    /// Fails when one of the later turns withdraws what this one granted.
    fn outlasts(&self, given: &Turn, later: &'a [Turn]) -> Result<(), Doubt> {
        for (gap, turn) in later.iter().enumerate() {
            match turn {
                Turn::Said(said) => {
                    let later = Later::read(said, &self.topic);
                    if self.request.lifetime == Lifetime::Standing {
                        Doubt::TakenBack.when(later.ends_standing_permission())?;
                        continue;
                    }
                    if self.request.strict {
                        later.leaves_standing(gap == 0)?;
                    }
                    Doubt::Overtaken.when(
                        self.request.lifetime == Lifetime::Task
                            && said.evidence.source != Evidence::QUEUED
                            && !later.stays_on_task(),
                    )?;
                }
                Turn::Answer(answer) => answer_leaves_standing(answer, given.evidence(), &self.topic)?,
            }
        }
        Ok(())
    }

    /// A board's answers have no time, so nothing says that they came after the user's last words.
    fn outlasts_untimed(&self, turn: &Turn) -> Result<(), Doubt> {
        match (turn, self.conversation.said().next_back()) {
            (Turn::Answer(answer), Some(last)) if answer.evidence.source == Evidence::BOARD => {
                Later::read(last, &self.topic).leaves_standing(true)
            }
            _ => Ok(()),
        }
    }

    fn weigh_words(&self, said: &'a Said, position: usize) -> Option<Candidate<'a>> {
        let (pattern, topic) = (self.request.pattern, &self.topic);
        let text = said.evidence.quote.as_str();
        let context = said.after_agent.as_deref().unwrap_or_default();
        let matches = pattern.is_match(text);
        if !self.request.strict {
            return matches.then_some(Candidate { excerpt: text, verdict: Ok(()) });
        }
        // "Merge it" may be about a number that the agent has just given.
        if !matches && (topic.is_speech || pattern.names.is_none() || !pattern.is_match(&format!("{context}\n{text}")))
        {
            return None;
        }
        if pattern.needs_verb
            && !pattern.has_wording()
            && pattern.holds.is_none()
            && !is_short(text)
            && !topic.may_be_asked_in(text)
        {
            return None;
        }
        let message = Message::read(text, topic);
        if pattern.matches_anything() && !pattern.needs_verb {
            return Some(Candidate { excerpt: text, verdict: refuses_nothing(&message, topic) });
        }
        let may_amend = message.has(&[Class::Correction]) && self.follows_a_request(position);
        let context = if topic.is_speech { "" } else { context };
        let reader = Reader { message: &message, topic, exclusive: self.request.exclusive, context, may_amend };
        let clauses = message.clauses.iter().enumerate().filter(|(_, it)| it.has(OWN) || it.has(&[Class::Carrier]));
        let candidates = clauses.rev().take(MOST_CANDIDATES).map(|(index, _)| Candidate {
            excerpt: message.sentence_text(index),
            verdict: reader.request_at(index).and_then(|()| left_standing(&message, index, topic)),
        });
        // A request if there is one, or else the refusal that tells the user most.
        let best = candidates.min_by_key(|candidate| match candidate.verdict {
            Ok(()) => 0,
            Err(Doubt::TakenBack | Doubt::Overtaken | Doubt::Unread) => 1,
            Err(Doubt::NoRequest) => 3,
            Err(_) => 2,
        });
        let is_shown = |candidate: &Candidate| {
            candidate.verdict.is_ok() || (matches && (!pattern.matches_anything() || message.has(&[Class::Verb])))
        };
        let in_own_words = [Class::Verb, Class::Carrier, Class::Wording, Class::Name, Class::Payload, Class::Mention];
        let is_borrowed =
            matches && !pattern.matches_anything() && !message.has(&in_own_words) && !message.borrowed.is_empty();
        let borrowed =
            is_borrowed.then(|| Candidate { excerpt: self.matching_line(text), verdict: Err(Doubt::Borrowed) });
        borrowed.or(best.filter(is_shown))
    }

    /// Whether the turn before this one asked for some quoted text to be sent.
    fn follows_a_request(&self, position: usize) -> bool {
        let Some(Turn::Said(previous)) = self.conversation.turns.get(position.wrapping_sub(1)) else { return false };
        let message = Message::read(&previous.evidence.quote, &self.topic);
        let request = message.clauses.iter().rposition(|clause| asks_for_a_quote(clause, &self.topic));
        request.is_some_and(|index| stands(&message, index).and(left_standing(&message, index, &self.topic)).is_ok())
    }

    fn weigh_answer(&self, answer: &'a Answer) -> Option<Candidate<'a>> {
        if !self.request.pattern.is_match(&answer.evidence.detail) {
            return None;
        }
        if !self.request.strict {
            return Some(Candidate { excerpt: &answer.evidence.quote, verdict: Ok(()) });
        }
        if self.request.pattern.needs_verb && !Message::read(&answer.evidence.detail, &self.topic).has(OWN) {
            return None;
        }
        let verdict =
            approval(answer, &self.topic).and_then(|()| dialog_offers(answer, &self.topic, self.request.exclusive));
        Some(Candidate { excerpt: &answer.evidence.quote, verdict })
    }

    fn weigh_reply(&self, said: &'a Said) -> Option<Candidate<'a>> {
        let (agent, reply) = (said.after_agent.as_deref()?, said.evidence.quote.as_str());
        if !is_short(reply) || !self.request.pattern.is_match(agent) {
            return None;
        }
        let verdict =
            if self.request.strict { chat_approval(agent, reply, &self.topic, self.request.exclusive) } else { Ok(()) };
        if self.request.strict && verdict.is_ok() {
            return Some(Candidate { excerpt: reply, verdict });
        }
        let message = Message::of_agent(agent, &self.topic);
        let question = message.slice(closing_question(&message)?);
        let is_about_it = !self.request.strict || question.iter().any(|clause| clause.has(OWN));
        is_about_it.then_some(Candidate { excerpt: reply, verdict })
    }
}

fn is_short(words: &str) -> bool {
    words.split_whitespace().nth(SHORT_REPLY).is_none()
}

/// For a rule that takes any words. "Deploy to staging" would replace an earlier request, but refuses nothing.
fn refuses_nothing(message: &Message, topic: &Topic) -> Result<(), Doubt> {
    Doubt::Borrowed.when(message.clauses.is_empty())?;
    for stance in stances(message, 0, topic) {
        match stance {
            Stance::Against => return Err(Doubt::Negated),
            Stance::Unread => return Err(Doubt::Unread),
            _ => {}
        }
    }
    Ok(())
}

/// A later answer about the same action replaces an earlier permission, unless it is a yes as well.
fn answer_leaves_standing(answer: &Answer, given: &Evidence, topic: &Topic) -> Result<(), Doubt> {
    // One dialog's questions are about different things, however alike they sound.
    let is_same_dialog = answer.evidence.dialog() == given.dialog();
    if !is_same_dialog && Message::of_agent(&answer.question, topic).has(OWN) {
        return approval(answer, topic).and_then(|()| dialog_offers(answer, topic, false)).map_err(|_| Doubt::Replaced);
    }
    let typed = Message::read(&answer.typed, topic);
    let mut clauses = typed.clauses.iter().zip(stances(&typed, 0, topic));
    Doubt::TakenBack
        .when(clauses.any(|(it, stance)| stance == Stance::Against && (it.has(OWN) || it.has(&[Class::TakeBack]))))
}

impl Found {
    fn skip(&mut self, excerpt: &str, why: String, is_near_miss: bool) {
        let skipped = Skipped { quote: clip(excerpt.trim(), EXCERPT).into_owned(), why, is_near_miss };
        if self.skipped.len() < MOST_SKIPPED && !self.skipped.contains(&skipped) {
            self.skipped.push(skipped);
        }
    }
}
