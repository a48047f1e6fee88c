//! The results that `--format json` prints.

use crate::analysis::Replay;
use crate::engine::cluster::Cluster;
use crate::engine::pipeline::Detail;
use crate::limits;
use crate::problem::Problem;
use crate::record::{Decision, EventKind, Explanation, Moment, Timeline, Verdict, count};
use crate::scenario::{self, Action, Scenario};
use crate::sim::{Log, Progress, Script, Sim};
use serde::Serialize;
use serde_json::{Map, Value};

#[derive(Debug, Serialize)]
pub struct Run {
    pub warnings: Vec<String>,
    pub start: Start,
    pub steps: Vec<Step>,
}

/// The state before the first step.
#[derive(Debug, Serialize)]
pub struct Start {
    pub running: Vec<Running>,
    pub pending: Vec<Pending>,
}

#[derive(Debug, Default, Serialize)]
pub struct Step {
    pub placements: Vec<Placement>,
    pub stops: Vec<Stop>,
    pub running: Vec<Running>,
    pub pending: Vec<Pending>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expect: Option<Verdict>,
}

#[derive(Debug, Serialize)]
pub struct Placement {
    pub job: String,
    pub group: String,
    pub version: u32,
    pub index: u32,
    pub canary: bool,
    pub cpu: u64,
    pub memory: u64,
    pub node: Option<String>,
    pub pinned: bool,
    /// How many nodes the search looked at.
    pub examined: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub candidates: Option<Vec<Candidate>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rejected: Option<Vec<Rejected>>,
}

#[derive(Debug, Serialize)]
pub struct Candidate {
    pub node: String,
    pub sampled: bool,
    #[serde(rename = "final")]
    pub total: f64,
    pub scores: Map<String, Value>,
}

#[derive(Debug, Serialize)]
pub struct Rejected {
    pub node: String,
    pub filter: String,
    pub reason: String,
}

#[derive(Debug, Serialize)]
pub struct Stop {
    pub job: String,
    pub group: String,
    pub version: u32,
    pub node: String,
    pub reason: String,
}

#[derive(Debug, Serialize)]
pub struct Running {
    pub job: String,
    pub group: String,
    pub version: u32,
    pub node: String,
    pub count: u32,
}

#[derive(Debug, Serialize)]
pub struct Pending {
    pub job: String,
    pub group: String,
    pub count: u32,
}

#[derive(Debug, Default, Serialize)]
pub struct Summary {
    pub placed: u64,
    pub running: u64,
    pub pending: u64,
}

/// Refuses a report of so many rows, if they are too many.
pub fn check_rows(rows: usize) -> Result<(), Problem> {
    let advice = "ask for the summary, or explain one placement";
    match rows <= limits::ROWS {
        true => Ok(()),
        false => Err(Problem::new(format!("the report is past the limit of {} rows; {advice}", limits::ROWS))),
    }
}

pub fn run(scenario: &Scenario, explain: bool) -> Result<Run, Problem> {
    let script = Script::compile(scenario)?;
    let mut log = Log::kept();
    log.warnings.clone_from(&script.warnings);
    let (mut sim, mut steps, mut placements, mut rows) = (Sim::new(script.into(), scenario.seed), vec![], vec![], 0);
    sim.load_start(&mut log)?;
    let Step { running, pending, .. } = state(sim.cluster(), &log);
    let start = Start { running, pending };
    loop {
        check_rows(rows)?;
        match sim.tick(&mut log, explain.then_some(Detail::Reasons))? {
            Progress::Decided(decision, why) => {
                rows += 1 + why.as_ref().map_or(0, |why| why.funnel.all as usize);
                placements.push(placement(sim.cluster(), &decision, why.map(|it| *it)));
            }
            Progress::StepDone(expect) => {
                let step = Step {
                    expect,
                    placements: std::mem::take(&mut placements),
                    ..state(sim.cluster(), &log)
                };
                rows += step.stops.len() + step.running.len() + step.pending.len();
                steps.push(step);
                log.events.clear();
            }
            Progress::Finished => {
                return Ok(Run {
                    warnings: log.warnings.iter().map(Problem::to_string).collect(),
                    start,
                    steps,
                });
            }
        }
    }
}

/// The totals of a run, with its warnings. No log is kept.
pub fn summary(scenario: &Scenario) -> Result<(Summary, Vec<Problem>), Problem> {
    summary_with_end(scenario).map(|(summary, warnings, _)| (summary, warnings))
}

/// With the run at its end, which a command that is about to exit need not spend time on freeing.
pub(crate) fn summary_with_end(scenario: &Scenario) -> Result<(Summary, Vec<Problem>, Sim), Problem> {
    let script = Script::compile(scenario)?;
    let mut log = Log::mute();
    log.warnings.clone_from(&script.warnings);
    let mut sim = Sim::new(script.into(), scenario.seed);
    while !matches!(sim.tick(&mut log, None)?, Progress::Finished) {}
    let groups = sim.cluster().groups();
    let summary = Summary {
        placed: sim.placed() as u64,
        running: groups.iter().map(|group| group.running_count() as u64).sum(),
        pending: groups.iter().map(|group| u64::from(group.pending)).sum(),
    };
    Ok((summary, log.warnings, sim))
}

