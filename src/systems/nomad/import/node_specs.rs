//! Describes each live node as a scenario would: its resources, devices, volumes and ports.

use super::allow_list::AllowList;
use super::json::{device_name, entries, items, number, text};
use super::nodes::{LiveNode, LiveNodes};
use crate::format::{Cpu, Gaps, NodeSpec, Size};
use crate::model::{Device, PortRange};
use serde_json::Value;
use std::collections::BTreeSet;

/// Returns the description of every node, in the order of their names.
pub fn describe(nodes: &LiveNodes, allow_list: &mut AllowList, gaps: &mut Gaps) -> Vec<NodeSpec> {
    let mut specs = Vec::new();
    for (name, node) in &nodes.by_name {
        note_gaps(name, node, gaps);
        specs.extend(describe_node(name, node, allow_list));
    }
    // This puts `node2` before `node10`.
    specs.sort_by_cached_key(|spec| {
        let stem = spec.name.trim_end_matches(|c: char| c.is_ascii_digit());
        (stem.to_owned(), spec.name.len())
    });
    specs
}

fn note_gaps(name: &str, node: &LiveNode, gaps: &mut Gaps) {
    let drain = node.get("Drain");
    if drain == true || (drain.is_null() && node.get("DrainStrategy").is_object()) {
        let sentence =
            "Draining nodes start cordoned, with their work still there: {}. A `drain` step goes on from there.";
        gaps.note_about(name, sentence);
    }
    if number(node.get("NodeMaxAllocs")) > 0 {
        gaps.note_about(name, "The limit on a node's number of allocations (node_max_allocs) is not modelled, on: {}.");
    }
    if !node.get("Attributes").is_object() {
        let sentence = "Meta and attributes are unknown (/v1/node/ID) for: {}. Rules on ${meta.…} \
                        match none of them, and rules on ${attr.…} see the defaults.";
        gaps.note_about(name, sentence);
    }
}

fn describe_node(name: &str, node: &LiveNode, allow_list: &mut AllowList) -> Option<NodeSpec> {
    let record = node.record_with_resources()?;
    let total = &record["NodeResources"];
    let reserved = &record["ReservedResources"];
    let schedulable = |kind: &str, key: &str| number(&total[kind][key]).saturating_sub(number(&reserved[kind][key]));
    let cores = count_reservable_cores(total, reserved);
    Some(NodeSpec {
        name: name.into(),
        cpu: Cpu(schedulable("Cpu", "CpuShares")),
        memory: Size(schedulable("Memory", "MemoryMB")),
        disk: Some(Size(schedulable("Disk", "DiskMB"))),
        status: node.status(),
        datacenter: unless_default(text(node.get("Datacenter")), "dc1"),
        class: unless_default(text(node.get("NodeClass")), ""),
        pool: unless_default(node.pool(), "default"),
        id: unless_default(text(node.get("ID")), name),
        labels: allow_list.labels(node),
        attributes: allow_list.attributes(name, node),
        cores: (cores > 0).then_some(cores),
        devices: items(&total["Devices"]).map(read_device).collect(),
        volumes: read_volumes(node.get("HostVolumes")),
        reserved_ports: read_ports(text(&reserved["Networks"]["ReservedHostPorts"])),
        ..NodeSpec::default()
    })
}

fn unless_default(value: &str, default: &str) -> Option<String> {
    (!value.is_empty() && value != default).then(|| value.to_owned())
}

fn count_reservable_cores(total: &Value, reserved: &Value) -> u32 {
    let kept_for_host: BTreeSet<u64> = items(&reserved["Cpu"]["ReservedCpuCores"]).map(number).collect();
    let cores = items(&total["Cpu"]["ReservableCpuCores"]).map(number);
    cores.filter(|core| !kept_for_host.contains(core)).count() as u32
}

fn read_volumes(host_volumes: &Value) -> Vec<String> {
    let mut volumes = BTreeSet::new();
    for (name, volume) in entries(host_volumes) {
        // Only a dynamic volume has a state.
        if matches!(text(&volume["State"]), "" | "ready") {
            let suffix = if volume["ReadOnly"] == true { ":ro" } else { "" };
            volumes.insert(format!("{name}{suffix}"));
        }
    }
    volumes.into_iter().collect()
}

fn read_device(record: &Value) -> Device {
    let healthy = items(&record["Instances"]).filter(|instance| instance["Healthy"] == true);
    let attributes = entries(&record["Attributes"])
        .filter_map(|(key, attribute)| Some((key.clone(), read_device_attribute(attribute)?)));
    Device {
        name: device_name(record),
        count: healthy.count() as u32,
        attributes: attributes.collect(),
    }
}

/// Returns an attribute as text with its unit, such as `16 GiB`. The API has a field for each type, and sets one.
fn read_device_attribute(attribute: &Value) -> Option<String> {
    let values = ["String", "Int", "Float", "Bool"].map(|field| &attribute[field]);
    let value = match values.into_iter().find(|value| !value.is_null())? {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    Some(format!("{value} {}", text(&attribute["Unit"])).trim_end().to_owned())
}

/// Reads a list such as `22,8000-8010`. Returns its ranges in order, with those that overlap joined.
fn read_ports(list: &str) -> Vec<PortRange> {
    let written = list.split(',').filter_map(|text| text.parse::<PortRange>().ok());
    let ends: BTreeSet<(u16, u16)> = written.map(|range| (range.first, range.last)).collect();
    let mut ranges: Vec<PortRange> = Vec::new();
    for (first, last) in ends {
        match ranges.last_mut() {
            Some(earlier) if first <= earlier.last => earlier.last = earlier.last.max(last),
            _ => ranges.push(PortRange { first, last }),
        }
    }
    ranges
}
