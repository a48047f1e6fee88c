//! What a screen reader is told as the state changes: outcomes, at a pace that it can keep up with.

use crate::state::{Stage, State, Subject};
use crate::words::size;
use placeground::model::NodeId;
use placeground::record::count;
use std::rc::Rc;

pub fn news(before: &State, state: &State) -> Option<String> {
    let (run, playhead) = (&state.run, state.playhead);
    if !state.analysis.view.has_board() || state.busy() {
        return None;
    }
    if let Some(node) = state.focus.filter(|_| state.focus != before.focus) {
        return Some(describe(state, node));
    }
    if let Some(Subject::Event(event)) = state.selected.filter(|_| state.selected != before.selected) {
        return Some(run.narrate(event));
    }
    let moved = playhead.position != before.playhead.position || !Rc::ptr_eq(run, &before.run);
    let event = playhead.event().filter(|_| moved && playhead.stage == Stage::Rest)?;
    let (step, hurried) = (run.step_of(event), playhead.hurries(run, event));
    let said = (!hurried).then(|| run.narrate(event));
    let summary = (run.span(step).end == playhead.position).then(|| {
        let picture = state.picture();
        let running: usize = picture.nodes().iter().map(|node| picture.running_on(node.id).len()).sum();
        let pending = picture.pending_total();
        format!("Step {} is done: {running} running, {pending} pending.", step + 1)
    });
    said.into_iter()
        .chain(summary)
        .reduce(|said, summary| format!("{said} {summary}"))
}

fn describe(state: &State, node: NodeId) -> String {
    let (picture, name, words) = (state.picture(), state.run.node_name(node), &state.run.timeline.words);
    let Some(view) = picture.nodes().get(node.index()) else {
        return format!("{name} joins later.");
    };
    let (used, all, work) = (picture.used(node), view.node.capacity, picture.running_on(node).len());
    let memory = format!("{} of {}", size(used.memory), size(all.memory));
    let cpu = format!("{} of {} {}", used.cpu, all.cpu, words.cpu_unit);
    format!("{name} is {}, with {}: {cpu}, {memory}.", view.status.word(), count(work, &words.alloc))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::fixtures::{blue_green, settle};
    use crate::state::{Action, Cue, Transport};

    fn heard_while_playing(mut state: State) -> Vec<String> {
        let (mut heard, mut transport) = (Vec::new(), Transport::Toggle);
        while transport == Transport::Toggle || state.playhead.playing() {
            let before = state.clone();
            state.reduce(Action::Transport(std::mem::replace(&mut transport, Transport::Tick)));
            heard.extend(news(&before, &state));
        }
        heard
    }

    #[test]
    fn each_event_is_told_once_and_no_stage_is() {
        let state = blue_green(0);
        let heard = heard_while_playing(state.clone());
        assert_eq!(heard.len(), state.run.length());
        assert!(
            heard
                .iter()
                .enumerate()
                .all(|(event, said)| said.starts_with(&state.run.narrate(event)))
        );
    }

    #[test]
    fn a_long_step_is_summed_up() {
        let mut state = blue_green(0);
        let many = crate::state::fixtures::parse("steps: [submit: {job: web, count: 200, cpu: 1, memory: 10}]");
        settle(&mut state, Action::edit(Cue::After(0), move |doc| doc.steps.clone_from(&many.steps)));
        let heard = heard_while_playing(state);
        assert!(heard.len() < 8, "{heard:?}");
        assert!(heard[heard.len() - 1].ends_with("Step 1 is done: 200 running, 0 pending."), "{heard:?}");
    }
}
