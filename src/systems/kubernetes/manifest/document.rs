//! A text of manifests as a list of documents, each with the fields that bear on placement, and back.

use super::pod_schema::{Amounts, Meta, PodSpec, PreemptionPolicy, Present, Selector, Template, fields};
use super::{nulls::without_nulls, slips};
use crate::model::Labels;
use crate::problem::{Key, Problem};
use crate::systems::kubernetes::model::Share;
use crate::yaml::{self, Tree, Value};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

fields! {
    /// Serves every kind that makes pods.
    WorkloadSpec {
        replicas: Option<u32>,
        parallelism: Option<u32>,
        completions: Option<u32>,
        completion_mode: Option<String>,
        backoff_limit: Option<u32>,
        backoff_limit_per_index: Option<u32>,
        active_deadline_seconds: Option<u32>,
        pod_failure_policy: FailurePolicy,
        suspend: Option<bool>,
        paused: Option<bool>,
        min_ready_seconds: Option<u32>,
        pod_management_policy: Option<String>,
        ordinals: Ordinals,
        selector: Option<Selector>,
        strategy: StrategySpec,
        update_strategy: StrategySpec,
        volume_claim_templates: Vec<Present>,
        template: Option<Template>,
    }
    Ordinals {
        start: Option<u32>,
    }
    FailurePolicy {
        rules: Vec<FailureRule>,
    }
    FailureRule {
        action: String,
        on_pod_conditions: Vec<PodCondition>,
    }
    PodCondition {
        #[serde(rename = "type")]
        kind: String,
    }
    #[serde(deny_unknown_fields)]
    StrategySpec {
        #[serde(rename = "type")]
        kind: Option<String>,
        rolling_update: RollingUpdate,
    }
    #[serde(deny_unknown_fields)]
    RollingUpdate {
        max_surge: Option<Share>,
        max_unavailable: Option<Share>,
        partition: Option<u32>,
    }
    PriorityClass {
        value: i32,
        global_default: Option<bool>,
        preemption_policy: Option<PreemptionPolicy>,
    }
    #[serde(deny_unknown_fields)]
    BudgetSpec {
        min_available: Option<Share>,
        max_unavailable: Option<Share>,
        selector: Option<Selector>,
        unhealthy_pod_eviction_policy: Option<String>,
    }
    ServiceSpec {
        selector: Labels,
    }
    NodeFields {
        spec: NodeSpec,
        status: NodeStatus,
    }
    NodeSpec {
        unschedulable: Option<bool>,
        taints: Vec<NodeTaint>,
    }
    NodeTaint {
        key: String,
        value: Option<String>,
        effect: String,
    }
    NodeStatus {
        allocatable: Amounts,
        capacity: Amounts,
        conditions: Vec<Condition>,
    }
    Condition {
        #[serde(rename = "type")]
        kind: String,
        status: String,
    }
}

#[derive(Clone, Debug)]
pub enum Body {
    Pod(Box<PodSpec>),
    Workload(Box<WorkloadSpec>),
    Class(PriorityClass),
    Budget(BudgetSpec),
    Service(ServiceSpec),
    Node(NodeFields),
    Namespace,
    Skipped,
}

#[derive(Clone, Debug)]
pub struct Document {
    pub kind: String,
    pub meta: Meta,
    pub body: Body,
    /// All of it as it was written, less the keys whose value is null.
    pub tree: Tree,
}

/// Gives a problem the line that it has in the manifests, in place of its path there.
pub fn in_text(problem: Problem) -> Problem {
    let line = problem.place.map(|place| Key::Line(place.line as usize));
    Problem { path: line.into_iter().collect(), place: None, ..problem }
}

pub fn at_path<'a>(tree: &'a Tree, path: &[&str]) -> Option<&'a Tree> {
    path.iter()
        .try_fold(tree, |tree, key| tree.entry(key).map(|(_, value)| value))
}

pub fn read_at<T: DeserializeOwned + Default>(tree: &Tree, path: &[&str]) -> Result<T, Problem> {
    at_path(tree, path).map_or_else(|| Ok(T::default()), Tree::read)
}

/// Where a kind keeps what a Job's or a Deployment's `spec` has.
fn spec_path(kind: &str) -> &'static [&'static str] {
    if kind == "CronJob" {
        &["spec", "jobTemplate", "spec"]
    } else {
        &["spec"]
    }
}

/// Reads every document, and every item of a `List`. Helm's heading and its notes are passed over.
pub fn split(text: &str) -> Result<Vec<Document>, Problem> {
    split_with(text, &mut |_, _, problem| Err(problem))
}

/// What to do about a document that cannot be read, given its tree and its kind. `Ok` passes over it.
type OnFault<'a> = dyn FnMut(&Tree, &str, Problem) -> Result<(), Problem> + 'a;

