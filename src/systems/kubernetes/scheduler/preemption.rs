//! DefaultPreemption: whom to evict from each node, and which node's victims matter least.

use super::{is_bound, pod};
use crate::engine::cluster::Cluster;
use crate::engine::pipeline::{Context, EvictionCost, NodeInfo, Preempt};
use crate::model::{AllocId, Millis, USUAL_PRIORITY};
use crate::systems::kubernetes::budgets::Allowances;
use std::cell::RefCell;
use std::cmp::Reverse;

#[derive(Clone, Default)]
pub struct Preemption {
    /// The budgets, for as long as the evaluation goes on and no pod comes or goes.
    budgets: RefCell<((u64, usize), Allowances)>,
}

/// A job of the usual priority is a pod with no class.
fn priority(cluster: &Cluster, id: AllocId) -> i64 {
    let alloc = cluster.alloc(id);
    match alloc.spec.pod() {
        Some(pod) => pod.priority.into(),
        None => cluster.job(alloc.job).spec.signed_priority() - i64::from(USUAL_PRIORITY),
    }
}

fn own_priority(context: &Context) -> i64 {
    pod(context).map_or(context.job().signed_priority() - i64::from(USUAL_PRIORITY), |pod| pod.priority.into())
}

impl Preemption {
    /// The pods of lower priority, most important first, each with whether it would overdraw a budget.
    fn exposed(&self, context: &Context, site: NodeInfo) -> Vec<(AllocId, bool)> {
        let (cluster, own) = (context.cluster, own_priority(context));
        let mut pods: Vec<AllocId> = site
            .state
            .allocs
            .iter()
            .copied()
            .filter(|id| priority(cluster, *id) < own)
            .collect();
        pods.sort_by_key(|id| (Reverse(priority(cluster, *id)), cluster.alloc(*id).started, *id));
        let (mut budgets, moment) =
            (self.budgets.borrow_mut(), (context.plan_so_far.evaluation, cluster.alloc_changes().len()));
        if budgets.0 != moment {
            *budgets = (moment, Allowances::default());
        }
        let overdrawn = budgets.1.overdrawn(cluster, &pods);
        pods.into_iter().zip(overdrawn).collect()
    }
}

impl Preempt for Preemption {
    fn patience(&self, context: &Context) -> Option<Millis> {
        let outranks_any = own_priority(context) + i64::from(USUAL_PRIORITY) > context.cluster.lowest_priority();
        (outranks_any && !is_bound(context) && !pod(context).is_some_and(|pod| pod.never_preempts)).then_some(Millis(0))
    }

    fn victims(
        &self,
        context: &Context,
        site: NodeInfo,
        fits: &mut dyn FnMut(&[AllocId]) -> bool,
    ) -> Option<Vec<AllocId>> {
        let mut exposed = self.exposed(context, site);
        let mut victims: Vec<AllocId> = exposed.iter().map(|(id, _)| *id).collect();
        if victims.is_empty() || !fits(&victims) {
            return None;
        }
        // Each in turn is spared if the pod still fits, and those that a budget protects are asked first.
        exposed.sort_by_key(|(_, overdraws)| !overdraws);
        for (id, _) in exposed {
            let at = victims.iter().position(|victim| *victim == id)?;
            victims.remove(at);
            if !fits(&victims) {
                victims.insert(at, id);
            }
        }
        Some(victims)
    }

    fn tolls(&self, context: &Context, site: NodeInfo) -> Vec<EvictionCost> {
        let (cluster, victims) = (context.cluster, site.without);
        let Some(&top) = victims.first() else { return Vec::new() };
        let breaches = self
            .exposed(context, site)
            .into_iter()
            .filter(|(id, over)| *over && victims.contains(id))
            .count();
        // The offset keeps a negative priority from making more victims look like less harm.
        let sum = victims.iter().map(|id| priority(cluster, *id) + (1 << 31)).sum();
        let toll = |amount, less| EvictionCost { amount, less };
        vec![
            toll(breaches as i64, "fewer of them break a PodDisruptionBudget"),
            toll(priority(cluster, top), "the most important of them has a lower priority"),
            toll(sum, "they are fewer, or their priorities add up to less"),
            toll(victims.len() as i64, "they are fewer"),
            toll(-(cluster.alloc(top).started.0 as i64), "the most important of them started later"),
        ]
    }
}
