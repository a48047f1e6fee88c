//! The `rebalance` step, which is Placeground's own: no scheduler here moves running work to even it out.

use super::{Log, Sim};
use crate::engine::cluster::{Alloc, AllocStatus};
use crate::engine::pipeline::{FilterKind, Request};
use crate::model::{AllocId, GroupId, JobId, NodeId};
use crate::problem::Problem;
use crate::record::{StopReason, count};
use crate::scenario::Rebalance;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

impl Rebalance {
    /// In place of a job's name, this evens out all jobs together.
    pub const ALL_JOBS: &str = "*";
}

/// A rebalance under way. It makes one move each time the cluster comes to rest.
#[derive(Clone)]
pub(super) struct Rebalancing {
    /// What it is called in sentences.
    subject: String,
    /// Sets of groups. Each set is evened out as a whole, and apart from the others.
    sets: Rc<[BTreeSet<GroupId>]>,
    over: Option<String>,
    moves: u32,
    /// The last allocation that was to move, and how often it has been tried.
    last: Option<(AllocId, u32)>,
}

impl Sim {
    pub(super) fn rebalance(&mut self, rebalance: &Rebalance, log: &mut Log) -> Result<(), Problem> {
        let name = Some(rebalance.job.as_str()).filter(|name| *name != Rebalance::ALL_JOBS);
        let sets = self.sets_to_even_out(name).map_err(|problem| problem.within("job"))?.into();
        let subject = name.unwrap_or("all work").to_owned();
        let over = rebalance.over.clone();
        if let Some(label) = &over {
            self.per_value(&self.per_node(None, None)?, label, |_| true)
                .map_err(|problem| problem.within("over"))?;
        }
        let over_what = over.clone().unwrap_or_else(|| "nodes".into());
        log.action(|| {
            format!(
                "Rebalance {subject} over {over_what}. This is Placeground's own step: no real scheduler does it unasked."
            )
        });
        self.current_mut().rebalancing = Some(Rebalancing { subject, sets, over, moves: 0, last: None });
        Ok(())
    }

    /// One job's groups are evened out one by one. Many jobs, such as copies, are evened out together, since each
    /// may be even by itself while all of them crowd one node.
    fn sets_to_even_out(&self, name: Option<&str>) -> Result<Vec<BTreeSet<GroupId>>, Problem> {
        let jobs = match name {
            Some(name) => self.family(name)?,
            None => self.cluster.job_ids().collect(),
        };
        let can_move = |job: &JobId| !self.cluster.job(*job).spec.kind.on_every_node();
        let groups = jobs
            .iter()
            .copied()
            .filter(can_move)
            .flat_map(|job| self.cluster.groups_of(job))
            .copied();
        let Some(name) = name.filter(|name| !self.families.contains_key(*name)) else {
            return Ok(vec![groups.collect()]);
        };
        if !can_move(&self.live_job(name)?) {
            return Err(Problem::new(format!("{name} runs on every node, so there is nothing to even out")));
        }
        Ok(groups.map(|group| BTreeSet::from([group])).collect())
    }

    /// Starts the next move of a rebalance. Returns `false` if there is none.
    pub(super) fn move_next(&mut self, log: &mut Log) -> bool {
        const TRIES: u32 = 3;
        let Some(mut state) = self.current_mut().rebalancing.take() else {
            return false;
        };
        let mut uneven = false;
        for set in state.sets.clone().iter() {
            let Some(request) = self.best_move(set, state.over.as_deref(), &mut uneven) else {
                continue;
            };
            let tries = state
                .last
                .filter(|(last, _)| Some(*last) == request.previous)
                .map_or(0, |(_, tries)| tries);
            if tries < TRIES {
                (state.last, state.moves) =
                    (request.previous.zip(Some(tries + 1)), state.moves + u32::from(tries == 0));
                self.evaluate_alone(request);
                self.current_mut().rebalancing = Some(state);
                return true;
            }
        }
        let how = if uneven {
            "as even as its rules and the free room allow"
        } else {
            "even"
        };
        let name = &state.subject;
        log.note(|| match state.moves {
            0 => format!("Nothing moves: {name} is already {how}."),
            moves => format!("After {}, {name} is {how}.", count(moves, "move")),
        });
        false
    }

