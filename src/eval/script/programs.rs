//! Which words of a command line are code.

const POSIX_SHELLS: [&str; 7] = ["sh", "bash", "zsh", "dash", "ksh", "ash", "mksh"];
const INTERPRETERS: [&str; 8] = ["python", "node", "ruby", "perl", "php", "osascript", "bun", "pwsh"];
const CODE_OPTIONS: [&str; 7] = ["-c", "-e", "-E", "-p", "-r", "--eval", "-Command"];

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

/// `None` when no shell is started, or it reads a file.
pub fn shell_commands(words: &[String]) -> Option<Commands> {
    words.iter().enumerate().find_map(|(at, word)| match name(word) {
        "fish" => after_options(words, at + 1, Dialect::Fish),
        name if POSIX_SHELLS.contains(&name) => after_options(words, at + 1, Dialect::Posix),
        _ => None,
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

pub fn is_interpreter(word: &str) -> bool {
    INTERPRETERS.contains(&name(word).trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.'))
}

/// The positions of words that are code in which no variable of ours can be read: another language's, or a line for
/// another user or machine.
pub fn foreign_code(words: &[String]) -> Vec<usize> {
    let mut positions = Vec::new();
    for (at, word) in words.iter().enumerate() {
        let later = words.iter().enumerate().skip(at + 1);
        if is_interpreter(word) {
            let options = later.take_while(|(_, word)| word.starts_with('-'));
            positions.extend(options.filter(|(_, word)| CODE_OPTIONS.contains(&word.as_str())).map(|(at, _)| at + 1));
        } else if matches!(name(word), "su" | "runuser" | "flock" | "script") {
            positions.extend(later.filter(|(_, word)| *word == "-c").map(|(at, _)| at + 1));
        } else if matches!(name(word), "ssh" | "watch") && at == 0 {
            positions.extend(later.map(|(at, _)| at));
        }
    }
    positions
}
