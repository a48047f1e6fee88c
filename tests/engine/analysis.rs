//! Odds, measures, comparisons, counterexamples and rebalancing.

use crate::support::*;
use placeground::analysis;
use placeground::run::{self, Grouping, MEASURES, Odds, Scorecard};
use placeground::scenario::{self, Action};

const BLUE_GREEN: &str = include_str!("../../examples/scenarios/blue-green.yaml");

#[test]
fn parts_of_a_sweep_merge_in_any_order() {
    let (script, all) = (script(&parse(BLUE_GREEN)), Grouping::default());
    let (mut odds, mut card) = (Odds::default(), Scorecard::default());
    for seeds in [70..100, 0..1, 1..70] {
        odds.merge(run::sweep(&script, seeds.clone(), &all).unwrap());
        card.merge(&run::score(&script, seeds, None).unwrap());
    }
    assert_eq!(odds, run::sweep(&script, 0..100, &all).unwrap());
    assert_eq!(card, run::score(&script, 0..100, None).unwrap());
    assert_eq!(card.held, 100 - odds.expectations[0].broken);
    let [low, high] = odds.outcomes[0].interval.unwrap();
    assert!(low < odds.outcomes[0].chance && (0.18..0.2).contains(&(high - low)));
}

const RACKS: &str = "nodes:
  - {name: a, count: 2, cpu: 1000, memory: 1000, labels: {rack: a}}
  - {name: b, count: 2, cpu: 1000, memory: 1000, labels: {rack: b}}
steps:
";

#[test]
fn odds_can_count_one_job_by_a_label() {
    let text =
        format!("{RACKS}- submit: {{job: web, count: 2, limit: {{host: 1}}}}\n- {{submit: {{job: db}}, pin: [a1]}}");
    let grouping = Grouping { job: Some("web".into()), over: Some("rack".into()) };
    let odds = by_layout(run::exact(&script(&parse(&text)), &grouping).unwrap());
    assert!((odds[&vec![2, 0]] - 1.0 / 3.0).abs() < 1e-9 && odds.len() == 2);
}

#[test]
fn expectations_count_by_node_version_and_share_of_runs() {
    let text = |expect: &str| {
        format!(
            "{RACKS}- {{submit: {{job: web, count: 2}}, pin: [a1, a2]}}\n- {{deploy: {{job: web, canary: 1}}, pin: [a1]}}\n- expect: {expect}"
        )
    };
    assert!(holds(&text("{node: a1, running: 2}"), 1) && holds(&text("{job: web, version: 2, running: 1}"), 1));
    assert!(holds(&text("{version: 1, max_per_node: 1}"), 1) && !holds(&text("{node: a2, version: 2, running: 1}"), 1));
    assert_has(&refusal(&text("{running: 3, in_runs: 0.95}")), "such as 95%");
    for (share, held) in [("50%", true), ("51%", false)] {
        let text = BLUE_GREEN.replace("max_per_node: 1", &format!("max_per_node: 1, in_runs: {share}"));
        assert_eq!(
            run::exact(&script(&parse(&text)), &Grouping::default())
                .unwrap()
                .expectations[0]
                .held,
            held
        );
    }
}

#[test]
fn measures_of_a_known_layout() {
    let text = format!(
        "{RACKS}- {{submit: {{job: web, count: 3, cpu: 100, memory: 400}}, pin: [a1, a1, a2]}}
- submit: {{job: huge, cpu: 100, memory: 2000}}
- wait: 90s"
    );
    let last = |over| {
        let chart = analysis::chart(&timeline(&text), over);
        assert_eq!(chart.job_skews[0].values.len(), chart.positions.len());
        let shown = MEASURES
            .iter()
            .zip(chart.measures)
            .map(|(it, line)| format!("{} {}", it.key, it.show(line.values[line.values.len() - 1], "MHz")));
        shown.collect::<Vec<_>>().join(", ")
    };
    let expected = "skew 2, job_skew 2, cpu_used 7.5%, memory_used 30.0%, nodes_used 2, nodes_needed 2, stranded 20.0%, \
        largest_cpu 1000 MHz, largest_memory 1000 MiB, pending 1, longest_wait 1m30s, evictions 0, examined";
    assert_has(&last(None), expected);
    assert_has(&last(None), "worst_loss 66.7%");
    assert!(last(Some("rack")).starts_with("skew 3") && last(Some("rack")).ends_with("worst_loss 100.0%"));
}

#[test]
fn a_comparison_finds_the_first_decision_that_differs() {
    let under = |policy| {
        parse(&format!(
            "policy: {policy}\n{RACKS}- submit: {{job: a}}\n- wait: 1m\n- submit: {{job: b, count: 2}}"
        ))
    };
    let comparison = run::compare(&[under("first-fit"), under("bin-packed"), under("even-distribution")]).unwrap();
    let parting = comparison.parting.unwrap();
    assert_eq!(parting.at.to_string(), "3.1");
    assert!(
        parting
            .sides
            .iter()
            .flatten()
            .map(|side| &side.sentence)
            .eq(["a1", "a1", "a2"].map(|it| format!("b[0] v1 lands on {it}.")).iter())
    );
    assert_eq!(comparison.frames[parting.frame as usize][0], parting.sides[0].as_ref().unwrap().event + 1);
    assert!(
        comparison
            .frames
            .last()
            .unwrap()
            .iter()
            .map(|it| *it as usize)
            .eq(comparison.timelines.iter().map(|it| it.events.len()))
    );
    assert_eq!(run::compare(&[under("first-fit"), under("bin-packed")]).unwrap().parting, None);
}

