//! The commands and output formats that a CI pipeline uses.

use crate::command_line::{BLUE_GREEN, json_of, placeground};
use crate::support::assert_has;
use std::{fs, path::Path};

/// Writes the files into a temporary folder, and returns its path.
fn folder(name: &str, files: &[(&str, &str)]) -> String {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::create_dir_all(folder.join("deeper")).unwrap();
    for (name, text) in files {
        fs::write(folder.join(name), text).unwrap();
    }
    folder.display().to_string()
}

#[test]
fn check_goes_through_a_folder_and_past_a_bad_file() {
    let lopsided = placeground(&["examples", BLUE_GREEN], "").1.replace("web", "\"<w|b>\"");
    let lenient = lopsided.replace("max_per_node: 1", "max_per_node: 1, in_runs: 30%");
    let folder = folder(
        "check",
        &[("a.yaml", "steps: 1"), ("deeper/b.yml", &lopsided), ("c.yaml", &lenient), ("notes.txt", "x")],
    );
    let check = |format| placeground(&["check", &folder, "--seeds", "1..40", "--shrink", "--format", format], "");
    let (status, out, err) = check("text");
    assert_eq!(status, 2);
    assert_has(&err, "a.yaml: line 1");
    for expected in ["c.yaml: 1 expectation held over 40 runs", "b.yml: step 4 broke in", "smallest: http"] {
        assert_has(&out, expected);
    }
    let (_, junit, _) = check("junit");
    for expected in ["tests=\"1\" failures=\"1\" errors=\"0\"", "<error message=", "of &lt;w|b&gt;"] {
        assert_has(&junit, expected);
    }
    let (_, markdown, _) = check("markdown");
    for expected in ["| 1 | 40 | 1 failed |", "of \\<w\\|b\\>", "[Watch seed "] {
        assert_has(&markdown, expected);
    }
    assert_eq!(json_of(&["check", &format!("{folder}/c.yaml")])[0]["runs"], 1000);
}

#[test]
fn ranges_of_seeds_add_up_to_the_whole_sweep() {
    let broken = |seeds| {
        json_of(&["sweep", BLUE_GREEN, "--seeds", seeds])["expectations"][0]["broken"]
            .as_u64()
            .unwrap()
    };
    assert_eq!(broken("1..120") + broken("121..200"), broken("1..200"));
}

#[test]
fn one_placement_can_be_explained_alone() {
    assert_eq!(
        json_of(&["run", BLUE_GREEN, "--explain", "--at", "2.2"]),
        json_of(&["run", BLUE_GREEN, "--explain"])["steps"][1]["placements"][1]
    );
    assert_has(
        &placeground(&["run", BLUE_GREEN, "--at", "2.2"], "").1,
        "final score: (0.647 − 0.667) / 2 = −0.010",
    );
}

#[test]
fn csv_cells_stay_text() {
    let text = "nodes: [{name: '=SUM(1,\"2\")', cpu: 100, memory: 300}]\nsteps: [{submit: {job: '010'}}]";
    let csv = placeground(&["run", "-", "--format", "csv"], text).1;
    assert_eq!(csv.lines().nth(1), Some(r#"1,1,0.0,"'010","'010",1,100,300,"'=SUM(1,""2"")",1"#));
    assert_has(
        &placeground(&["sweep", BLUE_GREEN, "--exact", "--format", "csv"], "").1,
        "\"[2, 1, 0, 0]\",0.5,,,,",
    );
}

#[test]
fn the_schema_and_shell_completions_are_printed() {
    let schema: serde_json::Value = serde_json::from_str(&placeground(&["schema"], "").1).unwrap();
    let definitions = &schema["definitions"];
    for key in ["submit", "rebalance", "pin"] {
        assert!(definitions["Step"]["properties"][key].is_object(), "{key}");
    }
    assert_eq!(definitions["NodeSpec"]["required"], serde_json::json!(["name", "cpu", "memory"]));
    assert_has(&placeground(&["completions", "bash"], "").1, "--exact");
}

#[test]
fn a_closed_pipe_does_not_hide_a_failure() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut check = std::process::Command::new(env!("CARGO_BIN_EXE_placeground"));
    check
        .args(["check", BLUE_GREEN, "--set", "sample=3"])
        .stdout(writer.try_clone().unwrap())
        .stderr(writer);
    assert_eq!(check.status().unwrap().code(), Some(1));
}
