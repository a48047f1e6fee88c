//! Which of a workload's pods come from its present template, and how far behind the others are.

use super::files::text_at;
use super::pods::LivePod;
use crate::systems::kubernetes::manifest::document::{Body, Document, read_at};

pub struct Versions<'a> {
    /// Those of the pods, newest first.
    hashes: Vec<&'a str>,
    /// Whether the first is that of the template.
    has_current: bool,
}

impl<'a> Versions<'a> {
    /// `pods` are in the order of their creation. Without the workload's `document`, the newest pod is up to date.
    pub fn of(document: Option<&Document>, pods: &[LivePod<'a>]) -> Self {
        let mut hashes: Vec<&str> = Vec::new();
        for pod in pods.iter().rev() {
            if !hashes.contains(&pod.hash()) {
                hashes.push(pod.hash());
            }
        }
        let has_versions = |document: &&Document| !matches!(&*document.kind, "ReplicaSet" | "Job" | "CronJob");
        let Some(document) = document.filter(has_versions) else {
            return Self { hashes, has_current: true };
        };
        if let Some(current) = text_at(&document.tree, &["status", "updateRevision"]) {
            hashes.sort_by_key(|hash| *hash != current);
            return Self { has_current: hashes.first() == Some(&current), hashes };
        }
        // Only a StatefulSet names its version. For the rest, the signs are the images and the count in the status.
        let updated = updated_pods(document);
        let signs = |hash: &str| {
            let mut own = pods.iter().filter(|pod| pod.hash() == hash);
            let as_many = updated == Some(own.clone().count() as u32);
            (own.any(|pod| has_the_images(pod, document)), as_many)
        };
        hashes.sort_by_cached_key(|hash| std::cmp::Reverse(signs(hash)));
        let has_current = hashes
            .first()
            .is_some_and(|hash| updated.map_or(signs(hash).0, |updated| updated > 0));
        Self { hashes, has_current }
    }

    /// How many versions older than the template the pod is.
    pub fn behind(&self, pod: &LivePod) -> u32 {
        let newer = self.hashes.iter().position(|hash| *hash == pod.hash()).unwrap_or(0);
        newer as u32 + u32::from(!self.has_current)
    }
}

/// How many pods the workload calls up to date, if it counts any pods. A status leaves out a count of 0.
fn updated_pods(document: &Document) -> Option<u32> {
    let count = |key| read_at::<Option<u32>>(&document.tree, &["status", key]).unwrap_or_default();
    let updated = count("updatedReplicas").or(count("updatedNumberScheduled"));
    let all = count("replicas").or(count("currentNumberScheduled"));
    updated.or(all.filter(|all| *all > 0).map(|_| 0))
}

fn has_the_images(pod: &LivePod, document: &Document) -> bool {
    let Body::Workload(spec) = &document.body else { return false };
    let mut written = spec.template.iter().flat_map(|template| &template.spec.containers);
    written.all(|container| pod.spec.containers.iter().any(|it| it.image == container.image))
}
