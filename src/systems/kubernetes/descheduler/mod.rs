//! Kubernetes' descheduler, which evicts running pods in the hope that the scheduler finds them a better node.
//!
//! `policy` reads a DeschedulerPolicy, and `pass` runs its `plugins` in turn. A pass changes nothing: it returns what
//! to evict. That is faithful, because a real evicted pod keeps its room until the pass is over.
//!
//! | file | job |
//! | --- | --- |
//! | `snapshot.rs`, `pod.rs` | the nodes and pods as the descheduler sees them |
//! | `scope.rs`, `evictor.rs` | which pods a plugin may take |
//! | `fit.rs` | the descheduler's own guess at whether a pod fits a node |
//! | `turn.rs` | one plugin's turn: its evictions, and the limits and budgets that refuse them |
//! | `report.rs` | what the log says of a turn |

mod evictor;
mod fit;
mod pass;
mod plugins;
mod pod;
mod policy;
mod report;
mod scope;
mod snapshot;
mod turn;

pub(super) use policy::{HELM_VALUES_KEY, is_policy_file, read};
