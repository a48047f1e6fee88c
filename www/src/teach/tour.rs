//! A short tour of the page. It rings one region at a time, and all of them stay usable.

use crate::browser;
use crate::state::{Action, Dialog};
use crate::store::use_store;
use crate::ui::{self, button};
use yew::prelude::*;

struct Stop {
    /// The class of the region that is ringed.
    region: &'static str,
    title: &'static str,
    text: &'static str,
}

const STOPS: &[Stop] = &[
    Stop {
        region: "stage",
        title: "The cluster",
        text: "Each box is a node, and each coloured block a piece of work on it. \
               Drag on empty board to draw another node, or click one to fail it.",
    },
    Stop {
        region: "timeline",
        title: "What happens, step by step",
        text: "Press Play to watch the scheduler filter the nodes, score them and choose. \
               Any step can be edited, moved or removed.",
    },
    Stop {
        region: "side",
        title: "Why there?",
        text: "Click any block on the board, and this panel shows the scheduler's own numbers. \
               Then click another node to ask why not.",
    },
    Stop {
        region: "jobs",
        title: "The work",
        text: "Submit a job here, then deploy a new version, scale it or stop it. Each becomes a step.",
    },
    Stop {
        region: "header",
        title: "Policy, chance and sharing",
        text: "Change the policy, or reroll the seed, and the same steps play out again. \
               Share puts all of it in a link.",
    },
];

/// Returns the class that makes the style sheet ring the region of the stop at this index.
pub fn class(index: usize) -> Option<String> {
    STOPS.get(index).map(|stop| format!("tour-{}", stop.region))
}

#[component]
pub fn Tour() -> Html {
    let store = use_store();
    let next_button = use_node_ref();
    use_effect_with((store.tour_stop(), next_button.clone()), |(index, next_button)| {
        if let Some(stop) = index.and_then(|index| STOPS.get(index)) {
            browser::reveal(&format!(".{}", stop.region));
            ui::focus_ref(next_button);
        }
    });
    let Some(index) = store.tour_stop().filter(|&index| index < STOPS.len()) else {
        return Html::default();
    };
    let stop = &STOPS[index];
    let is_last = index + 1 == STOPS.len();
    let next_label = if is_last { "See the lessons" } else { "Next" };
    let next = if is_last {
        Action::Tour(None).then(Action::open(Dialog::Gallery))
    } else {
        Action::Tour(Some(index + 1))
    };
    let onkeydown = store.with(|_, event: KeyboardEvent| (event.key() == "Escape").then_some(Action::Tour(None)));
    html! {
        <aside class="tour" aria-label="Tour" {onkeydown}>
            <div aria-live="polite">
                <h2>{ stop.title }</h2>
                <p>{ stop.text }</p>
            </div>
            <div class="row">
                <span class="muted grow">{ format!("{} of {}", index + 1, STOPS.len()) }</span>
                { button("quiet", None, "End the tour", store.on(Action::Tour(None))) }
                <button ref={next_button} class="button primary" onclick={store.on(next)}>{ next_label }</button>
            </div>
        </aside>
    }
}
