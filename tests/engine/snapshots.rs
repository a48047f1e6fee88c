//! What the command line prints, kept whole in `tests/snapshots`, so that any change to a run or to its wording shows
//! in a diff. After a change that is meant, `make snapshots` rewrites the files.

use crate::command_line::placeground;
use expect_test::expect_file;
use std::fs;
use std::path::Path;

fn assert_snapshot(name: &str, arguments: &[&str], input: &str) {
    let (status, out, err) = placeground(arguments, input);
    let file = format!("{}/tests/snapshots/{name}.txt", env!("CARGO_MANIFEST_DIR"));
    expect_file![file].assert_eq(&format!("{out}{err}exit status {status}\n"));
}

/// Returns the name and text of each scenario in a folder of the repository.
fn scenarios_in(folder: &str) -> Vec<(String, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let scenarios = files.filter(|file| file.extension() == Some("yaml".as_ref()));
    let read = |file: std::path::PathBuf| {
        let name = file.file_stem().unwrap().to_string_lossy().into_owned();
        (name, fs::read_to_string(file).unwrap())
    };
    scenarios.map(read).collect()
}

#[test]
fn examples() {
    // The run of the large example would fill a hundred thousand lines.
    for (name, text) in &scenarios_in("examples/scenarios") {
        if name != "large" {
            assert_snapshot(&format!("examples/{name}"), &["run", "-"], text);
        }
    }
}

#[test]
fn lessons() {
    for (name, text) in &scenarios_in("www/lessons") {
        assert_snapshot(&format!("lessons/{name}"), &["run", "-"], text);
    }
}

#[test]
fn an_explanation_under_each_preset() {
    const SCENARIO: &str = "
nodes:
  - {name: a, count: 2, cpu: 4000, memory: 8 GiB, labels: {zone: a}}
  - {name: b, count: 2, cpu: 2000, memory: 4 GiB, labels: {zone: b}}
  - {name: small, cpu: 400, memory: 1 GiB, labels: {zone: b}}
steps:
  - submit: {job: web, count: 3, cpu: 500, memory: 1 GiB, spread: zone}";
    for preset in placeground::catalog::presets().unwrap() {
        let arguments = ["run", "-", "--at", "1.3", "--policy", &preset.name];
        assert_snapshot(&format!("explanations/{}", preset.name), &arguments, SCENARIO);
    }
}

#[test]
fn odds_and_comparisons() {
    let example = "example:blue-green";
    assert_snapshot("commands/sweep", &["sweep", example, "--runs", "200"], "");
    assert_snapshot("commands/sweep-exact", &["sweep", example, "--exact"], "");
    assert_snapshot("commands/check", &["check", example, "--runs", "20"], "");
    assert_snapshot("commands/compare", &["compare", example, "--policy", "nomad,balanced", "--runs", "20"], "");
}
