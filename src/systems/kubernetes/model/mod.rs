//! What Kubernetes adds to the neutral model: pods, their workloads, selectors and taints.

mod pod;
mod selector;
mod taint;
mod workload;

pub use pod::{HostPort, Numbering, Pod, PodRule, PodTerm, Pull, SkewRule};
pub use selector::{NODE_NAME, Peers, PodSelector, Requirement, Requirements, Test};
pub use taint::{Taint, TaintEffect, Toleration};
pub use workload::{
    Bound, Budget, JobFailure, JobRules, Object, OnDisruption, Share, StatefulRules, Strategy, Workload,
};
