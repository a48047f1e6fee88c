//! The export's nodes: which there are, what they are called, and what each offers.

use super::facts::AllowList;
use super::gaps::Gaps;
use super::records::{Records, entries, items, number, text};
use crate::model::{Device, NodeStatus};
use crate::problem::Problem;
use crate::scenario::{Cpu, NodeSpec, Size};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// All the records of one node, the newest first.
pub struct Node<'a>(Vec<&'a Value>);

impl<'a> Node<'a> {
    /// A key's newest value. A list's entries lack some that a node in full has.
    pub fn get(&self, key: &str) -> &'a Value {
        self.0.iter().find_map(|record| record.get(key)).unwrap_or(&Value::Null)
    }

    pub fn pool(&self) -> &'a str {
        Some(text(self.get("NodePool")))
            .filter(|pool| !pool.is_empty())
            .unwrap_or("default")
    }

    fn resources(&self) -> Option<(&'a Value, &'a Value)> {
        let record = self
            .0
            .iter()
            .find(|record| number(&record["NodeResources"]["Memory"]["MemoryMB"]) > 0)?;
        Some((&record["NodeResources"], &record["ReservedResources"]))
    }

    fn status(&self) -> NodeStatus {
        match (text(self.get("Status")), text(self.get("SchedulingEligibility"))) {
            ("ready", "ineligible") => NodeStatus::Cordoned,
            ("ready", _) => NodeStatus::Up,
            _ => NodeStatus::Down,
        }
    }
}

/// The nodes whose resources are known.
pub struct Found<'a> {
    pub by_name: BTreeMap<String, Node<'a>>,
    names: BTreeMap<&'a str, String>,
}

impl Found<'_> {
    pub fn name(&self, id: &str) -> Option<&str> {
        self.names.get(id).map(String::as_str)
    }

    pub fn pool(&self, id: &str) -> Option<&str> {
        self.by_name.get(self.name(id)?).map(Node::pool)
    }

    pub fn is_down(&self, id: &str) -> bool {
        self.name(id)
            .is_some_and(|name| self.by_name[name].status() == NodeStatus::Down)
    }

    pub fn first(&self) -> Option<&str> {
        self.by_name.keys().next().map(String::as_str)
    }

    /// The names of these nodes with commas between, unless every node that is up is among them.
    pub fn unless_all<'i>(&self, ids: impl Iterator<Item = &'i str>) -> Option<String> {
        let names: BTreeSet<&str> = ids.filter_map(|id| self.name(id)).collect();
        let mut up = self.by_name.iter().filter(|(_, node)| node.status() == NodeStatus::Up);
        let some = !names.is_empty() && up.any(|(name, _)| !names.contains(name.as_str()));
        some.then(|| Vec::from_iter(names).join(","))
    }
}

pub fn find<'a>(records: &'a Records, gaps: &mut Gaps) -> Result<Found<'a>, Problem> {
    let mut nodes = Vec::new();
    for (id, all) in &records.nodes {
        let mut node = Node(all.iter().collect());
        node.0
            .sort_by_key(|record| std::cmp::Reverse((number(&record["ModifyIndex"]), record.get("Meta").is_some())));
        match node.resources() {
            Some(_) => nodes.push((id.as_str(), node)),
            None => gaps.about(text(node.get("Name")), "Left out, as their resources are unknown (/v1/node/ID): {}."),
        }
    }
    if nodes.is_empty() {
        let lack = if records.nodes.is_empty() {
            "has no Nomad nodes"
        } else {
            "has nodes, but not their resources"
        };
        let remedy = "add the output of `nomad operator api '/v1/nodes?resources=true'`, or of /v1/node/ID for each";
        return Err(Problem::new(format!("the export {lack}; {remedy}")));
    }
    // A machine that has registered again leaves a node of the same name behind. The one in service keeps the name.
    nodes.sort_by_key(|(_, node)| node.status() as u8);
    let mut found = Found { by_name: BTreeMap::new(), names: BTreeMap::new() };
    for (id, node) in nodes {
        let mut name = text(node.get("Name")).to_owned();
        if name.trim().is_empty() || found.by_name.contains_key(&name) {
            gaps.about(&name, "Where nodes share a name, all but one have their ID added to it: {}.");
            let short = format!("{name}-{}", id.split('-').next().unwrap_or(id));
            name = if found.by_name.contains_key(&short) {
                format!("{name}-{id}")
            } else {
                short
            };
        }
        found.names.insert(id, name.clone());
        found.by_name.insert(name, node);
    }
    Ok(found)
}

