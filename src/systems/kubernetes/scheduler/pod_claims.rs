//! Finds the claims of the pod that is being placed, for the four filters about volumes.

use super::is_bound;
use crate::engine::pipeline::{Context, Refusal};
use crate::record::short_key;
use crate::systems::kubernetes::model::storage::{Claim, Mount, Mounter};
use crate::systems::kubernetes::volumes::quota::StorageQuotas;
use std::rc::Rc;

/// The work of looking one claim up.
const WORK_PER_CLAIM: u64 = 4;

/// One claim of the pod.
pub(super) struct PodClaim {
    pub claim: Rc<Claim>,
    pub is_ephemeral: bool,
    /// The claim is one that a controller would make for the pod, but has not made yet.
    pub is_planned: bool,
}

/// Returns the pod if it has volumes, and the scheduler gets to see it.
pub(super) fn mounter<'a>(context: &Context<'a>) -> Option<Mounter<'a>> {
    Mounter::of_request(context.cluster, context.request).filter(|_| !is_bound(&context.shape))
}

/// Returns the pod's claims, or a refusal for the first that does not exist.
pub(super) fn pod_claims(context: &Context, mounter: Mounter) -> Result<Vec<PodClaim>, Refusal> {
    let storage = context.cluster.storage();
    let mut claims = Vec::new();
    if !context.can_afford(mounter.volumes.count() as u64 * (WORK_PER_CLAIM + storage.class_count() as u64)) {
        return Ok(claims);
    }
    for mount in mounter.mounts() {
        let existing = mount.existing(storage).cloned();
        let is_planned = existing.is_none();
        let Some(claim) = existing.or_else(|| mount.fresh(storage).map(Rc::new)) else {
            return Err(missing_claim(&mount, &mounter.pod.namespace));
        };
        // The pod that this one replaces may still have its claim, which goes when that pod does.
        if mount.is_ephemeral() && storage.claim(&mount.name).is_none() {
            check_quotas(context, &claim)?;
        }
        claims.push(PodClaim { claim, is_ephemeral: mount.is_ephemeral(), is_planned });
    }
    Ok(claims)
}

fn check_quotas(context: &Context, claim: &Claim) -> Result<(), Refusal> {
    let mut quotas = StorageQuotas::of(context.cluster, claim.namespace());
    if !context.can_afford(quotas.work) {
        return Ok(());
    }
    quotas.admit(claim).map_err(|excess| Refusal {
        reason: format!("its ephemeral claim cannot be made, because {}", excess.reason),
        reported: format!(
            "waiting for ephemeral volume controller to create the persistentvolumeclaim \"{}\"",
            short_key(&claim.name)
        ),
    })
}

fn missing_claim(mount: &Mount, namespace: &str) -> Refusal {
    let name = short_key(&mount.name);
    Refusal {
        reason: format!("it mounts the claim {name}, and the namespace {namespace} has no such PersistentVolumeClaim"),
        reported: format!("persistentvolumeclaim \"{name}\" not found"),
    }
}
