//! What a run leaves behind, as plain data: its events, the picture at any moment, and explanations.

mod event;
mod explanation;
mod narrate;
mod picture;
mod stop_reason;
mod timeline;
mod view;

pub use event::{Decision, Effect, Event, EventKind};
pub use explanation::{Candidate, Column, Explanation, Funnel, Rejection, Score, Stages};
pub use narrate::{alloc_name, count, cpu_asked, decimal, list, short, whole_percent};
pub use picture::{Picture, VersionCounts};
pub use stop_reason::{Cause, Picked, StopReason};
pub use timeline::{Moment, StepRecord, Timeline, Verdict, Words};
pub use view::{AllocView, DeploymentStatus, GroupView, JobView, NodeReport, NodeView};
