//! The tabs beside the board.

use super::{policy::Policy, text::Text, why::Why};
use crate::state::{Action, Panel};
use crate::store::use_store;
use yew::prelude::*;

struct Tab {
    panel: Panel,
    label: &'static str,
    /// Whether it takes room from the board.
    wide: bool,
    view: fn() -> Html,
}

const TABS: &[Tab] = &[
    Tab { panel: Panel::Why, label: "Why", wide: false, view: || html! { <Why /> } },
    Tab {
        panel: Panel::Policy,
        label: "Policy",
        wide: false,
        view: || html! { <Policy /> },
    },
    Tab { panel: Panel::Text, label: "Text", wide: true, view: || html! { <Text /> } },
];

#[component]
pub fn Side() -> Html {
    let store = use_store();
    let shown = TABS.iter().find(|tab| tab.panel == store.panel()).unwrap_or(&TABS[0]);
    let tab = |tab: &Tab| {
        let selected = (tab.panel == shown.panel).to_string();
        html! {
            <button role="tab" aria-selected={selected} onclick={store.on(Action::Show(tab.panel))}>
                { tab.label }
            </button>
        }
    };
    html! {
        <section class={classes!("side", shown.wide.then_some("wide"))} aria-label="Details">
            <div class="tabs" role="tablist">{ for TABS.iter().map(tab) }</div>
            <div class="panel" role="tabpanel" aria-label={shown.label}>{ (shown.view)() }</div>
        </section>
    }
}
