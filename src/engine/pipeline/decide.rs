//! One placement, from request to node.

use super::stages::Admission;
use super::{Context, FilterKind, Pick, Pipeline, Probe, Rated};
use crate::model::{AllocId, Millis, NodeId};
use crate::problem::Problem;
use crate::random::Rng;
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Landed(Landing),
    NoNode,
    /// The one node that it may go to has room, but other rules keep it off. It is not pending there.
    Unsuited,
    /// A node can take it then, and none before, for this reason.
    Later(Millis, &'static str),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Landing {
    pub node: NodeId,
    pub victims: Vec<AllocId>,
}

/// What the real search did, kept only for a placement that is to be explained.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// The nodes that were scored, in order, with each scorer's value.
    pub(super) reached: Vec<(NodeId, Vec<Option<f64>>)>,
    /// Nodes that a narrower dropped, and which.
    pub(super) dropped: BTreeMap<NodeId, usize>,
    /// The nodes that the pick chose among.
    pub(super) finalists: Vec<Rated>,
    pub(super) own_choice: Option<NodeId>,
    pub(super) pinned: bool,
    pub(super) evicting: bool,
    /// The previous allocation's node took it, and there was no search.
    pub(super) stayed: bool,
}

/// How a search ended. With it, a replay can pass over that search.
#[derive(Clone, Debug)]
pub struct RecordedSearch {
    node: NodeId,
    examined: u32,
    rng: Rng,
}

impl Pipeline {
    /// Call it after [`Pipeline::decide`]. Only a plain search that found room leaves one.
    pub fn precedent(&self, context: &Context, outcome: &Outcome, examined: u32, rng: &Rng) -> Option<RecordedSearch> {
        let Outcome::Landed(Landing { node, victims }) = outcome else { return None };
        let plain =
            victims.is_empty() && context.request.only.is_none() && !context.spec().sticky && self.search.skips();
        let remembers = || {
            self.plugins
                .scorers
                .iter()
                .any(|it| it.active && it.part.remembers(context))
        };
        // A preference that drops every node leads to a second search, for victims.
        let twice = self.plugins.preempt.is_some() && self.plugins.preferences.iter().any(|it| it.active);
        (plain && !twice && !remembers()).then(|| RecordedSearch { node: *node, examined, rng: rng.clone() })
    }

    /// Leaves all as [`Pipeline::decide`] did when it set the precedent.
    pub fn follow(&mut self, context: &Context, precedent: &RecordedSearch, rng: &mut Rng) -> (Outcome, u32) {
        self.plugins.prepare(context);
        self.search.skip(context, precedent.examined);
        rng.clone_from(&precedent.rng);
        (Outcome::Landed(Landing { node: precedent.node, victims: Vec::new() }), precedent.examined)
    }

    /// Finds a node, and says how many were examined. The whole pipeline runs even under a `pin`.
    pub fn decide(
        &mut self,
        context: &Context,
        pin: Option<NodeId>,
        rng: &mut Rng,
        trace: Option<&mut Trace>,
    ) -> Result<(Outcome, u32), Problem> {
        self.plugins.prepare(context);
        let patience = self.plugins.preempt.as_ref().and_then(|preempt| preempt.patience(context));
        let pending_since = context
            .cluster
            .group(context.request.group)
            .pending_since
            .unwrap_or(context.now);
        let evicts_from = patience.map(|patience| pending_since + patience);
        let is_sticky = context.spec().sticky && self.keeps_sticky_disks;
        let home = context
            .request
            .previous
            .filter(|_| is_sticky)
            .map(|id| context.cluster.alloc(id).node);
        // An explanation accounts for every node, so its search takes no short cut.
        let known = if trace.is_none() {
            self.memory.recall(&mut self.plugins, context)
        } else {
            None
        };
        let mut probe = Probe::new(context, &mut self.plugins, known, self.pick, trace);

        let mut found = Vec::new();
        if let Some(home) = home {
            self.search.rewind();
            found = try_alone(&mut probe, home);
        }
        let stayed = !found.is_empty();
        // A later search goes over the same nodes again, so the widest one says how many were examined.
        let mut examined = std::mem::take(&mut probe.examined);
        for evict in [false, true] {
            if !found.is_empty() || evict && (evicts_from.is_none() || probe.soonest.is_some()) {
                break;
            }
            if evict {
                probe.start_evicting();
            }
            found = match context.request.only {
                Some(only) => try_alone(&mut probe, only),
                None => self.search.run(&mut probe, rng),
            };
            found.retain(|rated| probe.evictions.get(&rated.node).is_none_or(|(_, enough)| *enough));
            examined = examined.max(std::mem::take(&mut probe.examined));
        }
        if let Some(fault) = probe.fault.take() {
            return Err(fault);
        }
        let own_choice = pick(&mut probe, &found, rng);
        if let Some(trace) = &mut probe.trace {
            (trace.finalists, trace.own_choice, trace.stayed) = (found, own_choice, stayed);
            (trace.pinned, trace.evicting) = (pin.is_some() && own_choice.is_some(), probe.evict);
        }

        let Some(own_choice) = own_choice else {
            return Ok((failure(&mut probe), examined));
        };
        let node = pin.unwrap_or(own_choice);
        let victims = match pin {
            Some(pin) => admit_pinned(&mut probe, pin, evicts_from.is_some())?,
            None => probe
                .evictions
                .remove(&node)
                .map(|(victims, _)| victims)
                .unwrap_or_default(),
        };
        let outcome = match (evicts_from, context.feed.report(context.cluster, node, context.now).away_until) {
            (Some(from), _) if from > context.now && !victims.is_empty() => {
                Outcome::Later(from, "before it may preempt")
            }
            (_, Some(back)) => Outcome::Later(back, "for its node's next offer"),
            _ => Outcome::Landed(Landing { node, victims }),
        };
        Ok((outcome, examined))
    }
}

