//! One `submit` for each job, with its allocations where they are.

use super::allocation::{Allocation, State};
use super::gaps::Gaps;
use super::nodes::Found;
use super::records::{JobKey, Records, number, text};
use crate::model::{GroupSpec, JobSpec, Operand};
use crate::problem::Problem;
use crate::scenario::{Cpu, Running, Size, Submit};
use crate::systems::nomad::jobspec::{self, Jobspec};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// All that the export says of one job.
struct Job<'a> {
    key: &'a JobKey,
    name: String,
    whole: &'a Value,
    listed: &'a Value,
    /// Running ones first, each kind in order of group, index and node.
    allocations: Vec<&'a Allocation>,
    nodes: &'a Found<'a>,
}

/// Returns the jobs, and the facts about nodes that the jobs' rules name.
pub fn submits(records: &Records, nodes: &Found, gaps: &mut Gaps) -> (Vec<Submit>, BTreeSet<Operand>) {
    let mut by_job: BTreeMap<&JobKey, Vec<&Allocation>> = records
        .jobs
        .keys()
        .chain(records.listed_jobs.keys())
        .map(|key| (key, Vec::new()))
        .collect();
    for allocation in records.allocations.values() {
        match allocation.state {
            State::Running if nodes.is_down(&allocation.node) => {
                gaps.about(&allocation.job.1, "Allocations on nodes that are down are taken as lost, of: {}.")
            }
            State::Running | State::Ended => by_job.entry(&allocation.job).or_default().push(allocation),
            State::Unknown => {
                gaps.about(&allocation.job.1, "Allocations on disconnected clients are left out, of: {}.")
            }
            State::Gone => {}
        }
    }
    let located = !records.allocations.is_empty();
    if !located {
        gaps.say("The export has no allocations (/v1/allocations?resources=true): any jobs are placed afresh.");
    }
    let (mut submits, mut named) = (Vec::new(), BTreeSet::new());
    for (key, mut allocations) in by_job {
        allocations.sort_by_key(|it| (it.state, &it.group, it.index, nodes.name(&it.node), it.version));
        let name = if key.0.is_empty() {
            key.1.clone()
        } else {
            format!("{}/{}", key.0, key.1)
        };
        let [whole, listed] = [&records.jobs, &records.listed_jobs].map(|all| all.get(key).unwrap_or(&Value::Null));
        let job = Job { key, name, whole, listed, allocations, nodes };
        let mut read = match job.read(gaps) {
            Ok(Some(read)) => read,
            Ok(None) => continue,
            Err(problem) => {
                gaps.unreadable(&format!("job {}", job.name), &problem.message);
                continue;
            }
        };
        read.namespace = Some(key.0.clone()).filter(|name| !name.is_empty());
        named.extend(read.spec.groups.iter().flat_map(|group| group.operands()));
        let running = located.then(|| job.running(&read.spec, gaps));
        let deployment = records
            .deployments
            .get(key)
            .filter(|it| number(&it["JobVersion"]) == job.version());
        let outdated = running.iter().flatten().any(|it| it.behind > 0);
        if outdated && deployment.is_none() && !read.spec.kind.is_batch() {
            gaps.about(
                &job.name,
                "Older versions still run, and the export does not say why \
                 (/v1/deployments), for: {}. Each update goes on when its job is next evaluated.",
            );
        }
        let deployment_failed = outdated && deployment.is_some_and(|it| it["Status"] == "failed");
        submits.push(Submit {
            nomad: Some(read.print(|_| 1)),
            running,
            deployment_failed,
            ..Submit::default()
        });
    }
    (submits, named)
}

fn read_json(job: &Value) -> Result<Jobspec, Problem> {
    jobspec::read(&job.to_string(), &BTreeMap::new())
}

