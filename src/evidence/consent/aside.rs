//! Whether a clause that does not name the action has a subject of its own, or objects to the action all the same.

use super::doubt::puts_off;
use super::lexicon::*;
use super::message::Link;
use super::stance::{NEARBY, Reading, Stance};
use super::tokens::{Token, skip, strip, tails};
use super::topic::is_command;
use super::words::{is_setback, is_small_talk, names_nothing, names_work, objects, points_back};

impl Reading<'_> {
    pub fn about_something(&self) -> Stance {
        if self.is_condition() || self.comes_first() || self.objects_obliquely() {
            Stance::Against
        } else if strip(self.words, &[&OPENERS, &ASSENT, &NODS, &THANKS, &PRAISE, &EMPTY, &COMPLIMENTS]).is_empty() {
            Stance::Filler
        } else if self.has_own_subject() {
            Stance::Aside
        } else {
            Stance::Unclear
        }
    }

    /// The words from the verb on, if they tell the agent to do or to leave something.
    fn task(&self) -> Option<&[Token]> {
        let body = self.body();
        let task = strip(body, &[&DO_NOT, &NEGATION, &MAIN_CLAUSE, &WAIVERS, &ONLY, &DROPPING]);
        let forbids = task.len() < body.len() && names_work(task);
        (is_command(task) || STOPPING.starts(task) || forbids).then_some(task)
    }

    /// Bad news in the words of the text to send, or a change to one of them.
    pub fn disputes_the_text(&self) -> bool {
        let is_bad_news = self.task().is_none() && (is_setback(self.words) || FAULT.within(self.words));
        (is_bad_news || CHANGE.starts(self.body())) && self.topic.is_echoed(self.words)
    }

    /// An objection that does not name the action: "hold that until CI is green", "the date is off", "after Easter".
    fn objects_obliquely(&self) -> bool {
        let (words, body, topic) = (self.words, self.body(), self.topic);
        let retracts = RETRACTING.starts(body)
            && PRONOUNS.starts(skip(body, 1))
            && strip(skip(body, 1), &[&EMPTY, &RETRACTED, &DELAY]).is_empty();

        let faults_a_detail =
            PARTICULARS.starts(strip(body, &[&DETERMINERS])) && (is_setback(words) || FAULT.within(words));
        let edits = topic.is_speech() && (AMENDING.starts(body) || faults_a_detail);
        // In "he reported it at 7am" the pronoun is more likely something else.
        let verb = strip(body, &[&DO_NOT, &NEGATION, &MAIN_CLAUSE, &INTENTIONS, &SUBJECTS, &OBLIGED, &FINITE]);
        let handles_it =
            [&PRONOUNS, &STOPPING, &RETRACTING, &CHANGE, &RUN, &HANDLING].iter().any(|list| list.starts(verb));
        let is_about_it = points_back(words)
            && !KEEPING_ON.starts(verb)
            && (handles_it
                || REVIEW.within(words)
                || !(self.clause.is_statement() || is_command(verb) || NEGATION.starts(body)));
        let is_bare = !names_work(words) && !ELSE.within(words) && !is_small_talk(words) && !REPORT_BACK.starts(body);
        // Only a fragment sets a time: "next week", but not "they have been waiting for weeks".
        let sets_a_time =
            !self.clause.is_statement() && self.task().is_none() && (puts_off(words) || DROPPING.within(words));
        let interferes = [&REVIEW, &OWN_HAND, &OVERTAKING].iter().any(|list| list.within(words));
        retracts
            || (is_about_it && !REPORT_BACK.starts(body) && objects(words, topic))
            || (!self.is_added && (edits || (is_bare && (sets_a_time || interferes))))
    }

    fn has_own_subject(&self) -> bool {
        let (words, body, topic) = (self.words, self.body(), self.topic);
        let has_work = names_work(words);
        let is_reassured = REASSURING.starts(&self.clause.tokens);
        // "Just the tests" leaves the action out.
        let narrows = matches!(words, [just, the, ..] if just.is_in(&ONLY) && the.is("the"))
            || words.get(1).is_some_and(|only| only.is("only") && !self.clause.is_statement() && self.task().is_none());
        let ends_in_it = words.last().is_some_and(|last| last.is("it"));
        let asks = self.clause.question || ASKING.starts(body) || QUESTIONS.starts(body);
        if REPORT_BACK.starts(body) || (asks && is_small_talk(words)) {
            true
        } else if asks && self.task().is_none() {
            // "Didn't legal say no?" and "has Kim approved?" are objections in the form of a question.
            let doubts = [&NEGATION, &REPORTING, &DOUBTING].iter().any(|list| list.within(words));
            !topic.is_echoed(words) && (has_work || self.is_added || !(doubts || points_back(words)))
        } else if points_back(words) || narrows || (topic.is_speech() && MENTIONING.starts(body)) {
            false
        } else if self.is_added || (is_reassured && has_work) || is_small_talk(words) {
            true
        } else if let Some(task) = self.task() {
            let embellishes =
                topic.is_speech() && EMBELLISHING.starts(task) && (IN_THE_TEXT.ends(task) || ends_in_it || !has_work);
            let is_next = matches!(self.clause.link, Link::And | Link::Then);
            // "Use the other branch" and "just file it" may be in place of the action.
            let may_replace = !is_next
                && task.len() == body.len()
                && (CHOOSING.starts(task)
                    || points_back(skip(task, 1))
                    || (!topic.is_speech() && SUGGESTING.starts(words)));
            !embellishes
                && !may_replace
                && (has_work
                    || ROUTINE.starts(task)
                    || (!topic.is_speech() && topic.is_known() && (SPEAK.starts(task) || VENUES.within(task)))
                    || (is_next && ARTICLES.within(task) && !puts_off(task)))
        } else {
            // Bad news about the work may make a text wrong, and any news of it may be why not to push or deploy.
            let is_waved_away =
                self.rest.first().is_some_and(|next| next.body().first().is_some_and(|verb| verb.is("ignore")));
            (topic.is_speech() || is_waved_away)
                && !body.first().is_some_and(|first| first.is("to"))
                && has_work
                && !topic.is_echoed(words)
                && !ends_in_it
                && (is_waved_away || !is_setback(strip(words, &[&UNNEEDED])))
        }
    }

    /// A condition with no task of its own: "only if the nightly run passes".
    fn is_condition(&self) -> bool {
        let body = strip(self.body(), &[&ONLY, &NEGATION, &CLARIFYING]);
        let starts_task = |tail: &[Token]| {
            let task = MAIN_CLAUSE.prefix(tail).map(|length| skip(tail, length));
            let is_own = |task: &[Token]| is_command(task) && !names_nothing(task);
            task.is_some_and(is_own) || (self.clause.link == Link::And && CHORES.starts(tail) && PERSONS.ends(tail))
        };
        let mut later = self.rest.iter().take(NEARBY);
        let has_task = later.any(|later| !names_nothing(&later.tokens) && !CLARIFYING.starts(&later.tokens))
            || [&REPORT_BACK, &ELSE].iter().any(|list| list.within(body))
            || tails(body).any(starts_task);
        let is_restricted = body.len() < self.body().len();
        // In "hold until they confirm" nothing but the action can be what is held.
        let main = tails(body).position(|tail| CONDITION.starts(tail)).and_then(|at| body.get(..at));
        main.is_some_and(|main| !main.is_empty() && names_nothing(main) && !self.clause.question)
            || (CONDITION.starts(body)
                && (is_restricted || !(has_task || self.clause.question || QUESTIONS.starts(body))))
            || REQUIRING.starts(body)
    }

    /// Something that has to happen before the action: "rerun the job first", "CI has to be green though".
    pub fn comes_first(&self) -> bool {
        let words = self.words;
        let is_first =
            |tail: &[Token]| FIRST.starts(tail) && strip(skip(tail, 1), &[&EMPTY, &OPENERS, &CLARIFYING]).is_empty();
        let is_owed = OBLIGED.within(words) && !NEGATION.within(words) && self.has("though");
        let is_before = tails(words).any(|tail| BEFORE_YOU.starts(tail) && names_nothing(tail));
        let opens = FIRST.starts(words) && (self.clause.link == Link::But || VERIFYING.starts(self.body()));
        tails(skip(words, 1)).any(is_first) || is_owed || is_before || opens
    }
}
