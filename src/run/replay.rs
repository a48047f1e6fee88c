//! A recorded run that can explain any of its placements, by playing it again from a checkpoint.

use crate::place::Detail;
use crate::problem::Problem;
use crate::record::{Explanation, Moment, StepRecord, Timeline};
use crate::scenario::Scenario;
use crate::sim::{Log, Progress, Script, Sim};

/// Once there are more checkpoints than this, every other one is dropped.
const CHECKPOINTS: usize = 8;
const FIRST_SPACING: usize = 1000;

pub struct Replay {
    /// In order, from the start of the run.
    checkpoints: Vec<Sim>,
    /// Where the last explanation left off, since the next is usually near.
    cursor: Option<Sim>,
}

impl Replay {
    /// Runs a scenario. A fault in a step ends the timeline there; one in the nodes or the policy is an error.
    pub fn record(scenario: &Scenario) -> Result<(Self, Timeline), Problem> {
        let (script, fault) = Script::compile_until_fault(scenario)?;
        let mut log = Log::kept();
        log.warnings.clone_from(&script.warnings);
        let mut sim = Sim::new(script.into(), scenario.seed);
        let nodes = sim.cluster().node_ids().map(|node| sim.node_view(node)).collect();
        let mut timeline = Timeline { words: sim.words().clone(), nodes, ..Timeline::default() };
        let (mut checkpoints, mut spacing, mut ticks) = (vec![sim.clone()], FIRST_SPACING, 0);
        let end_step = |timeline: &mut Timeline, log: &Log, verdict| {
            let start = timeline.steps.last().map_or(0, |step| step.events.end);
            timeline.steps.push(StepRecord { events: start..log.events.len(), verdict });
        };
        timeline.error = loop {
            match sim.tick(&mut log, None) {
                Ok(Progress::Decided(..)) => {}
                Ok(Progress::StepDone(verdict)) => end_step(&mut timeline, &log, verdict),
                Ok(Progress::Finished) => break fault,
                Err(problem) => break Some(problem),
            }
            ticks += 1;
            if ticks % spacing == 0 {
                checkpoints.push(sim.clone());
            }
            if checkpoints.len() > CHECKPOINTS {
                checkpoints = checkpoints.into_iter().step_by(2).collect();
                spacing *= 2;
            }
        };
        if timeline.error.is_some() {
            end_step(&mut timeline, &log, None);
        }
        (timeline.events, timeline.warnings) = (log.events, log.warnings);
        Ok((Self { checkpoints, cursor: None }, timeline))
    }

    pub fn explain(&mut self, at: Moment, detail: Detail) -> Result<Explanation, Problem> {
        let target = (at.step, at.placement);
        let checkpoint = self.checkpoints.iter().rfind(|sim| sim.position() <= target).unwrap_or(&self.checkpoints[0]);
        let near = |sim: &Sim| (checkpoint.position()..=target).contains(&sim.position());
        let mut sim = self.cursor.take().filter(near).unwrap_or_else(|| checkpoint.clone());
        let mut log = Log::mute();
        while sim.position() <= target {
            let detail = (sim.position() == target).then_some(detail);
            match sim.tick(&mut log, detail)? {
                Progress::Decided(_, Some(explanation)) => {
                    self.cursor = Some(sim);
                    return Ok(*explanation);
                }
                Progress::Finished => break,
                _ => {}
            }
        }
        Err(Problem::new(format!("step {} has no placement {}", at.step + 1, at.placement + 1)))
    }
}
