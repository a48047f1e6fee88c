//! Counts of a plugin's own design, which the pipeline keeps up as allocations start and stop.

use crate::engine::pipeline::Context;
use crate::model::{GroupId, GroupSpec, NodeId};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

/// An allocation that has started or stopped, as a [`Counter`] is shown it.
#[derive(Clone, Copy)]
pub struct CountedAlloc<'a> {
    /// The node that it runs, or ran, on.
    pub node: NodeId,
    /// Its group.
    pub group: GroupId,
    /// Its number in its group.
    pub index: u32,
    /// Its version.
    pub version: u32,
    /// The spec that it runs with.
    pub spec: &'a GroupSpec,
    /// Whether it has been told to stop, and stays only because its node cannot be reached.
    pub is_terminating: bool,
}

/// A way to count the allocations that matter to a request, like kube-scheduler's `PreFilter` with `AddPod` and
/// `RemovePod`. Ask for the result with [`Context::counts`]. Equal counters share their counts.
///
/// The counts may depend on the nodes, and on the request's group, version and spec. They start again when any of
/// those changes. Anything else that they depend on belongs in the key.
pub trait Counter: Clone + PartialEq + 'static {
    /// The counts.
    type Counts: Clone;
    /// Whatever else the counts depend on. Use `()` if there is nothing.
    type Key: PartialEq;

    /// Returns the key for this request.
    fn key(&self, context: &Context) -> Self::Key;

    /// Returns the counts for a cluster in which nothing runs.
    fn empty(&self, context: &Context) -> Self::Counts;

    /// Returns the groups whose allocations might count, so that the first count need not visit all.
    fn groups(&self, context: &Context, counts: &Self::Counts) -> BTreeSet<GroupId>;

    /// Counts an allocation of any group. The change is 1 if it has started, and −1 if it has stopped.
    fn add(&self, context: &Context, counts: &mut Self::Counts, alloc: CountedAlloc, change: i64);
}

struct CounterSlot<C: Counter> {
    counter: C,
    latest: RefCell<Option<KeptCounts<C>>>,
}

/// Counts, with what they are for.
struct KeptCounts<C: Counter> {
    counts: Rc<C::Counts>,
    key: C::Key,
    group: GroupId,
    version: u32,
    spec: Rc<GroupSpec>,
    epoch: u64,
    /// How much of the cluster's log of starts and stops the counts reflect.
    changes_seen: usize,
}

impl<C: Counter> KeptCounts<C> {
    fn count_afresh(counter: &C, key: C::Key, context: &Context) -> Self {
        let cluster = context.cluster;
        let mut counts = counter.empty(context);
        for group in counter.groups(context, &counts) {
            for id in cluster.group(group).present() {
                let alloc = cluster.alloc(id);
                let counted = CountedAlloc {
                    node: alloc.node,
                    group,
                    index: alloc.index,
                    version: alloc.version,
                    spec: &alloc.spec,
                    is_terminating: alloc.is_terminating(),
                };
                counter.add(context, &mut counts, counted, 1);
            }
        }
        Self {
            counts: Rc::new(counts),
            key,
            group: context.request.group,
            version: context.request.version,
            spec: context.request.spec.clone(),
            epoch: cluster.epoch(),
            changes_seen: cluster.alloc_changes().len(),
        }
    }

    fn is_for(&self, key: &C::Key, context: &Context) -> bool {
        let request = context.request;
        self.group == request.group
            && self.version == request.version
            && Rc::ptr_eq(&self.spec, &request.spec)
            && self.epoch == context.cluster.epoch()
            && self.key == *key
    }

    fn catch_up(&mut self, counter: &C, context: &Context) {
        let changes = context.cluster.alloc_changes();
        for change in &changes[self.changes_seen..] {
            let counted = CountedAlloc {
                node: change.node,
                group: change.group,
                index: change.index,
                version: change.version,
                spec: &change.spec,
                is_terminating: change.is_terminating,
            };
            // This copies nothing, because the last placement's state has let go of the counts by now.
            let counts = Rc::make_mut(&mut self.counts);
            counter.add(context, counts, counted, if change.started { 1 } else { -1 });
        }
        self.changes_seen = changes.len();
    }
}

impl Context<'_> {
    /// Returns a counter's counts for this request. Only what has changed since the last call is counted.
    pub fn counts<C: Counter>(&self, counter: &C) -> Rc<C::Counts> {
        let slot = self.services.counters.find_or_insert(
            |known: &CounterSlot<C>| known.counter == *counter,
            || CounterSlot { counter: counter.clone(), latest: RefCell::new(None) },
        );
        let key = counter.key(self);
        let mut latest = slot.latest.borrow_mut();
        latest.take_if(|kept| !kept.is_for(&key, self));
        let kept = latest.get_or_insert_with(|| KeptCounts::count_afresh(counter, key, self));
        kept.catch_up(counter, self);
        kept.counts.clone()
    }
}
