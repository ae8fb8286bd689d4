//! Where a `git push` would go, worked out from its words and the repository's settings with no network.

use serde_json::{Map, Value};

use super::repository::Repository;
use crate::host::environment::Environment;
use crate::value::Fact;

/// `{remote, branch, branches, force, force_with_lease, delete}`. `operands` are the words after `push` that are no
/// options, and `flags` have their dashes: `--force`, `-f`.
pub fn push(dir: &str, operands: &[String], flags: &[String]) -> Fact {
    push_in(&Environment::default(), dir, &words(operands), &among(flags))
}

fn words(operands: &[String]) -> Vec<&str> {
    operands.iter().map(String::as_str).collect()
}

fn among(flags: &[String]) -> impl Fn(&str) -> bool {
    move |flag| flags.iter().any(|given| given == flag)
}

pub fn push_in(environment: &Environment, dir: &str, operands: &[&str], has_flag: &dyn Fn(&str) -> bool) -> Fact {
    let settings = match Repository::holding(dir)? {
        Some(repository) => Settings::read(&repository, environment)?,
        // The same line may first clone the repository, and then the push's own words still say where it goes.
        None if !operands.is_empty() => Settings::default(),
        None => return Ok(None),
    };
    planned(&settings, operands, has_flag)
}

/// What the push's own words say, with no repository to consult.
pub fn push_as_written(operands: &[String], flags: &[String]) -> Fact {
    if operands.is_empty() { Ok(None) } else { planned(&Settings::default(), &words(operands), &among(flags)) }
}

fn planned(settings: &Settings, operands: &[&str], has_flag: &dyn Fn(&str) -> bool) -> Fact {
    let (remote, refspecs) = match operands.split_first() {
        Some((remote, refspecs)) => (*remote, refspecs),
        None if has_flag("--repo") => return Err("the push names its remote with --repo".into()),
        None => (settings.default_remote(), operands),
    };

    let mirror = has_flag("--mirror") || settings.is_on(&format!("remote.{remote}.mirror"));
    let mut plan = Plan {
        destinations: Vec::new(),
        force: mirror || has_flag("--force") || has_flag("-f"),
        delete: mirror || ["--delete", "-d", "--prune"].into_iter().any(has_flag),
    };
    let sets =
        [("--mirror", mirror), ("--all", has_flag("--all") || has_flag("--branches")), ("--tags", has_flag("--tags"))];
    for (set, _) in sets.into_iter().filter(|(_, asked)| *asked) {
        plan.reach(set);
    }
    let deleting = has_flag("--delete") || has_flag("-d");
    let mut words = refspecs.iter();
    while let Some(&word) = words.next() {
        match word {
            "tag" if let Some(tag) = words.next() => plan.reach(&format!("refs/tags/{tag}")),
            _ if deleting => plan.reach(word),
            _ => plan.add(&settings.completed(word, remote), settings),
        }
    }
    if plan.destinations.is_empty() {
        for refspec in settings.default_refspecs(remote) {
            plan.add(&refspec, settings);
        }
    }

    let mut fact = Map::from_iter([("remote".to_owned(), Value::from(remote))]);
    if let [only] = plan.destinations.as_slice()
        && !(only.starts_with("--") || only.contains(['*', ':']) || only == UNKNOWN_BRANCH)
    {
        fact.insert("branch".into(), only.as_str().into());
    }
    fact.insert("branches".into(), plan.destinations.into());
    fact.insert("force".into(), plan.force.into());
    fact.insert("force_with_lease".into(), has_flag("--force-with-lease").into());
    fact.insert("delete".into(), plan.delete.into());
    Ok(Some(fact.into()))
}

/// Stands in when no branch is checked out, so that a push never seems to go nowhere.
const UNKNOWN_BRANCH: &str = "HEAD";

struct Plan {
    destinations: Vec<String>,
    force: bool,
    delete: bool,
}

impl Plan {
    fn add(&mut self, refspec: &str, settings: &Settings) {
        self.force |= refspec.starts_with('+');
        let refspec = refspec.trim_start_matches('+');
        match refspec.rsplit_once(':') {
            _ if refspec.starts_with('^') => {}
            Some(("", "")) => self.reach(":"),
            Some((source, destination)) => {
                self.delete |= source.is_empty();
                self.reach(destination);
            }
            None if matches!(refspec, "HEAD" | "@") => self.reach(settings.current()),
            None => self.reach(refspec),
        }
    }

    fn reach(&mut self, reference: &str) {
        let name = short(reference);
        if !self.destinations.iter().any(|known| known == name) {
            self.destinations.push(name.to_owned());
        }
    }
}

fn short(reference: &str) -> &str {
    reference.strip_prefix("refs/heads/").or_else(|| reference.strip_prefix("heads/")).unwrap_or(reference)
}

#[derive(Default)]
struct Settings {
    branch: Option<String>,
    entries: Vec<(String, String)>,
}

impl Settings {
    /// Git itself reads the settings, for the sake of includes and the user's and the system's files.
    fn read(repository: &Repository, environment: &Environment) -> Result<Self, String> {
        let listing = repository.ask(environment, &["config", "-z", "--get-regexp", r"^(branch|remote|push)\."])?;
        let rows = listing.iter().flat_map(|listing| listing.split_terminator('\0'));
        let entries = rows.map(|row| row.split_once('\n').unwrap_or((row, "true")));
        let entries = entries.map(|(key, value)| (key.to_owned(), value.to_owned())).collect();
        Ok(Self { branch: repository.branch(environment)?, entries })
    }

    fn all(&self, key: &str) -> Vec<&str> {
        self.entries.iter().filter(|(name, _)| name == key).map(|(_, value)| value.as_str()).collect()
    }

    fn get(&self, key: &str) -> Option<&str> {
        self.all(key).pop()
    }

    fn is_on(&self, key: &str) -> bool {
        self.get(key).is_some_and(|value| !matches!(value.to_lowercase().as_str(), "" | "0" | "false" | "no" | "off"))
    }

    fn current(&self) -> &str {
        self.branch.as_deref().unwrap_or(UNKNOWN_BRANCH)
    }

    fn default_remote(&self) -> &str {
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

    fn default_refspecs(&self, remote: &str) -> Vec<String> {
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
    fn completed(&self, refspec: &str, remote: &str) -> String {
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
