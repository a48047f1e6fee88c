//! PodDisruptionBudgets: how many pods each lets go.

use crate::engine::cluster::{Alloc, AllocStatus, Cluster, Group};
use crate::model::{AllocId, GroupId, GroupSpec};
use crate::record::count;
use crate::systems::kubernetes::model::{Bound, Budget, Share, Workload};
use std::{collections::BTreeMap, rc::Rc};

/// Whether the budget selects the pod with this spec and index.
fn covers(budget: &Budget, spec: &GroupSpec, index: u32) -> bool {
    let Some((pod, selector)) = spec.pod().zip(budget.selector.as_ref()) else {
        return false;
    };
    pod.namespace == budget.namespace && pod.meets(selector, index)
}

/// How many of a group's pods the budget covers, and how many of those are healthy. Pending pods count, and so do
/// those that have finished, since they stay in the API.
fn covered(cluster: &Cluster, budget: &Budget, group: &Group) -> (u32, u32) {
    let finished = group
        .ended
        .iter()
        .copied()
        .filter(|id| cluster.alloc(*id).status == AllocStatus::Finished);
    let mut one_by_one: Vec<AllocId> = group.stale.iter().map(|(_, id)| *id).chain(finished).collect();
    let mut pods = 0;
    let mut healthy = 0;
    if cluster.selects_pods_by_number() {
        one_by_one.extend(group.current.iter().map(|(_, id)| *id));
    } else if covers(budget, &group.spec, 0) {
        pods = group.current.len() as u32;
        healthy = pods - group.warming;
    }
    if covers(budget, &group.spec, 0) {
        pods += group.pending;
    }
    for alloc in one_by_one.into_iter().map(|id| cluster.alloc(id)) {
        if covers(budget, &alloc.spec, alloc.index) {
            pods += 1;
            healthy += u32::from(alloc.healthy && alloc.status == AllocStatus::Running);
        }
    }
    (pods, healthy)
}

/// The pods that a budget covers, as the disruption controller counts them.
#[derive(Default)]
struct Census {
    healthy: u32,
    /// The sum of their owners' `replicas`. A pod with no owner adds nothing.
    replicas: u32,
    /// A group whose pods have an owner with no `replicas`, such as a Job.
    unscalable: Option<GroupId>,
}

impl Census {
    fn take(cluster: &Cluster, budget: &Budget) -> Self {
        let mut census = Self::default();
        for id in budget
            .selector
            .iter()
            .flat_map(|selector| cluster.pod_index().groups_matching(selector))
        {
            let group = cluster.group(id);
            let (pods, healthy) = covered(cluster, budget, group);
            census.healthy += healthy;
            // An evicted pod's successor is made at once, even if its controller has not had its turn yet.
            let has_pods = pods > 0 || group.wanted && covers(budget, &group.spec, 0);
            match group.spec.pod().map_or(Workload::Bare, |pod| pod.workload) {
                Workload::Bare => {}
                workload if workload.is_scalable() => census.replicas += if has_pods { group.spec.count } else { 0 },
                _ if pods > 0 => census.unscalable = Some(id),
                _ => {}
            }
        }
        census
    }

    /// How many healthy pods the budget needs, or why it cannot tell, and so allows no eviction.
    fn needed(&self, cluster: &Cluster, bound: Option<Bound>) -> Result<u32, String> {
        const NO_TOTAL: &str = "so only a `minAvailable` that is a plain number would work";
        match (bound, self.unscalable) {
            (None, _) => Err("has neither `minAvailable` nor `maxUnavailable`, and such a budget allows none".into()),
            (Some(Bound::MinAvailable(Share::Count(least))), _) => Ok(least),
            (_, Some(group)) => {
                let job = &cluster.job(cluster.group(group).job).spec.name;
                Err(format!("covers {job}, whose owner has no `replicas` to count from, {NO_TOTAL}"))
            }
            _ if self.replicas == 0 => Err(format!("covers only pods that have no owner, {NO_TOTAL}")),
            (Some(Bound::MinAvailable(share)), _) => Ok(share.rounded_up(self.replicas)),
            (Some(Bound::MaxUnavailable(share)), _) => {
                Ok(self.replicas.saturating_sub(share.rounded_up(self.replicas)))
            }
        }
    }
}

