//! Where the starter policy goes, and whether one is needed.

use std::fs;
use std::path::{Path, PathBuf};

use crate::syntax::schema;

pub const SPARE_FOLDER: &str = ".claude/policies";

const STARTER_FILE: &str = "policy.toml";
const STARTER: &str = include_str!("starter.toml");
const SCHEMA_FILE: &str = "policy.schema.json";

/// How a line starts that only our policies are likely to have. Text is searched, so that a broken file counts too.
const MARKS: [&str; 8] = [
    "#:schema./policy.schema.json",
    "use=",
    "disable=",
    "[[hook",
    "[[tickets",
    "[[condition]]",
    "[[lookup]]",
    "[[program]]",
];

/// Whether the folder has files, and no policy of ours among them.
pub fn belongs_to_another_tool(folder: &Path) -> bool {
    let files = visible_files(folder);
    folder.is_file() || files.iter().any(|file| !file.ends_with(SCHEMA_FILE)) && !holds_policies(folder)
}

pub fn holds_policies(folder: &Path) -> bool {
    visible_files(folder).iter().any(|file| is_toml(file) && reads_as_policy(file))
}

/// The starter for a folder without policies, and the schema where it is needed or out of date.
pub fn missing_files(folder: &Path) -> Vec<(PathBuf, String)> {
    if folder.is_file() || is_toml(folder) {
        return Vec::new();
    }
    let mut files = Vec::new();
    if !visible_files(folder).iter().any(|file| is_toml(file)) {
        files.push((folder.join(STARTER_FILE), STARTER.to_owned()));
    }
    let (path, schema) = (folder.join(SCHEMA_FILE), schema::pretty());
    // A checkout may have changed the line ends.
    let is_wanted = match fs::read_to_string(&path) {
        Ok(old) => !old.lines().eq(schema.lines()),
        Err(_) => !files.is_empty() || folder.join(STARTER_FILE).exists(),
    };
    files.extend(is_wanted.then_some((path, schema)));
    files
}

fn visible_files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")).map(|entry| entry.path()).collect()
}

fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "toml")
}

fn reads_as_policy(file: &Path) -> bool {
    let text = String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).replace([' ', '\t', '\u{feff}'], "");
    text.lines().any(|line| MARKS.iter().any(|mark| line.starts_with(mark)))
}
