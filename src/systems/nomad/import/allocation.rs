//! What is kept of an allocation's record.

use super::records::{JobKey, entries, items, job_key, number, text};
use serde_json::{Value, json};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    Running,
    /// Finished, or failed with no replacement on its way.
    Ended,
    /// Its client is out of touch.
    Unknown,
    Gone,
}

pub struct Allocation {
    pub job: JobKey,
    pub job_type: String,
    pub group: String,
    pub index: u32,
    pub node: String,
    /// Nomad's count, which rises with every change to the job.
    pub version: u64,
    pub canary: bool,
    pub state: State,
    pub size: Option<Size>,
    modified: u64,
}

pub struct Size {
    /// A group in the API's JSON that asks for just what the allocation has.
    pub group: String,
    /// What its whole cores are worth on its node.
    pub core_mhz: u64,
}

impl Allocation {
    pub fn read(record: &Value) -> Self {
        let index = text(&record["Name"])
            .rsplit_once('[')
            .and_then(|(_, rest)| rest.strip_suffix(']')?.parse().ok());
        let has_successor = ["NextAllocation", "FollowupEvalID"]
            .iter()
            .any(|key| !text(&record[key]).is_empty());
        // A replacement that found no node leaves only this mark, and is queued until there is room.
        let awaits_room = record["RescheduleTracker"]["LastReschedule"] == "no placement";
        let followed = has_successor || awaits_room;
        let job_type = text(either(&record["JobType"], &record["Job"]["Type"]));
        let state = match (text(&record["DesiredStatus"]), text(&record["ClientStatus"])) {
            ("run", "pending" | "running") => State::Running,
            ("run", "complete") if job_type.ends_with("batch") && !followed => State::Ended,
            ("run", "failed") if job_type != "system" && !followed => State::Ended,
            ("run", "unknown") => State::Unknown,
            _ => State::Gone,
        };
        Self {
            job: job_key(record, "JobID"),
            job_type: job_type.into(),
            group: text(&record["TaskGroup"]).into(),
            index: index.unwrap_or(0),
            node: text(&record["NodeID"]).into(),
            version: number(either(&record["JobVersion"], &record["Job"]["Version"])),
            canary: record["DeploymentStatus"]["Canary"] == true,
            state,
            size: (state != State::Gone).then(|| Size::read(record)).flatten(),
            modified: number(&record["ModifyIndex"]),
        }
    }

    /// Of two records of one allocation the later counts, though only the other may have its size.
    pub fn newest(self, other: Self) -> Self {
        let (newer, older) = if self.modified > other.modified {
            (self, other)
        } else {
            (other, self)
        };
        Self { size: newer.size.or(older.size), ..newer }
    }
}

fn either<'a>(first: &'a Value, second: &'a Value) -> &'a Value {
    if first.is_null() { second } else { first }
}

impl Size {
    fn read(record: &Value) -> Option<Self> {
        let (resources, mut core_mhz) = (&record["AllocatedResources"], 0u64);
        let mut allotted: Vec<_> = resources["Tasks"]
            .as_object()
            .filter(|tasks| !tasks.is_empty())?
            .iter()
            .collect();
        allotted.sort_by_key(|(name, _)| *name);
        let mut tasks = Vec::new();
        for (name, task) in allotted {
            let (cpu, cores) = (number(&task["Cpu"]["CpuShares"]), items(&task["Cpu"]["ReservedCores"]).count());
            core_mhz = core_mhz.saturating_add(if cores > 0 { cpu } else { 0 });
            let device = |device: &Value| {
                let name = ["Vendor", "Type", "Name"].map(|part| text(&device[part])).join("/");
                json!({"Name": name, "Count": items(&device["DeviceIDs"]).count()})
            };
            let asked = json!({
                "CPU": if cores > 0 { 0 } else { cpu.max(1) },
                "Cores": cores,
                "MemoryMB": number(&task["Memory"]["MemoryMB"]).max(10),
                "Devices": items(&task["Devices"]).map(device).collect::<Vec<_>>(),
            });
            tasks.push(json!({"Name": name, "Lifecycle": lifecycle(record, name), "Resources": asked}));
        }
        let group = json!({
            "Name": record["TaskGroup"],
            "EphemeralDisk": {"SizeMB": number(&resources["Shared"]["DiskMB"]).max(10)},
            "Networks": [{"ReservedPorts": static_ports(resources)}],
            "Tasks": tasks,
        });
        Some(Self { group: group.to_string(), core_mhz })
    }
}

/// The command line's record has no lifecycles, but has the job.
fn lifecycle<'a>(record: &'a Value, task: &str) -> Option<&'a Value> {
    record["AllocatedResources"]["TaskLifecycles"].get(task).or_else(|| {
        let group = items(&record["Job"]["TaskGroups"]).find(|group| group["Name"] == record["TaskGroup"])?;
        items(&group["Tasks"]).find(|each| each["Name"] == task)?.get("Lifecycle")
    })
}

fn static_ports(resources: &Value) -> Vec<Value> {
    let owners = entries(&resources["Tasks"])
        .map(|(_, task)| task)
        .chain([&resources["Shared"]]);
    let ports = owners
        .flat_map(|owner| items(&owner["Networks"]))
        .flat_map(|network| items(&network["ReservedPorts"]));
    let ports = ports
        .filter(|port| port["IgnoreCollision"] != true)
        .map(|port| number(&port["Value"]));
    let ports: std::collections::BTreeSet<u64> = ports.collect();
    ports
        .into_iter()
        .map(|number| json!({"Label": "port", "Value": number}))
        .collect()
}
