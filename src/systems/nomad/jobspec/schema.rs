//! The blocks of a jobspec that affect placement, and the keys and blocks that each one may hold.

use crate::limits::{ALLOCATIONS, AMOUNT};
use ValueType::{Duration, Flag, Text, Texts, Whole};

/// What a key's value must be.
#[derive(Clone, Copy, Debug)]
pub enum ValueType {
    Text,
    /// A list of texts.
    Texts,
    Flag,
    /// A whole number. Both bounds are included.
    Whole {
        least: i64,
        most: i64,
    },
    Duration,
}

/// What one kind of block may hold.
#[derive(Debug)]
pub struct BlockSchema {
    /// The block's name in HCL, such as `group`.
    pub kind: &'static str,
    /// The key that holds the block's label in the API's JSON. It is `None` if the block has no label.
    pub label_key: Option<&'static str>,
    /// Whether its parent may hold several such blocks.
    pub repeats: bool,
    /// The keys that affect placement. Their values must be known.
    pub keys: &'static [(&'static str, ValueType)],
    /// The inner blocks that affect placement.
    pub blocks: &'static [&'static BlockSchema],
    /// The other keys and blocks, separated by spaces. Their values are kept as they are, and may be unknown.
    unchecked: &'static str,
}

impl BlockSchema {
    /// Returns the type of a key that affects placement.
    pub fn type_of(&self, name: &str) -> Option<ValueType> {
        let (_, value_type) = self.keys.iter().find(|(key, _)| *key == name)?;
        Some(*value_type)
    }

    /// Returns the schema of an inner block that affects placement.
    pub fn block(&self, kind: &str) -> Option<&'static Self> {
        self.blocks.iter().copied().find(|block| block.kind == kind)
    }

    /// Returns the names of the keys and blocks that affect placement.
    pub fn placement_names(&self) -> impl Iterator<Item = &'static str> {
        let keys = self.keys.iter().map(|(key, _)| *key);
        keys.chain(self.blocks.iter().map(|block| block.kind))
    }

    /// Returns the names of all the keys and blocks that this block may hold.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.placement_names().chain(self.unchecked.split_whitespace())
    }
}

// The schemas below start from one of these three.
const SINGLE: BlockSchema = BlockSchema {
    kind: "",
    label_key: None,
    repeats: false,
    keys: &[],
    blocks: &[],
    unchecked: "",
};
const REPEATED: BlockSchema = BlockSchema { repeats: true, ..SINGLE };
const NAMED: BlockSchema = BlockSchema { label_key: Some("Name"), ..REPEATED };

const COUNT: ValueType = Whole { least: 0, most: ALLOCATIONS as i64 };
const ANY_COUNT: ValueType = Whole { least: 0, most: u32::MAX as i64 };
const SIZE: ValueType = Whole { least: 0, most: AMOUNT as i64 };
/// Nomad refuses less than 10 MiB of memory or disk.
const AT_LEAST_TEN: ValueType = Whole { least: 10, most: AMOUNT as i64 };
/// The upper bound is the highest that Nomad's `job_max_priority` can be.
const PRIORITY: ValueType = Whole { least: 0, most: 32766 };
const SIXTEEN_BITS: ValueType = Whole { least: 0, most: u16::MAX as i64 };

pub static JOB: BlockSchema = BlockSchema {
    kind: "job",
    label_key: Some("ID"),
    keys: &[("id", Text), ("type", Text), ("priority", PRIORITY), ("datacenters", Texts), ("node_pool", Text)],
    blocks: &[&GROUP, &TASK, &CONSTRAINT, &AFFINITY, &SPREAD, &UPDATE, &MIGRATE, &RESCHEDULE],
    unchecked: "name region namespace all_at_once multiregion periodic parameterized dispatched meta ui vault secret \
             vault_token consul_token",
    ..SINGLE
};

pub static GROUP: BlockSchema = BlockSchema {
    kind: "group",
    keys: &[("count", COUNT)],
    blocks: &[
        &TASK,
        &CONSTRAINT,
        &AFFINITY,
        &SPREAD,
        &UPDATE,
        &MIGRATE,
        &RESCHEDULE,
        &DISK,
        &NETWORK,
        &VOLUME,
        &SERVICE,
        &SCALING,
        &DISCONNECT,
    ],
    unchecked: "meta restart consul vault secret shutdown_delay max_client_disconnect \
             stop_after_client_disconnect prevent_reschedule_on_lost max_run_duration",
    ..NAMED
};

static TASK: BlockSchema = BlockSchema {
    kind: "task",
    keys: &[("driver", Text)],
    blocks: &[&RESOURCES, &LIFECYCLE, &CONSTRAINT, &AFFINITY, &SERVICE],
    unchecked: "user config env meta restart kill_timeout kill_signal logs artifact vault consul template \
             dispatch_payload volume_mount csi_plugin leader shutdown_delay kind scaling secret identity action \
             schedule",
    ..NAMED
};

static RESOURCES: BlockSchema = BlockSchema {
    kind: "resources",
    keys: &[("cpu", SIZE), ("cores", SIXTEEN_BITS), ("memory", AT_LEAST_TEN), ("secrets", SIZE)],
    blocks: &[&NETWORK, &DEVICE],
    unchecked: "memory_max disk iops numa",
    ..SINGLE
};

