//! Reads a pod's selectors, affinities, tolerations and spread constraints, and checks them as the API server does.

use super::fault::{Fault, fault};
use super::pod_schema::{self as schema, Expression, NodePolicy, NodeTerm, Operator, Selector, WhenUnsatisfiable};
use crate::model::{Millis, Operand};
use crate::systems::kubernetes::model::{NODE_NAME, Peers, PodSelector, PodTerm, Requirement, Requirements};
use crate::systems::kubernetes::model::{SkewRule, TaintEffect, TermKind, Test, Toleration};

// The keys at which errors are reported.
const EXPRESSIONS: &str = "matchExpressions";
const SPREADS: &str = "topologySpreadConstraints";
const TOLERATIONS: &str = "tolerations";

/// Reads a label selector: first its `matchLabels`, and then its `matchExpressions`.
pub fn read_selector(selector: &Selector) -> Result<Requirements, Fault> {
    let mut requirements = Requirements::of(&selector.match_labels);
    for expression in &selector.match_expressions {
        requirements.0.push(read_expression(expression)?);
    }
    Ok(requirements)
}

fn read_expression(expression: &Expression) -> Result<Requirement, Fault> {
    if expression.key.is_empty() {
        return fault("an expression needs a `key`", EXPRESSIONS);
    }
    let Some(operator) = expression.operator else {
        return fault("an expression needs an `operator`", EXPRESSIONS);
    };
    let values = &expression.values;
    let test = match operator {
        Operator::In | Operator::NotIn if values.is_empty() => return fault("In and NotIn need `values`", EXPRESSIONS),
        Operator::Exists | Operator::DoesNotExist if !values.is_empty() => {
            return fault("Exists and DoesNotExist take no `values`", EXPRESSIONS);
        }
        Operator::In => Test::In(values.clone()),
        Operator::NotIn => Test::NotIn(values.clone()),
        Operator::Exists => Test::Exists,
        Operator::DoesNotExist => Test::DoesNotExist,
        Operator::Gt => Test::Above(read_bound(values)?),
        Operator::Lt => Test::Below(read_bound(values)?),
    };
    Ok(Requirement { key: expression.key.clone(), test })
}

fn read_bound(values: &[String]) -> Result<i64, Fault> {
    let [value] = values else {
        return fault("Gt and Lt take one value", EXPRESSIONS);
    };
    value
        .parse()
        .or_else(|_| fault("Gt and Lt compare with a whole number", EXPRESSIONS))
}

/// Reads the terms of a required node affinity. There are none if it has no such affinity.
pub fn read_required_nodes(affinity: &schema::NodeAffinity) -> Result<Vec<Requirements>, Fault> {
    let Some(required) = &affinity.required else { return Ok(Vec::new()) };
    if required.node_selector_terms.is_empty() {
        return fault("a required node affinity needs at least one of `nodeSelectorTerms`", "nodeAffinity");
    }
    required.node_selector_terms.iter().map(read_node_term).collect()
}

/// Reads the terms of a preferred node affinity, each after its weight.
pub fn read_preferred_nodes(affinity: &schema::NodeAffinity) -> Result<Vec<(u32, Requirements)>, Fault> {
    let mut terms = Vec::new();
    for preferred in &affinity.preferred {
        terms.push((check_weight(preferred.weight)?, read_node_term(&preferred.preference)?));
    }
    Ok(terms)
}

fn read_node_term(term: &NodeTerm) -> Result<Requirements, Fault> {
    if term.match_fields.iter().any(|field| field.key != NODE_NAME) {
        return fault("`matchFields` knows only the key metadata.name", "matchFields");
    }
    let expressions = term.match_expressions.iter().chain(&term.match_fields);
    let requirements = expressions.map(read_expression).collect::<Result<_, _>>()?;
    Ok(Requirements(requirements))
}

fn check_weight(weight: u32) -> Result<u32, Fault> {
    if !(1..=100).contains(&weight) {
        return fault("a preference needs a `weight` from 1 to 100", "preferredDuringSchedulingIgnoredDuringExecution");
    }
    Ok(weight)
}

/// Reads the pod affinity and then the anti-affinity. In each, the required terms come first.
pub fn read_pod_terms(affinity: &schema::Affinity) -> Result<Vec<PodTerm>, Fault> {
    let mut terms = Vec::new();
    for term in &affinity.pod_affinity.required {
        terms.push(read_pod_term(term, TermKind::Required, "podAffinity")?);
    }
    for preferred in &affinity.pod_affinity.preferred {
        let weight = check_weight(preferred.weight)? as i32;
        terms.push(read_pod_term(&preferred.pod_affinity_term, TermKind::Preferred(weight), "podAffinity")?);
    }
    for term in &affinity.pod_anti_affinity.required {
        terms.push(read_pod_term(term, TermKind::Forbidden, "podAntiAffinity")?);
    }
    for preferred in &affinity.pod_anti_affinity.preferred {
        let weight = check_weight(preferred.weight)? as i32;
        terms.push(read_pod_term(&preferred.pod_affinity_term, TermKind::Preferred(-weight), "podAntiAffinity")?);
    }
    Ok(terms)
}

