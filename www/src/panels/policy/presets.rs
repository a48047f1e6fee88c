//! The preset that a policy starts from, and the way back to it.

use crate::state::{Cue, PolicyAction, gestures};
use crate::store::Store;
use crate::ui::{Icon, button, prose};
use placeground::catalog::{Origin, PresetInfo};
use yew::prelude::*;

fn origin(preset: &PresetInfo) -> Html {
    let (word, meaning) = match preset.origin {
        Origin::Real => ("real", "The scheduler really did this"),
        Origin::Proposed => ("proposed", "Asked for, and never built"),
        Origin::Idealised => ("idealised", "A simpler account of the real thing"),
        Origin::Invented => ("invented", "No real scheduler does this"),
    };
    let class = classes!("tag", (preset.origin == Origin::Real).then_some("good"));
    html! { <span {class} title={meaning}>{ word }</span> }
}

pub fn view(store: &Store) -> Html {
    let policy = &store.doc().policy;
    let current = store
        .presets()
        .iter()
        .find(|preset| preset.name.eq_ignore_ascii_case(policy.preset.trim()));
    let systems = store.presets().chunk_by(|a, b| a.system == b.system);
    let is_current = |presets: &[PresetInfo]| current.is_some_and(|current| presets.contains(current));
    let choose = |preset: &PresetInfo, chosen: bool| match chosen {
        true => Callback::noop(),
        false => store.on(gestures::switch_policy(preset, Cue::Stay)),
    };
    let system = |presets: &[PresetInfo]| {
        let chosen = is_current(presets);
        html! {
            <button aria-pressed={chosen.to_string()} onclick={choose(&presets[0], chosen)}>
                { &presets[0].system }
            </button>
        }
    };
    let card = |preset: &PresetInfo| {
        let chosen = Some(preset) == current;
        html! {
            <button key={preset.name.clone()} aria-pressed={chosen.to_string()} onclick={choose(preset, chosen)}>
                <strong>{ &preset.title }</strong>
                { " " }
                { origin(preset) }
                if chosen { <span class="muted">{ " " }{ prose(&preset.help) }</span> }
            </button>
        }
    };
    html! {
        <section class="presets" aria-label="Preset">
            <div class="row">
                <h2 class="grow">{ "Start from" }</h2>
                if store.can_reset_policy() {
                    { button("small", Some(Icon::Undo), "Reset to the preset", store.on(PolicyAction::Reset.into())) }
                }
            </div>
            <div class="segments" role="group" aria-label="System">{ for systems.clone().map(system) }</div>
            <div class="variants">{ for systems.filter(|presets| is_current(presets)).flatten().map(card) }</div>
        </section>
    }
}
