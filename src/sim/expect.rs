//! The `expect` step.

use super::Sim;
use crate::problem::Problem;
use crate::record::Verdict;
use crate::scenario::Expect;
use std::collections::BTreeMap;

impl Sim {
    pub(super) fn judge(&self, expect: &Expect) -> Result<Verdict, Problem> {
        let cluster = &self.cluster;
        let jobs = match &expect.job {
            Some(name) => self.family(name).map_err(|problem| problem.within("job"))?,
            None => cluster.job_ids().collect(),
        };
        let mut per_node = vec![0u32; cluster.node_ids().len()];
        let mut pending = 0;
        for group in jobs.iter().flat_map(|job| cluster.groups_of(*job)).map(|group| cluster.group(*group)) {
            pending += group.pending;
            group.running().for_each(|id| per_node[cluster.alloc(id).node.index()] += 1);
        }

        let mut findings = Vec::new();
        for (wanted, found, word) in
            [(expect.running, per_node.iter().sum(), "running"), (expect.pending, pending, "pending")]
        {
            findings
                .extend(wanted.map(|wanted| (found == wanted, format!("{wanted} {word}"), format!("found {found}"))));
        }
        if let Some(most) = expect.max_per_node {
            let fullest = cluster.node_ids().min_by_key(|node| std::cmp::Reverse(per_node[node.index()]));
            let (name, found) = fullest.map_or(("", 0), |node| (cluster.name(node), per_node[node.index()]));
            findings.push((found <= most, format!("at most {most} on a node"), format!("{name} has {found}")));
        }
        if let Some(most) = expect.max_skew {
            let skew = self.skew(&per_node, expect.over.as_deref())?;
            let over = expect.over.as_deref().unwrap_or("nodes");
            findings.push((skew <= most, format!("a skew of at most {most} over {over}"), format!("it is {skew}")));
        }

        let held = findings.iter().all(|(held, ..)| *held);
        let words = |(held, wanted, found)| if held { wanted } else { format!("{wanted}, but {found}") };
        let findings: Vec<String> = findings.into_iter().map(words).collect();
        let subject = expect.job.as_deref().unwrap_or("all jobs");
        let lead = if held { "As expected of" } else { "Broken: expected of" };
        Ok(Verdict { held, text: format!("{lead} {subject}: {}.", findings.join("; ")) })
    }

    /// Most less fewest, over the nodes that can hold work, or over their values of a label.
    fn skew(&self, per_node: &[u32], over: Option<&str>) -> Result<u32, Problem> {
        let nodes = || self.cluster.node_ids().map(|id| self.cluster.node(id)).zip(per_node);
        if let Some(label) = over.filter(|label| nodes().all(|(state, _)| state.node.label(label).is_none())) {
            return Err(Problem::new(format!("no node has the label `{label}`")).within("over"));
        }
        let mut bins: BTreeMap<&str, u32> = BTreeMap::new();
        for (state, count) in nodes().filter(|(state, _)| state.status.keeps_work()) {
            if let Some(bin) = over.map_or(Some(state.node.name.as_str()), |label| state.node.label(label)) {
                *bins.entry(bin).or_default() += count;
            }
        }
        Ok(bins.values().max().zip(bins.values().min()).map_or(0, |(most, fewest)| most - fewest))
    }
}
