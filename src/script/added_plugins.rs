//! Adds a user's own filters and scorers, written in Rust, to every policy of a script.

use super::{Prepared, Script, in_policy};
use crate::catalog::Policy;
use crate::engine::pipeline::{IntoFilter, IntoScorer, Named};
use crate::problem::Problem;

impl Script {
    /// Adds a scorer to the scenario's policy, and to any policy that a step changes to. Explanations show it under
    /// `name`, with the sentence `help`. Its scores are multiplied by `weight`.
    ///
    /// It is checked as the built-in scorers are. If a policy cannot use it, every run of the script gives that error.
    #[must_use]
    pub fn with_scorer<Marker>(self, name: &str, help: &str, scorer: impl IntoScorer<Marker>, weight: f64) -> Self {
        let scorer = Named::new(name, help, scorer.into_scorer(), weight);
        self.extend_policies(|policy| policy.with_scorer(scorer.clone()))
    }

    /// Adds a filter to the scenario's policy, and to any policy that a step changes to. Explanations show it under
    /// `name`, with the sentence `help`.
    ///
    /// It is checked as the built-in filters are. If a policy cannot use it, every run of the script gives that error.
    #[must_use]
    pub fn with_filter<Marker>(self, name: &str, help: &str, filter: impl IntoFilter<Marker>) -> Self {
        let filter = Named::new(name, help, filter.into_filter(), 1.0);
        self.extend_policies(|policy| policy.with_filter(filter.clone()))
    }

    /// Replaces each policy with what `extend` makes of it, and collects the new warnings and the first error.
    fn extend_policies(mut self, extend: impl Fn(&Policy) -> Result<Policy, Problem>) -> Self {
        let mut policies = vec![(None, &mut self.policy)];
        for (index, (_, prepared)) in self.steps.iter_mut().enumerate() {
            if let Prepared::Policy(policy) = prepared {
                policies.push((Some(index), policy));
            }
        }
        for (step, policy) in policies {
            match extend(policy) {
                Ok(extended) => {
                    let new_warnings = extended
                        .warnings
                        .iter()
                        .filter(|warning| !policy.warnings.contains(warning));
                    self.warnings
                        .extend(new_warnings.map(|warning| in_policy(warning.clone(), step)));
                    *policy = extended;
                }
                Err(problem) => {
                    self.refusal.get_or_insert(in_policy(problem, step));
                }
            }
        }
        self
    }
}
