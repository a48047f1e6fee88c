//! Takes in a job together with its allocations, as a snapshot of a real cluster has them.
//!
//! Nothing is placed or stopped. What the job lacks is pending until the job is next evaluated.

use crate::catalog::Policy;
use crate::engine::cluster::{Alloc, AllocStatus, Change, Cluster, Deployment, Job};
use crate::engine::kernel::{Kernel, Notice};
use crate::limits;
use crate::model::{GroupId, GroupSpec, JobId, JobSpec, Millis, Node, NodeStatus, Port, Resources, Update};
use crate::problem::Problem;
use crate::record::{DeploymentStatus, Stranded};
use crate::scenario::Running;
use crate::sim::{names, narration};
use crate::sorting::CollectSorted;
use std::collections::BTreeMap;
use std::rc::Rc;

pub fn job(
    kernel: &mut Kernel,
    policy: &Policy,
    spec: &JobSpec,
    running: &[Running],
    deployment_failed: bool,
) -> Result<(), Problem> {
    if kernel.cluster().job_named(&spec.name).is_some() {
        return Err(Problem::new(format!("{} is known already; only a new job takes `running`", spec.name)));
    }
    if kernel.adopted() + running.len() > limits::ALLOCATIONS {
        return Err(Problem::new(format!("`running` is past the limit of {} allocations", limits::ALLOCATIONS)));
    }
    kernel.warn_all(policy.unhonoured(spec));

    // The oldest allocation runs version 1.
    let most_behind = running.iter().map(|found| found.behind).max().unwrap_or(0);
    let version = 1 + most_behind.min(limits::STEPS as u32);
    let spec = with_found_canaries(spec, running);
    let deployment = found_deployment(&spec, running, deployment_failed, kernel.now());
    let id = JobId::at(kernel.cluster().job_ids().len());
    let job = Job {
        spec,
        revision: version,
        version,
        highest_version: version,
        stopped: false,
        deployment,
        previous: None,
        autoscaler: None,
    };
    kernel.commit(Change::Job(id, job));

    let mut next_indexes = BTreeMap::new();
    for (position, found) in running.iter().enumerate() {
        let alloc = found_alloc(kernel, id, found, &mut next_indexes);
        kernel.adopt_alloc(alloc.map_err(|problem| problem.within(position).within("running"))?);
    }
    if let Some(previous) = previous_version(kernel.cluster(), id) {
        let job = Job { previous: Some(previous), ..kernel.cluster().job(id).clone() };
        kernel.commit_job_unlogged(id, job);
    }
    kernel.notify(Notice::Adopted(id));
    kernel.mark_breaches(kernel.cluster().allocs_of(id).collect());
    let is_at_pause = kernel.mark_missing_as_pending(id) == DeploymentStatus::AwaitsPromotion;
    // A rollout may pause without canaries, which only its controller can tell.
    if let Some(found) = deployment.filter(|found| is_at_pause && found.status == DeploymentStatus::Stuck) {
        let deployment = Some(Deployment { status: DeploymentStatus::AwaitsPromotion, ..found });
        kernel.commit(Change::Job(id, Job { deployment, ..kernel.cluster().job(id).clone() }));
    }
    kernel.log_action(|kernel| narration::adopt(kernel, id));
    kernel.notify(Notice::Loaded);
    Ok(())
}

/// An allocation that names no group may belong to any.
fn may_belong_to(found: &Running, group: &GroupSpec) -> bool {
    found.group.as_ref().is_none_or(|name| *name == group.name)
}

/// A group that has canaries, but asks for none, is taken to ask for as many as it has.
fn with_found_canaries(spec: &JobSpec, running: &[Running]) -> Rc<JobSpec> {
    let mut spec = spec.clone();
    for group in &mut spec.groups {
        let is_own_canary = |found: &&Running| found.canary && !found.ended && may_belong_to(found, group);
        let canary = running.iter().filter(is_own_canary).count() as u32;
        if group.update.canary == 0 && canary > 0 {
            Rc::make_mut(group).update = Update { canary, ..group.update };
        }
    }
    spec.into()
}

/// Returns the deployment that the allocations show to be unfinished, if there is one.
fn found_deployment(spec: &JobSpec, running: &[Running], has_failed: bool, now: Millis) -> Option<Deployment> {
    let live = || {
        running
            .iter()
            .filter(|found| !found.ended && found.stranded != Some(Stranded::Terminating))
    };
    let has_canaries = live().any(|found| found.canary);
    let status = if has_failed {
        DeploymentStatus::Failed
    } else if has_canaries {
        DeploymentStatus::AwaitsPromotion
    } else if live().any(|found| found.behind > 0) {
        DeploymentStatus::Stuck
    } else {
        return None;
    };
    // In a group that asks for canaries, only a promotion lets the new version run as anything else.
    let asks_for_canaries = |found: &Running| {
        spec.groups
            .iter()
            .any(|group| may_belong_to(found, group) && group.update.canary > 0)
    };
    let promoted = !has_canaries && live().any(|found| found.behind == 0 && asks_for_canaries(found));
    Some(Deployment { status, promoted, progressed: now })
}

