//! All the storage of a cluster, as it lives in the cluster's store.

use super::free::FreeVolumes;
use super::{Claim, ClaimOwner, Class, Lifetime, NodeDriver, Volume};
use crate::engine::cluster::Cluster;
use crate::model::{AllocId, GroupId, StoreEdit, StoredState};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// The claims, volumes, classes and attach limits, each by its name.
#[derive(Clone, Debug, Default)]
pub struct Storage {
    claims: BTreeMap<String, Rc<Claim>>,
    volumes: BTreeMap<String, Rc<Volume>>,
    classes: BTreeMap<String, Rc<Class>>,
    /// By the name of the node.
    drivers: BTreeMap<String, Rc<Vec<NodeDriver>>>,
    /// A manifest has brought an object since the claims were last gone through.
    has_news: bool,
    /// The last pod whose claims have been mounted.
    last_mounted: Option<AllocId>,

    // The fields below are indexes of those above.
    unbound: BTreeSet<String>,
    owned: BTreeSet<(ClaimOwner, String)>,
    /// Pairs of a claim and a volume that a manifest has described, and that is bound to it or reserved for it.
    reserved: BTreeSet<(String, String)>,
    free: FreeVolumes,
}

/// A kind and a name, and what is stored under them. `None` means that there is no such object.
#[derive(Clone, Debug, PartialEq)]
pub enum StorageObject {
    Claim(String, Option<Rc<Claim>>),
    Volume(String, Option<Rc<Volume>>),
    Class(String, Option<Rc<Class>>),
    Drivers(String, Option<Rc<Vec<NodeDriver>>>),
}

impl StorageObject {
    pub fn claim(claim: Claim) -> Self {
        Self::Claim(claim.name.clone(), Some(claim.into()))
    }

    pub fn volume(volume: Volume) -> Self {
        Self::Volume(volume.name.clone(), Some(volume.into()))
    }

    pub fn class(class: Class) -> Self {
        Self::Class(class.name.clone(), Some(class.into()))
    }

    /// Returns the edit with which a manifest applies the object. What is bound stays bound.
    pub fn applied(self) -> StoreEdit {
        StoreEdit::new::<Storage>(StorageEdit::Apply(self))
    }

    /// Returns the edit that stores the object just as it is.
    pub fn stored(self) -> StoreEdit {
        StoreEdit::new::<Storage>(StorageEdit::Put { object: self, has_news: None })
    }
}

#[derive(Clone, Debug)]
pub enum StorageEdit {
    Apply(StorageObject),
    /// In the reverse of an `Apply`, `has_news` is the value to put back.
    Put {
        object: StorageObject,
        has_news: Option<bool>,
    },
    HasNews(bool),
    LastMounted(Option<AllocId>),
}

impl Cluster {
    pub fn storage(&self) -> &Storage {
        const EMPTY: &Storage = &Storage {
            claims: BTreeMap::new(),
            volumes: BTreeMap::new(),
            classes: BTreeMap::new(),
            drivers: BTreeMap::new(),
            has_news: false,
            last_mounted: None,
            unbound: BTreeSet::new(),
            owned: BTreeSet::new(),
            reserved: BTreeSet::new(),
            free: FreeVolumes::EMPTY,
        };
        self.store().get().unwrap_or(EMPTY)
    }
}

impl Storage {
    pub fn claim(&self, name: &str) -> Option<&Rc<Claim>> {
        self.claims.get(name)
    }

    pub fn claims(&self) -> impl Iterator<Item = &Rc<Claim>> {
        self.claims.values()
    }

    pub fn volume(&self, name: &str) -> Option<&Rc<Volume>> {
        self.volumes.get(name)
    }

    /// Returns the volume that a claim is bound to.
    pub fn volume_of(&self, claim: &Claim) -> Option<&Rc<Volume>> {
        self.volume(claim.volume.as_ref()?)
    }

