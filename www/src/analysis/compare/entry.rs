//! A variant as it is run, and as it is named.

use crate::analysis::task::Setup;
use crate::forms::policy::text;
use crate::state::{State, Variant};
use placeground::catalog::PolicySpec;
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
    pub name: String,
    /// What its name leaves out.
    pub detail: String,
    pub contender: Contender,
}

impl Entry {
    pub fn all(state: &State) -> Vec<Self> {
        let variants = state.variants();
        let only_policies = !variants.iter().any(|it| matches!(it, Variant::Other(..)));
        let entry = |variant: &Variant| {
            let (scenario, policy) = variant.resolve(state);
            let options = policy.options.iter().map(|(key, value)| format!("{key}: {}", text(value)));
            let (name, lead) = match variant {
                Variant::Other(name, _) => (name.clone(), Some(policy.preset.clone())),
                Variant::Current if !only_policies => ("Now".into(), Some(policy.preset.clone())),
                _ => (policy.preset.clone(), None),
            };
            let detail = lead.into_iter().chain(options).collect::<Vec<_>>().join(", ");
            Self { name, detail, contender: Contender { setup: Setup(scenario), policy } }
        };
        variants.iter().map(entry).collect()
    }

    pub fn full_name(&self) -> String {
        if self.detail.is_empty() { self.name.clone() } else { format!("{} ({})", self.name, self.detail) }
    }
}

pub fn letter(place: usize) -> char {
    char::from(b'A' + place as u8)
}

pub fn badge(place: usize) -> Html {
    html! { <span class="letter">{ letter(place) }</span> }
}
