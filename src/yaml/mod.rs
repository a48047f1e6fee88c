//! Reads and writes YAML.
//!
//! Reading has two stages. [`Tree::parse`] makes a tree in which every value keeps its place in the text, and every
//! scalar stays the text that was typed. [`Tree::read`] then turns the tree into a typed value. So `1.10` can be a
//! version or a number, whichever the type asks for, and every error has a line and a column.

mod de;
mod emit;
mod parse;
mod pasted;
mod read_error;
mod tree;

pub use de::parse_flag;
pub use emit::{entry, escape, item};
pub use pasted::blame_pasting;
pub use tree::{Tree, Value};
