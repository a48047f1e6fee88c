//! What is being asked about, and the explanations fetched for it.

use super::State;
use placeground::model::NodeId;
use placeground::problem::Problem;
use placeground::record::{Explanation, Moment};
use std::rc::Rc;

/// How many explanations are kept. On a large cluster each has a row for every node.
const KEPT: usize = 16;
/// How many events ahead of the playhead are explained in advance.
const AHEAD: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    Event(usize),
    Step(usize),
}

#[derive(Clone)]
pub struct Explained {
    /// The node that it was asked to have words for.
    pub focus: Option<NodeId>,
    pub answer: Result<Rc<Explanation>, Problem>,
}

impl State {
    /// What was selected or, failing that, what the playhead is at.
    pub fn subject(&self) -> Option<Subject> {
        self.selected.or_else(|| {
            let event = self.playhead.event()?;
            let placement = self.run.timeline.events[event].decision().is_some() && self.awaited_pick().is_none();
            Some(
                match placement && !self.playhead.hurries(&self.run, event) && !self.playhead.sums_up(&self.run) {
                    true => Subject::Event(event),
                    false => Subject::Step(self.run.step_of(event)),
                },
            )
        })
    }

    /// The subject, if it is a placement.
    pub fn moment(&self) -> Option<Moment> {
        match self.subject()? {
            Subject::Event(event) => self.run.timeline.events[event].moment(),
            Subject::Step(_) => None,
        }
    }

    pub fn explained(&self, at: Moment) -> Option<&Explained> {
        self.explanations.iter().find(|entry| entry.0 == at).map(|entry| &entry.1)
    }

    /// The subject's explanation, once it has come.
    pub fn explanation(&self) -> Option<&Rc<Explanation>> {
        self.explained(self.moment()?)?.answer.as_ref().ok()
    }

    /// The next explanation to ask for: the subject's, then those that are about to play.
    pub fn wanted(&self) -> Option<(Moment, Option<NodeId>)> {
        let lacking = |at: &Moment| self.explained(*at).is_none_or(|known| self.lacks_words(known));
        if let Some(at) = self.moment().filter(lacking) {
            return Some((at, self.focus));
        }
        let coming = (self.playhead.position..self.run.length()).take(AHEAD);
        let in_full = coming.filter(|&event| !self.playhead.hurries(&self.run, event));
        let mut moments = in_full.filter_map(|event| self.run.timeline.events[event].moment());
        moments.find(|&at| self.explained(at).is_none()).map(|at| (at, None))
    }

    fn lacks_words(&self, known: &Explained) -> bool {
        let (Some(node), Ok(why)) = (self.focus, &known.answer) else { return false };
        known.focus != self.focus
            && (why.candidates.iter().any(|it| it.node == node && it.verdict.is_empty())
                || why.rejected.iter().any(|it| it.node == node && it.reason.is_empty()))
    }

    pub(super) fn remember(&mut self, at: Moment, explained: Explained) {
        self.explanations.retain(|entry| entry.0 != at);
        self.explanations.insert(0, (at, explained));
        self.explanations.truncate(KEPT);
    }
}
