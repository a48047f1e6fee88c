//! The list of the nodes that a job may use at all, which lasts across jobs with the same pool and datacenters.

use crate::engine::pipeline::active::ActivePlugins;
use crate::engine::pipeline::{Context, FilterKind};
use crate::model::{JobSpec, NodeId};
use std::rc::Rc;

/// Holds the list for the last job that asked.
#[derive(Clone, Default)]
pub(in crate::engine::pipeline) struct EligibleNodes(Option<Gathered>);

#[derive(Clone)]
struct Gathered {
    nodes: Rc<Vec<NodeId>>,
    job: Rc<JobSpec>,
    epoch: u64,
}

impl EligibleNodes {
    /// Returns the nodes that pass the filters for status and scope.
    pub fn get(&mut self, plugins: &ActivePlugins, context: &Context) -> Rc<Vec<NodeId>> {
        let job = &context.request.job_spec;
        let epoch = context.cluster.epoch();
        self.0
            .take_if(|old| old.epoch != epoch || old.job.pool != job.pool || old.job.datacenters != job.datacenters);
        let gathered = self.0.get_or_insert_with(|| {
            let kinds = FilterKind::Status..=FilterKind::Scope;
            let is_eligible = |node: &NodeId| plugins.first_rejection_of(kinds.clone(), context.node(*node)).is_none();
            let nodes = context.cluster.node_ids().filter(is_eligible).collect();
            Gathered { nodes: Rc::new(nodes), job: job.clone(), epoch }
        });
        gathered.nodes.clone()
    }
}
