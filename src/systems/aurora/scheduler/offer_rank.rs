//! The order in which Aurora tries offers, as a score of which the lowest wins.
//!
//! Aurora sorts offers by the hash of the Java object that holds each one. In effect, an offer draws a random rank when
//! it arrives, and keeps that rank for as long as it is held.

use crate::engine::pipeline::{Context, NodeInfo, Scorer, Shape};
use crate::model::Millis;
use crate::record::decimal;

pub struct OfferRank;

impl Scorer for OfferRank {
    fn score(&self, _: &Shape, node: NodeInfo) -> Option<f64> {
        Some(node.random_rank())
    }

    fn explain(&self, context: &Context, node: NodeInfo) -> String {
        let offer = context.observe(node.id);
        let rank = decimal(offer.rank);
        match offer.away_until {
            Some(next_offer) => {
                let wait = Millis(next_offer.0 - context.now.0);
                format!("its last offer drew {rank}; the next comes in {wait} and draws again")
            }
            None => format!("its offer drew {rank} at random when it arrived, and keeps that while it is held"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;
    use crate::systems::aurora::scheduler::Offers;

    #[test]
    fn each_offer_has_a_rank_of_its_own_whatever_the_load() {
        let hosts = || Fixture::new(2).view(Offers::new(Vec::new(), true));
        let ranks = hosts().scores(OfferRank);
        assert_ne!(ranks[0], ranks[1]);
        assert_eq!(hosts().running(&[0, 0, 0]).scores(OfferRank), ranks);
    }
}
