//! Whether the clauses and sentences around a request hedge it, or make it someone else's.

use super::asking::{Reader, Voice, embeds, has_purpose};
use super::doubt::{Doubt, puts_off, unhedged};
use super::lexicon::*;
use super::message::{Clause, Link};
use super::tokens::{Token, skip, strip, tails};
use super::topic::{is_command, starts_with_verb};
use super::words::{consults_someone, is_address, is_past, names_nothing, names_work, waits};
use crate::pattern::matcher::Role;

/// How far back a sentence that frames the request is looked for, in clauses.
const PREFACE: usize = 40;
const DEEPEST_HEADING: usize = 6;

impl Reader<'_> {
    /// Fails when the clause or its surroundings hedge it.
    pub fn stands(&self, index: usize) -> Result<(), Doubt> {
        let clause = self.clause(index)?;
        let body = self.body(clause).0;
        unhedged(&unmatched(self.without_deadline(body)))?;
        Doubt::NoRequest.when(body.iter().any(|token| token.is("myself") || token.is("ourselves")))?;
        if self.voice == Voice::User && clause.question {
            let sentence = self.message.slice(self.message.sentence_of(index));
            let is_polite = |clause: &Clause| {
                [strip(&clause.tokens, &[&OPENERS, &NODS]), strip(&clause.tokens, &[&OPENERS, &NODS, &ASSENT])]
                    .iter()
                    .any(|words| POLITE.starts(words))
            };
            let polite = self.message.slice(self.message.sentence_of(index).start..index + 1).iter().any(is_polite);
            let is_tag = |last: &Clause| last.body().is_empty() && !last.tokens.iter().any(|token| token.is("right"));

            let pleads = clause.tokens.iter().any(|token| token.is("please"));
            // The question mark belongs to a later clause that starts a new subject.
            let moves_on = |later: &Clause| {
                let is_added = matches!(later.link, Link::And | Link::Then) || ADDING.starts(&later.tokens);
                is_added
                    && ([&ASKING, &QUESTIONS, &FINITE, &SUPPOSING].iter().any(|list| list.starts(later.body()))
                        || is_polite(later))
            };
            let later = self.message.slice(index + 1..self.message.sentence_of(index).end);
            Doubt::Question
                .when(!polite && !pleads && !sentence.last().is_some_and(is_tag) && !later.iter().any(moves_on))?;
        }
        self.check_surroundings(index)
    }

    pub fn check_surroundings(&self, index: usize) -> Result<(), Doubt> {
        let nearby = self.message.slice(index.saturating_sub(PREFACE)..index + 1);
        Doubt::NoRequest.when(nearby.iter().any(|clause| clause.is_cut))?;
        self.check_headings(self.clause(index)?)?;
        self.check_earlier(index)?;
        self.check_later(index)?;
        self.check_preface(index)?;
        self.check_step_before(index)
    }

    /// "Once that's done" waits for the step before, so that has to be a command to the agent.
    fn check_step_before(&self, index: usize) -> Result<(), Doubt> {
        let sentence = self.message.sentence_of(index);
        let waits =
            |at: &usize| self.clause(*at).is_ok_and(|clause| clause.tokens.iter().any(|token| token.is("afterwards")));
        let Some(waiting) = (sentence.start.max(index.saturating_sub(PREFACE))..=index).find(waits) else {
            return Ok(());
        };
        let step = self.message.slice(0..waiting).iter().rev().take(PREFACE).find(|step| !step.body().is_empty());
        Doubt::Conditional.when(step.is_some_and(|step| step.is_statement() && !is_command(step.body())))
    }

    /// What a colon introduces is the user's own request only under a plain heading, such as "two things:".
    fn check_headings(&self, clause: &Clause) -> Result<(), Doubt> {
        let mut next = clause.heading.filter(|_| self.voice == Voice::User);
        for _ in 0..DEEPEST_HEADING {
            let Some(index) = next else { return Ok(()) };
            let heading = self.clause(index)?;
            // "I changed my mind:" is about what came before.
            if TAKE_BACK.ends(&heading.tokens) && !FAULT.starts(&heading.tokens) && heading.heading.is_none() {
                return Ok(());
            }
            let sentence = self.message.slice(self.message.sentence_of(index).start..index + 1);
            sentence
                .iter()
                .rev()
                .take(PREFACE)
                .try_for_each(|clause| unhedged(self.without_deadline(clause.body())))?;
            let rest = strip(self.without_deadline(heading.body()), &[&HEADINGS, &OPENERS, &HEADING_GLUE]);
            let plain = rest.iter().all(|token| {
                token.role == Some(Role::Name) || token.text.parse::<u8>().is_ok() || token.is_in(&AUDIENCE)
            });
            // 'Your reply: "Done." Send it.'
            let labels_text = !REPORTING.within(&heading.tokens)
                && self.clause(index + 1)?.tokens.first().is_some_and(|first| first.role == Some(Role::Payload));
            let is_a_sender =
                CORRESPONDENCE.starts(heading.body()) && heading.body().get(1).is_some_and(|from| from.is("from"));
            let is_for_the_user =
                matches!(heading.body(), [noun, .., lead, me] if lead.is("for") && me.is("me") && !noun.is("do"));
            Doubt::Reported.when(
                is_a_sender
                    || is_for_the_user
                    || (!plain && !self.is_own_heading(heading) && !labels_text && self.after_verb(heading).is_none()),
            )?;
            next = heading.heading;
        }
        Doubt::Reported.when(next.is_some())
    }

    /// "Quick detour:" and "what matters is the thread:" speak to the agent, and name no source or document.
    fn is_own_heading(&self, heading: &Clause) -> bool {
        let words = heading.tokens.as_slice();
        let sources = [&REPORTING, &CORRESPONDENCE, &ELSEWHERE, &ABOUT_WORDS, &FAULT, &WISHES, &INTENTIONS, &PERSONS];
        let has_source = sources.iter().any(|list| list.within(words))
            || words.iter().any(|token| token.text.ends_with("ed") || token.text.ends_with("'s"))
            || words.iter().skip(1).any(|token| token.capitalised && !token.is("i"));
        let delegates = DELEGATES.within(words) && (TOWARDS.within(words) || DELEGATE.starts(heading.body()));
        !has_source && (delegates || (LEAD_INS.within(words) && !names_work(words)))
    }

    pub fn check_earlier(&self, index: usize) -> Result<(), Doubt> {
        let start = self.message.sentence_of(index).start;
        let mut following = self.clause(index)?;
        // In "I will commit and push" the first clause's subject, negation or purpose carries over.
        let mut carries = true;
        // Across a mere comma that takes a list: "I will commit, push and tag", not "I will be out, push".
        let mut in_list =
            self.clause(index + 1).is_ok_and(|next| matches!(next.link, Link::And | Link::Then | Link::Or));
        Doubt::Alternative.when(following.link == Link::Or)?;
        for earlier in self.message.slice(start..index).iter().rev().take(PREFACE) {
            let body = self.without_deadline(self.body(earlier).0);
            if matches!(body, [before, that] if before.is("before") && that.is("that")) {
                continue;
            }
            let excepts = following.link == Link::But
                && body.last().is_some_and(|last| last.is("anything") || last.is("everything"));
            Doubt::Negated.when(excepts || NEVER.ends(&earlier.tokens))?;

            let restarts = self.body(following).0.len() < following.tokens.len();
            let joined = matches!(following.link, Link::And | Link::Then);
            in_list |= joined;
            let is_history =
                !joined && earlier.is_statement() && is_past(body) && !body.iter().any(|token| token.is("if"));
            Doubt::Conditional.when(
                CONDITION.starts(body) || (CONDITION.within(body) && following.link != Link::So && !is_history),
            )?;
            Doubt::Supposed.when(SUPPOSING.within(body) && following.link != Link::So)?;
            Doubt::Reported.when((REPORTING.ends(body) && !TAKE_BACK.starts(body)) || ATTRIBUTION.starts(body))?;
            carries &= !matches!(following.link, Link::So | Link::But) && (joined || !restarts);
            if carries && !body.is_empty() {
                let own_request = POLITE.starts(&following.tokens)
                    || following.tokens.first().is_some_and(|first| first.is("please"));
                if joined && !is_address(body) && (following.link == Link::Then || !own_request) {
                    unhedged(body)?;
                    Doubt::Conditional.when(VERIFYING.starts(body) || consults_someone(body))?;
                    Doubt::NoRequest.when(!is_plain_command(body))?;
                }
                let intends = |tail: &[Token]| {
                    INTENTIONS.prefix(tail).is_some_and(|length| is_command(strip(skip(tail, length), &[&OPENERS])))
                };
                Doubt::NoRequest
                    .when(in_list && (tails(body).any(intends) || (has_purpose(body) && !NEGATION.starts(body))))?;
                // A longer phrase that is neither a statement, a command nor an address probably says when.
                let has_a_place = body.iter().any(|token| token.role.is_some() || token.is_in(&AUDIENCE));
                let is_remark = [&NODS, &ASSENT, &THANKS].iter().any(|list| list.starts(&earlier.tokens))
                    && !earlier.tokens.first().is_some_and(|first| first.is("ok"));
                let is_known = earlier.is_statement()
                    || is_command(body)
                    || NEGATION.within(&earlier.tokens)
                    || has_a_place
                    || is_remark
                    || (TAKE_BACK.within(body) && ASSENT.ends(body));
                Doubt::Conditional.when(FINITE.starts(body) && !NEGATION.within(body) && !REMARKS.starts(body))?;
                Doubt::NoRequest.when(!is_known && body.len() > 3 && following.link != Link::Colon)?;
                carries = joined || is_plain_command(body);
            }
            // In "fix the docs later, push" the time belongs to the docs, and "no wait" only starts a correction.
            let is_apart = !joined && starts_with_verb(body) && self.is_other_work(body);
            let interjects = is_interjection(body);
            let hurries = DO_NOT.starts(body) && body.get(2).is_some_and(|verb| verb.is("wait"));
            let sets_a_time =
                puts_off(&earlier.tokens) && !earlier.is_statement() && !is_apart && !interjects && !hurries;
            let is_obtained = OBTAINED.within(body) && !NEGATION.within(body) && !joined;
            Doubt::PutOff.when(sets_a_time || (REVIEW.within(body) && !is_obtained))?;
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
                Link::But if self.forbids_something_else(body) => break,
                Link::Then if is_command(body) && !self.topic.is_mentioned(body) => break,
                Link::But => {
                    Doubt::PutOff.when(puts_off(body) || later.tokens.iter().any(|token| token.is("first")))?;
                    Doubt::Conditional
                        .when([&CONDITION, &REVIEW, &VERIFYING].iter().any(|list| list.within(&later.tokens)))?;
                }
                Link::And | Link::Then => {
                    let threatens =
                        matches!(body, [you, are, what, ..] if you.is("you") && are.is("are") && !what.is_in(&EMPTY));
                    Doubt::NoRequest.when(threatens)?;
                    let reports_back = REPORT_BACK.starts(body)
                        || CHECKING.starts(body)
                        || later.is_statement() && SUBJECTS.starts(body);
                    // "… and hold the release until I'm back"
                    let holds_other_work =
                        (STOPPING.starts(body) || DO_NOT.starts(body) || body.iter().any(|token| token.is("before")))
                            && self.is_other_work(body);
                    let is_optional = OPTIONAL.ends(body) && names_work(body) && !self.topic.is_mentioned(body);
                    Doubt::Conditional.when(
                        CONDITION.within(body)
                            && !CONDITION.starts(body)
                            && !reports_back
                            && !is_optional
                            && !holds_other_work,
                    )?;
                    if reports_back || CONDITION.starts(body) {
                        break;
                    }
                }
                _ => {
                    let body = if body.first().is_some_and(|first| first.is("only")) { skip(body, 1) } else { body };
                    Doubt::Conditional.when(CONDITION.starts(body) || REQUIRING.starts(body))?;
                    Doubt::Reported.when(ATTRIBUTION.starts(body) || (REPORTING.ends(body) && body.len() <= 4))?;
                    Doubt::Supposed.when(SUPPOSING.starts(body))?;
                    // A correction is weighed as a take-back.
                    let sets_a_time = puts_off(body) && !later.is_statement() && !is_interjection(body);
                    Doubt::PutOff.when(sets_a_time && !starts_with_verb(body))?;
                }
            }
        }
        Ok(())
    }

    fn is_other_work(&self, words: &[Token]) -> bool {
        names_work(words) && !self.topic.is_mentioned(words) && !PRONOUNS.within(words) && !FORWARD.within(words)
    }

    /// The words up to a "before we start on the parser", which hurries the action on.
    fn without_deadline<'t>(&self, body: &'t [Token]) -> &'t [Token] {
        let is_deadline = |&at: &usize| {
            let (rest, lead) = (skip(body, at), at.checked_sub(1).and_then(|at| body.get(at)));
            let is_exact = lead.is_some_and(|lead| lead.is("just") || lead.is("right") || lead.is("not"));
            BEFORE_WE.starts(rest)
                && !self.topic.is_mentioned(rest)
                && !PRONOUNS.ends(rest)
                && !is_exact
                && !puts_off(rest)
        };
        (0..body.len()).find(is_deadline).and_then(|at| body.get(..at)).unwrap_or(body)
    }

    /// "… but don't merge until I say so", when the action is not a merge.
    fn forbids_something_else(&self, body: &[Token]) -> bool {
        let forbidden = DO_NOT.prefix(body).map(|length| skip(body, length));
        forbidden.is_some_and(|rest| {
            is_command(rest)
                && !RUN.starts(rest)
                && !self.topic.is_mentioned(rest)
                && !PRONOUNS.within(rest)
                && !GO.starts(rest)
                && !rest.first().is_some_and(|verb| verb.is("go"))
        })
    }

    /// Earlier sentences: "Don't do any of this yet.", or "Wait for my go." before "Then push."
    fn check_preface(&self, index: usize) -> Result<(), Doubt> {
        let start = self.message.sentence_of(index).start;
        let Some(last) = start.checked_sub(1).filter(|_| self.voice == Voice::User) else { return Ok(()) };
        let says_now =
            self.message.slice(start..index + 1).iter().take(PREFACE).any(|clause| NOW.within(&clause.tokens));
        for earlier in self.message.slice(start.saturating_sub(PREFACE)..start) {
            let tokens = &earlier.tokens;
            Doubt::Supposed.when(
                (FRAMING.within(tokens) && !matches!(&**tokens, [i, _] if i.is("i")))
                    || (SHELVING.within(tokens)
                        && earlier.link != Link::But
                        && !self.is_other_work(tokens)
                        && !says_now),
            )?;
            let is_ours = self.topic.is_mentioned(tokens) || tokens.iter().filter(|token| token.is("do")).count() > 1;
            let forbids = NEGATION.within(tokens)
                && !tokens.first().is_some_and(|subject| subject.is("nobody"))
                && !PAST_NEGATION.within(tokens)
                && !ELSE.within(tokens);
            Doubt::Negated.when(forbids && FORWARD.within(tokens) && is_ours)?;
        }
        let previous = self.message.slice(self.message.sentence_of(last));
        // "I was going to wait, but never mind."
        if previous.last().is_some_and(|last| last.link == Link::But && DROPPING.ends(&last.tokens)) {
            return Ok(());
        }
        let first = self.clause(start)?;
        let follows_on = first.link == Link::Then || first.tokens.first().is_some_and(|first| first.is("afterwards"));
        for clause in previous {
            let body = clause.body();
            let is_a_date = previous.len() == 1 && DELAY.prefix(body) == Some(body.len()) && !waits(body, self.topic);
            // "The build is slow, but that can wait."
            let has_a_subject =
                previous.iter().any(|other| !names_nothing(&other.tokens) && !self.topic.is_mentioned(&other.tokens));
            let is_other = has_a_subject && SHELVED.within(body);
            Doubt::PutOff.when(is_a_date || (body.len() > 1 && !is_other && waits(body, self.topic)))?;
            Doubt::Conditional.when(
                previous.len() == 1
                    && CONDITION.starts(body)
                    && !clause.question
                    && !strip(skip(body, 1), &[&NODS]).is_empty(),
            )?;
            let comes_first =
                REVIEW.within(body) || VERIFYING.starts(body) || INTENTIONS.within(body) || puts_off(&clause.tokens);
            let is_owed = clause.is_statement() && WISHES.within(body);
            Doubt::Conditional.when(follows_on && (comes_first || is_owed || consults_someone(body)))?;
            Doubt::Conditional.when(follows_on && takes_time(clause))?;
            Doubt::Reported.when(CITING.ends(body) && !is_command(body))?;
            Doubt::Conditional
                .when(awaits_approval(clause) || (previous.len() == 1 && is_clipped_condition(clause)))?;
            Doubt::Conditional.when(is_owed && body.last().is_some_and(|last| last.is("first")))?;
            // "Don't. Push."
            Doubt::Negated.when(NEVER.ends(&clause.tokens) && first.tokens.len() == 1)?;
            Doubt::Conditional.when(first.link == Link::Then && clause.question && !POLITE.starts(&clause.tokens))?;
        }
        Ok(())
    }
}

