//! All that the page knows. Only [`State::reduce`] changes it.

mod action;
mod analysis;
mod attempt;
mod bookmark;
mod draft;
#[cfg(test)]
pub mod fixtures;
mod form;
pub mod gestures;
mod history;
mod inspect;
#[cfg(test)]
mod keeping_tests;
mod lesson;
#[cfg(test)]
mod lesson_tests;
mod playback;
mod policy;
mod reduce;
mod run;
mod shown;
mod sources;
#[cfg(test)]
mod tests;
mod unfinished;
mod variant;

pub use action::{Action, Dialog, Drawing, Notice, Opening, Panel};
pub use analysis::{Analysis, Inquiry, View};
pub use attempt::Attempt;
pub use bookmark::{Answer, Bookmark};
pub use draft::{Draft, Obstacle, Reading};
pub use form::{Check, Edited, FormAction, Submission, Typed};
pub use history::{History, Snapshot};
pub use inspect::{Explained, Subject};
pub use lesson::{Card, Lesson, Teach};
pub use playback::{Cue, Playhead, SPEEDS, Stage, Transport};
pub use policy::{PolicyAction, ScorerDraft};
pub use run::Run;
pub use unfinished::Unfinished;
pub use variant::Variant;

use placeground::catalog::PresetInfo;
use placeground::model::{Millis, NodeId};
use placeground::problem::Problem;
use placeground::record::{Moment, Picture};
use placeground::run::Headway;
use placeground::scenario::Scenario;
use std::{cell::Ref, rc::Rc};

#[derive(Clone, Default)]
pub struct State {
    pub history: History,
    /// What is in the editor, while that has not been accepted. Undo leaves it alone.
    pub draft: Option<Draft>,
    /// Work on this scenario that is not part of it yet, and is saved with it.
    pub unfinished: Rc<Unfinished>,
    /// Rises whenever the document, or a learner's attempt, changes. Answers about an older revision are dropped.
    pub revision: u64,
    /// Rises whenever another scenario is opened. It is 0 until the first is.
    pub openings: u64,
    /// Another scenario is on its way.
    pub fetching: bool,
    /// The latest run that the engine accepted.
    pub run: Rc<Run>,
    /// Why the document has no run of its own, and `run` is an older one's.
    pub refusal: Option<Problem>,
    /// Set from an edit until its run arrives.
    awaited: Option<Cue>,
    /// How far the awaited run has got, once it has taken a while.
    pub headway: Option<Headway>,
    pub playhead: Playhead,
    pub selected: Option<Subject>,
    /// The node that is picked on the board.
    pub focus: Option<NodeId>,
    /// The name of the job, or the kind of job, that stands out on the board.
    pub spotlight: Option<Rc<str>>,
    pub finding: bool,
    explanations: Vec<(Moment, Explained)>,
    pub presets: Rc<[PresetInfo]>,
    pub panel: Panel,
    /// The scorer that is being written.
    pub scorer: Option<String>,
    pub analysis: Analysis,
    pub dialog: Option<Dialog>,
    /// What the engine has said of the open form.
    pub check: Check,
    pub notice: Option<Rc<Notice>>,
    /// Set while the scenario is played as a lesson, or presented.
    pub lesson: Option<Lesson>,
    /// The stop that the tour is at.
    pub tour: Option<usize>,
}

impl State {
    pub fn doc(&self) -> &Rc<Scenario> {
        &self.history.now.doc
    }

    /// The cluster at the playhead.
    pub fn picture(&self) -> Ref<'_, Picture> {
        self.run.picture(self.playhead.position)
    }

    /// Whether the engine has yet to catch up with the document.
    pub fn busy(&self) -> bool {
        self.awaited.is_some() || self.openings == 0
    }

    pub fn error(&self) -> Option<&Problem> {
        self.refusal.as_ref().or(self.run.timeline.error.as_ref())
    }

    /// The simulated time at the playhead.
    pub fn time(&self) -> Millis {
        self.playhead
            .event()
            .map(|event| self.run.timeline.events[event].time)
            .unwrap_or_default()
    }

    /// The step that the playhead is in.
    pub fn step(&self) -> Option<usize> {
        self.playhead.event().map(|event| self.run.step_of(event))
    }

    /// The index that a new step gets: after the playhead's, but never after one that is broken.
    pub fn insertion(&self) -> usize {
        let next = match self.awaited {
            Some(Cue::PlayStep(step)) => step + 1,
            _ => self
                .step()
                .map_or(0, |step| step + 1)
                .min(self.run.broken_step().unwrap_or(usize::MAX)),
        };
        next.min(self.doc().steps.len())
    }
}
