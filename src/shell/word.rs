//! A word after expansion: literal text, wildcards, and gaps that only running the line would fill.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

/// `word` spelled so that a shell reads it back as that one word.
pub fn quote(word: &str) -> Cow<'_, str> {
    if !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-+=./:,@%".contains(&byte)) {
        return Cow::Borrowed(word);
    }
    Cow::Owned(format!("'{}'", word.replace('\'', r"'\''")))
}

/// What a gap is likely to hold. Taking every gap for a possible option would stop ordinary work.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gap {
    Operand,
    /// Unquoted, and nothing says what it is.
    Anything,
    Options,
    /// The path of a process substitution.
    Pipe,
    /// The process of a job that the line itself started.
    Job,
    /// One of more values than were tried. The line may spell anything there, so nothing rules it out.
    Unlisted,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Nature {
    Text,
    Wildcards,
    Unknown(Gap),
    /// A variable that neither the line nor the environment sets, so it may well be empty.
    Unset(Gap),
}

/// For a gap, `text` is the expansion as it was written.
#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    pub text: String,
    pub nature: Nature,
}

impl Piece {
    pub fn gap(&self) -> Option<Gap> {
        match self.nature {
            Nature::Unknown(gap) | Nature::Unset(gap) => Some(gap),
            Nature::Text | Nature::Wildcards => None,
        }
    }

    pub fn is_unknown(&self) -> bool {
        self.gap().is_some()
    }

    /// The name in `$NAME` or `${NAME…}`, when nothing sets that variable.
    pub fn unset_variable(&self) -> Option<&str> {
        let Nature::Unset(_) = self.nature else { return None };
        let name = self.text.trim_start_matches(['$', '{']);
        name.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').next()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Word {
    pub pieces: Vec<Piece>,
    /// Where the written word starts and ends, on the first and last word that it expands to.
    pub start: Option<usize>,
    pub end: Option<usize>,
    /// The calls whose output it holds.
    pub sources: Vec<Range<usize>>,
    pub respelled: bool,
    /// What reading the path gives, for a process substitution whose output the line shows.
    pub content: Option<Rc<Word>>,
}

impl Word {
    pub fn new(text: &str, nature: Nature) -> Word {
        let mut word = Word::default();
        word.push(text, nature);
        word
    }

    pub fn text(text: &str) -> Word {
        Word::new(text, Nature::Text)
    }

    pub fn gap(shown: &str, gap: Gap) -> Word {
        Word::new(shown, Nature::Unknown(gap))
    }

    pub fn push(&mut self, text: &str, nature: Nature) {
        match self.pieces.last_mut() {
            Some(last) if last.nature == nature && !last.is_unknown() => last.text.push_str(text),
            Some(_) if text.is_empty() => {}
            Some(last) if last.text.is_empty() => *last = Piece { text: text.to_owned(), nature },
            _ => self.pieces.push(Piece { text: text.to_owned(), nature }),
        }
    }

    /// Adds unquoted text, in which wildcards are live.
    pub fn push_unquoted(&mut self, text: &str) {
        let first = text.find(['*', '?', '[']);
        let first = first.filter(|_| text.contains(['*', '?']) || text.contains(']'));
        let end = text.rfind(['*', '?', ']']).map_or(0, |last| last + 1);
        match first.and_then(|first| Some((text.get(..first)?, text.get(first..end)?, text.get(end..)?))) {
            Some((before, wildcards, after)) => {
                self.push(before, Nature::Text);
                self.push(wildcards, Nature::Wildcards);
                self.push(after, Nature::Text);
            }
            None => self.push(text, Nature::Text),
        }
    }

    pub fn append(&mut self, other: &Word) {
        for piece in &other.pieces {
            self.push(&piece.text, piece.nature);
        }
        self.inherit(other);
    }

    pub fn inherit(&mut self, other: &Word) {
        self.sources.extend(other.sources.iter().cloned());
        self.respelled |= other.respelled;
    }

    pub fn join(words: &[Word], separator: &str) -> Word {
        let mut joined = Word::text("");
        for (index, word) in words.iter().enumerate() {
            joined.push(if index == 0 { "" } else { separator }, Nature::Text);
            joined.append(word);
        }
        joined
    }

    /// The text, when there is no wildcard or gap.
    pub fn literal(&self) -> Option<&str> {
        match self.pieces.as_slice() {
            [] => Some(""),
            [Piece { text, nature: Nature::Text }] => Some(text),
            _ => None,
        }
    }

