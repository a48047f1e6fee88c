//! A scenario that is played as a lesson: a row of cards, each of which decides where the playhead belongs.
//!
//! A lesson never changes the document. What the learner does goes into a [`Bookmark`], and an attempt at a goal is
//! run in place of the document for as long as the goal's card is shown.

mod attempt;
mod bookmark;
mod progress;

pub use attempt::Attempt;
pub use bookmark::{Answer, Bookmark};
pub use progress::Progress;

use super::tracked::state_part;
use crate::course::CourseLesson;
use placeground::scenario::Scenario;
use std::rc::Rc;

state_part! {
    pub struct Teaching {
        /// It is set while the scenario is played as a lesson, or presented.
        pub lesson: Tracked<Option<Lesson>>,
        /// The learner's progress. It is set once the lesson has been started, and stays after it has been left.
        pub bookmark: Tracked<Option<Bookmark>>,
    }
}

/// The lesson that is being played.
#[derive(Clone)]
pub struct Lesson {
    /// Its place in the course, if it is one of the lessons that come with the page.
    pub in_course: Option<&'static CourseLesson>,
    pub cards: Rc<[Card]>,
    /// Whether it is shown in full screen, as a talk.
    pub presenting: bool,
    /// Whether the presenter has blanked the screen.
    pub blank: bool,
    /// The document with the learner's attempt applied, while the board shows that.
    pub(super) attempted: Option<Rc<Scenario>>,
    /// Whether it was started only to be presented, and so ends when the talk does.
    pub(super) only_presented: bool,
}

/// One page of a lesson. The number in a card is the index of its step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Card {
    Intro,
    Ask(usize),
    Note(usize),
    Goal(usize),
    End,
}

/// Returns the cards of a scenario. One that is not a lesson gets a card for every step, so that it can be presented.
pub fn cards(doc: &Scenario) -> Rc<[Card]> {
    let is_lesson = doc.is_lesson();
    let mut cards = vec![Card::Intro];
    for (index, step) in doc.steps.iter().enumerate() {
        let teaching = &step.teaching;
        if teaching.ask.is_some() {
            cards.push(Card::Ask(index));
        }
        // A multiple-choice question shows the step's note with its answer.
        let is_note_shown = teaching.ask.as_ref().is_some_and(|ask| !ask.choices.is_empty());
        let has_note = step.note.is_some() || !teaching.point.is_empty();
        if !is_note_shown && (has_note || !is_lesson) {
            cards.push(Card::Note(index));
        }
        if teaching.goal.is_some() {
            cards.push(Card::Goal(index));
        }
    }
    if is_lesson {
        cards.push(Card::End);
    }
    cards.into()
}
