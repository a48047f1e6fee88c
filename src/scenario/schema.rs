//! A JSON Schema of the scenario file, for editors. Most of it is derived; these are the types that read themselves.

use super::{Action, Cpu, Percent, Scenario, Selector, Size, Step, Teaching};
use crate::catalog::{self, OptionKind, PolicySpec, Setting};
use crate::model::Millis;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Map, Value, json};
use std::borrow::Cow;

pub fn schema() -> Schema {
    let mut schema = schemars::generate::SchemaSettings::draft07()
        .into_generator()
        .into_root_schema_for::<Scenario>();
    schema
        .as_object_mut()
        .into_iter()
        .flat_map(Map::values_mut)
        .for_each(as_lenient_as_the_reader);
    schema.insert("description".into(), "A Placeground scenario: nodes, a policy, and steps.".into());
    schema
}

/// One value stands for a list of one, and any scalar is text as it was typed.
fn as_lenient_as_the_reader(part: &mut Value) {
    match part {
        Value::Array(items) => items.iter_mut().for_each(as_lenient_as_the_reader),
        Value::Object(entries) => entries.values_mut().for_each(as_lenient_as_the_reader),
        _ => return,
    }
    let is = |kind: &str| part["type"] == kind || part["type"] == json!([kind, "null"]);
    if is("array") && part["items"].is_object() {
        let description = part.get("description").cloned();
        *part = json!({"anyOf": [part["items"], part]});
        description.into_iter().for_each(|text| part["description"] = text);
    } else if is("string") {
        part["type"] = json!(["string", "number", "boolean", "null"]);
    }
}

macro_rules! schemas {
    ($($type:ident, |$generator:pat_param| $schema:expr;)*) => {$(
        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                $schema
            }
        }
    )*};
}

schemas! {
    Cpu, |_| json_schema!({"description": "MHz or millicores: 500, 2.4 GHz, 2 cores.", "type": ["integer", "string"]});
    Size, |_| json_schema!({"description": "MiB, or with a unit: 512, 8 GiB, 8Gi.", "type": ["integer", "string"]});
    Millis, |_| json_schema!({"description": "A duration: 30s, 5m, 1h30m.", "type": "string"});
    Percent, |_| json_schema!({"type": "string", "pattern": "%$"});
    Setting, |_| json_schema!({});
    Selector, |_| json_schema!({"description": "Names of nodes, or labels such as {rack: a}.", "type": ["array", "string", "object"]});
    PolicySpec, |_| policy();
    Step, |generator| step(generator);
}

/// Any of the actions, with `pin`, `note` and the keys of a lesson beside it.
fn step(generator: &mut SchemaGenerator) -> Schema {
    let actions = Action::json_schema(generator);
    let (mut properties, mut one_of) = (Map::new(), Vec::new());
    for action in actions.get("oneOf").and_then(Value::as_array).into_iter().flatten() {
        properties.extend(action["properties"].as_object().cloned().unwrap_or_default());
        one_of.push(json!({"required": action["required"]}));
    }
    properties.insert(
        "pin".into(),
        json!({"description": "The nodes that this step's placements must land on, in order."}),
    );
    properties.insert("note".into(), json!({"type": "string"}));
    let teaching = Teaching::json_schema(generator);
    properties.extend(
        teaching
            .get("properties")
            .and_then(Value::as_object)
            .cloned()
            .unwrap_or_default(),
    );
    json_schema!({"type": "object", "properties": properties, "oneOf": one_of, "additionalProperties": false})
}

fn policy() -> Schema {
    let presets = catalog::presets().unwrap_or_default();
    let preset = json!({"enum": presets.iter().map(|preset| &preset.name).collect::<Vec<_>>()});
    let mut properties = Map::from_iter([("preset".into(), preset.clone())]);
    let structure = catalog::describe(&PolicySpec::default())
        .map(|policy| policy.structure)
        .unwrap_or_default();
    for option in presets
        .iter()
        .flat_map(|preset| &preset.options)
        .chain(&structure)
        .filter(|it| !it.key.contains('.'))
    {
        let mut described = json!({"description": option.help});
        if let OptionKind::Choice(values) = &option.kind {
            described["enum"] = json!(values);
        }
        properties.insert(option.key.clone(), described);
    }
    json_schema!({"anyOf": [preset, {"type": "object", "required": ["preset"], "properties": properties}]})
}
