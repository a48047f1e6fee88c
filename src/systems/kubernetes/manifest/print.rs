//! Writes a document as YAML with only the fields that are read. Redaction and the importer both use this.

use super::admission_schema::AdmissionBody;
use super::document::{Body, Document, spec_path};
use super::kinds;
use super::object_schema::WorkloadSpec;
use super::pod_schema::Meta;
use crate::yaml;
use serde::Serialize;
use serde_json::{Value, json};

/// An empty mapping under one of these keys means something. An empty selector selects every pod, for example, and a
/// missing one selects none.
const KEPT_WHEN_EMPTY: [&str; 5] =
    ["selector", "labelSelector", "namespaceSelector", "persistentVolumeClaim", "ephemeral"];

/// The dot makes an object a custom resource, so it is skipped again when it is read back.
const SKIPPED_API_VERSION: &str = "skipped.placeground/v1";

impl Document {
    /// Returns the document as YAML, with only the fields that are read.
    pub fn print(&self) -> String {
        let head = json!({"apiVersion": self.api_version(), "kind": self.kind, "metadata": self.printed_meta()});
        print_mapping(head) + &print_mapping(self.printed_body())
    }

    fn api_version(&self) -> &'static str {
        let is_read = !matches!(self.body, Body::Skipped);
        kinds::api_version_of(&self.kind)
            .filter(|_| is_read)
            .unwrap_or(SKIPPED_API_VERSION)
    }

    fn printed_meta(&self) -> Meta {
        let mut meta = self.meta.clone();
        // Selectors look only at the labels of these kinds.
        if !matches!(self.body, Body::Pod(_) | Body::Node(_) | Body::Namespace) {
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
            Body::Node(fields) => to_value(fields),
            Body::Admission(body) => match &**body {
                AdmissionBody::Quota(fields) => to_value(fields),
                AdmissionBody::LimitRange(fields) => to_value(fields),
                AdmissionBody::RuntimeClass(fields) => to_value(fields),
            },
            Body::Namespace | Body::Skipped => json!({}),
        }
    }
}

fn printed_workload(kind: &str, mut spec: WorkloadSpec) -> Value {
    if let Some(template) = &mut spec.template {
        template.spec.drop_irrelevant();
    }
    let mut nested = to_value(&spec);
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
    drop_empty_keys(&mut mapping);
    let Value::Object(fields) = mapping else { return String::new() };
    fields.iter().map(|(key, value)| yaml::entry(key, value, 0)).collect()
}

fn drop_empty_keys(value: &mut Value) {
    match value {
        Value::Array(items) => {
            for item in items {
                drop_empty_keys(item);
            }
        }
        Value::Object(fields) => fields.retain(|key, value| {
            drop_empty_keys(value);
            says_something(key, value)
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
