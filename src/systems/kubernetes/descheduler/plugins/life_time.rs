//! PodLifeTime evicts the pods that are older than a limit, the oldest first. Age is told by the simulated clock.

use super::{Definition, Fields, Plugin, ReadResult, Stage, Surroundings, Turn};
use crate::model::Millis;
use crate::problem::Problem;
use crate::systems::kubernetes::descheduler::pod::RunningPod;
use crate::systems::kubernetes::descheduler::scope::{Names, Scope};
use std::rc::Rc;

pub const DEFINITION: Definition = Definition {
    name: "PodLifeTime",
    stage: Stage::Deschedule,
    help: "Evicts pods that are older than a limit, the oldest first.",
    read,
};

const MAX_AGE_KEY: &str = "maxPodLifeTimeSeconds";

/// The only one of [`STATES`] that a pod on a node is ever in here.
const RUNNING: &str = "Running";
const STATES: [&str; 24] = [
    "Completed",
    "ContainerCannotRun",
    "ContainerCreating",
    "CrashLoopBackOff",
    "CreateContainerConfigError",
    "CreateContainerError",
    "DeadlineExceeded",
    "ErrImagePull",
    "Error",
    "Evicted",
    "Failed",
    "ImagePullBackOff",
    "InvalidImageName",
    "NodeAffinity",
    "NodeLost",
    "OOMKilled",
    "Pending",
    "PodInitializing",
    RUNNING,
    "Shutdown",
    "StartError",
    "Succeeded",
    "UnexpectedAdmissionError",
    "Unknown",
];

/// The conditions that are true of every running pod, and those that are true once it is healthy.
const ALWAYS_TRUE: [&str; 3] = ["PodScheduled", "PodReadyToStartContainers", "Initialized"];
const TRUE_IF_HEALTHY: [&str; 2] = ["ContainersReady", "Ready"];

struct LifeTime {
    scope: Scope,
    owner_kinds: Names,
    max_seconds: Option<u64>,
    /// It asks for states or exit codes that no pod has here.
    wants_other_pods: bool,
    /// If there are any, a pod must match one.
    conditions: Vec<Condition>,
}

/// A test of a pod's conditions. A text that is empty matches anything.
#[derive(Default)]
struct Condition {
    kind: String,
    status: String,
    reason: String,
    min_seconds: Option<u64>,
}

fn read(args: &mut Fields, _: &Surroundings) -> ReadResult {
    let max_seconds = args.count(MAX_AGE_KEY)?;
    let states = args.choices("states", "state", &STATES)?;
    let exit_codes = args.texts("exitCodes")?;
    let mut conditions = Vec::new();
    args.each("conditions", &mut |fields| {
        conditions.push(Condition::read(fields)?);
        Ok(())
    })?;
    args.flag("includingInitContainers")?;
    args.flag("includingEphemeralContainers")?;
    if max_seconds.is_none() && states.is_empty() && exit_codes.is_empty() && conditions.is_empty() {
        return args
            .refuse(MAX_AGE_KEY, "PodLifeTime needs `maxPodLifeTimeSeconds`, `states`, `conditions` or `exitCodes`");
    }
    let takes_running_pods = states.is_empty() || states.iter().any(|state| state == RUNNING);
    Ok(Rc::new(LifeTime {
        scope: Scope::read(args)?,
        owner_kinds: Names::read(args, "ownerKinds")?,
        max_seconds,
        wants_other_pods: !takes_running_pods || !exit_codes.is_empty(),
        conditions,
    }))
}

impl Condition {
    fn read(fields: &mut Fields) -> Result<Self, Problem> {
        let condition = Self {
            kind: fields.text("type")?.into(),
            status: fields.text("status")?.into(),
            reason: fields.text("reason")?.into(),
            min_seconds: fields.count("minTimeSinceLastTransitionSeconds")?,
        };
        let texts = [&condition.kind, &condition.status, &condition.reason];
        if texts.iter().all(|text| text.is_empty()) && condition.min_seconds.is_none() {
            let message = "a condition needs `type`, `status`, `reason` or `minTimeSinceLastTransitionSeconds`";
            return fields.refuse("type", message);
        }
        Ok(condition)
    }

