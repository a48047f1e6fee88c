//! The slot in which a system keeps its own description of a group.
//!
//! The plain fields of a [`GroupSpec`] say what every policy can understand. A reader that knows
//! more puts it in an extension. The system's own plugins get it back by its type. Neutral code never looks inside:
//! it asks the questions of [`GroupExtension`], and the answers hold under every policy.

use super::{GroupId, GroupSpec, Node, Operand, Resources, Store, StoreEdit};
use std::any::Any;
use std::fmt::Debug;

/// A system's own data about a group. Each method's default gives the behaviour of a group with no extension.
pub trait GroupExtension: Any + Debug + DynEq {
    /// Returns how the job behaves when it is submitted, updated, drained or left waiting.
    fn lifecycle(&self) -> Lifecycle {
        Lifecycle::default()
    }

    /// Returns the job's priority, if it needs more range than `JobSpec::priority` has. The scale is the same.
    fn signed_priority(&self) -> Option<i64> {
        None
    }

    /// Returns the name of the one node that the group may run on, if its rules allow only one.
    fn only_node(&self) -> Option<&str> {
        None
    }

    /// Returns the name by which an autoscaler knows the group, if one can scale it.
    fn scale_target(&self) -> Option<&str> {
        None
    }

    /// Returns the rules that the group's plain fields cannot express. A policy that ignores one gives a warning.
    fn rules(&self) -> Vec<SystemRule> {
        Vec::new()
    }

    /// Returns whether the score with which an allocation was placed matters later. The actors are then told of it.
    fn remembers_score(&self) -> bool {
        false
    }

    /// Says why the group's own system would refuse it, now that a step has changed its count or its canaries.
    fn refusal(&self, _group: &GroupSpec) -> Option<String> {
        None
    }

    /// Returns the keys that a node must have for the extension's rules to count it as part of a domain.
    fn topology_keys(&self) -> Vec<&Operand> {
        Vec::new()
    }

    /// Returns the most values that have to be compared to test the extension's rules against the node.
    fn matching_cost(&self, _node: &Node) -> u64 {
        0
    }

    /// Returns whether one allocation of the group may fit where another with a different index did not.
    fn allocs_differ(&self, _cluster_store: &Store) -> bool {
        false
    }

    /// Returns whether an allocation keeps this extension, and its size, when it is updated in place to `spec`.
    fn survives_update_to(&self, _spec: &GroupSpec) -> bool {
        false
    }

    /// Returns the edit that adds the group to the system's index. The cluster asks at each revision of the job.
    fn index_edit(&self, _group: GroupId) -> Option<StoreEdit> {
        None
    }

    /// Updates a node's store because an allocation of the group, which takes `ask`, has started there.
    fn count_start(&self, _ask: Resources, _node_store: &mut Store) {}

    /// Does the exact opposite of [`GroupExtension::count_start`].
    fn count_stop(&self, _ask: Resources, _node_store: &mut Store) {}
}

/// The ways in which a job's life can differ from that of a plain job. All are `false` for a plain job.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lifecycle {
    /// A version stands for a template of the tasks. Only a new template makes a new version, and a template that
    /// was seen before gets its old version number back.
    pub versions_by_template: bool,
    /// The job is evaluated again whenever one of its allocations finishes, since it may have more work to start.
    pub evaluates_on_finish: bool,
    /// A drain leaves an allocation alone if it came to the node after the drain began.
    pub ignores_earlier_drain: bool,
    /// The start of another allocation can make a node fit that did not fit before.
    pub waits_for_other_allocs: bool,
    /// The spec gives no count. If the running spec gave none either, submitting this one keeps the running count.
    pub keeps_live_count: bool,
    /// Nothing replaces a lost allocation, but submitting the job again does, even with no change.
    pub recreated_on_resubmit: bool,
    /// An allocation mounts volumes, so the actors are told when one is placed.
    pub mounts_volumes: bool,
    /// A deployment is reverted at the group's `progress_deadline`, even under a controller that has no such deadlines.
    pub has_progress_deadline: bool,
}

/// A kind of rule that one system defines, and that the policies of other systems may not honour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SystemRule {
    /// Warnings about a system's rules are sorted by this number.
    pub order: u8,
    /// The words that complete "the policy ignores the … of web".
    pub description: &'static str,
    /// What the warning calls the rule's owner when it is an object and not a job, as in "the manifests".
    pub source: &'static str,
}

/// Equality between trait objects. Every type with `PartialEq` has it already.
pub trait DynEq: Any {
    /// Returns whether `other` has the same type and an equal value.
    fn dyn_eq(&self, other: &dyn Any) -> bool;
}

impl<T: Any + PartialEq> DynEq for T {
    fn dyn_eq(&self, other: &dyn Any) -> bool {
        other.downcast_ref::<T>() == Some(self)
    }
}

impl PartialEq for dyn GroupExtension {
    fn eq(&self, other: &Self) -> bool {
        let other: &dyn Any = other;
        <dyn GroupExtension as DynEq>::dyn_eq(self, other)
    }
}
