//! The actions of a learner or a presenter.

use crate::state::lesson::{Answer, Bookmark};

#[derive(Clone)]
pub enum LessonAction {
    /// Starts the lesson, or goes back to its first card.
    Start,
    Leave,
    /// Starts or stops presenting.
    Present(bool),
    /// Blanks the screen, or brings it back.
    Blank,
    Next,
    Back,
    Replay,
    Answer(Answer),
    /// Goes back to the first question that was skipped, and asks the skipped ones again.
    Revisit,
    /// Tries the fix at this index, among those that the goal suggests.
    Try(usize),
    /// Tries the preset of this name.
    Preset(String),
    /// Stores the text that is being typed for an option. The first string is the option's dotted key.
    Type(String, String),
    /// Tries the options that have been typed.
    Tune,
    /// Takes back the last placement that was made by hand.
    Unplace,
    /// Takes back the whole attempt at the goal.
    Reset,
    /// Brings back the answers and attempts from before the lesson was started again.
    Restore(Box<Bookmark>),
}
