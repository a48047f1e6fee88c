//! The `volume` step, which registers a CSI volume.

use crate::engine::cluster::Change;
use crate::engine::kernel::Kernel;
use crate::model::CsiVolume;

pub fn step(kernel: &mut Kernel, volume: &CsiVolume) {
    register(kernel, volume);
    kernel.log_action(|_| format!("Register the volume {}.", volume.key()));
}

/// Registers a volume. That has no job evaluated, not even one that waits for this volume.
pub fn register(kernel: &mut Kernel, volume: &CsiVolume) {
    kernel.commit(Change::Store(volume.registration()));
}