    /// Every condition counts as having last changed when the pod started.
    fn matches(&self, is_healthy: bool, age: u64) -> bool {
        let readiness = if is_healthy {
            ("True", "")
        } else {
            ("False", "ContainersNotReady")
        };
        let accepts = |wanted: &str, value: &str| wanted.is_empty() || wanted == value;
        let matches_any = |kinds: &[&str], (status, reason): (&str, &str)| {
            kinds.iter().any(|kind| accepts(&self.kind, kind))
                && accepts(&self.status, status)
                && accepts(&self.reason, reason)
        };
        age >= self.min_seconds.unwrap_or(0)
            && (matches_any(&ALWAYS_TRUE, ("True", "")) || matches_any(&TRUE_IF_HEALTHY, readiness))
    }
}

impl Plugin for LifeTime {
    fn run(&self, turn: &mut Turn) {
        if self.wants_other_pods {
            let finding =
                "It looks for `states` or `exitCodes` that are not modelled: here a pod on a node is always Running";
            return turn.report.add_finding(finding);
        }
        let snapshot = turn.snapshot;
        let mut pods: Vec<RunningPod> = snapshot.pods().collect();
        RunningPod::sort(&mut pods, &|pod| [pod.alloc.started.0 as i64, 0, 0]);
        for &pod in &pods {
            let age = snapshot.age(pod);
            let has_condition = |condition: &Condition| snapshot.spend(0) && condition.matches(pod.alloc.healthy, age);
            let is_old = self.max_seconds.is_none_or(|most| age > most);
            if !is_old || !(self.conditions.is_empty() || self.conditions.iter().any(has_condition)) {
                continue;
            }
            if self.owner_kinds.admit(snapshot, pod.owner().map_or("", |owner| owner.kind)) {
                turn.evict(&self.scope, pod, &|| self.why(age));
            } else {
                turn.spare(pod, "outside the plugin's `ownerKinds`");
            }
        }
        turn.report
            .add_finding_if_idle(self.why_idle(pods.first().map(|oldest| snapshot.age(*oldest))));
    }

    fn goes_by_age(&self) -> bool {
        self.max_seconds.is_some() || self.conditions.iter().any(|condition| condition.min_seconds.is_some())
    }
}

impl LifeTime {
    fn why(&self, age: u64) -> String {
        let age = Millis::seconds(age);
        match self.max_seconds {
            Some(most) => format!("it is {age} old, and `{MAX_AGE_KEY}` is {most}"),
            None if self.conditions.is_empty() => format!("it is {RUNNING}, which is among the plugin's `states`"),
            None => format!("at {age} old, it matches one of the plugin's `conditions`"),
        }
    }

    fn why_idle(&self, oldest: Option<u64>) -> String {
        match (oldest, self.max_seconds) {
            (None, _) => "No pod is running".into(),
            (Some(age), Some(most)) if age <= most => {
                let age = Millis::seconds(age);
                format!("The oldest pod is {age} old, and `{MAX_AGE_KEY}` is {most}; a `wait` lets time pass")
            }
            _ if self.conditions.is_empty() => "The pods that are old enough are evicted already".into(),
            _ => "No pod matches its `conditions`".into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_conditions_of_a_running_pod() {
        let wanting =
            |kind: &str, status: &str| Condition { kind: kind.into(), status: status.into(), ..Condition::default() };
        let for_a_minute = || Condition { min_seconds: Some(60), ..wanting("Ready", "False") };
        let cases = [
            ("a healthy pod is ready", wanting("Ready", "True"), true, 0, true),
            ("one that is not healthy is not", wanting("Ready", "True"), false, 0, false),
            ("but it is scheduled", wanting("PodScheduled", "True"), false, 0, true),
            ("a status alone matches any type", wanting("", "False"), false, 0, true),
            ("a type that no pod has", wanting("DisruptionTarget", ""), true, 0, false),
            ("the time has not passed", for_a_minute(), false, 59, false),
            ("the time has just passed", for_a_minute(), false, 60, true),
        ];
        for (rule, condition, is_healthy, age, expected) in cases {
            assert_eq!(condition.matches(is_healthy, age), expected, "{rule}");
        }
    }
}
