//! Filters and preferences, which are on or off, and the list that any kind of part is added from.

use super::{Sheet, change};
use crate::edit::policy::weight;
use crate::state::Action;
use crate::ui::{Icon, icon, prose};
use placeground::catalog::{PartInfo, Setting};
use std::collections::BTreeSet;
use yew::prelude::*;

/// Parts the list into those to show and those to tuck away. One that was on stays in sight once it is off, so
/// that no control vanishes under the pointer.
#[hook]
pub fn use_shown(sheet: &Sheet, parts: &[PartInfo]) -> (Vec<PartInfo>, Vec<PartInfo>) {
    let seen = use_mut_ref(BTreeSet::<String>::new);
    let mut seen = seen.borrow_mut();
    seen.extend(
        parts
            .iter()
            .filter(|part| weight(sheet.policy(), part) != 0.0)
            .map(|part| part.key.clone()),
    );
    parts
        .iter()
        .cloned()
        .partition(|part| part.preset_weight != 0.0 || part.formula.is_some() || seen.contains(&part.key))
}

pub fn adder(sheet: &Sheet, noun: &str, parts: &[PartInfo], add: impl Fn(&PartInfo) -> Action) -> Html {
    let entry = |part: &PartInfo| {
        let (store, add) = (sheet.store.clone(), add(part));
        let onclick = move |event: MouseEvent| {
            if let Ok(Some(list)) = event.target_unchecked_into::<web_sys::Element>().closest("details") {
                _ = list.remove_attribute("open");
                list.first_element_child()
                    .map(|it| wasm_bindgen::JsCast::unchecked_into::<web_sys::HtmlElement>(it).focus());
            }
            store.dispatcher().send(add.clone());
        };
        html! {
            <li key={part.key.clone()}>
                <button {onclick}>
                    <strong>{ &part.term.name }</strong>
                    { " " }
                    <span class="help">{ prose(&part.term.help) }</span>
                </button>
            </li>
        }
    };
    html! {
        if !parts.is_empty() {
            <details class="adder">
                <summary>{ icon(Icon::Plus) }{ format!("Add a {noun}") }</summary>
                <ul class="terms">{ for parts.iter().map(entry) }</ul>
            </details>
        }
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub sheet: Sheet,
    pub noun: &'static str,
    pub parts: Vec<PartInfo>,
}

#[component]
pub fn Switches(Props { sheet, noun, parts }: &Props) -> Html {
    let (shown, tucked) = use_shown(sheet, parts);
    let turn = |part: &PartInfo, on| {
        change(&part.key, Some(Setting::Flag(on)), Some(Setting::Flag(part.preset_weight != 0.0)))
    };
    let chip = |part: &PartInfo| {
        let on = weight(sheet.policy(), part) != 0.0;
        let differs = on != (part.preset_weight != 0.0);
        html! {
            <button
                key={part.key.clone()}
                class={classes!("chip", "part", differs.then_some("changed"))}
                role="switch"
                aria-checked={on.to_string()}
                title={part.term.help.replace('`', "")}
                onclick={sheet.store.on(turn(part, !on))}
            >
                { icon(if on { Icon::Check } else { Icon::Close }) }
                <span>{ &part.term.name }</span>
                if differs { <small>{ if on { " added" } else { " off" } }</small> }
            </button>
        }
    };
    html! {
        <>
            <div class="row wrap parts">{ for shown.iter().map(chip) }</div>
            { for shown.iter().map(|part| sheet.options_of(Some(&part.key))) }
            { adder(sheet, noun, &tucked, |part| turn(part, true)) }
        </>
    }
}
