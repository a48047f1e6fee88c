//! Nomad's rules that no recording reaches, and the explanations of its quirks.

use crate::support::*;

/// Returns a `submit` step for a job of one group and one task.
fn job(name: &str, in_job: &str, in_group: &str, resources: &str) -> String {
    let task = format!("task \"t\" {{\ndriver = \"docker\"\nresources {{\n{resources}\n}}\n}}");
    let text = format!("job \"{name}\" {{\n{in_job}\ngroup \"{name}\" {{\n{in_group}\n{task}\n}}\n}}");
    format!("- submit: {{nomad: {}}}\n", serde_json::to_string(&text).unwrap())
}

const TWO_NODES: &str = "nodes: [{name: n, count: 2, cpu: 1000, memory: 1000}]\nsteps:\n";

fn reasons(text: &str, at: &str) -> Vec<String> {
    explain(text, at)
        .rejected
        .into_iter()
        .map(|rejection| rejection.reason)
        .collect()
}

#[test]
fn each_rejection_has_its_amounts_and_holders() {
    let port = "network {\nport \"http\" { static = 80 }\n}";
    let text = format!(
        "nodes:
  - {{name: wrong, cpu: 1000, memory: 1000, class: small}}
  - {{name: taken, cpu: 1000, memory: 1000, class: large}}
  - {{name: short, cpu: 1000, memory: 1000, class: large}}
steps:
{}  pin: [taken]
- {{submit: {{job: hog, memory: 900}}, pin: [short]}}
{}",
        job("proxy", "", port, ""),
        job("web", "constraint {\nattribute = \"${node.class}\"\nvalue = \"large\"\n}", port, "")
    );
    assert_eq!(
        reasons(&text, "3.1"),
        [
            "needs ${node.class} = large, but ${node.class} is \"small\"",
            "port 80 is held by proxy[0] v1",
            "needs 300 MiB of memory, has 100 MiB free (reserved, used or not: 900 by hog)"
        ]
    );
}

#[test]
fn a_release_decides_whether_a_zero_affinity_counts() {
    let affinity = "affinity {\nattribute = \"${node.unique.name}\"\nvalue = \"n1\"\n}";
    let unmatched = |release: &str| {
        let why = explain(
            &format!("policy: {{preset: nomad, release: {release}}}\n{TWO_NODES}{}", job("web", affinity, "", "")),
            "1.1",
        );
        why.candidates[1].working.clone()
    };
    assert_has(&unmatched("1.10.2"), "+ 0.000) / 2");
    assert_has(&unmatched("1.10"), " / 1 = ");
}

#[test]
fn the_search_samples_unless_an_affinity_or_the_limit_says_otherwise() {
    let searched = |policy: &str, rule: &str| {
        let nodes = "nodes: [{name: n, count: 150, cpu: 1000, memory: 1000}]";
        explain(&format!("policy: {policy}\n{nodes}\nsteps:\n{}", job("web", rule, "", "")), "1.1")
            .funnel
            .searched
    };
    let affinity = "affinity {\nattribute = \"${node.datacenter}\"\nvalue = \"dc1\"\n}";
    assert_eq!(searched("nomad", ""), 8);
    assert_eq!(searched("nomad", "type = \"batch\""), 2);
    assert_eq!(searched("nomad", affinity), 100);
    assert_eq!(searched("{preset: nomad, release: 1.1.0}", affinity), 150);
    assert_eq!(searched("{preset: nomad, search_limit: 5}", affinity), 5);
}

#[test]
fn a_better_node_that_the_search_missed_is_named() {
    let nodes =
        "[{name: a, cpu: 1000, memory: 1000}, {name: b, cpu: 2000, memory: 2000}, {name: c, cpu: 3000, memory: 3000}]";
    let runs =
        (0..20).map(|seed| explain(&format!("seed: {seed}\nnodes: {nodes}\nsteps: [{{submit: {{job: x}}}}]"), "1.1"));
    let missed: Vec<_> = runs.filter(|why| why.node.unwrap().0 != 0).collect();
    assert!(!missed.is_empty());
    for why in &missed {
        assert_has(&why.remarks[0], "a would have won");
    }
}

