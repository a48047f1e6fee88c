//! The `taint` step. What a taint does to work is the business of the policy.

use super::nodes::BYTES_PER_UNIT_OF_WORK;
use crate::catalog::Policy;
use crate::engine::controller::NodeEvent;
use crate::engine::kernel::Kernel;
use crate::model::Node;
use crate::problem::Problem;
use crate::scenario::Taint;
use crate::script::check_node_bytes;
use crate::sim::{names, narration};

pub fn change(kernel: &mut Kernel, policy: &Policy, step: &Taint) -> Result<(), Problem> {
    let nodes = names::nodes(kernel.cluster(), &step.nodes).map_err(|problem| problem.within("nodes"))?;
    let mut total_bytes = 0;
    let mut changed = Vec::new();
    let mut was_found = vec![false; step.remove.len()];
    for &id in &nodes {
        let state = kernel.cluster().node(id);
        let status = state.status;
        let mut node = Node::clone(&state.node);
        let comparisons = (node.taints.len() + step.add.len()) * (step.add.len() + step.remove.len());
        for (unwanted, was_found) in step.remove.iter().zip(&mut was_found) {
            *was_found |= take_off(&mut node.taints, unwanted);
        }
        for taint in &step.add {
            put_on(&mut node.taints, taint);
        }
        let is_changed = node.taints != state.node.taints;
        let bytes = node.approximate_bytes();
        total_bytes += bytes;
        check_node_bytes(total_bytes)?;
        kernel.count_work(bytes as u64 / BYTES_PER_UNIT_OF_WORK + comparisons as u64);
        kernel.check_limits()?;
        if is_changed {
            kernel.put_node(id, node.into(), status);
            changed.push(id);
        }
    }

    for (position, _) in was_found.iter().enumerate().filter(|(_, was_found)| !**was_found) {
        let message = format!("none of these nodes has the taint `{}`", step.remove[position]);
        kernel.warn(Problem::new(message).within(position).within("remove").within("taint"));
    }
    if !step.add.is_empty() {
        kernel.warn_all(policy.unhonoured_taints());
    }
    kernel.nodes_changed(&changed, NodeEvent::Relabelled);
    kernel.log_action(|kernel| narration::taint(kernel.cluster(), &nodes, step));
    Ok(())
}

/// Returns the key of `key=value:Effect`, and its effect if it has one.
fn key_and_effect(taint: &str) -> (&str, Option<&str>) {
    let pair = taint.rsplit_once(':').map_or(taint, |(pair, _)| pair);
    let key = pair.split_once('=').map_or(pair, |(key, _)| key);
    (key, taint.rsplit_once(':').map(|(_, effect)| effect))
}

/// Adds a taint, in the place of any that has its key and effect.
fn put_on(taints: &mut Vec<String>, new: &str) {
    match taints.iter_mut().find(|old| key_and_effect(old) == key_and_effect(new)) {
        Some(old) => *old = new.into(),
        None => taints.push(new.into()),
    }
}

/// Removes the taints that `unwanted` names, and returns whether there were any.
fn take_off(taints: &mut Vec<String>, unwanted: &str) -> bool {
    // On a command line a final dash is what asks for the removal, so people bring it along.
    let (key, effect) = key_and_effect(unwanted.strip_suffix('-').unwrap_or(unwanted));
    let before = taints.len();
    taints.retain(|taint| {
        let (own_key, own_effect) = key_and_effect(taint);
        own_key != key || (effect.is_some() && effect != own_effect)
    });
    taints.len() < before
}

#[cfg(test)]
mod tests {
    use super::*;

    fn taints() -> Vec<String> {
        vec!["a=1:NoSchedule".into(), "a=1:NoExecute".into(), "b:NoSchedule".into()]
    }

    #[test]
    fn what_a_removal_leaves() {
        let cases: [(&str, &[&str]); 5] = [
            ("a", &["b:NoSchedule"]),
            ("a-", &["b:NoSchedule"]),
            ("a:NoExecute", &["a=1:NoSchedule", "b:NoSchedule"]),
            ("a=2:NoExecute-", &["a=1:NoSchedule", "b:NoSchedule"]),
            ("b:NoExecute", &["a=1:NoSchedule", "a=1:NoExecute", "b:NoSchedule"]),
        ];
        for (unwanted, left) in cases {
            let mut taints = taints();
            assert_eq!(take_off(&mut taints, unwanted), left.len() < 3, "{unwanted}");
            assert_eq!(taints, left, "{unwanted}");
        }
    }

    #[test]
    fn a_taint_replaces_one_with_its_key_and_effect() {
        let mut taints = taints();
        put_on(&mut taints, "a=2:NoExecute");
        put_on(&mut taints, "b:NoExecute");
        assert_eq!(taints, ["a=1:NoSchedule", "a=2:NoExecute", "b:NoSchedule", "b:NoExecute"]);
    }
}
