//! The scenario: its document, its text and its share link.

mod document;
mod link;
mod redact;
mod reprint;
#[cfg(feature = "cli")]
mod schema;
mod text;
mod upgrade;

pub use document::*;
pub use link::{DEFAULT_SITE, is_link, open_link, read, share};
pub use redact::redact;
pub use reprint::reprint;
#[cfg(feature = "cli")]
pub use schema::schema;
pub(crate) use text::SCENARIO_KEYS;
pub use text::{locate, parse, print};
pub use upgrade::upgrade;
