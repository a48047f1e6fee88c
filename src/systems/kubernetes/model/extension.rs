//! Makes a [`Pod`] a group's extension: how to get the pod of a group, and what neutral code learns about it.

use super::pod_index::{IndexEdit, PodIndex};
use super::requests::RequestAdjustment;
use super::storage::{MountCount, PodVolumes};
use super::{NODE_NAME, Objects, Pod, Requirements, TermKind, Test, Workload};
use crate::engine::cluster::Cluster;
use crate::model::{GroupExtension, GroupId, GroupSpec, JobSpec, Lifecycle, Node, Operand, Resources};
use crate::model::{Store, StoreEdit, SystemRule, USUAL_PRIORITY};
use std::rc::Rc;

impl GroupSpec {
    /// Returns the pod of a group that came from a manifest.
    pub fn pod(&self) -> Option<&Pod> {
        self.extension()
    }

    /// Makes the pod the group's extension.
    pub fn set_pod(&mut self, pod: Pod) {
        self.extension = Some(Rc::new(pod));
    }
}

impl JobSpec {
    /// Returns the pod of a job that came from a manifest. Such a job has one group.
    pub fn pod(&self) -> Option<&Pod> {
        self.groups.first()?.pod()
    }
}

impl Cluster {
    /// Returns whether any selector tells the pods of one workload apart by their numbers. If none does, all the pods
    /// of a version are alike.
    pub fn selects_pods_by_number(&self) -> bool {
        selects_by_number(self.store())
    }
}

fn selects_by_number(store: &Store) -> bool {
    store.get().is_some_and(PodIndex::selects_by_number) || store.get().is_some_and(Objects::selects_by_number)
}

impl GroupExtension for Pod {
    fn lifecycle(&self) -> Lifecycle {
        let has_required_affinity = self.terms.iter().any(|term| term.kind == TermKind::Required);
        let has_hard_spread = self.spreads.iter().any(|rule| rule.hard);
        Lifecycle {
            // A ReplicaSet or a ControllerRevision is named after the hash of its template.
            versions_by_template: true,
            // A Job may have more completions to make than it runs side by side.
            evaluates_on_finish: true,
            // `kubectl drain` lists the node's pods only once. A pod that tolerates the cordon can come later.
            ignores_earlier_drain: true,
            waits_for_other_allocs: has_required_affinity || has_hard_spread,
            // `kubectl apply` leaves the count alone if neither this manifest nor the one before it has `replicas`.
            keeps_live_count: self.omits_replicas,
            mounts_volumes: self.volumes.is_some(),
            recreated_on_resubmit: self.workload == Workload::Bare,
            has_progress_deadline: self.has_progress_deadline,
        }
    }

    /// A pod's priority is 0 by default, and may be negative.
    fn signed_priority(&self) -> Option<i64> {
        Some(i64::from(self.priority) + i64::from(USUAL_PRIORITY))
    }

    /// An imported static pod has a node affinity that names just one node.
    fn only_node(&self) -> Option<&str> {
        let [term] = &self.required_nodes[..] else { return None };
        term.0.iter().find_map(|requirement| match &requirement.test {
            Test::In(names) if requirement.key == NODE_NAME && names.len() == 1 => Some(names[0].as_str()),
            _ => None,
        })
    }

    fn scale_target(&self) -> Option<&str> {
        self.scale_target.as_deref()
    }

    fn rules(&self) -> Vec<SystemRule> {
        self.untranslated.iter().map(|rule| rule.system_rule()).collect()
    }

    fn topology_keys(&self) -> Vec<&Operand> {
        let spread_keys = self.spreads.iter().map(|rule| &rule.key);
        let required_terms = self.terms.iter().filter(|term| term.kind == TermKind::Required);
        spread_keys.chain(required_terms.map(|term| &term.key)).collect()
    }

    fn matching_cost(&self, node: &Node) -> u64 {
        let preferred = self.preferred_nodes.iter().map(|(_, term)| term);
        let terms = self.required_nodes.iter().chain(preferred).chain([&self.node_selector]);
        let label_values: usize = terms.map(Requirements::size).sum();
        let taint_pairs = self.tolerations.len() as u64 * node.taints.len() as u64;
        label_values as u64 + taint_pairs
    }

    fn allocs_differ(&self, cluster_store: &Store) -> bool {
        let has_own_disks = |volumes: &Rc<PodVolumes>| volumes.differ_between_pods(cluster_store.get());
        self.volumes.as_ref().is_some_and(has_own_disks)
            || (self.numbering.is_some() && selects_by_number(cluster_store))
    }

    /// A pod keeps what admission gave it, and goes on counting toward quotas as it did.
    fn survives_update_to(&self, spec: &GroupSpec) -> bool {
        let differs = |new: &Self| self.containers != new.containers || self.admission.traits != new.admission.traits;
        self.admission.is_altered || spec.pod().is_some_and(differs)
    }

    fn index_edit(&self, group: GroupId) -> Option<StoreEdit> {
        Some(StoreEdit::new::<PodIndex>(IndexEdit::add(group, self)))
    }

    fn count_start(&self, ask: Resources, node_store: &mut Store) {
        RequestAdjustment::of(self, ask).add_to(node_store);
        if let Some(volumes) = &self.volumes {
            node_store.edit::<MountCount>(volumes.count() as i64);
        }
    }

    fn count_stop(&self, ask: Resources, node_store: &mut Store) {
        RequestAdjustment::of(self, ask).negated().add_to(node_store);
        if let Some(volumes) = &self.volumes {
            node_store.edit::<MountCount>(-(volumes.count() as i64));
        }
    }
}
