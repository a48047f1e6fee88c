//! What a pod asks for, from what its containers ask for.

use super::pod_schema::{Container, PodSpec, Resources};
use crate::model::MEBIBYTE;
use crate::systems::kubernetes::model::HostPort;
use crate::systems::kubernetes::model::Requests;
use std::collections::{BTreeMap, BTreeSet};

/// What the NodeResourcesFit score takes a container to ask for if it does not say.
const PADDING: (u64, u64) = (100, 200 * MEBIBYTE);
pub const USUAL: [&str; 3] = ["cpu", "memory", "ephemeral-storage"];

pub fn amount(name: &str, quantity: &super::Quantity) -> u64 {
    if name == "cpu" { quantity.thousandths() } else { quantity.units() }
}

/// A missing request is taken from the limit.
fn asked(resources: &Resources, name: &str) -> Option<u64> {
    resources
        .requests
        .get(name)
        .or(resources.limits.get(name))
        .map(|quantity| amount(name, quantity))
}

fn is_sidecar(container: &Container) -> bool {
    container.restart_policy.as_deref() == Some("Always")
}

/// The most that the pod needs at any one time: while an init container runs, or after all have.
fn total(spec: &PodSpec, name: &str, missing: u64) -> u64 {
    let of = |container: &Container| asked(&container.resources, name).unwrap_or(missing);
    let (mut sidecars, mut peak) = (0u64, 0);
    for container in &spec.init_containers {
        peak = peak.max(sidecars.saturating_add(of(container)));
        sidecars = sidecars.saturating_add(if is_sidecar(container) { of(container) } else { 0 });
    }
    let by_containers = peak.max(spec.containers.iter().map(of).fold(sidecars, u64::saturating_add));
    // The pod's own request overrides them. Its limit stands in only if no container says anything.
    let silent = spec
        .containers
        .iter()
        .chain(&spec.init_containers)
        .all(|it| asked(&it.resources, name).is_none());
    let own = asked(&spec.resources, name).filter(|_| silent || spec.resources.requests.contains_key(name));
    let overhead = spec.overhead.get(name).map_or(0, |quantity| amount(name, quantity));
    own.unwrap_or(by_containers).saturating_add(overhead).min(1 << 57)
}

pub fn requests(spec: &PodSpec) -> Requests {
    let [cpu, memory, disk] = USUAL.map(|name| total(spec, name, 0));
    Requests {
        cpu,
        memory,
        disk,
        padded_cpu: total(spec, "cpu", PADDING.0),
        padded_memory: total(spec, "memory", PADDING.1),
    }
}

pub fn by_containers(spec: &PodSpec) -> Option<(u64, u64)> {
    let without_own = || requests(&PodSpec { resources: Resources::default(), ..spec.clone() });
    (spec.resources != Resources::default())
        .then(without_own)
        .map(|it| (it.padded_cpu, it.padded_memory))
}

pub fn extended(spec: &PodSpec) -> BTreeMap<String, u64> {
    let all = spec
        .containers
        .iter()
        .chain(&spec.init_containers)
        .map(|container| &container.resources);
    let names: BTreeSet<&String> = all
        .chain([&spec.resources])
        .flat_map(|it| it.requests.keys().chain(it.limits.keys()))
        .collect();
    let others = names.into_iter().filter(|name| !USUAL.contains(&name.as_str()));
    others
        .map(|name| (name.clone(), total(spec, name, 0)))
        .filter(|(_, amount)| *amount > 0)
        .collect()
}

/// On the host's network, every container port is a host port.
pub fn host_ports(spec: &PodSpec) -> Vec<HostPort> {
    let lasting = spec
        .init_containers
        .iter()
        .filter(|it| is_sidecar(it))
        .chain(&spec.containers);
    let ports = lasting.flat_map(|container| &container.ports).filter_map(|port| {
        let implied = port.container_port.filter(|_| spec.host_network == Some(true));
        Some(HostPort {
            number: port.host_port.filter(|number| *number > 0).or(implied)?,
            protocol: port
                .protocol
                .as_deref()
                .filter(|it| !it.is_empty())
                .unwrap_or("TCP")
                .to_uppercase(),
            address: port
                .host_ip
                .clone()
                .filter(|address| !matches!(address.as_str(), "" | "0.0.0.0")),
        })
    });
    ports.collect()
}
