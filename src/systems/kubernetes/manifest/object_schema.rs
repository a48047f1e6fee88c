//! The fields of workloads, nodes and other objects that affect placement. Those of a pod are in `pod_schema`.
//!
//! As there, whatever has no field here is not read, and so is never written to a share link.

use super::own_schema::OwnFields;
use super::pod_schema::{Amounts, PreemptionPolicy, ReplacementPolicy, Selector, Template, fields};
use super::storage_schema::{ClaimTemplateFields, RetentionPolicy};
use crate::model::Labels;
use crate::systems::kubernetes::model::Share;

fields! {
    /// The `spec` of any kind that makes pods. It has the fields of all those kinds.
    WorkloadSpec {
        replicas: Option<u32>,
        parallelism: Option<u32>,
        completions: Option<u32>,
        completion_mode: Option<String>,
        backoff_limit: Option<u32>,
        backoff_limit_per_index: Option<u32>,
        active_deadline_seconds: Option<u32>,
        pod_failure_policy: FailurePolicy,
        pod_replacement_policy: Option<ReplacementPolicy>,
        suspend: Option<bool>,
        paused: Option<bool>,
        min_ready_seconds: Option<u32>,
        pod_management_policy: Option<String>,
        ordinals: Ordinals,
        selector: Option<Selector>,
        strategy: StrategySpec,
        update_strategy: StrategySpec,
        volume_claim_templates: Vec<ClaimTemplateFields>,
        persistent_volume_claim_retention_policy: RetentionPolicy,
        template: Option<Template>,
        /// What its kind spells in a way of its own. It is read and written apart from the rest.
        #[serde(skip)]
        own: Option<Box<OwnFields>>,
    }
    Ordinals {
        start: Option<u32>,
    }
    FailurePolicy {
        rules: Vec<FailureRule>,
    }
    FailureRule {
        action: String,
        on_pod_conditions: Vec<PodCondition>,
    }
    PodCondition {
        #[serde(rename = "type")]
        kind: String,
    }
    #[serde(deny_unknown_fields)]
    StrategySpec {
        #[serde(rename = "type")]
        kind: Option<String>,
        rolling_update: RollingUpdate,
    }
    #[serde(deny_unknown_fields)]
    RollingUpdate {
        max_surge: Option<Share>,
        max_unavailable: Option<Share>,
        partition: Option<u32>,
    }
    PriorityClass {
        value: i32,
        global_default: Option<bool>,
        preemption_policy: Option<PreemptionPolicy>,
    }
    #[serde(deny_unknown_fields)]
    BudgetSpec {
        min_available: Option<Share>,
        max_unavailable: Option<Share>,
        selector: Option<Selector>,
        unhealthy_pod_eviction_policy: Option<String>,
    }
    ServiceSpec {
        selector: Labels,
    }
    /// A whole Node, since both its `spec` and its `status` matter.
    NodeFields {
        spec: NodeSpec,
        status: NodeStatus,
    }
    NodeSpec {
        unschedulable: Option<bool>,
        taints: Vec<NodeTaint>,
    }
    NodeTaint {
        key: String,
        value: Option<String>,
        effect: String,
    }
    NodeStatus {
        allocatable: Amounts,
        capacity: Amounts,
        conditions: Vec<Condition>,
        images: Vec<NodeImage>,
    }
    NodeImage {
        /// A name may be private, so only its alias is ever written.
        #[serde(skip_serializing)]
        names: Vec<String>,
        #[serde(rename = "names", skip_deserializing)]
        aliases: Vec<String>,
        size_bytes: Option<u64>,
    }
    Condition {
        #[serde(rename = "type")]
        kind: String,
        status: String,
    }
}

impl WorkloadSpec {
    /// Returns whether a Job replaces a pod only once it is gone. That is the default with a `podFailurePolicy`.
    pub fn waits_for_terminating_pods(&self) -> bool {
        match self.pod_replacement_policy {
            Some(policy) => policy == ReplacementPolicy::Failed,
            None => !self.pod_failure_policy.rules.is_empty(),
        }
    }
}
