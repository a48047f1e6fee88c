//! Reads and writes the manifests of storage: PersistentVolumeClaims, PersistentVolumes, StorageClasses and CSINodes.

use super::document::Document;
use super::fault::{Fault, fault};
use super::lookup::{at_path, read_at};
use super::pod_schema::NodeAffinity;
use super::storage_schema::{BindingMode, ClaimFields, ClassAnnotation, ClassFields, CsiNodeSpec, Parameters};
use super::storage_schema::{StorageAmount, TopologyTerm, VolumeFields, VolumeMode};
use super::{Quantity, rules, typos};
use crate::problem::Problem;
use crate::systems::kubernetes::model::storage::{Claim, ClaimSpec, Class, NodeDriver, Reclaim, Replication};
use crate::systems::kubernetes::model::storage::{StorageObject, Volume};
use crate::systems::kubernetes::model::storage::{driver_of_source, full_name, in_tree_sources};
use crate::systems::kubernetes::model::{Requirement, Requirements, Test};
use crate::yaml::Tree;
use serde_json::{Value, json};
use std::rc::Rc;

const DEFAULT_CLASS_ANNOTATIONS: [&str; 2] =
    ["storageclass.kubernetes.io/is-default-class", "storageclass.beta.kubernetes.io/is-default-class"];

pub(super) const CLAIM_KEYS: [&str; 6] =
    ["accessModes", "storageClassName", "resources", "volumeMode", "volumeName", "selector"];
const VOLUME_KEYS: [&str; 6] =
    ["capacity", "accessModes", "storageClassName", "volumeMode", "claimRef", "nodeAffinity"];
const CLASS_KEYS: [&str; 3] = ["provisioner", "volumeBindingMode", "allowedTopologies"];

/// The fields of one of the kinds of storage.
#[derive(Clone, Debug)]
pub enum StorageBody {
    Claim(ClaimFields),
    Volume(VolumeFields),
    Class(ClassFields),
    Drivers(CsiNodeSpec),
}

impl StorageBody {
    /// Reads an object of one of the four kinds.
    pub(super) fn read(kind: &str, tree: &Tree) -> Result<Self, Problem> {
        let check_spec = |keys| at_path(tree, &["spec"]).map_or(Ok(()), |spec| typos::check_spelling(spec, keys));
        let annotation = || read_at::<ClassAnnotation>(tree, &["metadata", "annotations"]);
        match kind {
            "PersistentVolumeClaim" => {
                typos::check_absent(tree, &CLAIM_KEYS, "under `spec`")?;
                check_spec(&CLAIM_KEYS)?;
                let mut spec: ClaimFields = read_at(tree, &["spec"])?;
                spec.storage_class_name = annotation()?.class.or(spec.storage_class_name);
                Ok(Self::Claim(spec))
            }
            "PersistentVolume" => {
                typos::check_absent(tree, &VOLUME_KEYS, "under `spec`")?;
                check_spec(&VOLUME_KEYS)?;
                let mut fields: VolumeFields = tree.read()?;
                let spec = &mut fields.spec;
                spec.storage_class_name = annotation()?.class.or(spec.storage_class_name.take());
                if let Some(source) = in_tree_sources().find(|source| at_path(tree, &["spec", source]).is_some()) {
                    spec.csi.driver = driver_of_source(source).map(String::from);
                }
                // The other phases follow from the rest of the volume.
                fields
                    .status
                    .phase
                    .take_if(|phase| !matches!(phase.as_str(), "Released" | "Failed"));
                Ok(Self::Volume(fields))
            }
            "StorageClass" => {
                if let Some(spec) = at_path(tree, &["spec"]) {
                    typos::check_absent(spec, &CLASS_KEYS, "beside `metadata`, since a StorageClass has no `spec`")?;
                }
                typos::check_spelling(tree, &CLASS_KEYS)?;
                Ok(Self::Class(tree.read()?))
            }
            _ => Ok(Self::Drivers(read_at(tree, &["spec"])?)),
        }
    }

    /// Returns the fields as they are written again.
    pub(super) fn printed(&self) -> Value {
        match self {
            Self::Claim(spec) => json!({"spec": spec}),
            Self::Volume(fields) => json!(fields),
            Self::Class(fields) => json!(fields),
            Self::Drivers(spec) => json!({"spec": spec}),
        }
    }
}

/// Returns `Some("true")` if the object's annotations make it the default class, in either spelling.
pub(super) fn default_class_annotation(tree: &Tree) -> Option<String> {
    let value = |key: &&str| at_path(tree, &["metadata", "annotations", key])?.text();
    DEFAULT_CLASS_ANNOTATIONS
        .iter()
        .filter_map(value)
        .find(|text| *text == "true")
        .map(String::from)
}

/// Turns the storage of a scenario's texts into objects, and remembers what it has seen.
#[derive(Default)]
pub struct StorageSeries {
    claims: u32,
    texts: u32,
    /// Some text has had a StorageClass or a PersistentVolume.
    has_own_storage: bool,
    /// Some pod has volumes.
    is_needed: bool,
}

impl StorageSeries {
    pub(super) fn begin_text(&mut self) {
        self.texts += 1;
    }

    pub(super) fn note_pod_with_volumes(&mut self) {
        self.is_needed = true;
    }

