//! Imports the objects that affect pods without making any: Namespaces, classes, Services, budgets, quotas and
//! LimitRanges.

use super::pods::LivePod;
use super::{join_texts, print_if_readable};
use crate::format::{Gaps, ImportedText};
use crate::systems::kubernetes::manifest::document::{Body, Document};
use crate::systems::kubernetes::manifest::object_schema::PriorityClass;
use crate::systems::kubernetes::manifest::pod_schema::Meta;
use std::collections::BTreeMap;

/// Each kind, and what to say of an export that has none. Every cluster has the first three.
const KINDS: [(&str, &str); 4] = [
    (
        "Namespace",
        "A `namespaceSelector` sees no labels without them; add `namespaces` to what you get.",
    ),
    (
        "PriorityClass",
        "Only those that pods name are known, and new pods get no default class; add `priorityclasses` to what you get.",
    ),
    ("Service", "They bear on the built-in spread; add `services` to what you get."),
    (
        "PodDisruptionBudget",
        "If the cluster has any, they bear on drains and preemption; add `pdb` to what you get.",
    ),
];

/// Returns one text with all the objects, unless there are none.
pub fn import(objects: &[&Document], pods: &[LivePod], gaps: &mut Gaps) -> Option<ImportedText> {
    let has_kind = |kind: &str| objects.iter().any(|document| document.kind == kind);
    for (kind, consequence) in KINDS {
        if !has_kind(kind) {
            gaps.note(format!("The export has no {kind}. {consequence}"));
        }
    }
    if !has_kind("ResourceQuota") && !has_kind("LimitRange") {
        gaps.note(
            "The export has no ResourceQuota or LimitRange. If the cluster has any, they bear on new pods; \
             add `resourcequotas,limitranges` to what you get.",
        );
    }
    let classes = if has_kind("PriorityClass") {
        Vec::new()
    } else {
        rebuild_classes(pods)
    };
    let documents = objects.iter().copied().chain(&classes);
    join_texts(documents.filter_map(|document| print_if_readable(document, gaps)))
}

/// Rebuilds the PriorityClasses that pods name. That is possible because admission copies a class into its pods.
fn rebuild_classes(pods: &[LivePod]) -> Vec<Document> {
    let mut classes = BTreeMap::new();
    for pod in pods {
        // The `system-` classes are built in.
        if let Some(name) = &pod.spec.priority_class_name
            && let Some(value) = pod.spec.priority
            && !name.is_empty()
            && !name.starts_with("system-")
        {
            let class = PriorityClass { value, global_default: None, preemption_policy: pod.spec.preemption_policy };
            let document = Document {
                kind: "PriorityClass".into(),
                meta: Meta { name: Some(name.clone()), ..Meta::default() },
                body: Body::Class(class),
                tree: pod.document.tree.clone(),
            };
            classes.insert(name, document);
        }
    }
    classes.into_values().collect()
}
