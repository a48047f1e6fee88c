//! A pod's quality of service class, which follows from its requests and limits of CPU and memory.

use crate::model::GroupSpec;

/// The classes are in the order in which their pods are given up, the first to go first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Qos {
    /// The pod has no request or limit of CPU or memory.
    #[default]
    BestEffort,
    Burstable,
    /// Each container has limits of both, and requests that equal them.
    Guaranteed,
}

impl GroupSpec {
    /// Returns the class of the group's pods. A job with no manifest has requests and no limits.
    pub fn qos(&self) -> Qos {
        match self.pod() {
            Some(pod) => pod.qos,
            None if self.ask.cpu == 0 && self.ask.memory == 0 => Qos::BestEffort,
            None => Qos::Burstable,
        }
    }
}
