//! The arithmetic of a Deployment: how many pods each version's ReplicaSet should have next.

use super::Goal;
use crate::sorting::Sort;
use crate::systems::kubernetes::controller::pass::Template;
use crate::systems::kubernetes::model::Strategy;
use std::cmp::Reverse;

/// A Deployment notices its new pods turning ready one at a time. A large one notices them in this many batches, which
/// keeps the number of passes down.
const BATCHES: u32 = 100;

/// The pods of one version.
#[derive(Clone, Debug, Default)]
pub(super) struct ReplicaSet {
    pub version: u32,
    /// How many pods it should have. Those that do not run are pending.
    pub size: u32,
    pub running: u32,
    /// How many of the running pods are healthy.
    pub available: u32,
    /// Whether its pods are canaries.
    pub is_canary: bool,
    pub template: Option<Template>,
}

/// All the ReplicaSets of one Deployment.
#[derive(Clone, Debug, Default)]
pub struct ReplicaSets {
    /// The sets of the earlier versions, the oldest first.
    pub(super) old: Vec<ReplicaSet>,
    /// The set of the version that the Deployment has now.
    pub(super) new: ReplicaSet,
    /// The goal that the sizes were last set for.
    last_goal: Option<Goal>,
    /// How many of the new set's available pods the rollout has acted on.
    noticed_available: u32,
}

impl ReplicaSets {
    /// Returns every set, the oldest first.
    pub(super) fn all(&self) -> impl Iterator<Item = &ReplicaSet> {
        self.old.iter().chain([&self.new])
    }

    pub(super) fn all_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut ReplicaSet> {
        self.old.iter_mut().chain([&mut self.new])
    }

    /// Returns how many pods the old sets should have, together.
    pub(super) fn old_size(&self) -> u32 {
        self.old.iter().map(|set| set.size).sum()
    }

    /// Makes this version the new one. If it has had a ReplicaSet before, as in a rollback, that set is used again.
    pub(super) fn make_latest(&mut self, version: u32) {
        if self.new.version == version {
            return;
        }
        let latest = match self.old.iter().position(|set| set.version == version) {
            Some(position) => self.old.remove(position),
            None => ReplicaSet { version, ..ReplicaSet::default() },
        };
        let mut replaced = std::mem::replace(&mut self.new, latest);
        // Canaries that were never promoted do not become an old version. They just go.
        if replaced.is_canary {
            replaced.is_canary = false;
            replaced.size = 0;
        }
        let position = self.old.partition_point(|set| set.version < replaced.version);
        self.old.insert(position, replaced);
        self.noticed_available = self.new.size;
    }

    /// Applies a change of `replicas` that a rolling update would not bring about by itself. Returns whether `replicas`
    /// has changed.
    pub(super) fn rescale(&mut self, goal: Goal) -> bool {
        let Some(last_goal) = self.last_goal.replace(goal) else { return false };
        if last_goal.replicas == goal.replicas {
            return false;
        }
        let is_rolling = matches!(goal.strategy, Strategy::Rolling { .. }) && !self.new.is_canary;
        let new_set_is_enough = self.new.size == goal.replicas && self.new.available == goal.replicas;
        let mut active: Vec<&mut ReplicaSet> = self.all_mut().filter(|set| set.size > 0).collect();
        if active.len() == 1 && (is_rolling || goal.paused) {
            active[0].size = goal.replicas;
        } else if active.len() > 1 && is_rolling {
            if new_set_is_enough {
                self.empty_old_sets();
            } else {
                scale_in_proportion(&mut active, last_goal.max_pods(), goal.max_pods());
            }
        }
        true
    }

