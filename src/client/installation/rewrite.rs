//! Writing changed settings so that their unchanged parts keep their bytes, comments included.

use std::collections::HashSet;

use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use serde_json::{Map, Value};

use super::file::{FileError, Settings, WITH_COMMENTS};

pub fn rewrite(old: &Settings, keys: &Map<String, Value>) -> Result<String, FileError> {
    let body = old.text.trim_start_matches('\u{feff}');
    let byte_order_mark = old.text.strip_suffix(body).unwrap_or_default();
    let body = if body.trim().is_empty() { "{}\n" } else { body };
    let root = CstRootNode::parse(body, &WITH_COMMENTS).map_err(|error| FileError::NotJson(error.to_string()))?;
    let object = root.object_value().ok_or(FileError::NotAnObject)?;
    let node = CstNode::from(object.clone());
    let is_minified = !old.keys.is_empty() && trivia_in(&node).is_empty();
    change_object(&object, &old.keys, keys)?;
    // The parser lays out all that it adds on lines of its own.
    if is_minified {
        for space in trivia_in(&node) {
            space.remove();
        }
    }
    Ok(format!("{byte_order_mark}{root}"))
}

fn change_object(node: &CstObject, old: &Map<String, Value>, new: &Map<String, Value>) -> Result<(), FileError> {
    let mut seen = HashSet::new();
    for key in node.properties().iter().filter_map(|property| property.decoded_name()) {
        if !seen.insert(key.clone()) {
            return Err(FileError::RepeatedKey(key));
        }
    }
    for (key, value) in new {
        match (node.get(key), old.get(key)) {
            (Some(property), Some(old_value)) => match property.value() {
                Some(inner) if change_in_place(&inner, old_value, value)? => {}
                _ => property.set_value(input(value)),
            },
            _ => {
                node.append(key, input(value));
            }
        }
    }
    for property in old.keys().filter(|key| !new.contains_key(*key)).filter_map(|key| node.get(key)) {
        property.remove();
    }
    Ok(())
}

/// An item that is in both lists stays as it is. The others are changed, removed or added.
fn change_array(node: &CstArray, old: &[Value], new: &[Value]) -> Result<(), FileError> {
    let mut wanted = new.iter().peekable();
    let mut length = 0;
    for (index, (element, old_item)) in node.elements().into_iter().zip(old).enumerate() {
        let later = old.get(index + 1..).unwrap_or_default();
        let Some(item) = wanted.next_if(|item| *item == old_item || !later.contains(item)) else {
            element.remove();
            continue;
        };
        if !change_in_place(&element, old_item, item)? {
            node.insert(length, input(item));
            element.remove();
        }
        length += 1;
    }
    for item in wanted {
        node.append(input(item));
    }
    Ok(())
}

/// False when the node has to be replaced whole.
fn change_in_place(node: &CstNode, old: &Value, new: &Value) -> Result<bool, FileError> {
    match (old, new, node.as_object(), node.as_array()) {
        _ if old == new => {}
        (Value::Object(old), Value::Object(new), Some(object), _) => change_object(&object, old, new)?,
        (Value::Array(old), Value::Array(new), _, Some(array)) => change_array(&array, old, new)?,
        _ => return Ok(false),
    }
    Ok(true)
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(members) => {
            CstInputValue::Object(members.iter().map(|(key, member)| (key.clone(), input(member))).collect())
        }
    }
}

fn trivia_in(node: &CstNode) -> Vec<CstNode> {
    if node.is_trivia() { vec![node.clone()] } else { node.children().iter().flat_map(trivia_in).collect() }
}
