//! What becomes of the pods on a node that has failed, or that has a `NoExecute` taint.
//!
//! [`NodeLifecycle`] does the work of the node lifecycle controller, the taint eviction controller and the pod garbage
//! collector. It marks pods as not ready, evicts them when their tolerations run out, and lets them resume or go when
//! their node comes back. What a workload makes of that is up to its own controller.

mod trouble;
mod zones;

pub(super) use trouble::{keeps_deleted_pods, tolerates_failure_for_ever};

use crate::engine::cluster::{Alloc, AllocStatus, Change};
use crate::engine::kernel::{Actor, Kernel, Notice, TimerKind};
use crate::model::{AllocId, GroupId, JobId, Millis, NodeId, NodeStatus};
use crate::problem::Problem;
use crate::record::{StopReason, Stranded, count};
use std::collections::{BTreeMap, BTreeSet};
use trouble::{Eviction, Trouble};

/// A pod may land on a node whose taint it tolerates only for a while, and so may each of its successors. A step plays
/// this many rounds of that, since it would never end otherwise.
const ROUNDS_IN_A_STEP: u32 = 3;
/// A new pod is never evicted in the instant in which it lands, so that even a `wait` gets through such rounds.
const SHORTEST_STAY: Millis = Millis::seconds(1);
/// The work of checking one pod against its node's taints.
const WORK_PER_POD: u64 = 10;
const DELAYS_LEFT_OUT: &str =
    " A real cluster also takes about 50s to notice, and 10s more for each further node of a zone.";

#[derive(Clone, Default)]
pub struct NodeLifecycle {
    /// Whether the actor has looked at every node once. After that it looks only at those that change.
    has_seen_cluster: bool,
    changed: BTreeSet<NodeId>,
    /// The nodes that are down or have a `NoExecute` taint.
    troubled: BTreeMap<NodeId, Trouble>,
    /// How often each group has had pods evicted since the troubled nodes or its job last changed.
    rounds: BTreeMap<GroupId, Rounds>,
    /// Whether the log has said which of Kubernetes' delays a failure leaves out.
    has_noted_delays: bool,
    /// The groups that have been warned about for naming a node that is down.
    bound_to_failed: BTreeSet<GroupId>,
}

#[derive(Clone, Copy, Default)]
struct Rounds {
    count: u32,
    latest: Option<Millis>,
    is_reported: bool,
}

/// How some pods have come to be on a troubled node.
#[derive(Clone, Copy, PartialEq)]
enum Arrival {
    /// They were there when the trouble began. The step goes on until their tolerations have run out.
    Caught,
    /// They have just been placed there.
    Placed,
    /// They were found so, as in an import. That state stays as it is until a `wait` lets their time run out.
    Found,
}

impl NodeLifecycle {
    fn review_changed_nodes(&mut self, kernel: &mut Kernel) {
        let mut arrival = Arrival::Caught;
        let mut changed = std::mem::take(&mut self.changed);
        if !std::mem::replace(&mut self.has_seen_cluster, true) {
            arrival = Arrival::Found;
            let cluster = kernel.cluster();
            changed.extend(cluster.node_ids().filter(|node| Trouble::is_on(cluster.node(*node))));
        }
        changed.retain(|node| self.update_trouble(kernel, *node));
        let pauses = zones::update_unreachable_taints(kernel, &mut self.troubled, &mut changed);
        if changed.is_empty() {
            return;
        }
        self.rounds.clear();
        for &node in &changed {
            self.update_pods(kernel, node, arrival);
        }
        if arrival == Arrival::Caught {
            for pause in pauses {
                kernel.log_note(|_| pause);
            }
        }
        for node in changed {
            let pods: Vec<AllocId> = kernel.cluster().node(node).allocs.iter().copied().collect();
            self.plan_evictions(kernel, &pods, arrival);
            if arrival == Arrival::Caught {
                self.evict_overdue_pods(kernel, node);
            }
        }
    }

    /// Brings the record of a node up to date. Returns whether its pods need looking at.
    fn update_trouble(&mut self, kernel: &Kernel, node: NodeId) -> bool {
        let cluster = kernel.cluster();
        let old = self.troubled.remove(&node);
        if !cluster.has_node(node) {
            return false;
        }
        let new = Trouble::of(cluster.node(node), old.as_ref(), kernel.now());
        let has_changed = new != old;
        if let Some(new) = new {
            self.troubled.insert(node, new);
        }
        has_changed
    }

