//! Which words of a command line are code. The lists are not `[[program]]` entries, so that no policy can loosen them.

const POSIX_SHELLS: [&str; 7] = ["sh", "bash", "zsh", "dash", "ksh", "ash", "mksh"];
const INTERPRETERS: [&str; 8] = ["python", "node", "ruby", "perl", "php", "osascript", "bun", "pwsh"];
/// Programs that start another, with their own standard input.
const WRAPPERS: [&str; 8] = ["env", "exec", "nice", "nohup", "timeout", "stdbuf", "xargs", "busybox"];
/// Those after which a program does not have our environment.
const FRESH_STARTS: [&str; 7] = ["sudo", "doas", "ssh", "docker", "podman", "kubectl", "chroot"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Dialect {
    Posix,
    Fish,
}

/// Where a shell among these words gets its commands.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Commands {
    /// From the word at this position.
    Script(usize, Dialect),
    StandardInput,
}

pub fn name(word: &str) -> &str {
    word.rsplit('/').next().unwrap_or_default()
}

/// Whether the word at this position names a program that is started, and is no mere argument.
fn is_started(words: &[String], at: usize) -> bool {
    at == 0 || words.first().is_some_and(|first| WRAPPERS.contains(&name(first)) || FRESH_STARTS.contains(&name(first)))
}

/// Whether a program among these words would run without the variables that hold the values.
pub fn drops_environment(words: &[String]) -> bool {
    let clears = |pair: &[String]| matches!(pair, [env, option] if name(env) == "env" && (option.starts_with("-i") || option == "-" || option == "--ignore-environment"));
    words.iter().any(|word| FRESH_STARTS.contains(&name(word))) || words.windows(2).any(clears)
}

/// `None` when no shell is started, or it reads a file.
pub fn shell_commands(words: &[String]) -> Option<Commands> {
    words.iter().enumerate().find_map(|(at, word)| {
        let commands = match name(word) {
            "fish" => after_options(words, at + 1, Dialect::Fish),
            name if POSIX_SHELLS.contains(&name) => after_options(words, at + 1, Dialect::Posix),
            _ => None,
        };
        // In `grep -q bash`, the name is only an argument.
        commands.filter(|commands| *commands != Commands::StandardInput || is_started(words, at))
    })
}

fn after_options(words: &[String], mut at: usize, dialect: Dialect) -> Option<Commands> {
    let (mut takes_script, mut takes_input) = (false, false);
    while let Some(option) = words.get(at).filter(|word| word.starts_with(['-', '+'])) {
        at += 1;
        match option.as_str() {
            "--" | "-" => break,
            "--command" => takes_script = true,
            "--rcfile" | "--init-file" => at += 1,
            long if long.starts_with("--") => {}
            letters => {
                takes_script |= letters.contains('c');
                takes_input |= letters.contains('s');
                at += letters.matches(['o', 'O']).count();
            }
        }
    }
    match words.get(at) {
        Some(_) if takes_script => Some(Commands::Script(at, dialect)),
        Some(_) if !takes_input => None,
        _ => Some(Commands::StandardInput),
    }
}

fn is_interpreter(word: &str) -> bool {
    INTERPRETERS.contains(&name(word).trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.'))
}

/// Code in which no variable of ours can be read.
#[derive(Default)]
pub struct ForeignCode {
    /// The positions of words in another language.
    pub programs: Vec<usize>,
    /// The positions of words that a shell of another user or machine reads.
    pub lines: Vec<usize>,
    pub from_standard_input: bool,
}

pub fn foreign_code(words: &[String]) -> ForeignCode {
    let mut code = ForeignCode::default();
    for (at, word) in words.iter().enumerate() {
        let later = words.iter().enumerate().skip(at + 1);
        match name(word) {
            "su" | "runuser" | "flock" | "script" => {
                code.lines.extend(later.filter(|(_, word)| *word == "-c").map(|(at, _)| at + 1));
            }
            "ssh" | "watch" if is_started(words, at) => {
                code.lines.extend(later.map(|(at, _)| at));
                code.from_standard_input = true;
            }
            _ if is_interpreter(word) => add_interpreters_code(words, at, &mut code),
            _ => {}
        }
    }
    code
}

fn add_interpreters_code(words: &[String], interpreter: usize, code: &mut ForeignCode) {
    let mut at = interpreter + 1;
    let mut has_code = false;
    while let Some(option) = words.get(at).filter(|word| word.starts_with('-') && *word != "-") {
        let is_group_with_code = !option.starts_with("--") && option.ends_with(['c', 'e', 'E', 'p', 'r']);
        if is_group_with_code || matches!(option.as_str(), "--eval" | "--print" | "-Command") {
            has_code = true;
            code.programs.push(at + 1);
            // In `perl -p -e CODE`, the first of the two takes nothing.
            at += usize::from(words.get(at + 1).is_some_and(|next| !next.starts_with('-')));
        } else if matches!(option.as_str(), "-W" | "-X" | "-I") {
            at += 1;
        }
        at += 1;
    }
    code.from_standard_input |=
        !has_code && is_started(words, interpreter) && words.get(at).is_none_or(|word| word == "-");
}
