//! Works out a pod's priority from its PriorityClass, as the API server does when it admits the pod.

use super::object_schema::PriorityClass;
use super::pod_schema::{PodSpec, PreemptionPolicy};
use std::collections::BTreeMap;

// The values of the two classes that every cluster has.
const SYSTEM_NODE_CRITICAL: i32 = 2_000_001_000;
const SYSTEM_CLUSTER_CRITICAL: i32 = 2_000_000_000;

/// The PriorityClasses that have been submitted, by name.
pub type Classes = BTreeMap<String, PriorityClass>;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Priority {
    pub value: i32,
    pub never_preempts: bool,
}

impl Priority {
    /// Returns the pod's priority, or `None` if it names an unknown class and has no priority of its own.
    pub fn of_pod(spec: &PodSpec, classes: &Classes) -> Option<Self> {
        // A pod from a live cluster has its priority written in it, so its class need not be known.
        let written = spec.priority.map(|value| Self::new(value, spec.preemption_policy));
        match spec.priority_class_name.as_deref().unwrap_or_default() {
            "system-node-critical" => Some(Self::new(SYSTEM_NODE_CRITICAL, None)),
            "system-cluster-critical" => Some(Self::new(SYSTEM_CLUSTER_CRITICAL, None)),
            "" => {
                let priority = written.or_else(|| Self::global_default(classes));
                Some(priority.unwrap_or(Self::new(0, spec.preemption_policy)))
            }
            name => classes.get(name).map(Self::of_class).or(written),
        }
    }

    fn new(value: i32, policy: Option<PreemptionPolicy>) -> Self {
        Self { value, never_preempts: policy == Some(PreemptionPolicy::Never) }
    }

    fn of_class(class: &PriorityClass) -> Self {
        Self::new(class.value, class.preemption_policy)
    }

    /// If several classes are marked as the default, the lowest counts.
    fn global_default(classes: &Classes) -> Option<Self> {
        let defaults = classes.values().filter(|class| class.global_default == Some(true));
        defaults.map(Self::of_class).min()
    }
}

/// Returns the name of the pod's class: the one that it names, or else the default class, which admission writes in.
pub fn class_of(spec: &PodSpec, classes: &Classes) -> Option<String> {
    if let Some(name) = spec.priority_class_name.as_ref().filter(|name| !name.is_empty()) {
        return Some(name.clone());
    }
    // A pod from a live cluster has been through admission, so it has no class at all.
    if spec.priority.is_some() {
        return None;
    }
    let defaults = classes.iter().filter(|(_, class)| class.global_default == Some(true));
    defaults.min_by_key(|(_, class)| class.value).map(|(name, _)| name.clone())
}
