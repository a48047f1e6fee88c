//! The two scores for how full a node would be: NodeResourcesFit and NodeResourcesBalancedAllocation.

use super::TOP;
use super::fit::{asked, extended_ask, extended_offer, extended_use, mebibytes, requested};
use crate::engine::pipeline::{Context, NodeInfo, Scorer, Sight};
use crate::record::decimal;
use crate::systems::kubernetes::manifest::{Profile, Resource, Scoring};
use crate::systems::kubernetes::model::Requests;
use std::rc::Rc;

/// One resource of a node, with the pod on it.
#[derive(Clone, Copy)]
struct Load<'a> {
    resource: &'a Resource,
    weight: i64,
    before: u64,
    ask: u64,
    all: u64,
}

impl<'a> Load<'a> {
    fn after(self) -> u64 {
        self.before.saturating_add(self.ask).min(self.all)
    }

    fn share(self) -> f64 {
        self.after() as f64 / self.all as f64
    }

    /// `part` of the whole, as a percentage rounded down.
    fn percent(self, part: u64) -> i64 {
        match part.checked_mul(100) {
            Some(product) => (product / self.all) as i64,
            None => (u128::from(part) * 100 / u128::from(self.all)) as i64,
        }
    }

    /// Its name; what is taken with the pod, as a sum; and what the node has.
    fn words(self) -> (&'a str, String, String) {
        let (name, show): (_, fn(u64) -> String) = match self.resource {
            Resource::Cpu => ("CPU", |amount| amount.to_string()),
            Resource::Memory => ("memory", mebibytes),
            Resource::Disk => ("storage", mebibytes),
            Resource::Extended(name) => (name.as_str(), |amount| amount.to_string()),
        };
        let taken = match self.before.saturating_add(self.ask) > self.all {
            true => format!("min({}, {} + {})", show(self.all), show(self.before), show(self.ask)),
            false => format!("({} + {})", show(self.before), show(self.ask)),
        };
        (name, taken, show(self.all))
    }
}

/// The resources that count: not those that the node lacks, nor an extended one that the pod does not ask for.
fn loads<'a>(
    context: &Context<'a>,
    site: NodeInfo<'a>,
    scored: &'a [(Resource, u32)],
    padded: bool,
) -> impl Iterator<Item = Load<'a>> {
    let (spec, mut ask) = (context.spec(), asked(context, site));
    // The score overlooks the incoming pod's own `resources`, though it counts those of placed pods.
    if let Some(by_containers) = spec.pod().and_then(|pod| pod.by_containers) {
        (ask.padded_cpu, ask.padded_memory) = by_containers;
    }
    let amounts = [requested(site), ask, site.state.offered()];
    scored.iter().filter_map(move |(resource, weight)| {
        let each = |pick: fn(Requests) -> u64| [pick(amounts[0]), pick(amounts[1]), pick(amounts[2])];
        let [before, ask, all] = match resource {
            Resource::Cpu if padded => each(|it| it.padded_cpu),
            Resource::Cpu => each(|it| it.cpu),
            Resource::Memory if padded => each(|it| it.padded_memory),
            Resource::Memory => each(|it| it.memory),
            Resource::Disk => each(|it| it.disk),
            Resource::Extended(name) => match extended_ask(spec, name) {
                0 => return None,
                ask => [extended_use(site, name), ask, extended_offer(site.node(), name)],
            },
        };
        (all > 0).then_some(Load { resource, weight: i64::from(*weight), before, ask, all })
    })
}

#[derive(Clone)]
pub struct FitScore(pub Rc<Profile>);

/// The height of a broken line through these points.
fn on_shape(shape: &[(u32, u32)], used: i64) -> i64 {
    let point = |at: usize| (i64::from(shape[at].0), i64::from(shape[at].1) * 10);
    match shape.iter().position(|(x, _)| used <= i64::from(*x)) {
        Some(0) => point(0).1,
        Some(at) => {
            let ((x0, y0), (x1, y1)) = (point(at - 1), point(at));
            y0 + (y1 - y0) * (used - x0) / (x1 - x0)
        }
        None => shape.len().checked_sub(1).map_or(0, |last| point(last).1),
    }
}

impl FitScore {
    fn of(&self, load: Load) -> i64 {
        match self.0.scoring {
            Scoring::LeastAllocated => load.percent(load.all - load.after()),
            Scoring::MostAllocated => load.percent(load.after()),
            Scoring::RequestedToCapacityRatio => on_shape(&self.0.shape, load.percent(load.after())),
        }
    }

    /// Each score that goes into the mean, with its weight.
    fn terms<'a>(&'a self, context: &Context<'a>, site: NodeInfo<'a>) -> impl Iterator<Item = (i64, i64)> {
        let terms = loads(context, site, &self.0.scored, true).map(|load| (self.of(load), load.weight));
        terms.filter(|(score, _)| *score > 0 || self.0.scoring != Scoring::RequestedToCapacityRatio)
    }

    fn mean(&self, context: &Context, site: NodeInfo) -> i64 {
        let add = |(sum, weights), (score, weight)| (sum + score * weight, weights + weight);
        match self.terms(context, site).fold((0, 0), add) {
            (_, 0) => 0,
            (sum, weights) if self.0.scoring == Scoring::RequestedToCapacityRatio => {
                (2 * sum + weights) / (2 * weights)
            }
            (sum, weights) => sum / weights,
        }
    }
}

