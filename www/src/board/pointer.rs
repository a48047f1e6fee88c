//! Pointers on the board: a press becomes a click, a drag, a pan or a pinch.

use super::geometry::Point;
use super::gesture::{Gesture, Intent};
use super::{Framing, Surface, Tool};
use crate::keys::{closest, number};
use crate::state::{Action, State, gestures};
use placeground::domain::{AllocId, NodeId};
use web_sys::Element;
use yew::prelude::*;

/// A press must travel this many pixels to be a drag, and a drag this many each way to draw a node.
const DRAG_PIXELS: f64 = 5.0;
const DRAW_PIXELS: f64 = 16.0;

pub struct Press {
    pointer: i32,
    start: Point,
    last: Point,
    /// `None` pans.
    intent: Option<Intent>,
    dragging: bool,
}

impl Surface {
    pub(super) fn pixel(&self, event: &MouseEvent) -> Point {
        let corner = self.svg.cast::<Element>().map(|svg| svg.get_bounding_client_rect());
        let [left, top] = corner.map_or([0.0, 0.0], |rect| [rect.left(), rect.top()]);
        [f64::from(event.client_x()) - left, f64::from(event.client_y()) - top]
    }

    pub(super) fn press(&mut self, event: &PointerEvent) {
        if event.is_primary() {
            self.presses.clear();
        }
        let start = self.pixel(event);
        let intent = match self.node_of(event) {
            _ if self.tool == Tool::Pan || event.button() != 0 || event.shift_key() => None,
            _ if self.distant => None,
            Some(node) if closest(event, "[data-grip]").is_some() => Some(Intent::Resize(node)),
            Some(node) => Some(Intent::Move(node)),
            None if self.layout.node_at(self.camera().on_board(start)).is_some() => None,
            None => Some(Intent::Draw),
        };
        (self.dragged, self.hovered) = (false, None);
        self.presses.push(Press { pointer: event.pointer_id(), start, last: start, intent, dragging: false });
        if self.presses.len() > 1 {
            self.presses.iter_mut().for_each(|press| press.intent = None);
        }
    }

    /// Says whether anything changed.
    pub(super) fn drag(&mut self, event: &PointerEvent) -> bool {
        let (pixel, camera) = (self.pixel(event), self.camera());
        let other = self.presses.iter().find(|press| press.pointer != event.pointer_id()).map(|press| press.last);
        let Some(press) = self.presses.iter_mut().find(|press| press.pointer == event.pointer_id()) else {
            let hovered = self.distant.then(|| self.layout.node_at(camera.on_board(pixel))).flatten();
            return std::mem::replace(&mut self.hovered, hovered) != hovered;
        };
        if !press.dragging {
            if event.buttons() == 0 || distance(press.start, pixel) < DRAG_PIXELS {
                return false;
            }
            (press.dragging, self.dragged) = (true, true);
            self.svg.cast::<Element>().map(|svg| svg.set_pointer_capture(press.pointer));
        }
        let last = std::mem::replace(&mut press.last, pixel);
        match (press.intent, other) {
            (None, Some(other)) => self.zoom(distance(other, pixel) / distance(other, last).max(1.0), other),
            (None, None) => self.framing = Framing::Free(camera.panned([0, 1].map(|axis| pixel[axis] - last[axis]))),
            (Some(_), _) => {}
        }
        true
    }

    pub(super) fn gesture(&self) -> Option<Gesture> {
        let (press, camera) = (self.presses.first().filter(|press| press.dragging)?, self.camera());
        let flat = (0..2).any(|axis| (press.start[axis] - press.last[axis]).abs() < DRAW_PIXELS);
        let intent = press.intent.filter(|&intent| match intent {
            Intent::Draw => !flat,
            Intent::Move(node) | Intent::Resize(node) => node.index() < self.layout.nodes.len(),
        })?;
        Some(Gesture { intent, from: camera.on_board(press.start), to: camera.on_board(press.last) })
    }

    pub(super) fn release(&mut self, state: &State, event: &PointerEvent) -> Option<Action> {
        let gesture = self.gesture().filter(|_| event.type_() == "pointerup");
        self.presses.retain(|press| press.pointer != event.pointer_id());
        let action = gesture?.action(state, &self.layout);
        if self.framing == Framing::Fit && self.layout.frames.is_empty() {
            self.framing = Framing::Held(self.camera());
        }
        Some(action)
    }

    pub(super) fn click(&mut self, state: &State, event: &MouseEvent) -> Option<Action> {
        if self.dragged {
            return None;
        }
        let node = self.layout.node_at(self.camera().on_board(self.pixel(event)));
        if let Some(node) = node.filter(|_| self.distant && event.detail() == 2) {
            return Some(self.visit(node));
        }
        match (self.activate(state, event), event.detail()) {
            (Some(Action::Focus(Some(node))), 2) if !crate::teach::locked(state) => {
                Some(gestures::edit_node(state, state.run.node_name(node)))
            }
            (Some(action), _) => Some(action),
            (None, _) => Some(node.map_or(Action::Select(None), |node| Action::Focus(Some(node)))),
        }
    }

    pub(super) fn key(&self, state: &State, event: &KeyboardEvent) -> Option<Action> {
        matches!(event.key().as_str(), "Enter" | " ").then(|| self.activate(state, event))?
    }

    /// Asks about the allocation, or picks the node, that an event is aimed at.
    fn activate(&self, state: &State, event: &Event) -> Option<Action> {
        match number(event, "data-alloc") {
            Some(alloc) => gestures::why_there(state, AllocId(alloc)),
            None => self.node_of(event).map(|node| Action::Focus(Some(node))),
        }
    }

    fn node_of(&self, event: &Event) -> Option<NodeId> {
        number(event, "data-node").map(NodeId).filter(|node| node.index() < self.layout.nodes.len())
    }
}

fn distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}
