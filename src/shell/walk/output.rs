//! What a command prints, for the few programs where the line shows it.

use super::walker::{Output, Walker};
use crate::shell::call_words::CallWords;
use crate::shell::parser::decode_escapes;
use crate::shell::program::Prints;
use crate::shell::word::{Gap, Nature, Word};

pub fn concatenate(first: Output, second: Output) -> Output {
    let mut both = first?;
    both.append(&second?);
    Some(both)
}

impl Walker<'_> {
    pub(super) fn printed(&mut self, prints: Prints, call: &CallWords) -> Output {
        let words = call.words.get(1..)?;
        let operands = call.arguments.own_operands();
        let name = || Word::gap("${NAME}", Gap::Operand);
        match prints {
            Prints::Words => Some(echo(words)),
            Prints::Format => self.printf(words),
            Prints::Input if call.arguments.options.iter().any(|option| !option.declared) => None,
            Prints::Input => {
                self.spend(call.input?.weight())?;
                call.input.cloned()
            }
            Prints::Directory => Some(call.folders.as_word()),
            Prints::Program => Some(Word::join(&[name(), call.words.get(*operands.first()?)?.clone()], "/")),
            Prints::TemporaryPath
                if operands.is_empty() && call.arguments.options.iter().all(|option| option.value.is_none()) =>
            {
                let folder = self.lookup("TMPDIR").map_or_else(|| Word::text("/tmp"), |value| Word::join(&value, " "));
                Some(Word::join(&[folder, name()], "/tmp."))
            }
            Prints::TemporaryPath | Prints::Names => Some(name()),
        }
    }

    /// Widths and precisions are ignored.
    fn printf(&mut self, words: &[Word]) -> Output {
        let words = if words.first()?.literal() == Some("--") { words.get(1..)? } else { words };
        let (format, values) = words.split_first()?;
        let Some(format) = format.literal() else { return Some(decoded(format)) };
        let format = decode_escapes(format);
        let mut values = values.iter();
        let mut output = Word::text("");
        loop {
            self.spend(format.len())?;
            let unused = values.len();
            let mut rest = format.as_str();
            while let Some((text, directive)) = rest.split_once('%') {
                output.push(text, Nature::Text);
                let mut letters =
                    directive.trim_start_matches(|letter: char| "-+ #.0123456789".contains(letter)).chars();
                match letters.next() {
                    Some('%') => output.push("%", Nature::Text),
                    Some('b') => output.append(&values.next().map(decoded).unwrap_or_default()),
                    _ => output.append(values.next().unwrap_or(&Word::default())),
                }
                rest = letters.as_str();
            }
            output.push(rest, Nature::Text);
            if values.len() == 0 || values.len() == unused {
                return Some(output);
            }
        }
    }
}

fn echo(words: &[Word]) -> Word {
    let is_option = |text: &&str| {
        text.strip_prefix('-')
            .is_some_and(|letters| !letters.is_empty() && letters.chars().all(|letter| "neE".contains(letter)))
    };
    let options: Vec<&str> = words.iter().map_while(|word| word.literal().filter(is_option)).collect();
    let has = |letter: char| options.iter().any(|option| option.contains(letter));
    let mut text = Word::join(words.get(options.len()..).unwrap_or_default(), " ");
    text.push(if has('n') { "" } else { "\n" }, Nature::Text);
    if has('e') { decoded(&text) } else { text }
}

fn decoded(word: &Word) -> Word {
    let mut word = word.clone();
    for piece in word.pieces.iter_mut().filter(|piece| !piece.is_unknown()) {
        piece.text = decode_escapes(&piece.text);
    }
    word
}
