//! What each kind of step does, in cases that no recording covers.

use crate::support::*;

fn steps(steps: &str) -> String {
    format!("nodes: [{{name: n, count: 3, cpu: 1000, memory: 4096, labels: {{disk: ssd}}}}]\nsteps:\n{steps}")
}

const WEB: &str = "- {submit: {job: web, count: 3, cpu: 200, require: {disk: ssd}}, pin: [n1, n2, n3]}\n";

fn after_web(more: &str) -> String {
    steps(&format!("{WEB}{more}"))
}

#[test]
fn a_version_rises_only_when_allocations_are_replaced() {
    let more = "- scale: {job: web, count: 4}
- submit: {job: web, count: 4, cpu: 200, priority: 60}
- submit: {job: web, count: 4, cpu: 250}
- deploy: {job: web, canary: 1}
- deploy: {job: web, canary: 2}
- rollback: web";
    let run = run(&after_web(more));
    let expected = [
        vec![(1, 3)],
        vec![(1, 4)],
        vec![(1, 4)],
        vec![(2, 4)],
        vec![(2, 4), (3, 1)],
        vec![(2, 4), (4, 2)],
        vec![(2, 4)],
    ];
    assert!(run.steps.iter().map(|step| Vec::from_iter(versions(step))).eq(expected));
}

#[test]
fn a_placement_that_finds_no_node_uses_no_pin_and_wakes_later() {
    let run = run(&steps(
        "- {submit: {job: big, count: 4, cpu: 900}, pin: [n3, n1, n2, n1]}\n- add: {name: new, cpu: 900, memory: 512}",
    ));
    assert_eq!(landed(&run.steps[0]), vec!["n3", "n1", "n2"]);
    assert_eq!(pending(&run.steps[0]), 1);
    assert_eq!(run.steps[0].placements.len(), 4);
    assert_has(&run.warnings[0], "1 pin went unused");
    assert_eq!(landed(&run.steps[1]), vec!["new"]);
    assert_eq!(pending(&run.steps[1]), 0);
}

#[test]
fn a_numbered_pin_steers_one_placement_and_leaves_the_earlier_ones() {
    let text = steps("- submit: {job: web, count: 3}");
    let free = run(&text);
    let free = landed(&free.steps[0]);
    let pinned = format!("{text}\n  pin: {{3: {}}}", free[0]);
    assert_eq!(landed(&run(&pinned).steps[0]), [free[0], free[1], free[0]]);
    assert_eq!(parse(&placeground::scenario::print(&parse(&pinned))), parse(&pinned));
    assert_has(&refusal(&format!("{text}\n  pin: {{0: {}}}", free[0])), "they count from 1");
    assert_has(&refusal(&format!("{text}\n  pin: {{2: nowhere}}")), "unknown node `nowhere`");
    assert_has(
        &timeline(&format!("{text}\n  pin: {{9: {}}}", free[0])).warnings[0].message,
        "1 pin went unused",
    );
}

#[test]
fn place_it_here_instead_keeps_the_earlier_placements() {
    let text = steps("- submit: {job: web, count: 3}");
    let timeline = timeline(&text);
    let before = run(&text);
    let first = timeline.events[1].decision().unwrap().landed.unwrap().1;
    let pins = timeline.pins_for("1.2".parse().unwrap(), first).unwrap();
    assert_eq!(pins, [first, first]);
    let name = landed(&before.steps[0])[0];
    assert_eq!(landed(&run(&format!("{text}\n  pin: [{name}, {name}]")).steps[0])[..2], [name, name]);
}

#[test]
fn steps_that_cannot_be_done_name_their_line_and_cause() {
    let cases = [
        ("- promote: web", "line 4, column 12, step 2: cannot promote web: it has no canaries"),
        ("- rollback: web", "no earlier version"),
        ("- deploy: {job: wbe}", "line 4, column 17, step 2: unknown job `wbe`; did you mean `web`?"),
        ("- fail: {rack: a}", "no node has `rack: a`"),
        ("- fail: [n1]\n- crash: {job: web, node: n1}", "has no such allocation on n1"),
        (
            "- fail: [n1]\n- {scale: {job: web, count: 4}, pin: [n1]}",
            "cannot pin web to n1, which the `status` filter rejects",
        ),
        ("- add: [{name: n, count: 1, cpu: 1, memory: 1}]", "already a node named `n1`"),
        ("- submit: {job: x, count: 1000001}", "past the limit of 1000000"),
        ("- submit: {job: x, count: 1001, copies: 1000}", "past the limit of 1000000"),
        ("- scale: {job: web, count: 2000000}", "past the limit of 1000000"),
        ("- add: [{name: m, count: 4000000000, cpu: 1, memory: 1}]", "past the limit of 100000"),
        ("- expect: {job: web}", "expect at least one of"),
        ("- expect: {max_skew: 0, over: rack}", "no node has the label `rack`"),
    ];
    for (step, message) in cases {
        assert_has(&refusal(&after_web(step)), message);
    }
}

