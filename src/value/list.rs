//! A list that a policy may write as one bare item.

use std::borrow::Cow;
use std::ops::Deref;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

#[derive(Debug, Clone)]
pub struct List<T> {
    items: Vec<T>,
    form: Form,
}

/// How a list was written, which diagnostics need in order to point at an item.
#[derive(Debug, Clone)]
enum Form {
    Absent,
    Bare,
    /// `refused` are the positions of items that the schema refused, which are left out.
    Listed {
        refused: Vec<usize>,
    },
}

impl<T> List<T> {
    pub fn one(item: T) -> Self {
        Self { items: vec![item], form: Form::Bare }
    }

    /// Each item with its written position, which a bare item lacks.
    pub fn positioned(&self) -> impl Iterator<Item = (Option<usize>, &T)> {
        let refused = match &self.form {
            Form::Listed { refused } => refused.as_slice(),
            Form::Absent | Form::Bare => &[],
        };
        let is_listed = matches!(self.form, Form::Listed { .. });
        let positions = (0..).filter(|position| refused.binary_search(position).is_err());
        positions.map(move |position| is_listed.then_some(position)).zip(&self.items)
    }

    pub fn is_written(&self) -> bool {
        !matches!(self.form, Form::Absent)
    }
}

impl<T: Clone + PartialEq> List<T> {
    /// Adds the items that are not yet in the list.
    pub fn add(&mut self, others: &[T]) {
        let new = others.iter().filter(|item| !self.items.contains(item));
        *self = self.items.iter().chain(new).cloned().collect();
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self { items: Vec::new(), form: Form::Absent }
    }
}

impl<T> From<Vec<T>> for List<T> {
    fn from(items: Vec<T>) -> Self {
        Self { items, form: Form::Listed { refused: Vec::new() } }
    }
}

impl<T> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Vec::from_iter(items).into()
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T: PartialEq> PartialEq for List<T> {
    fn eq(&self, other: &Self) -> bool {
        self.items == other.items
    }
}

impl<T: Serialize> Serialize for List<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.items.serialize(serializer)
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // The cache's format does not describe itself, so it always holds the list.
        if !deserializer.is_human_readable() {
            return Vec::deserialize(deserializer).map(Self::from);
        }
        let written = Value::deserialize(deserializer)?;
        if !written.is_array() {
            return serde_json::from_value(written).map(Self::one).map_err(D::Error::custom);
        }
        let listed: Vec<Option<T>> = serde_json::from_value(written).map_err(D::Error::custom)?;
        let refused = listed.iter().enumerate().filter(|(_, item)| item.is_none()).map(|(at, _)| at).collect();
        Ok(Self { items: listed.into_iter().flatten().collect(), form: Form::Listed { refused } })
    }
}

impl<T: JsonSchema> JsonSchema for List<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("List_of_{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let item = generator.subschema_for::<T>();
        json_schema!({ "anyOf": [item, { "type": "array", "items": item }] })
    }
}
