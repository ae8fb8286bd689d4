//! An entry as it is written and cached.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::shell::file_use::Access;
use crate::value::list::List;

/// The `[[program]]` entries in force.
pub trait Programs {
    /// The entry for `git` or `git push`.
    fn program(&self, name: &str) -> Option<&Program>;
}

/// How a program reads its command line: its options, the command it starts, and the files it uses. Entries of
/// one name add up, the built-in one included.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Program {
    /// Programs in lower case (`"git"`), or a program with up to three subcommand words (`"git push"`).
    pub name: List<String>,
    /// Drops what earlier entries say of these names.
    #[serde(default)]
    pub replace: bool,
    /// Options that take no value. Spellings of one option share a string: `"-f --force"`.
    #[serde(default)]
    pub flags: List<String>,
    /// Options that take a value: `"-m --message"`. A spelling that ends in `=` is an operand such as `of=FILE`.
    #[serde(default)]
    pub values: List<String>,
    /// Options that take a value only when it is attached, as in `-i.bak` or `--color=always`.
    #[serde(default)]
    pub attached: List<String>,
    /// Options that take two values, such as `--arg NAME VALUE`. The second is kept.
    #[serde(default)]
    pub pairs: List<String>,
    /// Options with which the program and its subcommands do nothing, such as `--help`.
    #[serde(default)]
    pub inert: List<String>,
    /// How options are written, when not in the usual way.
    #[serde(default)]
    pub style: Style,
    /// The options above count only before the first operand, as Git's global options do.
    #[serde(default)]
    pub options_first: bool,
    /// Options whose value is the folder that the program works in.
    #[serde(default)]
    pub directory: List<String>,
    /// The operands are another command, which the program starts.
    pub wraps: Option<Wraps>,
    /// The program runs shell text or code.
    pub script: Option<Script>,
    /// The program runs a command on another machine or in a container.
    pub remote: Option<Remote>,
    /// The program's exit status is not that of the command that it starts.
    #[serde(default)]
    pub hides_status: bool,
    /// The program lets an option define a subcommand, as `git -c alias.NAME=WORDS` does.
    pub aliases: Option<Aliases>,
    /// The program searches folders as `find` does, and acts on what it finds.
    pub finds: Option<Finds>,
    /// The files that the program reads, writes or removes.
    #[serde(default)]
    pub files: List<FileRule>,
    /// What the program prints, so that pipes and substitutions can be followed.
    pub prints: Option<Prints>,
}

impl Program {
    /// `flags`, `values`, `attached` and `pairs`.
    pub fn option_lists(&self) -> [&List<String>; 4] {
        [&self.flags, &self.values, &self.attached, &self.pairs]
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
    pub split: List<String>,
    /// A command is started only with one of these options.
    pub when: List<String>,
    /// No command is started with one of these options.
    pub unless: List<String>,
    /// The words are joined and read as shell text, as `eval` and `watch` do.
    pub joined: bool,
    /// The command runs in the calling shell, so its `cd` and assignments last.
    pub same_shell: bool,
    /// Items of standard input become further operands, as with `xargs`.
    pub input: bool,
    /// Options whose value is a placeholder for one such item. With no value, it is `{}`.
    pub placeholder: List<String>,
    /// Words after which the items are listed in the line itself, such as `:::`.
    pub items_after: List<String>,
    /// The line still counts as this program's call, with all its options, and the command is judged beside it, as
    /// with `pnpm PROGRAM`.
    pub implied: bool,
    /// With `implied`, the program's own subcommands, which start no command.
    pub except: List<String>,
    /// The operands go to this same program again, as with `yarn workspace NAME WORDS`.
    pub again: bool,
}

/// How a program names another machine or a container, and the command to run there. The first operand is the name.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Remote {
    /// Options before the command that take no value.
    pub flags: List<String>,
    /// Options before the command that take a value.
    pub values: List<String>,
    /// Options whose value is the name, in place of the first operand.
    pub name: List<String>,
    /// No operand is ever the name. Without an option for it, the program's own name stands in.
    pub no_operand: bool,
    /// The words are joined and read as shell text, and with none, standard input is, as with `ssh`.
    pub joined: bool,
    /// Options whose value is the shell text to run.
    pub script: List<String>,
    /// Options whose value is the command's program, such as `--entrypoint`.
    pub program: List<String>,
    /// Options whose value is `NAME=value` for the command.
    pub env: List<String>,
    /// Options whose value is the command's folder.
    pub directory: List<String>,
    /// Options with which the command is not waited for.
    pub detached: List<String>,
}

/// Where a program finds the shell text that it runs.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Script {
    /// Options whose value is shell text: `su -c TEXT`.
    pub options: List<String>,
    /// The first operand is shell text, and the rest are `$0`, `$1` and so on.
    pub operand: bool,
    /// `operand` holds only with one of these options: `sh -c TEXT`.
    pub when: List<String>,
    /// With no text and no script file, standard input is shell text.
    pub input: bool,
    /// Options that make `input` hold whatever the operands are: `sh -s ARGUMENT`.
    pub input_when: List<String>,
    /// Nothing is run with one of these options.
    pub unless: List<String>,
    /// What the text is written in.
    pub language: Language,
}

/// What a program's script is written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Language {
    /// Bash, zsh or their kin.
    #[default]
    Bash,
    /// A shell such as fish, which shares only their simple commands and quotes.
    OtherShell,
    /// No shell. The text is not read, and is given as `/call/code`.
    Code,
}

/// How a subcommand is defined on the command line. Its words follow the program's name, or are shell text after a `!`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Aliases {
    /// Options whose value may be a definition: the prefix, the name, `=` and the words.
    pub options: List<String>,
    /// What a definition starts with, such as `alias.`.
    pub prefix: String,
}

/// The options of a program like `find`, whose operands are the folders to search.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Finds {
    /// Options followed by a command that ends at `;` or `+`, with `{}` for what was found.
    pub runs: List<String>,
    /// Options that remove what was found.
    pub removes: List<String>,
    /// Options whose value is a glob for the names to find.
    pub names: List<String>,
    /// Options that do not narrow the search. With no others, the whole folder is found.
    pub neutral: List<String>,
    /// As with `fd`, the first operand is a pattern, and a command with no `{}` gets what was found at its end.
    pub pattern: bool,
}

/// Which words of a call name files, and what happens to them.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FileRule {
    /// What happens to the files.
    pub access: List<Access>,
    /// Which operands after the subcommand name them.
    pub operands: Option<Operands>,
    /// Options whose values name them.
    #[serde(default)]
    pub options: List<String>,
    /// The path that is used when no word names one.
    pub default: Option<String>,
    /// A word names a file only after this mark, at its start or after `NAME=`, as in `curl -F NAME=@FILE`.
    pub after: Option<String>,
    /// The rule holds only with one of these options.
    #[serde(default)]
    pub when: List<String>,
    /// The rule does not hold with one of these options.
    #[serde(default)]
    pub unless: List<String>,
    /// Everything below a folder is used too.
    #[serde(default)]
    pub recursive: bool,
    /// Options that make `recursive` hold.
    #[serde(default)]
    pub recursive_when: List<String>,
    /// Options with which the file is added to rather than replaced.
    #[serde(default)]
    pub append_when: List<String>,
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
    /// A word is a URL, and the file has the last name in its path, as with `curl -O`.
    #[serde(default)]
    pub url: bool,
    /// Options whose value is the folder that the files are in.
    #[serde(default)]
    pub inside: List<String>,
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
