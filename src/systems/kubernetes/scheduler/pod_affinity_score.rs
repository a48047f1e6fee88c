//! The InterPodAffinity score: preferred terms in both directions, and the required affinity of placed pods.

use super::peers::{Member, Watch, describe, running};
use super::pod_affinity::{concerned, terms};
use super::topology::{Sums, domain_name};
use super::{TOP, signed};
use crate::engine::cluster::Cluster;
use crate::engine::pipeline::{Context, NodeInfo, Scorer};
use crate::model::NodeId;
use crate::record::count;
use crate::systems::kubernetes::manifest::Profile;
use crate::systems::kubernetes::model::{PodTerm, TermKind};
use std::rc::Rc;

#[derive(Clone)]
pub struct PodAffinityScore {
    profile: Rc<Profile>,
    watch: Watch,
    sums: Sums,
    /// How many terms match a pod that is in a domain.
    matches: i64,
    /// The lowest and highest raw score.
    range: (i64, i64),
}

/// A term, its weight, and whose it is if not the incoming pod's.
type Cause<'a> = (&'a PodTerm, i64, Option<&'a str>);

/// What a placed pod adds to its domains: each term, its weight, and whether it is the incoming pod's own.
fn pulls<'a>(
    profile: &Profile,
    cluster: &'a Cluster,
    me: Member<'a>,
    other: Member<'a>,
) -> impl Iterator<Item = (&'a PodTerm, i64, bool)> + use<'a> {
    let hard = profile.hard_affinity_weight;
    [(me, other, true), (other, me, false)]
        .into_iter()
        .flat_map(move |(owner, target, own)| {
            terms(owner).filter_map(move |term| {
                let weight = match term.kind {
                    TermKind::Preferred(weight) => i64::from(weight),
                    TermKind::Required if !own && hard > 0 => i64::from(hard),
                    _ => return None,
                };
                owner.selects(cluster, &term.peers, target).then_some((term, weight, own))
            })
        })
}

impl PodAffinityScore {
    pub fn new(profile: Rc<Profile>) -> Self {
        Self {
            profile,
            watch: Watch::default(),
            sums: Sums::default(),
            matches: 0,
            range: (0, 0),
        }
    }

    /// The lowest and highest raw score, this one included, and the score.
    fn normalised(&self, raw: i64) -> (i64, i64, i64) {
        let (least, most) = (self.range.0.min(raw), self.range.1.max(raw));
        let share = if most > least {
            (raw - least) as f64 / (most - least) as f64
        } else {
            0.0
        };
        (least, most, (TOP as f64 * share) as i64)
    }

    /// A line for each term that bears on the node.
    fn lines(&self, context: &Context, site: NodeInfo) -> Vec<String> {
        let (cluster, me) = (context.cluster, Member::incoming(context));
        let mut found: Vec<(Cause, i64)> = Vec::new();
        for (_, alloc) in running(cluster, concerned(cluster, me)) {
            for (term, weight, own) in pulls(&self.profile, cluster, me, Member::of(alloc)) {
                let here = term.key.on(site.node());
                if here.is_some() && here == term.key.on(&cluster.node(alloc.node).node) {
                    let cause = (term, weight, (!own).then_some(alloc.spec.name.as_str()));
                    match found.iter_mut().find(|(known, _)| *known == cause) {
                        Some((_, pods)) => *pods += 1,
                        None => found.push((cause, 1)),
                    }
                }
            }
        }
        let line = |((term, weight, owner), pods): (Cause, i64)| {
            let (likes, has) = (if weight > 0 { "seek" } else { "avoid" }, count(pods, "pod"));
            let why = match owner {
                None => format!("{}, which this pod {likes}s", describe(&term.peers)),
                Some(owner) => format!("of {owner}, whose pods {likes} this one"),
            };
            format!(
                "{} has {has} {why}: {pods} × {} = {}",
                domain_name(&term.key, site.node()),
                signed(weight),
                signed(pods * weight)
            )
        };
        found.into_iter().map(line).collect()
    }
}

impl Scorer for PodAffinityScore {
    fn prepare(&mut self, context: &Context) -> bool {
        let (cluster, me) = (context.cluster, Member::incoming(context));
        let prefers = terms(me).any(|term| matches!(term.kind, TermKind::Preferred(_)));
        if me.pod.is_none() || self.profile.needs_own_preference && !prefers {
            return false;
        }
        if self.watch.renew(context) {
            self.sums.clear();
            self.matches = 0;
        }
        for (other, node, by) in self.watch.news(cluster, || concerned(cluster, me)) {
            for (term, weight, _) in pulls(&self.profile, cluster, me, other) {
                self.matches += by * i64::from(self.sums.add(cluster, &term.key, node, by * weight));
            }
        }
        self.matches > 0
    }

    fn compares_nodes(&self) -> bool {
        true
    }

    fn survey(&mut self, _: &Context, nodes: &[NodeId]) {
        let raws = nodes.iter().map(|node| self.sums.around(*node));
        self.range = raws.fold((i64::MAX, i64::MIN), |(least, most), raw| (least.min(raw), most.max(raw)));
    }

    fn score(&mut self, _: &Context, site: NodeInfo) -> Option<f64> {
        Some(self.normalised(self.sums.around(site.id)).2 as f64)
    }

    fn raw(&mut self, _: &Context, site: NodeInfo) -> Option<f64> {
        Some(self.sums.around(site.id) as f64)
    }

    fn working(&mut self, context: &Context, site: NodeInfo) -> String {
        let (mut lines, raw) = (self.lines(context, site), self.sums.around(site.id));
        let (least, most, score) = self.normalised(raw);
        let [raw, least, most] = [raw, least, most].map(signed);
        lines.push(match least == most {
            true => format!("raw = {raw}, as on every node being scored, so all get 0"),
            false => format!(
                "raw = {raw}; the nodes range from {least} to {most}\n⌊100 × ({raw} − {least}) / ({most} − {least})⌋ = {score}"
            )
            .replace("− −", "+ "),
        });
        lines.join("\n")
    }
}
