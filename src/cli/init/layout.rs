//! Writing a changed JSON document so that its unchanged parts keep their bytes.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::value::json::parse_leniently;

/// `old` is blank or holds a JSON object. An error completes a sentence that starts with the file's name.
pub fn rewrite(old: &str, keys: Map<String, Value>) -> Result<String, String> {
    let body = old.trim_start_matches('\u{feff}').trim();
    let newline = if old.contains("\r\n") { "\r\n" } else { "\n" };
    let (before, after) = old.split_once(body).filter(|_| !body.is_empty()).unwrap_or(("", newline));
    let second_line = body.lines().skip(1).find(|line| line.contains('"'));
    let style = match second_line {
        Some(line) => Style { newline, indent: line.strip_suffix(line.trim_start()).unwrap_or_default(), colon: ": " },
        None if body.contains('"') && !body.contains("\": ") => Style { newline: "", indent: "", colon: ":" },
        None => Style { newline, indent: "  ", colon: ": " },
    };
    Ok(format!("{before}{}{after}", style.render(&Value::Object(keys), body, 0)?))
}

struct Style<'a> {
    newline: &'a str,
    indent: &'a str,
    colon: &'a str,
}

impl Style<'_> {
    /// `old` is the text that stood in this value's place, or is empty.
    fn render(&self, value: &Value, old: &str, depth: usize) -> Result<String, String> {
        if spells(old, value) {
            return Ok(old.into());
        }
        match value {
            Value::Object(members) => {
                let old = members_of(old)?;
                let rendered = members.iter().map(|(key, member)| {
                    let old = old.iter().find(|(name, _)| name == key).map_or("", |(_, text)| text.get());
                    Ok(format!("{}{}{}", Value::from(key.as_str()), self.colon, self.render(member, old, depth + 1)?))
                });
                Ok(format!("{{{}}}", self.lines(&rendered.collect::<Result<Vec<_>, String>>()?, depth)))
            }
            Value::Array(items) => {
                let old: Vec<&RawValue> = serde_json::from_str(old).unwrap_or_default();
                let rendered = items.iter().enumerate().map(|(index, item)| {
                    let old = old.iter().find(|text| spells(text.get(), item)).or(old.get(index));
                    self.render(item, old.map_or("", |text| text.get()), depth + 1)
                });
                let rendered = rendered.collect::<Result<Vec<_>, _>>()?;
                // A command's arguments read best on one line.
                let is_words = items.iter().all(Value::is_string) && !self.newline.is_empty();
                Ok(format!("[{}]", if is_words { rendered.join(", ") } else { self.lines(&rendered, depth) }))
            }
            scalar => Ok(scalar.to_string()),
        }
    }

    fn lines(&self, parts: &[String], depth: usize) -> String {
        if parts.is_empty() {
            return String::new();
        }
        let [outer, inner] = [depth, depth + 1].map(|depth| format!("{}{}", self.newline, self.indent.repeat(depth)));
        format!("{inner}{}{outer}", parts.join(&format!(",{inner}")))
    }
}

fn spells(text: &str, value: &Value) -> bool {
    parse_leniently(text.as_bytes()).is_ok_and(|spelled| spelled == *value)
}

/// Refuses a repeated key, because writing the object again would drop the text of one of the two.
fn members_of(text: &str) -> Result<Vec<(String, &RawValue)>, String> {
    let Members(members) = serde_json::from_str(text).unwrap_or_default();
    let mut seen = std::collections::HashSet::new();
    if let Some((key, _)) = members.iter().find(|(key, _)| !seen.insert(key)) {
        return Err(format!("has the key \"{key}\" twice in one object, and only the last one counts. Merge them"));
    }
    Ok(members)
}

/// An object's members as they are written, repeated keys included.
#[derive(Default)]
struct Members<'a>(Vec<(String, &'a RawValue)>);

impl<'a> Deserialize<'a> for Members<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'a> Visitor<'a> for Members<'a> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn with_key_added(old: &str) -> String {
        let mut keys = parse_leniently(old.as_bytes()).map_or(Map::new(), |old| old.as_object().unwrap().clone());
        keys.insert("n".into(), json!([{ "w": ["a", "b"] }]));
        rewrite(old, keys).unwrap()
    }

    #[test]
    fn new_text_follows_the_style_of_the_old() {
        let added = "\"n\": [\r\n\t\t{\r\n\t\t\t\"w\": [\"a\", \"b\"]\r\n\t\t}\r\n\t]";
        assert_eq!(
            with_key_added("\u{feff}{\r\n\t\"z\": 1\r\n}"),
            format!("\u{feff}{{\r\n\t\"z\": 1,\r\n\t{added}\r\n}}")
        );
        assert_eq!(with_key_added("{\"z\":1}\n"), "{\"z\":1,\"n\":[{\"w\":[\"a\",\"b\"]}]}\n");
        for blank in ["", " \n", "{}\n"] {
            assert_eq!(with_key_added(blank), "{\n  \"n\": [\n    {\n      \"w\": [\"a\", \"b\"]\n    }\n  ]\n}\n");
        }
    }

    #[test]
    fn untouched_values_keep_their_spelling() {
        let odd = r#"[ 1.50,1E3 , "\u00e9\/\ud83d",{"a":1,"a":2} ]"#;
        assert!(with_key_added(&format!("{{\n  \"z\": {odd}\n}}")).contains(odd));
    }
}
