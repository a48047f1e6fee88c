//! The scenario: its document, its text and its share link.

mod document;
mod link;
mod redact;
mod reprint;
mod text;

pub use document::*;
pub use link::{is_link, open_link, share};
pub use redact::redact;
pub use reprint::reprint;
pub use text::{locate, parse, print};