#[test]
fn cores_devices_and_volumes_are_offered_and_used_up() {
    let nodes = "nodes:
  - {name: plain, cpu: 8000, memory: 8000}
  - {name: rich, cpu: 8000, memory: 8000, cores: 4, volumes: [data, 'certs:ro'],
     devices: [{name: nvidia/gpu/T4, count: 2, attributes: {memory: 16 GiB}}]}
steps:\n";
    let outcome = |in_group: &str, resources: &str| {
        let run = run(&format!("{nodes}{}", job("x", "", &format!("count = 3\n{in_group}"), resources)));
        assert!(landed(&run.steps[0]).iter().all(|node| *node == "rich"));
        (running(&run.steps[0], "x"), run.steps[0].placements[0].cpu)
    };
    assert_eq!(outcome("", "cores = 2"), (2, 4000));
    let gpu = |least: &str| {
        format!(
            "device \"gpu\" {{\nconstraint {{\nattribute = \"${{device.attr.memory}}\"\noperator = \">=\"\nvalue = \"{least}\"\n}}\n}}"
        )
    };
    assert_eq!([outcome("", &gpu("8000 MiB")).0, outcome("", &gpu("24 GiB")).0], [2, 0]);
    let volume = |source: &str| format!("volume \"v\" {{\ntype = \"host\"\nsource = \"{source}\"\n}}");
    assert_eq!([outcome(&volume("data"), "").0, outcome(&volume("certs"), "").0], [3, 0]);
}

#[test]
fn canaries_promote_and_revert_automatically() {
    let web = job("web", "update {\ncanary = 1\nauto_promote = true\nauto_revert = true\n}", "count = 2", "");
    let run = run(&format!(
        "{TWO_NODES}{web}- deploy: {{job: web, canary: 1}}\n- deploy: {{job: web, healthy: false}}\n- wait: 10m"
    ));
    let expected = [vec![(1, 2)], vec![(2, 2)], vec![(2, 1), (3, 1)], vec![(2, 2)]];
    assert!(run.steps.iter().map(|step| Vec::from_iter(versions(step))).eq(expected));
}

#[test]
fn a_periodic_job_runs_only_when_launched() {
    let nightly = job("nightly", "type = \"batch\"\nperiodic { cron = \"@daily\" }", "", "");
    let text = format!(
        "{TWO_NODES}{nightly}- expect: {{running: 0}}\n- launch: {{job: nightly, times: 2}}\n- expect: {{job: nightly, running: 2}}"
    );
    assert!(holds(&text, 1));
}

#[test]
fn a_canary_that_a_limit_blocks_names_what_uses_it_up() {
    let nodes = "nodes: [{name: a, count: 2, cpu: 1000, memory: 1000, datacenter: east}, {name: b, count: 2, cpu: 1000, memory: 1000}]";
    let text = format!(
        "{nodes}\nsteps:\n- submit: {{job: web, count: 4, limit: {{datacenter: 2}}}}\n- deploy: {{job: web, canary: 1}}"
    );
    for rejection in explain(&text, "2.1").rejected {
        assert_eq!(rejection.blockers.len(), 2);
        assert!(rejection.reason.ends_with("any version counts"), "{}", rejection.reason);
    }
    assert_has(&narration(&text), "is stuck: 1 allocation found no node");
}

#[test]
fn a_system_jobs_canaries_are_a_percentage_capped_by_max_parallel() {
    let canaries = |max_parallel: u32| {
        let nodes = "nodes: [{name: n, count: 10, cpu: 1000, memory: 1000}]";
        let submit = format!("submit: {{job: agent, type: system, max_parallel: {max_parallel}}}");
        let run = run(&format!("{nodes}\nsteps:\n- {submit}\n- deploy: {{job: agent, canary: 25}}\n- promote: agent"));
        assert_eq!(versions(&run.steps[2]), [(2, 10)].into());
        versions(&run.steps[1])[&2]
    };
    assert_eq!([canaries(1), canaries(5)], [1, 3]);
}

#[test]
fn a_flag_in_vars_may_be_written_as_python_does() {
    let jobspec = "variable \"big\" {}\njob \"web\" {\ngroup \"web\" {\ncount = var.big == true ? 2 : 1\n\
                   task \"main\" { driver = \"docker\" }\n}\n}";
    let submit = format!("submit: {{nomad: {}, vars: {{big: True}}}}", serde_json::json!(jobspec));
    let run = run(&format!("nodes: [{{name: n, cpu: 900, memory: 900}}]\nsteps: [{submit}]"));
    assert_eq!(running(&run.steps[0], "web"), 2);
}
