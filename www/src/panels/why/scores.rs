//! A placement's scores three ways: as signed bars, as a table, and as filled-in formulas.

use super::ask_about;
use crate::store::{Same, Store};
use crate::ui::{Window, button, prose};
use crate::words::{Scale, standing, thousands, total_name};
use placeground::record::{Candidate, Column, Explanation, Score};
use std::{ops::Range, rc::Rc};
use yew::prelude::*;

/// How many of the best candidates are listed. The searched ones and the picked one are added to them.
const BEST: usize = 8;
const MOST: usize = 24;

fn listed<'a>(store: &Store, why: &'a Explanation) -> Vec<&'a Candidate> {
    let wanted = |(rank, it): &(usize, &Candidate)| *rank < BEST || it.reached.is_some();
    let mut listed: Vec<_> = why
        .candidates
        .iter()
        .enumerate()
        .filter(wanted)
        .map(|it| it.1)
        .take(MOST)
        .collect();
    if listed.len() < why.candidates.len() {
        listed[1..].sort_by_key(|it| it.reached.is_none());
    }
    if listed.iter().all(|it| Some(it.node) != store.focus()) {
        listed.extend(why.candidates.iter().find(|it| Some(it.node) == store.focus()));
    }
    listed
}

/// A name such as `NodeResourcesFit`, which may wrap before each capital.
fn breakable(name: &str) -> Html {
    let letters: Vec<char> = name.chars().collect();
    let words = letters.chunk_by(|_, next| !next.is_uppercase());
    words
        .map(|word| html! { <>{ String::from_iter(word) }<wbr /></> })
        .collect()
}

pub fn series(column: usize) -> String {
    format!("series-{}", column % 6)
}

fn row_class(store: &Store, why: &Explanation, candidate: &Candidate) -> Classes {
    classes!(
        (why.node == Some(candidate.node)).then_some("chosen"),
        candidate.reached.is_none().then_some("unreached"),
        (candidate.dropped_by.is_some() && why.node != Some(candidate.node)).then_some("dropped"),
        (store.focus() == Some(candidate.node)).then_some("focused"),
    )
}

pub fn bars(store: &Store, why: &Explanation) -> Html {
    let (listed, scale) = (listed(store, why), Scale::of(why));
    let shares = || {
        listed
            .iter()
            .flat_map(|it| it.scores.iter().flatten().map(|score| score.share))
    };
    // A column with no share in any total, such as a preference, has only its place in the table.
    let weighs = |index: usize| {
        listed
            .iter()
            .any(|it| it.scores[index].as_ref().is_some_and(|score| score.share != 0.0))
    };
    let drawn: Vec<bool> = (0..why.columns.len()).map(weighs).collect();
    let (least, most) = (shares().fold(0.0, f64::min), shares().fold(0.0, f64::max));
    let percent = |share: f64| 100.0 * (share - least) / (most - least).max(f64::MIN_POSITIVE);
    let bar = |(index, (score, column)): (usize, (&Option<Score>, &Column))| {
        let share = score.as_ref().filter(|_| drawn[index])?.share;
        let (from, to) = (percent(share.min(0.0)), percent(share.max(0.0)));
        let style = format!("margin-left:{from:.1}%;width:{:.1}%", to - from);
        Some(html! {
            <i
                class={series(index)}
                {style}
                title={format!("{}: {} of the final score", column.name, scale.show(share))}
            />
        })
    };
    let row = |candidate: &&Candidate| {
        html! {
            <li>
                <button class={row_class(store, why, candidate)} onclick={ask_about(store, candidate.node)}>
                    <span class="who">
                        <strong>{ store.run().node_name(candidate.node) }</strong>
                        { " " }
                        <small>{ standing(why, candidate) }</small>
                    </span>
                    if !why.columns.is_empty() {
                        <span class="plot" style={format!("--zero:{:.1}%", percent(0.0))}>
                            { for candidate.scores.iter().zip(&why.columns).enumerate().filter_map(bar) }
                        </span>
                        { " " }
                        <span class="total">{ scale.show(candidate.total) }</span>
                    }
                </button>
            </li>
        }
    };
    let key = |(index, column): (usize, &Column)| {
        html! { <span class={series(index)} title={column.help.clone()}><i class="swatch" />{ &column.name }</span> }
    };
    let title = match (why.drawn, why.lowest_wins) {
        (true, _) => "Chances in the draw",
        (_, true) => "Shares; lowest wins",
        _ => "Shares",
    };
    let unlisted = why.candidates.len() - listed.len();
    html! {
        <div class="shares">
            if !why.columns.is_empty() {
                <div class="legend">
                    <h3>{ title }</h3>
                    { for why.columns.iter().enumerate().filter(|it| drawn[it.0]).map(key) }
                </div>
            }
            <ul
                aria-label="Candidates"
            >
                { for listed.iter().map(row) }
            </ul>
            if unlisted > 0 {
                <p class="muted">
                    { format!("And {} more that fit. Click any node on the board for its scores.", thousands(unlisted)) }
                </p>
            }
        </div>
    }
}

