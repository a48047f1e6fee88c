//! Which victims the `balanced` policy evicts, where it shrinks, and how it explains itself.

use crate::support::*;

fn on_nodes(count: u32, steps: &[&str]) -> String {
    format!(
        "policy: balanced\nnodes: [{{name: n, count: {count}, cpu: 4000, memory: 4000}}]\nsteps: [{}]",
        steps.join(", ")
    )
}

/// Runs the steps on one node, and returns the job of each allocation that the last step stops.
fn evicted(steps: &[&str]) -> Vec<String> {
    let last_step = run(&on_nodes(1, steps)).steps.pop().unwrap();
    last_step.stops.into_iter().map(|stop| stop.job).collect()
}

#[test]
fn balanced_evicts_the_least_important_work_and_no_more_than_helps() {
    let db = "submit: {job: db, production: true, cpu: 2000}";
    let dev = "submit: {job: dev, cpu: 500, count: 4}";
    assert_eq!(evicted(&[db, dev, "submit: {job: api, production: true, priority: 60, cpu: 500}"]), ["dev"]);
    // Here the cap on production is in the way, and other work has no bearing on that.
    let dev = "submit: {job: dev, cpu: 500}";
    assert_eq!(evicted(&[db, dev, "submit: {job: api, production: true, priority: 60, cpu: 1500}"]), ["db"]);
}

#[test]
fn a_job_for_every_node_keeps_its_place_and_takes_one() {
    let agent = "submit: {job: agent, type: system, cpu: 500}";
    let dev = |count: u32| format!("submit: {{job: dev, cpu: 500, count: {count}, priority: 60}}");
    assert_eq!(evicted(&[agent, &dev(7), "submit: {job: api, production: true}"]), ["dev"]);
    assert_eq!(evicted(&[&dev(8), agent]), ["dev"]);
}

#[test]
fn a_job_shrinks_away_from_other_work() {
    let text = on_nodes(2, &["submit: {job: a}", "submit: {job: b, count: 3}", "scale: {job: b, count: 1}"]);
    assert_eq!(layouts(&text, 1), [[1, 1]]);
}

#[test]
fn a_tie_breaker_is_not_named_as_the_cause() {
    let text = on_nodes(2, &["{submit: {job: a, count: 4}, pin: [n2, n2, n2, n1]}", "submit: {job: b}"]);
    assert_has(&explain(&text, "2.1").headline, "mostly for load");
}
