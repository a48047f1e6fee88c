//! Draws one allocation, as a coloured block with its name and version.

use super::geometry::Rect;
use super::svg::{self, BASELINE_DROP};
use super::text::TextSize;
use crate::state::Run;
use crate::ui::hue;
use crate::words::clipped;
use placeground::record::{AllocView, Picture};
use yew::prelude::*;

/// The width of a character, as a share of the font size.
const CHAR_WIDTH: f64 = 0.6;
const MIN_FONT_SIZE: f64 = 11.0;
const MAX_FONT_SIZE: f64 = 17.0;
/// A block that is too thin for a font of this size has no text.
const MIN_READABLE_FONT_SIZE: f64 = 7.5;
/// A block with room for more characters than this shows its version even if that is the first.
const ROOMY_CHARS: usize = 11;
const MIN_NAME_CHARS: usize = 3;
/// The size at which the path of the warning sign is written.
const WARNING_SIZE: f64 = 16.0;

/// Why a block is drawn differently from the others.
#[derive(Clone, Copy, PartialEq)]
pub enum Emphasis {
    /// The selected placement made it.
    Selected,
    /// It keeps the work that is being explained off the picked node.
    Blocker,
    /// It is being stopped.
    Leaving,
    /// Another job is highlighted.
    Dimmed,
    /// It was placed after the moment that the board shows.
    Later,
}

impl Emphasis {
    fn class(self) -> &'static str {
        match self {
            Self::Selected => "selected",
            Self::Blocker => "blocker",
            Self::Leaving => "leaving",
            Self::Dimmed => "unlit",
            Self::Later => "later",
        }
    }
}

#[derive(Clone, PartialEq)]
pub struct Block {
    alloc: AllocView,
    name: String,
    /// The class that gives it its job's colour.
    hue: String,
    is_production: bool,
    /// Its place, measured from the top left corner of its node.
    rect: Rect,
    /// Whether its job has moved on to another version.
    is_outgoing: bool,
    emphasis: Option<Emphasis>,
}

impl Block {
    pub fn new(alloc: AllocView, rect: Rect, emphasis: Option<Emphasis>, run: &Run, picture: &Picture) -> Self {
        let job = picture.job(alloc.job);
        Self {
            alloc,
            name: picture.alloc_name(alloc.job, alloc.group, alloc.index),
            hue: hue(run, alloc.job),
            is_production: job.production,
            rect,
            is_outgoing: alloc.version != job.version,
            emphasis,
        }
    }

    /// Returns what is special about the allocation, the most important first.
    fn tags(&self) -> impl Iterator<Item = &'static str> {
        let tags = [
            self.alloc.unhealthy.then_some("unhealthy"),
            self.alloc.in_breach.then_some("in breach"),
            self.alloc.canary.then_some("canary"),
            self.is_production.then_some("production"),
        ];
        tags.into_iter().flatten()
    }

    /// Draws the block in its place, as a button that asks why it is there. The board handles the click.
    pub fn button(&self, node_name: &str, text_size: TextSize) -> Html {
        let mut label = format!("{} v{} on {node_name}", self.name, self.alloc.version);
        for tag in self.tags() {
            label.push_str(", ");
            label.push_str(tag);
        }
        let is_later = self.emphasis == Some(Emphasis::Later);
        html! {
            <g
                key={self.alloc.id.0}
                class={classes!("slot", self.emphasis.map(Emphasis::class))}
                data-alloc={self.alloc.id.0.to_string()}
                role="button"
                tabindex="0"
                aria-label={label.clone()}
                aria-description={is_later.then_some("placed after the moment shown")}
                style={svg::translate_style(self.rect.top_left())}
            >
                <title>{ label }</title>
                { self.face(text_size) }
            </g>
        }
    }

    /// Draws the block with its top left corner at the origin.
    pub fn face(&self, text_size: TextSize) -> Html {
        let font_size = self.font_size(text_size);
        let has_text = text_size.has_details() && font_size >= MIN_READABLE_FONT_SIZE * text_size.scale();
        let outgoing = self.is_outgoing.then_some("outgoing");
        let canary = self.alloc.canary.then_some("canary");
        html! {
            <g class={classes!("block", &self.hue, outgoing, canary)}>
                { self.background("face") }
                if self.is_outgoing {
                    { self.background("hatch") }
                }
                if has_text {
                    { self.labels(font_size) }
                }
                if self.alloc.unhealthy || self.alloc.in_breach {
                    { self.warning_sign() }
                }
            </g>
        }
    }

    fn version_matters(&self) -> bool {
        self.alloc.version > 1 || self.is_outgoing
    }

    /// Returns the largest font size at which the name, and the version if that matters, fit the block.
    fn font_size(&self, text_size: TextSize) -> f64 {
        let extra_chars = if self.version_matters() { 5 } else { 2 };
        let chars = self.name.chars().count() + extra_chars;
        let fitting_width = self.rect.width / (chars as f64 * CHAR_WIDTH);
        let share_of_height = if text_size == TextSize::Normal { 0.72 } else { 0.9 };
        let fitting_height = self.rect.height * share_of_height;
        fitting_width
            .clamp(MIN_FONT_SIZE, MAX_FONT_SIZE * text_size.scale())
            .min(fitting_height)
    }

    fn background(&self, class: &'static str) -> Html {
        let radius = (self.rect.height / 5.0).min(5.0);
        let [width, height, rx] = [self.rect.width, self.rect.height, radius].map(svg::length);
        html! { <rect {class} {width} {height} {rx} /> }
    }

    /// Writes the name at the left and the version at the right. The name is cut if both do not fit.
    fn labels(&self, font_size: f64) -> Html {
        let padding = font_size * 0.5;
        let max_chars = ((self.rect.width - 2.0 * padding) / (font_size * CHAR_WIDTH)) as usize;
        let version = self.version_label(max_chars);
        let space = usize::from(!version.is_empty());
        let name_chars = max_chars.saturating_sub(version.len() + space);
        let label = |class: &'static str, x: f64, text: String| {
            let baseline = self.rect.height / 2.0 + font_size * BASELINE_DROP;
            let [x, y, font_size] = [x, baseline, font_size].map(svg::length);
            html! { <text {class} {x} {y} font-size={font_size}>{ text }</text> }
        };
        html! {
            <>
                if name_chars >= MIN_NAME_CHARS {
                    { label("start", padding, clipped(&self.name, name_chars)) }
                }
                { label("end", self.rect.width - padding, version) }
            </>
        }
    }

    /// Returns `canary v2`, `v2` or nothing, depending on how many characters the block has room for.
    fn version_label(&self, max_chars: usize) -> String {
        let version = format!("v{}", self.alloc.version);
        if let Some(tag) = self.tags().next() {
            let tagged = format!("{tag} {version}");
            if tagged.len() + self.name.chars().count() < max_chars {
                return tagged;
            }
        }
        if self.version_matters() || max_chars > ROOMY_CHARS {
            version
        } else {
            String::new()
        }
    }

    /// Draws a warning triangle on the top right corner.
    fn warning_sign(&self) -> Html {
        let scale = (self.rect.height * 0.6).min(WARNING_SIZE) / WARNING_SIZE;
        let transform = format!("translate({:.1} 0) scale({scale:.2})", self.rect.width);
        html! {
            <g class="flag" {transform}>
                <path d="M-4-11 7 8h-22z" />
                <path class="bang" d="M-4-4v5m0 3v1" />
            </g>
        }
    }
}
