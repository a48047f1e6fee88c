//! A group's fingerprint: one text for everything that Nomad can change only by replacing the group's allocations.
//!
//! If two versions of a group have the same fingerprint, the update is made in place. Layout, the order of keys, the
//! choice of HCL or JSON, and a default that is written out all make no difference to it.

mod normal_form;

use super::Fallible;
use super::implied::inherited;
use super::notes::Notes;
use super::tasks::DEFAULT_ASK;
use super::tree::{Block, field};
use super::value::{Map, Value};
use crate::sorting::Sort;
use normal_form::normalise;

// A change to any of these keys replaces the allocations.
const TASK_KEYS: [&str; 9] =
    ["driver", "user", "config", "env", "artifact", "template", "csi_plugin", "volume_mount", "consul"];
const RESOURCE_KEYS: [&str; 6] = ["cpu", "cores", "memory", "memory_max", "secrets", "numa"];
const NETWORK_KEYS: [&str; 5] = ["mode", "mbits", "hostname", "dns", "cni"];

/// Returns the group's fingerprint. It has one line for the group, and one for each task.
pub fn of(job: &Block, group: &Block, notes: &mut Notes) -> Fallible<String> {
    let mut lines = vec![normalise("group", &group_value(group)).to_string()];
    for task in group.blocks_of("task") {
        let value = task_value(job, group, task);
        notes.spend(value.size(), task.line)?;
        lines.push(format!("{}: {}", Value::from(task.label.as_str()), normalise("task", &value)));
    }
    lines.stable_sort();
    Ok(lines.join("\n"))
}

/// The values that count toward a fingerprint, by key.
#[derive(Default)]
struct Fields(Map);

impl Fields {
    /// Copies those of the keys that the block has.
    fn copy(&mut self, block: &Block, keys: &[&str]) {
        for key in keys {
            self.add_optional(key, block.get(key).cloned());
        }
    }

    fn add(&mut self, key: &str, value: Value) {
        self.0.insert(key.into(), value);
    }

    fn add_optional(&mut self, key: &str, value: Option<Value>) {
        if let Some(value) = value {
            self.add(key, value);
        }
    }

    /// Adds a list whose order matters.
    fn add_list(&mut self, key: &str, items: impl Iterator<Item = Value>) {
        self.add(key, Value::List(items.collect()));
    }

    /// Adds a list whose order does not matter. Its items are sorted by their names.
    fn add_sorted(&mut self, key: &str, items: impl Iterator<Item = Value>) {
        let mut items: Vec<Value> = items.collect();
        items.stable_sort_by_key(|item| item.map().ok().and_then(|map| map.get("name")).map(Value::to_string));
        self.add(key, Value::List(items));
    }

    fn into_value(self) -> Value {
        Value::Map(self.0)
    }
}

/// Returns a block with all that it holds.
fn block_value(block: &Block) -> Value {
    let mut fields = Fields::default();
    for (key, attribute) in &block.attributes {
        fields.add(key, attribute.value.clone());
    }
    for inner in block.schema.blocks {
        fields.add_list(inner.kind, block.blocks_of(inner.kind).map(block_value));
    }
    if !block.label.is_empty() {
        fields.add("name", block.label.as_str().into());
    }
    fields.add_optional("doubt", block.unknown_presence.clone());
    fields.into_value()
}

fn group_value(group: &Block) -> Value {
    let mut fields = Fields::default();
    fields.copy(group, &["consul"]);
    fields.add_optional("ephemeral_disk", group.block("ephemeral_disk").map(block_value));
    fields.add_list("network", group.blocks_of("network").map(network_value));
    fields.add_sorted("volume", group.blocks_of("volume").map(block_value));
    fields.add_sorted("service", group.blocks_of("service").filter_map(connect_service_value));
    fields.into_value()
}

fn network_value(network: &Block) -> Value {
    let mut fields = Fields::default();
    fields.copy(network, &NETWORK_KEYS);
    fields.add_sorted("port", network.ports().map(block_value));
    // Adding a network is a change even if the block is empty.
    fields.add("present", Value::Flag(true));
    fields.into_value()
}

/// Returns `None` for a service that does not use Connect. Nomad changes such a service in place.
fn connect_service_value(service: &Block) -> Option<Value> {
    let connect = service.block("connect")?;
    let mut fields = Fields::default();
    fields.copy(service, &["name", "port"]);
    fields.copy(connect, &["native", "gateway"]);
    fields.add_optional("cluster", service.text("cluster").filter(|name| *name != "default").map(Value::from));
    if let Some(task) = connect.block("sidecar_task") {
        // Adding a `sidecar_task` is a change even if the block is empty. The second item keeps it from being dropped.
        fields.add("sidecar_task", Value::List(vec![block_value(task), "".into()]));
    }
    if let Some(sidecar) = connect.bodies("sidecar_service").next() {
        // Only the sidecar's port counts. Its upstreams change in place.
        let port = field(sidecar, "port").unwrap_or(&Value::Null);
        fields.add("sidecar", Value::Text(format!("port {port}")));
    }
    Some(fields.into_value())
}

fn task_value(job: &Block, group: &Block, task: &Block) -> Value {
    let mut fields = Fields::default();
    fields.copy(task, &TASK_KEYS);
    // A task sees the `meta` and `secret` blocks of its job and its group too.
    for key in ["meta", "secret"] {
        let values = [job, group, task].into_iter().filter_map(|block| block.get(key));
        fields.add_list(key, values.flat_map(Value::items_or_self).cloned());
    }

    let vault = inherited(job, group, task, "vault");
    fields.add_optional("vault", vault.cloned());
    fields.add("has vault", Value::Flag(vault.is_some()));

    // The server gives every task a default identity, so one with only defaults is the same as none.
    let identities = task.get("identity").map(Value::items_or_self).unwrap_or_default();
    let is_custom = |identity: &&Value| normalise("identity", identity) != Value::Null;
    fields.add_sorted("identity", identities.iter().filter(is_custom).cloned());

    // Each of these two blocks has only one key that cannot change in place.
    fields.add_optional("no logs", task.bodies("logs").find_map(|logs| field(logs, "disabled")).cloned());
    let mut restart_bodies = task.bodies("restart").chain(group.bodies("restart"));
    fields.add_optional(
        "render",
        restart_bodies
            .find_map(|restart| field(restart, "render_templates"))
            .cloned(),
    );

    fields.add("resources", resources_value(task));
    fields.into_value()
}

fn resources_value(task: &Block) -> Value {
    let mut fields = Fields::default();
    if let Some(resources) = task.block("resources") {
        fields.copy(resources, &RESOURCE_KEYS);
        fields.add_list("device", resources.blocks_of("device").map(block_value));
        fields.add_list("network", resources.blocks_of("network").map(network_value));
    }
    for (key, default) in [("cpu", DEFAULT_ASK.cpu), ("memory", DEFAULT_ASK.memory)] {
        if fields.0.get(key) == Some(&Value::Number(default as f64)) {
            fields.0.remove(key);
        }
    }
    fields.into_value()
}
