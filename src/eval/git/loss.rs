//! The fields of `/git/loss` and `/file/loss`.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::value::Fact;
use crate::value::text::{clip, printable};

const MOST_FILES: usize = 100;
const MOST_FILES_NAMED: usize = 3;

/// Work of which no other copy would remain.
#[derive(Debug, Default, Deserialize)]
pub struct Loss {
    pub files: Vec<String>,
    pub commits: u64,
}

impl Loss {
    pub fn to_json(&self) -> Value {
        json!({ "files": self.files.iter().take(MOST_FILES).collect::<Vec<_>>(), "commits": self.commits })
    }

    fn is_nothing(&self) -> bool {
        self.files.is_empty() && self.commits == 0
    }
}

/// `ruled_out` and `summary` always have an answer, so that a failed look keeps a block which a ticket can still lift.
pub fn document(found: Fact, field: &str) -> Fact {
    let loss = found.as_ref().ok().and_then(|found| Loss::deserialize(found.as_ref()?).ok());
    let summary = match (field, loss, found) {
        ("ruled_out", loss, _) => return Ok(Some(json!({ "ruled_out": loss.is_some_and(|it| it.is_nothing()) }))),
        ("summary", Some(loss), _) => summary(&loss),
        ("summary", None, Ok(_)) => "work that cannot be listed beforehand".to_owned(),
        ("summary", None, Err(cause)) => format!("work that cannot be listed beforehand ({cause})"),
        (_, _, found) => return found,
    };
    Ok(Some(json!({ "summary": printable(&summary) })))
}

fn summary(Loss { files, commits }: &Loss) -> String {
    let mut parts = Vec::new();
    if !files.is_empty() {
        let named: Vec<String> = files.iter().take(MOST_FILES_NAMED).map(|file| clip(file, 100).into_owned()).collect();
        let more = if files.len() > named.len() { " and more" } else { "" };
        parts.push(format!("uncommitted work in {}{more}", named.join(", ")));
    }
    match commits {
        0 => {}
        1 => parts.push("1 commit that is kept nowhere else".to_owned()),
        count => parts.push(format!("{count} commits that are kept nowhere else")),
    }
    if parts.is_empty() { "nothing".to_owned() } else { parts.join(", and ") }
}
