//! Finding a repository, and asking `git` about it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::host::disk;
use crate::host::environment::Environment;
use crate::value::text::{clip, printable};

const TIMEOUT: Duration = Duration::from_secs(10);

/// Inherited, these would point `git` at another repository than the one found on disk.
const REDIRECTING_VARIABLES: [&str; 5] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_CONFIG"];

/// What a repository whose remote names no default branch most likely calls it.
const USUAL_DEFAULT_BRANCHES: [&str; 3] = ["main", "master", "trunk"];

pub struct Repository {
    /// The top of the work tree. A bare repository has none.
    pub root: Option<PathBuf>,
    /// This work tree's own git folder.
    pub own: PathBuf,
    /// The git folder that all the work trees share.
    pub common: PathBuf,
}

impl Repository {
    pub fn holding(path: &str) -> Result<Option<Self>, String> {
        Self::around(Path::new(&disk::resolve(path))).next().transpose()
    }

    /// The repositories at and above a resolved path, innermost first.
    pub fn around(path: &Path) -> impl Iterator<Item = Result<Self, String>> {
        path.ancestors().filter_map(|folder| Self::at(folder).transpose())
    }

    pub fn at(folder: &Path) -> Result<Option<Self>, String> {
        let marker = folder.join(".git");
        let (root, own) = if marker.join("HEAD").is_file() {
            (Some(folder), marker)
        } else if let Some(link) = line(&marker)? {
            let target = link.strip_prefix("gitdir: ").ok_or_else(|| disk::cannot_read(&marker, "no gitdir line"))?;
            (Some(folder), follow(folder, target))
        } else if !folder.ends_with(".git") && folder.join("HEAD").is_file() && folder.join("objects").is_dir() {
            (None, folder.to_owned())
        } else {
            return Ok(None);
        };
        let common = follow(&own, &line(&own.join("commondir"))?.unwrap_or_default());
        Ok(Some(Self { root: root.map(Path::to_owned), own, common }))
    }

    pub fn git(&self, environment: &Environment) -> Git {
        Git::at(environment, self.root.as_ref().unwrap_or(&self.own))
    }

    /// None on a detached `HEAD`.
    pub fn branch(&self, environment: &Environment) -> Result<Option<String>, String> {
        let reference = match self.plain_head()? {
            Some(content) if is_object_id(&content) => None,
            Some(content) => content.strip_prefix("ref: ").map(str::to_owned),
            None => self.git(environment).ask(&["symbolic-ref", "--quiet", "HEAD"])?,
        };
        Ok(reference.and_then(|name| name.strip_prefix("refs/heads/").map(str::to_owned)))
    }

    /// The branch that the remote's `HEAD` was last seen to name. An alias is never packed, so its file says.
    pub fn remote_head(&self, environment: &Environment, remote: &str) -> Result<Option<String>, String> {
        if remote.contains("..") {
            return Ok(None);
        }
        let remote_refs = format!("refs/remotes/{remote}/");
        let head = format!("{remote_refs}HEAD");
        let target = if self.common.join("reftable").is_dir() {
            self.git(environment).ask(&["for-each-ref", "--format=%(symref)", &head])?
        } else {
            line(&self.common.join(head))?
        };
        Ok(target.and_then(|target| target.trim_start_matches("ref: ").strip_prefix(&remote_refs).map(str::to_owned)))
    }

    /// The text of `HEAD` when it is a commit, or a ref that is no alias. Git is asked about any other.
    fn plain_head(&self) -> Result<Option<String>, String> {
        let file = self.own.join("HEAD");
        if self.common.join("reftable").is_dir() || file.is_symlink() {
            return Ok(None);
        }
        let content = line(&file)?.unwrap_or_default();
        let is_plain = match content.strip_prefix("ref: ") {
            Some(name) if name.starts_with("refs/") && !name.contains("..") => {
                line(&self.common.join(name))?.is_none_or(|target| is_object_id(&target))
            }
            _ => is_object_id(&content),
        };
        Ok(is_plain.then_some(content))
    }
}

