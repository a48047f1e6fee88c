//! Notices a step that names meta or an attribute which the import of the nodes left out.

use super::Prepared;
use crate::model::Operand;
use crate::problem::Problem;
use crate::scenario::{Action, LeftOut, Selector};
use std::collections::BTreeSet;

/// A warning for each name of `left_out` that the action goes by.
pub(super) fn warnings(left_out: &LeftOut, action: &Action, prepared: &Prepared) -> Vec<Problem> {
    if *left_out == LeftOut::default() {
        return Vec::new();
    }
    let groups = prepared.jobs().iter().flat_map(|job| &job.groups);
    let named = groups
        .flat_map(|group| group.operands())
        .chain(labels(action).into_iter().map(Operand::Label));
    let missed: BTreeSet<(&str, &String)> = named
        .filter_map(|operand| match operand {
            Operand::Meta(key) | Operand::Label(key) => Some(("meta", left_out.meta.get(&key)?)),
            Operand::Attribute(key) => Some(("attribute", left_out.attributes.get(&key)?)),
            _ => None,
        })
        .collect();
    let warning = |(kind, key)| {
        Problem::new(format!(
            "the real nodes have the {kind} `{key}`, but the import left it out; \
             import again and keep it (`--keep {key}`)"
        ))
    };
    missed.into_iter().map(warning).collect()
}

/// The labels by which an action picks or groups nodes.
fn labels(action: &Action) -> Vec<String> {
    let keys = |selector: &Selector| match selector {
        Selector::Labels(labels) => labels.keys().cloned().collect(),
        Selector::Names(_) => Vec::new(),
    };
    match action {
        Action::Fail(nodes) | Action::Recover(nodes) | Action::Drain(nodes) | Action::Cordon(nodes) => keys(nodes),
        Action::Relabel(relabel) => keys(&relabel.nodes),
        Action::Expect(expect) => expect.over.iter().cloned().collect(),
        Action::Rebalance(rebalance) => rebalance.over.iter().cloned().collect(),
        _ => Vec::new(),
    }
}
