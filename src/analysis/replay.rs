//! A recorded run that can explain any of its placements, by playing it again from a checkpoint.

use super::checkpoints::Checkpoints;
use crate::engine::pipeline::Detail;
use crate::problem::Problem;
use crate::record::{EventKind, Explanation, Moment, Picture, StepRecord, StopReason, Timeline};
use crate::scenario::Scenario;
use crate::sim::{Log, Progress, Script, Sim};
use serde::{Deserialize, Serialize};
use std::{mem::take, rc::Rc};

pub struct Replay {
    checkpoints: Checkpoints,
    /// Mute, and with the run's recorded searches.
    log: Log,
    /// Where the last explanation left off, since the next is usually near.
    cursor: Option<Sim>,
}

/// How far a run has got.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Headway {
    /// The step under way, from 0, and how many there are.
    pub step: usize,
    pub steps: usize,
    /// How many placements have found a node.
    pub placed: usize,
}

/// Runs a script with its log kept.
pub(super) fn record(script: &Rc<Script>, seed: u64) -> Timeline {
    record_in(&mut Log::kept(), script, seed, |_| {})
}

/// Shows `watch` the simulation before each tick.
pub(super) fn record_in(log: &mut Log, script: &Rc<Script>, seed: u64, mut watch: impl FnMut(&Sim)) -> Timeline {
    log.warnings.clone_from(&script.warnings);
    let mut sim = Sim::new(script.clone(), seed);
    let nodes = sim.cluster().node_ids().map(|node| sim.node_view(node)).collect();
    let mut timeline = Timeline { words: sim.words().clone(), nodes, ..Timeline::default() };
    match sim.load_start(log) {
        Ok(start) => timeline.start = start,
        Err(problem) => timeline.error = Some(problem),
    }
    while timeline.error.is_none() {
        watch(&sim);
        let verdict = match sim.tick(log, None) {
            Ok(Progress::Decided(..)) => continue,
            Ok(Progress::Finished) => break,
            Ok(Progress::StepDone(verdict)) => verdict,
            Err(problem) => timeline.error.replace(problem).and(None),
        };
        let start = timeline.steps.last().map_or(0, |step| step.events.end);
        timeline.steps.push(StepRecord { events: start..log.events.len(), verdict });
    }
    Timeline { events: take(&mut log.events), warnings: take(&mut log.warnings), ..timeline }
}

impl Replay {
    /// Runs a scenario. A fault in a step ends the timeline there; one anywhere else is an error.
    pub fn record(scenario: &Scenario) -> Result<(Self, Timeline), Problem> {
        Self::record_watched(scenario, &mut |_| {})
    }

    /// The same, and tells `watch` how far it has got before each tick.
    pub fn record_watched(scenario: &Scenario, watch: &mut dyn FnMut(Headway)) -> Result<(Self, Timeline), Problem> {
        let (script, fault) = Script::compile_until_fault(scenario)?;
        let sources = script.sources().collect();
        let starting_jobs = script.starting_jobs();
        let (mut checkpoints, mut log, steps) = (Checkpoints::new(), Log::gathering(), scenario.steps.len());
        let mut timeline = record_in(&mut log, &script.into(), scenario.seed, |sim| {
            checkpoints.watch(sim);
            watch(Headway { step: sim.position().0 as usize, steps, placed: sim.placed() });
        });
        if let Some(problem) = timeline.error.take_if(|problem| problem.step().is_none()) {
            return Err(problem);
        }
        timeline.sources = sources;
        timeline.starting_jobs = starting_jobs;
        if timeline.error.is_none() && fault.is_some() {
            timeline
                .steps
                .push(StepRecord { events: timeline.events.len()..timeline.events.len(), verdict: None });
            timeline.error = fault;
        }
        Ok((Self { checkpoints, log: log.into_replay(), cursor: None }, timeline))
    }

    pub fn explain(&mut self, at: Moment, detail: Detail) -> Result<Explanation, Problem> {
        let target = (at.step, at.placement);
        let checkpoint = self.checkpoints.before(target);
        let near = |sim: &Sim| (checkpoint.position()..=target).contains(&sim.position());
        let mut sim = self.cursor.take().filter(near).unwrap_or_else(|| checkpoint.clone());
        self.log.warnings.clear();
        while sim.position() <= target {
            let detail = (sim.position() == target).then_some(detail);
            match sim.tick(&mut self.log, detail)? {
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

/// One allocation that a `rebalance` moves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Move {
    pub alloc: String,
    pub from: String,
    pub to: String,
}

/// The moves that the scenario's last step, a `rebalance`, would make.
pub fn moves(scenario: &Scenario) -> Result<Vec<Move>, Problem> {
    let timeline = record(&Script::compile(scenario)?.into(), scenario.seed);
    if let Some(problem) = timeline.error {
        return Err(problem);
    }
    let mut picture = Picture::at_start(&timeline);
    picture.seek(&timeline, usize::MAX);
    let events = timeline
        .steps
        .last()
        .map_or(&[][..], |step| &timeline.events[step.events.clone()]);
    let moves = events.windows(2).filter_map(|pair| {
        let EventKind::Stop { alloc, reason: StopReason::Rebalanced } = pair[0].kind else {
            return None;
        };
        let (old, (_, to)) = (picture.alloc(alloc)?, pair[1].decision()?.landed?);
        let name = |node| picture.node(node).node.name.clone();
        Some(Move {
            alloc: picture.alloc_name(old.job, old.group, old.index),
            from: name(old.node),
            to: name(to),
        })
    });
    Ok(moves.collect())
}
