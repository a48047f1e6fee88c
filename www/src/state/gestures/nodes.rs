//! Gestures that edit one node.

use crate::edit::nodes;
use crate::state::action::Action;
use crate::state::playback::Cue;
use crate::state::root::State;
use crate::state::view::Dialog;
use placeground::model::NodeId;
use placeground::record::Effect;
use placeground::scenario::{self, NodeSpec, Relabel, Selector, Step, Taint};

/// Opens the form of a node.
pub fn edit_node(state: &State, name: &str) -> Action {
    if_editable(state, name, Action::open(Dialog::EditNode(name.into())))
}

pub fn change_node(state: &State, name: &str, change: impl Fn(&mut NodeSpec) + 'static) -> Action {
    let node = name.to_owned();
    if_editable(state, name, Action::edit(Cue::Stay, move |doc| nodes::change(doc, &node, &change)))
}

pub fn duplicate_node(state: &State, name: &str) -> Option<Action> {
    let copy = NodeSpec { id: None, ..nodes::alone(state.doc(), name)? };
    Some(Action::AddNodes(copy.into(), None))
}

pub fn delete_node(state: &State, name: &str) -> Action {
    let node = name.to_owned();
    let delete = Action::edit(Cue::Stay, move |doc| nodes::remove(doc, &node));
    let notice = Action::offer_undo(format!("Deleted {name} from the scenario, and every mention of it in the steps."));
    if_editable(state, name, delete.then(notice))
}

/// Adds a step that acts on one node, such as a drain, and plays it.
pub fn act_on_node(state: &State, node: NodeId, step: fn(Selector) -> scenario::Action) -> Action {
    let selector = Selector::Names(vec![state.run().node_name(node).into()]);
    Action::Perform(step(selector)).then(Action::Focus(None))
}

/// Opens the form of a step that changes a node's taints.
pub fn taint_node(name: &str) -> Action {
    let taint = Taint {
        nodes: Selector::Names(vec![name.into()]),
        add: Vec::new(),
        remove: Vec::new(),
    };
    Action::Propose(scenario::Action::Taint(taint))
}

/// Returns `action` if the scenario lists one node of this name. Otherwise a notice says where to edit it.
fn if_editable(state: &State, name: &str, action: Action) -> Action {
    match nodes::definitions(state.doc(), name) {
        0 => Action::say(format!("{name} comes from a step's manifests. Change it there.")),
        1 => action,
        _ => Action::say(format!("More than one node of this run is called {name}. Change them in the text.")),
    }
}

/// Sets or removes a label of a node, so that the change shows on the board at once.
///
/// It edits the node itself, unless an earlier step relabels the node and would hide that edit. It then edits that
/// step if the step is only about this node, and adds a new step if not.
pub fn set_label(state: &State, node: NodeId, key: &str, value: Option<String>) -> Action {
    let name = state.run().node_name(node);
    let key = key.to_owned();
    let Some((index, relabel)) = last_relabel(state, node, &key) else {
        return change_node(state, name, move |spec| nodes::set_label(spec, &key, value.clone()));
    };
    let only_this_node = Selector::Names(vec![name.into()]);
    if relabel.nodes != only_this_node {
        let mut new_step = Relabel { nodes: only_this_node, labels: Default::default(), remove: Vec::new() };
        set_label_in_step(&mut new_step, &key, value);
        return Action::Perform(scenario::Action::Relabel(new_step));
    }
    Action::edit(Cue::Stay, move |doc| {
        if let Some(Step { action: scenario::Action::Relabel(relabel), .. }) = doc.steps.get_mut(index) {
            set_label_in_step(relabel, &key, value.clone());
        }
    })
}

fn set_label_in_step(relabel: &mut Relabel, key: &str, value: Option<String>) {
    relabel.labels.remove(key);
    relabel.remove.retain(|removed| removed != key);
    if let Some(value) = value {
        relabel.labels.insert(key.into(), value);
    } else {
        relabel.remove.push(key.into());
    }
}

/// Returns the last step up to the moment on the board that set or removed this label of the node, with its index.
fn last_relabel<'a>(state: &'a State, node: NodeId, key: &String) -> Option<(usize, &'a Relabel)> {
    let run = state.run();
    let changes_node = |effect: &Effect| matches!(effect, Effect::Node(view) if view.id == node);
    for event in run.timeline.events[..state.shown_position()].iter().rev() {
        let index = event.step as usize;
        if event.effects.iter().any(changes_node)
            && let Some(Step { action: scenario::Action::Relabel(relabel), .. }) = run.scenario.steps.get(index)
            && (relabel.labels.contains_key(key) || relabel.remove.contains(key))
        {
            return Some((index, relabel));
        }
    }
    None
}
