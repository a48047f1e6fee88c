//! The fields of claims, volumes, classes and CSINodes that affect placement, and those of the volumes in a pod.
//!
//! As in `pod_schema`, whatever has no field here is not read, and so is never written to a share link. That leaves out
//! the handles, attributes and secrets of CSI volumes, the paths and servers of others, and most `parameters`.

use super::Quantity;
use super::pod_schema::{NodeSelector, Selector, fields};
use crate::systems::kubernetes::model::storage::{AccessMode, Reclaim};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum VolumeMode {
    Filesystem,
    Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum BindingMode {
    Immediate,
    WaitForFirstConsumer,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Retention {
    Retain,
    Delete,
}

fields! {
    ClaimFields {
        access_modes: Vec<AccessMode>,
        storage_class_name: Option<String>,
        resources: ClaimResources,
        volume_mode: Option<VolumeMode>,
        volume_name: Option<String>,
        selector: Option<Selector>,
    }
    ClaimResources {
        requests: StorageAmount,
    }
    StorageAmount {
        storage: Option<Quantity>,
    }
    /// One of a StatefulSet's `volumeClaimTemplates`, or the template of an ephemeral volume.
    ClaimTemplateFields {
        metadata: ClaimTemplateMeta,
        spec: ClaimFields,
    }
    ClaimTemplateMeta {
        name: Option<String>,
        annotations: ClassAnnotation,
    }
    ClassAnnotation {
        /// The older way to name a class. It counts for more than `storageClassName`.
        #[serde(rename = "volume.beta.kubernetes.io/storage-class")]
        class: Option<String>,
    }
    #[serde(deny_unknown_fields)]
    RetentionPolicy {
        when_scaled: Option<Retention>,
        when_deleted: Option<Retention>,
    }
    #[serde(deny_unknown_fields)]
    ClaimSource {
        claim_name: Option<String>,
        #[serde(skip_serializing)]
        read_only: Option<bool>,
    }
    EphemeralSource {
        volume_claim_template: ClaimTemplateFields,
    }
    /// A disk that a pod names itself. Each source has its own key for the name.
    DiskSource {
        #[serde(rename = "volumeID", alias = "pdName", alias = "diskURI", alias = "iqn", alias = "image")]
        id: Option<String>,
        read_only: Option<bool>,
    }
    /// A whole PersistentVolume, since both its `spec` and its `status` matter.
    VolumeFields {
        spec: VolumeSpec,
        status: VolumeStatus,
    }
    VolumeSpec {
        capacity: StorageAmount,
        access_modes: Vec<AccessMode>,
        storage_class_name: Option<String>,
        volume_mode: Option<VolumeMode>,
        persistent_volume_reclaim_policy: Option<Reclaim>,
        claim_ref: ClaimRef,
        node_affinity: VolumeAffinity,
        csi: CsiSource,
    }
    VolumeStatus {
        phase: Option<String>,
    }
    ClaimRef {
        name: Option<String>,
        namespace: Option<String>,
    }
    #[serde(deny_unknown_fields)]
    VolumeAffinity {
        required: Option<NodeSelector>,
    }
    CsiSource {
        driver: Option<String>,
    }
    ClassFields {
        provisioner: String,
        volume_binding_mode: Option<BindingMode>,
        reclaim_policy: Option<Reclaim>,
        allowed_topologies: Vec<TopologyTerm>,
        parameters: Parameters,
    }
    /// The parameters that put copies of a disk in several zones.
    Parameters {
        #[serde(rename = "replication-type")]
        replication_type: Option<String>,
        #[serde(alias = "skuname", alias = "storageaccounttype")]
        sku_name: Option<String>,
    }
    #[serde(deny_unknown_fields)]
    TopologyTerm {
        match_label_expressions: Vec<TopologyExpression>,
    }
    #[serde(deny_unknown_fields)]
    TopologyExpression {
        key: String,
        values: Vec<String>,
    }
    CsiNodeSpec {
        drivers: Vec<DriverFields>,
    }
    DriverFields {
        name: String,
        allocatable: DriverAllocatable,
    }
    #[serde(deny_unknown_fields)]
    DriverAllocatable {
        count: Option<u32>,
    }
}
