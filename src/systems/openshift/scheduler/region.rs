//! The filter that keeps an app in the region of its first gear.
//!
//! Here all zones form one region. So once the first gear is in a zone, only the nodes with no zone are ruled out.

use super::app::home_zone;
use super::areas::zones;
use crate::engine::cluster::Domains;
use crate::engine::pipeline::{ClusterFilter, Context, NodeInfo, Objection};
use std::rc::Rc;

pub struct Region;

impl ClusterFilter for Region {
    /// The zone of each node.
    type State = Rc<Domains>;

    fn prepare(&self, context: &Context) -> Option<Self::State> {
        home_zone(context).is_some().then(|| zones(context.cluster))
    }

    fn passes(&self, zones: &Self::State, _: &Context, node: NodeInfo) -> bool {
        zones.of(node.id).is_some()
    }

    fn explain(&self, _: &Self::State, context: &Context, _: NodeInfo) -> Objection {
        let home_zone = home_zone(context).unwrap_or_default();
        format!("it has no zone, and the app's first gear is in zone {home_zone}").into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;

    #[test]
    fn which_nodes_pass() {
        let nodes = || Fixture::new(3).label("zone", &["a", "b", ""]);
        let cases = [
            ("the first gear may go anywhere", nodes(), [true; 3]),
            (
                "after a first gear in a zone, any zone will do, but no zone will not",
                nodes().running(&[0]),
                [true, true, false],
            ),
            ("after a first gear with no zone, zones play no part", nodes().running(&[2, 0]), [true; 3]),
        ];
        for (rule, fixture, expected) in cases {
            assert_eq!(fixture.passes(Region), expected, "{rule}");
        }
    }
}
