//! Whether a command is about the very action that is pending. This is loose about wording and strict about targets.

use super::class::{Class::*, NAMES_NOTHING, OBJECTION};
use super::doubt::Doubt;
use super::message::{Clause, Message};
use super::request::{leads_elsewhere, object_of, unhedged, why_not};
use super::surroundings::is_own_wish;
use super::terms::{Term, Terms};
use super::topic::Topic;
use crate::pattern::words::names;

/// A message that is searched for a request.
pub struct Reader<'a, 't> {
    pub message: &'a Message<'t>,
    pub topic: &'a Topic<'a>,
    /// The request must name no other target.
    pub exclusive: bool,
    /// What the agent said, to which "it" may point.
    pub context: &'a str,
    /// The user's message before this one, which "make that …" may correct.
    pub previous: &'a str,
}

impl<'a, 't> Reader<'a, 't> {
    /// For a message that is its own context.
    pub fn new(message: &'a Message<'t>, topic: &'a Topic<'a>, exclusive: bool) -> Self {
        Self { message, topic, exclusive, context: message.text, previous: "" }
    }

    /// Fails unless clause `index` is a request for what the pattern describes.
    pub fn request_at(&self, index: usize) -> Result<(), Doubt> {
        let (message, pattern) = (self.message, self.topic.pattern);
        let clause = message.clauses.get(index).ok_or(Doubt::NoRequest)?;
        // A passphrase, which the rule's regex spells out, needs no verb.
        let phrase = message.text_of(clause.body());
        let is_spelled = pattern.regex.is_some_and(|it| it.source().to_lowercase().contains(&phrase.to_lowercase()));
        if is_spelled && clause.body().starts(Matched) && clause.body().are_all(Matched) && pattern.is_match(phrase) {
            return is_own_wish(message, index);
        }
        let (verb_at, object) = self.command_at(index, clause).ok_or_else(|| why_not(clause))?;
        unhedged(if self.topic.is_speech { object.until(Question) } else { object })?;
        is_own_wish(message, verb_at)?;
        Doubt::NoRequest
            .when(pattern.has_wording() && !message.clauses.get(verb_at).is_some_and(|it| it.has(Matched)))?;
        Doubt::Scattered.when(!pattern.names.iter().flatten().all(|name| self.names_place(index, object, name)))?;
        if pattern.holds.is_some() {
            self.gives_the_text(index, object)?;
        }
        self.names_no_other_target(index, object)
    }

    /// The position of the clause with the verb, and the object. In "push main and dev", the second clause has no verb.
    fn command_at(&self, index: usize, clause: &'a Clause) -> Option<(usize, &'a [Term])> {
        let (message, topic) = (self.message, self.topic);
        if let Some(object) = object_of(clause, topic) {
            return Some((index, object));
        }
        if topic.is_speech {
            let asks_for_a_quote = |earlier: &Message, end: usize| {
                let quotes = |it: &Clause| object_of(it, topic).is_some_and(|it| it.has(Quote) && unhedged(it).is_ok());
                earlier.slice(0..end).iter().rposition(quotes).is_some_and(|at| is_own_wish(earlier, at).is_ok())
            };
            let is_asked = || {
                asks_for_a_quote(message, index) || asks_for_a_quote(&Message::read(self.previous, topic), usize::MAX)
            };
            return (clause.body().starts(Correction) && is_asked()).then(|| (index, clause.body().rest(1)));
        }
        let sentence = message.sentence_of(index);
        let is_in_list = message.slice(index..sentence.end).iter().any(|clause| clause.follows(And));
        let heads_list = |other: &Clause| other.len() > 3 || other.is_command() || other.has(OBJECTION);
        let verb_at = sentence.start + message.slice(sentence.start..index).iter().rposition(heads_list)?;
        unhedged(object_of(message.clauses.get(verb_at)?, topic)?).ok()?;
        (is_in_list && clause.has(Name) && is_address(clause)).then_some((verb_at, clause))
    }

