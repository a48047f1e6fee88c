//! What admission goes by: the ResourceQuotas, LimitRanges and RuntimeClasses in the cluster's store, and the fields of
//! a pod that only they read.

use super::{Amounts, PodRule, Requirements, Toleration};
use crate::engine::cluster::Cluster;
use crate::model::{Labels, StoreEdit, StoredState, SystemRule};
use std::collections::BTreeMap;
use std::rc::Rc;

/// The fields of a pod that decide whether it is made, and whether the scheduler sees it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AdmissionFields {
    pub traits: ScopeTraits,
    pub runtime_class: Option<String>,
    /// The names of its scheduling gates.
    pub gates: Vec<String>,
    /// Whether admission has made the pod differ from its template.
    pub is_altered: bool,
    /// Whether the template was copied from a live pod, which has been through admission already.
    pub was_found: bool,
    /// How many pods the workload had pending when it was found. Any others that it lacked had not been made.
    pub pending_when_found: u32,
    /// What the live pod's annotation says that a LimitRange gave it, such as `cpu, memory limit for container app`.
    pub defaults_when_found: String,
}

/// What the scopes of a quota can ask about a pod, besides its quality of service.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ScopeTraits {
    pub priority_class: Option<String>,
    /// Whether the pod itself has `activeDeadlineSeconds`.
    pub has_deadline: bool,
    /// Whether any of its pod affinity terms names or selects namespaces.
    pub crosses_namespaces: bool,
}

/// A ResourceQuota: a limit on what the pods of a namespace may add up to.
#[derive(Clone, Debug, PartialEq)]
pub struct Quota {
    pub name: String,
    /// The limits, under the names that the manifest gives them.
    pub hard: Amounts,
    /// Its `scopes` and its `scopeSelector` together. The key of each requirement is the name of a scope.
    pub scopes: Requirements,
    /// Its `status.used`, if it comes from a live cluster.
    pub reported_use: Amounts,
}

/// A LimitRange: defaults and bounds for each new pod of a namespace.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LimitRange {
    pub name: String,
    pub default_requests: Amounts,
    pub default_limits: Amounts,
    pub bounds: Vec<Bounds>,
}

/// One item of a LimitRange's `limits`, without its defaults.
#[derive(Clone, Debug, PartialEq)]
pub struct Bounds {
    pub subject: Bounded,
    pub min: Amounts,
    pub max: Amounts,
    /// The most that a limit may be for each unit of its request, in thousandths.
    pub max_ratio: Amounts,
}

/// The `type` of an item of a LimitRange.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bounded {
    Container,
    Pod,
    Claim,
}

impl Bounded {
    pub const ALL: [Self; 3] = [Self::Container, Self::Pod, Self::Claim];

    pub fn name(self) -> &'static str {
        match self {
            Self::Container => "Container",
            Self::Pod => "Pod",
            Self::Claim => "PersistentVolumeClaim",
        }
    }
}

/// What each pod that names a RuntimeClass is given.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RuntimeClass {
    pub name: String,
    pub overhead: Amounts,
    pub node_selector: Labels,
    pub tolerations: Vec<Toleration>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum AdmissionRule {
    Quota(Quota),
    LimitRange(LimitRange),
    RuntimeClass(RuntimeClass),
}

impl AdmissionRule {
    /// Returns the edit that puts the rule in the cluster's store, in place of any of its kind and name.
    pub(super) fn into_edit(self, namespace: &str) -> StoreEdit {
        let key = match &self {
            Self::Quota(quota) => key_of(QUOTA, namespace, &quota.name),
            Self::LimitRange(range) => key_of(LIMIT_RANGE, namespace, &range.name),
            Self::RuntimeClass(class) => key_of(RUNTIME_CLASS, "", &class.name),
        };
        StoreEdit::new::<AdmissionRules>((key, Some(Rc::new(self))))
    }

    fn system_rule(&self) -> SystemRule {
        let rule = match self {
            Self::Quota(_) => PodRule::Quotas,
            Self::LimitRange(_) => PodRule::LimitRanges,
            Self::RuntimeClass(_) => PodRule::RuntimeClasses,
        };
        rule.system_rule()
    }
}

const QUOTA: &str = "quota";
const LIMIT_RANGE: &str = "range";
const RUNTIME_CLASS: &str = "class";

/// The rules of one kind and namespace have keys that sort together, in order of name.
fn key_of(kind: &str, namespace: &str, name: &str) -> String {
    format!("{kind}\n{namespace}\n{name}")
}

/// All the rules that have been submitted.
#[derive(Clone, Debug, Default)]
pub struct AdmissionRules(BTreeMap<String, Rc<AdmissionRule>>);

impl Cluster {
    /// Returns the rules of admission, unless there are none.
    pub fn admission_rules(&self) -> Option<&AdmissionRules> {
        self.store().get()
    }
}

impl AdmissionRules {
    /// Returns the edit that has a missing RuntimeClass refuse its pods, even before the first class is submitted. It
    /// stores a class with no name, which no pod can ask for.
    pub fn require_runtime_classes() -> StoreEdit {
        AdmissionRule::RuntimeClass(RuntimeClass::default()).into_edit("")
    }

    /// Returns the quotas of a namespace, in order of name.
    pub fn quotas(&self, namespace: &str) -> impl Iterator<Item = &Quota> + use<'_> {
        self.starting_with(key_of(QUOTA, namespace, ""))
            .filter_map(|rule| match rule {
                AdmissionRule::Quota(quota) => Some(quota),
                _ => None,
            })
    }

    /// Returns the LimitRanges of a namespace, in order of name.
    pub fn limit_ranges(&self, namespace: &str) -> impl Iterator<Item = &LimitRange> + use<'_> {
        self.starting_with(key_of(LIMIT_RANGE, namespace, ""))
            .filter_map(|rule| match rule {
                AdmissionRule::LimitRange(range) => Some(range),
                _ => None,
            })
    }

    pub fn runtime_class(&self, name: &str) -> Option<&RuntimeClass> {
        match &**self.0.get(&key_of(RUNTIME_CLASS, "", name))? {
            AdmissionRule::RuntimeClass(class) => Some(class),
            _ => None,
        }
    }

    pub fn has_runtime_classes(&self) -> bool {
        self.starting_with(key_of(RUNTIME_CLASS, "", "")).next().is_some()
    }

    fn starting_with(&self, prefix: String) -> impl Iterator<Item = &AdmissionRule> {
        let from_prefix = self.0.range(prefix.clone()..);
        from_prefix.map_while(move |(key, rule)| key.starts_with(&prefix).then_some(&**rule))
    }
}

impl StoredState for AdmissionRules {
    /// A key, and the rule to store under it. `None` removes the rule.
    type Edit = (String, Option<Rc<AdmissionRule>>);

    fn apply(&mut self, (key, rule): Self::Edit) -> Self::Edit {
        let old = match rule {
            Some(rule) => self.0.insert(key.clone(), rule),
            None => self.0.remove(&key),
        };
        (key, old)
    }

    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn rule_of((_, rule): &Self::Edit) -> Option<SystemRule> {
        rule.as_deref().map(AdmissionRule::system_rule)
    }

    fn rules(&self) -> Vec<SystemRule> {
        self.0.values().map(|rule| rule.system_rule()).collect()
    }
}