/// `section` is the key that holds the term, at which a missing `topologyKey` is reported.
fn read_pod_term(term: &schema::PodTerm, kind: TermKind, section: &'static str) -> Result<PodTerm, Fault> {
    let without_labels = PodSelector {
        labels: Requirements::default(),
        same: term.match_label_keys.clone(),
        different: term.mismatch_label_keys.clone(),
        namespaces: term.namespaces.clone(),
        namespace_labels: term.namespace_selector.as_ref().map(read_selector).transpose()?,
    };
    Ok(PodTerm {
        peers: read_peers(term.label_selector.as_ref(), without_labels)?,
        key: read_topology_key(&term.topology_key, section)?,
        kind,
    })
}

/// Completes a pod selector with its `labelSelector`. A rule that has none matches no pod.
fn read_peers(labels: Option<&Selector>, without_labels: PodSelector) -> Result<Peers, Fault> {
    let Some(labels) = labels else { return Ok(Peers::Nobody) };
    Ok(Peers::Labelled(PodSelector { labels: read_selector(labels)?, ..without_labels }))
}

fn read_topology_key(key: &str, section: &'static str) -> Result<Operand, Fault> {
    if key.is_empty() {
        return fault("`topologyKey` is missing", section);
    }
    Ok(Operand::Meta(key.into()))
}

/// Reads a list of topology spread constraints.
pub fn read_spreads(constraints: &[schema::SpreadConstraint]) -> Result<Vec<SkewRule>, Fault> {
    let mut rules = Vec::new();
    for constraint in constraints {
        rules.push(read_spread(constraint, &rules)?);
    }
    Ok(rules)
}

fn read_spread(constraint: &schema::SpreadConstraint, earlier: &[SkewRule]) -> Result<SkewRule, Fault> {
    let Some(when_unsatisfiable) = constraint.when_unsatisfiable else {
        return fault("a spread constraint needs `whenUnsatisfiable`: DoNotSchedule or ScheduleAnyway", SPREADS);
    };
    let hard = when_unsatisfiable == WhenUnsatisfiable::DoNotSchedule;
    let key = read_topology_key(&constraint.topology_key, SPREADS)?;
    if constraint.max_skew == 0 {
        return fault("a spread constraint needs a `maxSkew` of at least 1", SPREADS);
    }
    if constraint.min_domains == Some(0) {
        return fault("`minDomains` must be at least 1", "minDomains");
    }
    if constraint.min_domains.is_some() && !hard {
        return fault("`minDomains` goes only with DoNotSchedule", "minDomains");
    }
    if earlier.iter().any(|rule| rule.key == key && rule.hard == hard) {
        return fault("two spread constraints have the same `topologyKey` and `whenUnsatisfiable`", SPREADS);
    }
    let without_labels = PodSelector { same: constraint.match_label_keys.clone(), ..PodSelector::default() };
    Ok(SkewRule {
        peers: read_peers(constraint.label_selector.as_ref(), without_labels)?,
        key,
        max_skew: constraint.max_skew,
        hard,
        min_domains: constraint.min_domains.unwrap_or(1),
        // The two policies have opposite defaults.
        honours_affinity: constraint.node_affinity_policy != Some(NodePolicy::Ignore),
        honours_taints: constraint.node_taints_policy == Some(NodePolicy::Honor),
    })
}

/// Reads a list of tolerations.
pub fn read_tolerations(tolerations: &[schema::Toleration]) -> Result<Vec<Toleration>, Fault> {
    tolerations.iter().map(read_toleration).collect()
}

fn read_toleration(toleration: &schema::Toleration) -> Result<Toleration, Fault> {
    let key = non_empty(&toleration.key);
    let value = match non_empty(&toleration.operator).unwrap_or("Equal") {
        "Exists" => None,
        "Equal" if key.is_none() => return fault("a toleration with no `key` needs `operator: Exists`", TOLERATIONS),
        "Equal" => Some(toleration.value.clone().unwrap_or_default()),
        _ => return fault("a toleration's `operator` is Equal or Exists", TOLERATIONS),
    };
    let written_effect = non_empty(&toleration.effect);
    let effect = written_effect.and_then(TaintEffect::parse);
    if written_effect.is_some() && effect.is_none() {
        return fault("a toleration's `effect` is NoSchedule, PreferNoSchedule or NoExecute", TOLERATIONS);
    }
    // A negative time counts as none.
    let limit = toleration
        .toleration_seconds
        .map(|seconds| Millis::seconds(seconds.max(0) as u64));
    Ok(Toleration { key: key.map(String::from), value, effect, limit })
}

/// The API treats an empty string as a field that is left out.
fn non_empty(text: &Option<String>) -> Option<&str> {
    text.as_deref().filter(|text| !text.is_empty())
}
