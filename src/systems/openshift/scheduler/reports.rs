//! The broker's view of the cluster. Each node reports how many gears it has, once a minute.
//!
//! All nodes report together, at each full minute. Between reports, a node can be given more gears than it has slots.

use super::load::slots;
use crate::engine::cluster::Cluster;
use crate::engine::pipeline::{ClusterView, NodeEvent, Observation};
use crate::model::{Millis, NodeId};
use crate::random::Rng;
use crate::record::NodeReport;
use std::collections::BTreeSet;

const REPORT_INTERVAL: Millis = Millis::seconds(60);

#[derive(Clone, Default)]
pub struct Reports {
    /// The number of gears that each node last reported, by the node's id.
    reported_gears: Vec<u32>,
    /// The nodes whose gears have changed since they reported.
    changed: BTreeSet<NodeId>,
    /// When those nodes will report. It is `None` while no report would bring anything new.
    next_report: Option<Millis>,
}

impl Reports {
    fn take_report(&mut self, cluster: &Cluster, node: NodeId) {
        self.reported_gears[node.index()] = cluster.node(node).allocs.len() as u32;
    }
}

impl ClusterView for Reports {
    fn observe(&self, _: &Cluster, node: NodeId, now: Millis) -> Observation {
        let allocs = self.reported_gears[node.index()];
        Observation { allocs, as_of: last_report_time(now), ..Observation::default() }
    }

    fn report(&self, cluster: &Cluster, node: NodeId) -> Option<NodeReport> {
        let allocs = self.reported_gears[node.index()];
        Some(NodeReport::Load { allocs, slots: slots(&cluster.node(node).node), every: REPORT_INTERVAL })
    }

    fn notify(&mut self, cluster: &Cluster, node: NodeId, event: NodeEvent, now: Millis, _: &mut Rng) {
        // A new node reports at once.
        if node.index() >= self.reported_gears.len() {
            self.reported_gears.resize(node.index() + 1, 0);
            self.take_report(cluster, node);
            return;
        }
        match event {
            NodeEvent::AllocStarted | NodeEvent::AllocStopped => {
                self.changed.insert(node);
                self.next_report = Some(last_report_time(now) + REPORT_INTERVAL);
            }
            NodeEvent::Removed => {
                self.changed.remove(&node);
            }
            NodeEvent::Arrived => {}
        }
    }

    fn next_refresh(&self) -> Option<Millis> {
        self.next_report
    }

    fn advance(&mut self, cluster: &Cluster, now: Millis, _: &mut Rng) -> Vec<NodeId> {
        if self.next_report.is_none_or(|time| now < time) {
            return Vec::new();
        }
        self.next_report = None;
        let changed = std::mem::take(&mut self.changed);
        for node in &changed {
            self.take_report(cluster, *node);
        }
        changed.into_iter().collect()
    }
}

fn last_report_time(now: Millis) -> Millis {
    Millis(now.0 - now.0 % REPORT_INTERVAL.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;

    #[test]
    fn a_new_gear_shows_at_the_next_full_minute() {
        let node = NodeId(0);
        let mut test = Fixture::new(1).running(&[0]).build();
        let mut rng = Rng::seeded(1);
        let mut reports = Reports::default();
        reports.notify(&test.cluster, node, NodeEvent::Arrived, Millis(0), &mut rng);
        test.place(node);
        reports.notify(&test.cluster, node, NodeEvent::AllocStarted, Millis::seconds(50), &mut rng);

        let cases = [("the old count stands until the minute is up", 59, 1), ("the report then shows the gear", 60, 2)];
        for (rule, second, expected) in cases {
            let now = Millis::seconds(second);
            reports.advance(&test.cluster, now, &mut rng);
            assert_eq!(reports.observe(&test.cluster, node, now).allocs, expected, "{rule}");
        }
        assert_eq!(reports.next_refresh(), None);
    }

    #[test]
    fn a_view_that_starts_after_a_node_has_left_skips_its_id() {
        let cluster = Fixture::new(2).running(&[1]).build().cluster;
        let mut reports = Reports::default();
        reports.notify(&cluster, NodeId(1), NodeEvent::Arrived, Millis(0), &mut Rng::seeded(1));
        assert_eq!(reports.observe(&cluster, NodeId(1), Millis(0)).allocs, 1);
    }
}
