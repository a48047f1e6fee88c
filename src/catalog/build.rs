//! Turns the policy that a scenario writes into one that can run: checks it, assembles it, and adds its warnings.

use super::assemble::chosen;
use super::policy::AddedPlugins;
use super::registry::Registry;
use super::warnings::Review;
use super::{Policy, PolicySpec};
use crate::engine::pipeline::{AnyFilter, AnyScorer, Named, Pipeline};
use crate::policy::Settings;
use crate::policy::structure::SEARCH;
use crate::problem::Problem;
use std::collections::BTreeSet;

/// A policy's summary lists at most this many changed options.
const MAX_CHANGES_IN_SUMMARY: usize = 3;

impl Policy {
    /// Checks the preset and options, and builds the plugins that they name.
    pub fn build(spec: &PolicySpec) -> Result<Self, Problem> {
        Registry::standard().build(spec, &AddedPlugins::default())
    }

    /// Returns this policy with one more scorer. The scorer is checked and put in its place just as a formula is.
    pub fn with_scorer(&self, scorer: Named<AnyScorer>) -> Result<Self, Problem> {
        let mut added = self.added.clone();
        added.scorers.push(scorer);
        Registry::standard().build(&self.spec, &added)
    }

    /// Returns this policy with one more filter. No other filter of the policy may have the same name.
    pub fn with_filter(&self, filter: Named<AnyFilter>) -> Result<Self, Problem> {
        let mut added = self.added.clone();
        added.filters.push(filter);
        Registry::standard().build(&self.spec, &added)
    }
}

impl Registry {
    /// Builds a policy. The user's options override a pasted document, which overrides the preset.
    pub(super) fn build(&self, spec: &PolicySpec, added: &AddedPlugins) -> Result<Policy, Problem> {
        let preset = self
            .preset_settings(&spec.preset)
            .map_err(|problem| problem.within("preset"))?;
        let written = self.apply(Settings::default(), &spec.options)?;
        let (configured, mut warnings) = self.apply_documents(preset, &written)?;
        let settings = self.apply(configured, &spec.options)?;
        for system in &self.systems {
            (system.check_settings)(&settings)?;
        }

        let assembled = self.assemble(&settings, added);
        let options_in_use = assembled.options_in_use();
        let mut policy = assembled.policy;
        let search = chosen(&settings, &SEARCH, &self.searches).name;
        check_filters(&policy.scheduler.pipeline)?;
        check_scorers(&policy.scheduler.pipeline, search)?;

        let review = Review {
            registry: self,
            written: &written,
            settings: &settings,
            search,
            options_in_use: &options_in_use,
            has_added_scorers: !added.scorers.is_empty(),
        };
        warnings.extend(review.warnings());
        policy.warnings = warnings;
        policy.scheduler.warning_at_first_stop = review.warning_at_first_stop();
        policy.summary = self.summary(&spec.preset, &written);
        policy.spec = spec.clone();
        Ok(policy)
    }

    /// Returns the preset's name, with the user's changes if they are few and short.
    fn summary(&self, preset: &str, written: &Settings) -> String {
        let preset = preset.to_lowercase();
        let has_long_value = !written.formulas.is_empty() || self.has_document(written);
        if has_long_value || written.values.len() > MAX_CHANGES_IN_SUMMARY {
            return format!("{preset} (changed)");
        }
        if written.values.is_empty() {
            return preset;
        }
        let changes: Vec<String> = written
            .values
            .iter()
            .map(|(key, value)| format!("{key}: {}", value.to_text()))
            .collect();
        format!("{preset} ({})", changes.join(", "))
    }
}

/// Refuses two filters with one name, because an explanation could not tell them apart.
fn check_filters(pipeline: &Pipeline) -> Result<(), Problem> {
    let mut names = BTreeSet::new();
    for filter in &pipeline.plugins().filters {
        let name = &filter.name;
        if !names.insert(name.to_lowercase()) {
            return Err(Problem::new(format!("two filters are named `{name}`")).within("filters"));
        }
    }
    Ok(())
}

/// Refuses scorers that cannot work with each other, or with the search.
fn check_scorers(pipeline: &Pipeline, search: &str) -> Result<(), Problem> {
    let mut names = BTreeSet::new();
    for scorer in &pipeline.plugins().scorers {
        let name = &scorer.name;
        if !names.insert(name.to_lowercase()) {
            return Err(Problem::new(format!("two scorers are named `{name}`")).within("scorers"));
        }
        if !scorer.weight.is_finite() {
            return Err(Problem::new(format!("the weight of `{name}` is not a number")).within("scorers"));
        }
        if scorer.plugin.compares_nodes() && pipeline.search().scores_one_by_one() {
            let message = format!(
                "`{name}` ranks nodes against each other, and the search `{search}` scores them one by one; \
                 use another search"
            );
            return Err(Problem::new(message).within("search"));
        }
    }
    Ok(())
}
