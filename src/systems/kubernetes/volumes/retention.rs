//! Deletes the claims that controllers have made, once their pods are gone and nothing says to keep them.

use super::{WORK_PER_LOOKUP, store};
use crate::engine::cluster::Change;
use crate::engine::kernel::Kernel;
use crate::model::GroupId;
use crate::systems::kubernetes::model::storage::{Claim, ClaimOwner, Lifetime, Reclaim, StorageObject, Volume};
use std::rc::Rc;

/// Goes through the claims of a group that has just been evaluated.
pub(super) fn delete_unwanted_claims(kernel: &mut Kernel, id: GroupId) {
    for claim in unused_claims(kernel, id, Lifetime::Pod, 0) {
        delete_claim(kernel, &claim, "its pod is gone");
    }
    let group = kernel.cluster().group(id);
    let Some(volumes) = group.spec.pod().and_then(|pod| pod.volumes.clone()) else {
        return;
    };
    if group.wanted {
        let replicas = group.spec.count;
        for claim in unused_claims(kernel, id, Lifetime::Number, replicas) {
            if volumes.deletes_when_scaled {
                delete_claim(kernel, &claim, "`whenScaled` is Delete");
            } else {
                keep_claim(kernel, &claim, claim.owner.map(|owner| ClaimOwner { lifetime: Lifetime::Set, ..owner }));
            }
        }
        return;
    }
    for lifetime in [Lifetime::Number, Lifetime::Set] {
        for claim in unused_claims(kernel, id, lifetime, 0) {
            if volumes.deletes_when_deleted {
                delete_claim(kernel, &claim, "`whenDeleted` is Delete");
            } else {
                keep_claim(kernel, &claim, None);
            }
        }
    }
}

/// Returns the group's claims of this lifetime, from this index up, that no pod uses or waits with.
fn unused_claims(kernel: &mut Kernel, group: GroupId, lifetime: Lifetime, index: u32) -> Vec<Rc<Claim>> {
    let cluster = kernel.cluster();
    let mut claims = cluster.storage().claims_made_for(group, lifetime, index);
    let work = claims.len() as u64 * WORK_PER_LOOKUP;
    let state = cluster.group(group);
    claims.retain(|claim| match claim.holder {
        Some(pod) => !cluster.alloc(pod).is_present(),
        // Past the last number, only a canary can be pending for long.
        None if lifetime != Lifetime::Pod && state.spec.update.canary == 0 => true,
        None => state.pending == 0,
    });
    kernel.count_work(work);
    claims
}

fn keep_claim(kernel: &mut Kernel, claim: &Claim, owner: Option<ClaimOwner>) {
    store(kernel, StorageObject::claim(Claim { owner, ..claim.clone() }));
}

/// Deletes a claim, and does with its volume what the reclaim policy says. `cause` follows the word "because".
pub(super) fn delete_claim(kernel: &mut Kernel, claim: &Claim, cause: &str) {
    let volume = kernel.cluster().storage().volume_of(claim).cloned();
    store(kernel, StorageObject::Claim(claim.name.clone(), None));
    kernel.log_volume_removed(|| claim.name.clone());
    // A quota may have room for another claim now.
    if kernel.cluster().admission_rules().is_some() {
        kernel.retry_blocked_jobs_later();
    }
    let Some(volume) = volume else { return };
    let fate = match volume.reclaim {
        Reclaim::Delete => "Its disk goes with it",
        Reclaim::Retain => "Its disk is retained, but no other claim can have it",
        Reclaim::Recycle => "Its volume is wiped, and is free again",
    };
    store(kernel, StorageObject::Volume(volume.name.clone(), None));
    if !volume.is_provisioned && volume.reclaim != Reclaim::Delete {
        // It is applied as a manifest is, so that the claims and the pods that wait are tried again.
        let is_released = volume.reclaim == Reclaim::Retain;
        let volume = Volume { claim: None, is_released, ..Volume::clone(&volume) };
        kernel.commit(Change::Object(StorageObject::volume(volume).applied()));
    }
    kernel.log_note(|_| format!("The claim {} is deleted, because {cause}. {fate}.", claim.name));
}
