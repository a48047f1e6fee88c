//! Gestures that ask why something happened.

use crate::state::action::Action;
use crate::state::playback::{Run, Transport};
use crate::state::root::State;
use crate::state::view::{Panel, Subject};
use placeground::model::{AllocId, GroupId, JobId};
use placeground::scenario::{self, OneAlloc};

/// Selects an event and shows the Why panel. The playhead stays where it is.
fn inspect(event: usize) -> Action {
    Action::Select(Some(Subject::Event(event))).then(Action::Show(Panel::Why))
}

/// Moves the playhead to an event, and asks about it.
pub fn visit(event: usize) -> Action {
    Action::Transport(Transport::Seek(event + 1)).then(inspect(event))
}

/// Moves the playhead to the end of a step, and selects the step.
pub fn visit_step(run: &Run, step: usize) -> Action {
    Action::Transport(Transport::Seek(run.span(step).end)).then(Action::Select(Some(Subject::Step(step))))
}

/// Asks why an allocation is on its node. An imported one was never placed, so the page offers to evict it.
pub fn why_there(state: &State, alloc: AllocId) -> Option<Action> {
    let run = state.run();
    if let Some(event) = run.placement_of(alloc) {
        return Some(inspect(event));
    }
    let text = format!("{} was running from the start, so no placement explains it.", run.alloc_name(alloc));
    let evict = scenario::Action::Evict(one_alloc(state, alloc)?);
    Some(Action::offer(text, "Evict it", Action::Perform(evict)))
}

/// Asks why a group has pending work at a position. Imported work was never tried, so the page offers to submit it.
pub fn why_waiting(state: &State, job: JobId, group: GroupId, position: usize) -> Option<Action> {
    let run = state.run();
    if let Some(event) = run.failed_placement_of(group, position) {
        return Some(inspect(event));
    }
    let name = &run.end.job(job).name;
    let text = format!("{name} was waiting from the start. Submit it again to see why.");
    let submit = run.source_of(name, state.insertion_index())?;
    Some(Action::offer(text, "Submit it again", Action::Perform(submit)))
}

/// Returns an allocation in the form in which a step names it.
pub fn one_alloc(state: &State, id: AllocId) -> Option<OneAlloc> {
    let run = state.run();
    let alloc = run.end.alloc(id)?;
    let job = run.end.job(alloc.job);
    // A step names the group only if the job has several.
    let group = run.end.group(job.id, alloc.group).filter(|_| job.groups.len() > 1);
    Some(OneAlloc {
        job: job.name.clone(),
        node: run.node_name(alloc.node).into(),
        group: group.map(|group| group.name.clone()),
        index: Some(alloc.index),
        version: Some(alloc.version),
    })
}
