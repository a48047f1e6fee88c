//! The two bars at a node's foot: its CPU and memory or, where nodes report their load, the truth and the report.

use super::geometry::Rect;
use super::node::{Look, rect, text};
use super::shape::{FOOT, PAD};
use crate::words::size;
use placeground::record::Heard;
use yew::prelude::*;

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
    let figures = [format!("{:.0}% of {amount}", 100.0 * used as f64 / capacity.max(1) as f64), amount];
    Meter { name, class: None, used, capacity, figures, title }
}

pub fn view(look: &Look) -> Html {
    let capacity = look.view.node.capacity;
    let meters = match look.view.heard {
        Some(Heard::Load { allocs, slots, .. }) => {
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
    meters.into_iter().zip(0..).map(|(meter, row)| draw(look, row, meter)).collect()
}

fn draw(look: &Look, row: u8, meter: Meter) -> Html {
    let (w, y) = (look.rect.w, look.rect.h - FOOT + 12.0 + 22.0 * f64::from(row));
    let (share, [long, short]) = (meter.used as f64 / meter.capacity.max(1) as f64, meter.figures);
    let (figures, room) = if w >= 270.0 { (long, 132.0) } else { (short, 82.0) };
    let named = !look.far && w >= 210.0;
    let (left, right) = (PAD + if named { 44.0 } else { 0.0 }, PAD + if look.far { 0.0 } else { room });
    let bar = Rect::new([0.0, 0.0], [w - left - right, if look.far { 16.0 } else { 11.0 }]);
    html! {
        <g class={classes!("meter", meter.class, (share > 1.0).then_some("over"))}>
            <title>{ meter.title }</title>
            <g transform={format!("translate({left} {y})")}>
                { rect("track", bar, 3.0) }
                <g class="level" style={format!("transform:scaleX({:.4})", share.min(1.0))}>{ rect("", bar, 0.0) }</g>
            </g>
            if named { { text("", [PAD + 2.0, y + 10.5], meter.name.into()) } }
            if !look.far { { text("end", [w - PAD - 2.0, y + 10.5], figures) } }
        </g>
    }
}
