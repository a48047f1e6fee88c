//! What a learner can try at a goal, and how the attempt gets onto the board.

use crate::edit::policy;
use crate::state::lesson::{Answer, Attempt, Card, Lesson};
use crate::state::playback::Cue;
use crate::state::root::State;
use placeground::model::NodeId;
use placeground::scenario::Scenario;
use std::rc::Rc;

impl State {
    /// Takes a click on a node while the lesson waits for one. It answers a question, or places work by hand.
    pub(in crate::state::reduce) fn pick_node(&mut self, node: NodeId) {
        if self.question().is_some() {
            self.give_answer(Answer::Node(node));
        } else if !self.is_busy() {
            self.place_by_hand(node);
        }
    }

    fn place_by_hand(&mut self, node: NodeId) {
        let run = self.run().clone();
        let Some(at) = self.awaited_pick().and_then(|event| run.timeline.events[event].moment()) else {
            return;
        };
        let Some(Ok(explanation)) = self.explained(at).map(|explained| &explained.answer) else {
            return;
        };
        if explanation.candidates.iter().all(|candidate| candidate.node != node) {
            // The work does not fit there. With the focus on the node, the page says why.
            self.view.focus.set(Some(node));
        } else if let Some(pins) = run.timeline.pins_for(at, node) {
            let names = pins.into_iter().map(|node| run.node_name(node).into()).collect();
            let mut attempt = self.attempt_so_far();
            attempt.picks.push((at.step as usize, names));
            self.try_attempt(attempt);
        }
    }

    pub(super) fn take_back_pick(&mut self) {
        let mut attempt = self.attempt_so_far();
        attempt.picks.pop();
        self.try_attempt(attempt);
    }

    pub(super) fn try_fix(&mut self, index: usize) {
        self.try_attempt(Attempt { fix: Some(index), ..Attempt::default() });
    }

    pub(super) fn try_preset(&mut self, name: &str) {
        let written = &self.doc().policy;
        let switched = self.preset(name).map(|preset| policy::switched(written, preset));
        // The lesson's own preset stands for its whole policy, with any plugins that the lesson has added.
        let policy = switched.filter(|policy| policy.preset != written.preset);
        self.try_attempt(Attempt { policy, ..self.attempt_so_far() });
    }

    pub(super) fn type_option(&mut self, key: String, text: String) {
        let mut attempt = self.attempt_so_far();
        attempt.typed.insert(key, text);
        self.store_attempt(attempt);
    }

    pub(super) fn try_typed_options(&mut self) {
        let mut attempt = self.attempt_so_far();
        attempt.tune(self.played().policy.clone());
        self.try_attempt(attempt);
    }

    /// Stores an attempt at the goal that is shown, and shows what comes of it.
    pub(super) fn try_attempt(&mut self, attempt: Attempt) {
        self.store_attempt(attempt);
        self.show_card();
    }

    pub(super) fn attempt_so_far(&self) -> Attempt {
        self.attempt().cloned().unwrap_or_default()
    }

    /// Stores an attempt at the goal that is shown. It does nothing on any other card.
    pub(super) fn store_attempt(&mut self, attempt: Attempt) {
        if let Some((step, _)) = self.goal() {
            self.update_bookmark(|bookmark| bookmark.set_attempt(step, attempt));
        }
    }

    /// Asks for a run of the scenario that the current card shows, unless that one was run last.
    pub(super) fn run_card(&mut self) {
        let attempted = self.attempt_for_card().map(Rc::new);
        if let Some(lesson) = self.lesson().filter(|lesson| lesson.attempted != attempted) {
            self.replace_lesson(Lesson { attempted, ..lesson.clone() });
            self.request_run(Cue::Stay);
        }
    }

    /// Returns the scenario with the attempt that the current card shows. A goal's attempt shows on its own card, and
    /// on an ending that follows it directly. Every other card is written for the scenario as it was.
    fn attempt_for_card(&self) -> Option<Scenario> {
        let cards_so_far = self.lesson()?.cards.get(..=self.card_index())?;
        let ([.., Card::Goal(step)] | [.., Card::Goal(step), Card::End]) = cards_so_far else {
            return None;
        };
        self.bookmark()?.attempt(*step)?.applied_to(self.doc(), *step)
    }
}
