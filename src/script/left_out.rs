//! Warns of a step that names meta or an attribute which the import of the nodes left out.

use super::Prepared;
use crate::model::Operand;
use crate::problem::Problem;
use crate::scenario::{Action, LeftOut, Selector};
use crate::sorting::CollectSorted;
use std::collections::BTreeSet;

/// Returns a warning for each name in `left_out` that the action or one of its jobs uses.
pub(super) fn warnings(left_out: &LeftOut, action: &Action, prepared: &Prepared) -> Vec<Problem> {
    // Most scenarios are not imports, and need not have their rules searched.
    if *left_out == LeftOut::default() {
        return Vec::new();
    }
    let groups = prepared.jobs().iter().flat_map(|job| &job.groups);
    let in_rules = groups.flat_map(|group| group.operands());
    let in_action = labels_of(action).into_iter().map(Operand::Label);
    let missing: BTreeSet<(&str, &String)> = in_rules
        .chain(in_action)
        .filter_map(|operand| match operand {
            Operand::Meta(key) | Operand::Label(key) => Some(("meta", left_out.meta.get(&key)?)),
            Operand::Attribute(key) => Some(("attribute", left_out.attributes.get(&key)?)),
            _ => None,
        })
        .collect_sorted();
    missing.into_iter().map(|(kind, key)| warning(kind, key)).collect()
}

fn warning(kind: &str, key: &str) -> Problem {
    Problem::new(format!(
        "the real nodes have the {kind} `{key}`, but the import left it out; import again and keep it (`--keep {key}`)"
    ))
}

/// Returns the labels by which an action picks or groups nodes.
fn labels_of(action: &Action) -> Vec<String> {
    let keys = |selector: &Selector| match selector {
        Selector::Labels(labels) => labels.keys().cloned().collect(),
        Selector::Names(_) => Vec::new(),
    };
    match action {
        Action::Fail(nodes) | Action::Recover(nodes) | Action::Drain(nodes) | Action::Cordon(nodes) => keys(nodes),
        Action::Remove(nodes) => keys(nodes),
        Action::Relabel(relabel) => keys(&relabel.nodes),
        Action::Taint(taint) => keys(&taint.nodes),
        Action::Expect(expect) => expect.over.iter().cloned().collect(),
        Action::Rebalance(rebalance) => rebalance.over.iter().cloned().collect(),
        _ => Vec::new(),
    }
}
