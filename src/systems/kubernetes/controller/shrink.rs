//! Which pods a ReplicaSet removes when it has too many.

use crate::engine::cluster::Cluster;
use crate::model::{AllocId, Millis};
use crate::random::Rng;
use crate::record::Picked;
use crate::systems::kubernetes::model::Workload;
use std::cmp::Reverse;

/// The lowest goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    ready: bool,
    /// The pods of its Deployment on its node, of any version. Other kinds of workload do not count them.
    crowd: Reverse<u32>,
    /// Ages count as equal within a power of two, in nanoseconds.
    age: Option<u32>,
}

impl Rank {
    fn of(cluster: &Cluster, id: AllocId, now: Millis) -> Self {
        let alloc = cluster.alloc(id);
        let workload = super::workload(cluster.job(alloc.job).spec.kind, &alloc.spec);
        let counts_crowds = matches!(workload, Workload::Deployment { .. });
        Self {
            ready: alloc.healthy,
            crowd: Reverse(if counts_crowds {
                cluster.node(alloc.node).count(alloc.group)
            } else {
                0
            }),
            age: (now.0 - alloc.started.0).saturating_mul(1_000_000).checked_ilog2(),
        }
    }

    /// What puts it ahead of one that stays.
    fn ahead_of(self, other: Self) -> Picked {
        match () {
            () if self.ready != other.ready => Picked::NotReady,
            () if self.crowd != other.crowd => Picked::Crowded(self.crowd.0),
            () if self.age != other.age && self.crowd.0 == 0 => Picked::Newer,
            () if self.age != other.age => Picked::Younger,
            () => Picked::Chance(self.crowd.0),
        }
    }
}

/// The `surplus` pods that go, each with why, unless there was no choice. All are ranked once, before any goes.
pub(super) fn pick(
    cluster: &Cluster,
    pods: &[AllocId],
    surplus: usize,
    now: Millis,
    rng: &mut Rng,
) -> Vec<(AllocId, Option<Picked>)> {
    if surplus >= pods.len() {
        return pods.iter().map(|id| (*id, None)).collect();
    }
    let mut ranked: Vec<(Rank, AllocId)> = pods.iter().map(|id| (Rank::of(cluster, *id, now), *id)).collect();
    ranked.sort_unstable_by_key(|(rank, id)| (*rank, Reverse(*id)));
    let node = |id: AllocId| cluster.alloc(id).node;

    // The real order among equals is that of their UIDs. It matters only where the cut falls among several nodes.
    let (cut, at_cut) = ranked[surplus];
    let (first, end) = (ranked.partition_point(|it| it.0 < cut), ranked.partition_point(|it| it.0 <= cut));
    if ranked[first..end].iter().any(|(_, id)| node(*id) != node(at_cut)) {
        (first..surplus).for_each(|at| ranked.swap(at, at + rng.below((end - at) as u32) as usize));
    }
    let (going, staying) = ranked.split_at(surplus);
    let elsewhere = staying.iter().find(|(_, id)| node(*id) != node(staying[0].1));
    let why = |(rank, id): (Rank, AllocId)| {
        let rival = if rank == cut && node(id) == node(staying[0].1) {
            elsewhere
        } else {
            staying.first()
        };
        (id, rival.map(|(other, _)| rank.ahead_of(*other)))
    };
    going.iter().copied().map(why).collect()
}
