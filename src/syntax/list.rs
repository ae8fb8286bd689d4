//! Lists that may be written as one bare item, and tables that keep their order.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{Deserialize, DeserializeOwned, Deserializer, Error};
use serde_json::{Map, Value};

#[derive(Debug, Clone)]
pub enum List<T> {
    Bare(Box<T>),
    /// An item that the schema refused is `None`, which keeps the others at their written positions.
    Listed(Vec<Option<T>>),
    Absent,
}

impl<T> List<T> {
    /// Each item with its position, which a bare item lacks.
    pub fn positioned(&self) -> impl Iterator<Item = (Option<usize>, &T)> {
        let (bare, listed) = match self {
            Self::Bare(item) => (Some(&**item), &[][..]),
            Self::Listed(items) => (None, &items[..]),
            Self::Absent => (None, &[][..]),
        };
        let listed = listed.iter().enumerate().filter_map(|(index, item)| Some((Some(index), item.as_ref()?)));
        bare.map(|item| (None, item)).into_iter().chain(listed)
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.positioned().map(|(_, item)| item)
    }

    pub fn is_written(&self) -> bool {
        !matches!(self, Self::Absent)
    }

    pub fn to_vec(&self) -> Vec<T>
    where
        T: Clone,
    {
        self.iter().cloned().collect()
    }
}

// A derived `Default` would need one for `T`.
#[allow(clippy::derivable_impls)]
impl<T> Default for List<T> {
    fn default() -> Self {
        Self::Absent
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            listed @ Value::Array(_) => serde_json::from_value(listed).map(Self::Listed),
            bare => serde_json::from_value(bare).map(Self::Bare),
        }
        .map_err(D::Error::custom)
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

/// A table whose keys the author chooses, in written order.
#[derive(Debug, Clone)]
pub struct Table<T>(pub Vec<(String, T)>);

impl<T> Table<T> {
    pub fn iter(&self) -> impl Iterator<Item = (&str, &T)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value))
    }
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Table<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let entries = Map::deserialize(deserializer)?.into_iter();
        let typed = entries.map(|(key, value)| serde_json::from_value(value).map(|value| (key, value)));
        typed.collect::<Result<_, _>>().map(Self).map_err(D::Error::custom)
    }
}

impl<T: JsonSchema> JsonSchema for Table<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("Table_of_{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "object", "additionalProperties": generator.subschema_for::<T>() })
    }
}

/// A table that may also be written as a string, which stands for its main key.
#[derive(Debug, Clone, serde::Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum Short<T> {
    Text(String),
    Full(T),
}
