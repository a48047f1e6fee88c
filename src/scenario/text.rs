//! A scenario's text, read and written.

use super::{FORMAT_VERSION, Scenario};
use crate::problem::Problem;
use crate::{limits, yaml};
use serde_json::{Map, Value};
use std::borrow::Cow;

/// A text with any of these at its top is meant as a scenario.
pub(crate) const SCENARIO_KEYS: [&str; 5] = ["nodes", "steps", "policy", "seed", "title"];

pub(super) fn too_large() -> Problem {
    Problem::new(format!("the scenario is past the limit of {} MiB", limits::SCENARIO_BYTES >> 20))
}

/// Reads YAML or JSON. Whether the scenario makes sense is found out when it is compiled and run.
pub fn parse(text: &str) -> Result<Scenario, Problem> {
    if text.len() > limits::SCENARIO_BYTES {
        return Err(too_large());
    }
    read_document(&as_yaml(text)).map_err(|problem| yaml::blame_pasting(text, problem))
}

/// A string of JSON may hold a few characters that YAML wants escaped.
fn as_yaml(text: &str) -> Cow<'_, str> {
    let unprintable = |it: char| matches!(it, '\u{7f}'..='\u{9f}' | '\u{fffe}' | '\u{ffff}');
    if text.starts_with('{') && text.contains(unprintable) {
        yaml::escape(text, unprintable).into()
    } else {
        text.into()
    }
}

fn read_document(text: &str) -> Result<Scenario, Problem> {
    let tree = yaml::Tree::parse(text)?;
    // Other tools' files have a `version` too, which says nothing of this format.
    let is_scenario = SCENARIO_KEYS.iter().any(|key| tree.entry(key).is_some());
    if !is_scenario && tree.entry("services").is_some() {
        return Err(Problem::new(
            "this looks like a Docker Compose file, which Placeground does not read; \
             `kompose convert` turns one into Kubernetes manifests, which it does",
        ));
    }
    if let Some((_, written)) = tree.entry("version") {
        if !is_scenario && written.read::<u32>().ok() != Some(FORMAT_VERSION) {
            return Err(Problem::new("this is not a scenario: it has a `version`, but neither `nodes` nor `steps`"));
        }
        check_version(written.read()?).map_err(|problem| problem.at(written.place).within("version"))?;
    }
    tree.read()
}

pub(super) fn check_version(version: u32) -> Result<(), Problem> {
    match version {
        FORMAT_VERSION => Ok(()),
        0 => Err(Problem::new("there is no format version 0; write `version: 1`")),
        _ => Err(Problem::new(format!(
            "this scenario has format version {version}, from a newer Placeground; this one reads version {FORMAT_VERSION}"
        ))),
    }
}

/// Gives problems the places that they have in the scenario's text.
pub fn locate<'a>(text: &str, problems: impl IntoIterator<Item = &'a mut Problem>) {
    let mut unplaced = problems
        .into_iter()
        .filter(|it| it.place.is_none() && !it.path.is_empty())
        .peekable();
    if unplaced.peek().is_some()
        && let Ok(tree) = yaml::Tree::parse(text)
    {
        unplaced.for_each(|problem| problem.place = Some(tree.locate(&problem.path)));
    }
}

pub(super) fn entries(scenario: &Scenario) -> Map<String, Value> {
    match serde_json::to_value(scenario) {
        Ok(Value::Object(entries)) => entries,
        _ => unreachable!("a scenario is a mapping with text for keys"),
    }
}

pub fn print(scenario: &Scenario) -> String {
    entries(scenario)
        .iter()
        .map(|(key, value)| yaml::entry(key, value, 0))
        .collect()
}
