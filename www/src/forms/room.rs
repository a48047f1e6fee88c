//! The field that appears when a pasted job may use none of the cluster's nodes. It offers to make room for the job.

use super::{Form, node};
use crate::edit::mentions::NAME_LABELS;
use crate::edit::room;
use crate::state::State;
use placeground::model::Labels;
use placeground::record::{NodeView, list};
use placeground::scenario::{Cpu, NodeSpec, Scenario, Size};
use placeground::sorting::{CollectSorted, Sort};
use placeground::systems::nomad::jobspec::JobSummary;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

/// At most this many of a job's datacenters get new nodes.
const MAX_DATACENTERS: usize = 3;
/// How many nodes are added if there is one datacenter, and how many to each if there are several.
const NODES_IN_ONLY_DATACENTER: u32 = 3;
const NODES_IN_EACH_DATACENTER: u32 = 2;
/// A new node has room for this many of the largest allocation.
const ALLOCS_PER_NODE: u32 = 2;
/// The values for a label that work is spread over, if the job names none.
const ZONES: [&str; 3] = ["a", "b", "c"];
/// A job in this pool may use the nodes of any pool.
pub const ANY_POOL: &str = "all";
const DEFAULT_POOL: &str = "default";

/// A way to make room.
#[derive(Clone, PartialEq)]
pub enum Room {
    /// Adds these nodes.
    Add(Vec<NodeSpec>),
    /// Moves all nodes to the datacenters and the pool of these specs.
    Move(Vec<NodeSpec>),
}

impl Room {
    /// Returns how many steps it inserts before the step at `index`.
    pub fn steps_inserted(&self, index: usize) -> usize {
        usize::from(index > 0 && matches!(self, Self::Add(_)))
    }

    /// Makes room for the step at `index`, and returns that step's new index.
    pub fn make(&self, doc: &mut Scenario, index: usize) -> usize {
        match self {
            Self::Add(specs) => room::add_nodes(doc, index, specs),
            Self::Move(models) => {
                room::move_all_nodes(doc, models);
                index
            }
        }
    }
}

/// If one of the `jobs` may use no node, adds a field that says why and asks what to do. Returns the user's choice.
///
/// The default is to add nodes. But if the scenario `already_waits` with this very text, the default is to leave it so.
pub fn bind(form: &mut Form, state: &State, index: usize, jobs: &[&JobSummary], already_waits: bool) -> Option<Room> {
    let nodes = state.run().nodes_before(index);
    let job = jobs.iter().find(|job| !nodes.iter().any(|view| job.may_use(&view.node)))?;
    let suitable = suitable_nodes(job, jobs);
    let node_count: u32 = suitable.iter().filter_map(|spec| spec.count).sum();
    let add_label = format!("Add {node_count} nodes");
    let add = Room::Add(with_labels(&suitable, jobs));

    let mut chosen = (!already_waits).then(|| add.clone());
    let mut choices = vec![(add_label.as_str(), Some(add))];
    if !nodes.is_empty() {
        choices.push(("Move all nodes", Some(Room::Move(suitable))));
    }
    choices.push(("Let it wait", None));
    form.choice("No node is open to it", &mut chosen, &choices)
        .hint(&why_no_node(job, &nodes));
    chosen
}

fn why_no_node(job: &JobSummary, nodes: &[&NodeView]) -> String {
    if nodes.is_empty() {
        return "The cluster has no nodes yet.".into();
    }
    let has_node_in_pool = job.pool == ANY_POOL || nodes.iter().any(|view| *view.node.pool == job.pool);
    if !has_node_in_pool {
        let pools: BTreeSet<&str> = nodes.iter().map(|view| &*view.node.pool).collect_sorted();
        return format!("The job runs in the pool {}, and the nodes are in {}.", quoted([&job.pool]), quoted(pools));
    }
    let mut wanted = quoted(&job.datacenters);
    if job.pool != DEFAULT_POOL {
        wanted = format!("{wanted} of the pool `{}`", job.pool);
    }
    let datacenters: BTreeSet<&str> = nodes.iter().map(|view| &*view.node.datacenter).collect_sorted();
    format!("The job runs in the datacenter {wanted}, and the nodes are in {}.", quoted(datacenters))
}