    /// Keeps the old versions at the full count, with this many canaries beside them. Returns whether a size changed.
    pub(super) fn hold_for_canaries(&mut self, goal: Goal, canaries: u32) -> bool {
        let before = self.sizes();
        let mut left = goal.replicas;
        for set in &mut self.old {
            set.size = set.size.min(left);
            left -= set.size;
        }
        if let Some(newest) = self.old.iter_mut().rfind(|set| set.size > 0) {
            newest.size += left;
        }
        self.new.size = canaries;
        self.new.is_canary = true;
        before != self.sizes()
    }

    /// Makes the next move toward the goal, and returns whether there was one.
    pub(super) fn advance(&mut self, goal: Goal) -> bool {
        self.new.is_canary = false;
        if goal.paused {
            return false;
        }
        let before = self.sizes();
        match goal.strategy {
            Strategy::Rolling { .. } => self.roll(goal),
            Strategy::Recreate if self.old_size() > 0 => self.empty_old_sets(),
            Strategy::Recreate => self.new.size = goal.replicas,
            Strategy::OnDelete => self.keep_count(goal.replicas),
        }
        before != self.sizes()
    }

    /// Returns the size of the old sets together, and that of the new set.
    fn sizes(&self) -> (u32, u32) {
        (self.old_size(), self.new.size)
    }

    fn empty_old_sets(&mut self) {
        for set in &mut self.old {
            set.size = 0;
        }
    }

    /// Keeps the total at `replicas` without replacing any pod. A shortfall is made up with the new version.
    fn keep_count(&mut self, replicas: u32) {
        let total = self.old_size() + self.new.size;
        self.new.size += replicas.saturating_sub(total);
        let mut surplus = total.saturating_sub(replicas);
        // Pending pods go first, then those that are not available, and then the rest. Each round starts with the
        // newest version.
        let rounds: [fn(&ReplicaSet) -> u32; 3] = [|set| set.running, |set| set.available, |_| 0];
        for pods_to_keep in rounds {
            for set in self.all_mut().rev() {
                surplus -= set.shrink_toward(pods_to_keep(set), surplus);
            }
        }
    }

    /// Makes one move of a rolling update. It grows the new set if there is room, and otherwise shrinks the old sets.
    fn roll(&mut self, goal: Goal) {
        let room = goal.max_pods().saturating_sub(self.old_size() + self.new.size);
        let size = goal.replicas.min(self.new.size.saturating_add(room));
        if self.new.size != size {
            self.new.size = size;
            return;
        }
        // Here pods turn ready together, while on a real cluster they do so one by one. So they are noticed one by one,
        // and each placement sees the old pods that it would really see. Once all are ready, no placement is left.
        let available = self.new.available.min(size);
        self.noticed_available = if available == goal.replicas {
            available
        } else {
            self.noticed_available.min(available)
        };
        while !self.shrink_old_sets(goal) && self.noticed_available < available {
            self.noticed_available = available.min(self.noticed_available + goal.replicas.div_ceil(BATCHES));
        }
    }

    /// Shrinks the old sets as far as `maxUnavailable` allows, the oldest first. Returns whether any of them shrank.
    fn shrink_old_sets(&mut self, goal: Goal) -> bool {
        let size_before = self.old_size();
        let mut may_go = (size_before + self.noticed_available).saturating_sub(goal.min_available());
        if may_go == 0 {
            return false;
        }
        // The pods that are not available go first, since that costs no availability.
        for set in &mut self.old {
            may_go -= set.shrink_toward(set.available, may_go);
        }
        let old_available: u32 = self.old.iter().map(|set| set.available.min(set.size)).sum();
        let mut spare = (old_available + self.noticed_available).saturating_sub(goal.min_available());
        for set in &mut self.old {
            spare -= set.shrink_toward(0, spare);
        }
        self.old_size() < size_before
    }
}

impl ReplicaSet {
    /// Shrinks the set toward a size by at most `limit` pods, and returns by how many it shrank.
    pub(super) fn shrink_toward(&mut self, size: u32, limit: u32) -> u32 {
        let removed = self.size.saturating_sub(size).min(limit);
        self.size -= removed;
        removed
    }
}

