//! Decides which spread constraints apply to a pod: its own, the configuration's defaults, or the built-in pair.

use crate::engine::pipeline::{Context, Shape};
use crate::model::Operand;
use crate::systems::kubernetes::model::{Peers, Pod, PodSelector, Requirements, SkewRule, Workload};
use crate::systems::kubernetes::scheduler::pod;
use crate::systems::kubernetes::scheduler::topology::{HOSTNAME, ZONE};

/// The topology key and `maxSkew` of the soft constraints that kube-scheduler gives to a pod that has none.
const BUILT_IN_PAIR: [(&str, u32); 2] = [(HOSTNAME, 3), (ZONE, 5)];

/// The hard constraints of one pod, or its soft ones.
#[derive(Default)]
pub(super) struct Constraints {
    pub rules: Vec<SkewRule>,
    /// Whether they are the built-in pair, which is more lenient to a node that lacks a key.
    pub built_in: bool,
}

impl Constraints {
    /// `defaults` are the configuration's `defaultConstraints`, which replace the built-in pair.
    pub fn of(context: &Context, hard: bool, defaults: Option<&[SkewRule]>) -> Self {
        let mut rules = own_rules(&context.shape);
        // A single constraint of its own, hard or soft, costs a pod all the default ones.
        if rules.is_empty() {
            match defaults {
                Some(defaults) => rules = configured_rules(context, defaults),
                None if hard => return Self::default(),
                None => return Self { rules: built_in_rules(context), built_in: true },
            }
        }
        rules.retain(|rule| rule.hard == hard);
        Self { rules, built_in: false }
    }
}

fn configured_rules(context: &Context, defaults: &[SkewRule]) -> Vec<SkewRule> {
    let Some(peers) = default_peers(context) else { return Vec::new() };
    defaults
        .iter()
        .map(|rule| SkewRule { peers: peers.clone(), ..rule.clone() })
        .collect()
}

fn built_in_rules(context: &Context) -> Vec<SkewRule> {
    let Some(peers) = default_peers(context) else { return Vec::new() };
    let rules = BUILT_IN_PAIR.map(|(key, max_skew)| SkewRule::soft(peers.clone(), Operand::Meta(key.into()), max_skew));
    rules.into()
}

/// For a job with no manifest, each `spread` counts as a soft constraint with a `maxSkew` of 1.
fn own_rules(shape: &Shape) -> Vec<SkewRule> {
    match pod(shape) {
        Some(pod) => pod.spreads.clone(),
        None => shape
            .spreads
            .iter()
            .map(|spread| SkewRule::soft(Peers::OwnVersion, spread.attribute.clone(), 1))
            .collect(),
    }
}

/// Returns the pods that default constraints count. A pod with no owner and no Service gets no default constraints.
fn default_peers(context: &Context) -> Option<Peers> {
    let Some(pod) = pod(&context.shape) else {
        // A service job stands for a Deployment. The other kinds stand for Jobs and DaemonSets, which get no defaults.
        let kind = context.shape.kind;
        return (!kind.is_batch() && !kind.on_every_node()).then_some(Peers::OwnVersion);
    };
    let labels = owner_and_service_selectors(context, pod);
    if labels.0.is_empty() {
        return None;
    }
    // A Deployment has a ReplicaSet for each version, while one StatefulSet owns all of its versions.
    let mut same = Vec::new();
    if matches!(pod.workload, Workload::Deployment { .. }) {
        same.extend(pod.version_label().map(String::from));
    }
    Some(Peers::Labelled(PodSelector { labels, same, ..PodSelector::default() }))
}

/// Joins the selector of the pod's ReplicaSet or StatefulSet with that of each Service that selects the pod.
fn owner_and_service_selectors(context: &Context, pod: &Pod) -> Requirements {
    let mut joined = pod.owner_selector.clone().unwrap_or_default();
    for selector in context.cluster.kubernetes_objects().service_selectors(&pod.namespace) {
        let selects_pod = selector.iter().all(|(key, value)| {
            pod.label(key, context.request.index)
                .is_some_and(|own_value| own_value == *value)
        });
        if !selects_pod {
            continue;
        }
        for requirement in Requirements::of(selector).0 {
            if !joined.0.contains(&requirement) {
                joined.0.push(requirement);
            }
        }
    }
    joined
}
