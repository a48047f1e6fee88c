//! Finds groups of pods by their labels, so that no placement has to look at them all.
//!
//! The index lives in the cluster's store, and the cluster adds each group as it is submitted. A group stays listed
//! under everything that any of its versions has had. So an answer is only a list of candidates, which the caller
//! checks.

use super::{Numbering, Peers, Pod, Requirements};
use crate::engine::cluster::Cluster;
use crate::model::{GroupId, Labels, StoredState};
use crate::sorting::CollectSorted;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Debug, Default)]
pub struct PodIndex {
    /// Every group that has had a pod.
    all: BTreeSet<GroupId>,
    by_pod_label: GroupsByLabel,
    /// The groups with an affinity term that matches only pods with that label.
    by_term_label: GroupsByLabel,
    /// The groups with an affinity term that requires no one label, and so may match any pod.
    with_open_terms: BTreeSet<GroupId>,
    /// The groups with a selector that tests a label which differs from pod to pod.
    selecting_by_number: BTreeSet<GroupId>,
}

impl Cluster {
    pub fn pod_index(&self) -> &PodIndex {
        const EMPTY: &PodIndex = &PodIndex {
            all: BTreeSet::new(),
            by_pod_label: GroupsByLabel(BTreeMap::new()),
            by_term_label: GroupsByLabel(BTreeMap::new()),
            with_open_terms: BTreeSet::new(),
            selecting_by_number: BTreeSet::new(),
        };
        self.store().get().unwrap_or(EMPTY)
    }
}

impl PodIndex {
    /// Returns the groups whose pods may meet the requirements.
    pub fn groups_matching(&self, requirements: &Requirements) -> BTreeSet<GroupId> {
        // A pod has to meet every requirement, so the one with the fewest groups gives the shortest list.
        let sets_of_each = indexed_requirements(requirements)
            .map(|(key, values)| values.iter().filter_map(|value| self.by_pod_label.get(key, value)));
        match sets_of_each.min_by_key(|sets| sets.clone().map(BTreeSet::len).sum::<usize>()) {
            Some(sets) => sets.flatten().copied().collect_sorted(),
            None => self.all.clone(),
        }
    }

    /// Returns the groups that may have an affinity term about a pod with these labels.
    pub fn groups_with_terms_about(&self, labels: &Labels) -> BTreeSet<GroupId> {
        let sets = labels.iter().filter_map(|(key, value)| self.by_term_label.get(key, value));
        sets.chain([&self.with_open_terms]).flatten().copied().collect_sorted()
    }

    pub(super) fn selects_by_number(&self) -> bool {
        !self.selecting_by_number.is_empty()
    }

    /// Puts the group in one list, and returns whether it was new there.
    fn insert(&mut self, list: &List, group: GroupId) -> bool {
        match list {
            List::All => self.all.insert(group),
            List::PodLabel { key, value } => self.by_pod_label.insert(key, value, group),
            List::TermLabel { key, value } => self.by_term_label.insert(key, value, group),
            List::OpenTerms => self.with_open_terms.insert(group),
            List::SelectingByNumber => self.selecting_by_number.insert(group),
        }
    }

    /// Takes the group out of one list, and returns whether it was there.
    fn remove(&mut self, list: &List, group: GroupId) -> bool {
        match list {
            List::All => self.all.remove(&group),
            List::PodLabel { key, value } => self.by_pod_label.remove(key, value, group),
            List::TermLabel { key, value } => self.by_term_label.remove(key, value, group),
            List::OpenTerms => self.with_open_terms.remove(&group),
            List::SelectingByNumber => self.selecting_by_number.remove(&group),
        }
    }
}

impl StoredState for PodIndex {
    type Edit = IndexEdit;

    fn apply(&mut self, edit: IndexEdit) -> IndexEdit {
        let IndexEdit { group, mut lists, adds } = edit;
        // Only the lists that really change are kept, so the reverse edit leaves an earlier version's listings alone.
        lists.retain(|list| if adds { self.insert(list, group) } else { self.remove(list, group) });
        IndexEdit { group, lists, adds: !adds }
    }

    fn is_empty(&self) -> bool {
        self.all.is_empty()
    }
}

/// An edit that adds a group to some of the index's lists, or takes it out of them.
#[derive(Clone, Debug)]
pub struct IndexEdit {
    group: GroupId,
    lists: Vec<List>,
    adds: bool,
}

/// The name of one set of groups in the index.
#[derive(Clone, Debug)]
enum List {
    All,
    PodLabel { key: String, value: String },
    TermLabel { key: String, value: String },
    OpenTerms,
    SelectingByNumber,
}

impl IndexEdit {
    /// Returns the edit that lists the group under everything that its pod has.
    pub(super) fn add(group: GroupId, pod: &Pod) -> Self {
        let mut lists = vec![List::All];
        for (key, value) in &pod.labels {
            lists.push(List::PodLabel { key: key.clone(), value: value.clone() });
        }
        for term in &pod.terms {
            let Peers::Labelled(selector) = &term.peers else { continue };
            // A matching pod meets every requirement, so it is enough to list the term under one of them.
            let Some((key, values)) = indexed_requirements(&selector.labels).next() else {
                lists.push(List::OpenTerms);
                continue;
            };
            for value in values {
                lists.push(List::TermLabel { key: key.clone(), value: value.clone() });
            }
        }
        let term_peers = pod.terms.iter().map(|term| &term.peers);
        let spread_peers = pod.spreads.iter().map(|rule| &rule.peers);
        if term_peers.chain(spread_peers).any(tests_pod_number) {
            lists.push(List::SelectingByNumber);
        }
        Self { group, lists, adds: true }
    }
}

fn tests_pod_number(peers: &Peers) -> bool {
    let Peers::Labelled(selector) = peers else { return false };
    let mut keys = selector.labels.keys().chain(&selector.same).chain(&selector.different);
    keys.any(|key| Numbering::has_key(key))
}

/// Returns the key and values of each requirement that the index can look up. It has no labels that number pods.
fn indexed_requirements(requirements: &Requirements) -> impl Iterator<Item = (&String, &[String])> {
    requirements.required_values().filter(|(key, _)| !Numbering::has_key(key))
}

/// Sets of groups, by a label's key and then its value. No set is empty.
#[derive(Clone, Debug, Default)]
struct GroupsByLabel(BTreeMap<String, BTreeMap<String, BTreeSet<GroupId>>>);

impl GroupsByLabel {
    fn get(&self, key: &str, value: &str) -> Option<&BTreeSet<GroupId>> {
        self.0.get(key)?.get(value)
    }

    fn insert(&mut self, key: &str, value: &str, group: GroupId) -> bool {
        let by_value = self.0.entry(key.into()).or_default();
        by_value.entry(value.into()).or_default().insert(group)
    }

    fn remove(&mut self, key: &str, value: &str, group: GroupId) -> bool {
        let Some(by_value) = self.0.get_mut(key) else { return false };
        let Some(groups) = by_value.get_mut(value) else { return false };
        let was_listed = groups.remove(&group);
        if groups.is_empty() {
            by_value.remove(value);
        }
        if by_value.is_empty() {
            self.0.remove(key);
        }
        was_listed
    }
}
