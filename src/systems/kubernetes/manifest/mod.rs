//! Kubernetes manifests: reading them, and writing them again with only what bears on placement.
//!
//! The structs of `document` and `pod_schema` serve both ways, so what is not read cannot reach a link.

pub(crate) mod document;
mod inspect;
mod keeper;
pub(crate) mod machine;
mod nulls;
pub(crate) mod pod_schema;
mod profile;
mod quantity;
pub(crate) mod requests;
mod rules;
mod slips;
mod translate;
mod workload;

pub use inspect::{Inspection, WorkloadSummary, inspect};
pub use machine::Machine;
pub use profile::{Configuration, Profile, Resource, Scoring};
pub use quantity::Quantity;

use crate::model::JobSpec;
use crate::problem::Problem;
use crate::record::{count, list};
use crate::systems::kubernetes::model::{Bound, Budget, Object};
use document::{Body, BudgetSpec, Document};
use std::collections::BTreeMap;

/// The most warnings that one text gives.
const WARNINGS: usize = 50;

/// What one text comes to.
#[derive(Debug, Default)]
pub struct Manifests {
    /// Each with the kind that it came from.
    pub jobs: Vec<(String, JobSpec)>,
    pub objects: Vec<Object>,
    pub nodes: Vec<Machine>,
    /// The kind and name of each document that makes no pods and is no node.
    pub others: Vec<String>,
    /// They name no line, so that they read the same once the text is redacted.
    pub warnings: Vec<Problem>,
}

/// Reads a scenario's texts in order, and keeps what one leaves for the next.
#[derive(Default)]
pub struct Reader {
    classes: workload::Classes,
    /// The kind that first had each name.
    kinds: BTreeMap<String, String>,
    /// For each workload, a number for each template that it has had.
    templates: BTreeMap<(String, String), BTreeMap<String, usize>>,
}

fn budget(document: &Document, spec: &BudgetSpec) -> Result<Object, Problem> {
    let bound = match (spec.min_available, spec.max_unavailable) {
        (Some(_), Some(_)) => {
            return Err(document.fault("give `minAvailable` or `maxUnavailable`, not both", "maxUnavailable"));
        }
        (None, Some(most)) => Some(Bound::MaxUnavailable(most)),
        (least, None) => least.map(Bound::MinAvailable),
    };
    let selector = spec.selector.as_ref().map(rules::selector).transpose();
    Ok(Object::Budget(Budget {
        namespace: document.meta.namespace().into(),
        name: document.name().into(),
        selector: selector.map_err(|(message, key)| document.fault(&message, key))?,
        bound,
        frees_unhealthy: spec.unhealthy_pod_eviction_policy.as_deref() == Some("AlwaysAllow"),
    }))
}

/// Says what was skipped, and which of it would matter in a real cluster.
fn skipped_note(kinds: &BTreeMap<&str, usize>) -> Option<String> {
    let matter = [
        ("HorizontalPodAutoscaler", "an autoscaler would change `replicas`"),
        (
            "KubeSchedulerConfiguration",
            "a scheduler's configuration goes in the policy, as `configuration`",
        ),
        ("LimitRange", "a LimitRange would fill in missing requests"),
        ("ResourceQuota", "a ResourceQuota could keep pods from being made"),
    ];
    let remarks: String = matter
        .iter()
        .filter(|(kind, _)| kinds.contains_key(kind))
        .map(|(_, why)| format!("; {why}"))
        .collect();
    let each: Vec<String> = kinds
        .iter()
        .map(|(kind, many)| if *many == 1 { kind.to_string() } else { format!("{kind} ×{many}") })
        .collect();
    let documents = count(kinds.values().sum::<usize>(), "document");
    (!kinds.is_empty())
        .then(|| format!("skipped {documents} of kinds that are not modelled: {}{remarks}", each.join(", ")))
}

impl Reader {
    /// Errors carry the text's own line.
    pub fn read(&mut self, text: &str) -> Result<Manifests, Problem> {
        self.take(&document::split(text)?)
    }

