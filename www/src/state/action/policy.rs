//! The actions of the Policy panel.

use crate::edit::policy::Scorer;
use crate::state::document::ScorerDraft;
use crate::state::playback::Cue;
use placeground::catalog::{PartInfo, PresetInfo};

#[derive(Clone)]
pub enum PolicyAction {
    /// Changes to a preset, with the options that it had when the user last left it.
    Choose(PresetInfo, Cue),
    /// Removes every option, so that the policy is its preset.
    Reset,
    /// Sets the weight of a scorer. A weight of 0 switches it off.
    Weigh(PartInfo, f64),
    /// Gives a scorer the weight that it had when it was switched off.
    SwitchOn(PartInfo),
    /// Stores what is typed in the editor of the scorer of this name. With `None`, it discards that.
    Draft(String, Option<ScorerDraft>),
    SaveScorer(Scorer),
    /// Deletes the scorer of this name.
    DeleteScorer(String),
}
