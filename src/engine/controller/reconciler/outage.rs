//! What the reconciler needs to know from a system that does not simply replace the work of a failed node.

use crate::engine::cluster::Cluster;
use crate::model::{AllocId, GroupSpec, Millis};

/// One system's answers about failed nodes. By default an allocation there is lost, and is replaced at once.
#[derive(Clone, Copy)]
pub struct OutageRules {
    /// Returns how things stand with a stranded allocation.
    pub absence: fn(&Cluster, AllocId) -> Absence,
    /// Says if a group that has just lost an allocation of this spec places nothing in its stead for now.
    pub postponement: fn(&GroupSpec) -> Option<Postponement>,
}

impl Default for OutageRules {
    fn default() -> Self {
        Self { absence: |_, _| Absence::Over, postponement: |_| None }
    }
}

/// When the evaluation comes that replaces a lost allocation. The earlier is the lesser.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Postponement {
    For(Millis),
    /// None is arranged.
    Indefinite,
}

/// The stages of a stranded allocation's absence. Until the last, it counts toward its group's `count`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Absence {
    /// This is the first evaluation since its node failed. A canary then counts as an ordinary allocation.
    JustBegun,
    /// It may yet come back.
    Awaited,
    /// It may yet come back, but this evaluation gives it a replacement.
    ToReplace,
    /// It is lost.
    #[default]
    Over,
}
