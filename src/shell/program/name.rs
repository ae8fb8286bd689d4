//! The name that a program goes by.

pub const MAX_SUBCOMMAND_WORDS: usize = 3;

/// The lower-case last name of a path or a package, less the version that a runner was asked for: `lerna@8` is
/// `lerna`. A package such as `@changesets/cli` goes by its scope.
pub fn program_name(path: &str) -> String {
    let path = path.trim_end_matches('/');
    let (folder, last) = path.rsplit_once('/').unwrap_or(("", path));
    let name = match last.split_once('@').or_else(|| last.split_once("==")) {
        // `name@npm:other` is another package.
        Some((name, version)) if !name.is_empty() && !version.contains(':') => name,
        _ => last,
    };
    match folder.strip_prefix('@') {
        Some(scope) if name == "cli" => scope.to_lowercase(),
        _ => name.to_lowercase(),
    }
}

/// `python3.12` reads its line as `python` does.
pub fn unversioned(name: &str) -> &str {
    name.trim_end_matches(|last: char| last.is_ascii_digit() || last == '.')
}
