//! What would make part of an entry do nothing.

use super::entry::Program;
use super::name::MAX_SUBCOMMAND_WORDS;
use crate::value::list::List;

impl Program {
    /// `merged` is this entry added to the earlier ones of its name, whose options it may use.
    pub fn mistakes(&self, merged: &Program) -> Vec<String> {
        let mut mistakes = Vec::new();
        for name in self.name.iter().filter(|name| !is_well_formed(name)) {
            mistakes.push(format!("`{name}` must be a lower-case program with no folder, then at most three words"));
        }
        let remote_lists = self.remote.iter().flat_map(|remote| [&remote.flags, &remote.values]);
        for spelling in spellings(self.option_lists().into_iter().chain(remote_lists).chain([&self.inert])) {
            if !spelling.starts_with(['-', '+']) && !spelling.ends_with('=') {
                mistakes.push(format!("`{spelling}` is not an option; write spellings like `-f --force`"));
            }
        }
        for option in undeclared(&self.lists_that_name_options(), &merged.option_lists()) {
            mistakes.push(format!("`{option}` is not declared under `flags`, `values`, `attached` or `pairs`"));
        }
        if let Some(remote) = &self.remote {
            let named =
                [&remote.name, &remote.script, &remote.program, &remote.env, &remote.directory, &remote.detached];
            for option in undeclared(&named, &[&remote.flags, &remote.values]) {
                mistakes.push(format!("`{option}` is not declared under `remote.flags` or `remote.values`"));
            }
        }
        if self.files.iter().any(|rule| rule.operands.is_none() && rule.options.is_empty() && rule.default.is_none()) {
            mistakes.push("an entry of `files` needs `operands`, `options` or `default`".to_owned());
        }
        mistakes
    }

    fn lists_that_name_options(&self) -> Vec<&List<String>> {
        let mut named = vec![&self.directory];
        if let Some(wraps) = &self.wraps {
            named.extend([&wraps.split, &wraps.when, &wraps.unless, &wraps.placeholder]);
        }
        if let Some(script) = &self.script {
            named.extend([&script.options, &script.when, &script.input_when, &script.unless]);
        }
        if let Some(aliases) = &self.aliases {
            named.push(&aliases.options);
        }
        if let Some(finds) = &self.finds {
            named.extend([&finds.runs, &finds.removes, &finds.names, &finds.neutral]);
        }
        for rule in self.files.iter() {
            named.extend([
                &rule.options,
                &rule.when,
                &rule.unless,
                &rule.recursive_when,
                &rule.append_when,
                &rule.inside,
            ]);
        }
        named
    }
}

fn is_well_formed(name: &str) -> bool {
    let words: Vec<&str> = name.split(' ').collect();
    let is_plain = |program: &&str| !program.contains(|letter: char| letter == '/' || letter.is_uppercase());
    words.first().is_some_and(is_plain) && !words.contains(&"") && words.len() <= 1 + MAX_SUBCOMMAND_WORDS
}

fn spellings<'l>(lists: impl IntoIterator<Item = &'l List<String>>) -> impl Iterator<Item = &'l str> {
    lists.into_iter().flat_map(|list| list.iter()).flat_map(|option| option.split(' '))
}

fn undeclared<'l>(named: &[&'l List<String>], declaring: &[&List<String>]) -> Vec<&'l String> {
    let declared: Vec<&str> = spellings(declaring.iter().copied()).collect();
    named.iter().flat_map(|list| list.iter()).filter(|option| !declared.contains(&option.as_str())).collect()
}
