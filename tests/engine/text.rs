//! Scenario files as people type them, with their mistakes.

use crate::support::*;
use placeground::scenario::{self, Scenario};

pub const CLEAN: &str = "# Our cluster
version: 1
policy: {preset: nomad, algorithm: spread}  # as in production
nodes:
  # The old ones
  - {name: old, count: 2, cpu: 2000, memory: 8 GiB, labels: {rack: 010, spot: no}}
  - name: new  # bought in May
    cpu: 4000
    memory: 8192

steps:
  # First
  - submit: {job: web, count: 3}
  # Second
  - deploy: {job: web}  # rolling
  - wait: 90s
# The end
";

#[test]
fn files_as_people_save_them_read_as_the_clean_one() {
    let variants = [
        CLEAN.replace('\n', "\r\n"),
        format!("\u{feff}{CLEAN}"),
        format!("---\n{CLEAN}...\n"),
        CLEAN
            .replace("8 GiB", "8gi")
            .replace("cpu: 4000", "CPU: 4 GHz")
            .replace("submit", "Submit")
            .replace("90s", "1m 30S"),
        CLEAN.replace("count: 3", "count: '3'"),
        serde_json::to_string_pretty(&parse(CLEAN)).unwrap().replace("  ", "\t"),
    ];
    for text in &variants {
        assert_eq!(parse(text), parse(CLEAN), "{text}");
    }
    assert_eq!(narration(&CLEAN.replace("nomad", "Nomad").replace("spread", "SPREAD")), narration(CLEAN));
}

#[test]
fn labels_stay_as_typed() {
    let labels = &parse(CLEAN).nodes[0].labels;
    assert_eq!((&*labels["rack"], &*labels["spot"]), ("010", "no"));
    assert_eq!(parse(r#"{"title": "\ud83d\ude80 \/"}"#).title, "🚀 /");
}

#[test]
fn awkward_text_prints_and_reads_back() {
    let texts = [
        "",
        "no",
        "1.10",
        "a: b",
        "# c",
        " lead",
        "two\nlines",
        "two\n\nlines\n",
        " a\nb\n\n",
        "a\r\nb",
        "\u{1b}[31m",
        "\u{85}",
        "null",
        "a, b",
        "x\n\ty\n",
    ];
    for text in texts {
        let mut scenario = Scenario { title: text.into(), ..parse(CLEAN) };
        scenario.steps[0].note = Some(text.into());
        scenario.nodes[0].labels.insert(text.into(), text.into());
        assert_eq!(parse(&scenario::print(&scenario)), scenario, "{text:?}");
    }
}

#[test]
fn mistakes_are_reported_with_their_line_and_column() {
    let cases = [
        ("memory: 8192", "memroy: 8192", "line 9, column 5: unknown key `memroy`; did you mean `memory`?"),
        ("memory: 8192", "memory: 8 GB", "line 9, column 13: `8 GB` is ambiguous"),
        ("    memory: 8192\n", "", "line 7, column 5: `memory` is missing"),
        ("count: 3", "count: -3", "line 13, column 31, step 1: expected a whole number"),
        ("count: 3", "count: 3, count: 4", "`count` is given twice"),
        ("- wait", "  wait", "a step has one action, and this has `deploy` and `wait`"),
        (
            "- deploy",
            "- deplyo",
            "line 15, column 5, step 2: unknown key `deplyo`; did you mean `deploy`?",
        ),
        ("version: 1", "version: 2\nfuture: true", "from a newer Placeground"),
        ("spread}", "sprad}", "line 3, column 36: unknown value `sprad`; did you mean `spread`?"),
        ("{job: web}", "{job: web", "this is not YAML"),
        (
            "    cpu: 4000",
            "\u{a0} \u{a0} cpu: 4000",
            "line 8, column 1: this line is indented with no-break spaces",
        ),
        ("    cpu: 4000", "    cpu:\u{a0}4000", "line 8, column 1: a no-break space follows the colon"),
        ("# Our cluster", "```yaml", "line 1, column 1: this is a Markdown fence"),
    ];
    for (right, wrong, message) in cases {
        assert_has(&refusal(&CLEAN.replace(right, wrong)), message);
    }
}

#[test]
fn another_tools_version_is_not_taken_for_the_formats() {
    for version in ["version: '3'\n", "version: \"3.8\"\n", "version: 2\n", ""] {
        assert_has(&refusal(&format!("{version}services:\n  web:\n    image: nginx\n")), "a Docker Compose file");
    }
    assert_has(&refusal("version: 2\nupdates: []\n"), "this is not a scenario");
}

#[test]
fn a_jobspecs_mistake_is_placed_in_the_file() {
    let text = "steps:\n  - submit:\n      nomad: |\n        job \"a\" {\n          group \"a\" {\n            count = -1\n          }\n        }\n";
    assert_has(&refusal(text), "line 6, column 9, step 1, line 3 of its text");
}

#[test]
fn text_that_is_too_large_or_expands_too_far_is_refused() {
    let bomb: String = (1..40)
        .map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1))
        .collect();
    assert_has(&refusal(&format!("a0: &a0 x\n{bomb}")), "aliases expand this past the limit");
    assert_has(&refusal(&"[".repeat(100_000)), "limit");
    assert_has(&refusal(&" ".repeat(33 << 20)), "past the limit of 32 MiB");
}

#[test]
fn a_value_that_is_left_out_is_empty_text() {
    let with = |value: &str| parse(&CLEAN.replace("spot: no", &format!("spot: {value}")));
    assert_eq!(with(""), with("''"));
    assert_eq!(with("~"), with("'~'"));
    assert_eq!(parse("title:\nseed: 2").title, "");
}

#[test]
fn a_label_with_no_space_after_its_colon_is_refused() {
    assert_has(
        &refusal(&CLEAN.replace("spot: no", "spot:no")),
        "line 6, column 73: unknown key `spot:no`; put a space",
    );
}

#[test]
fn the_key_of_the_preset_takes_any_letter_case() {
    assert_eq!(parse(&CLEAN.replace("preset", "Preset")), parse(CLEAN));
}

#[test]
fn a_harmless_no_break_space_hides_no_mistake() {
    let text = CLEAN
        .replace("version: 1", "title: |\n  \u{a0}Ours")
        .replace("count: 3", "cuont: 3");
    assert_has(&refusal(&text), "unknown key `cuont`");
}
