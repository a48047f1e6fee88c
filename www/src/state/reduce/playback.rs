//! Asking for a run, receiving it, and moving the playhead.

use crate::state::playback::{Cue, Explanations, Playhead, Refusal, Run, Transport};
use crate::state::root::State;
use crate::state::view::{Dialog, Screen};
use placeground::analysis::RunProgress;
use std::rc::Rc;

impl State {
    pub(super) fn transport(&mut self, transport: Transport) {
        // The Compare screen has a playhead of its own, but it shares the speed.
        if self.screen() == Screen::Compare && !matches!(transport, Transport::Speed(_)) {
            return self
                .analysis
                .comparison_playhead
                .update(|playhead| playhead.apply(transport));
        }
        let is_moved_by_user = !matches!(transport, Transport::Tick | Transport::Frame(_) | Transport::Speed(_));
        if is_moved_by_user {
            self.view.selected.clear();
        }
        self.playback
            .playhead
            .update(|playhead| playhead.apply(&self.playback.run, transport));
    }

    pub(super) fn pause(&mut self) {
        self.playback.playhead.update(Playhead::pause);
    }

    /// Notes that the played scenario needs a new run. `effects` sees the new revision and asks the engine.
    pub(super) fn request_run(&mut self, cue: Cue) {
        self.playback.revision.set(self.revision() + 1);
        self.playback.awaited.set(Some(cue));
        self.playback.run_progress.clear();
    }

    pub(super) fn set_fetching(&mut self, is_fetching: bool) {
        self.playback.is_fetching.set(is_fetching);
        self.playback.run_progress.clear();
    }

    pub(super) fn receive_run_progress(&mut self, run_progress: RunProgress) {
        self.playback.run_progress.replace(Some(run_progress));
        // The dialog from which the scenario is being opened would hide the progress bar.
        if self.is_fetching() && matches!(self.dialog(), Some(Dialog::Library | Dialog::Import)) {
            self.view.dialog.clear();
        }
    }

    pub(super) fn receive_run(&mut self, outcome: Result<Rc<Run>, Refusal>) {
        let cue = self.playback.awaited.unwrap_or_default();
        self.playback.awaited.clear();
        self.playback.refusal.set(outcome.as_ref().err().cloned());
        // An edit that no run depends on, such as a new title, gets the same run back.
        if let Some(run) = outcome.ok().filter(|run| !Rc::ptr_eq(run, self.run())) {
            self.replace_run(run, cue);
        }
    }

    /// Changes to a new run, and moves everything that points into the old one.
    fn replace_run(&mut self, run: Rc<Run>, cue: Cue) {
        self.move_selection_to(&run, cue);
        self.move_grouping_to(&run);
        self.playback
            .playhead
            .update(|playhead| playhead.move_to_run(&self.playback.run, &run, cue));
        if !self.screen().has_board() {
            self.pause();
        }
        self.playback.explanations.replace(Explanations::default());
        self.playback.run.replace(run);
        self.show_card();
    }
}