/// Scales each set by the factor by which the most pods allowed has changed, so that the sets add up to the new limit.
fn scale_in_proportion(sets: &mut [&mut ReplicaSet], old_max_pods: u32, max_pods: u32) {
    let total: i64 = sets.iter().map(|set| i64::from(set.size)).sum();
    let change = i64::from(max_pods) - total;
    // The largest set comes first. Of equal ones, the newest gains first, and the oldest loses first.
    sets.stable_sort_by_key(|set| (Reverse(set.size), i64::from(set.version) * -change.signum()));
    let mut sizes = Vec::new();
    let mut left = change;
    for set in sets.iter() {
        let scaled = libm::round(f64::from(set.size) * f64::from(max_pods) / f64::from(old_max_pods.max(1))) as i64;
        let fair_share = scaled - i64::from(set.size);
        let share = if left == 0 {
            0
        } else if change > 0 {
            fair_share.min(left)
        } else {
            fair_share.max(left)
        };
        sizes.push(i64::from(set.size) + share);
        left -= share;
    }
    // The largest set takes whatever rounding has left over.
    sizes[0] += left;
    for (set, size) in sets.iter_mut().zip(sizes) {
        set.size = size.max(0) as u32;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::systems::kubernetes::model::Share::Count;

    fn goal(replicas: u32, strategy: Strategy) -> Goal {
        Goal { replicas, strategy, paused: false }
    }

    fn rolling(surge: u32, unavailable: u32) -> Strategy {
        Strategy::Rolling { surge: Count(surge), unavailable: Count(unavailable) }
    }

    /// Rolls ten available pods toward a version whose pods never turn ready.
    fn stuck_rollout(goal: Goal) -> ReplicaSets {
        let mut sets = ReplicaSets::default();
        sets.make_latest(1);
        sets.rescale(goal);
        sets.new = ReplicaSet { version: 1, size: 10, running: 10, available: 10, ..ReplicaSet::default() };
        sets.make_latest(2);
        while sets.advance(goal) {}
        sets
    }

    #[test]
    fn where_a_rollout_of_ten_pods_sticks_if_no_new_pod_turns_ready() {
        let cases = [
            (
                "maxUnavailable old pods go, and the total reaches replicas + maxSurge",
                goal(10, rolling(3, 2)),
                (8, 5),
            ),
            ("with no maxUnavailable, every old pod stays", goal(10, rolling(3, 0)), (10, 3)),
            (
                "with no maxSurge, the new pods only take the place of old ones",
                goal(10, rolling(0, 2)),
                (8, 2),
            ),
            ("Recreate removes every old pod all the same", goal(10, Strategy::Recreate), (0, 10)),
            ("OnDelete replaces no pod", goal(10, Strategy::OnDelete), (10, 0)),
            ("a paused Deployment does not begin", Goal { paused: true, ..goal(10, rolling(3, 2)) }, (10, 0)),
        ];
        for (rule, goal, old_and_new) in cases {
            assert_eq!(stuck_rollout(goal).sizes(), old_and_new, "{rule}");
        }
    }

    #[test]
    fn a_stuck_rollout_of_eight_old_and_five_new_pods_is_scaled_in_proportion() {
        let cases = [
            ("from 13 pods to 18, 8 × 18/13 rounds to 11 and 5 × 18/13 to 7", 15, (11, 7)),
            ("from 13 pods to 8, 8 × 8/13 rounds to 5 and 5 × 8/13 to 3", 5, (5, 3)),
            ("no replicas leave no surge either", 0, (0, 0)),
        ];
        for (rule, replicas, old_and_new) in cases {
            let mut sets = stuck_rollout(goal(10, rolling(3, 2)));
            assert!(sets.rescale(goal(replicas, rolling(3, 2))), "{rule}");
            assert_eq!(sets.sizes(), old_and_new, "{rule}");
        }
    }
}
