//! RemovePodsViolatingTopologySpreadConstraint evicts the fewest pods that would bring each spread constraint back
//! within its `maxSkew`, if they landed in the emptiest domains.

use super::{Definition, Fields, Plugin, ReadResult, Stage, Surroundings, Turn};
use crate::model::NodeId;
use crate::record::count;
use crate::sorting::Sort;
use crate::systems::kubernetes::descheduler::fit::Destinations;
use crate::systems::kubernetes::descheduler::pod::RunningPod;
use crate::systems::kubernetes::descheduler::scope::Scope;
use crate::systems::kubernetes::descheduler::snapshot::{PodsByDomain, Snapshot};
use crate::systems::kubernetes::model::{Peers, SkewRule};
use crate::systems::kubernetes::scheduler::{describe_peers, domain_name};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

pub const DEFINITION: Definition = Definition {
    name: "RemovePodsViolatingTopologySpreadConstraint",
    stage: Stage::Balance,
    help: "Evicts pods from the fullest domains, until their spread constraints could hold again.",
    read,
};

const HARD: &str = "DoNotSchedule";
const SOFT: &str = "ScheduleAnyway";

struct TopologySpread {
    scope: Scope,
    takes_hard: bool,
    takes_soft: bool,
    /// `topologyBalanceNodeFit`: a pod goes only if it fits a node in a domain below the mean.
    needs_fit: bool,
}

/// The nodes that a constraint counts, by their domain.
type Topology = BTreeMap<String, Vec<NodeId>>;

/// A constraint, and one of the pods that have it.
struct Constraint<'a> {
    rule: SkewRule,
    pod: RunningPod<'a>,
    /// Whether that pod could be evicted. If not, the plugin does not see the constraint.
    is_seen: bool,
}

fn read(args: &mut Fields, _: &Surroundings) -> ReadResult {
    let kinds = args.choices("constraints", "kind of constraint", &[HARD, SOFT])?;
    Ok(Rc::new(TopologySpread {
        scope: Scope::read(args)?,
        takes_hard: kinds.is_empty() || kinds.iter().any(|kind| kind == HARD),
        takes_soft: kinds.iter().any(|kind| kind == SOFT),
        needs_fit: args.optional_flag("topologyBalanceNodeFit")?.unwrap_or(true),
    }))
}

impl Plugin for TopologySpread {
    fn run(&self, turn: &mut Turn) {
        let snapshot = turn.snapshot;
        let constraints = self.distinct_constraints(turn);
        let mut topologies: BTreeMap<String, Topology> = BTreeMap::new();
        // Every constraint is weighed on the cluster as it stands, so nothing is evicted until all have chosen.
        let mut chosen = Vec::new();
        let mut overlooked = None;
        for constraint in &constraints {
            let topology = topologies.entry(constraint.topology_key());
            let topology = topology.or_insert_with(|| constraint.topology(snapshot));
            let rule = &constraint.rule;
            let mut peers = snapshot.peers_of(constraint.pod, &rule.peers);
            peers.retain(|pod| !turn.is_evicted(*pod));
            let is_really_skewed = is_skewed(topology, &snapshot.by_domain(&rule.key, &peers), rule.max_skew);
            if !(if rule.hard { self.takes_hard } else { self.takes_soft }) {
                overlooked = overlooked.or(is_really_skewed.then_some(constraint));
                continue;
            }
            // The pods that do not count are worth a mention only if they hide a skew.
            if is_really_skewed {
                peers.retain(|pod| turn.admits(&self.scope, *pod));
            } else {
                peers.retain(|pod| turn.exclusion(&self.scope, *pod).is_none());
            }
            let spread = snapshot.by_domain(&rule.key, &peers);
            if constraint.is_seen && is_skewed(topology, &spread, rule.max_skew) {
                self.choose(turn, rule, topology, &spread, &mut chosen);
            }
        }
        for (pod, why) in chosen {
            if !turn.is_evicted(pod) {
                turn.evict(&self.scope, pod, &|| why.to_string());
            }
        }
        match overlooked {
            Some(Constraint { rule, pod, .. }) => turn.report.add_finding(format!(
                "{} is past the maxSkew of a {} constraint, but `constraints` does not list that kind",
                pod.job.name,
                if rule.hard { HARD } else { SOFT }
            )),
            None if constraints.is_empty() => turn
                .report
                .add_finding("It sees no pod with a spread constraint of its own"),
            None => turn
                .report
                .add_finding_if_idle("It finds no move that would bring a constraint nearer its maxSkew"),
        }
    }
}

