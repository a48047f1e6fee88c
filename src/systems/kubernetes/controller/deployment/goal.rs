//! What a Deployment asks for, with its `maxSurge` and `maxUnavailable` worked out as numbers of pods.

use crate::systems::kubernetes::model::Strategy;

#[derive(Clone, Copy, Debug)]
pub struct Goal {
    pub replicas: u32,
    pub strategy: Strategy,
    pub paused: bool,
}

impl Goal {
    /// Returns how many pods there may be beyond `replicas`. A percentage rounds up.
    pub fn max_surge(self) -> u32 {
        match self.strategy {
            Strategy::Rolling { surge, .. } => surge.rounded_up(self.replicas),
            Strategy::Recreate | Strategy::OnDelete => 0,
        }
    }

    /// Returns how many of the `replicas` may be unavailable. A percentage rounds down.
    pub fn max_unavailable(self) -> u32 {
        let Strategy::Rolling { unavailable, .. } = self.strategy else { return 0 };
        let pods = unavailable.rounded_down(self.replicas);
        // With both limits at 0 the rollout could never move, so Kubernetes lets one pod go.
        let at_least = if self.max_surge() == 0 { 1 } else { 0 };
        pods.max(at_least).min(self.replicas)
    }

    /// Returns how many pods all versions together may have.
    pub(super) fn max_pods(self) -> u32 {
        if self.replicas == 0 {
            0
        } else {
            self.replicas.saturating_add(self.max_surge())
        }
    }

    /// Returns how many pods must stay available during a rolling update.
    pub(super) fn min_available(self) -> u32 {
        self.replicas - self.max_unavailable()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::systems::kubernetes::model::Share::{Count, Percent};

    #[test]
    fn max_surge_and_max_unavailable() {
        let rolling = |surge, unavailable| Strategy::Rolling { surge, unavailable };
        let cases = [
            ("one replica surges, and is never unavailable", 1, Strategy::QUARTERS, 1, 0),
            ("25% of 3 rounds up to a surge of 1, and down to 0 unavailable", 3, Strategy::QUARTERS, 1, 0),
            ("25% of 4 is 1 either way", 4, Strategy::QUARTERS, 1, 1),
            ("25% of 5 rounds up to 2, and down to 1", 5, Strategy::QUARTERS, 2, 1),
            ("if both come to 0, one pod may be unavailable", 5, rolling(Count(0), Percent(10)), 0, 1),
            ("no more than the replicas can be unavailable", 2, rolling(Count(0), Count(5)), 0, 2),
            ("Recreate has neither", 5, Strategy::Recreate, 0, 0),
        ];
        for (rule, replicas, strategy, surge, unavailable) in cases {
            let goal = Goal { replicas, strategy, paused: false };
            assert_eq!((goal.max_surge(), goal.max_unavailable()), (surge, unavailable), "{rule}");
        }
    }
}
