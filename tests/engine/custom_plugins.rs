//! Filters and scorers that a user of the library writes in Rust.

use crate::compose::under;
use crate::support::*;
use placeground::place::{Context, Filter, NodeId, NodeInfo, NormalizingScorer, Objection, RawRange, Shape};
use placeground::run::{Grouping, sweep};
use placeground::sim::{Script, Sim};

/// Gives each node the number of nodes that it was compared with.
struct Rivals;

impl NormalizingScorer for Rivals {
    type State = usize;

    fn prepare(&self, _: &Context) -> Option<usize> {
        Some(0)
    }

    fn pre_score(&self, rivals: &mut usize, _: &Context, nodes: &[NodeId]) {
        *rivals = nodes.len();
    }

    fn raw_score(&self, _: &usize, _: &Context, _: NodeInfo) -> Option<i64> {
        None
    }

    fn normalize(&self, rivals: &usize, _: Option<i64>, _: RawRange) -> f64 {
        *rivals as f64
    }

    fn explain(&self, rivals: &usize, _: &Context, _: NodeInfo, _: Option<i64>, _: RawRange) -> String {
        rivals.to_string()
    }
}

#[test]
fn a_scorer_added_in_rust_is_checked_like_a_built_in_one() {
    let with = |policy: &str, name: &str, weight: f64| {
        let script = Script::compile(&parse(&under(policy)))
            .unwrap()
            .with_scorer(name, "", Rivals, weight);
        let mut messages: String = script.warnings.iter().map(|warning| warning.to_string()).collect();
        if let Err(problem) = sweep(&script.into(), 1..=1, &Grouping::default()) {
            messages += &problem.to_string();
        }
        messages
    };
    assert_has(&with("nomad", "rivals", 1.0), "the search `ring` scores them one by one");
    assert_has(&with("{preset: nomad, search: all}", "Binpack", 1.0), "two scorers are named");
    assert_has(&with("kubernetes", "rivals", f64::NAN), "is not a number");
    assert_has(&with("first-fit", "rivals", 1.0), "whatever it scores");
    assert_eq!(with("kubernetes", "rivals", 1.0), "");
}

/// Keeps work off the nodes with an SSD.
struct NoSsd;

impl Filter for NoSsd {
    fn passes(&self, _: &Shape, node: NodeInfo) -> bool {
        node.spec().label("disk") != Some("ssd")
    }

    fn explain(&self, _: &Context, _: NodeInfo) -> Objection {
        String::from("it has an SSD").into()
    }
}

#[test]
fn a_filter_added_in_rust_rejects_nodes_under_any_policy() {
    for policy in ["nomad", "kubernetes", "first-fit"] {
        let script = Script::compile(&parse(&under(policy)))
            .unwrap()
            .with_filter("no-ssd", "", NoSsd);
        let mut sim = Sim::new(script.into(), 1);
        play_to_end(&mut sim);
        let running = [NodeId(0), NodeId(1)].map(|node| sim.cluster().node(node).allocs.len());
        assert_eq!(running, [1, 0], "{policy}");
    }
}

#[test]
fn a_filter_added_in_rust_needs_a_name_of_its_own() {
    let script = Script::compile(&parse(&under("nomad")))
        .unwrap()
        .with_filter("resources", "", NoSsd);
    let problem = sweep(&script.into(), 1..=1, &Grouping::default()).err().unwrap();
    assert_has(&problem.to_string(), "two filters are named `resources`");
}
