//! What a Git call throws away, read from its words.

use serde_json::{Map, Value};

use crate::eval::git_request::Discard;
use crate::shell::{Access, Call, Line};
use crate::value::json::as_text;

/// With one of these, a call discards something other than what its operands name.
const OPAQUE_OPTIONS: [&str; 6] =
    ["--patch", "--pathspec-from-file", "--orphan", "-B", "--force-create", "--interactive"];

/// Subcommands that change neither the files nor the local branches.
const LOOKS: [&str; 18] = [
    "status",
    "log",
    "diff",
    "show",
    "fetch",
    "push",
    "remote",
    "rev-parse",
    "rev-list",
    "ls-files",
    "ls-tree",
    "ls-remote",
    "merge-base",
    "describe",
    "grep",
    "blame",
    "cherry",
    "shortlog",
];

/// `None` for a call that discards nothing, or whose loss is not looked for.
pub fn of_call(line: &Line, position: usize, options: &Map<String, Value>) -> Result<Option<Discard>, String> {
    let Some(call) = line.calls.get(position) else { return Ok(None) };
    let words: Option<Vec<String>> = call.args().into_iter().map(|word| word.map(str::to_owned)).collect();
    let words = words.filter(|_| call.is_literal());
    let words = words.ok_or_else(|| format!("what `{}` names is known only at run time", call.text))?;
    let Some((subcommand, operands)) = words.split_first() else { return Ok(None) };
    let Some(discard) = read(subcommand, operands, call, line, options) else { return Ok(None) };

    if let Some(option) = OPAQUE_OPTIONS.into_iter().find(|option| options.contains_key(*option)) {
        return Err(format!("{option} hides what `{}` discards", call.text));
    }
    // The repository is looked at before the line runs. In a loop, later calls come earlier too.
    let end = if call.in_loop { line.calls.len() } else { position };
    let mut earlier = line.calls.iter().take(end).enumerate().filter(|(index, _)| *index != position);
    match earlier.find(|(_, earlier)| may_add_to(&discard, earlier)) {
        Some((_, earlier)) => Err(format!("`{}` runs first", earlier.text)),
        None => Ok(Some(discard)),
    }
}

fn read(
    subcommand: &str,
    operands: &[String],
    call: &Call,
    line: &Line,
    options: &Map<String, Value>,
) -> Option<Discard> {
    let has = |option: &str| options.contains_key(option);
    let first_or_head = |words: &[String]| words.first().cloned().unwrap_or_else(|| "HEAD".to_owned());
    Some(match subcommand {
        "reset" if has("--hard") || has("--merge") => Discard::Reset { target: first_or_head(operands) },
        "restore" => {
            let named = options.get("--source").map(|source| as_text(source).into_owned());
            let source = named.or_else(|| has("--staged").then(|| "HEAD".to_owned()));
            Discard::Changes { source, paths: operands.to_vec() }
        }
        "switch" => Discard::Changes { source: Some(first_or_head(operands)), paths: Vec::new() },
        "checkout" => {
            let after_dashes = call.words().into_iter().skip_while(|word| *word != Some("--")).skip(1).count();
            let (commit, paths) = operands.split_at_checked(operands.len().checked_sub(after_dashes)?)?;
            if !paths.is_empty() {
                Discard::Changes { source: commit.first().cloned(), paths: paths.to_vec() }
            } else if has("--force") && operands.len() < 2 {
                Discard::Changes { source: Some(first_or_head(operands)), paths: Vec::new() }
            } else {
                Discard::Checkout { operands: operands.to_vec() }
            }
        }
        "clean" => {
            let options = ["-d", "-x", "-X"].into_iter().filter(|option| has(option)).map(str::to_owned).collect();
            // An exclusion can widen the removal, beside `-X` or when it is negated, so no loss is ruled out.
            if has("--exclude") {
                return None;
            }
            Discard::Untracked { options, paths: operands.to_vec() }
        }
        "branch" if has("-D") || has("--delete") => {
            let calls = line.calls.iter().filter(|other| git_subcommand(other) == Some("branch"));
            let others = calls.flat_map(|other| other.args().into_iter().skip(1).flatten());
            Discard::Branches { names: operands.to_vec(), others: others.map(str::to_owned).collect() }
        }
        "worktree" => match operands {
            [verb, path] if verb == "remove" => Discard::Worktree { path: path.clone() },
            _ => return None,
        },
        _ => return None,
    })
}

fn git_subcommand(call: &Call) -> Option<&str> {
    if call.program.as_deref() != Some("git") {
        return None;
    }
    call.args().first().copied().flatten()
}

/// Whether this earlier call may put work where the discard would then lose it.
fn may_add_to(discard: &Discard, earlier: &Call) -> bool {
    if earlier.program.as_deref() != Some("git") {
        let has_access = |access| earlier.files.iter().any(|file| file.access == access && !file.redirect);
        let moves_files = has_access(Access::Remove) && has_access(Access::Write);
        return moves_files && !matches!(discard, Discard::Branches { .. });
    }
    let Some(subcommand) = git_subcommand(earlier) else { return true };
    let has_any = |options: &[&str]| options.iter().any(|option| earlier.has_flag(option));
    match subcommand {
        _ if LOOKS.contains(&subcommand) => false,
        "branch" => has_any(&["-m", "-M", "-c", "-C"]),
        "worktree" => !matches!(earlier.args().get(1), Some(Some("remove" | "prune" | "list"))),
        "restore" | "clean" => has_any(&["--staged"]) && !matches!(discard, Discard::Branches { .. }),
        "stash" => matches!(earlier.args().get(1), Some(None | Some("pop" | "apply" | "branch"))),
        // These move `HEAD`, which decides what a reset leaves behind.
        "checkout" | "switch" | "pull" => matches!(discard, Discard::Reset { .. }) || has_any(&["-B", "-C"]),
        _ => true,
    }
}
