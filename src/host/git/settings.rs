//! The settings that steer a push.

use std::path::{Path, PathBuf};

use super::repository::Repository;
use crate::host::disk;
use crate::host::environment::Environment;

/// Stands in when no branch is checked out, so that a push never seems to go nowhere.
pub const UNKNOWN_BRANCH: &str = "HEAD";

const SYSTEM_FILES: [&str; 3] = ["/etc/gitconfig", "/usr/local/etc/gitconfig", "/opt/homebrew/etc/gitconfig"];

/// Past this many files, includes may be going round in a circle.
const MOST_FILES: usize = 32;

pub fn short(reference: &str) -> &str {
    reference.strip_prefix("refs/heads/").or_else(|| reference.strip_prefix("heads/")).unwrap_or(reference)
}

#[derive(Default)]
pub struct Settings {
    branch: Option<String>,
    entries: Vec<(String, String)>,
}

impl Settings {
    /// Git's defaults.
    pub fn on_branch(branch: Option<&str>) -> Self {
        Self { branch: branch.map(str::to_owned), entries: Vec::new() }
    }

    /// Git itself reads the settings, for the sake of includes and the user's and the system's files.
    pub fn read(repository: &Repository, environment: &Environment) -> Result<Self, String> {
        let listing = repository.git(environment).ask(&["config", "-z", "--get-regexp", r"^(branch|remote|push)\."])?;
        let rows = listing.iter().flat_map(|listing| listing.split_terminator('\0'));
        let entries = rows.map(|row| row.split_once('\n').unwrap_or((row, "true")));
        let entries = entries.map(|(key, value)| (key.to_owned(), value.to_owned())).collect();
        Ok(Self { branch: repository.branch(environment)?, entries })
    }

    fn all(&self, key: &str) -> Vec<&str> {
        self.entries.iter().filter(|(name, _)| name == key).map(|(_, value)| value.as_str()).collect()
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.all(key).pop()
    }

    pub fn is_on(&self, key: &str) -> bool {
        self.get(key).is_some_and(|value| !matches!(value.to_lowercase().as_str(), "" | "0" | "false" | "no" | "off"))
    }

    pub fn current(&self) -> &str {
        self.branch.as_deref().unwrap_or(UNKNOWN_BRANCH)
    }

    pub fn default_remote(&self) -> &str {
        let of_branch = |key| self.get(&format!("branch.{}.{key}", self.current()));
        let chosen = of_branch("pushremote").or_else(|| self.get("remote.pushdefault")).or_else(|| of_branch("remote"));
        chosen.or_else(|| self.only_remote()).unwrap_or("origin")
    }

    fn only_remote(&self) -> Option<&str> {
        let mut remotes = self.entries.iter().filter_map(|(key, _)| key.strip_prefix("remote.")?.strip_suffix(".url"));
        remotes.next().filter(|first| remotes.all(|other| other == *first))
    }

    /// The branch's upstream, where `push.default` sends it there.
    fn upstream_destination(&self, branch: &str) -> Option<&str> {
        self.get("push.default").filter(|mode| matches!(*mode, "upstream" | "tracking"))?;
        self.get(&format!("branch.{branch}.merge"))
    }

    pub fn default_refspecs(&self, remote: &str) -> Vec<String> {
        let configured = self.all(&format!("remote.{remote}.push"));
        if !configured.is_empty() {
            return configured.into_iter().map(str::to_owned).collect();
        }
        if self.get("push.default") == Some("matching") {
            return vec![":".into()];
        }
        vec![format!("HEAD:{}", self.upstream_destination(self.current()).unwrap_or(self.current()))]
    }

    /// Settings can send a branch that is named with no destination to one of another name.
    pub fn completed(&self, refspec: &str, remote: &str) -> String {
        if refspec.contains(':') || refspec.starts_with('+') || matches!(refspec, "HEAD" | "@") {
            return refspec.to_owned();
        }
        let source = format!("refs/heads/{}", short(refspec));
        let mapped = self.all(&format!("remote.{remote}.push")).into_iter().find_map(|rule| map(rule, &source));
        let upstream = || Some(format!("{source}:{}", self.upstream_destination(short(refspec))?));
        mapped.or_else(upstream).unwrap_or_else(|| refspec.to_owned())
    }
}

/// A configured refspec, narrowed to one source.
fn map(rule: &str, source: &str) -> Option<String> {
    let (from, _) = rule.trim_start_matches('+').split_once(':')?;
    match from.split_once('*') {
        Some((before, after)) => Some(rule.replace('*', source.strip_prefix(before)?.strip_suffix(after)?)),
        None => (from == source).then(|| rule.to_owned()),
    }
}

/// Whether any settings file could force a push, or change one that names its remote and branch. Nearly none can, and
/// then no `git` need be started. Includes are followed whatever their condition.
pub fn may_steer(repository: &Repository, environment: &Environment) -> bool {
    if ["GIT_CONFIG_COUNT", "GIT_CONFIG_PARAMETERS", "GIT_CONFIG_SYSTEM"]
        .iter()
        .any(|name| environment.get(name).is_some())
    {
        return true;
    }
    let home = PathBuf::from(environment.get("HOME").unwrap_or_default());
    let user_folder = environment.get("XDG_CONFIG_HOME").map_or_else(|| home.join(".config"), PathBuf::from);
    let mut pending = vec![
        repository.common.join("config"),
        repository.own.join("config.worktree"),
        environment.get("GIT_CONFIG_GLOBAL").map_or_else(|| home.join(".gitconfig"), PathBuf::from),
        user_folder.join("git/config"),
    ];
    pending.extend(SYSTEM_FILES.map(PathBuf::from));
    for _ in 0..MOST_FILES {
        let Some(file) = pending.pop() else { return false };
        let Ok(text) = disk::text(&file.to_string_lossy()) else { continue };
        for row in text.as_deref().unwrap_or_default().lines() {
            let (key, value) = row.split_once('=').unwrap_or((row, ""));
            // A key may follow its section's header on the same line.
            let key = key.rsplit(']').next().unwrap_or(key).trim().to_lowercase();
            let value = value.trim().trim_matches('"');
            match key.as_str() {
                "mirror" | "push" | "followtags" => return true,
                "default" if value.contains("upstream") || value.contains("tracking") => return true,
                "path" => pending.push(match value.strip_prefix("~/") {
                    Some(rest) => home.join(rest),
                    None => file.parent().unwrap_or(Path::new("/")).join(value),
                }),
                _ => {}
            }
        }
    }
    true
}
