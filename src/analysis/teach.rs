//! What a lesson asks of the engine: which answers to a prediction are right, and whether a goal is met.

use super::replay::record;
use super::{Expectation, Grouping, Replay, sweep};
use crate::catalog::{PolicySpec, Setting};
use crate::engine::pipeline::Detail;
use crate::limits::GOAL_RUNS;
use crate::model::NodeId;
use crate::plugins::formula::Formula;
use crate::problem::Problem;
use crate::record::Moment;
use crate::record::Picture;
use crate::scenario::{Action, Goal, Scenario};
use crate::sim::{Log, Progress, Script, Sim};
use crate::yaml::parse_flag;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeSet, rc::Rc};

/// The work that a prediction may take, counted in nodes for each placement, and the draws that it is spent on.
const BUDGET: usize = 200_000;
const DRAWS: (usize, usize) = (8, 400);
const MOST_RIVALS: usize = 8;

/// The nodes that a placement could have gone to, given all that came before it. None, if it fits nowhere.
///
/// A pinned placement can go only to its pin. Otherwise its step is played again with other dice and its earlier
/// placements pinned. If that shows chance at work, every node that ties with the winner counts too, however seldom
/// it would be drawn.
pub fn possible_nodes(scenario: &Scenario, at: Moment) -> Result<Vec<NodeId>, Problem> {
    let mut scenario = scenario.clone();
    scenario.steps.truncate(at.step as usize + 1);
    let (mut replay, timeline) = Replay::record(&scenario)?;
    let why = replay.explain(at, Detail::Reasons)?;
    let mut nodes: BTreeSet<NodeId> = why.node.into_iter().collect();
    let is_pinned = timeline
        .find(at)
        .and_then(|event| timeline.events[event].decision())
        .is_some_and(|it| it.pinned);
    let Some(mut pins) = why.node.filter(|_| !is_pinned).and_then(|node| timeline.pins_for(at, node)) else {
        return Ok(nodes.into_iter().collect());
    };
    pins.pop();
    let mut end = Picture::at_start(&timeline);
    end.seek(&timeline, usize::MAX);
    scenario.steps[at.step as usize].pin = pins.iter().map(|&node| end.node(node).node.name.clone()).collect();

    let (mut start, mut log) = (Sim::new(Script::compile(&scenario)?.into(), scenario.seed), Log::mute());
    while start.position().0 < at.step {
        start.tick(&mut log, None)?;
    }
    let draws = (BUDGET / (end.nodes().len() * (pins.len() + 1))).clamp(DRAWS.0, DRAWS.1);
    let drawn: BTreeSet<NodeId> = (0..draws as u64)
        .filter_map(|seed| landing(start.rerolled(seed), at))
        .collect();
    if drawn.len() > 1 {
        nodes.extend(
            why.candidates
                .iter()
                .filter(|it| it.tied && it.dropped_by.is_none())
                .map(|it| it.node),
        );
    }
    nodes.extend(drawn);
    Ok(nodes.into_iter().collect())
}

fn landing(mut sim: Sim, at: Moment) -> Option<NodeId> {
    let mut log = Log::mute();
    loop {
        match sim.tick(&mut log, None).ok()? {
            Progress::Decided(decision, _) if decision.number == at.placement => return Some(decision.landed?.1),
            Progress::Decided(..) => {}
            Progress::StepDone(_) | Progress::Finished => return None,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Judgement {
    pub met: bool,
    pub runs: u32,
    /// One for each thing that the goal expects.
    pub findings: Vec<Expectation>,
    /// For each of the goal's rivals, whether it meets the goal with no pins to help it.
    pub rivals: Vec<bool>,
}

/// Whether the scenario, as it stands, meets the goal of one of its steps.
pub fn judge(scenario: &Scenario, step: usize) -> Result<Judgement, Problem> {
    let goal = scenario.steps.get(step).and_then(|step| step.teaching.goal.as_deref());
    let goal = goal.ok_or_else(|| Problem::new(format!("step {} sets no goal", step + 1)))?;
    let runs = goal.runs.unwrap_or(1).max(1);
    if runs > GOAL_RUNS || goal.rivals.len() > MOST_RIVALS {
        return Err(Problem::new(format!("a goal is limited to {GOAL_RUNS} runs and {MOST_RIVALS} rivals")));
    }
    check_facts(&scenario.policy, goal)?;
    let mut trial = scenario.clone();
    trial.steps.truncate(step + 1);
    let findings = findings_of(trial.clone(), goal, runs)?;
    let mut met = !findings.is_empty() && findings.iter().all(|finding| finding.held);
    if goal.by_hand {
        let timeline = record(&Rc::new(Script::compile(&trial)?), trial.seed);
        met &= timeline
            .events
            .iter()
            .filter_map(|event| event.decision())
            .all(|it| it.pinned || it.pin_slot.is_none());
    }
    trial.steps.iter_mut().for_each(|step| step.pin.clear());
    let rivals = goal.rivals.iter().map(|policy| {
        let findings = findings_of(Scenario { policy: policy.clone(), ..trial.clone() }, goal, runs)?;
        Ok(findings.iter().all(|finding| finding.held))
    });
    Ok(Judgement { met, runs, findings, rivals: rivals.collect::<Result<_, Problem>>()? })
}

/// Refuses a formula that the learner may tune, if it names a fact that the goal does not allow.
fn check_facts(policy: &PolicySpec, goal: &Goal) -> Result<(), Problem> {
    if goal.facts.is_empty() {
        return Ok(());
    }
    // A scorer's setting is its weight, a switch or a formula, and a weight can also stand under a key of its own.
    for key in goal
        .tune
        .iter()
        .filter(|key| key.starts_with("scorers.") && !key.ends_with(".weight"))
    {
        if let Some(Setting::Text(text)) = policy.get(key)
            && parse_flag(text).is_none()
        {
            Formula::parse_within(text, &goal.facts)?;
        }
    }
    Ok(())
}

fn findings_of(mut trial: Scenario, goal: &Goal, runs: u32) -> Result<Vec<Expectation>, Problem> {
    let own_steps = trial.steps.len() as u32;
    trial
        .steps
        .extend(goal.expect.iter().map(|expect| Action::Expect(expect.clone()).into()));
    let odds = sweep(&Script::compile(&trial)?.into(), trial.seeds(runs.into()), &Grouping::default())?;
    Ok(odds
        .expectations
        .into_iter()
        .filter(|finding| finding.step > own_steps)
        .collect())
}
