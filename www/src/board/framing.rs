//! Where the nodes stand, and what the camera makes of them.

use super::geometry::{Camera, Point};
use super::layout::Layout;
use super::print::SMALL_ZOOM;
use super::{Surface, overview, scene};
use crate::state::{Action, State};
use placeground::model::{Node, NodeId};

/// The zoom at which a node that is visited can be read in full.
const READABLE: f64 = 0.7;
/// The share of its height that a lesson's board may gain or lose without being arranged again.
const SLIGHT_CHANGE: f64 = 0.35;

#[derive(Clone, Copy, PartialEq)]
pub enum Framing {
    Fit,
    /// Kept still after a drawing, for as long as the whole cluster stays in sight.
    Held(Camera),
    /// Panned or zoomed by the user.
    Free(Camera),
}

impl Surface {
    /// On a phone the board's height varies from one card of a lesson to the next. The nodes then keep their places.
    pub(super) fn resize(&mut self, state: &State, viewport: Point) {
        let [width, height] = self.arranged_for;
        let is_slight = viewport[0] == width && (viewport[1] - height).abs() < height * SLIGHT_CHANGE;
        if state.lesson().is_none() || !is_slight {
            self.arranged_for = viewport;
        }
        self.viewport = viewport;
        self.lay_out(state);
    }

    /// Lays out every node that the run will have, so that none moves when another joins.
    pub(super) fn lay_out(&mut self, state: &State) {
        let picture = state.shown();
        let later = &state.run().end.nodes()[picture.nodes().len()..];
        let nodes: Vec<&Node> = picture.nodes().iter().chain(later).map(|view| &view.node).collect();
        self.layout = Layout::new(&nodes, &state.doc().board, Camera::room(self.arranged_for)).into();
        self.to_scale = self.layout.pitch.is_none() && scene::suits_slabs(state.run());
        if let (Framing::Held(camera), Some(bounds)) = (self.framing, self.layout.bounds) {
            let sight = camera.sight(self.viewport);
            let in_sight = sight.holds([bounds.x, bounds.y]) && sight.holds([bounds.right(), bounds.bottom()]);
            if !in_sight || !self.layout.frames.is_empty() {
                self.framing = Framing::Fit;
            }
        }
    }

    /// Call it after the camera, the layout or the run has changed.
    pub(super) fn choose_detail(&mut self, state: &State) {
        self.distant = overview::is_needed(state.run(), &self.layout, self.camera(), self.viewport);
    }

    pub(super) fn camera(&self) -> Camera {
        let fitted = || Camera::fitting(self.layout.bounds, self.viewport);
        match (self.framing, self.layout.pitch.and(self.layout.bounds)) {
            (Framing::Fit, None) => fitted(),
            (Framing::Fit, Some(grid)) => Camera::centred(grid, self.crisp(fitted().zoom), self.viewport),
            (Framing::Held(camera) | Framing::Free(camera), _) => camera,
        }
    }

    /// Whether the user has come closer than the view of the whole cluster.
    pub(super) fn is_zoomed_in(&self) -> bool {
        self.camera().zoom > Camera::fitting(self.layout.bounds, self.viewport).zoom * 1.01
    }

    fn crisp(&self, zoom: f64) -> f64 {
        self.layout.crisp(zoom, overview::density())
    }

    /// Zooms about a pixel. What a crisp zoom leaves over counts toward the next.
    pub(super) fn zoom(&mut self, factor: f64, pixel: Point) {
        let camera = self.camera();
        let wanted = camera.zoom * factor * self.zoom_owed;
        let zoom = self.crisp(wanted);
        (self.zoom_owed, self.hovered) = (if zoom > 0.0 { wanted / zoom } else { 1.0 }, None);
        self.framing = Framing::Free(camera.zoomed(zoom / camera.zoom, pixel));
    }

    /// Brings a node near enough to be read, unless it is already, and picks it.
    pub(super) fn visit(&mut self, node: NodeId) -> Action {
        let camera = self.camera();
        if let Some(&rect) = self.layout.nodes.get(node.index()) {
            let sight = camera.sight(self.viewport);
            let whole = sight.holds([rect.x, rect.y]) && sight.holds([rect.right(), rect.bottom()]);
            if self.distant || !whole || camera.zoom < SMALL_ZOOM {
                let zoom = Camera::fitting(Some(rect), self.viewport).zoom.min(READABLE);
                self.framing = Framing::Free(Camera::centred(rect, zoom, self.viewport));
            }
        }
        Action::Focus(Some(node))
    }
}
