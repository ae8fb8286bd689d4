//! Templates, pointers, durations and lenient JSON.

use capt_hook::value::pointer::{self, Pointer};
use capt_hook::value::template::Template;
use capt_hook::value::{duration, json, text};

pub fn fuzz(bytes: &[u8]) {
    let source = String::from_utf8_lossy(bytes);
    // Filling each hole with itself gives the source back, so nothing is lost or read twice.
    if let Ok(template) = Template::parse(&source) {
        assert_eq!(template.render(|pointer, _| Ok::<_, ()>(format!("{{{pointer}}}"))).unwrap(), source);
    }
    if let Ok(parsed) = Pointer::parse(&source) {
        let (first, rest) = pointer::split(parsed.as_str());
        assert_eq!(format!("/{first}{rest}"), source);
        let _ = parsed.mount();
    }
    assert_eq!(pointer::unescape(&pointer::escape(&source)), source);
    let _ = (duration::parse(&source), text::printable(&source), text::clip(&source, 7), json::parse_leniently(bytes));
    // Repair leaves sound JSON as it is.
    if let Ok(value) = serde_json::from_slice::<serde_json::Value>(bytes) {
        assert_eq!(serde_json::from_str::<serde_json::Value>(&json::repair(bytes)).unwrap(), value);
    }
}
