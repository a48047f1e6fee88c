//! Each variant's run at the shared playhead, and the first decision where they part.

use super::cluster;
use super::entry::{Entry, badge};
use crate::analysis::Standing;
use crate::state::{Action, Dialog, AnalysisAction, Run, Transport, Variant};
use crate::store::Store;
use crate::ui::{self, Icon, button, icon, icon_button, prose};
use crate::words::Scale;
use placeground::model::Millis;
use placeground::record::{Candidate, count};
use placeground::run::{Comparison, Parting, Side, letter};
use placeground::scenario::Scenario;
use yew::prelude::*;

const CANDIDATES: usize = 3;

pub struct Race {
    runs: Vec<Run>,
    frames: Vec<Vec<u32>>,
    pub parting: Option<Parting>,
}

impl Race {
    pub fn new(scenarios: Vec<Scenario>, Comparison { timelines, frames, parting }: Comparison) -> Self {
        let runs = scenarios
            .into_iter()
            .zip(timelines)
            .map(|(scenario, it)| Run::new(scenario.into(), it))
            .collect();
        Self { runs, frames, parting }
    }

    /// How many of each run's events have happened.
    fn positions(&self, frame: usize) -> &[u32] {
        &self.frames[frame.min(self.frames.len() - 1)]
    }

    /// For each step, the first frame in which every run has finished it.
    pub fn step_ends(&self) -> Vec<usize> {
        let steps = self.runs.iter().map(|run| run.timeline.steps.len()).max().unwrap_or(0);
        let short = |frame: &[u32], step| {
            self.runs
                .iter()
                .zip(frame)
                .any(|(run, &at)| (at as usize) < run.span(step).end)
        };
        (0..steps)
            .map(|step| self.frames.partition_point(|frame| short(frame, step)))
            .collect()
    }

    pub fn time(&self, frame: usize) -> Millis {
        let time = |(run, &at): (&Run, &u32)| Some(run.timeline.events[at.checked_sub(1)? as usize].time);
        self.runs
            .iter()
            .zip(self.positions(frame))
            .filter_map(time)
            .max()
            .unwrap_or_default()
    }

    pub fn cpu_units(&self) -> impl Iterator<Item = String> {
        self.runs.iter().map(|run| run.timeline.words.cpu_unit.clone())
    }
}

pub fn lane(store: &Store, place: usize, entry: &Entry, lanes: usize, race: Option<&Race>) -> Html {
    let remove = store.on(AnalysisAction::Variant(place, None).into());
    let shown = race.map(|race| (&race.runs[place], race.positions(store.comparison_playhead().frame)[place] as usize));
    html! {
        <div class="lane" role="group" aria-label={format!("{}: {}", letter(place), entry.name)}>
            <div class="head">
                <button
                    class="name"
                    title={entry.full_name.clone()}
                    aria-label={format!("Change {}: {}", letter(place), entry.name)}
                    onclick={store.on(Action::open(Dialog::ChooseVariant(place)))}
                >
                    { badge(place) }
                    <strong>{ &entry.heading }</strong>
                    { icon(Icon::Down) }
                </button>
                if lanes > *Variant::AT_ONCE.start() {
                    { icon_button(Icon::Close, format!("Remove {}", letter(place)), remove) }
                }
            </div>
            <p class="muted detail">{ &entry.detail }</p>
            if let Some((run, position)) = shown { { moment(run, position) } } else { <div class="minis waiting" /> }
        </div>
    }
}

fn moment(run: &Run, position: usize) -> Html {
    let (picture, event) = (run.picture(position), position.checked_sub(1));
    let landed = event
        .and_then(|event| run.timeline.events[event].decision()?.landed)
        .map(|(_, node)| node);
    let pending = picture.pending_total();
    let error = run.timeline.error.as_ref().filter(|_| position == run.length());
    // A run that ends early has not met what it never reached.
    let standing = Standing::worst(run, position).filter(|(_, it)| error.is_none() || *it == Standing::Broken);
    html! {
        <>
            { cluster::view(run, &picture, landed) }
            <div class="row wrap tags">
                <span class="tag">{ format!("{} running", picture.running().count()) }</span>
                if pending > 0 { <span class="tag bad">{ icon(Icon::Clock) }{ format!("{pending} pending") }</span> }
                if let Some((tone, picture, word)) = standing.map(|(_, it)| it.tag()) {
                    <span class={classes!("tag", tone)} title="The expectations so far">{ icon(picture) }{ word }</span>
                }
                if let Some(first) = run.timeline.warnings.first() {
                    <span class="tag" title={first.to_string()}>
                        { icon(Icon::Warning) }{ count(run.timeline.warnings.len(), "warning") }
                    </span>
                }
            </div>
            if let Some(problem) = error {
                <p class="callout bad">{ "The run ends here. " }{ ui::problem(problem) }</p>
            } else if let Some(event) = event {
                <p class="said">
                    <strong>{ format!("Step {}. ", run.step_of(event) + 1) }</strong>{ prose(&run.narrate(event)) }
                </p>
            } else {
                <p class="said">{ "Before the first step." }</p>
            }
        </>
    }
}

pub fn parting(store: &Store, race: &Race) -> Html {
    let Some(Parting { at, frame, sides }) = &race.parting else {
        return html! { <p class="empty">{ "They never part: with this seed, every placement lands alike." }</p> };
    };
    let visit = store.on(Action::Transport(Transport::Seek(*frame as usize)));
    let column = |(place, (side, run)): (usize, (&Option<Side>, &Run))| {
        let sentence = side.as_ref().map_or("It makes no such placement.", |side| &side.sentence);
        html! {
            <li>
                <p>{ badge(place) }{ " " }<strong>{ prose(sentence) }</strong></p>
                { for side.iter().map(|side| reasons(run, side)) }
            </li>
        }
    };
    html! {
        <div class="parting" role="group" aria-label="First difference">
            <div class="row wrap">
                <span class="parting-mark">{ icon(Icon::Fork) }</span>
                <h3>{ format!("They first part at step {}, placement {}", at.step + 1, at.placement + 1) }</h3>
                { button("small", None, "Go there", visit) }
            </div>
            <ul class="lanes">{ for sides.iter().zip(&race.runs).enumerate().map(column) }</ul>
        </div>
    }
}

fn reasons(run: &Run, Side { explanation: why, .. }: &Side) -> Html {
    let scale = Scale::of(why);
    let candidate = |it: &Candidate| {
        let class = classes!("tag", (Some(it.node) == why.node).then_some("chosen"));
        html! {
            <span {class} title={it.working.clone()}>
                { run.node_name(it.node) }{ " " }<code>{ scale.show(it.total) }</code>
            </span>
        }
    };
    html! {
        <>
            <p>{ prose(&why.headline) }</p>
            if !why.columns.is_empty() {
                <div class="row wrap">{ for why.candidates.iter().take(CANDIDATES).map(candidate) }</div>
            }
            { for why.remarks.iter().map(|remark| html! { <p class="muted">{ prose(remark) }</p> }) }
        </>
    }
}
