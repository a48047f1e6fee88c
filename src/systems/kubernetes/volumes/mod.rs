//! The controllers that look after storage: they make claims for pods, bind claims to volumes, and delete both.
//!
//! [`VolumeController`] decides when that happens. `binding` and `provision` give a claim a volume, `mounting` follows
//! a pod onto its node, `retention` deletes claims, `quota` limits them, and `describe` puts all of it into words.

mod binding;
pub(super) mod describe;
mod mounting;
mod provision;
pub(super) mod quota;
mod retention;

use super::model::storage::{Mounter, Storage, StorageObject};
use crate::engine::cluster::Change;
use crate::engine::controller::Plan;
use crate::engine::kernel::{Actor, Kernel, Notice, PlanReview};
use crate::limits;
use crate::model::{AllocId, JobId};
use provision::Zones;

/// The work of making one claim. It is set so that a run which is within its limit has room in memory for its claims.
const WORK_PER_CLAIM: u64 = 1000;
/// The work of looking a claim up.
const WORK_PER_LOOKUP: u64 = 10;

/// Stands for Kubernetes' own controllers of volumes, and for every provisioner. All that it makes is in [`Storage`].
#[derive(Clone, Default)]
pub struct VolumeController {
    /// Whether it has looked at the pods that ran before its policy came in.
    has_started: bool,
    /// The pods before this one have been looked at.
    next_pod: usize,
    /// A claim needs a disk at once, but there was no node to say where.
    awaits_nodes: bool,
    /// Whether the run has been told that some nodes have an attach limit and others have none.
    has_warned_of_no_limit: bool,
    zones: Zones,
}

impl Actor for VolumeController {
    type Timer = ();

    fn on_notice(&mut self, kernel: &mut Kernel, notice: Notice) {
        match notice {
            Notice::Loaded => {
                self.catch_up(kernel);
                self.mount_found_pods(kernel);
            }
            Notice::Placed(pod) => self.mount(kernel, pod, mounting::Arrival::Placed),
            Notice::Evaluated { job, .. } if kernel.cluster().storage().has_made_claims() => {
                for group in kernel.cluster().groups_of(job).to_vec() {
                    retention::delete_unwanted_claims(kernel, group);
                }
            }
            _ => {}
        }
    }

    fn on_idle(&mut self, kernel: &mut Kernel) -> bool {
        self.catch_up(kernel)
    }

    /// A pod's own claims are made with the pod, before any node is looked for.
    fn review_plan(&mut self, kernel: &mut Kernel, _job: JobId, plan: &Plan) -> PlanReview {
        self.catch_up(kernel);
        for request in &plan.requests {
            let Some(mounter) = Mounter::of_request(kernel.cluster(), request) else {
                continue;
            };
            if !mounter.volumes.has_own_claims() || is_past_limit(kernel) {
                continue;
            }
            for mount in mounter.mounts() {
                self.make_own_claim(kernel, &mount, false);
            }
        }
        PlanReview::Accept
    }
}

impl VolumeController {
    /// Acts on the objects that manifests have brought. Returns whether there were any.
    fn catch_up(&mut self, kernel: &mut Kernel) -> bool {
        let has_got_nodes = self.awaits_nodes && kernel.cluster().node_count() > 0;
        let has_news = kernel.cluster().storage().has_news() || has_got_nodes;
        if has_news {
            self.awaits_nodes = false;
            kernel.commit(Change::Store(Storage::news_read()));
            self.settle_unbound_claims(kernel);
        }
        if !self.has_started {
            self.has_started = true;
            self.mount_found_pods(kernel);
        }
        has_news
    }

    /// Gives their disks to the pods that this scheduler has not placed: those of a snapshot, or of an earlier policy.
    fn mount_found_pods(&mut self, kernel: &mut Kernel) {
        for pod in (self.next_pod..kernel.cluster().placed()).map(AllocId::at) {
            let cluster = kernel.cluster();
            if cluster.alloc(pod).is_present() && !cluster.storage().is_mounted(pod) {
                self.mount(kernel, pod, mounting::Arrival::Found);
            }
        }
        self.next_pod = kernel.cluster().placed();
    }
}

fn store(kernel: &mut Kernel, object: StorageObject) {
    kernel.commit(Change::Store(object.stored()));
}

/// A run that is past its limit is refused at its next turn, so a long loop may give up.
fn is_past_limit(kernel: &Kernel) -> bool {
    kernel.work() > limits::WORK
}
