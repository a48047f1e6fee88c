//! The `node-reschedule-penalty` score: a penalty for a node on which this allocation has crashed before.

use super::uses_generic_scheduler;
use crate::engine::pipeline::{ClusterScorer, Context, NodeInfo};

/// It is a cluster scorer because each request has its own history of crashes, which is not part of its shape.
pub struct ReschedulePenalty;

impl ClusterScorer for ReschedulePenalty {
    type State = ();

    fn prepare(&self, context: &Context) -> Option<()> {
        (uses_generic_scheduler(&context.shape) && !context.request.crashes.is_empty()).then_some(())
    }

    fn score(&self, _: &(), context: &Context, node: NodeInfo) -> Option<f64> {
        let crashed_here = context.request.crashes.iter().any(|(crashed_on, _)| *crashed_on == node.id);
        crashed_here.then_some(-1.0)
    }

    fn explain(&self, _: &(), _: &Context, _: NodeInfo) -> String {
        "a previous allocation crashed on this node: −1".into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;
    use crate::model::{Millis, NodeId};

    #[test]
    fn a_node_gets_one_penalty_for_any_number_of_crashes_and_the_others_get_no_score() {
        let fixture = Fixture::new(2).request(|request| request.crashes = vec![(NodeId(1), Millis(0)); 2]);
        assert_eq!(fixture.scores(ReschedulePenalty), [None, Some(-1.0)]);
    }
}
