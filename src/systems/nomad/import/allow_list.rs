//! Decides which of a node's meta and attributes are kept.
//!
//! Any of them may be a secret, and neither a name nor a value shows which. So nothing is kept unless it is on a list.

use super::json::{entries, text};
use super::nodes::LiveNode;
use crate::format::LeftOut;
use crate::model::{CsiVolume, Labels, NodeDefaults, Operand};
use crate::problem::Problem;
use crate::sorting::CollectSorted;
use crate::systems::nomad::node_defaults::add_node_defaults;
use std::collections::BTreeSet;

/// The attributes that a later job is likely to ask for, even if no job in the export does.
const USUAL_ATTRIBUTES: &str = "kernel.name kernel.version cpu.arch cpu.numcores memory.totalbytes os.name os.version \
    unique.hostname nomad.version nomad.service_discovery consul.version consul.grpc vault.version \
    plugins.cni.version.bridge driver.docker driver.exec driver.java driver.podman driver.qemu driver.raw_exec \
    platform.aws.instance-type platform.aws.instance-life-cycle platform.aws.placement.availability-zone \
    platform.gce.machine-type platform.gce.zone platform.azure.vm-size platform.azure.zone";

/// The meta that says where a node stands, spelt in the way that [`is_topology`] compares it.
const TOPOLOGY_META: &str = "region zone az availability_zone datacenter dc site room row rack chassis district \
    failure_domain fault_domain topology.kubernetes.io/region topology.kubernetes.io/zone";

/// Returns whether every client has this meta. It configures Envoy.
pub fn is_built_in(key: &str) -> bool {
    key.starts_with("connect.")
}

/// Returns whether the meta says where a node stands. `Rack`, `rack_id` and `availability-zone` count too.
fn is_topology(key: &str) -> bool {
    let key = key.to_lowercase().replace('-', "_");
    let stem = key.strip_suffix("_id").or(key.strip_suffix("_name")).unwrap_or(&key);
    TOPOLOGY_META.split_whitespace().any(|known| known == stem)
}

/// Picks what is kept of each node, and notes the names of the rest.
pub struct AllowList<'a> {
    /// What the jobs' rules name, and what the user has asked to keep.
    named: BTreeSet<Operand>,
    asked_to_keep: &'a [String],
    /// The key of all the meta and attributes that any node has.
    seen: BTreeSet<String>,
    left_out: LeftOut,
    /// An attribute that has its default value need not be written.
    defaults: NodeDefaults,
}

impl<'a> AllowList<'a> {
    pub fn new(named_by_rules: BTreeSet<Operand>, asked_to_keep: &'a [String]) -> Self {
        let mut named = named_by_rules;
        for key in asked_to_keep {
            named.extend([Operand::Meta(key.clone()), Operand::Attribute(key.clone())]);
        }
        let mut defaults = NodeDefaults::default();
        add_node_defaults(&mut defaults);
        Self {
            named,
            asked_to_keep,
            seen: BTreeSet::new(),
            left_out: LeftOut::default(),
            defaults,
        }
    }

    /// Returns the node's meta that is named, or that says where it stands.
    pub fn labels(&mut self, node: &LiveNode) -> Labels {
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

    /// Returns whether a key of a CSI plugin's topology is kept, such as `topology.ebs.csi.aws.com/zone`.
    pub fn keeps_segment(&mut self, key: &str, volumes: &[CsiVolume]) -> bool {
        self.seen.insert(key.into());
        let mut places = volumes.iter().flat_map(|volume| &volume.topology);
        let is_kept = places.any(|place| place.contains_key(key))
            || key.rsplit('/').next().is_some_and(is_topology)
            || self.named.contains(&Operand::Meta(key.into()));
        if !is_kept {
            self.left_out.meta.insert(key.into());
        }
        is_kept
    }

    /// Returns the node's attributes that are named or usual, and that differ from a simulated node's defaults. An
    /// empty value takes a default away.
    pub fn attributes(&mut self, name: &str, node: &LiveNode) -> Labels {
        let wanted = self.wanted_attributes(node);
        for (key, _) in entries(node.get("Attributes")) {
            self.seen.insert(key.clone());
            if !wanted.contains(key) {
                self.left_out.attributes.insert(key.clone());
            }
        }
        let mut attributes = Labels::new();
        for key in wanted {
            let default = self.defaults.attribute(&key, name);
            if let Some(value) = attribute_of(node, &key)
                && value != default.unwrap_or("")
            {
                attributes.insert(key, value.into());
            }
        }
        attributes
    }

    fn wanted_attributes(&self, node: &LiveNode) -> BTreeSet<String> {
        let mut wanted: BTreeSet<String> = USUAL_ATTRIBUTES.split_whitespace().map(String::from).collect_sorted();
        for operand in &self.named {
            if let Operand::Attribute(key) = operand {
                wanted.insert(key.clone());
            }
        }
        wanted.extend(entries(node.get("Drivers")).map(|(driver, _)| format!("driver.{driver}")));
        wanted
    }

    /// Returns what has been left out. A name that the user asked to keep and that no node has is a typing mistake.
    pub fn finish(self) -> Result<LeftOut, Problem> {
        match self.asked_to_keep.iter().find(|key| !self.seen.contains(*key)) {
            Some(key) => Err(Problem::unknown("meta or attribute", key, self.seen.iter().map(String::as_str))),
            None => Ok(self.left_out),
        }
    }
}

/// Returns the value of an attribute, which is empty if the node lacks it. Returns `None` if the export does not say.
fn attribute_of<'a>(node: &LiveNode<'a>, key: &str) -> Option<&'a str> {
    let attributes = node.get("Attributes");
    // Nomad goes by a driver's health before it looks at the attribute, so an unhealthy driver counts as missing.
    if let Some(name) = key.strip_prefix("driver.").filter(|name| !name.contains('.')) {
        let drivers = node.get("Drivers");
        let driver = &drivers[name];
        if driver["Detected"] == true && driver["Healthy"] == true {
            return Some("1");
        }
        if driver.is_object() || (drivers.is_object() && !attributes.is_object()) {
            return Some("");
        }
    }
    if attributes.is_object() {
        Some(text(&attributes[key]))
    } else if key == "nomad.version" {
        node.get("Version").as_str()
    } else {
        None
    }
}