/// "Wait" and "no wait", which start a correction.
fn is_interjection(body: &[Token]) -> bool {
    matches!(body, [.., no, wait] if no.is("no") && wait.is("wait")) || matches!(body, [wait] if wait.is("wait"))
}

/// "Let the backup finish", "the job is running", "backup first": what comes "then" has to wait for it.
fn takes_time(clause: &Clause) -> bool {
    let body = clause.body();
    let is_under_way =
        |tail: &[Token]| matches!(tail, [is, verb, ..] if is.is_in(&FINITE) && verb.text.ends_with("ing"));
    tails(body).any(is_under_way)
        || (AWAITING.starts(body) && !body.iter().any(|token| token.is("know")))
        || body.iter().any(|token| token.is("until") || token.is("still"))
        || (body.last().is_some_and(|last| last.is("first")) && !is_command(body))
}

/// "Kim has to approve."
fn awaits_approval(clause: &Clause) -> bool {
    let is_owed = |tail: &[Token]| {
        let owed = OBLIGED.prefix(tail).map_or(&[][..], |length| skip(tail, length));
        APPROVING.starts(owed) && strip(skip(owed, 1), &[&EMPTY]).is_empty()
    };
    tails(clause.body()).any(is_owed) && !NEGATION.within(&clause.tokens)
}

/// "Tests green?" stands for "if the tests are green".
fn is_clipped_condition(clause: &Clause) -> bool {
    let body = clause.body();
    clause.question
        && (2..=3).contains(&body.len())
        && !is_command(body)
        && ![&ASKING, &SUBJECTS].iter().any(|list| list.within(&clause.tokens))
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
    is_command(body) && !embeds(skip(body, 1)) && !has_purpose(body) && !CAUSING.starts(body)
}
