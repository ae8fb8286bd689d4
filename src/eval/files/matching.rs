//! `reads` and `writes`.

use std::borrow::Cow;
use std::ops::ControlFlow;

use super::file::{Certainty, File};
use crate::eval::disk::PathKind;
use crate::eval::evaluator::Evaluator;
use crate::eval::finding::Finding;
use crate::eval::scope::Scope;
use crate::pattern::path::{self, Below, PathGlobs, Roots};
use crate::shell::Access;

/// A name that only a wildcard matches.
const ANY_CHILD: char = '\u{1}';

impl Evaluator<'_> {
    fn roots_of<'f>(&self, file: &'f File) -> &'f Roots {
        let (disk, project) = (self.sources.disk(), self.sources.project());
        let common = self.memo.roots.get_or_init(|| {
            let spellings = |folder: &str| {
                let mut spellings = vec![folder.to_owned(), disk.resolve(folder)];
                spellings.dedup();
                spellings
            };
            Roots { home: spellings(self.sources.home()), projects: spellings(project), ..Roots::default() }
        });
        file.roots.get_or_init(|| {
            let mut roots = common.clone();
            if file.is_known()
                && let Some(twin) = disk.worktree_twin(&file.resolved, project)
            {
                roots.projects.push(twin);
            }
            roots
        })
    }

    /// The file's roots, and the folders in the variables that these globs start with.
    fn roots_for<'f>(&self, globs: &PathGlobs, file: &'f File, scope: Scope) -> Cow<'f, Roots> {
        let mut roots = Cow::Borrowed(self.roots_of(file));
        for name in globs.variables().filter(|_| file.certainty != Certainty::Remote) {
            if let Some(folder) = self.sources.variable(name).filter(|folder| folder.starts_with('/')) {
                let resolved = scope.view.resolve(&folder);
                roots.to_mut().variables.insert(name.to_owned(), vec![folder, resolved]);
            }
        }
        roots
    }

    /// The path from the project, by the file's real place when that is inside it.
    pub(in crate::eval) fn relative(&self, file: &File) -> Option<String> {
        path::relative(&file.resolved, self.roots_of(file))
    }

    pub(in crate::eval) fn reads(&self, globs: &PathGlobs, scope: Scope) -> Result<Finding, String> {
        match scope.file {
            Some(file) if file.access == Access::Read => self.fits(globs, file, scope).map(Finding::when),
            _ => Ok(Finding::Nothing),
        }
    }

    pub(in crate::eval) fn writes(&self, globs: &PathGlobs, scope: Scope) -> Result<Finding, String> {
        match scope.file {
            Some(file) if file.access != Access::Read => self.fits(globs, file, scope).map(Finding::when),
            _ => Ok(Finding::Nothing),
        }
    }

    fn fits(&self, globs: &PathGlobs, file: &File, scope: Scope) -> Result<bool, String> {
        let roots = &*self.roots_for(globs, file, scope);
        let behind_links = scope.view.behind_links(globs);
        let globs = behind_links.as_deref().filter(|_| file.certainty != Certainty::Remote).unwrap_or(globs);
        let fits = match &file.certainty {
            Certainty::Lost { folder, .. } if globs.could_match_below(folder, roots) == Below::No => false,
            Certainty::Lost { cause, .. } => return Err(cause.clone()),
            Certainty::Partial { prefix, suffix } if globs.could_match_partly(prefix, suffix, roots) => {
                return Err(format!("part of the path `{}` is known only at run time", file.spelled));
            }
            Certainty::Partial { .. } => false,
            _ if scope.reading.opens_the_way => self.fits_whole(globs, file, roots)?,
            _ => file.names().any(|name| globs.matches(name, roots)) || self.fits_below(globs, file, roots)?,
        };
        match &file.if_empty {
            Some(name) if fits => Err(format!(
                "`${name}` is not set in this command, and when it is empty the path is `{}`; write `${{{name}:?}}`",
                file.spelled
            )),
            _ if fits && file.certainty == Certainty::Guessed => Err("the command line does not parse".to_owned()),
            _ => Ok(fits),
        }
    }

    fn reaches_below(&self, file: &File) -> bool {
        let look = || file.certainty == Certainty::Remote || self.sources.disk().kind(&file.resolved) != PathKind::File;
        file.recursive && *file.may_be_folder.get_or_init(look)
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
            return Ok(file
                .names()
                .any(|name| globs.matches(&format!("{}/{ANY_CHILD}", name.trim_end_matches('/')), roots)));
        }
        self.any_below(globs, file, roots)
    }

    fn any_below(&self, globs: &PathGlobs, file: &File, roots: &Roots) -> Result<bool, String> {
        match file.names().map(|name| globs.could_match_below(name, roots)).max() {
            Some(Below::Yes) => Ok(true),
            Some(Below::Depends) if file.certainty != Certainty::Remote => {
                let mut found = false;
                self.sources.disk().below(&file.resolved, &mut |path| {
                    found = globs.matches(path, roots);
                    if found { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                })?;
                Ok(found)
            }
            _ => Ok(false),
        }
    }
}
