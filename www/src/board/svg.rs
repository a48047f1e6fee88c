//! The SVG elements that the board is drawn from. Their numbers are rounded, which keeps the markup short.

use super::geometry::{Point, Rect};
use yew::prelude::*;

/// Text looks centred on a line if its baseline lies this share of the font size below that line.
pub const BASELINE_DROP: f64 = 0.35;

/// Writes a length for an attribute, with one decimal.
pub fn length(value: f64) -> String {
    format!("{value:.1}")
}

/// Draws a rectangle whose corners have this radius.
pub fn rect(class: &'static str, area: Rect, radius: f64) -> Html {
    let [x, y, width, height, rx] = [area.x, area.y, area.width, area.height, radius].map(length);
    html! { <rect {class} {x} {y} {width} {height} {rx} /> }
}

/// Draws a line of text. The class says whether the position is its start, its middle or its end.
pub fn text(class: &'static str, position: Point, text: String) -> Html {
    let [x, y] = position.map(length);
    html! { <text {class} {x} {y}>{ text }</text> }
}

/// Returns a style that moves an element. Unlike the `transform` attribute, a style can be animated.
pub fn translate_style([x, y]: Point) -> String {
    format!("transform:translate({x:.1}px,{y:.1}px)")
}
