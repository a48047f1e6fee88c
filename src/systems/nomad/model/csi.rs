//! A group's `volume` block of the type `csi`, and the volume that it leads to.

use crate::engine::cluster::Cluster;
use crate::model::{AccessMode, CsiVolume, CsiVolumes, GroupSpec};

/// A CSI volume that a group mounts.
#[derive(Clone, Debug, PartialEq)]
pub struct CsiAsk {
    /// The job's namespace, in which the volume is looked up.
    pub namespace: String,
    pub source: String,
    pub access_mode: AccessMode,
    pub read_only: bool,
    /// Each allocation mounts a volume of its own: allocation 2 mounts `source[2]`.
    pub per_alloc: bool,
}

/// The volume that one allocation asks for. It may not be registered.
pub struct WantedVolume<'a> {
    pub id: String,
    pub namespace: &'a str,
    pub registered: Option<&'a CsiVolume>,
}

impl CsiAsk {
    /// Returns the volume that the allocation with this index asks for.
    pub fn volume<'a>(&'a self, cluster: &'a Cluster, index: u32) -> WantedVolume<'a> {
        let id = if self.per_alloc {
            format!("{}[{index}]", self.source)
        } else {
            self.source.clone()
        };
        WantedVolume { registered: self.look_up(cluster, &id), id, namespace: &self.namespace }
    }

    /// Returns the volume with this ID in the job's namespace, or else the one that is in every namespace.
    pub fn look_up<'a>(&self, cluster: &'a Cluster, id: &String) -> Option<&'a CsiVolume> {
        let volumes = cluster.store().get::<CsiVolumes>()?;
        let volume = volumes.get(&format!("{}/{id}", self.namespace)).or(volumes.get(id))?;
        Some(volume)
    }

    /// Says why Nomad refuses a group of this size, or with these canaries, that mounts the volume.
    pub fn refusal(&self, group: &GroupSpec) -> Option<String> {
        let source = &self.source;
        if self.per_alloc {
            let reason = || format!("Nomad refuses canaries beside the volume `{source}`, because it is `per_alloc`");
            return (group.update.canary > 0).then(reason);
        }
        let is_shared = match self.access_mode {
            AccessMode::SingleNodeReaderOnly | AccessMode::SingleNodeWriter => false,
            AccessMode::MultiNodeSingleWriter => self.read_only,
            AccessMode::MultiNodeReaderOnly | AccessMode::MultiNodeMultiWriter => true,
        };
        (!is_shared && group.count > 1).then(|| {
            format!(
                "Nomad refuses a count above 1, because the volume `{source}` is mounted as {}; \
                 with `per_alloc = true`, each allocation gets a volume of its own",
                self.access_mode.spelling()
            )
        })
    }
}

impl WantedVolume<'_> {
    /// Returns a text that tells the volume from all others.
    pub fn key(&self) -> String {
        self.registered
            .map_or_else(|| format!("{}/{}", self.namespace, self.id), CsiVolume::key)
    }

    pub fn is_same_as(&self, other: &WantedVolume) -> bool {
        match (self.registered, other.registered) {
            (Some(own), Some(other)) => std::ptr::eq(own, other),
            _ => self.id == other.id && self.namespace == other.namespace,
        }
    }
}
