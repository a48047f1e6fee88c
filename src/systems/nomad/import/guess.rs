//! Rebuilds a job from its allocations, for an export that lacks the job itself.

use super::allocation::Allocation;
use super::jobs::LiveJob;
use super::json::{either, number};
use super::nodes::LiveNode;
use crate::sorting::CollectSorted;
use serde_json::{Value, json};
use std::collections::BTreeSet;

impl LiveJob<'_> {
    /// Returns a job in the API's JSON that accounts for the allocations, and has no rule that they do not show.
    /// Returns `None` if nothing runs, or if the size of some group is unknown.
    pub fn guess(&self) -> Option<Value> {
        let job_type = self.allocations.first()?.job_type.as_str();
        let names: BTreeSet<&String> = self
            .running_allocations()
            .map(|allocation| &allocation.group)
            .collect_sorted();
        if names.is_empty() {
            return None;
        }
        let groups: Option<Vec<Value>> = names.into_iter().map(|name| self.guess_group(name, job_type)).collect();
        Some(json!({
            "ID": self.key.id,
            "Type": job_type,
            "Priority": self.record()["Priority"],
            "Datacenters": self.record()["Datacenters"],
            "NodePool": self.guess_pool(),
            "TaskGroups": groups?,
        }))
    }

    /// Returns whatever record of the job the export has. The job in full is here only if it could not be read.
    fn record(&self) -> &Value {
        either(self.listed, self.full)
    }

    fn guess_pool(&self) -> &str {
        if let Some(pool) = self.record()["NodePool"].as_str() {
            return pool;
        }
        let nodes = self
            .running_allocations()
            .filter_map(|allocation| self.nodes.with_id(&allocation.node_id));
        let pools: BTreeSet<&str> = nodes.map(LiveNode::pool).collect_sorted();
        match pools.first() {
            Some(only) if pools.len() == 1 => only,
            _ => "all",
        }
    }

    fn guess_group(&self, name: &str, job_type: &str) -> Option<Value> {
        let members: Vec<&Allocation> = self
            .allocations
            .iter()
            .copied()
            .filter(|allocation| allocation.group == name)
            .collect();
        let newest_with_size = members
            .iter()
            .filter(|member| member.size.is_some())
            .max_by_key(|member| (member.is_running(), member.version))?;
        let mut group: Value = serde_json::from_str(&newest_with_size.size.as_ref()?.group_json).ok()?;

        let queued = number(&self.record()["JobSummary"]["Summary"][name]["Queued"]);
        if !job_type.starts_with("sys") {
            let canaries = members.iter().filter(|member| member.canary && member.is_running()).count();
            group["Count"] = json!(queued.saturating_add(count_indexes_in_use(&members, job_type)));
            group["Update"] = json!((canaries > 0).then(|| json!({"Canary": canaries})));
        } else if queued == 0
            && let Some(constraint) = self.constraint_to_nodes_of(&members)
        {
            group["Constraints"] = json!([constraint]);
        }
        Some(group)
    }

    /// A job for every node that is missing from some must have a rule against them. Returns a rule with that effect.
    fn constraint_to_nodes_of(&self, members: &[&Allocation]) -> Option<Value> {
        let names: BTreeSet<&str> = members
            .iter()
            .filter_map(|member| self.nodes.name_of(&member.node_id))
            .collect_sorted();
        if names.is_empty() || self.nodes.are_all_among(&names) {
            return None;
        }
        let list = Vec::from_iter(names).join(",");
        Some(json!({"LTarget": "${node.unique.name}", "Operand": "set_contains_any", "RTarget": list}))
    }
}

/// Batch work keeps its index when it has ended. A canary has only borrowed one.
fn count_indexes_in_use(members: &[&Allocation], job_type: &str) -> u64 {
    let holders = members
        .iter()
        .filter(|member| !member.canary && (member.is_running() || job_type == "batch"));
    let indexes: BTreeSet<u32> = holders.map(|member| member.index).collect_sorted();
    indexes.len() as u64
}
