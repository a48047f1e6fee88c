//! InterPodAffinity: draws a pod to the domains where certain other pods run, or keeps it away from them.
//!
//! Terms work in both directions. The incoming pod's terms are matched against the placed pods, and their terms are
//! matched against it. Both the filter and the score add up those matches for each domain.

mod domain_sums;
mod filter;
mod score;

pub use filter::InterPodAffinity;
pub use score::InterPodAffinityScore;

use super::selection::PodIdentity;
use crate::engine::cluster::{Alloc, Cluster};
use crate::model::{AllocId, GroupId};
use crate::systems::kubernetes::model::PodTerm;
use std::collections::BTreeSet;

/// Which of two pods has a term about the other.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Incoming,
    Placed,
}

fn terms<'a>(owner: PodIdentity<'a>) -> &'a [PodTerm] {
    owner.pod.map_or(&[], |pod| &pod.terms)
}

/// Returns the terms of either pod that pass `is_relevant` and select the other pod. The incoming pod's come first.
fn matching_terms<'a>(
    cluster: &'a Cluster,
    incoming: PodIdentity<'a>,
    placed: PodIdentity<'a>,
    is_relevant: impl Fn(&PodTerm, Owner) -> bool + 'a,
) -> impl Iterator<Item = (&'a PodTerm, Owner)> {
    let of_incoming = terms(incoming).iter().map(|term| (term, Owner::Incoming));
    let of_placed = terms(placed).iter().map(|term| (term, Owner::Placed));
    of_incoming.chain(of_placed).filter(move |(term, owner)| {
        is_relevant(term, *owner)
            && match owner {
                Owner::Incoming => incoming.selects(cluster, &term.peers, placed),
                Owner::Placed => placed.selects(cluster, &term.peers, incoming),
            }
    })
}

/// Returns the groups that the incoming pod may have a term about, or that may have a term about it.
fn related_groups(cluster: &Cluster, incoming: PodIdentity) -> BTreeSet<GroupId> {
    let Some(pod) = incoming.pod else { return BTreeSet::new() };
    let mut groups = cluster.pod_index().groups_with_terms_about(&pod.labels);
    for term in &pod.terms {
        groups.extend(incoming.candidate_groups(cluster, &term.peers));
    }
    groups
}

/// Returns the running pods of the related groups. Only explanations need to visit them one by one.
fn related_pods<'a>(
    cluster: &'a Cluster,
    incoming: PodIdentity,
) -> impl Iterator<Item = (AllocId, &'a Alloc)> + use<'a> {
    related_groups(cluster, incoming)
        .into_iter()
        .flat_map(|group| cluster.group(group).present())
        .map(|id| (id, cluster.alloc(id)))
}
