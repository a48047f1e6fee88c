//! Scorers that users write, as formulas or in Rust, across all the policies that a scenario uses.

use super::{Prepared, Script};
use crate::catalog::Policy;
use crate::engine::pipeline::{Named, Scorer};
use crate::model::Node;
use crate::problem::Problem;
use crate::scenario::Action;

/// Gives a problem the place of the starting policy, or of the one that a step changes to.
fn in_policy(problem: Problem, step: Option<usize>) -> Problem {
    let problem = problem.within("policy");
    step.into_iter()
        .fold(problem, |problem, step| problem.within(step).within("steps"))
}

impl Script {
    /// Adds a scorer written in Rust to the scenario's policy, and to any that a step changes to. It is checked as
    /// the catalog's own are: if a policy cannot use it, every run of the script gives that error.
    #[must_use]
    pub fn with_scorer(mut self, name: &str, help: &str, scorer: impl Scorer + 'static, weight: f64) -> Self {
        let scorer = Named::new(name, help, Box::new(scorer) as Box<dyn Scorer>, weight);
        let later = self
            .steps
            .iter_mut()
            .enumerate()
            .filter_map(|(at, (_, prepared))| match prepared {
                Prepared::Policy(policy) => Some((Some(at), &mut **policy)),
                _ => None,
            });
        for (step, policy) in std::iter::once((None, &mut self.policy)).chain(later) {
            match policy.with_scorer(scorer.clone()) {
                Ok(extended) => {
                    let new = extended
                        .warnings
                        .iter()
                        .filter(|warning| !policy.warnings.contains(warning));
                    self.warnings.extend(new.map(|warning| in_policy(warning.clone(), step)));
                    *policy = extended;
                }
                Err(problem) => _ = self.refusal.get_or_insert(in_policy(problem, step)),
            }
        }
        self
    }

    /// Warns of each label that a formula names and that no node has at any step.
    pub(super) fn unknown_labels(&self) -> Vec<Problem> {
        let mut nodes: Vec<&Node> = self.nodes.iter().map(|(node, _)| &**node).collect();
        let mut relabelled = Vec::new();
        let mut policies: Vec<(Option<usize>, &Policy)> = vec![(None, &self.policy)];
        for (_, prepared) in &self.start {
            nodes.extend(prepared.nodes());
        }
        for (at, (step, prepared)) in self.steps.iter().enumerate() {
            nodes.extend(prepared.nodes());
            match (&step.action, prepared) {
                (Action::Relabel(relabel), _) => relabelled.extend(relabel.labels.keys().map(String::as_str)),
                (_, Prepared::Policy(policy)) => policies.push((Some(at), policy)),
                _ => {}
            }
        }
        let mut warnings = Vec::new();
        for (step, policy) in policies {
            warnings.extend(
                policy
                    .unknown_labels(&nodes, &relabelled)
                    .into_iter()
                    .map(|it| in_policy(it, step)),
            );
        }
        warnings
    }
}
