//! Writes a document as YAML with only the fields that are read. Redaction and the importer both use this.

use super::admission_schema::AdmissionBody;
use super::document::{Body, Document, spec_path};
use super::kinds;
use super::object_schema::WorkloadSpec;
use super::pod_schema::Meta;
use super::unknown::{self, Missing};
use crate::yaml;
use serde::Serialize;
use serde_json::{Value, json};

/// An empty mapping under one of these keys means something. An empty selector selects every pod, for example, and a
/// missing one selects none.
const KEPT_WHEN_EMPTY: [&str; 7] =
    ["selector", "labelSelector", "namespaceSelector", "persistentVolumeClaim", "ephemeral", "emptyDir", "hostPath"];

/// Under these keys every empty mapping means something, such as the `pause: {}` among a Rollout's steps.
const STRATEGIES: [&str; 4] = ["canary", "blueGreen", "rollingParams", "recreateParams"];

impl Document {
    /// Returns the document as YAML, with only the fields that are read.
    pub fn print(&self) -> String {
        let head = json!({"apiVersion": self.api_version(), "kind": self.kind, "metadata": self.printed_meta()});
        print_mapping(head) + &print_mapping(self.printed_body())
    }

    fn api_version(&self) -> &'static str {
        match self.body {
            Body::Missing(missing) => missing.api_version(),
            Body::Skipped => unknown::HARMLESS,
            _ => kinds::api_version_of(&self.kind).unwrap_or(unknown::HARMLESS),
        }
    }

    fn printed_meta(&self) -> Meta {
        let mut meta = self.meta.clone();
        // Selectors look only at the labels of these kinds.
        if self.kind != "PersistentVolume" && !matches!(self.body, Body::Pod(_) | Body::Node(_) | Body::Namespace) {
            meta.labels.clear();
        }
        meta.owner_references.retain(|owner| owner.controller == Some(true));
        meta
    }

    fn printed_body(&self) -> Value {
        match &self.body {
            Body::Pod(spec) => {
                let mut spec = spec.clone();
                spec.drop_irrelevant();
                json!({"spec": spec})
            }
            Body::Workload(spec) => printed_workload(&self.kind, (**spec).clone()),
            Body::Class(class) => to_value(class),
            Body::Budget(spec) => json!({"spec": spec}),
            Body::Service(spec) => json!({"spec": spec}),
            Body::Storage(body) => body.printed(),
            Body::Node(fields) => to_value(fields),
            Body::Admission(body) => match &**body {
                AdmissionBody::Quota(fields) => to_value(fields),
                AdmissionBody::LimitRange(fields) => to_value(fields),
                AdmissionBody::RuntimeClass(fields) => to_value(fields),
            },
            Body::Autoscaler(spec) => json!({"spec": spec}),
            Body::Missing(Missing::Pods { replicas }) => json!({"spec": {"replicas": replicas}}),
            Body::Namespace | Body::Missing(Missing::Contents) | Body::Skipped => json!({}),
        }
    }
}

fn printed_workload(kind: &str, mut spec: WorkloadSpec) -> Value {
    if let Some(template) = &mut spec.template {
        template.spec.drop_irrelevant();
    }
    let mut nested = to_value(&spec);
    if let (Value::Object(fields), Value::Object(mut own)) = (&mut nested, to_value(&spec.own)) {
        own.retain(|key, value| {
            drop_empty_keys(value, false);
            says_something(key, value) && *value != json!({})
        });
        fields.extend(own);
    }
    for key in spec_path(kind).iter().rev() {
        nested = json!({*key: nested});
    }
    nested
}

fn to_value(fields: &impl Serialize) -> Value {
    serde_json::to_value(fields).unwrap_or_default()
}

/// Writes a mapping as YAML, without the keys that say nothing.
pub fn print_mapping(mut mapping: Value) -> String {
    drop_empty_keys(&mut mapping, false);
    let Value::Object(fields) = mapping else { return String::new() };
    fields.iter().map(|(key, value)| yaml::entry(key, value, 0)).collect()
}

fn drop_empty_keys(value: &mut Value, is_in_strategy: bool) {
    match value {
        Value::Array(items) => {
            for item in items {
                drop_empty_keys(item, is_in_strategy);
            }
        }
        Value::Object(fields) => fields.retain(|key, value| {
            let is_in_strategy = is_in_strategy || STRATEGIES.contains(&key.as_str());
            drop_empty_keys(value, is_in_strategy);
            says_something(key, value) || (is_in_strategy && value.is_object())
        }),
        _ => {}
    }
}

fn says_something(key: &str, value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Array(items) => !items.is_empty(),
        Value::Object(fields) => !fields.is_empty() || KEPT_WHEN_EMPTY.contains(&key),
        _ => true,
    }
}
