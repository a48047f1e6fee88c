//! The scenario: its document, its text and its share link.

mod document;

pub use document::*;
