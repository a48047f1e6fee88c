//! What a drag on the board means: the shape it shows while it lasts, and the edit it ends in.

use super::geometry::{Point, Rect};
use super::{layout::Layout, shape};
use crate::edit::nodes;
use crate::forms::node::starter;
use crate::state::{Action, Cue, Drawing, State, gestures};
use placeground::model::NodeId;
use placeground::scenario::{Cpu, NodeSpec, Size};

/// Past this many nodes the board alone arranges them, since every position would go into the scenario.
const MOST_PLACED_BY_HAND: usize = 400;
/// A side must move this far to change its amount, so that a resize can leave the other one exact.
const SLACK: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Intent {
    Draw,
    Move(NodeId),
    Resize(NodeId),
}

/// A drag, in the board's units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gesture {
    pub intent: Intent,
    pub from: Point,
    pub to: Point,
}

impl Gesture {
    fn offset(&self) -> Point {
        [0, 1].map(|axis| self.to[axis] - self.from[axis])
    }

    /// The node as it would end up: its outline, CPU and memory.
    pub fn outcome(&self, state: &State, layout: &Layout) -> (Rect, u64, u64) {
        let [dx, dy] = self.offset();
        let (Intent::Move(node) | Intent::Resize(node)) = self.intent else {
            let drawn = Rect::between(self.from, self.to);
            let (cpu, memory) = shape::capacity(drawn.size());
            return (Rect::new([drawn.x, drawn.y], shape::size(cpu, memory)), cpu, memory);
        };
        let (rect, had) = (layout.nodes[node.index()], state.run().end.node(node).node.capacity);
        if self.intent == Intent::Move(node) {
            return (rect.moved([dx, dy]), had.cpu, had.memory);
        }
        let [width, height] = shape::size(had.cpu, had.memory);
        let (cpu, memory) = shape::capacity([width + dx, height + dy]);
        let cpu = if dx.abs() < SLACK { had.cpu } else { cpu };
        let memory = if dy.abs() < SLACK { had.memory } else { memory };
        (Rect::new([rect.x, rect.y], shape::size(cpu, memory)), cpu, memory)
    }

    pub fn action(&self, state: &State, layout: &Layout) -> Action {
        let (rect, cpu, memory) = self.outcome(state, layout);
        let (cpu, memory, corner) = (Cpu(cpu), Size(memory), rect.corner());
        let group = state
            .doc()
            .board
            .group_by
            .clone()
            .map(|label| (label, layout.value_at(self.to)));
        let others = (group.is_none() && layout.nodes.len() <= MOST_PLACED_BY_HAND).then(|| {
            let names = state.run().end.nodes().iter().map(|it| it.node.name.clone());
            names.zip(layout.nodes.iter().map(Rect::corner)).collect::<Vec<_>>()
        });
        let name = |node| state.run().node_name(node);
        match (self.intent, group, others) {
            (Intent::Draw, group, others) => {
                let mut spec = NodeSpec { count: Some(1), cpu, memory, ..starter() };
                if let Some((label, _)) = group {
                    nodes::set_label(&mut spec, &label, layout.value_at(self.from));
                }
                Action::AddNodes(spec.into(), others.map(|others| Drawing { corner, others }))
            }
            (Intent::Resize(node), ..) => {
                gestures::change_node(state, name(node), move |it| (it.cpu, it.memory) = (cpu, memory))
            }
            (Intent::Move(node), Some((label, value)), _) => {
                // A node that has yet to join is drawn as it ends up.
                let picture = state.shown();
                let drawn = picture.nodes().get(node.index()).unwrap_or(state.run().end.node(node));
                if drawn.node.label(&label) == value.as_deref() {
                    return Action::Focus(Some(node));
                }
                gestures::set_label(state, node, &label, value)
            }
            (Intent::Move(node), None, Some(mut positions)) => {
                positions[node.index()].1 = corner;
                Action::edit(Cue::Stay, move |doc| doc.board.positions.extend(positions.clone()))
            }
            (Intent::Move(_), None, None) => Action::say("So many nodes are arranged for you. Group them by a label."),
        }
    }
}
