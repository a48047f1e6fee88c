//! The arithmetic of a Rollout's canary: how many pods the stable version and the new one should have at a weight.

use super::super::Goal;
use crate::systems::kubernetes::model::{CanaryScale, Routing};

/// Without a router, a weight is a percentage.
pub(super) const FULL_WEIGHT: u32 = 100;

/// A number of pods for each of the two versions that a Rollout is between.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Split {
    pub new: u32,
    pub stable: u32,
}

/// What a Rollout's ReplicaSets have now.
#[derive(Clone, Copy)]
pub(super) struct Census {
    pub size: Split,
    pub available: Split,
    /// The size of the sets that are neither new nor stable, together.
    pub others: u32,
}

/// Returns the pods whose ratio comes nearest to a weight. There may be one more than `replicas`, if a surge is allowed.
/// Between 0 and 100, neither version is left without a pod unless nothing else is possible.
pub(super) fn split_by_weight(goal: Goal, weight: u32) -> Split {
    let replicas = goal.replicas;
    if replicas == 0 {
        return Split::default();
    }
    let rounded_up = pods_for_weight(replicas, weight, FULL_WEIGHT);
    let rounded_down = (u64::from(replicas) * u64::from(weight) / u64::from(FULL_WEIGHT)) as u32;
    let may_surge = goal.max_surge() > 0;
    let one_side_may_be_empty = weight == 0 || weight == FULL_WEIGHT || (replicas == 1 && !may_surge);
    let may_round_down = |total: u32| {
        let exact = f64::from(total) * (f64::from(weight) / f64::from(FULL_WEIGHT));
        // Exactly half a pod goes to the new version.
        exact.fract() != 0.5 && (rounded_down > 0 || one_side_may_be_empty)
    };
    let surged = replicas.saturating_add(1);
    let choices = [
        (rounded_up, replicas, rounded_up < replicas || one_side_may_be_empty),
        (rounded_down, replicas, may_round_down(replicas)),
        (rounded_up, surged, may_surge),
        (rounded_down, surged, may_surge && may_round_down(surged)),
    ];

    let mut nearest = Split { new: 0, stable: replicas };
    let mut least_error = f64::INFINITY;
    for (new, total, is_allowed) in choices {
        let error = (f64::from(new) * f64::from(FULL_WEIGHT) / f64::from(total) - f64::from(weight)).abs();
        if is_allowed && error < least_error {
            nearest = Split { new, stable: total - new };
            least_error = error;
        }
    }
    nearest
}

/// Returns the sizes that come nearest to `wanted` within `maxSurge` and `maxUnavailable`.
pub(super) fn next_sizes(goal: Goal, wanted: Split, census: Census) -> Split {
    let Census { size, available, others } = census;
    let most = goal.replicas.saturating_add(goal.max_surge());
    let mut room = most.saturating_sub(size.new + size.stable + others);
    let mut grow = |size: u32, wanted: u32| {
        let added = wanted.saturating_sub(size).min(room);
        room -= added;
        size + added
    };
    let stable = Side {
        size: size.stable,
        next: grow(size.stable, wanted.stable),
        available: available.stable,
    };
    let new = Side { size: size.new, next: grow(size.new, wanted.new), available: available.new };

    // The pods of an abandoned version go before those of either of these.
    if others > 0 {
        Split { new: new.next, stable: stable.next }
    } else if wanted.new >= size.new {
        let (stable, new) = give_way(stable, wanted.stable, new, goal);
        Split { new, stable }
    } else {
        let (new, stable) = give_way(new, wanted.new, stable, goal);
        Split { new, stable }
    }
}

/// One of the two versions: the size that it has, the size that it has grown to, and its available pods.
#[derive(Clone, Copy)]
struct Side {
    size: u32,
    next: u32,
    available: u32,
}

/// Shrinks one side toward `wanted`, as far as the other's available pods allow. Returns the sizes of both.
fn give_way(giver: Side, wanted: u32, taker: Side, goal: Goal) -> (u32, u32) {
    // All of the giver's pods count, since those that are not available are the first to go.
    let spare = (giver.size + taker.available.min(taker.size)).saturating_sub(goal.min_available());
    if spare == 0 {
        return (giver.next, taker.next);
    }
    let given = giver.size.saturating_sub(wanted).min(spare);
    let giver_size = giver.next - given;

    // After `replicas` has been lowered there may be too many pods. The taker loses those that are not needed to stay
    // available, and the giver loses the rest.
    let excess =
        |taker_size: u32| (giver_size + taker_size).saturating_sub(goal.replicas.saturating_add(goal.max_surge()));
    let trimmed = taker.next.saturating_sub(excess(taker.next));
    let available = giver.available.min(giver_size) + taker.available.min(trimmed);
    let needed = goal.min_available().saturating_sub(available);
    let taker_size = trimmed + taker.available.saturating_sub(trimmed).min(needed);
    (giver_size.saturating_sub(excess(taker_size)), taker_size)
}

