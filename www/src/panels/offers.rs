//! The offers that a scheduler holds, in the order in which it tries them, and those that are away.
//! A policy with scorers or a search of its own has no such order, since it ranks the offers afresh for each task.

use crate::state::{Action, Stage, State};
use crate::store::use_store;
use placeground::model::{Millis, NodeId};
use placeground::record::{Effect, NodeReport, Picture, decimal, short};
use yew::prelude::*;

/// Of more offers than this, the first at hand and the first to return are shown.
const SHOWN: usize = 12;
const FEWEST_AWAY: usize = 3;

struct Offer<'a> {
    node: NodeId,
    keys: &'a [f64],
    away_until: Option<Millis>,
    tried_in_order: bool,
}

impl<'a> Offer<'a> {
    /// What it is listed by. Where the keys do not decide, the offers at hand keep the nodes' order.
    fn order(&self) -> (Option<Millis>, &'a [f64]) {
        (self.away_until, if self.tried_in_order { self.keys } else { &[] })
    }
}

/// A placement under way sees the offers that came just before it.
fn offers<'a>(state: &'a State, picture: &'a Picture) -> Vec<Offer<'a>> {
    let mut heard: Vec<_> = picture.nodes().iter().map(|view| view.heard.as_ref()).collect();
    if state.playhead().stage != Stage::Rest && state.past_placement().is_none() {
        let effects = state.run().timeline.events[state.playhead().position].effects.iter();
        for effect in effects.take_while(|effect| !matches!(effect, Effect::Alloc(_) | Effect::Stop(_))) {
            if let Effect::NodeReport(node, news) = effect
                && let Some(known) = heard.get_mut(node.index())
            {
                *known = news.as_ref();
            }
        }
    }
    let offer = |(index, heard): (usize, Option<&'a NodeReport>)| match heard? {
        &NodeReport::Offer { ref keys, away_until, tried_in_order } => {
            Some(Offer { node: NodeId::at(index), keys, away_until, tried_in_order })
        }
        NodeReport::Load { .. } => None,
    };
    heard.into_iter().enumerate().filter_map(offer).collect()
}

/// The first few, in their order.
fn first<'a>(offers: impl Iterator<Item = &'a Offer<'a>>) -> Vec<&'a Offer<'a>> {
    let mut first: Vec<&Offer> = Vec::new();
    for offer in offers {
        if first.get(SHOWN - 1).is_none_or(|last| offer.order() < last.order()) {
            first.insert(first.partition_point(|other| other.order() <= offer.order()), offer);
            first.truncate(SHOWN);
        }
    }
    first
}

#[component]
pub fn Offers() -> Html {
    let store = use_store();
    let picture = store.shown();
    let offers = offers(&store, &picture);
    if offers.is_empty() {
        return Html::default();
    }
    let [held, away] = [false, true].map(|away| first(offers.iter().filter(|it| it.away_until.is_some() == away)));
    let at_hand = offers.iter().filter(|offer| offer.away_until.is_none()).count();
    let held_shown = held.len().min(SHOWN - away.len().min(FEWEST_AWAY));
    let mut shown: Vec<_> = held[..held_shown]
        .iter()
        .copied()
        .chain(away)
        .take(SHOWN)
        .enumerate()
        .collect();
    // In the document they keep the nodes' order, so that each slides to its new place.
    shown.sort_by_key(|(_, offer)| offer.node);
    let under_way = store.playhead().event().filter(|_| store.playhead().stage == Stage::Move);
    let taken = under_way
        .and_then(|event| store.run().timeline.events[event].decision()?.landed)
        .map(|it| it.1);
    let card = |&(place, offer): &(usize, &Offer)| {
        let name = store.run().node_name(offer.node);
        let (rank, amounts) = offer.keys.split_last().unwrap_or((&0.0, &[]));
        let keys: Vec<_> = amounts
            .iter()
            .map(|amount| short(*amount))
            .chain([decimal(*rank)])
            .collect();
        let (lead, figure, label) = match offer.away_until {
            Some(back) => {
                let wait = Millis::seconds(back.0.saturating_sub(store.shown_time().0).div_ceil(1000));
                ("back in ", wait.to_string(), format!("{name}: away, back in {wait}"))
            }
            None if !offer.tried_in_order => ("", "at hand".into(), format!("{name}: at hand")),
            None => {
                let lead = if amounts.is_empty() { "rank " } else { "free " };
                (lead, keys[0].clone(), format!("{name}: number {}, by {}", place + 1, keys.join(", then ")))
            }
        };
        let class = classes!(offer.away_until.map(|_| "away"), (taken == Some(offer.node)).then_some("taken"));
        html! {
            <li key={offer.node.0} {class} style={format!("--place:{place}")}>
                <button aria-label={label.clone()} title={label} onclick={store.on(Action::Focus(Some(offer.node)))}>
                    <strong>{ name }</strong>
                    <small><span>{ lead }</span>{ figure }</small>
                </button>
            </li>
        }
    };
    let order = if offers[0].tried_in_order {
        "tried from the left"
    } else {
        "the policy chooses among them"
    };
    html! {
        <section class="offers" aria-label="Offers">
            <hgroup>
                <h2>{ "Offers" }</h2>
                <p class="muted">{ format!("{at_hand} at hand, {order} · {} away", offers.len() - at_hand) }</p>
            </hgroup>
            <div class="queue">
                <ul style={format!("--places:{}", shown.len().max(5))}>{ for shown.iter().map(card) }</ul>
            </div>
        </section>
    }
}
