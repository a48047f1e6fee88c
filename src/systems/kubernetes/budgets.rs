//! PodDisruptionBudgets: works out how many pods each budget lets go.
//!
//! A drain must keep within the budgets. Preemption only prefers to.

use crate::engine::cluster::{AllocStatus, Cluster, Group};
use crate::model::{AllocId, GroupId, GroupSpec};
use crate::record::count;
use crate::systems::kubernetes::model::{Bound, Budget, Share, Workload};
use std::collections::BTreeMap;
use std::rc::Rc;

/// What the budgets allow at one moment. Each budget is worked out when a pod that it covers is first asked about, so
/// make a new value whenever the cluster has changed.
#[derive(Default)]
pub struct Allowances {
    allowances: Vec<Allowance>,
    /// The positions in `allowances` of the budgets that cover each kind of pod.
    covering: BTreeMap<PodKind, Vec<usize>>,
}

/// Pods of one kind have the same labels, so the same budgets cover them.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PodKind {
    group: GroupId,
    version: u32,
    /// This is set only if some selector goes by the number of a pod.
    index: Option<u32>,
}

impl Allowances {
    /// Returns, for each pod, whether it would be one too many for a budget if the pods were evicted in this order.
    pub fn overdrawn(&mut self, cluster: &Cluster, pods: &[AllocId]) -> Vec<bool> {
        let mut evictions_by_budget: BTreeMap<usize, u32> = BTreeMap::new();
        let mut overdrawn = Vec::with_capacity(pods.len());
        for pod in pods {
            let mut breaks_a_budget = false;
            for position in self.budgets_covering(cluster, *pod) {
                let evictions = evictions_by_budget.entry(position).or_default();
                *evictions += 1;
                breaks_a_budget |= *evictions > self.allowances[position].disruptions_allowed();
            }
            overdrawn.push(breaks_a_budget);
        }
        overdrawn
    }

    /// Counts the pod as evicted, or says why the eviction is refused.
    pub fn evict(&mut self, cluster: &Cluster, pod: AllocId) -> Result<(), String> {
        let allowance = match self.budgets_covering(cluster, pod)[..] {
            [] => return Ok(()),
            [position] => &mut self.allowances[position],
            _ => return Err("it is under more than one PodDisruptionBudget, and such a pod is never evicted".into()),
        };
        let is_healthy = cluster.alloc(pod).healthy;
        let is_allowed = allowance.disruptions_allowed() > 0 || (!is_healthy && allowance.lets_unhealthy_pods_go());
        if !is_allowed {
            return Err(allowance.refusal());
        }
        if is_healthy {
            allowance.healthy -= 1;
        }
        Ok(())
    }

    fn budgets_covering(&mut self, cluster: &Cluster, id: AllocId) -> Vec<usize> {
        let alloc = cluster.alloc(id);
        let objects = cluster.kubernetes_objects();
        let Some(pod) = alloc.spec.pod().filter(|_| objects.has_budgets()) else {
            return Vec::new();
        };
        let index = cluster.selects_pods_by_number().then_some(alloc.index);
        let kind = PodKind { group: alloc.group, version: alloc.version, index };
        if let Some(positions) = self.covering.get(&kind) {
            return positions.clone();
        }
        let positions: Vec<usize> = objects
            .budgets(&pod.namespace)
            .filter(|budget| covers(budget, &alloc.spec, alloc.index))
            .map(|budget| self.position_of(cluster, budget))
            .collect();
        self.covering.insert(kind, positions.clone());
        positions
    }

    fn position_of(&mut self, cluster: &Cluster, budget: &Rc<Budget>) -> usize {
        let known = self
            .allowances
            .iter()
            .position(|allowance| Rc::ptr_eq(&allowance.budget, budget));
        known.unwrap_or_else(|| {
            self.allowances.push(Allowance::new(cluster, budget));
            self.allowances.len() - 1
        })
    }
}

/// The state of one budget.
struct Allowance {
    budget: Rc<Budget>,
    /// How many of the pods that it covers are healthy.
    healthy: u32,
    /// How many must stay healthy, or else why that cannot be told. Such a budget allows no disruption.
    needed: Result<u32, String>,
}

impl Allowance {
    fn new(cluster: &Cluster, budget: &Rc<Budget>) -> Self {
        let covered = CoveredPods::count(cluster, budget);
        Self {
            budget: budget.clone(),
            healthy: covered.healthy,
            needed: covered.healthy_needed(budget.bound),
        }
    }

    fn disruptions_allowed(&self) -> u32 {
        self.needed
            .as_ref()
            .map_or(0, |needed| self.healthy.saturating_sub(*needed))
    }

    /// Returns whether a pod that is not healthy may go even though no disruption is allowed. By default it may, as
    /// long as the budget needs some healthy pods and has them.
    fn lets_unhealthy_pods_go(&self) -> bool {
        let is_met = self.needed.as_ref().is_ok_and(|needed| (1..=self.healthy).contains(needed));
        self.budget.frees_unhealthy || is_met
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

/// The pods that a budget covers, as Kubernetes' disruption controller counts them.
#[derive(Default)]
struct CoveredPods<'a> {
    healthy: u32,
    /// The sum of their owners' `replicas`. A pod with no owner adds nothing.
    replicas: u32,
    /// The name of an owner that has no `replicas`, such as a Job.
    unscalable_owner: Option<&'a str>,
}

impl<'a> CoveredPods<'a> {
    fn count(cluster: &'a Cluster, budget: &Budget) -> Self {
        let mut covered = Self::default();
        let Some(selector) = &budget.selector else { return covered };
        for id in cluster.pod_index().groups_matching(selector) {
            let group = cluster.group(id);
            let pods = PodCount::of(cluster, budget, group);
            covered.healthy += pods.healthy;
            let workload = group.spec.pod().map_or(Workload::Bare, |pod| pod.workload);
            if workload.is_scalable() {
                // An evicted pod's replacement is made at once, even if its controller has not had its turn here yet.
                let will_have_pods = group.wanted && covers(budget, &group.spec, 0);
                if pods.all > 0 || will_have_pods {
                    covered.replicas += group.spec.count;
                }
            } else if workload != Workload::Bare && pods.all > 0 {
                covered.unscalable_owner = Some(&cluster.job(group.job).spec.name);
            }
        }
        covered
    }

