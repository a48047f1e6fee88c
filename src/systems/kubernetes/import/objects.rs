//! The objects that bear on pods without making any: namespaces, priority classes, Services and budgets.

use super::pods::LivePod;
use super::printed;
use crate::import::gaps::Gaps;
use crate::scenario::Submit;
use crate::systems::kubernetes::manifest::document::{Body, Document, PriorityClass};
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

/// One entry of `start` with all of them, if there are any.
pub fn submit(objects: &[&Document], pods: &[LivePod], gaps: &mut Gaps) -> Option<Submit> {
    let has = |kind: &str| objects.iter().any(|document| document.kind == kind);
    for (kind, consequence) in KINDS.into_iter().filter(|(kind, _)| !has(kind)) {
        gaps.say(format!("The export has no {kind}. {consequence}"));
    }
    let classes = if has("PriorityClass") { Vec::new() } else { classes_of(pods) };
    let texts: Vec<String> = objects
        .iter()
        .copied()
        .chain(&classes)
        .filter_map(|it| printed(it, gaps))
        .collect();
    (!texts.is_empty()).then(|| Submit { kubernetes: Some(texts.join("---\n")), ..Submit::default() })
}

/// Admission has copied each class's value into the pods that name it.
fn classes_of(pods: &[LivePod]) -> Vec<Document> {
    let named = pods
        .iter()
        .filter_map(|pod| Some((pod.spec.priority_class_name.as_ref()?, (pod.spec.priority?, pod))));
    let by_name: BTreeMap<_, _> = named
        .filter(|(name, _)| !name.is_empty() && !name.starts_with("system-"))
        .collect();
    let class = |(name, (value, pod)): (&String, (i32, &LivePod))| Document {
        kind: "PriorityClass".into(),
        meta: Meta { name: Some(name.clone()), ..Meta::default() },
        body: Body::Class(PriorityClass { value, global_default: None, preemption_policy: pod.spec.preemption_policy }),
        tree: pod.document.tree.clone(),
    };
    by_name.into_iter().map(class).collect()
}
