//! `[[program]]`: what a program makes of its command line.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::arguments::MAX_SUBCOMMAND_WORDS;
use super::files::Access;
use crate::value::many::Many;

/// The `[[program]]` entries in force.
pub trait Programs {
    /// The entry for `git` or `git push`.
    fn program(&self, name: &str) -> Option<&Program>;
}

/// How a program reads its command line: its options, the command it starts, and the files it uses.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Program {
    /// Programs in lower case (`"git"`), or a program with up to three subcommand words (`"git push"`).
    name: Many<String>,
    /// Options that take no value. Spellings of one option share a string: `"-f --force"`.
    #[serde(default)]
    pub(super) flags: Many<String>,
    /// Options that take a value: `"-m --message"`. A spelling that ends in `=` is an operand such as `of=FILE`.
    #[serde(default)]
    pub(super) values: Many<String>,
    /// Options that take a value only when it is attached, as in `-i.bak` or `--color=always`.
    #[serde(default)]
    pub(super) attached: Many<String>,
    /// Options that take two values, such as `--arg NAME VALUE`. The second is kept.
    #[serde(default)]
    pub(super) pairs: Many<String>,
    /// How options are written, when not in the usual way.
    #[serde(default)]
    pub(super) style: Style,
    /// The options above count only before the first operand, as Git's global options do.
    #[serde(default)]
    pub(super) options_first: bool,
    /// Options whose value is the folder that the program works in.
    #[serde(default)]
    pub(super) directory: Many<String>,
    /// The operands are another command, which the program starts.
    pub(super) wraps: Option<Wraps>,
    /// The program runs shell text.
    pub(super) script: Option<Script>,
    /// The program lets an option define a subcommand, as `git -c alias.NAME=WORDS` does.
    pub(super) aliases: Option<Aliases>,
    /// The program searches folders as `find` does, and acts on what it finds.
    pub(super) finds: Option<Finds>,
    /// The files that the program reads, writes or removes.
    #[serde(default)]
    pub(super) files: Many<FileRule>,
    /// What the program prints, so that pipes and substitutions can be followed.
    pub(super) prints: Option<Prints>,
}

impl Program {
    pub fn names(&self) -> &[String] {
        &self.name
    }

    /// What would make part of the entry do nothing.
    pub fn mistakes(&self) -> Vec<String> {
        let mut mistakes = Vec::new();
        for name in self.name.iter() {
            let program = name.split(' ').next().unwrap_or_default();
            let is_spaced =
                name.split(' ').all(|word| !word.is_empty()) && name.split(' ').count() <= 1 + MAX_SUBCOMMAND_WORDS;
            if !is_spaced || program.contains(|letter: char| letter == '/' || letter.is_uppercase()) {
                mistakes
                    .push(format!("`{name}` must be a lower-case program with no folder, then at most three words"));
            }
        }
        let lists = [&self.flags, &self.values, &self.attached, &self.pairs];
        let declared: Vec<&str> =
            lists.iter().flat_map(|list| list.iter()).flat_map(|option| option.split(' ')).collect();
        for spelling in declared.iter().filter(|spelling| !spelling.starts_with(['-', '+']) && !spelling.ends_with('='))
        {
            mistakes.push(format!("`{spelling}` is not an option; write spellings like `-f --force`"));
        }
        let mut named = vec![&self.directory];
        named
            .extend(self.wraps.iter().flat_map(|wraps| [&wraps.split, &wraps.when, &wraps.unless, &wraps.placeholder]));
        named.extend(
            self.script.iter().flat_map(|script| [&script.options, &script.when, &script.input_when, &script.unless]),
        );
        named.extend(self.aliases.iter().map(|aliases| &aliases.options));
        named.extend(self.finds.iter().flat_map(|finds| [&finds.runs, &finds.removes, &finds.names, &finds.neutral]));
        named
            .extend(self.files.iter().flat_map(|rule| [&rule.options, &rule.when, &rule.unless, &rule.recursive_when]));
        for option in named.iter().flat_map(|list| list.iter()).filter(|option| !declared.contains(&option.as_str())) {
            mistakes.push(format!("`{option}` is not declared under `flags`, `values`, `attached` or `pairs`"));
        }
        if self.files.iter().any(|rule| rule.operands.is_none() && rule.options.is_empty() && rule.default.is_none()) {
            mistakes.push("an entry of `files` needs `operands`, `options` or `default`".to_owned());
        }
        mistakes
    }
}

/// How options are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Style {
    /// `-rf` is `-r` and `-f`.
    #[default]
    Clusters,
    /// `-name` is one option.
    Words,
    /// Clusters, and the first needs no dash: `tar xzf FILE`.
    Dashless,
    /// Clusters, which may also start with `+`: `bash +e`.
    Plus,
}

