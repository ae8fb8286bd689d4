//! As much of Markdown as the manual uses: fenced blocks, inline links and `#` headings.

use std::path::{Path, PathBuf};

use regex::Regex;

use crate::support::repository;

pub struct Page {
    pub path: PathBuf,
    text: String,
}

pub struct Block {
    pub line: usize,
    /// What follows the opening fence.
    pub label: String,
    pub text: String,
}

impl Page {
    pub fn read(path: &Path) -> Self {
        Self { path: path.canonicalize().unwrap(), text: std::fs::read_to_string(path).unwrap() }
    }

    /// The README, the changelog and every page below `docs/`.
    pub fn all() -> Vec<Self> {
        let mut waiting = ["README.md", "CHANGELOG.md", "docs"].map(repository).to_vec();
        let mut pages = Vec::new();
        while let Some(path) = waiting.pop() {
            if path.is_dir() {
                waiting.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
            } else if path.extension().is_some_and(|extension| extension == "md") {
                pages.push(Self::read(&path));
            }
        }
        pages
    }

    pub fn at(&self, line: usize) -> String {
        format!("{}:{line}", self.path.display())
    }

    fn numbered(&self) -> impl Iterator<Item = (usize, &str)> {
        (1..).zip(self.text.lines())
    }

    pub fn blocks(&self) -> Vec<Block> {
        let mut lines = self.numbered();
        let mut blocks = Vec::new();
        while let Some((line, label)) = lines.find_map(|(line, text)| Some((line, fence(text)?))) {
            let inside = lines.by_ref().take_while(|(_, text)| fence(text).is_none());
            blocks.push(Block {
                line,
                label: label.to_owned(),
                text: inside.flat_map(|(_, text)| [text, "\n"]).collect(),
            });
        }
        blocks
    }

    fn prose(&self) -> impl Iterator<Item = (usize, &str)> {
        let mut fenced = false;
        self.numbered().filter(move |(_, text)| {
            fenced ^= fence(text).is_some();
            !fenced
        })
    }

    /// Each link's line and target.
    pub fn links(&self) -> Vec<(usize, &str)> {
        let link = Regex::new(r"\]\(([^)\s]+)\)").unwrap();
        let mut links = Vec::new();
        for (line, text) in self.prose() {
            links.extend(link.captures_iter(text).map(|found| (line, found.get(1).unwrap().as_str())));
        }
        links
    }

    pub fn anchors(&self) -> Vec<String> {
        let headings = self.prose().filter_map(|(_, text)| text.strip_prefix('#'));
        headings.map(|heading| anchor(heading.trim_start_matches('#').trim())).collect()
    }
}

fn fence(line: &str) -> Option<&str> {
    line.trim().strip_prefix("```")
}

/// The name that GitHub gives a heading.
pub fn anchor(heading: &str) -> String {
    let kept = heading.chars().filter(|character| character.is_alphanumeric() || " -_".contains(*character));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}
