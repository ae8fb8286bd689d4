//! Writes `docs/reference.md` from the schema: one section for each table and each set of described values.

use serde_json::{Map, Value};

use super::markdown::anchor;

const OPENING: &str = "\
<!-- Generated from the schema. Edit the doc comments in src/, then run `UPDATE_DOCS=1 cargo test --test cli docs`. -->

# Reference

Every key of a policy file. [The language](language.md) explains how they fit together. Required keys are in bold.
Wherever a list is taken, one bare item is too.
";

/// Its keys are also keys of other tables, and are listed once.
const CONDITION: &str = "Condition";

pub fn render(schema: &Value) -> String {
    let definitions = schema["definitions"].as_object().unwrap();
    let condition_keys = definitions[CONDITION]["properties"].as_object().unwrap();
    let mut page = format!("{OPENING}\n## Top level\n\n{}", keys(schema, &Map::new()));
    // Settings come first in a file and matter least to a reader.
    let first = definitions.keys().position(|name| name == "Hook").unwrap();
    for (name, definition) in definitions.iter().skip(first).chain(definitions.iter().take(first)) {
        let has_condition_keys =
            name != CONDITION && condition_keys.iter().all(|(key, value)| definition["properties"][key] == *value);
        let body = if has_condition_keys {
            format!("{}\nIt also takes every key of {}.\n", keys(definition, condition_keys), link(CONDITION))
        } else if definition["properties"].is_object() {
            keys(definition, &Map::new())
        } else if let Some(values) = definition["oneOf"].as_array() {
            let rows = values.iter().map(|value| format!("| `{}` | {} |\n", value["const"], meaning(value)));
            format!("| Value | Meaning |\n|---|---|\n{}", rows.collect::<String>())
        } else {
            format!("One of {}.\n", takes(definition))
        };
        let about = definition["description"].as_str().map(|text| format!("{text}\n\n")).unwrap_or_default();
        page += &format!("\n## {name}\n\n{about}{body}");
    }
    page
}

fn keys(table: &Value, listed_elsewhere: &Map<String, Value>) -> String {
    let mut text = "| Key | Takes | Meaning |\n|---|---|---|\n".to_owned();
    for (key, value) in table["properties"].as_object().unwrap() {
        let is_required = table["required"].as_array().is_some_and(|required| required.iter().any(|name| name == key));
        let bold = if is_required { "**" } else { "" };
        if !listed_elsewhere.contains_key(key) {
            text += &format!("| {bold}`{key}`{bold} | {} | {} |\n", takes(value), meaning(value));
        }
    }
    text
}

fn meaning(schema: &Value) -> String {
    let text = schema["description"].as_str().unwrap_or_else(|| panic!("this has no description: {schema}"));
    text.replace("\n\n", " ").replace('|', "\\|")
}

fn link(name: &str) -> String {
    format!("[{name}](#{})", anchor(name))
}

fn takes(schema: &Value) -> String {
    let either = |forms: Vec<String>| match forms.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => forms.concat(),
    };
    if let Some(target) = schema["$ref"].as_str() {
        return link(target.trim_start_matches("#/definitions/"));
    }
    if let Some(value) = schema.get("const") {
        return format!("`{value}`");
    }
    if let Some(values) = schema["enum"].as_array() {
        return either(values.iter().map(|value| format!("`{value}`")).collect());
    }
    if let Some(forms) = ["anyOf", "allOf", "oneOf"].iter().find_map(|key| schema[key].as_array()) {
        return match forms.as_slice() {
            [bare, list] if list["items"] == *bare => takes(list),
            _ => either(forms.iter().map(takes).collect()),
        };
    }
    let holding = |container: &str, inner: &Value| match takes(inner) {
        _ if !inner.is_object() => container.to_owned(),
        forms if forms.contains(" or ") && !forms.ends_with("))") => format!("{container} of ({forms})"),
        form => format!("{container} of {form}"),
    };
    match schema["type"].as_str() {
        Some("array") => holding("list", &schema["items"]),
        Some("object") => holding("table", &schema["additionalProperties"]),
        Some(name) => name.to_owned(),
        None => "any value".to_owned(),
    }
}
