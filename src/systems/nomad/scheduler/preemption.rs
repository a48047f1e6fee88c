//! Which allocations Nomad evicts from a full node, and how it scores doing so.

use super::searches;
use crate::engine::pipeline::{Context, NodeInfo, Preempt, Scorer, Sight};
use crate::model::{AllocId, JobKind, Millis, Resources};
use crate::plugins::{devices::Devices, ports, resources::free_cores};
use crate::record::{decimal, list, short};

/// A victim's priority must be at least this much lower.
const MARGIN: u32 = 10;

/// The kinds of job that may preempt.
#[derive(Clone)]
pub struct Preemption(pub Vec<JobKind>);

fn priority(context: &Context, alloc: AllocId) -> u32 {
    context.cluster.job(context.cluster.alloc(alloc).job).spec.priority
}

/// How unlike a need a victim is, over the resources that are still needed.
fn distance(need: Resources, victim: Resources) -> f64 {
    let gap = |need: u64, has: u64| if need == 0 { 0.0 } else { (need as f64 - has as f64) / need as f64 };
    let gaps = [gap(need.memory, victim.memory), gap(need.cpu, victim.cpu), gap(need.disk, victim.disk)];
    libm::sqrt(gaps.iter().map(|gap| gap * gap).sum())
}

impl Preempt for Preemption {
    fn patience(&self, context: &Context) -> Option<Millis> {
        self.0.contains(&context.job().kind).then_some(Millis(0))
    }

    fn victims(
        &self,
        context: &Context,
        site: NodeInfo,
        fits: &mut dyn FnMut(&[AllocId]) -> bool,
    ) -> Option<Vec<AllocId>> {
        let (ask, size) = (context.spec().ask_on(site.node()), |id: AllocId| context.cluster.alloc(id).ask);
        let (own, mut open): (Vec<AllocId>, Vec<AllocId>) = site
            .state
            .allocs
            .iter()
            .partition(|id| context.cluster.alloc(**id).job == context.request.job);
        open.retain(|id| priority(context, *id).saturating_add(MARGIN) <= context.job().priority);

        // Whatever holds a port or a device that is needed must go, and then room is made for the rest.
        let mut holders = ports::holders(context, site);
        let mut with_devices = open.clone();
        with_devices.retain(|id| !context.cluster.alloc(*id).devices.is_empty() && !holders.contains(id));
        with_devices.sort_by_key(|id| std::cmp::Reverse(priority(context, *id)));
        while Devices::Free.grant(context, site.less(&holders)).is_err() {
            holders.push(with_devices.pop()?);
        }
        let reserved = context
            .spec()
            .ports
            .iter()
            .any(|port| site.node().reserved_ports.contains(&port.number));
        if reserved
            || !holders.iter().all(|id| open.contains(id))
            || context.spec().cores > free_cores(site.less(&holders))
        {
            return None;
        }
        if fits(&holders) {
            return Some(holders);
        }
        open.retain(|id| !holders.contains(id));

        // Nomad overlooks the job's own allocations here, so its victims may not be enough.
        let start = site.node().capacity - (own.iter().fold(site.less(&holders).used(), |used, id| used - size(*id)));
        let (mut free, mut need, mut victims) = (start, ask, Vec::new());
        while victims.is_empty() || !free.covers(ask) {
            context.spend(open.len() as u64 * 2).then_some(())?;
            let cost = |at: &usize| (priority(context, open[*at]), distance(need, size(open[*at])));
            let next =
                (0..open.len()).min_by(|a, b| cost(a).0.cmp(&cost(b).0).then(cost(a).1.total_cmp(&cost(b).1)))?;
            let victim = open.remove(next);
            (free, need) = (free + size(victim), need - size(victim));
            victims.push(victim);
        }
        victims.sort_by(|a, b| distance(ask, size(*b)).total_cmp(&distance(ask, size(*a))));
        let mut free = start;
        let last = victims.iter().position(|victim| {
            free += size(*victim);
            free.covers(ask)
        })?;
        holders.extend(&victims[..=last]);
        Some(holders)
    }
}

#[derive(Clone)]
pub struct PreemptionScore;

impl PreemptionScore {
    /// The highest of the victims' priorities, their sum, and the score.
    fn of(context: &Context, site: NodeInfo) -> Option<(f64, f64, f64)> {
        let priorities = site.without.iter().map(|id| f64::from(priority(context, *id)));
        let (highest, sum) = (priorities.clone().reduce(f64::max)?.max(1.0), priorities.sum::<f64>());
        Some((highest, sum, 1.0 / (1.0 + libm::exp(0.0048 * (highest + sum / highest - 2048.0)))))
    }
}

impl Scorer for PreemptionScore {
    fn prepare(&mut self, context: &Context) -> bool {
        searches(context)
    }

    fn sight(&self, _: &Context) -> Sight {
        Sight::Node
    }

    fn score(&mut self, context: &Context, site: NodeInfo) -> Option<f64> {
        Self::of(context, site).map(|(.., score)| score)
    }

    fn working(&mut self, context: &Context, site: NodeInfo) -> String {
        let (highest, sum, score) = Self::of(context, site).unwrap_or_default();
        let (priorities, p) =
            (list(site.without.iter().map(|id| priority(context, *id))), short(highest + sum / highest));
        format!(
            "victims' priorities: {priorities}\n{highest} + {sum} / {highest} = {p}\n1 / (1 + e^(0.0048 × ({p} − 2048))) = {}",
            decimal(score)
        )
    }
}
