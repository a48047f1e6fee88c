//! PodTopologySpread: spreads matching pods evenly over domains, such as zones or nodes.
//!
//! The filter enforces the constraints that say `DoNotSchedule`, which the code calls hard. The score follows those
//! that say `ScheduleAnyway`, which it calls soft. `constraints` decides which constraints a pod has, and `counts`
//! counts the matching pods in each domain.

mod constraints;
mod counts;
mod filter;
mod score;

pub use filter::PodTopologySpread;
pub use score::PodTopologySpreadScore;
