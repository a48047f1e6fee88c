//! The preference for nodes that do not host the app yet. The broker calls those that do its "least preferred" nodes.
//!
//! The three stages of the broker differ in what they do once every node hosts the app.

use super::app::gears_on;
use super::load::{FULL, load};
use super::{SPARED_NOTE, Stage, drop_but_keep_last};
use crate::engine::pipeline::{ClusterPreference, Context, Evidence, NodeInfo};
use crate::model::{NodeId, NodeStatus};
use crate::record::count;

pub struct LeastPreferred {
    pub stage: Stage,
}

#[derive(Default)]
pub struct State {
    /// The node that was kept only because it is the last in the list.
    spared: Option<NodeId>,
    /// Whether the preference was skipped, because every node hosts the app.
    ignored: bool,
}

impl ClusterPreference for LeastPreferred {
    type State = State;

    fn prepare(&self, _: &Context) -> Option<State> {
        Some(State::default())
    }

    fn keep(&self, state: &mut State, context: &Context, nodes: &mut Vec<NodeId>) {
        let hosts_app = |node: NodeId| gears_on(context, node) > 0;
        match self.stage {
            // This is the bug. Once every node hosts the app, the same node is spared for every gear.
            Stage::Before => state.spared = drop_but_keep_last(nodes, hosts_app),
            Stage::Partial if open_nodes(context).all(hosts_app) => state.ignored = true,
            Stage::Fixed if nodes.iter().copied().all(hosts_app) => {
                let fewest = fewest_gears_on_any_host(context);
                state.spared = drop_but_keep_last(nodes, |node| gears_on(context, node) > fewest);
            }
            // The first fix spares no node. So the placement fails if the zones have left only nodes that host the app.
            Stage::Partial | Stage::Fixed => nodes.retain(|node| !hosts_app(*node)),
        }
    }

    fn explain(&self, state: &State, context: &Context, node: NodeInfo) -> Option<Evidence> {
        let gears = gears_on(context, node.id);
        let note = if state.ignored {
            "; ignored, since every node has some"
        } else if state.spared == Some(node.id) {
            SPARED_NOTE
        } else {
            ""
        };
        // Before the second fix, the broker knew which nodes host the app, but not how many gears each has.
        let known_gears = if self.stage == Stage::Fixed { gears } else { gears.min(1) };
        let text = format!("it has {} of this app{note}", count(gears, &context.words.alloc));
        Some(Evidence { value: known_gears.into(), text })
    }

    fn remark(&self, state: &State, context: &Context) -> Option<String> {
        let name = context.cluster.name(state.spared?);
        Some(format!(
            "Every node left already hosts this app, so all were to be dropped. {name} survives only as the last in the list."
        ))
    }
}

/// Returns the nodes that are up and not full. The first fix looks at all of them, whatever the zones left.
fn open_nodes(context: &Context) -> impl Iterator<Item = NodeId> {
    let is_open = |node: NodeInfo| node.state.status == NodeStatus::Up && load(node) < FULL;
    context.cluster.node_ids().filter(move |id| is_open(context.node(*id)))
}

/// The second fix takes this over the whole cluster, so a node that is already out of the list can set it.
fn fewest_gears_on_any_host(context: &Context) -> u32 {
    let gears = context.cluster.node_ids().map(|node| gears_on(context, node));
    gears.filter(|gears| *gears > 0).min().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;

    #[test]
    fn which_of_three_nodes_are_kept() {
        let cases: [(&str, Stage, &[usize], &[usize]); 6] = [
            ("nodes that host the app are dropped", Stage::Before, &[0], &[1, 2]),
            ("the first fix drops them too", Stage::Partial, &[0], &[1, 2]),
            ("so does the second", Stage::Fixed, &[0], &[1, 2]),
            (
                "once all host it, the bug keeps the last, however many it has",
                Stage::Before,
                &[0, 1, 2, 2, 2],
                &[2],
            ),
            ("once all host it, the first fix keeps them all", Stage::Partial, &[0, 1, 2, 2, 2], &[0, 1, 2]),
            (
                "once all host it, the second fix keeps those with the fewest",
                Stage::Fixed,
                &[0, 1, 2, 2, 2],
                &[0, 1],
            ),
        ];
        for (rule, stage, gears, expected) in cases {
            assert_eq!(Fixture::new(3).running(gears).kept(LeastPreferred { stage }), expected, "{rule}");
        }
    }
}
