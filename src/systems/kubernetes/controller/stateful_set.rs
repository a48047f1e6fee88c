//! The StatefulSet controller. Its pods are numbered. They start from the lowest number up, and they stop or are
//! updated from the highest number down.

use super::pass::{Pass, Template};
use crate::engine::pipeline::Request;
use crate::model::AllocId;
use crate::record::{Cause, DeploymentStatus, Picked, StopReason};
use crate::sorting::CollectSorted;
use crate::systems::kubernetes::model::{StatefulRules, Strategy};
use std::collections::BTreeMap;
use std::ops::Range;

/// What the controller remembers about one StatefulSet.
#[derive(Clone, Default)]
pub(super) struct State {
    /// The template of each pending pod, by its number.
    pending: BTreeMap<u32, Template>,
    /// The template of the last rollout that came to its end. Kubernetes calls it the current revision.
    settled: Option<Template>,
    /// Whether a pod was refused the last time that the set asked for any.
    was_refused: bool,
}

#[derive(Clone, Copy)]
struct NumberedPod {
    version: u32,
    is_ready: bool,
    /// It has been deleted on a failed node, and keeps its number until it is gone.
    is_terminating: bool,
    /// This is `None` while the pod is pending.
    alloc: Option<AllocId>,
}

/// The set's pods, placed or pending, by their numbers.
type Pods = BTreeMap<u32, NumberedPod>;

/// Decides which template a missing pod is made from.
struct Templates {
    settled: Template,
    latest: Template,
    /// The pods from this number up get the latest template.
    first_latest: u32,
}

impl Templates {
    fn for_number(&self, number: u32) -> Template {
        if number < self.first_latest {
            self.settled.clone()
        } else {
            self.latest.clone()
        }
    }
}

impl State {
    pub fn plan(&mut self, pass: &mut Pass, rules: StatefulRules) -> DeploymentStatus {
        let StatefulRules { strategy, ordered, partition } = rules;
        let replicas = pass.group.spec.count;
        let pods = self.list_pods(pass);
        let settled = self.settled_template(pass, &pods, strategy);

        // While canaries wait, they take the numbers past the last, and all the other pods keep their version.
        let has_outdated_pods = pods.values().any(|pod| pod.version != pass.job.version);
        let canaries = if has_outdated_pods { pass.canaries() } else { 0 };
        let wanted = replicas.saturating_add(canaries);
        let first_to_update = if canaries > 0 { replicas } else { partition.unwrap_or(0) };
        // Without a partition, Kubernetes takes the count of settled pods as the boundary, whatever their numbers are.
        let first_latest = if partition.is_none() && canaries == 0 {
            pods.values()
                .filter(|pod| pod.version == settled.version && !pod.is_terminating)
                .count() as u32
        } else {
            first_to_update
        };
        let templates = Templates { settled, latest: pass.latest_template(), first_latest };

        // Each stage holds up the later ones for as long as it has work.
        let is_busy = self.create_missing_pods(&pods, wanted, ordered, &templates)
            || self.is_retrying_refused_pod(&pods)
            || self.delete_surplus_pods(pass, &pods, wanted, ordered)
            || (strategy != Strategy::OnDelete && self.delete_next_outdated_pod(pass, &pods, first_to_update..wanted));
        // A pod that has just been made from the settled template may be the next to be updated.
        if !ordered && self.has_made_outdated_pod(pass, &pods, first_to_update) {
            pass.plan.again = true;
        }
        if !pass.plan.again {
            for (&number, template) in &self.pending {
                let request = Request { canary: canaries > 0 && number >= replicas, ..pass.request(template, number) };
                pass.plan.requests.push_back(request);
            }
        }

        if is_busy {
            DeploymentStatus::Running
        } else if canaries > 0 {
            DeploymentStatus::AwaitsPromotion
        } else {
            DeploymentStatus::Idle
        }
    }

    /// Forgets the pods with these numbers, which were never made. Returns whether refusals have just ended, so that
    /// the set can go on to what they held up.
    pub fn forget_refused(&mut self, numbers: impl Iterator<Item = u32>) -> bool {
        let was_refused = std::mem::take(&mut self.was_refused);
        for number in numbers {
            self.pending.remove(&number);
            self.was_refused = true;
        }
        was_refused && !self.was_refused
    }

    /// A pass of the real controller ends at a pod that it fails to make, even if the set is not ordered.
    fn is_retrying_refused_pod(&self, pods_before: &Pods) -> bool {
        self.was_refused && self.pending.keys().any(|number| !pods_before.contains_key(number))
    }

