//! Reads a scenario from its text, and writes it back.

use super::{FORMAT_VERSION, LANGUAGES, Scenario};
use crate::format::ForeignFile;
use crate::problem::Problem;
use crate::{limits, yaml};
use serde_json::{Map, Value};
use std::borrow::Cow;

/// A text with any of these keys at its top is meant as a scenario.
pub(super) const SCENARIO_KEYS: [&str; 5] = ["nodes", "steps", "policy", "seed", "title"];

/// Reads a scenario from YAML or JSON.
///
/// An error gives the line and column of a mistake in the syntax, an unknown key or a value of the wrong type. Whether
/// the scenario makes sense is found out when it is compiled and run.
pub fn parse(text: &str) -> Result<Scenario, Problem> {
    if text.len() > limits::SCENARIO_BYTES {
        return Err(too_large());
    }
    read_document(&json_as_yaml(text)).map_err(|problem| yaml::blame_pasting(text, problem))
}

/// Writes a scenario as YAML, leaving out most keys that have their defaults.
///
/// The jobs' own texts are written in full, with any secrets in them. Use [`share`](super::share) to pass a scenario on.
pub fn print(scenario: &Scenario) -> String {
    to_json_object(scenario)
        .iter()
        .map(|(key, value)| yaml::entry(key, value, 0))
        .collect()
}

/// Gives each problem the line and column that its path has in the scenario's text.
pub fn locate<'a>(text: &str, problems: impl IntoIterator<Item = &'a mut Problem>) {
    let unplaced: Vec<&mut Problem> = problems
        .into_iter()
        .filter(|problem| problem.place.is_none() && !problem.path.is_empty())
        .collect();
    // The text may be large, so it is parsed only if there is something to find in it.
    if unplaced.is_empty() {
        return;
    }
    let Ok(tree) = yaml::Tree::parse(text) else { return };
    for problem in unplaced {
        problem.place = Some(tree.locate(&problem.path));
    }
}

pub(super) fn to_json_object(scenario: &Scenario) -> Map<String, Value> {
    match serde_json::to_value(scenario) {
        Ok(Value::Object(object)) => object,
        _ => unreachable!("a scenario is a mapping with text for keys"),
    }
}

pub(super) fn too_large() -> Problem {
    Problem::new(format!("the scenario is past the limit of {} MiB", limits::SCENARIO_BYTES >> 20))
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

/// Returns the files of other tools for which some language has advice.
pub(super) fn foreign_files() -> impl Iterator<Item = &'static ForeignFile> {
    LANGUAGES.into_iter().flat_map(|language| language.foreign_files)
}

/// JSON is read as YAML. That works except for a few characters, which JSON allows in a string and YAML wants escaped.
fn json_as_yaml(text: &str) -> Cow<'_, str> {
    let is_unprintable = |c: char| matches!(c, '\u{7f}'..='\u{9f}' | '\u{fffe}' | '\u{ffff}');
    if text.starts_with('{') && text.contains(is_unprintable) {
        yaml::escape(text, is_unprintable).into()
    } else {
        text.into()
    }
}

fn read_document(text: &str) -> Result<Scenario, Problem> {
    let tree = yaml::Tree::parse(text)?;
    let has_key = |key: &str| tree.entry(key).is_some();
    let is_scenario = SCENARIO_KEYS.into_iter().any(has_key);
    if !is_scenario && let Some(file) = foreign_files().find(|file| has_key(file.top_key)) {
        return Err(Problem::new(file.advice));
    }
    // The version is checked first, since a newer format may have keys that this one would call unknown.
    if let Some((_, version)) = tree.entry("version") {
        // Other tools' files have a `version` too, which says nothing about this format.
        if !is_scenario && version.read::<u32>().ok() != Some(FORMAT_VERSION) {
            return Err(Problem::new("this is not a scenario: it has a `version`, but neither `nodes` nor `steps`"));
        }
        check_version(version.read()?).map_err(|problem| problem.at(version.place).within("version"))?;
    }
    tree.read()
}
