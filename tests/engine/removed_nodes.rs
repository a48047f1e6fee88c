//! The gaps that removed nodes leave among the ids make no difference to any search or cache.

use crate::generate;
use crate::shortcuts::COMPOSED;
use crate::support::script;
use placeground::engine::pipeline::Detail;
use placeground::model::NodeId;
use placeground::scenario::{self, NodeSpec, Scenario};
use placeground::sim::{Log, Progress, Sim};

/// Returns a scenario for each policy, with enough nodes for the pipeline to cache its answers.
fn scenarios() -> Vec<Scenario> {
    let presets = placeground::catalog::presets().unwrap();
    let policies = presets
        .iter()
        .map(|preset| preset.name.as_str())
        .chain(COMPOSED.iter().copied());
    (2000..)
        .zip(policies)
        .map(|(seed, policy)| generate::large(seed, policy))
        .collect()
}

/// Plays a run to its end. Returns a line for each placement, and one for the error if there is one.
fn placements(mut sim: Sim, explain: Option<Detail>, mut after_placement: impl FnMut(&mut Sim, usize)) -> Vec<String> {
    let mut lines = Vec::new();
    loop {
        match sim.tick(&mut Log::mute(), explain) {
            Ok(Progress::Decided(decision, _)) => {
                let node = decision.landed.map(|(_, node)| sim.cluster().name(node));
                lines.push(format!("{:?}[{}] on {node:?} of {}", decision.group, decision.index, decision.examined));
                after_placement(&mut sim, lines.len());
            }
            Ok(Progress::StepDone(_)) => assert_eq!(sim.cluster().check_counts(), Ok(())),
            Ok(Progress::Finished) => return lines,
            Err(problem) => {
                lines.push(problem.to_string());
                return lines;
            }
        }
    }
}

fn assert_same(actual: &[String], expected: &[String], scenario: &Scenario) {
    let difference = actual.iter().zip(expected).find(|(actual, expected)| actual != expected);
    assert!(actual == expected, "{difference:?}\n{}", scenario::print(scenario));
}

/// Now and then, removes a node and adds one like it. The number of nodes stays the same, but their ids do not.
fn replace_a_node(sim: &mut Sim, placed: usize) {
    if placed > 200 || !placed.is_multiple_of(23) {
        return;
    }
    let cluster = sim.cluster();
    let old = cluster.node_ids().nth(placed % cluster.node_count()).unwrap();
    let replacement = (cluster.node(old).node.clone(), cluster.node(old).status);
    sim.kernel_mut().remove_node(old);
    sim.kernel_mut().put_nodes(&[replacement]);
}

#[test]
fn caches_agree_with_a_plain_scan_while_nodes_leave() {
    for scenario in scenarios() {
        let sim = Sim::new(script(&scenario), scenario.seed);
        // A placement that is explained scans every node.
        let scanned = placements(sim.clone(), Some(Detail::Reasons), replace_a_node);
        assert_same(&placements(sim, None, replace_a_node), &scanned, &scenario);
    }
}

#[test]
fn a_run_goes_on_as_if_its_removed_nodes_had_never_been_there() {
    let mut compared = 0;
    for scenario in scenarios() {
        let plain = Sim::new(script(&scenario), scenario.seed);
        // A scheduler that goes by reports makes a draw for each node that arrives, so extra nodes change its luck.
        if plain.node_view(NodeId(0)).heard.is_some() {
            continue;
        }

        let mut padded = scenario.clone();
        padded.nodes.clear();
        for (number, spec) in scenario.nodes.iter().enumerate() {
            padded
                .nodes
                .push(NodeSpec { name: format!("gone-{number}"), ..spec.clone() });
            padded.nodes.push(spec.clone());
        }
        let mut with_gaps = Sim::new(script(&padded), scenario.seed);
        for node in with_gaps.cluster().node_ids() {
            if with_gaps.cluster().name(node).starts_with("gone-") {
                with_gaps.kernel_mut().remove_node(node);
            }
        }

        assert_same(&placements(with_gaps, None, |_, _| {}), &placements(plain, None, |_, _| {}), &scenario);
        compared += 1;
    }
    assert!(compared >= 10, "{compared}");
}
