//! The workloads that other projects build on the idea of a Deployment: OpenShift's DeploymentConfig and Argo's Rollout.
//!
//! To the scheduler, to budgets and to drains they are Deployments. They differ in their labels and in how they update.

use super::Pod;
use crate::model::Millis;
use std::rc::Rc;

/// The label in which Argo's controller puts the hash of a pod's template.
pub const ROLLOUT_VERSION_LABEL: &str = "rollouts-pod-template-hash";
/// The label in which OpenShift puts the name of a pod's ReplicationController, which is one for each version.
pub const CONFIG_VERSION_LABEL: &str = "deployment";
/// The label in which OpenShift puts the name of a pod's DeploymentConfig.
pub const CONFIG_NAME_LABEL: &str = "deploymentconfig";

/// Whose controller updates a workload.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Manager {
    #[default]
    BuiltIn,
    DeploymentConfig,
    Rollout(Rc<Rollout>),
}

/// How an Argo Rollout brings in a new version. Its `maxSurge` and `maxUnavailable` are those of its `Workload`.
#[derive(Clone, Debug, PartialEq)]
pub struct Rollout {
    pub style: RolloutStyle,
    /// A blue/green update has one step, which is its preview.
    pub steps: Vec<RolloutStep>,
    /// How long a version that gets no more traffic keeps its pods.
    pub scale_down_delay: Millis,
    /// The most versions that keep their pods in that way.
    pub most_delayed: u32,
    /// A return to one of this many versions before the stable one skips the steps.
    pub rollback_window: u32,
    /// The step at which an import found it.
    pub found_step: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RolloutStyle {
    /// Traffic follows the pods, so a weight is met by trading old pods for new ones.
    Canary,
    /// A router divides the traffic, and the canary's pods come on top of the stable ones.
    Routed(Routing),
    /// The new version starts beside the whole of the old one, with `preview` pods if that is given.
    BlueGreen { preview: Option<u32> },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Routing {
    /// The weight that stands for all the traffic.
    pub full_weight: u32,
    /// `dynamicStableScale`: the stable version shrinks as it loses traffic.
    pub shrinks_stable: bool,
    /// `minPodsPerReplicaSet`: the fewest pods of a version that has any.
    pub fewest_pods: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RolloutStep {
    SetWeight(u32),
    SetCanaryScale(CanaryScale),
    /// With no duration, only a promotion ends it.
    Pause(Option<Millis>),
    /// An analysis, an experiment or a change of routes. It passes at once.
    Pass,
}

/// How many pods a canary has, whatever its traffic.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CanaryScale {
    Replicas(u32),
    Weight(u32),
    MatchTraffic,
}

impl Manager {
    pub fn rollout(&self) -> Option<&Rc<Rollout>> {
        match self {
            Self::Rollout(rollout) => Some(rollout),
            _ => None,
        }
    }
}

impl Pod {
    /// Returns the key of the label that tells the versions of its workload apart.
    pub fn version_label(&self) -> Option<&'static str> {
        match self.manager {
            Manager::BuiltIn => self.workload.version_label(),
            Manager::DeploymentConfig => Some(CONFIG_VERSION_LABEL),
            Manager::Rollout(_) => Some(ROLLOUT_VERSION_LABEL),
        }
    }
}
