//! The facts that nodes report once a minute, and the load that the broker reads from them.

use crate::engine::cluster::Cluster;
use crate::engine::pipeline::{Context, Feed, News, NodeInfo, Preference, Report};
use crate::model::{Millis, NodeId};
use crate::random::Rng;
use crate::record::{NodeReport, count};
use std::collections::BTreeSet;

const EVERY: Millis = Millis::seconds(60);
const DEFAULT_SLOTS: u32 = 60;

fn slots(cluster: &Cluster, node: NodeId) -> u32 {
    cluster.node(node).node.slots.unwrap_or(DEFAULT_SLOTS)
}

fn percent(cluster: &Cluster, node: NodeId, gears: u32) -> f64 {
    match slots(cluster, node) {
        0 => 100.0,
        slots => f64::from(gears) * 100.0 / f64::from(slots),
    }
}

/// The share of a node's slots that were taken when it last reported, in percent.
pub(super) fn load(context: &Context, node: NodeId) -> f64 {
    percent(context.cluster, node, context.feed.report(context.cluster, node, context.now).allocs)
}

/// The reported load beside the true one.
pub(super) fn describe_load(context: &Context, node: NodeId) -> String {
    let (report, truth) = (
        context.feed.report(context.cluster, node, context.now),
        context.cluster.node(node).allocs.len() as u32,
    );
    let (age, slots) = (Millis(context.now.0 - report.as_of.0), slots(context.cluster, node));
    let reported =
        format!("{} in {slots} slots, {:.1}%", count(report.allocs, &context.words.alloc), load(context, node));
    format!(
        "{age} ago it reported {reported}; it now has {truth}, {:.1}%",
        percent(context.cluster, node, truth)
    )
}

#[derive(Clone, Default)]
pub struct Facts {
    reported: Vec<u32>,
    /// Nodes that have changed since, and when they will say so.
    changed: BTreeSet<NodeId>,
    due: Option<Millis>,
}

fn last_report(now: Millis) -> Millis {
    Millis(now.0 - now.0 % EVERY.0)
}

impl Feed for Facts {
    fn report(&self, _: &Cluster, node: NodeId, now: Millis) -> Report {
        Report {
            allocs: self.reported[node.index()],
            as_of: last_report(now),
            ..Report::default()
        }
    }

    fn heard(&self, cluster: &Cluster, node: NodeId) -> Option<NodeReport> {
        Some(NodeReport::Load {
            allocs: self.reported[node.index()],
            slots: slots(cluster, node),
            every: EVERY,
        })
    }

    fn hear(&mut self, cluster: &Cluster, node: NodeId, news: News, now: Millis, _: &mut Rng) {
        if node.index() == self.reported.len() {
            self.reported.push(cluster.node(node).allocs.len() as u32);
        } else if news != News::Arrived {
            self.changed.insert(node);
            self.due = Some(last_report(now) + EVERY);
        }
    }

    fn next_refresh(&self) -> Option<Millis> {
        self.due
    }

    fn advance(&mut self, cluster: &Cluster, now: Millis, _: &mut Rng) -> Vec<NodeId> {
        if self.due.take_if(|due| *due <= now).is_none() {
            return Vec::new();
        }
        self.changed
            .iter()
            .for_each(|node| self.reported[node.index()] = cluster.node(*node).allocs.len() as u32);
        std::mem::take(&mut self.changed).into_iter().collect()
    }
}

/// Drops no node. It puts the load that the later steps go by in the table.
#[derive(Clone)]
pub struct ActiveCapacity;

impl Preference for ActiveCapacity {
    fn prepare(&mut self, _: &Context) -> bool {
        true
    }

    fn keep(&mut self, _: &Context, _: &mut Vec<NodeId>) {}

    fn evidence(&mut self, context: &Context, site: NodeInfo) -> Option<(f64, String)> {
        Some((load(context, site.id), describe_load(context, site.id)))
    }
}