impl TopologySpread {
    fn distinct_constraints<'a>(&self, turn: &Turn<'_, 'a>) -> Vec<Constraint<'a>> {
        let snapshot = turn.snapshot;
        let mut keys = BTreeSet::new();
        let mut constraints = Vec::new();
        for pod in snapshot.pods() {
            for rule in pod.spreads() {
                let constraint = Constraint { rule, pod, is_seen: turn.exclusion(&self.scope, pod).is_none() };
                // Each pod of a DaemonSet has a topology of its own, which is too much work for a mere mention.
                if !constraint.is_seen && pod.is_tied_to_its_node() {
                    continue;
                }
                let key = constraint.key(snapshot);
                if snapshot.spend(key.len()) && keys.insert(key) {
                    constraints.push(constraint);
                }
            }
        }
        constraints
    }

    /// Adds the pods to evict for one constraint, each with the reason.
    fn choose<'a>(
        &self,
        turn: &mut Turn<'_, 'a>,
        rule: &SkewRule,
        topology: &Topology,
        spread: &PodsByDomain<'a>,
        chosen: &mut Vec<(RunningPod<'a>, Rc<str>)>,
    ) {
        let snapshot = turn.snapshot;
        if !snapshot.spend(snapshot.nodes.len()) {
            return;
        }
        let mut domains = sorted_domains(topology, spread);
        let sizes: Vec<usize> = domains.iter().map(|domain| domain.pods.len()).collect();
        let mean = mean_of(&sizes);
        let below_mean = domains.iter().filter(|domain| (domain.pods.len() as f64) < mean);
        let nodes = below_mean.filter_map(|domain| topology.get(domain.value)).flatten();
        let mut destinations = Destinations::new(nodes.copied().collect());

        let mut sorted_last = None;
        for Shift { from, to, pods } in shifts(sizes.clone(), rule.max_skew) {
            let name = |domain: &Domain| domain_name(&rule.key, snapshot.node(domain.node));
            let why: Rc<str> = Rc::from(format!(
                "{} has {} {} and {} has {}, a skew of {} where maxSkew is {}",
                name(&domains[from]),
                count(sizes[from], "pod"),
                describe_peers(&rule.peers),
                name(&domains[to]),
                sizes[to],
                sizes[from].abs_diff(sizes[to]),
                rule.max_skew
            ));
            let source = &mut domains[from].pods;
            if sorted_last.replace(from) != Some(from) {
                sort_for_leaving(snapshot, source, &mut destinations);
            }
            let leaving = source.split_off(source.len() - pods);
            for &pod in leaving.iter().rev() {
                if !self.needs_fit || destinations.can_take(snapshot, pod) {
                    chosen.push((pod, why.clone()));
                } else {
                    turn.spare(pod, "no node in an emptier domain fits");
                }
            }
            domains[to].pods.extend(leaving);
        }
    }
}

impl<'a> Constraint<'a> {
    /// Returns a text that is the same for two constraints only if they count the same nodes.
    fn topology_key(&self) -> String {
        let Self { rule, pod, .. } = self;
        let affinity = if rule.honours_affinity { pod.affinity_key() } else { String::new() };
        let tolerations = if rule.honours_taints {
            pod.tolerations_key()
        } else {
            String::new()
        };
        format!("{}\0{affinity}\0{}{tolerations}", rule.key, rule.honours_taints)
    }

    /// Returns a text that is the same for two constraints only if they choose the same pods.
    fn key(&self, snapshot: &Snapshot) -> String {
        let Self { rule, pod, is_seen } = self;
        let [group, version, index, ..] = match &rule.peers {
            Peers::Labelled(selector) if selector.same.is_empty() => Default::default(),
            _ => pod.likeness(snapshot.cluster),
        };
        let peers = format!("{} {group} {version} {index} {}", pod.namespace(), describe_peers(&rule.peers));
        format!("{is_seen} {} {} {peers}\0{}", rule.hard, rule.max_skew, self.topology_key())
    }

    fn topology(&self, snapshot: &Snapshot<'a>) -> Topology {
        let Self { rule, pod, .. } = self;
        let mut topology = Topology::new();
        for id in snapshot.checking(*pod, &snapshot.nodes) {
            let node = snapshot.node(id);
            let is_counted = (!rule.honours_affinity || pod.accepts(id, node))
                && (!rule.honours_taints || snapshot.tolerates_hard_taints(*pod, id));
            if let Some(value) = rule.key.on(node).filter(|_| is_counted) {
                topology.entry(value.into()).or_default().push(id);
            }
        }
        topology
    }
}

