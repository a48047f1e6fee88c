//! DefaultPreemption: chooses the victims on each node, and ranks the nodes by how much their victims matter.
//!
//! A PodDisruptionBudget does not stop preemption. It only makes the pods that it protects the last choice.

use super::{is_bound, pod};
use crate::engine::cluster::Cluster;
use crate::engine::pipeline::{Context, EvictionCost, NodeInfo, Preempt, VictimSearch};
use crate::model::{AllocId, JobSpec, Millis, NodeStatus, USUAL_PRIORITY};
use crate::sorting::Sort;
use crate::systems::kubernetes::budgets::Allowances;
use crate::systems::kubernetes::model::Pod;
use std::cmp::Reverse;

/// This is added to each victim's priority before they are summed. Without it, more victims of a negative priority
/// would look like less harm.
const PRIORITY_OFFSET: i64 = 1 << 31;

pub struct DefaultPreemption;

/// A pod that the incoming pod outranks.
struct PossibleVictim {
    id: AllocId,
    /// Whether evicting it, after the more important pods on its node, would break a budget.
    breaks_budget: bool,
}

impl Preempt for DefaultPreemption {
    type State = Allowances;

    fn delay(&self, context: &Context) -> Option<Millis> {
        let never_preempts = pod(&context.shape).is_some_and(|pod| pod.never_preempts);
        // This check saves a second search in the common case, where everything has the same priority.
        let outranks_some_job =
            incoming_priority(context) + i64::from(USUAL_PRIORITY) > context.cluster.lowest_priority();
        (outranks_some_job && !never_preempts && !is_bound(&context.shape)).then_some(Millis(0))
    }

    /// Starts with every pod of lower priority gone, and puts back each one that still lets the incoming pod fit.
    fn victims(
        &self,
        allowances: &mut Allowances,
        context: &Context,
        node: NodeInfo,
        search: &VictimSearch,
    ) -> Option<Vec<AllocId>> {
        // A victim on a failed node would never be gone.
        if node.state.status == NodeStatus::Down {
            return None;
        }
        let mut possible = possible_victims(allowances, context, node);
        let mut victims: Vec<AllocId> = possible.iter().map(|pod| pod.id).collect();
        if victims.is_empty() || !search.fits_without(&victims) {
            return None;
        }
        // The pods that a budget protects are put back first. The sort is stable, so importance decides after that.
        possible.stable_sort_by_key(|pod| !pod.breaks_budget);
        for pod in possible {
            let position = victims.iter().position(|victim| *victim == pod.id)?;
            victims.remove(position);
            if !search.fits_without(&victims) {
                victims.insert(position, pod.id);
            }
        }
        Some(victims)
    }

    fn costs(&self, allowances: &mut Allowances, context: &Context, node: NodeInfo) -> Vec<EvictionCost> {
        let cluster = context.cluster;
        let victims = node.victim_ids();
        let Some(&most_important) = victims.first() else { return Vec::new() };
        let budget_breaches = possible_victims(allowances, context, node)
            .iter()
            .filter(|pod| pod.breaks_budget && victims.contains(&pod.id))
            .count();
        let priority_sum = victims
            .iter()
            .map(|id| placed_priority(cluster, *id) + PRIORITY_OFFSET)
            .sum();
        let started = cluster.alloc(most_important).started;
        let cost = |amount, meaning_of_less| EvictionCost { amount, meaning_of_less };
        vec![
            cost(budget_breaches as i64, "fewer of them break a PodDisruptionBudget"),
            cost(placed_priority(cluster, most_important), "the most important of them has a lower priority"),
            cost(priority_sum, "they are fewer, or their priorities add up to less"),
            cost(victims.len() as i64, "they are fewer"),
            cost(-(started.0 as i64), "the most important of them started later"),
        ]
    }
}

/// Returns the node's pods of lower priority. The most important come first: by priority, and then by earliest start.
fn possible_victims(allowances: &mut Allowances, context: &Context, node: NodeInfo) -> Vec<PossibleVictim> {
    let cluster = context.cluster;
    let incoming_priority = incoming_priority(context);
    let all_pods = node.state.allocs.iter().copied();
    let mut pods: Vec<AllocId> = all_pods
        .filter(|id| placed_priority(cluster, *id) < incoming_priority)
        .collect();
    pods.stable_sort_by_key(|id| (Reverse(placed_priority(cluster, *id)), cluster.alloc(*id).started, *id));
    let breaches = allowances.overdrawn(cluster, &pods);
    pods.into_iter()
        .zip(breaches)
        .map(|(id, breaks_budget)| PossibleVictim { id, breaks_budget })
        .collect()
}

fn incoming_priority(context: &Context) -> i64 {
    priority(pod(&context.shape), context.job())
}

fn placed_priority(cluster: &Cluster, id: AllocId) -> i64 {
    let alloc = cluster.alloc(id);
    priority(alloc.spec.pod(), &cluster.job(alloc.job).spec)
}

/// A job with no manifest is put on the same scale: the usual priority is that of a pod with no PriorityClass.
fn priority(pod: Option<&Pod>, job: &JobSpec) -> i64 {
    match pod {
        Some(pod) => pod.priority.into(),
        None => job.signed_priority() - i64::from(USUAL_PRIORITY),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;
    use crate::systems::kubernetes::manifest::Profile;
    use crate::systems::kubernetes::model::{Bound, Budget, Object, Share};
    use crate::systems::kubernetes::scheduler::NodeResourcesFit;
    use crate::systems::kubernetes::scheduler::testing::{WithPods, label_is};

    /// Returns a node whose slots are all taken by pods with these names and priorities.
    fn full_node(pods: &[(&str, i32)]) -> Fixture {
        let mut fixture = Fixture::new(1).node(0, |node| node.slots = Some(pods.len() as u32));
        for (name, priority) in pods {
            fixture = fixture.pods(name, &[0], |pod| pod.priority = *priority);
        }
        fixture.pod(|pod| pod.priority = 10)
    }

    fn protect(fixture: Fixture, app: &str) -> Fixture {
        let budget = Budget {
            namespace: "default".into(),
            name: app.into(),
            selector: Some(label_is("app", app)),
            bound: Some(Bound::MinAvailable(Share::Count(1))),
            frees_unhealthy: false,
        };
        fixture.object(Object::Budget(budget).into_edit())
    }

    #[test]
    fn the_victims_of_a_pod_of_priority_ten() {
        let never_preempts = |pod: &mut Pod| {
            pod.priority = 10;
            pod.never_preempts = true;
        };
        let cases = [
            (
                "the lowest priority goes, and no more than is needed",
                full_node(&[("low", 1), ("high", 5)]),
                Some("low"),
            ),
            ("of equal priorities, the later pod goes", full_node(&[("early", 1), ("late", 1)]), Some("late")),
            ("a pod of the same priority is safe", full_node(&[("equal", 10)]), None),
            (
                "a budget spares a pod at the cost of a more important one",
                protect(full_node(&[("low", 1), ("high", 5)]), "low"),
                Some("high"),
            ),
            (
                "a budget is broken if there is no other way",
                protect(full_node(&[("low", 1)]), "low"),
                Some("low"),
            ),
            ("a pod whose policy is Never evicts nothing", full_node(&[("low", 1)]).pod(never_preempts), None),
        ];
        for (rule, fixture, victim) in cases {
            let victims = fixture.victims_under(NodeResourcesFit::new(&Profile::default()), DefaultPreemption);
            assert_eq!(victims, victim.map(|name| vec![name.to_owned()]), "{rule}");
        }
    }
}
