//! A TOML file as JSON, with the place in the text of every key and value.

use std::collections::HashMap;
use std::ops::Range;

use serde_json::{Map, Number, Value};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::value::pointer;

#[derive(Debug, Default)]
pub struct Document {
    pub json: Value,
    /// By JSON pointer.
    spans: HashMap<String, Spans>,
}

#[derive(Debug)]
struct Spans {
    key: Range<usize>,
    value: Range<usize>,
}

#[derive(Debug)]
pub struct SyntaxError {
    pub message: String,
    pub span: Range<usize>,
}

impl Document {
    pub fn parse(text: &str) -> Result<Self, Vec<SyntaxError>> {
        let (table, errors) = DeTable::parse_recoverable(text);
        let mut errors: Vec<SyntaxError> = errors
            .iter()
            .map(|error| SyntaxError { message: error.message().to_owned(), span: error.span().unwrap_or_default() })
            .collect();
        let mut document = Self::default();
        if errors.is_empty() {
            document.json = document.table(table.get_ref(), "", &mut errors);
        }
        if errors.is_empty() { Ok(document) } else { Err(errors) }
    }

    /// Where the value at this pointer is written, or the nearest thing around it that is.
    pub fn value_span(&self, path: &str) -> Range<usize> {
        self.nearest(path).map(|spans| spans.value.clone()).unwrap_or_default()
    }

    pub fn key_span(&self, path: &str) -> Range<usize> {
        self.nearest(path).map(|spans| spans.key.clone()).unwrap_or_default()
    }

    fn nearest(&self, path: &str) -> Option<&Spans> {
        std::iter::successors(Some(path), |path| Some(path.rsplit_once('/')?.0)).find_map(|path| self.spans.get(path))
    }

    fn table(&mut self, table: &DeTable<'_>, path: &str, errors: &mut Vec<SyntaxError>) -> Value {
        let entries = table.iter().map(|(key, value)| {
            let path = format!("{path}/{}", pointer::escape(key.get_ref()));
            (key.get_ref().to_string(), self.value(value, key.span(), path, errors))
        });
        Value::Object(entries.collect::<Map<_, _>>())
    }

    fn value(
        &mut self,
        value: &Spanned<DeValue<'_>>,
        key: Range<usize>,
        path: String,
        errors: &mut Vec<SyntaxError>,
    ) -> Value {
        let json = match value.get_ref() {
            DeValue::String(text) => Some(Value::from(text.as_ref())),
            DeValue::Boolean(flag) => Some(Value::from(*flag)),
            DeValue::Datetime(time) => Some(Value::from(time.to_string())),
            DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix()).ok().map(Value::from),
            DeValue::Float(number) => number.as_str().parse().ok().and_then(Number::from_f64).map(Value::from),
            DeValue::Table(table) => Some(self.table(table, &path, errors)),
            DeValue::Array(items) => {
                let items = items.iter().enumerate();
                Some(
                    items
                        .map(|(index, item)| self.value(item, item.span(), format!("{path}/{index}"), errors))
                        .collect(),
                )
            }
        };
        self.spans.insert(path, Spans { key, value: value.span() });
        json.unwrap_or_else(|| {
            errors.push(SyntaxError { message: "this number is out of range".to_owned(), span: value.span() });
            Value::Null
        })
    }
}
