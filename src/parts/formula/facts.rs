//! What a formula can name.

use crate::domain::{Resources, Scope};
use crate::parts::measures::share;
use crate::place::{Cx, Site};

pub struct Fact {
    pub name: &'static str,
    pub help: &'static str,
    pub(super) read: fn(&Cx, Site) -> f64,
}

const fn fact(name: &'static str, help: &'static str, read: fn(&Cx, Site) -> f64) -> Fact {
    Fact { name, help, read }
}

fn ask(cx: &Cx, site: Site) -> Resources {
    cx.spec().ask_on(site.node())
}

pub const FACTS: &[Fact] = &[
    fact("same_version", "This group's allocations on the node that have the version being placed.", |cx, site| {
        site.state.count_version(cx.request.group, cx.request.version).into()
    }),
    fact("same_group", "This group's allocations on the node, of any version.", |cx, site| {
        site.count(cx.groups(Scope::Group)).into()
    }),
    fact("same_job", "This job's allocations on the node.", |cx, site| site.count(cx.groups(Scope::Job)).into()),
    fact("allocations", "All allocations on the node.", |_, site| {
        (site.state.allocs.len() - site.without.len()) as f64
    }),
    fact("count", "How many the group wants.", |cx, _| cx.spec().count.into()),
    fact("index", "This allocation's number in its group, from 0.", |cx, _| cx.request.index.into()),
    fact("priority", "The job's priority.", |cx, _| cx.job().priority.into()),
    fact("production", "1 for production work, else 0.", |cx, _| u8::from(cx.job().production).into()),
    fact("cpu_share", "The share of the node's CPU that is taken after placing, from 0 to 1.", |cx, site| {
        share((site.used() + ask(cx, site)).cpu, site.node().capacity.cpu)
    }),
    fact("memory_share", "The share of its memory that is taken after placing, from 0 to 1.", |cx, site| {
        share((site.used() + ask(cx, site)).memory, site.node().capacity.memory)
    }),
    fact("cpu", "All of the node's CPU.", |_, site| site.node().capacity.cpu as f64),
    fact("memory", "All of its memory, in MiB.", |_, site| site.node().capacity.memory as f64),
    fact("cpu_free", "Its free CPU before placing.", |_, site| site.free().cpu as f64),
    fact("memory_free", "Its free memory before placing.", |_, site| site.free().memory as f64),
    fact("cpu_ask", "The CPU that this allocation needs.", |cx, site| ask(cx, site).cpu as f64),
    fact("memory_ask", "The memory that it needs.", |cx, site| ask(cx, site).memory as f64),
    fact("position", "The node's number in the list, from 1.", |_, site| (site.id.0 + 1).into()),
    fact("nodes", "How many nodes there are.", |cx, _| cx.cluster.node_ids().len() as f64),
];

/// How each function is written, and what it gives.
pub const FUNCTIONS: &[(&str, &str)] = &[
    ("same_version_in(\"rack\")", "Like same_version, over all nodes that share this one's value of a label."),
    ("has(\"disk\", \"ssd\")", "1 if the node has that label, else 0."),
    ("if(a > b, c, d)", "c where the test holds, else d. A comparison is 1 or 0."),
    ("min(a, b)", "The smaller."),
    ("max(a, b)", "The larger."),
    ("abs(a)", "Without its sign."),
    ("sqrt(a)", "The square root."),
    ("ln(a)", "The natural logarithm."),
];