/// The weights of a canary behind a router.
#[derive(Clone, Copy)]
pub(super) struct Weights {
    /// The weight of the latest `setWeight`.
    pub wanted: u32,
    /// The weight that the router has. It follows once the canary has its pods.
    pub routed: u32,
    pub scale: CanaryScale,
}

/// Returns the pods of a canary behind a router. `maxSurge` and `maxUnavailable` play no part.
pub(super) fn split_by_router(replicas: u32, routing: Routing, weights: Weights) -> Split {
    let pods = |weight: u32| pods_for_weight(replicas, weight, routing.full_weight);
    let at_least_fewest = |pods: u32| {
        if pods == 0 {
            0
        } else {
            pods.max(routing.fewest_pods.min(replicas))
        }
    };
    let (new, weight) = match weights.scale {
        CanaryScale::Replicas(new) => (new, 0),
        CanaryScale::Weight(weight) => (at_least_fewest(pods(weight)), weight),
        CanaryScale::MatchTraffic => (at_least_fewest(pods(weights.wanted)), weights.wanted),
    };
    if !routing.shrinks_stable {
        return Split { new, stable: replicas };
    }
    let stable = pods(routing.full_weight.saturating_sub(weight.min(weights.routed)));
    Split { new: at_least_fewest(new), stable: at_least_fewest(stable) }
}

fn pods_for_weight(replicas: u32, weight: u32, full_weight: u32) -> u32 {
    (u64::from(replicas) * u64::from(weight)).div_ceil(u64::from(full_weight)) as u32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::systems::kubernetes::model::{Share::Count, Strategy};

    fn goal(replicas: u32, surge: u32, unavailable: u32) -> Goal {
        let strategy = Strategy::Rolling { surge: Count(surge), unavailable: Count(unavailable) };
        Goal { replicas, strategy, paused: false }
    }

    fn split((new, stable): (u32, u32)) -> Split {
        Split { new, stable }
    }

    #[test]
    fn a_weight_is_met_as_nearly_as_whole_pods_allow() {
        let cases = [
            ("a weight that divides the pods", 10, 1, 20, (2, 8)),
            ("41% of 10 is nearer to 4 than to 5", 10, 0, 41, (4, 6)),
            ("half a pod goes to the canary", 10, 0, 15, (2, 8)),
            ("a small weight still gets a pod", 10, 0, 1, (1, 9)),
            ("a large weight still leaves one", 10, 0, 99, (9, 1)),
            ("a surge is used where it comes nearer", 4, 1, 20, (1, 4)),
            ("one replica surges to have a canary", 1, 1, 10, (1, 1)),
            ("one replica with no surge goes by the majority", 1, 0, 49, (0, 1)),
            ("the full weight leaves no stable pod", 5, 2, 100, (5, 0)),
        ];
        for (rule, replicas, surge, weight, expected) in cases {
            assert_eq!(split_by_weight(goal(replicas, surge, 1), weight), split(expected), "{rule}");
        }
    }

    #[test]
    fn the_next_move_of_ten_replicas_toward_five_and_five() {
        let cases = [
            ("the canary grows by the surge", goal(10, 2, 0), (0, 10), (0, 10), (2, 10)),
            ("no stable pod goes for a canary that is not ready", goal(10, 2, 0), (2, 10), (0, 10), (2, 10)),
            ("one goes for each that is", goal(10, 2, 0), (2, 10), (2, 10), (2, 8)),
            ("maxUnavailable lets some go first", goal(10, 0, 3), (0, 10), (0, 10), (0, 7)),
            ("a lower weight grows the stable version first", goal(10, 1, 0), (8, 2), (8, 2), (8, 3)),
        ];
        for (rule, goal, size, available, expected) in cases {
            let census = Census { size: split(size), available: split(available), others: 0 };
            assert_eq!(next_sizes(goal, split((5, 5)), census), split(expected), "{rule}");
        }
    }

    #[test]
    fn the_pods_of_ten_replicas_behind_a_router_at_a_weight_of_25() {
        let cases = [
            ("the stable version keeps all its pods", false, 25, CanaryScale::MatchTraffic, (3, 10)),
            ("setCanaryScale overrides the weight", false, 25, CanaryScale::Replicas(1), (1, 10)),
            ("a dynamic one shrinks, rounding up", true, 25, CanaryScale::MatchTraffic, (3, 8)),
            ("but not before it has lost the traffic", true, 0, CanaryScale::MatchTraffic, (3, 10)),
        ];
        for (rule, shrinks_stable, routed, scale, expected) in cases {
            let routing = Routing { full_weight: FULL_WEIGHT, shrinks_stable, fewest_pods: 1 };
            let weights = Weights { wanted: 25, routed, scale };
            assert_eq!(split_by_router(10, routing, weights), split(expected), "{rule}");
        }
    }
}
