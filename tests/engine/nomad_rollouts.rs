//! The messages of Nomad's controllers, and the rules that no recording covers. Their other behaviour is checked by
//! `tests/recordings/nomad-rollouts`.

use crate::support::*;

const NODES: &str = "nodes: [{name: n, count: 3, cpu: 1000, memory: 1000}]\nsteps:\n";

/// Returns a `submit` step for a service with that `update` block. A node has room for one of its allocations.
fn service(count: u32, update: &str) -> String {
    let task = "task \"t\" {\ndriver = \"docker\"\nresources { memory = 600 }\n}";
    let text = format!("job \"web\" {{\ngroup \"web\" {{\ncount = {count}\nupdate {{\n{update}\n}}\n{task}\n}}\n}}");
    format!("- submit: {{nomad: {}}}\n", serde_json::json!(text))
}

fn last_versions(text: &str) -> Vec<(u32, u32)> {
    versions(run(text).steps.last().unwrap()).into_iter().collect()
}

#[test]
fn each_healthy_allocation_starts_the_progress_deadline_again() {
    let add = "- add: [{name: m, cpu: 1000, memory: 1000}]";
    let text = format!("{NODES}{}- wait: 9m\n{add}\n- wait: 9m\n- wait: 2m", service(5, ""));
    let pending_counts: Vec<_> = run(&text).steps.iter().map(pending).collect();
    assert_eq!(pending_counts, [2, 2, 1, 1, 0]);
    assert_has(&narration(&text), "Nomad gives up on what was pending");
}

#[test]
fn a_first_deployment_that_succeeds_goes_unmentioned() {
    assert!(!narration(&format!("{NODES}{}- scale: {{job: web, count: 3}}", service(2, ""))).contains("deployment"));
}

#[test]
fn the_stable_version_outlives_a_change_of_policy() {
    let steps = "- policy: {preset: nomad, algorithm: spread}\n- deploy: {job: web, healthy: false}\n- wait: 1h";
    assert_eq!(last_versions(&format!("{NODES}{}{steps}", service(2, "auto_revert = true"))), [(1, 2)]);
}

#[test]
fn a_job_that_ran_before_nomad_took_over_is_stable() {
    let steps = "- policy: nomad\n- scale: {job: web, count: 5}\n- wait: 1h";
    let text = format!("policy: first-fit\n{NODES}{}{steps}", service(2, "auto_revert = true"));
    assert_eq!(last_versions(&text), [(1, 2)]);
    assert_has(&narration(&text), "reverts to version 1 as it last succeeded");
}

#[test]
fn a_failed_scaling_leaves_its_version_as_the_one_to_roll_back_to() {
    let steps = "- deploy: {job: web}\n- scale: {job: web, count: 5}\n- wait: 1h\n- scale: {job: web, count: 2}\n\
                 - scale: {job: web, count: 5}\n- wait: 1h\n- deploy: {job: web, canary: 1}\n- rollback: web";
    assert_has(&narration(&format!("{NODES}{}{steps}", service(2, ""))), "Roll web back to version 2.");
}

#[test]
fn other_policies_wait_for_room_and_fill_gaps() {
    for policy in ["balanced", "first-fit"] {
        let short = run(&format!("policy: {policy}\n{NODES}{}- wait: 1h", service(5, "")));
        assert_eq!(pending(&short.steps[1]), 2, "{policy}");
        let steps = "- submit: {job: agent, type: system}\n- crash: {job: agent, node: n1}";
        assert_eq!(last_versions(&format!("policy: {policy}\n{NODES}{steps}")), [(1, 3)], "{policy}");
    }
}

#[test]
fn a_count_for_each_node_is_honoured_or_warned_of() {
    let under = |policy| run(&format!("policy: {policy}\n{NODES}- submit: {{job: x, type: sysbatch, count: 2}}"));
    let nomad = under("nomad");
    let balanced = under("balanced");
    assert_eq!((running(&nomad.steps[0], "x"), nomad.warnings.len()), (6, 0));
    assert_eq!(running(&balanced.steps[0], "x"), 3);
    assert_has(&balanced.warnings[0].to_string(), "`count` for each node");
    let scaled = format!("{NODES}- submit: {{job: x, type: system}}\n- scale: {{job: x, count: 2}}");
    assert_has(&refusal(&scaled), "its count is 0 or 1");
    assert_has(
        &refusal(&format!("{NODES}- submit: {{job: x, type: sysbatch, count: 500000}}")),
        "past the limit",
    );
}

#[test]
fn each_quirk_is_named_when_it_happens() {
    let web = "- {submit: {job: web, count: 2}, pin: [n1, n2]}\n- {deploy: {job: web, canary: 1}, pin: [n3]}\n";
    let agent = "- submit: {job: agent, type: system}\n";
    let outage = "- fail: [n1, n2, n3]\n- recover: [n1, n2, n3]\n";
    let cases = [
        (
            format!("{web}{outage}- scale: {{job: web, count: 3}}"),
            "version 2 takes over without a promotion",
        ),
        (
            format!("{web}- crash: {{job: web, node: n3}}"),
            "replaces only those of it that were never healthy",
        ),
        (format!("{agent}- deploy: {{job: agent, canary: 1}}\n{outage}"), "though it is not promoted"),
        (format!("{agent}- crash: {{job: agent, node: n1}}"), "leaves a gap in a system job"),
        (
            format!("{agent}- cordon: [n1]\n- deploy: {{job: agent}}"),
            "its job changed while its node was cordoned",
        ),
        ("- submit: {job: x, type: sysbatch}\n- fail: [n1]".into(), "counts what was there as running"),
        (
            "- {submit: {job: x, type: batch}, pin: [n1]}\n- drain: [n1]\n- wait: 2h".into(),
            "is not replaced until",
        ),
    ];
    for (steps, sentence) in cases {
        assert_has(&narration(&format!("{NODES}{steps}")), sentence);
    }
}
