//! The InterPodAffinity filter. It checks the incoming pod's required affinity and anti-affinity, and the required
//! anti-affinity of the placed pods. Their required affinity only goes into the score.

use super::domain_sums::DomainSums;
use super::{Owner, matching_terms, related_groups, related_pods, terms};
use crate::engine::cluster::Cluster;
use crate::engine::pipeline::{ClusterFilter, Context, CountedAlloc, Counter, FilterKind, NodeInfo, Objection};
use crate::model::{AllocId, GroupId, Node, Operand};
use crate::systems::kubernetes::model::{PodTerm, TermKind};
use crate::systems::kubernetes::scheduler::is_bound;
use crate::systems::kubernetes::scheduler::message::UNMET_ANTI_AFFINITY;
use crate::systems::kubernetes::scheduler::selection::{PodIdentity, SelectionKey, describe_peers};
use crate::systems::kubernetes::scheduler::topology::{domain_name, is_hostname, label_name};
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

#[derive(Clone, PartialEq)]
pub struct InterPodAffinity;

/// How many terms match in each domain.
#[derive(Clone, Default)]
pub struct Matches {
    affinity: DomainSums,
    anti_affinity: DomainSums,
}

pub struct State {
    matches: Rc<Matches>,
    /// Only an explanation names the pods in the way, so they are listed when the first one asks.
    conflicts: OnceCell<Conflicts>,
}

/// The conflict in each domain that has one, by topology key and then by the key's value.
type Conflicts = BTreeMap<Operand, BTreeMap<String, Conflict>>;

/// The pods that keep the incoming pod out of one domain.
struct Conflict {
    pods: Vec<AllocId>,
    /// A phrase about the term that the first of them conflicts by.
    reason: String,
    /// Whether any of the terms is the incoming pod's own.
    is_by_incoming_term: bool,
}

impl Counter for InterPodAffinity {
    type Counts = Matches;
    type Key = SelectionKey;

    fn key(&self, context: &Context) -> SelectionKey {
        SelectionKey::of(context)
    }

    fn empty(&self, _: &Context) -> Matches {
        Matches::default()
    }

    fn groups(&self, context: &Context, _: &Matches) -> BTreeSet<GroupId> {
        related_groups(context.cluster, PodIdentity::incoming(context))
    }

    fn add(&self, context: &Context, matches: &mut Matches, alloc: CountedAlloc, change: i64) {
        let cluster = context.cluster;
        let incoming = PodIdentity::incoming(context);
        let placed = PodIdentity::counted(alloc);
        for term in affinity_terms_met(cluster, incoming, placed) {
            matches.affinity.add(cluster, &term.key, alloc.node, 1, change);
        }
        for (term, _) in anti_affinity_terms(cluster, incoming, placed) {
            matches.anti_affinity.add(cluster, &term.key, alloc.node, 1, change);
        }
    }
}

impl ClusterFilter for InterPodAffinity {
    type State = State;

    fn kind(&self) -> FilterKind {
        FilterKind::Room
    }

    fn prepare(&self, context: &Context) -> Option<State> {
        let incoming = PodIdentity::incoming(context);
        if incoming.pod.is_none() || is_bound(&context.shape) {
            return None;
        }
        let matches = context.counts(self);
        let applies = matches.anti_affinity.matches() > 0 || required_terms(incoming).next().is_some();
        applies.then(|| State { matches, conflicts: OnceCell::new() })
    }

    fn passes(&self, state: &State, context: &Context, node: NodeInfo) -> bool {
        let incoming = PodIdentity::incoming(context);
        state.matches.unmet_affinity_term(context.cluster, incoming, node).is_none()
            && !state.matches.has_conflict(context.cluster, incoming, node)
    }

    fn explain(&self, state: &State, context: &Context, node: NodeInfo) -> Objection {
        let incoming = PodIdentity::incoming(context);
        if let Some(term) = state.matches.unmet_affinity_term(context.cluster, incoming, node) {
            return describe_unmet_term(term, incoming, node.spec()).into();
        }
        let conflicts = state.conflicts.get_or_init(|| find_conflicts(context.cluster, incoming));
        for (key, by_value) in conflicts {
            if let Some(conflict) = key.on(node.spec()).and_then(|value| by_value.get(value)) {
                let names = context.cluster.alloc_names(&conflict.pods);
                let reason = format!("{} has {names}, and {}", domain_or_it(key, node.spec()), conflict.reason);
                return Objection { reason, blockers: conflict.pods.clone() };
            }
        }
        Objection::default()
    }

