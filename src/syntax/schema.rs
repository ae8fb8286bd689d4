//! The JSON Schema of a policy file, generated from the types in this module.

use schemars::Schema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::Value;

use super::Policy;

/// What [`generate`] gives, as a test ensures. The generator would be a twentieth of the binary's code.
pub const TEXT: &str = include_str!("../../schema/policy.schema.json");

/// Draft 7, which TOML editors support best.
pub fn generate() -> Value {
    let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(fit_to_toml));
    settings.into_generator().into_root_schema_for::<Policy>().to_value()
}

/// TOML has no null, and the defaults worth knowing are in the descriptions.
fn fit_to_toml(schema: &mut Schema) {
    let Some(object) = schema.as_object_mut() else { return };
    object.shift_remove("default");
    object.shift_remove("format");
    if let Some(Value::String(description)) = object.get_mut("description") {
        *description = description.split("\n\n").map(|part| part.replace('\n', " ")).collect::<Vec<_>>().join("\n\n");
    }
    if let Some(Value::Array(values)) = object.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    if let Some(Value::Array(types)) = object.get_mut("type") {
        types.retain(|name| name != "null");
        if let [only] = types.as_slice() {
            let only = only.clone();
            object.insert("type".into(), only);
        }
    }
    if let Some(Value::Array(branches)) = object.get_mut("anyOf") {
        branches.retain(|branch| branch.get("type").is_none_or(|name| name != "null"));
    }
}
