//! Totals over all the allocations of the cluster, which the pipeline keeps up as they start and stop.

use crate::engine::cluster::Cluster;
use crate::engine::pipeline::Pipeline;
use crate::model::{GroupSpec, Resources};
use std::cell::RefCell;
use std::rc::Rc;

/// Totals that depend only on the specs and sizes of the allocations that are on nodes. Unlike a
/// [`Counter`](super::Counter), a tally is the same for every request, so it never has to start again.
pub trait Tally: Clone + Default + 'static {
    /// Counts some allocations that are alike. `change` is how many have started, or below zero if they have stopped.
    fn add(&mut self, allocs: TalliedAlloc, change: i64);
}

/// An allocation as a [`Tally`] is shown it.
#[derive(Clone, Copy)]
pub struct TalliedAlloc<'a> {
    pub spec: &'a GroupSpec,
    pub ask: Resources,
    pub is_terminating: bool,
}

impl TalliedAlloc<'_> {
    fn is_like(self, other: TalliedAlloc) -> bool {
        std::ptr::eq(self.spec, other.spec) && self.ask == other.ask && self.is_terminating == other.is_terminating
    }
}

struct KeptTally<T> {
    totals: Rc<T>,
    /// How much of the cluster's log of starts and stops the totals reflect.
    changes_seen: usize,
}

impl Pipeline {
    /// Returns a tally of the cluster as it is now. Only what has changed since the last call is counted.
    pub fn tally<T: Tally>(&self, cluster: &Cluster) -> Rc<T> {
        let changes = cluster.alloc_changes();
        let count_afresh = || KeptTally { totals: Rc::new(count_all::<T>(cluster)), changes_seen: changes.len() };
        let slot = self
            .services
            .tallies
            .find_or_insert(|_| true, || RefCell::new(count_afresh()));
        let kept = &mut *slot.borrow_mut();
        let mut unseen = changes[kept.changes_seen..].iter().map(|change| {
            let alloc = TalliedAlloc { spec: &change.spec, ask: change.ask, is_terminating: change.is_terminating };
            (alloc, if change.started { 1 } else { -1 })
        });
        add_in_runs(Rc::make_mut(&mut kept.totals), &mut unseen);
        kept.changes_seen = changes.len();
        kept.totals.clone()
    }
}

fn count_all<T: Tally>(cluster: &Cluster) -> T {
    let mut totals = T::default();
    let mut present = cluster.groups().iter().flat_map(|group| group.present()).map(|id| {
        let alloc = cluster.alloc(id);
        (TalliedAlloc { spec: &alloc.spec, ask: alloc.ask, is_terminating: alloc.is_terminating() }, 1)
    });
    add_in_runs(&mut totals, &mut present);
    totals
}

/// Allocations that are alike mostly come one after another, so each such run is counted in one call.
fn add_in_runs<T: Tally>(totals: &mut T, changes: &mut dyn Iterator<Item = (TalliedAlloc, i64)>) {
    let mut changes = changes.peekable();
    while let Some((alloc, mut sum)) = changes.next() {
        while let Some((_, change)) = changes.next_if(|(next, _)| next.is_like(alloc)) {
            sum += change;
        }
        totals.add(alloc, sum);
    }
}
