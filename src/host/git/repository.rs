//! Finding a repository and reading its state.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::host::disk;
use crate::host::environment::Environment;
use crate::value::text::{clip, printable};

const TIMEOUT: Duration = Duration::from_secs(10);

/// Inherited, these would point `git` at another repository than the one found on disk.
const REDIRECTING_VARIABLES: [&str; 5] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_CONFIG"];

/// Git follows no longer a chain of symbolic refs.
const SYMBOLIC_DEPTH: usize = 5;

pub struct Repository {
    /// The top of the work tree. A bare repository has none.
    pub root: Option<PathBuf>,
    /// This work tree's own git folder.
    own: PathBuf,
    /// The git folder that all the work trees share.
    pub common: PathBuf,
}

/// Where `HEAD` leads, as far as the files say.
struct Head {
    reference: Option<String>,
    commit: Option<String>,
}

impl Repository {
    pub fn holding(path: &str) -> Result<Option<Self>, String> {
        Self::around(Path::new(&disk::resolve(path, true))).next().transpose()
    }

    /// The repositories at and above a resolved path, innermost first.
    pub fn around(path: &Path) -> impl Iterator<Item = Result<Self, String>> {
        path.ancestors().filter_map(|folder| Self::at(folder).transpose())
    }

    fn at(folder: &Path) -> Result<Option<Self>, String> {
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

    /// None on a detached `HEAD`.
    pub fn branch(&self, environment: &Environment) -> Result<Option<String>, String> {
        let reference = if self.needs_git() {
            self.ask(environment, &["symbolic-ref", "--quiet", "HEAD"])?
        } else {
            self.follow_head()?.reference
        };
        Ok(reference.and_then(|name| name.strip_prefix("refs/heads/").map(str::to_owned)))
    }

    /// None before the first commit.
    pub fn head(&self, environment: &Environment) -> Result<Option<String>, String> {
        if self.needs_git() {
            return self.ask(environment, &["rev-parse", "--quiet", "--verify", "HEAD"]);
        }
        let head = self.follow_head()?;
        let (Some(reference), None) = (head.reference, &head.commit) else { return Ok(head.commit) };
        // A very large repository's packed refs are past the cap on reading.
        let Ok(packed) = line(&self.common.join("packed-refs")) else {
            return self.ask(environment, &["rev-parse", "--quiet", "--verify", "HEAD"]);
        };
        let mut rows = packed.iter().flat_map(|packed| packed.lines()).filter_map(|row| row.split_once(' '));
        Ok(rows.find(|(_, name)| *name == reference).map(|(commit, _)| commit.to_owned()))
    }

    pub fn dirty(&self, environment: &Environment) -> Result<Option<bool>, String> {
        if self.root.is_none() {
            return Ok(None);
        }
        let changes = self.ask(environment, &["status", "--porcelain", "--untracked-files=normal", "--no-renames"])?;
        Ok(Some(!changes.ok_or("git status failed")?.is_empty()))
    }

    /// A reftable is a binary format, and very old repositories keep `HEAD` as a link.
    fn needs_git(&self) -> bool {
        self.common.join("reftable").is_dir() || self.own.join("HEAD").is_symlink()
    }

    fn follow_head(&self) -> Result<Head, String> {
        let file = self.own.join("HEAD");
        let mut content = line(&file)?.ok_or_else(|| disk::cannot_read(&file, "it is missing"))?;
        let mut reference = None;
        for _ in 0..SYMBOLIC_DEPTH {
            match content.strip_prefix("ref:").map(str::trim) {
                Some(name) if name.starts_with("refs/") && !name.contains("..") => {
                    reference = Some(name.to_owned());
                    let Some(next) = line(&self.common.join(name))? else {
                        return Ok(Head { reference, commit: None });
                    };
                    content = next;
                }
                None if is_object_id(&content) => return Ok(Head { reference, commit: Some(content) }),
                _ => break,
            }
        }
        Err(disk::cannot_read(&file, "it leads to neither a branch nor a commit"))
    }

    /// What `git` prints, or None when it exits with 1, its way of saying "there is none".
    pub fn ask(&self, environment: &Environment, args: &[&str]) -> Result<Option<String>, String> {
        let environment = REDIRECTING_VARIABLES.into_iter().fold(environment.clone(), Environment::without);
        let folder = self.root.as_ref().unwrap_or(&self.own).to_string_lossy();
        // A look must not start the repository's monitor program, nor take a lock that the agent's own git needs.
        let argv = [&["git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-C", &folder], args].concat();
        let output = environment.run(&argv, TIMEOUT).map_err(|failure| format!("git: {failure}"))?;
        match output.status {
            0 => Ok(Some(output.stdout.trim_end_matches('\n').to_owned())),
            1 => Ok(None),
            _ => Err(format!("git failed: {}", printable(&clip(output.stderr.trim(), 200)))),
        }
    }
}

fn line(file: &Path) -> Result<Option<String>, String> {
    Ok(disk::bytes(file)?.map(|bytes| String::from_utf8_lossy(&bytes).trim_end_matches(['\r', '\n']).to_owned()))
}

fn follow(folder: &Path, target: &str) -> PathBuf {
    disk::resolve(&folder.join(target).to_string_lossy(), true).into()
}

fn is_object_id(text: &str) -> bool {
    matches!(text.len(), 40 | 64) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
