//! How a scheduler hears about its nodes: at once, by offers, or by reports that go stale.

use crate::engine::cluster::Cluster;
use crate::model::{Millis, NodeId};
use crate::random::Rng;
use crate::record::NodeReport;
use dyn_clone::DynClone;

/// What the scheduler has been told about a node.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Report {
    /// The node cannot be used until then.
    pub away_until: Option<Millis>,
    /// A random number that the node keeps for a while.
    pub rank: f64,
    /// How many allocations it had when it last said.
    pub allocs: u32,
    /// When that was.
    pub as_of: Millis,
}

/// What has happened on a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum News {
    /// It is new to the feed, or has changed status.
    Arrived,
    Started,
    Stopped,
}

pub trait Feed: DynClone {
    fn report(&self, cluster: &Cluster, node: NodeId, now: Millis) -> Report;

    /// What to show on the node.
    fn heard(&self, _cluster: &Cluster, _node: NodeId) -> Option<NodeReport> {
        None
    }

    fn hear(&mut self, _cluster: &Cluster, _node: NodeId, _news: News, _now: Millis, _rng: &mut Rng) {}

    /// When pending work is next worth another try, though the cluster itself will not have changed.
    fn next_refresh(&self) -> Option<Millis> {
        None
    }

    /// Catches up with the clock, and returns the nodes whose report has changed.
    fn advance(&mut self, _cluster: &Cluster, _now: Millis, _rng: &mut Rng) -> Vec<NodeId> {
        Vec::new()
    }
}

dyn_clone::clone_trait_object!(Feed);

/// The scheduler sees every node as it is.
#[derive(Clone)]
pub struct Live;

impl Feed for Live {
    fn report(&self, cluster: &Cluster, node: NodeId, now: Millis) -> Report {
        Report {
            allocs: cluster.node(node).allocs.len() as u32,
            as_of: now,
            ..Report::default()
        }
    }
}
