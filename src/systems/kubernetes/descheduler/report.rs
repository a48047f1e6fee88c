//! What the log says of one plugin's turn. It is one note, however large the cluster.

use crate::engine::cluster::Cluster;
use crate::model::AllocId;
use crate::record::count;
use std::collections::{BTreeMap, BTreeSet};

/// A note gives at most this many reasons for which pods stay.
const MOST_REASONS: usize = 4;

#[derive(Default)]
pub struct Report {
    pub evicted: usize,
    /// What the plugin has seen, as sentences without their full stops.
    findings: Vec<String>,
    /// The pods that it would have taken or counted, by the reason why it could not.
    spared: BTreeMap<String, BTreeSet<AllocId>>,
}

impl Report {
    pub fn add_finding(&mut self, finding: impl Into<String>) {
        self.findings.push(finding.into());
    }

    pub fn spare(&mut self, pod: AllocId, reason: &str) {
        self.spared.entry(reason.into()).or_default().insert(pod);
    }

    /// Adds the finding if the plugin has neither evicted nor spared any pod.
    pub fn add_finding_if_idle(&mut self, finding: impl Into<String>) {
        if self.evicted == 0 && self.spared.is_empty() {
            self.add_finding(finding);
        }
    }

    pub fn into_note(self, cluster: &Cluster, plugin: &str) -> String {
        let evicted = if self.evicted == 0 {
            "nothing".into()
        } else {
            count(self.evicted, "pod")
        };
        let mut note = format!("{plugin} evicts {evicted}.");
        for finding in &self.findings {
            note += &format!(" {finding}.");
        }
        if !self.spared.is_empty() {
            note += &format!(" It cannot evict {}.", self.describe_spared(cluster));
        }
        note
    }

    /// Lists the reasons that hold back the most pods.
    fn describe_spared(mut self, cluster: &Cluster) -> String {
        let mut parts = Vec::new();
        while parts.len() < MOST_REASONS
            && let Some((reason, pods)) = self.spared.iter().rev().max_by_key(|(_, pods)| pods.len())
        {
            let pods: Vec<AllocId> = pods.iter().copied().collect();
            parts.push(format!("{} ({reason})", cluster.alloc_names(&pods)));
            self.spared.remove(&reason.clone());
        }
        let others: usize = self.spared.values().map(BTreeSet::len).sum();
        if others > 0 {
            parts.push(format!("{} for other reasons", count(others, "pod")));
        }
        parts.join("; ")
    }
}
