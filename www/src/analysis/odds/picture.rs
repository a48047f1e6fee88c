//! A layout as a small picture of the cluster.

use yew::prelude::*;

/// Up to so many bins are drawn one by one, and more as an outline.
const COLUMNS: usize = 20;
/// Up to so many allocations in a bin are drawn one by one, and more as a level.
const BLOCKS: u32 = 12;

/// `tallest` is the fullest bin among the pictures that are shown together, so that they share a scale.
pub fn layout(layout: &[u32], tallest: u32) -> Html {
    let room = tallest.max(3);
    if layout.len() > COLUMNS {
        let step = |bins: &[u32]| format!("V{}h{}", room - bins[0], bins.len());
        let outline: String = layout.chunk_by(|a, b| a == b).map(step).collect();
        let view = format!("0 0 {} {room}", layout.len());
        return html! {
            <svg class="stacks" viewBox={view} preserveAspectRatio="none" aria-hidden="true">
                <path d={format!("M0 {room}{outline}V{room}z")} />
            </svg>
        };
    }
    let column = |&held: &u32| {
        let blocks = match room {
            ..=BLOCKS => (0..held).map(|_| html! { <i /> }).collect(),
            _ => html! { if held > 0 { <i style={format!("--size:{held}")} /> } },
        };
        html! { <span><span class="well">{ blocks }</span><small>{ held }</small></span> }
    };
    let class = classes!("stacks", (layout.len() > 10).then_some("dense"));
    html! {
        <span {class} style={format!("--room:{room}")} aria-hidden="true">
            { for layout.iter().map(column) }
        </span>
    }
}
