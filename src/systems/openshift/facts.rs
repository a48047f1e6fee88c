//! The facts that nodes report once a minute, and the load that the broker reads from them.

use crate::chance::Chooser;
use crate::cluster::Cluster;
use crate::domain::{Millis, NodeId};
use crate::place::{Cx, Feed, Narrow, News, Report, Site};
use crate::record::{Heard, count};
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
pub(super) fn load(cx: &Cx, node: NodeId) -> f64 {
    percent(cx.cluster, node, cx.feed.report(cx.cluster, node, cx.now).allocs)
}

/// The reported load beside the true one.
pub(super) fn describe_load(cx: &Cx, node: NodeId) -> String {
    let (report, truth) = (cx.feed.report(cx.cluster, node, cx.now), cx.cluster.node(node).allocs.len() as u32);
    let (age, slots) = (Millis(cx.now.0 - report.as_of.0), slots(cx.cluster, node));
    let reported = format!("{} in {slots} slots, {:.1}%", count(report.allocs, &cx.words.alloc), load(cx, node));
    format!("{age} ago it reported {reported}; it now has {truth}, {:.1}%", percent(cx.cluster, node, truth))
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
        Report { allocs: self.reported[node.index()], as_of: last_report(now), ..Report::default() }
    }

    fn heard(&self, cluster: &Cluster, node: NodeId) -> Option<Heard> {
        Some(Heard::Load { allocs: self.reported[node.index()], slots: slots(cluster, node), every: EVERY })
    }

    fn hear(&mut self, cluster: &Cluster, node: NodeId, news: News, now: Millis, _: &mut Chooser) {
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

    fn advance(&mut self, cluster: &Cluster, now: Millis, _: &mut Chooser) -> Vec<NodeId> {
        if self.due.take_if(|due| *due <= now).is_none() {
            return Vec::new();
        }
        self.changed.iter().for_each(|node| self.reported[node.index()] = cluster.node(*node).allocs.len() as u32);
        std::mem::take(&mut self.changed).into_iter().collect()
    }
}

/// Drops no node. It puts the load that the later steps go by in the table.
#[derive(Clone)]
pub struct ActiveCapacity;

impl Narrow for ActiveCapacity {
    fn prepare(&mut self, _: &Cx) -> bool {
        true
    }

    fn keep(&mut self, _: &Cx, _: &mut Vec<NodeId>) {}

    fn evidence(&mut self, cx: &Cx, site: Site) -> Option<(f64, String)> {
        Some((load(cx, site.id), describe_load(cx, site.id)))
    }
}
