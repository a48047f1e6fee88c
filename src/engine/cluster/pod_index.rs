//! Finds pods by their labels, so that no placement has to walk them all.

use crate::model::{AllocId, GroupId, GroupSpec, Labels};
use crate::systems::kubernetes::model::{Budget, Numbering, Object, Peers, Requirements};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// An allocation of this version has started or stopped.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub alloc: AllocId,
    pub version: u32,
    pub started: bool,
}

/// Groups by a label's key and value.
#[derive(Clone, Debug, Default)]
struct ByLabel(BTreeMap<String, BTreeMap<String, BTreeSet<GroupId>>>);

impl ByLabel {
    fn insert(&mut self, key: &str, value: &str, group: GroupId) {
        self.0
            .entry(key.into())
            .or_default()
            .entry(value.into())
            .or_default()
            .insert(group);
    }

    fn get(&self, key: &str, value: &str) -> Option<&BTreeSet<GroupId>> {
        self.0.get(key)?.get(value)
    }
}

/// A group stays listed under all that any of its versions has had, so every answer is a shortlist to check.
#[derive(Clone, Debug, Default)]
pub struct PodIndex {
    labelled: BTreeSet<GroupId>,
    wearers: ByLabel,
    /// Groups with a term that matches only pods with the label.
    watchers: ByLabel,
    /// Groups with a term that names no one label.
    watching_all: BTreeSet<GroupId>,
    /// The selectors of Services, by namespace and name.
    services: BTreeMap<String, BTreeMap<String, Labels>>,
    budgets: BTreeMap<String, BTreeMap<String, Rc<Budget>>>,
    namespaces: BTreeMap<String, Labels>,
    edition: u64,
    selects_by_number: bool,
}

/// The requirements that name their values, but for labels that differ from pod to pod, which are not listed here.
fn anchors(labels: &Requirements) -> impl Iterator<Item = (&String, &[String])> {
    labels.anchors().filter(|(key, _)| !Numbering::has_key(key))
}

impl PodIndex {
    pub(super) fn enrol(&mut self, group: GroupId, spec: &GroupSpec) {
        let Some(pod) = &spec.pod else { return };
        self.labelled.insert(group);
        pod.labels
            .iter()
            .for_each(|(key, value)| self.wearers.insert(key, value, group));
        for peers in pod
            .terms
            .iter()
            .map(|term| &term.peers)
            .chain(pod.spreads.iter().map(|rule| &rule.peers))
        {
            if let Peers::Labelled(selector) = peers {
                self.note_keys(selector.labels.keys().chain(&selector.same).chain(&selector.different));
            }
        }
        for term in &pod.terms {
            let Peers::Labelled(selector) = &term.peers else { continue };
            match anchors(&selector.labels).next() {
                Some((key, values)) => values.iter().for_each(|value| self.watchers.insert(key, value, group)),
                None => _ = self.watching_all.insert(group),
            }
        }
    }

    fn note_keys<'a>(&mut self, mut keys: impl Iterator<Item = &'a String>) {
        self.selects_by_number |= keys.any(|key| Numbering::has_key(key));
    }

    /// Whether any selector tells the pods of one workload apart by their numbers. If none does, they are all alike.
    pub fn selects_by_number(&self) -> bool {
        self.selects_by_number
    }

    pub(super) fn put(&mut self, object: Object) {
        self.edition += 1;
        match object {
            Object::Service { namespace, name, selector } => {
                self.note_keys(selector.keys());
                self.services.entry(namespace).or_default().insert(name, selector);
            }
            Object::Budget(budget) => {
                self.note_keys(budget.selector.iter().flat_map(Requirements::keys));
                self.budgets
                    .entry(budget.namespace.clone())
                    .or_default()
                    .insert(budget.name.clone(), budget.into());
            }
            Object::Namespace { name, labels } => _ = self.namespaces.insert(name, labels),
        }
    }

    /// The groups that may have pods with these labels.
    pub fn wearing(&self, labels: &Requirements) -> BTreeSet<GroupId> {
        let lists = anchors(labels).map(|(key, values)| values.iter().filter_map(|value| self.wearers.get(key, value)));
        match lists.min_by_key(|sets| sets.clone().map(BTreeSet::len).sum::<usize>()) {
            Some(sets) => sets.flatten().copied().collect(),
            None => self.labelled.clone(),
        }
    }

    /// The groups that may have a term about a pod with these labels.
    pub fn watching(&self, labels: &Labels) -> BTreeSet<GroupId> {
        let sets = labels.iter().filter_map(|(key, value)| self.watchers.get(key, value));
        sets.chain([&self.watching_all]).flatten().copied().collect()
    }

    pub fn service_selectors(&self, namespace: &str) -> impl Iterator<Item = &Labels> {
        self.services.get(namespace).into_iter().flat_map(BTreeMap::values)
    }

    pub fn budgets(&self, namespace: &str) -> impl Iterator<Item = &Rc<Budget>> {
        self.budgets.get(namespace).into_iter().flat_map(BTreeMap::values)
    }

    pub fn has_budgets(&self) -> bool {
        !self.budgets.is_empty()
    }

    pub fn namespace_label<'a>(&'a self, namespace: &'a str, key: &str) -> Option<&'a str> {
        if key == "kubernetes.io/metadata.name" {
            return Some(namespace);
        }
        self.namespaces.get(namespace)?.get(key).map(String::as_str)
    }

    /// Rises with each Service, budget or namespace.
    pub fn edition(&self) -> u64 {
        self.edition
    }
}
