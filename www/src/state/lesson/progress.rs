//! How far the learner has got through the course. This is a copy of what the browser has saved.

use crate::course::CourseLesson;

#[derive(Clone, Default, PartialEq)]
pub struct Progress {
    /// The names of the lessons and challenges that have been finished.
    pub done: Vec<&'static str>,
    /// Whether some progress has been forgotten, and can still be brought back.
    pub can_restore: bool,
}

impl Progress {
    pub fn is_done(&self, lesson: &CourseLesson) -> bool {
        self.done.contains(&lesson.name)
    }
}
