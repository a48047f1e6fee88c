//! Policies that users put together, and their formulas.

use crate::support::*;
use placeground::catalog::{PolicySpec, Setting, describe};
use placeground::place::{Context, Filter, NodeId, NodeInfo, NormalizingScorer, Objection, RawRange, Shape};
use placeground::run::{Grouping, sweep};
use placeground::sim::{Log, Progress, Script, Sim};

fn under(policy: &str) -> String {
    format!(
        "policy: {policy}
nodes:
  - {{name: small, cpu: 1000, memory: 1024, labels: {{rack: a}}}}
  - {{name: large, cpu: 4000, memory: 4096, labels: {{rack: a, disk: ssd}}}}
steps:
  - submit: {{job: web, count: 2, cpu: 600, memory: 256}}"
    )
}

fn formula(text: &str) -> String {
    under(&format!(
        "{{preset: nomad, search: all, combine: sum, scorers: {{binpack: 0, job-anti-affinity: off, f: '{text}'}}}}"
    ))
}

#[test]
fn formulas_follow_the_usual_precedence() {
    let cases = [
        ("1 + 2 * 3 - 4 / 2", 5.0),
        ("-2 ^ 2", -4.0),
        ("2 ^ 3 ^ 2", 512.0),
        ("2 ^ -1", 0.5),
        ("10 - 3 - 2", 5.0),
        ("(count > 1) + (count <= 1) * 10", 1.0),
        ("if(same_version, 1 / same_version, 7)", 7.0),
        ("min(abs(-3), sqrt(16)) + max(ln(1), .5)", 3.5),
        ("CPU_ask / 100 + has(\"rack\", \"a\") + same_version_in(\"rack\")", 7.0),
    ];
    for (text, value) in cases {
        assert_eq!(explain(&formula(text), "1.1").candidates[0].total, value, "{text}");
    }
}

#[test]
fn a_formula_shows_its_numbers() {
    let why = explain(&formula("cpu_free / cpu - same_version_in(\"rack\")"), "1.2");
    assert_eq!(why.columns[0].name, "f");
    assert_has(&why.candidates[0].scores[0].as_ref().unwrap().working, "= 4000 / 4000 - 1 = 0.000");
}

#[test]
fn mistakes_in_a_formula_have_their_place() {
    assert_has(
        &refusal(&formula("1 + same_versoin")),
        "character 5: unknown fact `same_versoin`; did you mean `same_version`?",
    );
    assert_has(&refusal(&formula("(1 + count")), "expected `)`, but the formula ends");
    assert_has(&refusal(&formula("min(count)")), "expected `,`");
    assert_has(&refusal(&formula(&"(".repeat(100))), "nested past the limit");
    assert_has(&refusal(&formula(&"count + ".repeat(100))), "limited to 500 characters");
}

#[test]
fn division_by_zero_is_reported() {
    assert_has(&refusal(&formula("min(1, count / same_version)")), "`f` gives no number on small");
    assert_has(&refusal(&formula("count / same_version")), "2 / 0, which has division by zero");
}

#[test]
fn weights_filters_and_searches_change_the_choice() {
    let first = |policy: &str| landed(&run(&under(policy)).steps[0]).join(" ");
    assert_eq!(first("nomad"), "small large");
    assert_eq!(first("{preset: nomad, scorers: {binpack: -1, job-anti-affinity: false}}"), "large large");
    assert_eq!(first("{preset: first-fit, filters: {resources: off}}"), "small small");
    assert_eq!(first("{preset: first-fit, search: all, best: highest}"), "large large");
    assert_eq!(layouts(&under("{preset: bin-packed, search: best-of-k, sample: 1}"), 40), [[1, 1], [2, 0]]);
    assert_eq!(
        layouts(&under("{preset: first-fit, search: all, pick: random, scorers: {list-position: 0}}"), 40).len(),
        2
    );
}

#[test]
fn a_weighted_mean_shows_its_divisor() {
    let text = under("{preset: nomad, scorers: {binpack: 3}, filters: {resources: off}}");
    let why = explain(&text, "1.2");
    assert!(
        why.candidates
            .iter()
            .any(|it| it.working.starts_with("(3 × 0.") && it.working.contains(") / 4 =")),
        "{why:?}"
    );
}

