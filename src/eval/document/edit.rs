//! A file's text once a file tool has changed it.

use serde_json::Value;

/// `None` when the input is neither a whole text nor a list of replacements.
pub fn apply(
    input: &Value,
    on_disk: impl FnOnce() -> Result<Option<String>, String>,
) -> Result<Option<String>, String> {
    if let Some(content) = input.get("content").and_then(Value::as_str) {
        return Ok(Some(content.to_owned()));
    }
    let edits = match input.get("edits") {
        Some(Value::Array(edits)) => edits.as_slice(),
        _ => std::slice::from_ref(input),
    };
    let mut text = on_disk()?.unwrap_or_default();
    for edit in edits {
        let part = |key| edit.get(key).and_then(Value::as_str);
        let (Some(old), Some(new)) = (part("old_string"), part("new_string")) else { return Ok(None) };
        // The client matches an edit against a CRLF file as if it had LF, and keeps the file's line ends.
        let line_end = if text.contains("\r\n") && !old.contains('\r') && !new.contains('\r') { "\r\n" } else { "\n" };
        let (old, new) = (old.replace('\n', line_end), new.replace('\n', line_end));
        if !text.contains(&old) {
            return Ok(None);
        }
        let everywhere = edit.get("replace_all") == Some(&Value::Bool(true)) && !old.is_empty();
        text = if everywhere { text.replace(&old, &new) } else { text.replacen(&old, &new, 1) };
    }
    Ok(Some(text))
}
