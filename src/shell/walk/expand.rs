//! Written words to the words that a program receives.

use super::braces::{Token, tokens};
use super::scope::{Value, unknown};
use super::{Context, Walker};
use crate::shell::ast::{self, List, Part};
use crate::shell::word::{Gap, Nature, Word};

/// The words that one written word is turning into.
struct Fields {
    done: Vec<Word>,
    current: Word,
    /// False in an assignment or a heredoc, where nothing is split and no wildcard is live.
    splits: bool,
}

impl Fields {
    fn next(&mut self) {
        let word = std::mem::take(&mut self.current);
        if !word.pieces.is_empty() {
            self.done.push(word);
        }
    }

    fn add(&mut self, value: &Word, quoted: bool) {
        if !self.splits {
            return self.current.append(value);
        }
        if quoted {
            for piece in &value.pieces {
                let is_one_word = piece.nature == Nature::Unknown(Gap::Anything);
                self.current.push(&piece.text, if is_one_word { Nature::Unknown(Gap::Operand) } else { piece.nature });
            }
            return self.current.inherit(value);
        }
        for (index, field) in value.fields(|letter| letter.is_ascii_whitespace()).iter().enumerate() {
            if index > 0 {
                self.next();
            }
            for piece in &field.pieces {
                match piece.nature {
                    Nature::Text => self.current.push_unquoted(&piece.text),
                    nature => self.current.push(&piece.text, nature),
                }
            }
            self.current.respelled |= value.respelled;
            self.current.sources.extend(value.sources.iter().take(MAX_SOURCES).cloned());
        }
    }
}

/// How many of a value's substitutions each word split from it remembers.
const MAX_SOURCES: usize = 8;

