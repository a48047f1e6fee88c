//! The facts and functions that a formula can name. The page and the docs list them from here.

use crate::engine::pipeline::{NodeInfo, Rule, Shape};
use crate::model::{Resources, Scope};
use crate::plugins::cpu_share::share;

/// A number that a formula can use by name.
pub struct Fact {
    pub name: &'static str,
    pub help: &'static str,
    pub(super) source: Source,
    /// The rule of a job that a formula gives an effect to by reading this fact.
    pub(super) honours: Option<Rule>,
}

pub(super) enum Source {
    /// The fact depends only on the node and the request's shape.
    Node(fn(&Shape, NodeInfo) -> f64),
    /// The fact is the allocation's number, which is not part of a shape.
    Index,
}

impl Fact {
    const fn new(name: &'static str, help: &'static str, read: fn(&Shape, NodeInfo) -> f64) -> Self {
        Self { name, help, source: Source::Node(read), honours: None }
    }

    const fn honours(self, rule: Rule) -> Self {
        Self { honours: Some(rule), ..self }
    }
}

fn used_after(shape: &Shape, node: NodeInfo) -> Resources {
    node.used() + shape.ask_on(node.spec())
}

/// Every fact, in the order in which they are listed for users.
pub const FACTS: &[Fact] = &[
    Fact::new(
        "same_version",
        "This group's allocations on the node that have the version being placed.",
        |_, node| node.before_evictions().own_version_count().into(),
    ),
    Fact::new("same_group", "This group's allocations on the node, of any version.", |_, node| {
        node.own_count(Scope::Group).into()
    }),
    Fact::new("same_job", "This job's allocations on the node.", |_, node| node.own_count(Scope::Job).into()),
    Fact::new("allocations", "All allocations on the node.", |_, node| node.alloc_count() as f64),
    Fact::new("count", "How many the group wants.", |shape, _| shape.count.into()),
    Fact {
        name: "index",
        help: "This allocation's number in its group, from 0.",
        source: Source::Index,
        honours: None,
    },
    Fact::new("priority", "The job's priority.", |shape, _| shape.priority.into()).honours(Rule::Priority),
    Fact::new("production", "1 for production work, else 0.", |shape, _| shape.production.into())
        .honours(Rule::Production),
    Fact::new(
        "cpu_share",
        "The share of the node's CPU that is taken after placing, from 0 to 1.",
        |shape, node| share(used_after(shape, node).cpu, node.spec().capacity.cpu),
    ),
    Fact::new(
        "memory_share",
        "The share of its memory that is taken after placing, from 0 to 1.",
        |shape, node| share(used_after(shape, node).memory, node.spec().capacity.memory),
    ),
    Fact::new("cpu", "All of the node's CPU.", |_, node| node.spec().capacity.cpu as f64),
    Fact::new("memory", "All of its memory, in MiB.", |_, node| node.spec().capacity.memory as f64),
    Fact::new("cpu_free", "Its free CPU before placing.", |_, node| node.free().cpu as f64),
    Fact::new("memory_free", "Its free memory before placing.", |_, node| node.free().memory as f64),
    Fact::new("cpu_ask", "The CPU that this allocation needs.", |shape, node| {
        shape.ask_on(node.spec()).cpu as f64
    }),
    Fact::new("memory_ask", "The memory that it needs.", |shape, node| shape.ask_on(node.spec()).memory as f64),
    Fact::new("position", "The node's number in the list, from 1.", |_, node| (node.id.0 + 1).into()),
    Fact::new("nodes", "How many nodes there are.", |_, node| node.cluster_size() as f64),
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
