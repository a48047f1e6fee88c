//! How full a node is, and the bands that the overview sorts nodes into by that.

use placeground::model::Resources;
use placeground::record::{NodeReport, NodeView, Picture};

/// The first band is for empty nodes, and each of the rest for a fifth.
pub const BANDS: usize = 6;

/// The share that is taken of the node's slots, where those count, or else of its fuller resource.
pub fn of(picture: &Picture, view: &NodeView) -> f64 {
    match view.heard {
        Some(NodeReport::Load { slots, .. }) => picture.running_on(view.id).len() as f64 / f64::from(slots.max(1)),
        _ => share(picture.used(view.id), view.node.capacity),
    }
}

pub fn share(part: Resources, all: Resources) -> f64 {
    (part.cpu as f64 / all.cpu.max(1) as f64).max(part.memory as f64 / all.memory.max(1) as f64)
}

pub fn band(load: f64) -> usize {
    [0.0, 0.2, 0.4, 0.6, 0.8].into_iter().filter(|&floor| load > floor).count()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_band_includes_its_upper_edge() {
        assert_eq!([0.0, 0.001, 0.2, 3.0 / 5.0, 0.81, 1.0, 7.0].map(super::band), [0, 1, 1, 3, 5, 5, 5]);
    }
}
