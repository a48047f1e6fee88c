//! Remembers the pods that exist and have no node. They count toward quotas, and no later rule refuses or alters them.

use super::usage::{Charge, Usage};
use crate::engine::cluster::{Alloc, Cluster};
use crate::engine::pipeline::Request;
use crate::model::{AllocId, GroupId, GroupSpec, JobId, NodeId};
use crate::systems::kubernetes::model::Workload;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

/// Which pod of a workload a request is for.
#[derive(Clone, Copy)]
pub struct PodKey {
    pub group: GroupId,
    version: u32,
    pub index: u32,
    /// The node of a DaemonSet's pod.
    pub node: Option<NodeId>,
}

impl PodKey {
    pub(super) fn of(request: &Request) -> Self {
        Self {
            group: request.group,
            version: request.version,
            index: request.index,
            node: request.only,
        }
    }

    fn is_placed_as(self, alloc: &Alloc) -> bool {
        let is_same_pod = self.group == alloc.group && self.version == alloc.version && self.index == alloc.index;
        is_same_pod && self.node.is_none_or(|node| node == alloc.node)
    }
}

#[derive(Clone)]
pub(super) struct MadePod {
    key: PodKey,
    /// The spec that its controller last asked for.
    template: Rc<GroupSpec>,
    /// That spec as admission has left it.
    pub spec: Rc<GroupSpec>,
}

impl MadePod {
    pub fn new(request: &Request, spec: Rc<GroupSpec>) -> Self {
        Self { key: PodKey::of(request), template: request.spec.clone(), spec }
    }

    pub fn unaltered(request: &Request) -> Self {
        Self::new(request, request.spec.clone())
    }
}

#[derive(Clone, Default)]
pub(super) struct MadePods {
    /// The pods of each job that has any, in the order of its last plan. Checkpoints share the lists.
    by_job: BTreeMap<JobId, Rc<Vec<MadePod>>>,
    /// The job that was planned last, and how many allocations there had been by then. Its list still has the pods
    /// that the plan has placed since.
    last_plan: Option<(JobId, usize)>,
    /// What all the pods count for. It is kept only from the first time that a quota needs it.
    usage: Option<Usage>,
}

impl MadePods {
    /// Removes and returns a job's pods.
    pub fn take(&mut self, job: JobId) -> Vec<MadePod> {
        let pods = self.by_job.remove(&job).map(Rc::unwrap_or_clone).unwrap_or_default();
        if let Some(usage) = &mut self.usage {
            count_pods(usage, &mut pods.iter(), -1);
        }
        pods
    }

    /// Stores the pods of a job whose plan is about to be carried out.
    pub fn put(&mut self, job: JobId, pods: Vec<MadePod>, cluster: &Cluster) {
        if pods.is_empty() {
            return;
        }
        if let Some(usage) = &mut self.usage {
            count_pods(usage, &mut pods.iter(), 1);
        }
        self.by_job.insert(job, Rc::new(pods));
        self.last_plan = Some((job, cluster.placed()));
    }

    /// Returns the index and the spec of the group's newest pod.
    pub fn newest(&self, job: JobId, group: GroupId) -> Option<(u32, &Rc<GroupSpec>)> {
        let pod = self.by_job.get(&job)?.iter().rfind(|pod| pod.key.group == group)?;
        Some((pod.key.index, &pod.spec))
    }

    /// Forgets the pods that the last plan has found nodes for.
    pub fn forget_placed(&mut self, cluster: &Cluster) {
        let Some((job, mut next)) = self.last_plan.take().filter(|(_, before)| *before < cluster.placed()) else {
            return;
        };
        // The kernel tries the requests in order, so the new allocations are in the order of the list.
        let mut pods = self.take(job);
        pods.retain(|pod| {
            let is_placed = next < cluster.placed() && pod.key.is_placed_as(cluster.alloc(AllocId::at(next)));
            next += usize::from(is_placed);
            !is_placed
        });
        self.put(job, pods, cluster);
        self.last_plan = None;
    }

    /// Returns what all the pods count for.
    pub fn usage(&mut self) -> &Usage {
        self.usage.get_or_insert_with(|| {
            let mut usage = Usage::default();
            count_pods(&mut usage, &mut self.by_job.values().flat_map(|pods| pods.iter()), 1);
            usage
        })
    }
}

/// Adds the pods to a usage or, with a `sign` of −1, takes them out of it.
pub(super) fn count_pods(usage: &mut Usage, pods: &mut dyn Iterator<Item = &MadePod>, sign: i64) {
    let mut pods = pods.peekable();
    while let Some(pod) = pods.next() {
        let mut alike = 1;
        while pods.next_if(|next| Rc::ptr_eq(&next.spec, &pod.spec)).is_some() {
            alike += 1;
        }
        usage.add_pods(&Charge::of(&pod.spec, pod.spec.ask), sign * alike);
    }
}

/// Returns, for each request, the earlier pod that it stands for, if there is one.
pub(super) fn match_requests(earlier: &[MadePod], requests: &VecDeque<Request>) -> Vec<Option<MadePod>> {
    let mut identities = Identities::default();
    let mut by_identity = BTreeMap::new();
    for pod in earlier {
        by_identity.insert(identities.next(pod.key, &pod.template), pod);
    }
    let mut identities = Identities::default();
    // The spec that the last pod had, and the one that it has now. Pods that shared a spec must go on sharing one.
    let mut last_update: Option<(&Rc<GroupSpec>, Rc<GroupSpec>)> = None;
    let matched = requests.iter().map(|request| {
        let pod = *by_identity.get(&identities.next(PodKey::of(request), &request.spec))?;
        if Rc::ptr_eq(&pod.template, &request.spec) {
            return Some(MadePod::new(request, pod.spec.clone()));
        }
        last_update.take_if(|(old, _)| !Rc::ptr_eq(old, &pod.spec));
        let (_, spec) = last_update.get_or_insert_with(|| (&pod.spec, pod.spec.updated_to(&request.spec)));
        Some(MadePod::new(request, spec.clone()))
    });
    matched.collect()
}

/// Tells the pods of one list apart in a way that holds from one plan to the next.
///
/// A DaemonSet's pod is known by its node, and a StatefulSet's by its number. Any other pod of a version can stand in
/// for the next, so those are known by their order. That leaves the newest to go first when there are too many.
#[derive(Default)]
struct Identities {
    last: Option<[u32; 3]>,
}

impl Identities {
    /// Returns the group, the version and a number. A plan has the pods of each version together.
    fn next(&mut self, key: PodKey, spec: &GroupSpec) -> [u32; 3] {
        let group = key.group.index() as u32;
        let is_numbered = spec
            .pod()
            .is_some_and(|pod| matches!(pod.workload, Workload::StatefulSet(_)));
        let number = match (key.node, self.last) {
            (Some(node), _) => node.index() as u32,
            _ if is_numbered => key.index,
            (_, Some([last_group, last_version, last])) if last_group == group && last_version == key.version => {
                last + 1
            }
            _ => 0,
        };
        *self.last.insert([group, key.version, number])
    }
}
