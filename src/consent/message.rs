//! A message as a row of clauses, each knowing how it joins the one before.

use std::ops::Range;

use super::class::{Class, OPENING, OWN};
use super::terms::{Term, Terms, terms};
use super::topic::Topic;
use crate::pattern::words::tokens::Kind;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Link {
    /// The first clause of a sentence.
    #[default]
    None,
    Pause,
    Colon,
    And,
    Then,
    But,
    Or,
    So,
}

#[derive(Debug, Clone, Default)]
pub struct Clause {
    /// Never empty, and without punctuation.
    pub terms: Vec<Term>,
    pub link: Link,
    pub sentence: usize,
    /// The sentence ends in a question mark.
    pub is_question: bool,
    /// It stands in an item of a list.
    pub is_listed: bool,
    /// The clause whose colon introduces this one, in the same sentence or an earlier one.
    pub heading: Option<usize>,
}

impl Clause {
    pub fn has(&self, classes: &[Class]) -> bool {
        self.terms.has(classes)
    }

    /// The clause from its verb on, if it is a command.
    pub fn body(&self) -> &[Term] {
        let opens = |term: &&Term| term.is_any(OPENING) && !term.is_any(&[Class::Verb, Class::Wording]);
        self.terms.rest(self.terms.iter().take_while(opens).count())
    }

    pub fn opening(&self) -> &[Term] {
        self.terms.get(..self.terms.len() - self.body().len()).unwrap_or_default()
    }

    pub fn is_command(&self) -> bool {
        self.body().starts(&[Class::Task, Class::Run, Class::Verb]) && !self.is_statement()
    }

    /// Whether it has a subject or a finite verb of its own. What follows "that" or "what" is a clause inside it.
    pub fn is_statement(&self) -> bool {
        let body = self.body();
        // "Let us have a pull request"
        let is_urged = self.opening().ends(&[Class::Polite]) && body.starts(&[Class::Wording]);
        if body.starts(&[Class::Subject, Class::Auxiliary]) && !is_urged {
            return true;
        }
        let rest = body.rest(1).until(&[Class::Subject, Class::Question, Class::Pronoun, Class::Payload]);
        let is_finite = |pair: &[Term]| match pair {
            [before, term] if term.is(Class::Inflected) => {
                !before.is_any(&[Class::Article, Class::Direction, Class::Preposition, Class::Filler])
                    && !term.is_any(&[Class::Work, Class::Thing, Class::Target, Class::Heading, Class::Wording])
            }
            other => other.ends(&[Class::Auxiliary]),
        };
        body.windows(2).take(rest.len()).any(is_finite)
    }

    /// Whether it holds plain words of which no list knows any, short ones apart, which languages share by chance.
    pub fn is_unread(&self) -> bool {
        let is_known = |term: &Term| !term.is(Class::Unknown) && (term.range.len() > 2 || term.is_any(OWN));
        let unknown = self.terms.iter().filter(|term| term.is(Class::Unknown)).count();
        2 * unknown >= self.terms.len() && !self.terms.iter().any(is_known)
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
        for term in terms.iter_mut().filter(|term| term.is(Class::Offer)) {
            term.classes = term.classes.without(&[Class::Offer]);
            if !term.is_any(OPENING) {
                term.classes = term.classes.with(Class::Subject).with(Class::Auxiliary);
            }
        }
        Self::cut(text, &terms)
    }

    pub fn of_agent(text: &'t str, topic: &Topic) -> Self {
        Self::cut(text, &terms(text, topic))
    }

    fn cut(text: &'t str, terms: &[Term]) -> Self {
        let message = Message { text, clauses: Vec::new(), borrowed: Vec::new() };
        let mut cutter = Cutter { message, open: Clause::default(), heading_reach: Reach::Line };
        for (index, term) in terms.iter().enumerate() {
            cutter.take(term, terms.rest(index + 1));
        }
        cutter.end_sentence();
        cutter.message
    }

    /// The positions of the clauses that share a sentence with this one.
    pub fn sentence_of(&self, index: usize) -> Range<usize> {
        let sentence = self.clauses.get(index).map_or(usize::MAX, |clause| clause.sentence);
        let start = self.clauses.partition_point(|clause| clause.sentence < sentence);
        start..self.clauses.partition_point(|clause| clause.sentence <= sentence)
    }

    pub fn slice(&self, range: Range<usize>) -> &[Clause] {
        self.clauses.get(range).unwrap_or_default()
    }

    pub fn before(&self, index: usize) -> Option<&Clause> {
        self.clauses.get(index.checked_sub(1)?)
    }

    pub fn has(&self, classes: &[Class]) -> bool {
        self.clauses.iter().any(|clause| clause.has(classes))
    }

    pub fn text_of(&self, terms: &[Term]) -> &'t str {
        let (Some(first), Some(last)) = (terms.first(), terms.last()) else { return "" };
        self.text.get(first.range.start..last.range.end).unwrap_or_default()
    }

    pub fn sentence_text(&self, index: usize) -> &'t str {
        let terms = self.slice(self.sentence_of(index)).iter().flat_map(|clause| &clause.terms);
        self.text_of(&terms.cloned().collect::<Vec<_>>())
    }
}

/// How far a heading governs what follows it.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Line,
    Paragraph,
    /// Nothing marks where someone else's words end.
    Message,
}

