//! One text for all that can only be changed by replacing a group's allocations.
//!
//! Spelling makes no difference to it: not layout, key order, HCL against JSON, nor a default written out.

use super::implied::inherited;
use super::schema::{API_NAMES, Kind};
use super::tasks::DEFAULT_ASK;
use super::tree::{Block, convert, field};
use super::value::{Map, Value};
use super::{Fallible, Notes};

const TASK_KEYS: [&str; 8] = ["driver", "user", "config", "env", "artifact", "template", "csi_plugin", "volume_mount"];
/// Blocks whose keys are the user's own, and whose values are all text.
const TEXT_MAPS: [&str; 5] = ["env", "meta", "options", "headers", "args"];
const DURATIONS: [&str; 7] = ["splay", "ttl", "min", "max", "timeout", "healthtimeout", "killtimeout"];
/// Block, key and value, for the defaults that are not blank.
const DEFAULTS: [(&str, &str, &str); 21] = [
    ("template", "changemode", "restart"),
    ("template", "splay", "5000"),
    ("template", "perms", "0644"),
    ("template", "leftdelimiter", "{{"),
    ("template", "rightdelimiter", "}}"),
    ("artifact", "mode", "any"),
    ("artifact", "destination", "local/"),
    ("vault", "env", "true"),
    ("vault", "cluster", "default"),
    ("vault", "changemode", "restart"),
    ("vault", "changesignal", "SIGHUP"),
    ("identity", "name", "default"),
    ("identity", "aud", "[\"nomadproject.io\"]"),
    ("consul", "cluster", "default"),
    ("volumemount", "propagationmode", "private"),
    ("ephemeraldisk", "size", "300"),
    ("device", "count", "1"),
    ("constraint", "operator", "="),
    ("affinity", "operator", "="),
    ("affinity", "weight", "50"),
    ("port", "hostnetwork", "default"),
];

pub fn of(job: &Block, group: &Block, notes: &mut Notes) -> Fallible<String> {
    let mut parts = Map::new();
    put(&mut parts, "ephemeral_disk", group.one("ephemeral_disk").map(whole));
    put(&mut parts, "network", Some(Value::List(group.all("network").map(network).collect())));
    put(&mut parts, "volume", Some(sorted(group.all("volume").map(whole))));
    put(&mut parts, "consul", group.get("consul").cloned());
    put(&mut parts, "service", Some(sorted(group.all("service").filter_map(connected))));
    let mut texts = vec![normal("group", &Value::Map(parts)).to_string()];
    for block in group.all("task") {
        let task = task(job, group, block);
        notes.spend(task.size(), block.line)?;
        texts.push(format!("{}: {}", Value::from(block.label.as_str()), normal("task", &task)));
    }
    texts.sort();
    Ok(texts.join("\n"))
}

fn put(parts: &mut Map, key: &str, value: Option<Value>) {
    parts.extend(value.map(|value| (key.into(), value)));
}

fn sorted(values: impl Iterator<Item = Value>) -> Value {
    let mut values: Vec<Value> = values.collect();
    values.sort_by_cached_key(|value| value.map().ok().and_then(|map| map.get("name")).map(Value::to_string));
    Value::List(values)
}

/// A block with all that it holds.
fn whole(block: &Block) -> Value {
    let mut parts: Map = block
        .entries
        .iter()
        .map(|(key, entry)| ((*key).into(), entry.value.clone()))
        .collect();
    for shape in block.shape.blocks {
        put(&mut parts, shape.kind, Some(Value::List(block.all(shape.kind).map(whole).collect())));
    }
    put(&mut parts, "name", (!block.label.is_empty()).then(|| block.label.as_str().into()));
    put(&mut parts, "doubt", block.doubt.clone());
    Value::Map(parts)
}

fn pick(block: &Block, keys: &[&str]) -> Map {
    keys.iter()
        .filter_map(|key| Some(((*key).into(), block.get(key)?.clone())))
        .collect()
}

fn network(network: &Block) -> Value {
    let mut parts = pick(network, &["mode", "mbits", "hostname", "dns", "cni"]);
    put(&mut parts, "port", Some(sorted(network.ports().map(whole))));
    // Having a network at all is a change.
    parts.insert("present".into(), Value::Flag(true));
    Value::Map(parts)
}

/// Of a sidecar's service only the port counts: its upstreams change in place.
fn connected(service: &Block) -> Option<Value> {
    let connect = service.one("connect")?;
    let mut parts = pick(service, &["name", "port"]);
    parts.extend(pick(connect, &["native", "gateway"]));
    put(
        &mut parts,
        "cluster",
        service.text("cluster").filter(|name| *name != "default").map(Value::from),
    );
    put(
        &mut parts,
        "sidecar_task",
        connect
            .one("sidecar_task")
            .map(|task| Value::List(vec![whole(task), "".into()])),
    );
    let port = |sidecar| Value::Text(format!("port {}", field(sidecar, "port").unwrap_or(&Value::Null)));
    put(&mut parts, "sidecar", connect.bodies("sidecar_service").next().map(port));
    Some(Value::Map(parts))
}

