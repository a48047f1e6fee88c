//! What a formula can name.

use crate::engine::pipeline::{Context, NodeInfo};
use crate::model::{Resources, Scope};
use crate::plugins::measures::share;

pub struct Fact {
    pub name: &'static str,
    pub help: &'static str,
    pub(super) read: fn(&Context, NodeInfo) -> f64,
}

const fn fact(name: &'static str, help: &'static str, read: fn(&Context, NodeInfo) -> f64) -> Fact {
    Fact { name, help, read }
}

fn ask(context: &Context, site: NodeInfo) -> Resources {
    context.spec().ask_on(site.node())
}

pub const FACTS: &[Fact] = &[
    fact(
        "same_version",
        "This group's allocations on the node that have the version being placed.",
        |context, site| {
            site.state
                .count_version(context.request.group, context.request.version)
                .into()
        },
    ),
    fact("same_group", "This group's allocations on the node, of any version.", |context, site| {
        site.count(context.groups(Scope::Group)).into()
    }),
    fact("same_job", "This job's allocations on the node.", |context, site| {
        site.count(context.groups(Scope::Job)).into()
    }),
    fact("allocations", "All allocations on the node.", |_, site| {
        (site.state.allocs.len() - site.without.len()) as f64
    }),
    fact("count", "How many the group wants.", |context, _| context.spec().count.into()),
    fact("index", "This allocation's number in its group, from 0.", |context, _| {
        context.request.index.into()
    }),
    fact("priority", "The job's priority.", |context, _| context.job().priority.into()),
    fact("production", "1 for production work, else 0.", |context, _| {
        u8::from(context.job().production).into()
    }),
    fact(
        "cpu_share",
        "The share of the node's CPU that is taken after placing, from 0 to 1.",
        |context, site| share((site.used() + ask(context, site)).cpu, site.node().capacity.cpu),
    ),
    fact(
        "memory_share",
        "The share of its memory that is taken after placing, from 0 to 1.",
        |context, site| share((site.used() + ask(context, site)).memory, site.node().capacity.memory),
    ),
    fact("cpu", "All of the node's CPU.", |_, site| site.node().capacity.cpu as f64),
    fact("memory", "All of its memory, in MiB.", |_, site| site.node().capacity.memory as f64),
    fact("cpu_free", "Its free CPU before placing.", |_, site| site.free().cpu as f64),
    fact("memory_free", "Its free memory before placing.", |_, site| site.free().memory as f64),
    fact("cpu_ask", "The CPU that this allocation needs.", |context, site| ask(context, site).cpu as f64),
    fact("memory_ask", "The memory that it needs.", |context, site| ask(context, site).memory as f64),
    fact("position", "The node's number in the list, from 1.", |_, site| (site.id.0 + 1).into()),
    fact("nodes", "How many nodes there are.", |context, _| context.cluster.node_ids().len() as f64),
];

/// How each function is written, and what it gives.
pub const FUNCTIONS: &[(&str, &str)] = &[
    (
        "same_version_in(\"rack\")",
        "Like same_version, over all nodes that share this one's value of a label.",
    ),
    ("has(\"disk\", \"ssd\")", "1 if the node has that label, else 0."),
    ("if(a > b, c, d)", "c where the test holds, else d. A comparison is 1 or 0."),
    ("min(a, b)", "The smaller."),
    ("max(a, b)", "The larger."),
    ("abs(a)", "Without its sign."),
    ("sqrt(a)", "The square root."),
    ("ln(a)", "The natural logarithm."),
];
