//! RemovePodsViolatingInterPodAntiAffinity evicts the pods that share a node or a domain with a pod that their own
//! required anti-affinity forbids.

use super::{Definition, Fields, Plugin, ReadResult, Stage, Surroundings, Turn};
use crate::model::AllocId;
use crate::systems::kubernetes::descheduler::pod::{Likeness, RunningPod};
use crate::systems::kubernetes::descheduler::scope::Scope;
use crate::systems::kubernetes::descheduler::snapshot::{PodsByDomain, Snapshot};
use crate::systems::kubernetes::descheduler::turn::Attempt;
use crate::systems::kubernetes::model::PodTerm;
use crate::systems::kubernetes::scheduler::{domain_name, is_hostname};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

pub const DEFINITION: Definition = Definition {
    name: "RemovePodsViolatingInterPodAntiAffinity",
    stage: Stage::Deschedule,
    help: "Evicts pods that run beside a pod which their required anti-affinity forbids.",
    read,
};

struct AntiAffinity {
    scope: Scope,
}

fn read(args: &mut Fields, _: &Surroundings) -> ReadResult {
    Ok(Rc::new(AntiAffinity { scope: Scope::read(args)? }))
}

impl Plugin for AntiAffinity {
    fn run(&self, turn: &mut Turn) {
        let snapshot = turn.snapshot;
        let mut neighbours = Neighbours { snapshot, scope: &self.scope, gone: BTreeSet::new() };
        let mut terms_by_likeness: BTreeMap<Likeness, Vec<Term>> = BTreeMap::new();
        for &node in &snapshot.nodes {
            let mut pods: Vec<RunningPod> = snapshot.pods_on(node).collect();
            RunningPod::sort_by_rank(&mut pods);
            for pod in pods {
                let terms = terms_by_likeness.entry(pod.likeness(snapshot.cluster));
                let terms = terms.or_insert_with(|| pod.anti_affinity().into_iter().map(Term::new).collect());
                let clash = terms.iter_mut().find_map(|term| neighbours.forbidden_by(pod, term));
                let Some((other, place)) = clash else { continue };
                let other = snapshot.cluster.alloc_names(&[other]);
                let why = || format!("its required anti-affinity forbids it to share {place} with {other}");
                if turn.evict(&self.scope, pod, &why) == Attempt::Evicted {
                    neighbours.gone.insert(pod.id);
                }
            }
        }
        turn.report
            .add_finding_if_idle("No pod runs beside one that its required anti-affinity forbids");
    }
}

/// A term, as pods that are alike have it.
struct Term<'a> {
    term: PodTerm,
    /// The pods that it selects, by their domain. They are found when they are first needed.
    selected: Option<PodsByDomain<'a>>,
}

impl Term<'_> {
    fn new(term: PodTerm) -> Self {
        Self { term, selected: None }
    }
}

/// The pods that count as neighbours: those in the plugin's scope, even if they are protected or an earlier plugin has
/// evicted them.
struct Neighbours<'t, 'a> {
    snapshot: &'t Snapshot<'a>,
    scope: &'t Scope,
    /// The pods that this plugin has evicted.
    gone: BTreeSet<AllocId>,
}

impl<'a> Neighbours<'_, 'a> {
    fn counts(&self, other: RunningPod) -> bool {
        !self.gone.contains(&other.id) && self.scope.exclusion(self.snapshot, other).is_none()
    }

    /// Returns a neighbour that the term forbids, and the name of what the two share.
    fn forbidden_by(&self, pod: RunningPod<'a>, term: &mut Term<'a>) -> Option<(AllocId, String)> {
        let snapshot = self.snapshot;
        let PodTerm { peers, key, .. } = &term.term;
        let node = snapshot.node(pod.alloc.node);
        // Two pods on one node clash even if the node lacks the term's label.
        if is_hostname(key) || key.on(node).is_none() {
            let mut others = snapshot.pods_on(pod.alloc.node).filter(|other| other.id != pod.id);
            let other = others.find(|other| snapshot.selects(pod, peers, *other) && self.counts(*other))?;
            return Some((other.id, node.name.clone()));
        }
        let selected = term
            .selected
            .get_or_insert_with(|| snapshot.by_domain(key, &snapshot.peers_of(pod, peers)));
        let others = selected.get_mut(key.on(node)?)?;
        // Dropping the pods that no longer count keeps a crowded domain from being searched again and again.
        while let Some(position) = others.iter().rposition(|other| other.id != pod.id) {
            if self.counts(others[position]) {
                return Some((others[position].id, domain_name(key, node)));
            }
            others.remove(position);
        }
        None
    }
}