    /// Gives the node's pods the state that goes with the node's health.
    fn update_pods(&mut self, kernel: &mut Kernel, node: NodeId, arrival: Arrival) {
        let state = kernel.cluster().node(node);
        let is_down = state.status == NodeStatus::Down;
        let keeps_deleted_pods = keeps_deleted_pods(state);
        let mut newly_silent = Vec::new();
        for id in state.allocs.clone() {
            match kernel.cluster().alloc(id).stranded() {
                None if is_down => {
                    mark_not_ready(kernel, id);
                    newly_silent.push(id);
                }
                Some(Stranded::NotReady) if !is_down => kernel.resume_alloc(id),
                Some(Stranded::Terminating) if !keeps_deleted_pods => {
                    let why = if is_down {
                        "its node is marked as out of service, so nobody waits for it to confirm"
                    } else {
                        "its node is back, and confirms that it has stopped"
                    };
                    kernel.stop_alloc(id, AllocStatus::Stopped, StopReason::Cleared(why.into()));
                    // It may have kept other pods out of its zone, or off its volume.
                    kernel.retry_blocked_jobs_later();
                }
                _ => continue,
            }
            if arrival != Arrival::Found {
                kernel.enqueue(kernel.cluster().alloc(id).job);
            }
        }
        if !newly_silent.is_empty() {
            kernel.mark_active();
            let delays = if self.has_noted_delays { "" } else { DELAYS_LEFT_OUT };
            self.has_noted_delays = true;
            kernel.log_note(|kernel| self.describe_silence(kernel, node, &newly_silent) + delays);
        }
    }

    fn describe_silence(&self, kernel: &Kernel, node: NodeId, pods: &[AllocId]) -> String {
        let cluster = kernel.cluster();
        let verb = if pods.len() == 1 { "is" } else { "are" };
        let mut text = format!("{} is down, so {} {verb} NotReady.", cluster.name(node), cluster.alloc_names(pods));
        let first_eviction = pods.iter().filter_map(|id| Some(self.eviction_of(kernel, *id)?.time)).min();
        if let Some(time) = first_eviction.filter(|time| *time > kernel.now()) {
            let wait = Millis(time.0 - kernel.now().0);
            text += &format!(" Kubernetes waits {wait} for the node before it evicts a pod.");
        }
        text
    }

    /// Deals with pods that have come to their nodes since those were last looked at.
    fn receive_pods(&mut self, kernel: &mut Kernel, mut pods: Vec<AllocId>, arrival: Arrival) {
        let cluster = kernel.cluster();
        pods.retain(|id| cluster.alloc(*id).is_present() && self.troubled.contains_key(&cluster.alloc(*id).node));
        for &id in &pods {
            let alloc = kernel.cluster().alloc(id);
            let node = alloc.node;
            if !alloc.is_running() || kernel.cluster().node(node).status != NodeStatus::Down {
                continue;
            }
            mark_not_ready(kernel, id);
            if arrival == Arrival::Placed {
                kernel.log_note(|kernel| {
                    let pod = kernel.cluster().alloc_names(&[id]);
                    let node = kernel.cluster().name(node);
                    format!("{pod} cannot start, since {node} is down. It went there because it tolerates that.")
                });
            }
        }
        self.plan_evictions(kernel, &pods, arrival);
    }

    /// Warns if the job's pods are pending because their `nodeName` is that of a node that is down.
    fn warn_if_bound_to_failed_node(&mut self, kernel: &mut Kernel, job: JobId) {
        for id in kernel.cluster().groups_of(job).to_vec() {
            let cluster = kernel.cluster();
            let group = cluster.group(id);
            let Some(name) = group.spec.pod().and_then(|pod| pod.node_name.as_deref()) else {
                continue;
            };
            let is_down = cluster
                .node_named(name)
                .is_some_and(|node| cluster.node(node).status == NodeStatus::Down);
            if is_down && group.pending > 0 && self.bound_to_failed.insert(id) {
                let job = &cluster.job(job).spec.name;
                kernel.warn(Problem::new(format!(
                    "the nodeName of {job} is {name}, which is down, so it stays pending until that recovers; \
                     a real pod is bound there without starting, and is deleted when its toleration runs out"
                )));
            }
        }
    }

