//! Points, rectangles and the camera. The board has its own units, which the camera turns into pixels.

pub type Point = [f64; 2];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub w: f64,
    pub h: f64,
}

impl Rect {
    pub fn new([x, y]: Point, [w, h]: Point) -> Self {
        Self { x, y, w, h }
    }

    pub fn between(a: Point, b: Point) -> Self {
        Self::new([a[0].min(b[0]), a[1].min(b[1])], [(a[0] - b[0]).abs(), (a[1] - b[1]).abs()])
    }

    pub fn around(rects: impl IntoIterator<Item = Self>) -> Option<Self> {
        rects.into_iter().reduce(|a, b| {
            Self::between([a.x.min(b.x), a.y.min(b.y)], [a.right().max(b.right()), a.bottom().max(b.bottom())])
        })
    }

    pub fn right(&self) -> f64 {
        self.x + self.w
    }

    pub fn bottom(&self) -> f64 {
        self.y + self.h
    }

    pub fn size(&self) -> Point {
        [self.w, self.h]
    }

    /// The top left corner, as the scenario keeps it.
    pub fn corner(&self) -> [i32; 2] {
        [self.x.round() as i32, self.y.round() as i32]
    }

    pub fn moved(&self, [dx, dy]: Point) -> Self {
        Self { x: self.x + dx, y: self.y + dy, ..*self }
    }

    pub fn grown(&self, by: f64) -> Self {
        Self::new([self.x - by, self.y - by], [self.w + 2.0 * by, self.h + 2.0 * by])
    }

    pub fn holds(&self, [x, y]: Point) -> bool {
        (self.x..=self.right()).contains(&x) && (self.y..=self.bottom()).contains(&y)
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.x < other.right() && other.x < self.right() && self.y < other.bottom() && other.y < self.bottom()
    }
}

/// Pixels that a fitted cluster leaves free: for the tools above it, and at the other edges.
const ABOVE: f64 = 54.0;
const EDGE: f64 = 16.0;
/// The zoom of an empty board, at which a comfortable drag draws a plausible machine.
const BLANK_ZOOM: f64 = 0.62;
const CLOSEST_FIT: f64 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The pixel at which the board's origin is drawn.
    pub origin: Point,
    pub zoom: f64,
}

impl Camera {
    /// The part of a viewport that a fitted cluster may fill.
    pub fn room([width, height]: Point) -> Point {
        [(width - 2.0 * EDGE).max(50.0), (height - ABOVE - EDGE).max(50.0)]
    }

    pub fn fitting(bounds: Option<Rect>, viewport: Point) -> Self {
        let Some(bounds) = bounds else {
            return Self { origin: [EDGE, ABOVE], zoom: BLANK_ZOOM };
        };
        let [width, height] = Self::room(viewport);
        Self::centred(bounds, (width / bounds.w).min(height / bounds.h).min(CLOSEST_FIT), viewport)
    }

    /// With the middle of a rectangle in the middle of the room.
    pub fn centred(on: Rect, zoom: f64, viewport: Point) -> Self {
        let [width, height] = Self::room(viewport);
        let centred = |room: f64, start: f64, length: f64| (room - length * zoom) / 2.0 - start * zoom;
        Self {
            origin: [EDGE + centred(width, on.x, on.w), ABOVE + centred(height, on.y, on.h)],
            zoom,
        }
    }

    pub fn on_board(&self, pixel: Point) -> Point {
        [0, 1].map(|axis| (pixel[axis] - self.origin[axis]) / self.zoom)
    }

    pub fn on_screen(&self, point: Point) -> Point {
        [0, 1].map(|axis| point[axis] * self.zoom + self.origin[axis])
    }

    pub fn sight(&self, viewport: Point) -> Rect {
        Rect::between(self.on_board([0.0, 0.0]), self.on_board(viewport))
    }

    pub fn panned(&self, by: Point) -> Self {
        Self { origin: [0, 1].map(|axis| self.origin[axis] + by[axis]), ..*self }
    }

    /// Zooms so that what is under `pixel` stays there.
    pub fn zoomed(&self, factor: f64, pixel: Point) -> Self {
        let (zoom, point) = ((self.zoom * factor).clamp(0.002, 4.0), self.on_board(pixel));
        Self { origin: [0, 1].map(|axis| pixel[axis] - point[axis] * zoom), zoom }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fitted_cluster_is_wholly_in_sight() {
        let bounds = Rect::new([-500.0, 900.0], [9000.0, 700.0]);
        let sight = Camera::fitting(Some(bounds), [390.0, 400.0]).sight([390.0, 400.0]);
        assert!(sight.holds([bounds.x, bounds.y]) && sight.holds([bounds.right(), bounds.bottom()]));
    }

    #[test]
    fn zooming_keeps_the_point_under_the_pointer() {
        let camera = Camera { origin: [10.0, 20.0], zoom: 0.5 };
        assert_eq!(camera.zoomed(2.0, [110.0, 70.0]).on_board([110.0, 70.0]), camera.on_board([110.0, 70.0]));
    }
}
