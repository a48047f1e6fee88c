//! A policy, built and ready to run. A preset and a user's own are the same thing.

use super::PolicySpec;
use crate::engine::kernel::Scheduler;
use crate::engine::pipeline::{AnyFilter, AnyScorer, Named, Rule};
use crate::model::{JobSpec, Node, SystemRule};
use crate::problem::Problem;
use std::collections::BTreeSet;

#[derive(Clone)]
pub struct Policy {
    /// Its preset and options, in a few words.
    pub summary: String,
    /// Its plugins, as the kernel takes them.
    pub scheduler: Scheduler,
    pub warnings: Vec<Problem>,
    pub(super) honours: BTreeSet<Rule>,
    pub(super) formula_labels: Vec<FormulaLabel>,
    /// What it was built from. It is built again from these when a plugin is added.
    pub(super) spec: PolicySpec,
    pub(super) added: AddedPlugins,
}

/// The plugins that a user of the library has added in Rust.
#[derive(Clone, Default)]
pub(super) struct AddedPlugins {
    pub filters: Vec<Named<AnyFilter>>,
    pub scorers: Vec<Named<AnyScorer>>,
}

/// A node label that one of the user's formulas names.
#[derive(Clone)]
pub(super) struct FormulaLabel {
    /// The name of the formula.
    pub formula: String,
    pub label: String,
}

impl Policy {
    /// Whether any part of it reads this rule. One that none reads must change nothing in the run.
    pub fn honours(&self, rule: Rule) -> bool {
        self.honours.contains(&rule)
    }

    /// A warning for each label that a formula names, unless one of the nodes has it or it is among the `others`.
    pub fn unknown_labels(&self, nodes: &[&Node], others: &[&str]) -> Vec<Problem> {
        let exists = |label: &str| others.contains(&label) || nodes.iter().any(|node| node.label(label).is_some());
        let warn = |FormulaLabel { formula: scorer, label }: &FormulaLabel| {
            let known: BTreeSet<&str> = nodes
                .iter()
                .flat_map(|node| node.labels.keys())
                .map(String::as_str)
                .collect();
            let unknown = Problem::unknown("label", label, known).message;
            let message = format!("the formula `{scorer}` counts nothing by a label that no node has: {unknown}");
            Problem::new(message).within(scorer.as_str()).within("scorers")
        };
        self.formula_labels
            .iter()
            .filter(|named| !exists(&named.label))
            .map(warn)
            .collect()
    }

    /// A warning for each of the job's rules that no part of this policy reads.
    pub fn unhonoured(&self, job: &JobSpec) -> impl Iterator<Item = Problem> + use<> {
        self.ignored(Rule::of_job(job), job.name.clone())
    }

    pub fn unhonoured_nodes<'a, I: Iterator<Item = &'a Node>>(&self, nodes: I) -> std::vec::IntoIter<Problem> {
        self.ignored(nodes.flat_map(Rule::of_node), "the nodes".into())
    }

    pub fn unhonoured_objects(&self, rules: BTreeSet<SystemRule>) -> std::vec::IntoIter<Problem> {
        self.ignored(rules.into_iter().map(Rule::System), "the manifests".into())
    }

    fn ignored(&self, rules: impl IntoIterator<Item = Rule>, owner: String) -> std::vec::IntoIter<Problem> {
        let ignored: BTreeSet<Rule> = rules.into_iter().filter(|rule| !self.honours(*rule)).collect();
        let policy = &self.summary;
        let warn = |rule: Rule| match rule {
            Rule::Cores => format!("the policy {policy} sets no cores aside for {owner}, and counts them as plain CPU"),
            rule => format!("the policy {policy} ignores the {} of {owner}", rule.description()),
        };
        ignored
            .into_iter()
            .map(warn)
            .map(Problem::new)
            .collect::<Vec<_>>()
            .into_iter()
    }
}
