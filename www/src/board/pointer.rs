//! Pointers on the board: a press becomes a click, a drag, a pan or a pinch.

use super::geometry::Point;
use super::gesture::{Gesture, Intent};
use super::{Framing, Surface, Tool};
use crate::keys::{closest, number};
use crate::state::{Action, State, gestures};
use placeground::model::{AllocId, NodeId};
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
    /// The view to go back to, should the browser take the press for a scroll of the page.
    framing: Framing,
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
        let framing = self.framing;
        self.presses.push(Press {
            pointer: event.pointer_id(),
            start,
            last: start,
            intent,
            dragging: false,
            framing,
        });
        if self.presses.len() > 1 {
            self.presses.iter_mut().for_each(|press| press.intent = None);
        }
    }

    /// Says whether anything changed.
    pub(super) fn drag(&mut self, event: &PointerEvent) -> bool {
        let (pixel, camera) = (self.pixel(event), self.camera());
        let other = self
            .presses
            .iter()
            .find(|press| press.pointer != event.pointer_id())
            .map(|press| press.last);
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
        if let ([press], "pointercancel") = (&self.presses[..], event.type_().as_str()) {
            self.framing = press.framing;
        }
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
        if event.detail() == 2 {
            return self.double_click(state, event, node?);
        }
        let on_no_control = || node.map_or(Action::Select(None), |node| Action::Focus(Some(node)));
        Some(self.activate(state, event).unwrap_or_else(on_no_control))
    }

    /// The second click of a pair visits or edits a node, and never does again what the first did.
    fn double_click(&mut self, state: &State, event: &MouseEvent, node: NodeId) -> Option<Action> {
        if self.distant {
            return Some(self.visit(node));
        }
        let edits = !state.is_locked() && closest(event, "[data-alloc]").is_none();
        edits.then(|| gestures::edit_node(state, state.run().node_name(node)))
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
        number(event, "data-node")
            .map(NodeId)
            .filter(|node| node.index() < self.layout.nodes.len())
    }
}

/// Where the board is a part of a page that scrolls, the wheel is that page's. A pinch on a trackpad counts as Ctrl.
pub fn scrolls_the_page(wheel: &WheelEvent) -> bool {
    let page = gloo_utils::document_element();
    let page_scrolls = crate::browser::embed().is_some() || page.scroll_height() > page.client_height();
    page_scrolls && !wheel.ctrl_key() && !wheel.meta_key()
}

fn distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}
