//! Takes out of a scenario all that its jobspecs and manifests say and that does not bear on placement.

use super::{Action, Scenario, Submit, WhatIf};
use crate::catalog::{PolicySpec, Setting};
use crate::problem::Problem;
use crate::systems::kubernetes::manifest::{Configuration, Reader};
use crate::systems::nomad::jobspec::Series;
use std::collections::BTreeMap;

/// The scenario with each jobspec and manifest written afresh and with no `vars`. Its run is the same.
///
/// Each distinct set of tasks of a group gets a number, in order of appearance. Unlike a hash, that gives no
/// way to test a guess at a secret. A jobspec that cannot be read is an error, since none of it can be vouched for.
pub fn redact(scenario: &Scenario) -> Result<Scenario, Problem> {
    let (mut redacted, mut sources) = (scenario.clone(), Sources::default());
    redact_policy(&mut redacted.policy).map_err(|problem| problem.within("policy"))?;
    for (at, submit) in redacted.start.iter_mut().enumerate() {
        sources
            .submit(submit)
            .map_err(|problem| problem.within(at).within("start"))?;
    }
    for (at, step) in redacted.steps.iter_mut().enumerate() {
        sources
            .action(&mut step.action)
            .map_err(|problem| problem.within(at).within("steps"))?;
    }
    for (at, step) in redacted.steps.iter_mut().enumerate() {
        let Some(goal) = &mut step.teaching.goal else { continue };
        let rivals = goal
            .rivals
            .iter_mut()
            .try_for_each(redact_policy)
            .map_err(|problem| problem.within("rivals"));
        rivals
            .and(sources.cures(&mut goal.cures))
            .map_err(|it| it.within("goal").within(at).within("steps"))?;
    }
    sources.cures(&mut redacted.cures)?;
    Ok(redacted)
}

/// What has been read so far.
#[derive(Default)]
struct Sources {
    series: Series,
    revisions: BTreeMap<(String, String), BTreeMap<String, usize>>,
    manifests: Reader,
}

impl Sources {
    fn action(&mut self, action: &mut Action) -> Result<(), Problem> {
        match action {
            Action::Policy(policy) => redact_policy(policy).map_err(|problem| problem.within("policy")),
            Action::Submit(submit) => self.submit(submit).map_err(|problem| problem.within("submit")),
            _ => Ok(()),
        }
    }

    fn submit(&mut self, submit: &mut Submit) -> Result<(), Problem> {
        if let Some(text) = &mut submit.kubernetes {
            *text = self
                .manifests
                .redact(text)
                .map_err(|problem| problem.within("kubernetes"))?;
        }
        let vars = std::mem::take(&mut submit.vars);
        let Some(text) = &mut submit.nomad else { return Ok(()) };
        let read = self.series.read(text, &vars).map_err(|problem| problem.within("nomad"))?;
        *text = read.print(|group| {
            let seen = self
                .revisions
                .entry((read.spec.name.clone(), group.name.clone()))
                .or_default();
            let next = seen.len() + 1;
            *seen.entry(group.fingerprint.clone()).or_insert(next)
        });
        Ok(())
    }

    fn cures(&mut self, cures: &mut [WhatIf]) -> Result<(), Problem> {
        for (at, cure) in cures.iter_mut().enumerate() {
            let under = |key: &'static str| move |problem: Problem| problem.within(key).within(at).within("try");
            cure.policy
                .iter_mut()
                .try_for_each(redact_policy)
                .map_err(under("policy"))?;
            cure.instead
                .iter_mut()
                .try_for_each(|action| self.action(action))
                .map_err(under("instead"))?;
        }
        Ok(())
    }
}

/// A scheduler's configuration names its credentials' files and its extenders' addresses.
fn redact_policy(policy: &mut PolicySpec) -> Result<(), Problem> {
    for (key, value) in policy
        .options
        .iter_mut()
        .filter(|(key, _)| key.eq_ignore_ascii_case("configuration"))
    {
        let read = Configuration::parse(&value.as_document()).map_err(|problem| problem.within(key.as_str()))?;
        *value = Setting::Text(read.redacted);
    }
    Ok(())
}