    /// Returns the claim's class, if that exists. An assumed class serves every claim but one that asks for any volume
    /// of no class.
    pub fn class_of(&self, claim: &Claim) -> Option<&Rc<Class>> {
        let refuses_classes = claim.spec.class.as_deref() == Some("") && claim.spec.volume_name.is_none();
        let assumed = || self.classes.get("").filter(|_| !refuses_classes);
        match claim.class_name() {
            "" => assumed(),
            name => self.classes.get(name).or_else(assumed),
        }
    }

    /// Returns the class of a claim that is bound only once a pod of it has a node.
    pub fn waiting_class_of(&self, claim: &Claim) -> Option<&Rc<Class>> {
        // Where the class is only assumed, so is any volume that a claim names.
        self.class_of(claim)
            .filter(|class| class.waits && (claim.spec.volume_name.is_none() || class.name.is_empty()))
    }

    /// Returns the name of the newest default class. Of those that came together, it is the first by name.
    pub fn default_class(&self) -> Option<String> {
        let defaults = self.classes.values().rev().filter(|class| class.is_default);
        defaults.max_by_key(|class| class.arrival).map(|class| class.name.clone())
    }

    pub fn assumes_claims(&self) -> bool {
        self.classes.get("").is_some_and(|class| class.assumes_claims)
    }

    pub fn class_count(&self) -> usize {
        self.classes.len()
    }

    /// Returns the drivers that have a limit on the node of this name.
    pub fn drivers_on(&self, node: &str) -> &[NodeDriver] {
        self.drivers.get(node).map_or(&[], |drivers| drivers)
    }

    pub fn has_attach_limits(&self) -> bool {
        !self.drivers.is_empty()
    }

    pub fn free(&self) -> &FreeVolumes {
        &self.free
    }

    /// Returns the claims that have no volume, in order of name.
    pub fn unbound_claims(&self) -> impl Iterator<Item = &Rc<Claim>> {
        self.unbound.iter().filter_map(|name| self.claim(name))
    }

    /// Returns the volumes whose `claimRef` names the claim.
    pub fn reserved_for<'a>(&'a self, claim: &'a str) -> impl Iterator<Item = &'a Rc<Volume>> {
        let pairs = self.reserved.range((claim.to_owned(), String::new())..);
        let own = pairs.take_while(move |(owner, _)| owner == claim);
        own.filter_map(|(_, volume)| self.volume(volume))
    }

    /// Returns the claims of this lifetime that have been made for a group's pods, from this index up.
    pub fn claims_made_for(&self, group: GroupId, lifetime: Lifetime, index: u32) -> Vec<Rc<Claim>> {
        let pairs = self.owned.range((ClaimOwner { group, lifetime, index }, String::new())..);
        let own = pairs.take_while(|(owner, _)| owner.group == group && owner.lifetime == lifetime);
        own.filter_map(|(_, name)| self.claim(name)).cloned().collect()
    }

    pub fn has_made_claims(&self) -> bool {
        !self.owned.is_empty()
    }

    /// Returns whether a manifest has brought an object since [`Storage::news_read`].
    pub fn has_news(&self) -> bool {
        self.has_news
    }

    pub fn news_read() -> StoreEdit {
        StoreEdit::new::<Self>(StorageEdit::HasNews(false))
    }

    /// Returns whether [`Storage::mounted`] has been applied for this pod, or for a later one.
    pub fn is_mounted(&self, pod: AllocId) -> bool {
        self.last_mounted >= Some(pod)
    }

    pub fn mounted(pod: AllocId) -> StoreEdit {
        StoreEdit::new::<Self>(StorageEdit::LastMounted(Some(pod)))
    }

