//! Words: quoting, escapes and every kind of expansion.

use std::rc::Rc;

use super::escapes::decode_escapes;
use super::state::{Parsed, Parser, Quoting, ends_word};
use crate::shell::ast::{List, Part, Word};

impl Parser<'_> {
    pub(super) fn at_process(&self) -> bool {
        self.rest().starts_with("<(") || self.rest().starts_with(">(")
    }

    pub(super) fn at_word(&mut self) -> bool {
        self.skip_blanks();
        self.peek().is_some_and(|character| !ends_word(character)) || self.at_process()
    }

    pub(super) fn word(&mut self) -> Parsed<Word> {
        if self.at_word() { self.value() } else { Err(self.unexpected()) }
    }

    /// A word that may be empty, as after `NAME=`.
    pub(super) fn value(&mut self) -> Parsed<Word> {
        self.count_piece()?;
        let start = self.at;
        Ok(Word { parts: self.parts(Quoting::None)?, span: start..self.at })
    }

    pub(super) fn parts(&mut self, quoting: Quoting) -> Parsed<Vec<Part>> {
        let mut parts = Vec::new();
        let mut open = 0_usize;
        let quoted = quoting.is_quoted();
        let is_text = matches!(quoting, Quoting::Double | Quoting::Heredoc);
        while let Some(character) = self.peek() {
            match (character, quoting) {
                ('<' | '>', Quoting::None) if self.at_process() => parts.push(self.nested(Self::process)?),
                // zsh's `=(…)` is a file that holds the output.
                ('=', Quoting::None) if parts.is_empty() && self.rest().starts_with("=(") => {
                    parts.push(self.nested(Self::process)?);
                }
                ('(', Quoting::None) if self.follows(&['=']) => parts.push(Part::Array(self.nested(Self::array)?)),
                ('(', Quoting::None) if self.eat_glob_qualifiers() => {}
                ('(', Quoting::None) if self.at_extended_glob(&parts) => parts.push(self.nested(Self::extended_glob)?),
                (_, Quoting::None) if ends_word(character) => break,
                ('"', Quoting::Double) | ('}', Quoting::Parameter { .. }) => break,
                (')', Quoting::Parentheses) if open == 0 => break,
                ('\\', _) => self.escape(quoting, &mut parts),
                ('$', _) => self.nested(|parser| parser.dollar(quoting, &mut parts))?,
                ('`', _) => parts.push(self.nested(|parser| parser.backticks(quoting))?),
                ('"', _) if !is_text => self.double_quotes(&mut parts)?,
                ('\'', _) if !quoted => {
                    self.next();
                    push_quoted(&mut parts, self.take_while(|character| character != '\''));
                    self.expect("'")?;
                }
                _ => {
                    open = (open + usize::from(character == '(')).saturating_sub(usize::from(character == ')'));
                    let start = self.at;
                    self.next();
                    self.take_while(|character| character.is_alphanumeric() || is_text && character == ' ');
                    if quoted {
                        push_quoted(&mut parts, self.since(start));
                    } else {
                        push_bare(&mut parts, self.since(start));
                    }
                }
            }
        }
        Ok(parts)
    }

    fn follows(&self, characters: &[char]) -> bool {
        self.since(0).ends_with(characters)
    }

    fn at_extended_glob(&self, parts: &[Part]) -> bool {
        matches!(parts.last(), Some(Part::Bare(_))) && self.follows(&['?', '*', '+', '@', '!'])
    }

    /// The `(.)` or `(N)` that ends a zsh glob. It only narrows the matches, so the glob stands without it.
    fn eat_glob_qualifiers(&mut self) -> bool {
        let start = self.at;
        if self.follows(&['*']) && self.eat("(") {
            self.take_while(|letter| matches!(letter, '.' | '/' | '@' | '^' | '-' | 'N' | 'D' | 'F' | 'U'));
            if self.eat(")") && self.peek().is_none_or(ends_word) {
                return true;
            }
        }
        self.at = start;
        false
    }

    fn double_quotes(&mut self, parts: &mut Vec<Part>) -> Parsed<()> {
        self.next();
        let inner = self.nested(|parser| parser.parts(Quoting::Double))?;
        if inner.is_empty() {
            push_quoted(parts, "");
        }
        parts.extend(inner);
        self.expect("\"")
    }

    fn escape(&mut self, quoting: Quoting, parts: &mut Vec<Part>) {
        self.next();
        let Some(character) = self.next() else { return push_quoted(parts, "\\") };
        let is_special = matches!(character, '$' | '`' | '\\') || character == '"' && quoting != Quoting::Heredoc;
        if character != '\n' {
            if quoting.is_quoted() && !is_special {
                push_quoted(parts, "\\");
            }
            push_quoted(parts, character.encode_utf8(&mut [0; 4]));
        }
    }

    fn dollar(&mut self, quoting: Quoting, parts: &mut Vec<Part>) -> Parsed<()> {
        let quoted = quoting.is_quoted();
        let start = self.at;
        self.next();
        while self.eat("\\\n") {}
        if self.at_arithmetic() {
            parts.push(self.arithmetic(start)?);
        } else if self.eat("(") {
            parts.push(Part::Substitution { body: self.substituted()?, quoted, shown: self.since(start).to_owned() });
        } else if self.eat("{") {
            parts.push(self.braced_parameter(start, quoting)?);
        } else if !quoted && self.eat("'") {
            let inside = self.at;
            while self.peek().is_some_and(|character| character != '\'') {
                self.eat("\\");
                self.next();
            }
            push_quoted(parts, decode_escapes(self.since(inside)).split('\0').next().unwrap_or_default());
            self.expect("'")?;
        } else if quoted || self.peek() != Some('"') {
            match self.bare_parameter(start, quoting) {
                Some(variable) => parts.push(Part::Variable(variable)),
                None => push_quoted(parts, "$"),
            }
        }
        Ok(())
    }

    /// The commands after `$(` or `<(`, and the closing parenthesis.
    fn substituted(&mut self) -> Parsed<List> {
        let outer_heredocs = std::mem::take(&mut self.heredocs);
        let was_inside = std::mem::replace(&mut self.in_substitution, true);
        let body = self.list()?;
        self.in_substitution = was_inside;
        let unread = std::mem::replace(&mut self.heredocs, outer_heredocs);
        self.heredocs.extend(unread);
        self.expect(")")?;
        Ok(body)
    }

    fn process(&mut self) -> Parsed<Part> {
        let start = self.at;
        let is_output = self.next() == Some('>');
        self.next();
        Ok(Part::Process { body: self.substituted()?, is_output, shown: self.since(start).to_owned() })
    }

    fn backticks(&mut self, quoting: Quoting) -> Parsed<Part> {
        let start = self.at;
        self.next();
        let mut text = String::new();
        loop {
            match self.next().ok_or_else(|| self.missing("`"))? {
                '`' => break,
                '\\' if matches!(self.peek(), Some('$' | '`' | '\\')) => text.extend(self.next()),
                '\\' if quoting == Quoting::Double && self.peek() == Some('"') => text.extend(self.next()),
                character => text.push(character),
            }
        }
        let body = Parser::new(&Rc::from(text), self.depth, self.pieces).whole()?;
        Ok(Part::Substitution { body, quoted: quoting.is_quoted(), shown: self.since(start).to_owned() })
    }

    pub(super) fn array(&mut self) -> Parsed<Vec<Word>> {
        self.next();
        let mut words = Vec::new();
        self.skip_lines()?;
        while !self.eat(")") {
            words.push(self.word()?);
            self.skip_lines()?;
        }
        Ok(words)
    }

    fn extended_glob(&mut self) -> Parsed<Part> {
        let start = self.at;
        self.next();
        let inner = self.parts(Quoting::Parentheses)?;
        self.expect(")")?;
        Ok(Part::Computed { inner, shown: self.since(start).to_owned() })
    }

    /// `((` is arithmetic when its two parentheses also close together. Scanning ahead avoids backtracking.
    pub(super) fn at_arithmetic(&mut self) -> bool {
        let Some(inside) = self.rest().strip_prefix("((") else { return false };
        let mut bytes = inside.bytes();
        let (mut open, mut quote) = (0_usize, None);
        while let (Some(byte), 1..) = (bytes.next(), self.lookahead) {
            self.lookahead -= 1;
            match (byte, quote) {
                (b'\\', None | Some(b'"')) => {
                    bytes.next();
                }
                (_, Some(closer)) => quote = quote.filter(|_| byte != closer),
                (b'\'' | b'"', None) => quote = Some(byte),
                (b'(', None) => open += 1,
                (b')', None) if open == 0 => return bytes.next() == Some(b')'),
                (b')', None) => open -= 1,
                _ => {}
            }
        }
        false
    }

    fn arithmetic(&mut self, start: usize) -> Parsed<Part> {
        self.expect("((")?;
        let inner = self.parts(Quoting::Parentheses)?;
        self.expect("))")?;
        Ok(Part::Computed { inner, shown: self.since(start).to_owned() })
    }

    pub(super) fn arithmetic_word(&mut self) -> Parsed<Word> {
        let start = self.at;
        Ok(Word { parts: vec![self.arithmetic(start)?], span: start..self.at })
    }
}

fn push_quoted(parts: &mut Vec<Part>, text: &str) {
    match parts.last_mut() {
        Some(Part::Quoted(last)) => last.push_str(text),
        _ => parts.push(Part::Quoted(text.to_owned())),
    }
}

fn push_bare(parts: &mut Vec<Part>, text: &str) {
    match parts.last_mut() {
        Some(Part::Bare(last)) => last.push_str(text),
        _ => parts.push(Part::Bare(text.to_owned())),
    }
}