impl Walker<'_> {
    pub(super) fn expand_all(&mut self, words: &[ast::Word], context: &Context) -> Vec<Word> {
        words.iter().flat_map(|word| self.expand(word, context)).collect()
    }

    pub(super) fn expand(&mut self, word: &ast::Word, context: &Context) -> Vec<Word> {
        let mut fields = Fields { done: Vec::new(), current: Word::default(), splits: true };
        for tokens in self.expand_braces(&word.parts) {
            self.tokens(&tokens, &mut fields, context);
            fields.next();
        }
        let mut words = fields.done;
        if let Some(first) = words.first_mut() {
            first.start = Some(word.span.start);
        }
        if let Some(last) = words.last_mut() {
            last.end = Some(word.span.end);
        }
        words
    }

    /// Expands to exactly one word.
    pub(super) fn expand_text(&mut self, parts: &[Part], context: &Context) -> Word {
        let mut fields = Fields { done: Vec::new(), current: Word::text(""), splits: false };
        self.tokens(&tokens(parts), &mut fields, context);
        fields.current
    }

    pub(super) fn expand_value(&mut self, parts: &[Part], context: &Context) -> Value {
        match parts {
            [Part::Array(words)] => self.expand_all(words, context).into(),
            _ => Value::from([self.expand_text(parts, context)]),
        }
    }

    fn tokens(&mut self, tokens: &[Token], fields: &mut Fields, context: &Context) {
        for (index, token) in tokens.iter().enumerate() {
            match token {
                Token::Bare(text) => {
                    self.spend(text.len());
                    let text = if index == 0 { self.tilde(text, tokens.len() == 1, fields) } else { text };
                    if fields.splits {
                        fields.current.push_unquoted(text)
                    } else {
                        fields.current.push(text, Nature::Text)
                    }
                }
                Token::Sequence(shown) => fields.current.push(shown, Nature::Unknown(Gap::Operand)),
                Token::Part(part) => drop(self.nested(|walker| walker.part(part, fields, context))),
            }
        }
    }

    /// Expands a leading `~`, also after `NAME=`, and returns the rest.
    fn tilde<'t>(&self, text: &'t str, is_whole: bool, fields: &mut Fields) -> &'t str {
        let key = text
            .split_inclusive('=')
            .next()
            .filter(|key| key.strip_suffix('=').is_some_and(crate::shell::parser::is_name));
        let Some(path) = text.strip_prefix(key.unwrap_or_default()).and_then(|text| text.strip_prefix('~')) else {
            return text;
        };
        let (user, rest) = path.split_at(path.find('/').unwrap_or(path.len()));
        if rest.is_empty() && !is_whole {
            return text;
        }
        let (homes, own_name) = self.start.home.rsplit_once('/').unwrap_or_default();
        let variable = |name: &str| self.lookup(name).map_or_else(|| unknown(name), |value| Word::join(&value, " "));
        let folder = match user {
            "+" => variable("PWD"),
            "-" => variable("OLDPWD"),
            _ if user.is_empty() || user == own_name => variable("HOME"),
            "root" => Word::text("/root"),
            _ => Word::text(&format!("{}/{user}", if homes.is_empty() { "/home" } else { homes })),
        };
        fields.current.push(key.unwrap_or_default(), Nature::Text);
        fields.current.append(&folder);
        rest
    }

    fn part(&mut self, part: &Part, fields: &mut Fields, context: &Context) -> Option<()> {
        match part {
            Part::Bare(text) | Part::Quoted(text) => {
                self.spend(text.len())?;
                fields.current.push(text, Nature::Text);
            }
            Part::Variable { name, every, quoted, fallback, shown } => {
                let value = self.variable(name, fallback.as_deref(), shown, context);
                let count = if *every || name == "@" || name == "*" { value.len() } else { 1 };
                for (index, word) in value.iter().take(count).enumerate() {
                    self.spend(word.weight() * if *quoted { 1 } else { 32 })?;
                    match (index, fields.splits) {
                        (0, _) => {}
                        (_, true) if name != "*" || !quoted => fields.next(),
                        _ => fields.current.push(" ", Nature::Text),
                    }
                    fields.add(word, *quoted);
                    fields.current.respelled |= !word.has_gap();
                }
            }
            Part::Substitution { body, quoted, shown } => {
                let value = self.substitution(body, shown, context);
                self.spend(value.weight() * if *quoted { 1 } else { 32 })?;
                fields.add(&value, *quoted);
            }
            Part::Process { body, is_output, shown } => {
                let first_call = self.line.calls.len();
                let output = self.subshell(|walker| walker.list(body, &context.aside()));
                let calls = first_call..self.line.calls.len();
                fields.current.push(shown, Nature::Unknown(Gap::Pipe));
                if *is_output {
                    self.listeners.push(calls);
                } else {
                    fields.current.sources.push(calls);
                    fields.current.content = output.map(Into::into);
                }
            }
            Part::Computed { inner, shown } => {
                self.tainted = true;
                let inner = self.expand_text(inner, context);
                fields.current.push(shown, Nature::Unknown(Gap::Operand));
                fields.current.sources.extend(inner.sources);
            }
            Part::Array(words) => {
                let elements = self.expand_all(words, context);
                fields.current.push("(…)", Nature::Unknown(Gap::Anything));
                elements.iter().for_each(|element| fields.current.inherit(element));
            }
        }
        Some(())
    }

    /// A variable that nothing is known about is taken to be unset if it has a fallback, since that is one way it runs.
    fn variable(&mut self, name: &str, fallback: Option<&[Part]>, shown: &str, context: &Context) -> Value {
        let fallback = fallback.map(|parts| self.expand_text(parts, context));
        let value = self.lookup(name);
        let is_empty = value.as_ref().is_none_or(|value| value.iter().all(|word| word.literal() == Some("")));
        self.tainted |= fallback.is_some();
        match (value, fallback.filter(|fallback| is_empty && fallback.literal() != Some(""))) {
            (_, Some(fallback)) => Value::from([fallback]),
            (Some(value), None) => value,
            (None, None) => {
                let mut gap = unknown(name);
                gap.pieces.iter_mut().for_each(|piece| shown.clone_into(&mut piece.text));
                Value::from([gap])
            }
        }
    }

    fn substitution(&mut self, body: &List, shown: &str, context: &Context) -> Word {
        let first_call = self.line.calls.len();
        let output = self.subshell(|walker| walker.list(body, &context.aside()));
        let mut value = match output {
            Some(mut output) => {
                if let Some(last) = output.pieces.last_mut() {
                    last.text.truncate(last.text.trim_end_matches('\n').len());
                }
                output.pieces.retain(|piece| !piece.text.is_empty());
                if let [only] = output.pieces.as_mut_slice()
                    && only.is_unknown()
                {
                    shown.clone_into(&mut only.text);
                }
                output.respelled = !output.has_gap();
                output
            }
            None => Word::new(shown, Nature::Unknown(Gap::Anything)),
        };
        value.sources.push(first_call..self.line.calls.len());
        value
    }
}
