//! Takes out of a scenario all that its jobspecs and manifests say and that does not bear on placement.

use super::{Action, Scenario};
use crate::catalog::{PolicySpec, Setting};
use crate::jobspec::Series;
use crate::manifest::{Configuration, Reader};
use crate::problem::Problem;
use std::collections::BTreeMap;

/// The scenario with each jobspec and manifest written afresh and with no `vars`. Its run is the same.
///
/// Each distinct set of tasks of a group gets a number, in order of appearance. Unlike a hash, that gives no
/// way to test a guess at a secret. A jobspec that cannot be read is an error, since none of it can be vouched for.
pub fn redact(scenario: &Scenario) -> Result<Scenario, Problem> {
    let (mut redacted, mut series) = (scenario.clone(), Series::default());
    let mut revisions: BTreeMap<(String, String), BTreeMap<String, usize>> = BTreeMap::new();
    let mut manifests = Reader::default();
    redact_policy(&mut redacted.policy).map_err(|problem| problem.within("policy"))?;
    for (at, step) in redacted.steps.iter_mut().enumerate() {
        let in_step = |key: &'static str| move |problem: Problem| problem.within(key).within(at).within("steps");
        if let Action::Policy(policy) = &mut step.action {
            redact_policy(policy).map_err(in_step("policy"))?;
        }
        let Action::Submit(submit) = &mut step.action else { continue };
        if let Some(text) = &mut submit.kubernetes {
            *text =
                manifests.redact(text).map_err(|problem| problem.within("kubernetes")).map_err(in_step("submit"))?;
        }
        let vars = std::mem::take(&mut submit.vars);
        let Some(text) = &mut submit.nomad else { continue };
        let read = series.read(text, &vars).map_err(|problem| problem.within("nomad")).map_err(in_step("submit"))?;
        *text = read.print(|group| {
            let seen = revisions.entry((read.spec.name.clone(), group.name.clone())).or_default();
            let next = seen.len() + 1;
            *seen.entry(group.fingerprint.clone()).or_insert(next)
        });
    }
    Ok(redacted)
}

/// A scheduler's configuration names its credentials' files and its extenders' addresses.
fn redact_policy(policy: &mut PolicySpec) -> Result<(), Problem> {
    for (key, value) in policy.options.iter_mut().filter(|(key, _)| key.eq_ignore_ascii_case("configuration")) {
        let read = Configuration::parse(&value.as_document()).map_err(|problem| problem.within(key.as_str()))?;
        *value = Setting::Text(read.redacted);
    }
    Ok(())
}
