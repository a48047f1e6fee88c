//! Reads the facts about a pod that the descheduler goes by.

use super::document::{Body, Document};
use super::pod_schema::{Annotations, PodSpec};
use crate::systems::kubernetes::model::EvictionFacts;
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// An annotation that counts whatever its value. The value is not kept, so it cannot reach a share link.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark;

impl Serialize for Mark {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str("true")
    }
}

impl<'de> Deserialize<'de> for Mark {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        IgnoredAny::deserialize(deserializer).map(|_| Self)
    }
}

impl Annotations {
    /// Returns only the annotations that the descheduler reads.
    pub fn for_descheduler(&self) -> Self {
        Self {
            evict: self.evict,
            prefer_no_eviction: self.prefer_no_eviction,
            ..Self::default()
        }
    }
}

/// Returns the facts of the document's pods, which have this spec.
pub(super) fn read(document: &Document, spec: &PodSpec) -> EvictionFacts {
    let template = match &document.body {
        Body::Workload(workload) => workload.template.as_ref(),
        _ => None,
    };
    let annotations = &template.map_or(&document.meta, |template| &template.metadata).annotations;
    // A mirror pod is owned by its Node, and is protected just as a bare pod is.
    let operator = document
        .meta
        .controller()
        .filter(|owner| template.is_none() && owner.kind != "Node");
    let owner_kind = match document.kind.as_str() {
        "Pod" => operator.map(|owner| owner.kind.as_str()),
        "Deployment" | "Rollout" => Some("ReplicaSet"),
        "DeploymentConfig" => Some("ReplicationController"),
        "CronJob" => Some("Job"),
        kind => Some(kind),
    };
    EvictionFacts {
        owner_kind: owner_kind.map(String::from),
        operator: operator.map(|owner| owner.name.clone()),
        is_always_evictable: annotations.evict.is_some(),
        prefers_to_stay: annotations.prefer_no_eviction.is_some(),
        has_local_storage: spec
            .volumes
            .iter()
            .any(|volume| volume.empty_dir.is_some() || volume.host_path.is_some()),
        has_resource_claims: !spec.resource_claims.is_empty(),
    }
}
