//! A policy that is built and ready to run, and the warnings about jobs and nodes that ask for more than it does.

use super::PolicySpec;
use crate::engine::kernel::Scheduler;
use crate::engine::pipeline::{AnyFilter, AnyScorer, Named, Rule};
use crate::model::{JobSpec, Node, SystemRule};
use crate::policy::Family;
use crate::problem::Problem;
use crate::sorting::CollectSorted;
use std::collections::BTreeSet;

/// A preset with the user's changes, and with all of its plugins built. [`Policy::build`] makes one.
#[derive(Clone)]
pub struct Policy {
    /// Its preset and options, in a few words.
    pub summary: String,
    /// Its plugins, as the kernel takes them.
    pub scheduler: Scheduler,
    /// Whether every autoscaler asks for its maximum.
    pub at_peak: bool,
    /// The warnings about its settings.
    pub warnings: Vec<Problem>,
    /// The rules of jobs and nodes that its plugins act on.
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
    /// Returns whether any plugin acts on the rule. A rule that none acts on must change nothing in the run.
    pub fn honours(&self, rule: Rule) -> bool {
        self.honours.contains(&rule)
    }

    /// Returns a warning for each label that a formula names and that no node has. `later_labels` are the labels
    /// that steps give to nodes later in the run.
    pub fn unknown_labels(&self, nodes: &[&Node], later_labels: &[&str]) -> Vec<Problem> {
        let mut warnings = Vec::new();
        for FormulaLabel { formula, label } in &self.formula_labels {
            if later_labels.contains(&label.as_str()) || nodes.iter().any(|node| node.label(label).is_some()) {
                continue;
            }
            let known: BTreeSet<&str> = nodes
                .iter()
                .flat_map(|node| node.labels.keys())
                .map(String::as_str)
                .collect_sorted();
            let unknown = Problem::unknown("label", label, known).message;
            let message = format!("the formula `{formula}` counts nothing by a label that no node has: {unknown}");
            warnings.push(Problem::new(message).within(formula.as_str()).within(Family::Scorers.key()));
        }
        warnings
    }

    /// Returns a warning for each of the job's rules that this policy does not honour.
    pub fn unhonoured(&self, job: &JobSpec) -> Vec<Problem> {
        self.warn_of_ignored(Rule::of_job(job), &job.name)
    }

    /// Returns a warning for each kind of rule that the nodes have and that this policy does not honour.
    pub fn unhonoured_nodes<'a>(&self, nodes: impl Iterator<Item = &'a Node>) -> Vec<Problem> {
        self.warn_of_ignored(nodes.flat_map(Rule::of_node), "the nodes")
    }

    /// Returns a warning if this policy does not honour taints.
    pub fn unhonoured_taints(&self) -> Vec<Problem> {
        self.warn_of_ignored([Rule::Taints], "the nodes")
    }

    /// Returns a warning for each rule of a system's own objects that this policy does not honour.
    pub fn unhonoured_objects(&self, rules: BTreeSet<SystemRule>) -> Vec<Problem> {
        rules
            .into_iter()
            .flat_map(|rule| self.warn_of_ignored([Rule::System(rule)], rule.source))
            .collect()
    }

    /// `owner` names who has the rules. A rule that is listed several times gives one warning.
    fn warn_of_ignored(&self, rules: impl IntoIterator<Item = Rule>, owner: &str) -> Vec<Problem> {
        let ignored: BTreeSet<Rule> = rules.into_iter().filter(|rule| !self.honours(*rule)).collect_sorted();
        let policy = &self.summary;
        let message = |rule: Rule| match rule {
            // Cores are not dropped as other rules are, so "ignores" would mislead.
            Rule::Cores => format!("the policy {policy} sets no cores aside for {owner}, and counts them as plain CPU"),
            _ => format!("the policy {policy} ignores the {} of {owner}", rule.description()),
        };
        ignored.into_iter().map(|rule| Problem::new(message(rule))).collect()
    }
}
