//! The blocks that bear on placement, and the names that each may hold.

use crate::limits::{ALLOCATIONS, AMOUNT};
use Kind::{Duration, Flag, Text, Texts, Whole};

/// What a key's value must be.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Text,
    Texts,
    Flag,
    /// From the first bound to the second.
    Whole(i64, i64),
    Duration,
}

#[derive(Debug)]
pub struct Shape {
    pub kind: &'static str,
    /// The key that holds its label in the API's JSON, if it has a label.
    pub label: Option<&'static str>,
    /// Whether its parent may hold several.
    pub repeats: bool,
    /// Keys that bear on placement, whose values must be known.
    pub keys: &'static [(&'static str, Kind)],
    pub blocks: &'static [&'static Shape],
    /// Other keys and blocks, with spaces between. They are kept unchecked, and may be unknown.
    others: &'static str,
}

impl Shape {
    pub fn key(&self, name: &str) -> Option<Kind> {
        self.keys.iter().find(|(key, _)| *key == name).map(|(_, kind)| *kind)
    }

    pub fn block(&self, kind: &str) -> Option<&'static Self> {
        self.blocks.iter().copied().find(|block| block.kind == kind)
    }

    pub fn placing_names(&self) -> impl Iterator<Item = &'static str> {
        self.keys
            .iter()
            .map(|(key, _)| *key)
            .chain(self.blocks.iter().map(|block| block.kind))
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.placing_names().chain(self.others.split_whitespace())
    }
}

const ONE: Shape = Shape { kind: "", label: None, repeats: false, keys: &[], blocks: &[], others: "" };
const MANY: Shape = Shape { repeats: true, ..ONE };
const NAMED: Shape = Shape { label: Some("Name"), ..MANY };
const COUNT: Kind = Whole(0, ALLOCATIONS as i64);
const SIZE: Kind = Whole(0, AMOUNT as i64);
const AT_LEAST_TEN: Kind = Whole(10, AMOUNT as i64);
const ANY_COUNT: Kind = Whole(0, u32::MAX as i64);

pub static JOB: Shape = Shape {
    kind: "job",
    label: Some("ID"),
    keys: &[("id", Text), ("type", Text), ("priority", Whole(0, 32766)), ("datacenters", Texts), ("node_pool", Text)],
    blocks: &[&GROUP, &TASK, &CONSTRAINT, &AFFINITY, &SPREAD, &UPDATE, &MIGRATE, &RESCHEDULE],
    others: "name region namespace all_at_once multiregion periodic parameterized dispatched meta ui vault secret \
             vault_token consul_token",
    ..ONE
};

pub static GROUP: Shape = Shape {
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
    ],
    others: "meta restart consul vault secret shutdown_delay disconnect max_client_disconnect \
             stop_after_client_disconnect prevent_reschedule_on_lost max_run_duration",
    ..NAMED
};

static TASK: Shape = Shape {
    kind: "task",
    keys: &[("driver", Text)],
    blocks: &[&RESOURCES, &LIFECYCLE, &CONSTRAINT, &AFFINITY, &SERVICE],
    others: "user config env meta restart kill_timeout kill_signal logs artifact vault consul template \
             dispatch_payload volume_mount csi_plugin leader shutdown_delay kind scaling secret identity action \
             schedule",
    ..NAMED
};

static RESOURCES: Shape = Shape {
    kind: "resources",
    keys: &[("cpu", SIZE), ("cores", Whole(0, 65535)), ("memory", AT_LEAST_TEN), ("secrets", SIZE)],
    blocks: &[&NETWORK, &DEVICE],
    others: "memory_max disk iops numa",
    ..ONE
};

static LIFECYCLE: Shape = Shape { kind: "lifecycle", keys: &[("hook", Text), ("sidecar", Flag)], ..ONE };

static DEVICE: Shape = Shape {
    kind: "device",
    keys: &[("count", COUNT)],
    blocks: &[&CONSTRAINT, &AFFINITY],
    ..NAMED
};

static CONSTRAINT: Shape = Shape {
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
    ..MANY
};

static AFFINITY: Shape = Shape {
    kind: "affinity",
    keys: &[
        ("attribute", Text),
        ("operator", Text),
        ("value", Text),
        ("weight", Whole(-100, 100)),
        ("version", Text),
        ("semver", Text),
        ("regexp", Text),
        ("set_contains", Text),
        ("set_contains_all", Text),
        ("set_contains_any", Text),
    ],
    ..MANY
};

static SPREAD: Shape = Shape {
    kind: "spread",
    keys: &[("attribute", Text), ("weight", Whole(1, 100))],
    blocks: &[&TARGET],
    ..MANY
};

static TARGET: Shape = Shape {
    kind: "target",
    label: Some("Value"),
    keys: &[("value", Text), ("percent", Whole(0, 100))],
    ..MANY
};

