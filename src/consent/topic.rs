//! The words by which a user speaks of the action in question.

use super::Request;
use super::lexicon::*;
use super::message::Message;
use super::tokens::{Kind, List, Token, skip, strip, tails};
use super::words::names_work;
use crate::pattern::inflection::{Form, form_of};
use crate::pattern::matcher::{Matcher, Part, Role};
use crate::pattern::words;

#[derive(Default)]
pub struct Topic<'a> {
    patterns: &'a [Matcher<'a>],
    /// The last word of the ticket kind: `reply` in `slack.reply`.
    verb: Option<String>,
    /// The verbs that mean the same, and the nouns that go with them.
    family: Option<(&'static List, &'static List)>,
    /// The service that the kind names: `slack` in `slack.reply`.
    pub venue: Option<&'static str>,
    pub place: Vec<&'a str>,
    pub payload: Vec<&'a str>,
}

impl<'a> Topic<'a> {
    pub fn of(request: &Request<'a>) -> Self {
        let kind = request.action.map(|action| action.kind.to_lowercase()).unwrap_or_default();
        let mut kind_words =
            kind.rsplit(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
        let verb = kind_words.clone().next().map(str::to_owned);
        let venue = VENUES.phrases().iter().copied().find(|venue| kind_words.clone().any(|word| word == *venue));
        let family =
            kind_words.find_map(|word| FAMILIES.into_iter().find(|(verbs, _)| verbs.phrases().contains(&word)));
        let place = request.action.into_iter().flat_map(|action| action.place.values()).collect();
        let payload = request.action.into_iter().flat_map(|action| action.payload.values());
        let payload = payload.filter_map(|value| value.as_str()).collect();
        Self { patterns: request.patterns, verb, family, venue, place, payload }
    }

    /// Parses the text with every match of a pattern, and every mention of the action, marked.
    pub fn read(&self, text: &str) -> Message {
        let mut parts: Vec<Part> = self.patterns.iter().flat_map(|pattern| pattern.parts(text)).collect();
        let named = self.place.iter().flat_map(|value| words::find_names(text, value));
        parts.push(Part { role: Role::Name, ranges: named.collect() });
        Message::parse(text, &parts, self.is_speech())
    }

    /// Whether it is known which verbs ask for the action.
    pub fn is_known(&self) -> bool {
        self.family.is_some() || self.patterns.iter().any(|pattern| pattern.regex.is_some() || pattern.clause.is_some())
    }

    pub fn is_shown_in(&self, text: &str) -> bool {
        self.payload.iter().any(|value| words::holds(text, value))
    }

    fn words_to_send(&self) -> impl Iterator<Item = &str> {
        self.payload.iter().flat_map(|text| text.split(|letter| !words::is_word_character(letter)))
    }

    /// Whether the kind names a service other than mail, so that "email" asks for something else.
    pub fn is_not_by_mail(&self) -> bool {
        self.venue.is_some_and(|venue| !venue.ends_with("mail"))
    }

    pub fn is_in_english(&self) -> bool {
        self.words_to_send().any(|word| {
            word.ends_with("ed") || word.ends_with("ing") || ENGLISH.phrases().contains(&&*word.to_lowercase())
        })
    }

    pub fn is_payload(&self, word: &str) -> bool {
        !word.is_empty() && self.payload.contains(&word)
    }

    /// Whether a policy's regex spells out these very words, as it does a passphrase.
    pub fn spells(&self, words: &str) -> bool {
        let words = words.to_lowercase();
        self.patterns
            .iter()
            .filter_map(|pattern| pattern.regex)
            .any(|regex| regex.source().to_lowercase().contains(&words))
    }

    /// Whether a word of substance here is also in the text to send.
    pub fn is_echoed(&self, tokens: &[Token]) -> bool {
        let has_substance =
            |token: &Token| token.text.len() > 2 && ![&EMPTY, &NEGATION, &FINITE].iter().any(|list| token.is_in(list));
        self.is_speech()
            && self
                .words_to_send()
                .any(|word| tokens.iter().any(|token| token.text.eq_ignore_ascii_case(word) && has_substance(token)))
    }

    /// Whether "run" or "do" with these words after it asks for the action: "run the migration", not "run the tests".
    pub fn is_run_by(&self, object: &[Token]) -> bool {
        let stem = self.verb.as_deref().map(|verb| verb.trim_end_matches('e')).filter(|stem| stem.len() > 3);
        let is_action = |token: &Token| {
            token.role != Some(Role::Name)
                && (self.is_mentioned(std::slice::from_ref(token))
                    || stem.is_some_and(|stem| token.text.starts_with(stem)))
        };
        let is_direct = |first: &Token| first.role.is_some() && self.family.is_none();
        object.iter().any(is_action) || strip(object, &[&PRONOUNS, &DETERMINERS]).first().is_none_or(is_direct)
    }

    pub fn is_speech(&self) -> bool {
        self.family.is_some_and(|(verbs, _)| std::ptr::eq(verbs, &SPEAK))
    }

    fn may_be_speech(&self) -> bool {
        self.is_speech() || !self.is_known()
    }

    fn verbs(&self) -> impl Iterator<Item = &'static str> + '_ {
        let lists = FAMILIES.iter().map(|(verbs, _)| *verbs);
        let lists = lists.filter(|verbs| self.family.map_or(!self.is_known(), |(own, _)| std::ptr::eq(own, *verbs)));
        let is_by_mail = |verb: &&str| verb.ends_with("mail") && self.is_not_by_mail();
        lists.flat_map(|verbs| verbs.phrases().iter().copied()).filter(move |verb| !is_by_mail(verb))
    }

    /// How many of the first tokens are a verb, in this form, that asks for the action.
    pub fn verb_at(&self, tokens: &[Token], form: Form) -> Option<usize> {
        let first = tokens.first().filter(|first| first.kind == Kind::Word)?;
        let fits = |phrase: &str| {
            let mut words = phrase.split(' ');
            let verb = words.next()?;
            (form_of(&first.text, verb) == Some(form) || is_slip(&first.text, verb)).then_some(())?;
            words.try_fold(1, |taken, word| tokens.get(taken)?.is(word).then_some(taken + 1))
        };
        let own = self.verbs().filter_map(fits).chain(self.verb.as_deref().and_then(fits)).max();
        own.or_else(|| self.may_be_speech().then(|| speech_at(tokens, fits)).flatten())
    }

    /// How many tokens of the body ask for speech with no verb, as "a quick reply please" does.
    pub fn noun_request(&self, clause: &[Token], body: &[Token]) -> Option<usize> {
        let noun = strip(body, &[&HEADING_GLUE, &HEADINGS]);
        let pleads = clause.last()?.is("please") && noun.len() == 2;
        (self.is_speech() && pleads && SPEAK.starts(noun)).then(|| body.len() - 1)
    }

    /// Whether the first token is the action's own verb, which is no refusal even if it is "stop".
    pub fn owns(&self, tokens: &[Token]) -> bool {
        tokens.first().is_some_and(|first| {
            let is_wording = first.role == Some(Role::Wording) && !first.is_in(&NEGATION);
            is_wording
                || self.verb.as_ref() == Some(&first.text)
                || self.family.is_some_and(|(verbs, _)| verbs.starts(tokens))
        })
    }

    /// Whether the word is a form of the action's own verb, or of any verb for speaking when it is one of those.
    pub fn is_own_verb(&self, word: &Token) -> bool {
        let inflects = |verb: &str| form_of(&word.text, verb).is_some();
        self.verb.as_deref().is_some_and(inflects) || (self.is_speech() && self.verbs().any(inflects))
    }

    /// Whether the action is mentioned by more than a word that may as well be about something else: "her", or "email"
    /// for a Slack reply.
    pub fn is_named(&self, tokens: &[Token], after_an_offer: bool) -> bool {
        let is_other_venue = |token: &Token| {
            self.is_not_by_mail()
                && self.venue != Some(token.text.as_str())
                && (token.is_in(&VENUES) || (after_an_offer && token.is_in(&DETOURS)))
        };
        let own = tokens.iter().filter(|token| !token.is_in(&PERSONS) && !is_other_venue(token));
        self.is_mentioned(&own.cloned().collect::<Vec<_>>())
    }

    /// Whether anything here refers to the action.
    pub fn is_mentioned(&self, tokens: &[Token]) -> bool {
        let speech = self.may_be_speech();
        let is_about_code = self.is_speech()
            && self.verb.as_deref() != Some("comment")
            && (CODE.within(tokens)
                || names_work(&tokens.iter().filter(|token| !token.is_in(&AMBIGUOUS)).cloned().collect::<Vec<_>>()))
            && (!STOPPING.starts(tokens) || tokens.iter().any(|token| token.is("comments") || token.is("messages")))
            && !SPEAK.starts(strip(tokens, &[&DO_NOT, &OPENERS]));
        tails(tokens).any(|tail| {
            let Some(first) = tail.first() else { return false };
            if COMPOUNDS.starts(tail) || (is_about_code && first.role.is_none() && AMBIGUOUS.starts(tail)) {
                return false;
            }
            let inflects = |verb: &str| form_of(&first.text, verb).is_some();
            let own = match self.family {
                Some((verbs, nouns)) => {
                    verbs.phrases().iter().any(|verb| inflects(verb)) || verbs.starts(tail) || nouns.starts(tail)
                }
                None if speech && SPEECH.starts(tail) => true,
                // The kind does not say, so any known action may be the one.
                None => FAMILIES.iter().any(|(verbs, _)| verbs.phrases().iter().any(|verb| inflects(verb))),
            };
            own || first.role.is_some() || self.verb.as_deref().is_some_and(inflects)
        })
    }
}

/// "let Dana know", and verbs such as "put" when the clause names an audience.
fn speech_at(tokens: &[Token], fits: impl Fn(&str) -> Option<usize>) -> Option<usize> {
    if fits("let").is_some() && !tokens.get(1)?.is("me") {
        return tokens.iter().take(6).position(|token| token.is("know")).map(|at| at + 1);
    }
    // Whatever the verb, a text that goes "into the thread" is said there.
    if let [verb, text, into, rest @ ..] = tokens
        && text.role == Some(Role::Payload)
        && into.is("into")
        && could_be_verb(verb)
        && !starts_with_verb(tokens)
        && AUDIENCE.within(rest)
    {
        return Some(1);
    }
    let length = SPEAK_WITH_AUDIENCE.phrases().iter().find_map(|phrase| fits(phrase))?;
    let rest = skip(tokens, length);
    if matches!(rest, [up] if up.is("up")) {
        return None;
    }
    let is_person = |name: &Token| {
        name.capitalised && name.text.chars().all(char::is_alphabetic) && !names_work(std::slice::from_ref(name))
    };
    let is_to_a_person =
        rest.first().is_some_and(is_person) || matches!(rest, [.., to, name] if to.is("to") && is_person(name));
    let updates_someone = fits("update").is_some() && rest.get(1).is_some_and(|with| with.is("with"));
    let addressed = is_to_a_person && (updates_someone || !FILING.starts(tokens));
    let bare =
        WRITING.starts(tokens) && rest.first()?.kind != Kind::Word && strip(skip(rest, 1), &[&OPENERS]).is_empty();
    // "Use it as the success message."
    let is_a_kind = |word: &Token| {
        word.kind == Kind::Word && !word.capitalised && !word.is_in(&DETERMINERS) && !word.is_in(&AUDIENCE)
    };
    let is_a_string = matches!(rest, [.., kind, message] if message.is("message") && is_a_kind(kind));
    if is_a_string || rest.iter().any(|token| token.is("from") || token.is("out")) {
        return None;
    }
    (addressed || bare || AUDIENCE.within(rest) || rest.iter().any(|token| token.role == Some(Role::Name)))
        .then_some(length)
}

/// Two neighbouring letters swapped, or one left out of a longer word.
fn is_slip(word: &str, verb: &str) -> bool {
    if verb.len() < 4 || word.bytes().next() != verb.bytes().next() {
        return false;
    }
    let swapped = word.len() == verb.len() && strsim::hamming(word, verb) == Ok(2);
    let dropped = verb.len() > 4 && word.len() + 1 == verb.len();
    (swapped || dropped) && strsim::osa_distance(word, verb) == 1
}

/// Whether any known verb starts here.
pub fn starts_with_verb(tokens: &[Token]) -> bool {
    CHORES.starts(tokens) || RUN.starts(tokens) || FAMILIES.iter().any(|(verbs, _)| verbs.starts(tokens))
}

/// Whether the words are a command, even with a verb that no list holds: "tail the logs".
pub fn is_command(tokens: &[Token]) -> bool {
    let takes_object = matches!(tokens, [verb, the, _, ..] if could_be_verb(verb) && the.is("the"));
    takes_object || starts_with_verb(tokens) || starts_with_verb(strip(tokens, &[&TOOLS]))
}

fn could_be_verb(word: &Token) -> bool {
    let is_inflected = ["s", "ed", "ing"].iter().any(|ending| word.text.ends_with(ending));
    let lists = [&EMPTY, &FINITE, &SUBJECTS, &ASKING, &CONDITION, &NEGATION, &FOLLOWERS, &OCCASIONS, &AWAY];
    word.kind == Kind::Word && !is_inflected && !lists.iter().any(|list| word.is_in(list))
}
