//! Reads from the status of a live Argo Rollout where its update stands.

use super::files::text_at;
use crate::systems::kubernetes::manifest::document::Document;
use crate::systems::kubernetes::manifest::lookup::read_at;
use crate::systems::kubernetes::manifest::object_schema::WorkloadSpec;
use crate::systems::kubernetes::manifest::own_schema::StrategyFields;

/// Returns the hash of the version that a Rollout is heading for. After an abort, that is the stable one.
pub fn current_hash(document: &Document) -> Option<&str> {
    let key = if is_aborted(document) { "stableRS" } else { "currentPodHash" };
    text_at(&document.tree, &["status", key])
}

pub fn is_aborted(document: &Document) -> bool {
    text_at(&document.tree, &["status", "abort"]) == Some("true")
}

/// Writes into the `spec` the step that the Rollout is at. With no manifest, it gets the simplest strategy there is.
pub fn record_progress(spec: &mut WorkloadSpec, document: Option<&Document>) {
    let own = spec.own.get_or_insert_default();
    let Some(document) = document else {
        own.strategy.canary = Some(StrategyFields::default());
        return;
    };
    // Its template comes from its pods.
    own.workload_ref = None;
    let stable_hash = text_at(&document.tree, &["status", "stableRS"]);
    own.found_step = if stable_hash.is_some() && stable_hash == current_hash(document) {
        // Any other pods are only waiting to go. A blue/green update has one step.
        Some(own.strategy.canary.as_ref().map_or(1, |canary| canary.steps.len() as u32))
    } else {
        read_at(&document.tree, &["status", "currentStepIndex"]).unwrap_or_default()
    };
}