/// How a program starts the command in its operands.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Wraps {
    /// How many operands come before the command: 1 for `timeout 5 COMMAND`.
    pub skip: usize,
    /// The command comes after `--`.
    pub after_dashes: bool,
    /// Options whose value is split into the command's first words, as with `env -S`.
    pub split: Many<String>,
    /// A command is started only with one of these options.
    pub when: Many<String>,
    /// No command is started with one of these options.
    pub unless: Many<String>,
    /// The words are joined and read as shell text, as `eval` and `watch` do.
    pub joined: bool,
    /// The command runs in the calling shell, so its `cd` and assignments last.
    pub same_shell: bool,
    /// Items of standard input become further operands, as with `xargs`.
    pub input: bool,
    /// Options whose value is a placeholder for one such item. With no value, it is `{}`.
    pub placeholder: Many<String>,
    /// Words after which the items are listed in the line itself, such as `:::`.
    pub items_after: Many<String>,
}

/// Where a program finds the shell text that it runs.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Script {
    /// Options whose value is shell text: `su -c TEXT`.
    pub options: Many<String>,
    /// The first operand is shell text, and the rest are `$0`, `$1` and so on.
    pub operand: bool,
    /// `operand` holds only with one of these options: `sh -c TEXT`.
    pub when: Many<String>,
    /// With no text and no script file, standard input is shell text.
    pub input: bool,
    /// Options that make `input` hold whatever the operands are: `sh -s ARGUMENT`.
    pub input_when: Many<String>,
    /// Nothing is run with one of these options.
    pub unless: Many<String>,
}

/// How a subcommand is defined on the command line. Its words follow the program's name, or are shell text after a `!`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Aliases {
    /// Options whose value may be a definition: the prefix, the name, `=` and the words.
    pub options: Many<String>,
    /// What a definition starts with, such as `alias.`.
    pub prefix: String,
}

/// The options of a program like `find`, whose operands are the folders to search.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Finds {
    /// Options followed by a command that ends at `;` or `+`, with `{}` for what was found.
    pub runs: Many<String>,
    /// Options that remove what was found.
    pub removes: Many<String>,
    /// Options whose value is a glob for the names to find.
    pub names: Many<String>,
    /// Options that do not narrow the search. With no others, the whole folder is found.
    pub neutral: Many<String>,
}

/// Which words of a call name files, and what happens to them.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FileRule {
    /// What happens to the files.
    pub access: Many<Access>,
    /// Which operands after the subcommand name them.
    pub operands: Option<Operands>,
    /// Options whose values name them.
    #[serde(default)]
    pub options: Many<String>,
    /// The path that is used when no word names one.
    pub default: Option<String>,
    /// A word names a file only after this mark, at its start or after `NAME=`, as in `curl -F NAME=@FILE`.
    pub after: Option<String>,
    /// The rule holds only with one of these options.
    #[serde(default)]
    pub when: Many<String>,
    /// The rule does not hold with one of these options.
    #[serde(default)]
    pub unless: Many<String>,
    /// Everything below a folder is used too.
    #[serde(default)]
    pub recursive: bool,
    /// Options that make `recursive` hold.
    #[serde(default)]
    pub recursive_when: Many<String>,
    /// A word names a file only if one exists, as in `git checkout WORD`.
    #[serde(default)]
    pub only_if_exists: bool,
    /// If the path is a folder, the other operands land in it under their own names, as with `cp`.
    #[serde(default)]
    pub into: bool,
    /// Standard input is what gets written, as with `tee`.
    #[serde(default)]
    pub from_input: bool,
    /// A word such as `host:path` is on another machine, and is passed over.
    #[serde(default)]
    pub remote: bool,
}

/// A selection of operands.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Operands {
    /// Every operand.
    All,
    /// The first.
    First,
    /// The second.
    Second,
    /// The last of two or more.
    Last,
    /// All but the first.
    AfterFirst,
    /// All but the last of two or more.
    BeforeLast,
    /// Those before `--`, or all when there is none.
    BeforeDashes,
    /// Those after `--`.
    AfterDashes,
}

/// What a program prints.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Prints {
    /// Its words, as `echo` does.
    Words,
    /// Its words through a format, as `printf` does.
    Format,
    /// Its standard input, unless it reads a file.
    Input,
    /// The working directory.
    Directory,
    /// Its operand, as the path of that program.
    Program,
    /// A new path in the temporary folder, unless it is given a place.
    TemporaryPath,
    /// Names or numbers, never options.
    Names,
}
