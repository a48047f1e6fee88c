//! The jobspec reader, through its public functions.

mod accounting;
mod changes;
mod expressions;
mod refusals;
mod rules;
mod samples;
mod spellings;
mod variables;

use placeground::catalog::Setting;
use placeground::model::GroupSpec;
use placeground::problem::{Key, Problem};
use placeground::systems::nomad::jobspec::{self, Jobspec};
use serde_json::Value;
use std::collections::BTreeMap;

const TASK: &str = "task \"main\" { driver = \"docker\" }";

fn vars(json: Value) -> BTreeMap<String, Setting> {
    serde_json::from_value(json).unwrap()
}

#[track_caller]
fn read(text: &str) -> Jobspec {
    jobspec::read(text, &BTreeMap::new()).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// Returns a job with one group. `in_job` starts on line 2.
fn job(in_job: &str, in_group: &str) -> String {
    format!("job \"web\" {{\n{in_job}\ngroup \"web\" {{\n{in_group}\n}}\n}}\n")
}

/// Returns a job with one task. `in_group` starts on line 4.
fn in_group(in_group: &str) -> String {
    job("", &format!("{in_group}\n{TASK}"))
}

/// Returns a job with one task. `in_task` starts on line 6.
fn in_task(in_task: &str) -> String {
    job("", &format!("task \"main\" {{\ndriver = \"docker\"\n{in_task}\n}}"))
}

#[track_caller]
fn group(text: &str) -> GroupSpec {
    (*read(text).spec.groups[0]).clone()
}

#[track_caller]
fn error(text: &str) -> Problem {
    jobspec::read(text, &BTreeMap::new()).map(|_| ()).expect_err(text)
}

#[track_caller]
fn assert_says(problem: &Problem, line: usize, words: &str) {
    assert!(problem.message.contains(words), "not `{words}` at {line}: {problem}");
    assert!(problem.path == [Key::Line(line)], "not `{words}` at {line}: {problem}");
}
