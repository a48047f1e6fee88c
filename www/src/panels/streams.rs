//! The jobs that churn brings, summed up: a card for each stream, and its course over a step.

use crate::state::Run;
use crate::store::{Same, Store};
use crate::ui::hue;
use placeground::model::JobId;
use placeground::record::{Effect, EventKind, Picture};
use std::collections::{BTreeMap, BTreeSet};
use yew::prelude::*;

/// How many points a course is drawn with, at most.
const POINTS: usize = 120;

/// A stream's jobs at the playhead.
#[derive(Default)]
pub struct Tally {
    arrived: usize,
    waiting: usize,
    /// Those that run, by whether they are production work, with one that has their colour.
    tiers: BTreeMap<bool, (JobId, usize)>,
}

impl Tally {
    fn running(&self) -> usize {
        self.tiers.values().map(|tier| tier.1).sum()
    }

    pub fn sentence(&self) -> String {
        format!("{} arrived, {} running, {} waiting", self.arrived, self.running(), self.waiting)
    }
}

pub fn tallies(picture: &Picture) -> BTreeMap<&String, Tally> {
    let mut tallies = BTreeMap::<&String, Tally>::new();
    let waiting: BTreeSet<JobId> = picture.pending().map(|(job, ..)| job.id).collect();
    for (job, stream) in picture.jobs().iter().filter_map(|job| Some((job, job.stream.as_ref()?))) {
        let (tally, runs) = (tallies.entry(stream).or_default(), !picture.tally(job.id).is_empty());
        tally.arrived += 1;
        tally.waiting += usize::from(!runs && waiting.contains(&job.id));
        tally.tiers.entry(job.production).or_insert((job.id, 0)).1 += usize::from(runs);
    }
    tallies
}

pub fn cards(store: &Store) -> Html {
    let card = |(name, tally): (&String, Tally)| {
        let tier = |(&production, &(job, running)): (&bool, &(JobId, usize))| {
            let words = match production {
                true => "production",
                false if tally.tiers.len() > 1 => "other work",
                false => "running",
            };
            html! {
                <div class={classes!("head", hue(store.run(), job))}>
                    <i class="swatch" />
                    { words }
                    { " " }
                    <span class="figures">{ running }</span>
                </div>
            }
        };
        let ended = tally.arrived - tally.running() - tally.waiting;
        html! {
            <li class="job open stream" aria-label={name.clone()}>
                <div class="head">
                    <strong>{ name }</strong>
                    <span class="muted">{ " churn " }</span>
                    <span class="figures" title="Jobs that have arrived">
                        { placeground::record::count(tally.arrived, "job") }
                    </span>
                </div>
                { for tally.tiers.iter().rev().map(tier) }
                <div class="muted">{ format!("{} waiting · {ended} ended", tally.waiting) }</div>
            </li>
        }
    };
    let picture = store.picture();
    let tallies = tallies(&picture);
    html! { if !tallies.is_empty() { <ul>{ for tallies.into_iter().map(card) }</ul> } }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub run: Same<Run>,
    pub step: usize,
    /// How much of the step has been played, in percent.
    pub done: f64,
}

/// How much runs, event by event through a step.
#[component]
pub fn Course(props: &Props) -> Html {
    let outline = use_memo((Same(props.run.0.clone()), props.step), |(run, step)| {
        let levels = run.0.timeline.events[run.0.span(*step)]
            .iter()
            .scan(0, |level: &mut i64, event| {
                *level += i64::from(matches!(event.kind, EventKind::Placement(it) if it.landed.is_some()));
                *level -= event
                    .effects
                    .iter()
                    .filter(|effect| matches!(effect, Effect::Stop(_)))
                    .count() as i64;
                Some(*level)
            });
        let levels: Vec<i64> = levels.collect();
        let (least, most) = levels
            .iter()
            .fold((0, 1), |(least, most), &it| (it.min(least), it.max(most)));
        let point = |(index, level): (usize, &i64)| {
            let height = 85.0 * (most - level) as f64 / (most - least) as f64;
            format!("{:.1}% {height:.0}%,", 100.0 * index as f64 / (levels.len() - 1).max(1) as f64)
        };
        levels
            .iter()
            .enumerate()
            .step_by(levels.len().div_ceil(POINTS).max(1))
            .map(point)
            .collect::<String>()
    });
    let style = format!("--done:{:.1}%;clip-path:polygon({outline}100% 100%,0 100%)", props.done);
    html! { <b class="course" {style} /> }
}
