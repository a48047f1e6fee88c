//! Files and links of released formats. They are never edited: every later build must open them, to the same run.
//! A `.run` file changes only where a departure from the real scheduler is mended, which the changelog names.

use crate::support::parse;
use placeground::api::report;
use placeground::scenario::{self, Scenario};
use std::{fs, path::Path};

/// A line for each step: what it placed and stopped, and what is left pending.
fn run_of(scenario: &Scenario) -> String {
    let steps = report::run(scenario, false).unwrap().steps.into_iter().map(|step| {
        let placed = step
            .placements
            .iter()
            .map(|it| format!("+{}/{}@{} ", it.job, it.version, it.node.as_deref().unwrap_or("-")));
        let stopped = step
            .stops
            .iter()
            .map(|it| format!("-{}/{}@{} ", it.job, it.version, it.node));
        let pending = step.pending.iter().map(|it| format!("?{}*{} ", it.job, it.count));
        format!("{}.\n", placed.chain(stopped).chain(pending).collect::<String>())
    });
    steps.collect()
}

#[test]
fn files_and_links_of_version_1_give_the_runs_that_they_gave() {
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen/v1")).unwrap();
    let files: Vec<_> = files
        .map(|file| file.unwrap().path())
        .filter(|it| it.extension() == Some("yaml".as_ref()))
        .collect();
    assert!(files.len() >= 6);
    for file in files {
        let read = |extension| fs::read_to_string(file.with_extension(extension)).unwrap();
        let (written, (linked, at)) = (parse(&read("yaml")), scenario::open_link(&read("link")).unwrap());
        assert_eq!(run_of(&written), read("run"), "{file:?}");
        assert_eq!(run_of(&linked), read("run"), "{file:?}");
        assert_eq!(at, "1.1".parse().ok());
        let without_steps = |it: &Scenario| Scenario { steps: Vec::new(), ..it.clone() };
        assert_eq!(without_steps(&linked), without_steps(&written), "{file:?}");
        assert!(linked == written || written.holds_sources(), "{file:?}");
    }
}
