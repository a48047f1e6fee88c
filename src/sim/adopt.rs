//! A job that is submitted together with its allocations, as a cluster's snapshot has them.

use super::{Log, Sim, agenda::Timer};
use crate::engine::cluster::{Alloc, AllocStatus, Change, Deployment, Job};
use crate::engine::pipeline::FilterKind;
use crate::limits;
use crate::model::{AllocId, DeviceAsk, GroupId, GroupSpec, JobId, JobSpec, NodeId, Port, Resources, Update};
use crate::problem::Problem;
use crate::record::{DeploymentStatus, Effect};
use crate::scenario::Running;
use std::{collections::BTreeMap, rc::Rc};

/// A group that has canaries, and asks for none, is taken to ask for as many as it has.
fn with_found_canaries(spec: &JobSpec, running: &[Running]) -> Rc<JobSpec> {
    let groups = spec.groups.iter().map(|group| {
        let is_own = |it: &&Running| it.canary && !it.ended && it.group.as_ref().is_none_or(|name| *name == group.name);
        match (group.update.canary, running.iter().filter(is_own).count() as u32) {
            (0, canary @ 1..) => GroupSpec { update: Update { canary, ..group.update }, ..(**group).clone() }.into(),
            _ => group.clone(),
        }
    });
    JobSpec { groups: groups.collect(), ..spec.clone() }.into()
}

impl Sim {
    /// Nothing is placed or stopped. What the job lacks is pending until it is next evaluated.
    pub(super) fn adopt(
        &mut self,
        spec: &JobSpec,
        running: &[Running],
        failed: bool,
        log: &mut Log,
    ) -> Result<(), Problem> {
        if self.cluster.job_named(&spec.name).is_some() {
            return Err(Problem::new(format!("{} is known already; only a new job takes `running`", spec.name)));
        }
        if self.adopted + running.len() > limits::ALLOCATIONS {
            return Err(Problem::new(format!("`running` is past the limit of {} allocations", limits::ALLOCATIONS)));
        }
        self.policy.unhonoured(spec).for_each(|warning| log.warn(warning));
        let id = JobId::at(self.cluster.job_ids().len());
        let version = 1 + running
            .iter()
            .map(|it| it.behind)
            .max()
            .unwrap_or(0)
            .min(limits::STEPS as u32);
        let spec = with_found_canaries(spec, running);
        let (deployment, previous) = (self.found_deployment(&spec, running, failed), None);
        let job = Job {
            spec,
            revision: version,
            version,
            highest_version: version,
            stopped: false,
            deployment,
            previous,
        };
        self.enter_job(id, job, log);

        let mut listed: BTreeMap<GroupId, u32> = BTreeMap::new();
        for (at, entry) in running.iter().enumerate() {
            let alloc = self
                .found_alloc(id, entry, &mut listed)
                .map_err(|it| it.within(at).within("running"))?;
            self.put_found(alloc, log);
        }
        self.adopted += running.len();
        self.note_previous(id);
        self.mark_found_breaches(id, log);
        self.count_missing(id, log);
        log.action(|| {
            let (spec, there) = (&self.cluster.job(id).spec, self.cluster.allocs_of(id).count());
            format!("Start with {} as it runs: {}, with {there} in place.", spec.name, self.describe(spec))
        });
        Ok(())
    }

    fn found_deployment(&self, spec: &JobSpec, running: &[Running], failed: bool) -> Option<Deployment> {
        let live = || running.iter().filter(|it| !it.ended);
        let canaries = live().any(|it| it.canary);
        let status = match () {
            () if failed => DeploymentStatus::Failed,
            () if canaries => DeploymentStatus::AwaitsPromotion,
            () if live().any(|it| it.behind > 0) => DeploymentStatus::Stuck,
            () => return None,
        };
        // With canaries asked for, the new version runs as anything else only once they are promoted.
        let has_canaries = |it: &Running| {
            let mut groups = spec
                .groups
                .iter()
                .filter(|group| it.group.as_ref().is_none_or(|name| *name == group.name));
            groups.any(|group| group.update.canary > 0)
        };
        let promoted = !canaries && live().any(|it| it.behind == 0 && has_canaries(it));
        Some(Deployment { status, promoted, progressed: self.now })
    }

    fn found_group(&self, job: JobId, name: Option<&String>) -> Result<GroupId, Problem> {
        let groups = self.cluster.groups_of(job);
        let name_of = |group: &GroupId| self.cluster.group(*group).spec.name.as_str();
        match (name, groups) {
            (None, [only]) => Ok(*only),
            (None, _) => Err(Problem::new("the job has several groups; say which with `group`")),
            (Some(name), _) => {
                let unknown = || Problem::unknown("group", name, groups.iter().map(name_of)).within("group");
                groups
                    .iter()
                    .find(|group| name_of(group) == name)
                    .copied()
                    .ok_or_else(unknown)
            }
        }
    }

