//! What a form shows of some manifests before they are submitted.

use super::Reader;
use crate::engine::pipeline::WantedLabels;
use crate::model::{JobKind, Resources};
use crate::problem::Problem;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Inspection {
    /// An error's path ends in the text's line, where it has one.
    pub workloads: Result<Vec<WorkloadSummary>, Problem>,
    /// The kind and name of all else that is read, such as `PriorityClass high` or `Node worker-a`.
    pub others: Vec<String>,
    pub warnings: Vec<Problem>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorkloadSummary {
    /// The job's name.
    pub name: String,
    /// As the manifest has it, such as `StatefulSet`.
    pub source: String,
    pub kind: JobKind,
    /// A CronJob: submitting it places nothing.
    pub on_demand: bool,
    pub count: u32,
    /// What one pod takes.
    pub ask: Resources,
    pub labels: WantedLabels,
}

/// The text is read by itself, so it knows no PriorityClass of an earlier step.
pub fn inspect(text: &str) -> Inspection {
    let read = match Reader::default().read(text) {
        Ok(read) => read,
        Err(error) => return Inspection { workloads: Err(error), others: Vec::new(), warnings: Vec::new() },
    };
    let workloads = read.jobs.into_iter().filter_map(|(source, job)| {
        let (count, ask) = job.groups.first().map(|group| (group.count, group.ask))?;
        let labels = WantedLabels::of(&job);
        Some(WorkloadSummary {
            name: job.name,
            source,
            kind: job.kind,
            on_demand: job.on_demand,
            count,
            ask,
            labels,
        })
    });
    let nodes = read.nodes.iter().map(|node| format!("Node {}", node.name));
    Inspection {
        workloads: Ok(workloads.collect()),
        others: nodes.chain(read.others).collect(),
        warnings: read.warnings,
    }
}
