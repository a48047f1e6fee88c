//! What Kubernetes adds to the neutral model.
//!
//! A group that came from a manifest has a [`Pod`] as its extension. The cluster's store holds the [`Objects`] that
//! make no pods, and a [`PodIndex`] that finds groups by their labels.

mod admission;
mod amounts;
mod containers;
mod eviction;
mod extension;
mod manager;
mod node_defaults;
mod objects;
mod pod;
mod pod_index;
mod qos;
mod requests;
mod rule;
mod selector;
pub mod storage;
mod taint;
#[cfg(test)]
mod tests;
mod workload;

pub use admission::{AdmissionFields, AdmissionRule, AdmissionRules, Bounded, Bounds, LimitRange, Quota};
pub use admission::{RuntimeClass, ScopeTraits};
pub use amounts::{Amounts, CPU, DISK, HUGE_PAGES, MEMORY, STANDARD_RESOURCES, amount_text, is_cpu, thousandths_text};
pub use containers::{Container, Containers, Role, Sizes, tagged_image};
pub use eviction::EvictionFacts;
pub use manager::{CONFIG_NAME_LABEL, CONFIG_VERSION_LABEL, ROLLOUT_VERSION_LABEL};
pub use manager::{CanaryScale, Manager, Rollout, RolloutStep, RolloutStyle, Routing};
pub use node_defaults::add_node_defaults;
pub use objects::{Bound, Budget, Object, Objects};
pub use pod::{HostPort, Numbering, Pod, PodTerm, SkewRule, TermKind};
pub use pod_index::PodIndex;
pub use qos::Qos;
pub use requests::Requests;
pub use rule::PodRule;
pub use selector::{NODE_NAME, Peers, PodSelector, Requirement, Requirements, Test};
pub use taint::{Patience, Taint, TaintEffect, Toleration, patience};
pub use workload::{JobFailure, JobRules, OnDisruption, Share, StatefulRules, Strategy, Workload};