static UPDATE: Shape = Shape {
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
    others: "stagger health_check",
    ..ONE
};

static MIGRATE: Shape = Shape {
    kind: "migrate",
    keys: &[("max_parallel", ANY_COUNT)],
    others: "health_check min_healthy_time healthy_deadline",
    ..ONE
};

static RESCHEDULE: Shape = Shape {
    kind: "reschedule",
    keys: &[
        ("attempts", ANY_COUNT),
        ("unlimited", Flag),
        ("interval", Duration),
        ("delay", Duration),
        ("max_delay", Duration),
        ("delay_function", Text),
    ],
    ..ONE
};

static DISK: Shape = Shape {
    kind: "ephemeral_disk",
    keys: &[("size", AT_LEAST_TEN), ("sticky", Flag), ("migrate", Flag)],
    ..ONE
};

static NETWORK: Shape = Shape {
    kind: "network",
    blocks: &[&PORT, &RESERVED_PORT],
    others: "mode device cidr ip dns hostname mbits cni",
    ..MANY
};

const ANY_PORT: Shape = Shape {
    label: Some("Label"),
    keys: &[("static", Whole(0, 65535)), ("host_network", Text), ("ignore_collision", Flag)],
    others: "to",
    ..MANY
};
static PORT: Shape = Shape { kind: "port", ..ANY_PORT };
static RESERVED_PORT: Shape = Shape { kind: "reserved_ports", ..ANY_PORT };

static VOLUME: Shape = Shape {
    kind: "volume",
    keys: &[("type", Text), ("source", Text), ("read_only", Flag), ("per_alloc", Flag)],
    others: "sticky access_mode attachment_mode mount_options",
    ..NAMED
};

static SCALING: Shape = Shape { kind: "scaling", others: "min max policy enabled type", ..ONE };

static SERVICE: Shape = Shape {
    kind: "service",
    blocks: &[&CONNECT],
    others: "name provider cluster port tags canary_tags enable_tag_override address_mode address check check_restart \
             meta canary_meta tagged_addresses task on_update identity weights kind",
    ..MANY
};

static CONNECT: Shape = Shape {
    kind: "connect",
    blocks: &[&SIDECAR_TASK],
    others: "native gateway sidecar_service",
    ..ONE
};

static SIDECAR_TASK: Shape = Shape {
    kind: "sidecar_task",
    keys: &[("driver", Text)],
    blocks: &[&RESOURCES],
    others: "name user config env meta kill_timeout kill_signal logs shutdown_delay volume_mount identity",
    ..ONE
};

/// The API's names, where they are not just the HCL name without its underscores.
pub const API_NAMES: &[(&str, &str)] = &[
    ("Affinities", "affinity"),
    ("Artifacts", "artifact"),
    ("Attribute", "attribute"),
    ("Audience", "aud"),
    ("CSIPluginConfig", "csi_plugin"),
    ("Checks", "check"),
    ("Constraints", "constraint"),
    ("DestPath", "destination"),
    ("Destination", "destination"),
    ("Device", "device"),
    ("Devices", "device"),
    ("DiskMB", "disk"),
    ("DynamicPorts", "port"),
    ("EmbeddedTmpl", "data"),
    ("Env", "env"),
    ("Envvars", "env"),
    ("ErrMissingKey", "error_on_missing_key"),
    ("GetterHeaders", "headers"),
    ("GetterInsecure", "insecure"),
    ("GetterMode", "mode"),
    ("GetterOptions", "options"),
    ("GetterSource", "source"),
    ("Identities", "identity"),
    ("Identity", "identity"),
    ("LTarget", "attribute"),
    ("LeftDelim", "left_delimiter"),
    ("Listeners", "listener"),
    ("LogConfig", "logs"),
    ("MemoryMB", "memory"),
    ("MemoryMaxMB", "memory_max"),
    ("Mode", "mode"),
    ("Networks", "network"),
    ("Operand", "operator"),
    ("ParameterizedJob", "parameterized"),
    ("PortLabel", "port"),
    ("RTarget", "value"),
    ("RelativeDest", "destination"),
    ("Reschedule", "reschedule"),
    ("ReschedulePolicy", "reschedule"),
    ("RestartPolicy", "restart"),
    ("RightDelim", "right_delimiter"),
    ("Secrets", "secret"),
    ("SecretsMB", "secrets"),
    ("Services", "service"),
    ("SizeMB", "size"),
    ("Source", "source"),
    ("SourcePath", "source"),
    ("SpreadTarget", "target"),
    ("Spreads", "spread"),
    ("TaskGroups", "group"),
    ("Tasks", "task"),
    ("Templates", "template"),
    ("Value", "static"),
    ("VolumeMounts", "volume_mount"),
    ("Volumes", "volume"),
];
