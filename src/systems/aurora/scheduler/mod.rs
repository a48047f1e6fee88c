//! The plugins of Aurora's scheduler.

mod offers;
mod vetoes;

pub use offers::{OfferRank, Offers};
pub use vetoes::{Dedicated, Maintenance, Veto};