struct Cutter<'t> {
    message: Message<'t>,
    open: Clause,
    heading_reach: Reach,
}

impl Cutter<'_> {
    fn take(&mut self, term: &Term, following: &[Term]) {
        let ends_line = following.first().is_none_or(|next| next.kind == Kind::Newline);
        match term.kind {
            Kind::Word | Kind::Kept | Kind::Quote => self.take_word(term, following),
            Kind::Borrowed => {
                self.end_sentence();
                self.open.heading = None;
                self.message.borrowed.push(term.range.clone());
            }
            Kind::Item => (self.open.link, self.open.is_listed) = (Link::Then, true),
            Kind::Pause => self.end_clause(Link::Pause),
            Kind::Colon => self.start_heading(if ends_line { Reach::Paragraph } else { Reach::Line }),
            Kind::Stop => self.end_sentence(),
            Kind::QuestionMark => {
                self.end_clause(Link::Pause);
                let sentence = self.open.sentence;
                for clause in self.message.clauses.iter_mut().rev().take_while(|clause| clause.sentence == sentence) {
                    clause.is_question = true;
                }
                self.end_sentence();
            }
            Kind::Newline => self.end_line(ends_line),
        }
    }

    fn take_word(&mut self, term: &Term, following: &[Term]) {
        let links =
            [(Class::And, Link::And), (Class::Then, Link::Then), (Class::But, Link::But), (Class::Or, Link::Or)];
        let link = links.iter().chain(&[(Class::So, Link::So)]).find(|(class, _)| term.is(*class));
        if let Some((_, link)) = link {
            return self.end_clause(*link);
        }
        if self.lacks_comma_before(term, following) {
            self.end_clause(Link::Pause);
        }
        self.open.terms.push(term.clone());

        let quoted = self.message.text_of(std::slice::from_ref(term)).trim_end_matches(['"', '”', '\'', '’', '`']);
        let next = self.message.text_of(following.get(..1).unwrap_or_default());
        if term.is(Class::Quote) && quoted.ends_with(['.', '!', '?']) && next.starts_with(char::is_uppercase) {
            self.end_sentence();
        }
    }

    /// "that works please push", "no need for a PR just push", `"Done." send that`, "lint/commit/push".
    fn lacks_comma_before(&self, term: &Term, following: &[Term]) -> bool {
        let open = self.open.body();
        let Some(last) = open.last() else { return false };
        let noun = open.iter().rfind(|term| !term.is(Class::Filler));
        let ends_in_a_noun =
            noun.is_some_and(|it| it.is_any(&[Class::Unknown, Class::Work, Class::Target, Class::Pronoun]));
        let is_whole = ends_in_a_noun && open.starts(&[Class::Subject, Class::Negation]);
        let opens_request = term.is(Class::Polite) || (term.is(Class::Only) && is_whole);
        let is_slashed = self.message.text.get(last.range.end..term.range.start) == Some("/");
        (opens_request && following.after(OPENING).starts(&[Class::Verb, Class::Task, Class::Run]) && open.len() > 1)
            || (open.len() == 1 && last.is(Class::Quote) && term.is_any(&[Class::Verb, Class::Polite]))
            || (open.len() == 1 && is_slashed && last.is(Class::Task))
    }

    fn start_heading(&mut self, reach: Reach) {
        let reports = reach == Reach::Paragraph && self.open.has(&[Class::Report]);
        self.end_clause(Link::Colon);
        let last = self.message.clauses.len().checked_sub(1);
        let is_in_reach = self.open.heading.is_some() && self.heading_reach != Reach::Line;
        if self.message.clauses.last().is_some_and(|clause| clause.sentence == self.open.sentence) {
            self.open.heading = last;
            if reports || !is_in_reach {
                self.heading_reach = if reports { Reach::Message } else { reach };
            }
        }
    }

    fn end_line(&mut self, ends_paragraph: bool) {
        // A line that was wrapped goes on in the next.
        let dangles = self.open.terms.ends(&[Class::Negation, Class::Direction, Class::Auxiliary, Class::Condition]);
        if self.open.terms.len() > 1 && dangles && !ends_paragraph {
            return;
        }
        let is_joined = self.open.terms.is_empty() && matches!(self.open.link, Link::And | Link::Or);
        if !is_joined {
            self.end_sentence();
        }
        self.open.is_listed = false;
        let has_content = self.open.heading.is_some_and(|heading| heading + 1 < self.message.clauses.len());
        if self.heading_reach == Reach::Line
            || (self.heading_reach == Reach::Paragraph && ends_paragraph && has_content)
        {
            self.open.heading = None;
        }
    }

    fn end_clause(&mut self, next: Link) {
        if !self.open.terms.is_empty() {
            let terms = std::mem::take(&mut self.open.terms);
            self.message.clauses.push(Clause { terms, ..self.open.clone() });
            self.open.link = next;
        } else if self.open.link != Link::Or && !matches!(next, Link::Pause | Link::Colon) {
            // In ", and then" the last word counts.
            self.open.link = next;
        }
    }

    fn end_sentence(&mut self) {
        self.end_clause(Link::Pause);
        if self.message.clauses.last().is_some_and(|clause| clause.sentence == self.open.sentence) {
            self.open.sentence += 1;
            self.open.link = Link::None;
        }
    }
}
