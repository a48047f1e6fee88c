//! The scenarios, commands and links in the README and the docs all work.

use crate::command_line::placeground;
use crate::support::{holds, parse, run};
use std::{fs, path::Path};

/// The titles of the scenarios in the docs that are there to show an expectation that fails.
const MEANT_TO_FAIL: [&str; 1] = ["Blue/green leaves the cluster lopsided"];

/// Returns the path and the text of each page.
fn pages() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|file| file.unwrap().path());
    let pages = docs
        .filter(|path| path.extension().unwrap() == "md")
        .chain([root.join("README.md")]);
    pages
        .map(|page| (page.display().to_string(), fs::read_to_string(page).unwrap()))
        .collect()
}

/// Returns the text of each fenced code block in that language, from all pages.
fn blocks(language: &str) -> Vec<String> {
    let first_line = format!("{language}\n");
    let mut blocks = Vec::new();
    for (_, text) in pages() {
        // Every second piece is between two fences.
        for block in text.split("```").skip(1).step_by(2) {
            blocks.extend(block.strip_prefix(&first_line).map(String::from));
        }
    }
    blocks
}

/// Makes a whole scenario of a block, which may show only a few steps or keys.
fn whole_scenario(block: &str) -> String {
    const START: &str = "nodes: [{name: node, count: 4, cpu: 4000, memory: 8 GiB}]\nsteps:\n- submit: {job: web}\n";
    if block.contains("\nsteps:") {
        block.to_owned()
    } else if block.contains("production:") {
        // The default policy would warn that it ignores `production`.
        format!("policy: aurora\n{START}{block}")
    } else {
        format!("{START}{block}")
    }
}

#[test]
fn every_scenario_runs_and_only_those_meant_to_fail_do() {
    let blocks = blocks("yaml");
    assert!(blocks.len() >= 6);
    let mut failed = Vec::new();
    for block in blocks {
        let text = whole_scenario(&block);
        assert_eq!(run(&text).warnings, [""; 0], "{text}");
        let scenario = parse(&text);
        if MEANT_TO_FAIL.contains(&scenario.title.as_str()) {
            // A reader who copies the scenario runs it with the seed that it gives.
            assert!(!holds(&text, scenario.seed), "{text}");
            failed.push(scenario.title);
        } else if text.contains("expect:") {
            assert!(holds(&text, 1), "{text}");
        }
    }
    assert_eq!(failed, MEANT_TO_FAIL);
}

#[test]
fn every_command_on_an_example_runs() {
    let blocks = blocks("sh").concat();
    let commands = blocks
        .lines()
        .filter(|line| line.contains("example"))
        .filter_map(|line| line.strip_prefix("placeground "));
    let commands: Vec<&str> = commands.map(|line| line.split(['#', '>']).next().unwrap()).collect();
    assert!(commands.len() >= 5);
    for command in commands {
        let (status, out, err) = placeground(&command.split_whitespace().collect::<Vec<_>>(), "");
        assert!(status == 0 && !out.is_empty(), "{command}: {err}");
    }
}

#[test]
fn every_link_between_pages_leads_somewhere() {
    let anchor = |heading: &str| {
        heading
            .to_lowercase()
            .replace(' ', "-")
            .replace(|c: char| c != '-' && !c.is_alphanumeric(), "")
    };
    for (page, text) in pages() {
        let prose: String = text.split('`').step_by(2).collect();
        let targets = prose.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for target in targets.filter(|target| !target.contains("://")) {
            let (file, fragment) = target.split_once('#').unwrap_or((target, ""));
            let path = if file.is_empty() {
                page.clone().into()
            } else {
                Path::new(&page).with_file_name(file)
            };
            assert!(path.exists(), "{page} links to {target}");
            if !fragment.is_empty() {
                let text = fs::read_to_string(path).unwrap();
                let mut headings = text.lines().filter(|line| line.starts_with('#'));
                assert!(
                    headings.any(|line| anchor(line.trim_start_matches(['#', ' '])) == fragment),
                    "{page}: {target}"
                );
            }
        }
    }
}
