//! Keeps the board's layout up to date, and decides what the camera shows of it.

use super::geometry::{Camera, Point, Rect, offset};
use super::layout::Layout;
use super::surface::Surface;
use super::text::SMALL_ZOOM;
use super::{overview, shape};
use crate::state::{Action, Run, State};
use crate::store::Same;
use placeground::model::{Node, NodeId};
use placeground::scenario::Scenario;
use web_sys::Element;

/// A node that is visited is shown at this zoom, at which it can be read in full.
const READABLE_ZOOM: f64 = 0.7;
/// A lesson's board may gain or lose this share of its height without being arranged again.
const SLIGHT_CHANGE: f64 = 0.35;

/// How the camera is chosen.
#[derive(Clone, Copy, PartialEq)]
pub enum Framing {
    /// It shows the whole cluster.
    Fit,
    /// It keeps still while the user draws nodes, for as long as the whole cluster stays visible.
    Held(Camera),
    /// The user has panned or zoomed it.
    Free(Camera),
}

/// The parts of the state that the layout depends on.
#[derive(PartialEq)]
pub struct LayoutInputs {
    run: Same<Run>,
    doc: Same<Scenario>,
    /// A step can change labels, and so move nodes between groups. This is `None` if the nodes are not grouped.
    node_changes: Option<usize>,
}

impl LayoutInputs {
    pub fn of(state: &State) -> Self {
        let is_grouped = state.doc().board.group_by.is_some();
        Self {
            run: Same(state.run().clone()),
            doc: Same(state.doc().clone()),
            node_changes: is_grouped.then(|| state.run().node_changes_before(state.shown_position())),
        }
    }
}

impl Surface {
    /// Lays the nodes out again, if anything that the layout depends on has changed.
    pub(super) fn follow_state(&mut self, state: &State) {
        let inputs = LayoutInputs::of(state);
        if inputs == self.layout_inputs {
            return;
        }
        // A new job is the sign that the user has finished drawing nodes.
        let has_new_job = state.run().end.jobs().len() > self.layout_inputs.run.0.end.jobs().len();
        if has_new_job && matches!(self.framing, Framing::Held(_)) {
            self.framing = Framing::Fit;
        }
        self.layout_inputs = inputs;
        self.lay_out(state);
        self.choose_detail(state);
    }

    /// Reads the size of the SVG element, and lays the nodes out for it.
    pub(super) fn measure(&mut self, state: &State) {
        let Some(svg) = self.svg.cast::<Element>() else { return };
        let bounds = svg.get_bounding_client_rect();
        self.viewport = [bounds.width(), bounds.height()];
        // On a phone the board's height varies from one card of a lesson to the next. The nodes keep their places.
        let [width, height] = self.arranged_for;
        let is_slight = bounds.width() == width && (bounds.height() - height).abs() < height * SLIGHT_CHANGE;
        if state.lesson().is_none() || !is_slight {
            self.arranged_for = self.viewport;
        }
        self.lay_out(state);
    }

    /// Lays out every node that the run will have, so that none moves when another joins or leaves.
    pub(super) fn lay_out(&mut self, state: &State) {
        let picture = state.shown();
        let run = state.run();
        let nodes: Vec<&Node> = run.nodes().map(|view| &run.node_in(&picture, view.id).node).collect();
        self.layout =
            Layout::new(&nodes, &run.volumes.places, &state.doc().board, Camera::usable_size(self.arranged_for)).into();
        self.uses_slabs = !self.layout.is_grid && shape::suits_slabs(state.run());
        if matches!(self.framing, Framing::Held(_))
            && let Some(bounds) = self.layout.bounds
            && (!self.is_visible(bounds) || !self.layout.frames.is_empty())
        {
            self.framing = Framing::Fit;
        }
    }

    /// Chooses between full detail and the overview. Call it after the camera, the layout or the run has changed.
    pub(super) fn choose_detail(&mut self, state: &State) {
        self.shows_overview = overview::is_needed(state.run(), &self.layout, self.camera(), self.viewport);
    }

    pub(super) fn camera(&self) -> Camera {
        if let Framing::Held(camera) | Framing::Free(camera) = self.framing {
            return camera;
        }
        let fitted = Camera::fitting(self.layout.bounds, self.viewport);
        match self.layout.bounds {
            Some(bounds) if self.layout.is_grid => Camera::centred(bounds, self.snapped(fitted.zoom), self.viewport),
            _ => fitted,
        }
    }

    fn is_visible(&self, rect: Rect) -> bool {
        self.camera().visible_area(self.viewport).contains_rect(&rect)
    }

    /// Returns whether the user has come closer than the view of the whole cluster.
    pub(super) fn is_zoomed_in(&self) -> bool {
        self.camera().zoom > Camera::fitting(self.layout.bounds, self.viewport).zoom * 1.01
    }

    fn snapped(&self, zoom: f64) -> f64 {
        self.layout.snap_zoom(zoom, overview::pixel_ratio())
    }

    pub(super) fn fit(&mut self) {
        self.framing = Framing::Fit;
        self.zoom_remainder = 1.0;
    }

    pub(super) fn pan(&mut self, pixels: Point) {
        self.framing = Framing::Free(self.camera().panned(pixels));
    }

    /// Zooms about a pixel. What snapping takes off is added to the next zoom, so that small steps still add up.
    pub(super) fn zoom(&mut self, factor: f64, pixel: Point) {
        let camera = self.camera();
        let wanted = camera.zoom * factor * self.zoom_remainder;
        let zoom = self.snapped(wanted);
        self.zoom_remainder = if zoom > 0.0 { wanted / zoom } else { 1.0 };
        self.hovered = None;
        self.framing = Framing::Free(camera.zoomed(zoom / camera.zoom, pixel));
    }

    /// Pans so that a rectangle is in the middle, unless all of it is visible already.
    pub(super) fn bring_into_view(&mut self, rect: Rect) {
        if !self.is_visible(rect) {
            let camera = self.camera();
            let middle = camera.visible_area(self.viewport).centre();
            self.pan(offset(rect.centre(), middle).map(|length| length * camera.zoom));
        }
    }

    /// Zooms to a node unless it can be read already, and returns the action that picks it.
    pub(super) fn visit(&mut self, node: NodeId) -> Action {
        if let Some(&rect) = self.layout.nodes.get(node.index()) {
            let is_readable = !self.shows_overview && self.is_visible(rect) && self.camera().zoom >= SMALL_ZOOM;
            if !is_readable {
                let zoom = Camera::fitting(Some(rect), self.viewport).zoom.min(READABLE_ZOOM);
                self.framing = Framing::Free(Camera::centred(rect, zoom, self.viewport));
            }
        }
        Action::Focus(Some(node))
    }
}
