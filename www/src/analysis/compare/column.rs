//! One column of a comparison: what its variant runs, and what it is called.

use crate::analysis::task::ScenarioSetup;
use crate::forms::policy::options_in_words;
use crate::state::{State, Variant};
use placeground::analysis::{distinct_names, letter, overridden};
use placeground::catalog::PolicySpec;
use placeground::scenario::Scenario;
use yew::prelude::*;

/// What one column runs, with any seed.
#[derive(Clone, PartialEq)]
pub struct VariantSetup {
    setup: ScenarioSetup,
    policy: PolicySpec,
}

impl VariantSetup {
    pub fn scenario(&self, seed: u64) -> Scenario {
        Scenario { seed, policy: self.policy.clone(), ..self.setup.to_scenario() }
    }
}

#[derive(Clone, PartialEq)]
pub struct Column {
    pub heading: String,
    /// What the heading leaves out, such as the policy's options.
    pub detail: String,
    /// A short name that no other column has.
    pub name: String,
    /// The heading with the detail. No other column has this either.
    pub full_name: String,
    pub variant: VariantSetup,
}

impl Column {
    pub fn all(state: &State) -> Vec<Self> {
        let variants = state.variants();
        let compares_scenarios = variants.iter().any(|variant| matches!(variant, Variant::Other(..)));
        let mut columns: Vec<Self> = variants
            .iter()
            .map(|variant| Self::new(state, variant, compares_scenarios))
            .collect();
        make_distinct(&mut columns, |column| &mut column.name);
        make_distinct(&mut columns, |column| &mut column.full_name);
        columns
    }

    /// If only policies are compared, every column is headed by its preset. Otherwise a scenario's name may head it.
    fn new(state: &State, variant: &Variant, compares_scenarios: bool) -> Self {
        let (scenario, policy) = state.resolve_variant(variant);
        let scenario_name = match variant {
            Variant::Other(name, _) => Some(name.as_str()),
            Variant::Current if compares_scenarios => Some("Now"),
            _ => None,
        };
        let heading = scenario_name.unwrap_or(&policy.preset).to_owned();
        let mut details = options_in_words(&policy);
        if scenario_name.is_some() {
            details.insert(0, policy.preset.clone());
        }
        let detail = details.join(", ");
        let full_name = if detail.is_empty() {
            heading.clone()
        } else {
            format!("{heading} ({detail})")
        };
        let variant = VariantSetup { setup: ScenarioSetup(scenario), policy };
        Self { name: heading.clone(), heading, detail, full_name, variant }
    }
}

/// Changes one of the names of each column, so that no two are the same.
fn make_distinct(columns: &mut [Column], name_of: fn(&mut Column) -> &mut String) {
    let named: Vec<_> = columns
        .iter_mut()
        .map(|column| (name_of(column).clone(), &column.variant.policy))
        .collect();
    let names = distinct_names(&named);
    for (column, name) in columns.iter_mut().zip(names) {
        *name_of(column) = name;
    }
}

pub fn variants(columns: &[Column]) -> Vec<VariantSetup> {
    columns.iter().map(|column| column.variant.clone()).collect()
}

/// Returns a warning if a `policy` step replaces the policies that are compared.
pub fn override_warning(columns: &[Column]) -> Option<String> {
    let variants: Vec<_> = columns
        .iter()
        .map(|column| (&*column.variant.setup.0, &column.variant.policy))
        .collect();
    overridden(&variants)
}

/// Draws the letter that stands for the column at this index.
pub fn badge(index: usize) -> Html {
    html! { <span class="letter">{ letter(index) }</span> }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::edit::policy::configure;
    use crate::state::fixtures::{blue_green, settle};
    use crate::state::{Action, Cue};

    #[test]
    fn a_schedulers_configuration_is_named_and_never_quoted() {
        let text = "# token: hunter2\napiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration";
        let mut state = blue_green(0);
        settle(&mut state, Action::edit(Cue::Stay, |doc| configure(&mut doc.policy, Some(text))));
        let names: String = Column::all(&state)
            .into_iter()
            .flat_map(|column| [column.detail, column.full_name])
            .collect();
        assert!(names.contains("with a KubeSchedulerConfiguration") && !names.contains("hunter2"), "{names}");
    }
}
