//! Durations as policies and flags write them.

use std::time::Duration;

const UNITS: [(&str, u64); 6] =
    [("ms", 1), ("s", 1000), ("m", 60_000), ("h", 3_600_000), ("d", 86_400_000), ("w", 604_800_000)];

/// Keeps every expiry within the four-digit years that the store's timestamps have.
const LONGEST: Duration = Duration::from_secs(1000 * 365 * 86_400);

/// Reads a whole number and a unit, such as `90s`, `2m` or `7d`.
pub fn parse(text: &str) -> Result<Duration, String> {
    let unit = text.trim_start_matches(|character: char| character.is_ascii_digit());
    let count = text.strip_suffix(unit).filter(|digits| !digits.is_empty());
    let (Some(count), Some((_, millis))) = (count, UNITS.iter().find(|(name, _)| *name == unit)) else {
        return Err(format!("`{text}` is not a whole number followed by ms, s, m, h, d or w"));
    };
    let length = count.parse::<u64>().ok().and_then(|count| count.checked_mul(*millis)).map(Duration::from_millis);
    length.filter(|length| *length <= LONGEST).ok_or_else(|| format!("`{text}` is longer than a thousand years"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_unit() {
        let seconds = ["2000ms", "90s", "2m", "1h", "7d", "1w"].map(|text| parse(text).unwrap().as_secs());
        assert_eq!(seconds, [2, 90, 120, 3600, 604_800, 604_800]);
    }

    #[test]
    fn refuses_anything_else() {
        for text in ["", "5", "m", "1.5h", "-1s", "2 m", "2M", "99999999999999999999d", "999999d"] {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
