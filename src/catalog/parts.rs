//! Every part that a policy can name, in the order in which they run.

use super::options::Options;
use crate::domain::JobKind;
use crate::parts::{constraints, devices, distinct_hosts, limit, ports, resources, scope, searches, volumes};
use crate::place::{Feed, Filter, Live, Narrow, Preempt, Rule, Scorer, Search};
use crate::rollout::{Controller, Reconciler};
use crate::systems::nomad;

pub(super) struct Part<T> {
    pub name: &'static str,
    pub help: &'static str,
    /// The options that it reads.
    pub options: &'static [&'static str],
    pub honours: &'static [Rule],
    pub build: fn(&Options) -> T,
}

const fn part<T>(name: &'static str, help: &'static str, build: fn(&Options) -> T) -> Part<T> {
    Part { name, help, options: &[], honours: &[], build }
}

impl<T> Part<T> {
    const fn reads(self, options: &'static [&'static str]) -> Self {
        Self { options, ..self }
    }

    const fn honours(self, honours: &'static [Rule]) -> Self {
        Self { honours, ..self }
    }
}

pub(super) fn names<T>(parts: &[Part<T>]) -> Vec<&'static str> {
    parts.iter().map(|part| part.name).collect()
}

type FilterPart = Part<Box<dyn Filter>>;
type ScorerPart = Part<Box<dyn Scorer>>;

macro_rules! parts {
    ($kind:ty: $($name:literal, $help:literal, |$options:pat_param| $build:expr $(, $more:ident $list:expr)*;)*) => {
        &[$(part::<Box<$kind>>($name, $help, |$options| Box::new($build))$(.$more(&$list))*,)*]
    };
}

/// `status` is always on.
pub(super) const FILTERS: &[FilterPart] = parts! { dyn Filter:
    "status", "The node is up, and neither cordoned nor drained.", |_| scope::Status;
    "pool", "The node is in the job's pool.", |_| scope::Pool, honours [Rule::Pool];
    "datacenter", "The node is in one of the job's datacenters.",
        |_| scope::Datacenter::default(), honours [Rule::Datacenters];
    "constraints", "The node has the labels, attributes and drivers that the job requires.",
        |_| constraints::Constraints::default(), honours [Rule::Constraints];
    "volumes", "The node has the job's host volumes.", |_| volumes::Volumes, honours [Rule::Volumes];
    "devices", "The node has the job's devices.", |_| devices::Devices::Present;
    "distinct_hosts", "A job limited to one to a host is not there yet.",
        |_| distinct_hosts::DistinctHosts, honours [Rule::DistinctHosts];
    "distinct_property", "The job is under its limit for the node's rack or other label, as Nomad counts.",
        |_| limit::Limits::new(nomad::reckon), honours [Rule::Limits];
    "ports", "The job's static ports are free.", |_| ports::Ports, honours [Rule::Ports];
    "resources", "Enough CPU, memory and disk are unreserved.", |_| resources::Room, honours [Rule::Cores];
    "free-devices", "The job's devices are free.", |_| devices::Devices::Free, honours [Rule::Devices];
};

pub(super) const PREFERENCES: &[Part<Box<dyn Narrow>>] = &[];

pub(super) const SCORERS: &[ScorerPart] = parts! { dyn Scorer:
    "binpack", "How full the node would be or, under the spread algorithm, how empty. From 0 to 1.",
        |options| nomad::Binpack { spread: options.text("algorithm") == "spread" }, reads ["algorithm"];
    "devices", "How well the node's devices meet the task's affinities.", |_| nomad::DeviceAffinity;
    "job-anti-affinity", "A penalty where the same group already runs. Other jobs do not count.",
        |options| nomad::AntiAffinity { same_version: options.text("anti_affinity") == "same-version" },
        reads ["anti_affinity"];
    "node-reschedule-penalty", "A penalty where this allocation has crashed before.", |_| nomad::ReschedulePenalty;
    "node-affinity", "The weights of the affinities that the node meets, as a share of all their weights.",
        |options| nomad::NodeAffinity::new(options.release()), reads ["release"], honours [Rule::Affinities];
    "allocation-spread", "How short the node's rack or other label is of this group. Other jobs do not count.",
        |options| nomad::AllocationSpread::new(options.release()),
        reads ["release"], honours [Rule::Spreads, Rule::SpreadTargets];
    "preemption", "How unimportant the work is that would be evicted. From 0 to 1.", |_| nomad::PreemptionScore;
};

pub(super) const SEARCHES: &[Part<Box<dyn Search>>] = parts! { dyn Search:
    "all", "Scores every node that fits.", |_| searches::All;
    "first-fit", "Takes the first node that fits, as they are listed.", |_| searches::FirstFit::new(false);
    "sorted", "Keeps the nodes in order of score, and takes the first that fits.", |_| searches::FirstFit::new(true);
    "best-of-k", "Scores a few nodes that fit, taken at random.",
        |options| searches::Sample::new(options.number("sample").unwrap_or(1.0) as usize), reads ["sample"];
    "ring", "Nomad's walk round a shuffled ring.",
        |options| nomad::Ring::new(options.release(), options.number("search_limit").map(|limit| limit as usize)),
        reads ["release", "search_limit"];
};

pub(super) const PREEMPTS: &[Part<Option<Box<dyn Preempt>>>] = &[
    part("none", "Nothing is evicted.", |_| None),
    part("nomad", "Work whose priority is at least 10 lower.", nomad_preemption)
        .reads(&["preemption.service", "preemption.batch", "preemption.system", "preemption.sysbatch"])
        .honours(&[Rule::Priority]),
];

fn nomad_preemption(options: &Options) -> Option<Box<dyn Preempt>> {
    use JobKind::{Batch, Service, Sysbatch, System};
    let kinds = [(Service, "service"), (Batch, "batch"), (System, "system"), (Sysbatch, "sysbatch")];
    let on = kinds.into_iter().filter(|(_, name)| options.flag(&format!("preemption.{name}")));
    Some(Box::new(nomad::Preemption(on.map(|(kind, _)| kind).collect())))
}

pub(super) const ROLLOUTS: &[Part<Box<dyn Controller>>] = parts! { dyn Controller:
    "nomad", "Waves of max_parallel; an old allocation stays if its successor finds no node.",
        |_| Reconciler::new(nomad::HABITS);
};

pub(super) const FEEDS: &[Part<Box<dyn Feed>>] = parts! { dyn Feed:
    "live", "It sees every node as it is.", |_| Live;
};
