//! The way on for a job that no node is open to.

use super::{Form, node::starter};
use crate::edit::{mentions::NAME_LABELS, room};
use crate::state::State;
use placeground::model::Labels;
use placeground::record::list;
use placeground::scenario::{Cpu, NodeSpec, Scenario, Size};
use placeground::systems::nomad::jobspec::JobSummary;
use std::collections::{BTreeMap, BTreeSet};

/// The most datacenters that are given nodes.
const DATACENTERS: usize = 3;
/// The values of a label that work is spread over, where the job names none.
const ZONES: [&str; 3] = ["a", "b", "c"];

#[derive(Clone, PartialEq)]
pub enum Room {
    Add(Vec<NodeSpec>),
    Move(Vec<NodeSpec>),
}

impl Room {
    /// How many steps it puts ahead of the one at `index`.
    pub fn steps(&self, index: usize) -> usize {
        usize::from(index > 0 && matches!(self, Self::Add(_)))
    }

    /// Returns the index that the step at `index` then has.
    pub fn make(&self, doc: &mut Scenario, index: usize) -> usize {
        match self {
            Self::Add(specs) => room::add(doc, index, specs),
            Self::Move(homes) => {
                room::move_all(doc, homes);
                index
            }
        }
    }
}

/// Says why one of the `jobs` could land nowhere, if that is so, and asks what to do about it.
/// If the scenario `already_waits` with this very text, that is what it goes on doing unless the user chooses.
pub fn bind(form: &mut Form, state: &State, index: usize, jobs: &[&JobSummary], already_waits: bool) -> Option<Room> {
    let nodes = state.run().nodes_before(index);
    let job = jobs.iter().find(|job| !nodes.iter().any(|it| job.may_use(&it.node)))?;
    let homes = homes(job, jobs);
    let add = format!("Add {} nodes", homes.iter().filter_map(|home| home.count).sum::<u32>());
    let mut choices = vec![(add.as_str(), Some(Room::Add(labelled(&homes, jobs))))];
    let in_pool = nodes.iter().any(|it| job.pool == "all" || *it.node.pool == job.pool);
    let why = if nodes.is_empty() {
        "The cluster has no nodes yet.".into()
    } else {
        choices.push(("Move all nodes", Some(Room::Move(homes))));
        let (what, wanted, found): (_, _, BTreeSet<_>) = match in_pool {
            true => ("datacenter", quoted(&job.datacenters), nodes.iter().map(|it| &*it.node.datacenter).collect()),
            false => ("pool", quoted([&job.pool]), nodes.iter().map(|it| &*it.node.pool).collect()),
        };
        let pooled = if in_pool && job.pool != "default" {
            format!(" of the pool `{}`", job.pool)
        } else {
            String::new()
        };
        format!("The job runs in the {what} {wanted}{pooled}, and the nodes are in {}.", quoted(found))
    };
    choices.push(("Let it wait", None));
    let mut room = choices[0].1.clone().filter(|_| !already_waits);
    form.choice("No node is open to it", &mut room, &choices).hint(&why);
    room
}

fn quoted(names: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    list(names.into_iter().map(|name| format!("`{name}`")))
}

/// Nodes in the job's datacenters and pool, each with room for two of the largest thing that `all` the jobs ask.
fn homes(job: &JobSummary, all: &[&JobSummary]) -> Vec<NodeSpec> {
    let groups = || all.iter().flat_map(|job| &job.groups);
    let like = starter();
    let cores = groups().map(|it| 2 * it.cores).max().filter(|&cores| cores > 0);
    let cpu = groups().map(|it| 2 * it.ask.cpu).fold(like.cpu.0, u64::max);
    let memory = groups().map(|it| 2 * it.ask.memory).fold(like.memory.0, u64::max);
    let pool = Some(job.pool.clone()).filter(|pool| !["default", "all"].contains(&pool.as_str()));
    let mut datacenters: Vec<_> = job.sample_datacenters().take(DATACENTERS).map(Some).collect();
    datacenters.resize(datacenters.len().max(1), None);
    let count = Some(if datacenters.len() == 1 { 3 } else { 2 });
    let home = |datacenter: Option<String>| NodeSpec {
        name: datacenter
            .as_ref()
            .or(pool.as_ref())
            .map_or(like.name.clone(), |place| format!("{place}-")),
        count,
        cpu: Cpu(cpu),
        memory: Size(memory),
        cores,
        datacenter,
        pool: pool.clone(),
        ..like.clone()
    };
    datacenters.into_iter().map(home).collect()
}

/// The same nodes with the labels that the jobs look for. Where a label has several values, the nodes take turns.
fn labelled(homes: &[NodeSpec], jobs: &[&JobSummary]) -> Vec<NodeSpec> {
    let mut values: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (key, named) in jobs.iter().flat_map(|job| &job.labels.named) {
        let known = values.entry(key).or_default();
        known.extend(named.iter().map(String::as_str));
        known.sort_unstable();
        known.dedup();
    }
    for key in jobs.iter().flat_map(|job| &job.labels.topology) {
        values.entry(key).or_insert(ZONES.into());
    }
    values.retain(|key, _| !NAME_LABELS.contains(key));

    let labels = |turn: usize| -> Labels {
        values
            .iter()
            .map(|(&key, values)| (key.into(), values[turn % values.len()].into()))
            .collect()
    };
    if values.values().all(|values| values.len() == 1) {
        return homes
            .iter()
            .map(|home| NodeSpec { labels: labels(0), ..home.clone() })
            .collect();
    }
    let nodes = homes
        .iter()
        .flat_map(|home| std::iter::repeat_n(home, home.count.unwrap_or(1) as usize));
    nodes
        .enumerate()
        .map(|(turn, home)| NodeSpec { count: Some(1), labels: labels(turn), ..home.clone() })
        .collect()
}
