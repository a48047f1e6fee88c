//! Paints each node as a gauge that fills from its foot. With room, it gets its name and a tile for each allocation.

use super::super::geometry::{Camera, Point};
use super::super::layout::Layout;
use super::load::{self, BANDS};
use super::mixes::Mixes;
use super::raster::{Colour, Patch, Raster, mix};
use crate::state::State;
use crate::words::clipped;
use placeground::model::NodeStatus;
use placeground::record::{AllocView, NodeView, Picture};
use std::cell::Ref;

pub const FONT: f64 = 10.5;
/// From these sizes, in the page's pixels, a node shows every colour that it holds, and its name.
const MIXED: f64 = 7.0;
const NAMED: f64 = 48.0;
const SMALLEST_TILE: f64 = 5.0;
/// The tokens behind the classes `hue-0` to `hue-7`.
pub const HUES: [&str; 8] = ["blue", "teal", "plum", "rust", "moss", "rose", "iris", "slate"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Colouring {
    Load,
    Job,
}

pub struct Palette {
    loads: [Colour; BANDS],
    hues: [Colour; HUES.len()],
    pub ink: Colour,
    card: Colour,
    edge: Colour,
    bad: Colour,
    bad_wash: Colour,
    signal: Colour,
}

impl Palette {
    pub fn read(colour: impl Fn(&str) -> Colour) -> Self {
        let [ink, card, edge, bad, bad_wash, signal] =
            ["ink", "raised", "edge", "bad", "bad-wash", "signal"].map(&colour);
        let loads = std::array::from_fn(|band| colour(&format!("load-{band}")));
        Self { loads, hues: HUES.map(colour), ink, card, edge, bad, bad_wash, signal }
    }
}

pub struct Painter<'a> {
    state: &'a State,
    picture: Ref<'a, Picture>,
    palette: &'a Palette,
    mixes: &'a Mixes,
    colouring: Colouring,
    density: f64,
    /// For each job, whether it is in the spotlight.
    lit: Option<Vec<bool>>,
}

impl<'a> Painter<'a> {
    pub fn new(state: &'a State, palette: &'a Palette, mixes: &'a Mixes, colouring: Colouring, density: f64) -> Self {
        Self {
            state,
            picture: state.shown(),
            palette,
            mixes,
            colouring,
            density,
            lit: state.highlighted_jobs(),
        }
    }

    /// Returns the names that are left to be written, and where.
    pub fn paint(&self, raster: &mut Raster, layout: &Layout, camera: Camera) -> Vec<(String, Point)> {
        let (mut labels, scale) = (Vec::new(), camera.zoom * self.density);
        let mut rejected = vec![false; layout.nodes.len()];
        self.state
            .explanation()
            .iter()
            .flat_map(|why| &why.rejected)
            .for_each(|it| rejected[it.node.index()] = true);
        for (index, rect) in layout.nodes.iter().enumerate() {
            // Off the half, so that a row of like nodes never rounds both ways.
            let [x, y] = camera
                .on_screen([rect.x, rect.y])
                .map(|it| (it * self.density + 0.513).floor() as i32);
            let [w, h] = rect.size().map(|it| ((it * scale + 0.01) as i32).max(1));
            let body = Patch { x, y, w, h };
            let Some(view) = self.picture.nodes().get(index).filter(|_| raster.shows(body)) else {
                continue;
            };
            let (size, mut well) = (f64::from(w.min(h)) / self.density, body);
            if size >= NAMED {
                let (line, pad, head) = (self.pixels(1.0), self.pixels(3.0), self.pixels(FONT + 3.0));
                raster.fill(body, self.palette.edge);
                raster.fill(body.inset(line), self.palette.card);
                well = Patch { y: y + head, h: h - head, ..body }.inset(pad);
                let letters = f64::from(well.w) / self.density / (FONT * 0.56);
                labels.push((clipped(&view.node.name, letters as usize), [well.x, y + head].map(f64::from)));
            }
            self.node(raster, view, well, rejected[index]);
            if (10.0..NAMED).contains(&size) {
                raster.round(body, self.pixels(size / 16.0));
            }
        }
        labels
    }