    fn names_place(&self, index: usize, object: &[Term], name: &str) -> bool {
        let (message, topic) = (self.message, self.topic);
        let is_named_in = |terms: &[Term]| {
            let mut named =
                terms.iter().enumerate().filter(|(_, it)| it.is(Name) && names(message.text_of([*it]), name));
            named.any(|(at, _)| !is_set_aside(terms, at, topic))
        };
        let is_bare = object.are_all(Filler | Pronoun | Article | Place | Matched);
        // "PR 12 is approved, merge it"
        let antecedent = message.before(index).filter(|it| is_bare && it.is_statement() && !it.has(OBJECTION));
        is_named_in(object.until(Question))
            || message.slice(message.sentence_of(index)).iter().any(|it| is_address(it) && is_named_in(it))
            || antecedent.is_some_and(|clause| is_named_in(clause.until(Auxiliary)))
            || (is_bare && is_only_number(self.context, name))
            || (topic.is_speech && !object.has(Number) && names(self.context, name))
    }

    /// The payload must be all that the command asks to have sent.
    fn gives_the_text(&self, index: usize, object: &[Term]) -> Result<(), Doubt> {
        Doubt::OtherText.when(object.has_but_not(Quote, Payload))?;
        let before = object.until(Payload);
        let Some((text, after)) = object.since(Payload).split_first() else {
            let is_the_text = |it: &&Clause| it.has(Payload) && !it.has(OBJECTION | Report | Work) && !it.is_question;
            let nearby = self.message.slice(index.saturating_sub(2)..index + 4).iter().find(is_the_text);
            let is_beside = nearby.is_some_and(|it| it.has(Quote) || it.body().len() == 1);
            let is_shown = !self.message.has(Quote) && self.topic.pattern.is_match(self.context);
            let asks_for_more = object.until(Direction).has_but_not(Work | Unknown, Capitalised);
            return Doubt::OtherText.when(!(is_beside || is_shown) || asks_for_more);
        };
        let is_someone_elses = before.windows(2).any(|pair| pair.starts(Direction) && pair.ends(Action));
        Doubt::NoRequest.when(is_someone_elses || before.ends(Direction) || before.has(Question | Report))?;
        let runs_on = !text.is(Quote) && (before.ends(Subject | Auxiliary) || after.starts(Unknown | Code));
        // What is left after the last place, as in "… in the thread with a link".
        let rest = after.until(Subject).rsplit(|term| term.is(Place | Name)).next().unwrap_or_default();
        let is_a_name = before.ends(Article) && after.starts(Place) && !after.starts(Filler);
        Doubt::OtherText.when(runs_on || is_a_name || rest.has_but_not(Work | Auxiliary | Preposition, Source))
    }

    pub fn names_no_other_target(&self, index: usize, object: &[Term]) -> Result<(), Doubt> {
        let (message, sentence) = (self.message, self.message.sentence_of(index));
        // As in "on dev, push it" and "push it. To staging."
        let neighbours = message.slice(sentence.start..sentence.end + 1).iter().map(Clause::body);
        let directions = neighbours.filter(|body| body.starts(Direction) && !body.starts(Source));
        let listed = message.clauses.get(index + 1).filter(|next| next.heading == Some(index) && !self.topic.is_speech);
        let is_other = |terms: &[Term]| self.conflicts(terms) || (self.exclusive && !is_all_ours(terms, self.topic));
        Doubt::OtherTarget.when(directions.chain([object]).chain(listed.map(Clause::body)).any(is_other))
    }

    /// What rules a request out even when it need not be exclusive: a longer path, or another id or channel.
    fn conflicts(&self, terms: &[Term]) -> bool {
        let (message, place) = (self.message, &self.topic.names);
        let is_longer_path = |pair @ [left, right]: &[Term; 2]| {
            message.are_slashed(left, right) && pair.has(Name) && !pair.are_all(Name | Place | Number)
        };
        let is_like_ours = |term: &Term| {
            let is_channel = message.text.get(..term.range.start).is_some_and(|before| before.ends_with(" #"));
            let is_alike =
                |value: &str| term.is(Number) && value.len() > 3 && shape(value) == shape(message.text_of([term]));
            !term.is(Name) && place.iter().any(|value| is_alike(value) || (is_channel && value.starts_with('#')))
        };
        terms.array_windows().any(is_longer_path)
            || (self.topic.is_speech && (leads_elsewhere(terms) || terms.iter().any(is_like_ours)))
    }
}

