//! The NodeResourcesFit filter: the node must have a free slot, and room for all that the pod requests.

use super::{extended_capacity, extended_placed, incoming_requests, mebibytes, placed_requests};
use crate::engine::pipeline::{Context, Filter, FilterKind, NodeInfo, Objection, Shape};
use crate::model::Node;
use crate::record::count;
use crate::systems::kubernetes::manifest::Profile;
use crate::systems::kubernetes::scheduler::pod;

/// The kubelet's default for `maxPods`.
const DEFAULT_SLOTS: u32 = 110;

pub struct NodeResourcesFit {
    profile: Profile,
}

/// What the pod requests of one resource, beside what the node has.
struct Demand<'a> {
    /// The resource's name in a manifest.
    resource: &'a str,
    unit: Unit,
    request: u64,
    /// What the pods on the node request already.
    placed: u64,
    capacity: u64,
}

#[derive(Clone, Copy)]
enum Unit {
    Millicores,
    Bytes,
    Items,
}

impl NodeResourcesFit {
    pub fn new(profile: &Profile) -> Self {
        Self { profile: profile.clone() }
    }

    /// Returns the pod's demands for extended resources, except those that the configuration says to ignore.
    fn extended_demands<'a>(&self, shape: &Shape<'a>, node: NodeInfo) -> impl Iterator<Item = Demand<'a>> {
        let requests = pod(shape).into_iter().flat_map(|pod| &pod.extended);
        requests
            .filter(|(name, _)| !self.profile.ignores(name))
            .map(move |(name, request)| Demand {
                resource: name,
                unit: Unit::Items,
                request: *request,
                placed: extended_placed(node, name),
                capacity: extended_capacity(node.spec(), name),
            })
    }
}

impl Filter for NodeResourcesFit {
    fn kind(&self) -> FilterKind {
        FilterKind::Room
    }

    fn passes(&self, shape: &Shape, node: NodeInfo) -> bool {
        standard_demands(shape, node).iter().all(Demand::fits)
            && has_free_slot(node)
            && self.extended_demands(shape, node).all(|demand| demand.fits())
    }

    fn explain(&self, context: &Context, node: NodeInfo) -> Objection {
        let mut reasons = Vec::new();
        if !has_free_slot(node) {
            reasons.push(format!("it has room for {}, and no slot is free", count(slots(node), "pod")));
        }
        let mut demands = Vec::from(standard_demands(&context.shape, node));
        demands.extend(self.extended_demands(&context.shape, node));
        reasons.extend(
            demands
                .iter()
                .filter(|demand| !demand.fits())
                .map(Demand::describe_shortage),
        );
        // The pods on the node are not to blame if the pod would not fit even without them.
        let fits_when_empty = demands.iter().all(|demand| demand.request <= demand.capacity);
        Objection { reason: reasons.join("; "), blockers: node.allocs_where(|_| fits_when_empty) }
    }

    fn reported_as(&self, shape: &Shape, node: NodeInfo) -> Vec<String> {
        let mut reasons = Vec::new();
        if !has_free_slot(node) {
            reasons.push("Too many pods".into());
        }
        let demands = standard_demands(shape, node)
            .into_iter()
            .chain(self.extended_demands(shape, node));
        for demand in demands.filter(|demand| !demand.fits()) {
            reasons.push(format!("Insufficient {}", demand.resource));
        }
        reasons
    }
}

fn standard_demands(shape: &Shape, node: NodeInfo) -> [Demand<'static>; 3] {
    let incoming = incoming_requests(shape, node);
    let placed = placed_requests(node);
    let offered = node.state.offered();
    let demand = |resource, unit, request, placed, capacity| Demand { resource, unit, request, placed, capacity };
    [
        demand("cpu", Unit::Millicores, incoming.cpu, placed.cpu, offered.cpu),
        demand("memory", Unit::Bytes, incoming.memory, placed.memory, offered.memory),
        demand("ephemeral-storage", Unit::Bytes, incoming.disk, placed.disk, offered.disk),
    ]
}

/// Returns the most pods that the node may hold.
pub fn slots_of(node: &Node) -> u32 {
    node.slots.unwrap_or(DEFAULT_SLOTS)
}

fn slots(node: NodeInfo) -> usize {
    slots_of(node.spec()) as usize
}

fn has_free_slot(node: NodeInfo) -> bool {
    node.alloc_count() < slots(node)
}

impl Demand<'_> {
    /// This stops at 0, so a request of 0 fits even on a node that is overcommitted.
    fn free(&self) -> u64 {
        self.capacity.saturating_sub(self.placed)
    }

    fn fits(&self) -> bool {
        self.request <= self.free()
    }

    fn describe_shortage(&self) -> String {
        let name = match self.resource {
            "cpu" => "CPU",
            "ephemeral-storage" => "ephemeral storage",
            other => other,
        };
        let needs = format!("needs {} of {name}", self.unit.show(self.request));
        if self.request > self.capacity {
            return format!("{needs}, has {} in all", self.unit.show(self.capacity));
        }
        let free = self.unit.show(self.free());
        let placed = self.unit.show(self.placed);
        format!("{needs}, has {free} free ({placed} is requested already, used or not)")
    }
}

impl Unit {
    fn show(self, amount: u64) -> String {
        match self {
            Self::Millicores => format!("{amount}m"),
            Self::Bytes => format!("{} MiB", mebibytes(amount)),
            Self::Items => amount.to_string(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;
    use crate::model::Resources;
    use crate::systems::kubernetes::model::Pod;
    use crate::systems::kubernetes::scheduler::testing::WithPods;

    #[test]
    fn why_a_node_is_rejected() {
        let beside =
            |cpu, memory| Fixture::new(1).other("db", &[0], |_, group| group.ask = Resources { cpu, memory, disk: 0 });
        let gpus = || [("example.com/gpu".to_owned(), 1)].into();
        let one_gpu = |pod: &mut Pod| pod.extended = gpus();
        let node_with_one_gpu = || Fixture::new(1).node(0, |node| node.allocatable = gpus());
        let cases = [
            ("a request that takes all that is left fits", beside(900, 900), ""),
            (
                "CPU that others have requested is not free",
                beside(901, 0),
                "needs 100m of CPU, has 99m free (901m is requested already, used or not)",
            ),
            (
                "a node that is too small says so",
                Fixture::new(1).node(0, |node| node.capacity.memory = 50),
                "needs 100 MiB of memory, has 50 MiB in all",
            ),
            (
                "a request of 0 fits on an overcommitted node",
                beside(2000, 0).group(|group| group.ask.cpu = 0),
                "",
            ),
            (
                "every pod takes a slot",
                beside(0, 0).node(0, |node| node.slots = Some(1)),
                "it has room for 1 pod, and no slot is free",
            ),
            (
                "a node that does not list an extended resource has none",
                Fixture::new(1).pod(one_gpu),
                "needs 1 of example.com/gpu, has 0 in all",
            ),
            ("an extended resource fits while some is left", node_with_one_gpu().pod(one_gpu), ""),
            (
                "an extended resource is used up like any other",
                node_with_one_gpu().pod(one_gpu).pods("trainer", &[0], one_gpu),
                "needs 1 of example.com/gpu, has 0 free (1 is requested already, used or not)",
            ),
        ];
        for (rule, fixture, expected) in cases {
            assert_eq!(fixture.reasons(NodeResourcesFit::new(&Profile::default()))[0], expected, "{rule}");
        }
    }
}
