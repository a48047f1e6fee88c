//! What Nomad keeps about an allocation that may outlast its node's silence. It is in the cluster's store, where the
//! controller reads it.

use crate::engine::cluster::{Change, Cluster};
use crate::engine::controller::Absence;
use crate::engine::kernel::Kernel;
use crate::model::{AllocId, Millis, NodeId, StoreEdit, Table, TableEdit};
use crate::systems::nomad::model::GroupExtras;

type Silences = Table<AllocId, Silence>;

#[derive(Clone, Copy, Debug, Default)]
pub struct Silence {
    /// The final score with which the allocation was placed. An imported one has none.
    pub score: Option<f64>,
    /// When it last became unknown. The other fields are about that time.
    pub since: Millis,
    pub absence: Absence,
    pub replacement: Option<AllocId>,
}

impl Silence {
    pub fn of(cluster: &Cluster, id: AllocId) -> Self {
        let silences = cluster.store().get::<Silences>();
        silences.and_then(|silences| silences.get(&id)).copied().unwrap_or_default()
    }

    pub(super) fn edit(kernel: &mut Kernel, id: AllocId, edit: impl FnOnce(&mut Self)) {
        let mut silence = Self::of(kernel.cluster(), id);
        edit(&mut silence);
        kernel.commit(Change::Store(StoreEdit::new::<Silences>(TableEdit::Put(id, silence))));
    }
}

/// Returns whether a node that has failed counts as disconnected rather than down. It does for as long as any
/// allocation there has `lost_after`.
pub fn is_disconnected(cluster: &Cluster, node: NodeId) -> bool {
    let mut allocs = cluster.node(node).allocs.iter().map(|id| cluster.alloc(*id));
    allocs.any(|alloc| GroupExtras::disconnect_of(&alloc.spec).lost_after > Millis(0))
}
