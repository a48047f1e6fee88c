//! A policy, built and ready to run. A preset and a user's own are the same thing.

use crate::cluster::Cluster;
use crate::domain::{JobSpec, Millis, Node};
use crate::place::{Feed, Ledger, Pipeline, Rule};
use crate::problem::Problem;
use crate::record::Words;
use crate::rollout::{Controller, World};
use std::collections::BTreeSet;

#[derive(Clone)]
pub struct Policy {
    /// Its preset and options, in a few words.
    pub summary: String,
    pub words: Words,
    pub pipeline: Pipeline,
    pub controller: Box<dyn Controller>,
    pub feed: Box<dyn Feed>,
    pub warnings: Vec<Problem>,
    pub(super) honours: BTreeSet<Rule>,
}

impl Policy {
    /// The controller, and the world as it is to see it.
    pub fn planner<'a>(
        &'a mut self,
        cluster: &'a Cluster,
        ledger: &'a Ledger,
        now: Millis,
    ) -> (&'a mut dyn Controller, World<'a>) {
        let Self { pipeline, controller, feed, words, .. } = self;
        (&mut **controller, World { cluster, judge: &mut pipeline.judge, ledger, feed: &**feed, words, now })
    }

    /// A warning for each of the job's rules that no part of this policy reads.
    pub fn unhonoured(&self, job: &JobSpec) -> impl Iterator<Item = Problem> + use<> {
        self.ignored(Rule::of_job(job), job.name.clone())
    }

    pub fn unhonoured_nodes<'a, I: Iterator<Item = &'a Node>>(&self, nodes: I) -> std::vec::IntoIter<Problem> {
        self.ignored(nodes.flat_map(Rule::of_node), "the nodes".into())
    }

    pub fn unhonoured_budgets(&self) -> std::vec::IntoIter<Problem> {
        self.ignored([Rule::Budgets], "the manifests".into())
    }

    fn ignored(&self, rules: impl IntoIterator<Item = Rule>, owner: String) -> std::vec::IntoIter<Problem> {
        let ignored: BTreeSet<Rule> = rules.into_iter().filter(|rule| !self.honours.contains(rule)).collect();
        let warn =
            |rule: Rule| Problem::new(format!("the policy {} ignores the {} of {owner}", self.summary, rule.words()));
        ignored.into_iter().map(warn).collect::<Vec<_>>().into_iter()
    }
}
