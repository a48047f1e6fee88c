//! A node's shape. Its width stands for CPU and its height for memory, by cube roots so that any machine fits.

use super::geometry::{Point, Rect};
use placeground::model::Resources;

pub const PAD: f64 = 12.0;
/// The heights of the name above the allocations, and of the meters below them.
pub const HEAD: f64 = 44.0;
pub const FOOT: f64 = 58.0;
pub const SMALLEST: Point = [150.0, HEAD + FOOT + 60.0];
const LARGEST: Point = [1000.0, HEAD + FOOT + 700.0];
/// So wide is a node of so much CPU, and so deep the well of one with so much memory.
const CPU_SCALE: (f64, f64) = (320.0, 4000.0);
const MEMORY_SCALE: (f64, f64) = (170.0, 8192.0);
const GAP: f64 = 4.0;
/// The thinnest slab that has room for its name.
const SLAB: f64 = 18.0;

pub fn size(cpu: u64, memory: u64) -> Point {
    let length = |amount: u64, (length, unit): (f64, f64)| length * (amount as f64 / unit).cbrt();
    let size = [length(cpu, CPU_SCALE), HEAD + FOOT + length(memory, MEMORY_SCALE)];
    [0, 1].map(|axis| size[axis].clamp(SMALLEST[axis], LARGEST[axis]).round())
}

/// The round amounts of CPU and memory that a node of about this size has.
pub fn capacity(size: Point) -> (u64, u64) {
    let amount = |axis: usize, less: f64, (length, unit): (f64, f64), step: f64| {
        let exact = ((size[axis].clamp(SMALLEST[axis], LARGEST[axis]) - less) / length).powi(3) * unit;
        let step = step * (exact / step / 4.0).max(1.0).log2().floor().exp2();
        ((exact / step).round().max(1.0) * step) as u64
    };
    (amount(0, 0.0, CPU_SCALE, 500.0), amount(1, HEAD + FOOT, MEMORY_SCALE, 512.0))
}

/// Where a node of this size keeps its allocations.
pub fn well([width, height]: Point) -> Rect {
    Rect::new([PAD, HEAD], [width - 2.0 * PAD, height - HEAD - FOOT])
}

/// How deep an allocation is when it is drawn to the scale of its node's memory.
pub fn depth(ask: u64, capacity: Resources) -> f64 {
    well(size(capacity.cpu, capacity.memory)).h * ask as f64 / capacity.memory.max(1) as f64
}

/// Slabs that fill the well from the bottom, as deep as they are large.
pub fn slabs(well: Rect, depths: impl Iterator<Item = f64> + Clone) -> Vec<Rect> {
    let depths = depths.map(|depth| depth.max(SLAB));
    let squeeze = ((well.h - GAP) / depths.clone().sum::<f64>()).min(1.0);
    let mut floor = well.bottom() - GAP / 2.0;
    let slab = |depth: f64| {
        floor -= depth * squeeze;
        Rect::new([well.x + GAP, floor + 1.5], [well.w - 2.0 * GAP, (depth * squeeze - 3.0).max(1.0)])
    };
    depths.map(slab).collect()
}

/// Equal tiles, from the bottom left, as large as they can be with room for `most` of them.
pub fn tiles(well: Rect, most: usize) -> impl Iterator<Item = Rect> {
    let [width, height] = [well.w - GAP, well.h - GAP];
    let cell = |columns: usize| {
        [(width / columns as f64).min(160.0), (height / most.max(1).div_ceil(columns) as f64).min(40.0)]
    };
    let merit = |columns: &usize| (cell(*columns)[0] / 2.6).min(cell(*columns)[1]);
    let columns = (1..=most.max(1)).max_by(|a, b| merit(a).total_cmp(&merit(b))).unwrap_or(1);
    let [w, h] = cell(columns);
    let gap = GAP.min(h / 5.0);
    (0..most).map(move |index| {
        let [column, row] = [index % columns, index / columns + 1].map(|it| it as f64);
        let corner = [well.x + column * w, well.bottom() - GAP - row * h].map(|it| it + (GAP + gap) / 2.0);
        Rect::new(corner, [w - gap, h - gap])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_round_capacity_survives_being_drawn() {
        for (cpu, memory) in [(500, 512), (2000, 3072), (4000, 8192), (16000, 65536)] {
            assert_eq!(capacity(size(cpu, memory)), (cpu, memory));
        }
    }

    #[test]
    fn allocations_stay_in_the_well_and_apart() {
        let well = well(size(4000, 8192));
        for count in [1, 2, 7, 26, 300] {
            for rects in [tiles(well, count).collect(), slabs(well, std::iter::repeat_n(40.0, count.min(26)))] {
                for (index, rect) in rects.iter().enumerate() {
                    assert!(well.holds([rect.x, rect.y]) && well.holds([rect.right(), rect.bottom()]));
                    assert!(!rects[..index].iter().any(|other| other.meets(rect)));
                }
            }
        }
    }
}