    fn pixels(&self, length: f64) -> i32 {
        ((length * self.density).round() as i32).max(1)
    }

    fn node(&self, raster: &mut Raster, view: &NodeView, well: Patch, rejected: bool) {
        let (palette, track) = (self.palette, self.palette.loads[0]);
        if view.status == NodeStatus::Down {
            raster.fill(well, palette.bad_wash);
            return [true, false]
                .into_iter()
                .for_each(|rising| raster.diagonal(well, rising, palette.bad));
        }
        let tint = |colour| if rejected { mix(colour, track, 7) } else { colour };
        let load = load::of(&self.picture, view);
        // Whatever is there shows, however little.
        let level = ((load.min(1.0) * f64::from(well.h)).round() as i32).max(i32::from(load > 0.0));
        raster.fill(well, track);
        if self.colouring == Colouring::Load && self.lit.is_none() {
            raster.fill(well.band(0, level), tint(palette.loads[load::band(load)]));
        } else if !self.tiles(raster, view, well, tint) {
            self.stack(raster, view, well, level, tint);
        }
        if view.status != NodeStatus::Up {
            raster.diagonal(well, true, palette.bad);
        }
    }

    fn is_lit(&self, alloc: &AllocView) -> bool {
        self.lit.as_ref().is_none_or(|lit| lit[alloc.job.index()])
    }

    fn hue(&self, alloc: &AllocView) -> usize {
        self.state.run().hues[alloc.job.index()] % HUES.len()
    }

    /// A tile for each allocation. Says whether there was room.
    fn tiles(&self, raster: &mut Raster, view: &NodeView, well: Patch, tint: impl Fn(Colour) -> Colour) -> bool {
        if f64::from(well.w.min(well.h)) <= SMALLEST_TILE * self.density {
            return false;
        }
        let room = self.state.run().room_on(view.id) as f64;
        let columns = ((room * f64::from(well.w) / f64::from(well.h.max(1))).sqrt().ceil() as i32).max(1);
        let rows = ((room / f64::from(columns)).ceil() as i32).max(1);
        let (w, h) = ((well.w - 1) / columns, (well.h - 1) / rows);
        if f64::from(w.min(h)) < SMALLEST_TILE * self.density {
            return false;
        }
        let left = well.x + (well.w + 1 - w * columns) / 2;
        for (alloc, at) in self.picture.running_on(view.id).zip(0..) {
            let colour = match self.is_lit(alloc) {
                true if alloc.canary => self.palette.signal,
                true => self.palette.hues[self.hue(alloc)],
                false => mix(self.palette.loads[0], self.palette.edge, 5),
            };
            let (x, y) = (left + at % columns * w, well.y + well.h - (at / columns + 1) * h);
            raster.fill(Patch { x, y, w: w - 1, h: h - 1 }, tint(colour));
        }
        true
    }

    /// A band for each colour or, in a very small node, the colour of most of it.
    fn stack(&self, raster: &mut Raster, view: &NodeView, well: Patch, level: i32, tint: impl Fn(Colour) -> Colour) {
        let shares = self.mixes.of(&self.picture, view.id, |shares| {
            for alloc in self.picture.running_on(view.id).filter(|alloc| self.is_lit(alloc)) {
                shares[self.hue(alloc)] += load::share(alloc.ask, view.node.capacity).max(1e-9);
            }
        });
        let all: f64 = shares.iter().sum();
        let most = (0..HUES.len()).fold(0, |most, hue| if shares[hue] > shares[most] { hue } else { most });
        if all == 0.0 {
            raster.fill(well.band(0, level), mix(self.palette.loads[0], self.palette.edge, 4));
        } else if self.lit.is_some() {
            raster.fill(well, tint(self.palette.hues[most]));
        } else if f64::from(well.h) < MIXED * self.density {
            raster.fill(well.band(0, level), tint(self.palette.hues[most]));
        } else {
            let (mut below, mut from) = (0.0, 0);
            for (share, colour) in shares.into_iter().zip(self.palette.hues).filter(|it| it.0 > 0.0) {
                below += share;
                let to = (below / all * f64::from(level) + 0.5) as i32;
                raster.fill(well.band(from, to), tint(colour));
                from = to;
            }
        }
    }
}
