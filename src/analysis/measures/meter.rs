//! Follows the events of a recorded run, and computes the measures at any point of it.

use super::Reading;
use crate::model::{GroupId, JobId, Millis, NodeStatus, Resources};
use crate::problem::Problem;
use crate::record::{Effect, Event, EventKind, NodeView, Picture, StopReason, Timeline};
use crate::sorting::Sort;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

pub(super) struct Meter<'a> {
    picture: Picture,
    /// The label whose values are the bins for skew. Without one, each node is a bin.
    over: Option<&'a str>,
    now: Millis,
    /// For each group that has pending work, the time since which it has had some without a break.
    pending_since: BTreeMap<GroupId, Millis>,
    longest_wait_millis: u64,
    evictions: u32,
    decisions: u64,
    examined: u64,
}

/// How the running allocations are spread over the bins.
pub(super) struct Distribution<K> {
    /// The number of allocations in each bin, of all jobs together.
    totals: Vec<u64>,
    /// The skew of each set of jobs that share a key.
    pub skews: BTreeMap<K, u64>,
}

impl<'a> Meter<'a> {
    /// Starts before the first event of the run.
    pub fn new(timeline: &Timeline, over: Option<&'a str>) -> Self {
        Self {
            picture: Picture::at_start(timeline),
            over,
            now: Millis(0),
            pending_since: BTreeMap::new(),
            longest_wait_millis: 0,
            evictions: 0,
            decisions: 0,
            examined: 0,
        }
    }

    pub fn picture(&self) -> &Picture {
        &self.picture
    }

    pub fn now(&self) -> Millis {
        self.now
    }

    /// Applies the next event of the run.
    pub fn advance(&mut self, event: &Event) {
        self.picture.advance(event);
        // The wait is measured before the event's effects are, since one of them may end it.
        if self.now != event.time {
            self.now = event.time;
            let oldest = self.pending_since.values().min().unwrap_or(&self.now);
            self.longest_wait_millis = self.longest_wait_millis.max(self.now.0 - oldest.0);
        }
        for effect in &event.effects {
            let Effect::Pending(group, count) = *effect else { continue };
            if count == 0 {
                self.pending_since.remove(&group);
            } else {
                self.pending_since.entry(group).or_insert(self.now);
            }
        }
        if matches!(event.kind, EventKind::Stop { reason: StopReason::Preempted { .. }, .. }) {
            self.evictions += 1;
        }
        if let Some(decision) = event.decision() {
            self.decisions += 1;
            self.examined += u64::from(decision.examined);
        }
    }

    /// Refuses a label that no node has. There would be no bins, so any layout would seem even.
    pub fn check_label(&self) -> Result<(), Problem> {
        let Some(label) = self.over else { return Ok(()) };
        let nodes = self.picture.nodes();
        if !nodes.is_empty() && nodes.iter().all(|view| view.node.label(label).is_none()) {
            return Err(Problem::new(format!("no node has the label `{label}`")));
        }
        Ok(())
    }

    /// Returns the current value of each of [`MEASURES`](super::MEASURES).
    pub fn read(&self) -> Vec<f64> {
        let picture = &self.picture;
        let capacity = total(self.in_service().map(|view| view.node.capacity));
        let used = total(self.in_service().map(|view| picture.used(view.id)));
        let stranded = self.stranded();
        let usable = self.free_room().filter(|free| free.cpu > 0 && free.memory > 0);
        let nodes_for_cpu = self.nodes_to_cover(used.cpu, |capacity| capacity.cpu);
        let nodes_for_memory = self.nodes_to_cover(used.memory, |capacity| capacity.memory);
        let is_used =
            |view: &&NodeView| picture.stranded_on(view.id).len() == 0 && picture.used(view.id) != Resources::default();
        let distribution = self.distribution(|job| job);
        let fullest_bin = distribution.totals.iter().copied().max().unwrap_or(0);
        let emptiest_bin = distribution.totals.iter().copied().min().unwrap_or(0);
        let reading = Reading {
            skew: (fullest_bin - emptiest_bin) as f64,
            job_skew: distribution.skews.values().copied().max().unwrap_or(0) as f64,
            cpu_used: ratio(used.cpu, capacity.cpu),
            memory_used: ratio(used.memory, capacity.memory),
            nodes_used: picture.nodes().iter().filter(is_used).count() as f64,
            nodes_needed: nodes_for_cpu.max(nodes_for_memory) as f64,
            stranded: ratio(stranded.cpu, capacity.cpu).max(ratio(stranded.memory, capacity.memory)),
            largest_cpu: usable.clone().map(|free| free.cpu).max().unwrap_or(0) as f64,
            largest_memory: usable.map(|free| free.memory).max().unwrap_or(0) as f64,
            pending: picture.pending_total() as f64,
            refused: picture.refused_total() as f64,
            longest_wait: self.longest_wait_millis as f64 / 1000.0,
            evictions: self.evictions.into(),
            examined: ratio(self.examined, self.decisions),
            worst_loss: ratio(fullest_bin, picture.running().count() as u64),
        };
        reading.into_values()
    }

