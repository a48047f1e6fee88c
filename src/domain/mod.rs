//! Nodes, jobs and their placement rules, in a form that belongs to no one scheduler.

mod condition;
mod device;
mod ids;
mod job;
mod node;
mod pod;
mod resources;
mod selector;
mod taint;
mod time;
mod version;
mod workload;

pub use condition::{Condition, Operand, Operator};
pub use device::{Device, DeviceAsk, DeviceGrant};
pub use ids::{AllocId, GroupId, JobId, NodeId};
pub use job::{
    Affinity, GroupSpec, JobKind, JobSpec, Limit, Port, Reschedule, Scope, Spread, USUAL_PRIORITY, Update, VolumeAsk,
};
pub use node::{Labels, Node, NodeStatus, Volume};
pub use pod::{HostPort, MEBIBYTE, Numbering, Pod, PodRule, PodTerm, Pull, Requests, SkewRule};
pub use resources::{Resources, parse_cpu, parse_mebibytes};
pub use selector::{NODE_NAME, Peers, PodSelector, Requirement, Requirements, Test};
pub use taint::{Taint, TaintEffect, Toleration};
pub use time::Millis;
pub use version::satisfies;
pub use workload::{
    Bound, Budget, JobFailure, JobRules, Object, OnDisruption, Share, StatefulRules, Strategy, Workload,
};
