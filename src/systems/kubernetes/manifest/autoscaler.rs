//! Reads a HorizontalPodAutoscaler, or a KEDA ScaledObject, which makes one. Only their bounds and their target count.

use super::document::Document;
use super::kinds;
use super::own_schema::Reference;
use super::pod_schema::fields;
use crate::model::{Autoscaler, Bounds};
use crate::problem::Problem;

/// A ScaledObject's default for `maxReplicaCount`.
const DEFAULT_MOST_SCALED: u32 = 100;

fields! {
    /// The `spec` of either kind.
    AutoscalerSpec {
        scale_target_ref: Reference,
        min_replicas: Option<u32>,
        max_replicas: Option<u32>,
        min_replica_count: Option<u32>,
        max_replica_count: Option<u32>,
    }
}

pub fn read(document: &Document, spec: &AutoscalerSpec) -> Result<Autoscaler, Problem> {
    let is_scaled_object = document.kind == "ScaledObject";
    let bounds = match spec.max_replicas {
        _ if is_scaled_object => Bounds {
            min: spec.min_replica_count.unwrap_or(0),
            max: spec.max_replica_count.unwrap_or(DEFAULT_MOST_SCALED),
        },
        Some(max @ 1..) => Bounds { min: spec.min_replicas.unwrap_or(1), max },
        _ => return Err(document.fault("it needs a `maxReplicas` of 1 or more", "spec")),
    };
    if bounds.min > bounds.max {
        let message = format!("its minimum of {} is above its maximum of {}", bounds.min, bounds.max);
        return Err(document.fault(&message, "spec"));
    }

    let target = &spec.scale_target_ref;
    if target.name.is_empty() {
        return Err(document.fault("it needs a `scaleTargetRef` with a `name`", "spec"));
    }
    let written_kind = target.kind.as_deref().unwrap_or("Deployment");
    let kind = kinds::recognise(written_kind, "").ok().flatten().unwrap_or(written_kind);
    Ok(Autoscaler {
        name: document.kind_and_name(),
        target: format!("{kind} {}", document.meta.name_beside(target.name.trim())),
        bounds,
        leaves_zero: !is_scaled_object && bounds.min > 0,
    })
}
