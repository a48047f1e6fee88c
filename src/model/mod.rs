//! Nodes, jobs and their placement rules, in a form that belongs to no one scheduler.

mod condition;
mod device;
mod ids;
mod job;
mod node;
mod requests;
mod resources;
mod time;
mod version;

pub use condition::{Condition, Operand, Operator};
pub use device::{Device, DeviceAsk, DeviceGrant};
pub use ids::{AllocId, GroupId, JobId, NodeId};
pub use job::{
    Affinity, GroupSpec, JobKind, JobSpec, Limit, Port, Reschedule, Scope, Spread, USUAL_PRIORITY, Update, VolumeAsk,
};
pub use node::{Labels, Node, NodeStatus, Volume};
pub use requests::{MEBIBYTE, Requests};
pub use resources::{Resources, parse_cpu, parse_mebibytes};
pub use time::Millis;
pub use version::satisfies;
