//! The actions behind gestures that more than one part of the page offers.

use super::{Action, Cue, Dialog, Panel, PolicyAction, Run, State, Subject, Transport};
use crate::edit::{nodes, steps};
use placeground::catalog::PresetInfo;
use placeground::model::{AllocId, GroupId, JobId, NodeId};
use placeground::record::{Effect, Moment};
use placeground::scenario::{self, NodeSpec, OneAlloc, Relabel, Selector, Step};

pub fn inspect(event: usize) -> Action {
    Action::Select(Some(Subject::Event(event))).then(Action::Show(Panel::Why))
}

/// Asks about an allocation's placement. An imported one has none, but can be given one.
pub fn why_there(state: &State, id: AllocId) -> Option<Action> {
    let run = &state.run;
    run.placement_of(id).map(inspect).or_else(|| {
        let text = format!("{} was running from the start, so no placement explains it.", run.alloc_name(id));
        Some(Action::offer(text, "Evict it", Action::Perform(scenario::Action::Evict(one_alloc(state, id)?))))
    })
}

/// An allocation as a step names it.
pub fn one_alloc(state: &State, id: AllocId) -> Option<OneAlloc> {
    let end = &state.run.end;
    let alloc = end.alloc(id)?;
    let job = end.job(alloc.job);
    let group = end
        .group(job.id, alloc.group)
        .filter(|_| job.groups.len() > 1)
        .map(|it| it.name.clone());
    let (index, version) = (Some(alloc.index), Some(alloc.version));
    Some(OneAlloc {
        job: job.name.clone(),
        node: state.run.node_name(alloc.node).into(),
        group,
        index,
        version,
    })
}

/// Asks why a group's work waits after so many events. Imported work has not been tried yet, but can be.
pub fn why_waiting(state: &State, job: JobId, group: GroupId, position: usize) -> Option<Action> {
    state.run.refusal_of(group, position).map(inspect).or_else(|| {
        let name = &state.run.end.job(job).name;
        let text = format!("{name} was waiting from the start. Submit it again to see why.");
        Some(Action::offer(
            text,
            "Submit it again",
            Action::Perform(state.run.source_of(name, state.insertion())?),
        ))
    })
}

/// Moves the playhead to an event, and asks about it.
pub fn visit(event: usize) -> Action {
    Action::Transport(Transport::Seek(event + 1)).then(inspect(event))
}

pub fn visit_step(run: &Run, step: usize) -> Action {
    Action::Transport(Transport::Seek(run.span(step).end)).then(Action::Select(Some(Subject::Step(step))))
}

/// Opens the form for a new step, which as a rule will go at the playhead.
pub fn propose(state: &State, action: scenario::Action) -> Action {
    Action::open(Dialog::NewStep(state.insertion_of(&action), action.into()))
}

pub fn set_seed(seed: u64) -> Action {
    Action::edit(Cue::Stay, move |doc| doc.seed = seed)
}

pub fn switch_policy(preset: &PresetInfo, cue: Cue) -> Action {
    PolicyAction::Choose(preset.clone(), cue).into()
}

/// For a menu of the presets' names.
pub fn choose_preset(state: &State, name: String) -> Option<Action> {
    state
        .presets
        .iter()
        .find(|preset| preset.name == name)
        .map(|preset| switch_policy(preset, Cue::Stay))
}

pub fn write_scorer() -> Action {
    Action::Show(Panel::Policy).then(Action::WriteScorer(Some(String::new())))
}

pub fn delete_step(step: usize) -> Action {
    let said = Action::offer(format!("Step {} deleted.", step + 1), "Undo", Action::Undo);
    Action::edit(Cue::Stay, move |doc| steps::remove(doc, step)).then(said)
}

pub fn move_step(from: usize, to: usize) -> Action {
    Action::edit(Cue::After(to + 1), move |doc| steps::shift(doc, from, to))
}

/// Removes all of a step's pins.
pub fn unpin(step: usize) -> Action {
    Action::edit(Cue::Stay, move |doc| steps::set_pins(doc, step, &[]))
}

