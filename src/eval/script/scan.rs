//! Finding how each hole of a script is quoted, and which inner shells it is written for.

use std::ops::Range;

use super::programs::{self, Commands};
use super::spot::{Allowed, Atom, LiteralHeredoc, Quoting, Scanned, Spot};

/// A policy's author writes the script, so this only keeps a mistake from overflowing the stack.
const DEEPEST: usize = 32;
const ARITHMETIC_TESTS: [&str; 6] = ["-eq", "-ne", "-lt", "-le", "-gt", "-ge"];

pub fn scan(atoms: &[Atom]) -> Scanned {
    scan_at_depth(atoms, 0)
}

fn scan_at_depth(atoms: &[Atom], depth: usize) -> Scanned {
    let mut scanner = Scanner {
        atoms,
        at: 0,
        depth,
        in_backticks: false,
        in_brackets: false,
        heredocs: Vec::new(),
        found: Scanned::default(),
    };
    scanner.commands(None);
    scanner.found
}

/// A word with its quotes taken off. A substitution is left out of `text`, and its holes are only in `span`.
#[derive(Default)]
struct Word {
    text: Vec<Atom>,
    span: Range<usize>,
}

impl Word {
    fn comes_before_program(&self) -> bool {
        const KEYWORDS: [&str; 12] =
            ["if", "then", "else", "elif", "do", "while", "until", "!", "{", "command", "builtin", "time"];
        let spelled = self.spelled();
        let is_name =
            |name: &str| !name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
        KEYWORDS.contains(&spelled.as_str()) || spelled.split_once('=').is_some_and(|(name, _)| is_name(name))
    }

    fn spelled(&self) -> String {
        self.text.iter().map(|atom| if let Atom::Char(letter) = atom { *letter } else { '?' }).collect()
    }
}

/// What a command does with its standard input.
#[derive(Clone, Copy, Default, PartialEq)]
enum Input {
    #[default]
    Data,
    Script,
    /// The script of a shell that cannot read our variables.
    ForeignScript,
    /// Code in another language.
    ForeignCode,
}

impl Input {
    /// What a value may hold, when it is written into such input.
    fn allows(self) -> Allowed {
        match self {
            Self::Data => Allowed::Anything,
            Self::ForeignCode => Allowed::PlainText,
            Self::Script | Self::ForeignScript => Allowed::PlainWord,
        }
    }
}

struct PendingHeredoc {
    delimiter: Word,
    input: Input,
}

#[derive(Default)]
struct Command {
    words: Vec<Word>,
    heredocs: Vec<Word>,
    here_strings: Vec<Word>,
}

struct Scanner<'s> {
    atoms: &'s [Atom],
    at: usize,
    depth: usize,
    in_backticks: bool,
    /// Between `[[` and `]]`, which `&&` and `||` cut into several commands here.
    in_brackets: bool,
    heredocs: Vec<PendingHeredoc>,
    found: Scanned,
}

