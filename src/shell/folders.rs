//! The folders that a shell may be in, since a `cd` can fail or be skipped.

use std::rc::Rc;

use super::word::{Gap, Nature, Word};

/// Never empty.
#[derive(Clone)]
pub struct Folders {
    paths: Rc<[Word]>,
    /// False after `exit` and its kin. What follows is still judged, but its folders lose to any that can be reached.
    reachable: bool,
}

impl Folders {
    pub fn one(path: Word) -> Folders {
        Folders { paths: Rc::new([path]), reachable: true }
    }

    pub fn unknown() -> Folders {
        Folders::one(unknown_folder())
    }

    pub fn paths(&self) -> &[Word] {
        &self.paths
    }

    /// The folder, or a gap when there are several.
    pub fn as_word(&self) -> Word {
        match self.paths() {
            [only] => only.clone(),
            _ => unknown_folder(),
        }
    }

    pub fn weight(&self) -> usize {
        self.paths.iter().map(Word::weight).sum()
    }

    pub fn unreachable(&self) -> Folders {
        Folders { reachable: false, ..self.clone() }
    }

    pub fn map(&self, change: impl Fn(&Word) -> Word) -> Folders {
        Folders { paths: distinct(self.paths.iter().map(change)), reachable: self.reachable }
    }

    pub fn union(&self, other: &Folders) -> Folders {
        if self.reachable != other.reachable {
            return if self.reachable { self.clone() } else { other.clone() };
        }
        if Rc::ptr_eq(&self.paths, &other.paths) {
            return self.clone();
        }
        Folders { paths: distinct(self.paths.iter().chain(other.paths()).cloned()), reachable: self.reachable }
    }

    /// `word` as a path from the root or from a gap: one for each folder, unless it says where it starts.
    pub fn locate(&self, word: &Word) -> Vec<Word> {
        if is_anchored(word) { vec![word.clone()] } else { self.paths.iter().map(|from| join(from, word)).collect() }
    }
}

/// For when either of two things may have happened, and `None` is one that cannot.
pub fn either(first: Option<Folders>, second: Option<Folders>) -> Option<Folders> {
    match (first, second) {
        (Some(first), Some(second)) => Some(first.union(&second)),
        (first, second) => first.or(second),
    }
}

/// `..` stays in the path, because only the disk knows where it leads after a link.
pub fn join(folder: &Word, path: &Word) -> Word {
    if is_anchored(path) {
        return path.clone();
    }
    let mut joined = folder.clone();
    if !folder.suffix().ends_with('/') {
        joined.push("/", Nature::Text);
    }
    joined.append(path);
    joined
}

fn is_anchored(word: &Word) -> bool {
    word.prefix().starts_with('/') || word.leading_gap().is_some()
}

fn unknown_folder() -> Word {
    Word::gap("$PWD", Gap::Operand)
}

fn distinct(paths: impl Iterator<Item = Word>) -> Rc<[Word]> {
    let mut kept: Vec<Word> = Vec::new();
    for path in paths {
        if !kept.iter().any(|other| other.pieces == path.pieces) {
            kept.push(path);
        }
    }
    kept.into()
}