    fn found_alloc(&self, job: JobId, entry: &Running, listed: &mut BTreeMap<GroupId, u32>) -> Result<Alloc, Problem> {
        let node = self.known_node(&entry.node).map_err(|problem| problem.within("node"))?;
        let group = self.found_group(job, entry.group.as_ref())?;
        let state = self.cluster.job(job);
        let version = state.version.checked_sub(entry.behind).filter(|version| *version > 0);
        let version =
            version.ok_or_else(|| Problem::new(format!("`behind` is past the limit of {}", limits::STEPS)))?;
        if entry.behind == 0 && (entry.cores.is_some() || entry.ports.is_some()) {
            return Err(Problem::new("only an allocation that is `behind` has `cores` or `ports` of its own"));
        }
        let before = *listed.entry(group).and_modify(|before| *before += 1).or_default();
        let (spec, ask) = self.found_size(group, node, entry);
        let free = if spec.devices.is_empty() {
            Vec::new()
        } else {
            self.cluster.free_devices(node, &[])
        };
        let devices = DeviceAsk::grant(&spec.devices, &self.cluster.node(node).node.devices, free).unwrap_or_default();
        Ok(Alloc {
            job,
            group,
            node,
            index: entry
                .index
                .unwrap_or(if state.spec.kind.on_every_node() { 0 } else { before }),
            version,
            revision: version,
            ask,
            devices: devices.into(),
            production: state.spec.production,
            canary: entry.canary,
            healthy: spec.healthy,
            in_breach: false,
            crashes: Vec::new(),
            started: self.now,
            status: if entry.ended { AllocStatus::Finished } else { AllocStatus::Running },
            spec,
        })
    }

    /// The allocation's spec, which for an older version is its group's with other tasks, and what it takes.
    fn found_size(&self, group: GroupId, node: NodeId, entry: &Running) -> (Rc<GroupSpec>, Resources) {
        let (current, node) = (&self.cluster.group(group).spec, &self.cluster.node(node).node);
        let sized = |usual: Resources| Resources {
            cpu: entry.cpu.map_or(usual.cpu, |cpu| cpu.0),
            memory: entry.memory.map_or(usual.memory, |size| size.0),
            disk: entry.disk.map_or(usual.disk, |size| size.0),
        };
        if entry.behind == 0 {
            return (current.clone(), sized(current.ask_on(node)));
        }
        let port = |number: &u16| Port { number: *number, network: "default".into() };
        let mut older = GroupSpec {
            fingerprint: format!("{} behind", entry.behind),
            healthy: true,
            cores: entry.cores.unwrap_or(current.cores),
            ports: entry
                .ports
                .as_ref()
                .map_or_else(|| current.ports.clone(), |all| all.iter().map(port).collect()),
            ..(**current).clone()
        };
        let ask = sized(older.ask_on(node));
        older.ask = ask - (older.ask_on(node) - older.ask);
        (older.into(), ask)
    }

    fn put_found(&mut self, alloc: Alloc, log: &mut Log) {
        let id = AllocId::at(self.cluster.placed());
        if alloc.status == AllocStatus::Running {
            if let Some(duration) = alloc.spec.duration {
                self.agenda.set_timer(self.now + duration, Timer::Finish(id));
            }
            return self.change(Change::Alloc(id, alloc), log);
        }
        // It never held room here, so its end frees none. The record still needs every allocation.
        self.cluster.apply(Change::Alloc(id, alloc));
        log.effect(|| Effect::Alloc(self.cluster.alloc_view(id)));
        log.effect(|| Effect::Stop(id));
    }

    /// Makes the newest of the older versions the one that a rollback returns to.
    fn note_previous(&mut self, id: JobId) {
        let job = self.cluster.job(id);
        let older = || {
            self.cluster
                .allocs_of(id)
                .map(|it| self.cluster.alloc(it))
                .filter(|it| it.version < job.version)
        };
        let Some(version) = older().map(|alloc| alloc.version).max() else { return };
        let specs: BTreeMap<&str, _> = older()
            .filter(|it| it.version == version)
            .map(|it| (it.spec.name.as_str(), &it.spec))
            .collect();
        let groups = job
            .spec
            .groups
            .iter()
            .map(|group| specs.get(group.name.as_str()).copied().unwrap_or(group).clone());
        let previous = Some((JobSpec { groups: groups.collect(), ..(*job.spec).clone() }.into(), version));
        self.cluster.apply(Change::Job(id, Job { previous, ..job.clone() }));
    }

    fn mark_found_breaches(&mut self, job: JobId, log: &mut Log) {
        self.start_plan();
        for id in self.cluster.allocs_of(job).collect::<Vec<_>>() {
            if !self.world().still_passes(id, FilterKind::Scope..=FilterKind::Rules) {
                self.change(Change::Alloc(id, Alloc { in_breach: true, ..self.cluster.alloc(id).clone() }), log);
            }
        }
    }

    /// What the job would place now is pending. So is a successor, but only if it would find no node.
    fn count_missing(&mut self, job: JobId, log: &mut Log) {
        self.start_plan();
        let (controller, mut world) = self.policy.planner(&self.cluster, &self.plan_so_far, self.now);
        let plan = controller.plan(&mut world, job, &mut self.rng);
        let requests = &plan.requests;
        let (mut missing, mut stalled) = (BTreeMap::<GroupId, u32>::new(), BTreeMap::new());
        for request in requests {
            let finds_no_node = || {
                let mut nodes = world
                    .cluster
                    .node_ids()
                    .filter(|node| request.only.is_none_or(|only| only == *node));
                !nodes.any(|node| {
                    let leaving = request.previous.filter(|old| world.cluster.alloc(*old).node == node);
                    world.passes(request, node, leaving.as_slice(), FilterKind::Status..=FilterKind::Room)
                })
            };
            if request.previous.is_none() || *stalled.entry(request.group).or_insert_with(finds_no_node) {
                *missing.entry(request.group).or_default() += 1;
            }
        }
        self.set_timers(job, &plan);
        self.agenda.set_blocked(&self.cluster, job, !requests.is_empty());
        for (group, count) in missing {
            self.change(Change::Pending { group, count, now: self.now }, log);
        }
    }
}
