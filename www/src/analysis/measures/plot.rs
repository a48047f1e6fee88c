//! One chart. It is a slider too: pointing at it moves the playhead.

use crate::state::{Action, Run, Transport};
use crate::store::{Same, use_store};
use crate::ui::hue;
use placeground::model::Millis;
use placeground::run::{Chart, MEASURES, Measure, Unit};
use web_sys::Element;
use yew::prelude::*;

/// With more steps than this, their boundaries are not drawn.
const STEPS_MARKED: usize = 40;

#[derive(Clone, PartialEq)]
pub enum Topic {
    /// A title, and places in [`MEASURES`]. They all have one unit.
    Measures(&'static str, Vec<usize>),
    /// The skew of each job.
    Jobs,
}

struct Line<'a> {
    name: &'a str,
    values: &'a [f64],
    class: Classes,
}

impl Topic {
    fn title(&self) -> &'static str {
        match self {
            Self::Measures(title, _) => title,
            Self::Jobs => "Skew of each job",
        }
    }

    /// The measure whose unit it has. The first of all is skew.
    fn measure(&self) -> &'static Measure {
        match self {
            Self::Measures(_, places) => &MEASURES[places[0]],
            Self::Jobs => &MEASURES[0],
        }
    }

    fn lines<'a>(&self, run: &Run, chart: &'a Chart) -> Vec<Line<'a>> {
        let line = |index: usize, name, values, colour| Line {
            name,
            values,
            class: classes!(colour, format!("dash-{}", index % 4)),
        };
        let job = |name: &str| run.end.jobs().iter().find(|job| job.line() == name);
        let colour = |name: &str| job(name).map_or("hue-0".into(), |job| hue(run, job.id));
        match self {
            Self::Measures(_, places) => (places.iter().enumerate())
                .map(|(index, &at)| {
                    line(index, MEASURES[at].label, &chart.measures[at].values[..], format!("series-{index}"))
                })
                .collect(),
            Self::Jobs => (chart.job_skews.iter().enumerate())
                .map(|(index, it)| line(index, &it.name, &it.values[..], colour(&it.name)))
                .collect(),
        }
    }

    fn definition(&self, lines: &[Line], run: &Run) -> Html {
        let Self::Measures(_, places) = self else {
            let mut jobs = run.end.jobs().iter();
            let churn = jobs
                .clone()
                .any(|job| job.stream.is_some())
                .then_some(" A churn's jobs count as one.");
            let left_out = jobs.any(|job| lines.iter().all(|line| line.name != job.line()));
            let more = left_out.then(|| format!(" The first {} are drawn.", lines.len()));
            return html! { <p>{ "Skew, counting only that job's allocations." }{ churn }{ more }</p> };
        };
        let entry = |it: &Measure| {
            html! { <p>if places.len() > 1 { <strong>{ it.label }{ ". " }</strong> }{ it.definition }</p> }
        };
        places.iter().map(|&at| entry(&MEASURES[at])).collect()
    }
}

/// A round number at or above the greatest value.
fn ceiling(greatest: f64, unit: Unit) -> f64 {
    let greatest = if greatest > 0.0 { greatest } else { 1.0 };
    let half_decade = 10_f64.powf(greatest.log10().floor()) / 2.0;
    let grain = half_decade.max(if unit == Unit::Share { 0.01 } else { 1.0 });
    (greatest / grain - 1e-9).ceil() * grain
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub topic: Topic,
    pub chart: Same<Chart>,
}

