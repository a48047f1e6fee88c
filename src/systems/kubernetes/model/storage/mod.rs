//! Storage: claims, volumes, classes, and what pods mount.
//!
//! `objects` has the types, and `state` keeps them in the cluster's store, with `free` as its index of the volumes that
//! no claim has. `mounts` says which claims a pod uses, and `provisioner` knows what kind of disk each driver makes.

mod free;
mod mounts;
mod objects;
mod provisioner;
mod state;

pub use mounts::{ClaimTemplate, InlineDisk, Mount, MountCount, Mounter, PodVolumes};
pub use objects::{
    AccessMode, Claim, ClaimOwner, ClaimSpec, Class, Lifetime, NodeDriver, Reclaim, Replication, Volume,
};
pub use objects::{HOSTNAME, ZONE, ZONE_LABELS, full_name};
pub use provisioner::{ASSUMED_PROVISIONER, DiskKind, NO_PROVISIONER, driver_of_source, in_tree_sources};
pub use state::{Storage, StorageObject};
