//! The actors that come with Nomad's controller.

mod deployment_watcher;
mod watch;

pub use deployment_watcher::DeploymentWatcher;
pub(super) use watch::Watch;
