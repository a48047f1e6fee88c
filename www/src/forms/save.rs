//! What accepting a step's form does to the scenario.

use crate::edit::jobs::{Renaming, submitted_name};
use crate::edit::{mentions, steps};
use crate::state::{Action, Cue, Edited, State, Submission};
use placeground::scenario::{self, NodeSpec, Scenario, Step};
use std::collections::BTreeSet;

/// Where a form's step goes.
#[derive(Clone, Copy, PartialEq)]
pub struct Target {
    pub index: usize,
    /// Whether it takes the place of the step at `index`, or goes in before it.
    pub replaces: bool,
}

/// A step as its form leaves it, with the names that other steps must follow.
#[derive(Clone)]
pub struct StepEdit {
    target: Target,
    step: Step,
    renamed_job: Option<Renaming>,
    /// Each is the old name, then the new.
    renamed_nodes: Vec<(String, String)>,
}

impl StepEdit {
    /// `jobs_in_text` are the names of the jobs that the step's jobspec or manifests now hold.
    pub fn new(state: &State, target: Target, step: Step, jobs_in_text: &[String]) -> Self {
        let mut edit = Self { target, step, renamed_job: None, renamed_nodes: Vec::new() };
        if let Some(before) = state.doc().steps.get(target.index).filter(|_| target.replaces) {
            let names = |action: &scenario::Action| Vec::from_iter(submitted_name(action).map(String::from));
            let as_run = state.run().timeline.sources.get(&target.index).cloned();
            let old_jobs = as_run.unwrap_or_else(|| names(&before.action));
            let new_jobs = [&names(&edit.step.action), jobs_in_text].concat();
            // The run puts a namespace before a job's name where another namespace has that name too.
            if let [(old, new)] = &renamed(&old_jobs, &new_jobs)[..]
                && !(is_jobspec(&before.action) && old.ends_with(&format!("/{new}")))
            {
                edit.renamed_job = renaming(state, target.index, old, new);
            }
            edit.renamed_nodes = renamed(&added_nodes(&before.action), &added_nodes(&edit.step.action));
        }
        edit
    }

    /// Puts the step at `index`, which is later than the target's if other steps have gone in ahead of it.
    pub fn apply(&self, doc: &mut Scenario, index: usize) {
        if self.target.replaces {
            steps::remove(doc, index);
        }
        steps::insert(doc, index, self.step.clone());
        if let Some(renaming) = &self.renamed_job {
            let steps = index..renaming.steps.end + (index - self.target.index);
            Renaming { steps, ..renaming.clone() }.apply(doc);
        }
        for (old, new) in &self.renamed_nodes {
            mentions::follow(doc, old, Some(new));
        }
    }

    pub fn submission(self) -> Submission {
        let index = self.target.index;
        Submission::new(Edited::Step(index), Action::edit(self.target.cue(), move |doc| self.apply(doc, index)))
    }
}

impl Target {
    /// A new step is played, and an edited one leaves the playhead where it is.
    pub fn cue(self) -> Cue {
        if self.replaces { Cue::Stay } else { Cue::PlayStep(self.index) }
    }
}

fn is_jobspec(action: &scenario::Action) -> bool {
    matches!(action, scenario::Action::Submit(submit) if submit.nomad.is_some())
}

fn added_nodes(action: &scenario::Action) -> Vec<String> {
    let scenario::Action::Add(specs) = action else { return Vec::new() };
    specs
        .iter()
        .flat_map(NodeSpec::names)
        .take(placeground::limits::NODES)
        .collect()
}

/// Pairs the names that have gone with those that have come, in order.
fn renamed(before: &[String], after: &[String]) -> Vec<(String, String)> {
    let only_in = |names: &[String], others: &[String]| -> Vec<String> {
        let others: BTreeSet<&String> = others.iter().collect();
        names.iter().filter(|name| !others.contains(name)).cloned().collect()
    };
    only_in(before, after).into_iter().zip(only_in(after, before)).collect()
}

/// How far a job's new name reaches. It reaches nowhere if the job was there before this step, and so still is.
fn renaming(state: &State, index: usize, old: &str, new: &str) -> Option<Renaming> {
    let steps = &state.doc().steps;
    let sources = &state.run().timeline.sources;
    if state.run().exists_before(index, old) || steps[..index].iter().any(|it| submitted_name(&it.action) == Some(old)) {
        return None;
    }
    // A later jobspec or manifest of the old name brings that job back, and the steps from there on are about it.
    let brought_back = sources
        .range(index + 1..)
        .find(|(_, jobs)| jobs.iter().any(|job| job == old));
    let end = brought_back.map_or(steps.len(), |(&step, _)| step);

    let jobs = state.run().end.jobs();
    let copies = match &steps[index].action {
        scenario::Action::Submit(submit) => submit.copies.unwrap_or(0),
        _ => 0,
    };
    let is_member = |name: &str, stream: Option<&str>| {
        let suffix = name.strip_prefix(old).unwrap_or_default();
        let is_copy = suffix.parse().is_ok_and(|number: u32| number <= copies);
        is_copy || stream == Some(old) || suffix.starts_with("/launch-")
    };
    let members = jobs.iter().filter(|job| is_member(&job.name, job.stream.as_deref()));
    Some(Renaming {
        old: old.into(),
        new: new.into(),
        members: members.map(|job| job.name.clone()).collect(),
        names_group: !is_jobspec(&steps[index].action),
        steps: index..end,
    })
}
