//! The files that a tool or a shell call uses, and the one rule by which globs match them.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::HashSet;
use std::ops::ControlFlow;

use super::scope::Scope;
use super::{Disk, Evaluator, Finding, Sources};
use crate::event::tool::ToolInput;
use crate::pattern::path::{self, Below, PathGlobs, Roots};
use crate::shell::{Access, Call, FilePath, FileUse};

/// No system call takes a longer one, and each folder on the way costs a look at the disk.
const LONGEST_PATH: usize = 4096;

#[derive(Debug, Clone)]
pub struct File {
    pub access: Access,
    /// Absolute, as written.
    pub spelled: String,
    /// Where it really is.
    pub resolved: String,
    pub certainty: Certainty,
    pub recursive: bool,
    pub redirect: bool,
    pub new: Option<String>,
    pub old: Option<String>,
    roots: OnceCell<Roots>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Certainty {
    Known,
    /// Read from the words of a line that did not parse.
    Guessed,
    /// Only the text around a part that is known at run time.
    Partial {
        prefix: String,
        suffix: String,
    },
    /// It could be anything in this folder, for this reason.
    Lost {
        folder: String,
        cause: String,
    },
}

impl File {
    fn at(path: String, access: Access, follow_last: bool, disk: &dyn Disk) -> Self {
        if path.len() > LONGEST_PATH {
            return Self::anywhere(access, format!("the path is longer than {LONGEST_PATH} bytes"));
        }
        Self { resolved: disk.resolve(&path, follow_last), spelled: path, ..Self::vague(access, Certainty::Known) }
    }

    fn vague(access: Access, certainty: Certainty) -> Self {
        let (spelled, resolved, roots) = Default::default();
        Self { access, spelled, resolved, certainty, recursive: false, redirect: false, new: None, old: None, roots }
    }

    fn anywhere(access: Access, cause: String) -> Self {
        Self::vague(access, Certainty::Lost { folder: "/".to_owned(), cause })
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(self.spelled.as_str()).chain((self.resolved != self.spelled).then_some(self.resolved.as_str()))
    }

    /// Whether a glob can fit only if its text is in the path. A write to a folder reaches names that are not.
    pub fn is_named_by_path(&self) -> bool {
        self.is_known() && (!self.recursive || self.access == Access::Read)
    }

