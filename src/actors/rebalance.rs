//! The actor that moves running work to even it out.
//!
//! This is Placeground's own idea: none of the schedulers that it models does so. The actor makes one move each time
//! the cluster comes to rest. Work is counted in *domains*: a domain is one node, or all the nodes that have the same
//! value for a label.

use crate::engine::cluster::Cluster;
use crate::engine::kernel::{Actor, Kernel};
use crate::engine::pipeline::{FilterKind, NODE_CHECK_COST, Request};
use crate::model::{AllocId, GroupId, NodeId};
use crate::record::{StopReason, count};
use crate::sorting::Sort;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// A move can fail although its node passes the filters. After so many tries in a row, it is given up.
const MOST_TRIES: u32 = 3;

/// The work of ranking one node, in the units of [`crate::limits::WORK`].
const WORK_PER_RANKED_NODE: u64 = 10 * NODE_CHECK_COST;

/// What to even out.
pub struct Goal {
    /// What the work is called in the log.
    pub subject: String,
    /// Each set of groups is evened out as a whole, and apart from the other sets.
    pub sets: Vec<BTreeSet<GroupId>>,
    /// The label whose values are the domains. With `None`, each node is a domain.
    pub label: Option<String>,
}

#[derive(Clone, Default)]
pub struct Rebalancer {
    /// The goal of the rebalance in progress, if there is one.
    goal: Option<Rc<Goal>>,
    moves: u32,
    /// The last allocation that was to move, and how often it has been tried.
    last_tried: Option<AllocId>,
    tries: u32,
}

/// The result of looking for a move in one set of groups.
enum Finding {
    /// The domains differ by at most one allocation.
    Even,
    /// The set is uneven, but no emptier node can take any of its work.
    NoMove,
    Move(Request),
}

/// A node in service, with counts of a set's allocations. The fields are compared in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct RankedNode {
    in_domain: u32,
    on_node: u32,
    id: NodeId,
}

impl Rebalancer {
    /// Starts a rebalance. Its first move is made when the cluster is next at rest.
    pub fn start(&mut self, goal: Goal) {
        *self = Self { goal: Some(goal.into()), ..Self::default() };
    }

    /// Counts a try at moving this allocation. Returns `false` if it has had all its tries.
    fn count_try(&mut self, alloc: Option<AllocId>) -> bool {
        if self.last_tried != alloc {
            self.last_tried = alloc;
            self.tries = 0;
            self.moves += 1;
        }
        if self.tries == MOST_TRIES {
            return false;
        }
        self.tries += 1;
        true
    }

    fn summary(&self, subject: &str, is_even: bool) -> String {
        let result = if is_even {
            "even"
        } else {
            "as even as its rules and the free room allow"
        };
        match self.moves {
            0 => format!("Nothing moves: {subject} is already {result}."),
            moves => format!("After {}, {subject} is {result}.", count(moves, "move")),
        }
    }
}

impl Actor for Rebalancer {
    type Timer = ();

    fn on_rest(&mut self, kernel: &mut Kernel) -> bool {
        let Some(goal) = self.goal.clone() else { return false };
        let mut is_even = true;
        for set in &goal.sets {
            match find_move(kernel, set, goal.label.as_deref()) {
                Finding::Even => {}
                Finding::Move(request) if self.count_try(request.previous) => {
                    kernel.request_placement(request);
                    return true;
                }
                Finding::Move(_) | Finding::NoMove => is_even = false,
            }
        }
        kernel.log_note(|_| self.summary(&goal.subject, is_even));
        self.goal = None;
        false
    }
}

/// Looks for a move from the fullest domain to the emptiest that can take it, if they differ by more than one.
///
/// A domain that has gained never ends above one that has lost, so nothing moves twice.
fn find_move(kernel: &mut Kernel, set: &BTreeSet<GroupId>, label: Option<&str>) -> Finding {
    let nodes = rank_nodes(kernel.cluster(), set, label);
    let allocs_counted = if set.len() == 1 { 0 } else { kernel.cluster().placed() };
    kernel.count_work(nodes.len() as u64 * WORK_PER_RANKED_NODE + allocs_counted as u64 * NODE_CHECK_COST);

    let mut finding = Finding::Even;
    for source in nodes.iter().rev() {
        let emptier = &nodes[..nodes.partition_point(|node| node.in_domain + 1 < source.in_domain)];
        if emptier.is_empty() {
            break;
        }
        for alloc in newest_of_each_group(kernel.cluster(), set, source.id) {
            let cluster = kernel.cluster();
            let group = cluster.alloc(alloc).group;
            let of_group_on = |node: NodeId| cluster.node(node).count(group);
            // Evening out many jobs together must not crowd any one of them.
            let is_allowed = |target: &NodeId| set.len() == 1 || of_group_on(*target) < of_group_on(source.id);
            let targets: Vec<NodeId> = emptier.iter().map(|node| node.id).filter(is_allowed).collect();
            match move_to_first_fit(kernel, alloc, &targets) {
                Some(request) => return Finding::Move(request),
                None => finding = Finding::NoMove,
            }
        }
    }
    finding
}

