//! Clauses that do not name the action. They have a subject of their own, or object to the action all the same.

use super::super::doubt::puts_off;
use super::super::lexicon::*;
use super::super::message::{Clause, Link};
use super::super::tokens::{Token, skip, strip, tails};
use super::super::topic::is_command;
use super::super::words::{is_setback, is_small_talk, names_nothing, names_work, objects, points_back};
use super::{Reading, Stance};

impl Reading<'_> {
    pub(super) fn about_something_else(&self) -> Stance {
        if self.is_condition() || self.comes_first() || self.objects_by_pronoun() || self.objects_by_hint() {
            Stance::Against
        } else if self.is_made_of(&[&OPENERS, &ASSENT, &NODS, &THANKS, &PRAISE, &EMPTY, &COMPLIMENTS]) {
            Stance::Filler
        } else if self.has_own_subject() {
            Stance::Aside
        } else {
            Stance::Unclear
        }
    }

    /// The words from the verb on, if they tell the agent to do or to leave something.
    fn task(&self) -> Option<&[Token]> {
        let body = self.body;
        let task = strip(strip(body, &[&SUPPOSING]), &[&DO_NOT, &NEGATION, &MAIN_CLAUSE, &WAIVERS, &ONLY, &DROPPING]);
        let forbids = task.len() < body.len() && names_work(task);
        (is_command(task) || STOPPING.starts(task) || forbids).then_some(task)
    }

    fn is_bad_news(&self) -> bool {
        is_setback(self.words) || FAULT.within(self.words)
    }

    /// Bad news in the words of the text to send, or a change to one of them.
    pub(super) fn disputes_the_text(&self) -> bool {
        let disputes = (self.is_bad_news() && self.task().is_none()) || CHANGE.starts(self.body);
        disputes && self.topic.is_echoed(self.words)
    }

    /// "If lint complains, ignore it", with or without the comma.
    pub(super) fn is_a_remedy(&self) -> bool {
        let is_a_case = |words: &[Token]| words.first().is_some_and(|word| word.is("if")) && !names_nothing(words);
        let remedy = tails(self.body).position(|tail| REMEDIES.starts(tail) && skip(tail, 1).len() <= 3);
        let (case, remedy) = remedy.and_then(|at| self.body.split_at_checked(at)).unwrap_or_default();
        let previous = self.previous.filter(|previous| previous.sentence == self.clause.sentence && case.is_empty());
        let is_for_a_case = is_a_case(case) || previous.is_some_and(|previous| is_a_case(previous.body()));
        is_for_a_case && !ARTICLES.ends(case) && PRONOUNS.within(remedy) && !FIRST.within(remedy)
    }

    /// A condition with no task of its own: "only if the nightly run passes".
    fn is_condition(&self) -> bool {
        let body = strip(self.body, &[&ONLY, &NEGATION, &CLARIFYING]);
        let starts_a_task = |tail: &[Token]| {
            let task = MAIN_CLAUSE.prefix(tail).map(|length| skip(tail, length));
            task.is_some_and(|task| !EMPTY.starts(task) && !names_nothing(task))
                || (self.clause.link == Link::And && CHORES.starts(tail) && PERSONS.ends(tail))
        };
        let is_more = |next: &Clause| {
            REMEDIES.starts(next.body()) || !(names_nothing(&next.tokens) || CLARIFYING.starts(&next.tokens))
        };
        let has_a_task = self.rest.iter().any(is_more)
            || self.has_any(&[&REPORT_BACK, &ELSE, &KEEPING_ON])
            || tails(body).any(starts_a_task);
        let is_restricted = body.len() < self.body.len();
        let stands_alone = !(has_a_task || self.clause.question || QUESTIONS.starts(body));
        // In "hold until they confirm" nothing but the action can be what is held.
        let main = tails(body).position(|tail| CONDITION.starts(tail)).and_then(|at| body.get(..at));
        let binds_nothing_else = main.is_some_and(|main| {
            let condition = skip(body, main.len());
            let next_task =
                matches!(condition, [before, verb, ..] if before.is("before") && verb.text.ends_with("ing"));
            !main.is_empty() && names_nothing(main) && !(next_task && names_work(body))
        });
        (CONDITION.starts(body) && (is_restricted || stands_alone))
            || (binds_nothing_else && !self.clause.question)
            || REQUIRING.starts(body)
    }

    /// Something that has to happen before the action: "rerun the job first", "CI has to be green though".
    pub(super) fn comes_first(&self) -> bool {
        let words = self.words;
        let ends_in_first =
            |tail: &[Token]| FIRST.starts(tail) && strip(skip(tail, 1), &[&EMPTY, &OPENERS, &CLARIFYING]).is_empty();
        let checks =
            VERIFYING.starts(self.body) && !self.is_added && matches!(self.clause.link, Link::None | Link::But);
        let opens_with_first = FIRST.starts(words) || checks;
        let is_owed = (OBLIGED.within(words) || self.has("should")) && !NEGATION.within(words) && self.has("though");
        let is_before = tails(words).any(|tail| BEFORE_YOU.starts(tail) && names_nothing(tail));
        tails(skip(words, 1)).any(ends_in_first) || opens_with_first || is_owed || is_before
    }

    /// "Pull that back", "it isn't true", "I'll handle it". In "he reported it at 7am" the pronoun is something else.
    fn objects_by_pronoun(&self) -> bool {
        let (words, body) = (self.words, self.body);
        let object = skip(body, 1);
        let retracts = RETRACTING.starts(body)
            && PRONOUNS.starts(object)
            && strip(object, &[&EMPTY, &RETRACTED, &DELAY]).is_empty();
        let verb = strip(body, &[&DO_NOT, &NEGATION, &MAIN_CLAUSE, &INTENTIONS, &SUBJECTS, &OBLIGED, &FINITE]);
        let handles_it =
            [&PRONOUNS, &STOPPING, &RETRACTING, &CHANGE, &RUN, &HANDLING].iter().any(|list| list.starts(verb));
        let is_a_fragment = !(self.clause.is_statement() || is_command(verb) || NEGATION.starts(body));
        let is_about_it = points_back(words) && (handles_it || is_a_fragment || REVIEW.within(words));
        let is_harmless = KEEPING_ON.starts(verb) || REPORT_BACK.starts(body);
        retracts || (is_about_it && !is_harmless && objects(words, self.topic))
    }

    /// "The date is off", "next week", "let me check".
    fn objects_by_hint(&self) -> bool {
        let (words, body) = (self.words, self.body);
        let faults_a_detail = PARTICULARS.starts(strip(body, &[&DETERMINERS])) && self.is_bad_news();
        let edits = self.topic.is_speech() && (AMENDING.starts(body) || faults_a_detail);
        // Only a fragment sets a time, not "they have been waiting for weeks".
        let is_a_fragment = !self.clause.is_statement() && self.task().is_none();
        let sets_a_time = is_a_fragment && (puts_off(words) || DROPPING.within(words));
        let interferes = self.has_any(&[&REVIEW, &OWN_HAND, &OVERTAKING]);
        let has_a_subject = self.is_a_reminder()
            || names_work(words)
            || ELSE.within(words)
            || is_small_talk(words)
            || REPORT_BACK.starts(body);
        !self.is_added && (edits || (!has_a_subject && (sets_a_time || interferes)))
    }

    fn has_own_subject(&self) -> bool {
        let (words, body) = (self.words, self.body);
        let asks = self.clause.question || ASKING.starts(body) || QUESTIONS.starts(body);
        // Before a push, "btw the commit has a key in it" is no aside.
        let may_bear_on_it = (!self.topic.is_speech() || (self.has("also") && SETBACKS.within(words)))
            && self.clause.is_statement()
            && names_work(words)
            && !asks;
        let is_set_apart = self.is_added && !may_bear_on_it && (names_work(words) || !objects(words, self.topic));
        let is_reassured = REASSURING.starts(&self.clause.tokens) && names_work(words);
        if self.is_a_reminder() {
            true
        } else if CHECKING.starts(body) || INTENTIONS.starts(body) && REVIEW.starts(body) {
            false
        } else if REPORT_BACK.starts(body) {
            // Before a push, "show me the diff" is a review.
            let is_a_review =
                !self.topic.is_speech() && REVIEW.starts(body) && self.clause.link != Link::Then && !self.is_added;
            !is_a_review && (!names_nothing(skip(body, 2)) || self.asks_for_a_report())
        } else if asks && is_small_talk(words) {
            true
        } else if asks && self.task().is_none() {
            self.is_other_question()
        } else if points_back(words) || self.narrows() || (self.topic.is_speech() && MENTIONING.starts(body)) {
            false
        } else if is_set_apart || is_reassured || is_small_talk(words) {
            true
        } else {
            self.task().map_or_else(|| self.is_other_news(), |task| self.is_other_task(task))
        }
    }

    /// "Remind me tomorrow about the invoice."
    fn is_a_reminder(&self) -> bool {
        let is_a_topic = |tail: &[Token]| matches!(tail, [about, the, ..] if about.is("about") && the.is_in(&ARTICLES));
        matches!(strip(self.body, &[&LATER]), [remind, rest @ ..] if remind.is("remind") && tails(rest).any(is_a_topic))
    }

    /// "Just the tests" and "code only" leave the action out.
    pub(super) fn narrows(&self) -> bool {
        match self.words {
            [just, the, ..] if just.is_in(&ONLY) && the.is("the") => true,
            [only, that] if only.is_in(&ONLY) && that.is("that") => true,
            [_, only, ..] => only.is("only") && !self.clause.is_statement() && self.task().is_none(),
            _ => false,
        }
    }

    /// "Didn't legal say no?" and "has Kim approved?" are objections in the form of a question.
    fn is_other_question(&self) -> bool {
        let doubts = self.has_any(&[&NEGATION, &REPORTING, &DOUBTING]) || points_back(self.words);
        let is_sceptical = self.has("actually") || self.has("really");
        !is_sceptical && !self.topic.is_echoed(self.words) && (names_work(self.words) || self.is_added || !doubts)
    }

    fn is_other_task(&self, task: &[Token]) -> bool {
        let (is_speech, has_work) = (self.topic.is_speech(), names_work(self.words));
        let is_of_the_text = !has_work
            || PARTICULARS.ends(task)
            || IN_THE_TEXT.ends(task)
            || task.last().is_some_and(|last| last.is("it"));
        let embellishes = is_speech && EMBELLISHING.starts(task) && is_of_the_text;
        let is_next = matches!(self.clause.link, Link::And | Link::Then);
        // "Use the other branch", "just file it" and "let's open a PR" may be in place of the action.
        let is_an_alternative =
            CHOOSING.starts(task) || points_back(skip(task, 1)) || (!is_speech && SUGGESTING.starts(self.words));
        // So may a verb with no object: "don't commit yet".
        let is_another_route = ONLY.starts(self.words)
            || (!is_speech && (OTHER_ROUTES.within(self.words) || names_nothing(skip(task, 1))));
        let may_replace = !is_next && (is_another_route || (is_an_alternative && task.len() == self.body.len()));
        let is_talk = !is_speech && self.topic.is_known() && (SPEAK.starts(task) || VENUES.within(task));
        let is_plain_step = is_next && ARTICLES.within(task) && !puts_off(task);
        // "Don't run that command" and "don't make any calls" take in the action.
        let bans_all = task.len() < self.body.len()
            && (self.has("any") || (RUN.starts(task) && PRONOUNS.within(task)))
            && (RUN.starts(task) || self.has("calls"));
        !embellishes
            && !may_replace
            && !UNDOING.starts(task)
            && !bans_all
            && (has_work || ROUTINE.starts(task) || is_talk || is_plain_step)
    }

    /// Bad news about the work may make a text wrong, and any news of it may be why not to push or deploy.
    fn is_other_news(&self) -> bool {
        let words = self.words;
        let is_waved_away =
            self.rest.first().and_then(|next| next.body().first()).is_some_and(|verb| verb.is("ignore"));
        let is_harmless = is_waved_away || (self.topic.is_speech() && !is_setback(strip(words, &[&UNNEEDED])));
        let may_be_about_it = self.body.first().is_some_and(|first| first.is("to"))
            || words.last().is_some_and(|last| last.is("it"))
            || self.topic.is_echoed(words);
        names_work(words) && is_harmless && !may_be_about_it
    }
}