#[test]
fn a_buried_case_shrinks_to_its_core() {
    let others: String = (1..=10)
        .map(|n| format!("- submit: {{job: other{n}, count: {n}, cpu: 200, memory: 256, require: {{tier: back}}}}\n"))
        .collect();
    let nodes = [
        "[{name: back, count: 26, cpu: 4000, memory: 4096, labels: {tier: back}}, {name: node, count: 4, cpu: 6600, memory: 8000, labels: {tier: front}}]",
        "[{name: node, count: 31, cpu: 6600, memory: 8000, labels: {tier: back}}]",
    ];
    for (nodes, count, rule) in [(nodes[0], 3, ", require: {tier: front}"), (nodes[1], 29, "")] {
        let text = format!(
            "policy: {{preset: nomad, algorithm: spread}}\nnodes: {nodes}\nsteps:
- submit: {{job: web, count: {count}, cpu: 100, memory: 1460{rule}}}
{others}- deploy: {{job: web, canary: {count}}}\n- promote: web\n- expect: {{job: web, max_per_node: 1}}\n- stop: web"
        );
        let shrunk = run::shrink(&parse(&text), 13).unwrap().unwrap();
        let small = scenario::print(&shrunk.scenario);
        assert!(
            shrunk.smallest && shrunk.scenario.nodes.iter().flat_map(|node| node.names()).count() <= 4,
            "{small}"
        );
        assert_eq!(
            shrunk
                .scenario
                .steps
                .iter()
                .filter(|step| matches!(step.action, Action::Submit(_)))
                .count(),
            1,
            "{small}"
        );
        assert!(!holds(&text, shrunk.failing_seed) && !holds(&small, shrunk.scenario.seed));
        assert!((0..60).any(|seed| holds(&small, seed)), "it must still be a matter of luck:\n{small}");
    }
    assert_eq!(run::shrink(&parse(&BLUE_GREEN.replace("max_per_node: 1", "max_per_node: 3")), 3), Ok(None));
}

#[test]
fn a_rebalance_makes_the_fewest_moves_that_the_rules_allow() {
    let text = |policy: &str, rule: &str, over: &str| {
        format!(
            "policy: {policy}\n{RACKS}- {{submit: {{job: web, count: 8, cpu: 10, memory: 10{rule}}}, pin: [a1, a1, a1, a1, a1, a2, a2, a2]}}
- rebalance: {{job: web{over}}}"
        )
    };
    let moves = |text: &str| {
        analysis::moves(&parse(text))
            .unwrap()
            .into_iter()
            .map(|it| format!("{}>{}", it.from, it.to))
            .collect::<Vec<_>>()
    };
    for policy in ["nomad", "aurora", "openshift-2015"] {
        assert_eq!(moves(&text(policy, "", "")).len(), 4, "{policy}");
        assert_eq!(layouts(&text(policy, "", ""), 3), [[2, 2, 2, 2]]);
    }
    assert_eq!(moves(&text("nomad", "", ", over: rack")).len(), 4);
    let held_back = text("nomad", ", require: {rack: a}", "");
    assert_eq!(moves(&held_back), ["a1>a2"]);
    assert_has(&narration(&held_back), "After 1 move, web is as even as its rules and the free room allow");
}

#[test]
fn exact_odds_take_seeds_that_give_their_outcomes() {
    let (script, all) = (script(&parse(BLUE_GREEN)), Grouping::default());
    let mut odds = run::exact(&script, &all).unwrap();
    odds.take_seeds(&run::sweep(&script, 0..20, &all).unwrap());
    for outcome in &odds.outcomes {
        assert_eq!(run::sweep(&script, [outcome.seed.unwrap()], &all).unwrap().outcomes[0].layout, outcome.layout);
    }
    let worst = odds.outcomes.iter().max_by_key(|it| it.unevenness()).unwrap();
    assert_eq!((&worst.layout[..], worst.seed), (&[2, 1, 0, 0][..], odds.expectations[0].seed));
}

#[test]
fn a_churn_is_one_line_in_the_chart_of_skew() {
    let chart = analysis::chart(&timeline(include_str!("../../examples/scenarios/churn.yaml")), None);
    assert_eq!(chart.job_skews.iter().map(|it| &it.name).collect::<Vec<_>>(), ["work", "agent"]);
    assert!(chart.job_skews[0].values.iter().any(|&skew| skew > 1.0));
}

#[test]
fn a_share_of_the_runs_is_the_fraction_that_it_names() {
    assert_eq!("99.9%".parse::<scenario::Percent>().unwrap().0, 999.0 / 1000.0);
}

#[test]
fn skew_counts_each_node_that_holds_work() {
    let nodes = "nodes: [{name: vm, count: 3, cpu: 900, memory: 900, labels: {host: esx1}}]";
    let batch = "submit: {job: web, type: batch, count: 3}";
    let skew = MEASURES.iter().position(|it| it.key == "skew").unwrap();
    for steps in [batch.to_owned(), format!("{batch}, drain: [vm1]")] {
        let script = script(&parse(&format!("policy: first-fit\n{nodes}\nsteps: [{steps}]")));
        assert_eq!(run::score(&script, [1], None).unwrap().means()[skew], 3.0, "{steps}");
    }
}
