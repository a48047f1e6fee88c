//! What other programs see: the page's requests and their replies, the command line's JSON, and tables.

mod message;
mod recognize;
pub mod report;
mod server;
mod sheet;
pub mod sheets;
mod validate;

pub use message::{Opened, Reply, Request, Shared};
pub use recognize::{Content, recognize};
pub use server::Server;
pub use sheet::{Sheet, is_invisible, markdown_text, visible};
