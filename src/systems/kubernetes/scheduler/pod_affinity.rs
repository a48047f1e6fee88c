//! The InterPodAffinity filter: required affinity and anti-affinity, the pod's own and that of placed pods.

use super::peers::{Member, Watch, describe, running};
use super::topology::{Sums, domain_name, is_hostname, label_name};
use crate::engine::cluster::Cluster;
use crate::engine::pipeline::{Context, Filter, FilterKind, NodeInfo, Objection};
use crate::model::{AllocId, GroupId, Operand};
use crate::systems::kubernetes::model::{PodTerm, TermKind};
use std::collections::{BTreeMap, BTreeSet};

pub fn terms<'a>(member: Member<'a>) -> impl Iterator<Item = &'a PodTerm> {
    member.pod.into_iter().flat_map(|pod| &pod.terms)
}

/// The groups with a pod that this one has a term about, or that has a term about this one.
pub fn concerned(cluster: &Cluster, me: Member) -> BTreeSet<GroupId> {
    let mut groups = me
        .pod
        .map(|pod| cluster.pod_index().groups_with_terms_about(&pod.labels))
        .unwrap_or_default();
    groups.extend(terms(me).flat_map(|term| me.shortlist(cluster, &term.peers)));
    groups
}

fn required<'a>(me: Member<'a>) -> impl Iterator<Item = &'a PodTerm> {
    terms(me).filter(|term| term.kind == TermKind::Required)
}

/// The required terms that a placed pod meets: all of them, or none.
fn attractions<'a>(cluster: &Cluster, me: Member<'a>, other: Member) -> impl Iterator<Item = &'a PodTerm> + use<'a> {
    let meets_all = required(me).all(|term| me.selects(cluster, &term.peers, other));
    required(me).filter(move |_| meets_all)
}

/// The terms that keep the two apart, each with whether it is the incoming pod's own.
fn repulsions<'a>(
    cluster: &'a Cluster,
    me: Member<'a>,
    other: Member<'a>,
) -> impl Iterator<Item = (&'a PodTerm, bool)> {
    [(me, other, true), (other, me, false)]
        .into_iter()
        .flat_map(move |(owner, target, own)| {
            let against =
                move |term: &&PodTerm| term.kind == TermKind::Forbidden && owner.selects(cluster, &term.peers, target);
            terms(owner).filter(against).map(move |term| (term, own))
        })
}

/// The pods that bar a domain, and the words for the first one's term.
type Bar = (Vec<AllocId>, String);

#[derive(Clone, Default)]
pub struct PodAffinity {
    watch: Watch,
    attracting: Sums,
    /// The sum of all that is in `attracting`, and in `repelling`.
    totals: (i64, i64),
    repelling: Sums,
    /// By label and value. It is made only when a reason is asked for.
    bars: Option<BTreeMap<Operand, BTreeMap<String, Bar>>>,
}

impl PodAffinity {
    /// The first required term with no matching pod in the node's domain. The first pod of a flock is excused.
    fn lonely<'a>(&self, context: &Context<'a>, site: NodeInfo) -> Option<&'a PodTerm> {
        let me = Member::incoming(context);
        if let lacked @ Some(_) = required(me).find(|term| term.key.on(site.node()).is_none()) {
            return lacked;
        }
        let gone = |key: Option<&Operand>| {
            let met = site
                .gone()
                .flat_map(|alloc| attractions(context.cluster, me, Member::of(alloc)));
            met.filter(|term| key.is_none_or(|key| *key == term.key)).count() as i64
        };
        let unmet = required(me).find(|term| self.attracting.of(&term.key, site.id) == gone(Some(&term.key)))?;
        let first_of_flock = self.totals.0 == gone(None) && attractions(context.cluster, me, me).next().is_some();
        (!first_of_flock).then_some(unmet)
    }

    fn is_barred(&self, context: &Context, site: NodeInfo) -> bool {
        let gone = site
            .gone()
            .flat_map(|alloc| repulsions(context.cluster, Member::incoming(context), Member::of(alloc)));
        self.repelling.around(site.id) > gone.filter(|(term, _)| term.key.on(site.node()).is_some()).count() as i64
    }

    fn find_bars(context: &Context) -> BTreeMap<Operand, BTreeMap<String, Bar>> {
        let (me, mut bars) = (Member::incoming(context), BTreeMap::<Operand, BTreeMap<String, Bar>>::new());
        for (id, alloc) in running(context.cluster, concerned(context.cluster, me)) {
            for (term, own) in repulsions(context.cluster, me, Member::of(alloc)) {
                let Some(value) = term.key.on(&context.cluster.node(alloc.node).node) else {
                    continue;
                };
                let (pods, _) = bars
                    .entry(term.key.clone())
                    .or_default()
                    .entry(value.into())
                    .or_insert_with(|| {
                        let whose = if own {
                            "this pod must keep away from"
                        } else {
                            "that must be kept away from"
                        };
                        let old = if Member::of(alloc).is_other_version_of(me) {
                            "; any version counts"
                        } else {
                            ""
                        };
                        (Vec::new(), format!("{whose} pods {}{old}", describe(&term.peers)))
                    });
                if pods.last() != Some(&id) {
                    pods.push(id);
                }
            }
        }
        bars
    }
}

impl Filter for PodAffinity {
    fn kind(&self) -> FilterKind {
        FilterKind::Room
    }

    fn prepare(&mut self, context: &Context) -> bool {
        let (cluster, me) = (context.cluster, Member::incoming(context));
        if me.pod.is_none() || super::is_bound(context) {
            return false;
        }
        if self.watch.renew(context) {
            self.attracting.clear();
            self.repelling.clear();
            self.totals = (0, 0);
        }
        self.bars = None;
        for (other, node, by) in self.watch.news(cluster, || concerned(cluster, me)) {
            for term in attractions(cluster, me, other) {
                self.totals.0 += by * i64::from(self.attracting.add(cluster, &term.key, node, by));
            }
            for (term, _) in repulsions(cluster, me, other) {
                self.totals.1 += by * i64::from(self.repelling.add(cluster, &term.key, node, by));
            }
        }
        self.totals.1 > 0 || required(me).next().is_some()
    }

    fn passes(&mut self, context: &Context, site: NodeInfo) -> bool {
        self.lonely(context, site).is_none() && !self.is_barred(context, site)
    }

    fn objection(&mut self, context: &Context, site: NodeInfo) -> Objection {
        let node = site.node();
        let place = |key: &Operand| if is_hostname(key) { "it".into() } else { domain_name(key, node) };
        if let Some(term) = self.lonely(context, site) {
            let all = if required(Member::incoming(context)).count() > 1 {
                " that meets all its terms"
            } else {
                ""
            };
            return match term.key.on(node) {
                None => format!("the pod's affinity is by {}, a label that it lacks", label_name(&term.key)),
                Some(_) => format!(
                    "the pod must be near pods {}, and {} has none{all}",
                    describe(&term.peers),
                    place(&term.key)
                ),
            }
            .into();
        }
        let bars = self.bars.get_or_insert_with(|| Self::find_bars(context));
        let bar = bars
            .iter()
            .find_map(|(key, by_value)| Some((key, by_value.get(key.on(node)?)?)));
        let Some((key, (pods, why))) = bar else { return String::new().into() };
        Objection {
            reason: format!("{} has {}, and {why}", place(key), context.cluster.alloc_names(pods)),
            blockers: pods.clone(),
        }
    }
}
