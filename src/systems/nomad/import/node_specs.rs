//! Describes each live node as a scenario would: its resources, devices, volumes and ports.

use super::allow_list::AllowList;
use super::json::{device_name, entries, items, number, text};
use super::nodes::{LiveNode, LiveNodes};
use super::volumes;
use crate::format::{Cpu, Gaps, NodeSpec, Size};
use crate::model::{CsiVolume, Device, PortRange};
use crate::sorting::{CollectSorted, Sort};
use crate::systems::nomad::model::{CNI_PREFIX, DEFAULT_NETWORK};
use serde_json::Value;
use std::collections::BTreeSet;

/// Returns the description of every node, in the order of their names. Without `csi_volumes`, no node gets its plugins.
pub fn describe(
    nodes: &LiveNodes,
    allow_list: &mut AllowList,
    csi_volumes: Option<&[CsiVolume]>,
    gaps: &mut Gaps,
) -> Vec<NodeSpec> {
    let mut specs = Vec::new();
    for (name, node) in &nodes.by_name {
        note_gaps(name, node, gaps);
        let Some(mut spec) = describe_node(name, node, allow_list) else { continue };
        if let Some(csi_volumes) = csi_volumes {
            volumes::add_plugins(&mut spec, node, csi_volumes, allow_list, gaps);
        }
        specs.push(spec);
    }
    // This puts `node2` before `node10`.
    specs.stable_sort_by_key(|spec| {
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
    let mut addresses = node.resources_with_networks().into_iter().flat_map(addresses);
    if addresses.any(|address| !text(&address["ReservedPorts"]).is_empty()) {
        gaps.note_about(name, "Ports that only one host network reserves are taken to be free, on: {}.");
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
        slots: u32::try_from(number(node.get("NodeMaxAllocs")))
            .ok()
            .filter(|most| *most > 0),
        networks: node.resources_with_networks().map(read_networks),
        reserved_ports: read_ports(text(&reserved["Networks"]["ReservedHostPorts"])),
        dynamic_ports: read_dynamic_ports(total),
        ..NodeSpec::default()
    })
}

fn unless_default(value: &str, default: &str) -> Option<String> {
    (!value.is_empty() && value != default).then(|| value.to_owned())
}

fn count_reservable_cores(total: &Value, reserved: &Value) -> u32 {
    let kept_for_host: BTreeSet<u64> = items(&reserved["Cpu"]["ReservedCpuCores"]).map(number).collect_sorted();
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
        attributes: attributes.collect_sorted(),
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

fn addresses(resources: &Value) -> impl Iterator<Item = &Value> {
    items(&resources["NodeNetworks"]).flat_map(|network| items(&network["Addresses"]))
}

/// Returns the names of the host networks and CNI networks.
fn read_networks(resources: &Value) -> Vec<String> {
    let aliases = addresses(resources).map(|address| text(&address["Alias"]));
    let modes = items(&resources["Networks"]).map(|network| text(&network["Mode"]));
    let named = aliases.filter(|alias| !["", DEFAULT_NETWORK].contains(alias));
    let names: BTreeSet<&str> = named
        .chain(modes.filter(|mode| mode.starts_with(CNI_PREFIX)))
        .collect_sorted();
    names.into_iter().map(String::from).collect()
}

/// Reads a list such as `22,8000-8010`.
fn read_ports(list: &str) -> Vec<PortRange> {
    let ranges: Vec<PortRange> = list.split(',').filter_map(|text| text.parse().ok()).collect();
    PortRange::merge(&ranges)
}

/// Returns the range of dynamic ports, if it is not the usual one. A 0 stands for the usual end.
fn read_dynamic_ports(resources: &Value) -> Option<PortRange> {
    let port = |field: &str| u16::try_from(number(&resources[field])).ok().filter(|port| *port > 0);
    let first = port("MinDynamicPort").unwrap_or(PortRange::DYNAMIC.first);
    let last = port("MaxDynamicPort").unwrap_or(PortRange::DYNAMIC.last);
    Some(PortRange { first, last }).filter(|range| first <= last && *range != PortRange::DYNAMIC)
}