#[derive(Clone)]
struct Allowance {
    budget: Rc<Budget>,
    healthy: u32,
    needed: Result<u32, String>,
}

impl Allowance {
    fn new(cluster: &Cluster, budget: &Rc<Budget>) -> Self {
        let census = Census::take(cluster, budget);
        Self {
            budget: budget.clone(),
            healthy: census.healthy,
            needed: census.needed(cluster, budget.bound),
        }
    }

    /// What Kubernetes calls `disruptionsAllowed`.
    fn spare(&self) -> u32 {
        self.needed
            .as_ref()
            .map_or(0, |needed| self.healthy.saturating_sub(*needed))
    }

    /// Whether a pod that is not healthy may go without drawing on the budget.
    fn frees_unhealthy(&self) -> bool {
        self.budget.frees_unhealthy || self.needed.as_ref().is_ok_and(|needed| (1..=self.healthy).contains(needed))
    }

    fn refusal(&self) -> String {
        let name = &self.budget.name;
        match &self.needed {
            Ok(needed) => {
                let needed = count(*needed, "healthy pod");
                format!("the PodDisruptionBudget {name} needs {needed}, and has {}", self.healthy)
            }
            Err(fault) => format!("the PodDisruptionBudget {name} {fault}"),
        }
    }
}

/// The budgets at one moment, each worked out when it is first met.
#[derive(Clone, Default)]
pub struct Allowances {
    known: Vec<Allowance>,
    /// Which of those cover the pods of a group, a version and, where that matters, an index.
    covering: BTreeMap<(GroupId, u32, Option<u32>), Vec<usize>>,
}

impl Allowances {
    fn covering(&mut self, cluster: &Cluster, id: AllocId) -> Vec<usize> {
        let &Alloc { group, version, index, ref spec, .. } = cluster.alloc(id);
        let Some(pod) = spec.pod().filter(|_| cluster.kubernetes_objects().has_budgets()) else {
            return Vec::new();
        };
        let find = || {
            let budgets = cluster
                .kubernetes_objects()
                .budgets(&pod.namespace)
                .filter(|budget| covers(budget, spec, index));
            let number = |budget: &Rc<Budget>| {
                self.known
                    .iter()
                    .position(|known| Rc::ptr_eq(&known.budget, budget))
                    .unwrap_or_else(|| {
                        self.known.push(Allowance::new(cluster, budget));
                        self.known.len() - 1
                    })
            };
            budgets.map(number).collect()
        };
        let key = (group, version, cluster.selects_pods_by_number().then_some(index));
        self.covering.entry(key).or_insert_with(find).clone()
    }

    /// For each pod, whether it would be one too many for a budget if they went in this order.
    pub fn overdrawn(&mut self, cluster: &Cluster, pods: &[AllocId]) -> Vec<bool> {
        let mut drawn: BTreeMap<usize, u32> = BTreeMap::new();
        let mut overdraws = |id: &AllocId| {
            let mut over = false;
            for at in self.covering(cluster, *id) {
                let taken = *drawn.entry(at).and_modify(|taken| *taken += 1).or_insert(1);
                over |= taken > self.known[at].spare();
            }
            over
        };
        pods.iter().map(&mut overdraws).collect()
    }

    /// Counts the pod as evicted, or says why it may not be.
    pub fn evict(&mut self, cluster: &Cluster, id: AllocId) -> Result<(), String> {
        let allowance = match self.covering(cluster, id)[..] {
            [] => return Ok(()),
            [at] => &mut self.known[at],
            _ => return Err("it is under more than one PodDisruptionBudget, and such a pod is never evicted".into()),
        };
        let healthy = cluster.alloc(id).healthy;
        if allowance.spare() > 0 || !healthy && allowance.frees_unhealthy() {
            allowance.healthy -= u32::from(healthy);
            return Ok(());
        }
        Err(allowance.refusal())
    }
}
