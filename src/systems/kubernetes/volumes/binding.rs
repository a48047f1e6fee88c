//! Binds claims to volumes. This is the work of the PersistentVolume controller, for claims that wait for no pod.

use super::quota::{Excess, StorageQuotas};
use super::{VolumeController, WORK_PER_CLAIM, WORK_PER_LOOKUP, describe, is_past_limit, store};
use crate::engine::kernel::Kernel;
use crate::model::Labels;
use crate::problem::Problem;
use crate::sorting::Sort;
use crate::systems::kubernetes::model::Requirements;
use crate::systems::kubernetes::model::storage::{Claim, Class, Storage, StorageObject, Volume};
use std::rc::Rc;

impl VolumeController {
    /// Tries every claim that has no volume, the oldest first, and shows the volumes that are left.
    pub(super) fn settle_unbound_claims(&mut self, kernel: &mut Kernel) {
        let storage = kernel.cluster().storage();
        let default_class = storage.default_class();
        let mut claims: Vec<Rc<Claim>> = storage.unbound_claims().cloned().collect();
        claims.stable_sort_by_key(|claim| claim.arrival);
        for claim in claims {
            if is_past_limit(kernel) {
                return;
            }
            let mut claim = Claim::clone(&claim);
            if claim.spec.class.is_none() && claim.default_class.is_none() {
                claim.default_class.clone_from(&default_class);
            }
            // A claim that names its volume may come from a live cluster, whose quota has been lowered since.
            if !claim.is_admitted
                && claim.spec.volume_name.is_none()
                && let Err(excess) = put_to_quotas(kernel, &claim)
            {
                kernel.warn(Problem::new(format!("the claim {} is refused: {}", claim.name, excess.reason)));
                store(kernel, StorageObject::Claim(claim.name, None));
                continue;
            }
            self.settle(kernel, claim);
        }
        let free: Vec<Rc<Volume>> = kernel.cluster().storage().free().iter().cloned().collect();
        kernel.count_work(free.len() as u64);
        for volume in free {
            kernel.log_volume(|kernel| describe::view_of_free(kernel.cluster(), &volume));
        }
        kernel.attach_effects_to_last_event();
    }

    /// Stores a claim that has no volume, and gives it one unless it has to wait.
    pub(super) fn settle(&mut self, kernel: &mut Kernel, claim: Claim) {
        let claim = Claim { is_admitted: true, ..claim };
        let storage = kernel.cluster().storage();
        let mut work = WORK_PER_LOOKUP + storage.class_count() as u64;
        let volume = volume_without_a_pod(storage, &claim, &mut work).cloned();
        let class = storage.class_of(&claim).cloned();
        kernel.count_work(work);
        if let Some(volume) = volume {
            bind(kernel, claim, &volume);
            kernel.retry_blocked_jobs_later();
            return;
        }
        if let Some(class) = class {
            warn_of_guess(kernel, &class, &claim);
            let provisions_at_once = !class.waits && class.provisions() && claim.spec.volume_name.is_none();
            if provisions_at_once && let Some(affinity) = self.zones.choose_place(kernel, &class, &claim) {
                provision(kernel, claim, &class, affinity);
                kernel.retry_blocked_jobs_later();
                return;
            }
            self.awaits_nodes |= provisions_at_once && kernel.cluster().node_count() == 0;
        }
        kernel.log_volume(|kernel| describe::view(kernel.cluster(), &claim));
        store(kernel, StorageObject::claim(claim));
    }
}

pub(super) fn put_to_quotas(kernel: &mut Kernel, claim: &Claim) -> Result<(), Excess> {
    let mut quotas = StorageQuotas::of(kernel.cluster(), claim.namespace());
    kernel.count_work(quotas.work);
    quotas.admit(claim)
}

/// Returns the volume that a claim gets whatever its pods need, if there is one.
fn volume_without_a_pod<'a>(storage: &'a Storage, claim: &'a Claim, work: &mut u64) -> Option<&'a Rc<Volume>> {
    if let Some(name) = &claim.spec.volume_name {
        let volume = storage.volume(name).filter(|volume| !volume.is_released)?;
        // A volume and a claim that name each other are bound with no further check.
        let is_match = match &volume.claim {
            Some(owner) => *owner == claim.name,
            None => volume.class == claim.class_name() && volume.can_hold(&claim.spec),
        };
        return is_match.then_some(volume);
    }
    let reserved = storage
        .reserved_for(&claim.name)
        .find(|volume| volume.can_hold(&claim.spec));
    if reserved.is_some() || storage.waiting_class_of(claim).is_some() {
        return reserved;
    }
    storage.free().best_anywhere(claim, work)
}

/// Binds a claim to a volume that a manifest describes.
pub(super) fn bind(kernel: &mut Kernel, claim: Claim, volume: &Volume) {
    if volume.is_free() {
        kernel.log_volume_removed(|| describe::name_of_free(volume));
    }
    let name = claim.name.clone();
    store_bound(kernel, claim, volume.clone());
    kernel.log_note(|kernel| {
        let place = describe::reach(kernel.cluster(), volume).describe();
        format!("The claim {name} is bound to the volume {}, which is {place}.", volume.name)
    });
}

/// Makes a volume for a claim, within reach of the nodes that `affinity` admits.
pub(super) fn provision(kernel: &mut Kernel, claim: Claim, class: &Class, affinity: Vec<Requirements>) {
    let volume = Volume {
        // No manifest can have this name, since it has a slash.
        name: format!("made-for/{}", claim.name),
        class: claim.class_name().into(),
        bytes: claim.spec.bytes,
        modes: claim.spec.modes.clone(),
        is_block: claim.spec.is_block,
        labels: Labels::new(),
        affinity,
        driver: class.provisions().then(|| class.driver().into()),
        reclaim: class.reclaim,
        claim: None,
        is_released: false,
        is_provisioned: true,
    };
    kernel.count_work(WORK_PER_CLAIM);
    let name = claim.name.clone();
    store_bound(kernel, claim, volume.clone());
    kernel.log_note(|kernel| {
        format!(
            "A disk is made for the claim {name}, {}.",
            describe::reach(kernel.cluster(), &volume).describe()
        )
    });
}

pub(super) fn store_bound(kernel: &mut Kernel, claim: Claim, volume: Volume) {
    let claim = Claim { volume: Some(volume.name.clone()), ..claim };
    store(kernel, StorageObject::volume(Volume { claim: Some(claim.name.clone()), ..volume }));
    kernel.log_volume(|kernel| describe::view(kernel.cluster(), &claim));
    store(kernel, StorageObject::claim(claim));
}

/// Says once what is guessed about a class, if anything is.
fn warn_of_guess(kernel: &mut Kernel, class: &Class, claim: &Claim) {
    if !class.has_warned
        && let Some(guess) = describe::guess_about(class, claim)
    {
        kernel.warn(Problem::new(guess));
        store(kernel, StorageObject::class(Class { has_warned: true, ..class.clone() }));
    }
}
