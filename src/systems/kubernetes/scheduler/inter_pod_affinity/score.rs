//! The InterPodAffinity score. It adds up the weights of the preferred terms that match in a node's domains, in both
//! directions. A placed pod's required affinity to the incoming pod also adds a small weight.

use super::domain_sums::DomainSums;
use super::{Owner, matching_terms, related_groups, related_pods, terms};
use crate::engine::cluster::Cluster;
use crate::engine::pipeline::{Context, CountedAlloc, Counter, NodeInfo, NormalizingScorer, RawRange};
use crate::model::{GroupId, Node};
use crate::record::count;
use crate::systems::kubernetes::manifest::Profile;
use crate::systems::kubernetes::model::{PodTerm, TermKind};
use crate::systems::kubernetes::scheduler::MAX_SCORE;
use crate::systems::kubernetes::scheduler::selection::{PodIdentity, SelectionKey, describe_peers};
use crate::systems::kubernetes::scheduler::topology::domain_name;
use std::collections::BTreeSet;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq)]
pub struct InterPodAffinityScore {
    /// The configuration's `hardPodAffinityWeight`: the weight of a placed pod's required affinity.
    hard_affinity_weight: u32,
    /// The configuration's `ignorePreferredTermsOfExistingPods`: a pod with no preferred terms is not scored.
    needs_own_preference: bool,
}

/// A term that matches between the incoming pod and a placed one.
#[derive(Clone, Copy, PartialEq)]
struct WeightedTerm<'a> {
    term: &'a PodTerm,
    owner: Owner,
    /// This is below zero for an anti-affinity.
    weight: i64,
}

/// What one term adds to a node's raw score, as a line of the explanation.
struct Contribution<'a> {
    term: WeightedTerm<'a>,
    /// The name of the workload that has the term, unless it is the incoming pod's own.
    workload: Option<&'a str>,
    pods: i64,
}

impl InterPodAffinityScore {
    pub fn new(profile: &Profile) -> Self {
        Self {
            hard_affinity_weight: profile.hard_affinity_weight,
            needs_own_preference: profile.needs_own_preference,
        }
    }

    /// Returns `None` for a term that does not go into the score.
    fn weight(self, term: &PodTerm, owner: Owner) -> Option<i64> {
        match term.kind {
            TermKind::Preferred(weight) => Some(weight.into()),
            TermKind::Required if owner == Owner::Placed && self.hard_affinity_weight > 0 => {
                Some(self.hard_affinity_weight.into())
            }
            TermKind::Required | TermKind::Forbidden => None,
        }
    }

    /// Returns the terms by which a placed pod adds to its domains. Two pods of one workload that have a term about
    /// that workload count it twice, once from each side.
    fn weighted_terms<'a>(
        self,
        cluster: &'a Cluster,
        incoming: PodIdentity<'a>,
        placed: PodIdentity<'a>,
    ) -> impl Iterator<Item = WeightedTerm<'a>> {
        matching_terms(cluster, incoming, placed, move |term, owner| self.weight(term, owner).is_some())
            .filter_map(move |(term, owner)| Some(WeightedTerm { term, owner, weight: self.weight(term, owner)? }))
    }

    fn contributions<'a>(self, context: &Context<'a>, node: &Node) -> Vec<Contribution<'a>> {
        let cluster = context.cluster;
        let incoming = PodIdentity::incoming(context);
        let mut contributions: Vec<Contribution> = Vec::new();
        for (_, alloc) in related_pods(cluster, incoming) {
            for weighted in self.weighted_terms(cluster, incoming, PodIdentity::placed(alloc)) {
                let key = &weighted.term.key;
                let domain = key.on(node);
                if domain.is_none() || domain != key.on(&cluster.node(alloc.node).node) {
                    continue;
                }
                let workload = (weighted.owner == Owner::Placed).then_some(alloc.spec.name.as_str());
                let known = contributions
                    .iter_mut()
                    .find(|known| known.term == weighted && known.workload == workload);
                match known {
                    Some(known) => known.pods += 1,
                    None => contributions.push(Contribution { term: weighted, workload, pods: 1 }),
                }
            }
        }
        contributions
    }
}

impl Counter for InterPodAffinityScore {
    type Counts = DomainSums;
    type Key = SelectionKey;

    fn key(&self, context: &Context) -> SelectionKey {
        SelectionKey::of(context)
    }

    fn empty(&self, _: &Context) -> DomainSums {
        DomainSums::default()
    }

    fn groups(&self, context: &Context, _: &DomainSums) -> BTreeSet<GroupId> {
        related_groups(context.cluster, PodIdentity::incoming(context))
    }

    fn add(&self, context: &Context, sums: &mut DomainSums, alloc: CountedAlloc, change: i64) {
        let incoming = PodIdentity::incoming(context);
        for weighted in self.weighted_terms(context.cluster, incoming, PodIdentity::counted(alloc)) {
            sums.add(context.cluster, &weighted.term.key, alloc.node, weighted.weight, change);
        }
    }
}

impl NormalizingScorer for InterPodAffinityScore {
    type State = Rc<DomainSums>;

    fn prepare(&self, context: &Context) -> Option<Self::State> {
        let incoming = PodIdentity::incoming(context);
        let has_own_preference = terms(incoming)
            .iter()
            .any(|term| matches!(term.kind, TermKind::Preferred(_)));
        if incoming.pod.is_none() || (self.needs_own_preference && !has_own_preference) {
            return None;
        }
        let sums = context.counts(self);
        (sums.matches() > 0).then_some(sums)
    }

