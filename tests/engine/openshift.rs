//! OpenShift's zones and stale reports, in cases that the recorded odds do not cover.

use crate::support::*;

/// Returns a scenario with two zones. It starts one gear, and for each count waits for a report and then scales.
fn zones(stage: &str, sizes: [u32; 2], counts: &[u32]) -> String {
    let zone =
        |name: &str, count| format!("{{name: {name}, count: {count}, cpu: 1, memory: 1, labels: {{zone: {name}}}}}");
    let scales: String = counts
        .iter()
        .map(|count| format!("- wait: 60s\n- scale: {{job: app, count: {count}}}\n"))
        .collect();
    let nodes = [zone("a", sizes[0]), zone("b", sizes[1])].join(", ");
    format!("policy: openshift-2015{stage}\nnodes: [{nodes}]\nsteps:\n- submit: {{job: app}}\n{scales}")
}

#[test]
fn zones_give_the_real_methods_layouts() {
    assert_eq!(layouts(&zones("", [2, 2], &[60]), 30), [[58, 1, 1, 0]]);
    assert_eq!(layouts(&zones("", [2, 2], &[10, 20, 30, 40, 50, 60]), 30), [[30, 28, 1, 1]]);
    assert_eq!(layouts(&zones("-fixed", [2, 2], &[60]), 30), [[15; 4]]);
    assert_eq!(layouts(&zones("-fixed", [2, 4], &[60]), 30), [[22, 8, 8, 8, 7, 7]]);
}

#[test]
fn the_partial_fix_can_leave_no_node_until_the_next_report() {
    let text = zones("-partial-fix", [2, 2], &[60]) + "- wait: 60s";
    let run = run(&text);
    assert_eq!((pending(&run.steps[2]), pending(&run.steps[3])), (57, 0));
    assert_has(&explain(&text, "3.3").headline, "`least-preferred` dropped the last of them");
}

#[test]
fn a_node_overshoots_its_slots_until_it_reports() {
    let text = "policy: openshift-2015-fixed\nnodes: [{name: n, cpu: 1, memory: 1, slots: 2}]
steps: [{submit: {job: a, count: 3}}, {wait: 70s}, {submit: {job: b}}]";
    assert_eq!(running(&run(text).steps[0], "a"), 3);
    assert_has(&explain(text, "3.1").rejected[0].reason, "10s ago it reported 3 gears in 2 slots");
}
