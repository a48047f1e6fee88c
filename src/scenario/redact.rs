//! Takes out of a scenario all that its jobspecs say and that does not bear on placement.

use super::{Action, Scenario};
use crate::jobspec::Series;
use crate::problem::Problem;
use std::collections::BTreeMap;

/// The scenario with each jobspec written afresh and with no `vars`. Its run is the same.
///
/// Each distinct set of tasks of a group gets a number, in order of appearance. Unlike a hash, that gives no
/// way to test a guess at a secret. A jobspec that cannot be read is an error, since none of it can be vouched for.
pub fn redact(scenario: &Scenario) -> Result<Scenario, Problem> {
    let (mut redacted, mut series) = (scenario.clone(), Series::default());
    let mut revisions: BTreeMap<(String, String), BTreeMap<String, usize>> = BTreeMap::new();
    for (at, step) in redacted.steps.iter_mut().enumerate() {
        let Action::Submit(submit) = &mut step.action else { continue };
        let vars = std::mem::take(&mut submit.vars);
        let Some(text) = &mut submit.nomad else { continue };
        let read = series
            .read(text, &vars)
            .map_err(|problem| problem.within("nomad").within("submit").within(at).within("steps"))?;
        *text = read.print(|group| {
            let seen = revisions.entry((read.spec.name.clone(), group.name.clone())).or_default();
            let next = seen.len() + 1;
            *seen.entry(group.fingerprint.clone()).or_insert(next)
        });
    }
    Ok(redacted)
}