struct Domain<'d, 'a> {
    value: &'d str,
    /// One of its nodes.
    node: NodeId,
    pods: Vec<RunningPod<'a>>,
}

fn is_skewed(topology: &Topology, spread: &PodsByDomain, max_skew: u32) -> bool {
    let has_empty_domain = spread.keys().filter(|value| topology.contains_key(*value)).count() < topology.len();
    let sizes = spread.values().map(Vec::len);
    let fewest = if has_empty_domain { 0 } else { sizes.clone().min().unwrap_or(0) };
    sizes.max().unwrap_or(0) - fewest > max_skew as usize
}

/// Returns the domains from the emptiest to the fullest. One that has pods counts even if none of its nodes does.
fn sorted_domains<'d, 'a>(topology: &'d Topology, spread: &'d PodsByDomain<'a>) -> Vec<Domain<'d, 'a>> {
    let empty = topology.iter().filter(|(value, _)| !spread.contains_key(*value));
    let mut domains: Vec<Domain> = empty
        .map(|(value, nodes)| Domain { value, node: nodes[0], pods: Vec::new() })
        .collect();
    domains.extend(
        spread
            .iter()
            .map(|(value, pods)| Domain { value, node: pods[0].alloc.node, pods: pods.clone() }),
    );
    domains.stable_sort_by_key(|domain| domain.pods.len());
    domains
}

/// Puts the pods that leave first at the end: those that fit elsewhere, then those with no rule about nodes, and then,
/// odd as it is, those with the highest priority.
fn sort_for_leaving(snapshot: &Snapshot, pods: &mut Vec<RunningPod>, destinations: &mut Destinations) {
    RunningPod::sort(pods, &|pod| [(!pod.has_node_rules()).into(), pod.priority(), 0]);
    let (fitting, mut stuck): (Vec<_>, Vec<_>) = pods.iter().partition(|pod| destinations.can_take(snapshot, **pod));
    stuck.extend(fitting);
    *pods = stuck;
}

/// A move of some pods between two domains, which are given by their positions.
#[derive(Debug, PartialEq)]
struct Shift {
    from: usize,
    to: usize,
    pods: usize,
}

fn mean_of(sizes: &[usize]) -> f64 {
    sizes.iter().sum::<usize>() as f64 / sizes.len() as f64
}

/// Plans moves from the fullest domains to the emptiest. The `sizes` are in rising order.
fn shifts(mut sizes: Vec<usize>, max_skew: u32) -> Vec<Shift> {
    let mean = mean_of(&sizes);
    let mut shifts = Vec::new();
    let mut to = 0;
    let mut from = sizes.len().saturating_sub(1);
    while to < from {
        if sizes[from] as f64 <= mean {
            from -= 1;
        }
        let fuller = sizes[from] as f64;
        let emptier = sizes[to] as f64;
        let half_of_excess = (fuller - emptier - f64::from(max_skew)) / 2.0;
        // A number below zero becomes 0.
        let pods = (fuller - mean).min(mean - emptier).min(half_of_excess).ceil() as usize;
        if pods == 0 {
            to += 1;
            continue;
        }
        sizes[from] -= pods;
        sizes[to] += pods;
        shifts.push(Shift { from, to, pods });
    }
    shifts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn how_many_pods_leave_each_domain() {
        let cases: [(&str, &[usize], u32, &[usize]); 6] = [
            ("within maxSkew nothing moves", &[2, 3], 1, &[0, 0]),
            ("half of the excess is enough", &[0, 4], 2, &[0, 1]),
            ("an odd excess rounds up", &[0, 4], 1, &[0, 2]),
            ("a new zone takes from both others", &[0, 3, 3], 1, &[0, 1, 1]),
            ("one full domain gives to each empty one", &[0, 0, 6], 1, &[0, 0, 4]),
            ("a single domain has nowhere to give", &[5], 1, &[0]),
        ];
        for (rule, sizes, max_skew, expected) in cases {
            let mut leaving = vec![0; sizes.len()];
            for shift in shifts(sizes.into(), max_skew) {
                leaving[shift.from] += shift.pods;
            }
            assert_eq!(leaving, expected, "{rule}");
        }
    }
}