/// Returns the nodes in service, from the emptiest domain to the fullest, and within a domain from the emptiest node.
fn rank_nodes(cluster: &Cluster, set: &BTreeSet<GroupId>, label: Option<&str>) -> Vec<RankedNode> {
    let domain_of = |node: NodeId| match label {
        Some(label) => cluster.node(node).node.label(label),
        None => Some(cluster.name(node)),
    };
    let mut nodes = Vec::new();
    let mut per_domain: BTreeMap<Option<&str>, u32> = BTreeMap::new();
    for id in cluster.node_ids() {
        let domain = domain_of(id);
        if domain.is_some() && cluster.node(id).status.keeps_work() {
            let on_node = count_on_node(cluster, set, id);
            *per_domain.entry(domain).or_default() += on_node;
            nodes.push(RankedNode { in_domain: 0, on_node, id });
        }
    }
    for node in &mut nodes {
        node.in_domain = per_domain[&domain_of(node.id)];
    }
    nodes.stable_sort();
    nodes
}

fn count_on_node(cluster: &Cluster, set: &BTreeSet<GroupId>, node: NodeId) -> u32 {
    let state = cluster.node(node);
    match set.first() {
        Some(only) if set.len() == 1 => state.count(*only),
        _ => {
            let is_in_set = |alloc: &&AllocId| set.contains(&cluster.alloc(**alloc).group);
            state.allocs.iter().filter(is_in_set).count() as u32
        }
    }
}

/// Returns the candidates to leave a node. A group's allocations are alike, so if its newest cannot move, none can.
fn newest_of_each_group(cluster: &Cluster, set: &BTreeSet<GroupId>, node: NodeId) -> Vec<AllocId> {
    let mut seen = BTreeSet::new();
    let mut newest = Vec::new();
    for &alloc in cluster.node(node).allocs.iter().rev() {
        let group = cluster.alloc(alloc).group;
        if set.contains(&group) && seen.insert(group) {
            newest.push(alloc);
        }
    }
    newest
}

/// Returns a request that moves the allocation, unchanged, to the first of these nodes that can take it.
fn move_to_first_fit(kernel: &mut Kernel, id: AllocId, targets: &[NodeId]) -> Option<Request> {
    let alloc = kernel.cluster().alloc(id).clone();
    let request = Request {
        spec: alloc.spec,
        version: alloc.version,
        revision: alloc.revision,
        canary: alloc.canary,
        previous: Some(id),
        stops_previous: Some(StopReason::Rebalanced),
        ..kernel.context().request(alloc.group, alloc.index)
    };
    // Rules about peers must not count the allocation at the place that it leaves.
    let target = kernel.ask_without(id, |context| {
        let all_filters = FilterKind::Status..=FilterKind::Room;
        targets
            .iter()
            .copied()
            .find(|node| context.passes(&request, *node, &[], all_filters.clone()))
    })?;
    Some(Request { only: Some(target), ..request })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::kernel::testing::{kernel_with, layout, run, service};
    use crate::model::NodeStatus;

    /// Returns a kernel whose first node runs all four allocations of a job, with a rebalance about to start.
    fn crowded(nodes: usize) -> Kernel {
        let mut kernel = kernel_with(nodes, Rebalancer::default());
        let job = kernel.add_job(service("web", 4));
        run(&mut kernel);
        assert_eq!(layout(&kernel)[0], 4);
        let groups = kernel.cluster().groups_of(job).iter().copied().collect();
        let goal = Goal { subject: "web".into(), sets: vec![groups], label: None };
        kernel.act(|rebalancer: &mut Rebalancer, _| rebalancer.start(goal));
        kernel
    }

    #[test]
    fn it_moves_work_until_nodes_differ_by_at_most_one() {
        let mut kernel = crowded(3);
        run(&mut kernel);
        assert_eq!(layout(&kernel), [2, 1, 1]);
        assert_eq!(kernel.actor::<Rebalancer>().moves, 2);
    }

    #[test]
    fn work_that_has_nowhere_to_go_keeps_running() {
        let mut kernel = crowded(2);
        kernel.set_node_status(NodeId(1), NodeStatus::Cordoned);
        run(&mut kernel);
        assert_eq!(layout(&kernel), [4, 0]);
        assert_eq!(kernel.placed(), 4);
    }
}