fn quoted(names: impl IntoIterator<Item = impl Display>) -> String {
    list(names.into_iter().map(|name| format!("`{name}`")))
}

/// Returns a spec for each of the job's datacenters. The nodes are in its pool, and large enough for `all_jobs`.
fn suitable_nodes(job: &JobSummary, all_jobs: &[&JobSummary]) -> Vec<NodeSpec> {
    let mut model = large_enough_node(all_jobs);
    model.pool = (job.pool != DEFAULT_POOL && job.pool != ANY_POOL).then(|| job.pool.clone());

    let mut datacenters: Vec<Option<String>> = job.sample_datacenters().take(MAX_DATACENTERS).map(Some).collect();
    if datacenters.is_empty() {
        datacenters.push(None);
    }
    model.count = Some(if datacenters.len() == 1 {
        NODES_IN_ONLY_DATACENTER
    } else {
        NODES_IN_EACH_DATACENTER
    });

    let in_datacenter = |datacenter: Option<String>| {
        let place = datacenter.as_ref().or(model.pool.as_ref());
        let name = place.map_or_else(|| model.name.clone(), |place| format!("{place}-"));
        NodeSpec { name, datacenter, ..model.clone() }
    };
    datacenters.into_iter().map(in_datacenter).collect()
}

fn large_enough_node(jobs: &[&JobSummary]) -> NodeSpec {
    let mut spec = node::starter();
    for group in jobs.iter().flat_map(|job| &job.groups) {
        spec.cpu = Cpu(spec.cpu.0.max(group.ask.cpu * u64::from(ALLOCS_PER_NODE)));
        spec.memory = Size(spec.memory.0.max(group.ask.memory * u64::from(ALLOCS_PER_NODE)));
        if group.cores > 0 {
            spec.cores = spec.cores.max(Some(group.cores * ALLOCS_PER_NODE));
        }
    }
    spec
}

/// Gives the nodes the labels that the jobs look for. If a label has several values, the nodes take them in turn.
fn with_labels(specs: &[NodeSpec], jobs: &[&JobSummary]) -> Vec<NodeSpec> {
    let wanted = wanted_labels(jobs);
    let labels_of_node = |turn: usize| -> Labels {
        let labels = wanted
            .iter()
            .map(|(&key, values)| (key.into(), values[turn % values.len()].into()));
        labels.collect()
    };
    if wanted.values().all(|values| values.len() == 1) {
        return specs
            .iter()
            .map(|spec| NodeSpec { labels: labels_of_node(0), ..spec.clone() })
            .collect();
    }
    let mut nodes = Vec::new();
    for spec in specs {
        for _ in 0..spec.count.unwrap_or(1) {
            nodes.push(NodeSpec { count: Some(1), labels: labels_of_node(nodes.len()), ..spec.clone() });
        }
    }
    nodes
}

/// Returns the values that the jobs want for each label.
fn wanted_labels<'a>(jobs: &[&'a JobSummary]) -> BTreeMap<&'a str, Vec<&'a str>> {
    let mut wanted: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (key, named_values) in jobs.iter().flat_map(|job| &job.labels.named) {
        let values = wanted.entry(key).or_default();
        values.extend(named_values.iter().map(String::as_str));
        values.stable_sort();
        values.dedup();
    }
    for key in jobs.iter().flat_map(|job| &job.labels.topology) {
        wanted.entry(key).or_insert(ZONES.into());
    }
    // Every node has these already.
    wanted.retain(|key, _| !NAME_LABELS.contains(key));
    wanted
}
