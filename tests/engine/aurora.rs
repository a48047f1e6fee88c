//! Aurora's offers, vetoes and tiers.

use crate::support::*;
use crate::verdicts::TWO_RACKS;
use placeground::record::NodeReport;

/// Returns a scenario with three equal hosts.
fn on_three(policy: &str, steps: &str) -> String {
    format!("policy: {policy}\nnodes: [{{name: h, count: 3, cpu: 4000, memory: 8192}}]\nsteps:\n{steps}")
}

#[test]
fn six_tasks_on_three_hosts() {
    let layout = |policy| layouts(&on_three(policy, "- submit: {job: web, count: 6, cpu: 1000, memory: 128}"), 20);
    assert_eq!(["first-fit", "bin-packed"].map(layout), [[[4, 2, 0]], [[4, 2, 0]]]);
    assert_eq!(["even-distribution", "aurora"].map(layout), [[[2, 2, 2]], [[2, 2, 2]]]);
}

#[test]
fn the_pace_of_launches_decides_the_imbalance() {
    let figures = [
        ("0s", [5.0; 4]),
        ("10s", [10.9, 5.5, 2.7, 0.9]),
        ("60s", [8.3, 5.6, 3.9, 2.2]),
        ("10m", [7.4, 5.6, 4.2, 2.8]),
    ];
    for (pause, expected) in figures {
        let launches: String = (2..=20)
            .map(|count| format!("- wait: {pause}\n- scale: {{job: web, count: {count}}}\n"))
            .collect();
        let nodes = "nodes: [{name: h, count: 4, cpu: 64000, memory: 65536}]";
        let shares = shares(&format!("policy: aurora\n{nodes}\nsteps:\n- submit: {{job: web}}\n{launches}"), 2000);
        for (rank, expected) in expected.into_iter().enumerate() {
            let mean: f64 = shares.iter().map(|(layout, share)| f64::from(layout[rank]) * share).sum();
            assert!((mean - expected).abs() < 0.25, "every {pause}, host {rank}: {mean}");
        }
    }
}

#[test]
fn an_offer_order_packs_a_trickle_but_not_a_burst() {
    let policy = "{preset: aurora, offer_order: [CPU]}";
    let trickle = "- churn: {job: w, for: 4m, rate: 1, steady: true, sizes: {cpu: 1000, memory: 128}}";
    assert!(shares(&on_three(policy, trickle), 50)[&vec![4, 0, 0]] > 0.9);
    let burst = on_three(policy, "- submit: {job: web, count: 3, cpu: 1000, memory: 128}");
    assert_eq!(layouts(&burst, 20), [[1, 1, 1]]);
    let why = explain(&burst, "1.2");
    assert!(why.columns.iter().map(|column| &column.name).eq(["free-cpu", "offer-rank"]));
    assert_has(&why.remarks[0], "its offer was away");
}

#[test]
fn a_pin_waits_for_its_offer() {
    let text = on_three("aurora", "- {submit: {job: web, count: 2}, pin: [h2, h2]}");
    assert_eq!(landed(&run(&text).steps[0]), ["h2", "h2"]);
    assert_has(&narration(&text), "web[1] waits 5s for its node's next offer");
}

#[test]
fn vetoes_use_auroras_wording() {
    let run = run("policy: first-fit
nodes:
  - {name: own, cpu: 4000, memory: 8192, labels: {dedicated: db, disk: ssd}}
  - {name: leaving, cpu: 4000, memory: 8192, labels: {disk: ssd}}
  - {name: slow, cpu: 4000, memory: 8192}
  - {name: fast, cpu: 4000, memory: 8192, labels: {disk: ssd}}
steps:
  - drain: [leaving]
  - submit: {job: web, count: 2, require: {disk: ssd}, limit: {host: 1}}
  - submit: {job: db, require: {dedicated: db}}");
    let rejected = run.steps[1].placements[1].rejected.iter().flatten();
    let vetoes: Vec<&str> = rejected
        .map(|rejection| rejection.reason.split(':').next().unwrap())
        .collect();
    assert_eq!(
        vetoes,
        ["Host is dedicated", "Host drained for maintenance", "Constraint not satisfied", "Limit not satisfied"]
    );
    assert_eq!(landed(&run.steps[2]), ["own"]);
}

#[test]
fn production_preempts_after_three_minutes() {
    let text = on_three(
        "first-fit",
        "- submit: {job: dev, count: 12, cpu: 1000}\n- submit: {job: shop, cpu: 2000, production: true}",
    );
    let last = &run(&text).steps[1];
    assert_eq!(running(last, "shop"), 1);
    assert_eq!(running(last, "dev"), 10);
    assert_eq!(pending(last), 2);
    assert_has(&narration(&text), "shop[0] waits 3m before it may preempt");
}

#[test]
fn an_update_kills_first_and_stalls_after_one_batch() {
    let steps = "- submit: {job: web, count: 6, cpu: 1000, max_parallel: 2}\n- submit: {job: web, count: 6, cpu: 5000, max_parallel: 2}";
    let last = &run(&on_three("first-fit", steps)).steps[1];
    assert_eq!((running(last, "web"), pending(last)), (4, 2));
}

#[test]
fn first_fit_examines_few_hosts_and_a_spread_all() {
    let examined = |rule: &str| {
        let nodes = "nodes: [{name: h, count: 50, cpu: 1000, memory: 8192}]";
        let run = run(&format!(
            "policy: first-fit\n{nodes}\nsteps: [{{submit: {{job: web, count: 3, cpu: 1000{rule}}}}}]"
        ));
        run.steps[0]
            .placements
            .iter()
            .map(|placement| placement.examined)
            .collect::<Vec<_>>()
    };
    assert_eq!(examined(""), [1, 2, 3]);
    assert_eq!(examined(", spread: host"), [50, 50, 50]);
}

#[test]
fn churn_brings_the_same_work_under_every_policy() {
    let arrivals = |policy| {
        let churn = "- churn: {job: w, for: 20m, rate: [1, 4], sizes: [{cpu: 100, memory: 64}, {cpu: 900, memory: 64}], lifetime: [1m, 3m]}";
        narration(&on_three(policy, churn))
            .lines()
            .filter(|line| line.contains("arrives"))
            .map(String::from)
            .collect::<Vec<_>>()
    };
    assert!((30..70).contains(&arrivals("aurora").len()));
    assert_eq!(arrivals("aurora"), arrivals("bin-packed"));
}

#[test]
fn offers_are_said_to_be_tried_in_order_only_where_the_first_wins() {
    let in_order = |options: &str| {
        let text = format!("policy: {{preset: aurora, {options}}}\n{TWO_RACKS}steps: [submit: {{job: web}}]");
        matches!(timeline(&text).nodes[0].heard, Some(NodeReport::Offer { tried_in_order: true, .. }))
    };
    assert!(in_order("offer_order: [CPU, RANDOM]"));
    for options in ["scorers: {load: 1}", "scorers: {own: count}", "best: highest", "search: first-fit"] {
        assert!(!in_order(options), "{options}");
    }
}