#[test]
fn what_cannot_work_is_said() {
    assert_has(&refusal(&under("{preset: nomad, scorers: {binpak: 2}}")), "did you mean `binpack`?");
    assert_has(&refusal(&under("{preset: nomad, scorers: {weight: 1}}")), "scores them one by one");
    assert_has(&refusal(&under("{preset: aurora, production_cap: 75}")), "from 0 to 1");
    assert_has(
        &run(&under("{preset: aurora, algorithm: spread}")).warnings[0],
        "no part of this policy reads `algorithm`",
    );
    let text = under("openshift-2015").replace("count: 2", "count: 2, spread: rack, require: {disk: ssd}");
    assert_eq!(run(&text).warnings.len(), 2);
}

#[test]
fn an_option_is_found_and_replaced_however_it_is_spelled() {
    for written in ["scorers: {binpack: 2}", "Scorers: {BinPack: 2}", "scorers.binpack: 2"] {
        let mut policy = parse(&under(&format!("{{preset: nomad, {written}}}"))).policy;
        assert_eq!(policy.get("scorers.binpack"), Some(&Setting::Number(2.0)), "{written}");
        policy.set("scorers.binpack", None);
        assert_eq!(policy, PolicySpec::preset("nomad"), "{written}");
    }
}

#[test]
fn an_option_belongs_to_the_one_part_that_reads_it() {
    let readers = describe(&PolicySpec::preset("nomad")).unwrap().readers;
    let reader = |option: &str| readers.get(option).map(String::as_str);
    assert_eq!(
        ["algorithm", "search_limit", "release"].map(reader),
        [Some("scorers.binpack"), Some("search"), None]
    );
}

#[test]
fn division_by_zero_is_reported_in_a_tie_breaker_too() {
    let policy = "{preset: balanced, scorers: {a: allocations, b: 1 / same_version}}";
    assert_has(&refusal(&under(policy)), "the scorer `b` gives no number");
}

#[test]
fn a_setting_that_can_have_no_effect_is_warned_of() {
    for (policy, said) in [
        ("{preset: even-distribution, pick: random}", "nothing to pick among"),
        ("{preset: first-fit, scorers: {b: allocations}}", "whatever it scores"),
        ("{preset: balanced, pick: weighted}", "favours the highest totals"),
        ("{preset: nomad, filters: {status: off}}", "always on"),
    ] {
        assert_has(&run(&under(policy)).warnings[0].to_string(), said);
    }
}

#[test]
fn a_jobspecs_rules_for_its_lifetime_are_not_dropped_in_silence() {
    let jobspec = r#"job "web" {
      update { auto_revert = true }
      group "web" {
        ephemeral_disk { sticky = true }
        reschedule { delay = "9s" }
        task "main" { driver = "docker" }
      }
    }"#;
    let nodes = "nodes: [{name: n, cpu: 900, memory: 900, attributes: {driver.java: ''}}]";
    let ignored = |policy: &str| {
        let text = format!("policy: {policy}\n{nodes}\nsteps: [submit: {{nomad: {}}}]", serde_json::json!(jobspec));
        let said = format!("{:?}", run(&text).warnings);
        ["drivers", "sticky", "reschedule", "auto_revert"].map(|rule| said.contains(rule))
    };
    assert_eq!(ignored("nomad"), [false; 4]);
    assert_eq!(ignored("first-fit"), [false, false, true, true]);
    assert_eq!(ignored("aurora"), [false, true, true, true]);
    assert_eq!(ignored("kubernetes"), [true; 4]);
}

fn warnings(text: &str) -> String {
    timeline(text)
        .warnings
        .iter()
        .map(|warning| format!("{warning}\n"))
        .collect()
}

#[test]
fn a_label_that_no_node_ever_has_is_pointed_out() {
    assert_has(&warnings(&formula("-same_version_in(\"rak\")")), "unknown label `rak`; did you mean `rack`?");
    assert_has(&warnings(&formula("has(\"dsk\", \"ssd\")")), "did you mean `disk`?");
    assert_eq!(warnings(&formula("same_version_in(\"host\") + has(\"disk\", \"hdd\")")), "");
    let later = formula("has(\"gpu\", \"yes\")") + "\n  - relabel: {nodes: [small], labels: {gpu: yes}}";
    assert_eq!(warnings(&later), "");
}

#[test]
fn a_preset_that_takes_the_lowest_score_says_so_of_a_formula() {
    let under_first_fit = |more: &str| warnings(&under(&format!("{{preset: first-fit, search: sorted, {more}}}")));
    assert_has(&under_first_fit("scorers: {mine: cpu_free}"), "favours the node where its formula is smallest");
    assert_eq!(under_first_fit("scorers: {mine: cpu_free}, best: lowest"), "");
    assert_eq!(under_first_fit("scorers: {mine: {formula: cpu_free, weight: -1}}"), "");
}

