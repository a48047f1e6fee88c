//! Each way that the scenario can end, as a card that plays a seed which gives it.

use super::picture;
use crate::analysis::expectation::watch;
use crate::analysis::figures::{self, percent};
use crate::store::{Same, use_store};
use crate::ui::{Icon, button, hue, icon, prose};
use crate::words::thousands;
use placeground::run::{Odds, Outcome};
use std::cmp::Reverse;
use yew::prelude::*;

const AT_A_TIME: usize = 24;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub odds: Same<Odds>,
    /// More seeds are on their way.
    pub searching: bool,
    /// More controls, beside those for the order.
    pub children: Html,
}

#[component]
pub fn Outcomes(props: &Props) -> Html {
    let (store, uneven_first, room) = (use_store(), use_state(|| false), use_state(|| AT_A_TIME));
    let (odds, grouping) = (&props.odds.0, store.grouping());
    let all = &odds.outcomes;
    let mut by_evenness: Vec<&Outcome> = odds.finished().collect();
    by_evenness.sort_by_cached_key(|outcome| Reverse(outcome.unevenness()));
    let ends = by_evenness.first().zip(by_evenness.last());
    let worst = ends
        .filter(|(worst, best)| worst.unevenness() > best.unevenness())
        .map(|ends| *ends.0);
    let mut listed = if *uneven_first { by_evenness } else { odds.finished().collect() };
    // However rare the most uneven is, it keeps a place in the first row.
    if let Some(place @ 3..) = listed.iter().position(|outcome| Some(*outcome) == worst) {
        listed[2..=place].rotate_right(1);
    }
    // The runs that cannot finish come before all others.
    listed.splice(0..0, odds.unfinished().map(|(outcome, _)| outcome));
    let rest = listed.split_off(listed.len().min(*room));
    let tallest = listed
        .iter()
        .filter_map(|outcome| outcome.layout.first().copied())
        .max()
        .unwrap_or(0);
    let bin = grouping.over.as_deref().unwrap_or("node");
    let card = |outcome: &&Outcome| {
        let (seed, is_worst) = (outcome.seed, Some(*outcome) == worst);
        let detail = match outcome.interval {
            Some([low, high]) => format!("{} to {}", percent(low), percent(high)),
            None => "exact".into(),
        };
        let [low, high] = outcome.interval.unwrap_or_default().map(|bound| bound * 100.0);
        let style = format!("--done:{:.2}%;--low:{low:.2}%;--high:{high:.2}%", outcome.chance * 100.0);
        html! {
            <li key={format!("{:?} {:?}", outcome.unfinished.as_ref().map(|halt| halt.step), outcome.layout)}>
                <button
                    class={classes!("card", "outcome", (is_worst || outcome.unfinished.is_some()).then_some("worst"))}
                    disabled={seed.is_none()}
                    onclick={seed.map(|seed| watch(&store, seed))}
                >
                    <span class="share">
                        <strong>{ percent(outcome.chance) }</strong>
                        { " " }
                        <span class="muted">{ detail }</span>
                        { " " }
                    </span>
                    <span class="chance" {style}>if outcome.interval.is_some() { <i /> }</span>
                    if let Some(halt) = &outcome.unfinished {
                        <span class="stacks halt">{ icon(Icon::Warning) }{ "Cannot finish " }</span>
                        <span class="told">{ prose(&format!("Step {}: {}. ", halt.step, halt.reason)) }</span>
                    } else {
                        { picture::layout(&outcome.layout, tallest) }
                        <span class="told">{ figures::layout(&outcome.layout, bin) }{ " " }</span>
                    }
                    <span class="foot">
                        if let Some(seed) = seed {
                            <span class="watch">{ icon(Icon::Play) }{ format!("Watch seed {seed} ") }</span>
                        } else {
                            <span class="muted">
                                { if props.searching { "No seed yet " } else { "No run gave it " } }
                            </span>
                        }
                        if is_worst { <span class="tag bad">{ icon(Icon::Warning) }{ "most uneven" }</span> }
                    </span>
                </button>
            </li>
        }
    };
    let order = |label: &'static str, uneven: bool| {
        let (pressed, setter) = ((*uneven_first == uneven).to_string(), uneven_first.setter());
        html! { <button class="chip" aria-pressed={pressed} onclick={move |_| setter.set(uneven)}>{ label }</button> }
    };
    let job = store
        .run()
        .end
        .jobs()
        .iter()
        .find(|job| Some(job.line()) == grouping.job.as_deref());
    let colour = job.map_or("hue-0".into(), |it| hue(store.run(), it.id));
    let (more, left) = (room.clone(), rest.iter().map(|outcome| outcome.chance).sum());
    html! {
        <>
            <div class="row wrap">
                <h3>{ format!("{} outcome{}", thousands(all.len()), if all.len() == 1 { "" } else { "s" }) }</h3>
                <div class="row grow order" role="group" aria-label="Order">
                    if all.len() > 2 { { order("Likeliest first", false) }{ order("Most uneven first", true) } }
                </div>
                { props.children.clone() }
            </div>
            <ul
                class={classes!("outcomes", (all.len() <= 3).then_some("few"), colour)}
                aria-label="Outcomes"
            >
                { for listed.iter().map(card) }
            </ul>
            if !rest.is_empty() {
                <div class="row wrap">
                    <p class="muted">
                        { format!("And {} more, {} in all.", thousands(rest.len()), percent(left)) }
                    </p>
                    { button("small", None, "Show more", Callback::from(move |_| more.set(*more + AT_A_TIME))) }
                </div>
            }
            <p class="muted">
                { format!("Each picture has a column for every {bin}, the fullest first, whichever {bin} that is. ") }
                { "Nodes that are down count as empty." }
            </p>
        </>
    }
}
