//! One node on the board: its name, its allocations, its meters, and its part in a placement.

use super::block::Block;
use super::geometry::Rect;
use super::meters;
use super::print::{Print, abridged};
use super::shape::{self, HEAD, PAD};
use crate::words::clipped;
use placeground::model::{Millis, NodeStatus, Resources};
use placeground::record::NodeView;
use yew::prelude::*;

/// What a placement made of a node.
#[derive(Clone, PartialEq)]
pub enum Mark {
    Rejected(String),
    /// It fits, but was out of the running, for this reason.
    Aside(String),
    /// With the score that it would have had.
    Unreached(String),
    Searched(String),
    Chosen(String),
}

#[derive(PartialEq, Properties)]
pub struct Look {
    pub view: NodeView,
    pub rect: Rect,
    pub used: Resources,
    pub blocks: Vec<Block>,
    /// How many allocations run there. There may be no room to draw them all.
    pub running: usize,
    pub mark: Option<Mark>,
    pub focused: bool,
    /// It is added by a later step.
    pub future: bool,
    pub print: Print,
    /// Its CPU capacity, with the unit.
    pub cpu: String,
    /// How long ago it reported its load, if it does.
    pub report_age: Millis,
}

#[component]
pub fn NodeShape(look: &Look) -> Html {
    let (Rect { w, h, .. }, node, status) = (look.rect, &look.view.node, look.view.status);
    let (class, score) = match &look.mark {
        None => ("", None),
        Some(Mark::Rejected(_)) => ("rejected", None),
        Some(Mark::Aside(_)) => ("set-aside", None),
        Some(Mark::Unreached(score)) => ("unreached", Some(score)),
        Some(Mark::Searched(score)) => ("searched", Some(score)),
        Some(Mark::Chosen(score)) => ("chosen", Some(score)),
    };
    let far = !look.print.has_details();
    // The name and the score begin larger than the other words, and grow less, to stay within the node's head.
    let head_scale = if far { 2.4 } else { look.print.scale().powf(0.7) };
    let [name_font, score_font] = [21.0, 18.0].map(|font| font * head_scale);
    let score = score.filter(|score| !score.is_empty() && !far);
    let chip = score.map_or(0.0, |score| score.chars().count() as f64 * score_font * 0.61 + 18.0);
    let chip_height = score_font + 10.0;
    let letters = (w - 2.0 * PAD - chip) / (name_font * 0.55);
    let state = match status {
        _ if look.future => Some("joins later"),
        NodeStatus::Up => None,
        other => Some(other.word()),
    };
    let reason = match &look.mark {
        Some(Mark::Rejected(reason) | Mark::Aside(reason)) if !far && !reason.is_empty() => Some(reason.as_str()),
        _ => None,
    };
    let label = format!("Node {}{}", node.name, state.map(|state| format!(", {state}")).unwrap_or_default());
    let (well, more) = (shape::well([w, h]), look.running.saturating_sub(look.blocks.len()));
    let flags = [(look.focused, "focused"), (look.future, "future"), (far, "far")];
    let flags: Vec<_> = flags.into_iter().filter(|flag| flag.0).map(|flag| flag.1).collect();
    let name_at = [PAD + 2.0, HEAD / 2.0 + name_font * 0.36];

    html! {
        <g
            class={classes!("node", class, status.word(), flags)}
            data-node={look.view.id.0.to_string()}
            role="group"
            aria-label={node.name.clone()}
            transform={format!("translate({} {})", look.rect.x, look.rect.y)}
        >
            { rect("body", Rect::new([0.0, 0.0], [w, h]), 14.0) }
            <g class="contents">
                { rect("well", well, 8.0) }
                <g class="head" role="button" tabindex="0" aria-label={label} aria-pressed={look.focused.to_string()}>
                    <title>{ &node.name }</title>
                    { rect("hit", Rect::new([0.0, 0.0], [w, HEAD]), 14.0) }
                    { sized(name_font, text("name", name_at, abridged(&node.name, letters as usize))) }
                </g>
                <g>{ for look.blocks.iter().map(|block| block.button(&node.name, look.print)) }</g>
                if more > 0 { { text("aside", [PAD + 8.0, HEAD + 18.0], format!("and {more} more")) } }
                { meters::view(look) }
            </g>
            if let Some(score) = score {
                <g class="score" font-size={format!("{score_font:.1}")}>
                    { rect("chip", Rect::new([w - PAD - chip, (HEAD - chip_height) / 2.0], [chip, chip_height]), 14.0) }
                    { text("middle", [w - PAD - chip / 2.0, HEAD / 2.0 + score_font * 0.35], score.clone()) }
                </g>
            }
            if let Some(words) = reason.or(state) {
                { plaque(well, words, look.print) }
            }
            if !far && !look.future {
                <g class="grip" data-grip="" transform={format!("translate({w} {h})")}>
                    { rect("hit", Rect::new([-24.0, -24.0], [32.0, 32.0]), 0.0) }
                    <path d="M-15-4-4-15M-9-4l5-5" />
                </g>
            }
        </g>
    }
}

pub fn rect(class: &'static str, Rect { x, y, w, h }: Rect, radius: f64) -> Html {
    let [x, y, width, height, rx] = [x, y, w, h, radius].map(|number| format!("{number:.1}"));
    html! { <rect {class} {x} {y} {width} {height} {rx} /> }
}

pub fn text(class: &'static str, at: [f64; 2], text: String) -> Html {
    let [x, y] = at.map(|number| format!("{number:.1}"));
    html! { <text {class} {x} {y}>{ text }</text> }
}

fn sized(font: f64, words: Html) -> Html {
    html! { <g font-size={format!("{font:.1}")}>{ words }</g> }
}

/// A few words across the top of the well.
fn plaque(well: Rect, words: &str, print: Print) -> Html {
    let font = 16.0 * print.scale();
    let (letters, most) = ((well.w / (font * 0.56)) as usize, ((well.h / (font * 1.25)) as usize).clamp(1, 4));
    let mut lines: Vec<String> = Vec::new();
    for word in words.split(' ') {
        let full = lines.len() == most;
        match lines.last_mut() {
            Some(line) if full || line.chars().count() + word.chars().count() < letters => *line += &format!(" {word}"),
            _ => lines.push(word.into()),
        }
    }
    let line = |(index, line): (usize, &String)| {
        text(
            "middle",
            [well.x + well.w / 2.0, well.y + font * 1.25 * (index + 1) as f64],
            clipped(line, letters),
        )
    };
    html! {
        <g class="plaque" font-size={format!("{font:.1}")}>
            { rect("", Rect { h: font * (1.25 * lines.len() as f64 + 0.6), ..well }, 8.0) }
            { for lines.iter().enumerate().map(line) }
        </g>
    }
}