    /// Returns the number and the template of the first pending pod that is not of the latest version.
    pub fn first_outdated_pending_pod(&self, latest_version: u32) -> Option<(u32, &Template)> {
        let (number, template) = self
            .pending
            .iter()
            .find(|(_, template)| template.version != latest_version)?;
        Some((*number, template))
    }

    /// Lists all the pods, and forgets that those which have found a node were pending.
    fn list_pods(&mut self, pass: &Pass) -> Pods {
        let placed = pass.group.running().chain(pass.stranded.iter().copied()).map(|id| {
            let alloc = pass.cluster.alloc(id);
            (
                alloc.index,
                NumberedPod {
                    version: alloc.version,
                    is_ready: alloc.healthy && alloc.is_running(),
                    is_terminating: alloc.is_terminating(),
                    alloc: Some(id),
                },
            )
        });
        let mut pods: Pods = placed.collect_sorted();
        self.pending.retain(|number, _| !pods.contains_key(number));
        for (number, template) in &self.pending {
            pods.insert(
                *number,
                NumberedPod {
                    version: template.version,
                    is_ready: false,
                    is_terminating: false,
                    alloc: None,
                },
            );
        }
        pods
    }

    /// Brings the settled template up to date, and returns it.
    fn settled_template(&mut self, pass: &Pass, pods: &Pods, strategy: Strategy) -> Template {
        let replicas = pass.group.spec.count as usize;
        let updated = pods.values().filter(|pod| pod.version == pass.job.version).count();
        let ready = pods.values().filter(|pod| pod.is_ready).count();
        let rollout_is_over = updated >= replicas && ready >= replicas && pass.canaries() == 0;
        if rollout_is_over && strategy != Strategy::OnDelete {
            self.settled = Some(pass.latest_template());
        }
        let settled = self.settled.get_or_insert_with(|| {
            // A set that was found running may be in the middle of a rollout.
            let previous = pass.previous_template().filter(|_| updated < pods.len());
            previous.unwrap_or_else(|| pass.latest_template())
        });
        settled.clone()
    }

    /// Makes the missing pods below `wanted`. Returns whether an ordered set has to wait for one that is not ready.
    fn create_missing_pods(&mut self, pods: &Pods, wanted: u32, ordered: bool, templates: &Templates) -> bool {
        for number in 0..wanted {
            let pod = pods.get(&number);
            if pod.is_none() {
                self.pending.insert(number, templates.for_number(number));
            }
            if ordered && !pod.is_some_and(|pod| pod.is_ready) {
                return true;
            }
        }
        false
    }

    /// Deletes the pods from `wanted` up, the highest first, and returns whether any of them holds up an update.
    fn delete_surplus_pods(&mut self, pass: &mut Pass, pods: &Pods, wanted: u32, ordered: bool) -> bool {
        let first_unready = pods.iter().find(|(_, pod)| !pod.is_ready).map(|(number, _)| *number);
        for (&number, &pod) in pods.range(wanted..).rev() {
            // An ordered set deletes a pod that is not ready only if it is the lowest such pod.
            if ordered && (pod.is_terminating || (!pod.is_ready && first_unready != Some(number))) {
                break;
            }
            self.delete(pass, number, pod, StopReason::Picked { cause: Cause::ScaledDown, why: Picked::HighestNumber });
            // An ordered set waits for each pod to be gone, and one on a failed node never is.
            if ordered && pod.alloc.is_some_and(|id| !pass.cluster.alloc(id).is_running()) {
                break;
            }
        }
        pods.range(wanted..).any(|(_, pod)| ordered || !pod.is_terminating)
    }

    /// Deletes the highest outdated pod among `numbers`, if all above it are ready. Returns whether the update goes on.
    fn delete_next_outdated_pod(&mut self, pass: &mut Pass, pods: &Pods, numbers: Range<u32>) -> bool {
        for number in numbers.rev() {
            match pods.get(&number) {
                Some(&pod) if pod.version != pass.job.version => {
                    self.delete(pass, number, pod, pass.replacement_reason(pod.version));
                    return true;
                }
                Some(pod) if pod.is_ready => {}
                _ => return true,
            }
        }
        false
    }

    fn delete(&mut self, pass: &mut Pass, number: u32, pod: NumberedPod, reason: StopReason) {
        if pod.is_terminating {
            return;
        }
        self.pending.remove(&number);
        pass.plan.again = true;
        if let Some(id) = pod.alloc {
            pass.stop(id, reason);
        }
    }

    /// Returns whether this pass has made a pod of an old version, with a number that is to be updated.
    fn has_made_outdated_pod(&self, pass: &Pass, pods_before: &Pods, first_to_update: u32) -> bool {
        self.pending
            .range(first_to_update..)
            .any(|(number, template)| !pods_before.contains_key(number) && template.version != pass.job.version)
    }
}
