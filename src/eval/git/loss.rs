//! The fields of `/git/loss` and `/file/loss`.

use serde_json::{Value, json};

use crate::value::Fact;
use crate::value::json::as_text;
use crate::value::text::{clip, printable};

const MOST_FILES_NAMED: usize = 3;

pub fn nothing() -> Value {
    json!({ "files": [], "commits": 0 })
}

/// `ruled_out` and `summary` always have an answer, so that a failed look keeps a block which a ticket can still lift.
pub fn document(found: Fact, field: &str) -> Fact {
    match field {
        "ruled_out" => Ok(Some(json!({ "ruled_out": found == Ok(Some(nothing())) }))),
        "summary" => Ok(Some(json!({ "summary": printable(&summary(&found)) }))),
        _ => found,
    }
}

fn summary(found: &Fact) -> String {
    let loss = match found {
        Ok(Some(loss)) => loss,
        Ok(None) => return "work that cannot be listed beforehand".to_owned(),
        Err(cause) => return format!("work that cannot be listed beforehand ({cause})"),
    };
    let files = loss.get("files").and_then(Value::as_array).map(Vec::as_slice).unwrap_or_default();
    let mut parts = Vec::new();
    if !files.is_empty() {
        let named: Vec<String> =
            files.iter().take(MOST_FILES_NAMED).map(|file| clip(&as_text(file), 100).into_owned()).collect();
        let more = if files.len() > named.len() { " and more" } else { "" };
        parts.push(format!("uncommitted work in {}{more}", named.join(", ")));
    }
    match loss.get("commits").and_then(Value::as_u64).unwrap_or_default() {
        0 => {}
        1 => parts.push("1 commit that is kept nowhere else".to_owned()),
        count => parts.push(format!("{count} commits that are kept nowhere else")),
    }
    if parts.is_empty() { "nothing".to_owned() } else { parts.join(", and ") }
}