    /// Returns the class to assume, if the texts so far need storage and have brought none.
    pub fn assumed_class(&self) -> Option<StorageObject> {
        let is_needed = self.is_needed || self.claims > 0;
        let class = Class { assumes_claims: self.claims == 0, ..Class::assumed() };
        (is_needed && !self.has_own_storage).then(|| StorageObject::class(class))
    }

    pub(super) fn read(&mut self, document: &Document, body: &StorageBody) -> Result<StorageObject, Fault> {
        self.has_own_storage |= matches!(body, StorageBody::Volume(_) | StorageBody::Class(_));
        let object = match body {
            StorageBody::Claim(fields) => {
                self.claims += 1;
                let spec = read_claim(fields)?.into();
                StorageObject::claim(Claim {
                    name: document.full_name(),
                    spec,
                    arrival: self.claims,
                    ..Claim::default()
                })
            }
            StorageBody::Volume(fields) => StorageObject::volume(read_volume(document, fields)?),
            StorageBody::Class(fields) => StorageObject::class(read_class(document, fields, self.texts)?),
            StorageBody::Drivers(spec) => {
                let mut drivers = Vec::new();
                for driver in &spec.drivers {
                    drivers.extend(
                        driver
                            .allocatable
                            .count
                            .map(|limit| NodeDriver { name: driver.name.clone(), limit }),
                    );
                }
                StorageObject::Drivers(document.name().into(), (!drivers.is_empty()).then(|| Rc::new(drivers)))
            }
        };
        Ok(object)
    }
}

pub(super) fn read_claim(fields: &ClaimFields) -> Result<ClaimSpec, Fault> {
    Ok(ClaimSpec {
        class: fields.storage_class_name.clone(),
        bytes: bytes(&fields.resources.requests),
        modes: fields.access_modes.clone(),
        is_block: fields.volume_mode == Some(VolumeMode::Block),
        selector: fields.selector.as_ref().map(rules::read_selector).transpose()?,
        volume_name: fields.volume_name.clone().filter(|name| !name.is_empty()),
    })
}

fn bytes(amount: &StorageAmount) -> u64 {
    amount.storage.as_ref().map_or(0, Quantity::units)
}

fn read_volume(document: &Document, fields: &VolumeFields) -> Result<Volume, Fault> {
    if document.name().contains('/') {
        return fault("the name of a volume cannot have a slash", "name");
    }
    let spec = &fields.spec;
    let affinity = NodeAffinity { required: spec.node_affinity.required.clone(), ..NodeAffinity::default() };
    let namespace = spec.claim_ref.namespace.as_deref().unwrap_or("default");
    let claim = spec.claim_ref.name.as_deref().filter(|name| !name.is_empty());
    Ok(Volume {
        name: document.name().into(),
        class: spec.storage_class_name.clone().unwrap_or_default(),
        bytes: bytes(&spec.capacity),
        modes: spec.access_modes.clone(),
        is_block: spec.volume_mode == Some(VolumeMode::Block),
        labels: document.meta.labels.clone(),
        affinity: rules::read_required_nodes(&affinity)?,
        driver: spec.csi.driver.clone(),
        reclaim: spec.persistent_volume_reclaim_policy.unwrap_or(Reclaim::Retain),
        claim: claim.map(|name| full_name(namespace, name)),
        is_released: fields.status.phase.is_some(),
        is_provisioned: false,
    })
}

fn read_class(document: &Document, fields: &ClassFields, arrival: u32) -> Result<Class, Fault> {
    if fields.provisioner.is_empty() {
        return fault("it needs a `provisioner`; one that makes no volumes is kubernetes.io/no-provisioner", "kind");
    }
    if fields.reclaim_policy == Some(Reclaim::Recycle) {
        return fault("the `reclaimPolicy` of a class is Delete or Retain", "reclaimPolicy");
    }
    Ok(Class {
        name: document.name().into(),
        provisioner: fields.provisioner.clone(),
        waits: fields.volume_binding_mode == Some(BindingMode::WaitForFirstConsumer),
        is_default: document.meta.annotations.is_default_class.is_some(),
        arrival,
        topologies: fields
            .allowed_topologies
            .iter()
            .map(read_topology)
            .collect::<Result<_, _>>()?,
        replication: replication(&fields.parameters),
        reclaim: fields.reclaim_policy.unwrap_or(Reclaim::Delete),
        assumes_claims: false,
        has_warned: false,
    })
}

fn read_topology(term: &TopologyTerm) -> Result<Requirements, Fault> {
    let mut requirements = Vec::new();
    for expression in &term.match_label_expressions {
        if expression.key.is_empty() || expression.values.is_empty() {
            return fault("each of `matchLabelExpressions` needs a `key` and `values`", "allowedTopologies");
        }
        requirements.push(Requirement { key: expression.key.clone(), test: Test::In(expression.values.clone()) });
    }
    Ok(Requirements(requirements))
}

/// Google's regional disks are in two zones, and Azure's zone-redundant ones in all.
fn replication(parameters: &Parameters) -> Replication {
    if parameters.sku_name.as_ref().is_some_and(|sku| sku.ends_with("_ZRS")) {
        Replication::AllZones
    } else if parameters.replication_type.as_deref() == Some("regional-pd") {
        Replication::TwoZones
    } else {
        Replication::OneZone
    }
}
