//! Recorded searches. A run notes how each large search ended, and a replay of that run reuses the result.

use super::{Landing, Outcome, Pipeline, Request, Search};
use crate::model::NodeId;
use crate::random::Rng;
use std::fmt;

/// A search of fewer nodes than this is as quick to make again as to record.
const FEWEST_NODES: u32 = 32;

/// How a search ended, and the state that it left behind.
#[derive(Clone)]
pub struct RecordedSearch {
    node: NodeId,
    examined: u32,
    search: Box<dyn Search>,
    rng: Rng,
}

impl fmt::Debug for RecordedSearch {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = formatter.debug_struct("RecordedSearch");
        fields
            .field("node", &self.node)
            .field("examined", &self.examined)
            .finish_non_exhaustive()
    }
}

impl Pipeline {
    /// Records the search that [`Pipeline::decide`] has just made without a pin. Returns `None` unless it was one
    /// large, plain search that found room.
    pub fn record_search(
        &self,
        request: &Request,
        outcome: &Outcome,
        examined: u32,
        rng: &Rng,
    ) -> Option<RecordedSearch> {
        let Outcome::Landed(Landing { node, victims, score: None }) = outcome else {
            return None;
        };
        let is_plain = victims.is_empty() && request.only.is_none() && !request.spec.sticky;
        // A search that shuffles holds a list of all the nodes, which is too large to keep for each placement.
        let is_worth_it = examined >= FEWEST_NODES && !self.search.shuffles();
        // A replay would not score the nodes, and so would not update such a value for later placements.
        let affects_later_scores = self.services.evaluation_values.in_use();
        let can_record = is_plain && is_worth_it && !affects_later_scores;
        can_record.then(|| RecordedSearch { node: *node, examined, search: self.search.clone(), rng: rng.clone() })
    }

    /// Stands in for [`Pipeline::decide`]. It leaves the search and the generator as the recorded search left them.
    pub fn replay_search(&mut self, recorded: &RecordedSearch, rng: &mut Rng) -> (Outcome, u32) {
        self.search = recorded.search.clone();
        rng.clone_from(&recorded.rng);
        (
            Outcome::Landed(Landing { node: recorded.node, victims: Vec::new(), score: None }),
            recorded.examined,
        )
    }
}