    pub fn has_gap(&self) -> bool {
        self.pieces.iter().any(Piece::is_unknown)
    }

    pub fn is_all_gaps(&self) -> bool {
        self.pieces.iter().all(Piece::is_unknown)
    }

    pub fn has_wildcards(&self) -> bool {
        self.pieces.iter().any(|piece| piece.nature == Nature::Wildcards)
    }

    pub fn holds(&self, gap: Gap) -> bool {
        self.pieces.iter().any(|piece| piece.gap() == Some(gap))
    }

    /// The gap that the word starts with.
    pub fn leading_gap(&self) -> Option<Gap> {
        self.pieces.first()?.gap()
    }

    /// Whether it may turn into several words, or none.
    pub fn may_split(&self) -> bool {
        matches!(self.leading_gap(), Some(Gap::Anything | Gap::Options))
    }

    pub fn unset_variables(&self) -> impl Iterator<Item = &str> {
        self.pieces.iter().filter_map(Piece::unset_variable)
    }

    /// The word as it is when the variables that nothing sets are empty.
    pub fn without_unset(&self) -> Word {
        let mut word = Word::text("");
        for piece in self.pieces.iter().filter(|piece| piece.unset_variable().is_none()) {
            word.push(&piece.text, piece.nature);
        }
        word
    }

    pub fn prefix(&self) -> &str {
        self.pieces.first().filter(|piece| piece.nature == Nature::Text).map_or("", |piece| &piece.text)
    }

    pub fn suffix(&self) -> &str {
        self.pieces.last().filter(|piece| piece.nature == Nature::Text).map_or("", |piece| &piece.text)
    }

    /// What it costs to keep a copy.
    pub fn weight(&self) -> usize {
        64 + 16 * self.sources.len() + self.pieces.iter().map(|piece| piece.text.len() + 32).sum::<usize>()
    }

    /// Unquoted, with wildcards and gaps as they were written.
    pub fn shown(&self) -> Cow<'_, str> {
        self.literal().map_or_else(|| self.pieces.iter().map(|piece| piece.text.as_str()).collect(), Cow::Borrowed)
    }

    /// Spelled for a shell.
    pub fn quoted(&self) -> String {
        let spelled = self.pieces.iter().map(|piece| match piece.nature {
            Nature::Text => quote(&piece.text),
            _ if matches!(piece.gap(), Some(Gap::Operand | Gap::Job)) && piece.text.starts_with(['$', '`']) => {
                format!("\"{}\"", piece.text).into()
            }
            _ => Cow::Borrowed(piece.text.as_str()),
        });
        spelled.collect()
    }

    /// The word without the first `length` bytes of its literal prefix.
    pub fn after(&self, length: usize) -> Word {
        let mut rest = Word::default();
        for (index, piece) in self.pieces.iter().enumerate() {
            rest.push(piece.text.get(if index == 0 { length } else { 0 }..).unwrap_or_default(), piece.nature);
        }
        rest.inherit(self);
        rest
    }

    /// The word with `value` in place of each `placeholder`.
    pub fn replace(&self, placeholder: &str, value: &Word) -> Word {
        let mut replaced = Word { pieces: Vec::new(), ..self.clone() };
        for piece in &self.pieces {
            for (index, text) in piece.text.split(placeholder).enumerate() {
                if index > 0 {
                    replaced.append(value);
                    replaced.respelled = true;
                }
                replaced.push(text, piece.nature);
            }
        }
        replaced
    }

    /// Splits at white space, as the shell does with an unquoted expansion. Edges that are white give empty words.
    pub fn fields(&self, is_separator: impl Fn(char) -> bool) -> Vec<Word> {
        let mut fields = Vec::new();
        let mut field = Word::default();
        for piece in &self.pieces {
            if piece.is_unknown() {
                field.push(&piece.text, piece.nature);
                continue;
            }
            for (index, text) in piece.text.split(&is_separator).enumerate() {
                if index > 0 && (fields.is_empty() || !field.pieces.is_empty()) {
                    fields.push(std::mem::take(&mut field));
                }
                if !text.is_empty() {
                    field.push(text, piece.nature);
                }
            }
        }
        fields.push(field);
        fields
    }

    /// The last part of the path, when it is literal.
    pub fn basename(&self) -> Option<&str> {
        let suffix = self.suffix().trim_end_matches('/');
        suffix.rsplit_once('/').map(|(_, name)| name).or(self.literal().map(|_| suffix))
    }
}
