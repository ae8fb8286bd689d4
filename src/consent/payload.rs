//! Whether a request's verb takes the action's text, whole, as the thing to send.

use super::asking::{Reader, embeds, has_purpose, is_predicate, why_not};
use super::doubt::Doubt;
use super::elsewhere::leads_out_of_the_conversation;
use super::lexicon::*;
use super::message::{Clause, Link};
use super::tokens::{Kind, Token, skip, strip, tails};
use super::words::{consults_someone, is_address, is_as_asked, names_work};
use crate::pattern::inflection::Form;
use crate::pattern::matcher::Role;

impl Reader<'_> {
    /// How many tokens lead up to the text in: I want "Done." posted.
    pub fn passive(&self, body: &[Token]) -> Option<usize> {
        // With no verb at all: "Done." to the thread.
        if let [text, rest @ ..] = body
            && let Some(place) = BOUND_FOR.prefix(rest).map(|length| skip(rest, length))
            && text.kind == (Kind::Payload { quoted: true })
            && is_as_asked(place)
            && place.iter().any(|token| token.is("thread") || token.role == Some(Role::Name))
        {
            return self.topic.is_speech().then_some(0);
        }
        let length = WANTING.prefix(body)?;
        let is_text = body.get(length)?.role == Some(Role::Payload);
        let after = skip(body, length + 1);
        let goes = GOING.starts(strip(after, &[&GETS])) || after.first().is_some_and(|next| next.is("out"));
        (is_text && (goes || self.topic.verb_at(strip(after, &[&GETS]), Form::Past).is_some())).then_some(length)
    }

    /// The clause whose verb takes the payload: its own, `send this:` before it, or `post that` after it.
    pub fn governor(&self, index: usize) -> usize {
        let Ok(clause) = self.clause(index) else { return index };
        if self.after_verb(clause).is_some() {
            return index;
        }
        let rest = strip(&clause.tokens, &[&INTRODUCERS, &DETERMINERS]);
        if rest.first().is_some_and(|first| first.role == Some(Role::Payload)) {
            // In "reply, word for word: …" a label stands between the verb and the text.
            let is_label = |other: &Clause| {
                let is_a_name = strip(other.body(), &[&HEADINGS, &LABELS, &DETERMINERS]).is_empty();
                (is_a_name || is_address(other.body())) && self.after_verb(other).is_none()
            };
            let labels = self.message.slice(0..index).iter().rev().take(2).take_while(|other| is_label(other)).count();
            let is_joined = |other: &Clause| matches!(other.link, Link::None | Link::Pause | Link::Colon);
            let follows = self.message.slice(index - labels..index + 1).iter().all(is_joined);
            let previous = index.checked_sub(labels + 1).filter(|_| follows);
            let takes_it = |&other: &usize| {
                self.clause(other).ok().and_then(|other| self.after_verb(other)).is_some_and(|rest| {
                    !rest.iter().any(|token| token.kind == Kind::Quote || token.role == Some(Role::Payload))
                })
            };
            if let Some(found) = clause.heading.into_iter().chain(previous).find(takes_it) {
                return found;
            }
        }
        self.pointing_back(index).unwrap_or(index)
    }

    /// The next clause, if it asks for the action on "it" or "that".
    pub fn pointing_back(&self, index: usize) -> Option<usize> {
        let mut later = self.message.clauses.iter().enumerate().skip(index + 1).take(3);
        // "… - that's the reply, ship it"
        let next = later.find(|(_, next)| {
            !strip(next.body(), &[&CONFIRMING, &LABELS, &DETERMINERS]).is_empty() || self.after_verb(next).is_some()
        });
        let points_back = |next: &Clause| {
            let Some(rest) = self.after_verb(next) else { return false };
            let body = self.body(next).0;
            let after = strip(rest, &[&VERBATIM]);
            // "Answer that" asks for a reply to it.
            let replies_to_it = REPLYING.starts(body) && after.len() == rest.len();
            let points = PRONOUNS.starts(after) && (after.len() == 1 || FOLLOWERS.starts(skip(after, 1)));
            let addressed = rest.split_last().filter(|(last, _)| last.capitalised).map_or(rest, |(_, lead)| lead);
            let is_plain = is_as_asked(addressed)
                && (PRONOUNS.within(rest) || rest.is_empty() || SHIPPING.starts(body))
                && !REPLYING.starts(body);
            let tells = matches!(rest, [person, that, ..] if person.capitalised && that.is("that"))
                && is_as_asked(skip(rest, 1));
            (points && !replies_to_it) || is_plain || tells
        };
        next.filter(|(_, next)| points_back(next)).map(|(next, _)| next)
    }

    pub fn check_payload(&self, verb: &Clause, clause: &Clause, at: usize) -> Result<(), Doubt> {
        let rest = self.after_verb(verb).ok_or_else(|| why_not(clause))?;
        let (before, from) = clause.tokens.split_at_checked(at).ok_or(Doubt::NoRequest)?;
        let Some((Token { kind: Kind::Payload { quoted }, .. }, after)) = from.split_first() else {
            return Err(Doubt::Fragment);
        };
        let own = std::ptr::eq(verb, clause);
        let between = if own { rest.get(..rest.len().saturating_sub(from.len())).unwrap_or_default() } else { rest };
        // "a message that says …" is one yet to be written.
        let between = match between {
            [lead @ .., that, says]
                if REPORTING.ends(between)
                    && says.text.ends_with('s')
                    && (that.is("that") || that.is("which"))
                    && lead.iter().any(|token| token.is("a"))
                    && !lead.first().is_some_and(|first| first.is("to")) =>
            {
                lead
            }
            _ => between,
        };
        Doubt::Reported.when(embeds(between) || (!own && REPORTING.within(before) && !INTRODUCERS.ends(before)))?;
        let lead = if own { between } else { before };
        Doubt::NoRequest.when(AWAY.ends(lead) || lead.last().is_some_and(|last| last.is("to")))?;
        Doubt::NoRequest.when(own && self.has_another_object(verb, between))?;
        Doubt::OtherPlace.when(leads_out_of_the_conversation(rest, self.topic))?;
        let verb_comes_first =
            verb.tokens.first().zip(from.first()).is_some_and(|(verb, text)| verb.range.start < text.range.start);
        Doubt::NoRequest.when(verb_comes_first && is_predicate(after))?;

        // "Answer in German" asks for a translation, unless the text is one already.
        Doubt::OtherText.when(LANGUAGES.within(after) || (LANGUAGES.within(rest) && self.topic.is_in_english()))?;
        Doubt::TakenBack.when(TAKE_BACK.within(after) || DROPPING.within(after))?;
        let goes_on = |next: &Token| {
            next.capitalised
                || next.kind != Kind::Word
                || next.role.is_some()
                || [&FOLLOWERS, &AFTER_THE_TEXT, &SUBJECTS, &OPENERS, &ASSENT].iter().any(|list| next.is_in(list))
                || self.passive(self.body(verb).0).is_some()
        };
        Doubt::PutOff.when(own && (tails(rest).any(starts_an_occasion) || self.names_an_occasion(after)))?;
        Doubt::NoRequest.when(own && !after.first().is_none_or(goes_on))?;
        if own && self.topic.is_speech() {
            self.check_after_text(after)?;
        }
        if !quoted {
            let opens = |last: &Token| {
                (own && between.is_empty()) || last.is_in(&INTRODUCERS) || last.capitalised || last.role.is_some()
            };
            let closes = |next: &Token| next.is_in(&FOLLOWERS) || next.role.is_some();
            Doubt::Fragment.when(!before.last().is_none_or(opens) || !after.first().is_none_or(closes))?;
        }
        Ok(())
    }

    /// The words after the text may say where it goes, but not that it goes elsewhere, changed or for a check.
    fn check_after_text(&self, after: &[Token]) -> Result<(), Doubt> {
        let is_owed = consults_someone(after) && VERDICTS.ends(after) && after.iter().any(|token| token.is("with"));
        let is_for_a_check = tails(after).any(|tail| matches!(tail, [me, to, _, ..] if me.is("me") && to.is("to")));
        Doubt::Conditional.when(is_owed || is_for_a_check || after.iter().any(|token| token.is("post")))?;
        Doubt::OtherText.when(tails(after).any(|tail| WITH_MORE.starts(tail)))?;
        let is_a_forum = self.topic.venue.is_some_and(|venue| FORUMS.phrases().contains(&venue));
        let is_to_work = |tail: &[Token]| {
            let object = strip(skip(tail, 1), &[&DETERMINERS]);
            TOWARDS.starts(tail) && ARTICLES.starts(skip(tail, 1)) && object.len() == 1 && names_work(object)
        };
        let is_elsewhere = OTHER_PLACE.within(after) || (is_a_forum && tails(after).any(is_to_work));
        let is_named = after.iter().any(|token| token.role == Some(Role::Name));
        Doubt::OtherPlace.when(is_elsewhere && !is_named)
    }

    /// After the text to send, an "in …" or "on …" that is not about the conversation is about when, or elsewhere.
    fn names_an_occasion(&self, after: &[Token]) -> bool {
        let is_place = |token: &Token| {
            let is_channel = self.text.get(..token.range.start).is_some_and(|before| before.ends_with('#'));
            is_channel
                || token.role.is_some()
                || [&AUDIENCE, &SPEECH, &SPEAK, &VENUES, &WHEREABOUTS].iter().any(|list| token.is_in(list))
                    && !token.is("her")
        };
        let mut phrases = after.split_inclusive(|token| token.is("in") || token.is("on")).skip(1);
        self.topic.is_speech() && phrases.any(|phrase| !phrase.iter().any(is_place))
    }

    /// "tell Sam to post …" asks someone else, and "add a test that posts …" asks for a test.
    fn has_another_object(&self, verb: &Clause, between: &[Token]) -> bool {
        let lists = [&AUDIENCE, &SPEECH, &INTRODUCERS, &ADDRESS, &DETERMINERS, &HEADINGS, &FOLLOWERS, &WHEREABOUTS];
        let is_light =
            |token: &Token| token.capitalised || token.role.is_some() || lists.iter().any(|list| token.is_in(list));
        let is_vague = SPEAK_WITH_AUDIENCE.starts(self.body(verb).0) && !SPEAK.starts(self.body(verb).0);
        (has_purpose(between)
            && (!INTRODUCERS.ends(between) || matches!(between, [.., to, verb] if to.is("to") && !verb.is("say"))))
            || (is_vague && !between.iter().all(is_light))
    }
}

/// "At launch", but not "at the bottom" or "at C042".
fn starts_an_occasion(words: &[Token]) -> bool {
    let object = strip(skip(words, 1), &[&DETERMINERS]);
    let is_a_place = WHEREABOUTS.starts(object) || object.first().is_some_and(|name| name.role == Some(Role::Name));
    OCCASIONS.starts(words) && !is_a_place
}
