//! Written words to the words that a program receives.

use super::braces::{Token, tokens};
use super::context::Context;
use super::scope::Value;
use super::variables::unknown;
use super::walker::Walker;
use crate::shell::ast::{self, List, Part, Variable};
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

    fn add_quoted(&mut self, value: &Word) {
        if !self.splits {
            return self.current.append(value);
        }
        for piece in &value.pieces {
            let as_one_word = match piece.nature {
                Nature::Unknown(Gap::Anything) => Nature::Unknown(Gap::Operand),
                Nature::Unset(Gap::Anything) => Nature::Unset(Gap::Operand),
                other => other,
            };
            self.current.push(&piece.text, as_one_word);
        }
        self.current.inherit(value);
    }

    fn add_unquoted(&mut self, value: &Word) {
        if !self.splits {
            return self.current.append(value);
        }
        // One range over all the value's substitutions keeps the work linear in the words split from it.
        let first_source = value.sources.iter().map(|calls| calls.start).min();
        let last_source = value.sources.iter().map(|calls| calls.end).max();
        let sources = match (first_source, last_source) {
            (Some(first), Some(last)) if value.sources.len() > MAX_SOURCES => {
                Vec::from_iter(std::iter::once(first..last))
            }
            _ => value.sources.clone(),
        };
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
            self.current.sources.extend(sources.iter().cloned());
        }
    }
}

/// How many of a value's substitutions each word split from it remembers one by one.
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
                Token::Part(part) => {
                    self.nested(|walker| walker.part(part, fields, context));
                }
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
        let (homes, own_name) = self.home().rsplit_once('/').unwrap_or_default();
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
            Part::Variable(variable) => self.variable_words(variable, fields, context)?,
            Part::Substitution { body, quoted, shown } => {
                let value = self.substitution(body, shown, context);
                self.spend(value.weight() * if *quoted { 1 } else { 32 })?;
                if *quoted { fields.add_quoted(&value) } else { fields.add_unquoted(&value) }
            }
            Part::Process { body, is_output, shown } => {
                let first_call = self.line.calls.len();
                let context = if *is_output { context.aside() } else { context.captured() };
                let output = self.subshell(|walker| walker.list(body, &context));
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
                // Arithmetic may set the variables that it names.
                if shown.starts_with("((") || shown.starts_with("$((") {
                    let names = inner.prefix().split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
                    self.checked_variables.extend(names.map(str::to_owned));
                }
                fields.current.push(shown, Nature::Unknown(Gap::Operand));
                fields.current.sources.extend(inner.sources);
            }
            Part::Array(words) => {
                let elements = self.expand_all(words, context);
                fields.current.push("(…)", Nature::Unknown(Gap::Anything));
                for element in &elements {
                    fields.current.inherit(element);
                }
            }
        }
        Some(())
    }

    /// Bash gives only the first element for an array's bare name, but zsh gives them all.
    fn variable_words(&mut self, variable: &Variable, fields: &mut Fields, context: &Context) -> Option<()> {
        let is_joined = !fields.splits || variable.quoted && variable.name == "*";
        for (index, word) in self.variable(variable, context).iter().enumerate() {
            self.spend(word.weight() * if variable.quoted { 1 } else { 32 })?;
            match index {
                0 => {}
                _ if is_joined => fields.current.push(" ", Nature::Text),
                _ => fields.next(),
            }
            if variable.quoted {
                fields.add_quoted(word)
            } else {
                fields.add_unquoted(word)
            }
            fields.current.respelled |= !word.has_gap();
        }
        Some(())
    }

    fn substitution(&mut self, body: &List, shown: &str, context: &Context) -> Word {
        let first_call = self.line.calls.len();
        let output = self.subshell(|walker| walker.list(body, &context.captured()));
        let mut value = match output {
            Some(mut output) => {
                if let Some(last) = output.pieces.last_mut() {
                    last.text.truncate(last.text.trim_end_matches('\n').len());
                }
                output.pieces.retain(|piece| !piece.text.is_empty());
                if let [only] = output.pieces.as_mut_slice()
                    && matches!(only.nature, Nature::Unknown(_))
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
