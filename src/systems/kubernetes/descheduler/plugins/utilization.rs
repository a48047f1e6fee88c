//! What LowNodeUtilization and HighNodeUtilization share: their arguments, and the loop that evicts from some nodes for
//! as long as others have room.

use super::usage::{FULL, Usage, show_percent};
use super::{Fields, Turn};
use crate::problem::Problem;
use crate::record::{count, list};
use crate::sorting::Sort;
use crate::systems::kubernetes::descheduler::pod::RunningPod;
use crate::systems::kubernetes::descheduler::scope::{Names, Scope};
use crate::systems::kubernetes::descheduler::snapshot::Snapshot;
use crate::systems::kubernetes::descheduler::turn::Attempt;
use crate::systems::kubernetes::model::Taint;

/// The resources whose room is watched even if the thresholds do not list them.
const ALWAYS_WATCHED: [&str; 3] = ["cpu", "memory", "pods"];
const MOST_RESOURCES: usize = 100;

/// The arguments that both plugins have.
pub struct Utilization {
    /// First the resources that the thresholds list, and then the others that are watched.
    pub resources: Vec<String>,
    /// A percentage for each listed resource.
    pub thresholds: Vec<f64>,
    /// Nothing is evicted unless more nodes than this are underutilized.
    number_of_nodes: usize,
    namespaces: Names,
    /// The most pods that leave one node.
    pub most_per_node: Option<u64>,
    /// Only pods that request a listed resource are evicted.
    pub takes_only_users: bool,
}

/// Returns the resources and the percentages that a key lists.
pub fn read_thresholds(args: &mut Fields, key: &'static str) -> Result<(Vec<String>, Vec<f64>), Problem> {
    let thresholds = args.numbers(key, MOST_RESOURCES)?;
    if thresholds.is_empty() {
        return args.refuse(key, format!("`{key}` needs at least one resource, as in `cpu: 20`"));
    }
    if let Some((resource, _)) = thresholds.iter().find(|(_, percent)| !(0.0..=FULL).contains(percent)) {
        return args.refuse(key, format!("`{key}.{resource}` is a percentage, from 0 to 100"));
    }
    Ok(thresholds.into_iter().unzip())
}

impl Utilization {
    pub fn read(args: &mut Fields) -> Result<Self, Problem> {
        let (mut resources, thresholds) = read_thresholds(args, "thresholds")?;
        for resource in ALWAYS_WATCHED.map(String::from) {
            if !resources.contains(&resource) {
                resources.push(resource);
            }
        }
        let namespaces = Names::read(args, "evictableNamespaces")?;
        if !namespaces.include.is_empty() {
            return args.refuse("evictableNamespaces", "`evictableNamespaces` takes only `exclude`");
        }
        let number_of_nodes = args.integer("numberOfNodes")?.unwrap_or(0).clamp(0, u32::MAX.into()) as usize;
        Ok(Self {
            resources,
            thresholds,
            number_of_nodes,
            namespaces,
            most_per_node: None,
            takes_only_users: false,
        })
    }

    pub fn listed(&self) -> &[String] {
        &self.resources[..self.thresholds.len()]
    }

    /// Returns the use of every selected node, from the least to the most. As in the real plugin, that is a plain sum
    /// of millicores, bytes and pods, so memory nearly always decides.
    pub fn measure(&self, snapshot: &Snapshot) -> Vec<Usage> {
        let nodes = snapshot.nodes.iter().take_while(|_| snapshot.spend(self.resources.len()));
        let mut usages: Vec<Usage> = nodes.map(|node| Usage::of(snapshot, *node, &self.resources)).collect();
        usages.stable_sort_by(|first, second| first.total().total_cmp(&second.total()));
        usages
    }

    /// Writes a percentage for each listed resource: `20% cpu and 30% memory`.
    pub fn describe(&self, percentages: &[f64]) -> String {
        let pairs = self.listed().iter().zip(percentages);
        list(pairs.map(|(resource, percent)| format!("{} {resource}", show_percent(*percent))))
    }

    pub fn describe_use(&self, usage: &Usage) -> String {
        let percentages = (0..self.thresholds.len()).map(|resource| usage.percent(resource).unwrap_or(0.0));
        self.describe(&percentages.collect::<Vec<_>>())
    }

    /// Returns why so many underutilized nodes are too few to act on, if they are. `others` are the rest of the nodes.
    pub fn why_too_few(&self, snapshot: &Snapshot, under: usize, bounds: &[f64], others: &[Usage]) -> Option<String> {
        if under > self.number_of_nodes {
            return None;
        }
        if under > 0 {
            let nodes = count(under, "node");
            return Some(format!(
                "It finds {nodes} underutilized, and `numberOfNodes` asks for more than {}",
                self.number_of_nodes
            ));
        }
        let nearest = others
            .iter()
            .min_by(|first, second| first.excess(bounds).total_cmp(&second.excess(bounds)));
        let nearest = nearest.map(|usage| {
            let cordon = if snapshot.is_cordoned(usage.node) {
                ", but is cordoned"
            } else {
                ""
            };
            format!("; the nearest, {}, has {}{cordon}", snapshot.cluster.name(usage.node), self.describe_use(usage))
        });
        Some(format!(
            "No node is underutilized, which takes at most {}{}",
            self.describe(bounds),
            nearest.unwrap_or_default()
        ))
    }