fn task(job: &Block, group: &Block, task: &Block) -> Value {
    let mut parts = pick(task, &TASK_KEYS);
    let gathered = |key| {
        [job, group, task]
            .into_iter()
            .filter_map(move |block| block.get(key))
            .flat_map(listed)
            .cloned()
    };
    put(&mut parts, "meta", Some(Value::List(gathered("meta").collect())));
    put(&mut parts, "secret", Some(Value::List(gathered("secret").collect())));
    put(&mut parts, "consul", task.get("consul").cloned());
    let vault = inherited(job, group, task, "vault");
    put(&mut parts, "vault", vault.cloned());
    put(&mut parts, "has vault", Some(Value::Flag(vault.is_some())));
    let identities = task.get("identity").into_iter().flat_map(listed);
    let identities = identities.filter(|identity| normal("identity", identity) != Value::Null);
    put(&mut parts, "identity", Some(sorted(identities.cloned())));
    put(&mut parts, "no logs", task.bodies("logs").find_map(|logs| field(logs, "disabled")).cloned());
    let restart = [task, group].into_iter().flat_map(|block| block.bodies("restart"));
    put(
        &mut parts,
        "render",
        restart
            .filter_map(|policy| field(policy, "render_templates"))
            .next()
            .cloned(),
    );

    let mut asked = Map::new();
    if let Some(resources) = task.one("resources") {
        asked = pick(resources, &["cpu", "cores", "memory", "memory_max", "secrets", "numa"]);
        put(&mut asked, "device", Some(Value::List(resources.all("device").map(whole).collect())));
        put(&mut asked, "network", Some(Value::List(resources.all("network").map(network).collect())));
    }
    for (key, default) in [("cpu", DEFAULT_ASK.cpu), ("memory", DEFAULT_ASK.memory)] {
        asked.retain(|name, value| name != key || *value != Value::Number(default as f64));
    }
    parts.insert("resources".into(), Value::Map(asked));
    Value::Map(parts)
}

fn listed(value: &Value) -> &[Value] {
    value.items().unwrap_or(std::slice::from_ref(value))
}

/// A value with one spelling for its keys, and with neither blanks nor defaults. It is null if nothing is left.
fn normal(kind: &str, value: &Value) -> Value {
    let normal = match value {
        _ if kind == "config" => verbatim(value),
        _ if TEXT_MAPS.contains(&kind) && value.bodies().next().is_some() => text_map(value),
        Value::List(items) | Value::Set(items) => match items.as_slice() {
            [only @ (Value::Map(_) | Value::Unknown(_))] => normal(kind, only),
            _ => Value::List(items.iter().map(|item| normal(kind, item)).collect()),
        },
        Value::Map(map) => Value::Map(map.iter().filter_map(|(key, value)| entry(kind, key, value)).collect()),
        _ if DURATIONS.contains(&kind) => convert(value, Kind::Duration).unwrap_or_else(|_| value.clone()),
        _ => value.clone(),
    };
    if normal.map().is_ok_and(Map::is_empty) {
        Value::Null
    } else {
        normal
    }
}

fn entry(kind: &str, key: &str, value: &Value) -> Option<(String, Value)> {
    let key = API_NAMES
        .iter()
        .find(|(api, _)| *api == key)
        .map_or(key, |(_, hcl)| hcl)
        .to_lowercase()
        .replace('_', "");
    let value = normal(&key, value);
    let text = value.text().unwrap_or_else(|_| value.to_string());
    let is_default = match DEFAULTS.iter().find(|(block, name, _)| (*block, *name) == (kind, &key)) {
        Some((.., default)) => {
            text == *default || value.is_blank() && !matches!(value, Value::Flag(_) | Value::Number(_))
        }
        None => value.is_blank() || text == "false" && key != "data",
    };
    // HCL turns `"80"` and `80` into one another.
    (!is_default).then(|| (key, value.text().map_or(value, Value::Text)))
}

/// Later bodies override earlier ones.
fn text_map(value: &Value) -> Value {
    let entries = value.bodies().flatten().filter(|(_, value)| **value != Value::Null);
    let mut map: Map = entries
        .map(|(key, it)| (key.clone(), it.text().map_or_else(|_| it.clone(), Value::Text)))
        .collect();
    let unknown: Vec<Value> = listed(value).iter().filter(|body| body.is_unknown()).cloned().collect();
    put(&mut map, "unknown bodies", (!unknown.is_empty()).then_some(Value::List(unknown)));
    Value::Map(map)
}

/// A driver's settings, in which a block is the same as a map.
fn verbatim(value: &Value) -> Value {
    match value {
        Value::List(items) | Value::Set(items) => match items.as_slice() {
            [only @ Value::Map(_)] => verbatim(only),
            _ => Value::List(items.iter().map(verbatim).collect()),
        },
        Value::Map(map) => Value::Map(map.iter().map(|(key, value)| (key.clone(), verbatim(value))).collect()),
        _ => value.clone(),
    }
}
