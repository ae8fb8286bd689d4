//! Where a part of the graph came from.

use serde::{Deserialize, Serialize};

/// Where something was written.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Origin {
    pub file: usize,
    pub line: usize,
}
