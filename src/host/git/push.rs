//! Where a `git push` would go, worked out from its words and the repository's settings with no network.

use serde_json::{Value, json};

use super::repository::{Git, Repository};
use super::settings::{self, Settings, UNKNOWN_BRANCH, short};
use crate::eval::PushDetail;
use crate::host::environment::Environment;
use crate::value::Fact;

const FOLLOW_TAGS: &str = "--follow-tags";

pub struct Push<'p> {
    /// The words after `push` that are no options.
    pub operands: &'p [String],
    /// With their dashes: `--force`, `-f`.
    pub flags: &'p [String],
}

impl Push<'_> {
    pub fn in_folder(&self, environment: &Environment, folder: &str) -> Fact {
        let plan = match Repository::holding(folder)? {
            Some(repository) => self.plan_in(&repository, environment)?,
            // The same line may first clone the repository, and then the push's own words still say where it goes.
            None if !self.operands.is_empty() => self.plan(&Settings::default())?,
            None => return Ok(None),
        };
        Ok(Some(plan.to_json()))
    }

    pub fn detail(&self, environment: &Environment, folder: &str, detail: PushDetail) -> Fact {
        let Some(repository) = Repository::holding(folder)? else { return Ok(None) };
        let git = repository.git(environment);
        let plan = || self.plan_in(&repository, environment);
        Ok(match detail {
            PushDetail::Url => Some(url(&git, &plan()?.remote)?.into()),
            PushDetail::Tags => Some(plan()?.tags(&git)?.into()),
            PushDetail::DefaultBranch => repository.remote_head(environment, &plan()?.remote)?.map(Value::from),
            PushDetail::ForcedBySettings => {
                let is_forced = settings::may_steer(&repository, environment)
                    && plan()?.force
                    && !self.plan(&Settings::default())?.force;
                Some(is_forced.into())
            }
        })
    }

    /// A refspec that only excludes leaves the destinations to the settings.
    fn names_a_branch(&self) -> bool {
        self.operands.iter().skip(1).any(|refspec| !refspec.starts_with('^'))
    }

    fn has(&self, flag: &str) -> bool {
        self.flags.iter().any(|given| given == flag)
    }

    fn plan_in(&self, repository: &Repository, environment: &Environment) -> Result<Plan, String> {
        let settings = if self.names_a_branch() && !settings::may_steer(repository, environment) {
            Settings::on_branch(repository.branch(environment)?.as_deref())
        } else {
            Settings::read(repository, environment)?
        };
        let mut plan = self.plan(&settings)?;
        if settings.is_on("push.followtags") && !plan.follows_tags && !self.has("--no-follow-tags") {
            plan.follows_tags = !new_annotated_tags(&repository.git(environment), &plan.remote)?.is_empty();
        }
        Ok(plan)
    }

    pub fn plan(&self, settings: &Settings) -> Result<Plan, String> {
        let (remote, refspecs) = match self.operands.split_first() {
            Some((remote, refspecs)) => (remote.as_str(), refspecs),
            None if self.has("--repo") => return Err("the push names its remote with --repo".into()),
            None => (settings.default_remote(), self.operands),
        };
        let mirror = self.has("--mirror") || settings.is_on(&format!("remote.{remote}.mirror"));
        let deleting = self.has("--delete") || self.has("-d");
        let mut plan = Plan {
            remote: remote.to_owned(),
            destinations: Vec::new(),
            force: mirror || self.has("--force") || self.has("-f"),
            force_with_lease: self.has("--force-with-lease"),
            delete: mirror || deleting || self.has("--prune"),
            follows_tags: self.has(FOLLOW_TAGS),
        };
        if mirror {
            plan.reach("--mirror");
        }
        if self.has("--all") || self.has("--branches") {
            plan.reach("--all");
        }
        if self.has("--tags") {
            plan.reach("--tags");
        }
        let mut words = refspecs.iter();
        while let Some(word) = words.next() {
            match word.as_str() {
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
        Ok(plan)
    }
}

pub struct Plan {
    remote: String,
    destinations: Vec<String>,
    force: bool,
    force_with_lease: bool,
    delete: bool,
    follows_tags: bool,
}

impl Plan {
    pub fn to_json(&self) -> Value {
        let branch = match self.destinations.as_slice() {
            [only] if !(only.starts_with("--") || only.contains(['*', ':']) || only == UNKNOWN_BRANCH) => Some(only),
            _ => None,
        };
        let mut branches = self.destinations.clone();
        if self.follows_tags {
            branches.push(FOLLOW_TAGS.to_owned());
        }
        let mut fact = serde_json::Map::from_iter([("remote".to_owned(), json!(self.remote))]);
        if let Some(branch) = branch {
            fact.insert("branch".into(), json!(branch));
        }
        fact.insert("branches".into(), branches.into());
        fact.insert("force".into(), self.force.into());
        fact.insert("force_with_lease".into(), self.force_with_lease.into());
        fact.insert("delete".into(), self.delete.into());
        fact.into()
    }

    /// The local tags that the push offers.
    fn tags(&self, git: &Git) -> Result<Vec<String>, String> {
        let followed = if self.follows_tags { new_annotated_tags(git, &self.remote)? } else { Vec::new() };
        let is_offered = |tag: &&str| {
            let reaches = |destination: &String| {
                let name = destination.strip_prefix("refs/tags/").unwrap_or(destination);
                name == *tag || matches!(destination.as_str(), "--tags" | "--mirror" | "refs/tags/*")
            };
            self.destinations.iter().any(reaches) || followed.iter().any(|followed| followed == tag)
        };
        let listing = git.text(&["for-each-ref", "--format=%(refname:lstrip=2)", "refs/tags/"])?;
        Ok(listing.lines().filter(is_offered).map(str::to_owned).collect())
    }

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

/// Annotated tags on `HEAD`, or on commits that the remote is not known to have. Only the network could tell whether it
/// lacks an older tag.
fn new_annotated_tags(git: &Git, remote: &str) -> Result<Vec<String>, String> {
    let Some(head) = git.object("HEAD")? else { return Ok(Vec::new()) };
    let unpushed = git.text(&["rev-list", "--branches", "--not", &format!("--remotes={remote}"), "--"])?;
    let listing = git.text(&["for-each-ref", "--format=%(*objectname) %(refname:lstrip=2)", "refs/tags/"])?;
    let tags = listing.lines().filter_map(|row| row.split_once(' '));
    let new = tags.filter(|(commit, _)| !commit.is_empty() && (*commit == head || unpushed.contains(commit)));
    Ok(new.map(|(_, name)| name.to_owned()).collect())
}

/// With `pushurl`, `insteadOf` and `pushInsteadOf` applied. A remote with several has one on each line.
fn url(git: &Git, remote: &str) -> Result<String, String> {
    let urls = if git.text(&["remote"])?.lines().any(|name| name == remote) {
        git.text(&["remote", "get-url", "--push", "--all", "--", remote])?
    } else {
        git.text(&["ls-remote", "--get-url", "--", remote])?
    };
    Ok(urls.lines().map(without_credentials).collect::<Vec<_>>().join("\n"))
}

/// The URL may be shown to the agent, or stored in a ticket.
fn without_credentials(text: &str) -> String {
    let Ok(mut url) = url::Url::parse(text) else { return text.to_owned() };
    match (url.set_username(""), url.set_password(None)) {
        (Ok(()), Ok(())) => url.into(),
        _ => text.to_owned(),
    }
}