pub fn table(store: &Store, why: &Rc<Explanation>) -> Html {
    html! { <Table store={store.clone()} why={Same(why.clone())} /> }
}

#[derive(PartialEq, Properties)]
struct TableProps {
    store: Store,
    why: Same<Explanation>,
}

/// The listed candidates or, on request, all of them in a box that scrolls.
#[component]
fn Table(TableProps { store, why }: &TableProps) -> Html {
    let (why, all) = (&why.0, use_state(|| false));
    let (listed, count) = (listed(store, why), why.candidates.len());
    let toggle = (listed.len() < count).then(|| {
        let (label, all) = (
            if *all {
                "Show fewer".into()
            } else {
                format!("Show all {}", thousands(count))
            },
            all.clone(),
        );
        button("small", None, label, Callback::from(move |_| all.set(!*all)))
    });
    let (state, explanation) = (store.clone(), why.clone());
    let rows = move |rows: Range<usize>| {
        grid(&state, &explanation, &explanation.candidates[rows].iter().collect::<Vec<_>>(), true)
    };
    html! {
        <>
            if *all && toggle.is_some() {
                <Window label="Table" class="scores" {count} {rows} />
            } else {
                <div class="scores" tabindex="0" role="group" aria-label="Table">{ grid(store, why, &listed, false) }</div>
            }
            if why.columns.iter().any(|column| column.preference) {
                <p class="muted">
                    { "Columns in " }<i>{ "italics" }</i>{ " are preferences: they can drop a node, and add nothing." }
                </p>
            }
            <div class="row">{ toggle }</div>
        </>
    }
}

/// With `linked`, a node's name asks why not there.
fn grid(store: &Store, why: &Explanation, candidates: &[&Candidate], linked: bool) -> Html {
    let scale = Scale::of(why);
    let scales: Vec<Scale> = (0..why.columns.len()).map(|column| Scale::of_column(why, column)).collect();
    let cell = |(score, scale): (&Option<Score>, &Scale)| match score {
        Some(score) => html! { <td>{ scale.show(score.value) }</td> },
        None => html! { <td class="absent" title="Did not count" /> },
    };
    let row = |candidate: &&Candidate| {
        let (node, name) = (candidate.node, store.run().node_name(candidate.node));
        html! {
            <tr key={node.0} class={row_class(store, why, candidate)} title={standing(why, candidate)}>
                <th scope="row">if linked { <button onclick={ask_about(store, node)}>{ name }</button> } else { { name } }</th>
                { for candidate.scores.iter().zip(&scales).map(cell) }
                <td class="total">{ scale.show(candidate.total) }</td>
            </tr>
        }
    };
    let head = |column: &Column| {
        let class = classes!(column.preference.then_some("preference"));
        html! { <th scope="col" {class} title={column.help.clone()}>{ breakable(&column.name) }</th> }
    };
    html! {
        <table>
            <caption>{ "Scores" }</caption>
            <thead>
                <tr>
                    <th scope="col">{ "node" }</th>
                    { for why.columns.iter().map(head) }
                    <th scope="col">{ total_name(why) }</th>
                </tr>
            </thead>
            <tbody>{ for candidates.iter().map(row) }</tbody>
        </table>
    }
}

/// How the chosen node's scores and the runner-up's make their totals.
pub fn sums(store: &Store, why: &Explanation) -> Html {
    let sum = |it: &Candidate| html! { <><dt>{ store.run().node_name(it.node) }</dt><dd>{ &it.working }</dd></> };
    let scorers = why.columns.iter().filter(|column| !column.preference).count();
    html! { if scorers > 1 { <dl class="sums">{ for why.candidates.iter().take(2).map(sum) }</dl> } }
}

pub fn working(why: &Explanation, candidate: &Candidate) -> Html {
    let scored = why.columns.iter().zip(&candidate.scores).enumerate();
    let formula = |(index, (column, score)): (usize, (&Column, &Option<Score>))| {
        html! {
            <div class={classes!(series(index), column.preference.then_some("preference"))}>
                <dt>
                    <i class="swatch" />
                    <strong>{ &column.name }</strong>
                    { " " }
                    <span class="muted">{ prose(&column.help) }</span>
                </dt>
                <dd>{ score.as_ref().map_or("Did not count for this node.", |score| &score.working) }</dd>
            </div>
        }
    };
    html! {
        if !candidate.working.is_empty() {
            <dl class="working">
                { for scored.map(formula) }
                <div><dt><strong>{ total_name(why) }</strong></dt><dd>{ &candidate.working }</dd></div>
            </dl>
        }
    }
}
