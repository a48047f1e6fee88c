//! Scorers that simply read something off the node.

use crate::engine::pipeline::{Context, NodeInfo, Scorer, Sight};
use crate::model::Resources;
use crate::record::{count, decimal};

#[derive(Clone)]
pub struct ListPosition;

impl Scorer for ListPosition {
    fn sight(&self, _: &Context) -> Sight {
        Sight::Node
    }

    fn score(&mut self, _: &Context, site: NodeInfo) -> Option<f64> {
        Some((site.id.0 + 1).into())
    }

    fn working(&mut self, _: &Context, site: NodeInfo) -> String {
        format!("number {} in the list of nodes", site.id.0 + 1)
    }
}

/// What is free before placing.
#[derive(Clone, Copy)]
pub enum Free {
    Cpu,
    Memory,
    Disk,
}

impl Free {
    pub fn of(self, amounts: Resources) -> u64 {
        match self {
            Self::Cpu => amounts.cpu,
            Self::Memory => amounts.memory,
            Self::Disk => amounts.disk,
        }
    }
}

impl Scorer for Free {
    fn sight(&self, _: &Context) -> Sight {
        Sight::Node
    }

    fn score(&mut self, _: &Context, site: NodeInfo) -> Option<f64> {
        Some(self.of(site.free()) as f64)
    }

    fn working(&mut self, _: &Context, site: NodeInfo) -> String {
        format!("{} − {} = {}", self.of(site.node().capacity), self.of(site.used()), self.of(site.free()))
    }
}

pub fn share(part: u64, whole: u64) -> f64 {
    if whole == 0 { 1.0 } else { part as f64 / whole as f64 }
}

#[derive(Clone)]
pub struct CpuShare;

impl Scorer for CpuShare {
    fn sight(&self, _: &Context) -> Sight {
        Sight::Node
    }

    fn score(&mut self, context: &Context, site: NodeInfo) -> Option<f64> {
        Some(share(site.used().cpu + context.spec().ask_on(site.node()).cpu, site.node().capacity.cpu))
    }

    fn working(&mut self, context: &Context, site: NodeInfo) -> String {
        let (used, ask, all) = (site.used().cpu, context.spec().ask_on(site.node()).cpu, site.node().capacity.cpu);
        format!("({used} + {ask}) / {all} = {}", decimal(share(used + ask, all)))
    }
}

/// How many of the group's allocations on a node have a version other than the one being placed.
fn outgoing(context: &Context, site: NodeInfo) -> u32 {
    site.state.count(context.request.group) - site.state.count_version(context.request.group, context.request.version)
}

/// How loaded the node will be once this allocation has landed and the group's outgoing version has gone.
#[derive(Clone)]
pub struct Load;

impl Load {
    fn after(context: &Context, site: NodeInfo) -> Resources {
        let mut used = site.used() + context.spec().ask_on(site.node());
        if outgoing(context, site) > 0 {
            let old = site
                .allocs()
                .filter(|(_, it)| it.group == context.request.group && it.version != context.request.version);
            old.for_each(|(_, alloc)| used -= alloc.ask);
        }
        used
    }
}

impl Scorer for Load {
    fn sight(&self, _: &Context) -> Sight {
        Sight::Node
    }

    fn score(&mut self, context: &Context, site: NodeInfo) -> Option<f64> {
        let (after, all) = (Self::after(context, site), site.node().capacity);
        Some((share(after.cpu, all.cpu) + share(after.memory, all.memory)) / 2.0)
    }

    fn working(&mut self, context: &Context, site: NodeInfo) -> String {
        let (after, all, load) =
            (Self::after(context, site), site.node().capacity, self.score(context, site).unwrap_or(0.0));
        let less = match outgoing(context, site) {
            0 => String::new(),
            old => format!(", less {} of the outgoing version", count(old, &context.words.alloc)),
        };
        let mean = format!("({} / {} + {} / {}) / 2 = {}", after.cpu, all.cpu, after.memory, all.memory, decimal(load));
        format!("CPU and memory after placing{less}\n{mean}")
    }
}

/// How many allocations the node has, less the group's outgoing version.
#[derive(Clone)]
pub struct Crowd;

impl Scorer for Crowd {
    fn sight(&self, _: &Context) -> Sight {
        Sight::Node
    }

    fn score(&mut self, context: &Context, site: NodeInfo) -> Option<f64> {
        Some((site.state.allocs.len() as u32 - outgoing(context, site)).into())
    }

    fn working(&mut self, context: &Context, site: NodeInfo) -> String {
        format!(
            "{} of all jobs, less {} of the outgoing version",
            site.state.allocs.len(),
            outgoing(context, site)
        )
    }
}
