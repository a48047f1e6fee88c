//! A short tour of the page. It rings one region at a time, and leaves all of them in use.

use crate::state::{Action, Dialog};
use crate::store::use_store;
use crate::ui::button;
use web_sys::HtmlElement;
use yew::prelude::*;

/// The class of each region, and what is said of it.
const STOPS: &[(&str, &str, &str)] = &[
    (
        "stage",
        "The cluster",
        "Each box is a node, and each coloured block a piece of work on it. \
         Drag on empty board to draw another node, or click one to fail it.",
    ),
    (
        "timeline",
        "What happens, step by step",
        "Press Play to watch the scheduler filter the nodes, score them and choose. \
         Any step can be edited, moved or removed.",
    ),
    (
        "side",
        "Why there?",
        "Click any block on the board, and this panel shows the scheduler's own numbers. \
         Then click another node to ask why not.",
    ),
    (
        "jobs",
        "The work",
        "Submit a job here, then deploy a new version, scale it or stop it. Each becomes a step.",
    ),
    (
        "header",
        "Policy, chance and sharing",
        "Change the policy, or reroll the seed, and the same steps play out again. Share puts all of it in a link.",
    ),
];

pub fn class(stop: usize) -> String {
    STOPS
        .get(stop)
        .map(|(region, ..)| format!("tour-{region}"))
        .unwrap_or_default()
}

#[component]
pub fn Tour() -> Html {
    let (store, next) = (use_store(), use_node_ref());
    let focused = next.clone();
    use_effect_with(store.tour_stop(), move |stop| {
        let region = stop.and_then(|stop| {
            gloo_utils::document()
                .query_selector(&format!(".{}", STOPS.get(stop)?.0))
                .ok()?
        });
        region.inspect(|region| region.scroll_into_view());
        focused.cast::<HtmlElement>().map(|next| next.focus());
    });
    let Some((stop, (_, title, text))) = store.tour_stop().and_then(|stop| Some((stop, STOPS.get(stop)?))) else {
        return Html::default();
    };
    let (label, onward) = match stop + 1 < STOPS.len() {
        true => ("Next", Action::Tour(Some(stop + 1))),
        false => ("See the lessons", Action::Tour(None).then(Action::open(Dialog::Gallery))),
    };
    let onkeydown = store.with(|_, event: KeyboardEvent| (event.key() == "Escape").then_some(Action::Tour(None)));
    html! {
        <aside class="tour" aria-label="Tour" {onkeydown}>
            <div aria-live="polite"><h2>{ *title }</h2><p>{ *text }</p></div>
            <div class="row">
                <span class="muted grow">{ format!("{} of {}", stop + 1, STOPS.len()) }</span>
                { button("quiet", None, "End the tour", store.on(Action::Tour(None))) }
                <button ref={next} class="button primary" onclick={store.on(onward)}>{ label }</button>
            </div>
        </aside>
    }
}
