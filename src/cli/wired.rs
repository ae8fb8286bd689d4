//! The policies that a typed command works on.

use std::path::PathBuf;

use crate::load::Locations;

pub fn locations(given: &[PathBuf]) -> Locations {
    Locations::for_command(given)
}