/// Pins one placement to a node or, with `None`, unpins it. There is no action for a placement that no pin can steer.
fn pin(state: &State, at: Moment, node: Option<NodeId>, cue: Cue) -> Option<Action> {
    let timeline = &state.run.timeline;
    let slot = timeline.events[timeline.find(at)?].decision()?.pin_slot?;
    let name = node.map(|node| state.run.node_name(node).to_owned());
    Some(Action::edit(cue, move |doc| steps::set_pin(doc, at.step as usize, slot, name.clone())))
}

pub fn place_instead(state: &State, at: Moment, node: NodeId) -> Option<Action> {
    Some(pin(state, at, Some(node), Cue::PlayChanges)?.then(Action::Focus(None)))
}

pub fn unpin_placement(state: &State, at: Moment) -> Option<Action> {
    pin(state, at, None, Cue::Stay)
}

pub fn duplicate_node(state: &State, name: &str) -> Option<Action> {
    let copy = NodeSpec { id: None, ..nodes::alone(state.doc(), name)? };
    Some(Action::AddNodes(copy.into(), None))
}

/// The action, unless the node has no entry of its own to act on.
fn on_node(state: &State, name: &str, action: Action) -> Action {
    match nodes::entry(state.doc(), name) {
        Some(_) => action,
        None => Action::say(format!("{name} comes from a step's manifests. Change it there.")),
    }
}

pub fn edit_node(state: &State, name: &str) -> Action {
    on_node(state, name, Action::open(Dialog::EditNode(name.into())))
}

pub fn change_node(state: &State, name: &str, change: impl Fn(&mut NodeSpec) + 'static) -> Action {
    let own = name.to_owned();
    on_node(state, name, Action::edit(Cue::Stay, move |doc| nodes::change(doc, &own, &change)))
}

/// Changes a node's label as the board shows it: in the node itself, unless a step has relabelled it since.
pub fn set_label(state: &State, node: NodeId, key: &str, value: Option<String>) -> Action {
    let name = state.run.node_name(node);
    let key = key.to_owned();
    let Some((index, relabel)) = last_relabel(state, node, &key) else {
        return change_node(state, name, move |spec| nodes::set_label(spec, &key, value.clone()));
    };
    let alone = Selector::Names(vec![name.into()]);
    if relabel.nodes != alone {
        let mut own = Relabel { nodes: alone, labels: Default::default(), remove: Vec::new() };
        set_in_step(&mut own, &key, value);
        return Action::Perform(scenario::Action::Relabel(own));
    }
    Action::edit(Cue::Stay, move |doc| {
        if let Some(Step { action: scenario::Action::Relabel(relabel), .. }) = doc.steps.get_mut(index) {
            set_in_step(relabel, &key, value.clone());
        }
    })
}

fn set_in_step(relabel: &mut Relabel, key: &str, value: Option<String>) {
    relabel.labels.remove(key);
    relabel.remove.retain(|removed| removed != key);
    match value {
        Some(value) => drop(relabel.labels.insert(key.into(), value)),
        None => relabel.remove.push(key.into()),
    }
}

/// The last step up to the moment on the board that set or removed this label of the node, with its index.
fn last_relabel<'a>(state: &'a State, node: NodeId, key: &String) -> Option<(usize, &'a Relabel)> {
    let changes_node = |effect: &Effect| matches!(effect, Effect::Node(view) if view.id == node);
    let events = state.run.timeline.events[..state.shown_position()].iter().rev();
    events
        .filter(|event| event.effects.iter().any(changes_node))
        .find_map(|event| {
            let index = event.step as usize;
            let scenario::Action::Relabel(relabel) = &state.run.scenario.steps.get(index)?.action else {
                return None;
            };
            (relabel.labels.contains_key(key) || relabel.remove.contains(key)).then_some((index, relabel))
        })
}

pub fn delete_node(state: &State, name: &str) -> Action {
    let said = Action::offer(format!("Deleted {name}, and every mention of it in the steps."), "Undo", Action::Undo);
    let own = name.to_owned();
    on_node(state, name, Action::edit(Cue::Stay, move |doc| nodes::remove(doc, &own)).then(said))
}
