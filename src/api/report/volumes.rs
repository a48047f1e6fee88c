//! Keeps the rows of a report's volumes. Each system stores its own, so they are followed through the log.

use super::Volume;
use crate::record::{Effect, Reach, Volumes};

#[derive(Default)]
pub(super) struct VolumeRows(Volumes);

impl VolumeRows {
    pub fn follow(&mut self, effects: &[Effect]) {
        for effect in effects {
            match effect {
                Effect::Volume(view) => self.0.put(&view.name, Some((**view).clone())),
                Effect::VolumeRemoved(name) => self.0.put(name, None),
                _ => None,
            };
        }
    }

    /// Returns the volumes as they are now, in order of name.
    pub fn rows(&self) -> Vec<Volume> {
        let rows = self.0.iter().map(|view| Volume {
            name: view.name.clone(),
            size: view.size,
            bound: view.reach != Reach::Unbound,
            place: view.reach.describe(),
            details: view.details.clone(),
        });
        rows.collect()
    }
}
