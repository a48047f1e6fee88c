//! A small picture of how a run ends, with no words.

use super::geometry::Rect;
use super::layout::Layout;
use super::node::rect;
use super::{scene, shape};
use crate::state::Run;
use crate::ui::hue;
use placeground::record::NodeView;
use yew::prelude::*;

const INSET: f64 = 16.0;

pub fn thumbnail(run: &Run) -> Html {
    let nodes: Vec<_> = run.end.nodes().iter().map(|view| &view.node).collect();
    let (layout, to_scale) = (Layout::new(&nodes, &run.scenario.board, [220.0, 90.0]), scene::suits_slabs(run));
    let node = |(view, home): (&NodeView, &Rect)| {
        let well = Rect::new([home.x + INSET, home.y + INSET], [home.w - 2.0 * INSET, home.h - 2.0 * INSET]);
        let allocs: Vec<_> = run.end.running_on(view.id).collect();
        let depths = allocs
            .iter()
            .map(|it| well.h * it.ask.memory as f64 / view.node.capacity.memory.max(1) as f64);
        let slots = match to_scale {
            true => shape::slabs(well, depths),
            false => shape::tiles(well, run.peaks[view.id.index()].max(6)).collect(),
        };
        let blocks = allocs
            .iter()
            .zip(slots)
            .map(|(it, slot)| html! { <g class={hue(run, it.job)}>{ rect("load", slot, 8.0) }</g> });
        html! { <g class={view.status.word()}>{ rect("machine", *home, 24.0) }{ for blocks }</g> }
    };
    let Rect { x, y, w, h } = layout.bounds.unwrap_or_default();
    html! {
        <svg viewBox={format!("{x} {y} {w} {h}")} aria-hidden="true">
            { for layout.frames.iter().map(|frame| rect("group", frame.rect, 30.0)) }
            { for run.end.nodes().iter().zip(&layout.nodes).map(node) }
        </svg>
    }
}
