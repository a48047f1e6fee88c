//! Lists each way that the scenario can end, as a card that plays a seed which ends that way.

use crate::analysis::expectation::watch_seed;
use crate::analysis::figures::{self, percent};
use crate::analysis::stacks;
use crate::state::State;
use crate::store::{Same, Store, use_store};
use crate::ui::{Icon, button, chip, hue_of_line, icon, prose};
use crate::words::thousands;
use placeground::analysis::{Odds, Outcome};
use placeground::sorting::Sort;
use std::cmp::Reverse;
use yew::prelude::*;

/// This many cards are shown at first, and each press of "Show more" adds as many again.
const CARDS_PER_PAGE: usize = 24;
const CARDS_IN_FIRST_ROW: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum Order {
    LikeliestFirst,
    MostUnevenFirst,
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub odds: Same<Odds>,
    /// Whether more seeds are on their way.
    pub is_sampling: bool,
    /// More controls, which stand beside those for the order.
    pub children: Html,
}

#[component]
pub fn Outcomes(props: &Props) -> Html {
    let store = use_store();
    let order = use_state(|| Order::LikeliestFirst);
    let limit = use_state(|| CARDS_PER_PAGE);

    let odds = &props.odds.0;
    let total = odds.outcomes.len();
    let Ranking { outcomes, most_uneven } = rank(odds, *order);
    let (listed, unlisted) = outcomes.split_at(outcomes.len().min(*limit));
    let cards = Cards {
        store: &store,
        most_uneven,
        tallest: listed
            .iter()
            .filter_map(|outcome| outcome.layout.first().copied())
            .max()
            .unwrap_or(0),
        is_sampling: props.is_sampling,
    };
    let order_chip = |label: &str, choice: Order| {
        let choose = order.setter();
        chip(label, *order == choice, Callback::from(move |_| choose.set(choice)))
    };
    let noun = if total == 1 { "outcome" } else { "outcomes" };
    let hue = hue_of_line(store.run(), store.grouping().job.as_deref());
    let class = classes!("outcomes", (total <= CARDS_IN_FIRST_ROW).then_some("few"), hue);
    let bin = bin_noun(&store);
    html! {
        <>
            <div class="row wrap">
                <h3>{ format!("{} {noun}", thousands(total)) }</h3>
                <div class="row grow order" role="group" aria-label="Order">
                    if total > 2 {
                        { order_chip("Likeliest first", Order::LikeliestFirst) }
                        { order_chip("Most uneven first", Order::MostUnevenFirst) }
                    }
                </div>
                { props.children.clone() }
            </div>
            <ul {class} aria-label="Outcomes">{ for listed.iter().map(|outcome| cards.card(outcome)) }</ul>
            if !unlisted.is_empty() {
                { show_more(unlisted, limit.clone()) }
            }
            <p class="muted">
                { format!("Each picture has a column for every {bin}, the fullest first, whichever {bin} that is. ") }
                { "Nodes that are down count as empty." }
            </p>
        </>
    }
}

/// Returns the noun for what one column of a picture stands for.
fn bin_noun(state: &State) -> &str {
    state.grouping().over.as_deref().unwrap_or("node")
}

struct Ranking<'a> {
    outcomes: Vec<&'a Outcome>,
    /// It is `None` if all outcomes are equally even.
    most_uneven: Option<&'a Outcome>,
}

fn rank(odds: &Odds, order: Order) -> Ranking<'_> {
    let mut by_unevenness: Vec<&Outcome> = odds.finished().collect();
    by_unevenness.stable_sort_by_key(|outcome| Reverse(outcome.unevenness()));
    let most_uneven = match by_unevenness[..] {
        [first, .., last] if first.unevenness() > last.unevenness() => Some(first),
        _ => None,
    };
    let mut finished = match order {
        Order::LikeliestFirst => odds.finished().collect(),
        Order::MostUnevenFirst => by_unevenness,
    };
    // However rare the most uneven outcome is, it gets a place in the first row.
    if let Some(index @ CARDS_IN_FIRST_ROW..) = finished.iter().position(|&outcome| Some(outcome) == most_uneven) {
        finished[CARDS_IN_FIRST_ROW - 1..=index].rotate_right(1);
    }
    let unfinished = odds.unfinished().map(|(outcome, _)| outcome);
    Ranking { outcomes: unfinished.chain(finished).collect(), most_uneven }
}

