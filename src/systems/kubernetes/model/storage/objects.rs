//! The objects of storage: a PersistentVolumeClaim, a PersistentVolume, a StorageClass, and a driver of a CSINode.

use crate::model::{AllocId, GroupId, Labels, Node};
use crate::systems::kubernetes::model::{Requirement, Requirements, Test};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

pub const HOSTNAME: &str = "kubernetes.io/hostname";
pub const ZONE: &str = "topology.kubernetes.io/zone";
const REGION: &str = "topology.kubernetes.io/region";

/// The labels that tie a volume to a zone or a region, each with the spelling that a node may have in its place.
pub const ZONE_LABELS: [(&str, &str); 4] = [
    ("failure-domain.beta.kubernetes.io/zone", ZONE),
    ("failure-domain.beta.kubernetes.io/region", REGION),
    (ZONE, ZONE),
    (REGION, REGION),
];

/// Returns `name` in the default namespace, and `namespace/name` in any other. Claims are stored under this name.
pub fn full_name(namespace: &str, name: &str) -> String {
    match namespace {
        "default" => name.into(),
        _ => format!("{namespace}/{name}"),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum AccessMode {
    ReadWriteOnce,
    ReadOnlyMany,
    ReadWriteMany,
    ReadWriteOncePod,
}

/// What becomes of a volume when its claim is deleted.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reclaim {
    Retain,
    Delete,
    Recycle,
}

/// What a claim asks for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClaimSpec {
    /// With `None` the claim takes the default class. The empty name asks for no class.
    pub class: Option<String>,
    pub bytes: u64,
    pub modes: Vec<AccessMode>,
    pub is_block: bool,
    pub selector: Option<Requirements>,
    /// The only volume that it may be bound to.
    pub volume_name: Option<String>,
}

impl ClaimSpec {
    /// Returns whether it asks for a volume that pods on several nodes can mount together.
    pub fn is_for_many_nodes(&self) -> bool {
        self.modes.contains(&AccessMode::ReadWriteMany) || self.modes.contains(&AccessMode::ReadOnlyMany)
    }
}

/// A PersistentVolumeClaim.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Claim {
    /// See [`full_name`].
    pub name: String,
    pub spec: Rc<ClaimSpec>,
    /// Of the claims that wait for one volume, that with the lowest number gets it.
    pub arrival: u32,
    /// It has been put to the quotas, and counts toward them.
    pub is_admitted: bool,
    /// The default class that it has been given, because it names none.
    pub default_class: Option<String>,
    /// The name of the volume that it is bound to.
    pub volume: Option<String>,
    pub owner: Option<ClaimOwner>,
    /// A pod that has mounted it. If any pod has been on a node with it all along, it is the first of those.
    pub holder: Option<AllocId>,
    /// The run has warned that its disk is used from two nodes.
    pub has_warned: bool,
}

impl Claim {
    pub fn namespace(&self) -> &str {
        self.name.split_once('/').map_or("default", |(namespace, _)| namespace)
    }

    /// Returns the name of its class, which is empty if it has none.
    pub fn class_name(&self) -> &str {
        self.spec
            .class
            .as_deref()
            .or(self.default_class.as_deref())
            .unwrap_or_default()
    }
}

/// The pod for which a controller has made a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ClaimOwner {
    pub group: GroupId,
    pub lifetime: Lifetime,
    pub index: u32,
}

/// How long a claim that a controller has made may last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lifetime {
    /// It is ephemeral, and goes with its pod.
    Pod,
    /// It belongs to one number of a StatefulSet, and may go when the set is scaled down past that.
    Number,
    /// It was kept in a scale-down, so it can go only with its StatefulSet.
    Set,
}

/// A PersistentVolume.
#[derive(Clone, Debug, PartialEq)]
pub struct Volume {
    pub name: String,
    /// It is empty for a volume of no class.
    pub class: String,
    pub bytes: u64,
    pub modes: Vec<AccessMode>,
    pub is_block: bool,
    pub labels: Labels,
    /// A node must match one of these terms, if there are any.
    pub affinity: Vec<Requirements>,
    /// The CSI driver against whose limit it counts.
    pub driver: Option<String>,
    pub reclaim: Reclaim,
    /// The claim that it is bound to, or is reserved for.
    pub claim: Option<String>,
    /// Its claim has been deleted, and no other can have it.
    pub is_released: bool,
    /// This run has made it. No manifest describes it.
    pub is_provisioned: bool,
}

impl Volume {
    pub fn is_free(&self) -> bool {
        self.claim.is_none() && !self.is_released
    }

    /// Returns whether the node meets the volume's node affinity.
    pub fn reaches(&self, node: &Node) -> bool {
        admits(&self.affinity, node)
    }

    /// Returns whether it has the size, the access modes and the `volumeMode` that a claim asks for.
    pub fn can_hold(&self, claim: &ClaimSpec) -> bool {
        let has_modes = claim.modes.iter().all(|mode| self.modes.contains(mode));
        self.bytes >= claim.bytes && self.is_block == claim.is_block && has_modes
    }

    /// Returns the one value of the hostname label that its node affinity allows, if it allows only one.
    pub fn only_host(&self) -> Option<&str> {
        let [term] = &self.affinity[..] else { return None };
        let mut values = term.required_values();
        values.find_map(|(key, values)| (key == HOSTNAME && values.len() == 1).then(|| values[0].as_str()))
    }

    /// Returns what its zone and region labels ask of a node. A value such as `a__b` allows either.
    pub fn zone_requirements(&self) -> Vec<Requirement> {
        let mut requirements = Vec::new();
        for (key, _) in ZONE_LABELS {
            let Some(value) = self.labels.get(key) else { continue };
            let values: Vec<String> = value.split("__").map(|zone| zone.trim().into()).collect();
            // The scheduler ignores a label that has an empty part.
            if !values.iter().any(String::is_empty) {
                requirements.push(Requirement { key: key.into(), test: Test::In(values) });
            }
        }
        requirements
    }
}

/// A StorageClass.
#[derive(Clone, Debug, PartialEq)]
pub struct Class {
    /// It is empty for the class that is assumed in a scenario with no storage of its own.
    pub name: String,
    pub provisioner: String,
    /// `volumeBindingMode: WaitForFirstConsumer`.
    pub waits: bool,
    pub is_default: bool,
    /// Of several default classes, that with the highest number is the newest, and counts.
    pub arrival: u32,
    /// `allowedTopologies`. A node must match one of these terms, if there are any.
    pub topologies: Vec<Requirements>,
    pub replication: Replication,
    pub reclaim: Reclaim,
    /// It is the assumed class of a scenario that has no claims either, so each claim that a pod names is assumed too.
    pub assumes_claims: bool,
    /// The run has said what it assumes about this class.
    pub has_warned: bool,
}

/// The zones in which a class keeps copies of each zonal disk.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Replication {
    OneZone,
    TwoZones,
    AllZones,
}

impl Class {
    /// Returns whether its `allowedTopologies` admit the node.
    pub fn admits(&self, node: &Node) -> bool {
        admits(&self.topologies, node)
    }
}

fn admits(terms: &[Requirements], node: &Node) -> bool {
    terms.is_empty() || terms.iter().any(|term| term.match_node(node))
}

/// A CSI driver on one node, with the most volumes that it can attach there.
#[derive(Clone, Debug, PartialEq)]
pub struct NodeDriver {
    pub name: String,
    pub limit: u32,
}