    /// Returns how many healthy pods a budget with this bound needs, or why that cannot be told.
    fn healthy_needed(&self, bound: Option<Bound>) -> Result<u32, String> {
        match bound {
            None => Err("has neither `minAvailable` nor `maxUnavailable`, and such a budget allows none".into()),
            Some(Bound::MinAvailable(Share::Count(needed))) => Ok(needed),
            Some(Bound::MinAvailable(share)) => Ok(share.rounded_up(self.expected()?)),
            Some(Bound::MaxUnavailable(share)) => {
                let expected = self.expected()?;
                Ok(expected.saturating_sub(share.rounded_up(expected)))
            }
        }
    }

    /// Returns how many pods there should be. Every bound but a plain `minAvailable` is relative to that.
    fn expected(&self) -> Result<u32, String> {
        const ADVICE: &str = "so only a `minAvailable` that is a plain number would work";
        if let Some(owner) = self.unscalable_owner {
            return Err(format!("covers {owner}, whose owner has no `replicas` to count from, {ADVICE}"));
        }
        if self.replicas == 0 {
            return Err(format!("covers only pods that have no owner, {ADVICE}"));
        }
        Ok(self.replicas)
    }
}

/// The pods of one group that a budget covers.
#[derive(Default)]
struct PodCount {
    /// This includes pending pods, and also finished ones, since those stay in the API.
    all: u32,
    healthy: u32,
}

impl PodCount {
    fn of(cluster: &Cluster, budget: &Budget, group: &Group) -> Self {
        let mut pods = Self::default();
        let covers_latest_version = covers(budget, &group.spec, 0);
        if covers_latest_version {
            pods.all += group.pending;
        }
        // The current pods all have the same labels unless their numbers matter, so they need not be visited.
        let mut to_visit: Vec<AllocId> = Vec::new();
        if cluster.selects_pods_by_number() {
            to_visit.extend(group.current.iter().map(|(_, id)| *id));
        } else if covers_latest_version {
            pods.all += group.current.len() as u32;
            pods.healthy += group.current.len() as u32 - group.warming;
        }
        to_visit.extend(group.stale.iter().map(|(_, id)| *id));
        to_visit.extend(&group.stranded);
        to_visit.extend(
            group
                .ended
                .iter()
                .filter(|id| cluster.alloc(**id).status == AllocStatus::Finished),
        );
        for alloc in to_visit.into_iter().map(|id| cluster.alloc(id)) {
            if covers(budget, &alloc.spec, alloc.index) {
                pods.all += 1;
                pods.healthy += u32::from(alloc.healthy && alloc.is_running());
            }
        }
        pods
    }
}

/// Returns whether the budget selects the pod with this spec and index.
fn covers(budget: &Budget, spec: &GroupSpec, index: u32) -> bool {
    let Some((pod, selector)) = spec.pod().zip(budget.selector.as_ref()) else {
        return false;
    };
    pod.namespace == budget.namespace && pod.meets(selector, index)
}

#[cfg(test)]
mod tests {
    use super::*;
    use Bound::{MaxUnavailable, MinAvailable};
    use Share::{Count, Percent};

    #[test]
    fn the_healthy_pods_that_a_budget_needs() {
        let cases = [
            ("a plain minAvailable is taken as it is", Some(MinAvailable(Count(3))), 7, Some(3)),
            ("a plain minAvailable needs no owner", Some(MinAvailable(Count(3))), 0, Some(3)),
            ("a minAvailable of 50% of 7 rounds up", Some(MinAvailable(Percent(50))), 7, Some(4)),
            ("a maxUnavailable is taken from the replicas", Some(MaxUnavailable(Count(2))), 7, Some(5)),
            (
                "a maxUnavailable of 50% of 7 also rounds up, so fewer must stay",
                Some(MaxUnavailable(Percent(50))),
                7,
                Some(3),
            ),
            ("a maxUnavailable above the replicas needs none", Some(MaxUnavailable(Count(9))), 7, Some(0)),
            ("a maxUnavailable cannot work without an owner", Some(MaxUnavailable(Count(1))), 0, None),
            ("a budget with no bound cannot work", None, 7, None),
        ];
        for (rule, bound, replicas, expected) in cases {
            let covered = CoveredPods { replicas, ..CoveredPods::default() };
            assert_eq!(covered.healthy_needed(bound).ok(), expected, "{rule}");
        }
    }

    #[test]
    fn one_owner_without_replicas_spoils_a_relative_bound() {
        let covered = CoveredPods { healthy: 7, replicas: 7, unscalable_owner: Some("backup") };
        assert!(
            covered
                .healthy_needed(Some(MaxUnavailable(Count(1))))
                .unwrap_err()
                .starts_with("covers backup,")
        );
        assert_eq!(covered.healthy_needed(Some(MinAvailable(Count(1)))), Ok(1));
    }
}