/// `git`, started in one folder.
pub struct Git {
    environment: Environment,
    pub folder: PathBuf,
}

impl Git {
    pub fn at(environment: &Environment, folder: &Path) -> Self {
        let environment = REDIRECTING_VARIABLES.into_iter().fold(environment.clone(), Environment::without);
        // A partial clone would otherwise fetch what it lacks.
        let environment = environment.with("GIT_NO_LAZY_FETCH", "1").with("LC_ALL", "C");
        Self { environment, folder: folder.to_owned() }
    }

    pub fn moved_to(&self, folder: &Path) -> Self {
        Self { environment: self.environment.clone(), folder: self.folder.join(folder) }
    }

    /// What `git` prints, or None when it exits with 1, its way of saying "there is none".
    pub fn ask(&self, args: &[&str]) -> Result<Option<String>, String> {
        let folder = self.folder.to_string_lossy();
        // A look must not start the repository's monitor program, nor take a lock that the agent's own git needs.
        let argv = [&["git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-C", &folder], args].concat();
        let output = self.environment.run(&argv, TIMEOUT).map_err(|failure| format!("git: {failure}"))?;
        match output.status {
            0 if output.truncated => Err("git printed more than the limit".to_owned()),
            0 => Ok(Some(output.stdout.trim_end_matches('\n').to_owned())),
            1 => Ok(None),
            _ => Err(format!("git failed: {}", printable(&clip(output.stderr.trim(), 200)))),
        }
    }

    /// What a command that must succeed prints.
    pub fn text(&self, args: &[&str]) -> Result<String, String> {
        self.ask(args)?.ok_or_else(|| "git failed".to_owned())
    }

    /// The rows of a command that is given `-z` and these pathspecs.
    pub fn rows(&self, args: &[&str], paths: &[String]) -> Result<Vec<String>, String> {
        let mut args = [args, &["-z", "--"]].concat();
        args.extend(paths.iter().map(String::as_str));
        Ok(self.text(&args)?.split_terminator('\0').map(str::to_owned).collect())
    }

    /// The id of the object that a name stands for.
    pub fn object(&self, name: &str) -> Result<Option<String>, String> {
        if name.starts_with('-') {
            return Ok(None);
        }
        self.ask(&["rev-parse", "--quiet", "--verify", name])
    }

    pub fn default_branch(&self, remote: &str) -> Result<Option<String>, String> {
        let remote_refs = format!("refs/remotes/{remote}/");
        let listing = self.text(&["for-each-ref", "--format=%(refname) %(symref)", "refs/heads/", &remote_refs])?;
        let refs: Vec<(&str, &str)> = listing.lines().filter_map(|row| row.split_once(' ')).collect();
        let remote_head = refs.iter().find(|(name, _)| name.strip_prefix(&remote_refs) == Some("HEAD"));
        if let Some(branch) = remote_head.and_then(|(_, target)| target.strip_prefix(&remote_refs)) {
            return Ok(Some(branch.to_owned()));
        }
        for prefix in [remote_refs.as_str(), "refs/heads/"] {
            let exists = |branch: &&str| refs.iter().any(|(name, _)| name.strip_prefix(prefix) == Some(branch));
            if let Some(branch) = USUAL_DEFAULT_BRANCHES.into_iter().find(exists) {
                return Ok(Some(branch.to_owned()));
            }
        }
        Ok(None)
    }
}

fn line(file: &Path) -> Result<Option<String>, String> {
    Ok(disk::bytes(file)?.map(|bytes| String::from_utf8_lossy(&bytes).trim_end_matches(['\r', '\n']).to_owned()))
}

fn follow(folder: &Path, target: &str) -> PathBuf {
    disk::resolve(&folder.join(target).to_string_lossy()).into()
}

fn is_object_id(text: &str) -> bool {
    matches!(text.len(), 40 | 64) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
