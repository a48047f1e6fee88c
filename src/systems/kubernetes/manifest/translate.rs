//! Says a pod's rules again in the terms that every policy reads, and notes those that cannot be said so.

use crate::model::{Affinity, Condition, GroupSpec, Limit, Operand, Operator, Port};
use crate::model::{Scope, Spread};
use crate::systems::kubernetes::model::{NODE_NAME, Peers, Pod, PodRule};
use crate::systems::kubernetes::model::{Requirement, TermKind, Test};

fn conditions(Requirement { key, test }: &Requirement) -> Vec<Condition> {
    let left = if key == NODE_NAME {
        Operand::Name
    } else {
        Operand::Meta(key.clone())
    };
    let pairs = match test {
        Test::In(values) if values.len() == 1 => vec![(Operator::Equal, values[0].clone())],
        Test::In(values) => vec![(Operator::ContainsAny, values.join(","))],
        Test::NotIn(values) => values.iter().map(|value| (Operator::NotEqual, value.clone())).collect(),
        Test::Exists => vec![(Operator::IsSet, String::new())],
        Test::DoesNotExist => vec![(Operator::IsNotSet, String::new())],
        Test::Above(bound) => vec![(Operator::Greater, bound.to_string())],
        Test::Below(bound) => vec![(Operator::Less, bound.to_string())],
    };
    let each = pairs
        .into_iter()
        .map(|(operator, right)| Condition::new(left.clone(), operator, Operand::Text(right)));
    each.flatten().collect()
}

/// Whether the rule counts the pod's own workload, and whether it counts nothing else and in every version.
fn about_itself(pod: &Pod, peers: &Peers) -> (bool, bool) {
    let Peers::Labelled(selector) = peers else { return (false, false) };
    let at_home = selector.namespace_labels.is_none() && selector.namespaces.iter().all(|it| *it == pod.namespace);
    let own = selector.labels.accept(&pod.labels) && selector.different.is_empty();
    let narrow = pod
        .owner_selector
        .iter()
        .flat_map(|it| &it.0)
        .all(|each| selector.labels.0.contains(each));
    (own, own && at_home && narrow && selector.same.is_empty())
}

/// Fills in the group's own rules, and returns the kinds of rule that are left out or weakened.
pub fn translate(pod: &Pod, group: &mut GroupSpec) -> Vec<PodRule> {
    let mut lost = Vec::new();
    let mut lose = |rule, lost_it: bool| lost.extend(lost_it.then_some(rule));
    group
        .constraints
        .extend(pod.node_name.iter().map(|name| Condition::equal(Operand::Name, name)));
    group.constraints.extend(pod.node_selector.0.iter().flat_map(conditions));
    match &pod.required_nodes[..] {
        [term] if !term.0.is_empty() => group.constraints.extend(term.0.iter().flat_map(conditions)),
        terms => lose(PodRule::NodeTerms, !terms.is_empty()),
    }
    for (weight, term) in &pod.preferred_nodes {
        match <[Condition; 1]>::try_from(term.0.iter().flat_map(conditions).collect::<Vec<_>>()) {
            Ok([condition]) => group.affinities.push(Affinity { condition, weight: *weight as i32 }),
            Err(_) => lose(PodRule::NodeTerms, true),
        }
    }
    let spread = |key: &Operand, weight| Spread { attribute: key.clone(), weight, targets: Vec::new() };
    for term in &pod.terms {
        let (own, exactly) = about_itself(pod, &term.peers);
        let by_version = matches!(&term.peers, Peers::Labelled(selector) if !selector.same.is_empty());
        match term.kind {
            TermKind::Forbidden | TermKind::Preferred(..0) if own && by_version => {
                group.spreads.push(spread(&term.key, 100))
            }
            TermKind::Forbidden if own && term.key == Operand::Meta("kubernetes.io/hostname".into()) => {
                group.distinct_hosts = Some(Scope::Group);
            }
            TermKind::Forbidden if own => {
                group
                    .limits
                    .push(Limit { attribute: term.key.clone(), most: 1, scope: Scope::Group })
            }
            TermKind::Preferred(weight @ ..0) if own => group.spreads.push(spread(&term.key, weight.unsigned_abs())),
            _ => {}
        }
        lose(
            PodRule::PodTerms,
            !exactly || matches!(term.kind, TermKind::Required | TermKind::Preferred(0..)),
        );
    }
    for rule in &pod.spreads {
        let (own, _) = about_itself(pod, &rule.peers);
        if own && group.spreads.iter().all(|known| known.attribute != rule.key) {
            group.spreads.push(spread(&rule.key, 50));
        }
        lose(PodRule::MaxSkew, rule.hard || !own);
    }
    group.ports = pod
        .host_ports
        .iter()
        .map(|port| Port { number: port.number, network: "default".into() })
        .collect();
    group.ports.dedup();
    lose(PodRule::ExtendedResources, !pod.extended.is_empty());
    lose(PodRule::NeverPreempts, pod.never_preempts);
    lost
}