fn try_alone(probe: &mut Probe, node: NodeId) -> Vec<Rated> {
    if probe.fits(node) { probe.rate_all(vec![node]) } else { Vec::new() }
}

fn failure(probe: &mut Probe) -> Outcome {
    let context = probe.context;
    match (probe.soonest, context.request.only) {
        (Some(time), _) => Outcome::Later(time, "for the next offer that fits"),
        (_, Some(only))
            if probe
                .plugins
                .veto(context, context.site(only), FilterKind::Status..=FilterKind::Peers)
                .is_some() =>
        {
            Outcome::Unsuited
        }
        _ => Outcome::NoNode,
    }
}

fn pick(probe: &mut Probe, found: &[Rated], rng: &mut Rng) -> Option<NodeId> {
    let how = probe.pick;
    if let tied @ [_, ..] = &least_harmful(probe, found)[..] {
        return Some(tied[rng.below(tied.len() as u32) as usize]);
    }
    if how == Pick::Weighted {
        let (nodes, weights): (Vec<NodeId>, Vec<f64>) = odds(found).filter(|(_, chance)| *chance > 0.0).unzip();
        return nodes.get(rng.weighted(&weights)).copied();
    }
    let best = found.iter().copied().min_by(|a, b| probe.rank(*a, *b))?;
    if how == Pick::First {
        return Some(best.node);
    }
    let tied = found
        .iter()
        .filter(|other| other.total == best.total && probe.rank(**other, best).is_eq());
    let tied: Vec<&Rated> = tied.collect();
    Some(tied[rng.below(tied.len() as u32) as usize].node)
}

/// The nodes whose victims matter least, where the policy chooses by that.
fn least_harmful(probe: &Probe, found: &[Rated]) -> Vec<NodeId> {
    let tolls = |node: NodeId| {
        (
            probe
                .plugins
                .tolls(probe.context, probe.context.site(node).less(probe.victims(node))),
            node,
        )
    };
    let tolls: Vec<_> = found
        .iter()
        .take_while(|_| probe.evict)
        .map(|rated| tolls(rated.node))
        .collect();
    let least = tolls.iter().map(|(tolls, _)| tolls).min().filter(|least| !least.is_empty());
    tolls
        .iter()
        .filter(|(tolls, _)| Some(tolls) == least)
        .map(|(_, node)| *node)
        .collect()
}

/// Each node's chance in a weighted draw. Where no total is above zero, all are as likely.
pub(super) fn odds(found: &[Rated]) -> impl Iterator<Item = (NodeId, f64)> {
    let sum: f64 = found.iter().map(|rated| rated.total.max(0.0)).sum();
    let chance = move |total: f64| {
        if sum > 0.0 {
            total.max(0.0) / sum
        } else {
            1.0 / found.len() as f64
        }
    };
    found.iter().map(move |rated| (rated.node, chance(rated.total)))
}

/// What must be evicted for the pinned node to take the allocation.
fn admit_pinned(probe: &mut Probe, pin: NodeId, evict: bool) -> Result<Vec<AllocId>, Problem> {
    let (context, site) = (probe.context, probe.context.site(pin));
    let admission = match probe.plugins.admit(context, site, evict) {
        Admission::Evicting { enough: false, .. } => probe.plugins.admit(context, site, false),
        admission => admission,
    };
    match admission {
        Admission::Fits => Ok(Vec::new()),
        Admission::Evicting { victims, .. } => Ok(victims),
        Admission::Rejected(filter) => {
            let filter = &mut probe.plugins.filters[filter];
            let reason = filter.part.objection(context, site).reason;
            let (job, node) = (&context.job().name, context.cluster.name(pin));
            let message = format!("cannot pin {job} to {node}, which the `{}` filter rejects: {reason}", filter.name);
            // Room and neighbours depend on where earlier work landed. The node's own facts are alike in every run.
            let by_earlier_work = filter.part.kind() >= FilterKind::Peers && context.cluster.placed() > 0;
            let problem = if by_earlier_work {
                Problem::of_this_run(message)
            } else {
                Problem::new(message)
            };
            Err(problem.within("pin"))
        }
    }
}
