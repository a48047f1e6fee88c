//! Which of a node's meta and attributes are kept.

use super::gaps::Gaps;
use super::nodes::Node;
use super::records::{entries, text};
use crate::domain::{self, Labels, Operand};
use std::collections::BTreeSet;

/// Attributes that a job is likely to ask for, though none in the export does.
const USUAL: &str = "kernel.name kernel.version cpu.arch cpu.numcores memory.totalbytes os.name os.version \
                     unique.hostname nomad.version nomad.service_discovery consul.version consul.grpc vault.version \
                     plugins.cni.version.bridge driver.docker driver.exec driver.java driver.podman driver.qemu \
                     driver.raw_exec platform.aws.instance-type platform.aws.instance-life-cycle \
                     platform.aws.placement.availability-zone platform.gce.machine-type platform.gce.zone \
                     platform.azure.vm-size platform.azure.zone";
const SECRET_WORDS: &str = "secret token pass pwd credential key auth private cert dsn webhook";
/// Every client has meta under this prefix, for Envoy.
const CONNECT: &str = "connect.";
const LONGEST_LABEL: usize = 63;

/// A node's meta, less what looks secret, unless a job's rule names it.
pub fn labels(node: &Node, named: &BTreeSet<Operand>, gaps: &mut Gaps) -> Labels {
    let mut labels = Labels::new();
    for (key, value) in entries(node.get("Meta")) {
        let wanted = named.contains(&Operand::Meta(key.clone()));
        if !wanted && key.starts_with(CONNECT) {
            continue;
        }
        if !wanted && looks_secret(key, text(value)) {
            gaps.about(key, "Node meta that may be secret, and that no job's rule names, is left out: {}.");
        } else {
            labels.insert(key.clone(), text(value).into());
        }
    }
    labels
}

fn looks_secret(key: &str, value: &str) -> bool {
    let key = key.to_lowercase();
    let is_label = value.len() <= LONGEST_LABEL && value.chars().all(|it| it.is_alphanumeric() || "._-, ".contains(it));
    !is_label || SECRET_WORDS.split(' ').any(|word| key.contains(word))
}

/// The attributes that matter, where they are not a simulated node's defaults. An empty one takes a default away.
pub fn attributes(name: &str, node: &Node, named: &BTreeSet<Operand>) -> Labels {
    let (real, drivers) = (node.get("Attributes"), node.get("Drivers"));
    let named =
        named.iter().filter_map(|fact| if let Operand::Attribute(key) = fact { Some(key.clone()) } else { None });
    let detected = entries(drivers).map(|(driver, _)| format!("driver.{driver}"));
    let mut attributes = Labels::new();
    for key in USUAL.split_whitespace().map(String::from).chain(named).chain(detected) {
        let driver = key.strip_prefix("driver.").filter(|driver| !driver.contains('.'));
        let value = match driver.map(|driver| &drivers[driver]) {
            Some(driver) if driver["Detected"] == true && driver["Healthy"] == true => "1",
            Some(driver) if driver.is_object() || drivers.is_object() && !real.is_object() => "",
            _ if real.is_object() => text(&real[&key]),
            _ if key == "nomad.version" && node.get("Version").is_string() => text(node.get("Version")),
            _ => continue,
        };
        let default = if key == "unique.hostname" { name } else { domain::Node::default_attribute(&key).unwrap_or("") };
        if value != default {
            attributes.insert(key, value.into());
        }
    }
    attributes
}
