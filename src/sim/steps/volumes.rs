//! The `volume` step, which registers a CSI volume.

use crate::engine::cluster::Change;
use crate::engine::kernel::Kernel;
use crate::model::CsiVolume;
use crate::record::{Reach, VolumeView};

pub fn step(kernel: &mut Kernel, volume: &CsiVolume) {
    register(kernel, volume);
    kernel.log_action(|_| {
        let reach = Reach::of_topology(&volume.topology).describe();
        format!("Register the volume {}, which is {reach} and needs the plugin {}.", volume.key(), volume.plugin)
    });
    if kernel.has_blocked_jobs() {
        let note = "That wakes no pending work, which is tried again when a node joins, an allocation stops or its \
                    job is submitted.";
        kernel.log_note(|_| note.into());
    }
}

/// Registers a volume. That has no job evaluated, not even one that waits for this volume.
pub fn register(kernel: &mut Kernel, volume: &CsiVolume) {
    kernel.commit(Change::Store(volume.registration()));
    kernel.log_volume(|_| VolumeView {
        name: volume.key(),
        size: 0,
        reach: Reach::of_topology(&volume.topology),
        details: format!("It needs the CSI plugin {}, and is {}.", volume.plugin, volume.access_mode.spelling()),
    });
}
