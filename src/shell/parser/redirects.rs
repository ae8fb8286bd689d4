//! Redirects, and the heredoc bodies that follow their line.

use std::cell::OnceCell;
use std::rc::Rc;

use super::state::{Parsed, Parser, PendingHeredoc, Quoting, in_name};
use crate::shell::ast::{Part, Redirect, Target};

/// Longest first. zsh has those with `!` or a later `&`.
const WRITES: [&str; 15] =
    [">>&!", ">>&|", ">>&", ">&!", ">&|", ">>!", ">>|", ">>", ">!", ">|", "&>>!", "&>!", "&>|", "&>>", "&>"];

impl Parser<'_> {
    pub(super) fn redirect(&mut self) -> Parsed<Option<Redirect>> {
        self.skip_blanks();
        let start = self.at;
        let mut descriptor = self.take_while(|character| character.is_ascii_digit()).parse().ok();
        if self.at == start && self.eat("{") {
            descriptor = Some(u32::MAX);
            if self.take_while(in_name).is_empty() || !self.eat("}") {
                self.at = start;
            }
        }
        let target = if self.at_process() {
            None
        } else if self.eat("<<<") {
            Some(Target::HereString(self.word()?))
        } else if self.eat("<<") {
            Some(self.heredoc()?)
        } else if self.eat("<>") {
            Some(Target::ReadWrite(self.word()?))
        } else if let Some(operator) = self.write_operator(start) {
            Some(if operator.contains(">>") { Target::Append(self.word()?) } else { Target::Write(self.word()?) })
        } else if self.eat(">&") || self.eat("<&") {
            Some(Target::Duplicate(self.word()?))
        } else if self.eat("<") {
            Some(Target::Read(self.word()?))
        } else if self.eat(">") {
            Some(Target::Write(self.word()?))
        } else {
            None
        };
        if target.is_none() {
            self.at = start;
        }
        Ok(target.map(|target| Redirect { descriptor, target, span: start..self.at }))
    }

    /// A number before `&>` is a word, not a descriptor.
    fn write_operator(&mut self, start: usize) -> Option<&'static str> {
        let has_descriptor = self.at != start;
        WRITES.into_iter().find(|operator| !(has_descriptor && operator.starts_with('&')) && self.eat(operator))
    }

    fn heredoc(&mut self) -> Parsed<Target> {
        let strips_tabs = self.eat("-");
        let word = self.word()?;
        let quoted = word.parts.iter().any(|part| matches!(part, Part::Quoted(_)));
        let delimiter = word.parts.iter().map(|part| match part {
            Part::Bare(text) | Part::Quoted(text) => text.as_str(),
            Part::Variable(variable) => &variable.shown,
            Part::Substitution { shown, .. } | Part::Process { shown, .. } | Part::Computed { shown, .. } => shown,
            Part::Array(_) => "",
        });
        let body = Rc::new(OnceCell::new());
        self.heredocs.push(PendingHeredoc {
            delimiter: delimiter.collect(),
            quoted,
            strips_tabs,
            body: Rc::clone(&body),
        });
        Ok(Target::Heredoc(body))
    }

    pub(super) fn heredoc_bodies(&mut self) -> Parsed<()> {
        for pending in std::mem::take(&mut self.heredocs) {
            let text = self.heredoc_text(&pending);
            let parts = if pending.quoted {
                vec![Part::Quoted(text)]
            } else {
                Parser::new(&Rc::from(text), self.depth, self.pieces).nested(|body| body.parts(Quoting::Heredoc))?
            };
            pending.body.get_or_init(|| parts);
        }
        Ok(())
    }

    /// Bash accepts a body that the end of the text cuts short.
    fn heredoc_text(&mut self, pending: &PendingHeredoc) -> String {
        let mut text = String::new();
        while self.peek().is_some() {
            if pending.strips_tabs {
                self.take_while(|character| character == '\t');
            }
            let after_delimiter = self.rest().strip_prefix(&pending.delimiter);
            if self.in_substitution && after_delimiter.is_some_and(|after| after.starts_with(')')) {
                self.at += pending.delimiter.len();
                break;
            }
            let line = self.heredoc_line(pending.quoted);
            if line == pending.delimiter {
                break;
            }
            text.push_str(&line);
            text.push('\n');
        }
        text
    }

    /// Continued lines are joined before the delimiter is looked for.
    fn heredoc_line(&mut self, quoted: bool) -> String {
        let mut line = String::new();
        loop {
            let piece = self.take_while(|character| character != '\n');
            line.push_str(piece);
            let backslashes = piece.len() - piece.trim_end_matches('\\').len();
            if !self.eat("\n") || quoted || backslashes.is_multiple_of(2) {
                return line;
            }
            line.pop();
        }
    }
}
