//! Tells what a pasted or dropped text is. It goes by the text's outline alone, so that one with a mistake in it
//! still reaches the reader that can name the mistake.

use crate::import::File;
use crate::problem::Problem;
use crate::scenario::{SCENARIO_KEYS, is_link};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::collections::{BTreeMap, BTreeSet};

const CONFIGURATION: &str = "KubeSchedulerConfiguration";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Content {
    Scenario,
    Link,
    Jobspec,
    Manifests,
    /// A `KubeSchedulerConfiguration`.
    Configuration,
    /// The state of a live cluster, to be imported.
    Export,
}

/// What some files are, taken together. Only manifests, and the parts of an export, may come several at a time.
pub fn recognize(files: &[File]) -> Result<Content, Problem> {
    let each: Vec<Option<Content>> = files.iter().map(|file| content(&file.text)).collect();
    match each[..] {
        [Some(content)] => Ok(content),
        _ if each.contains(&Some(Content::Export)) => Ok(Content::Export),
        [] | [None] => Err(Problem::new(
            "this is not a scenario, a Nomad jobspec, a Kubernetes manifest or a cluster's export",
        )),
        _ if each.iter().all(|it| *it == Some(Content::Manifests)) => Ok(Content::Manifests),
        _ => Err(Problem::new(
            "only manifests, or the files of a cluster's export, can be taken together; give the rest one at a time",
        )),
    }
}

fn content(text: &str) -> Option<Content> {
    let text = text.trim_start_matches('\u{feff}');
    let lines = text
        .lines()
        .filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with("```"));
    let first = lines.clone().next()?.trim_start();
    match first {
        _ if is_link(&text[text.find(first)?..]) && first.contains("#v") => Some(Content::Link),
        _ if first.starts_with(['{', '[']) => json(&text[text.find(first)?..]),
        _ => outline(text, lines.filter(|line| !line.trim_start().starts_with('#'))),
    }
}

/// YAML by its outermost keys, and HCL by its `job` block.
fn outline<'a>(text: &str, mut lines: impl Iterator<Item = &'a str> + Clone) -> Option<Content> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let margin = lines.clone().filter(|line| !line.starts_with("---")).map(indent).min()?;
    let keys = lines
        .clone()
        .filter(|line| indent(line) == margin)
        .filter_map(|line| line.trim().split_once(':'));
    let has = |names: &[&str]| {
        keys.clone()
            .any(|(key, _)| names.iter().any(|name| name.eq_ignore_ascii_case(key)))
    };
    let opens_job = |line: &str| {
        let rest = line.trim_start().trim_start_matches('"').strip_prefix("job");
        rest.is_some_and(|rest| rest.starts_with([' ', '\t', '"']) && rest.contains(['"', '{']))
    };
    if lines.clone().any(|line| indent(line) == margin && opens_job(line)) {
        Some(Content::Jobspec)
    } else if has(&["apiVersion", "kind"]) {
        Some(kubernetes(text))
    } else if has(&SCENARIO_KEYS) || has(&["version", "services"]) {
        // The reader of scenarios knows a Compose file by its `services`, and says what to do with one.
        Some(Content::Scenario)
    } else {
        lines.any(opens_job).then_some(Content::Jobspec)
    }
}

fn json(text: &str) -> Option<Content> {
    let mut documents = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
    let first = documents.next()?.ok().map(RawValue::get);
    let keys: Option<BTreeMap<String, &RawValue>> = first.and_then(|first| serde_json::from_str(first).ok());
    // In a list, or in JSON that is broken, a key counts wherever it stands.
    let has = |names: &[&str]| match &keys {
        Some(keys) => names.iter().any(|name| keys.contains_key(*name)),
        None => names
            .iter()
            .any(|name| text.contains(&format!("\"{name}\":")) || text.contains(&format!("{name}: "))),
    };
    let alone = text.starts_with('{') && documents.next().is_none_or(|next| next.is_err());
    match () {
        () if has(&["nodes", "steps"]) && alone => Some(Content::Scenario),
        () if has(&["apiVersion"]) => Some(kubernetes(text)),
        () if has(&["NodeID", "Datacenter", "JobSummary", "SchedulerConfig"]) => Some(Content::Export),
        () if has(&["Job", "job", "TaskGroups"]) && alone => Some(Content::Jobspec),
        () if has(&["ID", "Job", "SchedulerConfiguration", "SchedulerAlgorithm"]) => Some(Content::Export),
        () if has(&SCENARIO_KEYS) => Some(Content::Scenario),
        () => None,
    }
}

/// Only an API server gives a node a `resourceVersion`, or lists it beside pods that have a `phase`.
fn kubernetes(text: &str) -> Content {
    let values = text.match_indices("kind").filter_map(|(at, key)| {
        let rest = text[at + key.len()..].trim_start_matches(['"', ' ']).strip_prefix(':')?;
        rest.trim_start_matches(['"', '\'', ' '])
            .split(|it: char| !it.is_ascii_alphanumeric())
            .next()
    });
    let kinds: BTreeSet<&str> = values.collect();
    let configures = |kind: &&str| matches!(*kind, CONFIGURATION | "ConfigMap") || kind.ends_with("Args");
    let is_live = text.contains("resourceVersion") || kinds.contains("Pod") && text.contains("phase");
    if text.contains(CONFIGURATION) && kinds.iter().all(configures) {
        Content::Configuration
    } else if is_live && (kinds.contains("Node") || kinds.contains("NodeList")) {
        Content::Export
    } else {
        Content::Manifests
    }
}
