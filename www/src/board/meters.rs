//! The two bars at a node's foot: its CPU and memory or, where nodes report their load, the truth and the report.

use super::geometry::Rect;
use super::node::{Look, rect, text};
use super::print::width;
use super::shape::{FOOT, PAD};
use crate::words::size;
use placeground::record::{NodeReport, whole_percent};
use yew::prelude::*;

const FONT: f64 = 14.5;
/// Words give way before a bar gets shorter than this.
const SHORTEST_BAR: f64 = 44.0;
/// The places of the two forms in [`Meter::figures`].
const LONG: usize = 0;
const SHORT: usize = 1;

struct Meter {
    name: &'static str,
    class: Option<&'static str>,
    used: u64,
    capacity: u64,
    /// The figures on a wide node, and on a narrow one.
    figures: [String; 2],
    title: String,
}

fn reserved(name: &'static str, used: u64, capacity: u64, amount: String) -> Meter {
    let title = format!("{name}: {used} reserved of {capacity} ({amount})");
    let figures = [format!("{} of {amount}", whole_percent(used as f64 / capacity.max(1) as f64)), amount];
    Meter { name, class: None, used, capacity, figures, title }
}

pub fn view(look: &Look) -> Html {
    let capacity = look.view.node.capacity;
    let meters = match look.view.heard {
        Some(NodeReport::Load { allocs, slots, .. }) => {
            let (truth, age) = (look.running as u64, look.report_age);
            let load =
                |name, class, used, figures, title| Meter { name, class, used, capacity: slots.into(), figures, title };
            [
                load(
                    "Has",
                    None,
                    truth,
                    [format!("{truth} of {slots} slots"), format!("{truth} of {slots}")],
                    format!("It has {truth} in {slots} slots"),
                ),
                load(
                    "Said",
                    Some(if truth == u64::from(allocs) { "report" } else { "report stale" }),
                    allocs.into(),
                    [format!("{allocs}, as of {age} ago"), format!("{allocs}, {age} ago")],
                    format!("It reported {allocs} in {slots} slots, {age} ago"),
                ),
            ]
        }
        _ => [
            reserved("CPU", look.used.cpu, capacity.cpu, look.cpu.clone()),
            reserved("MEM", look.used.memory, capacity.memory, size(capacity.memory)),
        ],
    };
    let columns = Columns::fitting(look, &meters);
    meters
        .into_iter()
        .zip(0..)
        .map(|(meter, row)| draw(look, row, meter, columns))
        .collect()
}

/// What stands on each side of a node's bars, and the room that it takes.
#[derive(Clone, Copy, Default)]
struct Columns {
    name_width: Option<f64>,
    /// Which of a meter's figures are written, and their width.
    figures: Option<(usize, f64)>,
}

impl Columns {
    /// The most words that leave room for the bars.
    fn fitting(look: &Look, meters: &[Meter; 2]) -> Self {
        if !look.print.has_details() {
            return Self::default();
        }
        let font = FONT * look.print.scale();
        let widest = |words: [&str; 2]| words.map(|it| width(it, font)).into_iter().fold(0.0, f64::max) + font * 0.6;
        let names = widest(meters.each_ref().map(|it| it.name));
        let reserves = !matches!(look.view.heard, Some(NodeReport::Load { .. }));
        let figures = |form: usize| {
            // Room is kept for a full meter's figures, so that a bar keeps its length as it fills.
            let full = meters.each_ref().map(|it| format!("100% of {}", it.figures[SHORT]));
            let kept = if reserves && form == LONG {
                widest(full.each_ref().map(String::as_str))
            } else {
                0.0
            };
            (form, widest(meters.each_ref().map(|it| it.figures[form].as_str())).max(kept))
        };
        let columns = |named: bool, form| Self { name_width: named.then_some(names), figures: Some(figures(form)) };
        // A unit says which resource is meant, so those names go first. Nothing else tells a report from the truth.
        let choices = [columns(true, LONG), columns(!reserves, LONG), columns(true, SHORT)];
        choices
            .into_iter()
            .find(|it| it.bar(look).1 >= SHORTEST_BAR)
            .unwrap_or_else(|| columns(false, SHORT))
    }

    /// Where a bar begins, and its length.
    fn bar(self, look: &Look) -> (f64, f64) {
        let left = PAD + self.name_width.unwrap_or_default();
        let right = PAD + self.figures.map_or(0.0, |(_, width)| width);
        (left, (look.rect.w - left - right).max(0.0))
    }
}

fn draw(look: &Look, row: u8, meter: Meter, columns: Columns) -> Html {
    let font = FONT * look.print.scale();
    let pitch = font.clamp(22.0, 25.0);
    let middle = look.rect.h - FOOT / 2.0 - 1.0 + pitch * (f64::from(row) - 0.5);
    let baseline = middle + font * 0.35;
    let share = meter.used as f64 / meter.capacity.max(1) as f64;
    let (left, length) = columns.bar(look);
    let bar = Rect::new([0.0, 0.0], [length, (11.0 * look.print.scale()).min(16.0)]);
    let class = classes!("meter", meter.class, (share > 1.0).then_some("over"));
    html! {
        <g {class} font-size={format!("{font:.1}")}>
            <title>{ meter.title }</title>
            <g transform={format!("translate({left:.1} {:.1})", middle - bar.h / 2.0)}>
                { rect("track", bar, 3.0) }
                <g class="level" style={format!("transform:scaleX({:.4})", share.min(1.0))}>{ rect("", bar, 0.0) }</g>
            </g>
            if columns.name_width.is_some() { { text("", [PAD + 2.0, baseline], meter.name.into()) } }
            if let Some((form, _)) = columns.figures {
                { text("end", [look.rect.w - PAD - 2.0, baseline], meter.figures[form].clone()) }
            }
        </g>
    }
}
