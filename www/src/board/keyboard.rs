//! Makes the board usable without a pointer. Keys pick, draw, move and resize nodes, and pan the camera.

use super::framing::Framing;
use super::geometry::Point;
use super::gesture::{Gesture, Intent, set_capacity};
use super::layout::group_title;
use super::scene::is_on_board;
use super::surface::Surface;
use crate::browser::announce;
use crate::edit::nodes;
use crate::forms::node::starter;
use crate::state::{Action, State};
use crate::{keys, ui, words};
use placeground::model::NodeId;
use placeground::scenario::{Cpu, NodeSpec, Size};
use yew::prelude::*;

/// How far one press moves a node, in the board's units.
const MOVE_STEP: f64 = 20.0;
/// How far one press moves the camera, in pixels.
const PAN_STEP: f64 = 80.0;
/// The smallest amounts by which one press resizes a node.
const CPU_STEP: u64 = 500;
const MEMORY_STEP: u64 = 512;
/// No frame contains this point, so a node that is dropped there starts a new group.
const OUTSIDE_ALL_FRAMES: Point = [f64::MIN; 2];

impl Surface {
    /// Lets Enter and Space click the node or the allocation that has the focus.
    pub(super) fn press_key(&self, state: &State, event: &KeyboardEvent) -> Option<Action> {
        if !matches!(event.key().as_str(), "Enter" | " ") {
            return None;
        }
        let action = self.activate(state, event)?;
        event.prevent_default();
        Some(action)
    }

    /// Handles a key that was pressed anywhere on the page. Returns `None` if it is not one of the board's.
    pub(super) fn shortcut(&mut self, state: &State, event: &KeyboardEvent) -> Option<Action> {
        let key = keys::pressed(state, event)?;
        let focused = keys::number(event, "data-node").map(NodeId);
        let node = focused.or(state.focus()).filter(|&node| self.layout.has_node(node));
        let editable_node = node.filter(|&node| !state.is_locked() && is_on_board(state, node));
        // On a step of the timeline, the same keys move that step.
        let is_on_step = keys::number(event, "data-step").is_some();
        let direction = keys::arrow(event).filter(|_| !is_on_step);

        let action = if event.ctrl_key() || event.meta_key() {
            resize(state, editable_node?, direction?)?
        } else if let Some(direction) = direction {
            match editable_node {
                Some(node) => self.move_node(state, node, direction),
                None => {
                    self.pan(direction.map(|sign| -sign * PAN_STEP));
                    Action::nothing()
                }
            }
        } else {
            match key.as_str() {
                // In a talk, the presenter's clicker sends a full stop to blank the screen.
                "," | "." if !state.is_presenting() => self.pick_neighbour(state, node, key == ".")?,
                "a" if !state.is_locked() => self.add_node(state, node),
                _ => return None,
            }
        };
        event.prevent_default();
        Some(action)
    }

    /// Picks the next node or the previous one. This reaches nodes that are out of view, or too small to be drawn.
    fn pick_neighbour(&mut self, state: &State, from: Option<NodeId>, forwards: bool) -> Option<Action> {
        let index = neighbour(state, from, forwards)?.index();
        self.bring_into_view(self.layout.nodes[index]);
        if !ui::focus(&format!("[data-node='{index}'] .head")) {
            ui::focus(".board");
        }
        Some(Action::Focus(Some(NodeId::at(index))))
    }

    /// Adds a node of the same size as the picked one, and gives it the focus.
    fn add_node(&mut self, state: &State, picked: Option<NodeId>) -> Action {
        let picked_spec = picked.and_then(|node| nodes::alone(state.doc(), state.run().node_name(node)));
        let NodeSpec { cpu, memory, .. } = picked_spec.unwrap_or_else(starter);
        let spec = NodeSpec { count: Some(1), cpu, memory, ..starter() };
        for NodeSpec { name, .. } in nodes::with_unused_names(state.doc(), &spec) {
            announce(&format!("Drew {}", describe_capacity(state, &name, cpu, memory)));
            ui::focus_soon(format!(".node[aria-label='{name}'] .head"));
        }
        self.framing = Framing::Fit;
        Action::Focus(None).then(Action::AddNodes(spec.into(), None))
    }

