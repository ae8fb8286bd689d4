//! One file, and how much is known of where it is.

use std::cell::OnceCell;
use std::rc::Rc;

use crate::eval::disk::{Disk, LastLink};
use crate::pattern::path::{Roots, fold_dots};
use crate::shell::Access;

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
    /// What is written goes after what is there.
    pub append: bool,
    pub new: Option<Rc<str>>,
    pub old: Option<String>,
    /// A `[[tool]]` entry names it.
    pub declared: bool,
    /// The call uses it only if the variable of this name is empty.
    pub if_empty: Option<String>,
    pub(super) roots: OnceCell<Roots>,
    /// Whether it is a folder or is not there, so that nothing rules out files below it.
    pub(super) may_be_folder: OnceCell<bool>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Certainty {
    Known,
    /// Read from the words of a line that did not parse.
    Guessed,
    /// On another machine, so only its text is known.
    Remote,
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
    /// `path` is absolute. Removing a link leaves its target alone, unless a slash after it asks for the folder.
    pub(super) fn at(path: &str, access: Access, disk: &dyn Disk) -> Self {
        if path.len() > LONGEST_PATH {
            return Self::anywhere(access, format!("the path is longer than {LONGEST_PATH} bytes"));
        }
        let last = if access == Access::Remove { LastLink::Keep } else { LastLink::Follow };
        let resolved = disk.resolve_with(path, last);
        let mut spelled = fold_dots(path);
        // After a link, `..` does not lead where the text suggests.
        if path.contains("/..") && disk.resolve_with(&spelled, last) != resolved {
            spelled.clone_from(&resolved);
        }
        Self { resolved, ..Self::new(access, spelled, Certainty::Known) }
    }

    pub(super) fn new(access: Access, spelled: String, certainty: Certainty) -> Self {
        Self {
            access,
            spelled,
            resolved: String::new(),
            certainty,
            recursive: false,
            redirect: false,
            append: false,
            new: None,
            old: None,
            declared: false,
            if_empty: None,
            roots: OnceCell::new(),
            may_be_folder: OnceCell::new(),
        }
    }

    pub(super) fn anywhere(access: Access, cause: String) -> Self {
        Self::new(access, String::new(), Certainty::Lost { folder: "/".to_owned(), cause })
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        let count = if self.resolved == self.spelled { 1 } else { 2 };
        [self.spelled.as_str(), self.resolved.as_str()].into_iter().take(count)
    }

    /// Whether a glob can fit only if its text is in the path. A write to a folder reaches names that are not.
    pub fn is_named_by_path(&self) -> bool {
        matches!(self.certainty, Certainty::Known | Certainty::Remote)
            && (!self.recursive || self.access == Access::Read)
    }

    pub fn is_known(&self) -> bool {
        self.certainty == Certainty::Known
    }
}
