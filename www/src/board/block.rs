//! One allocation on the board.

use super::geometry::Rect;
use super::print::Print;
use crate::state::Run;
use crate::ui::hue;
use crate::words::clipped;

use placeground::record::{AllocView, Picture};
use yew::prelude::*;

#[derive(Clone, PartialEq)]
pub struct Block {
    pub alloc: AllocView,
    pub name: String,
    pub hue: String,
    pub production: bool,
    /// Within its node.
    pub rect: Rect,
    /// The job has moved on to another version.
    pub outgoing: bool,
    /// `selected`, `blocker`, `leaving`, `unlit` or `later`.
    pub state: Option<&'static str>,
}

impl Block {
    pub fn new(alloc: AllocView, rect: Rect, run: &Run, picture: &Picture) -> Self {
        let name = picture.alloc_name(alloc.job, alloc.group, alloc.index);
        let (job, hue) = (picture.job(alloc.job), hue(run, alloc.job));
        Self {
            alloc,
            name,
            hue,
            production: job.production,
            rect,
            outgoing: alloc.version != job.version,
            state: None,
        }
    }

    fn tags(&self) -> impl Iterator<Item = &'static str> {
        let tags = [
            (self.alloc.unhealthy, "unhealthy"),
            (self.alloc.in_breach, "in breach"),
            (self.alloc.canary, "canary"),
            (self.production, "production"),
        ];
        tags.into_iter().filter(|tag| tag.0).map(|tag| tag.1)
    }

    /// As a button that asks why it is there.
    pub fn button(&self, node: &str, print: Print) -> Html {
        let label = self
            .tags()
            .fold(format!("{} v{} on {node}", self.name, self.alloc.version), |all, tag| all + ", " + tag);
        html! {
            <g
                key={self.alloc.id.0}
                class={classes!("slot", self.state)}
                data-alloc={self.alloc.id.0.to_string()}
                role="button"
                tabindex="0"
                aria-label={label.clone()}
                aria-description={(self.state == Some("later")).then_some("placed after the moment shown")}
                style={super::translate([self.rect.x, self.rect.y])}
            >
                <title>{ label }</title>
                { self.face(print) }
            </g>
        }
    }

    /// Drawn at the origin.
    pub fn face(&self, print: Print) -> Html {
        let (Rect { w, h, .. }, alloc) = (self.rect, &self.alloc);
        let wanted = self.name.chars().count() + if alloc.version > 1 || self.outgoing { 5 } else { 2 };
        let tallest = h * if print == Print::Normal { 0.72 } else { 0.9 };
        let font = (w / (wanted as f64 * 0.6)).clamp(11.0, 17.0 * print.scale()).min(tallest);
        let (pad, version) = (font * 0.5, format!("v{}", alloc.version));
        let letters = ((w - 2.0 * pad) / (font * 0.6)) as usize;
        let tagged = self.tags().next().map(|tag| format!("{tag} {version}"));
        let roomy = tagged.filter(|tagged| tagged.len() + self.name.chars().count() < letters);
        let right = roomy
            .or((alloc.version > 1 || self.outgoing || letters > 11).then_some(version))
            .unwrap_or_default();
        let left = letters.saturating_sub(right.len() + usize::from(!right.is_empty()));
        let shape = |class: &'static str| {
            html! {
                <rect
                    {class}
                    width={format!("{w:.1}")}
                    height={format!("{h:.1}")}
                    rx={format!("{:.1}", (h / 5.0).min(5.0))}
                />
            }
        };
        let text = |class: &'static str, x: f64, text: String| {
            html! {
                <text
                    {class}
                    x={format!("{x:.1}")}
                    y={format!("{:.1}", h / 2.0 + font * 0.35)}
                    font-size={format!("{font:.1}")}
                >
                    { text }
                </text>
            }
        };
        let flag = (h * 0.6).min(16.0);
        let class = classes!("block", &self.hue, self.outgoing.then_some("outgoing"), alloc.canary.then_some("canary"));
        html! {
            <g {class}>
                { shape("face") }
                if self.outgoing { { shape("hatch") } }
                if font >= 7.5 * print.scale() && print.has_details() {
                    if left >= 3 { { text("start", pad, clipped(&self.name, left)) } }
                    { text("end", w - pad, right) }
                }
                if alloc.unhealthy || alloc.in_breach {
                    <g class="flag" transform={format!("translate({w:.1} 0) scale({:.2})", flag / 16.0)}>
                        <path d="M-4-11 7 8h-22z" />
                        <path class="bang" d="M-4-4v5m0 3v1" />
                    </g>
                }
            </g>
        }
    }
}
