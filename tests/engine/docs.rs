//! The examples in the README and the docs.

use crate::command_line::placeground;
use crate::support::{holds, run};
use std::{fs, path::Path};

fn pages() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|file| file.unwrap().path());
    let pages = docs
        .filter(|it| it.extension().unwrap() == "md")
        .chain([root.join("README.md")]);
    pages
        .map(|page| (page.display().to_string(), fs::read_to_string(page).unwrap()))
        .collect()
}

fn blocks(language: &str) -> Vec<String> {
    let of_page = |(_, text): (String, String)| {
        let blocks = text.split("```").skip(1).step_by(2);
        blocks
            .filter_map(|block| Some(block.strip_prefix(language)?.strip_prefix('\n')?.to_string()))
            .collect::<Vec<_>>()
    };
    pages().into_iter().flat_map(of_page).collect()
}

#[test]
fn every_scenario_runs() {
    const START: &str = "nodes: [{name: node, count: 4, cpu: 4000, memory: 8 GiB}]\nsteps:\n- submit: {job: web}\n";
    let blocks = blocks("yaml");
    assert!(blocks.len() >= 6);
    for block in blocks {
        let text = match &block {
            whole if whole.contains("\nsteps:") => block,
            tiers if tiers.contains("production:") => format!("policy: aurora\n{START}{block}"),
            steps if steps.starts_with("- ") => format!("{START}{block}"),
            _ => format!("{START}{block}"),
        };
        assert_eq!(run(&text).warnings, [""; 0], "{text}");
        assert!(!text.contains("expect:") || text.contains("lopsided") || holds(&text, 1), "{text}");
    }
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
            let (file, part) = target.split_once('#').unwrap_or((target, ""));
            let path = if file.is_empty() {
                page.clone().into()
            } else {
                Path::new(&page).with_file_name(file)
            };
            assert!(path.exists(), "{page} links to {target}");
            if !part.is_empty() {
                let text = fs::read_to_string(path).unwrap();
                let mut headings = text.lines().filter(|line| line.starts_with('#'));
                assert!(headings.any(|line| anchor(line.trim_start_matches(['#', ' '])) == part), "{page}: {target}");
            }
        }
    }
}
