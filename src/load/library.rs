//! The policies that ship inside the binary.

use crate::compile::Library;

macro_rules! packs {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../policies/", $name, ".toml")))),*] };
}

pub const LIBRARY: Library = Library {
    programs: include_str!("../../policies/programs.toml"),
    packs: packs!["safety", "protect", "approvals", "general", "data", "infra", "secrets", "outbound", "recommended"],
};
