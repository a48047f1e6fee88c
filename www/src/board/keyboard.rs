//! The board without a pointer: keys that pick, draw, move and resize nodes, and pan.

use super::geometry::{Point, Rect};
use super::gesture::{Gesture, Intent};
use super::{Framing, Surface};
use crate::edit::nodes;
use crate::forms::node::starter;
use crate::state::{Action, State, gestures};
use crate::{keys, ui, words};
use placeground::model::NodeId;
use placeground::scenario::{Cpu, NodeSpec, Size};
use yew::prelude::*;

/// How far one press moves a node, in the board's units, and the camera, in pixels.
const NUDGE: f64 = 20.0;
const PAN: f64 = 80.0;

impl Surface {
    /// `None` if the key is not the board's.
    pub(super) fn shortcut(&mut self, state: &State, event: &KeyboardEvent) -> Option<Action> {
        let key = keys::pressed(state, event)?;
        let (command, edits) = (event.ctrl_key() || event.meta_key(), !state.is_locked());
        let focused = keys::number(event, "data-node").map(NodeId);
        let node = focused
            .or(state.focus())
            .filter(|node| node.index() < self.layout.nodes.len());
        let way = keys::arrow(event).filter(|_| keys::number(event, "data-step").is_none());
        let action = match (key.as_str(), way, node.filter(|_| edits)) {
            (_, Some(way), Some(node)) if command => resize(state, node, way)?,
            _ if command => return None,
            (_, Some(way), Some(node)) => self.nudge(state, node, way),
            (_, Some(way), None) => {
                self.framing = Framing::Free(self.camera().panned(way.map(|axis| -axis * PAN)));
                Action::All(Vec::new())
            }
            // A clicker sends a full stop to blank the screen.
            ("," | ".", ..) if !state.lesson().is_some_and(|it| it.presenting) => self.pick(node, key == ".")?,
            ("a", ..) if edits => self.draw(state, node),
            _ => return None,
        };
        event.prevent_default();
        Some(action)
    }

    /// Picks the next node or the one before. That reaches those which are out of sight, or too small to be drawn.
    fn pick(&mut self, from: Option<NodeId>, next: bool) -> Option<Action> {
        let last = self.layout.nodes.len().checked_sub(1)?;
        let index = match (from.map(NodeId::index), next) {
            (Some(index), true) if index < last => index + 1,
            (_, true) => 0,
            (index, false) => index.and_then(|index| index.checked_sub(1)).unwrap_or(last),
        };
        self.bring_into_sight(self.layout.nodes[index]);
        if !ui::focus(&format!("[data-node='{index}'] .head")) {
            ui::focus(".board");
        }
        Some(Action::Focus(Some(NodeId::at(index))))
    }

    fn bring_into_sight(&mut self, rect: Rect) {
        let (camera, sight) = (self.camera(), self.camera().sight(self.viewport));
        if !sight.holds([rect.x, rect.y]) || !sight.holds([rect.right(), rect.bottom()]) {
            let by = [0, 1].map(|axis| (centre(sight)[axis] - centre(rect)[axis]) * camera.zoom);
            self.framing = Framing::Free(camera.panned(by));
        }
    }

    /// Adds a node of the size of the picked one, and gives it the focus.
    fn draw(&mut self, state: &State, like: Option<NodeId>) -> Action {
        let like = like
            .and_then(|node| nodes::alone(state.doc(), state.run().node_name(node)))
            .unwrap_or_else(starter);
        let spec = NodeSpec { count: Some(1), cpu: like.cpu, memory: like.memory, ..starter() };
        for NodeSpec { name, .. } in nodes::with_unused_names(state.doc(), &spec) {
            crate::browser::announce(&format!("Drew {}", sized(state, &name, spec.cpu, spec.memory)));
            ui::focus_soon(format!(".node[aria-label='{name}'] .head"));
        }
        self.framing = Framing::Fit;
        Action::Focus(None).then(Action::AddNodes(spec.into(), None))
    }

    /// Moves a node a little or, where nodes are grouped, into the next group. After the last comes a new one.
    fn nudge(&mut self, state: &State, node: NodeId, way: Point) -> Action {
        let (rect, name, frames) = (self.layout.nodes[node.index()], state.run().node_name(node), &self.layout.frames);
        let from = centre(rect);
        let to = match (frames.iter().position(|frame| frame.members.contains(&node)), &state.doc().board.group_by) {
            (Some(at), Some(label)) => {
                let frame = frames.get(if way[0] + way[1] > 0.0 { at + 1 } else { at.saturating_sub(1) });
                let to = frame.map_or([f64::MIN; 2], |frame| centre(frame.rect));
                let group = self
                    .layout
                    .value_at(to)
                    .map_or(format!("no {label}"), |it| format!("{label} {it}"));
                crate::browser::announce(&format!("{name} is in {group}."));
                to
            }
            _ => {
                let moved = rect.moved(way.map(|axis| axis * NUDGE));
                crate::browser::announce(&format!("{name} is at {:.0}, {:.0}.", moved.x, moved.y));
                if self.framing != Framing::Fit {
                    self.bring_into_sight(moved);
                }
                centre(moved)
            }
        };
        Gesture { intent: Intent::Move(node), from, to }.action(state, &self.layout)
    }
}

/// As if its corner were dragged: right is more CPU, and down more memory.
fn resize(state: &State, node: NodeId, [across, down]: Point) -> Option<Action> {
    let name = state.run().node_name(node);
    let had = nodes::alone(state.doc(), name)?;
    let (cpu, memory) = (Cpu(stepped(had.cpu.0, 500, across)), Size(stepped(had.memory.0, 512, down)));
    crate::browser::announce(&sized(state, name, cpu, memory));
    Some(gestures::change_node(state, name, move |it| (it.cpu, it.memory) = (cpu, memory)))
}

/// The next round amount. Steps grow with the amount, so that a few presses double it.
fn stepped(amount: u64, unit: u64, way: f64) -> u64 {
    let grain = |amount: u64| unit << (amount / unit / 4).max(1).ilog2();
    let less = amount.saturating_sub(1);
    match way {
        _ if way > 0.0 => (amount / grain(amount) + 1).saturating_mul(grain(amount)),
        _ if way < 0.0 && less >= unit => less / grain(less) * grain(less),
        _ => amount,
    }
}

fn sized(state: &State, name: &str, cpu: Cpu, memory: Size) -> String {
    format!("{name}: {} {}, {}.", cpu.0, state.run().timeline.words.cpu_unit, words::size(memory.0))
}

fn centre(rect: Rect) -> Point {
    [rect.x + rect.w / 2.0, rect.y + rect.h / 2.0]
}

#[cfg(test)]
mod tests {
    use super::stepped;

    #[test]
    fn a_step_up_and_a_step_down_cancel_out_on_round_amounts() {
        let amounts: Vec<u64> = std::iter::successors(Some(500), |&it| Some(stepped(it, 500, 1.0)))
            .take(14)
            .collect();
        assert_eq!(amounts[6..], [3500, 4000, 5000, 6000, 7000, 8000, 10_000, 12_000]);
        assert!(amounts.windows(2).all(|pair| stepped(pair[1], 500, -1.0) == pair[0]));
        assert_eq!([500, 6600].map(|it| stepped(it, 500, -1.0)), [500, 6000]);
    }
}
