//! The parts of the page around the board, one to a file.

mod caption;
mod draft;
mod header;
mod intake;
mod jobs;
mod notices;
mod offers;
mod policy;
mod problems;
mod side;
mod steps;
mod streams;
mod text;
mod transport;
mod why;

pub use caption::Caption;
pub use draft::DraftBanner;
pub use header::Header;
pub use intake::Intake;
pub use jobs::Jobs;
pub use notices::Notices;
pub use offers::Offers;
pub use problems::Problems;
pub use side::Side;
pub use steps::Steps;
pub use transport::{Deck, TransportBar};
pub use why::placement_summary;
