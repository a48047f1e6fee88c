//! The measures at the end of each variant, averaged over the same seeds.

use super::entry::{Contender, Entry, badge};
use crate::analysis::controls::{self, use_labels};
use crate::analysis::figures::{percent, runs};
use crate::analysis::task::{Task, use_task};
use crate::store::use_store;
use crate::ui::{Icon, icon, prose};
use placeground::api::sheets;
use placeground::problem::Problem;
use placeground::run::{Better, MEASURES, Measure, Scorecard, letter, why_unranked};
use placeground::scenario::Scenario;
use std::ops::{ControlFlow, Range};
use std::rc::Rc;
use yew::prelude::*;

const RUNS: [u64; 4] = [20, 200, 1000, 10_000];
const HELD: &str = "The share of runs that finished with every expectation holding.";
const UNFINISHED: &str = "The share of runs that ended at a step which could not be taken.";

#[derive(Default)]
struct Found {
    seeds: Range<u64>,
    cards: Vec<Scorecard>,
    /// For each variant, whether it has any expectation.
    expects: Vec<bool>,
}

/// A slice counts only once every variant has run it, so that they are always judged on the same seeds.
async fn work(
    (all, seed, runs, over): (Vec<Contender>, u64, u64, Option<String>),
    task: Rc<Task<Found>>,
) -> Result<(), Problem> {
    let scenarios: Vec<_> = all.iter().map(|it| it.scenario(seed)).collect();
    let seeds = scenarios[0].seeds(runs);
    let expects = scenarios.iter().map(Scenario::has_expectations);
    let cards = vec![Scorecard::default(); all.len()];
    task.report(|found| *found = Found { seeds: seeds.clone(), cards, expects: expects.collect() });
    let slice = async |seeds: Range<u64>| {
        let mut cards = Vec::new();
        for (place, scenario) in scenarios.iter().enumerate() {
            let card = task.pool.score(scenario.clone(), seeds.clone(), over.clone()).await;
            cards.push(card.map_err(|problem| Problem::new(format!("{} cannot run: {problem}", letter(place))))?);
        }
        task.report(|found| found.cards.iter_mut().zip(&cards).for_each(|(sum, card)| sum.merge(card)));
        Ok(ControlFlow::Continue(()))
    };
    crate::engine::in_slices(seeds, slice).await
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub entries: Vec<Entry>,
    /// Each variant's unit of CPU, once it is known.
    pub units: Vec<String>,
    pub shown: bool,
}

