//! A recursive-descent parser for Bash and the common forms of zsh, with byte spans and bounded depth and work.

mod commands;
mod escapes;
mod parameters;
mod redirects;
mod state;
mod words;

use std::cell::Cell;
use std::rc::Rc;

use super::ast::List;
pub use escapes::decode_escapes;
use state::{MAX_BYTES, Parser};
pub use state::{ParseError, is_name};

pub fn parse(source: &Rc<str>) -> Result<List, ParseError> {
    if source.len() > MAX_BYTES {
        return Err(ParseError::TooLarge);
    }
    Parser::new(source, 0, &Cell::new(0)).whole()
}
