//! The actor that claims volumes for new allocations, as Nomad's clients do.
//!
//! The scheduler lets through more than a CSI volume allows: a job's own second writer, such as a canary, and any
//! reader. The client's claim is then refused, and the allocation does not start until the volume is free.

use crate::engine::cluster::{Alloc, Change, Cluster};
use crate::engine::controller::{Plan, Trigger};
use crate::engine::kernel::{Actor, Kernel, Notice, PlanReview, TimerKind};
use crate::model::{AccessMode, AllocId, GroupId, GroupSpec, JobId, NodeId, StoreEdit, TableEdit};
use crate::problem::Problem;
use crate::record::StopReason;
use crate::systems::nomad::model::{CLAIM_COLLECTION_INTERVAL, LostClaims, StickyClaims};
use crate::systems::nomad::model::{Claim, CsiAsk, GroupExtras, claims_on};
use crate::systems::nomad::scheduler::csi::volumes_are_assumed;
use std::collections::BTreeSet;

/// Looking up one claim costs about this many units of the run's work.
const WORK_PER_CLAIM: u64 = 20;

#[derive(Clone, Default)]
pub struct VolumeClaims {
    /// The allocations whose claim was refused. Each is kept from turning healthy while it is here.
    waiting: BTreeSet<AllocId>,
    /// Whether any job has been evaluated since those claims were last tried.
    may_be_free: bool,
    has_warned_of_assumption: bool,
}

impl Actor for VolumeClaims {
    /// A lost writer, and the key of a volume on which garbage collection now releases its claim.
    type Timer = (AllocId, String);

    fn on_timer(&mut self, kernel: &mut Kernel, (writer, key): &Self::Timer) -> Result<(), Problem> {
        if lost_writer(kernel.cluster(), key) == Some(*writer) {
            kernel.commit(Change::Store(StoreEdit::new::<LostClaims>(TableEdit::Remove(key.clone()))));
        }
        Ok(())
    }

    fn review_plan(&mut self, kernel: &mut Kernel, _: JobId, plan: &Plan) -> PlanReview {
        for (id, _) in plan.stops.iter().filter(|(_, reason)| *reason == StopReason::NodeFailed) {
            for key in exclusive_volumes(kernel.cluster(), *id) {
                kernel.commit(Change::Store(StoreEdit::new::<LostClaims>(TableEdit::Put(key.clone(), *id))));
                kernel.set_timer::<Self>(kernel.now() + CLAIM_COLLECTION_INTERVAL, TimerKind::Deadline, (*id, key));
            }
        }
        PlanReview::Accept
    }

    fn on_notice(&mut self, kernel: &mut Kernel, notice: Notice) {
        match notice {
            Notice::Evaluated { job, .. } => {
                self.may_be_free = !self.waiting.is_empty();
                if mounts_volumes(kernel.cluster(), job) {
                    self.claim_all(kernel, job, kernel.placed_so_far());
                }
            }
            Notice::Adopted(job) if mounts_volumes(kernel.cluster(), job) => {
                self.claim_all(kernel, job, kernel.cluster().present_of(job).collect());
            }
            _ => {}
        }
    }

    fn on_idle(&mut self, kernel: &mut Kernel) -> bool {
        if !std::mem::take(&mut self.may_be_free) {
            return false;
        }
        kernel.count_work(self.waiting.len() as u64 * WORK_PER_CLAIM);
        self.waiting.retain(|id| kernel.cluster().alloc(*id).is_present());
        let waiting_before = self.waiting.len();
        for id in self.waiting.clone() {
            if self.obstacle(kernel.cluster(), id, AllocId(u32::MAX)).is_none() {
                self.start(kernel, id);
            }
        }
        self.waiting.len() < waiting_before
    }

    fn on_dismissal(&mut self, kernel: &mut Kernel) {
        self.waiting.retain(|id| kernel.cluster().alloc(*id).is_present());
        for id in self.waiting.clone() {
            self.start(kernel, id);
        }
    }
}

