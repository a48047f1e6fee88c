//! RuntimeClass: finds the class that a pod names, and refuses a pod that is at odds with it.

use super::refusal::Refusal;
use crate::model::GroupSpec;
use crate::systems::kubernetes::model::{AdmissionRules, Pod, RuntimeClass};

/// Returns the class that gives the pod its overhead, node selector and tolerations, if it has one.
pub(super) fn find<'a>(rules: &'a AdmissionRules, template: &GroupSpec) -> Result<Option<&'a RuntimeClass>, Refusal> {
    // An application's manifests seldom come with the cluster's classes. If it has none, they are taken as given.
    let Some(pod) = template.pod().filter(|_| rules.has_runtime_classes()) else {
        return Ok(None);
    };
    let class = match &pod.admission.runtime_class {
        Some(name) => Some(rules.runtime_class(name).ok_or_else(|| not_found(name))?),
        None => None,
    };
    check_overhead(pod, class)?;
    if let Some(class) = class {
        check_node_selector(pod, class)?;
    }
    Ok(class)
}

fn not_found(name: &str) -> Refusal {
    Refusal {
        rule: format!("RuntimeClass {name}"),
        reason: format!("the RuntimeClass {name} does not exist"),
        advice: "Submit that class, or change `runtimeClassName`".into(),
        message: format!("pod rejected: RuntimeClass \"{name}\" not found"),
    }
}

/// Only a class may give a pod its overhead. A template that was copied from a live pod has it from there.
fn check_overhead(pod: &Pod, class: Option<&RuntimeClass>) -> Result<(), Refusal> {
    let written = &pod.containers.overhead;
    if written.is_empty() || pod.admission.was_found || class.is_some_and(|class| class.overhead == *written) {
        return Ok(());
    }
    let message = if class.is_some_and(|class| !class.overhead.is_empty()) {
        "pod rejected: Pod's Overhead doesn't match RuntimeClass's defined Overhead"
    } else {
        "pod rejected: Pod Overhead set without corresponding RuntimeClass defined Overhead"
    };
    Err(Refusal {
        rule: class.map_or("RuntimeClass".into(), |class| format!("RuntimeClass {}", class.name)),
        reason: "the pod has an `overhead` that does not come from its RuntimeClass".into(),
        advice: "Take `overhead` out of the manifest".into(),
        message: message.into(),
    })
}

fn check_node_selector(pod: &Pod, class: &RuntimeClass) -> Result<(), Refusal> {
    for (key, values) in pod.node_selector.required_values() {
        if let (Some(of_class), [of_pod]) = (class.node_selector.get(key), values)
            && of_class != of_pod
        {
            let rule = format!("RuntimeClass {}", class.name);
            return Err(Refusal {
                reason: format!(
                    "the {rule} selects nodes with {key}={of_class}, and the pod those with {key}={of_pod}"
                ),
                advice: format!("Take {key} out of the pod's `nodeSelector`"),
                message: format!(
                    "conflict: runtimeClass.scheduling.nodeSelector[{key}] = {of_class}; \
                     pod.spec.nodeSelector[{key}] = {of_pod}"
                ),
                rule,
            });
        }
    }
    Ok(())
}
