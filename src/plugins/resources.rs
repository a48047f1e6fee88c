//! The filter for CPU, memory, disk and whole cores. An exact fit passes.

use crate::engine::pipeline::{Context, Filter, FilterKind, NodeInfo, Objection, Sight};
use crate::model::{JobId, Resources};
use crate::record::{count, list};
use std::collections::BTreeMap;

#[derive(Clone)]
pub struct Room;

/// Picks out one of the resources.
type Amount = fn(Resources) -> u64;

pub fn free_cores(site: NodeInfo) -> u32 {
    site.allocs()
        .fold(site.node().cores, |free, (_, alloc)| free.saturating_sub(alloc.spec.cores))
}

/// `web 2920, db 512 and other work 100`, the largest first.
fn reservations(context: &Context, site: NodeInfo, amount: Amount) -> String {
    let mut by_job: BTreeMap<JobId, u64> = BTreeMap::new();
    site.allocs()
        .for_each(|(_, alloc)| *by_job.entry(alloc.job).or_default() += amount(alloc.ask));
    let named = by_job
        .into_iter()
        .map(|(job, taken)| (context.cluster.job(job).spec.name.as_str(), taken));
    let mut holders: Vec<(&str, u64)> = named.chain([("other work", amount(site.node().preloaded))]).collect();
    holders.retain(|(_, taken)| *taken > 0);
    holders.sort_by_key(|(_, taken)| std::cmp::Reverse(*taken));
    list(holders.iter().map(|(job, taken)| format!("{taken} by {job}")))
}

impl Filter for Room {
    fn kind(&self) -> FilterKind {
        FilterKind::Room
    }

    fn sight(&self, _: &Context) -> Sight {
        Sight::Node
    }

    fn passes(&mut self, context: &Context, site: NodeInfo) -> bool {
        let spec = context.spec();
        site.node().capacity.covers(site.used() + spec.ask_on(site.node()))
            && (spec.cores == 0 || free_cores(site) >= spec.cores)
    }

    fn objection(&mut self, context: &Context, site: NodeInfo) -> Objection {
        let (node, cores) = (site.node(), context.spec().cores);
        if cores > free_cores(site) {
            let has = if node.cores == 0 {
                "lists no `cores`".into()
            } else {
                format!("has {} free", free_cores(site))
            };
            let reason = format!("needs {} to itself, {has}", count(cores, "core"));
            return Objection { reason, blockers: site.allocs_where(|alloc| alloc.spec.cores > 0) };
        }
        let ask = context.spec().ask_on(node);
        let kinds: [(_, _, Amount); 3] = [
            (context.words.cpu_unit.as_str(), "CPU", |all| all.cpu),
            ("MiB", "memory", |all| all.memory),
            ("MiB", "disk", |all| all.disk),
        ];
        let short = kinds
            .into_iter()
            .filter(|(_, _, of)| of(site.used() + ask) > of(node.capacity));
        let reasons = short.map(|(unit, name, of)| {
            let (needs, all, free) =
                (format!("needs {} {unit} of {name}", of(ask)), of(node.capacity), of(site.free()));
            match of(ask) > all {
                true => format!("{needs}, has {all} {unit} in all"),
                false => {
                    format!(
                        "{needs}, has {free} {unit} free (reserved, used or not: {})",
                        reservations(context, site, of)
                    )
                }
            }
        });
        let could_fit = node.capacity.covers(ask);
        Objection {
            reason: reasons.collect::<Vec<_>>().join("; "),
            blockers: site.allocs_where(|_| could_fit),
        }
    }
}
