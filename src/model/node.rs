//! A machine that work can land on.

use super::{Device, Resources};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, rc::Rc};

pub type Labels = BTreeMap<String, String>;

const SIGNALS: &str = "SIGABRT,SIGALRM,SIGBUS,SIGCONT,SIGFPE,SIGHUP,SIGILL,SIGINT,SIGIO,SIGIOT,SIGKILL,SIGNULL,SIGPIPE,\
                       SIGPROF,SIGQUIT,SIGSEGV,SIGSTOP,SIGSYS,SIGTERM,SIGTRAP,SIGTSTP,SIGTTIN,SIGTTOU,SIGUSR1,SIGUSR2,\
                       SIGWINCH,SIGXCPU,SIGXFSZ";

/// What a node offers and how it is described. Allocations and status live in the cluster.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Node {
    pub name: String,
    /// `${node.unique.id}`, where it is not the name.
    pub id: Option<String>,
    pub capacity: Resources,
    /// Taken from the start, by work that the scenario does not describe.
    pub preloaded: Resources,
    pub datacenter: String,
    pub class: String,
    pub pool: Rc<str>,
    /// Nodes that were made alike share them.
    pub labels: Rc<Labels>,
    /// Attributes beyond the defaults. An empty value takes a default away.
    pub attributes: Labels,
    pub taints: Vec<String>,
    pub slots: Option<u32>,
    /// Extended resources by name and, in bytes, `memory` and `ephemeral-storage` where they are no whole MiB.
    pub allocatable: BTreeMap<String, u64>,
    /// Cores that a task can reserve whole. They share the CPU capacity equally.
    pub cores: u32,
    #[serde(serialize_with = "Device::in_full")]
    pub devices: Vec<Device>,
    pub volumes: Vec<Volume>,
    pub reserved_ports: Vec<u16>,
}

/// A folder of the node that allocations may mount.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Volume {
    pub name: String,
    pub read_only: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum NodeStatus {
    #[default]
    Up,
    /// Keeps its work and takes no more.
    Cordoned,
    /// Its work is moving away, a little at a time.
    Draining,
    /// The drain is over: whatever is left must go at once.
    Drained,
    Down,
}

impl NodeStatus {
    pub fn word(self) -> &'static str {
        match self {
            Self::Up => "up",
            Self::Cordoned => "cordoned",
            Self::Draining => "draining",
            Self::Drained => "drained",
            Self::Down => "down",
        }
    }

    /// Whether work that is there may stay.
    pub fn keeps_work(self) -> bool {
        matches!(self, Self::Up | Self::Cordoned)
    }
}

impl Node {
    /// A label as written, or one of those that every node has: for its name, its system and its architecture.
    pub fn meta(&self, key: &str) -> Option<&str> {
        self.labels.get(key).map(String::as_str).or_else(|| match key {
            "host" | "kubernetes.io/hostname" => Some(&self.name),
            "kubernetes.io/os" => self.attribute("kernel.name"),
            "kubernetes.io/arch" => self.attribute("cpu.arch"),
            // The kubelet still sets these older spellings, to the same values.
            "beta.kubernetes.io/os" | "beta.kubernetes.io/arch" => self.meta(key.strip_prefix("beta.")?),
            _ => None,
        })
    }

    /// About how many bytes its labels and lists take.
    pub fn approximate_bytes(&self) -> usize {
        let pairs = self
            .labels
            .iter()
            .chain(&self.attributes)
            .chain(self.devices.iter().flat_map(|it| &it.attributes));
        let names = self
            .volumes
            .iter()
            .map(|it| &it.name)
            .chain(self.devices.iter().map(|it| &it.name));
        let texts = pairs.flat_map(|(key, value)| [key, value]).chain(names).chain(&self.taints);
        let texts = texts
            .chain(self.allocatable.keys())
            .chain(&self.id)
            .chain([&self.datacenter, &self.class]);
        texts.map(|text| text.len() + 32).sum::<usize>() + self.pool.len() + self.reserved_ports.len() * 2
    }

    /// Returns `ask` plus the CPU of some whole cores. Each core counts as an equal share of the node's CPU.
    #[inline]
    pub fn with_cores(&self, ask: Resources, cores: u32) -> Resources {
        if cores == 0 {
            return ask;
        }
        let cpu_per_core = self.capacity.cpu.checked_div(self.cores.into()).unwrap_or(0);
        let cpu = cpu_per_core.saturating_mul(cores.into());
        ask + Resources { cpu, ..Resources::default() }
    }

    /// Like [`Node::meta`], and `datacenter`, `class` and `pool` serve as labels too.
    pub fn label(&self, key: &str) -> Option<&str> {
        self.meta(key).or(match key {
            "datacenter" => Some(self.datacenter.as_str()),
            "class" if !self.class.is_empty() => Some(self.class.as_str()),
            "pool" => Some(&self.pool),
            _ => None,
        })
    }

    /// An attribute. By default a node is Linux on amd64 with every driver, Consul, Vault and CNI.
    pub fn attribute(&self, key: &str) -> Option<&str> {
        if let Some(value) = self.attributes.get(key) {
            return (!value.is_empty()).then_some(value.as_str());
        }
        if key == "unique.hostname" {
            Some(&self.name)
        } else {
            Self::default_attribute(key)
        }
    }

    pub fn default_attribute(key: &str) -> Option<&'static str> {
        match key {
            "kernel.name" => Some("linux"),
            "cpu.arch" => Some("amd64"),
            "nomad.version" => Some("1.11.3"),
            "nomad.service_discovery" => Some("true"),
            "consul.version" => Some("1.22.0"),
            "consul.connect" => Some("true"),
            "consul.grpc" => Some("8502"),
            "consul.partition" => Some("default"),
            "vault.version" => Some("1.21.0"),
            "os.signals" => Some(SIGNALS),
            _ if key.starts_with("plugins.secrets.") => Some("1.0.0"),
            _ if key.starts_with("consul.") && key.ends_with(".grpc") => Some("8502"),
            _ if key.starts_with("consul.") && key.ends_with(".version") => Some("1.22.0"),
            _ if key.starts_with("vault.") && key.ends_with(".version") => Some("1.21.0"),
            _ if key.starts_with("plugins.cni.version.") => Some("v1.8.0"),
            _ => key
                .strip_prefix("driver.")
                .filter(|driver| !driver.contains('.'))
                .map(|_| "1"),
        }
    }
}
