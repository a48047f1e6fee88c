//! The commands that a pipeline uses.

use crate::command_line::{BLUE_GREEN, json_of, placeground};
use crate::support::assert_has;
use std::{fs, path::Path};

fn folder(name: &str, files: &[(&str, &str)]) -> String {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::create_dir_all(folder.join("deeper")).unwrap();
    files
        .iter()
        .for_each(|(name, text)| fs::write(folder.join(name), text).unwrap());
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
    ["c.yaml: 1 expectation held over 40 runs", "b.yml: step 4 broke in", "smallest: http"]
        .iter()
        .for_each(|part| assert_has(&out, part));
    let junit = check("junit").1;
    ["tests=\"1\" failures=\"1\" errors=\"0\"", "<error message=", "of &lt;w|b&gt;"]
        .iter()
        .for_each(|part| assert_has(&junit, part));
    ["| 1 | 40 | 1 failed |", "of \\<w\\|b\\>", "[Watch seed "]
        .iter()
        .for_each(|part| assert_has(&check("markdown").1, part));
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
fn compare_shows_where_variants_part_and_how_they_score() {
    let both = json_of(&["compare", BLUE_GREEN, "--policy", "nomad,balanced", "--runs", "50"]);
    assert_eq!((&both["variants"][1]["held"], &both["variants"][1]["means"]["skew"]), (&50.into(), &1.0.into()));
    assert!(both["variants"][0]["held"].as_u64() < Some(40) && both["parting"]["at"].is_string());
    let (_, out, _) = placeground(&["compare", BLUE_GREEN, "--set", "anti_affinity=same-version", "--runs", "20"], "");
    ["B  nomad (algorithm: spread, anti_affinity: same-version)", "they part at placement 2.", "100.0%"]
        .iter()
        .for_each(|part| assert_has(&out, part));
    assert_eq!(placeground(&["compare", BLUE_GREEN], "").0, 2);
    assert_has(
        &placeground(&["run", BLUE_GREEN, "--set", "algoritm=spread"], "").2,
        "did you mean `algorithm`?",
    );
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
fn editors_and_shells_get_their_help() {
    let schema: serde_json::Value = serde_json::from_str(&placeground(&["schema"], "").1).unwrap();
    let definitions = &schema["definitions"];
    assert!(
        ["submit", "rebalance", "pin"]
            .iter()
            .all(|key| definitions["Step"]["properties"][key].is_object())
    );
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

#[test]
fn a_comparison_over_a_misspelt_label_is_refused() {
    let (status, _, err) = placeground(&["compare", BLUE_GREEN, "--policy", "nomad,balanced", "--over", "rakc"], "");
    assert_eq!(status, 2);
    assert_has(&err, "no node has the label `rakc`");
}