impl Scorer for FitScore {
    fn sight(&self, _: &Context) -> Sight {
        Sight::Node
    }

    fn score(&mut self, context: &Context, site: NodeInfo) -> Option<f64> {
        Some(self.mean(context, site) as f64)
    }

    fn raw(&mut self, context: &Context, site: NodeInfo) -> Option<f64> {
        self.score(context, site)
    }

    fn working(&mut self, context: &Context, site: NodeInfo) -> String {
        let mut lines = Vec::new();
        for load in loads(context, site, &self.0.scored, true) {
            let ((name, taken, all), score) = (load.words(), self.of(load));
            lines.push(match self.0.scoring {
                Scoring::LeastAllocated => format!("{name} free = ⌊100 × ({all} − {taken}) / {all}⌋ = {score}"),
                Scoring::MostAllocated => format!("{name} used = ⌊100 × {taken} / {all}⌋ = {score}"),
                Scoring::RequestedToCapacityRatio => {
                    let used = load.percent(load.after());
                    format!("{name} used = ⌊100 × {taken} / {all}⌋ = {used}, where the shape gives {score}")
                }
            });
        }
        let term = |(score, weight)| {
            if weight == 1 {
                format!("{score}")
            } else {
                format!("{weight} × {score}")
            }
        };
        let terms = self.terms(context, site).map(term).collect::<Vec<_>>().join(" + ");
        let (weights, mean) =
            (self.terms(context, site).map(|(_, weight)| weight).sum::<i64>(), self.mean(context, site));
        lines.push(match self.0.scoring {
            _ if weights == 0 => "no resource counts, so 0".into(),
            Scoring::RequestedToCapacityRatio => format!("({terms}) / {weights}, rounded = {mean}"),
            _ => format!("⌊({terms}) / {weights}⌋ = {mean}"),
        });
        let padded = |it: Requests| (it.cpu, it.memory) != (it.padded_cpu, it.padded_memory);
        if padded(asked(context, site)) || padded(requested(site)) {
            lines.push("here a container with no request counts as 100m and 200 MiB".into());
        }
        lines.join("\n")
    }
}

#[derive(Clone)]
pub struct BalancedAllocation(pub Rc<Profile>);

impl BalancedAllocation {
    /// The standard deviation of the shares, and the score. The order of operations decides the last digit.
    fn of(&self, context: &Context, site: NodeInfo) -> (f64, i64) {
        let shares = || loads(context, site, &self.0.balanced, false).map(Load::share);
        let mut first = shares();
        let deviation = match (first.next(), first.next(), first.next()) {
            (Some(a), Some(b), None) => ((a - b) / 2.0).abs(),
            (.., None) => 0.0,
            _ => {
                let count = shares().count() as f64;
                let mean = shares().sum::<f64>() / count;
                libm::sqrt(shares().map(|share| (share - mean) * (share - mean)).sum::<f64>() / count)
            }
        };
        (deviation, ((1.0 - deviation) * TOP as f64) as i64)
    }
}

impl Scorer for BalancedAllocation {
    fn prepare(&mut self, context: &Context) -> bool {
        let spec = context.spec();
        self.0.balanced.iter().any(|(resource, _)| match resource {
            Resource::Cpu => spec.ask.cpu > 0 || spec.cores > 0,
            Resource::Memory => spec.ask.memory > 0,
            Resource::Disk => spec.ask.disk > 0,
            Resource::Extended(name) => extended_ask(spec, name) > 0,
        })
    }

    fn sight(&self, _: &Context) -> Sight {
        Sight::Node
    }

    fn score(&mut self, context: &Context, site: NodeInfo) -> Option<f64> {
        Some(self.of(context, site).1 as f64)
    }

    fn raw(&mut self, context: &Context, site: NodeInfo) -> Option<f64> {
        self.score(context, site)
    }

    fn working(&mut self, context: &Context, site: NodeInfo) -> String {
        let loads: Vec<Load> = loads(context, site, &self.0.balanced, false).collect();
        let lines = loads.iter().map(|load| {
            let (name, taken, all) = load.words();
            format!("{name} share = {taken} / {all} = {}\n", decimal(load.share()))
        });
        let (deviation, score) = self.of(context, site);
        let gap = match &loads[..] {
            [a, b] => format!("|{} − {}| / 2", decimal(a.share()), decimal(b.share())),
            _ => format!("their standard deviation {}", decimal(deviation)),
        };
        format!("{}⌊100 × (1 − {gap})⌋ = {score}", lines.collect::<String>())
    }
}

#[cfg(test)]
mod tests {
    use super::on_shape;

    #[test]
    fn a_shape_is_level_past_its_ends_and_straight_between_its_points() {
        let shape = [(20, 2), (50, 10), (80, 0)];
        assert_eq!([0, 20, 35, 50, 60, 100].map(|used| on_shape(&shape, used)), [20, 20, 60, 100, 67, 0]);
    }
}
