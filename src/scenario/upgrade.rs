//! Brings an import that release 0.1.0 saved into today's shape. That release wrote a step for each workload.
//!
//! The reader of scenarios leaves such a file as it is, since scripts and `--at` count its steps. It is upgraded
//! where it is opened to be edited.

use super::{Action, Scenario, Step, Submit};
use crate::record::Moment;
use crate::systems::kubernetes::manifest::Reader;

/// Moves the steps that only load an imported cluster to `start`, and renumbers `at` to match. The run is the same.
/// Returns whether there were any.
pub fn upgrade(scenario: &mut Scenario, at: &mut Option<Moment>) -> bool {
    let start = leading_imports(scenario);
    if !start.iter().any(Submit::is_imported) {
        return false;
    }
    *at = at.and_then(|at| Some(Moment { step: at.step.checked_sub(start.len() as u32)?, ..at }));
    scenario.steps.drain(..start.len());
    scenario.start = start;
    if scenario.steps.is_empty() {
        scenario.steps.push(Step::as_imported());
    }
    true
}

/// The steps at the head of the scenario that an import wrote, and that nothing else refers to.
fn leading_imports(scenario: &Scenario) -> Vec<Submit> {
    let replaces_a_submit = scenario
        .all_cures()
        .any(|cure| matches!(cure.instead, Some(Action::Submit(_))));
    if !scenario.start.is_empty() || replaces_a_submit {
        return Vec::new();
    }
    let imported = scenario.steps.iter().enumerate().map_while(|(at, step)| {
        let Action::Submit(submit) = &step.action else { return None };
        let is_bare = *step == Step::from(step.action.clone());
        (is_bare && (submit.is_imported() || makes_no_pods(submit, at == 0))).then(|| Submit::clone(submit))
    });
    imported.collect()
}

/// An import began with its Services and budgets, and listed a CronJob with no `running`. Objects that come after
/// a workload are the user's own, and have pending work tried again.
fn makes_no_pods(submit: &Submit, is_first: bool) -> bool {
    let read = submit
        .kubernetes
        .as_ref()
        .and_then(|text| Reader::default().read(text).ok());
    read.is_some_and(|read| {
        let is_idle = read.nodes.is_empty() && read.jobs.iter().all(|(_, job)| job.on_demand);
        is_idle && (is_first || read.others.is_empty())
    })
}
