//! The objects that affect pods without making any: Services, PodDisruptionBudgets and Namespaces.
//!
//! They live in the cluster's store. Each lasts from its step on, until another of its kind and name replaces it.

use super::storage::StorageObject;
use super::{AdmissionRule, Numbering, PodRule, Requirements, Share};
use crate::engine::cluster::Cluster;
use crate::model::{Labels, StoreEdit, StoredState, SystemRule};
use std::collections::BTreeMap;
use std::rc::Rc;

/// The API server gives every namespace this label, with the namespace's name as its value.
const NAMESPACE_NAME_LABEL: &str = "kubernetes.io/metadata.name";

/// An object as its manifest gives it.
#[derive(Clone, Debug, PartialEq)]
pub enum Object {
    Service { namespace: String, name: String, selector: Labels },
    Budget(Budget),
    Storage(StorageObject),
    Namespace { name: String, labels: Labels },
    Admission { namespace: String, rule: AdmissionRule },
}

/// A PodDisruptionBudget: a limit on how many of some pods may be taken away on purpose.
#[derive(Clone, Debug, PartialEq)]
pub struct Budget {
    pub namespace: String,
    pub name: String,
    /// With `None`, the budget selects no pod.
    pub selector: Option<Requirements>,
    /// With `None`, the budget allows no eviction.
    pub bound: Option<Bound>,
    /// A pod that is not healthy may be evicted even when the budget allows no disruption.
    pub frees_unhealthy: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bound {
    MinAvailable(Share),
    MaxUnavailable(Share),
}

impl Object {
    /// Returns the edit that puts the object in the cluster's store.
    pub fn into_edit(self) -> StoreEdit {
        let slot = match self {
            Self::Storage(object) => return object.applied(),
            Self::Service { namespace, name, selector } => Slot::Service { namespace, name, selector: Some(selector) },
            Self::Budget(budget) => Slot::Budget {
                namespace: budget.namespace.clone(),
                name: budget.name.clone(),
                budget: Some(Rc::new(budget)),
            },
            Self::Namespace { name, labels } => Slot::Namespace { name, labels: Some(labels) },
            Self::Admission { namespace, rule } => return rule.into_edit(&namespace),
        };
        StoreEdit::new::<Objects>(ObjectEdit { slot, selects_by_number: None })
    }
}

/// Values by namespace and then by name. No namespace is empty.
type Namespaced<T> = BTreeMap<String, BTreeMap<String, T>>;

/// All the objects that have been submitted.
#[derive(Clone, Debug, Default)]
pub struct Objects {
    service_selectors: Namespaced<Labels>,
    budgets: Namespaced<Rc<Budget>>,
    namespace_labels: BTreeMap<String, Labels>,
    /// Some object, now or earlier, has selected pods by a label that differs from pod to pod.
    selects_by_number: bool,
}

impl Cluster {
    pub fn kubernetes_objects(&self) -> &Objects {
        const EMPTY: &Objects = &Objects {
            service_selectors: BTreeMap::new(),
            budgets: BTreeMap::new(),
            namespace_labels: BTreeMap::new(),
            selects_by_number: false,
        };
        self.store().get().unwrap_or(EMPTY)
    }
}

impl Objects {
    /// Returns the selector of each Service in the namespace.
    pub fn service_selectors(&self, namespace: &str) -> impl Iterator<Item = &Labels> {
        self.service_selectors.get(namespace).into_iter().flat_map(BTreeMap::values)
    }

    /// Returns the budgets in the namespace, in order of name.
    pub fn budgets(&self, namespace: &str) -> impl Iterator<Item = &Rc<Budget>> {
        self.budgets.get(namespace).into_iter().flat_map(BTreeMap::values)
    }

    pub fn has_budgets(&self) -> bool {
        !self.budgets.is_empty()
    }

    /// Returns a label of the namespace. A namespace has its name as a label even if it has no manifest.
    pub fn namespace_label<'a>(&'a self, namespace: &'a str, key: &str) -> Option<&'a str> {
        if key == NAMESPACE_NAME_LABEL {
            return Some(namespace);
        }
        self.namespace_labels.get(namespace)?.get(key).map(String::as_str)
    }

    pub(super) fn selects_by_number(&self) -> bool {
        self.selects_by_number
    }

    /// Writes a slot, and returns it with the contents that it had before.
    fn swap(&mut self, slot: Slot) -> Slot {
        match slot {
            Slot::Service { namespace, name, selector } => {
                let selector = swap_namespaced(&mut self.service_selectors, &namespace, &name, selector);
                Slot::Service { namespace, name, selector }
            }
            Slot::Budget { namespace, name, budget } => {
                let budget = swap_namespaced(&mut self.budgets, &namespace, &name, budget);
                Slot::Budget { namespace, name, budget }
            }
            Slot::Namespace { name, labels } => {
                let labels = swap_named(&mut self.namespace_labels, &name, labels);
                Slot::Namespace { name, labels }
            }
        }
    }
}

impl StoredState for Objects {
    type Edit = ObjectEdit;

    fn apply(&mut self, edit: ObjectEdit) -> ObjectEdit {
        let selected_by_number = self.selects_by_number;
        self.selects_by_number = match edit.selects_by_number {
            Some(restored) => restored,
            None => selected_by_number || edit.slot.selects_by_number(),
        };
        ObjectEdit { slot: self.swap(edit.slot), selects_by_number: Some(selected_by_number) }
    }

    fn is_empty(&self) -> bool {
        self.service_selectors.is_empty() && self.budgets.is_empty() && self.namespace_labels.is_empty()
    }

    fn rule_of(edit: &ObjectEdit) -> Option<SystemRule> {
        matches!(edit.slot, Slot::Budget { budget: Some(_), .. }).then_some(PodRule::Budgets.system_rule())
    }

    fn rules(&self) -> Vec<SystemRule> {
        Vec::from_iter(self.has_budgets().then_some(PodRule::Budgets.system_rule()))
    }

    fn limits_evictions(&self) -> bool {
        self.has_budgets()
    }
}

/// An edit that stores one object, or puts back what was there before.
#[derive(Clone, Debug)]
pub struct ObjectEdit {
    slot: Slot,
    /// In the reverse of an edit, the value to put back in `Objects::selects_by_number`.
    selects_by_number: Option<bool>,
}

/// The kind and name of an object, and what is stored under them. `None` means that there is no such object.
#[derive(Clone, Debug)]
enum Slot {
    Service { namespace: String, name: String, selector: Option<Labels> },
    Budget { namespace: String, name: String, budget: Option<Rc<Budget>> },
    Namespace { name: String, labels: Option<Labels> },
}

impl Slot {
    fn selects_by_number(&self) -> bool {
        let is_number = |key: &String| Numbering::has_key(key);
        match self {
            Self::Service { selector: Some(selector), .. } => selector.keys().any(is_number),
            Self::Budget { budget: Some(budget), .. } => {
                budget.selector.iter().flat_map(Requirements::keys).any(is_number)
            }
            _ => false,
        }
    }
}

/// Stores or removes a value, and returns the one that was there.
fn swap_named<T>(by_name: &mut BTreeMap<String, T>, name: &str, value: Option<T>) -> Option<T> {
    match value {
        Some(value) => by_name.insert(name.into(), value),
        None => by_name.remove(name),
    }
}

fn swap_namespaced<T>(all: &mut Namespaced<T>, namespace: &str, name: &str, value: Option<T>) -> Option<T> {
    let by_name = all.entry(namespace.into()).or_default();
    let old = swap_named(by_name, name, value);
    if by_name.is_empty() {
        all.remove(namespace);
    }
    old
}
