//! `deschedule` steps for the generator.

use super::choices::Choices;

/// Each plugin that can evict, with its heading and its arguments.
const PLUGINS: [(&str, &str, &str); 8] = [
    ("RemovePodsViolatingNodeTaints", "deschedule", "{includePreferNoSchedule: true}"),
    (
        "RemovePodsViolatingNodeAffinity",
        "deschedule",
        "{nodeAffinityType: [requiredDuringSchedulingIgnoredDuringExecution]}",
    ),
    ("RemovePodsViolatingInterPodAntiAffinity", "deschedule", "{}"),
    ("PodLifeTime", "deschedule", "{maxPodLifeTimeSeconds: 5}"),
    ("RemoveDuplicates", "balance", "{}"),
    (
        "LowNodeUtilization",
        "balance",
        "{useDeviationThresholds: true, thresholds: {cpu: 2}, targetThresholds: {cpu: 2}}",
    ),
    ("HighNodeUtilization", "balance", "{thresholds: {cpu: 25}}"),
    (
        "RemovePodsViolatingTopologySpreadConstraint",
        "balance",
        "{constraints: [DoNotSchedule, ScheduleAnyway]}",
    ),
];

pub fn step(choices: &mut Choices) -> String {
    let profiles: Vec<String> = (0..choices.up_to(3)).map(|_| profile(choices)).collect();
    let limit = choices.one_of(&["", "", "maxNoOfPodsToEvictPerNode: 1, ", "maxNoOfPodsToEvictTotal: 3, "]);
    format!("deschedule: {{{limit}profiles: [{}]}}", profiles.join(", "))
}

fn profile(choices: &mut Choices) -> String {
    let (name, heading, args) = choices.one_of(&PLUGINS);
    let evictor = choices.one_of(&["{}", "{nodeFit: true}", "{minReplicas: 2}", "{evictDaemonSetPods: true}"]);
    format!(
        "{{pluginConfig: [{{name: DefaultEvictor, args: {evictor}}}, {{name: {name}, args: {args}}}], \
         plugins: {{{heading}: {{enabled: [{name}]}}}}}}"
    )
}
