//! The `rebalance` step, which is Placeground's own: no scheduler here moves running work to even it out.

use super::{Log, Sim};
use crate::cluster::{Alloc, Fate};
use crate::domain::{AllocId, GroupId, JobId, NodeId};
use crate::place::{Concern, Request};
use crate::problem::Problem;
use crate::record::{StopReason, count};
use crate::scenario::Rebalance;
use std::collections::BTreeMap;

/// A rebalance under way. It makes one move each time the cluster comes to rest.
#[derive(Clone)]
pub(super) struct Rebalancing {
    job: JobId,
    over: Option<String>,
    moves: u32,
    /// The last allocation that was to move, and how often it has been tried.
    last: Option<(AllocId, u32)>,
}

impl Sim {
    pub(super) fn rebalance(&mut self, rebalance: &Rebalance, log: &mut Log) -> Result<(), Problem> {
        let (name, over) = (&rebalance.job, rebalance.over.clone());
        let job = self.live_job(name).map_err(|problem| problem.within("job"))?;
        if self.cluster.job(job).spec.kind.on_every_node() {
            return Err(Problem::new(format!("{name} runs on every node, so there is nothing to even out")));
        }
        if let Some(label) = &over {
            self.per_value(&self.per_node(None, None)?, label, |_| true).map_err(|problem| problem.within("over"))?;
        }
        let over_what = over.clone().unwrap_or_else(|| "nodes".into());
        log.action(|| {
            format!(
                "Rebalance {name} over {over_what}. This is Placeground's own step: no real scheduler does it unasked."
            )
        });
        self.current_mut().rebalancing = Some(Rebalancing { job, over, moves: 0, last: None });
        Ok(())
    }

    /// Starts the next move of a rebalance. Returns `false` if there is none.
    pub(super) fn move_next(&mut self, log: &mut Log) -> bool {
        const TRIES: u32 = 3;
        let Some(mut state) = self.current_mut().rebalancing.take() else { return false };
        let mut uneven = false;
        for group in self.cluster.groups_of(state.job).to_vec() {
            let Some(request) = self.best_move(group, state.over.as_deref(), &mut uneven) else { continue };
            let tries = state.last.filter(|(last, _)| Some(*last) == request.forerunner).map_or(0, |(_, tries)| tries);
            if tries < TRIES {
                (state.last, state.moves) =
                    (request.forerunner.zip(Some(tries + 1)), state.moves + u32::from(tries == 0));
                self.evaluate_alone(request);
                self.current_mut().rebalancing = Some(state);
                return true;
            }
        }
        let how = if uneven { "as even as its rules and the free room allow" } else { "even" };
        let name = &self.cluster.job(state.job).spec.name;
        log.note(|| match state.moves {
            0 => format!("Nothing moves: {name} is already {how}."),
            moves => format!("After {}, {name} is {how}.", count(moves, "move")),
        });
        false
    }

    /// From the fullest bin to the emptiest that can take one, while they differ by more than one. A bin that has
    /// gained never ends above one that has lost, so nothing moves twice.
    fn best_move(&mut self, group: GroupId, over: Option<&str>, uneven: &mut bool) -> Option<Request> {
        let nodes = self.ranked(group, over);
        self.world().spend(nodes.len() * 10);
        for &(full, from) in nodes.iter().rev() {
            let mut here = self.cluster.node(from).allocs.iter().rev().copied();
            let Some(id) = here.find(|id| self.cluster.alloc(*id).group == group) else { continue };
            let Alloc { index, spec, version, revision, canary, .. } = self.cluster.alloc(id).clone();
            let (forerunner, stops_forerunner) = (Some(id), Some(StopReason::Rebalanced));
            let request = self.world().request(group, index);
            let request = Request { spec, version, revision, canary, forerunner, stops_forerunner, ..request };

            self.cluster.apply(self.cluster.with_fate(id, Fate::Stopped));
            self.open_ledger();
            let mut emptier = nodes.iter().take_while(|(empty, _)| empty + 1 < full).inspect(|_| *uneven = true);
            let to = emptier.find(|(_, to)| self.world().passes(&request, *to, &[], Concern::Status..=Concern::Room));
            self.cluster.apply(self.cluster.with_fate(id, Fate::Running));
            if let Some((_, to)) = to {
                return Some(Request { only: Some(*to), ..request });
            }
        }
        None
    }

    /// The nodes in service, each with its bin's count, from the emptiest bin and within it the emptiest node.
    fn ranked(&self, group: GroupId, over: Option<&str>) -> Vec<(u32, NodeId)> {
        let cluster = &self.cluster;
        let bin = |node: NodeId| over.map_or(Some(cluster.name(node)), |label| cluster.node(node).node.label(label));
        let nodes = cluster.node_ids().filter(|node| cluster.node(*node).status.keeps_work() && bin(*node).is_some());
        let mut bins: BTreeMap<Option<&str>, u32> = BTreeMap::new();
        nodes.clone().for_each(|node| *bins.entry(bin(node)).or_default() += cluster.node(node).count(group));
        let mut nodes: Vec<(u32, NodeId)> = nodes.map(|node| (bins[&bin(node)], node)).collect();
        nodes.sort_by_key(|(in_bin, node)| (*in_bin, cluster.node(*node).count(group)));
        nodes
    }
}
