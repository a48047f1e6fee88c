//! A pod's selectors, affinities, tolerations and spread constraints, checked as the API server checks them.

use super::pod_schema::{self as schema, Expression, NodePolicy, NodeTerm, Operator, Selector, WhenUnsatisfiable};
use crate::model::Operand;
use crate::systems::kubernetes::model::{NODE_NAME, Test, Toleration};
use crate::systems::kubernetes::model::{
    Peers, PodSelector, PodTerm, Requirement, Requirements, SkewRule, TaintEffect, TermKind,
};

/// What is wrong, and the key at which to say so.
pub type Fault = (String, &'static str);
type Checked<T> = Result<T, Fault>;

pub fn fault<T>(message: impl Into<String>, key: &'static str) -> Checked<T> {
    Err((message.into(), key))
}

fn requirement(Expression { key, operator, values }: &Expression) -> Checked<Requirement> {
    let bound = || match &values[..] {
        [value] => value
            .parse()
            .or_else(|_| fault("Gt and Lt compare with a whole number", "matchExpressions")),
        _ => fault("Gt and Lt take one value", "matchExpressions"),
    };
    let test = match (operator, values.is_empty()) {
        _ if key.is_empty() => return fault("an expression needs a `key`", "matchExpressions"),
        (None, _) => return fault("an expression needs an `operator`", "matchExpressions"),
        (Some(Operator::In | Operator::NotIn), true) => return fault("In and NotIn need `values`", "matchExpressions"),
        (Some(Operator::Exists | Operator::DoesNotExist), false) => {
            return fault("Exists and DoesNotExist take no `values`", "matchExpressions");
        }
        (Some(Operator::In), _) => Test::In(values.clone()),
        (Some(Operator::NotIn), _) => Test::NotIn(values.clone()),
        (Some(Operator::Exists), _) => Test::Exists,
        (Some(Operator::DoesNotExist), _) => Test::DoesNotExist,
        (Some(Operator::Gt), _) => Test::Above(bound()?),
        (Some(Operator::Lt), _) => Test::Below(bound()?),
    };
    Ok(Requirement { key: key.clone(), test })
}

pub fn selector(selector: &Selector) -> Checked<Requirements> {
    let mut all = Requirements::of(&selector.match_labels);
    all.0.extend(
        selector
            .match_expressions
            .iter()
            .map(requirement)
            .collect::<Checked<Vec<_>>>()?,
    );
    Ok(all)
}

fn node_term(term: &NodeTerm) -> Checked<Requirements> {
    if term.match_fields.iter().any(|field| field.key != NODE_NAME) {
        return fault("`matchFields` knows only the key metadata.name", "matchFields");
    }
    term.match_expressions
        .iter()
        .chain(&term.match_fields)
        .map(requirement)
        .collect::<Checked<_>>()
        .map(Requirements)
}

fn weight(weight: u32) -> Checked<u32> {
    match weight {
        1..=100 => Ok(weight),
        _ => fault("a preference needs a `weight` from 1 to 100", "preferredDuringSchedulingIgnoredDuringExecution"),
    }
}

pub fn required_nodes(affinity: &schema::NodeAffinity) -> Checked<Vec<Requirements>> {
    match affinity.required.as_ref().map(|required| &required.node_selector_terms[..]) {
        Some([]) => fault("a required node affinity needs at least one of `nodeSelectorTerms`", "nodeAffinity"),
        terms => terms.unwrap_or_default().iter().map(node_term).collect(),
    }
}

pub fn preferred_nodes(affinity: &schema::NodeAffinity) -> Checked<Vec<(u32, Requirements)>> {
    affinity
        .preferred
        .iter()
        .map(|it| Ok((weight(it.weight)?, node_term(&it.preference)?)))
        .collect()
}

fn topology_key(key: &str, within: &'static str) -> Checked<Operand> {
    if key.is_empty() {
        fault("`topologyKey` is missing", within)
    } else {
        Ok(Operand::Meta(key.into()))
    }
}

fn peers(labels: Option<&Selector>, rest: PodSelector) -> Checked<Peers> {
    labels.map_or(Ok(Peers::Nobody), |labels| {
        Ok(Peers::Labelled(PodSelector { labels: selector(labels)?, ..rest }))
    })
}

pub fn pod_terms(affinity: &schema::Affinity) -> Checked<Vec<PodTerm>> {
    let mut terms = Vec::new();
    let kinds = [
        (&affinity.pod_affinity, TermKind::Required, 1, "podAffinity"),
        (&affinity.pod_anti_affinity, TermKind::Forbidden, -1, "podAntiAffinity"),
    ];
    for (affinity, hard, sign, key) in kinds {
        let preferred = affinity
            .preferred
            .iter()
            .map(|it| Ok((&it.pod_affinity_term, TermKind::Preferred(sign * weight(it.weight)? as i32))));
        for each in affinity.required.iter().map(|term| Ok((term, hard))).chain(preferred) {
            let (term, kind) = each?;
            let rest = PodSelector {
                labels: Requirements::default(),
                same: term.match_label_keys.clone(),
                different: term.mismatch_label_keys.clone(),
                namespaces: term.namespaces.clone(),
                namespace_labels: term.namespace_selector.as_ref().map(selector).transpose()?,
            };
            terms.push(PodTerm {
                peers: peers(term.label_selector.as_ref(), rest)?,
                key: topology_key(&term.topology_key, key)?,
                kind,
            });
        }
    }
    Ok(terms)
}

pub fn spreads(constraints: &[schema::SpreadConstraint]) -> Checked<Vec<SkewRule>> {
    const KEY: &str = "topologySpreadConstraints";
    let mut rules: Vec<SkewRule> = Vec::new();
    for each in constraints {
        let Some(hard) = each.when_unsatisfiable.map(|when| when == WhenUnsatisfiable::DoNotSchedule) else {
            return fault("a spread constraint needs `whenUnsatisfiable`: DoNotSchedule or ScheduleAnyway", KEY);
        };
        let key = topology_key(&each.topology_key, KEY)?;
        match each.min_domains {
            _ if each.max_skew == 0 => return fault("a spread constraint needs a `maxSkew` of at least 1", KEY),
            Some(0) => return fault("`minDomains` must be at least 1", "minDomains"),
            Some(_) if !hard => return fault("`minDomains` goes only with DoNotSchedule", "minDomains"),
            _ if rules.iter().any(|rule| (&rule.key, rule.hard) == (&key, hard)) => {
                return fault("two spread constraints have the same `topologyKey` and `whenUnsatisfiable`", KEY);
            }
            _ => {}
        }
        rules.push(SkewRule {
            peers: peers(
                each.label_selector.as_ref(),
                PodSelector { same: each.match_label_keys.clone(), ..PodSelector::default() },
            )?,
            key,
            max_skew: each.max_skew,
            hard,
            min_domains: each.min_domains.unwrap_or(1),
            honours_affinity: each.node_affinity_policy != Some(NodePolicy::Ignore),
            honours_taints: each.node_taints_policy == Some(NodePolicy::Honor),
        });
    }
    Ok(rules)
}

pub fn toleration(toleration: &schema::Toleration) -> Checked<Toleration> {
    let given = |text: &Option<String>| text.clone().filter(|text| !text.is_empty());
    let value = match (given(&toleration.operator).as_deref(), given(&toleration.key)) {
        (Some("Exists"), _) => None,
        (None | Some("Equal"), Some(_)) => Some(toleration.value.clone().unwrap_or_default()),
        (None | Some("Equal"), None) => {
            return fault("a toleration with no `key` needs `operator: Exists`", "tolerations");
        }
        _ => return fault("a toleration's `operator` is Equal or Exists", "tolerations"),
    };
    let effect = given(&toleration.effect).map(|effect| match TaintEffect::parse(&effect) {
        Some(effect) => Ok(effect),
        None => fault("a toleration's `effect` is NoSchedule, PreferNoSchedule or NoExecute", "tolerations"),
    });
    Ok(Toleration { key: given(&toleration.key), value, effect: effect.transpose()? })
}