    fn take(&mut self, documents: &[Document]) -> Result<Manifests, Problem> {
        if documents.is_empty() {
            return Err(Problem::new("there is no manifest in this text"));
        }
        let (hooks, documents): (Vec<_>, Vec<_>) = documents.iter().partition(|it| it.meta.is_idle_hook());
        for document in &documents {
            if let Body::Class(class) = &document.body {
                self.classes.insert(document.name().into(), class.clone());
            }
        }
        let (mut read, mut notes) = (Manifests::default(), Vec::new());
        let (mut skipped, mut owned, mut positions) = (BTreeMap::new(), Vec::new(), BTreeMap::new());
        for document in documents {
            let (namespace, name) = (document.meta.namespace().into(), document.name().into());
            match &document.body {
                Body::Pod(_) | Body::Workload(_)
                    if document.meta.controller().is_some_and(|it| is_keeper(&it.kind)) =>
                {
                    owned.push(document.full_name());
                }
                Body::Pod(_) | Body::Workload(_) => {
                    let job = (document.kind.clone(), self.job(document, &mut notes)?);
                    match *positions.entry(job.1.name.clone()).or_insert(read.jobs.len()) {
                        at if at < read.jobs.len() => read.jobs[at] = job,
                        _ => read.jobs.push(job),
                    }
                }
                Body::Node(fields) => read.nodes.push(machine::read(document, fields)?),
                Body::Budget(spec) => read.objects.push(budget(document, spec)?),
                Body::Service(spec) => {
                    read.objects
                        .push(Object::Service { namespace, name, selector: spec.selector.clone() })
                }
                Body::Namespace => read
                    .objects
                    .push(Object::Namespace { name, labels: document.meta.labels.clone() }),
                Body::Class(_) => {}
                Body::Skipped => *skipped.entry(document.kind.as_str()).or_default() += 1,
            }
            if matches!(document.body, Body::Budget(_) | Body::Service(_) | Body::Namespace | Body::Class(_)) {
                read.others.push(format!("{} {}", document.kind, document.full_name()));
            }
        }
        notes.truncate(WARNINGS);
        notes.extend(skipped_note(&skipped));
        if !owned.is_empty() {
            notes.push(format!(
                "skipped {}, made by a controller; to rebuild a live cluster, import its output",
                list(owned)
            ));
        }
        if !hooks.is_empty() {
            let names = list(hooks.iter().map(|hook| format!("{} {}", hook.kind, hook.full_name())));
            notes.push(format!("skipped {names}: an install or an upgrade does not run that `helm.sh/hook`"));
        }
        read.warnings = notes.into_iter().map(Problem::new).collect();
        Ok(read)
    }

    fn job(&mut self, document: &Document, notes: &mut Vec<String>) -> Result<JobSpec, Problem> {
        let (kind, mut name) = (&document.kind, document.full_name());
        let first = self.kinds.entry(name.clone()).or_insert_with(|| kind.clone());
        if first != kind {
            let own = format!("{name}.{}", kind.to_lowercase());
            notes.push(format!("{name} is the name of a {first} already, so the {kind} goes by {own}"));
            name = own;
        }
        let (job, remarks) =
            workload::job(document, name, &self.classes).map_err(|(message, key)| document.fault(&message, key))?;
        notes.extend(remarks.into_iter().map(|remark| format!("{} {remark}", job.name)));
        Ok(job)
    }

    /// The text with only what bears on placement. Each template gets a number in place of the rest, in order of
    /// appearance: unlike a hash, that gives no way to test a guess at a secret.
    pub fn redact(&mut self, text: &str) -> Result<String, Problem> {
        let mut documents = document::split(text)?;
        self.take(&documents)?;
        for document in &mut documents {
            if matches!(document.body, Body::Pod(_) | Body::Workload(_)) {
                let seen = self
                    .templates
                    .entry((document.kind.clone(), document.full_name()))
                    .or_default();
                let next = seen.len() + 1;
                let number = *seen.entry(document.fingerprint()).or_insert(next);
                document.number_template(number);
            }
        }
        Ok(documents.iter().map(Document::print).collect::<Vec<_>>().join("---\n"))
    }
}

/// Whether it is a kind whose own manifest stands for what it has made.
pub(crate) fn is_keeper(kind: &str) -> bool {
    matches!(kind, "Deployment" | "ReplicaSet" | "StatefulSet" | "DaemonSet" | "Job" | "CronJob")
}
