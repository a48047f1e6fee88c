//! Says what a drag on the board means: the outline that it shows while it lasts, and the edit that it ends in.

use super::geometry::{Point, Rect, offset};
use super::layout::{Layout, group_title};
use super::node::CORNER_RADIUS;
use super::scene::Scene;
use super::{shape, svg};
use crate::edit::nodes;
use crate::forms::node::starter;
use crate::state::{Action, Cue, Drawing, State, gestures};
use crate::words;
use placeground::model::NodeId;
use placeground::scenario::{Cpu, NodeSpec, Size};
use yew::prelude::*;

/// More nodes than this cannot be placed by hand, because every position would go into the scenario.
const MAX_NODES_PLACED_BY_HAND: usize = 400;
/// A side must move this far to change its amount, so that resizing one side can leave the other exact.
const MIN_RESIZE: f64 = 10.0;
const OUTLINE_FONT_PIXELS: f64 = 15.0;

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

/// A node as it would be if the drag ended now.
struct Preview {
    rect: Rect,
    cpu: u64,
    memory: u64,
}

impl Preview {
    fn at(top_left: Point, cpu: u64, memory: u64) -> Self {
        Self { rect: Rect::new(top_left, shape::size(cpu, memory)), cpu, memory }
    }
}

impl Gesture {
    fn preview(&self, state: &State, layout: &Layout) -> Preview {
        let [across, down] = offset(self.from, self.to);
        let capacity_of = |node: NodeId| state.run().end.node(node).node.capacity;
        match self.intent {
            Intent::Draw => {
                let drawn = Rect::between(self.from, self.to);
                Preview::at(drawn.top_left(), shape::cpu_for(drawn.width), shape::memory_for(drawn.height))
            }
            Intent::Move(node) => {
                let capacity = capacity_of(node);
                let rect = layout.nodes[node.index()].moved([across, down]);
                Preview { rect, cpu: capacity.cpu, memory: capacity.memory }
            }
            Intent::Resize(node) => {
                let old = capacity_of(node);
                let [width, height] = shape::size(old.cpu, old.memory);
                let cpu = if across.abs() < MIN_RESIZE {
                    old.cpu
                } else {
                    shape::cpu_for(width + across)
                };
                let memory = if down.abs() < MIN_RESIZE {
                    old.memory
                } else {
                    shape::memory_for(height + down)
                };
                Preview::at(layout.nodes[node.index()].top_left(), cpu, memory)
            }
        }
    }

    /// Draws the node that the drag would leave behind, with its name and group or with its capacity.
    pub fn outline(&self, scene: &Scene) -> Html {
        let run = scene.state.run();
        let Preview { rect, cpu, memory } = self.preview(scene.state, scene.layout);
        let [upper_line, lower_line] = if let Intent::Move(node) = self.intent {
            let label = scene.state.doc().board.group_by.as_ref();
            let group = label.map(|label| group_title(label, scene.layout.value_at(self.to).as_deref()));
            [run.node_name(node).into(), group.unwrap_or_default()]
        } else {
            [format!("{cpu} {}", run.timeline.words.cpu_unit), words::size(memory)]
        };
        let font_size = OUTLINE_FONT_PIXELS / scene.camera.zoom;
        let [x, y] = rect.centre();
        html! {
            <g class="outline" font-size={svg::length(font_size)}>
                { svg::rect("", rect, CORNER_RADIUS) }
                { svg::text("middle", [x, y - font_size * 0.2], upper_line) }
                { svg::text("middle", [x, y + font_size * 1.1], lower_line) }
            </g>
        }
    }

    /// Returns the edit that the drag makes when it ends.
    pub fn action(&self, state: &State, layout: &Layout) -> Action {
        let Preview { rect, cpu, memory } = self.preview(state, layout);
        let corner = rect.rounded_position();
        let group_by = state.doc().board.group_by.as_deref();
        match self.intent {
            Intent::Draw => {
                let mut spec = NodeSpec { count: Some(1), cpu: Cpu(cpu), memory: Size(memory), ..starter() };
                if let Some(label) = group_by {
                    nodes::set_label(&mut spec, label, layout.value_at(self.from));
                }
                let drawing = positions_to_keep(state, layout).map(|others| Drawing { corner, others });
                Action::AddNodes(spec.into(), drawing)
            }
            Intent::Resize(node) => set_capacity(state, state.run().node_name(node), Cpu(cpu), Size(memory)),
            Intent::Move(node) => match group_by {
                Some(label) => move_to_group(state, node, label, layout.value_at(self.to)),
                None => move_to_position(state, layout, node, corner),
            },
        }
    }
}

pub fn set_capacity(state: &State, name: &str, cpu: Cpu, memory: Size) -> Action {
    gestures::change_node(state, name, move |spec| {
        spec.cpu = cpu;
        spec.memory = memory;
    })
}

/// Returns where every node stands. Placing one node by hand fixes all the others too, so that none of them jumps.
/// Returns `None` if nodes cannot be placed by hand.
fn positions_to_keep(state: &State, layout: &Layout) -> Option<Vec<(String, [i32; 2])>> {
    if state.doc().board.group_by.is_some() || layout.nodes.len() > MAX_NODES_PLACED_BY_HAND {
        return None;
    }
    let names = state.run().nodes().map(|view| view.node.name.clone());
    Some(names.zip(layout.nodes.iter().map(Rect::rounded_position)).collect())
}

fn move_to_group(state: &State, node: NodeId, label: &str, value: Option<String>) -> Action {
    // A node that has yet to join is drawn as it is at the end of the run.
    let picture = state.shown();
    let drawn = state.run().node_in(&picture, node);
    if drawn.node.label(label) == value.as_deref() {
        return Action::Focus(Some(node));
    }
    gestures::set_label(state, node, label, value)
}

fn move_to_position(state: &State, layout: &Layout, node: NodeId, corner: [i32; 2]) -> Action {
    let Some(mut positions) = positions_to_keep(state, layout) else {
        return Action::say("So many nodes are arranged for you. Group them by a label.");
    };
    let (_, position) = &mut positions[node.index()];
    *position = corner;
    Action::edit(Cue::Stay, move |doc| doc.board.positions.extend(positions.clone()))
}
