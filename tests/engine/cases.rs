//! Five problems that were reported against real schedulers. Each appears under the policy that had it, and does not
//! appear under the policies that fix it.

use crate::support::*;
use placeground::run;

/// Returns a blue/green deployment. `pins` has the nodes for the old version, and then those for the canaries.
fn blue_green(policy: &str, nodes: u32, count: u32, pins: [&str; 2]) -> String {
    format!(
        "policy: {policy}
nodes: [{{name: node, count: {nodes}, cpu: 6600, memory: 8000}}]
steps:
  - {{submit: {{job: web, count: {count}, cpu: 100, memory: 1460}}, pin: [{}]}}
  - {{deploy: {{job: web, canary: {count}}}, pin: [{}]}}
  - promote: web
  - expect: {{job: web, max_per_node: 1}}",
        pins[0], pins[1]
    )
}

const NOMAD: &str = "{preset: nomad, algorithm: spread}";

#[test]
fn blue_green_gives_the_reports_own_tables() {
    let text = blue_green(NOMAD, 4, 3, ["node1, node2, node3", "node4, node3, node4"]);
    let table = |placement: usize| {
        let run = run(&text);
        let mut rows = Vec::new();
        for candidate in run.steps[1].placements[placement].candidates.iter().flatten() {
            let mut row = candidate.node.clone();
            for (name, score) in &candidate.scores {
                row += &format!(" {name} {:.3}", score.as_f64().unwrap());
            }
            rows.push(format!("{row} = {:.3}", candidate.total));
        }
        rows.sort();
        rows
    };
    let shared = |node: &str| format!("{node} binpack 0.647 job-anti-affinity -0.667 = -0.010");
    assert_eq!(
        table(0),
        [shared("node1"), shared("node2"), shared("node3"), "node4 binpack 0.790 = 0.790".into()]
    );
    assert_eq!(table(1), ["node1", "node2", "node3", "node4"].map(shared));
    assert_eq!(table(2)[2], "node3 binpack 0.547 job-anti-affinity -1.000 = -0.227");

    let why = explain(&text, "2.2");
    assert_has(&why.headline, "tie");
    assert_has(&why.remarks.concat(), "Anti-affinity counts the outgoing version");
    assert_eq!(why.candidates[0].working, "(0.647 − 0.667) / 2 = −0.010");
}

#[test]
fn blue_green_is_lopsided_exactly_half_the_time() {
    let text = blue_green(NOMAD, 4, 3, ["", ""]);
    let exact = by_layout(run::exact(&script(&parse(&text)), &run::Grouping::default()).unwrap());
    assert_eq!(exact.len(), 2);
    assert!((exact[&vec![2, 1, 0, 0]] - 0.5).abs() < 1e-12);
    assert!((shares(&text, 2000)[&vec![2, 1, 0, 0]] - 0.5).abs() < 0.04);
}

#[test]
fn blue_green_is_fixed_by_counting_one_version() {
    let formula =
        "{preset: nomad, algorithm: spread, scorers: {job-anti-affinity: off, mine: '-(same_version + 1) / count'}}";
    let lopsided = |policy, nodes, count| (0..60).any(|seed| !holds(&blue_green(policy, nodes, count, ["", ""]), seed));
    for (nodes, count) in [(4, 3), (5, 4), (8, 6)] {
        assert!(lopsided(NOMAD, nodes, count), "{nodes} nodes");
        for fix in ["{preset: nomad-version-aware, algorithm: spread, search: all}", "balanced"] {
            assert!(!lopsided(fix, nodes, count), "{fix} on {nodes} nodes");
        }
    }
    let aware = "{preset: nomad-version-aware, algorithm: spread}";
    assert!(!lopsided(aware, 4, 3) && !lopsided(aware, 9, 3));
    assert!(lopsided(aware, 5, 4), "with a weaker penalty, the sample can still miss the one empty node");
    assert!(!lopsided("nomad-version-aware", 4, 3));
    assert!(!lopsided(formula, 4, 3));
}

#[test]
fn small_jobs_pile_up_under_binpack_only() {
    for (nodes, jobs) in [(3, 50), (4, 40), (10, 100)] {
        let skews = |policy: &str| {
            let steps = format!("[{{submit: {{job: app, copies: {jobs}, count: 1, cpu: 300, memory: 256}}}}]");
            let text = format!(
                "policy: {policy}\nnodes: [{{name: n, count: {nodes}, cpu: 8000, memory: 8192}}]\nsteps: {steps}"
            );
            layouts(&text, 40)
                .into_iter()
                .map(|layout| layout[0] - layout[layout.len() - 1])
        };
        assert!(skews("nomad").all(|skew| skew >= 15));
        assert!(skews(NOMAD).all(|skew| skew <= 4));
        assert!(skews("balanced").all(|skew| skew <= 1));
    }
}

