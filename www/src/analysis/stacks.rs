//! Draws allocations as stacks of small blocks, with one stack for each node or group of nodes.

use yew::prelude::*;

/// With more stacks than this, only their outline is drawn.
const MAX_STACKS: usize = 20;
/// With more stacks than this, they stand closer together.
const MAX_ROOMY_STACKS: usize = 10;
/// If the tallest stack has more blocks than this, each stack is drawn as one bar.
const MAX_BLOCKS: usize = 12;
/// A picture always has room for this many blocks, so that a single one does not fill it.
const MIN_HEIGHT: usize = 3;

/// Returns how many blocks a picture has room for, if its tallest stack has this many.
pub fn height_for(tallest: usize) -> usize {
    tallest.max(MIN_HEIGHT)
}

/// Draws `count` blocks of a stack, in a picture that has room for `height`.
pub fn blocks(class: Option<&'static str>, count: usize, height: usize) -> Html {
    if height <= MAX_BLOCKS {
        (0..count).map(|_| html! { <i {class} /> }).collect()
    } else if count > 0 {
        html! { <i {class} style={format!("--size:{count}")} /> }
    } else {
        Html::default()
    }
}

/// Draws a layout, which is a count for each stack.
/// `tallest` is the largest count in all pictures that are shown together, so that they share a scale.
pub fn layout(layout: &[u32], tallest: u32) -> Html {
    let height = height_for(tallest as usize);
    if layout.len() > MAX_STACKS {
        return outline(layout, height);
    }
    let stacks = layout.iter().map(|&count| {
        html! {
            <span>
                <span class="well">{ blocks(None, count as usize, height) }</span>
                <small>{ count }</small>
            </span>
        }
    });
    let class = classes!("stacks", (layout.len() > MAX_ROOMY_STACKS).then_some("dense"));
    html! { <span {class} style={format!("--room:{height}")} aria-hidden="true">{ for stacks }</span> }
}

fn outline(layout: &[u32], height: usize) -> Html {
    let mut path = format!("M0 {height}");
    for equal_stacks in layout.chunk_by(|first, second| first == second) {
        let top = height - equal_stacks[0] as usize;
        path += &format!("V{top}h{}", equal_stacks.len());
    }
    path += &format!("V{height}z");
    let view_box = format!("0 0 {} {height}", layout.len());
    html! {
        <svg class="stacks" viewBox={view_box} preserveAspectRatio="none" aria-hidden="true">
            <path d={path} />
        </svg>
    }
}