/// The same, and lets the caller go on past a document that cannot be read.
pub fn split_with(text: &str, on_fault: &mut OnFault) -> Result<Vec<Document>, Problem> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let text = text.split("\nNOTES:\n").next().unwrap_or_default();
    // The output of several commands, one JSON object after another, is several documents.
    let parted = (text.starts_with('{') && text.contains("}\n{")).then(|| text.replace("}\n{", "}\n--- {"));
    let text = parted.as_deref().unwrap_or(text);
    let mut documents = Vec::new();
    let read = Tree::parse_all(text).and_then(|trees| {
        trees
            .iter()
            .try_for_each(|tree| gather(tree, None, &mut documents, on_fault))
    });
    read.map_err(|problem| slips::unrendered(text, in_text(yaml::blame_pasting(text, problem))))?;
    Ok(documents)
}

fn gather(
    tree: &Tree,
    implied: Option<&str>,
    documents: &mut Vec<Document>,
    on_fault: &mut OnFault,
) -> Result<(), Problem> {
    let kind = at_path(tree, &["kind"])
        .and_then(Tree::text)
        .or(implied)
        .filter(|kind| !kind.is_empty());
    let items = at_path(tree, &["items"]).filter(|_| kind.is_some_and(|kind| kind.ends_with("List")));
    match (&items.unwrap_or(tree).value, kind) {
        (Value::List(items), _) => items
            .iter()
            .try_for_each(|item| gather(item, kind.and_then(|kind| kind.strip_suffix("List")), documents, on_fault)),
        (_, Some(kind)) => Document::read(tree, kind)
            .map(|document| documents.push(document))
            .or_else(|problem| on_fault(tree, kind, problem)),
        _ if ["LAST DEPLOYED", "Pulled"].iter().any(|key| tree.entry(key).is_some()) => Ok(()),
        _ => Err(Problem::new("this is no manifest: it has no `kind`, such as `kind: Deployment`").at(tree.place)),
    }
}

/// A kind that is read may be in any letter case. One that is a slip away from it is an error, lest it be skipped.
fn known_kind(kind: &str) -> Result<&str, Problem> {
    const READ: &str = "Deployment ReplicaSet StatefulSet DaemonSet Job CronJob Pod \
                        PriorityClass PodDisruptionBudget Service Node Namespace";
    let slips = |known: &str| {
        let near = known.len().abs_diff(kind.len()) <= 1;
        if near {
            strsim::osa_distance(&known.to_lowercase(), &kind.to_lowercase())
        } else {
            usize::MAX
        }
    };
    match READ.split(' ').map(|known| (slips(known), known)).min() {
        Some((0, known)) => Ok(known),
        Some((1, known)) => Err(Problem::unknown("kind", kind, [known])),
        _ => Ok(kind),
    }
}

impl Document {
    fn read(written: &Tree, kind: &str) -> Result<Self, Problem> {
        let tree = &without_nulls(written);
        let version = at_path(tree, &["apiVersion"]).and_then(Tree::text).unwrap_or_default();
        // Custom resources borrow these kinds' names, in groups of their own.
        let built_in = version
            .split_once('/')
            .is_none_or(|(group, _)| !group.contains('.') || group == "scheduling.k8s.io");
        let kind = if built_in {
            known_kind(kind).map_err(|problem| problem.at(tree.place))?
        } else {
            kind
        };
        let body = match kind {
            _ if !built_in => Body::Skipped,
            "Pod" => {
                slips::check_top(tree, "under `spec`")?;
                at_path(tree, &["spec"]).map_or(Ok(()), slips::check_pod)?;
                Body::Pod(read_at(tree, &["spec"])?)
            }
            _ if super::is_workload_kind(kind) => {
                slips::check_top(tree, "under `spec.template.spec`")?;
                at_path(tree, spec_path(kind)).map_or(Ok(()), slips::check_workload)?;
                let mut spec: Box<WorkloadSpec> = read_at(tree, spec_path(kind))?;
                // A null here is no mere omission: each apply clears the live count, which then defaults to 1.
                let cleared = at_path(written, &["spec", "replicas"]).is_some_and(Tree::is_null);
                if cleared && matches!(kind, "Deployment" | "ReplicaSet" | "StatefulSet") {
                    spec.replicas = Some(1);
                }
                Body::Workload(spec)
            }
            "PriorityClass" => Body::Class(tree.read()?),
            "PodDisruptionBudget" => Body::Budget(read_at(tree, &["spec"])?),
            "Service" => Body::Service(read_at(tree, &["spec"])?),
            "Node" => Body::Node(tree.read()?),
            "Namespace" => Body::Namespace,
            _ => Body::Skipped,
        };
        let skipped = matches!(body, Body::Skipped);
        let mut meta: Meta = if skipped { Meta::default() } else { read_at(tree, &["metadata"])? };
        if [["metadata", "uid"], ["status", "phase"]]
            .iter()
            .any(|path| at_path(tree, path).is_some())
        {
            // It comes from a live cluster, so its hook has been run.
            meta.annotations.hook = None;
        }
        let document = Self { kind: kind.chars().take(63).collect(), meta, body, tree: tree.clone() };
        match document.name().len() {
            0 if !skipped => Err(Problem::new(format!("this {kind} has no `metadata.name`")).at(tree.place)),
            length if length + document.meta.namespace().len() >= crate::limits::NAME_BYTES + 64 => {
                Err(Problem::new(format!("this name is past the limit of {} bytes", crate::limits::NAME_BYTES))
                    .at(tree.place))
            }
            _ => Ok(document),
        }
    }

