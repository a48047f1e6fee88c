//! What the board shows as the playhead and the selection move.

use super::*;
use placeground::model::AllocId;

#[test]
fn a_placement_plays_in_stages_before_it_lands() {
    let mut state = blue_green(0);
    let event = state.run().timeline.find(Moment { step: 0, placement: 0 }).unwrap();
    state.reduce(Action::Transport(Transport::Play(event, event + 1)));
    let mut seen = Vec::new();
    while state.playhead().is_playing() {
        seen.push((state.playhead().stage, state.picture().running().count()));
        state.reduce(Action::Transport(Transport::Tick));
    }
    assert_eq!(seen, [(Stage::Filter, 0), (Stage::Score, 0), (Stage::Move, 0)]);
    assert_eq!(state.picture().running().count(), 1);
}

#[test]
fn an_older_placement_is_shown_in_the_cluster_of_its_time() {
    let mut state = blue_green(2);
    state.reduce(gestures::why_there(&state, AllocId(1)).unwrap());
    assert_eq!([state.shown().running().count(), state.picture().running().count()], [2, 6]);
    state.reduce(Action::Select(None));
    assert_eq!(state.shown().running().count(), 6);
}

#[test]
fn a_click_on_what_an_older_run_had_is_ignored() {
    let mut state = blue_green(4);
    state.reduce(Action::Select(Some(Subject::Event(state.run().length()))));
    state.reduce(Action::Focus(Some(NodeId(4))));
    assert_eq!(state.moment(), None);
    assert_eq!(state.focus(), None);
}
