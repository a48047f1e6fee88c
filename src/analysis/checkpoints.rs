//! Copies of a simulation, from which a replay can start close to the placement that it has to explain.
//!
//! The copies are evenly spaced by the work between them. When they take too much memory, every second one is dropped.

use crate::sim::Sim;

/// The work between two checkpoints until they are first thinned, in the units of [`crate::limits::WORK`].
const INITIAL_SPACING: u64 = 300_000;
/// The memory that all checkpoints may take. It is counted in allocations, of about 170 bytes each.
const MAX_WEIGHT: usize = 2_000_000;
/// A node takes about as much memory as this many allocations.
const NODE_WEIGHT: usize = 3;
/// A job takes about as much memory as this many allocations.
const JOB_WEIGHT: usize = 4;
/// This many checkpoints are kept, however much memory they take.
const MIN_CHECKPOINTS: usize = 3;

pub(super) struct Checkpoints {
    /// The copies, in order from the start of the run.
    kept: Vec<Sim>,
    spacing: u64,
    budget: usize,
}

impl Checkpoints {
    pub fn new() -> Self {
        Self { kept: Vec::new(), spacing: INITIAL_SPACING, budget: MAX_WEIGHT }
    }

    /// Keeps a copy of the simulation if it has done enough work since the last copy. Call this before each tick.
    pub fn save_if_due(&mut self, sim: &Sim) {
        if self.kept.last().is_some_and(|last| sim.work() - last.work() < self.spacing) {
            return;
        }
        self.kept.push(sim.clone());
        // Only an odd number is thinned, because then the newest copy stays too, and all the gaps are equal.
        let can_thin = self.kept.len() > MIN_CHECKPOINTS && self.kept.len() % 2 == 1;
        if can_thin && self.weight() > self.budget {
            self.kept = self.kept.drain(..).step_by(2).collect();
            self.spacing *= 2;
        }
    }

    /// Returns the last checkpoint that has not yet passed this position. See [`Sim::position`].
    pub fn before(&self, position: (u32, u32)) -> &Sim {
        self.kept
            .iter()
            .rfind(|sim| sim.position() <= position)
            .unwrap_or(&self.kept[0])
    }

    /// Returns the checkpoint from before the first step.
    pub fn first(&self) -> &Sim {
        &self.kept[0]
    }

    fn weight(&self) -> usize {
        let mut weight = 0;
        for cluster in self.kept.iter().map(Sim::cluster) {
            weight += cluster.placed();
            weight += NODE_WEIGHT * cluster.node_count();
            weight += JOB_WEIGHT * cluster.job_ids().len();
        }
        weight
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::replay::record_with;
    use crate::engine::pipeline::Detail;
    use crate::record::Event;
    use crate::sim::{Log, Progress, Script};

    #[test]
    fn checkpoints_are_thinned_to_their_budget_and_each_leads_to_the_same_placements() {
        let text = "nodes: [{name: n, count: 20, cpu: 9000, memory: 90000}]\nsteps: [submit: {job: web, count: 600}]";
        let script = Script::compile(&crate::scenario::parse(text).unwrap()).unwrap().into();
        let mut checkpoints = Checkpoints { spacing: 100, budget: 4000, ..Checkpoints::new() };
        let timeline = record_with(&mut Log::kept(), &script, 1, |sim| checkpoints.save_if_due(sim));
        assert!(checkpoints.spacing > 100 && checkpoints.kept.len() > MIN_CHECKPOINTS && checkpoints.weight() < 4700);
        for decision in timeline.events.iter().filter_map(Event::decision).step_by(37) {
            let mut sim = checkpoints.before((0, decision.number)).clone();
            assert!(decision.number - sim.position().1 < 150);
            while sim.position().1 < decision.number {
                sim.tick(&mut Log::mute(), None).unwrap();
            }
            let again = sim.tick(&mut Log::mute(), Some(Detail::Reasons)).unwrap();
            assert!(matches!(again, Progress::Decided(replayed, Some(_)) if replayed == *decision));
        }
    }
}
