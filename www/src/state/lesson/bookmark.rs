//! A learner's place in a lesson, with their answers and attempts.
//!
//! These types are part of saved work, so their serialised names must stay as they are.

use super::attempt::Attempt;
use placeground::model::NodeId;
use serde::{Deserialize, Serialize};

/// What the learner said to a question.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    Node(NodeId),
    Nowhere,
    Choice(usize),
    /// The learner skipped the question, and was shown the answer.
    Passed,
}

/// The keys of a JSON map must be strings, so the lists here pair each item with the index of its step instead.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Bookmark {
    /// The index of the card that is shown, or `None` once the lesson has been left.
    pub card: Option<usize>,
    answers: Vec<(usize, Answer)>,
    /// The attempt that was changed last comes last.
    attempts: Vec<(usize, Attempt)>,
}

impl Bookmark {
    /// Returns the bookmark of a lesson that has just begun.
    pub fn at_start() -> Self {
        Self { card: Some(0), ..Self::default() }
    }

    /// Returns the answer to the question of a step.
    pub fn answer(&self, step: usize) -> Option<Answer> {
        let (_, answer) = self.answers.iter().find(|(asked, _)| *asked == step)?;
        Some(*answer)
    }

    /// Records an answer. Only the first answer to a question counts.
    pub fn give_answer(&mut self, step: usize, answer: Answer) {
        if self.answer(step).is_none() {
            self.answers.push((step, answer));
        }
    }

    pub fn reopen_all_questions(&mut self) {
        self.answers.clear();
    }

    pub fn reopen_skipped_questions(&mut self) {
        self.answers.retain(|(_, answer)| *answer != Answer::Passed);
    }

    /// Returns the attempt at the goal of a step.
    pub fn attempt(&self, step: usize) -> Option<&Attempt> {
        let (_, attempt) = self.attempts.iter().find(|(goal, _)| *goal == step)?;
        Some(attempt)
    }

    /// Returns the attempts with their steps, the latest first.
    pub fn attempts(&self) -> impl Iterator<Item = &(usize, Attempt)> {
        self.attempts.iter().rev()
    }

    /// Replaces the attempt at the goal of a step. An empty attempt is not stored.
    pub fn set_attempt(&mut self, step: usize, attempt: Attempt) {
        self.attempts.retain(|(goal, _)| *goal != step);
        if attempt != Attempt::default() {
            self.attempts.push((step, attempt));
        }
    }
}
