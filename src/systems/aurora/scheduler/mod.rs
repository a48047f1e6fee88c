//! The plugins of Aurora's scheduler.
//!
//! Aurora does not see hosts. It sees Mesos offers, at most one for each host, and a task takes the first offer that
//! no filter vetoes. `offers` models how those come and go, and `offer_rank` the order in which they are tried.

mod dedicated;
mod maintenance;
mod offer_rank;
mod offers;

pub(super) use dedicated::Dedicated;
pub(super) use maintenance::Maintenance;
pub(super) use offer_rank::OfferRank;
pub(super) use offers::Offers;
