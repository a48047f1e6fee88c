//! Remembers which groups of a deployment must wait for a promotion.
//!
//! That is settled when the deployment begins, and is kept in the cluster. So it holds even if every allocation is
//! lost afterwards, or if another controller takes over.

use crate::engine::cluster::Cluster;
use crate::model::{GroupId, StoreEdit, Table, TableEdit};

type CanaryPhases = Table<GroupId, CanaryPhase>;

/// The mark of a group that had an old version to replace when its job's deployment began.
#[derive(Clone, Debug)]
pub struct CanaryPhase;

impl CanaryPhase {
    /// Returns whether the group has the mark. It means nothing once the deployment is promoted or over.
    pub fn is_marked(cluster: &Cluster, group: GroupId) -> bool {
        cluster
            .store()
            .get::<CanaryPhases>()
            .is_some_and(|phases| phases.get(&group).is_some())
    }

    /// Returns the edit that gives a group the mark, or takes it away.
    pub fn edit(group: GroupId, is_marked: bool) -> StoreEdit {
        let edit = if is_marked {
            TableEdit::Put(group, Self)
        } else {
            TableEdit::Remove(group)
        };
        StoreEdit::new::<CanaryPhases>(edit)
    }
}