impl Job<'_> {
    fn live(&self) -> impl Iterator<Item = &Allocation> {
        self.allocations.iter().copied().filter(|it| it.state == State::Running)
    }

    fn version(&self) -> u64 {
        self.live()
            .map(|it| it.version)
            .fold(number(&self.whole["Version"]), u64::max)
    }

    /// `None` for a job that is over, or of which too little is known.
    fn read(&self, gaps: &mut Gaps) -> Result<Option<Jobspec>, Problem> {
        let over = |record: &Value| record["Stop"] == true || record["Status"] == "dead";
        let described = !(self.whole.is_null() && self.listed.is_null());
        if self.live().next().is_none() && (over(self.whole) || over(self.listed) || !described) {
            return Ok(None);
        }
        match Some(self.whole).filter(|job| !job.is_null()).map(read_json) {
            Some(Ok(read)) => return Ok(Some(read)),
            Some(Err(problem)) => gaps.say(format!("The job {} cannot be read: {}.", self.name, problem.message)),
            None => {}
        }
        let Some(guessed) = self.guess() else {
            gaps.about(
                &self.name,
                "Left out, with neither the job (/v1/job/ID) nor its allocations' \
                 sizes (?resources=true) to go by: {}.",
            );
            return Ok(None);
        };
        gaps.about(
            &self.name,
            "Rebuilt from their allocations, for want of the job (/v1/job/ID): {}. \
             Their drivers, constraints, affinities, spreads and update settings are unknown.",
        );
        if !described {
            gaps.about(&self.name, "Priority, datacenters, pool and pending work are unknown (/v1/jobs) for: {}.");
        }
        read_json(&guessed).map(Some)
    }

    /// A job in the API's JSON that accounts for the allocations, and has no rule that they do not show.
    fn guess(&self) -> Option<Value> {
        let known = if self.listed.is_null() { self.whole } else { self.listed };
        let kind = self.allocations.first().map_or("", |it| it.job_type.as_str());
        let everywhere = kind.starts_with("sys");
        let mut groups = Vec::new();
        for name in self.live().map(|it| &it.group).collect::<BTreeSet<_>>() {
            let members = || self.allocations.iter().filter(|it| it.group == *name);
            let sized = members().filter_map(|it| Some(((it.state == State::Running, it.version), it.size.as_ref()?)));
            let mut group: Value = serde_json::from_str(&sized.max_by_key(|(rank, _)| *rank)?.1.group).ok()?;
            let canaries = members().filter(|it| it.canary && it.state == State::Running).count();
            let held = members().filter(|it| !it.canary && (it.state == State::Running || kind == "batch"));
            let indexes: BTreeSet<u32> = held.map(|it| it.index).collect();
            let queued = number(&known["JobSummary"]["Summary"][name]["Queued"]);
            if !everywhere {
                group["Count"] = json!(queued.saturating_add(indexes.len() as u64));
                group["Update"] = json!((canaries > 0).then(|| json!({"Canary": canaries})));
            } else if let Some(hosts) = self
                .nodes
                .unless_all(members().map(|it| it.node.as_str()))
                .filter(|_| queued == 0)
            {
                let only = json!({"LTarget": "${node.unique.name}", "Operand": "set_contains_any", "RTarget": hosts});
                group["Constraints"] = json!([only]);
            }
            groups.push(group);
        }
        let pools: BTreeSet<&str> = self.live().filter_map(|it| self.nodes.pool(&it.node)).collect();
        let pool = known["NodePool"]
            .as_str()
            .or(pools.first().copied().filter(|_| pools.len() == 1))
            .unwrap_or("all");
        let (priority, datacenters) = (&known["Priority"], &known["Datacenters"]);
        (!groups.is_empty()).then(|| {
            json!({
                "ID": self.key.1, "Type": kind, "Priority": priority,
                "Datacenters": datacenters, "NodePool": pool, "TaskGroups": groups,
            })
        })
    }

    fn running(&self, spec: &JobSpec, gaps: &mut Gaps) -> Vec<Running> {
        let version = self.version();
        let older: BTreeSet<u64> = self.live().map(|it| it.version).filter(|it| *it < version).collect();
        let groups: BTreeMap<&str, _> = spec.groups.iter().map(|group| (group.name.as_str(), group)).collect();
        let (mut running, mut held, mut sizes) = (Vec::new(), BTreeSet::new(), BTreeMap::new());
        for allocation in &self.allocations {
            let (ended, everywhere) = (allocation.state == State::Ended, spec.kind.on_every_node());
            let place = (&allocation.group, if everywhere { Err(&allocation.node) } else { Ok(allocation.index) });
            let (group, node) = (groups.get(allocation.group.as_str()), self.nodes.name(&allocation.node));
            let beyond = group.is_none_or(|group| !everywhere && allocation.index >= group.count);
            if ended && (beyond || allocation.version < version || held.contains(&place)) {
                continue;
            }
            held.insert(place);
            // Work that is over takes no room, so any node can stand in for one that is gone.
            let stand_in = self.nodes.first().filter(|_| ended && !everywhere);
            let (Some(group), Some(node)) = (group, node.or(stand_in)) else {
                if !ended {
                    gaps.about(
                        &self.name,
                        "Allocations whose node or group is not in the export are \
                         left out, and may show as pending, for: {}.",
                    );
                }
                continue;
            };
            let mut entry = Running {
                node: node.into(),
                group: (groups.len() > 1).then(|| group.name.clone()),
                index: (!everywhere).then_some(allocation.index),
                behind: older.range(allocation.version..).count() as u32,
                canary: allocation.canary && !ended && allocation.version >= version,
                ended,
                ..Running::default()
            };
            let size = allocation.size.as_ref().and_then(|size| {
                let actual = sizes.entry(&size.group).or_insert_with(|| group_in(&size.group));
                Some((actual.clone()?, size.core_mhz))
            });
            match size {
                _ if ended => {}
                Some((actual, core_mhz)) => note_differences(&mut entry, group, &actual, core_mhz),
                None if entry.behind == 0 => {}
                None => gaps.about(
                    &self.name,
                    "Older allocations are taken to be of the current size (?resources=true) for: {}.",
                ),
            }
            running.push(entry);
        }
        running
    }
}

/// The jobspec reader adds the tasks up, so that Nomad's accounting stands in one place.
fn group_in(json: &str) -> Option<Rc<GroupSpec>> {
    let group: Value = serde_json::from_str(json).ok()?;
    read_json(&json!({"ID": text(&group["Name"]), "TaskGroups": [group]}))
        .ok()?
        .spec
        .groups
        .pop()
}

fn note_differences(entry: &mut Running, group: &GroupSpec, actual: &GroupSpec, core_mhz: u64) {
    let cpu = actual.ask.cpu.saturating_add(core_mhz);
    entry.cpu = (cpu != group.ask.cpu || group.cores > 0).then_some(Cpu(cpu));
    entry.memory = (actual.ask.memory != group.ask.memory).then_some(Size(actual.ask.memory));
    entry.disk = (actual.ask.disk != group.ask.disk).then_some(Size(actual.ask.disk));
    if entry.behind > 0 {
        let numbers = |group: &GroupSpec| group.ports.iter().map(|port| port.number).collect::<Vec<_>>();
        entry.cores = (actual.cores != group.cores).then_some(actual.cores);
        entry.ports = Some(numbers(actual)).filter(|ports| *ports != numbers(group));
    }
}
