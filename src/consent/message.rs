//! A message as a row of clauses, each knowing how it joins the one before.

use std::ops::{Deref, Range};

use super::class::{AnyOf, Class::*, Classes, OPENING, OWN};
use super::terms::{Term, Terms, terms};
use super::topic::Topic;
use crate::pattern::words::tokens::Kind;

#[derive(Debug, Clone, Default)]
pub struct Clause {
    /// Never empty, and without punctuation.
    terms: Vec<Term>,
    /// What joins it to the clause before. Nothing, for the first of a sentence.
    pub link: Classes,
    pub sentence: usize,
    /// The sentence ends in a question mark.
    pub is_question: bool,
    /// It stands in an item of a list.
    pub is_listed: bool,
    /// The clause whose colon introduces this one, in the same sentence or an earlier one.
    pub heading: Option<usize>,
}

impl Deref for Clause {
    type Target = [Term];

    fn deref(&self) -> &[Term] {
        &self.terms
    }
}

impl Clause {
    pub fn follows(&self, links: impl AnyOf) -> bool {
        self.link.intersects(links)
    }

    pub fn opening(&self) -> &[Term] {
        self.split(|term| !term.is_but_not(OPENING, Verb | Matched)).next().unwrap_or_default()
    }

    /// The clause from its verb on, if it is a command.
    pub fn body(&self) -> &[Term] {
        self.rest(self.opening().len())
    }

    pub fn is_command(&self) -> bool {
        self.body().starts(Task | Run | Verb) && !self.is_statement()
    }

    /// Whether it has a subject or a finite verb of its own. What follows "that" or "what" is a clause inside it.
    pub fn is_statement(&self) -> bool {
        let body = self.body();
        let is_finite = |[before, term]: &[Term; 2]| {
            let may_be_a_verb = term.is_but_not(Inflected, Work | Thing | Target | Heading | Matched);
            term.is_but_not(Auxiliary, Inflected)
                || (may_be_a_verb && !before.is(Article | Direction | Preposition | Filler))
        };
        let outer = body.rest(1).until(Subject | Question | Pronoun | Payload);
        // "Let us have a pull request"
        let is_urged = self.opening().ends(Polite) && body.starts(Matched);
        (body.starts(Subject | Auxiliary) && !is_urged) || body.array_windows().take(outer.len()).any(is_finite)
    }

    /// Whether it holds plain words of which no list knows any, short ones apart, which languages share by chance.
    pub fn is_unread(&self) -> bool {
        let is_known = |term: &Term| !term.is(Unknown) && (term.range.len() > 2 || term.is(OWN));
        2 * self.iter().filter(|term| term.is(Unknown)).count() >= self.len() && !self.iter().any(is_known)
    }
}

pub struct Message<'t> {
    pub text: &'t str,
    pub clauses: Vec<Clause>,
    /// Pastes, fences and quoted lines.
    pub borrowed: Vec<Range<usize>>,
}

impl<'t> Message<'t> {
    /// The user's words, in which "should I" and "I can" open no request.
    pub fn read(text: &'t str, topic: &Topic) -> Self {
        let mut terms = terms(text, topic);
        for term in terms.iter_mut().filter(|term| term.is(Offer)) {
            term.classes.remove(Offer);
            if !term.is(OPENING) {
                term.classes |= Subject | Auxiliary;
            }
        }
        Cutter::cut(text, &terms)
    }

    pub fn of_agent(text: &'t str, topic: &Topic) -> Self {
        Cutter::cut(text, &terms(text, topic))
    }

    /// The positions of the clauses that share a sentence with this one.
    pub fn sentence_of(&self, index: usize) -> Range<usize> {
        let sentence = self.clauses.get(index).map_or(usize::MAX, |clause| clause.sentence);
        let start = self.clauses.partition_point(|clause| clause.sentence < sentence);
        start..self.clauses.partition_point(|clause| clause.sentence <= sentence)
    }

    /// As much of the range as there is.
    pub fn slice(&self, range: Range<usize>) -> &[Clause] {
        self.clauses.get(range.start..range.end.min(self.clauses.len())).unwrap_or_default()
    }

    pub fn before(&self, index: usize) -> Option<&Clause> {
        self.clauses.get(index.checked_sub(1)?)
    }

    pub fn has(&self, classes: impl AnyOf) -> bool {
        self.clauses.iter().any(|clause| clause.has(classes))
    }

    pub fn text_of<'a>(&self, terms: impl IntoIterator<Item = &'a Term>) -> &'t str {
        let range = terms.into_iter().map(|term| term.range.clone()).reduce(|first, last| first.start..last.end);
        range.and_then(|range| self.text.get(range)).unwrap_or_default()
    }

    pub fn sentence_text(&self, index: usize) -> &'t str {
        self.text_of(self.slice(self.sentence_of(index)).iter().flat_map(|clause| clause.iter()))
    }

    /// Whether only a slash stands between the two.
    pub fn are_slashed(&self, left: &Term, right: &Term) -> bool {
        self.text.get(left.range.end..right.range.start) == Some("/")
    }
}

