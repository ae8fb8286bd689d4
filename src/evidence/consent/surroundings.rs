//! Whether the clauses and sentences around a request hedge it, or make it someone else's.

use super::asking::{Reader, Voice, embeds, has_purpose};
use super::doubt::{Doubt, puts_off, unhedged};
use super::lexicon::*;
use super::message::{Clause, Link};
use super::take_back::waits;
use super::tokens::{Token, skip, strip, tails};
use super::topic::starts_with_verb;
use crate::pattern::matcher::Role;

/// How far back a sentence that frames the request is looked for, in clauses.
const PREFACE: usize = 40;

impl Reader<'_> {
    /// Fails when the clause or its surroundings hedge it.
    pub fn stands(&self, index: usize) -> Result<(), Doubt> {
        let clause = self.clause(index)?;
        let body = self.body(clause).0;
        unhedged(&unmatched(body))?;
        Doubt::NoRequest.when(body.iter().any(|token| token.is("myself") || token.is("ourselves")))?;
        if self.voice == Voice::User && clause.question {
            let sentence = self.message.slice(self.message.sentence_of(index));
            let is_polite = |clause: &Clause| POLITE.starts(strip(&clause.tokens, &[&OPENERS, &NODS, &ASSENT]));
            let polite = self.message.slice(self.message.sentence_of(index).start..index + 1).iter().any(is_polite);
            let is_tag = |last: &Clause| last.body().is_empty() && !last.tokens.iter().any(|token| token.is("right"));
            Doubt::Question.when(!polite && !sentence.last().is_some_and(is_tag))?;
        }
        self.check_headings(clause)?;
        self.check_earlier(index)?;
        self.check_later(index)?;
        self.check_preface(index)
    }

    /// What a colon introduces is the user's own request only under a plain heading, such as "two things:".
    fn check_headings(&self, clause: &Clause) -> Result<(), Doubt> {
        let mut next = clause.heading.filter(|_| self.voice == Voice::User);
        while let Some(index) = next {
            let heading = self.clause(index)?;
            let sentence = self.message.slice(self.message.sentence_of(index).start..index + 1);
            sentence.iter().try_for_each(|clause| unhedged(clause.body()))?;
            let rest = strip(heading.body(), &[&HEADINGS, &OPENERS, &HEADING_GLUE]);
            let plain = rest.iter().all(|token| {
                token.role == Some(Role::Name) || token.text.parse::<u8>().is_ok() || token.is_in(&AUDIENCE)
            });
            Doubt::Reported.when(!plain && self.after_verb(heading).is_none())?;
            next = heading.heading;
        }
        Ok(())
    }

    pub fn check_earlier(&self, index: usize) -> Result<(), Doubt> {
        let start = self.message.sentence_of(index).start;
        let mut following = self.clause(index)?;
        // In "I will commit and push" the first clause's subject, negation or purpose carries over.
        let mut carries = true;
        Doubt::Alternative.when(following.link == Link::Or)?;
        for earlier in self.message.slice(start..index).iter().rev().take(PREFACE) {
            let body = self.body(earlier).0;
            let restarts = self.body(following).0.len() < following.tokens.len();
            let joined = matches!(following.link, Link::And | Link::Then);
            Doubt::Conditional
                .when(CONDITION.starts(body) || (CONDITION.within(body) && following.link != Link::So))?;
            Doubt::Supposed.when(SUPPOSING.within(body) && following.link != Link::So)?;
            Doubt::Reported.when(REPORTING.ends(body) || ATTRIBUTION.starts(body))?;
            carries &= !matches!(following.link, Link::So | Link::But) && (joined || !restarts);
            if carries && !body.is_empty() {
                let own_request = POLITE.starts(&following.tokens)
                    || following.tokens.first().is_some_and(|first| first.is("please"));
                if joined && (following.link == Link::Then || !own_request) {
                    unhedged(body)?;
                    Doubt::Conditional.when(VERIFYING.starts(body) || consults_someone(body))?;
                    Doubt::NoRequest.when(!is_plain_command(body))?;
                }
                Doubt::NoRequest.when(INTENTIONS.within(body) || has_purpose(body))?;
                // A longer phrase that is neither a statement, a command nor an address probably says when.
                let is_address = body.iter().any(|token| token.role.is_some() || token.is_in(&AUDIENCE));
                let is_known = earlier.is_statement() || starts_with_verb(body) || NEGATION.within(body) || is_address;
                Doubt::Conditional.when(FINITE.starts(body) && !NEGATION.within(body) && !REMARKS.starts(body))?;
                Doubt::NoRequest.when(!is_known && body.len() > 3)?;
                carries = joined || is_plain_command(body);
            }
            let sets_a_time = puts_off(body)
                && !earlier.is_statement()
                && !body.iter().all(|token| token.is("wait") || token.is("no"));
            Doubt::PutOff.when(sets_a_time || REVIEW.within(body))?;
            following = earlier;
        }
        Ok(())
    }

    pub fn check_later(&self, index: usize) -> Result<(), Doubt> {
        let end = self.message.sentence_of(index).end;
        for later in self.message.slice(index + 1..end).iter().take(PREFACE) {
            let body = later.body();
            Doubt::Alternative.when(later.link == Link::Or)?;
            match later.link {
                Link::So => break,
                Link::But => {
                    Doubt::PutOff.when(puts_off(body) || later.tokens.iter().any(|token| token.is("first")))?;
                    Doubt::Conditional
                        .when([&CONDITION, &REVIEW, &VERIFYING].iter().any(|list| list.within(&later.tokens)))?;
                }
                Link::And | Link::Then => {
                    let reports_back = REPORT_BACK.starts(body) || later.is_statement() && SUBJECTS.starts(body);
                    Doubt::Conditional.when(CONDITION.within(body) && !CONDITION.starts(body) && !reports_back)?;
                    if reports_back || CONDITION.starts(body) {
                        break;
                    }
                }
                _ => {
                    let body = if body.first().is_some_and(|first| first.is("only")) { skip(body, 1) } else { body };
                    Doubt::Conditional.when(CONDITION.starts(body))?;
                    Doubt::Reported.when(ATTRIBUTION.starts(body) || (REPORTING.ends(body) && body.len() <= 4))?;
                    Doubt::Supposed.when(SUPPOSING.starts(body))?;
                    Doubt::PutOff.when(puts_off(body) && !later.is_statement() && !starts_with_verb(body))?;
                }
            }
        }
        Ok(())
    }

    /// Earlier sentences: "Don't do any of this yet.", or "Wait for my go." before "Then push."
    fn check_preface(&self, index: usize) -> Result<(), Doubt> {
        let start = self.message.sentence_of(index).start;
        let Some(last) = start.checked_sub(1).filter(|_| self.voice == Voice::User) else { return Ok(()) };
        for earlier in self.message.slice(start.saturating_sub(PREFACE)..start) {
            let tokens = &earlier.tokens;
            Doubt::Supposed.when(FRAMING.within(tokens))?;
            let is_ours = self.topic.is_mentioned(tokens) || tokens.iter().filter(|token| token.is("do")).count() > 1;
            Doubt::Negated.when(NEGATION.within(tokens) && FORWARD.within(tokens) && is_ours)?;
        }
        let previous = self.message.slice(self.message.sentence_of(last));
        let first = self.clause(start)?;
        let follows_on = first.link == Link::Then
            || first.tokens.first().is_some_and(|first| {
                self.text.get(first.range.clone()).is_some_and(|word| word.to_lowercase().starts_with("after"))
            });
        for clause in previous {
            let body = clause.body();
            Doubt::PutOff.when(body.len() > 1 && waits(body, self.topic))?;
            Doubt::Conditional.when(previous.len() == 1 && CONDITION.starts(body) && !clause.question)?;
            let comes_first =
                REVIEW.within(body) || VERIFYING.starts(body) || INTENTIONS.within(body) || puts_off(body);
            Doubt::Conditional.when(follows_on && (comes_first || consults_someone(body)))?;
            Doubt::Conditional.when(first.link == Link::Then && clause.question && !POLITE.starts(&clause.tokens))?;
        }
        Ok(())
    }
}

