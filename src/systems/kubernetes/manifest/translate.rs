//! Restates a pod's rules in the plain fields of its group, so that another system's policy can place it.
//!
//! Not every rule can be restated exactly. Those that are left out or weakened are noted, and a policy that does not
//! read the pod itself warns about them.

use crate::model::{Affinity, Condition, GroupSpec, Limit, Operand, Operator, Port, Scope, Spread};
use crate::systems::kubernetes::model::{NODE_NAME, Peers, Pod, PodRule, PodTerm, Requirement, Requirements};
use crate::systems::kubernetes::model::{TermKind, Test};

/// The weight of the spread that stands for an anti-affinity within one version. It is the highest there is.
const PER_VERSION_SPREAD_WEIGHT: u32 = 100;
/// The weight of the spread that stands for a topology spread constraint, which has no weight of its own.
const CONSTRAINT_SPREAD_WEIGHT: u32 = 50;

/// Fills in the group's plain rules, and returns the kinds of rule that are left out or weakened.
pub fn translate(pod: &Pod, group: &mut GroupSpec) -> Vec<PodRule> {
    let mut translation = Translation { pod, group, lost: Vec::new() };
    translation.add_required_nodes();
    translation.add_preferred_nodes();
    for term in &pod.terms {
        translation.add_pod_term(term);
    }
    translation.add_spread_constraints();
    translation.add_host_ports();

    let mut lost = translation.lost;
    if !pod.extended.is_empty() {
        lost.push(PodRule::ExtendedResources);
    }
    if pod.volumes.is_some() {
        lost.push(PodRule::Volumes);
    }
    if pod.never_preempts {
        lost.push(PodRule::NeverPreempts);
    }
    lost
}

struct Translation<'a> {
    pod: &'a Pod,
    group: &'a mut GroupSpec,
    lost: Vec<PodRule>,
}

impl Translation<'_> {
    fn add_required_nodes(&mut self) {
        let constraints = &mut self.group.constraints;
        if let Some(name) = &self.pod.node_name {
            constraints.push(Condition::equal(Operand::Name, name));
        }
        constraints.extend(conditions_of(&self.pod.node_selector));
        // Constraints must all hold, so they cannot express a choice between terms.
        match &self.pod.required_nodes[..] {
            [] => {}
            [term] if !term.0.is_empty() => constraints.extend(conditions_of(term)),
            _ => self.lost.push(PodRule::NodeTerms),
        }
    }

    fn add_preferred_nodes(&mut self) {
        for (weight, term) in &self.pod.preferred_nodes {
            // An affinity has only one condition.
            if let [condition] = &conditions_of(term)[..] {
                self.group
                    .affinities
                    .push(Affinity { condition: condition.clone(), weight: *weight as i32 });
            } else {
                self.lost.push(PodRule::NodeTerms);
            }
        }
    }

    /// The plain rules count only the group's own allocations, so only an anti-affinity to itself can be restated.
    fn add_pod_term(&mut self, term: &PodTerm) {
        let is_anti_affinity = matches!(term.kind, TermKind::Forbidden | TermKind::Preferred(..0));
        if is_anti_affinity && self.selects_itself(&term.peers) {
            self.add_own_anti_affinity(term);
        }
        if !is_anti_affinity || !self.selects_exactly_itself(&term.peers) {
            self.lost.push(PodRule::PodTerms);
        }
    }

    fn add_own_anti_affinity(&mut self, term: &PodTerm) {
        let is_per_version = matches!(&term.peers, Peers::Labelled(selector) if !selector.same.is_empty());
        if is_per_version {
            // A hard rule would count every version, and so keep a new pod away from an old one.
            self.add_spread(&term.key, PER_VERSION_SPREAD_WEIGHT);
        } else if let TermKind::Preferred(weight) = term.kind {
            self.add_spread(&term.key, weight.unsigned_abs());
        } else if term.key == Operand::Meta("kubernetes.io/hostname".into()) {
            self.group.distinct_hosts = Some(Scope::Group);
        } else {
            self.group
                .limits
                .push(Limit { attribute: term.key.clone(), most: 1, scope: Scope::Group });
        }
    }

    fn add_spread_constraints(&mut self) {
        for rule in &self.pod.spreads {
            let selects_itself = self.selects_itself(&rule.peers);
            let is_spread_already = self.group.spreads.iter().any(|spread| spread.attribute == rule.key);
            if selects_itself && !is_spread_already {
                self.add_spread(&rule.key, CONSTRAINT_SPREAD_WEIGHT);
            }
            // A spread is only a preference.
            if rule.hard || !selects_itself {
                self.lost.push(PodRule::MaxSkew);
            }
        }
    }

    fn add_spread(&mut self, key: &Operand, weight: u32) {
        self.group
            .spreads
            .push(Spread { attribute: key.clone(), weight, targets: Vec::new() });
    }

    fn add_host_ports(&mut self) {
        let ports = self.pod.host_ports.iter();
        self.group.ports = ports
            .map(|port| Port { number: port.number, network: "default".into() })
            .collect();
        // A plain port has no protocol, so a TCP and a UDP port with one number become the same port.
        self.group.ports.dedup();
    }

    /// Returns whether a rule counts the pods of this workload. It may count others too.
    fn selects_itself(&self, peers: &Peers) -> bool {
        let Peers::Labelled(selector) = peers else { return false };
        selector.labels.accept(&self.pod.labels) && selector.different.is_empty()
    }

    /// Returns whether a rule counts the pods of this workload in every version, and no others.
    fn selects_exactly_itself(&self, peers: &Peers) -> bool {
        let Peers::Labelled(selector) = peers else { return false };
        let only_own_namespace = selector.namespace_labels.is_none()
            && selector.namespaces.iter().all(|namespace| *namespace == self.pod.namespace);
        let mut owner_requirements = self.pod.owner_selector.iter().flat_map(|requirements| &requirements.0);
        let is_as_narrow_as_owner = owner_requirements.all(|requirement| selector.labels.0.contains(requirement));
        self.selects_itself(peers) && only_own_namespace && is_as_narrow_as_owner && selector.same.is_empty()
    }
}

/// Restates requirements about a node as conditions that must all hold.
fn conditions_of(requirements: &Requirements) -> Vec<Condition> {
    requirements.0.iter().flat_map(conditions_of_one).collect()
}

fn conditions_of_one(requirement: &Requirement) -> Vec<Condition> {
    let left = if requirement.key == NODE_NAME {
        Operand::Name
    } else {
        Operand::Meta(requirement.key.clone())
    };
    let comparisons = match &requirement.test {
        Test::In(values) if values.len() == 1 => vec![(Operator::Equal, values[0].clone())],
        Test::In(values) => vec![(Operator::ContainsAny, values.join(","))],
        Test::NotIn(values) => values.iter().map(|value| (Operator::NotEqual, value.clone())).collect(),
        Test::Exists => vec![(Operator::IsSet, String::new())],
        Test::DoesNotExist => vec![(Operator::IsNotSet, String::new())],
        Test::Above(bound) => vec![(Operator::Greater, bound.to_string())],
        Test::Below(bound) => vec![(Operator::Less, bound.to_string())],
    };
    // Only a regular expression or a version requirement can be refused, and there are none here.
    comparisons
        .into_iter()
        .filter_map(|(operator, right)| Condition::new(left.clone(), operator, Operand::Text(right)).ok())
        .collect()
}