    /// Sets a timer for each time at which one of these pods is to be evicted.
    fn plan_evictions(&mut self, kernel: &mut Kernel, pods: &[AllocId], arrival: Arrival) {
        kernel.count_work(WORK_PER_POD * pods.len() as u64);
        let mut last_timer = None;
        for &id in pods {
            let Some(eviction) = self.eviction_of(kernel, id) else { continue };
            let time = match arrival {
                Arrival::Placed => eviction.time.max(kernel.now() + SHORTEST_STAY),
                Arrival::Caught | Arrival::Found => eviction.time,
            };
            let is_awaited = arrival != Arrival::Found && !self.has_had_enough_rounds(kernel, id);
            let kind = if is_awaited { TimerKind::Due } else { TimerKind::Deadline };
            let node = kernel.cluster().alloc(id).node;
            // Most pods on a node have the same tolerations, and one timer serves them all.
            if last_timer.replace((time, kind, node)) != Some((time, kind, node)) {
                kernel.set_timer::<Self>(time, kind, node);
            }
        }
    }

    /// Returns whether the pod's group has been evicted as often as a step plays. The first time, it says so.
    fn has_had_enough_rounds(&mut self, kernel: &mut Kernel, id: AllocId) -> bool {
        let rounds = self.rounds.get_mut(&kernel.cluster().alloc(id).group);
        let Some(rounds) = rounds.filter(|rounds| rounds.count >= ROUNDS_IN_A_STEP) else {
            return false;
        };
        if !std::mem::replace(&mut rounds.is_reported, true) {
            let cluster = kernel.cluster();
            let job = &cluster.job(cluster.alloc(id).job).spec.name;
            let node = cluster.name(cluster.alloc(id).node);
            let played = count(ROUNDS_IN_A_STEP, "round");
            kernel.warn(Problem::new(format!(
                "{job} lands on {node}, whose taint it tolerates only for a while, so it is evicted over and over; \
                 the step ends after {played}, and a `wait` plays more"
            )));
        }
        true
    }

    fn eviction_of(&self, kernel: &Kernel, id: AllocId) -> Option<Eviction<'_>> {
        let cluster = kernel.cluster();
        let alloc = cluster.alloc(id);
        let trouble = self.troubled.get(&alloc.node).filter(|_| !alloc.is_terminating())?;
        trouble.eviction(cluster, alloc)
    }

    fn evict_overdue_pods(&mut self, kernel: &mut Kernel, node: NodeId) {
        let now = kernel.now();
        let pods = kernel.cluster().node(node).allocs.clone();
        kernel.count_work(WORK_PER_POD * pods.len() as u64);
        for id in pods {
            let Some(eviction) = self.eviction_of(kernel, id).filter(|eviction| eviction.time <= now) else {
                continue;
            };
            if keeps_deleted_pods(kernel.cluster().node(node)) {
                kernel.strand_alloc(id, Stranded::Terminating);
            } else {
                kernel.stop_alloc(id, AllocStatus::Stopped, eviction.reason());
            }
            let Alloc { job, group, .. } = *kernel.cluster().alloc(id);
            let rounds = self.rounds.entry(group).or_default();
            rounds.count += u32::from(rounds.latest.replace(now) != Some(now));
            kernel.enqueue(job);
            // Even a pod that stays Terminating no longer counts toward a spread or a quota.
            kernel.retry_blocked_jobs_later();
        }
    }
}

/// One note covers all the pods of a node, so this logs no event.
fn mark_not_ready(kernel: &mut Kernel, id: AllocId) {
    let status = AllocStatus::Stranded(Stranded::NotReady);
    kernel.commit(Change::Alloc(id, Alloc { status, healthy: false, ..kernel.cluster().alloc(id).clone() }));
}

impl Actor for NodeLifecycle {
    /// The node on which a toleration may have run out.
    type Timer = NodeId;

    fn on_timer(&mut self, kernel: &mut Kernel, &node: &NodeId) -> Result<(), Problem> {
        self.evict_overdue_pods(kernel, node);
        Ok(())
    }

    fn on_notice(&mut self, kernel: &mut Kernel, notice: Notice) {
        match notice {
            Notice::NodeChanged(node) if self.has_seen_cluster => {
                self.changed.insert(node);
            }
            Notice::NodeRemoved(node) => {
                self.changed.insert(node);
                // The node may have been an empty domain that held a spread back.
                kernel.retry_blocked_jobs_later();
            }
            Notice::NodesSettled => self.review_changed_nodes(kernel),
            _ if self.troubled.is_empty() => {}
            Notice::Evaluated { job, .. } => {
                self.receive_pods(kernel, kernel.placed_or_updated(), Arrival::Placed);
                self.warn_if_bound_to_failed_node(kernel, job);
            }
            Notice::Adopted(job) => {
                self.receive_pods(kernel, kernel.cluster().present_of(job).collect(), Arrival::Found)
            }
            Notice::JobChanged(job) => {
                for group in kernel.cluster().groups_of(job) {
                    self.rounds.remove(group);
                }
            }
            _ => {}
        }
    }
}