fn found_group(cluster: &Cluster, job: JobId, name: Option<&str>) -> Result<GroupId, Problem> {
    let groups = cluster.groups_of(job);
    let name_of = |group: &GroupId| cluster.group(*group).spec.name.as_str();
    match (name, groups) {
        (None, [only]) => Ok(*only),
        (None, _) => Err(Problem::new("the job has several groups; say which with `group`")),
        (Some(name), _) => match groups.iter().find(|group| name_of(group) == name) {
            Some(group) => Ok(*group),
            None => Err(Problem::unknown("group", name, groups.iter().map(name_of)).within("group")),
        },
    }
}

/// Builds one allocation. `next_indexes` numbers each group's allocations in the order of the list.
fn found_alloc(
    kernel: &Kernel,
    id: JobId,
    found: &Running,
    next_indexes: &mut BTreeMap<GroupId, u32>,
) -> Result<Alloc, Problem> {
    let cluster = kernel.cluster();
    let job = cluster.job(id);
    let node = names::node(cluster, &found.node).map_err(|problem| problem.within("node"))?;
    let group = found_group(cluster, id, found.group.as_deref())?;
    if found.behind >= job.version {
        return Err(Problem::new(format!("`behind` is past the limit of {}", limits::STEPS)));
    }
    if found.behind == 0 && (found.cores.is_some() || found.ports.is_some()) {
        return Err(Problem::new("only an allocation that is `behind` has `cores` or `ports` of its own"));
    }
    if found.stranded.is_some() && (found.ended || cluster.node(node).status != NodeStatus::Down) {
        let message = "only an allocation that has not ended, on a node that is down, can be `stranded`";
        return Err(Problem::new(message).within("stranded"));
    }
    let next_index = next_indexes.entry(group).or_default();
    let default_index = if job.spec.kind.on_every_node() { 0 } else { *next_index };
    *next_index += 1;

    let version = job.version - found.behind;
    let (spec, ask) = found_size(&cluster.group(group).spec, &cluster.node(node).node, found);
    Ok(Alloc {
        job: id,
        group,
        node,
        index: found.index.unwrap_or(default_index),
        version,
        revision: version,
        ask,
        devices: kernel.grant_devices(&spec, node),
        production: job.spec.production,
        canary: found.canary,
        healthy: spec.healthy && found.stranded.is_none(),
        in_breach: false,
        crashes: Vec::new(),
        started: kernel.now(),
        status: found_status(kernel, found),
        spec,
    })
}

fn found_status(kernel: &Kernel, found: &Running) -> AllocStatus {
    match found.stranded {
        Some(state) if kernel.settings().strands.contains(&state) => AllocStatus::Stranded(state),
        // A scheduler that has no such state takes the allocation as lost with its node.
        Some(_) => AllocStatus::Stopped,
        None if found.ended => AllocStatus::Finished,
        None => AllocStatus::Running,
    }
}

/// Returns the allocation's spec and the resources that it takes. An older version has its group's spec, but with
/// other tasks.
fn found_size(current: &Rc<GroupSpec>, node: &Node, found: &Running) -> (Rc<GroupSpec>, Resources) {
    let with_found_amounts = |usual: Resources| Resources {
        cpu: found.cpu.map_or(usual.cpu, |cpu| cpu.0),
        memory: found.memory.map_or(usual.memory, |size| size.0),
        disk: found.disk.map_or(usual.disk, |size| size.0),
    };
    if found.behind == 0 {
        return (current.clone(), with_found_amounts(current.ask_on(node)));
    }
    let mut older = GroupSpec::clone(current);
    older.fingerprint = format!("{} behind", found.behind);
    older.healthy = true;
    older.cores = found.cores.unwrap_or(current.cores);
    if let Some(numbers) = &found.ports {
        older.ports = numbers
            .iter()
            .map(|&number| Port { number, network: "default".into() })
            .collect();
    }
    let ask = with_found_amounts(older.ask_on(node));
    // A spec's `ask` leaves out the CPU of its whole cores, which depends on the node.
    let for_cores = older.ask_on(node) - older.ask;
    older.ask = ask - for_cores;
    (older.into(), ask)
}

/// Returns the newest of the older versions that run, as the spec and version that a rollback returns to.
fn previous_version(cluster: &Cluster, id: JobId) -> Option<(Rc<JobSpec>, u32)> {
    let job = cluster.job(id);
    let allocs = || cluster.allocs_of(id).map(|alloc| cluster.alloc(alloc));
    let version = allocs()
        .map(|alloc| alloc.version)
        .filter(|version| *version < job.version)
        .max()?;
    let older_specs: BTreeMap<&str, &Rc<GroupSpec>> = allocs()
        .filter(|alloc| alloc.version == version)
        .map(|alloc| (alloc.spec.name.as_str(), &alloc.spec))
        .collect_sorted();
    let mut spec = JobSpec::clone(&job.spec);
    for group in &mut spec.groups {
        if let Some(older) = older_specs.get(group.name.as_str()) {
            *group = Rc::clone(older);
        }
    }
    Some((spec.into(), version))
}
