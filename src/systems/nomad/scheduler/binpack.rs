//! The `binpack` score, under either algorithm.

use crate::engine::cluster::Alloc;
use crate::engine::pipeline::{Context, NodeInfo, Quirk, Scorer, Sight};
use crate::model::Resources;
use crate::record::decimal;

#[derive(Clone)]
pub struct Binpack {
    /// The spread algorithm: the emptier the better.
    pub spread: bool,
}

/// The shares of CPU and memory that are left after placing, and the sum of 10 to the power of each.
fn free_after(context: &Context, site: NodeInfo, used: Resources) -> (f64, f64, f64) {
    let (all, after) = (site.node().capacity, used + context.spec().ask_on(site.node()));
    let free = |used: u64, all: u64| if all == 0 { 0.0 } else { 1.0 - used as f64 / all as f64 };
    let (cpu, memory) = (free(after.cpu, all.cpu), free(after.memory, all.memory));
    (cpu, memory, libm::pow(10.0, cpu) + libm::pow(10.0, memory))
}

/// What Nomad takes to be used: victims are still there, but for those that go for their ports or devices.
fn counted(context: &Context, site: NodeInfo) -> Resources {
    let in_the_way = |alloc: &&Alloc| {
        alloc.spec.ports.iter().any(|port| context.spec().ports.contains(port))
            || !alloc.devices.is_empty() && !context.spec().devices.is_empty()
    };
    site.gone()
        .filter(in_the_way)
        .fold(site.state.used, |used, alloc| used - alloc.ask)
}

impl Binpack {
    fn of(&self, sum: f64) -> f64 {
        (if self.spread { sum - 2.0 } else { 20.0 - sum }).clamp(0.0, 18.0) / 18.0
    }
}

impl Scorer for Binpack {
    fn sight(&self, _: &Context) -> Sight {
        Sight::Node
    }

    fn score(&mut self, context: &Context, site: NodeInfo) -> Option<f64> {
        Some(self.of(free_after(context, site, counted(context, site)).2))
    }

    fn working(&mut self, context: &Context, site: NodeInfo) -> String {
        let (all, used, ask) = (site.node().capacity, counted(context, site), context.spec().ask_on(site.node()));
        let (cpu, memory, sum) = free_after(context, site, used);
        let (cpu, memory, score, t) = (decimal(cpu), decimal(memory), decimal(self.of(sum)), decimal(sum));
        let last = if self.spread {
            format!("spread algorithm: ({t} − 2) / 18")
        } else {
            format!("(20 − {t}) / 18")
        };
        [
            format!("free CPU = 1 − ({} + {}) / {} = {cpu}", used.cpu, ask.cpu, all.cpu),
            format!("free memory = 1 − ({} + {}) / {} = {memory}", used.memory, ask.memory, all.memory),
            format!("10^{cpu} + 10^{memory} = {t}"),
            format!("{last} = {score}{}", if sum < 2.0 { ", kept within 0 to 1" } else { "" }),
        ]
        .join("\n")
    }

    fn quirk(&mut self, context: &Context, site: NodeInfo) -> Option<Quirk> {
        let text = "Nomad works out binpack with the victims still on the node.";
        (counted(context, site) != site.used())
            .then(|| Quirk { text, fair: Some(self.of(free_after(context, site, site.used()).2)) })
    }
}
