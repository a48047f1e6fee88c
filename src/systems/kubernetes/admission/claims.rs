//! A StatefulSet makes a pod's claims before the pod. So a quota that refuses one of those claims holds the pod back.

use super::Review;
use super::refusal::Refusal;
use crate::systems::kubernetes::model::storage::Mounter;
use crate::systems::kubernetes::volumes::quota::{Excess, StorageQuotas};

impl Review<'_, '_> {
    /// Takes out of `undecided` the requests whose claims the quotas have no room for.
    pub(super) fn refuse_pods_without_claims(&mut self, undecided: &mut Vec<usize>) {
        let cluster = self.context.cluster;
        let storage = cluster.storage();
        let mut quotas: Option<StorageQuotas> = None;
        let mut first_refused = None;
        let wanted = undecided.len();
        undecided.retain(|&position| {
            let request = &self.plan.requests[position];
            let mounter = Mounter::of_request(cluster, request);
            let Some(mounter) = mounter.filter(|mounter| !mounter.volumes.templates.is_empty()) else {
                return true;
            };
            let quotas = quotas.get_or_insert_with(|| StorageQuotas::of(cluster, &mounter.pod.namespace));
            let mounts = mounter.mounts();
            let missing = mounts
                .iter()
                .filter(|mount| !mount.is_ephemeral() && mount.existing(storage).is_none());
            let mut claims = missing.filter_map(|mount| mount.fresh(storage));
            let Some(excess) = claims.find_map(|claim| quotas.admit(&claim).err()) else {
                return true;
            };
            first_refused.get_or_insert((request.clone(), excess));
            false
        });
        self.context.count_pass(quotas.map_or(0, |quotas| quotas.work as usize));
        if let Some((request, Excess { rule, reason, advice, message })) = first_refused {
            self.refuse(&request, wanted - undecided.len(), Refusal { rule, reason, advice, message });
        }
    }
}
