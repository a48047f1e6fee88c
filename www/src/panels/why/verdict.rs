//! Shows the verdict of an `expect` step, with the changes that might give another one.

use crate::analysis::ExpectationStatus;
use crate::browser::fresh_seed;
use crate::edit::policy::variants;
use crate::state::{Action, Cue, gestures};
use crate::store::Store;
use crate::ui::{Icon, button, icon, prose, repeatable};
use crate::words::capitalized;
use placeground::record::Verdict;
use placeground::scenario::WhatIf;
use yew::prelude::*;

pub fn view(store: &Store, verdict: &Verdict, status: ExpectationStatus) -> Html {
    let fixes = &store.doc().what_ifs;
    let reroll = store.reform(|_| gestures::set_seed(fresh_seed()));
    html! {
        <>
            <div class={classes!("callout", "verdict", status.tone())}>
                <h3>{ icon(status.icon()) }{ status.title() }</h3>
                <p>{ prose(&capitalized(&verdict.text)) }</p>
            </div>
            if !fixes.is_empty() {
                <h3>{ "The same steps under" }</h3>
                <div class="variants" role="group" aria-label="Cures">
                    { for fixes.iter().map(|fix| fix_button(store, fix)) }
                </div>
            }
            <div class="row wrap">
                if fixes.is_empty() {
                    { preset_buttons(store, status) }
                }
                { repeatable(button("", Some(Icon::Dice), "Another seed", reroll)) }
                if !verdict.held {
                    { button("", Some(Icon::Pencil), "Write a scorer", store.on(gestures::write_scorer())) }
                }
            </div>
        </>
    }
}

/// Offers the presets that are related to the scenario's own. They stand in if the scenario suggests no fixes.
fn preset_buttons(store: &Store, status: ExpectationStatus) -> Html {
    let style = if status == ExpectationStatus::Broken { "primary" } else { "" };
    let buttons = variants(&store.doc().policy, store.presets()).map(|preset| {
        let switch = store.on(gestures::switch_policy(preset, Cue::PlayChanges));
        button(style, None, format!("Try {}", preset.name), switch)
    });
    buttons.collect()
}

fn fix_button(store: &Store, fix: &WhatIf) -> Html {
    let is_applied = fix.is_made_in(store.doc());
    let apply = {
        let fix = fix.clone();
        Action::edit(Cue::Stay, move |doc| *doc = fix.applied_to(doc, usize::MAX))
    };
    html! {
        <button aria-pressed={is_applied.to_string()} onclick={store.on(apply)}>
            <strong>{ &fix.label }</strong>
            { " " }
            <span class="muted">{ fix.about.clone() }</span>
        </button>
    }
}
