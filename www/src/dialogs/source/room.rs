//! The way on for a job that no node is open to.

use super::reading::Reading;
use crate::edit::room;
use crate::forms::{Form, node::starter};
use crate::state::State;
use placeground::jobspec::JobSummary;
use placeground::record::list;
use placeground::scenario::{Cpu, NodeSpec, Scenario, Size};
use std::collections::BTreeSet;

/// The most datacenters that are given nodes.
const DATACENTERS: usize = 3;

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

/// Says why the job could land nowhere, if that is so, and asks what to do about it.
pub fn bind(form: &mut Form, state: &State, index: usize, reading: &Reading) -> Option<Room> {
    if reading.others.iter().any(|other| other.starts_with("Node ")) {
        return None;
    }
    let nodes = state.run.nodes_before(index);
    let (_, job) = reading.jobs.iter().find(|(_, job)| !nodes.iter().any(|it| job.may_use(&it.node)))?;
    let homes = homes(job, reading);
    let add = format!("Add {} nodes", homes.iter().filter_map(|home| home.count).sum::<u32>());
    let mut choices = vec![(add.as_str(), Some(Room::Add(homes.clone())))];
    let in_pool = nodes.iter().any(|it| job.pool == "all" || *it.node.pool == job.pool);
    let why = if nodes.is_empty() {
        "The cluster has no nodes yet.".into()
    } else {
        choices.push(("Move all nodes", Some(Room::Move(homes))));
        let (what, wanted, found): (_, _, BTreeSet<_>) = match in_pool {
            true => ("datacenter", quoted(&job.datacenters), nodes.iter().map(|it| &*it.node.datacenter).collect()),
            false => ("pool", quoted([&job.pool]), nodes.iter().map(|it| &*it.node.pool).collect()),
        };
        let pooled =
            if in_pool && job.pool != "default" { format!(" of the pool `{}`", job.pool) } else { String::new() };
        format!("The job runs in the {what} {wanted}{pooled}, and the nodes are in {}.", quoted(found))
    };
    choices.push(("Let it wait", None));
    let mut room = choices[0].1.clone();
    form.choice("No node is open to it", &mut room, &choices).hint(&why);
    room
}

fn quoted(names: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    list(names.into_iter().map(|name| format!("`{name}`")))
}

/// Nodes in the job's datacenters and pool, each with room for two of the largest thing that is asked.
fn homes(job: &JobSummary, reading: &Reading) -> Vec<NodeSpec> {
    let groups = || reading.jobs.iter().flat_map(|(_, job)| &job.groups);
    let like = starter();
    let cores = groups().map(|it| 2 * it.cores).max().filter(|&cores| cores > 0);
    let cpu = groups().map(|it| 2 * it.ask.cpu).fold(like.cpu.0, u64::max);
    let memory = groups().map(|it| 2 * it.ask.memory).fold(like.memory.0, u64::max);
    let pool = Some(job.pool.clone()).filter(|pool| !["default", "all"].contains(&pool.as_str()));
    let mut datacenters: Vec<_> = job.sample_datacenters().take(DATACENTERS).map(Some).collect();
    datacenters.resize(datacenters.len().max(1), None);
    let count = Some(if datacenters.len() == 1 { 3 } else { 2 });
    let home = |datacenter: Option<String>| NodeSpec {
        name: datacenter.as_ref().or(pool.as_ref()).map_or(like.name.clone(), |place| format!("{place}-")),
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