#[test]
fn a_step_that_moves_nothing_says_why() {
    assert_has(
        &narration(&after_web("- add: {name: new, cpu: 1000, memory: 4096}")),
        "never moves running work",
    );
    assert_has(&narration(&after_web("- cordon: [n1]")), "a cordon only keeps new work away");
}

#[test]
fn relabelling_marks_a_breach_and_evicting_mends_it() {
    let text = after_web(
        "- relabel: {nodes: n1, labels: {disk: hdd}}\n- evict: {job: web, node: n1}\n- expect: {max_per_node: 2, running: 3}",
    );
    assert_has(&narration(&text), "That puts web[0] v1 in breach");
    let run = run(&text);
    assert!(run.steps[1].stops.is_empty());
    assert!(matches!(landed(&run.steps[2])[..], ["n2" | "n3"]));
}

#[test]
fn deadlines_and_durations_pass_only_in_a_wait() {
    let text = steps(
        "- {submit: {job: short, type: batch, duration: 10m}, pin: [n2]}
- {submit: {job: long, type: batch}, pin: [n1]}
- drain: [n1]
- wait: 59m
- wait: 365d",
    );
    let run = run(&text);
    assert!(run.steps.iter().map(|step| running(step, "short")).eq([1, 1, 1, 0, 0]));
    assert!(run.steps.iter().map(|step| running(step, "long")).eq([0, 1, 1, 1, 0]));
}

#[test]
fn an_unhealthy_version_sticks_and_then_fails() {
    let text = after_web("- deploy: {job: web, canary: 1, healthy: false}\n- wait: 11m");
    assert!(run(&text).steps.iter().map(|step| running(step, "web")).eq([3, 4, 3]));
    assert_has(&narration(&text), "is stuck: 1 allocation never turned healthy");
    assert_has(&refusal(&text.replace("wait: 11m", "promote: web")), "every canary must be placed and healthy");
}

#[test]
fn batch_work_is_rescheduled_once_a_day() {
    let text = steps(
        "- {submit: {job: b, type: batch}, pin: [n1]}\n- {crash: {job: b, node: n1}, pin: [n2]}\n- crash: {job: b, node: n2}",
    );
    assert!(run(&text).steps.iter().map(|step| running(step, "b")).eq([1, 1, 0]));
    assert_has(&narration(&text), "allows no more attempts");
}

#[test]
fn a_policy_can_change_part_way_and_nodes_can_start_used() {
    let run = run("nodes: [{name: busy, cpu: 1000, memory: 1000, used: {cpu: 500, memory: 500}}, {name: idle, cpu: 1000, memory: 1000}]
steps:
  - submit: {job: a, cpu: 10, memory: 10}
  - policy: {preset: nomad, algorithm: spread}
  - submit: {job: b, cpu: 10, memory: 10}");
    assert_eq!([landed(&run.steps[0]), landed(&run.steps[2])], [["busy"], ["idle"]]);
}

#[test]
fn skew_is_over_the_nodes_that_can_hold_work() {
    assert!(holds(&after_web("- scale: {job: web, count: 2}\n- fail: [n3]\n- expect: {max_skew: 0}"), 1));
    assert!(!holds(&after_web("- scale: {job: web, count: 2}\n- expect: {max_skew: 0}"), 1));
}

#[test]
fn a_plain_job_reaches_a_pool_that_it_names() {
    let nodes = "nodes: [{name: a, cpu: 900, memory: 900}, {name: b, cpu: 900, memory: 900, pool: gpu}]";
    for policy in ["nomad", "kubernetes", "balanced"] {
        let text = format!("policy: {policy}\n{nodes}\nsteps: [submit: {{job: ml, require: {{pool: gpu}}}}]");
        assert_eq!(landed(&run(&text).steps[0]), ["b"], "{policy}");
    }
}

#[test]
fn finished_work_for_every_node_does_not_run_again_after_a_cordon() {
    let run = run(&steps(
        "- submit: {job: once, type: sysbatch, duration: 10s}\n- wait: 1m\n- cordon: [n1]\n- recover: [n1]",
    ));
    let placed: Vec<_> = run.steps.iter().map(|step| landed(step).len()).collect();
    assert_eq!(placed, [3, 0, 0, 0]);
}

#[test]
fn an_update_of_all_at_once_has_no_deadline() {
    let update = "- submit: {job: web, count: 2, max_parallel: 0}\n- deploy: {job: web, healthy: false}\n- wait: 11m";
    let run = run(&steps(&format!("{update}\n- fail: {{disk: ssd}}\n- recover: {{disk: ssd}}")));
    assert_eq!(running(&run.steps[4], "web"), 2);
}

#[test]
fn copies_include_an_existing_job_that_had_one_of_their_names() {
    let run = run(&steps("- submit: {job: web1}\n- submit: {job: web, copies: 3}\n- stop: web"));
    assert!(run.steps[2].running.is_empty());
}

#[test]
fn the_count_of_a_system_job_is_ignored_with_a_warning() {
    assert_has(
        &run(&steps("- submit: {job: agent, type: system, count: 5}")).warnings[0].to_string(),
        "`count` is ignored",
    );
}