fn mounts_volumes(cluster: &Cluster, job: JobId) -> bool {
    let mut extras = cluster
        .job(job)
        .spec
        .groups
        .iter()
        .filter_map(|group| group.extension::<GroupExtras>());
    extras.any(|extras| !extras.csi_volumes.is_empty() || !extras.sticky_volumes.is_empty())
}

impl VolumeClaims {
    fn claim_all(&mut self, kernel: &mut Kernel, job: JobId, allocs: Vec<AllocId>) {
        self.warn_of_assumption(kernel, job);
        for group in kernel.cluster().groups_of(job).to_vec() {
            claim_sticky_volumes(kernel, group, &allocs);
        }
        let mut has_been_noted = false;
        for id in allocs {
            show_mounts(kernel, id);
            take_over_lost_claims(kernel, id);
            // The allocations claim in the order in which they were placed.
            let Some((volume, holder)) = self.obstacle(kernel.cluster(), id, id) else {
                continue;
            };
            if kernel.cluster().alloc(id).spec.healthy {
                self.waiting.insert(id);
                set_health(kernel, id, false);
            }
            if !std::mem::replace(&mut has_been_noted, true) {
                kernel.log_note(|kernel| {
                    let [waiter, holder] = [id, holder].map(|id| describe(kernel.cluster(), id));
                    format!(
                        "{waiter} has a node, but cannot claim the volume {volume} while {holder} has it. \
                         Nomad's scheduler does not check that. It counts as running, but cannot turn healthy."
                    )
                });
            }
        }
    }

    /// Returns the ID of a volume that the allocation cannot claim, and the allocation that has it. Only the claims
    /// of allocations before `later` have been made.
    fn obstacle(&self, cluster: &Cluster, id: AllocId, later: AllocId) -> Option<(String, AllocId)> {
        let alloc = cluster.alloc(id);
        let is_held = |claim: &Claim| claim.alloc < later && claim.alloc != id && !self.waiting.contains(&claim.alloc);
        let mut asks = GroupExtras::csi_volumes_of(&alloc.spec).iter();
        asks.find_map(|ask| {
            let volume = ask.volume(cluster, alloc.index);
            let mode = claims_on(cluster, &volume).next()?.ask.access_mode;
            if is_open_to(mode, ask) {
                return None;
            }
            let mut held = claims_on(cluster, &volume).filter(is_held);
            let holder = held.find(|claim| ask.read_only || !claim.ask.read_only)?.alloc;
            Some((volume.id.clone(), holder))
        })
    }

    fn start(&mut self, kernel: &mut Kernel, id: AllocId) {
        self.waiting.remove(&id);
        set_health(kernel, id, true);
        kernel.log_note(|kernel| format!("{} gets its volumes, and starts.", describe(kernel.cluster(), id)));
        let job = kernel.cluster().alloc(id).job;
        kernel.turn_healthy(job, &[id]);
        kernel.trigger(job, Trigger::WarmedUp(&[id]));
    }

    fn warn_of_assumption(&mut self, kernel: &mut Kernel, job: JobId) {
        let cluster = kernel.cluster();
        let spec = &cluster.job(job).spec;
        let has_csi_volumes = spec
            .groups
            .iter()
            .any(|group| !GroupExtras::csi_volumes_of(group).is_empty());
        let any_node_has_plugin = || cluster.node_ids().any(|id| !cluster.node(id).node.csi.is_empty());
        if has_csi_volumes && !self.has_warned_of_assumption && volumes_are_assumed(cluster, any_node_has_plugin) {
            self.has_warned_of_assumption = true;
            kernel.warn(Problem::new(format!(
                "{} mounts a CSI volume, but no volume is registered and no node has `csi`, so every CSI volume is \
                 taken to exist within reach of every node; a `volume` step says where one is",
                spec.name
            )));
        }
    }
}

