//! Remembers how much of each colour a node holds. Few nodes change from one frame to the next, so this saves adding
//! up every allocation of the cluster for each frame.

use crate::state::Run;
use crate::ui::HUE_COUNT;
use placeground::model::{AllocId, NodeId};
use placeground::record::Picture;
use std::rc::{Rc, Weak};

/// For each colour, the share of a node that the allocations of that colour take.
pub type HueShares = [f64; HUE_COUNT];

/// Identifies the allocations on a node. Their ids only rise, so within one run these two values are enough.
#[derive(Clone, Default, PartialEq)]
struct Contents {
    count: usize,
    newest: Option<AllocId>,
}

#[derive(Clone, Default)]
struct CachedNode {
    contents: Contents,
    shares: HueShares,
}

#[derive(Default)]
pub struct HueCache {
    run: Weak<Run>,
    highlight: Option<Rc<str>>,
    nodes: Vec<CachedNode>,
}

impl HueCache {
    /// Empties the cache if it was filled for another run or another highlight.
    pub fn prepare(&mut self, run: &Rc<Run>, highlight: Option<&Rc<str>>) {
        let nodes = run.peaks.len();
        let run = Rc::downgrade(run);
        if !run.ptr_eq(&self.run) || self.highlight.as_ref() != highlight {
            *self = Self {
                run,
                highlight: highlight.cloned(),
                nodes: vec![CachedNode::default(); nodes],
            };
        }
    }

    /// Returns a node's shares. It calls `add_up` only if the node's allocations have changed.
    pub fn shares(&mut self, picture: &Picture, node: NodeId, add_up: impl FnOnce() -> HueShares) -> HueShares {
        let mut running = picture.running_on(node);
        let contents = Contents { count: running.len(), newest: running.next_back().map(|alloc| alloc.id) };
        let cached = &mut self.nodes[node.index()];
        if cached.contents != contents {
            *cached = CachedNode { contents, shares: add_up() };
        }
        cached.shares
    }
}
