//! Works out which of a workload's pods come from its current template, and how far behind the others are.

use super::files::text_at;
use super::pods::LivePod;
use super::rollouts;
use crate::sorting::Sort;
use crate::systems::kubernetes::manifest::document::{Body, Document};
use crate::systems::kubernetes::manifest::lookup::read_at;
use std::cmp::Reverse;

/// The versions that a workload's pods have.
pub struct Versions<'a> {
    /// The hash of each version, the newest first.
    hashes: Vec<&'a str>,
    /// Whether the first of them is the version of the workload's template.
    has_current: bool,
}

/// The signs that a version is the current one. The first counts for more than the second.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Evidence {
    has_the_images: bool,
    has_the_updated_count: bool,
}

impl<'a> Versions<'a> {
    /// Finds the versions of `pods`, which must be in the order of their creation. Without the workload's `document`,
    /// the newest pod is taken to be up to date.
    pub fn of(document: Option<&Document>, pods: &[LivePod<'a>]) -> Self {
        let mut hashes: Vec<&str> = Vec::new();
        for pod in pods.iter().rev() {
            if !hashes.contains(&pod.hash()) {
                hashes.push(pod.hash());
            }
        }
        let has_versions = |document: &&Document| {
            !matches!(&*document.kind, "ReplicaSet" | "ReplicationController" | "Job" | "CronJob")
        };
        let Some(document) = document.filter(has_versions) else {
            return Self { hashes, has_current: true };
        };
        // Only a StatefulSet and a Rollout name their current versions.
        match text_at(&document.tree, &["status", "updateRevision"]).or(rollouts::current_hash(document)) {
            Some(current) => {
                hashes.stable_sort_by_key(|hash| *hash != current);
                Self { has_current: hashes.first() == Some(&current), hashes }
            }
            None => Self::guess(hashes, document, pods),
        }
    }

    /// Guesses the current version from the pods' images, and from the count of updated pods in the status.
    fn guess(mut hashes: Vec<&'a str>, document: &Document, pods: &[LivePod]) -> Self {
        let updated = count_updated_pods(document);
        let evidence = |hash: &str| {
            let pods_of_version = || pods.iter().filter(|pod| pod.hash() == hash);
            Evidence {
                has_the_images: pods_of_version().any(|pod| has_the_images(pod, document)),
                has_the_updated_count: updated
                    == Some(pods_of_version().filter(|pod| !pod.is_terminating).count() as u32),
            }
        };
        hashes.stable_sort_by_key(|hash| Reverse(evidence(hash)));
        let has_current = hashes.first().is_some_and(|hash| match updated {
            // A status does not count the pods that are Terminating.
            Some(count) if pods.iter().all(|pod| pod.hash() != *hash || pod.is_terminating) => {
                count == 0 && evidence(hash).has_the_images
            }
            Some(count) => count > 0,
            None => evidence(hash).has_the_images,
        });
        Self { hashes, has_current }
    }

    /// Returns how many versions older than the template the pod is.
    pub fn behind(&self, pod: &LivePod) -> u32 {
        let newer = self.hashes.iter().position(|hash| *hash == pod.hash()).unwrap_or(0);
        newer as u32 + u32::from(!self.has_current)
    }
}

/// Returns how many pods the workload's status calls up to date, or `None` if it counts no pods at all.
fn count_updated_pods(document: &Document) -> Option<u32> {
    let count = |key| read_at::<Option<u32>>(&document.tree, &["status", key]).unwrap_or_default();
    let updated = count("updatedReplicas").or(count("updatedNumberScheduled"));
    let all = count("replicas").or(count("currentNumberScheduled"));
    // A status leaves out a count of 0.
    updated.or(all.filter(|all| *all > 0).map(|_| 0))
}

/// Returns whether the pod runs every image of the workload's template. It may also have injected sidecars.
fn has_the_images(pod: &LivePod, document: &Document) -> bool {
    let Body::Workload(spec) = &document.body else { return false };
    let mut in_template = spec.template.iter().flat_map(|template| &template.spec.containers);
    in_template.all(|wanted| pod.spec.containers.iter().any(|container| container.image == wanted.image))
}
