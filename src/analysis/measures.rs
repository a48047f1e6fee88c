//! How good a layout is, by several measures, at any moment of a run.

use super::percent;
use crate::model::{GroupId, JobId, Millis, NodeStatus, Resources};
use crate::problem::Problem;
use crate::record::{Effect, Event, EventKind, JobView, NodeView, Picture, StopReason, Timeline};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A chart has about this many points at most.
const POINTS: usize = 400;
/// So many jobs get a line of their own in the chart of skew.
const JOB_LINES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Measure {
    pub key: &'static str,
    pub label: &'static str,
    pub definition: &'static str,
    pub unit: Unit,
    pub better: Better,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    Count,
    /// From 0 to 1.
    Share,
    Cpu,
    Memory,
    Seconds,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Better {
    Lower,
    Higher,
    Neither,
}

impl Better {
    /// Whether a value beats some of `all`, and none of them beats it.
    pub fn is_best(self, value: f64, all: &[f64]) -> bool {
        let beats = |a: f64, b: f64| self == Self::Lower && a < b || self == Self::Higher && a > b;
        all.iter().any(|&other| beats(value, other)) && !all.iter().any(|&other| beats(other, value))
    }
}

macro_rules! measures {
    ($($key:ident, $label:literal, $unit:ident, $better:ident, $definition:literal;)*) => {
        pub const MEASURES: &[Measure] = &[$(Measure {
            key: stringify!($key), label: $label, definition: $definition, unit: Unit::$unit, better: Better::$better,
        },)*];

        struct Reading { $($key: f64,)* }

        impl Reading {
            fn values(self) -> Vec<f64> {
                vec![$(self.$key,)*]
            }
        }
    };
}

measures! {
    skew, "Skew", Count, Lower,
        "The most allocations on a node less the fewest, over the nodes in service. With a label: over its values.";
    job_skew, "Worst job's skew", Count, Lower, "The same for each job by itself, and the greatest of those.";
    cpu_used, "CPU reserved", Share, Neither, "Reserved CPU, as a share of all that the nodes in service have.";
    memory_used, "Memory reserved", Share, Neither, "Reserved memory, as a share of all that the nodes in service have.";
    nodes_used, "Nodes in use", Count, Lower, "Nodes with anything running on them.";
    nodes_needed, "Nodes needed", Count, Neither,
        "The fewest nodes whose CPU and memory add up to what is reserved. No packing can use fewer.";
    stranded, "Stranded capacity", Share, Lower,
        "What is free on nodes where not even the smallest job fits, as a share of the whole: of CPU or memory, whichever is more.";
    largest_cpu, "Largest fit, CPU", Cpu, Higher, "The most CPU that one more allocation could have.";
    largest_memory, "Largest fit, memory", Memory, Higher, "The most memory that one more allocation could have.";
    pending, "Pending", Count, Lower, "Allocations that wait for a node.";
    longest_wait, "Longest wait", Seconds, Lower, "The longest that any group has had work pending without a break, so far.";
    evictions, "Evictions", Count, Lower, "Allocations preempted so far.";
    examined, "Nodes examined", Count, Lower, "How many nodes the search has looked at for each placement so far, on average.";
    worst_loss, "Worst failure", Share, Lower,
        "The share of all running allocations that is lost if the fullest node dies. With a label: its fullest value.";
}

impl Measure {
    pub fn show(&self, value: f64, cpu_unit: &str) -> String {
        match self.unit {
            _ if value.is_nan() => "none".into(),
            Unit::Count => format!("{value:.2}").trim_end_matches('0').trim_end_matches('.').into(),
            Unit::Share => percent(value),
            Unit::Cpu => format!("{value:.0} {cpu_unit}"),
            Unit::Memory => format!("{value:.0} MiB"),
            Unit::Seconds => Millis::seconds(value.round() as u64).to_string(),
        }
    }
}

/// Every measure through a run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Chart {
    /// For each point, how many events have been applied, and the simulated time in seconds.
    pub positions: Vec<u32>,
    pub seconds: Vec<f64>,
    /// One for each of [`MEASURES`], named by its key.
    pub measures: Vec<Series>,
    /// The skew of each of the first few jobs, in the order of their ids. A churn's jobs count as one, under its name.
    pub job_skews: Vec<Series>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Series {
    pub name: String,
    pub values: Vec<f64>,
}

/// Follows a run's events, and reads the measures at any point.
pub(super) struct Meter<'a> {
    picture: Picture,
    over: Option<&'a str>,
    now: Millis,
    pending_since: BTreeMap<GroupId, Millis>,
    longest_wait: u64,
    evictions: u32,
    decisions: u64,
    examined: u64,
}

