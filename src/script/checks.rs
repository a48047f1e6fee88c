//! Checks of single steps.

use super::check_name;
use crate::limits;
use crate::model::JobSpec;
use crate::problem::Problem;
use crate::scenario::{Churn, Expect, Submit};
use std::rc::Rc;

const MINUTE: f64 = 60_000.0;

pub(super) fn check_churn(churn: &Churn) -> Result<(), Problem> {
    check_name(&churn.job).map_err(|problem| problem.within("job"))?;
    let mean_rate = churn.rate.iter().sum::<f64>() / churn.rate.len() as f64;
    let largest = churn
        .sizes
        .iter()
        .map(|size| size.count.unwrap_or(1))
        .max()
        .unwrap_or(1)
        .max(1);
    let (key, message) = if churn.rate.is_empty() || !churn.rate.iter().all(|rate| *rate >= 0.0) {
        ("rate", "`rate` is one or more numbers of jobs a minute, none below zero".into())
    } else if churn.sizes.is_empty() {
        ("sizes", "`sizes` needs at least one, such as {cpu: 500, memory: 512}".into())
    } else if !churn.sizes.iter().all(|size| size.weight.is_none_or(|weight| weight > 0.0)) {
        ("sizes", "a size's `weight` must be above zero".into())
    } else if churn.lifetime.len() > 2 || churn.lifetime.first() > churn.lifetime.last() {
        ("lifetime", "`lifetime` is one duration, or the shortest and the longest: [5m, 20m]".into())
    } else if !(0.0..=1.0).contains(&churn.production) {
        ("production", "`production` is a share, from 0 to 1".into())
    } else if mean_rate * churn.duration.0 as f64 / MINUTE * f64::from(largest) > limits::ALLOCATIONS as f64 {
        ("rate", format!("this churn is past the limit of {} allocations", limits::ALLOCATIONS))
    } else {
        return Ok(());
    };
    Err(Problem::new(message).within(key))
}

pub(super) fn check_expect(expect: &Expect) -> Result<(), Problem> {
    let (key, message) = match expect {
        Expect { over: Some(_), max_skew: None, .. } => ("over", "`over` goes with `max_skew`"),
        Expect { running: None, pending: None, max_per_node: None, max_skew: None, .. } => {
            ("running", "expect at least one of `running`, `pending`, `max_per_node`, `max_skew`")
        }
        Expect { node: Some(_), pending: Some(_), .. } => ("node", "pending work is on no node"),
        Expect { node: Some(_), max_skew: Some(_), .. } => ("node", "one node has no skew"),
        Expect { version: Some(_), pending: Some(_), .. } => ("version", "pending work is not counted by version"),
        _ => return Ok(()),
    };
    Err(Problem::new(message).within(key))
}

/// Refuses an entry of `start` whose work would have to be placed.
pub(super) fn check_start(entry: &Submit, jobs: &[Rc<JobSpec>]) -> Result<(), Problem> {
    if entry.copies.is_some() {
        return Err(Problem::new("an entry of `start` is one job, so it has no `copies`").within("copies"));
    }
    if entry.pending > 0 && jobs.iter().flat_map(|job| &job.groups).count() != 1 {
        return Err(Problem::new("`pending` goes with one job of one group").within("pending"));
    }
    match jobs.iter().find(|job| entry.running.is_none() && !job.on_demand) {
        Some(job) => Err(Problem::new(format!(
            "nothing is placed in `start`: list where {} runs under `running`, or submit it in a step",
            job.name
        ))),
        None => Ok(()),
    }
}
