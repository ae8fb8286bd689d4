//! Clauses that speak of the action itself.

use super::super::lexicon::*;
use super::super::message::{Clause, Link};
use super::super::tokens::{Kind, Token, skip, strip, tails};
use super::super::topic::{Topic, is_command};
use super::super::words::{is_as_asked, objects};
use super::{Reading, Stance};
use crate::pattern::inflection::Form;
use crate::pattern::matcher::Role;

impl Reading<'_> {
    pub(super) fn names_the_action(&self) -> bool {
        let is_a_retry = !self.answers_an_offer && RETRIES.within(self.words) && !ARTICLES.within(self.words);
        is_a_retry || self.topic.is_named(self.words, self.answers_an_offer)
    }

    /// The action's verb or a retry, with nothing new after it.
    pub(super) fn urges(&self) -> bool {
        let body = self.body;
        // "Stop" is never taken for a nudge, even when the action is to stop something.
        let own = self.topic.verb_at(body, Form::Base).filter(|_| !STOPPING.starts(body));
        let general = GO.prefix(body).filter(|_| !CHOOSING.starts(body));
        let verb = [own, general, RETRYING.prefix(body)].into_iter().max().flatten();
        let says_go = GO_AHEAD.ends(self.words) && body.is_empty() && self.rest.is_empty() && !self.answers_an_offer;
        let is_polite = RETRYING.starts(self.words) || POLITE.starts(strip(self.words, &[&OPENERS, &NODS]));
        // "Let it bake, then tell them" puts it off.
        let follows_content = self.previous.is_some_and(|previous| !previous.body().is_empty());
        let comes_later = self.clause.link == Link::Then && follows_content && !self.continues_request;
        let is_a_nudge = says_go || verb.is_some_and(|length| is_as_asked(skip(body, length)));
        is_a_nudge && !comes_later && (is_polite || !self.clause.question)
    }

    /// "Did you post it?", "it didn't go through".
    pub(super) fn checks_on_it(&self) -> bool {
        let is_relieved = self.rest.first().is_some_and(|next| RELIEF.starts(&next.tokens));
        let unsent = strip(self.body, &[&UNSENT]);
        let is_unsent = PAST_NEGATION.prefix(unsent).map(|length| skip(unsent, length)).is_some_and(|verb| {
            GOING.starts(verb) || [Form::Base, Form::Past].iter().any(|&form| self.topic.verb_at(verb, form).is_some())
        });
        (is_unsent && !self.clause.question && !is_relieved)
            || (NUDGES.starts(self.body) && (self.topic.is_mentioned(self.words) || GOING.within(self.words)))
    }

    /// "Don't add anything to it", "keep it as I wrote it".
    pub(super) fn keeps_the_text(&self) -> bool {
        let change = DO_NOT.prefix(self.body).map(|length| skip(self.body, length));
        // "Don't add it" may be about adding the text to the thread.
        let spares = change.is_some_and(|change| {
            let adds = change.first().is_some_and(|verb| verb.is("add") || verb.is("tag"));
            FRILLS.starts(change) || (adds && !PRONOUNS.starts(skip(change, 1)))
        });
        let keeps = (self.has("keep") || (self.has("leave") && self.answers_an_offer)) && AS_IT_IS.within(self.words);
        self.topic.is_speech() && (spares || keeps) && !self.has_any(&[&CONDITION, &DELAY, &AUDIENCE])
    }

    pub(super) fn about_the_action(&self) -> Stance {
        let only_confirms = self.clause.link != Link::And && self.is_made_of(&[&AS_ASKED, &ONLY, &ASSENT, &CONFIRMING]);
        let verb = self.topic.verb_at(self.body, Form::Base).filter(|_| !self.clause.is_statement());
        if only_confirms || self.asks_for_a_report() {
            Stance::Filler
        } else if self.cannot_use_the_service() {
            Stance::Unclear
        } else if objects(self.words, self.topic) || self.leaves_nothing_to_do() {
            Stance::Against
        } else {
            verb.map_or(Stance::Unclear, |length| self.about_another_request(skip(self.body, length)))
        }
    }

    /// "I can't get Slack to open."
    fn cannot_use_the_service(&self) -> bool {
        let others: Vec<Token> = self.words.iter().filter(|token| !token.is_in(&VENUES)).cloned().collect();
        FIRST_PERSON.starts(self.body)
            && NEGATION.within(self.words)
            && !self.has_any(&[&WISHES, &OWN_HAND])
            && !self.topic.is_named(&others, false)
    }

    /// "Noor just replied", "Kim will answer", "anywhere but there".
    fn leaves_nothing_to_do(&self) -> bool {
        let is_past = |tail: &[Token]| {
            let only_spoke = tail.first().is_some_and(|verb| verb.is("said") || verb.is("asked"));
            self.topic.verb_at(tail, Form::Past).is_some() && !only_spoke
        };
        let is_done = !self.clause.question && !is_command(self.body) && tails(skip(self.body, 1)).any(is_past);
        let names_the_place = self.words.iter().any(|token| token.role == Some(Role::Name));
        let is_excepted = self.clause.link == Link::But && names_the_place && is_as_asked(self.words);
        // The text is masked, and "never mind" could be both the text and the user's next words.
        let is_masked = matches!(self.words, [only] if only.kind == Kind::Payload { quoted: false });
        is_done || is_excepted || is_masked || falls_to_someone_else(self.clause, self.topic)
    }

    /// The action's verb with another object is either one more request, or takes the first one's place.
    fn about_another_request(&self, object: &[Token]) -> Stance {
        let has_text = object.iter().any(|token| token.kind == Kind::Quote);
        let is_one_more = match self.clause.link {
            Link::And => true,
            Link::Then if has_text || self.continues_request => true,
            _ => self.is_added,
        };
        // A person's name may be one more way to say the same place.
        let is_person = |token: &Token| token.capitalised && token.text.chars().all(char::is_alphabetic);
        let may_be_the_same = object.iter().any(|token| matches!(token.role, Some(Role::Name | Role::Payload)))
            || object.iter().all(|token| token.is_in(&AS_ASKED) || is_person(token));
        let corrects =
            CORRECTING.starts(self.words) || self.previous.is_some_and(|previous| CORRECTING.ends(&previous.tokens));
        let is_for_a_case = self.previous.is_some_and(|previous| CONDITION.starts(previous.body()));
        let replaces = !may_be_the_same && (corrects || has_text || PRONOUNS.starts(object) || !is_for_a_case);
        match (is_one_more, replaces) {
            (true, _) => Stance::Aside,
            (false, true) => Stance::Against,
            (false, false) => Stance::Unclear,
        }
    }
}

/// "Kim is going to answer her."
pub fn falls_to_someone_else(clause: &Clause, topic: &Topic) -> bool {
    let body = clause.body();
    let will_act = |tail: &[Token]| {
        FUTURE.prefix(tail).is_some_and(|length| topic.verb_at(skip(tail, length), Form::Base).is_some())
    };
    let is_someone = !body.first().is_some_and(|subject| subject.is("you") || subject.is_in(&PRONOUNS));
    !clause.question && is_someone && !CONDITION.within(body) && tails(skip(body, 1)).any(will_act)
}