    /// Returns the object with all that the cluster has added to the one of its name.
    fn merged(&self, object: StorageObject) -> StorageObject {
        let merged = match &object {
            StorageObject::Claim(name, Some(new)) => self
                .claim(name)
                .map(|old| StorageObject::claim(Claim { spec: new.spec.clone(), ..Claim::clone(old) })),
            StorageObject::Volume(name, Some(new)) => self.volume(name).map(|old| {
                let claim = old.claim.clone().or_else(|| new.claim.clone());
                StorageObject::volume(Volume { claim, is_released: old.is_released, ..Volume::clone(new) })
            }),
            StorageObject::Class(name, Some(new)) => self.classes.get(name).map(|old| {
                StorageObject::class(Class { arrival: old.arrival, has_warned: old.has_warned, ..Class::clone(new) })
            }),
            _ => None,
        };
        merged.unwrap_or(object)
    }

    /// Stores an object, and returns the one that was there.
    fn swap(&mut self, object: StorageObject) -> StorageObject {
        match object {
            StorageObject::Claim(name, new) => {
                let old = swap_named(&mut self.claims, &name, new.clone());
                for claim in old.iter().chain(&new) {
                    self.toggle_claim(claim);
                }
                StorageObject::Claim(name, old)
            }
            StorageObject::Volume(name, new) => {
                let old = swap_named(&mut self.volumes, &name, new.clone());
                for volume in old.iter().chain(&new) {
                    self.toggle_volume(volume);
                }
                StorageObject::Volume(name, old)
            }
            StorageObject::Class(name, new) => {
                let old = swap_named(&mut self.classes, &name, new);
                StorageObject::Class(name, old)
            }
            StorageObject::Drivers(name, new) => {
                let old = swap_named(&mut self.drivers, &name, new);
                StorageObject::Drivers(name, old)
            }
        }
    }

    /// Takes a claim out of the indexes if it is in them, and otherwise puts it in.
    fn toggle_claim(&mut self, claim: &Claim) {
        if claim.volume.is_none() {
            toggle(&mut self.unbound, claim.name.clone());
        }
        if let Some(owner) = claim.owner {
            toggle(&mut self.owned, (owner, claim.name.clone()));
        }
    }

    /// Takes a volume out of the indexes if it is in them, and otherwise puts it in.
    fn toggle_volume(&mut self, volume: &Rc<Volume>) {
        if volume.is_released || volume.is_provisioned {
            return;
        }
        match &volume.claim {
            Some(claim) => toggle(&mut self.reserved, (claim.clone(), volume.name.clone())),
            None => self.free.toggle(volume),
        }
    }
}

impl StoredState for Storage {
    type Edit = StorageEdit;

    fn apply(&mut self, edit: StorageEdit) -> StorageEdit {
        use std::mem::replace;
        match edit {
            StorageEdit::Apply(object) => {
                let object = self.swap(self.merged(object));
                StorageEdit::Put { object, has_news: Some(replace(&mut self.has_news, true)) }
            }
            StorageEdit::Put { object, has_news } => StorageEdit::Put {
                object: self.swap(object),
                has_news: has_news.map(|has_news| replace(&mut self.has_news, has_news)),
            },
            StorageEdit::HasNews(has_news) => StorageEdit::HasNews(replace(&mut self.has_news, has_news)),
            StorageEdit::LastMounted(pod) => StorageEdit::LastMounted(replace(&mut self.last_mounted, pod)),
        }
    }

    fn is_empty(&self) -> bool {
        let has_objects = !self.claims.is_empty() || !self.volumes.is_empty() || !self.classes.is_empty();
        !has_objects && self.drivers.is_empty() && !self.has_news && self.last_mounted.is_none()
    }
}

fn swap_named<T>(by_name: &mut BTreeMap<String, Rc<T>>, name: &str, value: Option<Rc<T>>) -> Option<Rc<T>> {
    match value {
        Some(value) => by_name.insert(name.into(), value),
        None => by_name.remove(name),
    }
}

fn toggle<T: Ord>(set: &mut BTreeSet<T>, item: T) {
    if !set.remove(&item) {
        set.insert(item);
    }
}
