//! Handles pointers and the wheel on the board. A press becomes a click, a drag, a pan or a pinch.

use super::framing::Framing;
use super::geometry::{Point, distance, offset};
use super::gesture::{Gesture, Intent};
use super::scene::is_on_board;
use super::surface::{Surface, Tool};
use crate::keys::{closest, number};
use crate::state::{Action, State, Subject, gestures};
use placeground::model::{AllocId, NodeId};
use web_sys::Element;
use yew::prelude::*;

/// A press becomes a drag once it has travelled this many pixels.
const MIN_DRAG_PIXELS: f64 = 5.0;
/// A drag draws a node only if it covers this many pixels both across and down.
const MIN_DRAW_PIXELS: f64 = 16.0;
/// How fast the wheel zooms. A pinch, and a wheel that counts in lines, report smaller numbers than other wheels.
const ZOOM_PER_PIXEL: f64 = 0.002;
const ZOOM_PER_COARSE_UNIT: f64 = 0.01;
const MAX_ZOOM_PER_EVENT: f64 = 0.4;

/// A pointer that is down. Its positions are in pixels.
pub struct Press {
    pointer_id: i32,
    start: Point,
    latest: Point,
    /// What dragging it does. With `None`, it pans or pinches.
    intent: Option<Intent>,
    is_dragging: bool,
    /// The framing to go back to, if the browser takes the press for a scroll of the page.
    framing_before: Framing,
}

impl Surface {
    /// Returns where an event happened, in pixels from the board's top left corner.
    fn pixel_of(&self, event: &MouseEvent) -> Point {
        let bounds = self.svg.cast::<Element>().map(|svg| svg.get_bounding_client_rect());
        let corner = bounds.map_or([0.0, 0.0], |bounds| [bounds.left(), bounds.top()]);
        offset(corner, [event.client_x(), event.client_y()].map(f64::from))
    }

    fn node_at_pixel(&self, pixel: Point) -> Option<NodeId> {
        self.layout.node_at(self.camera().on_board(pixel))
    }

    /// Returns the node whose element an event is aimed at.
    fn target_node(&self, event: &Event) -> Option<NodeId> {
        number(event, "data-node")
            .map(NodeId)
            .filter(|&node| self.layout.has_node(node))
    }

    pub(super) fn press(&mut self, event: &PointerEvent) {
        if event.is_primary() {
            self.presses.clear();
        }
        let start = self.pixel_of(event);
        self.was_dragged = false;
        self.hovered = None;
        self.presses.push(Press {
            pointer_id: event.pointer_id(),
            start,
            latest: start,
            intent: self.intent_of(event, start),
            is_dragging: false,
            framing_before: self.framing,
        });
        // Two fingers always pinch.
        if self.presses.len() > 1 {
            for press in &mut self.presses {
                press.intent = None;
            }
        }
    }

    fn intent_of(&self, event: &PointerEvent, pixel: Point) -> Option<Intent> {
        let pans = self.tool == Tool::Pan || event.button() != 0 || event.shift_key() || self.shows_overview;
        if pans {
            return None;
        }
        match self.target_node(event) {
            Some(node) if closest(event, "[data-grip]").is_some() => Some(Intent::Resize(node)),
            Some(node) => Some(Intent::Move(node)),
            None if self.node_at_pixel(pixel).is_some() => None,
            None => Some(Intent::Draw),
        }
    }

    /// Follows a pointer that has moved. Returns whether the board has to be redrawn.
    pub(super) fn move_pointer(&mut self, event: &PointerEvent) -> bool {
        let pixel = self.pixel_of(event);
        let is_this_pointer = |press: &Press| press.pointer_id == event.pointer_id();
        let other_pointer = self
            .presses
            .iter()
            .find(|press| !is_this_pointer(press))
            .map(|press| press.latest);
        let Some(press) = self.presses.iter_mut().find(|press| is_this_pointer(press)) else {
            return self.hover(pixel);
        };
        if !press.is_dragging {
            if event.buttons() == 0 || distance(press.start, pixel) < MIN_DRAG_PIXELS {
                return false;
            }
            press.is_dragging = true;
            self.was_dragged = true;
            if let Some(svg) = self.svg.cast::<Element>() {
                svg.set_pointer_capture(press.pointer_id).ok();
            }
        }
        let previous = std::mem::replace(&mut press.latest, pixel);
        if press.intent.is_none() {
            match other_pointer {
                Some(other) => self.zoom(distance(other, pixel) / distance(other, previous).max(1.0), other),
                None => self.pan(offset(previous, pixel)),
            }
        }
        true
    }

