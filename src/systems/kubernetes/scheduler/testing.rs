//! Shorthand for the tests of these plugins.

use super::topology::ZONE;
use crate::engine::pipeline::fixture::{Fixture, TestCluster, named, no_plugins};
use crate::engine::pipeline::{AnyFilter, FilterKind, Pipeline, Plugins};
use crate::model::{Labels, Operand};
use crate::plugins::searches::All;
use crate::systems::kubernetes::model::{Peers, Pod, PodTerm, Requirement, Requirements, TermKind};

/// Builds a fixture's jobs as pods. Each pod has the label `app`, with the name of its job.
pub(super) trait WithPods {
    /// Makes the incoming allocation, of the job `web`, a pod.
    fn pod(self, edit: impl FnOnce(&mut Pod)) -> Self;

    /// Adds another job, with one pod on each of these nodes.
    fn pods(self, app: &str, nodes: &[usize], edit: impl FnOnce(&mut Pod)) -> Self;
}

impl WithPods for Fixture {
    fn pod(self, edit: impl FnOnce(&mut Pod)) -> Self {
        self.group(|group| group.set_pod(new_pod("web", edit)))
    }

    fn pods(self, app: &str, nodes: &[usize], edit: impl FnOnce(&mut Pod)) -> Self {
        self.other(app, nodes, |_, group| group.set_pod(new_pod(app, edit)))
    }
}

fn new_pod(app: &str, edit: impl FnOnce(&mut Pod)) -> Pod {
    let labels = Labels::from([("app".into(), app.into())]);
    let mut pod = Pod { namespace: "default".into(), labels, ..Pod::default() };
    edit(&mut pod);
    pod
}

/// Returns a fixture with one node for each of these zones. An empty name gives a node with no zone.
pub(super) fn nodes_in_zones(zones: &[&str]) -> Fixture {
    Fixture::new(zones.len()).label(ZONE, zones)
}

pub(super) fn zone_key() -> Operand {
    Operand::Meta(ZONE.into())
}

pub(super) fn label_is(key: &str, value: &str) -> Requirements {
    Requirements(vec![Requirement::equal(key, value)])
}

pub(super) fn pods_of(app: &str) -> Peers {
    Peers::with(label_is("app", app))
}

/// Returns an affinity or anti-affinity term, by zone, about the pods of one job.
pub(super) fn zone_term(kind: TermKind, app: &str) -> PodTerm {
    PodTerm { peers: pods_of(app), key: zone_key(), kind }
}

/// Returns a function that says which nodes pass the filter. It keeps the filter's counts from one call to the next, as
/// a run does, so a test can change the cluster in between.
pub(super) fn long_lived(filter: AnyFilter) -> impl FnMut(&TestCluster) -> Vec<bool> {
    let mut pipeline = Pipeline::new(Plugins { filters: vec![named(filter)], ..no_plugins() }, Box::new(All));
    move |test| {
        let passes =
            |node| pipeline.passes(test.environment(), &test.request, node, &[], FilterKind::Status..=FilterKind::Room);
        test.cluster.node_ids().map(passes).collect()
    }
}
