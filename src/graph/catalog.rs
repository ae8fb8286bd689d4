//! What is known of programs and tools.

use serde::{Deserialize, Serialize};

use super::table::{Keyed, Table};
use crate::shell::{Program, Programs, Tool};

#[derive(Serialize, Deserialize)]
pub struct Catalog<'b> {
    #[serde(borrow)]
    pub programs: Table<'b, Program>,
    #[serde(borrow)]
    pub program_names: Keyed<'b, u32>,
    #[serde(borrow)]
    pub tools: Keyed<'b, Tool>,
}

impl Programs for Catalog<'_> {
    fn program(&self, name: &str) -> Option<&Program> {
        self.programs.get(*self.program_names.get(name).ok()??).ok()
    }
}
