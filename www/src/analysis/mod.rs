//! What one run cannot tell: odds, comparisons, measures over time, counterexamples and previews.

mod compare;
mod controls;
mod counterexample;
mod expectation;
mod figures;
mod measures;
mod odds;
mod rebalance;
mod task;

pub use compare::{ChooseVariant, Compare, variant_options};
pub use controls::export;
pub use counterexample::{FailingSeed, Shrink};
pub use expectation::{Standing, follow_ups};
pub use measures::Measures;
pub use odds::OddsView;
pub use rebalance::{RebalancePreview, rebalance_offer};

use crate::state::Screen;
use crate::store::use_store;
use crate::ui::{Icon, icon};
use yew::prelude::*;

const VIEWS: [(Screen, Icon, &str, &str); 4] = [
    (Screen::Board, Icon::Grid, "Board", "One run, placement by placement"),
    (Screen::Odds, Icon::Dice, "Odds", "How it ends over thousands of seeds"),
    (Screen::Compare, Icon::Columns, "Compare", "Policies or variants side by side"),
    (Screen::Measures, Icon::Chart, "Measures", "Skew, packing and waiting over time"),
];

#[component]
pub fn Views() -> Html {
    let store = use_store();
    let tab = |(view, picture, label, title): (Screen, Icon, &'static str, &'static str)| {
        let selected = (view == store.screen()).to_string();
        html! {
            <button role="tab" aria-selected={selected} {title} onclick={store.on(view.into())}>
                { icon(picture) }
                { label }
            </button>
        }
    };
    html! { <div class="tabs views" role="tablist" aria-label="Views">{ for VIEWS.map(tab) }</div> }
}
