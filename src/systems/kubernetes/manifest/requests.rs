//! Reads what a pod's containers ask for: their requests, limits and host ports.

use super::pod_schema::{self, Container, PodSpec, Port, Resources};
use crate::systems::kubernetes::model::{self, Amounts, Containers, HostPort, Requests, Role, Sizes};
use crate::systems::kubernetes::model::{is_cpu, tagged_image};

/// Returns the pod's requests for the standard resources.
pub fn requests(spec: &PodSpec) -> Requests {
    containers(spec).requests()
}

/// Returns the pod's containers, with the requests that the API server fills in from limits.
pub fn containers(spec: &PodSpec) -> Containers {
    let mut list = Vec::new();
    for container in &spec.init_containers {
        list.push(read_container(container, if is_sidecar(container) { Role::Sidecar } else { Role::Init }));
    }
    list.extend(
        spec.containers
            .iter()
            .map(|container| read_container(container, Role::Main)),
    );

    // The pod's own limit stands for its request only if no container gives one.
    let mut own = read_sizes(&spec.resources);
    let is_requested = |name: &String| list.iter().any(|container| container.sizes.requests.contains_key(name));
    own.requests
        .retain(|name, _| spec.resources.requests.contains_key(name) || !is_requested(name));
    Containers { list, own, overhead: read_amounts(&spec.overhead) }
}

fn read_container(container: &Container, role: Role) -> model::Container {
    model::Container {
        name: container.name.clone().unwrap_or_default(),
        image: tagged_image(container.image.as_deref().unwrap_or_default()),
        role,
        sizes: read_sizes(&container.resources),
    }
}

/// A missing request is filled in from the limit.
fn read_sizes(resources: &Resources) -> Sizes {
    let limits = read_amounts(&resources.limits);
    let mut requests = limits.clone();
    requests.extend(read_amounts(&resources.requests));
    Sizes { requests, limits }
}

pub(super) fn read_amounts(quantities: &pod_schema::Amounts) -> Amounts {
    let mut amounts = Amounts::new();
    for (name, quantity) in quantities {
        amounts.insert(name.clone(), if is_cpu(name) { quantity.thousandths() } else { quantity.units() });
    }
    amounts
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

/// A sidecar is an init container that keeps running.
fn is_sidecar(container: &Container) -> bool {
    container.restart_policy.as_deref() == Some("Always")
}