    fn raw_score(&self, sums: &Self::State, _: &Context, node: NodeInfo) -> Option<i64> {
        Some(sums.total(node.id))
    }

    fn normalize(&self, _: &Self::State, raw: Option<i64>, range: RawRange) -> f64 {
        score(raw.unwrap_or(0), range) as f64
    }

    fn explain(&self, _: &Self::State, context: &Context, node: NodeInfo, raw: Option<i64>, range: RawRange) -> String {
        let contributions = self.contributions(context, node.spec());
        let mut lines: Vec<String> = contributions.iter().map(|each| each.describe(node.spec())).collect();
        lines.push(describe_score(raw.unwrap_or(0), range));
        lines.join("\n")
    }
}

/// The real plugin divides in floating point and then truncates, so 29 in a range of 100 scores 28.
fn score(raw: i64, range: RawRange) -> i64 {
    if range.highest == range.lowest {
        return 0;
    }
    let share = (raw - range.lowest) as f64 / (range.highest - range.lowest) as f64;
    (MAX_SCORE as f64 * share) as i64
}

fn describe_score(raw: i64, range: RawRange) -> String {
    let score = score(raw, range);
    let raw = signed(raw);
    if range.lowest == range.highest {
        return format!("raw = {raw}, as on every node being scored, so all get 0");
    }
    let lowest = signed(range.lowest);
    let highest = signed(range.highest);
    let minus_lowest = if range.lowest < 0 {
        format!("+ {}", -range.lowest)
    } else {
        format!("− {lowest}")
    };
    format!(
        "raw = {raw}; the nodes range from {lowest} to {highest}\n\
         ⌊100 × ({raw} {minus_lowest}) / ({highest} {minus_lowest})⌋ = {score}"
    )
}

impl Contribution<'_> {
    fn describe(&self, node: &Node) -> String {
        let WeightedTerm { term, weight, .. } = self.term;
        let verb = if weight > 0 { "seek" } else { "avoid" };
        let which_pods = match self.workload {
            None => format!("{}, which this pod {verb}s", describe_peers(&term.peers)),
            Some(workload) => format!("of {workload}, whose pods {verb} this one"),
        };
        format!(
            "{} has {} {which_pods}: {} × {} = {}",
            domain_name(&term.key, node),
            count(self.pods, "pod"),
            self.pods,
            signed(weight),
            signed(self.pods * weight)
        )
    }
}

/// Formats a whole number with a true minus sign.
fn signed(number: i64) -> String {
    number.to_string().replace('-', "−")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;
    use crate::systems::kubernetes::scheduler::testing::{WithPods, nodes_in_zones, zone_term};
    use TermKind::{Preferred, Required};

    /// Returns three nodes in three zones, and a pod with these terms.
    fn pod_with(terms: &[(TermKind, &str)]) -> Fixture {
        let terms = terms.iter().map(|(kind, app)| zone_term(*kind, app)).collect();
        nodes_in_zones(&["a", "b", "c"]).pod(|pod| pod.terms = terms)
    }

    #[test]
    fn the_scores() {
        let cases = [
            (
                "each matching pod adds the weight",
                pod_with(&[(Preferred(10), "db")]).pods("db", &[0, 0, 1], |_| {}),
                [100.0, 50.0, 0.0].map(Some),
            ),
            (
                "an anti-affinity takes it away",
                pod_with(&[(Preferred(-10), "db")]).pods("db", &[0, 0, 1], |_| {}),
                [0.0, 50.0, 100.0].map(Some),
            ),
            (
                "29 in a range of 100 scores 28",
                pod_with(&[(Preferred(100), "db"), (Preferred(29), "cache")])
                    .pods("db", &[0], |_| {})
                    .pods("cache", &[1], |_| {}),
                [100.0, 28.0, 0.0].map(Some),
            ),
            (
                "a placed pod's preference counts in full, and its required affinity as 1",
                pod_with(&[])
                    .pods("db", &[0], |pod| pod.terms.push(zone_term(Preferred(4), "web")))
                    .pods("cache", &[1], |pod| pod.terms.push(zone_term(Required, "web"))),
                [100.0, 25.0, 0.0].map(Some),
            ),
            (
                "a term about the pod's own workload counts from both sides",
                pod_with(&[(Preferred(10), "web"), (Preferred(10), "db")])
                    .running(&[0])
                    .pods("db", &[1], |_| {}),
                [100.0, 50.0, 0.0].map(Some),
            ),
            (
                "equal nodes all get 0",
                pod_with(&[(Preferred(10), "db")]).pods("db", &[0, 1, 2], |_| {}),
                [Some(0.0); 3],
            ),
            (
                "the pod's own required affinity is not scored",
                pod_with(&[(Required, "db")]).pods("db", &[0], |_| {}),
                [None; 3],
            ),
        ];
        for (rule, fixture, expected) in cases {
            assert_eq!(fixture.scores(InterPodAffinityScore::new(&Profile::default())), expected, "{rule}");
        }
    }

    #[test]
    fn the_configuration_can_skip_a_pod_with_no_preference_of_its_own() {
        let fixture = pod_with(&[]).pods("db", &[0], |pod| pod.terms.push(zone_term(Preferred(4), "web")));
        let scorer = InterPodAffinityScore { hard_affinity_weight: 1, needs_own_preference: true };
        assert_eq!(fixture.scores(scorer), [None; 3]);
    }
}
