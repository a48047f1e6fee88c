//! The panels around the board. Each is a component that reads what it shows from the store.

mod caption;
mod churn;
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
pub use transport::TransportBar;
