//! Whether a line of commits is kept somewhere else: merged, pushed, tagged, rebased or squashed.

use super::repository::Git;

/// How many of a branch's newest commits are searched for a squash.
const SQUASH_DEPTH: &str = "--max-count=500";

/// A patch that is the same wherever in a file it applies, and whatever the user's settings.
const PLAIN_PATCH: [&str; 10] = [
    "--patch",
    "--unified=0",
    "--binary",
    "--no-renames",
    "--no-relative",
    "--no-prefix",
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    "--ignore-submodules=none",
];

/// How many commits only `tip` holds, once the `doomed` branches are gone. `successor` is a commit that stays.
pub fn only_on(git: &Git, tip: &str, doomed: &[String], successor: Option<&str>) -> Result<u64, String> {
    let listing = git.text(&["for-each-ref", "--format=%(refname) %(symref)", "refs/heads/"])?;
    let mut excluded = Vec::new();
    for (reference, target) in listing.lines().filter_map(|row| row.split_once(' ')) {
        let name = reference.trim_start_matches("refs/heads/");
        // An alias holds nothing by itself, and on macOS a branch answers to its name in any case.
        if !target.is_empty() || doomed.iter().any(|doomed| doomed.eq_ignore_ascii_case(name)) {
            excluded.push(format!("--exclude={name}"));
        }
    }
    let mut args = vec!["rev-list", "--count", tip, "--not"];
    args.extend(successor);
    args.extend(excluded.iter().map(String::as_str));
    args.extend(["--branches", "--remotes", "--tags", "--"]);
    let lost = count(git, &args)?;
    if lost == 0 {
        return Ok(0);
    }

    let mut keepers = Vec::from_iter(successor.map(str::to_owned));
    if let Some(default) = git.default_branch("origin")? {
        keepers.extend(git.object(&format!("refs/remotes/origin/{default}"))?);
        if !doomed.iter().any(|doomed| doomed.eq_ignore_ascii_case(&default)) {
            keepers.extend(git.object(&format!("refs/heads/{default}"))?);
        }
    }
    keepers.dedup();
    for keeper in &keepers {
        if is_rebased(git, tip, keeper)? || is_squashed(git, tip, keeper)? {
            return Ok(0);
        }
    }
    Ok(lost)
}

pub fn count(git: &Git, args: &[&str]) -> Result<u64, String> {
    git.text(args)?.parse().map_err(|_| "git printed no count".to_owned())
}

/// Each commit has a twin with the same change. A merge commit never has one.
fn is_rebased(git: &Git, tip: &str, keeper: &str) -> Result<bool, String> {
    let range = format!("{keeper}...{tip}");
    Ok(count(git, &["rev-list", "--count", "--cherry-pick", "--right-only", &range, "--"])? == 0)
}

/// One commit of the keeper makes the whole change that `tip` made since they parted.
fn is_squashed(git: &Git, tip: &str, keeper: &str) -> Result<bool, String> {
    let Some(base) = git.ask(&["merge-base", keeper, tip])? else { return Ok(false) };
    let files = git.rows(&["diff", "--name-only", "--no-renames", "--no-relative", &base, tip], &[])?;
    if files.is_empty() {
        return Ok(false);
    }
    let whole = git.text(&[&["diff"], &PLAIN_PATCH[..], &[&base, tip, "--"]].concat())?;
    let range = format!("{base}..{keeper}");
    let log = ["log", "--format=%x00", "--no-merges", "--no-follow", "--no-show-signature", SQUASH_DEPTH, &range];
    let pathspecs: Vec<String> = files.iter().map(|file| format!(":(top,literal){file}")).collect();
    let mut args = [&log[..], &PLAIN_PATCH, &["--"]].concat();
    args.extend(pathspecs.iter().map(String::as_str));
    Ok(git.text(&args)?.split('\0').any(|patch| changed_lines(patch).eq(changed_lines(&whole))))
}

fn changed_lines(patch: &str) -> impl Iterator<Item = &str> {
    patch.lines().filter(|line| !line.is_empty() && !line.starts_with("@@") && !line.starts_with("index "))
}
