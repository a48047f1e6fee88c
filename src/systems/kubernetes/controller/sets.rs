//! The arithmetic of a Deployment: how many pods each version's ReplicaSet should have next.

use crate::systems::kubernetes::model::Strategy;
use std::cmp::Reverse;

/// A Deployment notices its new pods turning ready one at a time or, if it is large, in this many batches.
const BATCHES: u32 = 100;

#[derive(Clone, Copy, Debug)]
pub struct Goal {
    pub replicas: u32,
    pub strategy: Strategy,
    pub paused: bool,
}

impl Goal {
    /// How many pods there may be beyond `replicas`, and how many may be missing. One is at least 1.
    pub fn slack(self) -> (u32, u32) {
        let Strategy::Rolling { surge, unavailable } = self.strategy else {
            return (0, 0);
        };
        match (surge.rounded_up(self.replicas), unavailable.rounded_down(self.replicas)) {
            (0, 0) => (0, self.replicas.min(1)),
            (surge, unavailable) => (surge, unavailable.min(self.replicas)),
        }
    }

    fn ceiling(self) -> u32 {
        if self.replicas == 0 {
            0
        } else {
            self.replicas.saturating_add(self.slack().0)
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Set<T> {
    pub version: u32,
    /// How many pods it should have.
    pub size: u32,
    pub running: u32,
    pub available: u32,
    /// Its pods are canaries.
    pub on_trial: bool,
    pub template: T,
}

#[derive(Clone, Debug, Default)]
pub struct Sets<T = Option<std::rc::Rc<crate::model::GroupSpec>>> {
    /// Oldest first.
    pub old: Vec<Set<T>>,
    pub new: Set<T>,
    /// The `replicas` that the sizes were last set for, and the most pods that it allowed.
    sized_for: Option<(u32, u32)>,
    /// How many of the new set's available pods have been acted on.
    noticed: u32,
}

impl<T: Default> Sets<T> {
    /// Makes this version the new one. If it has had a ReplicaSet before, that is used again.
    pub fn aim_at(&mut self, version: u32) {
        if self.new.version != version {
            let known = self
                .old
                .iter()
                .position(|set| set.version == version)
                .map(|at| self.old.remove(at));
            let mut former = std::mem::replace(&mut self.new, known.unwrap_or(Set { version, ..Set::default() }));
            if std::mem::take(&mut former.on_trial) {
                former.size = 0;
            }
            self.old
                .insert(self.old.partition_point(|set| set.version < former.version), former);
            self.noticed = self.new.size;
        }
    }

    pub fn old_size(&self) -> u32 {
        self.old.iter().map(|set| set.size).sum()
    }

    fn sizes(&self) -> (u32, u32) {
        (self.old_size(), self.new.size)
    }

    /// Takes in a change of `replicas` that a rolling update would not bring about by itself. Says whether there was one.
    pub fn rescale(&mut self, goal: Goal) -> bool {
        let before = self.sized_for.replace((goal.replicas, goal.ceiling()));
        let Some((_, ceiling)) = before.filter(|(replicas, _)| *replicas != goal.replicas) else {
            return false;
        };
        let saturated = self.new.size == goal.replicas && self.new.available == goal.replicas;
        let rolling = matches!(goal.strategy, Strategy::Rolling { .. }) && !self.new.on_trial;
        let total = i64::from(self.old_size() + self.new.size);
        let mut active: Vec<&mut Set<T>> = self
            .old
            .iter_mut()
            .chain([&mut self.new])
            .filter(|set| set.size > 0)
            .collect();
        match &mut active[..] {
            [only] if rolling || goal.paused => only.size = goal.replicas,
            [_, _, ..] if rolling && saturated => self.old.iter_mut().for_each(|set| set.size = 0),
            [_, _, ..] if rolling => share_out(&mut active, i64::from(goal.ceiling()) - total, ceiling, goal.ceiling()),
            _ => {}
        }
        true
    }

    /// Keeps the old version whole, with so many canaries beside it. Says whether a size changed.
    pub fn hold(&mut self, goal: Goal, canaries: u32) -> bool {
        let before = self.sizes();
        let mut left = goal.replicas;
        for set in &mut self.old {
            set.size = set.size.min(left);
            left -= set.size;
        }
        if let Some(newest) = self.old.iter_mut().rfind(|set| set.size > 0) {
            newest.size += left;
        }
        (self.new.size, self.new.on_trial) = (canaries, true);
        before != self.sizes()
    }

    /// Makes the next move toward the goal, and says whether there was one.
    pub fn advance(&mut self, goal: Goal) -> bool {
        let before = self.sizes();
        self.new.on_trial = false;
        match goal.strategy {
            _ if goal.paused => {}
            Strategy::Rolling { .. } => self.roll(goal),
            Strategy::Recreate if before.0 > 0 => self.old.iter_mut().for_each(|set| set.size = 0),
            Strategy::Recreate => self.new.size = goal.replicas,
            Strategy::OnDelete => self.keep_count(goal.replicas),
        }
        before != self.sizes()
    }

    /// Makes up a shortfall with the new version. A surplus is cut from the pending pods, then from those that are
    /// not available, then from the rest, each time from the newest version down.
    fn keep_count(&mut self, replicas: u32) {
        let total = self.old_size() + self.new.size;
        self.new.size += replicas.saturating_sub(total);
        let mut surplus = total.saturating_sub(replicas);
        let floors: [fn(&Set<T>) -> u32; 3] = [|set| set.running, |set| set.available, |_| 0];
        for floor in floors {
            for set in self.old.iter_mut().chain([&mut self.new]).rev() {
                let cut = set.size.saturating_sub(floor(set)).min(surplus);
                set.size -= cut;
                surplus -= cut;
            }
        }
    }

    fn roll(&mut self, goal: Goal) {
        let room = goal.ceiling().saturating_sub(self.old_size() + self.new.size);
        let size = goal.replicas.min(self.new.size.saturating_add(room));
        if std::mem::replace(&mut self.new.size, size) != size {
            return;
        }
        // Once every new pod is ready, no placement is left to see the order in which the old ones go.
        let available = self.new.available.min(size);
        self.noticed = if available == goal.replicas {
            available
        } else {
            self.noticed.min(available)
        };
        while !self.retire(goal) && self.noticed < available {
            self.noticed = available.min(self.noticed + goal.replicas.div_ceil(BATCHES));
        }
    }

    /// Shrinks the old sets, oldest first: by their pods that are not available, and then by as many as can be spared.
    fn retire(&mut self, goal: Goal) -> bool {
        let (before, floor) = (self.old_size(), goal.replicas - goal.slack().1);
        let mut may_go = (before + self.noticed).saturating_sub(floor);
        if may_go == 0 {
            return false;
        }
        for set in &mut self.old {
            let cut = set.size.saturating_sub(set.available).min(may_go);
            (set.size, may_go) = (set.size - cut, may_go - cut);
        }
        let available: u32 = self.old.iter().map(|set| set.available.min(set.size)).sum();
        let mut spare = (available + self.noticed).saturating_sub(floor);
        for set in &mut self.old {
            let cut = set.size.min(spare);
            (set.size, spare) = (set.size - cut, spare - cut);
        }
        self.old_size() < before
    }
}

/// Shares a change among the sets as the ceiling has changed, from the largest down. The largest takes the rest.
fn share_out<T>(sets: &mut [&mut Set<T>], change: i64, old_ceiling: u32, ceiling: u32) {
    sets.sort_by_key(|set| (Reverse(set.size), i64::from(set.version) * -change.signum()));
    let (mut sizes, mut left) = (Vec::new(), change);
    for set in sets.iter() {
        let size = i64::from(set.size);
        let fair = libm::round(size as f64 * f64::from(ceiling) / f64::from(old_ceiling.max(1))) as i64 - size;
        let given = match change > 0 {
            _ if left == 0 => 0,
            true => fair.min(left),
            false => fair.max(left),
        };
        sizes.push(size + given);
        left -= given;
    }
    sizes[0] += left;
    sets.iter_mut()
        .zip(sizes)
        .for_each(|(set, size)| set.size = size.max(0) as u32);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::systems::kubernetes::model::Share::Count;

    fn goal(replicas: u32, strategy: Strategy) -> Goal {
        Goal { replicas, strategy, paused: false }
    }

    #[test]
    fn surge_rounds_up_and_unavailable_down_but_not_both_to_zero() {
        assert_eq!(
            [1, 3, 4, 5].map(|replicas| goal(replicas, Strategy::QUARTERS).slack()),
            [(1, 0), (1, 0), (1, 1), (2, 1)]
        );
        let timid = Strategy::Rolling {
            surge: Count(0),
            unavailable: crate::systems::kubernetes::model::Share::Percent(10),
        };
        assert_eq!(goal(5, timid).slack(), (0, 1));
    }

    #[test]
    fn a_stuck_rollout_is_scaled_in_proportion() {
        let strategy = Strategy::Rolling { surge: Count(3), unavailable: Count(2) };
        let mut sets = Sets::<()>::default();
        sets.aim_at(1);
        sets.rescale(goal(10, strategy));
        (sets.new.size, sets.new.available) = (10, 10);
        sets.aim_at(2);
        while sets.advance(goal(10, strategy)) {}
        assert_eq!(sets.sizes(), (8, 5));
        sets.rescale(goal(15, strategy));
        assert_eq!(sets.sizes(), (11, 7));
    }
}