    /// The real plugin checks the three kinds of term in this order, and reports the first that fails.
    fn reported_as(&self, state: &State, context: &Context, node: NodeInfo) -> Vec<String> {
        let incoming = PodIdentity::incoming(context);
        if state.matches.unmet_affinity_term(context.cluster, incoming, node).is_some() {
            return vec!["node(s) didn't match pod affinity rules".into()];
        }
        let conflicts = state.conflicts.get_or_init(|| find_conflicts(context.cluster, incoming));
        let mut here = conflicts
            .iter()
            .filter_map(|(key, by_value)| by_value.get(key.on(node.spec())?));
        if here.any(|conflict| conflict.is_by_incoming_term) {
            vec![UNMET_ANTI_AFFINITY.into()]
        } else {
            vec!["node(s) didn't satisfy existing pods anti-affinity rules".into()]
        }
    }
}

impl Matches {
    /// Returns the first required affinity term that keeps the pod off the node, once the node's victims have gone.
    fn unmet_affinity_term<'a>(
        &self,
        cluster: &Cluster,
        incoming: PodIdentity<'a>,
        node: NodeInfo,
    ) -> Option<&'a PodTerm> {
        if let Some(term) = required_terms(incoming).find(|term| term.key.on(node.spec()).is_none()) {
            return Some(term);
        }
        let met_by_victims = || {
            node.victims()
                .flat_map(move |victim| affinity_terms_met(cluster, incoming, PodIdentity::placed(victim)))
        };
        let unmet = required_terms(incoming).find(|term| {
            let lost = met_by_victims().filter(|met| met.key == term.key).count();
            self.affinity.for_key(&term.key, node.id) == lost as i64
        })?;
        // Pods that must be near each other could never start if the first of them were not let through.
        let has_no_match_anywhere = self.affinity.matches() == met_by_victims().count() as i64;
        let is_first_of_its_kind =
            has_no_match_anywhere && affinity_terms_met(cluster, incoming, incoming).next().is_some();
        (!is_first_of_its_kind).then_some(unmet)
    }

    /// Returns whether an anti-affinity term keeps the pod off the node, once the node's victims have gone.
    fn has_conflict(&self, cluster: &Cluster, incoming: PodIdentity, node: NodeInfo) -> bool {
        let conflicts_of_victims = node
            .victims()
            .flat_map(|victim| anti_affinity_terms(cluster, incoming, PodIdentity::placed(victim)))
            .filter(|(term, _)| term.key.on(node.spec()).is_some())
            .count();
        self.anti_affinity.total(node.id) > conflicts_of_victims as i64
    }
}

fn required_terms<'a>(incoming: PodIdentity<'a>) -> impl Iterator<Item = &'a PodTerm> {
    terms(incoming).iter().filter(|term| term.kind == TermKind::Required)
}

/// Returns the incoming pod's required terms that a placed pod counts for. That is all of them or none, because
/// kube-scheduler counts only a pod that matches every term. Two pods that each match one term do not satisfy both.
fn affinity_terms_met<'a>(
    cluster: &Cluster,
    incoming: PodIdentity<'a>,
    placed: PodIdentity,
) -> impl Iterator<Item = &'a PodTerm> + use<'a> {
    let matches_all = required_terms(incoming).all(|term| incoming.selects(cluster, &term.peers, placed));
    required_terms(incoming).filter(move |_| matches_all)
}

/// Returns the required anti-affinity terms, of either pod, that keep the two apart.
fn anti_affinity_terms<'a>(
    cluster: &'a Cluster,
    incoming: PodIdentity<'a>,
    placed: PodIdentity<'a>,
) -> impl Iterator<Item = (&'a PodTerm, Owner)> {
    matching_terms(cluster, incoming, placed, |term, _| term.kind == TermKind::Forbidden)
}

fn find_conflicts(cluster: &Cluster, incoming: PodIdentity) -> Conflicts {
    let mut conflicts = Conflicts::new();
    for (id, alloc) in related_pods(cluster, incoming) {
        let placed = PodIdentity::placed(alloc);
        for (term, owner) in anti_affinity_terms(cluster, incoming, placed) {
            let Some(value) = term.key.on(&cluster.node(alloc.node).node) else { continue };
            let by_value = conflicts.entry(term.key.clone()).or_default();
            let conflict = by_value.entry(value.into()).or_insert_with(|| Conflict {
                pods: Vec::new(),
                reason: describe_conflict(term, owner, placed.is_other_version_of(incoming)),
                is_by_incoming_term: false,
            });
            conflict.is_by_incoming_term |= matches!(owner, Owner::Incoming);
            // One pod may conflict by several terms.
            if conflict.pods.last() != Some(&id) {
                conflict.pods.push(id);
            }
        }
    }
    conflicts
}

fn describe_conflict(term: &PodTerm, owner: Owner, is_other_version: bool) -> String {
    let rule = match owner {
        Owner::Incoming => "this pod must keep away from",
        Owner::Placed => "that must be kept away from",
    };
    let note = if is_other_version { "; any version counts" } else { "" };
    format!("{rule} pods {}{note}", describe_peers(&term.peers))
}