#[component]
pub fn Plot(Props { topic, chart }: &Props) -> Html {
    let (store, area, chart) = (use_store(), use_node_ref(), &chart.0);
    let (lines, measure, last) = (topic.lines(store.run(), chart), topic.measure(), chart.positions.len() - 1);
    let length = f64::from(chart.positions[last].max(1));
    let x = move |position: f64| 100.0 * position.min(length) / length;
    let drawn = use_memo((Same(chart.clone()), topic.clone()), |_| {
        let top = ceiling(lines.iter().flat_map(|line| line.values).copied().fold(0.0, f64::max), measure.unit);
        let path = |line: &Line| {
            let y = |value: f64| 100.0 - 100.0 * value / top;
            let points = chart.positions.iter().zip(line.values);
            let turns: String = points
                .map(|(&at, &value)| format!("H{:.2}V{:.1}", x(at.into()), y(value)))
                .collect();
            html! { <path class={line.class.clone()} d={format!("M0 {:.1}{turns}", y(line.values[0]))} /> }
        };
        (top, lines.iter().map(path).collect::<Html>())
    });
    let position = store.playhead().position;
    let point = chart
        .positions
        .partition_point(|&at| at as usize <= position)
        .saturating_sub(1);
    let show = |value| measure.show(value, &store.run().timeline.words.cpu_unit);

    let points = chart.clone();
    let seek = move |point: usize| {
        let to = points.positions[point.min(last)] as usize;
        (to != position).then_some(Action::Transport(Transport::Seek(to)))
    };
    let (element, points, seek_there) = (area.clone(), chart.clone(), seek.clone());
    let follow = store.with(move |state, event: PointerEvent| {
        let bounds = element.cast::<Element>()?.get_bounding_client_rect();
        let at = length * (f64::from(event.client_x()) - bounds.left()) / bounds.width();
        // A pointer that only passes over does not interrupt playback.
        let meant = !state.playhead().is_playing() || event.buttons() != 0;
        seek_there(points.positions.partition_point(|&it| f64::from(it) < at.round())).filter(|_| meant)
    });
    let onkeydown = store.with(move |_, event: KeyboardEvent| {
        let to = match event.key().as_str() {
            "ArrowLeft" | "ArrowDown" => point.saturating_sub(1),
            "ArrowRight" | "ArrowUp" => point + 1,
            _ => return None,
        };
        event.prevent_default();
        seek(to)
    });

    let steps = &store.run().timeline.steps;
    let starts = steps.iter().skip(1).filter(|_| steps.len() <= STEPS_MARKED);
    let boundaries: String = starts
        .map(|step| format!("M{:.2} 0V100", x(step.events.start as f64)))
        .collect();
    let told: Vec<_> = lines
        .iter()
        .map(|line| format!("{} {}", line.name, show(line.values[point])))
        .collect();
    let key = |line: &Line| {
        html! {
            <li>
                if *topic == Topic::Jobs || lines.len() > 1 {
                    <svg viewBox="0 0 20 4" aria-hidden="true"><path class={line.class.clone()} d="M0 2h20" /></svg>
                    <span>{ line.name }{ " " }</span>
                }
                <strong>{ show(line.values[point]) }</strong>
            </li>
        }
    };
    html! {
        <div class="plot-card" role="group" aria-label={topic.title()}>
            <div class="head">
                <h3>{ topic.title() }</h3>
                <ul class={classes!((lines.len() > 1).then_some("many"))}>{ for lines.iter().map(key) }</ul>
            </div>
            <div
                class="area"
                ref={area}
                role="slider"
                tabindex="0"
                aria-label={topic.title()}
                aria-valuemin="0"
                aria-valuemax={length.to_string()}
                aria-valuenow={position.to_string()}
                aria-valuetext={format!("event {position}: {}", told.join(", "))}
                onpointermove={&follow}
                onpointerdown={follow}
                {onkeydown}
            >
                <span class="top">{ show(drawn.0) }</span>
                <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
                    <path class="grid" d={format!("M0 0h100M0 100h100{boundaries}")} />
                    <path class="now" d={format!("M{:.2} -4V104", x(position as f64))} />
                    { drawn.1.clone() }
                </svg>
            </div>
            <div class="axis" aria-hidden="true">
                <span>{ "0" }</span>
                <span>{ format!("{length} events, {}", Millis::seconds(chart.seconds[last].round() as u64)) }</span>
            </div>
            <div class="definition">{ topic.definition(&lines, store.run()) }</div>
        </div>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_scale_ends_on_a_round_number_that_holds_every_value() {
        assert_eq!([0.0, 0.4, 3.0, 12.0, 6600.0].map(|it| ceiling(it, Unit::Count)), [1.0, 1.0, 3.0, 15.0, 7000.0]);
    }
}
