//! The files of a shell call, looked up on the disk.

use std::cell::OnceCell;

use super::file::{Certainty, File};
use crate::eval::disk::{Disk, PathKind};
use crate::pattern::path::{Roots, fold_dots};
use crate::shell::{Access, Call, FilePath, FileUse, REMOTE_HOME};

pub fn of_call(call: &Call, disk: &dyn Disk) -> Vec<File> {
    if call.unread {
        let anything = |access| File::anywhere(access, "the command is too large to read".to_owned());
        return vec![anything(Access::Read), anything(Access::Write)];
    }
    let mut files = Vec::new();
    for used in &call.files {
        let found = if call.is_remote() { remote(used) } else { local(used, disk) };
        files.extend(found.into_iter().map(|file| File {
            certainty: if call.guessed && file.is_known() { Certainty::Guessed } else { file.certainty.clone() },
            recursive: used.recursive,
            redirect: used.redirect,
            append: used.append,
            new: used.new_text.clone(),
            if_empty: used.if_empty.clone(),
            ..file
        }));
    }
    files
}

fn local(used: &FileUse, disk: &dyn Disk) -> Vec<File> {
    match &used.path {
        FilePath::Exact(path) => exact(path, used, disk).into_iter().collect(),
        FilePath::Glob(glob) => match disk.expand(glob) {
            // The shell hands on a glob that matches nothing as it is.
            Ok(paths) if paths.is_empty() => exact(&unescaped(glob), used, disk).into_iter().collect(),
            Ok(paths) => {
                let ending = if glob.ends_with('/') { "/" } else { "" };
                paths.iter().filter_map(|path| exact(&format!("{path}{ending}"), used, disk)).collect()
            }
            Err(cause) => vec![unexpanded(glob, used.access, cause, disk)],
        },
        FilePath::Partial { .. } if used.only_if_exists => Vec::new(),
        FilePath::Partial { prefix, suffix } => match prefix.rsplit_once('/') {
            Some((folder, start)) => {
                let known = File::at(&format!("{folder}/"), used.access, disk);
                if !known.is_known() {
                    return vec![known];
                }
                let prefixes = known.names().map(|folder| format!("{}/{start}", folder.trim_end_matches('/')));
                prefixes.map(|prefix| partial(prefix, suffix, used.access)).collect()
            }
            None => vec![partial(String::new(), suffix, used.access)],
        },
        FilePath::Unlisted => vec![unlisted(used.access)],
    }
}

/// Another machine has a home folder and no project, and its disk cannot be looked at.
fn remote(used: &FileUse) -> Vec<File> {
    let by_text =
        |path: &str| File { resolved: fold_dots(path), ..File::new(used.access, fold_dots(path), Certainty::Remote) };
    let file = match &used.path {
        _ if used.only_if_exists => return Vec::new(),
        FilePath::Exact(path) => by_text(path),
        FilePath::Glob(glob) => by_text(&unescaped(glob)),
        FilePath::Partial { prefix, suffix } => partial(prefix.clone(), suffix, used.access),
        FilePath::Unlisted => unlisted(used.access),
    };
    vec![File { roots: OnceCell::from(Roots { home: vec![REMOTE_HOME.to_owned()], ..Roots::default() }), ..file }]
}

fn exact(path: &str, used: &FileUse, disk: &dyn Disk) -> Option<File> {
    if used.only_if_exists && disk.kind(&disk.resolve(path)) == PathKind::Missing {
        return None;
    }
    Some(match &used.into {
        Some(name) if is_a_folder(path, disk) => File::at(&format!("{path}/{name}"), used.access, disk),
        _ => File::at(path, used.access, disk),
    })
}

/// One that does not exist yet is told by how it is written.
fn is_a_folder(path: &str, disk: &dyn Disk) -> bool {
    match disk.kind(path) {
        PathKind::Missing => path.ends_with('/') || path.ends_with("/."),
        kind => kind == PathKind::Folder,
    }
}

fn partial(prefix: String, suffix: &str, access: Access) -> File {
    File::new(access, format!("{prefix}…{suffix}"), Certainty::Partial { prefix, suffix: suffix.to_owned() })
}

fn unlisted(access: Access) -> File {
    File::anywhere(access, "a path in the command has more values than are tried".to_owned())
}

/// Stands for the matches of a glob that could not be listed.
fn unexpanded(glob: &str, access: Access, cause: String, disk: &dyn Disk) -> File {
    // Searching is ordinary work, so a read is judged by the glob's own text.
    if access == Access::Read {
        return File::at(&unescaped(glob), access, disk);
    }
    let fixed = glob.split(['*', '?', '[', '\\']).next().unwrap_or_default();
    let folder = disk.resolve(fixed.rsplit_once('/').map_or("", |(folder, _)| folder));
    File::new(access, glob.to_owned(), Certainty::Lost { folder, cause })
}

fn unescaped(glob: &str) -> String {
    glob.replace('\\', "")
}