    /// Moves a node a little or, if nodes are grouped, into the next group. After the last group comes a new one.
    fn move_node(&mut self, state: &State, node: NodeId, direction: Point) -> Action {
        let rect = self.layout.nodes[node.index()];
        let name = state.run().node_name(node);
        let to = if let Some(label) = &state.doc().board.group_by
            && let Some(target) = self.neighbouring_group(node, direction)
        {
            let group = group_title(label, self.layout.value_at(target).as_deref());
            announce(&format!("{name} is in {group}."));
            target
        } else {
            let moved = rect.moved(direction.map(|sign| sign * MOVE_STEP));
            announce(&format!("{name} is at {:.0}, {:.0}.", moved.x, moved.y));
            if self.framing != Framing::Fit {
                self.bring_into_view(moved);
            }
            moved.centre()
        };
        Gesture { intent: Intent::Move(node), from: rect.centre(), to }.action(state, &self.layout)
    }

    /// Returns a point in the group after a node's own, for right and down, or else in the group before it.
    fn neighbouring_group(&self, node: NodeId, [across, down]: Point) -> Option<Point> {
        let frames = &self.layout.frames;
        let own = frames.iter().position(|frame| frame.members.contains(&node))?;
        let neighbour = if across + down > 0.0 { own + 1 } else { own.saturating_sub(1) };
        Some(
            frames
                .get(neighbour)
                .map_or(OUTSIDE_ALL_FRAMES, |frame| frame.rect.centre()),
        )
    }
}

/// Returns the node on the board that comes after or before another. After the last comes the first.
fn neighbour(state: &State, from: Option<NodeId>, forwards: bool) -> Option<NodeId> {
    let count = state.run().nodes().len();
    let last = count.checked_sub(1)?;
    let stride = if forwards { 1 } else { last };
    let start = from.map_or(if forwards { last } else { 0 }, NodeId::index);
    let mut others = (1..=count).scan(start, |index, _| {
        *index = (*index + stride) % count;
        Some(NodeId::at(*index))
    });
    others.find(|&node| is_on_board(state, node))
}

/// Resizes a node as if its corner were dragged: right is more CPU, and down is more memory.
fn resize(state: &State, node: NodeId, [across, down]: Point) -> Option<Action> {
    let name = state.run().node_name(node);
    let old = nodes::alone(state.doc(), name)?;
    let cpu = Cpu(next_round_amount(old.cpu.0, CPU_STEP, across));
    let memory = Size(next_round_amount(old.memory.0, MEMORY_STEP, down));
    announce(&describe_capacity(state, name, cpu, memory));
    Some(set_capacity(state, name, cpu, memory))
}

/// Returns the next round amount above or below this one, by the sign of `direction`.
fn next_round_amount(amount: u64, smallest_step: u64, direction: f64) -> u64 {
    // The step doubles whenever the amount does, so that a few presses always double the amount.
    let step_at = |amount: u64| smallest_step << (amount / smallest_step / 4).max(1).ilog2();
    if direction > 0.0 {
        let step = step_at(amount);
        (amount / step + 1).saturating_mul(step)
    } else if direction < 0.0 && amount > smallest_step {
        let step = step_at(amount - 1);
        (amount - 1) / step * step
    } else {
        amount
    }
}

fn describe_capacity(state: &State, name: &str, cpu: Cpu, memory: Size) -> String {
    format!("{name}: {} {}, {}.", cpu.0, state.run().timeline.words.cpu_unit, words::size(memory.0))
}

#[cfg(test)]
mod tests {
    use super::next_round_amount;

    #[test]
    fn a_step_up_and_a_step_down_cancel_out_on_round_amounts() {
        let up = |amount| next_round_amount(amount, 500, 1.0);
        let down = |amount| next_round_amount(amount, 500, -1.0);
        let amounts: Vec<u64> = std::iter::successors(Some(500), |&amount| Some(up(amount)))
            .take(14)
            .collect();
        assert_eq!(amounts[6..], [3500, 4000, 5000, 6000, 7000, 8000, 10_000, 12_000]);
        assert!(amounts.windows(2).all(|pair| down(pair[1]) == pair[0]));
        assert_eq!([500, 6600].map(down), [500, 6000]);
    }
}
