//! Decides, when a silent node comes back, whether each of its unknown allocations or its replacement goes on.

use super::silence::Silence;
use crate::engine::cluster::{AllocStatus, Cluster};
use crate::engine::kernel::Kernel;
use crate::model::{AllocId, NodeStatus};
use crate::record::{StopReason, decimal};
use crate::systems::nomad::model::{GroupExtras, Reconcile};

/// Has each of these allocations, whose nodes are back, run again or stop.
pub(super) fn reconnect(kernel: &mut Kernel, back: &[AllocId]) {
    // All are judged before any stops, since a stop cuts a chain of replacements.
    let stops: Vec<(AllocId, String)> = back.iter().flat_map(|id| losers(kernel.cluster(), *id)).collect();
    for (id, reason) in stops {
        if kernel.cluster().alloc(id).is_present() {
            kernel.stop_alloc(id, AllocStatus::Stopped, StopReason::System(reason.into()));
        }
    }
    for &id in back {
        if kernel.cluster().alloc(id).is_present() {
            kernel.resume_alloc(id);
        }
    }
}

/// Returns the allocations that stop because this one is back, each with the reason. It may be among them itself.
fn losers(cluster: &Cluster, id: AllocId) -> Vec<(AllocId, String)> {
    let alloc = cluster.alloc(id);
    let job = cluster.job(alloc.job);
    if job.spec.kind.on_every_node() {
        return Vec::new();
    }
    if alloc.revision != job.revision {
        return vec![(id, "its node is back, but it runs an older version than its job".into())];
    }
    // A replacement may have gone silent and been replaced in its turn. Nomad loses the trail at one that has stopped.
    let next = |id: AllocId| {
        Silence::of(cluster, id)
            .replacement
            .filter(|next| cluster.alloc(*next).is_present())
    };
    let replacements = std::iter::successors(next(id), |id| next(*id));
    replacements.map(|replacement| loser(cluster, id, replacement)).collect()
}

fn loser(cluster: &Cluster, original: AllocId, replacement: AllocId) -> (AllocId, String) {
    let group = cluster.group(cluster.alloc(original).group);
    let reconcile = GroupExtras::disconnect_of(&group.spec).reconcile;
    let rule = format!("`reconcile` is `{}`", reconcile.spelling());
    let (keeps_original, why) = match reconcile {
        Reconcile::KeepOriginal | Reconcile::LongestRunning => (true, rule),
        Reconcile::KeepReplacement => (false, rule),
        Reconcile::BestScore => compare_scores(cluster, original, replacement),
    };
    let node_of = |id: AllocId| cluster.name(cluster.alloc(id).node);
    if keeps_original {
        (replacement, format!("the one that it replaced is back on {}, and {why}", node_of(original)))
    } else {
        (
            original,
            format!("its node is back, but its replacement on {} stays: {why}", node_of(replacement)),
        )
    }
}

/// Returns whether `best_score` keeps the original, and why. A tie keeps it, and so does a replacement that is unknown.
fn compare_scores(cluster: &Cluster, original: AllocId, replacement: AllocId) -> (bool, String) {
    let replacement_node = cluster.node(cluster.alloc(replacement).node);
    if replacement_node.status == NodeStatus::Down {
        return (true, "this one's own node is silent".into());
    }
    let scores = Silence::of(cluster, original)
        .score
        .zip(Silence::of(cluster, replacement).score);
    match scores {
        None => (
            true,
            "`best_score` is taken to favour it, though the scores of their placements are not known".into(),
        ),
        Some((old, new)) if new > old => {
            (false, format!("it was placed with a better score, {} to {}", decimal(new), decimal(old)))
        }
        Some((old, new)) => (true, format!("was placed with no worse a score, {} to {}", decimal(old), decimal(new))),
    }
}