static LIFECYCLE: BlockSchema = BlockSchema { kind: "lifecycle", keys: &[("hook", Text), ("sidecar", Flag)], ..SINGLE };

static DEVICE: BlockSchema = BlockSchema {
    kind: "device",
    keys: &[("count", COUNT)],
    blocks: &[&CONSTRAINT, &AFFINITY],
    ..NAMED
};

static CONSTRAINT: BlockSchema = BlockSchema {
    kind: "constraint",
    keys: &[
        ("attribute", Text),
        ("operator", Text),
        ("value", Text),
        ("distinct_hosts", Flag),
        ("distinct_property", Text),
        ("version", Text),
        ("semver", Text),
        ("regexp", Text),
        ("set_contains", Text),
        ("set_contains_all", Text),
        ("set_contains_any", Text),
    ],
    ..REPEATED
};

static AFFINITY: BlockSchema = BlockSchema {
    kind: "affinity",
    keys: &[
        ("attribute", Text),
        ("operator", Text),
        ("value", Text),
        ("weight", Whole { least: -100, most: 100 }),
        ("version", Text),
        ("semver", Text),
        ("regexp", Text),
        ("set_contains", Text),
        ("set_contains_all", Text),
        ("set_contains_any", Text),
    ],
    ..REPEATED
};

static SPREAD: BlockSchema = BlockSchema {
    kind: "spread",
    keys: &[("attribute", Text), ("weight", Whole { least: 1, most: 100 })],
    blocks: &[&TARGET],
    ..REPEATED
};

static TARGET: BlockSchema = BlockSchema {
    kind: "target",
    label_key: Some("Value"),
    keys: &[("value", Text), ("percent", Whole { least: 0, most: 100 })],
    ..REPEATED
};

static UPDATE: BlockSchema = BlockSchema {
    kind: "update",
    keys: &[
        ("max_parallel", ANY_COUNT),
        ("canary", COUNT),
        ("auto_promote", Flag),
        ("auto_revert", Flag),
        ("min_healthy_time", Duration),
        ("healthy_deadline", Duration),
        ("progress_deadline", Duration),
    ],
    unchecked: "stagger health_check",
    ..SINGLE
};

static MIGRATE: BlockSchema = BlockSchema {
    kind: "migrate",
    keys: &[("max_parallel", ANY_COUNT)],
    unchecked: "health_check min_healthy_time healthy_deadline",
    ..SINGLE
};

static RESCHEDULE: BlockSchema = BlockSchema {
    kind: "reschedule",
    keys: &[
        ("attempts", ANY_COUNT),
        ("unlimited", Flag),
        ("interval", Duration),
        ("delay", Duration),
        ("max_delay", Duration),
        ("delay_function", Text),
    ],
    ..SINGLE
};

static DISCONNECT: BlockSchema = BlockSchema {
    kind: "disconnect",
    keys: &[("lost_after", Duration), ("replace", Flag), ("reconcile", Text), ("stop_on_client_after", Duration)],
    ..SINGLE
};

static DISK: BlockSchema = BlockSchema {
    kind: "ephemeral_disk",
    keys: &[("size", AT_LEAST_TEN), ("sticky", Flag), ("migrate", Flag)],
    ..SINGLE
};

static NETWORK: BlockSchema = BlockSchema {
    kind: "network",
    blocks: &[&PORT, &RESERVED_PORT],
    unchecked: "mode device cidr ip dns hostname mbits cni",
    ..REPEATED
};

const ANY_PORT: BlockSchema = BlockSchema {
    label_key: Some("Label"),
    keys: &[("static", SIXTEEN_BITS), ("host_network", Text), ("ignore_collision", Flag)],
    unchecked: "to",
    ..REPEATED
};
static PORT: BlockSchema = BlockSchema { kind: "port", ..ANY_PORT };
/// This is the older spelling of a static port, and the one in the API's JSON.
static RESERVED_PORT: BlockSchema = BlockSchema { kind: "reserved_ports", ..ANY_PORT };

static VOLUME: BlockSchema = BlockSchema {
    kind: "volume",
    keys: &[("type", Text), ("source", Text), ("read_only", Flag), ("per_alloc", Flag)],
    unchecked: "sticky access_mode attachment_mode mount_options",
    ..NAMED
};

static SCALING: BlockSchema = BlockSchema { kind: "scaling", unchecked: "min max policy enabled type", ..SINGLE };

static SERVICE: BlockSchema = BlockSchema {
    kind: "service",
    blocks: &[&CONNECT],
    unchecked: "name provider cluster port tags canary_tags enable_tag_override address_mode address check check_restart \
             meta canary_meta tagged_addresses task on_update identity weights kind",
    ..REPEATED
};

static CONNECT: BlockSchema = BlockSchema {
    kind: "connect",
    blocks: &[&SIDECAR_TASK],
    unchecked: "native gateway sidecar_service",
    ..SINGLE
};

static SIDECAR_TASK: BlockSchema = BlockSchema {
    kind: "sidecar_task",
    keys: &[("driver", Text)],
    blocks: &[&RESOURCES],
    unchecked: "name user config env meta kill_timeout kill_signal logs shutdown_delay volume_mount identity",
    ..SINGLE
};
