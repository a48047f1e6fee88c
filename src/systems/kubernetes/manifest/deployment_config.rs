//! Reads what is particular to OpenShift's DeploymentConfig: its strategy, its defaults and the labels that it adds.

use super::fault::{Fault, fault};
use super::object_schema::WorkloadSpec;
use super::own_schema::{OwnFields, StrategyFields};
use super::owner::rolling;
use crate::model::{Labels, Millis};
use crate::systems::kubernetes::model::{CONFIG_NAME_LABEL, CONFIG_VERSION_LABEL, Share, Strategy};

const DEFAULT_SHARE: Share = Share::Percent(25);
const DEFAULT_TIMEOUT_SECONDS: u32 = 600;

pub fn strategy(own: &OwnFields) -> Result<Strategy, Fault> {
    match own.strategy.kind.as_deref() {
        None | Some("Rolling" | "Custom") => {
            let surge = parameters(own).and_then(|fields| fields.max_surge);
            let unavailable = parameters(own).and_then(|fields| fields.max_unavailable);
            // Unlike in a Deployment, one of the two gets its default only if the other is missing or 0.
            let default_beside = |other: Option<Share>| {
                if other.is_none_or(Share::is_zero) {
                    DEFAULT_SHARE
                } else {
                    Share::Count(0)
                }
            };
            rolling(surge.unwrap_or(default_beside(unavailable)), unavailable.unwrap_or(default_beside(surge)))
        }
        Some("Recreate") => Ok(Strategy::Recreate),
        Some(_) => fault("the strategy's `type` is Rolling, Recreate or Custom", "strategy"),
    }
}

/// Returns how long an update may make no progress before it fails, and the last version is scaled up again.
pub fn timeout(own: &OwnFields) -> Millis {
    let seconds = parameters(own).and_then(|fields| fields.timeout_seconds);
    Millis::seconds(seconds.unwrap_or(DEFAULT_TIMEOUT_SECONDS).into())
}

/// Changes the labels of a template, or of its selector, as OpenShift does for each ReplicationController.
pub fn relabel(labels: &mut Labels, name: &str) {
    labels.insert(CONFIG_NAME_LABEL.into(), name.into());
    // Its value differs from version to version, so it is worked out when a selector asks for it.
    labels.remove(CONFIG_VERSION_LABEL);
}

/// Returns the warnings for a DeploymentConfig. Each is written to follow its name.
pub fn warnings(spec: &WorkloadSpec, own: &OwnFields) -> Vec<String> {
    let has_hook = |fields: &StrategyFields| fields.pre.is_some() || fields.mid.is_some() || fields.post.is_some();
    let starts_by_itself = |kind: &str| matches!(kind, "ConfigChange" | "ImageChange");
    let mut warnings = Vec::new();
    if spec.replicas.is_none() {
        warnings.push("has no `replicas`, and a new DeploymentConfig then has 0".into());
    }
    if own.strategy.kind.as_deref() == Some("Custom") {
        warnings.push("has a Custom strategy; it is updated as if that were Rolling".into());
    }
    if parameters(own).is_some_and(has_hook) {
        warnings.push("has lifecycle hooks; they are taken to pass, and their pods are not placed".into());
    }
    if own
        .triggers
        .as_ref()
        .is_some_and(|all| !all.iter().any(|trigger| starts_by_itself(&trigger.kind)))
    {
        warnings.push("has no trigger; it is rolled out as if `oc rollout latest` followed".into());
    }
    warnings
}

fn parameters(own: &OwnFields) -> Option<&StrategyFields> {
    match own.strategy.kind.as_deref() {
        Some("Recreate") => own.strategy.recreate_params.as_ref(),
        _ => own.strategy.rolling_params.as_ref(),
    }
}
