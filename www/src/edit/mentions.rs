//! Keeping the steps that name a node working, when that node is renamed or removed.

use super::nodes::entry;
use placeground::scenario::{Action, Expect, Scenario, Selector, Step, Submit, WhatIf};

/// The labels that hold a node's name.
pub const NAME_LABELS: [&str; 2] = ["host", "kubernetes.io/hostname"];

/// Carries a node's new name, or its removal, to everything that names it.
pub fn follow(doc: &mut Scenario, old: &str, new: Option<&str>) {
    if let (Some(position), Some(new)) = (doc.board.positions.remove(old), new) {
        doc.board.positions.insert(new.into(), position);
    }
    // A label that the node is given in so many words stays as it is, whatever the node is called.
    let written = new
        .and_then(|new| entry(doc, new))
        .map(|(spec, _)| spec.labels.clone())
        .unwrap_or_default();
    let name_labels = NAME_LABELS.into_iter().filter(|key| !written.contains_key(*key)).collect();
    let mentions = Mentions { old, new, name_labels };
    doc.start.iter_mut().for_each(|entry| mentions.in_submit(entry));
    doc.steps.retain_mut(|step| mentions.in_step(step));
    doc.cures.retain_mut(|cure| mentions.in_cure(cure));
}

/// Renames a node where it is mentioned, or takes the mention out. Each method says whether what it was given
/// still has a meaning.
struct Mentions<'a> {
    old: &'a str,
    /// `None` if the node is removed.
    new: Option<&'a str>,
    /// The labels that hold this node's name.
    name_labels: Vec<&'static str>,
}

impl Mentions<'_> {
    fn in_name(&self, name: &mut String) -> bool {
        if name != self.old {
            return true;
        }
        self.new.inspect(|new| *name = (*new).into()).is_some()
    }

    fn in_label(&self, key: &str, value: &mut String) -> bool {
        !self.name_labels.contains(&key) || self.in_name(value)
    }

    fn in_step(&self, step: &mut Step) -> bool {
        step.pin.retain(|name| self.in_name(name));
        step.teaching.point.retain_mut(|name| self.in_name(name));
        step.teaching.goal.take_if(|goal| {
            goal.cures.retain_mut(|cure| self.in_cure(cure));
            goal.expect.retain_mut(|expect| self.in_expect(expect));
            goal.expect.is_empty()
        });
        self.in_action(&mut step.action)
    }

    fn in_cure(&self, cure: &mut WhatIf) -> bool {
        cure.instead.as_mut().is_none_or(|action| self.in_action(action))
    }

    fn in_action(&self, action: &mut Action) -> bool {
        match action {
            Action::Expect(expect) => self.in_expect(expect),
            Action::Crash(alloc) | Action::Evict(alloc) => self.in_name(&mut alloc.node),
            Action::Fail(nodes) | Action::Recover(nodes) | Action::Drain(nodes) | Action::Cordon(nodes) => {
                self.in_selector(nodes)
            }
            Action::Relabel(relabel) => self.in_selector(&mut relabel.nodes),
            Action::Add(specs) => !specs.is_empty(),
            Action::Submit(submit) => {
                self.in_submit(submit);
                true
            }
            _ => true,
        }
    }

    /// A job outlasts the node: it loses the allocations that ran there, and the rule that tied it there.
    fn in_submit(&self, submit: &mut Submit) {
        submit.require.retain(|key, value| self.in_label(key, value));
        submit
            .running
            .iter_mut()
            .for_each(|running| running.retain_mut(|it| self.in_name(&mut it.node)));
    }

    fn in_expect(&self, expect: &mut Expect) -> bool {
        expect.node.as_mut().is_none_or(|name| self.in_name(name))
    }

    fn in_selector(&self, selector: &mut Selector) -> bool {
        match selector {
            Selector::Names(names) => {
                names.retain_mut(|name| self.in_name(name));
                !names.is_empty()
            }
            Selector::Labels(labels) => labels.iter_mut().all(|(key, value)| self.in_label(key, value)),
        }
    }
}
