//! What a job asks for. Plain jobs and jobspecs both come down to this.

use super::{Condition, DeviceAsk, Millis, Node, Operand, Requests, Resources};
use crate::systems::kubernetes::model::Pod;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// The priority of a job that gives none. A pod's is counted from here.
pub const USUAL_PRIORITY: u32 = 50;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum JobKind {
    #[default]
    Service,
    Batch,
    /// One allocation on every node that suits it.
    System,
    /// Batch work, once on every node that suits it.
    Sysbatch,
}

impl JobKind {
    pub fn on_every_node(self) -> bool {
        matches!(self, Self::System | Self::Sysbatch)
    }

    pub fn is_batch(self) -> bool {
        matches!(self, Self::Batch | Self::Sysbatch)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct JobSpec {
    pub name: String,
    pub kind: JobKind,
    pub priority: u32,
    pub production: bool,
    /// The name of the churn that brought it.
    pub stream: Option<String>,
    /// Patterns in which `*` stands for anything.
    pub datacenters: Vec<String>,
    /// `all` is every pool.
    pub pool: String,
    /// A periodic or parameterized job: it places nothing itself, and each launch is a job of its own.
    pub on_demand: bool,
    pub groups: Vec<Rc<GroupSpec>>,
}

impl JobSpec {
    /// A job with the usual defaults and no groups.
    pub fn new(name: String, kind: JobKind) -> Self {
        Self {
            name,
            kind,
            priority: USUAL_PRIORITY,
            production: false,
            stream: None,
            datacenters: vec!["*".into()],
            pool: "default".into(),
            on_demand: false,
            groups: Vec::new(),
        }
    }

    /// The pod of a job that came as a manifest.
    pub fn pod(&self) -> Option<&Pod> {
        self.groups.first()?.pod.as_deref()
    }

    /// Like `priority`, but it goes below zero, as a pod's may.
    pub fn standing(&self) -> i64 {
        self.pod()
            .map_or(self.priority.into(), |pod| i64::from(pod.priority) + i64::from(USUAL_PRIORITY))
    }
}

/// Allocations that are all alike. The job's own rules are repeated in each of its groups, first.
#[derive(Clone, Debug, PartialEq)]
pub struct GroupSpec {
    pub name: String,
    /// For a job on every node, how many each node gets.
    pub count: u32,
    /// What one allocation takes, without its `cores`.
    pub ask: Resources,
    pub cores: u32,
    pub ports: Vec<Port>,
    pub devices: Vec<DeviceAsk>,
    pub volumes: Vec<VolumeAsk>,
    pub drivers: Vec<String>,
    pub constraints: Vec<Condition>,
    pub distinct_hosts: Option<Scope>,
    pub limits: Vec<Limit>,
    pub affinities: Vec<Affinity>,
    pub spreads: Vec<Spread>,
    /// A replacement tries its previous allocation's node first.
    pub sticky: bool,
    pub update: Update,
    /// How many allocations a drain moves at once.
    pub migrate_parallel: u32,
    pub reschedule: Reschedule,
    /// How long an allocation runs before it is done. `None` is for ever.
    pub duration: Option<Millis>,
    /// Whether its allocations ever turn healthy.
    pub healthy: bool,
    /// Stands for whatever else can only be changed by replacing allocations, such as the image and
    /// the environment. It is compared, and never shown or sent anywhere.
    pub fingerprint: String,
    /// For a manifest. The fields above then say as much of the same as they can, for policies that read only them.
    pub pod: Option<Rc<Pod>>,
}

impl GroupSpec {
    /// All that its rules and its drivers ask about a node.
    pub fn operands(&self) -> impl Iterator<Item = Operand> {
        let conditions = self
            .constraints
            .iter()
            .chain(self.affinities.iter().map(|it| &it.condition));
        let sides = conditions.flat_map(|it| [&it.left, &it.right]);
        let counted = self
            .limits
            .iter()
            .map(|it| &it.attribute)
            .chain(self.spreads.iter().map(|it| &it.attribute));
        let drivers = self
            .drivers
            .iter()
            .map(|driver| Operand::Attribute(format!("driver.{driver}")));
        sides.chain(counted).cloned().chain(drivers)
    }

    /// One allocation with no rules, and with the defaults for a job of that kind.
    pub fn new(name: String, kind: JobKind) -> Self {
        Self {
            name,
            count: 1,
            ask: Resources { cpu: 100, memory: 300, disk: 300 },
            cores: 0,
            ports: Vec::new(),
            devices: Vec::new(),
            volumes: Vec::new(),
            drivers: Vec::new(),
            constraints: Vec::new(),
            distinct_hosts: None,
            limits: Vec::new(),
            affinities: Vec::new(),
            spreads: Vec::new(),
            sticky: false,
            update: Update { max_parallel: u32::from(!kind.is_batch()), ..Update::default() },
            migrate_parallel: 1,
            reschedule: Reschedule::usual(kind),
            duration: None,
            healthy: true,
            fingerprint: String::new(),
            pod: None,
        }
    }

    /// What one allocation takes on `node`, where each whole core is worth its share of the CPU.
    pub fn ask_on(&self, node: &Node) -> Resources {
        if self.cores == 0 {
            return self.ask;
        }
        let core = node.capacity.cpu.checked_div(node.cores.into()).unwrap_or(0);
        self.ask + Resources { cpu: core.saturating_mul(self.cores.into()), ..Resources::default() }
    }

    /// What an allocation takes, to the byte if it is a pod of the size that its manifest gives.
    pub fn requests(&self, ask: Resources) -> Requests {
        self.pod
            .as_ref()
            .map(|pod| pod.requests)
            .filter(|exact| exact.rounded() == ask)
            .unwrap_or(ask.into())
    }

    /// Whether an allocation of `self` can become one of `other` without being replaced.
    pub fn same_tasks(&self, other: &Self) -> bool {
        (self.ask, self.cores, self.sticky, self.healthy) == (other.ask, other.cores, other.sticky, other.healthy)
            && (&self.ports, &self.devices, &self.volumes) == (&other.ports, &other.devices, &other.volumes)
            && (&self.drivers, self.duration, &self.fingerprint) == (&other.drivers, other.duration, &other.fingerprint)
    }
}

/// Whose allocations a rule counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Group,
    Job,
}

/// At most `most` allocations for each value of an attribute.
#[derive(Clone, Debug, PartialEq)]
pub struct Limit {
    pub attribute: Operand,
    pub most: u32,
    pub scope: Scope,
}

/// A preference for nodes that meet a condition or, with a negative weight, against them.
#[derive(Clone, Debug, PartialEq)]
pub struct Affinity {
    pub condition: Condition,
    pub weight: i32,
}

/// A preference for spreading over an attribute's values: evenly, or by percentages.
#[derive(Clone, Debug, PartialEq)]
pub struct Spread {
    pub attribute: Operand,
    pub weight: u32,
    pub targets: Vec<(String, u32)>,
}

/// A static port. The same number on two host networks does not clash.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Port {
    pub number: u16,
    pub network: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct VolumeAsk {
    pub source: String,
    pub read_only: bool,
    /// Allocation 2 mounts `source[2]`.
    pub per_alloc: bool,
}

/// How a new version replaces the old one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Update {
    /// 0 replaces all at once, with no deadline.
    pub max_parallel: u32,
    /// For a system job, a percentage of its nodes.
    pub canary: u32,
    pub auto_promote: bool,
    pub auto_revert: bool,
    pub min_healthy_time: Millis,
    /// An allocation that is not healthy by then is reported as unhealthy.
    pub healthy_deadline: Millis,
    /// 0 is no deadline.
    pub progress_deadline: Millis,
}

impl Default for Update {
    fn default() -> Self {
        Self {
            max_parallel: 1,
            canary: 0,
            auto_promote: false,
            auto_revert: false,
            min_healthy_time: Millis::seconds(10),
            healthy_deadline: Millis::seconds(300),
            progress_deadline: Millis::seconds(600),
        }
    }
}

/// When a crashed allocation is replaced.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reschedule {
    /// Replacements allowed in each `interval`. `None` is no limit.
    pub attempts: Option<u32>,
    pub interval: Millis,
    pub delay: Millis,
    /// The delay doubles with each crash, up to this.
    pub max_delay: Millis,
}

impl Reschedule {
    pub const SERVICE: Self = Self {
        attempts: None,
        interval: Millis(0),
        delay: Millis::seconds(30),
        max_delay: Millis::seconds(3600),
    };
    pub const BATCH: Self = Self {
        attempts: Some(1),
        interval: Millis::seconds(24 * 3600),
        delay: Millis::seconds(5),
        max_delay: Millis::seconds(5),
    };

    pub fn usual(kind: JobKind) -> Self {
        if kind.is_batch() { Self::BATCH } else { Self::SERVICE }
    }
}