/// How far a heading governs what follows it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    Line,
    Paragraph,
    /// Nothing marks where someone else's words end.
    Message,
}

struct Cutter<'t> {
    message: Message<'t>,
    open: Clause,
    reach: Reach,
}

impl<'t> Cutter<'t> {
    fn cut(text: &'t str, terms: &[Term]) -> Message<'t> {
        let message = Message { text, clauses: Vec::new(), borrowed: Vec::new() };
        let mut cutter = Self { message, open: Clause::default(), reach: Reach::Line };
        for (index, term) in terms.iter().enumerate() {
            cutter.take(term, terms.rest(index + 1));
        }
        cutter.end_sentence();
        cutter.message
    }

    fn take(&mut self, term: &Term, following: &[Term]) {
        let ends_line = following.first().is_none_or(|next| next.kind == Kind::Newline);
        let link = [And, Then, But, Or, So].into_iter().find(|link| term.is(*link));
        match term.kind {
            _ if let Some(link) = link => self.end_clause(link.into()),
            Kind::Word | Kind::Kept | Kind::Quote => self.take_word(term, following),
            Kind::Borrowed => {
                self.end_sentence();
                let forbids = |it: &Clause| it.has(Prohibition) && it.has(Pronoun | Run);
                self.open.heading.take_if(|at| !self.message.clauses.get(*at).is_some_and(forbids));
                self.message.borrowed.push(term.range.clone());
            }
            Kind::Item => (self.open.link, self.open.is_listed) = (Then.into(), true),
            Kind::Pause => self.end_clause(Pause.into()),
            Kind::Colon if !ends_line => self.start_heading(Reach::Line),
            Kind::Colon => self.start_heading(if self.open.has(Report) { Reach::Message } else { Reach::Paragraph }),
            Kind::Stop => self.end_sentence(),
            Kind::QuestionMark => {
                let sentence = self.open.sentence;
                self.end_sentence();
                for clause in self.message.clauses.iter_mut().rev().take_while(|clause| clause.sentence == sentence) {
                    clause.is_question = true;
                }
            }
            Kind::Newline => self.end_line(ends_line),
        }
    }

    fn take_word(&mut self, term: &Term, following: &[Term]) {
        if self.lacks_comma_before(term, following) {
            self.end_clause(Pause.into());
        }
        self.open.terms.push(term.clone());
        // A quotation's own full stop may end the sentence around it.
        let quoted = self.message.text_of([term]).trim_end_matches(['"', '”', '\'', '’', '`']);
        if quoted.ends_with(['.', '!', '?']) && self.message.text_of(following.first()).starts_with(char::is_uppercase)
        {
            self.end_sentence();
        }
    }

    /// "that works please push", "no need for a PR just push", `"Done." send that`, "lint/commit/push".
    fn lacks_comma_before(&self, term: &Term, following: &[Term]) -> bool {
        match self.open.body() {
            [] => false,
            [only] if only.is_but_not(Negation, Prohibition) => term.is(Only),
            [only] if only.is(Quote) => term.is(Verb | Polite),
            [only] => only.is(Task) && self.message.are_slashed(only, term),
            _ if !following.after(OPENING).starts(Verb | Task | Run) => false,
            open => term.is(Polite) || (term.is(Only) && open.starts(Subject | Negation) && !open.ends(Negation)),
        }
    }

    fn start_heading(&mut self, reach: Reach) {
        self.end_clause(Colon.into());
        if self.has_begun_sentence() {
            self.reach = if self.open.heading.is_some() { self.reach.max(reach) } else { reach };
            self.open.heading = self.message.clauses.len().checked_sub(1);
        }
    }

    fn end_line(&mut self, ends_paragraph: bool) {
        // A line that was wrapped goes on in the next.
        if self.open.len() > 1 && self.open.ends(Negation | Direction | Auxiliary | Condition) && !ends_paragraph {
            return;
        }
        if !self.open.is_empty() || !self.open.follows(And | Or) {
            self.end_sentence();
        }
        self.open.is_listed = false;
        let has_content = self.open.heading.is_some_and(|heading| heading + 1 < self.message.clauses.len());
        if self.reach == Reach::Line || (self.reach == Reach::Paragraph && ends_paragraph && has_content) {
            self.open.heading = None;
        }
    }

    fn end_clause(&mut self, next: Classes) {
        if !self.open.is_empty() {
            let terms = std::mem::take(&mut self.open.terms);
            self.message.clauses.push(Clause { terms, ..self.open.clone() });
            self.open.link = next;
        } else if !self.open.follows(Or) && !next.intersects(Pause | Colon) {
            // In ", and then" the last word counts.
            self.open.link = next;
        }
    }

    fn end_sentence(&mut self) {
        self.end_clause(Pause.into());
        if self.has_begun_sentence() {
            (self.open.sentence, self.open.link) = (self.open.sentence + 1, Classes::EMPTY);
        }
    }

    fn has_begun_sentence(&self) -> bool {
        self.message.clauses.last().is_some_and(|clause| clause.sentence == self.open.sentence)
    }
}
