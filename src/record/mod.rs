//! What a run leaves behind, as plain data: its events, the picture at any moment, and explanations.

mod event;
mod explanation;
mod narrate;
mod picture;
mod timeline;
mod view;

pub use event::{Cause, Decision, Effect, Event, EventKind, Picked, StopReason};
pub use explanation::{Candidate, Column, Explanation, Funnel, Rejection, Score, Stages};
pub use narrate::{alloc_name, count, cpu_asked, decimal, list, short, whole_percent};
pub use picture::{Picture, VersionCounts};
pub use timeline::{Moment, StepRecord, Timeline, Verdict, Words};
pub use view::{AllocView, DeploymentStatus, GroupView, JobView, NodeReport, NodeView};
