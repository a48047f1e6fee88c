//! The `expect` step, and the counts that it goes by.

use super::Sim;
use crate::engine::cluster::NodeState;
use crate::model::{GroupId, JobId};
use crate::problem::Problem;
use crate::record::Verdict;
use crate::scenario::Expect;
use std::collections::BTreeMap;

impl Sim {
    fn jobs_named(&self, name: Option<&str>) -> Result<Vec<JobId>, Problem> {
        name.map_or_else(|| Ok(self.cluster.job_ids().collect()), |name| self.family(name))
    }

    /// The running allocations on each node: of one job or all, and of one version or all.
    pub fn per_node(&self, job: Option<&str>, version: Option<u32>) -> Result<Vec<u32>, Problem> {
        let mut per_node = vec![0; self.cluster.node_ids().len()];
        let allocs = self
            .jobs_named(job)?
            .into_iter()
            .flat_map(|job| self.cluster.allocs_of(job));
        for alloc in allocs.map(|id| self.cluster.alloc(id)) {
            per_node[alloc.node.index()] += u32::from(version.is_none_or(|version| version == alloc.version));
        }
        Ok(per_node)
    }

    /// Adds up the counts of the nodes that are `included`, by their value of a label.
    pub fn per_value(
        &self,
        per_node: &[u32],
        label: &str,
        included: fn(&NodeState) -> bool,
    ) -> Result<Vec<u32>, Problem> {
        let nodes = || self.cluster.node_ids().map(|id| self.cluster.node(id)).zip(per_node);
        if !per_node.is_empty() && nodes().all(|(state, _)| state.node.label(label).is_none()) {
            return Err(Problem::new(format!("no node has the label `{label}`")));
        }
        let mut bins: BTreeMap<&str, u32> = BTreeMap::new();
        for (state, count) in nodes().filter(|(state, _)| included(state)) {
            state
                .node
                .label(label)
                .into_iter()
                .for_each(|bin| *bins.entry(bin).or_default() += count);
        }
        Ok(bins.into_values().collect())
    }

    /// The groups of one job, or of all, that have work pending.
    pub fn pending_groups(&self, job: Option<&str>) -> Result<Vec<GroupId>, Problem> {
        let groups = self
            .jobs_named(job)?
            .into_iter()
            .flat_map(|job| self.cluster.groups_of(job));
        Ok(groups
            .copied()
            .filter(|group| self.cluster.group(*group).pending > 0)
            .collect())
    }

    /// The running allocations on each node that an expectation counts.
    pub fn counted(&self, expect: &Expect) -> Result<Vec<u32>, Problem> {
        let job = expect.job.as_deref();
        let mut per_node = self
            .per_node(job, expect.version)
            .map_err(|problem| problem.within("job"))?;
        if let Some(name) = &expect.node {
            let only = self.known_node(name).map_err(|problem| problem.within("node"))?;
            self.cluster
                .node_ids()
                .filter(|node| *node != only)
                .for_each(|node| per_node[node.index()] = 0);
        }
        Ok(per_node)
    }

    pub(super) fn judge(&self, expect: &Expect) -> Result<Verdict, Problem> {
        let (cluster, job) = (&self.cluster, expect.job.as_deref());
        let per_node = self.counted(expect)?;
        let pending: u32 = self
            .pending_groups(job)?
            .into_iter()
            .map(|group| cluster.group(group).pending)
            .sum();

        // Each clause: its key, whether it holds, what it wants and what was found.
        let mut clauses = Vec::new();
        for (key, wanted, found) in
            [("running", expect.running, per_node.iter().sum()), ("pending", expect.pending, pending)]
        {
            clauses.extend(wanted.map(|it| (key, found == it, format!("{it} {key}"), format!("found {found}"))));
        }
        if let Some(most) = expect.max_per_node {
            let fullest = cluster
                .node_ids()
                .min_by_key(|node| std::cmp::Reverse(per_node[node.index()]));
            let (name, found) = fullest.map_or(("", 0), |node| (cluster.name(node), per_node[node.index()]));
            clauses.push((
                "max_per_node",
                found <= most,
                format!("at most {most} on a node"),
                format!("{name} has {found}"),
            ));
        }
        if let Some(most) = expect.max_skew {
            let (over, in_service) = (expect.over.as_deref(), |state: &NodeState| state.status.keeps_work());
            let bins = match over {
                Some(label) => self
                    .per_value(&per_node, label, in_service)
                    .map_err(|problem| problem.within("over"))?,
                None => cluster
                    .node_ids()
                    .filter(|id| in_service(cluster.node(*id)))
                    .map(|id| per_node[id.index()])
                    .collect(),
            };
            let skew = bins
                .iter()
                .max()
                .zip(bins.iter().min())
                .map_or(0, |(most, fewest)| most - fewest);
            let wanted = format!("a skew of at most {most} over {}", over.unwrap_or("nodes"));
            clauses.push(("max_skew", skew <= most, wanted, format!("it is {skew}")));
        }

        let broken: Vec<String> = clauses
            .iter()
            .filter(|(_, held, ..)| !held)
            .map(|(key, ..)| key.to_string())
            .collect();
        let words = |(_, held, wanted, found)| if held { wanted } else { format!("{wanted}, but {found}") };
        let findings: Vec<String> = clauses.into_iter().map(words).collect();
        let version = expect.version.map_or(String::new(), |version| format!(" v{version}"));
        let node = expect.node.as_ref().map_or(String::new(), |node| format!(" on {node}"));
        let lead = match expect.in_runs {
            _ if broken.is_empty() => "As expected of",
            Some(share) if share.0 < 1.0 => "Missed in this run: expected of",
            _ => "Broken: expected of",
        };
        let text = format!("{lead} {}{version}{node}: {}.", job.unwrap_or("all jobs"), findings.join("; "));
        Ok(Verdict { held: broken.is_empty(), text, broken })
    }
}
