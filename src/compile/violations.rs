//! Where a value departs from the policy schema.
//!
//! It knows only the keywords that our schema uses. A general validator would add much to the binary, and every
//! event would pay for loading it.

use std::sync::LazyLock;

use serde_json::Value;

use crate::syntax::schema;
use crate::value::pointer;

pub static SCHEMA: LazyLock<Value> = LazyLock::new(|| serde_json::from_str(schema::TEXT).unwrap_or_default());

pub struct Violation<'v> {
    /// The pointer to `value`.
    pub path: String,
    pub value: &'v Value,
    /// The part of the schema that refused it.
    pub schema: &'static Value,
    pub kind: Kind<'v>,
}

pub enum Kind<'v> {
    WrongType,
    NotAmong(&'static [Value]),
    NotEqualTo(&'static Value),
    TooShort,
    Below(&'static Value),
    Above(&'static Value),
    MissingKey(&'static str),
    UnknownKeys(Vec<&'v str>),
    /// What each branch of an `anyOf` or a `oneOf` has against it.
    FitsNoBranch(Vec<Vec<Violation<'v>>>),
}

pub fn in_policy(policy: &Value) -> Vec<Violation<'_>> {
    find(&SCHEMA, policy, "")
}

fn find<'v>(schema: &'static Value, value: &'v Value, path: &str) -> Vec<Violation<'v>> {
    if let Some(target) = schema.get("$ref").and_then(|name| SCHEMA.pointer(name.as_str()?.strip_prefix('#')?)) {
        return find(target, value, path);
    }
    let mut found = within(schema, value, path);
    let kinds =
        of_value(schema, value).into_iter().chain(of_keys(schema, value)).chain(of_branches(schema, value, path));
    found.extend(kinds.map(|kind| Violation { path: path.to_owned(), value, schema, kind }));
    found.extend(list(schema, "allOf").iter().flat_map(|part| find(part, value, path)));
    found
}

fn within<'v>(schema: &'static Value, value: &'v Value, path: &str) -> Vec<Violation<'v>> {
    let mut found = Vec::new();
    if let (Value::Array(items), Some(of_item)) = (value, schema.get("items")) {
        for (index, item) in items.iter().enumerate() {
            found.extend(find(of_item, item, &format!("{path}/{index}")));
        }
    }
    if let Value::Object(table) = value {
        for (key, field) in table {
            if let Some(of_field) = property(schema, key).or(schema.get("additionalProperties")) {
                found.extend(find(of_field, field, &format!("{path}/{}", pointer::escape(key))));
            }
        }
    }
    found
}

fn of_value<'v>(schema: &'static Value, value: &Value) -> Vec<Kind<'v>> {
    let mut kinds = Vec::new();
    if schema.get("type").and_then(Value::as_str).is_some_and(|name| !has_type(value, name)) {
        kinds.push(Kind::WrongType);
    }
    if let Some(constant) = schema.get("const").filter(|constant| *constant != value) {
        kinds.push(Kind::NotEqualTo(constant));
    }
    if let Some(options) = schema.get("enum").and_then(Value::as_array).filter(|options| !options.contains(value)) {
        kinds.push(Kind::NotAmong(options));
    }
    if let Some(number) = value.as_f64() {
        if let Some(least) = schema.get("minimum").filter(|least| least.as_f64() > Some(number)) {
            kinds.push(Kind::Below(least));
        }
        if let Some(most) = schema.get("maximum").filter(|most| most.as_f64() < Some(number)) {
            kinds.push(Kind::Above(most));
        }
    }
    if let (Some(text), Some(shortest)) = (value.as_str(), schema.get("minLength").and_then(Value::as_u64))
        && (text.chars().count() as u64) < shortest
    {
        kinds.push(Kind::TooShort);
    }
    kinds
}

fn of_keys<'v>(schema: &'static Value, value: &'v Value) -> Vec<Kind<'v>> {
    let Value::Object(table) = value else { return Vec::new() };
    let required = list(schema, "required").iter().filter_map(Value::as_str);
    let mut kinds: Vec<Kind> = required.filter(|key| !table.contains_key(*key)).map(Kind::MissingKey).collect();
    let unknown: Vec<&str> = table.keys().map(String::as_str).filter(|key| property(schema, key).is_none()).collect();
    if !unknown.is_empty() && schema.get("additionalProperties") == Some(&Value::Bool(false)) {
        kinds.push(Kind::UnknownKeys(unknown));
    }
    kinds
}

/// The branches of our `oneOf`s are different constants, so no value fits two of them.
fn of_branches<'v>(schema: &'static Value, value: &'v Value, path: &str) -> Option<Kind<'v>> {
    let branches = schema.get("anyOf").or(schema.get("oneOf"))?.as_array()?;
    let against = |branch| Some(find(branch, value, path)).filter(|violations| !violations.is_empty());
    branches.iter().map(against).collect::<Option<_>>().map(Kind::FitsNoBranch)
}

fn has_type(value: &Value, name: &str) -> bool {
    match value {
        Value::Null => name == "null",
        Value::Bool(_) => name == "boolean",
        Value::Number(number) => {
            name == "number" || (name == "integer" && number.as_f64().is_some_and(|number| number.fract() == 0.0))
        }
        Value::String(_) => name == "string",
        Value::Array(_) => name == "array",
        Value::Object(_) => name == "object",
    }
}

fn property(schema: &'static Value, key: &str) -> Option<&'static Value> {
    schema.get("properties")?.get(key)
}

fn list(schema: &'static Value, keyword: &str) -> &'static [Value] {
    schema.get(keyword).and_then(Value::as_array).map(Vec::as_slice).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_is_understood(schema: &'static Value) {
        let Some(keywords) = schema.as_object() else { return assert_eq!(schema, true) };
        assert!(!(keywords.contains_key("anyOf") && keywords.contains_key("oneOf")), "{schema}");
        for (keyword, value) in keywords {
            match keyword.as_str() {
                "$schema" | "title" | "description" | "const" | "enum" | "required" | "minLength" => {}
                "minimum" | "maximum" => assert!(value.is_number(), "{schema}"),
                "type" => assert!(value.is_string(), "{schema}"),
                "$ref" => {
                    assert!(SCHEMA.pointer(value.as_str().unwrap().trim_start_matches('#')).is_some(), "{schema}")
                }
                "additionalProperties" if value == false => {}
                "additionalProperties" | "items" => assert_is_understood(value),
                "properties" | "definitions" => value.as_object().unwrap().values().for_each(assert_is_understood),
                "allOf" | "anyOf" => list(schema, keyword).iter().for_each(assert_is_understood),
                "oneOf" => {
                    for branch in list(schema, keyword) {
                        assert!(branch.get("const").or(branch.get("enum")).is_some(), "{branch}");
                        assert_is_understood(branch);
                    }
                }
                _ => panic!("nothing checks `{keyword}`"),
            }
        }
    }

    #[test]
    fn the_schema_uses_only_keywords_that_are_checked() {
        assert_is_understood(&SCHEMA);
    }
}
