//! The cluster's parts as the record shows them.

use super::Cluster;
use crate::model::{AllocId, JobId, NodeId};
use crate::record::{AllocView, GroupView, JobView, NodeReport, NodeView, alloc_name, list};

impl Cluster {
    pub fn node_view(&self, id: NodeId, heard: Option<NodeReport>) -> NodeView {
        let state = self.node(id);
        NodeView { id, node: (*state.node).clone(), status: state.status, heard }
    }

    pub fn job_view(&self, id: JobId) -> JobView {
        let job = self.job(id);
        let groups = self.groups_of(id).iter().map(|&id| {
            let spec = &self.group(id).spec;
            let listed = job.spec.groups.iter().any(|group| group.name == spec.name);
            GroupView {
                id,
                name: spec.name.clone(),
                count: if listed { spec.count } else { 0 },
                ask: spec.ask,
                cores: spec.cores,
            }
        });
        JobView {
            id,
            name: job.spec.name.clone(),
            kind: job.spec.kind,
            priority: job.spec.priority,
            production: job.spec.production,
            stream: job.spec.stream.clone(),
            version: job.version,
            stopped: job.stopped,
            on_demand: job.spec.on_demand,
            deployment: job.deployment.map(|deployment| deployment.status).unwrap_or_default(),
            groups: groups.collect(),
        }
    }

    pub fn alloc_view(&self, id: AllocId) -> AllocView {
        let alloc = self.alloc(id);
        AllocView {
            id,
            job: alloc.job,
            group: alloc.group,
            node: alloc.node,
            index: alloc.index,
            version: alloc.version,
            ask: alloc.ask,
            canary: alloc.canary,
            unhealthy: !alloc.spec.healthy,
            in_breach: alloc.in_breach,
        }
    }

    /// `web[0] v1 and web[2] v1`.
    pub fn alloc_names(&self, allocs: &[AllocId]) -> String {
        list(allocs.iter().map(|id| {
            let alloc = self.alloc(*id);
            let name = alloc_name(&self.job(alloc.job).spec.name, &alloc.spec.name, alloc.index);
            format!("{name} v{}", alloc.version)
        }))
    }

    pub fn node_names(&self, nodes: impl IntoIterator<Item = NodeId>) -> String {
        list(nodes.into_iter().map(|node| self.name(node)))
    }
}
