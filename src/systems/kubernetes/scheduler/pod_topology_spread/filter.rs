//! The PodTopologySpread filter. With the pod in place, the node's domain may hold at most `maxSkew` more matching pods
//! than the emptiest domain does.

use super::counts::{ConstraintCounts, SpreadCounter, SpreadCounts};
use crate::engine::pipeline::{ClusterFilter, Context, FilterKind, NodeInfo, Objection};
use crate::record::count;
use crate::systems::kubernetes::manifest::Profile;
use crate::systems::kubernetes::scheduler::is_bound;
use crate::systems::kubernetes::scheduler::selection::{PodIdentity, describe_peers};
use crate::systems::kubernetes::scheduler::topology::{domain_name, is_hostname, label_name};
use std::rc::Rc;

pub struct PodTopologySpread {
    counter: SpreadCounter,
}

pub struct State {
    counts: Rc<SpreadCounts>,
    /// There is one for each constraint.
    baselines: Vec<Baseline>,
}

/// The numbers of a constraint that are the same for every node.
#[derive(Clone, Copy)]
struct Baseline {
    /// What the incoming pod adds to its domain: 1 if it matches its own selector, and otherwise 0.
    incoming: i64,
    /// The count of the emptiest domain.
    lowest: i64,
}

/// How a node's domain would compare with the emptiest, with the pod in place and the victims gone.
struct Skew {
    domain: usize,
    pods: i64,
    lowest: i64,
}

impl PodTopologySpread {
    pub fn new(profile: &Profile) -> Self {
        Self { counter: SpreadCounter::hard(profile) }
    }
}

impl ClusterFilter for PodTopologySpread {
    type State = State;

    fn kind(&self) -> FilterKind {
        FilterKind::Room
    }

    fn prepare(&self, context: &Context) -> Option<State> {
        if is_bound(&context.shape) {
            return None;
        }
        let counts = self.counter.counts(context)?;
        let incoming = PodIdentity::incoming(context);
        let baseline = |constraint: &ConstraintCounts| Baseline {
            incoming: incoming.selects(context.cluster, &constraint.rule.peers, incoming).into(),
            lowest: emptiest_domain(constraint).map_or(0, |domain| constraint.pods[domain]),
        };
        let baselines = counts.constraints.iter().map(baseline).collect();
        Some(State { counts, baselines })
    }

    fn passes(&self, state: &State, context: &Context, node: NodeInfo) -> bool {
        state.first_broken(context, node).is_none()
    }

    fn explain(&self, state: &State, context: &Context, node: NodeInfo) -> Objection {
        let Some((constraint, skew)) = state.first_broken(context, node) else {
            return Objection::default();
        };
        let rule = &constraint.rule;
        let Some(skew) = skew else {
            return format!("the pod spreads over {}, a label that it lacks", label_name(&rule.key)).into();
        };
        let note = match constraint.other_versions[skew.domain] {
            0 => String::new(),
            pods => format!(", counting {pods} of another version"),
        };
        let reason = format!(
            "{} would have {} {}{note}, while {}: a skew of {}, and maxSkew is {}",
            domain_name(&rule.key, node.spec()),
            count(skew.pods, "pod"),
            describe_peers(&rule.peers),
            describe_emptiest(context, constraint),
            skew.amount(),
            rule.max_skew
        );
        let blockers = node.allocs_where(|alloc| constraint.counts_pod(context, PodIdentity::placed(alloc)));
        Objection { reason, blockers }
    }
}

impl State {
    /// Returns the first constraint that the node breaks, with its skew. There is no skew if the node lacks the key.
    fn first_broken(&self, context: &Context, node: NodeInfo) -> Option<(&ConstraintCounts, Option<Skew>)> {
        for (constraint, baseline) in self.counts.constraints.iter().zip(&self.baselines) {
            let skew = self.skew(context, node, constraint, *baseline);
            if skew
                .as_ref()
                .is_none_or(|skew| skew.amount() > i64::from(constraint.rule.max_skew))
            {
                return Some((constraint, skew));
            }
        }
        None
    }

    fn skew(
        &self,
        context: &Context,
        node: NodeInfo,
        constraint: &ConstraintCounts,
        baseline: Baseline,
    ) -> Option<Skew> {
        let domain = constraint.domains.of(node.id)?;
        let mut pods = constraint.pods[domain];
        let mut lowest = baseline.lowest;
        // The victims were counted only if their node takes part. Without them, this domain may be the emptiest.
        if !node.victim_ids().is_empty() && self.counts.domain_if_taking_part(context, constraint, node.id).is_some() {
            let counted = node
                .victims()
                .filter(|victim| constraint.counts_pod(context, PodIdentity::placed(victim)));
            pods -= counted.count() as i64;
            lowest = lowest.min(pods);
        }
        Some(Skew { domain, pods: pods + baseline.incoming, lowest })
    }
}

impl Skew {
    fn amount(&self) -> i64 {
        self.pods - self.lowest
    }
}

/// Returns `None` if there are fewer domains than `minDomains`. The missing domains then count as empty.
fn emptiest_domain(constraint: &ConstraintCounts) -> Option<usize> {
    let (_, domain) = constraint.emptiest_first.first()?;
    (constraint.emptiest_first.len() >= constraint.rule.min_domains as usize).then_some(*domain)
}

/// Says what holds the lowest count where it is.
fn describe_emptiest(context: &Context, constraint: &ConstraintCounts) -> String {
    let rule = &constraint.rule;
    let Some(domain) = emptiest_domain(constraint) else {
        let domains = count(constraint.emptiest_first.len(), "domain");
        return format!("with {domains} and a minDomains of {}, the emptiest counts as 0", rule.min_domains);
    };
    let pods = constraint.pods[domain];
    let first_node = context.cluster.node(constraint.domains.first_node(domain));
    let name = domain_name(&rule.key, &first_node.node);
    if constraint.domains.takes_work(domain) {
        format!("{name} has {pods}")
    } else if is_hostname(&rule.key) {
        format!("{name}, which is {} but still counts, has {pods}", first_node.status.word())
    } else {
        format!("{name}, which has no node in service but still counts, has {pods}")
    }
}
