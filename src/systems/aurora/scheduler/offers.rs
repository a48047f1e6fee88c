//! Mesos offers. Each draws a rank when it arrives, and keeps it until it is used or handed back.

use crate::engine::cluster::Cluster;
use crate::engine::pipeline::{Context, Feed, News, NodeInfo, Report, Scorer, Sight};
use crate::model::{Millis, NodeId, NodeStatus};
use crate::plugins::measures::Free;
use crate::random::Rng;
use crate::record::{NodeReport, decimal};
use std::collections::BTreeSet;

/// How long Mesos keeps a host back once its offer is used or handed back.
const AWAY: Millis = Millis::seconds(5);
/// An unused offer is held this long, and up to `JITTER` more.
const HELD: Millis = Millis::seconds(300);
const JITTER: Millis = Millis::seconds(60);
/// After this long untouched, nothing is left of where an offer stood in its cycle.
const FORGOTTEN: Millis = Millis::seconds(24 * 3600);

#[derive(Clone, Copy, Default)]
struct Offer {
    rank: f64,
    away: bool,
    /// When it comes back or, if it is at hand, expires.
    until: Millis,
}

#[derive(Clone)]
pub struct Offers {
    order: Vec<Free>,
    tried_in_order: bool,
    offers: Vec<Offer>,
    turns: BTreeSet<(Millis, NodeId)>,
}

impl Offers {
    /// `tried_in_order` says whether the policy goes by `order` and the random rank alone.
    pub fn new(order: Vec<Free>, tried_in_order: bool) -> Self {
        Self { order, tried_in_order, offers: Vec::new(), turns: BTreeSet::new() }
    }

    fn set(&mut self, node: NodeId, offer: Offer) {
        self.offers
            .resize(self.offers.len().max(node.index() + 1), Offer::default());
        let old = std::mem::replace(&mut self.offers[node.index()], offer);
        self.turns.remove(&(old.until, node));
        self.turns.insert((offer.until, node));
    }

    fn arrive(&mut self, node: NodeId, at: Millis, rng: &mut Rng) {
        let until = at + HELD + Millis((rng.fraction() * JITTER.0 as f64) as u64);
        self.set(node, Offer { rank: rng.fraction(), away: false, until });
    }

    fn leave(&mut self, node: NodeId, at: Millis) {
        self.set(node, Offer { away: true, until: at + AWAY, ..self.offers[node.index()] });
    }
}

impl Feed for Offers {
    fn report(&self, cluster: &Cluster, node: NodeId, now: Millis) -> Report {
        let (offer, allocs) = (self.offers[node.index()], cluster.node(node).allocs.len() as u32);
        Report {
            away_until: offer.away.then_some(offer.until),
            rank: offer.rank,
            allocs,
            as_of: now,
        }
    }

    fn heard(&self, cluster: &Cluster, node: NodeId) -> Option<NodeReport> {
        let (offer, state) = (self.offers[node.index()], cluster.node(node));
        let keys = self
            .order
            .iter()
            .map(|free| free.of(state.node.capacity - state.used) as f64);
        let keys = keys.chain([offer.rank]).collect();
        let away_until = offer.away.then_some(offer.until);
        let heard = NodeReport::Offer { keys, tried_in_order: self.tried_in_order, away_until };
        (state.status == NodeStatus::Up).then_some(heard)
    }

    fn hear(&mut self, _: &Cluster, node: NodeId, news: News, now: Millis, rng: &mut Rng) {
        match news {
            News::Arrived => self.arrive(node, now, rng),
            News::Stopped if self.offers[node.index()].away => {}
            News::Started | News::Stopped => self.leave(node, now),
        }
    }

    fn advance(&mut self, _: &Cluster, now: Millis, rng: &mut Rng) -> Vec<NodeId> {
        let mut changed = BTreeSet::new();
        while let Some((time, node)) = self.turns.first().copied().filter(|(time, _)| *time <= now) {
            changed.insert(node);
            if time + FORGOTTEN < now {
                let cycle = (HELD + JITTER).0 as f64;
                self.arrive(node, Millis(now.0 - (rng.fraction() * cycle) as u64), rng);
            } else if self.offers[node.index()].away {
                self.arrive(node, time, rng);
            } else {
                self.leave(node, time);
            }
        }
        changed.into_iter().collect()
    }
}

#[derive(Clone)]
pub struct OfferRank;

impl Scorer for OfferRank {
    fn sight(&self, _: &Context) -> Sight {
        Sight::Node
    }

    fn score(&mut self, context: &Context, site: NodeInfo) -> Option<f64> {
        Some(context.feed.report(context.cluster, site.id, context.now).rank)
    }

    fn working(&mut self, context: &Context, site: NodeInfo) -> String {
        let report = context.feed.report(context.cluster, site.id, context.now);
        let rank = decimal(report.rank);
        match report.away_until {
            Some(back) => {
                format!(
                    "its last offer drew {rank}; the next comes in {} and draws again",
                    Millis(back.0 - context.now.0)
                )
            }
            None => format!("its offer drew {rank} at random when it arrived, and keeps that while it is held"),
        }
    }
}
