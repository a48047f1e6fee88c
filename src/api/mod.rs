//! What other programs see: the page's requests and their replies, and the command line's JSON.

mod message;

pub use message::{Opened, Reply, Request, Shared};