#[test]
fn an_old_release_says_what_it_does_not_change_once_that_matters() {
    let deployed =
        |release: &str| under(&format!("{{preset: nomad, release: {release}}}")) + "\n  - deploy: {job: web}";
    assert_has(
        &warnings(&deployed("1.0.2")),
        "step 2: `release: 1.0.2` changes only how nodes are searched and scored",
    );
    assert_eq!(warnings(&deployed("1.11.3")), "");
    assert_eq!(warnings(&under("{preset: nomad, release: 1.0.2}")), "");
}

#[test]
fn a_second_search_for_victims_examines_no_node_twice() {
    let text = "policy: kubernetes
nodes: [{name: n, count: 3, cpu: 1000, memory: 1024}]
steps: [{submit: {job: low, count: 3, cpu: 800}}, {submit: {job: high, cpu: 800, priority: 90}}]";
    let preempting = &run(text).steps[1];
    assert_eq!((preempting.stops.len(), preempting.placements[0].examined), (1, 3));
}

/// Gives each node the number of nodes that it was compared with.
struct Rivals;

impl NormalizingScorer for Rivals {
    type State = usize;

    fn prepare(&self, _: &Context) -> Option<usize> {
        Some(0)
    }

    fn pre_score(&self, rivals: &mut usize, _: &Context, nodes: &[NodeId]) {
        *rivals = nodes.len();
    }

    fn raw_score(&self, _: &usize, _: &Context, _: NodeInfo) -> Option<i64> {
        None
    }

    fn normalize(&self, rivals: &usize, _: Option<i64>, _: RawRange) -> f64 {
        *rivals as f64
    }

    fn explain(&self, rivals: &usize, _: &Context, _: NodeInfo, _: Option<i64>, _: RawRange) -> String {
        rivals.to_string()
    }
}

#[test]
fn a_scorer_added_in_rust_is_checked_as_the_catalogs_are() {
    let with = |policy: &str, name: &str, weight: f64| {
        let script = Script::compile(&parse(&under(policy)))
            .unwrap()
            .with_scorer(name, "", Rivals, weight);
        let mut said: String = script.warnings.iter().map(|warning| warning.to_string()).collect();
        said.extend(
            sweep(&script.into(), 1..=1, &Grouping::default())
                .err()
                .map(|problem| problem.to_string()),
        );
        said
    };
    assert_has(&with("nomad", "rivals", 1.0), "the search `ring` scores them one by one");
    assert_has(&with("{preset: nomad, search: all}", "Binpack", 1.0), "two scorers are named");
    assert_has(&with("kubernetes", "rivals", f64::NAN), "is not a number");
    assert_has(&with("first-fit", "rivals", 1.0), "whatever it scores");
    assert_eq!(with("kubernetes", "rivals", 1.0), "");
}

/// Keeps work off the nodes with an SSD.
struct NoSsd;

impl Filter for NoSsd {
    fn passes(&self, _: &Shape, node: NodeInfo) -> bool {
        node.spec().label("disk") != Some("ssd")
    }

    fn explain(&self, _: &Context, _: NodeInfo) -> Objection {
        String::from("it has an SSD").into()
    }
}

#[test]
fn a_filter_added_in_rust_rejects_nodes_under_any_policy() {
    for policy in ["nomad", "kubernetes", "first-fit"] {
        let script = Script::compile(&parse(&under(policy)))
            .unwrap()
            .with_filter("no-ssd", "", NoSsd);
        let mut sim = Sim::new(script.into(), 1);
        while !matches!(sim.tick(&mut Log::mute(), None).unwrap(), Progress::Finished) {}
        let running = [NodeId(0), NodeId(1)].map(|node| sim.cluster().node(node).allocs.len());
        assert_eq!(running, [1, 0], "{policy}");
    }
}

#[test]
fn a_filter_added_in_rust_needs_a_name_of_its_own() {
    let script = Script::compile(&parse(&under("nomad")))
        .unwrap()
        .with_filter("resources", "", NoSsd);
    let problem = sweep(&script.into(), 1..=1, &Grouping::default()).err().unwrap();
    assert_has(&problem.to_string(), "two filters are named `resources`");
}
