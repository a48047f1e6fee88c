//! Catches a rule that is misspelt or at the wrong depth, which would otherwise be passed over in silence.

use super::document::at_path;
use crate::problem::{Key, Place, Problem};
use crate::yaml::{Tree, Value};

const POD_KEYS: [&str; 9] = [
    "affinity",
    "containers",
    "hostNetwork",
    "initContainers",
    "nodeName",
    "nodeSelector",
    "priorityClassName",
    "tolerations",
    "topologySpreadConstraints",
];
const AFFINITY_KEYS: [&str; 3] = ["nodeAffinity", "podAffinity", "podAntiAffinity"];

/// Keys that are wrong here, and where they belong.
type Misplaced<'a> = (&'a [&'a str], &'a str);

fn check(tree: &Tree, known: &[&str], misplaced: &[Misplaced]) -> Result<(), Problem> {
    let Value::Map(entries) = &tree.value else { return Ok(()) };
    for (key, _) in entries.iter() {
        let name = key.text().unwrap_or_default();
        if let Some((_, home)) = misplaced.iter().find(|(keys, _)| keys.contains(&name)) {
            return Err(Problem::new(format!("`{name}` does not go here; it belongs {home}")).at(key.place));
        }
        let is_near = |known: &&str| name.len() < 40 && strsim::osa_distance(name, known) <= 1 + known.len() / 12;
        if !known.iter().any(|known| known.eq_ignore_ascii_case(name)) && known.iter().any(is_near) {
            return Err(Problem::unknown("key", name, known.iter().copied()).at(key.place));
        }
    }
    Ok(())
}

/// The keys beside `spec`. A pod's belong at `home`.
pub fn check_top(document: &Tree, home: &str) -> Result<(), Problem> {
    check(document, &[], &[(&POD_KEYS, home)])
}

pub fn check_workload(spec: &Tree) -> Result<(), Problem> {
    let in_pod: Misplaced = (&POD_KEYS, "under `template.spec`");
    let in_strategy: Misplaced = (&["maxSurge", "maxUnavailable"], "under `strategy.rollingUpdate`");
    let known = ["completions", "parallelism", "replicas", "selector", "strategy", "template", "updateStrategy"];
    check(spec, &known, &[in_pod, in_strategy])?;
    at_path(spec, &["template"]).map_or(Ok(()), |template| check(template, &["metadata"], &[in_pod]))?;
    at_path(spec, &["template", "spec"]).map_or(Ok(()), check_pod)
}

pub fn check_pod(spec: &Tree) -> Result<(), Problem> {
    let in_workload: Misplaced = (&["replicas", "strategy"], "beside `template`");
    check(spec, &POD_KEYS, &[(&AFFINITY_KEYS, "under `affinity`"), in_workload])?;
    for list in ["containers", "initContainers"]
        .into_iter()
        .filter_map(|key| at_path(spec, &[key]))
    {
        let Value::List(containers) = &list.value else { continue };
        let misplaced: [Misplaced; 2] =
            [(&POD_KEYS, "beside `containers`"), (&["requests", "limits"], "under `resources`")];
        for container in containers.iter() {
            check(container, &["resources"], &misplaced)?;
            if let Some(Value::List(ports)) = at_path(container, &["ports"]).map(|ports| &ports.value) {
                ports.iter().try_for_each(|port| check(port, &["hostPort"], &[]))?;
            }
        }
    }
    Ok(())
}

/// The first place at which the key is used, at any depth.
pub fn find_key(tree: &Tree, name: &str) -> Option<Place> {
    match &tree.value {
        Value::Scalar(..) => None,
        Value::List(items) => items.iter().find_map(|item| find_key(item, name)),
        Value::Map(entries) => tree
            .entry(name)
            .map(|(key, _)| key.place)
            .or_else(|| entries.iter().find_map(|(_, value)| find_key(value, name))),
    }
}

/// Where the line at fault has Helm's braces, that is the cause.
pub fn unrendered(text: &str, problem: Problem) -> Problem {
    let Some(Key::Line(line)) = problem.path.last() else { return problem };
    match text
        .lines()
        .nth(line.saturating_sub(1))
        .is_some_and(|line| line.contains("{{"))
    {
        true => Problem {
            message: "this is a template that has not been rendered; paste what `helm template` prints".into(),
            ..problem
        },
        false => problem,
    }
}