    pub fn is_known(&self) -> bool {
        self.certainty == Certainty::Known
    }
}

pub fn of_tool(input: &ToolInput, cwd: &str, sources: &dyn Sources) -> Vec<File> {
    let disk = sources.disk();
    let at = |path: &str, access| File::at(path::normalize(path, cwd, sources.home()), access, true, disk);
    let joined = |texts: &[&str]| (!texts.is_empty()).then(|| texts.join("\n"));
    match input {
        ToolInput::Read { path } => vec![at(path, Access::Read)],
        ToolInput::Write { path, new, old } => {
            vec![File { new: joined(new), old: joined(old), ..at(path, Access::Write) }]
        }
        ToolInput::Search { path, glob } => {
            let picked = glob
                .filter(|glob| !glob.starts_with('!'))
                .and_then(|glob| crate::pattern::glob::alternatives(glob).ok());
            let picked = picked.into_iter().flatten().map(|glob| at(&format!("{path}/{glob}"), Access::Read));
            std::iter::once(File { recursive: true, ..at(path, Access::Read) }).chain(picked).collect()
        }
        _ => Vec::new(),
    }
}

pub fn of_call(call: &Call, disk: &dyn Disk) -> Vec<File> {
    if call.unread {
        let anything = |access| File::anywhere(access, "the command is too large to read".to_owned());
        return vec![anything(Access::Read), anything(Access::Write)];
    }
    let operands = if call.files.is_empty() { Vec::new() } else { call.args() };
    let folders: HashSet<&str> = (operands.into_iter().flatten())
        .filter_map(|word| word.strip_suffix("/.").or(word.strip_suffix('/'))?.rsplit('/').next())
        .collect();
    let mut files = Vec::new();
    for used in &call.files {
        let found = match &used.path {
            FilePath::Exact(path) => Vec::from_iter(exact(path, used, &folders, disk)),
            FilePath::Glob(glob) => match disk.expand(glob) {
                // The shell hands on a glob that matches nothing as it is.
                Ok(paths) if paths.is_empty() => Vec::from_iter(exact(&glob.replace('\\', ""), used, &folders, disk)),
                Ok(paths) => paths.iter().filter_map(|path| exact(path, used, &folders, disk)).collect(),
                Err(cause) => vec![unlisted(glob, used.access, cause, disk)],
            },
            FilePath::Partial { .. } if used.only_if_exists => Vec::new(),
            FilePath::Partial { prefix, suffix } => {
                let certainty = Certainty::Partial { prefix: prefix.clone(), suffix: suffix.clone() };
                vec![File { spelled: format!("{prefix}…{suffix}"), ..File::vague(used.access, certainty) }]
            }
        };
        files.extend(found.into_iter().map(|file| File {
            certainty: if call.guessed && file.is_known() { Certainty::Guessed } else { file.certainty.clone() },
            recursive: used.recursive,
            redirect: used.redirect,
            new: used.new_text.clone(),
            ..file
        }));
    }
    files
}

/// Stands for the matches of a glob that could not be listed, as in a very large project.
fn unlisted(glob: &str, access: Access, cause: String, disk: &dyn Disk) -> File {
    // Searching is ordinary work, so a read is judged by the glob's own text.
    if access == Access::Read {
        return File::at(glob.replace('\\', ""), access, true, disk);
    }
    let fixed = glob.split(['*', '?', '[', '\\']).next().unwrap_or_default();
    let folder = disk.resolve(fixed.rsplit_once('/').map_or("", |(folder, _)| folder), true);
    File { spelled: glob.to_owned(), ..File::vague(access, Certainty::Lost { folder, cause }) }
}

/// `folders` holds the last names of the operands that are written with a closing slash.
fn exact(path: &str, used: &FileUse, folders: &HashSet<&str>, disk: &dyn Disk) -> Option<File> {
    if used.only_if_exists && disk.is_folder(path).is_none() {
        return None;
    }
    let name = path.rsplit('/').next().unwrap_or_default();
    let ends_in_slash = || folders.contains(name);
    let path = match &used.into {
        Some(name) if disk.is_folder(path).unwrap_or_else(ends_in_slash) => {
            format!("{}/{name}", path.trim_end_matches('/'))
        }
        _ => path.to_owned(),
    };
    // Removing a link leaves its target alone, unless a slash after it asks for the folder.
    Some(File::at(path, used.access, used.access != Access::Remove || ends_in_slash(), disk))
}

impl Evaluator<'_> {
    pub(super) fn roots_of<'f>(&self, file: &'f File) -> &'f Roots {
        let (disk, project) = (self.sources.disk(), self.sources.project());
        let common = self.memo.roots.get_or_init(|| {
            let spellings = |folder: &str| vec![folder.to_owned(), disk.resolve(folder, true)];
            Roots { home: spellings(self.sources.home()), projects: spellings(project), ..Roots::default() }
        });
        file.roots.get_or_init(|| {
            let mut roots = common.clone();
            roots.projects.extend(file.is_known().then(|| disk.worktree_twin(&file.resolved, project)).flatten());
            roots
        })
    }

    /// The file's roots, and the folders in the variables that these globs start with.
    fn roots_for<'f>(&self, globs: &PathGlobs, file: &'f File) -> Cow<'f, Roots> {
        let mut roots = Cow::Borrowed(self.roots_of(file));
        for name in globs.variables() {
            if let Some(folder) = self.sources.variable(name).filter(|folder| folder.starts_with('/')) {
                let resolved = self.sources.disk().resolve(&folder, true);
                roots.to_mut().variables.insert(name.to_owned(), vec![folder, resolved]);
            }
        }
        roots
    }

    /// The path from the project, by the file's real place when that is inside it.
    pub(super) fn relative(&self, file: &File) -> Option<String> {
        path::relative(&file.resolved, self.roots_of(file))
    }

    pub(super) fn file_fits(&self, globs: &PathGlobs, reads: bool, scope: Scope) -> Result<Finding, String> {
        let Some(file) = scope.file.filter(|file| (file.access == Access::Read) == reads) else {
            return Ok(Finding::Nothing);
        };
        let roots = &*self.roots_for(globs, file);
        let fits = match &file.certainty {
            Certainty::Lost { folder, .. } if globs.could_match_below(folder, roots) == Below::No => false,
            Certainty::Lost { cause, .. } => return Err(cause.clone()),
            Certainty::Partial { prefix, suffix } if globs.could_match_partly(prefix, suffix, roots) => {
                return Err(format!("part of the path `{}` is known only at run time", file.spelled));
            }
            Certainty::Partial { .. } => false,
            _ if scope.reading.opens => self.fits_whole(globs, file, roots)?,
            _ => file.names().any(|name| globs.matches(name, roots)) || self.fits_below(globs, file, roots)?,
        };
        if fits && file.certainty == Certainty::Guessed {
            return Err("the command line does not parse".to_owned());
        }
        Ok(Finding::when(fits))
    }

    fn reaches_below(&self, file: &File) -> bool {
        file.recursive && self.sources.disk().is_folder(&file.resolved) != Some(false)
    }

    fn fits_whole(&self, globs: &PathGlobs, file: &File, roots: &Roots) -> Result<bool, String> {
        let has_exception = || self.any_below(&globs.exceptions_in(&file.resolved, roots), file, roots);
        Ok(globs.matches(&file.resolved, roots) && !(self.reaches_below(file) && has_exception()?))
    }

    fn fits_below(&self, globs: &PathGlobs, file: &File, roots: &Roots) -> Result<bool, String> {
        if !self.reaches_below(file) {
            return Ok(false);
        }
        if file.access == Access::Read {
            // Searching the whole project is ordinary work, so only a folder that is guarded throughout counts.
            return Ok(file.names().any(|name| globs.matches(&format!("{}/\u{1}", name.trim_end_matches('/')), roots)));
        }
        self.any_below(globs, file, roots)
    }

    fn any_below(&self, globs: &PathGlobs, file: &File, roots: &Roots) -> Result<bool, String> {
        match file.names().map(|name| globs.could_match_below(name, roots)).max() {
            Some(Below::Yes) => Ok(true),
            Some(Below::Depends) => {
                let mut found = false;
                self.sources.disk().below(&file.resolved, &mut |path| {
                    found = globs.matches(path, roots);
                    if found { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                })?;
                Ok(found)
            }
            Some(Below::No) | None => Ok(false),
        }
    }
}