    /// Counts the running allocations in each bin. Jobs with the same `key` count as one job.
    pub fn distribution<K: Ord + Copy>(&self, key: impl Fn(JobId) -> K) -> Distribution<K> {
        let mut totals: BTreeMap<&str, u64> = BTreeMap::new();
        let mut by_job: BTreeMap<K, BTreeMap<&str, u64>> = BTreeMap::new();
        for view in self.in_service() {
            let Some(bin) = self.bin_of(view) else { continue };
            let allocs = self.picture.running_on(view.id);
            *totals.entry(bin).or_default() += allocs.len() as u64;
            for alloc in allocs {
                *by_job.entry(key(alloc.job)).or_default().entry(bin).or_default() += 1;
            }
        }
        let mut skews = BTreeMap::new();
        for (job, counts) in by_job {
            let most = counts.values().copied().max().unwrap_or(0);
            // A bin in which the job has nothing is missing from its counts.
            let is_in_every_bin = counts.len() == totals.len();
            let fewest = if is_in_every_bin {
                counts.values().copied().min().unwrap_or(0)
            } else {
                0
            };
            skews.insert(job, most - fewest);
        }
        Distribution { totals: totals.into_values().collect(), skews }
    }

    /// Returns `None` for a node that lacks the label.
    fn bin_of<'v>(&self, view: &'v NodeView) -> Option<&'v str> {
        match self.over {
            Some(label) => view.node.label(label),
            None => Some(&view.node.name),
        }
    }

    /// Returns the nodes that the measures cover. A draining node counts for as long as it holds work.
    fn in_service(&self) -> impl Iterator<Item = &NodeView> + Clone {
        self.picture
            .nodes()
            .iter()
            .filter(|view| view.status.keeps_work() || view.status == NodeStatus::Draining)
    }

    /// Returns what is free on each node that takes new work.
    fn free_room(&self) -> impl Iterator<Item = Resources> + Clone {
        self.in_service()
            .filter(|view| view.status == NodeStatus::Up)
            .map(|view| view.node.capacity - self.picture.used(view.id))
    }

    /// Adds up what is free on the nodes where no job's allocation would fit.
    fn stranded(&self) -> Resources {
        let mut asks = BTreeSet::new();
        for job in self.picture.jobs() {
            // A job that runs on every node already has its place there, so it could not use the free room.
            if !job.stopped && !job.kind.on_every_node() {
                asks.extend(job.groups.iter().map(|group| (group.ask.cpu, group.ask.memory)));
            }
        }
        if asks.is_empty() {
            return Resources::default();
        }
        let fits_none = |free: &Resources| asks.iter().all(|(cpu, memory)| *cpu > free.cpu || *memory > free.memory);
        total(self.free_room().filter(fits_none))
    }

    /// Returns the fewest nodes whose capacity of one resource adds up to `amount`.
    fn nodes_to_cover(&self, amount: u64, resource: fn(Resources) -> u64) -> usize {
        let mut sizes: Vec<u64> = self.in_service().map(|view| resource(view.node.capacity)).collect();
        sizes.stable_sort_by_key(|size| Reverse(*size));
        let mut covered = 0;
        let mut nodes = 0;
        for size in sizes {
            if covered >= amount {
                break;
            }
            covered += size;
            nodes += 1;
        }
        nodes
    }
}

fn total(amounts: impl Iterator<Item = Resources>) -> Resources {
    amounts.fold(Resources::default(), |sum, amount| sum + amount)
}

fn ratio(amount: u64, whole: u64) -> f64 {
    if whole == 0 { 0.0 } else { amount as f64 / whole as f64 }
}
