//! What a pod mounts: the volumes of its template, and the claims that those stand for in one particular pod.

use super::{AccessMode, Claim, ClaimOwner, ClaimSpec, Lifetime, Storage, full_name};
use crate::engine::cluster::{Alloc, Cluster};
use crate::engine::pipeline::Request;
use crate::model::{GroupId, NodeId, StoredState};
use crate::systems::kubernetes::model::{Numbering, Pod, Workload};
use std::rc::Rc;

/// The volumes of a pod template that affect placement.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PodVolumes {
    /// A StatefulSet's `volumeClaimTemplates`.
    pub templates: Vec<ClaimTemplate>,
    /// The full names of the claims that all the pods share.
    pub claims: Vec<String>,
    pub ephemeral: Vec<ClaimTemplate>,
    pub disks: Vec<InlineDisk>,
    /// `whenScaled: Delete`.
    pub deletes_when_scaled: bool,
    /// `whenDeleted: Delete`.
    pub deletes_when_deleted: bool,
}

impl PodVolumes {
    pub fn count(&self) -> usize {
        self.templates.len() + self.claims.len() + self.ephemeral.len() + self.disks.len()
    }

    /// Returns whether each pod has claims of its own.
    pub fn has_own_claims(&self) -> bool {
        !self.templates.is_empty() || !self.ephemeral.is_empty()
    }

    /// Returns whether two pods that have no node yet may have disks in different places.
    pub fn differ_between_pods(&self, storage: Option<&Storage>) -> bool {
        let is_bound_at_once = |template: &ClaimTemplate| {
            storage.is_some_and(|storage| storage.waiting_class_of(&new_claim(storage, "", &template.spec)).is_none())
        };
        !self.templates.is_empty() || self.ephemeral.iter().any(is_bound_at_once)
    }
}

/// What a controller makes a claim from, for each pod.
#[derive(Clone, Debug, PartialEq)]
pub struct ClaimTemplate {
    pub name: String,
    pub spec: Rc<ClaimSpec>,
}

/// A disk that a pod names itself, with no claim.
#[derive(Clone, Debug, PartialEq)]
pub struct InlineDisk {
    /// The key under which the manifest has it, such as `gcePersistentDisk`.
    pub source: &'static str,
    pub id: String,
    pub is_read_only: bool,
}

/// One pod that has volumes, whether it has a node or still needs one.
#[derive(Clone, Copy)]
pub struct Mounter<'a> {
    pub pod: &'a Pod,
    pub volumes: &'a PodVolumes,
    cluster: &'a Cluster,
    group: GroupId,
    version: u32,
    index: u32,
    node: Option<NodeId>,
}

/// One claim that a pod mounts.
pub struct Mount {
    /// The claim's full name.
    pub name: String,
    /// What a controller makes the claim from, and for whom, if it is the pod's own.
    pub own: Option<(Rc<ClaimSpec>, ClaimOwner)>,
    /// Other pods of the same workload mount it too.
    is_shared: bool,
}

impl<'a> Mounter<'a> {
    pub fn of_request(cluster: &'a Cluster, request: &'a Request) -> Option<Self> {
        let pod = request.spec.pod()?;
        let Request { group, version, index, only, .. } = *request;
        Some(Self {
            pod,
            volumes: pod.volumes.as_ref()?,
            cluster,
            group,
            version,
            index,
            node: only,
        })
    }

    pub fn of_alloc(cluster: &'a Cluster, alloc: &'a Alloc) -> Option<Self> {
        let pod = alloc.spec.pod()?;
        let Alloc { group, version, index, node, .. } = *alloc;
        Some(Self {
            pod,
            volumes: pod.volumes.as_ref()?,
            cluster,
            group,
            version,
            index,
            node: Some(node),
        })
    }

