//! A StatefulSet: numbered pods that start from the lowest up, and stop or update from the highest down.

use super::Pass;
use super::unplaced::{Template, Unplaced};
use crate::engine::pipeline::Request;
use crate::model::AllocId;
use crate::record::{Cause, DeploymentStatus, Picked, StopReason};
use crate::systems::kubernetes::model::{StatefulRules, Strategy};
use std::collections::BTreeMap;

/// What the controller remembers of one StatefulSet.
#[derive(Clone, Default)]
pub(super) struct Memory {
    unplaced: Unplaced<u32>,
    /// The template of the last rollout that came to its end, which Kubernetes calls the current revision.
    settled: Option<Template>,
}

#[derive(Clone, Copy)]
struct NumberedPod {
    version: u32,
    ready: bool,
    /// `None` while it is pending.
    alloc: Option<AllocId>,
}

type Pods = BTreeMap<u32, NumberedPod>;

impl Memory {
    /// The number and version of the first pending pod that was made from another template than the latest.
    pub fn outdated_pending(&self, latest: u32) -> Option<(u32, u32)> {
        let mut versions = self.unplaced.iter().map(|(number, template)| (*number, template.version));
        versions.find(|(_, version)| *version != latest)
    }

    fn pods(&mut self, pass: &Pass) -> Pods {
        let placed = pass.group.running().map(|id| {
            let alloc = pass.context.cluster.alloc(id);
            (alloc.index, NumberedPod { version: alloc.version, ready: alloc.healthy, alloc: Some(id) })
        });
        let mut pods: Pods = placed.collect();
        self.unplaced.retain(|number, _| !pods.contains_key(number));
        for (number, template) in &self.unplaced {
            pods.insert(*number, NumberedPod { version: template.version, ready: false, alloc: None });
        }
        pods
    }

    /// Brings the settled template up to date, and returns it. A set that was found running may be in mid-rollout.
    fn settle(&mut self, pass: &Pass, pods: &Pods, strategy: Strategy) -> Template {
        let updated = pods.values().filter(|pod| pod.version == pass.job.version).count();
        let ready = pods.values().filter(|pod| pod.ready).count();
        let complete = updated.min(ready) >= pass.group.spec.count as usize && strategy != Strategy::OnDelete;
        if complete && pass.canaries() == 0 {
            self.settled = Some(Template::latest(pass));
        }
        let found = || Template::previous(pass).filter(|_| updated < pods.len());
        self.settled
            .get_or_insert_with(|| found().unwrap_or_else(|| Template::latest(pass)))
            .clone()
    }

    fn delete(&mut self, pass: &mut Pass, number: u32, pod: NumberedPod, reason: StopReason) {
        self.unplaced.remove(&number);
        pass.plan.again = true;
        if let Some(id) = pod.alloc {
            pass.stop(id, reason);
        }
    }

    /// Makes the missing pods below `wanted`. Says whether one that is not ready holds up all else.
    fn create(&mut self, pods: &Pods, wanted: u32, ordered: bool, template: impl Fn(u32) -> Template) -> bool {
        for number in 0..wanted {
            let pod = pods.get(&number);
            if pod.is_none() {
                self.unplaced.insert(number, template(number));
            }
            if ordered && !pod.is_some_and(|pod| pod.ready) {
                return true;
            }
        }
        false
    }

    /// Deletes the pods from `wanted` up, highest first. In order, one that is not ready goes only if it is the
    /// lowest such. Says whether there was any.
    fn shrink(&mut self, pass: &mut Pass, pods: &Pods, wanted: u32, ordered: bool) -> bool {
        let first_unready = pods.iter().find(|(_, pod)| !pod.ready).map(|(number, _)| *number);
        for (&number, &pod) in pods.range(wanted..).rev() {
            if ordered && !pod.ready && first_unready != Some(number) {
                break;
            }
            self.delete(pass, number, pod, StopReason::Picked { cause: Cause::ScaledDown, why: Picked::HighestNumber });
        }
        pods.range(wanted..).next().is_some()
    }

    /// Deletes the highest outdated pod among `numbers`, if all above it are ready. Says whether the update goes on.
    fn update(&mut self, pass: &mut Pass, pods: &Pods, numbers: std::ops::Range<u32>) -> bool {
        for number in numbers.rev() {
            match pods.get(&number) {
                Some(&pod) if pod.version != pass.job.version => {
                    self.delete(pass, number, pod, pass.replaced(pod.version));
                    return true;
                }
                Some(pod) if pod.ready => {}
                _ => return true,
            }
        }
        false
    }
}

pub(super) fn plan(pass: &mut Pass, memory: &mut Memory, rules: StatefulRules) -> DeploymentStatus {
    let StatefulRules { strategy, ordered, partition } = rules;
    let count = pass.group.spec.count;
    let pods = memory.pods(pass);
    let settled = memory.settle(pass, &pods, strategy);
    let canaries = if pods.values().any(|pod| pod.version != pass.job.version) {
        pass.canaries()
    } else {
        0
    };
    // While canaries wait, they are the numbers past the last, and all the others keep their version.
    let wanted = count.saturating_add(canaries);
    let first_updated = if canaries > 0 { count } else { partition.unwrap_or(0) };
    let first_made_new = match partition {
        None if canaries == 0 => pods.values().filter(|pod| pod.version == settled.version).count() as u32,
        _ => first_updated,
    };
    let template = |number| {
        if number < first_made_new {
            settled.clone()
        } else {
            Template::latest(pass)
        }
    };

    let missing = pods.range(..wanted).count() < wanted as usize;
    let busy = memory.create(&pods, wanted, ordered, template)
        || memory.shrink(pass, &pods, wanted, ordered)
        || strategy != Strategy::OnDelete && memory.update(pass, &pods, first_updated..wanted);
    // A pod that has just been made from the settled template may be the next to be updated.
    let remade_old = missing
        && !ordered
        && memory
            .unplaced
            .range(first_updated..)
            .any(|(number, template)| !pods.contains_key(number) && template.version != pass.job.version);
    pass.plan.again |= remade_old;
    if !pass.plan.again {
        for (&number, template) in &memory.unplaced {
            let canary = canaries > 0 && number >= count;
            let request = Request { canary, ..template.request(pass, number) };
            pass.plan.requests.push_back(request);
        }
    }
    match canaries {
        _ if busy => DeploymentStatus::Running,
        0 => DeploymentStatus::Idle,
        _ => DeploymentStatus::AwaitsPromotion,
    }
}
