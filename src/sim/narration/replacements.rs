//! Follows what a descheduler has evicted, and says at the end of the step what became of it.
//!
//! A descheduler does not choose the new node, so a replacement may land where the evicted allocation was. The reason
//! given for that is the headline of the scheduler's own decision.

use crate::engine::cluster::Cluster;
use crate::engine::kernel::Kernel;
use crate::engine::pipeline::{Detail, NODE_CHECK_COST};
use crate::format::Descheduler;
use crate::model::{AllocId, GroupId, NodeId};
use crate::record::{Decision, EventKind, Explanation, count, list};
use std::collections::BTreeMap;

/// The closing note gives the reasons of at most this many groups, of those that came back and of those that wait.
const MOST_REASONS: usize = 3;
/// Explaining a placement takes a look at every node. A step explains placements until it has looked at so many.
const MOST_NODES_EXPLAINED: usize = 200_000;
/// The work of explaining one node, in the units of [`crate::limits::WORK`].
const WORK_PER_EXPLAINED_NODE: u64 = 10 * NODE_CHECK_COST;

#[derive(Clone, Default)]
pub struct Replacements {
    groups: BTreeMap<GroupId, Evicted>,
    /// The replacements that have landed on a node that their group had left.
    returned: Vec<AllocId>,
    /// Why the first few of those did, and why the first few groups found no node.
    why_returned: Vec<(GroupId, String)>,
    why_waiting: Vec<(GroupId, String)>,
    nodes_explained: usize,
}

/// What one group has lost.
#[derive(Clone, Default)]
struct Evicted {
    /// How many allocations have left each node and have not come back to it.
    left: BTreeMap<NodeId, u32>,
    /// How many have no replacement on a node yet.
    missing: u32,
    moved: u32,
}

impl Replacements {
    /// Returns `None` if nothing was evicted.
    pub fn of(cluster: &Cluster, evicted: &[AllocId]) -> Option<Self> {
        (!evicted.is_empty()).then(|| Self::new(cluster, evicted))
    }

    fn new(cluster: &Cluster, evicted: &[AllocId]) -> Self {
        let mut replacements = Self::default();
        for alloc in evicted.iter().map(|id| cluster.alloc(*id)) {
            let group = replacements.groups.entry(alloc.group).or_default();
            *group.left.entry(alloc.node).or_default() += 1;
            group.missing += 1;
        }
        replacements
    }

    /// Returns how fully the next placement must be explained, so that the closing note can give its reason.
    pub fn explanation_needed(&self, kernel: &Kernel) -> Option<Detail> {
        (kernel.keeps_log() && self.nodes_explained < MOST_NODES_EXPLAINED).then_some(Detail::Reasons)
    }

    pub fn note_placement(&mut self, kernel: &mut Kernel, decision: &Decision, explanation: Option<&Explanation>) {
        if self.explanation_needed(kernel).is_some() {
            kernel.count_work(kernel.cluster().node_count() as u64 * WORK_PER_EXPLAINED_NODE);
        }
        let cluster = kernel.cluster();
        // The note must not depend on whether the caller has asked for explanations of its own.
        let explanation = explanation.filter(|_| self.nodes_explained < MOST_NODES_EXPLAINED);
        self.nodes_explained = self.nodes_explained.saturating_add(cluster.node_count());
        let Some(group) = self.groups.get_mut(&decision.group).filter(|group| group.missing > 0) else {
            return;
        };
        let reasons = match decision.landed {
            None => &mut self.why_waiting,
            Some((alloc, node)) => {
                group.missing -= 1;
                let Some(left) = group.left.get_mut(&node).filter(|left| **left > 0) else {
                    group.moved += 1;
                    return;
                };
                *left -= 1;
                self.returned.push(alloc);
                &mut self.why_returned
            }
        };
        let is_wanted = reasons.len() < MOST_REASONS && reasons.iter().all(|(known, _)| *known != decision.group);
        if let Some(explanation) = explanation.filter(|_| is_wanted) {
            reasons.push((decision.group, reason(cluster, decision, explanation)));
        }
    }