fn names(cluster: &Cluster, group: crate::model::GroupId) -> (String, String) {
    let group = cluster.group(group);
    (cluster.job(group.job).spec.name.clone(), group.spec.name.clone())
}

fn placement(cluster: &Cluster, decision: &Decision, why: Option<Explanation>) -> Placement {
    let (job, group) = names(cluster, decision.group);
    let (candidates, rejected) = why.map(|why| tables(cluster, why)).unzip();
    let Decision { version, index, canary, ask, pinned, examined, .. } = *decision;
    let (node, cpu, memory) = (decision.landed.map(|(_, node)| cluster.name(node).into()), ask.cpu, ask.memory);
    Placement {
        job,
        group,
        version,
        index,
        canary,
        cpu,
        memory,
        node,
        pinned,
        examined,
        candidates,
        rejected,
    }
}

fn tables(cluster: &Cluster, why: Explanation) -> (Vec<Candidate>, Vec<Rejected>) {
    let candidates = why.candidates.into_iter().map(|it| {
        let scores = why.columns.iter().zip(it.scores);
        let scores = scores
            .filter_map(|(column, score)| Some((column.name.clone(), score?.value.into())))
            .collect();
        Candidate {
            node: cluster.name(it.node).into(),
            sampled: it.reached.is_some(),
            total: it.total,
            scores,
        }
    });
    let rejected = why.rejected.into_iter();
    let rejected =
        rejected.map(|it| Rejected { node: cluster.name(it.node).into(), filter: it.filter, reason: it.reason });
    (candidates.collect(), rejected.collect())
}

/// The stops in the log, and the state of the cluster.
fn state(cluster: &Cluster, log: &Log) -> Step {
    let mut step = Step::default();
    for event in &log.events {
        if let EventKind::Stop { alloc, reason } = &event.kind {
            let alloc = cluster.alloc(*alloc);
            let ((job, group), node) = (names(cluster, alloc.group), cluster.name(alloc.node).into());
            step.stops
                .push(Stop { job, group, version: alloc.version, node, reason: reason.text() });
        }
    }
    let tallies = cluster
        .node_ids()
        .flat_map(|node| cluster.node(node).alloc_counts.iter().map(move |it| (it.0, node, it.1)));
    let mut tallies: Vec<_> = tallies.collect();
    tallies.sort_unstable();
    for ((group, version), node, count) in tallies {
        let (job, group) = names(cluster, group);
        step.running
            .push(Running { job, group, version, node: cluster.name(node).into(), count });
    }
    for group in cluster.groups().iter().filter(|group| group.pending > 0) {
        let job = cluster.job(group.job).spec.name.clone();
        step.pending
            .push(Pending { job, group: group.spec.name.clone(), count: group.pending });
    }
    step
}

/// How many seeds a sweep tries unless it is told.
pub const SWEEP_RUNS: u64 = 1000;

/// How many seeds a check tries unless it is told: one, or a sweep's if an expectation speaks of a share of runs.
pub fn check_runs(scenario: &Scenario) -> u64 {
    let shares = scenario
        .steps
        .iter()
        .any(|step| matches!(&step.action, Action::Expect(it) if it.in_runs.is_some()));
    if shares { SWEEP_RUNS } else { 1 }
}

/// A whole run, or the error that ends it.
pub fn replay(scenario: &Scenario) -> Result<(Replay, Timeline), Problem> {
    let (replay, mut timeline) = Replay::record(scenario)?;
    timeline.error.take().map_or(Ok((replay, timeline)), Err)
}

/// Says what the run has, if it lacks that placement.
pub fn find(timeline: &Timeline, at: Moment) -> Result<usize, Problem> {
    timeline.find(at).ok_or_else(|| {
        let has = match timeline.steps.get(at.step as usize) {
            Some(step) => {
                let made = timeline.events[step.events.clone()]
                    .iter()
                    .filter_map(|event| event.decision())
                    .count();
                format!("step {} makes {}", at.step + 1, count(made, "placement"))
            }
            None => format!("the scenario has {}", count(timeline.steps.len(), "step")),
        };
        Problem::new(format!("there is no placement {at}: {has}"))
    })
}

/// The run's warnings, and the `#` part of a link to it. The link selects `at`, or else `kept` if the run has that.
pub fn link(scenario: &Scenario, at: Option<Moment>, kept: Option<Moment>) -> Result<(Vec<Problem>, String), Problem> {
    let (_, timeline) = replay(scenario)?;
    at.map(|at| find(&timeline, at)).transpose()?;
    let fragment = scenario::share(scenario, at.or(kept.filter(|kept| timeline.find(*kept).is_some())))?;
    Ok((timeline.warnings, fragment))
}

/// One placement, with its candidates and rejections.
pub fn explained(scenario: &Scenario, at: Moment) -> Result<Placement, Problem> {
    let (mut sim, mut log) = (Sim::new(Script::compile(scenario)?.into(), scenario.seed), Log::mute());
    loop {
        let detail = (sim.position() == (at.step, at.placement)).then_some(Detail::Reasons);
        match sim.tick(&mut log, detail)? {
            Progress::Decided(decision, Some(why)) => return Ok(placement(sim.cluster(), &decision, Some(*why))),
            Progress::Finished => return Err(Problem::new(format!("there is no placement {at}"))),
            _ => {}
        }
    }
}