    pub fn name(&self) -> &str {
        let generated = self
            .meta
            .generate_name
            .as_deref()
            .map(|prefix| prefix.trim_end_matches('-'));
        self.meta.name.as_deref().or(generated).unwrap_or_default().trim()
    }

    /// `name`, or `namespace/name` outside `default`.
    pub fn full_name(&self) -> String {
        match self.meta.namespace() {
            "default" => self.name().into(),
            namespace => format!("{namespace}/{}", self.name()),
        }
    }

    /// Returns a name for messages, such as `Service shop/web`.
    pub fn kind_and_name(&self) -> String {
        format!("{} {}", self.kind, self.full_name())
    }

    /// A problem with the document, at the line where it first has this key.
    pub fn fault(&self, message: &str, key: &str) -> Problem {
        let place = slips::find_key(&self.tree, key).unwrap_or(self.tree.place);
        in_text(Problem::new(format!("{} {}: {message}", self.kind, self.full_name())).at(place))
    }

    /// All of its pod template, so that any change to that is a new version.
    pub fn fingerprint(&self) -> String {
        let template = at_path(&self.tree, spec_path(&self.kind)).and_then(|spec| at_path(spec, &["template"]));
        let whole = template.unwrap_or(&self.tree);
        let parts = [&["spec"][..], &["metadata", "labels"], &["metadata", "annotations"]];
        parts
            .map(|path| at_path(whole, path).map(canonical).unwrap_or_default())
            .join("|")
    }

    /// Marks its pod template, so that it differs from those with another number once the rest is left out.
    pub fn number_template(&mut self, number: usize) {
        let template = if let Body::Workload(spec) = &mut self.body {
            spec.template.as_mut()
        } else {
            None
        };
        template.map_or(&mut self.meta, |it| &mut it.metadata).annotations.template = Some(number.to_string());
    }

    /// The document as YAML, with only what is read.
    pub fn print(&self) -> String {
        let (mut meta, mut body) = (self.meta.clone(), self.body.clone());
        if !matches!(body, Body::Pod(_) | Body::Node(_) | Body::Namespace) {
            meta.labels.clear();
        }
        meta.owner_references.retain(|owner| owner.controller == Some(true));
        let (version, rest) = match &mut body {
            Body::Pod(spec) => {
                spec.tidy();
                ("v1", json!({"spec": spec}))
            }
            Body::Workload(spec) => {
                spec.template.iter_mut().for_each(|template| template.spec.tidy());
                let nested = spec_path(&self.kind)
                    .iter()
                    .rev()
                    .fold(value(spec), |inner, key| json!({*key: inner}));
                (if self.kind.ends_with("Job") { "batch/v1" } else { "apps/v1" }, nested)
            }
            Body::Class(class) => ("scheduling.k8s.io/v1", value(class)),
            Body::Budget(spec) => ("policy/v1", json!({"spec": spec})),
            Body::Service(spec) => ("v1", json!({"spec": spec})),
            Body::Node(fields) => ("v1", value(fields)),
            Body::Namespace => ("v1", json!({})),
            Body::Skipped => ("skipped.placeground/v1", json!({})),
        };
        print(json!({"apiVersion": version, "kind": self.kind, "metadata": meta})) + &print(rest)
    }
}

fn value(fields: &impl Serialize) -> serde_json::Value {
    serde_json::to_value(fields).unwrap_or_default()
}

/// A mapping as YAML, without the keys that say nothing.
pub fn print(mut fields: serde_json::Value) -> String {
    prune(&mut fields);
    fields
        .as_object()
        .into_iter()
        .flatten()
        .map(|(key, value)| yaml::entry(key, value, 0))
        .collect()
}

fn prune(value: &mut serde_json::Value) {
    use serde_json::Value::{Array, Null, Object};
    const TELLING: [&str; 5] = ["selector", "labelSelector", "namespaceSelector", "persistentVolumeClaim", "ephemeral"];
    match value {
        Array(items) => items.iter_mut().for_each(prune),
        Object(entries) => entries.retain(|key, value| {
            prune(value);
            match value {
                Null => false,
                Array(items) => !items.is_empty(),
                Object(entries) => !entries.is_empty() || TELLING.contains(&key.as_str()),
                _ => true,
            }
        }),
        _ => {}
    }
}

/// The same text for the same content, whatever its layout and the order of its keys.
fn canonical(tree: &Tree) -> String {
    match &tree.value {
        _ if tree.is_null() => String::new(),
        Value::Scalar(text, _) => format!("{}:{text}", text.len()),
        Value::List(items) => items.iter().map(|item| format!("[{}]", canonical(item))).collect(),
        Value::Map(entries) => {
            let written = entries.iter().map(|(key, value)| (canonical(key), canonical(value)));
            let mut written: Vec<_> = written.filter(|(_, value)| !value.is_empty()).collect();
            written.sort();
            written.iter().map(|(key, value)| format!("{{{key}={value}}}")).collect()
        }
    }
}
