//! The `churn` step: a seeded workload over time.

use super::{Log, Sim, agenda::Timer, jobs::renamed};
use crate::model::{GroupSpec, JobKind, JobSpec, Millis, Resources};
use crate::problem::Problem;
use crate::record::count;
use crate::scenario::Churn;
use std::rc::Rc;

const MINUTE: f64 = 60_000.0;

impl Sim {
    pub(super) fn churn(&mut self, churn: &Churn, log: &mut Log) {
        let mut rng = self.rng.side_stream(self.seed, self.step as u64);
        let weights: Vec<f64> = churn.sizes.iter().map(|size| size.weight.unwrap_or(1.0)).collect();
        let family: Rc<str> = churn.job.as_str().into();
        let period = churn.duration.0 as f64 / churn.rate.len() as f64;
        let (mut arrivals, mut warned) = (0usize, false);
        // Each arrival uses up a unit of `due`, which the rate supplies: exactly one, or one on average.
        let mut owed = if churn.steady { 0.0 } else { -libm::log(1.0 - rng.fraction()) };
        for (part, rate) in churn.rate.iter().enumerate() {
            let due = rate * period / MINUTE;
            while owed < due - 1e-9 {
                let time = self.now + Millis((period * (part as f64 + owed / due)).round() as u64);
                let size = &churn.sizes[rng.weighted(&weights)];
                let between = |(shortest, longest): (&Millis, &Millis)| {
                    Millis(shortest.0 + (rng.fraction() * (longest.0 - shortest.0) as f64) as u64)
                };
                let duration = churn.lifetime.first().zip(churn.lifetime.last()).map(between);
                let kind = if duration.is_some() { JobKind::Batch } else { JobKind::Service };
                let group = GroupSpec::new(churn.job.clone(), kind);
                let ask = Resources { cpu: size.cpu.0, memory: size.memory.0, ..group.ask };
                let groups = vec![GroupSpec { count: size.count.unwrap_or(1), ask, duration, ..group }.into()];
                let production = rng.fraction() < churn.production;
                let stream = Some(churn.job.clone());
                let spec = JobSpec { groups, production, stream, ..JobSpec::new(churn.job.clone(), kind) };
                if production && !std::mem::replace(&mut warned, true) {
                    self.policy.unhonoured(&spec).for_each(|warning| log.warn(warning));
                }
                self.agenda.set_timer(time, Timer::Arrive(spec.into(), family.clone()));
                arrivals += 1;
                owed += if churn.steady { 1.0 } else { -libm::log(1.0 - rng.fraction()) };
            }
            owed = (owed - due).max(0.0);
        }
        self.families.entry(family).or_default();
        self.current_mut().waiting_until = Some(self.now + churn.duration);
        log.action(|| {
            format!("Churn for {}: {} named {} will arrive.", churn.duration, count(arrivals, "job"), churn.job)
        });
    }

    pub(super) fn arrive(&mut self, spec: Rc<JobSpec>, family: Rc<str>, log: &mut Log) -> Result<(), Problem> {
        let first = self.families.get(&family).map_or(0, |members| members.len()) + 1;
        let name = (first..)
            .map(|number| format!("{family}{number}"))
            .find(|name| self.cluster.job_named(name).is_none());
        let spec = renamed(&spec, name.unwrap_or_default());
        self.register(spec.clone(), Some(&family), log)?;
        let tier = if spec.production { "Production job " } else { "" };
        log.note(|| format!("{tier}{} arrives: {}.", spec.name, self.describe(&spec)));
        self.demand.check(1, self.cluster.node_ids().len())
    }
}
