//! The `binpack` score: how full the node would be or, under the spread algorithm, how empty.

use super::max_allocs::is_full;
use crate::engine::cluster::Alloc;
use crate::engine::pipeline::{Context, NodeInfo, Quirk, Scorer, Shape};
use crate::model::Resources;
use crate::record::decimal;

/// The sum of powers on a node that is full, and on one that is empty.
const FULL: f64 = 2.0;
const EMPTY: f64 = 20.0;
const RANGE: f64 = EMPTY - FULL;

pub struct Binpack {
    /// Whether the spread algorithm is on, under which an emptier node is better.
    pub spread: bool,
}

/// The shares of a node's CPU and memory that are left after placing.
#[derive(Clone, Copy)]
struct FreeShares {
    cpu: f64,
    memory: f64,
}

impl FreeShares {
    const ALL: Self = Self { cpu: 1.0, memory: 1.0 };

    fn after(shape: &Shape, node: NodeInfo, used: Resources) -> Self {
        let capacity = node.spec().capacity;
        let taken = used + shape.ask_on(node.spec());
        let free = |taken: u64, capacity: u64| if capacity == 0 { 0.0 } else { 1.0 - taken as f64 / capacity as f64 };
        Self {
            cpu: free(taken.cpu, capacity.cpu),
            memory: free(taken.memory, capacity.memory),
        }
    }

    fn sum_of_powers(self) -> f64 {
        libm::pow(10.0, self.cpu) + libm::pow(10.0, self.memory)
    }
}

/// Returns the victims that Nomad has evicted for their ports or devices. It scores a node with the others still there.
fn early_victims<'a>(shape: &Shape, node: NodeInfo<'a>) -> impl Iterator<Item = &'a Alloc> {
    let holds_port = |victim: &Alloc| victim.spec.ports.iter().any(|port| shape.ports.contains(port));
    let holds_device = |victim: &Alloc| !victim.devices.is_empty() && !shape.devices.is_empty();
    node.victims()
        .filter(move |victim| holds_port(victim) || holds_device(victim))
}

fn used_as_nomad_sees_it(shape: &Shape, node: NodeInfo) -> Resources {
    early_victims(shape, node).fold(node.state.used, |used, victim| used - victim.ask)
}

/// Returns whether a victim must free a slot. Nomad then gives up before it has added up what is in use.
fn lacks_slot(shape: &Shape, node: NodeInfo) -> bool {
    !node.victim_ids().is_empty() && is_full(node.spec(), node.state.allocs.len() - early_victims(shape, node).count())
}

impl Binpack {
    fn score_of(&self, free: FreeShares) -> f64 {
        let sum = free.sum_of_powers();
        let points = if self.spread { sum - FULL } else { EMPTY - sum };
        points.clamp(0.0, RANGE) / RANGE
    }
}

impl Scorer for Binpack {
    fn score(&self, shape: &Shape, node: NodeInfo) -> Option<f64> {
        if lacks_slot(shape, node) {
            return Some(self.score_of(FreeShares::ALL));
        }
        Some(self.score_of(FreeShares::after(shape, node, used_as_nomad_sees_it(shape, node))))
    }

    fn explain(&self, context: &Context, node: NodeInfo) -> String {
        if lacks_slot(&context.shape, node) {
            let score = decimal(self.score_of(FreeShares::ALL));
            return format!("the node has no free slot, so Nomad scores it as if it were empty: {score}");
        }
        let capacity = node.spec().capacity;
        let used = used_as_nomad_sees_it(&context.shape, node);
        let ask = context.shape.ask_on(node.spec());
        let free = FreeShares::after(&context.shape, node, used);
        let cpu = decimal(free.cpu);
        let memory = decimal(free.memory);
        let sum = decimal(free.sum_of_powers());
        let scaled = if self.spread {
            format!("spread algorithm: ({sum} − 2) / 18")
        } else {
            format!("(20 − {sum}) / 18")
        };
        let clamped = if free.sum_of_powers() < FULL { ", kept within 0 to 1" } else { "" };
        [
            format!("free CPU = 1 − ({} + {}) / {} = {cpu}", used.cpu, ask.cpu, capacity.cpu),
            format!("free memory = 1 − ({} + {}) / {} = {memory}", used.memory, ask.memory, capacity.memory),
            format!("10^{cpu} + 10^{memory} = {sum}"),
            format!("{scaled} = {}{clamped}", decimal(self.score_of(free))),
        ]
        .join("\n")
    }

    fn quirk(&self, context: &Context, node: NodeInfo) -> Option<Quirk> {
        let text = if lacks_slot(&context.shape, node) {
            "Nomad works out binpack for a node with no free slot as if the node were empty."
        } else if used_as_nomad_sees_it(&context.shape, node) != node.used() {
            "Nomad works out binpack with the victims still on the node."
        } else {
            return None;
        };
        Some(Quirk {
            text,
            score_without: Some(self.score_of(FreeShares::after(&context.shape, node, node.used()))),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;
    use crate::model::Port;

    fn asking(cpu: u64, memory: u64) -> Fixture {
        Fixture::new(1).group(|group| group.ask = Resources { cpu, memory, disk: 0 })
    }

    #[test]
    fn scores() {
        for (rule, fixture, spread, expected) in [
            ("an empty node scores 0", asking(0, 0), false, 0.0),
            ("a full node scores 1", asking(1000, 1000), false, 1.0),
            ("half of each gives (20 − 2 × 10^0.5) / 18", asking(500, 500), false, 0.760),
            ("all of one gives only (20 − 1 − 10) / 18", asking(1000, 0), false, 0.5),
            ("the spread algorithm gives (2 × 10^0.5 − 2) / 18", asking(500, 500), true, 0.240),
            ("an overfull node is kept at 1", asking(2000, 2000), false, 1.0),
        ] {
            assert_eq!(fixture.scores(Binpack { spread }), [Some(expected)], "{rule}");
        }
    }

    #[test]
    fn a_victim_still_counts_unless_it_goes_for_its_port() {
        let ports = || vec![Port { number: 80, network: "default".into() }];
        let with_victim = || {
            asking(500, 500).other("proxy", &[0], |_, group| {
                group.ask = Resources { cpu: 500, memory: 500, disk: 0 };
                group.ports = ports();
            })
        };
        assert_eq!(with_victim().score_with_victims(Binpack { spread: false }), Some(1.0));
        let out_of_slots = with_victim().node(0, |node| node.slots = Some(1));
        assert_eq!(out_of_slots.score_with_victims(Binpack { spread: false }), Some(0.0));
        let needing_its_port = with_victim().group(|group| group.ports = ports());
        assert_eq!(needing_its_port.score_with_victims(Binpack { spread: false }), Some(0.760));
    }
}
