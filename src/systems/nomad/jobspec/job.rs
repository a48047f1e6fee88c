//! Makes the job and its groups from the tree, with Nomad's defaults.

use super::rules::Rules;
use super::schema::GROUP;
use super::tasks::{self, Task};
use super::tree::Block;
use super::unmodelled::{self, Unmodelled};
use super::{Fallible, Jobspec, Notes, fingerprint, implied, problem, rollout, said_at};
use crate::limits;
use crate::model::{GroupSpec, JobKind, JobSpec, Port, Scope, VolumeAsk};
use crate::problem::Problem;
use std::{collections::BTreeSet, rc::Rc};

pub const KINDS: [(&str, JobKind); 4] = [
    ("service", JobKind::Service),
    ("batch", JobKind::Batch),
    ("system", JobKind::System),
    ("sysbatch", JobKind::Sysbatch),
];

/// What a group is printed with, beyond its `GroupSpec`.
#[derive(Clone, Debug)]
pub struct Outline {
    pub tasks: Vec<Task>,
    pub unmodelled: Vec<&'static Unmodelled>,
}

pub fn build(mut job: Block, notes: &mut Notes) -> Fallible<Jobspec> {
    group_lone_tasks(&mut job);
    let mut spec = head(&job, notes)?;
    distinct_labels(job.all("group"))?;
    let mut shared = Rules::default();
    shared.add(&job, Some(Scope::Job), spec.kind, notes)?;
    let mut outlines = Vec::new();
    for block in job.all("group") {
        let mut group = GroupSpec::new(block.label.clone(), spec.kind);
        notes.spend(shared.size(), block.line)?;
        let mut rules = shared.clone();
        rules.add(block, Some(Scope::Group), spec.kind, notes)?;
        block
            .all("task")
            .try_for_each(|task| rules.add(task, None, spec.kind, notes))?;
        let tasks = tasks::read(block, notes)?;
        implied::add(&job, block, &mut rules.constraints);
        rules.give_to(&mut group);
        tasks::give_to(&tasks, &mut group);
        group.count = count(block, spec.kind, notes)?;
        if let Some(disk) = block.one("ephemeral_disk") {
            group.ask.disk = disk.whole("size").unwrap_or(group.ask.disk);
            group.sticky = disk.has("sticky") || disk.has("migrate");
        }
        group.ports = ports(block)?;
        group.volumes = volumes(block)?;
        rollout::read(&job, block, spec.kind, &mut group, notes)?;
        group.fingerprint = fingerprint::of(&job, block, notes)?;
        outlines.push(Outline { tasks, unmodelled: unmodelled::find(&job, block, notes) });
        spec.groups.push(Rc::new(group));
    }
    if spec.groups.is_empty() {
        return Err(problem(job.line, "the job has no `group`"));
    }
    let namespace = job.text("namespace").map(String::from);
    Ok(Jobspec { spec, namespace, warnings: Vec::new(), outlines })
}

/// A task that stands in the job itself is a group of its own, ahead of the others.
fn group_lone_tasks(job: &mut Block) {
    let lone = job.blocks.extract_if(.., |block| block.shape.kind == "task");
    let group = |task: Block| Block { blocks: vec![task.clone()], ..Block::new(&GROUP, task.label, task.line) };
    let groups: Vec<Block> = lone.map(group).collect();
    job.blocks.splice(..0, groups);
}

fn head(job: &Block, notes: &mut Notes) -> Fallible<JobSpec> {
    let typed = job.text("type").unwrap_or("service");
    let Some((_, kind)) = KINDS.into_iter().find(|(name, _)| *name == typed) else {
        return Err(said_at(job.line_of("type"), Problem::unknown("job type", typed, KINDS.map(|(name, _)| name))));
    };
    let mut spec = JobSpec::new(job.text("id").unwrap_or(&job.label).into(), kind);
    check_name("job", &spec.name, job.line)?;
    if spec.name.contains(' ') {
        notes.nomad_refuses(job.line, "its ID has a space in it");
    }
    spec.priority = job
        .whole("priority")
        .filter(|priority| *priority > 0)
        .unwrap_or(spec.priority);
    if spec.priority > 100 {
        notes.warn(
            job.line_of("priority"),
            "Nomad refuses a priority above 100 unless `job_max_priority` is raised",
        );
    }
    if let Some(listed) = job
        .get("datacenters")
        .and_then(|it| it.items().ok())
        .filter(|it| !it.is_empty())
    {
        spec.datacenters = listed.iter().filter_map(|name| name.text().ok()).collect();
        if spec.datacenters.iter().any(String::is_empty) {
            return Err(problem(job.line_of("datacenters"), "`datacenters` has an empty name in it"));
        }
    }
    spec.pool = job.text("node_pool").map_or(spec.pool, String::from);
    let launcher = ["periodic", "parameterized"]
        .into_iter()
        .find(|key| job.has(key) && !job.has("dispatched"));
    if let Some(key) = launcher.filter(|_| !kind.is_batch()) {
        return Err(problem(job.line_of(key), format!("only a batch or sysbatch job can be `{key}`")));
    }
    spec.on_demand = launcher.is_some();
    Ok(spec)
}

