//! What other programs see: the page's requests and their replies, and the command line's JSON.

mod message;
pub mod report;
mod server;

pub use message::{Opened, Reply, Request, Shared};
pub use server::Server;
