//! What the board shows: the cluster at the playhead or, beside an older placement's scores, as it stood then.

use super::{State, Subject};
use placeground::model::Millis;
use placeground::record::Picture;
use std::cell::Ref;

impl State {
    /// The selected placement's event, unless the playhead is at it.
    pub fn flashback(&self) -> Option<usize> {
        let Some(Subject::Event(event)) = self.selected else { return None };
        self.run.timeline.events[event]
            .decision()
            .filter(|_| self.playhead.event() != Some(event))
            .map(|_| event)
    }

    /// How many events have happened on the board.
    pub fn shown_position(&self) -> usize {
        self.flashback().map_or(self.playhead.position, |event| event + 1)
    }

    /// The simulated time on the board.
    pub fn shown_time(&self) -> Millis {
        self.flashback()
            .map_or(self.time(), |event| self.run.timeline.events[event].time)
    }

    pub fn shown(&self) -> Ref<'_, Picture> {
        match self.flashback() {
            Some(event) => self.run.second_picture(event + 1),
            None => self.picture(),
        }
    }

    /// For each job of the run, whether it is in the spotlight, if anything is.
    pub fn lit_jobs(&self) -> Option<Vec<bool>> {
        let (name, run) = (self.spotlight.as_deref()?, &self.run);
        Some(
            run.end
                .jobs()
                .iter()
                .zip(&run.hues)
                .map(|(job, &kind)| job.name == name || run.kinds[kind] == name)
                .collect(),
        )
    }
}

#[cfg(test)]
mod tests {
    use crate::state::{Action, fixtures::blue_green, gestures};
    use placeground::model::AllocId;

    #[test]
    fn an_older_placement_is_shown_in_the_cluster_of_its_time() {
        let mut state = blue_green(2);
        state.reduce(gestures::why_there(&state, AllocId(1)).unwrap());
        assert_eq!([state.shown().running().count(), state.picture().running().count()], [2, 6]);
        state.reduce(Action::Select(None));
        assert_eq!(state.shown().running().count(), 6);
    }
}
