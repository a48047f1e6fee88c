//! PodDisruptionBudgets: how many pods each lets go.

use crate::cluster::{Cluster, Group};
use crate::domain::{AllocId, Bound, Budget, GroupId, GroupSpec, Workload};
use crate::record::count;
use std::{collections::BTreeMap, rc::Rc};

fn covers(budget: &Budget, spec: &GroupSpec) -> bool {
    let Some((pod, selector)) = spec.pod.as_ref().zip(budget.selector.as_ref()) else { return false };
    pod.namespace == budget.namespace && selector.accept(&pod.labels)
}

#[derive(Clone)]
struct Allowance {
    budget: Rc<Budget>,
    healthy: u32,
    needed: u32,
}

/// How many of a group's pods the budget covers, and how many of those are healthy.
fn covered(cluster: &Cluster, budget: &Budget, group: &Group) -> (u32, u32) {
    let stale = group.stale.iter().map(|(_, id)| cluster.alloc(*id)).filter(|alloc| covers(budget, &alloc.spec));
    let current = if covers(budget, &group.spec) {
        (group.current.len() as u32 + group.pending, group.current.len() as u32 - group.warming)
    } else {
        (0, 0)
    };
    stale.fold(current, |(pods, healthy), alloc| (pods + 1, healthy + u32::from(alloc.healthy)))
}

impl Allowance {
    fn new(cluster: &Cluster, budget: &Rc<Budget>) -> Self {
        let (mut expected, mut healthy) = (0, 0);
        for group in budget.selector.iter().flat_map(|selector| cluster.roster().wearing(selector)) {
            let group = cluster.group(group);
            let (pods, sound) = covered(cluster, budget, group);
            healthy += sound;
            expected += match group.spec.pod.as_ref().map(|pod| pod.workload) {
                Some(Workload::Bare | Workload::DaemonSet { .. } | Workload::Job { .. }) => pods,
                _ if pods > 0 => group.spec.count,
                _ => 0,
            };
        }
        let needed = match budget.bound {
            Bound::MinAvailable(share) => share.rounded_up(expected),
            Bound::MaxUnavailable(share) => expected.saturating_sub(share.rounded_up(expected)),
        };
        Self { budget: budget.clone(), healthy, needed }
    }
}

/// The budgets at one moment, each worked out when it is first met.
#[derive(Clone, Default)]
pub struct Allowances {
    known: Vec<Allowance>,
    /// Which of those cover each version of a group.
    covering: BTreeMap<(GroupId, u32), Vec<usize>>,
}

impl Allowances {
    fn covering(&mut self, cluster: &Cluster, id: AllocId) -> Vec<usize> {
        let alloc = cluster.alloc(id);
        let Some(pod) = alloc.spec.pod.as_ref().filter(|_| cluster.roster().has_budgets()) else { return Vec::new() };
        let find = || {
            let budgets = cluster.roster().budgets(&pod.namespace).filter(|budget| covers(budget, &alloc.spec));
            let number = |budget: &Rc<Budget>| {
                self.known.iter().position(|known| Rc::ptr_eq(&known.budget, budget)).unwrap_or_else(|| {
                    self.known.push(Allowance::new(cluster, budget));
                    self.known.len() - 1
                })
            };
            budgets.map(number).collect()
        };
        self.covering.entry((alloc.group, alloc.version)).or_insert_with(find).clone()
    }

    /// For each pod, whether it would be one too many for a budget if they went in this order.
    pub fn overdrawn(&mut self, cluster: &Cluster, pods: &[AllocId]) -> Vec<bool> {
        let mut drawn: BTreeMap<usize, u32> = BTreeMap::new();
        let mut overdraws = |id: &AllocId| {
            let mut over = false;
            for at in self.covering(cluster, *id) {
                let taken = *drawn.entry(at).and_modify(|taken| *taken += 1).or_insert(1);
                over |= self.known[at].healthy < self.known[at].needed.saturating_add(taken);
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
        let (healthy, needed, sound) = (allowance.healthy, allowance.needed, cluster.alloc(id).healthy);
        if !sound && (allowance.budget.frees_unhealthy || healthy >= needed && needed > 0) {
            return Ok(());
        }
        if healthy > needed {
            allowance.healthy -= u32::from(sound);
            return Ok(());
        }
        let (name, needed) = (&allowance.budget.name, count(needed, "healthy pod"));
        Err(format!("the PodDisruptionBudget {name} needs {needed}, and has {healthy}"))
    }
}