/// The policy's own wording and the place's names are not the user's hedges, unless they negate.
fn unmatched(tokens: &[Token]) -> Vec<Token> {
    // A regex such as `push.*main` covers words that it did not choose, so only a match's ends are its own.
    let is_inner = |at: usize| {
        let is_wording =
            |at: Option<usize>| at.and_then(|at| tokens.get(at)).is_some_and(|token| token.role == Some(Role::Wording));
        is_wording(at.checked_sub(1)) && is_wording(Some(at + 1))
    };
    let blank = |(at, token): (usize, &Token)| {
        let own = token.role.is_some() && !token.is_in(&NEGATION) && !is_inner(at);
        Token { text: if own { String::new() } else { token.text.clone() }, ..token.clone() }
    };
    tokens.iter().enumerate().map(blank).collect()
}

/// "fix the lint", but not "write a script that lints" or "explain how to lint".
fn is_plain_command(body: &[Token]) -> bool {
    starts_with_verb(strip(body, &[&TOOLS])) && !embeds(skip(body, 1)) && !has_purpose(body) && !CAUSING.starts(body)
}

/// "clear it with Amara"
fn consults_someone(tokens: &[Token]) -> bool {
    let leads_to_person = |token: &Token| matches!(token.text.as_str(), "from" | "with" | "by" | "past");
    tails(tokens).any(|tail| matches!(tail, [word, person, ..] if leads_to_person(word) && person.capitalised))
}