#[test]
fn a_limit_leaves_work_pending_when_a_rack_fails_and_a_spread_does_not() {
    for (hosts, count) in [(2, 12), (10, 120)] {
        let racks = ["a", "b", "c"]
            .map(|rack| format!("{{name: {rack}, count: {hosts}, cpu: 8000, memory: 8192, labels: {{rack: {rack}}}}}"));
        let text = |policy: &str, rule: &str, expect: &str| {
            let submit = format!("submit: {{job: web, count: {count}, cpu: 100, memory: 128, {rule}}}");
            format!(
                "policy: {policy}\nnodes: [{}]\nsteps:\n- {submit}\n- fail: {{rack: a}}\n- expect: {expect}",
                racks.join(", ")
            )
        };
        let limit = format!("limit: {{host: {}}}", count / hosts / 3);
        let even = format!("{{running: {count}, pending: 0, max_skew: 0, over: rack}}");
        for policy in ["aurora", "first-fit", "balanced"] {
            for seed in 0..10 {
                assert!(holds(&text(policy, &limit, &format!("{{pending: {}}}", count / 3)), seed), "{policy}");
                assert!(holds(&text(policy, "spread: rack", &even), seed), "{policy}");
            }
        }
    }
}

#[test]
fn production_work_crowds_out_a_job_for_every_node_unless_it_is_capped_or_spread() {
    for nodes in [4, 12] {
        let runs_that_hold = |policy: &str, expect: &str| {
            let text = format!(
                "policy: {policy}
nodes: [{{name: host, count: {nodes}, cpu: 4000, memory: 16 GiB}}]
steps:
  - churn: {{job: work, for: 30m, rate: [{}, {}, {}], sizes: [{{cpu: 500, memory: 512}}, {{cpu: 1000, memory: 1024}}], lifetime: [8m, 12m], production: 1}}
  - submit: {{job: agent, type: system, production: true, cpu: 1000, memory: 256}}
  - expect: {expect}",
                f64::from(nodes) * 0.1, f64::from(nodes) * 0.2, f64::from(nodes) * 0.3,
            );
            (0..30).filter(|seed| holds(&text, *seed)).count()
        };
        let everywhere = format!("{{job: agent, running: {nodes}}}");
        assert!(runs_that_hold("first-fit", &everywhere) <= 10);
        assert!(runs_that_hold("bin-packed", &everywhere) <= 10);
        assert!(runs_that_hold("even-distribution", &everywhere) >= 20);
        let even = "{job: work, max_skew: 2}";
        assert!(runs_that_hold("first-fit", even) < runs_that_hold("even-distribution", even));
        assert_eq!(runs_that_hold("{preset: first-fit, production_cap: 0.75}", &everywhere), 30);
        assert_eq!(runs_that_hold("balanced", &everywhere), 30);
    }
}

/// Returns a scenario in which an OpenShift application scales from one gear to `count` gears at once.
fn gears(policy: &str, nodes: u32, count: u32) -> String {
    let steps = format!(
        "[{{submit: {{job: app, cpu: 100, memory: 128}}}}, {{wait: 2m}}, {{scale: {{job: app, count: {count}}}}}]"
    );
    format!(
        "policy: {policy}\nnodes: [{{name: n, count: {nodes}, cpu: 64000, memory: 262144, labels: {{district: d}}}}]\nsteps: {steps}"
    )
}

#[test]
fn gears_pile_onto_one_node_until_the_full_fix() {
    assert_eq!(layouts(&gears("openshift-2015", 4, 60), 50), [[57, 1, 1, 1]]);
    assert_eq!(layouts(&gears("openshift-2015", 6, 30), 50), [[25, 1, 1, 1, 1, 1]]);
    for fix in ["openshift-2015-fixed", "balanced"] {
        assert_eq!(layouts(&gears(fix, 4, 80), 50), [[20; 4]]);
        assert_eq!(layouts(&gears(fix, 6, 30), 50), [[5; 6]]);
    }
    let partial = shares(&gears("openshift-2015-partial-fix", 4, 60), 1000);
    let gap: f64 = partial
        .iter()
        .map(|(layout, share)| f64::from(layout[0] - layout[3]) * share)
        .sum();
    assert!((gap - 13.6).abs() < 0.6, "{gap}");
    assert_has(
        &explain(&gears("openshift-2015", 4, 60), "3.9").remarks.concat(),
        "n4 survives only as the last",
    );
}

#[test]
fn balanced_stays_even_through_everything() {
    for (hosts, count) in [(1, 2), (2, 7), (3, 9), (5, 47)] {
        let racks = ["a", "b", "c"].map(|rack| {
            format!("{{name: {rack}, count: {hosts}, cpu: 64000, memory: 65536, labels: {{rack: {rack}}}}}")
        });
        let steps = [
            format!("submit: {{job: web, count: {count}, cpu: 100, memory: 128, spread: rack}}"),
            format!("deploy: {{job: web, canary: {count}}}\n- promote: web"),
            "deploy: {job: web, canary: 1}\n- promote: web".into(),
            format!("scale: {{job: web, count: {}}}", count * 5 + 1),
            format!("scale: {{job: web, count: {}}}", count + 1),
            "deploy: {job: web}".into(),
            "fail: {rack: b}".into(),
            "submit: {job: small, copies: 13, cpu: 100, memory: 128}".into(),
        ];
        let even = "- expect: {job: web, max_skew: 1, over: rack}\n- expect: {max_skew: 1, pending: 0}";
        let steps: String = steps.iter().map(|step| format!("- {step}\n{even}\n")).collect();
        let text = format!("policy: balanced\nnodes: [{}]\nsteps:\n{steps}", racks.join(", "));
        assert!((0..3).all(|seed| holds(&text, seed)), "{}", narration(&text));
    }
}