fn show_more(unlisted: &[&Outcome], limit: UseStateHandle<usize>) -> Html {
    let chance = unlisted.iter().map(|outcome| outcome.chance).sum();
    let onclick = Callback::from(move |_| limit.set(*limit + CARDS_PER_PAGE));
    html! {
        <div class="row wrap">
            <p class="muted">{ format!("And {} more, {} in all.", thousands(unlisted.len()), percent(chance)) }</p>
            { button("small", None, "Show more", onclick) }
        </div>
    }
}

/// What all cards share.
struct Cards<'a> {
    store: &'a Store,
    most_uneven: Option<&'a Outcome>,
    /// The tallest stack in any of their pictures.
    tallest: u32,
    is_sampling: bool,
}

impl Cards<'_> {
    fn card(&self, outcome: &Outcome) -> Html {
        let is_most_uneven = Some(outcome) == self.most_uneven;
        let is_bad = is_most_uneven || outcome.unfinished.is_some();
        let class = classes!("card", "outcome", is_bad.then_some("worst"));
        let key = format!("{:?} {:?}", outcome.unfinished.as_ref().map(|halt| halt.step), outcome.layout);
        let onclick = outcome.seed.map(|seed| watch_seed(self.store, seed));
        html! {
            <li {key}>
                <button {class} disabled={outcome.seed.is_none()} {onclick}>
                    { chance(outcome) }
                    { self.ending(outcome) }
                    <span class="foot">
                        { self.seed(outcome) }
                        if is_most_uneven {
                            <span class="tag bad">{ icon(Icon::Warning) }{ "most uneven" }</span>
                        }
                    </span>
                </button>
            </li>
        }
    }

    fn ending(&self, outcome: &Outcome) -> Html {
        html! {
            if let Some(halt) = &outcome.unfinished {
                <span class="stacks halt">{ icon(Icon::Warning) }{ "Cannot finish " }</span>
                <span class="told">{ prose(&format!("Step {}: {}. ", halt.step, halt.reason)) }</span>
            } else {
                { stacks::layout(&outcome.layout, self.tallest) }
                <span class="told">{ figures::layout(&outcome.layout, bin_noun(self.store)) }{ " " }</span>
            }
        }
    }

    fn seed(&self, outcome: &Outcome) -> Html {
        match outcome.seed {
            Some(seed) => html! { <span class="watch">{ icon(Icon::Play) }{ format!("Watch seed {seed} ") }</span> },
            None if self.is_sampling => html! { <span class="muted">{ "No seed yet " }</span> },
            None => html! { <span class="muted">{ "No run gave it " }</span> },
        }
    }
}

/// Shows an outcome's chance as a number and as a bar, with its confidence interval if it was sampled.
fn chance(outcome: &Outcome) -> Html {
    let interval = match outcome.interval {
        Some([low, high]) => format!("{} to {}", percent(low), percent(high)),
        None => "exact".into(),
    };
    let [low, high] = outcome.interval.unwrap_or_default().map(|bound| bound * 100.0);
    let style = format!("--done:{:.2}%;--low:{low:.2}%;--high:{high:.2}%", outcome.chance * 100.0);
    html! {
        <>
            <span class="share">
                <strong>{ percent(outcome.chance) }</strong>
                { " " }
                <span class="muted">{ interval }</span>
                { " " }
            </span>
            <span class="chance" {style}>
                if outcome.interval.is_some() {
                    <i />
                }
            </span>
        </>
    }
}
