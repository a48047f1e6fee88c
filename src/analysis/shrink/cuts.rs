//! The ways to make a scenario smaller. None takes away its last step.

use crate::scenario::{Action, NodeSpec, Scenario};
use std::collections::BTreeSet;
use std::ops::Range;

#[derive(Clone)]
pub(super) enum Cut {
    Steps(Range<usize>),
    /// Entries of the starting state.
    Start(Range<usize>),
    Nodes(Range<usize>),
    /// Fewer of an entry's nodes.
    NodeCount(usize, Fewer),
    /// An entry of the nodes keeps only its name, count and size.
    PlainNode(usize),
    /// Every count in the steps at once, since canaries and counts go together.
    AllCounts(Fewer),
    Counts(usize, Fewer),
    /// One rule of a step.
    Rule(usize, Rule),
}

type Fewer = fn(u32) -> u32;

const HALF: Fewer = |count| count.div_ceil(2);
const ONE_LESS: Fewer = |count| if count > 1 { count - 1 } else { count };

/// What a step can say about where its work lands.
#[derive(Clone, Copy)]
pub(super) enum Rule {
    Pins,
    Require,
    Limit,
    Spread,
    Priority,
}

const RULES: [Rule; 5] = [Rule::Pins, Rule::Require, Rule::Limit, Rule::Spread, Rule::Priority];

/// Every cut, the boldest first.
pub(super) fn all(scenario: &Scenario) -> Vec<Cut> {
    let steps = scenario.steps.len() - 1;
    let nodes = scenario.nodes.len();
    let mut cuts: Vec<Cut> = chunks(steps).map(Cut::Steps).collect();
    cuts.extend(chunks(scenario.start.len()).map(Cut::Start));
    cuts.extend(chunks(nodes).map(Cut::Nodes));
    for fewer in [HALF, ONE_LESS] {
        cuts.extend((0..nodes).map(|at| Cut::NodeCount(at, fewer)));
        cuts.push(Cut::AllCounts(fewer));
        cuts.extend((0..steps).map(|at| Cut::Counts(at, fewer)));
    }
    cuts.extend(rules(steps));
    cuts.extend((0..nodes).map(Cut::PlainNode));
    cuts
}

/// The cuts that take away one rule, one step or one starting job: the things that can be a failure's cause.
pub(super) fn single_removals(scenario: &Scenario) -> impl Iterator<Item = Cut> + use<> {
    let steps = scenario.steps.len() - 1;
    let each_step = (0..steps).rev().map(|at| Cut::Steps(at..at + 1));
    let each_job = (0..scenario.start.len()).map(|at| Cut::Start(at..at + 1));
    rules(steps).chain(each_step).chain(each_job)
}

fn rules(steps: usize) -> impl Iterator<Item = Cut> {
    (0..steps).flat_map(|at| RULES.map(|rule| Cut::Rule(at, rule)))
}

/// The halves of a list, then its quarters, and so on down to its single entries.
fn chunks(length: usize) -> impl Iterator<Item = Range<usize>> {
    let sizes = std::iter::successors(Some(length.div_ceil(2).max(1)), |size| (*size > 1).then_some(size / 2));
    sizes.flat_map(move |size| {
        (0..length)
            .step_by(size)
            .rev()
            .map(move |start| start..length.min(start + size))
    })
}

impl Cut {
    /// The smaller scenario, or `None` if this would change nothing.
    pub fn make(&self, scenario: &Scenario) -> Option<Scenario> {
        let mut cut = scenario.clone();
        match *self {
            Self::Steps(ref steps) => drop(cut.steps.drain(steps.clone())),
            Self::Start(ref entries) => drop(cut.start.drain(entries.clone())),
            Self::Nodes(ref nodes) => drop(cut.nodes.drain(nodes.clone())),
            Self::NodeCount(at, fewer) => cut.nodes[at].count = cut.nodes[at].count.map(fewer),
            Self::PlainNode(at) => {
                let NodeSpec { name, count, cpu, memory, .. } = cut.nodes[at].clone();
                cut.nodes[at] = NodeSpec { name, count, cpu, memory, ..NodeSpec::default() };
            }
            Self::AllCounts(fewer) => cut.steps.iter_mut().for_each(|step| reduce_counts(&mut step.action, fewer)),
            Self::Counts(at, fewer) => reduce_counts(&mut cut.steps[at].action, fewer),
            Self::Rule(at, rule) => match (rule, &mut cut.steps[at].action) {
                (Rule::Pins, _) => cut.steps[at].pin.clear(),
                (Rule::Require, Action::Submit(submit)) => submit.require.clear(),
                (Rule::Limit, Action::Submit(submit)) => submit.limit.clear(),
                (Rule::Spread, Action::Submit(submit)) => submit.spread = None,
                (Rule::Priority, Action::Submit(submit)) => submit.priority = None,
                _ => {}
            },
        }
        if matches!(self, Self::Nodes(_) | Self::NodeCount(..)) {
            drop_work_of_cut_nodes(scenario, &mut cut);
        }
        (cut != *scenario).then_some(cut)
    }

    /// One of the [`single_removals`], renumbered for the scenario that `other` makes. `None` if `other` takes its
    /// step or job away.
    pub fn after(&self, other: &Self) -> Option<Self> {
        let renumbered = |at: usize, gone: &Range<usize>| match at {
            _ if at < gone.start => Some(at),
            _ if at < gone.end => None,
            _ => Some(at - gone.len()),
        };
        match (self, other) {
            (Self::Rule(at, rule), Self::Steps(gone)) => renumbered(*at, gone).map(|at| Self::Rule(at, *rule)),
            (Self::Steps(own), Self::Steps(gone)) => renumbered(own.start, gone).map(|at| Self::Steps(at..at + 1)),
            (Self::Start(own), Self::Start(gone)) => renumbered(own.start, gone).map(|at| Self::Start(at..at + 1)),
            _ => Some(self.clone()),
        }
    }
}

fn reduce_counts(action: &mut Action, fewer: Fewer) {
    match action {
        Action::Submit(submit) => (submit.count, submit.copies) = (submit.count.map(fewer), submit.copies.map(fewer)),
        Action::Deploy(deploy) => deploy.canary = deploy.canary.map(fewer),
        Action::Scale(scale) => scale.count = fewer(scale.count),
        Action::Add(nodes) => nodes.iter_mut().for_each(|node| node.count = node.count.map(fewer)),
        Action::Churn(churn) => churn.duration.0 = u64::from(fewer(churn.duration.0.div_ceil(60_000) as u32)) * 60_000,
        _ => {}
    }
}

/// The allocations that a node had from the start go with it.
fn drop_work_of_cut_nodes(whole: &Scenario, cut: &mut Scenario) {
    let names = |scenario: &Scenario| scenario.nodes.iter().flat_map(NodeSpec::names).collect::<BTreeSet<_>>();
    let gone = &names(whole) - &names(cut);
    let in_steps = cut.steps.iter_mut().filter_map(|step| match &mut step.action {
        Action::Submit(submit) => Some(&mut **submit),
        _ => None,
    });
    for running in cut
        .start
        .iter_mut()
        .chain(in_steps)
        .filter_map(|submit| submit.running.as_mut())
    {
        running.retain(|alloc| !gone.contains(&alloc.node));
    }
}
