//! What floats over the board: its tools, the picked node's actions and the empty state.

use crate::state::{Action, Cue, gestures};
use crate::store::{Same, use_store};
use crate::ui::{self, Icon, button, icon, icon_button, select};
use placeground::model::{NodeId, NodeStatus};
use placeground::scenario::{self, Selector};
use std::collections::BTreeSet;
use yew::prelude::*;

#[component]
pub fn Grouping() -> Html {
    let store = use_store();
    let known = use_memo(Same(store.run().clone()), |run| {
        let keys = run
            .0
            .end
            .nodes()
            .iter()
            .flat_map(|it| it.node.labels.keys().map(String::as_str));
        let keys: BTreeSet<&str> = keys.chain(["rack", "zone", "datacenter", "class", "pool"]).collect();
        keys.into_iter().take(200).map(String::from).collect::<Vec<_>>()
    });
    let current = store.doc().board.group_by.clone().unwrap_or_default();
    let labels: BTreeSet<&String> = known.iter().chain([&current]).collect();
    let title = |label: &str| {
        if label.is_empty() {
            "Ungrouped".into()
        } else {
            format!("By {label}")
        }
    };
    let choices = [""]
        .into_iter()
        .chain(labels.into_iter().map(String::as_str).filter(|label| !label.is_empty()));
    let group = store.with(|_, label: String| {
        Some(Action::edit(Cue::Stay, move |doc| {
            doc.board.group_by = Some(label.clone()).filter(|it| !it.is_empty())
        }))
    });
    let tidy = Action::edit(Cue::Stay, |doc| doc.board.positions.clear());
    html! {
        <>
            if current.is_empty() && !store.doc().board.positions.is_empty() {
                { icon_button(Icon::Grid, "Tidy the nodes", store.on(tidy)) }
            }
            { select("Group nodes", &current, choices.map(|label| (label.to_owned(), title(label))), group) }
            <hr/>
        </>
    }
}

#[derive(PartialEq, Properties)]
pub struct NodeActionsProps {
    pub node: NodeId,
}

/// They stand in the row of tools, which a fitted cluster keeps clear of, and so they cover no node.
#[component]
pub fn NodeActions(props: &NodeActionsProps) -> Html {
    let store = use_store();
    let Some(name) = store
        .run()
        .end
        .nodes()
        .get(props.node.index())
        .map(|view| view.node.name.as_str())
    else {
        return Html::default();
    };
    let status = store.picture().nodes().get(props.node.index()).map(|view| view.status);
    let step = |label: &'static str, action: fn(Selector) -> scenario::Action| {
        let perform = Action::Perform(action(Selector::Names(vec![name.into()])));
        let head = format!("[data-node='{}'] .head", props.node.0);
        let onclick = store.with(move |_, _| {
            // These buttons are about to go, so the keyboard goes back to their node.
            ui::focus(&head);
            Some(perform.clone().then(Action::Focus(None)))
        });
        button("quiet", None, label, onclick)
    };
    let duplicate = gestures::duplicate_node(&store, name);
    html! {
        <div class="tools node-actions" role="group" aria-label={format!("Actions for {name}")}>
            <strong class="picked" title={name.to_owned()}><span>{ name }</span></strong>
            if status.is_some_and(|status| status != NodeStatus::Up) { { step("Recover", scenario::Action::Recover) } }
            if status.is_some_and(|status| status != NodeStatus::Down) { { step("Fail", scenario::Action::Fail) } }
            if status.is_some_and(NodeStatus::keeps_work) { { step("Drain", scenario::Action::Drain) } }
            if status == Some(NodeStatus::Up) { { step("Cordon", scenario::Action::Cordon) } }
            { icon_button(Icon::Pencil, "Edit node", store.on(gestures::edit_node(&store, name))) }
            { for duplicate.map(|it| icon_button(Icon::Copy, "Duplicate node", store.on(it))) }
            { icon_button(Icon::Trash, "Delete node", store.on(gestures::delete_node(&store, name))) }
        </div>
    }
}

/// Says that the board is not at the playhead, and leads back there.
#[component]
pub fn Flashback() -> Html {
    let store = use_store();
    html! {
        if let Some(at) = store.past_placement().and(store.moment()) {
            <div class="tools flashback" role="group" aria-label="Earlier moment">
                { icon(Icon::Clock) }
                <span>{ format!("As it stood at step {}, placement {}", at.step + 1, at.placement + 1) }</span>
                { button("quiet", None, "Back to now", store.on(Action::Select(None))) }
            </div>
        }
    }
}

#[component]
pub fn Blank() -> Html {
    let store = use_store();
    if store.is_busy() {
        return html! { <div class="blank"><p class="muted">{ "Starting the scheduler…" }</p></div> };
    }
    if store.is_locked() {
        return Html::default();
    }
    html! {
        <div class="blank">
            <div class="sketch">{ icon(Icon::Pointer) }</div>
            <h2>{ "Drag here to draw a node" }</h2>
            <p class="muted">{ "Wider gives it more CPU, and taller more memory." }</p>
            <p class="muted desktop">{ "Or press " }<kbd>{ "A" }</kbd>{ "." }</p>
        </div>
    }
}