pub fn specs(found: &Found, allowed: &mut AllowList, gaps: &mut Gaps) -> Vec<NodeSpec> {
    let mut specs: Vec<NodeSpec> = found
        .by_name
        .iter()
        .filter_map(|(name, node)| spec(name, node, allowed, gaps))
        .collect();
    specs.sort_by_cached_key(|spec| {
        let stem = spec.name.trim_end_matches(|c: char| c.is_ascii_digit());
        (stem.to_owned(), spec.name.len())
    });
    specs
}

fn spec(name: &str, node: &Node, allowed: &mut AllowList, gaps: &mut Gaps) -> Option<NodeSpec> {
    let (total, reserved) = node.resources()?;
    let offered = |kind: &str, key: &str| number(&total[kind][key]).saturating_sub(number(&reserved[kind][key]));
    let other_than = |value: &str, default: &str| (!value.is_empty() && value != default).then(|| value.to_owned());
    let withheld: BTreeSet<u64> = items(&reserved["Cpu"]["ReservedCpuCores"]).map(number).collect();
    let cores = items(&total["Cpu"]["ReservableCpuCores"])
        .filter(|core| !withheld.contains(&number(core)))
        .count();
    let volume = |(name, it): (&String, &Value)| format!("{name}{}", if it["ReadOnly"] == true { ":ro" } else { "" });
    let usable = |(_, it): &(&String, &Value)| matches!(text(&it["State"]), "" | "ready");
    if node.get("Drain") == true || node.get("DrainStrategy").is_object() && node.get("Drain").is_null() {
        gaps.about(
            name,
            "Draining nodes start cordoned, with their work still there: {}. A `drain` step goes on from there.",
        );
    }
    if number(node.get("NodeMaxAllocs")) > 0 {
        gaps.about(name, "The limit on a node's number of allocations (node_max_allocs) is not modelled, on: {}.");
    }
    if !node.get("Attributes").is_object() {
        gaps.about(
            name,
            "Meta and attributes are unknown (/v1/node/ID) for: {}. Rules on ${meta.…} \
             match none of them, and rules on ${attr.…} see the defaults.",
        );
    }
    Some(NodeSpec {
        name: name.into(),
        cpu: Cpu(offered("Cpu", "CpuShares")),
        memory: Size(offered("Memory", "MemoryMB")),
        disk: Some(Size(offered("Disk", "DiskMB"))),
        status: node.status(),
        datacenter: other_than(text(node.get("Datacenter")), "dc1"),
        class: other_than(text(node.get("NodeClass")), ""),
        pool: other_than(node.pool(), "default"),
        id: other_than(text(node.get("ID")), name),
        labels: allowed.labels(node),
        attributes: allowed.attributes(name, node),
        cores: (cores > 0).then_some(cores as u32),
        devices: items(&total["Devices"]).map(device).collect(),
        volumes: entries(node.get("HostVolumes"))
            .filter(usable)
            .map(volume)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect(),
        reserved_ports: ports(text(&reserved["Networks"]["ReservedHostPorts"])),
        ..NodeSpec::default()
    })
}

fn device(record: &Value) -> Device {
    let attribute = |(key, it): (&String, &Value)| {
        let value = ["String", "Int", "Float", "Bool"]
            .iter()
            .map(|kind| &it[kind])
            .find(|value| !value.is_null())?;
        let value = value.as_str().map_or_else(|| value.to_string(), String::from);
        Some((key.clone(), format!("{value} {}", text(&it["Unit"])).trim_end().to_owned()))
    };
    Device {
        name: ["Vendor", "Type", "Name"].map(|part| text(&record[part])).join("/"),
        count: items(&record["Instances"])
            .filter(|instance| instance["Healthy"] == true)
            .count() as u32,
        attributes: entries(&record["Attributes"]).filter_map(attribute).collect(),
    }
}

/// Reads `22,8000-8010`.
fn ports(list: &str) -> Vec<u16> {
    let range = |part: &str| {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        Some((first.trim().parse::<u16>().ok()?, last.trim().parse::<u16>().ok()?))
    };
    let mut ports = Vec::new();
    for (first, last) in list.split(',').filter_map(range).collect::<BTreeSet<_>>() {
        let next = ports.last().map_or(0, |port| u32::from(*port) + 1);
        ports.extend((next.max(first.into())..=last.into()).map(|port| port as u16));
    }
    ports
}
