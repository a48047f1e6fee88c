//! Warns where a scenario's autoscalers, or its option `peak`, do less than their author may expect.

use super::{Prepared, Script};
use crate::model::Autoscaler;
use crate::problem::Problem;
use crate::record::list;
use std::collections::BTreeSet;

const NO_AUTOSCALER: &str =
    "`peak` changes nothing: no autoscaler is submitted, and a job's own `scaling` block is not played";

pub(super) fn warnings(script: &Script) -> Vec<Problem> {
    let start = script.start.iter().map(|(_, prepared)| prepared);
    let mut autoscalers: Vec<&Autoscaler> = Vec::new();
    let mut plays_peak = script.policy.at_peak;
    let all: Vec<&Prepared> = start.chain(script.steps.iter().map(|(_, prepared)| prepared)).collect();
    for prepared in &all {
        match prepared {
            Prepared::Bundle(bundle) => autoscalers.extend(&bundle.autoscalers),
            Prepared::Policy(policy) => plays_peak |= policy.at_peak,
            _ => {}
        }
    }
    if autoscalers.is_empty() {
        return Vec::from_iter(plays_peak.then(|| Problem::new(NO_AUTOSCALER)));
    }

    let mut warnings = Vec::from_iter(without_target(&autoscalers, &all));
    if !plays_peak {
        let message = "no load is simulated, so an autoscaler only keeps a count within its bounds; \
                       the policy's `peak: true`, or `--peak`, plays each at its maximum";
        warnings.push(Problem::quiet(message));
    } else if script.steps.is_empty() {
        warnings.push(Problem::new("`peak` acts from the first step on, and there is none; add `wait: 0s`"));
    }
    warnings
}

fn without_target(autoscalers: &[&Autoscaler], all: &[&Prepared]) -> Option<Problem> {
    let mut missing = BTreeSet::new();
    for autoscaler in autoscalers {
        missing.insert(autoscaler.target.as_str());
    }
    for job in all.iter().flat_map(|prepared| prepared.jobs()) {
        missing.remove(job.scale_target().unwrap_or_default());
    }
    if missing.is_empty() {
        return None;
    }
    Some(Problem::new(format!(
        "an autoscaler scales nothing, since its target is never submitted: {}",
        list(missing)
    )))
}
