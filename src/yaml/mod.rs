//! YAML in and out. Scalars stay the text that was typed until a type is asked of them, and every value
//! keeps its place.

mod de;
mod emit;
mod pasted;
mod tree;

pub use de::parse_flag;
pub use emit::{entry, escape, item};
pub use pasted::blame_pasting;
pub use tree::{Tree, Value};
