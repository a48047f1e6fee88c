//! A cluster too large to draw node by node: a few paths, each holding all the nodes of one shade.

use super::node::rect;
use super::scene::Scene;
use placeground::domain::{NodeId, NodeStatus};
use std::fmt::Write;
use yew::prelude::*;

/// From empty to full, and then out of service.
const SHADES: [&str; 7] = ["load-0", "load-1", "load-2", "load-3", "load-4", "load-5", "out"];

pub fn view(scene: &Scene, seen: &[NodeId]) -> Html {
    let mut paths = SHADES.map(|_| String::new());
    for &id in seen.iter().filter(|node| node.index() < scene.picture.nodes().len()) {
        let (view, used, at) = (scene.picture.node(id), scene.picture.used(id), scene.layout.nodes[id.index()]);
        let fifths = |used: u64, capacity: u64| used.saturating_mul(5).div_ceil(capacity.max(1)).min(5) as usize;
        let shade = match view.status {
            NodeStatus::Up => {
                fifths(used.cpu, view.node.capacity.cpu).max(fifths(used.memory, view.node.capacity.memory))
            }
            _ => SHADES.len() - 1,
        };
        let [x, y, w, h] = [at.x, at.y, at.w, at.h].map(|number| number as i32);
        _ = write!(paths[shade], "M{x} {y}h{w}v{h}h-{w}z");
    }
    let chosen = scene.state.explanation().and_then(|why| why.node);
    let ringed = chosen.into_iter().chain(scene.state.focus);
    html! {
        <g class="overview">
            { for SHADES.into_iter().zip(paths).map(|(class, d)| html! { <path {class} {d} /> }) }
            { for ringed.map(|node| rect("ring", scene.layout.nodes[node.index()], 0.0)) }
        </g>
    }
}
