//! A tiny chart of how much runs, event by event, through a `churn` step. It is a progress bar, clipped to that shape.

use crate::state::Run;
use crate::store::Same;
use placeground::record::{Effect, Event};
use yew::prelude::*;

const MAX_POINTS: usize = 120;
/// The line spans this much of the height, in percent, so that its lowest point still shows.
const HEIGHT_USED: f64 = 85.0;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub run: Same<Run>,
    pub step: usize,
    pub percent_done: f64,
}

#[component]
pub fn Sparkline(props: &Props) -> Html {
    let top_edge = use_memo((Same(props.run.0.clone()), props.step), |(Same(run), step)| {
        polygon_points(&running_counts(&run.timeline.events[run.span(*step)]))
    });
    let style = format!("--done:{:.1}%;clip-path:polygon({top_edge}100% 100%,0 100%)", props.percent_done);
    html! { <b class="course" {style} /> }
}

/// Returns how many more allocations run after each event than before the first.
fn running_counts(events: &[Event]) -> Vec<i64> {
    let mut running = 0;
    let mut counts = Vec::new();
    for event in events {
        let has_placed = event.decision().is_some_and(|decision| decision.landed.is_some());
        let stopped = event
            .effects
            .iter()
            .filter(|effect| matches!(effect, Effect::Stop(_)))
            .count();
        running += i64::from(has_placed) - stopped as i64;
        counts.push(running);
    }
    counts
}

/// Returns points for a CSS polygon, each followed by a comma.
fn polygon_points(counts: &[i64]) -> String {
    let lowest = counts.iter().copied().fold(0, i64::min);
    let highest = counts.iter().copied().fold(1, i64::max);
    let stride = counts.len().div_ceil(MAX_POINTS).max(1);
    let mut points = String::new();
    for (index, count) in counts.iter().enumerate().step_by(stride) {
        let x = 100.0 * index as f64 / (counts.len() - 1).max(1) as f64;
        let y = HEIGHT_USED * (highest - count) as f64 / (highest - lowest) as f64;
        points += &format!("{x:.1}% {y:.0}%,");
    }
    points
}
