//! Pods that have been made and have found no node. Each keeps the template that it was made from.

use super::Pass;
use crate::engine::pipeline::Request;
use crate::model::GroupSpec;
use std::{collections::BTreeMap, rc::Rc};

/// One version of a workload's pod template.
#[derive(Clone)]
pub(super) struct Template {
    pub version: u32,
    pub spec: Rc<GroupSpec>,
}

/// The template of each pending pod, by the pod's number or its node.
pub(super) type Unplaced<K> = BTreeMap<K, Template>;

impl Template {
    /// The one that the workload has now.
    pub fn latest(pass: &Pass) -> Self {
        Self { version: pass.job.version, spec: pass.group.spec.clone() }
    }

    /// The one that a rollback would return to.
    pub fn previous(pass: &Pass) -> Option<Self> {
        let (job, version) = pass.job.previous.as_ref()?;
        Some(Self { version: *version, spec: job.groups.first()?.clone() })
    }

    pub fn request(&self, pass: &Pass, index: u32) -> Request {
        match self.version == pass.job.version {
            true => pass.context.request(pass.id, index),
            false => pass.older(index, &self.spec, self.version),
        }
    }
}
