//! Changing folder, and telling whether that can fail.

use std::rc::Rc;

use super::context::Context;
use super::variables::unknown;
use super::walker::Walker;
use crate::pattern::path::fold_dots;
use crate::shell::file_use::{Access, FilePath};
use crate::shell::folders::{self, Folders};
use crate::shell::word::{Gap, Word};

const MAX_PATH_BYTES: usize = 4096;
const MAX_FOLDERS: usize = 64;

/// What is known of the folder that a `cd` names.
#[derive(Clone, Copy, PartialEq)]
enum Presence {
    MadeByLine,
    There,
    Doubtful,
}

/// Who says where `..` leads.
#[derive(Clone, Copy, PartialEq)]
pub enum Dots {
    /// The shell, by the path's text.
    Folded,
    /// The system, as with `cd -P`.
    Followed,
}

impl Walker<'_> {
    pub(super) fn change_folder(&mut self, target: Option<&Word>, dots: Dots, context: &Context) {
        let before = self.scope.folders.clone();
        let target = match target {
            Some(target) if target.literal() == Some("-") => {
                self.scope.folders = std::mem::replace(&mut self.scope.previous, before);
                self.scope.on_failure = None;
                return;
            }
            Some(target) => target.clone(),
            None => self.lookup("HOME").map_or_else(|| unknown("HOME"), |home| Word::join(&home, " ")),
        };
        let reach_by = |from: &Word, target: &Word| match dots {
            Dots::Folded => folded(enter(from, target)),
            Dots::Followed => enter(from, target),
        };
        let reach = |from: &Word| reach_by(from, &target);
        let presences: Vec<Presence> =
            before.paths().iter().map(|from| self.presence(&target, from, &reach(from), context)).collect();
        let mut reached = before.map(reach);
        // With an empty variable, `cd "$DIR"` goes nowhere and `cd "$DIR/"` to the root, and both succeed.
        let if_empty = target.without_unset();
        let is_there = |from: &Word| reach_by(from, &if_empty).literal().is_some_and(self.is_folder);
        if target.unset_variables().next().is_some() && before.paths().iter().any(is_there) {
            reached = reached.union(&before.map(|from| reach_by(from, &if_empty)));
        }
        self.limit_folders(&reached);
        self.scope.in_new_folder = presences.iter().all(|presence| *presence == Presence::MadeByLine);
        self.scope.on_failure = presences.contains(&Presence::Doubtful).then(|| before.clone());
        self.scope.folders = reached;
        self.scope.previous = before;
    }

    pub(super) fn push_folder(&mut self, target: Option<&Word>, context: &Context) {
        self.spend(self.scope.pushed.len() * 24);
        Rc::make_mut(&mut self.scope.pushed).push(self.scope.folders.clone());
        match target.filter(|word| !word.prefix().starts_with('+')) {
            Some(folder) => self.change_folder(Some(folder), Dots::Folded, context),
            None => self.scope.folders = Folders::unknown(),
        }
    }

    pub(super) fn pop_folder(&mut self) {
        match Rc::make_mut(&mut self.scope.pushed).pop() {
            Some(folders) => {
                self.scope.folders = folders;
                self.scope.on_failure = None;
            }
            None => self.scope.folders = Folders::unknown(),
        }
    }

    /// For an option such as `git -C`. A program that cannot enter the folder does nothing.
    pub(super) fn work_in(&mut self, folder: &Word) {
        self.scope.folders = self.scope.folders.map(|from| enter(from, folder));
    }

    /// Follows `[ -d PATH ]`.
    pub(super) fn test_folder(&mut self, path: &Word) {
        let paths: Vec<Word> = self.scope.folders.locate(path).into_iter().map(folded).collect();
        if paths.iter().all(|path| !self.scope.is_remote && path.literal().is_some_and(self.is_folder))
            && paths.iter().all(|path| self.last_change(&FilePath::of(path)) != Some(Access::Remove))
        {
            self.scope.on_failure = None;
        }
        self.tested_folders.extend(paths.iter().map(FilePath::of));
    }

    pub(super) fn limit_folders(&mut self, folders: &Folders) {
        self.spend(folders.weight());
        if folders.paths().len() > MAX_FOLDERS {
            self.stop("it may run in too many folders");
        }
    }

    fn presence(&mut self, target: &Word, from: &Word, reached: &Word, context: &Context) -> Presence {
        let path = FilePath::of(reached);
        let is_temporary = |calls: &std::ops::Range<usize>| self.temporary_paths.range(calls.clone()).next().is_some();
        if target.sources.iter().any(is_temporary) {
            return Presence::MadeByLine;
        }
        match self.last_change(&path) {
            Some(Access::Remove) => return Presence::Doubtful,
            Some(_) => return Presence::MadeByLine,
            None => {}
        }
        self.spend(self.tested_folders.len());
        let only_climbs =
            target.literal().is_some_and(|text| text.split('/').all(|name| matches!(name, ".." | "." | "")));
        // A loop over a wildcard gets its folders from a listing.
        let is_there = only_climbs
            || target.has_wildcards() && target.respelled
            || from.has_wildcards()
            || context.conditional && self.tested_folders.contains(&path)
            || reached
                .literal()
                .is_some_and(|path| path == self.start.home || path == self.start.cwd || (self.is_folder)(path));
        // A disk that lacks even the starting folder, as in a replay, is not the one that the line runs on.
        let cannot_look = || self.scope.is_remote || context.guessed || !(self.is_folder)(self.start.cwd);
        if is_there || cannot_look() { Presence::There } else { Presence::Doubtful }
    }

    /// Whether the line has most lately made or removed this folder.
    fn last_change(&mut self, folder: &FilePath) -> Option<Access> {
        self.spend(self.line.calls.iter().map(|call| 1 + call.files.len()).sum())?;
        let calls = self.line.calls.iter().filter(|call| call.is_remote() == self.scope.is_remote);
        let mut changes = calls.flat_map(|call| &call.files).filter(|file| !file.redirect && !file.only_if_exists);
        let change = changes.rfind(|file| match (file.access, &file.path, folder) {
            (Access::Read, ..) => false,
            (Access::Write, FilePath::Exact(made), FilePath::Exact(folder)) => is_within(&fold_dots(made), folder),
            (Access::Remove, FilePath::Exact(gone), FilePath::Exact(folder)) => is_within(folder, &fold_dots(gone)),
            (_, changed, folder) => changed == folder,
        });
        change.map(|file| file.access)
    }
}

fn enter(from: &Word, folder: &Word) -> Word {
    let path = folders::join(from, folder);
    if path.weight() <= MAX_PATH_BYTES { path } else { Word::gap("$PWD", Gap::Unlisted) }
}

/// Climbs out of the names that the word spells, and leaves a `..` that follows a gap.
fn folded(path: Word) -> Word {
    if let Some(text) = path.literal() {
        return Word::text(&fold_dots(text));
    }
    if path.has_gap() {
        return path;
    }
    let mut folded = Word::default();
    folded.push_unquoted(&fold_dots(&path.shown()));
    folded
}

fn is_within(path: &str, folder: &str) -> bool {
    std::path::Path::new(path).starts_with(folder)
}