fn ratio(part: u64, whole: u64) -> f64 {
    if whole == 0 { 0.0 } else { part as f64 / whole as f64 }
}

impl<'a> Meter<'a> {
    pub fn new(timeline: &Timeline, over: Option<&'a str>) -> Self {
        let (picture, pending_since) = (Picture::at_start(timeline), BTreeMap::new());
        Self {
            picture,
            over,
            now: Millis(0),
            pending_since,
            longest_wait: 0,
            evictions: 0,
            decisions: 0,
            examined: 0,
        }
    }

    pub fn advance(&mut self, event: &Event) {
        self.picture.advance(event);
        if std::mem::replace(&mut self.now, event.time) != event.time {
            let oldest = self.pending_since.values().min().unwrap_or(&self.now);
            self.longest_wait = self.longest_wait.max(self.now.0 - oldest.0);
        }
        for effect in &event.effects {
            match *effect {
                Effect::Pending(group, 0) => drop(self.pending_since.remove(&group)),
                Effect::Pending(group, _) => drop(self.pending_since.entry(group).or_insert(self.now)),
                _ => {}
            }
        }
        self.evictions += u32::from(matches!(event.kind, EventKind::Stop { reason: StopReason::Preempted { .. }, .. }));
        if let Some(decision) = event.decision() {
            (self.decisions, self.examined) = (self.decisions + 1, self.examined + u64::from(decision.examined));
        }
    }

    /// Refuses a label that no node has, over which anything would seem even.
    pub fn check_label(&self) -> Result<(), Problem> {
        let nodes = self.picture.nodes();
        let unknown = |label: &&str| !nodes.is_empty() && nodes.iter().all(|view| view.node.label(label).is_none());
        self.over
            .filter(unknown)
            .map_or(Ok(()), |label| Err(Problem::new(format!("no node has the label `{label}`"))))
    }

    /// A draining node counts for as long as it holds work.
    fn in_service(&self) -> impl Iterator<Item = &NodeView> + Clone {
        self.picture
            .nodes()
            .iter()
            .filter(|view| view.status.keeps_work() || view.status == NodeStatus::Draining)
    }

    /// All allocations in each bin, and the skew over the bins of the jobs that share each key.
    fn spread<K: Ord + Copy>(&self, key: impl Fn(JobId) -> K) -> (Vec<u64>, BTreeMap<K, u64>) {
        let (mut bins, mut by_job) = (BTreeMap::<&str, u64>::new(), BTreeMap::<K, BTreeMap<&str, u64>>::new());
        for view in self.in_service() {
            let Some(bin) = self
                .over
                .map_or(Some(view.node.name.as_str()), |label| view.node.label(label))
            else {
                continue;
            };
            *bins.entry(bin).or_default() += self.picture.running_on(view.id).len() as u64;
            self.picture
                .running_on(view.id)
                .for_each(|it| *by_job.entry(key(it.job)).or_default().entry(bin).or_default() += 1);
        }
        let skew = |held: &BTreeMap<&str, u64>| {
            let fewest = if held.len() < bins.len() { None } else { held.values().min() };
            held.values().max().unwrap_or(&0) - fewest.unwrap_or(&0)
        };
        (bins.values().copied().collect(), by_job.iter().map(|(job, held)| (*job, skew(held))).collect())
    }

    /// The fewest nodes whose capacity covers an amount, taking the largest first.
    fn nodes_for(&self, amount: u64, of: fn(Resources) -> u64) -> usize {
        let mut sizes: Vec<u64> = self.in_service().map(|view| of(view.node.capacity)).collect();
        sizes.sort_unstable_by(|a, b| b.cmp(a));
        sizes
            .iter()
            .scan(0, |covered, size| Some(std::mem::replace(covered, *covered + size)))
            .filter(|it| *it < amount)
            .count()
    }

