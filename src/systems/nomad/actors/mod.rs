//! The actors that come with Nomad's controller.

mod deployment_watcher;
mod disconnects;
mod garbage;
mod reconnect;
mod silence;
mod volume_claims;
mod watch;

pub use deployment_watcher::DeploymentWatcher;
pub use disconnects::Disconnects;
pub(super) use disconnects::wait_for_node;
pub(super) use silence::{Silence, is_disconnected};
pub use volume_claims::VolumeClaims;
pub(super) use watch::Watch;
