//! Copies of a simulation, spaced by the work between them, and thinned to fit a budget of memory.

use crate::sim::Sim;

/// In the units of [`crate::limits::WORK`].
const FIRST_SPACING: u64 = 300_000;
/// Weight is counted in allocations, of about 170 bytes each.
const MOST_WEIGHT: usize = 2_000_000;
/// So many are kept whatever they weigh.
const FEWEST: usize = 3;

pub(super) struct Checkpoints {
    /// In order, from the start of the run.
    kept: Vec<Sim>,
    spacing: u64,
    budget: usize,
}

impl Checkpoints {
    pub fn new() -> Self {
        Self { kept: Vec::new(), spacing: FIRST_SPACING, budget: MOST_WEIGHT }
    }

    /// Call it before each tick.
    pub fn watch(&mut self, sim: &Sim) {
        if self.kept.last().is_some_and(|last| sim.work() - last.work() < self.spacing) {
            return;
        }
        self.kept.push(sim.clone());
        // With an odd number, the newest stays too, and all gaps are alike.
        if self.kept.len() > FEWEST && self.kept.len() % 2 == 1 && self.weight() > self.budget {
            self.kept = self.kept.drain(..).step_by(2).collect();
            self.spacing *= 2;
        }
    }

    /// The last one from which the placement at this position can be reached.
    pub fn before(&self, position: (u32, u32)) -> &Sim {
        self.kept
            .iter()
            .rfind(|sim| sim.position() <= position)
            .unwrap_or(&self.kept[0])
    }

    fn weight(&self) -> usize {
        let clusters = self.kept.iter().map(Sim::cluster);
        clusters
            .map(|it| it.placed() + 3 * it.node_ids().len() + 4 * it.job_ids().len())
            .sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::replay::record_in;
    use crate::engine::pipeline::Detail;
    use crate::record::Event;
    use crate::sim::{Log, Progress, Script};

    #[test]
    fn they_are_thinned_to_their_budget_and_each_leads_to_the_same_placements() {
        let text = "nodes: [{name: n, count: 20, cpu: 9000, memory: 90000}]\nsteps: [submit: {job: web, count: 600}]";
        let script = Script::compile(&crate::scenario::parse(text).unwrap()).unwrap().into();
        let mut checkpoints = Checkpoints { spacing: 100, budget: 4000, ..Checkpoints::new() };
        let timeline = record_in(&mut Log::kept(), &script, 1, |sim| checkpoints.watch(sim));
        assert!(checkpoints.spacing > 100 && checkpoints.kept.len() > FEWEST && checkpoints.weight() < 4700);
        for decision in timeline.events.iter().filter_map(Event::decision).step_by(37) {
            let mut sim = checkpoints.before((0, decision.number)).clone();
            assert!(decision.number - sim.position().1 < 150);
            while sim.position().1 < decision.number {
                sim.tick(&mut Log::mute(), None).unwrap();
            }
            let again = sim.tick(&mut Log::mute(), Some(Detail::Reasons)).unwrap();
            assert!(matches!(again, Progress::Decided(it, Some(_)) if it == *decision));
        }
    }
}