    /// The values of [`MEASURES`].
    pub fn read(&self) -> Vec<f64> {
        let picture = &self.picture;
        let sum = |amounts: &mut dyn Iterator<Item = Resources>| amounts.fold(Resources::default(), |sum, it| sum + it);
        let all = sum(&mut self.in_service().map(|view| view.node.capacity));
        let used = sum(&mut self.in_service().map(|view| picture.used(view.id)));
        let open = self.in_service().filter(|view| view.status == NodeStatus::Up);
        let free = open.map(|view| view.node.capacity - picture.used(view.id));
        let jobs = picture
            .jobs()
            .iter()
            .filter(|job| !job.stopped && !job.kind.on_every_node());
        let mut asks: Vec<(u64, u64)> = jobs
            .flat_map(|job| &job.groups)
            .map(|it| (it.ask.cpu, it.ask.memory))
            .collect();
        asks.sort_unstable();
        asks.dedup();
        let takes_none = |free: &Resources| asks.iter().all(|(cpu, memory)| *cpu > free.cpu || *memory > free.memory);
        let stranded = sum(&mut free.clone().filter(|free| !asks.is_empty() && takes_none(free)));
        let usable = free.filter(|free| free.cpu > 0 && free.memory > 0);
        let (bins, skews) = self.spread(|job| job);
        let (most, fewest) = (bins.iter().max().unwrap_or(&0), bins.iter().min().unwrap_or(&0));
        let reading = Reading {
            skew: (most - fewest) as f64,
            job_skew: skews.values().copied().max().unwrap_or(0) as f64,
            cpu_used: ratio(used.cpu, all.cpu),
            memory_used: ratio(used.memory, all.memory),
            nodes_used: picture
                .nodes()
                .iter()
                .filter(|view| picture.used(view.id) != Resources::default())
                .count() as f64,
            nodes_needed: self
                .nodes_for(used.cpu, |it| it.cpu)
                .max(self.nodes_for(used.memory, |it| it.memory)) as f64,
            stranded: ratio(stranded.cpu, all.cpu).max(ratio(stranded.memory, all.memory)),
            largest_cpu: usable.clone().map(|free| free.cpu).max().unwrap_or(0) as f64,
            largest_memory: usable.map(|free| free.memory).max().unwrap_or(0) as f64,
            pending: picture.pending_total() as f64,
            longest_wait: self.longest_wait as f64 / 1000.0,
            evictions: self.evictions.into(),
            examined: ratio(self.examined, self.decisions),
            worst_loss: ratio(*most, picture.running().count() as u64),
        };
        reading.values()
    }
}

/// Skew and the worst failure are taken `over` a label's values, or over nodes.
pub fn chart(timeline: &Timeline, over: Option<&str>) -> Chart {
    let series = |name: &str| Series { name: name.into(), values: Vec::new() };
    let mut chart = Chart {
        measures: MEASURES.iter().map(|it| series(it.key)).collect(),
        ..Chart::default()
    };
    let (mut meter, all) = (Meter::new(timeline, over), timeline.events.len());
    // A point costs a pass over the cluster, so a very large run gets fewer.
    let points = (20_000_000 / (all + timeline.nodes.len() + 1)).clamp(20, POINTS);
    for position in 0..=all {
        if position % all.div_ceil(points).max(1) == 0 || position == all {
            let (values, (_, skews)) = (meter.read(), meter.spread(|job| meter.picture.job(job).line()));
            for name in meter.picture.jobs().iter().map(JobView::line) {
                if chart.job_skews.len() < JOB_LINES && chart.job_skews.iter().all(|line| line.name != name) {
                    chart
                        .job_skews
                        .push(Series { values: vec![0.0; chart.positions.len()], ..series(name) });
                }
            }
            for line in &mut chart.job_skews {
                line.values.push(skews.get(line.name.as_str()).copied().unwrap_or(0) as f64);
            }
            chart
                .measures
                .iter_mut()
                .zip(values)
                .for_each(|(line, value)| line.values.push(value));
            chart.positions.push(position as u32);
            chart.seconds.push(meter.now.0 as f64 / 1000.0);
        }
        timeline
            .events
            .get(position)
            .into_iter()
            .for_each(|event| meter.advance(event));
    }
    chart
}
