//! What a pod counts for toward a quota, and what the pods of each namespace add up to.

use crate::engine::pipeline::{TalliedAlloc, Tally};
use crate::model::{GroupSpec, Resources};
use crate::systems::kubernetes::model::{Amounts, CPU, DISK, HUGE_PAGES, MEMORY, Qos, Quota, STANDARD_RESOURCES};
use crate::systems::kubernetes::model::{Requests, ScopeTraits};
use std::collections::BTreeMap;

/// The pods that have not ended.
pub(super) const PODS: &str = "pods";
/// All the pods that exist, those that have ended or are terminating included.
pub(super) const POD_OBJECTS: &str = "count/pods";

/// A job with no manifest is in the default namespace.
pub(super) fn namespace_of(spec: &GroupSpec) -> &str {
    spec.pod().map_or("default", |pod| &pod.namespace)
}

/// All that the scopes of a quota can ask about a pod.
#[derive(Clone, PartialEq)]
pub(super) struct Class {
    traits: ScopeTraits,
    is_best_effort: bool,
}

impl Class {
    pub fn is_counted_by(&self, quota: &Quota) -> bool {
        quota.scopes.0.iter().all(|scope| scope.accepts(self.value_of(&scope.key)))
    }

    /// Treats a scope as a label, which a pod has if it is in that scope. Only the PriorityClass has a value.
    fn value_of(&self, scope: &str) -> Option<&str> {
        let is_within = match scope {
            "PriorityClass" => return self.traits.priority_class.as_deref(),
            "Terminating" => self.traits.has_deadline,
            "NotTerminating" => !self.traits.has_deadline,
            "BestEffort" => self.is_best_effort,
            "NotBestEffort" => !self.is_best_effort,
            "CrossNamespacePodAffinity" => self.traits.crosses_namespaces,
            _ => false,
        };
        is_within.then_some("")
    }
}

/// What one pod counts for.
pub(super) struct Charge<'a> {
    pub namespace: &'a str,
    pub class: Class,
    /// The names are those of a quota, in their long form: `requests.cpu`, and not `cpu`.
    amounts: Amounts,
}

impl<'a> Charge<'a> {
    /// Returns the charge of a pod that takes `ask` on its node.
    pub fn of(spec: &'a GroupSpec, ask: Resources) -> Self {
        let containers = spec.containers();
        let mut charge = Self::of_ended_pod(spec);
        let amounts = &mut charge.amounts;
        amounts.insert(PODS.into(), 1);

        let Requests { cpu, memory, disk, .. } = spec.requests(ask);
        let mut requests = containers.extended();
        requests.extend([(CPU.into(), cpu), (MEMORY.into(), memory), (DISK.into(), disk)]);
        for (name, amount) in requests {
            amounts.insert(format!("requests.{name}"), amount);
        }
        let limits = containers.totals().limits;
        for name in STANDARD_RESOURCES {
            // The overhead is added only to a limit that the pod has.
            if let Some(limit) = limits.get(name) {
                let overhead = containers.overhead.get(name).copied().unwrap_or(0);
                amounts.insert(format!("limits.{name}"), limit + overhead);
            }
        }
        charge
    }

    /// Returns the charge of a pod that has ended, or that is terminating past its grace period.
    pub fn of_ended_pod(spec: &'a GroupSpec) -> Self {
        let traits = spec.pod().map(|pod| pod.admission.traits.clone()).unwrap_or_default();
        let mut amounts = Amounts::new();
        amounts.insert(POD_OBJECTS.into(), 1);
        Self {
            namespace: namespace_of(spec),
            class: Class { traits, is_best_effort: spec.qos() == Qos::BestEffort },
            amounts,
        }
    }

    /// Returns what the pod counts for under one of a quota's names.
    pub fn amount(&self, name: &str) -> u64 {
        amount_in(&self.amounts, name)
    }
}

fn amount_in(amounts: &Amounts, name: &str) -> u64 {
    let is_short_for_requests = STANDARD_RESOURCES.contains(&name) || name.starts_with(HUGE_PAGES);
    let amount = if is_short_for_requests {
        amounts.get(&format!("requests.{name}"))
    } else {
        amounts.get(name)
    };
    amount.copied().unwrap_or(0)
}

/// What some pods add up to, by namespace and class. It does not depend on the quotas, so they can change freely.
#[derive(Clone, Default)]
pub(super) struct Usage(BTreeMap<String, Vec<(Class, Amounts)>>);

impl Usage {
    /// Adds this many pods, or takes them out if the number is below zero.
    pub fn add_pods(&mut self, charge: &Charge, pods: i64) {
        let classes = self.0.entry(charge.namespace.into()).or_default();
        let known = classes.iter().position(|(class, _)| *class == charge.class);
        let position = known.unwrap_or_else(|| {
            classes.push((charge.class.clone(), Amounts::new()));
            classes.len() - 1
        });
        for (name, amount) in &charge.amounts {
            let total = classes[position].1.entry(name.clone()).or_default();
            // With arithmetic that wraps, taking pods out always undoes adding them.
            *total = total.wrapping_add(amount.wrapping_mul(pods as u64));
        }
    }

    /// Returns the total of one of a quota's names, over the pods that the quota counts.
    pub fn total(&self, namespace: &str, quota: &Quota, name: &str) -> u64 {
        let classes = self.0.get(namespace).into_iter().flatten();
        let counted = classes.filter(|(class, _)| class.is_counted_by(quota));
        counted
            .map(|(_, amounts)| amount_in(amounts, name))
            .fold(0, u64::saturating_add)
    }
}

impl Tally for Usage {
    fn add(&mut self, pods: TalliedAlloc, change: i64) {
        let charge = if pods.is_terminating {
            Charge::of_ended_pod(pods.spec)
        } else {
            Charge::of(pods.spec, pods.ask)
        };
        self.add_pods(&charge, change);
    }
}
