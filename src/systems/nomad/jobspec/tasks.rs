//! A group's tasks, those that Connect adds included, and what they take together.

use super::job::distinct_labels;
use super::rules::Rules;
use super::tree::Block;
use super::{Fallible, Notes, problem, said_at};
use crate::model::{DeviceAsk, GroupSpec, JobKind, Resources};
use crate::problem::Problem;
use std::collections::BTreeSet;

pub const DEFAULT_ASK: Resources = Resources { cpu: 100, memory: 300, disk: 0 };
const ENVOY_ASK: Resources = Resources { cpu: 250, memory: 128, disk: 0 };

/// When a task holds its resources.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Before,
    BeforeAndMain,
    Main,
    After,
}

#[derive(Clone, Debug)]
pub struct Task {
    pub name: String,
    pub driver: Option<String>,
    pub phase: Phase,
    pub ask: Resources,
    pub cores: u32,
    pub devices: Vec<DeviceAsk>,
}

pub fn read(group: &Block, notes: &mut Notes) -> Fallible<Vec<Task>> {
    distinct_labels(group.all("task"))?;
    let mut tasks = Vec::new();
    for block in group.all("task") {
        let mut task = Task::new(block.label.clone(), phase(block)?, DEFAULT_ASK);
        task.take_from(block, notes)?;
        if task.driver.is_none() {
            notes.warn(block.line, "a task has no `driver`, which Nomad needs; here any node can run it");
        }
        tasks.push(task);
    }
    add_proxies(group, &mut tasks, notes)?;
    match tasks.is_empty() {
        true => Err(problem(group.line, format!("group `{}` has no `task`", group.label))),
        false => Ok(tasks),
    }
}

/// Each resource is that of the phase which needs most of it. Cores are held throughout.
pub fn give_to(tasks: &[Task], group: &mut GroupSpec) {
    let phases = [&[Phase::Before, Phase::BeforeAndMain][..], &[Phase::BeforeAndMain, Phase::Main], &[Phase::After]];
    let sum = |phases: &[Phase]| {
        tasks
            .iter()
            .filter(|task| phases.contains(&task.phase))
            .fold(Resources::default(), |sum, task| sum + task.ask)
    };
    let most = phases
        .into_iter()
        .map(sum)
        .fold(Resources::default(), |most, phase| most.zip(phase, u64::max));
    group.ask = Resources { disk: group.ask.disk, ..most };
    group.cores = tasks.iter().map(|task| task.cores).sum();
    group.devices = tasks.iter().flat_map(|task| task.devices.clone()).collect();
    group.drivers = tasks
        .iter()
        .filter_map(|task| task.driver.clone())
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect();
}

fn phase(task: &Block) -> Fallible<Phase> {
    let Some(lifecycle) = task.one("lifecycle") else { return Ok(Phase::Main) };
    match lifecycle.text("hook") {
        Some("prestart") if lifecycle.has("sidecar") => Ok(Phase::BeforeAndMain),
        Some("prestart") => Ok(Phase::Before),
        Some("poststart") | None => Ok(Phase::Main),
        Some("poststop") => Ok(Phase::After),
        Some(other) => {
            let unknown = Problem::unknown("hook", other, ["prestart", "poststart", "poststop"]);
            Err(said_at(lifecycle.line_of("hook"), unknown))
        }
    }
}

/// Each sidecar and gateway is an Envoy task. A job that was read back from a server has them already.
fn add_proxies(group: &Block, tasks: &mut Vec<Task>, notes: &mut Notes) -> Fallible<()> {
    let uses = |driver| tasks.iter().any(|task| task.driver.as_deref() == Some(driver));
    let driver = if uses("podman") && !uses("docker") { "podman" } else { "docker" };
    let served = |task: &Block| {
        let (kind, service) = task.text("kind")?.split_once(':')?;
        (kind != "connect-native").then(|| service.to_owned())
    };
    let present: BTreeSet<String> = group.all("task").filter_map(served).collect();
    let mut services: Vec<&Block> = group.all("service").collect();
    services.sort_by_cached_key(|service| service.get("name").map(ToString::to_string));
    let taken: BTreeSet<&str> = group.all("task").map(|task| task.label.as_str()).collect();
    let mut names = (1..)
        .map(|number| format!("envoy-{number}"))
        .filter(|name| !taken.contains(name.as_str()));
    for service in services
        .into_iter()
        .filter(|it| !it.text("name").is_some_and(|name| present.contains(name)))
    {
        let Some(connect) = service.one("connect").filter(|connect| has_proxy(connect)) else {
            continue;
        };
        let phase = if connect.has("sidecar_service") {
            Phase::BeforeAndMain
        } else {
            Phase::Main
        };
        let mut task = Task::new(names.next().unwrap_or_default(), phase, ENVOY_ASK);
        task.driver = Some(driver.into());
        if let Some(custom) = connect.one("sidecar_task") {
            task.ask = DEFAULT_ASK;
            task.take_from(custom, notes)?;
        }
        tasks.push(task);
    }
    Ok(())
}

pub fn has_proxy(connect: &Block) -> bool {
    connect.has("sidecar_service") || connect.has("gateway")
}

impl Task {
    fn new(name: String, phase: Phase, ask: Resources) -> Self {
        Self { name, driver: None, phase, ask, cores: 0, devices: Vec::new() }
    }

    /// Takes the driver and the resources that a `task` or a `sidecar_task` gives.
    fn take_from(&mut self, block: &Block, notes: &mut Notes) -> Fallible<()> {
        self.driver = block.text("driver").map(String::from).or(self.driver.take());
        let Some(resources) = block.one("resources") else { return Ok(()) };
        self.cores = resources.whole("cores").unwrap_or(0);
        self.ask.cpu = match (resources.whole("cpu"), self.cores) {
            (Some(0), 0) => return Err(problem(resources.line_of("cpu"), "`cpu` must be at least 1")),
            (Some(1..), 1..) => return Err(problem(resources.line, "a task asks for `cpu` or `cores`, not both")),
            (cpu, 0) => cpu.unwrap_or(self.ask.cpu),
            _ => 0,
        };
        let memory = resources.whole("memory").unwrap_or(self.ask.memory);
        self.ask.memory = (memory + resources.whole("secrets").unwrap_or(0)).min(crate::limits::AMOUNT);
        if resources
            .whole("memory_max")
            .is_some_and(|most: u64| most > 0 && most < memory)
        {
            notes.nomad_refuses(resources.line_of("memory_max"), "`memory_max` is less than `memory`");
        }
        if resources.has("disk") {
            notes.warn(resources.line_of("disk"), "a task's `disk` is not counted; its group's `ephemeral_disk` is");
        }
        for device in resources.all("device") {
            let mut rules = Rules::default();
            rules.add(device, None, JobKind::Service, notes)?;
            let count = device.whole("count").unwrap_or(1);
            let Rules { constraints, affinities, .. } = rules;
            self.devices
                .push(DeviceAsk { name: device.label.clone(), count, constraints, affinities });
        }
        Ok(())
    }
}
