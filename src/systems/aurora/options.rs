//! Aurora's one option, `offer_order`, which says how offers are sorted before the first that fits is taken.

use crate::engine::pipeline::Combine;
use crate::plugins::free::Free;
use crate::policy::shared::SORTED_SEARCH;
use crate::policy::structure::{BEST, Best, COMBINE, SEARCH};
use crate::policy::{About, Options, OrderOption, PolicyOption, Settings};

pub(super) const ALL: &[&dyn PolicyOption] = &[&OFFER_ORDER];

/// The name of the scorer that gives each offer's random rank.
pub(super) const OFFER_RANK_SCORER: &str = "offer-rank";

/// One thing that offers can be sorted by.
#[derive(Clone, Copy)]
pub(super) enum SortKey {
    Random,
    Free(Free),
    RevocableCpu,
}

pub(super) const OFFER_ORDER: OrderOption<SortKey> = OrderOption {
    about: About::new("offer_order", "Offer order", "What offers are sorted by. An amount puts the least free first.")
        .at(110),
    choices: &[
        ("RANDOM", SortKey::Random),
        ("CPU", SortKey::Free(Free::Cpu)),
        ("MEMORY", SortKey::Free(Free::Memory)),
        ("DISK", SortKey::Free(Free::Disk)),
        ("REVOCABLE_CPU", SortKey::RevocableCpu),
    ],
};

/// Returns the amounts that offers are sorted by before their random rank.
pub(super) fn sort_amounts(order: Vec<SortKey>) -> Vec<Free> {
    let mut amounts = Vec::new();
    for key in order {
        match key {
            SortKey::Free(amount) => amounts.push(amount),
            // A random rank leaves no ties for a later key to break.
            SortKey::Random => break,
            // Nothing in a scenario is revocable, so all offers tie on this key.
            SortKey::RevocableCpu => {}
        }
    }
    amounts
}

/// Returns the names of the shared scorers that sort by the amounts in `offer_order`.
pub(super) fn scorers_before_rank(options: &Options) -> Vec<&'static str> {
    let scorer_of = |amount| match amount {
        Free::Cpu => "free-cpu",
        Free::Memory => "free-memory",
        Free::Disk => "free-disk",
    };
    sort_amounts(options.get(&OFFER_ORDER)).into_iter().map(scorer_of).collect()
}

/// Returns whether the first offer that fits wins, in the order of `offer_order`.
/// With any other scorer or search, a later offer may win, and the page must not say that offers are tried in order.
pub(super) fn tries_offers_in_order(settings: &Settings) -> bool {
    let only_rank_counts = matches!(settings.scorers_in_use()[..], [(OFFER_RANK_SCORER, weight)] if weight > 0.0);
    only_rank_counts
        && settings.chosen(&SEARCH) == Some(SORTED_SEARCH)
        && settings.get(&COMBINE) == Combine::InOrder
        && settings.get(&BEST) == Best::Lowest
}
