//! Files and links of released formats. They are never edited: every later build must open them, to the same run.
//! A `.run` file changes only where a departure from the real scheduler is mended, which the changelog names.

use crate::support::parse;
use placeground::api::report;
use placeground::scenario::{self, Scenario};
use std::{fs, path::Path};

/// Returns a line for each step: what it placed and stopped, and what is left pending.
fn run_of(scenario: &Scenario) -> String {
    let mut text = String::new();
    for step in report::run(scenario, false).unwrap().steps {
        for placement in &step.placements {
            let node = placement.node.as_deref().unwrap_or("-");
            text += &format!("+{}/{}@{node} ", placement.job, placement.version);
        }
        for stop in &step.stops {
            text += &format!("-{}/{}@{} ", stop.job, stop.version, stop.node);
        }
        for pending in &step.pending {
            text += &format!("?{}*{} ", pending.job, pending.count);
        }
        text += ".\n";
    }
    text
}

#[test]
fn files_and_links_of_version_1_give_the_runs_that_they_gave() {
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen/v1")).unwrap();
    let files: Vec<_> = files
        .map(|file| file.unwrap().path())
        .filter(|path| path.extension() == Some("yaml".as_ref()))
        .collect();
    assert!(files.len() >= 6);
    for file in files {
        let read = |extension| fs::read_to_string(file.with_extension(extension)).unwrap();
        let written = parse(&read("yaml"));
        let (linked, at) = scenario::open_link(&read("link")).unwrap();
        assert_eq!(run_of(&written), read("run"), "{file:?}");
        assert_eq!(run_of(&linked), read("run"), "{file:?}");
        assert_eq!(at, "1.1".parse().ok());
        let without_steps = |scenario: &Scenario| Scenario { steps: Vec::new(), ..scenario.clone() };
        assert_eq!(without_steps(&linked), without_steps(&written), "{file:?}");
        assert!(linked == written || written.holds_sources(), "{file:?}");
    }
}
