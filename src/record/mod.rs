//! What a run leaves behind, as plain data: its events, the picture at any moment, and explanations.

mod event;
mod explanation;
mod narrate;
mod picture;
mod timeline;
mod view;

pub use event::{Decision, Effect, Event, EventKind, StopReason};
pub use explanation::{Candidate, Column, Explanation, Funnel, Rejection, Score};
pub use narrate::{alloc_name, count, decimal, list, short};
pub use picture::Picture;
pub use timeline::{Moment, StepRecord, Timeline, Verdict, Words};
pub use view::{AllocView, DeploymentStatus, GroupView, Heard, JobView, NodeView};
