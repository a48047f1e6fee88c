//! Turns the keys of a plain `submit` into a job.

use super::check_name;
use crate::model::{Condition, GroupSpec, JobKind, JobSpec, Limit, Operand, Resources, Scope, Spread};
use crate::problem::Problem;
use crate::scenario::Submit;

pub(super) fn read(submit: &Submit, warnings: &mut Vec<Problem>) -> Result<JobSpec, Problem> {
    let refuse = |key: &str, message: &str| Err(Problem::new(message).within(key));
    let Some(name) = &submit.job else {
        return Err(Problem::new("a `submit` needs `job`, a name; `nomad`, a jobspec; or `kubernetes`, manifests"));
    };
    check_name(name).map_err(|problem| problem.within("job"))?;
    let kind = submit.kind.unwrap_or_default();
    if !submit.vars.is_empty() {
        return refuse("vars", "`vars` are for a jobspec, and this is a plain job");
    }
    if submit.duration.is_some() && !kind.is_batch() {
        return refuse("duration", "only batch work ends by itself; add `type: batch`");
    }
    if submit.limit.values().any(|most| *most == 0) {
        return refuse("limit", "a limit must be at least 1");
    }
    if submit.count.is_some_and(|count| count != 1) && kind == JobKind::System {
        warnings
            .push(Problem::new(format!("{name} runs once on every node, so its `count` is ignored")).within("count"));
    }

    let mut group = GroupSpec::new(name.clone(), kind);
    group.count = submit.count.filter(|_| kind != JobKind::System).unwrap_or(group.count);
    group.ask = Resources {
        cpu: submit.cpu.map_or(group.ask.cpu, |cpu| cpu.0),
        memory: submit.memory.map_or(group.ask.memory, |size| size.0),
        disk: submit.disk.map_or(group.ask.disk, |size| size.0),
    };
    let label = |key: &String| Operand::Label(key.clone());
    group.constraints = submit
        .require
        .iter()
        .map(|(key, value)| Condition::equal(label(key), value))
        .collect();
    for (key, &most) in &submit.limit {
        match (key.as_str(), most) {
            ("host", 1) => group.distinct_hosts = Some(Scope::Group),
            _ => group
                .limits
                .push(Limit { attribute: label(key), most, scope: Scope::Group }),
        }
    }
    group.spreads.extend(
        submit
            .spread
            .iter()
            .map(|key| Spread { attribute: label(key), weight: 50, targets: vec![] }),
    );
    group.update.max_parallel = submit.max_parallel.unwrap_or(group.update.max_parallel);
    group.duration = submit.duration;
    group.healthy = submit.healthy.unwrap_or(true);

    let mut job = JobSpec::new(name.clone(), kind);
    if submit
        .require
        .keys()
        .chain(submit.limit.keys())
        .chain(&submit.spread)
        .any(|key| key == "pool")
    {
        job.pool = "all".into();
    }
    let priority = submit.priority.unwrap_or(job.priority);
    Ok(JobSpec { priority, production: submit.production, groups: vec![group.into()], ..job })
}
