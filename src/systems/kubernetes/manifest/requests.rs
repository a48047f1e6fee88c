//! Works out what a pod requests from what its containers request, as kube-scheduler does.

use super::Quantity;
use super::pod_schema::{Container, PodSpec, Port, Resources};
use crate::model::MEBIBYTE;
use crate::systems::kubernetes::model::{HostPort, Qos, Requests};
use std::collections::{BTreeMap, BTreeSet};

/// The resources that are not extended resources.
pub const STANDARD_RESOURCES: [&str; 3] = ["cpu", "memory", "ephemeral-storage"];

// The NodeResourcesFit score assumes these requests for a container that gives none.
const DEFAULT_MILLICORES: u64 = 100;
const DEFAULT_MEMORY_BYTES: u64 = 200 * MEBIBYTE;

/// A pod's request is cut off here. That is more than any node can offer, and leaves room to add requests up.
const MAX_REQUEST: u64 = 1 << 57;

/// Returns the pod's requests for the standard resources.
pub fn requests(spec: &PodSpec) -> Requests {
    Requests {
        cpu: pod_total(spec, "cpu", 0),
        memory: pod_total(spec, "memory", 0),
        disk: pod_total(spec, "ephemeral-storage", 0),
        padded_cpu: pod_total(spec, "cpu", DEFAULT_MILLICORES),
        padded_memory: pod_total(spec, "memory", DEFAULT_MEMORY_BYTES),
    }
}

/// Returns the padded CPU and memory that the pod would have without its own `resources`, if it has any.
pub fn by_containers(spec: &PodSpec) -> Option<(u64, u64)> {
    if spec.resources == Resources::default() {
        return None;
    }
    let without_own = requests(&PodSpec { resources: Resources::default(), ..spec.clone() });
    Some((without_own.padded_cpu, without_own.padded_memory))
}

/// Returns the pod's requests for extended resources, by name.
pub fn extended(spec: &PodSpec) -> BTreeMap<String, u64> {
    let mut names = BTreeSet::new();
    let of_containers = all_containers(spec).map(|container| &container.resources);
    for resources in of_containers.chain([&spec.resources]) {
        names.extend(resources.requests.keys().chain(resources.limits.keys()));
    }
    names
        .into_iter()
        .filter(|name| !STANDARD_RESOURCES.contains(&name.as_str()))
        .map(|name| (name.clone(), pod_total(spec, name, 0)))
        .filter(|(_, amount)| *amount > 0)
        .collect()
}

/// Returns the pod's quality of service class.
pub fn qos(spec: &PodSpec) -> Qos {
    let mut asks_for_any = false;
    let mut is_guaranteed = true;
    for container in all_containers(spec) {
        for name in ["cpu", "memory"] {
            let request = request(&container.resources, name).unwrap_or(0);
            let limit = container.resources.limits.get(name).map_or(0, |limit| amount(name, limit));
            asks_for_any |= request > 0 || limit > 0;
            is_guaranteed &= limit > 0 && request == limit;
        }
    }
    match (asks_for_any, is_guaranteed) {
        (false, _) => Qos::BestEffort,
        (true, false) => Qos::Burstable,
        (true, true) => Qos::Guaranteed,
    }
}

/// Returns the host ports of the containers that run for as long as the pod does.
pub fn host_ports(spec: &PodSpec) -> Vec<HostPort> {
    let sidecars = spec.init_containers.iter().filter(|container| is_sidecar(container));
    let ports = sidecars.chain(&spec.containers).flat_map(|container| &container.ports);
    ports.filter_map(|port| host_port(port, spec)).collect()
}

fn host_port(port: &Port, spec: &PodSpec) -> Option<HostPort> {
    let number = match port.host_port {
        Some(number) if number > 0 => number,
        // On the host's network, every container port is a host port.
        _ if spec.host_network == Some(true) => port.container_port?,
        _ => return None,
    };
    let protocol = match port.protocol.as_deref() {
        None | Some("") => "TCP".into(),
        Some(protocol) => protocol.to_uppercase(),
    };
    let address = match port.host_ip.as_deref() {
        None | Some("" | "0.0.0.0") => None,
        Some(address) => Some(address.into()),
    };
    Some(HostPort { number, protocol, address })
}

/// Returns the pod's request for one resource. A container that gives none counts as `default`.
fn pod_total(spec: &PodSpec, name: &str, default: u64) -> u64 {
    let requested = pod_level_request(spec, name).unwrap_or_else(|| containers_peak(spec, name, default));
    let overhead = spec.overhead.get(name).map_or(0, |quantity| amount(name, quantity));
    requested.saturating_add(overhead).min(MAX_REQUEST)
}

/// A pod's own request overrides those of its containers. Its own limit does so only if no container gives an amount.
fn pod_level_request(spec: &PodSpec, name: &str) -> Option<u64> {
    let containers_give_none = all_containers(spec).all(|container| request(&container.resources, name).is_none());
    if containers_give_none || spec.resources.requests.contains_key(name) {
        request(&spec.resources, name)
    } else {
        None
    }
}

/// Returns the most that the containers need at any one time.
///
/// Init containers run one after another, each beside the sidecars that started before it. Then the main containers
/// run together, beside all the sidecars.
fn containers_peak(spec: &PodSpec, name: &str, default: u64) -> u64 {
    let request_of = |container: &Container| request(&container.resources, name).unwrap_or(default);
    let mut sidecars = 0u64;
    let mut peak = 0;
    for container in &spec.init_containers {
        let with_sidecars = sidecars.saturating_add(request_of(container));
        peak = peak.max(with_sidecars);
        if is_sidecar(container) {
            sidecars = with_sidecars;
        }
    }
    let once_started = spec.containers.iter().map(request_of).fold(sidecars, u64::saturating_add);
    peak.max(once_started)
}

/// The API server fills in a missing request from the limit.
fn request(resources: &Resources, name: &str) -> Option<u64> {
    let quantity = resources.requests.get(name).or(resources.limits.get(name))?;
    Some(amount(name, quantity))
}

/// CPU is counted in millicores, and everything else in whole units.
fn amount(name: &str, quantity: &Quantity) -> u64 {
    if name == "cpu" { quantity.thousandths() } else { quantity.units() }
}

fn all_containers(spec: &PodSpec) -> impl Iterator<Item = &Container> {
    spec.containers.iter().chain(&spec.init_containers)
}

/// A sidecar is an init container that keeps running.
fn is_sidecar(container: &Container) -> bool {
    container.restart_policy.as_deref() == Some("Always")
}
