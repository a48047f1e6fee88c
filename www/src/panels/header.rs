//! The bar at the top: the scenario, its policy and seed, undo and sharing.

use crate::browser::{self, fresh_seed, toggle_theme};
use crate::edit::steps;
use crate::state::{Action, Cue, Dialog, Panel, gestures};
use crate::store::use_store;
use crate::ui::{Icon, Inline, button, icon_button, icon_button_if, repeatable, select};
use placeground::record::count;
use placeground::scenario::LARGEST_SEED;
use yew::prelude::*;

#[component]
pub fn Header() -> Html {
    let store = use_store();
    let (doc, pins) = (store.doc(), steps::pins(store.doc()));
    let mut presets: Vec<(String, String)> =
        store.presets().iter().map(|it| (it.name.clone(), it.name.clone())).collect();
    if presets.iter().all(|preset| preset.0 != doc.policy.preset) {
        presets.push((doc.policy.preset.clone(), doc.policy.preset.clone()));
    }
    let switch = store.with(gestures::choose_preset);
    let retitle =
        store.with(|_, title: String| Some(Action::edit(Cue::Stay, move |doc| doc.title = title.trim().into())));
    let reseed = store.with(|_, seed: String| {
        Some(match seed.trim().parse().ok().filter(|&seed| seed <= LARGEST_SEED) {
            Some(seed) => gestures::set_seed(seed),
            None => Action::say(format!("A seed is a whole number from 0 to {LARGEST_SEED}.")),
        })
    });
    let compose = store.on(Action::Show(Panel::Policy)).reform(|event: MouseEvent| {
        browser::reveal(".workspace");
        event
    });
    let unpin = store.on(Action::edit(Cue::Stay, steps::unpin_all));
    html! {
        <header class="header">
            <h1>
                <svg viewBox="0 0 28 28" aria-hidden="true">
                    <path d="M3 12v10a3 3 0 0 0 3 3h16a3 3 0 0 0 3-3V12" />
                    <rect x="7" y="16" width="14" height="5" rx="1.5" />
                    <rect class="falling" x="8" y="5" width="13" height="6" rx="1.5" transform="rotate(-14 14 8)" />
                </svg>
                <span>{ "Placeground" }</span>
            </h1>
            { button("", Some(Icon::Book), "Examples", store.on(Action::open(Dialog::Library))) }
            <crate::teach::LearnButton />
            <Inline class="title" label="Title" placeholder="Untitled" value={doc.title.clone()} onchange={retitle} />
            <div class="settings">
                <div class="joined">
                    <span class="label">{ "Policy" }</span>
                    { select("Policy", &doc.policy.preset, presets, switch) }
                    if !doc.policy.options.is_empty() { <i class="altered" title="It differs from the preset" /> }
                    { icon_button(Icon::Sliders, "Policy options", compose) }
                </div>
                <div class="joined">
                    <span class="label">{ "Seed" }</span>
                    <Inline class="seed" label="Seed" placeholder="" value={doc.seed.to_string()} onchange={reseed} />
                    { repeatable(icon_button(Icon::Dice, "Reroll", store.with(|_, _| Some(gestures::set_seed(fresh_seed()))))) }
                </div>
                if pins > 0 {
                    { button("small pins", Some(Icon::Pin), format!("Remove {}", count(pins, "pin")), unpin) }
                }
            </div>
            <div class="row tight">
                { repeatable(icon_button_if(store.history().can_undo(), Icon::Undo, "Undo", store.on(Action::Undo))) }
                { repeatable(icon_button_if(store.history().can_redo(), Icon::Redo, "Redo", store.on(Action::Redo))) }
                <span class="desktop">
                    { icon_button(Icon::Keyboard, "Keys", store.on(Action::open(Dialog::Keys))) }
                </span>
                { icon_button(Icon::Contrast, "Light or dark", Callback::from(|_| toggle_theme())) }
            </div>
            { button("primary", Some(Icon::Link), "Share", store.on(Action::open(Dialog::Share))) }
        </header>
    }
}
