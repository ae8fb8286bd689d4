//! Lists of encoded items that decode one at a time.

use std::cell::OnceCell;
use std::fmt::Display;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub(super) fn damaged(cause: impl Display) -> String {
    format!("the compiled policies are damaged: {cause}")
}

pub fn encode(item: &impl Serialize) -> Result<Vec<u8>, String> {
    postcard::to_stdvec(item).map_err(|error| format!("the policies cannot be encoded: {error}"))
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Table<'b, T> {
    /// Where each item ends in `data`, as little-endian `u32`s.
    ends: &'b [u8],
    data: &'b [u8],
    #[serde(skip)]
    decoded: OnceCell<Vec<OnceCell<Box<Shelf<T>>>>>,
}

/// Room for some neighbouring items. Making room for a whole table would touch more memory than an event's items do.
type Shelf<T> = [OnceCell<Box<T>>; SHELF];
const SHELF: usize = 16;

impl<'b, T> Table<'b, T> {
    pub fn ids(&self) -> std::ops::Range<u32> {
        0..u32::try_from(self.ends.len() / 4).unwrap_or(0)
    }

    pub(super) fn raw(&self, id: u32) -> Result<&'b [u8], String> {
        let (ends, _) = self.ends.as_chunks::<4>();
        let end_of = |id: u32| ends.get(id as usize).map(|bytes| u32::from_le_bytes(*bytes) as usize);
        let start = id.checked_sub(1).map_or(Some(0), end_of);
        start.zip(end_of(id)).and_then(|(start, end)| self.data.get(start..end)).ok_or_else(|| damaged("no such item"))
    }
}

impl<T: DeserializeOwned> Table<'_, T> {
    pub fn get(&self, id: u32) -> Result<&T, String> {
        let shelves = self.decoded.get_or_init(|| self.ids().step_by(SHELF).map(|_| OnceCell::new()).collect());
        let cell =
            shelves.get(id as usize / SHELF).and_then(|it| it.get_or_init(Box::default).get(id as usize % SHELF));
        let cell = cell.ok_or_else(|| damaged("no such item"))?;
        if let Some(item) = cell.get() {
            return Ok(item);
        }
        let item = postcard::from_bytes(self.raw(id)?).map_err(damaged)?;
        Ok(cell.get_or_init(|| item))
    }

    pub fn all(&self) -> Result<Vec<&T>, String> {
        self.ids().map(|id| self.get(id)).collect()
    }
}

/// A table that is searched by name.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Keyed<'b, T> {
    /// Sorted, and stored as bare text.
    #[serde(borrow)]
    keys: Table<'b, ()>,
    #[serde(borrow)]
    pub(super) values: Table<'b, T>,
}

impl<'b, T> Keyed<'b, T> {
    /// The keys must have been pushed in sorted order.
    pub fn new(keys: &'b TableBuilder, values: &'b TableBuilder) -> Self {
        Self { keys: keys.table(), values: values.table() }
    }

    pub(super) fn position(&self, key: &str) -> Result<Option<u32>, String> {
        let mut range = self.keys.ids();
        while !range.is_empty() {
            let middle = range.start.midpoint(range.end);
            match self.keys.raw(middle)?.cmp(key.as_bytes()) {
                std::cmp::Ordering::Equal => return Ok(Some(middle)),
                std::cmp::Ordering::Less => range.start = middle + 1,
                std::cmp::Ordering::Greater => range.end = middle,
            }
        }
        Ok(None)
    }
}

impl<T: DeserializeOwned> Keyed<'_, T> {
    pub fn get(&self, key: &str) -> Result<Option<&T>, String> {
        self.position(key)?.map(|id| self.values.get(id)).transpose()
    }
}

#[derive(Default)]
pub struct TableBuilder {
    ends: Vec<u8>,
    data: Vec<u8>,
}

impl TableBuilder {
    pub fn of<T: Serialize>(items: impl IntoIterator<Item = T>) -> Result<Self, String> {
        let mut table = Self::default();
        for item in items {
            table.push(&encode(&item)?)?;
        }
        Ok(table)
    }

    /// The two halves of a [`Keyed`].
    pub fn keyed<T: Serialize>(entries: &std::collections::BTreeMap<String, T>) -> Result<(Self, Self), String> {
        let mut keys = Self::default();
        for key in entries.keys() {
            keys.push(key.as_bytes())?;
        }
        Ok((keys, Self::of(entries.values())?))
    }

    fn push(&mut self, encoded: &[u8]) -> Result<(), String> {
        self.data.extend_from_slice(encoded);
        let end = u32::try_from(self.data.len()).map_err(|_| "the compiled policies pass 4 GB")?;
        self.ends.extend(end.to_le_bytes());
        Ok(())
    }

    pub fn table<T>(&self) -> Table<'_, T> {
        Table { ends: &self.ends, data: &self.data, decoded: OnceCell::new() }
    }
}