    /// Returns the pod's claims, in the order in which the real pod would list them.
    pub fn mounts(self) -> Vec<Mount> {
        let own = |name: String, template: &ClaimTemplate, lifetime| {
            let owner = ClaimOwner { group: self.group, lifetime, index: self.index };
            Mount { name, own: Some((template.spec.clone(), owner)), is_shared: false }
        };
        let mut mounts = Vec::new();
        for template in &self.volumes.templates {
            let name = format!("{}-{}", template.name, self.numbered_name().unwrap_or_default());
            mounts.push(own(full_name(&self.pod.namespace, &name), template, Lifetime::Number));
        }
        let is_daemon = matches!(self.pod.workload, Workload::DaemonSet { .. });
        let is_shared = is_daemon || self.cluster.group(self.group).spec.count > 1;
        for name in &self.volumes.claims {
            mounts.push(Mount { name: name.clone(), own: None, is_shared });
        }
        for template in &self.volumes.ephemeral {
            mounts.push(own(format!("{}-{}", self.full_name(), template.name), template, Lifetime::Pod));
        }
        mounts
    }

    /// Returns the name of a StatefulSet's pod.
    fn numbered_name(self) -> Option<String> {
        match &self.pod.numbering {
            Some(Numbering::StatefulSet { name, first }) => {
                Some(format!("{name}-{}", first.saturating_add(self.index)))
            }
            _ => None,
        }
    }

    /// Returns the pod's name after its namespace. What is random in a real name is made of the version and the index.
    fn full_name(self) -> String {
        if let Some(name) = self.numbered_name() {
            return full_name(&self.pod.namespace, &name);
        }
        let job = &self.cluster.job(self.cluster.group(self.group).job).spec.name;
        match (self.pod.workload, self.node) {
            (Workload::Bare | Workload::Operated, _) if self.index == 0 => job.clone(),
            (Workload::DaemonSet { .. }, Some(node)) => format!("{job}-v{}-{}", self.version, self.cluster.name(node)),
            _ => format!("{job}-v{}-{}", self.version, self.index),
        }
    }
}

impl Mount {
    pub fn is_ephemeral(&self) -> bool {
        self.own.as_ref().is_some_and(|(_, owner)| owner.lifetime == Lifetime::Pod)
    }

    /// Returns the stored claim that a new pod would use. An ephemeral claim that has had a pod serves no other.
    pub fn existing<'a>(&self, storage: &'a Storage) -> Option<&'a Rc<Claim>> {
        storage
            .claim(&self.name)
            .filter(|claim| !self.is_ephemeral() || claim.holder.is_none())
    }

    /// Returns the claim that a controller would make for a new pod, if this is one of the pod's own. In a scenario
    /// that has nothing at all about storage, any other claim is assumed.
    pub fn fresh(&self, storage: &Storage) -> Option<Claim> {
        let Some((spec, owner)) = &self.own else {
            let modes = Vec::from_iter(self.is_shared.then_some(AccessMode::ReadWriteMany));
            let spec = Rc::new(ClaimSpec { modes, ..ClaimSpec::default() });
            return storage.assumes_claims().then(|| new_claim(storage, &self.name, &spec));
        };
        Some(Claim { owner: Some(*owner), ..new_claim(storage, &self.name, spec) })
    }
}

fn new_claim(storage: &Storage, name: &str, spec: &Rc<ClaimSpec>) -> Claim {
    Claim {
        name: name.into(),
        spec: spec.clone(),
        // A claim that has a manifest of its own is served first.
        arrival: u32::MAX,
        default_class: if spec.class.is_none() { storage.default_class() } else { None },
        ..Claim::default()
    }
}

/// How many volumes the pods of one node mount, in its store. A volume counts once for each pod that has it.
#[derive(Clone, Debug, Default)]
pub struct MountCount(pub i64);

impl StoredState for MountCount {
    type Edit = i64;

    fn apply(&mut self, change: i64) -> i64 {
        self.0 += change;
        -change
    }

    fn is_empty(&self) -> bool {
        self.0 == 0
    }
}
