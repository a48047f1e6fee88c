//! Summarises some manifests for the page's form, which shows the summary before they are submitted.

use super::series::{Manifests, Series, WorkloadJob};
use crate::engine::pipeline::WantedLabels;
use crate::format::Vars;
use crate::model::{Bounds, JobKind, Resources};
use crate::problem::Problem;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Inspection {
    /// The workloads, or why the text cannot be read. The path of an error ends in its line, where it has one.
    pub workloads: Result<Vec<WorkloadSummary>, Problem>,
    /// The kind and name of everything else that is read, such as `PriorityClass high` or `Node worker-a`.
    pub others: Vec<String>,
    /// Whether the text brings nodes of its own.
    pub has_nodes: bool,
    /// The names of the parameters of its Templates, which `vars` may give values.
    pub parameters: Vec<String>,
    pub warnings: Vec<Problem>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorkloadSummary {
    /// The name of its job.
    pub name: String,
    /// The `kind` of its manifest, such as `StatefulSet`.
    pub source: String,
    pub kind: JobKind,
    /// Whether it is a CronJob, which places nothing when it is submitted.
    pub on_demand: bool,
    pub count: u32,
    /// The bounds of the autoscaler that the same text gives it.
    pub autoscaler: Option<Bounds>,
    /// What one pod takes.
    pub ask: Resources,
    /// The labels that its rules look for on nodes.
    pub labels: WantedLabels,
}

/// Summarises a text. It is read by itself, so the PriorityClasses of earlier steps are not known.
pub fn inspect(text: &str, vars: &Vars) -> Inspection {
    let mut series = Series::default();
    let read = series.read_with(text, vars);
    let parameters = series.templates.parameters;
    match read {
        Ok(manifests) => Inspection {
            workloads: Ok(summarise_all(&manifests)),
            parameters,
            others: manifests.names_of_nodes_and_others(),
            has_nodes: !manifests.nodes.is_empty(),
            warnings: manifests.warnings,
        },
        Err(error) => Inspection {
            workloads: Err(error),
            others: Vec::new(),
            has_nodes: false,
            parameters,
            warnings: Vec::new(),
        },
    }
}

fn summarise_all(manifests: &Manifests) -> Vec<WorkloadSummary> {
    // Of two autoscalers with one target, the later counts.
    let mut index_by_target = BTreeMap::new();
    for (index, autoscaler) in manifests.autoscalers.iter().enumerate() {
        index_by_target.insert(autoscaler.target.as_str(), index);
    }
    let with_bounds = |workload: &WorkloadJob| {
        let index = workload.job.scale_target().and_then(|target| index_by_target.get(target));
        summarise(workload, index.map(|index| manifests.autoscalers[*index].bounds))
    };
    manifests.workloads.iter().filter_map(with_bounds).collect()
}

fn summarise(workload: &WorkloadJob, autoscaler: Option<Bounds>) -> Option<WorkloadSummary> {
    let job = &workload.job;
    let group = job.groups.first()?;
    Some(WorkloadSummary {
        name: job.name.clone(),
        source: workload.kind.clone(),
        kind: job.kind,
        on_demand: job.on_demand,
        count: group.count,
        autoscaler,
        ask: group.ask,
        labels: WantedLabels::of(job),
    })
}