/// Returns whether a volume in this mode takes any number of such claims. That saves a look at all those it has.
fn is_open_to(mode: AccessMode, ask: &CsiAsk) -> bool {
    match mode {
        AccessMode::MultiNodeMultiWriter => true,
        AccessMode::MultiNodeReaderOnly | AccessMode::MultiNodeSingleWriter => ask.read_only,
        AccessMode::SingleNodeReaderOnly | AccessMode::SingleNodeWriter => false,
    }
}

/// Returns the keys of the volumes to which no other job may write while this allocation does.
fn exclusive_volumes(cluster: &Cluster, id: AllocId) -> Vec<String> {
    let alloc = cluster.alloc(id);
    let asks = GroupExtras::csi_volumes_of(&alloc.spec).iter();
    let exclusive = asks.filter(|ask| !ask.read_only && ask.access_mode != AccessMode::MultiNodeMultiWriter);
    exclusive.map(|ask| ask.volume(cluster, alloc.index).key()).collect()
}

fn lost_writer(cluster: &Cluster, key: &String) -> Option<AllocId> {
    cluster.store().get::<LostClaims>()?.get(key).copied()
}

fn take_over_lost_claims(kernel: &mut Kernel, id: AllocId) {
    for key in exclusive_volumes(kernel.cluster(), id) {
        let Some(writer) = lost_writer(kernel.cluster(), &key) else { continue };
        kernel.commit(Change::Store(StoreEdit::new::<LostClaims>(TableEdit::Remove(key))));
        kernel.log_note(|kernel| {
            let [heir, writer] = [id, writer].map(|id| describe(kernel.cluster(), id));
            format!(
                "{heir} takes the volume of {writer} at once here. A real client may have to wait some minutes for \
                 the lost claim to be released."
            )
        });
    }
}

fn describe(cluster: &Cluster, id: AllocId) -> String {
    format!("{} on {}", cluster.alloc_names(&[id]), cluster.name(cluster.alloc(id).node))
}

/// Says whether the allocation is able to turn healthy. Either way it is not healthy yet.
fn set_health(kernel: &mut Kernel, id: AllocId, healthy: bool) {
    let alloc = kernel.cluster().alloc(id);
    let spec = GroupSpec { healthy, ..GroupSpec::clone(&alloc.spec) };
    kernel.commit(Change::Alloc(id, Alloc { spec: spec.into(), healthy: false, ..alloc.clone() }));
}

fn show_mounts(kernel: &mut Kernel, id: AllocId) {
    let alloc = kernel.cluster().alloc(id);
    let asks = GroupExtras::csi_volumes_of(&alloc.spec).iter();
    let volumes = asks.filter_map(|ask| ask.volume(kernel.cluster(), alloc.index).registered);
    let names: Vec<String> = volumes.map(|volume| volume.key()).collect();
    for name in names {
        kernel.log_mount(id, || name);
    }
}

/// Gives the group a lasting claim on the node of each of its allocations among these, if its volume is sticky.
fn claim_sticky_volumes(kernel: &mut Kernel, group: GroupId, allocs: &[AllocId]) {
    let cluster = kernel.cluster();
    let extras = cluster.group(group).spec.extension::<GroupExtras>();
    if allocs.is_empty() || extras.is_none_or(|extras| extras.sticky_volumes.is_empty()) {
        return;
    }
    let earlier = cluster.store().get::<StickyClaims>().and_then(|claims| claims.get(&group));
    let mut nodes: BTreeSet<NodeId> = BTreeSet::new();
    nodes.extend(earlier.into_iter().flat_map(|nodes| nodes.iter()));
    let own = allocs
        .iter()
        .map(|id| cluster.alloc(*id))
        .filter(|alloc| alloc.group == group);
    nodes.extend(own.map(|alloc| alloc.node));
    kernel.count_work(nodes.len() as u64);
    let edit = TableEdit::Put(group, nodes.into_iter().collect());
    kernel.commit(Change::Store(StoreEdit::new::<StickyClaims>(edit)));
}
