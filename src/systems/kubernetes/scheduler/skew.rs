//! The counts behind PodTopologySpread: for each constraint, the matching pods in each domain.

use super::peers::{Member, Watch};
use super::topology::{HOSTNAME, ZONE};
use super::{node_affinity::suits, pod, taints::repelling};
use crate::engine::cluster::Domains;
use crate::engine::pipeline::Context;
use crate::model::{NodeId, Operand};
use crate::plugins::constraints::NodeMemo;
use crate::systems::kubernetes::manifest::Profile;
use crate::systems::kubernetes::model::{Peers, PodSelector, Requirements, SkewRule, Workload};
use std::{collections::BTreeSet, rc::Rc};

#[derive(Clone)]
pub struct Tally {
    pub rule: SkewRule,
    pub domains: Rc<Domains>,
    pub counts: Vec<i64>,
    /// How many of those are other versions of the pod's own workload.
    pub other_versions: Vec<i64>,
    /// For a hard constraint, the domains with a node that takes part, by their count.
    pub ranked: BTreeSet<(i64, usize)>,
}

impl Tally {
    /// A selector that tests nothing counts no pod, though the incoming one matches it.
    pub fn counts_pod(&self, context: &Context, other: Member) -> bool {
        let me = Member::incoming(context);
        me.selects(context.cluster, &self.rule.peers, other) && !me.is_blank(&self.rule.peers)
    }
}

/// The pod's hard constraints, or its soft ones.
#[derive(Clone)]
pub struct Skews {
    profile: Rc<Profile>,
    hard: bool,
    pub tallies: Vec<Tally>,
    /// They are the pair that the scheduler gives to a pod with none.
    pub built_in: bool,
    watch: Watch,

    /// Whether a node passes the pod's node affinity, and its taints.
    welcome: NodeMemo<(bool, bool)>,
}

/// The pods that default constraints count: those of its ReplicaSet or StatefulSet, and of its Services.
fn default_peers(context: &Context) -> Option<Peers> {
    let Some(pod) = pod(context) else {
        let kind = context.job().kind;
        return (!kind.is_batch() && !kind.on_every_node()).then_some(Peers::OwnVersion);
    };
    let services = context.cluster.kubernetes_objects().service_selectors(&pod.namespace);
    let has = |(key, value): (&String, &String)| pod.label(key, context.request.index).is_some_and(|own| own == *value);
    let selecting = services.filter(|wanted| wanted.iter().all(has));
    let mut labels = pod.owner_selector.clone().unwrap_or_default();
    for each in selecting.flat_map(|selector| Requirements::of(selector).0) {
        if !labels.0.contains(&each) {
            labels.0.push(each);
        }
    }
    // A Deployment has a ReplicaSet for each version, and a StatefulSet is one for all of its versions.
    let same = pod
        .workload
        .version_label()
        .filter(|_| matches!(pod.workload, Workload::Deployment { .. }));
    let selector = PodSelector {
        labels,
        same: same.map(String::from).into_iter().collect(),
        ..PodSelector::default()
    };
    (!selector.labels.0.is_empty()).then_some(Peers::Labelled(selector))
}

impl Skews {
    pub fn new(profile: Rc<Profile>, hard: bool) -> Self {
        let (tallies, built_in, watch, welcome) = Default::default();
        Self { profile, hard, tallies, built_in, watch, welcome }
    }

    fn rules(&mut self, context: &Context) -> Vec<SkewRule> {
        let own = match pod(context) {
            Some(pod) => pod.spreads.clone(),
            None => context
                .spec()
                .spreads
                .iter()
                .map(|it| SkewRule::soft(Peers::OwnVersion, it.attribute.clone(), 1))
                .collect(),
        };
        self.built_in = own.is_empty() && self.profile.default_spreads.is_none();
        if !own.is_empty() || self.built_in && self.hard {
            return own;
        }
        let Some(peers) = default_peers(context) else { return own };
        let pair = |(key, skew): (&str, u32)| SkewRule::soft(peers.clone(), Operand::Meta(key.into()), skew);
        match &self.profile.default_spreads {
            Some(rules) => rules
                .iter()
                .map(|rule| SkewRule { peers: peers.clone(), ..rule.clone() })
                .collect(),
            None => [(HOSTNAME, 3), (ZONE, 5)].map(pair).into(),
        }
    }

    /// Whether the node is in a domain of every constraint. The built-in pair does not insist.
    pub fn has_keys(&self, node: NodeId) -> bool {
        self.built_in || self.tallies.iter().all(|tally| tally.domains.of(node).is_some())
    }

    /// The node's domain, if it takes part in the constraint.
    pub fn counted_in(&mut self, context: &Context, at: usize, node: NodeId) -> Option<usize> {
        let (site, rule) = (context.site(node), &self.tallies[at].rule);
        let (suited, tolerated) = self
            .welcome
            .get(context, site, || (suits(context.spec(), site.node()), repelling(context, site).is_none()));
        let welcome = (suited || !rule.honours_affinity) && (tolerated || !rule.honours_taints);
        self.tallies[at].domains.of(node).filter(|_| welcome && self.has_keys(node))
    }

    fn restart(&mut self, context: &Context) {
        self.welcome.prepare(context);
        let rules = self.rules(context).into_iter().filter(|rule| rule.hard == self.hard);
        let tallies = rules.map(|rule| {
            let domains = context.cluster.domains(&rule.key);
            let zeros = vec![0; domains.count()];
            Tally {
                rule,
                domains,
                counts: zeros.clone(),
                other_versions: zeros,
                ranked: BTreeSet::new(),
            }
        });
        self.tallies = tallies.collect();
        for at in 0..if self.hard { self.tallies.len() } else { 0 } {
            let domains = context
                .cluster
                .node_ids()
                .filter_map(|node| self.counted_in(context, at, node));
            self.tallies[at].ranked = domains.map(|domain| (0, domain)).collect();
        }
    }

    /// Brings the counts up to date, and says whether there is any constraint.
    pub fn prepare(&mut self, context: &Context) -> bool {
        if self.watch.renew(context) {
            self.restart(context);
        }
        if self.tallies.is_empty() {
            return false;
        }
        let shortlist = || {
            self.tallies
                .iter()
                .flat_map(|it| Member::incoming(context).shortlist(context.cluster, &it.rule.peers))
                .collect()
        };
        for (other, node, by) in self.watch.news(context.cluster, shortlist) {
            self.count(context, other, node, by);
        }
        true
    }

    fn count(&mut self, context: &Context, other: Member, node: NodeId, by: i64) {
        for at in 0..self.tallies.len() {
            if self.tallies[at].counts_pod(context, other)
                && let Some(domain) = self.counted_in(context, at, node)
            {
                let tally = &mut self.tallies[at];
                if tally.ranked.remove(&(tally.counts[domain], domain)) {
                    tally.ranked.insert((tally.counts[domain] + by, domain));
                }
                tally.counts[domain] += by;
                tally.other_versions[domain] += by * i64::from(other.is_other_version_of(Member::incoming(context)));
            }
        }
    }
}