impl Scanner<'_> {
    fn peek(&self) -> Option<Atom> {
        self.atoms.get(self.at).copied()
    }

    fn next(&mut self) -> Option<Atom> {
        let atom = self.peek()?;
        self.at += 1;
        Some(atom)
    }

    fn eat(&mut self, text: &str) -> bool {
        let fits = text
            .chars()
            .enumerate()
            .all(|(offset, letter)| self.atoms.get(self.at + offset) == Some(&Atom::Char(letter)));
        if fits {
            self.at += text.chars().count();
        }
        fits
    }

    fn place(&mut self, atom: Atom, quoting: Quoting) {
        if let Atom::Hole(hole) = atom {
            self.found.spots.insert(hole, Spot { quoting, in_backticks: self.in_backticks, ..Spot::default() });
        }
    }

    fn restrict(&mut self, span: Range<usize>, allowed: Allowed) {
        self.restrict_atoms(self.atoms.get(span).unwrap_or_default(), allowed);
    }

    fn restrict_atoms(&mut self, atoms: &[Atom], allowed: Allowed) {
        for atom in atoms {
            if let Atom::Hole(hole) = atom {
                let spot = self.found.spots.entry(*hole).or_default();
                spot.allowed = spot.allowed.max(allowed);
            }
        }
    }

    /// Reads up to and including `closer`, or to the end.
    fn commands(&mut self, closer: Option<char>) {
        if self.depth > DEEPEST {
            self.restrict(self.at..self.atoms.len(), Allowed::PlainWord);
            self.at = self.atoms.len();
            return;
        }
        self.depth += 1;
        let (mut command, mut pipeline_start) = (Command::default(), self.at);
        while let Some(atom) = self.peek() {
            let start = self.at;
            if closer.is_some_and(|closer| self.eat(&closer.to_string())) {
                break;
            } else if self.eat("\\\n") || self.eat(" ") || self.eat("\t") {
            } else if self.eat("#") {
                self.comment();
            } else if self.eat("<<<") {
                command.here_strings.push(self.operand());
            } else if self.eat("<<-") || self.eat("<<") {
                command.heredocs.push(self.operand());
            } else if self.eat("((") {
                self.arithmetic('(', ')', 2);
            } else if self.eat("(") || self.eat("<(") || self.eat(">(") {
                self.commands(Some(')'));
            } else if self.redirect() {
                self.operand();
            } else if self.eat("||") || self.eat("&") || self.eat(";") || self.eat(")") || self.eat("\n") {
                self.finish(std::mem::take(&mut command), pipeline_start);
                if atom == Atom::Char('\n') {
                    self.heredoc_bodies();
                }
                pipeline_start = self.at;
            } else if self.eat("|") {
                self.finish(std::mem::take(&mut command), pipeline_start);
            } else {
                command.words.push(self.word());
                self.at = self.at.max(start + 1);
            }
        }
        self.finish(command, pipeline_start);
        self.depth -= 1;
    }

    /// Reads a redirect's operator, with the number of its stream, unless it is a heredoc's.
    fn redirect(&mut self) -> bool {
        let start = self.at;
        while matches!(self.peek(), Some(Atom::Char('0'..='9'))) {
            self.at += 1;
        }
        let found = !self.eat("<<")
            && ["&>>", "&>", ">>", ">&", ">|", "<&", "<>", "<", ">"].iter().any(|operator| self.eat(operator));
        if !found {
            self.at = start;
        }
        found
    }

    fn comment(&mut self) {
        while let Some(atom) = self.peek().filter(|atom| *atom != Atom::Char('\n')) {
            self.place(atom, Quoting::Comment);
            self.at += 1;
        }
    }

    fn operand(&mut self) -> Word {
        while self.eat(" ") || self.eat("\t") {}
        self.word()
    }

    fn word(&mut self) -> Word {
        let (mut text, start) = (Vec::new(), self.at);
        while let Some(atom) = self.peek() {
            let ends = |letter: char| " \t\n;&|<>()".contains(letter) || letter == '`' && self.in_backticks;
            if matches!(atom, Atom::Char(letter) if ends(letter)) {
                break;
            }
            if self.eat("'") {
                self.quoted(Quoting::Single, &mut text);
            } else if self.eat("$'") {
                self.quoted(Quoting::Escaped, &mut text);
            } else if self.eat("\"") {
                self.quoted(Quoting::Double, &mut text);
            } else {
                self.piece(Quoting::None, &mut text);
            }
        }
        Word { text, span: start..self.at }
    }

    fn quoted(&mut self, quoting: Quoting, text: &mut Vec<Atom>) {
        let closer = if quoting == Quoting::Double { "\"" } else { "'" };
        while self.peek().is_some() && !self.eat(closer) {
            self.piece(quoting, text);
        }
    }

    /// One character, hole, escape or substitution.
    fn piece(&mut self, quoting: Quoting, text: &mut Vec<Atom>) {
        let expands = matches!(quoting, Quoting::None | Quoting::Double | Quoting::Heredoc);
        if expands && self.substitution(quoting) {
            return text.push(Atom::Char('?'));
        }
        let Some(mut atom) = self.next() else { return };
        if atom == Atom::Char('\\')
            && let Some(Atom::Char(escaped)) = self.peek()
            && is_escape(quoting, escaped)
        {
            self.at += 1;
            atom = Atom::Char(escaped);
        }
        self.place(atom, quoting);
        text.push(atom);
    }

    fn substitution(&mut self, quoting: Quoting) -> bool {
        if self.eat("$((") {
            self.arithmetic('(', ')', 2);
        } else if self.eat("$[") {
            self.arithmetic('[', ']', 1);
        } else if self.eat("$(") {
            self.commands(Some(')'));
        } else if self.eat("${") {
            self.parameter(quoting);
        } else if !self.in_backticks && self.eat("`") {
            self.in_backticks = true;
            self.commands(Some('`'));
            self.in_backticks = false;
        } else {
            return false;
        }
        true
    }

    /// Bash evaluates a variable's text there, and that can run a command.
    fn arithmetic(&mut self, opener: char, closer: char, mut open: usize) {
        let mut text = Vec::new();
        while open > 0
            && let Some(atom) = self.peek()
        {
            open += usize::from(atom == Atom::Char(opener));
            open -= usize::from(atom == Atom::Char(closer));
            self.piece(Quoting::Heredoc, &mut text);
        }
        self.restrict_atoms(&text, Allowed::Number);
    }

    /// In `${name:-word}` the word is text, but an index or an offset is arithmetic.
    fn parameter(&mut self, quoting: Quoting) {
        let mut text = Vec::new();
        while matches!(self.peek(), Some(Atom::Char(letter)) if letter.is_alphanumeric() || letter == '_') {
            self.at += 1;
        }
        let takes_word =
            [":-", ":=", ":+", ":?", "-", "=", "+", "?", "#", "%", "/"].iter().any(|operator| self.eat(operator));
        while self.peek().is_some() && !self.eat("}") {
            self.piece(quoting, &mut text);
        }
        if !takes_word {
            self.restrict_atoms(&text, Allowed::Number);
        }
    }

    /// Looks at which of a command's words are code.
    fn finish(&mut self, command: Command, pipeline_start: usize) {
        let words: Vec<&Word> = command.words.iter().skip_while(|word| word.comes_before_program()).collect();
        let input = self.find_code(&words);
        self.find_arithmetic(&words);
        if input != Input::Data {
            self.restrict(pipeline_start..words.first().map_or(pipeline_start, |word| word.span.start), input.allows());
            for word in &command.here_strings {
                self.code_input(word, input);
            }
        }
        // A heredoc earlier in the pipeline reaches this command too.
        for pending in self
            .heredocs
            .iter_mut()
            .filter(|pending| input != Input::Data && pending.delimiter.span.start >= pipeline_start)
        {
            pending.input = Input::ForeignScript;
        }
        self.heredocs.extend(command.heredocs.into_iter().map(|delimiter| PendingHeredoc { delimiter, input }));
    }

    fn find_code(&mut self, words: &[&Word]) -> Input {
        let spelled: Vec<String> = words.iter().map(|word| word.spelled()).collect();
        let foreign = programs::foreign_code(&spelled);
        for (positions, allowed) in [(&foreign.programs, Allowed::PlainText), (&foreign.lines, Allowed::PlainWord)] {
            for word in positions.iter().filter_map(|at| words.get(*at)) {
                self.restrict(word.span.clone(), allowed);
            }
        }
        match programs::shell_commands(&spelled) {
            Some(Commands::Script(at, _)) if programs::drops_environment(spelled.get(..at).unwrap_or_default()) => {
                self.restrict(words.get(at).map_or(0..0, |word| word.span.clone()), Allowed::PlainWord);
            }
            Some(Commands::Script(at, _)) => self.inner_script(words.get(at).copied()),
            Some(Commands::StandardInput) if programs::drops_environment(&spelled) => return Input::ForeignScript,
            Some(Commands::StandardInput) => return Input::Script,
            None if spelled.first().is_some_and(|program| program == "eval" || program == "trap") => {
                self.inner_script(words.iter().skip(1).copied());
            }
            None => {}
        }
        match foreign.from_standard_input {
            true if foreign.lines.is_empty() => Input::ForeignCode,
            true => Input::ForeignScript,
            false => Input::Data,
        }
    }

    fn find_arithmetic(&mut self, words: &[&Word]) {
        let is_let = words.first().is_some_and(|word| word.spelled() == "let");
        let is_comparison = |at: Option<usize>| {
            at.and_then(|at| words.get(at)).is_some_and(|word| ARITHMETIC_TESTS.contains(&word.spelled().as_str()))
        };
        for (at, word) in words.iter().enumerate() {
            match word.spelled().as_str() {
                "[[" => self.in_brackets = true,
                "]]" => self.in_brackets = false,
                _ if is_let
                    || self.in_brackets && (is_comparison(at.checked_sub(1)) || is_comparison(Some(at + 1))) =>
                {
                    self.restrict_atoms(&word.text, Allowed::Number);
                }
                _ => {}
            }
        }
    }

    fn code_input(&mut self, code: &Word, input: Input) {
        match input {
            Input::Data => {}
            Input::Script => self.inner_script([code]),
            Input::ForeignScript | Input::ForeignCode => self.restrict(code.span.clone(), input.allows()),
        }
    }

    /// These words are the script of another shell, and that one is to read the variables.
    fn inner_script<'w>(&mut self, words: impl IntoIterator<Item = &'w Word>) {
        let mut text = Vec::new();
        for word in words {
            text.extend(&word.text);
            text.push(Atom::Char(' '));
            // What a substitution prints does become the inner script's text.
            for at in word
                .span
                .clone()
                .filter(|at| self.atoms.get(*at).is_some_and(|atom| !word.text.contains(atom)))
                .collect::<Vec<_>>()
            {
                self.restrict(at..at + 1, Allowed::PlainWord);
            }
        }
        for (hole, mut inner) in scan_at_depth(&text, self.depth).spots {
            let outer = self.found.spots.entry(hole).or_default();
            if outer.in_backticks || inner.quoting == Quoting::LiteralHeredoc {
                // Backticks take off one layer of escapes, which would have this shell expand the variable.
                outer.allowed = Allowed::PlainWord.max(inner.allowed);
            } else {
                inner.around.push(outer.quoting);
                *outer = inner;
            }
        }
    }

    fn heredoc_bodies(&mut self) {
        for PendingHeredoc { delimiter, input } in std::mem::take(&mut self.heredocs) {
            let is_literal = delimiter.text.len() != delimiter.span.len();
            let quoting = if is_literal { Quoting::LiteralHeredoc } else { Quoting::Heredoc };
            let (mut text, start, end) = (Vec::new(), self.at, self.heredoc_end(&delimiter.text));
            while self.at < end.start {
                self.piece(quoting, &mut text);
            }
            self.at = self.at.max(end.end);
            let body = Word { text, span: start..end.start };
            self.code_input(&body, input);
            let is_still_literal = |atom: &Atom| matches!(atom, Atom::Hole(hole) if self.found.spots.get(hole).is_some_and(|spot| spot.quoting == Quoting::LiteralHeredoc));
            if body.text.iter().any(is_still_literal) {
                let heredoc =
                    LiteralHeredoc { delimiter: delimiter.spelled(), written: delimiter.span, body: body.span };
                self.found.literal_heredocs.push(heredoc);
            }
        }
    }

    /// The line that ends the heredoc whose body starts here.
    fn heredoc_end(&self, delimiter: &[Atom]) -> Range<usize> {
        let mut start = self.at;
        for line in self.atoms.get(self.at..).unwrap_or_default().split(|atom| *atom == Atom::Char('\n')) {
            if line.iter().skip_while(|atom| **atom == Atom::Char('\t')).eq(delimiter) {
                return start..start + line.len() + 1;
            }
            start += line.len() + 1;
        }
        self.atoms.len()..self.atoms.len()
    }
}

fn is_escape(quoting: Quoting, after_backslash: char) -> bool {
    match quoting {
        Quoting::None | Quoting::Escaped => true,
        Quoting::Double => "$`\"\\".contains(after_backslash),
        Quoting::Heredoc => "$`\\".contains(after_backslash),
        Quoting::Single | Quoting::LiteralHeredoc | Quoting::Comment => false,
    }
}