    /// Notes which node of the overview is under the pointer. Returns whether that has changed.
    fn hover(&mut self, pixel: Point) -> bool {
        let hovered = if self.shows_overview { self.node_at_pixel(pixel) } else { None };
        let has_changed = hovered != self.hovered;
        self.hovered = hovered;
        has_changed
    }

    /// Returns the drag that is under way, if it would draw, move or resize a node.
    pub(super) fn gesture(&self) -> Option<Gesture> {
        let press = self.presses.first().filter(|press| press.is_dragging)?;
        let intent = press.intent?;
        let is_valid = match intent {
            Intent::Draw => offset(press.start, press.latest)
                .iter()
                .all(|length| length.abs() >= MIN_DRAW_PIXELS),
            // An undo during the drag may have removed the node.
            Intent::Move(node) | Intent::Resize(node) => self.layout.has_node(node),
        };
        let camera = self.camera();
        is_valid.then(|| Gesture {
            intent,
            from: camera.on_board(press.start),
            to: camera.on_board(press.latest),
        })
    }

    /// Ends a press, and returns the edit that its drag has made.
    pub(super) fn release(&mut self, state: &State, event: &PointerEvent) -> Option<Action> {
        let was_cancelled = event.type_() == "pointercancel";
        let gesture = if was_cancelled { None } else { self.gesture() };
        if was_cancelled && let [only_press] = &self.presses[..] {
            self.framing = only_press.framing_before;
        }
        self.presses.retain(|press| press.pointer_id != event.pointer_id());
        let action = gesture?.action(state, &self.layout);
        // Fitting the camera again would move the node away from where the user has just put it.
        if self.framing == Framing::Fit && self.layout.frames.is_empty() {
            self.framing = Framing::Held(self.camera());
        }
        Some(action)
    }

    pub(super) fn click(&mut self, state: &State, event: &MouseEvent) -> Option<Action> {
        if self.was_dragged {
            return None;
        }
        // The overview has no element for each node, so the node is found by its position.
        let node = self
            .node_at_pixel(self.pixel_of(event))
            .filter(|&node| is_on_board(state, node));
        if event.detail() == 2 {
            return self.double_click(state, event, node?);
        }
        let fallback = match node {
            Some(node) => Action::Focus(Some(node)),
            None => Action::Select(None),
        };
        Some(self.activate(state, event).unwrap_or(fallback))
    }

    /// The second click of a pair visits or edits a node. It never repeats what the first click did.
    fn double_click(&mut self, state: &State, event: &MouseEvent, node: NodeId) -> Option<Action> {
        if self.shows_overview {
            return Some(self.visit(node));
        }
        let is_on_alloc = closest(event, "[data-alloc]").is_some();
        if state.is_locked() || is_on_alloc {
            return None;
        }
        Some(gestures::edit_node(state, state.run().node_name(node)))
    }

    /// Asks about the allocation or the disk that an event is aimed at, or picks the node that it is aimed at.
    pub(super) fn activate(&self, state: &State, event: &Event) -> Option<Action> {
        if let Some(volume) = number(event, "data-volume") {
            return Some(gestures::ask_about(Subject::Volume(volume as usize)));
        }
        if closest(event, "[data-volumes]").is_some() {
            return Some(gestures::ask_about(Subject::Volumes));
        }
        match number(event, "data-alloc") {
            Some(alloc) => gestures::why_there(state, AllocId(alloc)),
            None => self.target_node(event).map(|node| Action::Focus(Some(node))),
        }
    }

    /// Zooms with the wheel, unless the wheel is needed to scroll the page. Returns whether it zoomed.
    pub(super) fn turn_wheel(&mut self, state: &State, event: &WheelEvent) -> bool {
        let page = gloo_utils::document_element();
        let page_scrolls = state.is_embedded() || page.scroll_height() > page.client_height();
        // Browsers report a pinch on a trackpad as the wheel with Ctrl.
        if page_scrolls && !event.ctrl_key() && !event.meta_key() {
            return false;
        }
        event.prevent_default();
        let is_coarse = event.ctrl_key() || event.delta_mode() != WheelEvent::DOM_DELTA_PIXEL;
        let rate = if is_coarse { ZOOM_PER_COARSE_UNIT } else { ZOOM_PER_PIXEL };
        let exponent = (-event.delta_y() * rate).clamp(-MAX_ZOOM_PER_EVENT, MAX_ZOOM_PER_EVENT);
        self.zoom(exponent.exp(), self.pixel_of(event));
        true
    }
}
