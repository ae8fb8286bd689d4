//! `$name` and `${…}`.

use super::state::{Parsed, Parser, Quoting, in_name, is_name};
use crate::shell::ast::{Part, Variable};

/// zsh's head, tail and root of a path, and three ways to make it absolute.
const PATH_MODIFIERS: [char; 6] = ['h', 't', 'r', 'a', 'A', 'P'];

impl Parser<'_> {
    /// What follows the `$` at `start`, if that is a name.
    pub(super) fn bare_parameter(&mut self, start: usize, quoting: Quoting) -> Option<Variable> {
        self.eat_zsh_marks();
        let name = match self.peek()? {
            first if first.is_ascii_digit() => self.next()?.to_string(),
            _ => self.parameter_name(),
        };
        if name.is_empty() {
            return None;
        }
        let mut variable = Variable { quoted: quoting.is_quoted(), ..Variable::default() };
        if is_name(&name) {
            variable.subscript = self.subscript(|letter| letter.is_ascii_digit());
            variable.modifiers = self.path_modifiers();
        }
        Some(Variable { name, shown: self.since(start).to_owned(), ..variable })
    }

    /// What follows the `${` at `start`.
    pub(super) fn braced_parameter(&mut self, start: usize, quoting: Quoting) -> Parsed<Part> {
        let splits = self.eat_zsh_flags() | self.eat_zsh_marks();
        // `${$(…)}` starts with a substitution, not with the parameter `$`.
        let name = if self.rest().starts_with("$(") { String::new() } else { self.parameter_name() };
        let is_whole_array = self.eat("[@]") || self.eat("[*]");
        let subscript = if is_whole_array { None } else { self.subscript(|it| in_name(it) || matches!(it, '$' | '-')) };
        let modifiers = self.path_modifiers();
        let has_fallback = [":-", ":=", "-", "="].iter().any(|operator| self.eat(operator));
        let required = !has_fallback && (self.eat(":?") || self.eat("?"));
        let edited = !has_fallback && !required && is_name(&name) && self.rest().starts_with(['%', '#', '/', '^', ',']);
        let inner = self.parts(Quoting::Parameter { quoted: quoting.is_quoted() })?;
        self.expect("}")?;
        let shown = self.since(start).to_owned();
        let only_text = inner.iter().all(|part| matches!(part, Part::Bare(_) | Part::Quoted(_)));
        if name.is_empty() || !(has_fallback || inner.is_empty() || (required || edited) && only_text) {
            return Ok(Part::Computed { inner, shown });
        }
        let (quoted, fallback) = (quoting.is_quoted() && !splits, has_fallback.then_some(inner));
        Ok(Part::Variable(Variable { name, subscript, quoted, fallback, required, edited, modifiers, shown }))
    }

    fn parameter_name(&mut self) -> String {
        let start = self.at;
        if self.peek().is_some_and(|first| "@*#?-$!".contains(first)) {
            self.next();
        } else {
            self.take_while(in_name);
        }
        self.since(start).to_owned()
    }

    /// The `=`, `~` or `^` of zsh's `$=name`, which ask for what Bash does with an unquoted variable anyway.
    fn eat_zsh_marks(&mut self) -> bool {
        let after = self.rest().strip_prefix(['=', '~', '^']);
        after.is_some_and(|name| name.starts_with(|first: char| first.is_ascii_alphabetic())) && self.next().is_some()
    }

    /// The `(z)` of zsh's `${(z)name}`. Most such flags split the value into words, and the rest are read so too.
    fn eat_zsh_flags(&mut self) -> bool {
        let start = self.at;
        if self.eat("(") {
            self.take_while(|letter| !matches!(letter, '(' | ')' | '}' | '$' | '`'));
            if self.eat(")") {
                return true;
            }
        }
        self.at = start;
        false
    }

    fn subscript(&mut self, is_inside: impl Fn(char) -> bool) -> Option<String> {
        let start = self.at;
        if self.eat("[") {
            let inside = self.take_while(is_inside);
            if !inside.is_empty() && self.eat("]") {
                return Some(inside.to_owned());
            }
        }
        self.at = start;
        None
    }

    /// In Bash these letters are plain text, so one counts only where no word goes on after it: `$host:tmp` has none.
    fn path_modifiers(&mut self) -> String {
        let mut modifiers = String::new();
        while let Some(rest) = self.rest().strip_prefix(':')
            && rest.strip_prefix(PATH_MODIFIERS).is_some_and(|after| !after.starts_with(in_name))
        {
            self.next();
            modifiers.extend(self.next());
        }
        modifiers
    }
}
