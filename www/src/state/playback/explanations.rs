//! A small cache of the engine's explanations of placements in the current run.

use placeground::model::NodeId;
use placeground::problem::Problem;
use placeground::record::{Explanation, Moment};
use std::rc::Rc;

/// How many explanations are kept. On a large cluster each one has a row for every node.
const CAPACITY: usize = 16;

/// The engine's answer about one placement.
#[derive(Clone)]
pub struct Explained {
    /// The node that was picked when the engine was asked. On a large cluster only some nodes get a sentence, and
    /// this one always does.
    pub focus: Option<NodeId>,
    pub answer: Result<Rc<Explanation>, Problem>,
}

impl Explained {
    /// Returns whether the engine must be asked again to get the sentence about this node.
    pub fn lacks_sentence_for(&self, node: NodeId) -> bool {
        let Ok(explanation) = &self.answer else { return false };
        if self.focus == Some(node) {
            return false;
        }
        let mut candidates = explanation.candidates.iter();
        let mut rejections = explanation.rejected.iter();
        candidates.any(|candidate| candidate.node == node && candidate.verdict.is_empty())
            || rejections.any(|rejection| rejection.node == node && rejection.reason.is_empty())
    }
}

/// The latest explanations, the newest first.
#[derive(Clone, Default)]
pub struct Explanations(Vec<(Moment, Explained)>);

impl Explanations {
    pub fn get(&self, at: Moment) -> Option<&Explained> {
        let (_, explained) = self.0.iter().find(|(moment, _)| *moment == at)?;
        Some(explained)
    }

    pub fn insert(&mut self, at: Moment, explained: Explained) {
        self.0.retain(|(moment, _)| *moment != at);
        self.0.insert(0, (at, explained));
        self.0.truncate(CAPACITY);
    }
}
