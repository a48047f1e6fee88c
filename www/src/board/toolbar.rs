//! The row of tools at the top of the board. Playback does not redraw it.

use super::finder::FIND_LABEL;
use super::node_actions::NodeActions;
use super::surface::{Message, Tool};
use crate::state::{Action, Cue, Dialog, Run};
use crate::store::{Same, use_store};
use crate::ui::{Icon, button, icon, icon_button, repeatable, select, toggle_button};
use placeground::record::short_key;
use placeground::sorting::CollectSorted;
use std::collections::BTreeSet;
use yew::prelude::*;

/// The factor by which one press of a button zooms.
const ZOOM_STEP: f64 = 1.4;
/// Nodes can be grouped by these labels even if none has them yet. Dragging a node then gives it the label.
const COMMON_LABELS: [&str; 5] = ["rack", "zone", "datacenter", "class", "pool"];
const MAX_LABELS_LISTED: usize = 200;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub tool: Tool,
    pub send: Callback<Message>,
}

#[component]
pub fn Toolbar(props: &Props) -> Html {
    let store = use_store();
    let tool_button = |tool: Tool, symbol: Icon, label: &'static str| {
        toggle_button(symbol, label, props.tool == tool, props.send.reform(move |_| Message::SetTool(tool)))
    };
    let zoom_buttons = html! {
        <>
            { icon_button(Icon::Minus, "Zoom out", props.send.reform(|_| Message::Zoom(1.0 / ZOOM_STEP))) }
            { icon_button(Icon::Plus, "Zoom in", props.send.reform(|_| Message::Zoom(ZOOM_STEP))) }
        </>
    };
    let toggle_finder = store.on(Action::Find(!store.is_finding()));
    html! {
        <div class="tool-row">
            <div class="tools top-left">
                { tool_button(Tool::Draw, Icon::Draw, "Draw and move nodes") }
                { tool_button(Tool::Pan, Icon::Move, "Pan the board") }
                { button("quiet", Some(Icon::Plus), "Add nodes", store.on(Action::open(Dialog::AddNodes))) }
            </div>
            <PastPlacementNotice />
            if let Some(node) = store.focus().filter(|_| !store.is_locked()) {
                <NodeActions {node} />
            }
            <div class="tools top-right">
                <GroupingMenu />
                { toggle_button(Icon::Search, FIND_LABEL, store.is_finding(), toggle_finder) }
                { repeatable(zoom_buttons) }
                { icon_button(Icon::Fit, "Fit the cluster", props.send.reform(|_| Message::Fit)) }
            </div>
        </div>
    }
}

/// Chooses the label that groups the nodes. While they are ungrouped, it also offers to forget their positions.
#[component]
fn GroupingMenu() -> Html {
    let store = use_store();
    let known_labels = use_memo(Same(store.run().clone()), |run| labels_of(&run.0));
    let board = &store.doc().board;
    let current = board.group_by.clone().unwrap_or_default();

    let mut labels: BTreeSet<&String> = known_labels.iter().collect_sorted();
    labels.insert(&current);
    let mut choices = vec![(String::new(), "Ungrouped".to_owned())];
    for label in labels.iter().filter(|label| !label.is_empty()) {
        choices.push((label.to_string(), format!("By {}", title_of(label, &labels))));
    }
    let onchange = store.with(|_, label: String| {
        let group_by = (!label.is_empty()).then_some(label);
        Some(Action::edit(Cue::Stay, move |doc| doc.board.group_by.clone_from(&group_by)))
    });
    let tidy = store.on(Action::edit(Cue::Stay, |doc| doc.board.positions.clear()));
    html! {
        <>
            if current.is_empty() && !board.positions.is_empty() {
                { icon_button(Icon::Grid, "Tidy the nodes", tidy) }
            }
            { select("Group nodes", &current, choices, onchange) }
            <hr/>
        </>
    }
}

/// Names a label by its last part, because the closed menu shows only the start of a title. The domain follows only if
/// it tells two labels apart.
fn title_of(label: &str, labels: &BTreeSet<&String>) -> String {
    let short = short_key(label);
    let is_ambiguous = labels.iter().any(|other| *other != label && short_key(other) == short);
    match label.rsplit_once('/') {
        Some((domain, _)) if is_ambiguous => format!("{short} ({domain})"),
        _ => short.into(),
    }
}

fn labels_of(run: &Run) -> Vec<String> {
    let on_nodes = run.nodes().flat_map(|view| view.node.labels.keys());
    let mut labels: BTreeSet<&str> = on_nodes.map(String::as_str).collect_sorted();
    for common in COMMON_LABELS {
        // Beside `topology.kubernetes.io/zone`, a bare `zone` that no node has would be chosen by mistake.
        if !labels.iter().any(|label| short_key(label) == common) {
            labels.insert(common);
        }
    }
    labels.into_iter().take(MAX_LABELS_LISTED).map(String::from).collect()
}

/// Says that the board is not at the playhead, and leads back there.
#[component]
fn PastPlacementNotice() -> Html {
    let store = use_store();
    let Some(moment) = store.past_placement().and_then(|_| store.moment()) else {
        return Html::default();
    };
    let text = format!("As it stood at step {}, placement {}", moment.step + 1, moment.placement + 1);
    html! {
        <div class="tools flashback" role="group" aria-label="Earlier moment">
            { icon(Icon::Clock) }
            <span>{ text }</span>
            { button("quiet", None, "Back to now", store.on(Action::Select(None))) }
        </div>
    }
}
