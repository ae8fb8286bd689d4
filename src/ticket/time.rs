//! Times in a ticket's record: UTC ending in `Z`, with six fraction digits or none.

use chrono::{DateTime, NaiveDateTime, SecondsFormat, Utc};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};

/// The end of the year 9999. Python cannot read a later time.
const LAST_SECOND: i64 = 253_402_300_799;

pub fn spell(time: DateTime<Utc>) -> String {
    let time = DateTime::from_timestamp(LAST_SECOND, 0).map_or(time, |last| time.min(last));
    let digits = if time.timestamp_subsec_micros() == 0 { SecondsFormat::Secs } else { SecondsFormat::Micros };
    time.to_rfc3339_opts(digits, true)
}

/// Reads any offset, and takes a time without one as UTC.
pub fn parse(text: &str) -> Result<DateTime<Utc>, String> {
    let without_offset = |_| text.parse::<NaiveDateTime>().map(|time| time.and_utc());
    text.parse().or_else(without_offset).map_err(|_| format!("`{text}` is not a time"))
}

pub fn serialize<S: Serializer>(time: &DateTime<Utc>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&spell(*time))
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<DateTime<Utc>, D::Error> {
    parse(&String::deserialize(deserializer)?).map_err(D::Error::custom)
}

pub mod optional {
    use chrono::{DateTime, Utc};
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::ticket::time::{parse, spell};

    pub fn serialize<S: Serializer>(time: &Option<DateTime<Utc>>, serializer: S) -> Result<S::Ok, S::Error> {
        time.map(spell).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<DateTime<Utc>>, D::Error> {
        Option::<String>::deserialize(deserializer)?.map(|text| parse(&text).map_err(D::Error::custom)).transpose()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spells_what_python_reads() {
        let respelled = |text| spell(parse(text).unwrap());
        assert_eq!(respelled("2026-01-01T10:00:00.5+01:00"), "2026-01-01T09:00:00.500000Z");
        assert_eq!(respelled("2026-01-01T09:00:00.000000999"), "2026-01-01T09:00:00Z");
        assert_eq!(spell(DateTime::<Utc>::MAX_UTC), "9999-12-31T23:59:59Z");
    }
}
