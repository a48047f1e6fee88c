//! Finds the claims on a CSI volume. An allocation holds one on each of its volumes for as long as it is on a node.
//!
//! These claims are not stored, so they cannot fall out of step. An index says which groups to look through.

use super::{CsiAsk, GroupExtras, WantedVolume};
use crate::engine::cluster::{Cluster, Group};
use crate::model::{AllocId, GroupId, Millis, NodeId, StoreEdit, StoredState, Table};
use std::collections::BTreeSet;
use std::rc::Rc;

/// How often a server looks for claims that no client has released.
pub const CLAIM_COLLECTION_INTERVAL: Millis = Millis::seconds(300);

/// For each group with a sticky host volume, the nodes whose volume it has ever had, in order.
pub type StickyClaims = Table<GroupId, Rc<[NodeId]>>;

/// The writers that were lost with their nodes, and whose claims are not released yet, by [`WantedVolume::key`].
pub type LostClaims = Table<String, AllocId>;

/// An allocation's hold on a volume.
pub struct Claim<'a> {
    pub alloc: AllocId,
    pub ask: &'a CsiAsk,
}

/// Returns the claims on a volume, those of the earliest group first.
pub fn claims_on<'a>(cluster: &'a Cluster, volume: &'a WantedVolume) -> impl Iterator<Item = Claim<'a>> {
    let (stem, _) = split_index(&volume.id);
    let keys = (stem.to_owned(), GroupId(0))..=(stem.to_owned(), GroupId(u32::MAX));
    let users = cluster.store().get::<VolumeUsers>().map(|users| users.0.range(keys));
    let groups = users.into_iter().flatten().map(|(_, group)| cluster.group(*group));
    groups
        .flat_map(|group| possible_holders(cluster, group, volume))
        .filter_map(|id| {
            let alloc = cluster.alloc(id);
            let mut asks = GroupExtras::csi_volumes_of(&alloc.spec).iter();
            let ask = asks.find(|ask| ask.volume(cluster, alloc.index).is_same_as(volume))?;
            Some(Claim { alloc: id, ask })
        })
}

/// Returns those of a group's allocations that may hold the volume. A large group is not gone through in vain.
fn possible_holders<'a>(
    cluster: &Cluster,
    group: &'a Group,
    volume: &WantedVolume,
) -> impl Iterator<Item = AllocId> + use<'a> {
    let index = split_index(&volume.id).1.unwrap_or(0);
    let mut asks = GroupExtras::csi_volumes_of(&group.spec).iter();
    let ask = asks.find(|ask| ask.volume(cluster, index).is_same_as(volume));
    let keys = match ask {
        Some(ask) if ask.per_alloc => (index, AllocId(0))..=(index, AllocId(u32::MAX)),
        _ => (0, AllocId(0))..=(u32::MAX, AllocId(u32::MAX)),
    };
    // The group may have dropped the volume, which only its earlier allocations can then have.
    let current = ask.map(|_| group.current.range(keys.clone()));
    let running = group.stale.range(keys).chain(current.into_iter().flatten());
    running.map(|(_, id)| *id).chain(group.stranded.iter().copied())
}

/// Splits `data[2]` into `data` and 2.
fn split_index(id: &str) -> (&str, Option<u32>) {
    let parts = id.strip_suffix(']').and_then(|rest| rest.rsplit_once('['));
    match parts.map(|(stem, digits)| (stem, digits.parse())) {
        Some((stem, Ok(index))) => (stem, Some(index)),
        _ => (id, None),
    }
}

/// Returns the edit that lists a group under its volumes.
pub(super) fn index_edit(asks: &[CsiAsk], group: GroupId) -> Option<StoreEdit> {
    let stem = |ask: &CsiAsk| {
        if ask.per_alloc {
            ask.source.clone()
        } else {
            split_index(&ask.source).0.into()
        }
    };
    let users = asks.iter().map(|ask| (stem(ask), group)).collect();
    (!asks.is_empty()).then(|| StoreEdit::new::<VolumeUsers>(UsersEdit { adds: true, users }))
}

/// Each volume's ID, without its index, with each group that has ever asked for it.
#[derive(Clone, Debug, Default)]
struct VolumeUsers(BTreeSet<(String, GroupId)>);

#[derive(Clone, Debug)]
struct UsersEdit {
    adds: bool,
    users: Vec<(String, GroupId)>,
}

impl StoredState for VolumeUsers {
    type Edit = UsersEdit;

    fn apply(&mut self, UsersEdit { adds, mut users }: UsersEdit) -> UsersEdit {
        users.retain(|user| if adds { self.0.insert(user.clone()) } else { self.0.remove(user) });
        UsersEdit { adds: !adds, users }
    }

    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