    /// From the fullest bin to the emptiest that can take one, while they differ by more than one. A bin that has
    /// gained never ends above one that has lost, so nothing moves twice.
    fn best_move(&mut self, set: &BTreeSet<GroupId>, over: Option<&str>, uneven: &mut bool) -> Option<Request> {
        let nodes = self.ranked(set, over);
        let counted = if set.len() == 1 { 0 } else { self.cluster.placed() };
        self.world().spend(nodes.len() * 10 + counted);
        for &(full, from) in nodes.iter().rev() {
            let emptier = nodes.iter().take_while(|(empty, _)| empty + 1 < full);
            let emptier: Vec<NodeId> = emptier.map(|(_, node)| *node).collect();
            if emptier.is_empty() {
                break;
            }
            for id in self.newest_of_each_group(set, from) {
                *uneven = true;
                let group = self.cluster.alloc(id).group;
                let on = |node: NodeId| self.cluster.node(node).count(group);
                // Evening out many jobs together must not crowd any one of them.
                let targets = emptier.iter().copied().filter(|to| set.len() == 1 || on(*to) < on(from));
                if let Some(request) = self.first_move(id, targets.collect()) {
                    return Some(request);
                }
            }
        }
        None
    }

    /// Allocations of one group are alike, so where the newest cannot go, no other can.
    fn newest_of_each_group(&self, set: &BTreeSet<GroupId>, node: NodeId) -> Vec<AllocId> {
        let mut seen = BTreeSet::new();
        let mut is_first = |group: GroupId| set.contains(&group) && seen.insert(group);
        self.cluster
            .node(node)
            .allocs
            .iter()
            .rev()
            .copied()
            .filter(|id| is_first(self.cluster.alloc(*id).group))
            .collect()
    }

    /// A request that moves the allocation to the first of these nodes that can take it.
    fn first_move(&mut self, id: AllocId, targets: Vec<NodeId>) -> Option<Request> {
        let Alloc { group, index, spec, version, revision, canary, .. } = self.cluster.alloc(id).clone();
        let request = Request {
            spec,
            version,
            revision,
            canary,
            previous: Some(id),
            stops_previous: Some(StopReason::Rebalanced),
            ..self.world().request(group, index)
        };
        self.cluster.apply(self.cluster.with_status(id, AllocStatus::Stopped));
        self.start_plan();
        let to = targets.into_iter().find(|to| {
            self.world()
                .passes(&request, *to, &[], FilterKind::Status..=FilterKind::Room)
        });
        self.cluster.apply(self.cluster.with_status(id, AllocStatus::Running));
        Some(Request { only: Some(to?), ..request })
    }

    /// The nodes in service, each with its bin's count, from the emptiest bin and within it the emptiest node.
    fn ranked(&self, set: &BTreeSet<GroupId>, over: Option<&str>) -> Vec<(u32, NodeId)> {
        let cluster = &self.cluster;
        let bin = |node: NodeId| over.map_or(Some(cluster.name(node)), |label| cluster.node(node).node.label(label));
        let held = |node: NodeId| match set.first() {
            Some(only) if set.len() == 1 => cluster.node(node).count(*only),
            _ => cluster
                .node(node)
                .allocs
                .iter()
                .filter(|id| set.contains(&cluster.alloc(**id).group))
                .count() as u32,
        };
        let nodes = cluster
            .node_ids()
            .filter(|node| cluster.node(*node).status.keeps_work() && bin(*node).is_some());
        let nodes: Vec<(NodeId, u32)> = nodes.map(|node| (node, held(node))).collect();
        let mut bins: BTreeMap<Option<&str>, u32> = BTreeMap::new();
        for (node, held) in &nodes {
            *bins.entry(bin(*node)).or_default() += held;
        }
        let mut ranked: Vec<_> = nodes
            .into_iter()
            .map(|(node, held)| (bins[&bin(node)], held, node))
            .collect();
        ranked.sort();
        ranked.into_iter().map(|(in_bin, _, node)| (in_bin, node)).collect()
    }
}
