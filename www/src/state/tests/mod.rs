//! Tests of the state as a whole. Each one sends actions as the page would, with the real engine answering.

mod analysis;
mod editing;
mod failures;
mod isolation;
mod keeping;
mod lessons;
mod playback;
mod saved_format;
mod sources;

use super::fixtures::{blue_green, notice_text, opened, parse, reloaded, run, settle};
use super::*;
use placeground::model::NodeId;
use placeground::record::Moment;
use std::rc::Rc;

/// Returns the action of the button in the current notice.
fn offered_action(state: &State) -> Action {
    let (_, action) = state.notice().unwrap().offer.as_ref().unwrap();
    Action::clone(action)
}

/// Returns the action that adds this step at the playhead.
fn perform(step: &str) -> Action {
    Action::Perform(parse(&format!("steps: [{step}]")).steps.remove(0).action)
}
