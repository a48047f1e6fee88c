//! A learner's place in a lesson, with their answers and attempts. It comes back after a reload.

use super::{Attempt, Card, State};
use placeground::model::NodeId;
use serde::{Deserialize, Serialize};

/// What the learner said to a question.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    Node(NodeId),
    Nowhere,
    Choice(usize),
    /// The learner asked to be shown.
    Passed,
}

/// It is saved as JSON, whose keys must be text, so its lists pair each entry with the index of its step.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Bookmark {
    /// The index of the card that is shown, or `None` once the lesson has been left.
    pub card: Option<usize>,
    answers: Vec<(usize, Answer)>,
    /// The one that was changed last comes last.
    attempts: Vec<(usize, Attempt)>,
}

impl Bookmark {
    /// The bookmark of a lesson that has only just begun.
    pub(super) fn at_start() -> Self {
        Self { card: Some(0), ..Self::default() }
    }

    /// The answer to the question of a step.
    pub(super) fn answer(&self, step: usize) -> Option<Answer> {
        self.answers
            .iter()
            .find(|(asked, _)| *asked == step)
            .map(|(_, answer)| *answer)
    }

    /// Records an answer, unless the question has one: the first answer stands.
    pub(super) fn give_answer(&mut self, step: usize, answer: Answer) {
        if self.answer(step).is_none() {
            self.answers.push((step, answer));
        }
    }

    /// Opens the questions again, except those whose answer `stands`.
    pub(super) fn reopen_questions(&mut self, stands: impl Fn(Answer) -> bool) {
        self.answers.retain(|(_, answer)| stands(*answer));
    }

    /// The attempt at the goal of a step.
    pub(super) fn attempt(&self, step: usize) -> Option<&Attempt> {
        self.attempts
            .iter()
            .find(|(goal, _)| *goal == step)
            .map(|(_, attempt)| attempt)
    }

    /// The attempts with their steps, the latest first.
    pub(super) fn attempts(&self) -> impl Iterator<Item = &(usize, Attempt)> {
        self.attempts.iter().rev()
    }

    /// Changes the attempt at the goal of a step.
    pub(super) fn change_attempt(&mut self, step: usize, change: impl FnOnce(&mut Attempt)) {
        let mut attempt = self.attempt(step).cloned().unwrap_or_default();
        change(&mut attempt);
        self.attempts.retain(|(goal, _)| *goal != step);
        if attempt != Attempt::default() {
            self.attempts.push((step, attempt));
        }
    }
}

impl State {
    /// The index of the card that is shown.
    pub fn card_index(&self) -> usize {
        self.bookmark().and_then(|bookmark| bookmark.card).unwrap_or(0)
    }

    pub fn answer(&self) -> Option<Answer> {
        self.bookmark()?.answer(self.question()?.0)
    }

    /// The indices of the cards whose questions the learner has not answered.
    pub fn unanswered(&self) -> Vec<usize> {
        let (Some(lesson), Some(bookmark)) = (&self.lesson, self.bookmark()) else {
            return Vec::new();
        };
        let is_unanswered = |index: &usize| match lesson.cards[*index] {
            Card::Ask(step) => matches!(bookmark.answer(step), None | Some(Answer::Passed)),
            _ => false,
        };
        (0..lesson.cards.len()).filter(is_unanswered).collect()
    }

    /// Whether the learner has reached the end with every question answered, rightly or not.
    pub fn has_finished_lesson(&self) -> bool {
        self.card() == Some(Card::End) && self.unanswered().is_empty()
    }

    pub(super) fn bookmark(&self) -> Option<&Bookmark> {
        self.unfinished.lesson.as_ref()
    }

    pub(super) fn bookmark_mut(&mut self) -> &mut Bookmark {
        self.unfinished_mut().lesson.get_or_insert_default()
    }
}