fn describe_unmet_term(term: &PodTerm, incoming: PodIdentity, node: &Node) -> String {
    if term.key.on(node).is_none() {
        return format!("the pod's affinity is by {}, a label that it lacks", label_name(&term.key));
    }
    let note = if required_terms(incoming).count() > 1 {
        " that meets all its terms"
    } else {
        ""
    };
    let peers = describe_peers(&term.peers);
    format!("the pod must be near pods {peers}, and {} has none{note}", domain_or_it(&term.key, node))
}

/// An objection is about one node, so it calls that node "it".
fn domain_or_it(key: &Operand, node: &Node) -> String {
    if is_hostname(key) { "it".into() } else { domain_name(key, node) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::cluster::Change;
    use crate::engine::pipeline::AnyFilter;
    use crate::engine::pipeline::fixture::Fixture;
    use crate::model::NodeId;
    use crate::systems::kubernetes::scheduler::testing::{WithPods, long_lived, nodes_in_zones, zone_term};
    use TermKind::{Forbidden, Required};

    /// Returns two nodes in zone a, one in zone b and one with no zone, and a pod with these terms.
    fn pod_with(terms: &[(TermKind, &str)]) -> Fixture {
        let terms = terms.iter().map(|(kind, app)| zone_term(*kind, app)).collect();
        nodes_in_zones(&["a", "a", "b", ""]).pod(|pod| pod.terms = terms)
    }

    #[test]
    fn which_nodes_pass_for_affinity() {
        let cases = [
            (
                "the pod must be in the zone of a matching pod",
                pod_with(&[(Required, "db")]).pods("db", &[0], |_| {}),
                [true, true, false, false],
            ),
            ("with no matching pod, no node passes", pod_with(&[(Required, "db")]), [false; 4]),
            (
                "a pod in another namespace does not match",
                pod_with(&[(Required, "db")]).pods("db", &[0], |pod| pod.namespace = "other".into()),
                [false; 4],
            ),
            (
                "two pods that each match one term do not satisfy both",
                pod_with(&[(Required, "db"), (Required, "cache")])
                    .pods("db", &[0], |_| {})
                    .pods("cache", &[0], |_| {}),
                [false; 4],
            ),
            (
                "the first pod that matches its own term needs only the label",
                pod_with(&[(Required, "web")]),
                [true, true, true, false],
            ),
            (
                "the second such pod must join the first",
                pod_with(&[(Required, "web")]).running(&[2]),
                [false, false, true, false],
            ),
            (
                "a placed pod's required affinity rejects no node",
                pod_with(&[]).pods("db", &[0], |pod| pod.terms.push(zone_term(Required, "web"))),
                [true; 4],
            ),
        ];
        for (rule, fixture, expected) in cases {
            assert_eq!(fixture.passes(InterPodAffinity), expected, "{rule}");
        }
    }

    #[test]
    fn which_nodes_pass_for_anti_affinity() {
        let cases = [
            (
                "a matching pod closes its zone, and a node with no zone passes",
                pod_with(&[(Forbidden, "db")]).pods("db", &[0], |_| {}),
                [false, false, true, true],
            ),
            (
                "a placed pod's term closes its zone too",
                pod_with(&[]).pods("db", &[2], |pod| pod.terms.push(zone_term(Forbidden, "web"))),
                [true, true, false, true],
            ),
            (
                "an old version of the same workload matches",
                pod_with(&[(Forbidden, "web")]).running_old(&[2]),
                [true, true, false, true],
            ),
            (
                "a pod on a node with no zone closes nothing",
                pod_with(&[(Forbidden, "db")]).pods("db", &[3], |_| {}),
                [true; 4],
            ),
        ];
        for (rule, fixture, expected) in cases {
            assert_eq!(fixture.passes(InterPodAffinity), expected, "{rule}");
        }
    }

    #[test]
    fn the_counts_follow_an_undone_trial_and_a_node_that_leaves() {
        let mut passes = long_lived(AnyFilter::new(InterPodAffinity));
        let mut test = pod_with(&[(Forbidden, "web")]).build();
        assert_eq!(passes(&test), [true; 4]);

        test.cluster.begin_trial();
        test.place(NodeId(0));
        assert_eq!(passes(&test), [false, false, true, true], "the pod closes zone a");
        test.cluster.undo_trial();
        // This pod gets the id that the undone one had.
        test.place(NodeId(2));
        assert_eq!(passes(&test), [true, true, false, true], "only zone b is closed");

        test.cluster.apply(Change::RemoveNode(NodeId(0)));
        assert_eq!(passes(&test), [true, false, true], "the later nodes keep their zones");
    }
}
