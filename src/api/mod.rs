//! What other programs see of Placeground.
//!
//! [`report`] has the results that the command line prints as JSON. The rest serves the page, which sends requests to
//! a server in a worker, and may change in any release.

mod escape;
mod message;
pub mod report;
mod server;
mod table;
#[doc(hidden)]
pub mod tables;
mod validate;

#[doc(hidden)]
pub use escape::{is_invisible, markdown_text, visible};
#[doc(hidden)]
pub use message::{Opened, Reply, Request, Shared};
#[doc(hidden)]
pub use server::Server;
#[doc(hidden)]
pub use table::Table;
