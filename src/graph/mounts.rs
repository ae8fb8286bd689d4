//! What the computed parts of the document hold.

use crate::shell::CALL_FIELDS;
use crate::value::pointer::{self, Mount};

const FILE_FIELDS: &[&str] = &[
    "path",
    "relative",
    "short",
    "new",
    "old",
    "after",
    "disk",
    "lines",
    "lines_after",
    "exists",
    "folder",
    "access",
    "recursive",
    "redirect",
    "append",
    "literal",
    "ignored",
    "preexisting",
    "loss",
    "secrets",
    "policy",
];
const GIT_FIELDS: &[&str] = &["root", "branch", "head", "dirty", "default_branch", "scratch", "push", "loss"];
const SESSION_FIELDS: &[&str] =
    &["tree", "agent", "client", "lane", "parent_agent_type", "started", "skip_permissions", "edited"];

/// Fields that are read only when a pointer names them, and are left out of their mount's whole value.
const ONLY_BY_NAME: &[&str] = &[
    "short",
    "after",
    "lines_after",
    "ignored",
    "preexisting",
    "loss",
    "secrets",
    "append",
    "policy",
    "default_branch",
    "scratch",
    "edited",
];

/// The fields directly below a mount, where they are fixed.
pub fn fields(mount: Mount) -> Option<Vec<&'static str>> {
    Some(match mount {
        Mount::Call => [CALL_FIELDS, &["sql"]].concat(),
        Mount::File => FILE_FIELDS.to_vec(),
        Mount::Git => GIT_FIELDS.to_vec(),
        Mount::Session => SESSION_FIELDS.to_vec(),
        Mount::Tasks => vec!["all", "open", "open_count"],
        Mount::Touch => vec!["text", "json", "started", "finished"],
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

/// The fields that a pointer to the mount itself reads.
pub fn whole(mount: Mount) -> Vec<&'static str> {
    let mut fields = fields(mount).unwrap_or_default();
    fields.retain(|field| !ONLY_BY_NAME.contains(field));
    fields
}

/// Whether reading this pointer may start `git`.
pub fn starts_program(pointer: &str) -> bool {
    let (head, rest) = pointer::split(pointer);
    let (field, _) = pointer::split(rest);
    match Mount::named(head) {
        Some(Mount::File) => matches!(field, "ignored" | "loss"),
        Some(Mount::Git) => !matches!(field, "root" | "branch" | "scratch"),
        _ => false,
    }
}