fn is_address(terms: &[Term]) -> bool {
    terms.are_all(Name | Place | Target | Direction | Article | Filler)
}

/// Whether the name at this position is not what the verb acts on: "from main", "the main fix".
fn is_set_aside(terms: &[Term], at: usize, topic: &Topic) -> bool {
    let leader = terms.iter().take(at).rfind(|term| !term.is(Article | Target | Place));
    let is_modifier = terms.get(at + 1).is_some_and(|next| next.is_but_not(Thing | Work, Target | Place));
    leader.is_some_and(|term| term.is_but_not(Source, Matched))
        || (is_modifier && !topic.is_speech && terms.rest(at + 1).has(Direction))
}

/// Whether `name` is a number, and the only one that the text writes with a `#` or as the end of a link.
fn is_only_number(text: &str, name: &str) -> bool {
    let words = text.split(['#', '/']).skip(1).filter_map(|rest| rest.split(|it: char| !it.is_alphanumeric()).next());
    let mut numbers = words.filter(|word| word.parse::<u64>().is_ok());
    numbers.next() == Some(name) && numbers.all(|other| other == name)
}

/// An id with its digits and letters made alike, so that `C0123` and `C0456` have one shape.
fn shape(id: &str) -> String {
    let alike = |character: char| if character.is_alphanumeric() { '_' } else { character };
    id.chars().take(1).filter(char::is_ascii_alphabetic).chain(id.chars().skip(1).map(alike)).collect()
}

/// Whether a verb's object and destinations all belong to the action.
fn is_all_ours(terms: &[Term], topic: &Topic) -> bool {
    let moves = topic.actions.iter().any(|action| action.moves);
    let has_destination = terms.since(Direction).has(Name | Place);
    let leads = |term: &Term| term.is_but_not(Direction | Preposition, Matched);
    for phrase in terms.chunk_by(|_, next| !leads(next)) {
        let lead = phrase.first().filter(|first| leads(first));
        let whole = phrase.rest(usize::from(lead.is_some()));
        // "the changes I made"
        let words = whole.until(Subject);
        let fits = match lead {
            // "The index on orders" and "the orders I made" are not the table, though "with git reset" only says how.
            Some(lead) if !lead.is(Direction) => moves || is_ours(whole) || whole.starts(Opener | Code),
            _ if !moves => is_ours(whole),
            None => is_ours(words) || words.starts(Question) || (has_destination && is_no_target(words)),
            Some(lead) if lead.is(Source) => is_ours(words) || (is_no_target(words) && !words.has(Work)),
            // "… to see it on my phone" gives a purpose, where "to test" and "to docs" may be branches.
            Some(_) if words.starts(Task) && words.rest(1).starts(Pronoun | Article) => break,
            Some(_) if words.starts(Thing) && words.starts(Work | Task) => false,
            Some(_) => !words.is_empty() && is_ours(words),
        };
        if !fits {
            return false;
        }
    }
    true
}

/// "the typo", but not "staging" or "the dev branch".
fn is_no_target(phrase: &[Term]) -> bool {
    phrase.after(Filler).starts(NAMES_NOTHING) && !phrase.has(Target | Number)
}

/// Any words may describe one of the action's usual things ("the typo fix"), and none a target ("the dev branch").
fn is_ours(phrase: &[Term]) -> bool {
    let described = phrase.iter().rposition(|term| term.is(Thing)).unwrap_or_default();
    let (description, rest) = phrase.split_at_checked(described).unwrap_or_default();
    let ours = NAMES_NOTHING | Name | Matched | Payload | Place | Thing | Verb;
    let describes_a_target = rest.starts(Thing) && rest.rest(1).starts(Target);
    let is_known =
        if phrase.has(Name) { rest.are_all(ours | Target) } else { rest.are_all(ours) && !describes_a_target };
    is_known && !description.has_but_not(OBJECTION, Thing)
}