    /// Logs the note that closes the step. It is one note, because a long log shows only its last.
    pub fn log_outcome(&self, kernel: &mut Kernel, descheduler: &dyn Descheduler) {
        kernel.log_event(|kernel| {
            let text = self.closing_note(kernel, descheduler);
            if self.returned.is_empty() {
                EventKind::Note(text)
            } else {
                EventKind::Returned { allocs: self.returned.clone(), text }
            }
        });
    }

    fn closing_note(&self, kernel: &Kernel, descheduler: &dyn Descheduler) -> String {
        let cluster = kernel.cluster();
        let mut sentences = vec![self.tally(kernel)];
        sentences.extend(self.why_returned.iter().map(|(_, reason)| reason.clone()));
        if !self.returned.is_empty() {
            sentences.push(self.outlook(kernel, descheduler));
        }
        let still_waits = |group: GroupId| self.groups[&group].missing > 0 && cluster.group(group).pending > 0;
        let waiting = self.why_waiting.iter().filter(|(group, _)| still_waits(*group));
        sentences.extend(waiting.map(|(_, reason)| reason.clone()));
        sentences.join(" ")
    }

    fn tally(&self, kernel: &Kernel) -> String {
        let cluster = kernel.cluster();
        let mut moved = 0;
        let mut pending = 0;
        let mut unreplaced = 0;
        for (id, group) in &self.groups {
            let waiting = group.missing.min(cluster.group(*id).pending);
            moved += group.moved;
            pending += waiting;
            unreplaced += group.missing - waiting;
        }
        let returned = self.returned.len() as u32;
        let outcomes = [
            (moved, "moved to another node"),
            (returned, "came back to the same node"),
            (pending, "found no node"),
            (unreplaced, "got no replacement"),
        ];
        let all = moved + returned + pending + unreplaced;
        let noun = &kernel.words().alloc;
        let outcomes: Vec<_> = outcomes.into_iter().filter(|(number, _)| *number > 0).collect();
        match outcomes[..] {
            [(1, outcome)] => format!("The evicted {noun} {outcome}."),
            [(_, outcome)] => format!("The {} that were evicted {outcome}.", count(all, noun)),
            _ => {
                let parts = list(outcomes.iter().map(|(number, outcome)| format!("{number} {outcome}")));
                format!("Of the {} that were evicted, {parts}.", count(all, noun))
            }
        }
    }

    /// Asks the descheduler what its next pass would do about the allocations that came back.
    fn outlook(&self, kernel: &Kernel, descheduler: &dyn Descheduler) -> String {
        let cluster = kernel.cluster();
        let evictions = descheduler.plan_pass(kernel).map(|pass| pass.evictions).unwrap_or_default();
        let evicted: Vec<AllocId> = evictions.iter().map(|eviction| eviction.alloc).collect();
        // A group's allocations on one node are alike, so it does not matter which of them would go.
        let next = Self::new(cluster, &evicted);
        let goes_again = |id: &AllocId| {
            let alloc = cluster.alloc(*id);
            next.groups
                .get(&alloc.group)
                .is_some_and(|group| group.left.contains_key(&alloc.node))
        };
        let again: Vec<AllocId> = self.returned.iter().copied().filter(goes_again).collect();
        if again.is_empty() {
            return "Another pass now would leave what came back alone.".into();
        }
        let names = cluster.alloc_names(&again);
        format!("The next pass would evict {names} again: while the scheduler chooses so, this repeats on every pass.")
    }
}

fn reason(cluster: &Cluster, decision: &Decision, explanation: &Explanation) -> String {
    let job = &cluster.job(decision.job).spec.name;
    // A replacement takes any free index, so its name may be that of an allocation that left another node.
    let subject = match decision.landed {
        Some((_, node)) => format!("{job} is back on {}", cluster.name(node)),
        None => format!("{job} is left with work pending"),
    };
    let mut reason = format!("{subject}: {}", explanation.headline);
    // With no other node to compare, the headline does not say what is wrong with the rest.
    if let Some(rejection) = explanation.rejected.first().filter(|_| explanation.candidates.len() <= 1) {
        reason += &format!(" {} is out: {}.", cluster.name(rejection.node), rejection.reason);
    }
    reason
}