fn check_name(kind: &str, name: &str, line: usize) -> Fallible<()> {
    match name.len() {
        0 => Err(problem(line, format!("this {kind} has no name"))),
        1..=limits::NAME_BYTES => Ok(()),
        _ => Err(problem(line, format!("this {kind}'s name is past the limit of {} bytes", limits::NAME_BYTES))),
    }
}

pub fn distinct_labels<'a>(blocks: impl Iterator<Item = &'a Block>) -> Fallible<()> {
    let mut seen = BTreeSet::new();
    for Block { shape, label, line, .. } in blocks {
        check_name(shape.kind, label, *line)?;
        if !seen.insert(label) {
            return Err(problem(*line, format!("there is already a {} named `{label}`", shape.kind)));
        }
    }
    Ok(())
}

fn count(group: &Block, kind: JobKind, notes: &mut Notes) -> Fallible<u32> {
    let scaling = group.one("scaling");
    let bound = |key| scaling.and_then(|scaling| scaling.whole::<u32>(key));
    let count = match (group.whole("count"), scaling.filter(|scaling| scaling.get("min").is_some())) {
        (Some(count), _) => count,
        (None, Some(scaling)) => bound("min")
            .filter(|least| *least as usize <= limits::ALLOCATIONS)
            .ok_or_else(|| {
                problem(scaling.line_of("min"), format!("`min` needs a whole number from 0 to {}", limits::ALLOCATIONS))
            })?,
        (None, None) => 1,
    };
    if bound("min").is_some_and(|least| count < least) || bound("max").is_some_and(|most| count > most) {
        notes.nomad_refuses(group.line_of("count"), "`count` is outside the `min` and `max` of its `scaling`");
    }
    if kind == JobKind::System && count > 1 {
        return Err(problem(group.line_of("count"), "a system job runs once on each node, so `count` is 1 at most"));
    }
    Ok(count)
}

/// The static ports of the group's networks, and of its tasks' in the older spelling.
fn ports(group: &Block) -> Fallible<Vec<Port>> {
    let owners = std::iter::once(group).chain(group.all("task").filter_map(|task| task.one("resources")));
    let mut ports = BTreeSet::new();
    for port in owners.flat_map(|owner| owner.all("network")).flat_map(Block::ports) {
        let number: u16 = port.whole("static").unwrap_or(0);
        let network = port.text("host_network").unwrap_or("default");
        if number > 0 && !port.has("ignore_collision") && !ports.insert((number, network)) {
            return Err(problem(port.line, format!("the group already has the static port {number}")));
        }
    }
    Ok(ports
        .into_iter()
        .map(|(number, network)| Port { number, network: network.into() })
        .collect())
}

fn volumes(group: &Block) -> Fallible<Vec<VolumeAsk>> {
    let mut volumes = Vec::new();
    for volume in group.all("volume") {
        match (volume.text("type").unwrap_or("host"), volume.text("source")) {
            ("csi", _) => {}
            ("host", Some(source)) => volumes.push((source, volume.has("read_only"), volume.has("per_alloc"))),
            ("host", None) => return Err(problem(volume.line, "a host volume needs a `source`")),
            (other, _) => {
                return Err(said_at(volume.line_of("type"), Problem::unknown("volume type", other, ["host", "csi"])));
            }
        }
    }
    volumes.sort_unstable();
    let ask = |(source, read_only, per_alloc): (&str, _, _)| VolumeAsk { source: source.into(), read_only, per_alloc };
    Ok(volumes.into_iter().map(ask).collect())
}
