//! What the computed parts of the document hold.

use crate::shell::CALL_FIELDS;
use crate::value::pointer::Mount;

/// The fields directly below a mount, where they are fixed.
pub fn fields(mount: Mount) -> Option<&'static [&'static str]> {
    Some(match mount {
        Mount::Call => CALL_FIELDS,
        Mount::File => &[
            "path",
            "relative",
            "new",
            "old",
            "disk",
            "lines",
            "exists",
            "folder",
            "access",
            "recursive",
            "redirect",
            "literal",
        ],
        Mount::Git => &["root", "branch", "head", "dirty", "push"],
        Mount::Session => &["tree", "agent", "client", "lane", "parent_agent_type", "started", "skip_permissions"],
        Mount::Tasks => &["all", "open", "open_count"],
        Mount::Touch => &["text", "json", "started", "finished"],
        Mount::Now
        | Mount::Raw
        | Mount::Env
        | Mount::Lookup
        | Mount::Item
        | Mount::Place
        | Mount::Payload
        | Mount::Pending => return None,
    })
}
