//! The filter for CPU, memory, disk and whole cores. An exact fit passes.

use crate::engine::pipeline::{Context, Filter, FilterKind, NodeInfo, Objection, Shape};
use crate::model::{JobId, Resources};
use crate::record::{count, list};
use crate::sorting::Sort;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// Passes the nodes that have enough unreserved.
pub struct Room;

/// One of the resources, as a reason names it.
struct Resource<'a> {
    name: &'static str,
    unit: &'a str,
    amount: fn(Resources) -> u64,
}

/// Returns how many of the node's cores no allocation has reserved.
pub fn free_cores(node: NodeInfo) -> u32 {
    node.allocs()
        .fold(node.spec().cores, |free, (_, alloc)| free.saturating_sub(alloc.spec.cores))
}

impl Filter for Room {
    fn kind(&self) -> FilterKind {
        FilterKind::Room
    }

    fn passes(&self, shape: &Shape, node: NodeInfo) -> bool {
        node.spec().capacity.covers(node.used() + shape.ask_on(node.spec()))
            && (shape.cores == 0 || free_cores(node) >= shape.cores)
    }

    fn explain(&self, context: &Context, node: NodeInfo) -> Objection {
        if context.shape.cores > free_cores(node) {
            return lack_of_cores(context.shape.cores, node);
        }
        let resources = [
            Resource { name: "CPU", unit: &context.words.cpu_unit, amount: |all| all.cpu },
            Resource { name: "memory", unit: "MiB", amount: |all| all.memory },
            Resource { name: "disk", unit: "MiB", amount: |all| all.disk },
        ];
        let shortages: Vec<String> = resources
            .iter()
            .filter_map(|resource| shortage(context, node, resource))
            .collect();
        // No allocation is in the way on a node that would be too small even if it were empty.
        let could_fit = node.spec().capacity.covers(context.shape.ask_on(node.spec()));
        Objection { reason: shortages.join("; "), blockers: node.allocs_where(|_| could_fit) }
    }
}

fn lack_of_cores(cores: u32, node: NodeInfo) -> Objection {
    let has = if node.spec().cores == 0 {
        "lists no `cores`".into()
    } else {
        format!("has {} free", free_cores(node))
    };
    Objection {
        reason: format!("needs {} to itself, {has}", count(cores, "core")),
        blockers: node.allocs_where(|alloc| alloc.spec.cores > 0),
    }
}

/// Describes the shortage of one resource, if there is one.
fn shortage(context: &Context, node: NodeInfo, resource: &Resource) -> Option<String> {
    let Resource { name, unit, amount } = resource;
    let ask = context.shape.ask_on(node.spec());
    let capacity = amount(node.spec().capacity);
    if amount(node.used() + ask) <= capacity {
        return None;
    }
    let needs = format!("needs {} {unit} of {name}", amount(ask));
    if amount(ask) > capacity {
        return Some(format!("{needs}, has {capacity} {unit} in all"));
    }
    let reserved = reservations(context, node, resource);
    Some(format!("{needs}, has {} {unit} free (reserved, used or not: {reserved})", amount(node.free())))
}

/// Lists who has reserved the resource, the largest first: `2920 by web, 512 by db and 100 by other work`.
fn reservations(context: &Context, node: NodeInfo, resource: &Resource) -> String {
    let mut by_job: BTreeMap<JobId, u64> = BTreeMap::new();
    for (_, alloc) in node.allocs() {
        *by_job.entry(alloc.job).or_default() += (resource.amount)(alloc.ask);
    }
    let mut holders: Vec<(&str, u64)> = by_job
        .into_iter()
        .map(|(job, taken)| (context.cluster.job(job).spec.name.as_str(), taken))
        .collect();
    holders.push(("other work", (resource.amount)(node.spec().preloaded)));
    holders.retain(|(_, taken)| *taken > 0);
    holders.stable_sort_by_key(|(_, taken)| Reverse(*taken));
    list(holders.iter().map(|(holder, taken)| format!("{taken} by {holder}")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;

    #[test]
    fn memory() {
        for (rule, memory, expected) in [
            ("an exact fit passes", 600, ""),
            (
                "a reason names the holders, the largest first",
                601,
                "needs 601 MiB of memory, has 600 MiB free (reserved, used or not: 300 by other work and 100 by db)",
            ),
            ("a node that is too small blames nobody", 1001, "needs 1001 MiB of memory, has 1000 MiB in all"),
        ] {
            let fixture = Fixture::new(1)
                .node(0, |node| node.preloaded.memory = 300)
                .other("db", &[0], |_, _| {})
                .group(|group| group.ask.memory = memory);
            assert_eq!(fixture.reasons(Room), [expected], "{rule}");
        }
    }

    #[test]
    fn a_core_is_reserved_whole_and_takes_its_share_of_the_cpu() {
        // With 4 cores each is worth 250, so 2 of them and the ask of 100 need 600.
        let fixture = Fixture::new(4)
            .node(1, |node| node.cores = 4)
            .node(2, |node| node.cores = 4)
            .node(3, |node| node.cores = 4)
            .other("db", &[2], |_, group| group.cores = 3)
            .other("cache", &[3], |_, group| group.ask.cpu = 401)
            .group(|group| group.cores = 2);
        let expected = [
            "needs 2 cores to itself, lists no `cores`",
            "",
            "needs 2 cores to itself, has 1 free",
            "needs 600 MHz of CPU, has 599 MHz free (reserved, used or not: 401 by cache)",
        ];
        assert_eq!(fixture.reasons(Room), expected);
    }
}
