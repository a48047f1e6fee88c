//! What the actions take, sorted by what they act on.

mod churn;
mod expect;
mod jobs;
mod nodes;
mod submit;

pub use churn::{Churn, ChurnSize};
pub use expect::Expect;
pub use jobs::{Deploy, Launch, OneAlloc, Rebalance, Scale};
pub use nodes::{Relabel, Selector, Taint};
pub use submit::Submit;
