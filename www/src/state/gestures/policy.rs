//! Gestures that change the policy or the seed.

use crate::state::action::{Action, PolicyAction};
use crate::state::playback::Cue;
use crate::state::root::State;
use crate::state::view::Panel;
use placeground::catalog::PresetInfo;

pub fn set_seed(seed: u64) -> Action {
    Action::edit(Cue::Stay, move |doc| doc.seed = seed)
}

pub fn switch_policy(preset: &PresetInfo, cue: Cue) -> Action {
    PolicyAction::Choose(preset.clone(), cue).into()
}

/// Changes to the preset of this name. It is the handler for a menu of presets.
pub fn choose_preset(state: &State, name: String) -> Option<Action> {
    Some(switch_policy(state.preset(&name)?, Cue::Stay))
}

/// Opens the editor for a new scorer.
pub fn write_scorer() -> Action {
    Action::Show(Panel::Policy).then(Action::WriteScorer(Some(String::new())))
}
