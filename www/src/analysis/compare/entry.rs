//! A variant as it is run, and as it is named.

use crate::analysis::task::Setup;
use crate::forms::policy::options_in_words;
use crate::state::{State, Variant};
use placeground::catalog::PolicySpec;
use placeground::run::{distinct_names, letter, overridden};
use placeground::scenario::Scenario;
use yew::prelude::*;

#[derive(Clone, PartialEq)]
pub struct Contender {
    setup: Setup,
    policy: PolicySpec,
}

impl Contender {
    pub fn scenario(&self, seed: u64) -> Scenario {
        Scenario { seed, policy: self.policy.clone(), ..self.setup.scenario() }
    }
}

#[derive(Clone, PartialEq)]
pub struct Entry {
    /// What heads its lane, and what that leaves out.
    pub heading: String,
    pub detail: String,
    /// A short name that no other variant has.
    pub name: String,
    /// The heading with the detail, which no other variant has either.
    pub full_name: String,
    pub contender: Contender,
}

impl Entry {
    pub fn all(state: &State) -> Vec<Self> {
        let variants = state.variants();
        let only_policies = !variants.iter().any(|it| matches!(it, Variant::Other(..)));
        let entry = |variant: &Variant| {
            let (scenario, policy) = state.resolve_variant(variant);
            let options = options_in_words(&policy);
            let (heading, lead) = match variant {
                Variant::Other(name, _) => (name.clone(), Some(policy.preset.clone())),
                Variant::Current if !only_policies => ("Now".into(), Some(policy.preset.clone())),
                _ => (policy.preset.clone(), None),
            };
            let detail = lead.into_iter().chain(options).collect::<Vec<_>>().join(", ");
            let full_name = if detail.is_empty() {
                heading.clone()
            } else {
                format!("{heading} ({detail})")
            };
            let contender = Contender { setup: Setup(scenario), policy };
            Self { name: heading.clone(), heading, detail, full_name, contender }
        };
        let mut entries: Vec<Self> = variants.iter().map(entry).collect();
        let names = Self::told_apart(&entries, |entry| &entry.name);
        let full_names = Self::told_apart(&entries, |entry| &entry.full_name);
        for ((entry, name), full_name) in entries.iter_mut().zip(names).zip(full_names) {
            entry.name = name;
            entry.full_name = full_name;
        }
        entries
    }

    fn told_apart(entries: &[Self], name: fn(&Self) -> &String) -> Vec<String> {
        distinct_names(
            &entries
                .iter()
                .map(|it| (name(it).clone(), &it.contender.policy))
                .collect::<Vec<_>>(),
        )
    }

    /// Says so, if a `policy` step takes the place of the policies that are compared.
    pub fn overridden(entries: &[Self]) -> Option<String> {
        overridden(
            &entries
                .iter()
                .map(|it| (&*it.contender.setup.0, &it.contender.policy))
                .collect::<Vec<_>>(),
        )
    }
}

pub fn badge(place: usize) -> Html {
    html! { <span class="letter">{ letter(place) }</span> }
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
        let names = Entry::all(&state)
            .into_iter()
            .flat_map(|entry| [entry.detail, entry.full_name]);
        let names: String = names.collect();
        assert!(names.contains("with a KubeSchedulerConfiguration") && !names.contains("hunter2"), "{names}");
    }
}
