//! What points at single nodes on the overview: a placement's search and choice, the picked node, and the pointer's.

use super::super::scene::Scene;
use super::load;
use crate::state::Subject;
use crate::words::thousands;
use placeground::model::{NodeId, NodeStatus};
use placeground::record::whole_percent;
use yew::prelude::*;

/// A search that reaches more nodes than this has none of them ringed.
const MOST_RINGS: usize = 60;

pub fn view(scene: &Scene, hovered: Option<NodeId>, visit: &Callback<NodeId>) -> Html {
    let state = scene.state;
    let place = |node: NodeId| {
        let rect = scene.layout.nodes[node.index()];
        let [x, y] = scene.camera.on_screen([rect.x + rect.w / 2.0, rect.y + rect.h / 2.0]);
        let [w, h] = rect.size().map(|length| length * scene.camera.zoom);
        // The label leans away from the nearer edge, so that it stays on the board.
        let (in_sight, lean) = (rect.meets(&scene.camera.sight(scene.viewport)), 100.0 * x / scene.viewport[0]);
        in_sight.then(|| format!("--x:{x:.1}px;--y:{y:.1}px;--w:{w:.0}px;--h:{h:.0}px;--lean:{lean:.0}%"))
    };
    let pin = |class: &'static str, node: Option<NodeId>, label: &dyn Fn(NodeId) -> Html| {
        let (node, style) = node.and_then(|node| Some((node, place(node)?)))?;
        Some(html! { <div class={classes!("pin", class)} {style}>{ label(node) }</div> })
    };
    let chosen = match state.subject() {
        Some(Subject::Event(event)) => state.run().timeline.events[event].decision().and_then(|it| it.landed),
        _ => None,
    };
    let chosen = chosen.map(|(_, node)| node);
    let why = state.explanation().filter(|why| why.funnel.searched as usize <= MOST_RINGS);
    let searched = why.iter().flat_map(|why| &why.candidates).filter(|it| it.reached.is_some());
    let name = |node: NodeId| {
        let (name, onclick) = (state.run().node_name(node), visit.reform(move |_| node));
        html! { <button title="Zoom to it" aria-label={format!("Zoom to {name}")} {onclick}>{ name }</button> }
    };
    let hovered = hovered.filter(|node| node.index() < scene.picture.nodes().len() && Some(*node) != state.focus());
    html! {
        <div class="pins-layer">
            { for searched.filter_map(|it| pin("searched", Some(it.node), &|_| Html::default())) }
            { pin("chosen", chosen, &name) }
            { pin("focused", state.focus().filter(|&node| Some(node) != chosen), &name) }
            { pin("hovered", hovered, &|node| html! { <p role="tooltip">{ facts(scene, node) }</p> }) }
        </div>
    }
}

fn facts(scene: &Scene, node: NodeId) -> Html {
    let (view, label) = (scene.picture.node(node), scene.state.doc().board.group_by.as_ref());
    let facts = [
        label.and_then(|label| Some(format!("{label} {}", view.node.label(label)?))),
        (view.status != NodeStatus::Up).then(|| view.status.word().into()),
        Some(format!("{} full", whole_percent(load::of(scene.picture, view)))),
        Some(format!("{} running", thousands(scene.picture.running_on(node).len()))),
    ];
    html! { <><strong>{ &view.node.name }</strong>{ " " }{ facts.into_iter().flatten().collect::<Vec<_>>().join(" · ") }</> }
}