#[component]
pub fn Scoreboard(Props { entries, units, shown }: &Props) -> Html {
    let (store, wanted) = (use_store(), use_state(|| RUNS[1]));
    let (labels, seed) = (use_labels(store.run()), store.doc().seed);
    let contenders: Vec<_> = entries.iter().map(|it| it.contender.clone()).collect();
    let question = (contenders, seed, *wanted, store.grouping().over.clone());
    let task = use_task(question, *shown, work);
    if !shown {
        return Html::default();
    }
    let found = task.found();
    let made = found.cards.first().map_or(0, |card| card.runs);
    let means: Vec<Vec<f64>> = found.cards.iter().map(Scorecard::means).collect();
    let ranked = Scorecard::are_comparable(&found.cards);
    let measured = |(at, measure): (usize, &Measure)| {
        let unit = |place: usize| units.get(place).unwrap_or(&store.run().timeline.words.cpu_unit);
        let values: Vec<f64> = means.iter().map(|means| means[at]).collect();
        let better = if ranked { measure.better } else { Better::Neither };
        row(measure.label, measure.definition, better, &values, |place| {
            measure.show(values[place], unit(place))
        })
    };
    let held: Vec<f64> = found.cards.iter().map(|card| card.share(card.held)).collect();
    let unfinished: Vec<f64> = found.cards.iter().map(|card| card.share(card.unfinished)).collect();
    let show_unfinished = |place: usize| percent(unfinished[place]);
    let held_better = if found.expects.contains(&false) {
        Better::Neither
    } else {
        Better::Higher
    };
    let show_held = |place: usize| {
        if found.expects[place] {
            percent(held[place])
        } else {
            "none".into()
        }
    };
    let head = |(place, entry): (usize, &Entry)| {
        html! {
            <th scope="col" title={entry.full_name.clone()}>
                { badge(place) }<span class="unseen">{ " " }{ &entry.name }</span>
            </th>
        }
    };
    let key = |(place, entry): (usize, &Entry)| html! { <li>{ badge(place) }{ " " }{ &entry.name }</li> };
    let named: Vec<_> = entries
        .iter()
        .map(|it| it.full_name.clone())
        .zip(found.cards.clone())
        .collect();
    let done = format!("Seeds {} to {}.", found.seeds.start, found.seeds.end.saturating_sub(1));
    let definition = |it: &Measure| html! { <><dt>{ it.label }</dt><dd>{ it.definition }</dd></> };
    html! {
        <div class="aside scoreboard">
            <div class="toolbar">
                <h2 class="grow">{ "Scoreboard" }</h2>
                { controls::label_menu(&store, "Per", &labels) }
                { controls::runs_menu(&wanted, RUNS) }
            </div>
            { controls::progress(&task, made, *wanted, &done) }
            { controls::failure(&task) }
            if let Some(warning) = Entry::overridden(entries) {
                <p class="callout" role="note">{ prose(&warning) }</p>
            }
            if made > 0 {
                <ul class="key" aria-hidden="true">{ for entries.iter().enumerate().map(key) }</ul>
                if !ranked {
                    <div class="callout bad" role="note">
                        { for why_unranked(&found.cards).iter().map(|sentence| html! { <p>{ prose(sentence) }</p> }) }
                    </div>
                }
                <div class="scores" tabindex="0" role="group" aria-label="Means">
                    <table aria-label="Scoreboard">
                        <thead>
                            <tr>
                                <th scope="col">{ format!("At the end, mean of {}", runs(made)) }</th>
                                { for entries.iter().enumerate().map(head) }
                            </tr>
                        </thead>
                        <tbody>
                            if found.expects.contains(&true) {
                                { row("Expectations held", HELD, held_better, &held, show_held) }
                            }
                            if !ranked {
                                { row("Cannot finish", UNFINISHED, Better::Lower, &unfinished, show_unfinished) }
                            }
                            { for MEASURES.iter().enumerate().map(measured) }
                        </tbody>
                    </table>
                </div>
                <div class="row">
                    <p class="grow"><span class="tag good">{ icon(Icon::Check) }{ "the best" }</span></p>
                    { controls::export(&store, "scoreboard", move || sheets::scoreboard(&named)) }
                </div>
                <details>
                    <summary>{ "What the measures mean" }</summary><dl>{ for MEASURES.iter().map(definition) }</dl>
                </details>
            } else if task.is_running() {
                <p class="empty">{ "Running the first seeds…" }</p>
            }
        </div>
    }
}

fn row(
    label: &'static str,
    title: &'static str,
    better: Better,
    values: &[f64],
    show: impl Fn(usize) -> String,
) -> Html {
    let cell = |(place, &value): (usize, &f64)| {
        let best = better.is_best(value, values);
        let shown = show(place);
        let (number, unit) = shown
            .split_once(' ')
            .map_or((shown.as_str(), None), |(number, unit)| (number, Some(unit)));
        html! {
            <td class={classes!(best.then_some("best"))}>
                if best { { icon(Icon::Check) }<span class="unseen">{ "best: " }</span> }
                { number }
                if let Some(unit) = unit { <small>{ " " }{ unit }</small> }
            </td>
        }
    };
    html! { <tr><th scope="row" {title}>{ label }</th>{ for values.iter().enumerate().map(cell) }</tr> }
}
