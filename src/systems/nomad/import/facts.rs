//! Which of a node's meta and attributes are kept. Any of them may be a secret, and neither a name nor a value shows
//! which. So nothing is kept unless it is on a list.

use super::nodes::Node;
use super::records::{entries, text};
use crate::model::{Labels, NodeDefaults, Operand};
use crate::problem::Problem;
use crate::scenario::LeftOut;
use crate::systems::nomad::node_defaults::add_node_defaults;
use std::collections::BTreeSet;

/// Attributes that a job is likely to ask for, though none in the export does.
const USUAL: &str = "kernel.name kernel.version cpu.arch cpu.numcores memory.totalbytes os.name os.version \
                     unique.hostname nomad.version nomad.service_discovery consul.version consul.grpc vault.version \
                     plugins.cni.version.bridge driver.docker driver.exec driver.java driver.podman driver.qemu \
                     driver.raw_exec platform.aws.instance-type platform.aws.instance-life-cycle \
                     platform.aws.placement.availability-zone platform.gce.machine-type platform.gce.zone \
                     platform.azure.vm-size platform.azure.zone";
/// Meta that says where a node stands, spelt as [`is_topology`] compares it.
const TOPOLOGY: &str = "region zone az availability_zone datacenter dc site room row rack chassis district \
                        failure_domain fault_domain topology.kubernetes.io/region topology.kubernetes.io/zone";

/// Whether every client has this meta, which configures Envoy.
pub fn is_built_in(key: &str) -> bool {
    key.starts_with("connect.")
}

/// `Rack`, `rack_id` and `availability-zone` count too.
fn is_topology(key: &str) -> bool {
    let key = key.to_lowercase().replace('-', "_");
    let stem = key.strip_suffix("_id").or(key.strip_suffix("_name")).unwrap_or(&key);
    TOPOLOGY.split_whitespace().any(|known| known == stem)
}

/// Picks what is kept of each node, and notes the names of the rest.
pub struct AllowList<'a> {
    /// What jobs' rules name, and what the user has asked for.
    named: BTreeSet<Operand>,
    asked: &'a [String],
    /// The key of all meta and every attribute that any node has.
    seen: BTreeSet<String>,
    left_out: LeftOut,
    /// An attribute that has its default value need not be written.
    defaults: NodeDefaults,
}

impl<'a> AllowList<'a> {
    pub fn new(mut named: BTreeSet<Operand>, asked: &'a [String]) -> Self {
        named.extend(
            asked
                .iter()
                .flat_map(|key| [Operand::Meta(key.clone()), Operand::Attribute(key.clone())]),
        );
        let mut defaults = NodeDefaults::default();
        add_node_defaults(&mut defaults);
        Self { named, asked, seen: BTreeSet::new(), left_out: LeftOut::default(), defaults }
    }

    /// The node's meta that is named, or that says where it stands.
    pub fn labels(&mut self, node: &Node) -> Labels {
        let mut labels = Labels::new();
        for (key, value) in entries(node.get("Meta")) {
            self.seen.insert(key.clone());
            if is_topology(key) || self.named.contains(&Operand::Meta(key.clone())) {
                labels.insert(key.clone(), text(value).into());
            } else {
                self.left_out.meta.insert(key.clone());
            }
        }
        labels
    }

    /// The attributes that are named or usual, where they are not a simulated node's defaults. An empty one takes a
    /// default away.
    pub fn attributes(&mut self, name: &str, node: &Node) -> Labels {
        let named = self.named.iter().filter_map(|operand| match operand {
            Operand::Attribute(key) => Some(key.clone()),
            _ => None,
        });
        let drivers = entries(node.get("Drivers")).map(|(driver, _)| format!("driver.{driver}"));
        let wanted: BTreeSet<String> = USUAL
            .split_whitespace()
            .map(String::from)
            .chain(named)
            .chain(drivers)
            .collect();
        for (key, _) in entries(node.get("Attributes")) {
            self.seen.insert(key.clone());
            if !wanted.contains(key) {
                self.left_out.attributes.insert(key.clone());
            }
        }
        let differing = wanted.into_iter().filter_map(|key| {
            let value = attribute(node, &key)?;
            let default = self.defaults.attribute(&key, name);
            (value != default.unwrap_or("")).then(|| (key, value.into()))
        });
        differing.collect()
    }

    /// What has been left out. A name that was asked for and that no node has is taken for a slip.
    pub fn finish(self) -> Result<LeftOut, Problem> {
        match self.asked.iter().find(|key| !self.seen.contains(*key)) {
            Some(key) => Err(Problem::unknown("meta or attribute", key, self.seen.iter().map(String::as_str))),
            None => Ok(self.left_out),
        }
    }
}

/// The attribute's value, which is empty if the node lacks it. `None` if the export does not say.
fn attribute<'a>(node: &Node<'a>, key: &str) -> Option<&'a str> {
    let (real, drivers) = (node.get("Attributes"), node.get("Drivers"));
    let driver = key.strip_prefix("driver.").filter(|driver| !driver.contains('.'));
    match driver.map(|driver| &drivers[driver]) {
        Some(driver) if driver["Detected"] == true && driver["Healthy"] == true => Some("1"),
        Some(driver) if driver.is_object() || drivers.is_object() && !real.is_object() => Some(""),
        _ if real.is_object() => Some(text(&real[key])),
        _ if key == "nomad.version" => node.get("Version").as_str(),
        _ => None,
    }
}