    /// Evicts from each of the `sources` in turn, until the `destinations` would be filled to their `targets`.
    /// `why` returns the reason for the next eviction from a node, or `None` once the node has lost enough.
    pub fn evict(
        &self,
        turn: &mut Turn,
        sources: Vec<Usage>,
        destinations: &[Usage],
        targets: &[f64],
        why: &dyn Fn(&Usage) -> Option<String>,
    ) {
        let room_in = |resource| {
            destinations
                .iter()
                .map(|usage| usage.target(resource, targets) - usage.used[resource])
                .sum()
        };
        let mut moves = Moves {
            room: (0..self.resources.len()).map(room_in).collect(),
            taints: distinct_taints(turn.snapshot, destinations),
        };
        for mut source in sources {
            match self.evict_from(turn, &mut source, &mut moves, why) {
                Ending::NextNode => {}
                Ending::LimitReached => return,
                Ending::NoRoom(resource) => {
                    let nodes = turn
                        .snapshot
                        .cluster
                        .node_names(destinations.iter().map(|usage| usage.node));
                    let resource = &self.resources[resource];
                    return turn
                        .report
                        .add_finding(format!("It stops when it sees no more room for {resource} on {nodes}"));
                }
            }
        }
    }

    fn evict_from<'a>(
        &self,
        turn: &mut Turn<'_, 'a>,
        source: &mut Usage,
        moves: &mut Moves,
        why: &dyn Fn(&Usage) -> Option<String>,
    ) -> Ending {
        let any_pod = Scope::default();
        let mut pods: Vec<RunningPod> = turn.snapshot.pods_on(source.node).collect();
        RunningPod::sort_by_rank(&mut pods);
        let mut evicted = 0;
        for pod in pods {
            let Some(reason) = why(source) else { break };
            // Room is checked only before an eviction, so the last pod may be larger than what was left.
            if let Some(resource) = moves.room.iter().position(|room| *room <= 0.0) {
                return Ending::NoRoom(resource);
            }
            if !turn.admits(&any_pod, pod) {
                continue;
            }
            if self.most_per_node == Some(evicted) {
                turn.spare(pod, &format!("`evictionLimits.node` is {evicted}"));
                break;
            }
            if let Some(objection) = self.objection(turn.snapshot, moves, pod) {
                turn.spare(pod, objection);
                continue;
            }
            match turn.evict(&any_pod, pod, &|| reason.clone()) {
                Attempt::Evicted => evicted += 1,
                Attempt::Refused => continue,
                Attempt::NodeIsDone => break,
                Attempt::PassIsDone => return Ending::LimitReached,
            }
            for (index, resource) in self.resources.iter().enumerate() {
                source.used[index] -= pod.request(resource) as f64;
                moves.room[index] -= pod.request(resource) as f64;
            }
        }
        Ending::NextNode
    }

    fn objection(&self, snapshot: &Snapshot, moves: &Moves, pod: RunningPod) -> Option<&'static str> {
        let is_requested = |resource: &String| resource != "pods" && pod.request(resource) > 0;
        // The real plugin also wants as many tolerations as there are taints, even if one would cover them all.
        let tolerations = pod.toleration_count();
        let tolerates = |taints: &Vec<Taint>| {
            snapshot.spend(tolerations * taints.len())
                && tolerations >= taints.len()
                && taints.iter().all(|taint| pod.tolerates(*taint))
        };
        if self.takes_only_users && !self.listed().iter().any(is_requested) {
            Some("no request for a resource in the `thresholds`")
        } else if !moves.taints.iter().any(tolerates) {
            Some("every node with room has a taint that is not tolerated")
        } else if !self.namespaces.admit(snapshot, pod.namespace()) {
            Some("excluded by `evictableNamespaces`")
        } else {
            None
        }
    }
}

/// What the destinations can still take.
struct Moves<'a> {
    /// The room on all of them together, for each watched resource.
    room: Vec<f64>,
    /// Each set of taints that one of them has, soft ones included.
    taints: Vec<Vec<Taint<'a>>>,
}

/// Why the evictions from a node have ended.
enum Ending {
    NextNode,
    LimitReached,
    NoRoom(usize),
}

fn distinct_taints<'a>(snapshot: &Snapshot<'a>, nodes: &[Usage]) -> Vec<Vec<Taint<'a>>> {
    let mut sets = Vec::new();
    for usage in nodes {
        let taints: Vec<Taint> = snapshot.taints(usage.node).collect();
        if taints.is_empty() {
            return vec![taints];
        }
        if snapshot.spend(sets.len() * taints.len()) && !sets.contains(&taints) {
            sets.push(taints);
        }
    }
    sets
}
