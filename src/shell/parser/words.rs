//! Words: quoting, escapes and every kind of expansion.

use std::iter::Peekable;
use std::rc::Rc;
use std::str::Chars;

use super::{Parsed, Parser, ends_word, in_name};
use crate::shell::ast::{List, Part, Word};

/// Where a run of parts stands, which decides what ends it and what is special in it.
#[derive(Clone, Copy, PartialEq)]
pub enum Quoting {
    None,
    Double,
    Heredoc,
    Parameter {
        quoted: bool,
    },
    /// Arithmetic and extended globs, up to the `)` that balances.
    Parentheses,
}

impl Quoting {
    fn is_quoted(self) -> bool {
        matches!(self, Quoting::Double | Quoting::Heredoc | Quoting::Parameter { quoted: true })
    }
}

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
                ('(', Quoting::None) if self.follows(&['=']) => parts.push(self.nested(Self::array)?),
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
                    push_text(&mut parts, self.take_while(|character| character != '\''), true);
                    self.expect("'")?;
                }
                _ => {
                    open = (open + usize::from(character == '(')).saturating_sub(usize::from(character == ')'));
                    let start = self.at;
                    self.next();
                    self.take_while(|character| character.is_alphanumeric() || is_text && character == ' ');
                    push_text(&mut parts, self.since(start), quoted);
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

    fn double_quotes(&mut self, parts: &mut Vec<Part>) -> Parsed<()> {
        self.next();
        let inner = self.nested(|parser| parser.parts(Quoting::Double))?;
        if inner.is_empty() {
            push_text(parts, "", true);
        }
        parts.extend(inner);
        self.expect("\"")
    }

    fn escape(&mut self, quoting: Quoting, parts: &mut Vec<Part>) {
        self.next();
        let Some(character) = self.next() else { return push_text(parts, "\\", true) };
        let is_special = matches!(character, '$' | '`' | '\\') || character == '"' && quoting != Quoting::Heredoc;
        if character != '\n' {
            if quoting.is_quoted() && !is_special {
                push_text(parts, "\\", true);
            }
            push_text(parts, character.encode_utf8(&mut [0; 4]), true);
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
            parts.push(self.parameter(start, quoted)?);
        } else if !quoted && self.eat("'") {
            let inside = self.at;
            while self.peek().is_some_and(|character| character != '\'') {
                self.eat("\\");
                self.next();
            }
            push_text(parts, decode_escapes(self.since(inside)).split('\0').next().unwrap_or_default(), true);
            self.expect("'")?;
        } else if quoted || self.peek() != Some('"') {
            let name = self.parameter_name(false).to_owned();
            if name.is_empty() {
                push_text(parts, "$", true);
            } else {
                parts.push(Part::Variable { shown: format!("${name}"), name, every: false, quoted, fallback: None });
            }
        }
        Ok(())
    }

    fn parameter_name(&mut self, braced: bool) -> &str {
        let start = self.at;
        if self.peek().is_some_and(|first| "@*#?-$!".contains(first) || !braced && first.is_ascii_digit()) {
            self.next();
        } else {
            self.take_while(in_name);
        }
        self.since(start)
    }

    fn parameter(&mut self, start: usize, quoted: bool) -> Parsed<Part> {
        let inside = self.at;
        // `${$(…)}` starts with a substitution, not with the parameter `$`.
        let name = if self.rest().starts_with("$(") { String::new() } else { self.parameter_name(true).to_owned() };
        let every = self.eat("[@]") || self.eat("[*]");
        let has_fallback = [":-", ":=", "-", "="].iter().any(|operator| self.eat(operator));
        let is_required = !has_fallback && (self.eat(":?") || self.eat("?"));
        let is_named = self.at > inside;
        let inner = self.parts(Quoting::Parameter { quoted })?;
        self.expect("}")?;
        let shown = self.since(start).to_owned();
        let only_text = inner.iter().all(|part| matches!(part, Part::Bare(_) | Part::Quoted(_)));
        Ok(if is_named && (has_fallback || inner.is_empty() || is_required && only_text) {
            Part::Variable { name, every, quoted, fallback: has_fallback.then_some(inner), shown }
        } else {
            Part::Computed { inner, shown }
        })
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

    fn array(&mut self) -> Parsed<Part> {
        self.next();
        let mut words = Vec::new();
        self.skip_lines()?;
        while !self.eat(")") {
            words.push(self.word()?);
            self.skip_lines()?;
        }
        Ok(Part::Array(words))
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
                (b'\\', None | Some(b'"')) => drop(bytes.next()),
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

fn push_text(parts: &mut Vec<Part>, text: &str, quoted: bool) {
    match (parts.last_mut(), quoted) {
        (Some(Part::Quoted(last)), true) | (Some(Part::Bare(last)), false) => last.push_str(text),
        (_, true) => parts.push(Part::Quoted(text.to_owned())),
        (_, false) => parts.push(Part::Bare(text.to_owned())),
    }
}

/// The backslash escapes of `$'…'`, `printf` and `echo -e`.
pub fn decode_escapes(text: &str) -> String {
    let mut decoded = String::with_capacity(text.len());
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        if character != '\\' {
            decoded.push(character);
        } else if characters.peek().is_some_and(|next| next.is_digit(8)) {
            decoded.extend(code_point(&mut characters, 8, 3));
        } else {
            match characters.next() {
                Some('a') => decoded.push('\x07'),
                Some('b') => decoded.push('\x08'),
                Some('e' | 'E') => decoded.push('\x1b'),
                Some('f') => decoded.push('\x0c'),
                Some('n') => decoded.push('\n'),
                Some('r') => decoded.push('\r'),
                Some('t') => decoded.push('\t'),
                Some('v') => decoded.push('\x0b'),
                Some('x') => decoded.extend(code_point(&mut characters, 16, 2)),
                Some('u') => decoded.extend(code_point(&mut characters, 16, 4)),
                Some('U') => decoded.extend(code_point(&mut characters, 16, 8)),
                Some(same @ ('\\' | '\'' | '"' | '?')) => decoded.push(same),
                other => decoded.extend(Some('\\').into_iter().chain(other)),
            }
        }
    }
    decoded
}

fn code_point(characters: &mut Peekable<Chars>, radix: u32, most: usize) -> Option<char> {
    let digits: String = std::iter::from_fn(|| characters.next_if(|digit| digit.is_digit(radix))).take(most).collect();
    char::from_u32(u32::from_str_radix(&digits, radix).ok()?)
}
