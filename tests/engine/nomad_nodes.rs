//! Nomad's CSI volumes, ports, slots and disconnected nodes: their messages, and the rules that no recording covers.

use crate::support::*;
use placeground::record::Picture;

const NODES: &str = "nodes: [{name: n, count: 3, cpu: 4000, memory: 4000, cores: 4, csi: [ebs]}]\nsteps:\n";
const REGISTER: &str = "- volume: {id: pg, plugin: ebs}\n";

/// Returns a `submit` step for a job with one group and one task, each with these further lines.
fn submit_with(name: &str, in_job: &str, in_group: &str, in_task: &str) -> String {
    let task = format!("task \"t\" {{\ndriver = \"docker\"\n{in_task}\n}}");
    let text = format!("job \"{name}\" {{\n{in_job}\ngroup \"{name}\" {{\n{in_group}\n{task}\n}}\n}}");
    format!("- submit: {{nomad: {}}}\n", serde_json::json!(text))
}

fn submit(name: &str, in_group: &str) -> String {
    submit_with(name, "", in_group, "")
}

/// Returns the same as [`submit`], with the first allocation on `n1`.
fn submit_on_n1(name: &str, in_group: &str) -> String {
    submit(name, in_group) + "  pin: [n1]\n"
}

fn csi(mode: &str, more: &str) -> String {
    format!(
        "volume \"v\" {{\ntype = \"csi\"\nsource = \"pg\"\naccess_mode = \"{mode}\"\nattachment_mode = \"file-system\"\n{more}\n}}"
    )
}

fn writer() -> String {
    csi("single-node-writer", "")
}

/// Returns why the first pending work at the end of the run waits.
fn reason(text: &str) -> String {
    run(text).steps.last().unwrap().pending[0].reason.clone()
}

fn warnings(text: &str) -> String {
    serde_json::json!(run(text).warnings).to_string()
}

fn running_after_each(text: &str, job: &str) -> Vec<u32> {
    run(text).steps.iter().map(|step| running(step, job)).collect()
}

#[test]
fn a_static_port_in_a_reserved_range_fits_nowhere() {
    let nodes = "nodes: [{name: n, cpu: 4000, memory: 4000, reserved_ports: [22, 7900-7999, '7000 - 7950']}]\nsteps:\n";
    let text = format!("{nodes}{}", submit("web", "network {\nport \"http\" { static = 7500 }\n}"));
    assert_has(&reason(&text), "the node reserves port 7500 for itself");
    assert_has(&refusal(&nodes.replace("7900-7999", "7999-7900")), "runs backwards");
}

#[test]
fn the_reason_says_that_nomad_never_preempts_for_cores() {
    let jobs = |priority: u32| {
        let cores = "resources { cores = 3 }";
        submit_with("routine", "", "count = 3", cores)
            + &submit_with("urgent", &format!("priority = {priority}"), "", cores)
    };
    let preempting = format!("policy: {{preset: nomad, preemption: {{service: true}}}}\n{NODES}");
    let text = format!("{preempting}{}", jobs(90));
    assert_has(&reason(&text), "Nomad never preempts for cores");
    assert_has(&narration(&text), "1 allocation of 3 cores");
    assert_eq!(run(&text).steps[1].placements[0].cpu, 3000);
    for other_cause in [format!("{preempting}{}", jobs(50)), format!("{NODES}{}", jobs(90))] {
        assert!(!reason(&other_cause).contains("preempts"));
    }
}

#[test]
fn a_hidden_constraint_names_its_block_in_a_link_too() {
    let signal = "template {\ndata = \"\"\nchange_mode = \"signal\"\nchange_signal = \"SIGHUP\"\n}";
    let connect = "service {\nconnect {\nsidecar_service {}\n}\n}";
    for (attribute, in_group, in_task, expected) in [
        ("consul.version", "service { name = \"web\" }", "", "Nomad adds for a `service` block"),
        (
            "nomad.service_discovery",
            "service { provider = \"nomad\" }",
            "",
            "`service` block with the provider",
        ),
        ("consul.grpc", connect, "", "`connect` block"),
        ("vault.version", "", "vault {}", "Nomad adds for a `vault` block"),
        ("os.signals", "", signal, "`template`"),
        (
            "plugins.cni.version.portmap",
            "network { mode = \"bridge\" }",
            "",
            "`network` block in `bridge` mode",
        ),
        ("plugins.secrets.aws.version", "", "secret \"s\" { provider = \"aws\" }", "`secret` block"),
        ("driver.docker", "", "", "lacks the docker driver, which a `task` block names"),
    ] {
        let nodes = format!("nodes: [{{name: n, cpu: 4000, memory: 4000, attributes: {{{attribute}: ''}}}}]\nsteps:\n");
        let text = nodes + &submit_with("web", "", in_group, in_task);
        assert_has(&reason(&text), expected);
        let redacted = placeground::scenario::redact(&parse(&text)).unwrap();
        assert_eq!(reason(&placeground::scenario::print(&redacted)), reason(&text));
    }
}

#[test]
fn what_nomad_refuses_is_refused() {
    let per_alloc = csi("single-node-writer", "per_alloc = true");
    for (steps, expected) in [
        (submit("db", &format!("count = 2\n{}", writer())), "refuses a count above 1"),
        (
            submit("db", &format!("count = 2\n{}", csi("multi-node-single-writer", ""))),
            "refuses a count above 1",
        ),
        (submit("db", &writer()) + "- scale: {job: db, count: 2}", "refuses a count above 1"),
        (submit("db", &format!("update {{ canary = 1 }}\n{per_alloc}")), "refuses canaries"),
        (submit("db", &per_alloc) + "- deploy: {job: db, canary: 1}", "refuses canaries"),
        (submit("db", &csi("multi-node-reader-only", "")), "needs `read_only = true`"),
        (submit("db", &csi("single-node-writter", "")), "single-node-writer"),
        (submit("db", "disconnect {\nlost_after = \"1h\"\nstop_on_client_after = \"1m\"\n}"), "not both"),
        (submit("db", "disconnect { reconcile = \"keep-original\" }"), "keep_original"),
        ("- volume: {id: '', plugin: ebs}".into(), "a name cannot be empty"),
    ] {
        assert_has(&refusal(&format!("{NODES}{steps}")), expected);
    }
}

#[test]
fn volumes_are_assumed_where_a_scenario_says_nothing_of_them() {
    let text =
        format!("{}{}{}", NODES.replace(", csi: [ebs]", ""), submit("db", &writer()), submit("rival", &writer()));
    assert_eq!(warnings(&text).matches("taken to exist").count(), 1);
    assert_has(&reason(&text), "claimed as single-node-writer by db[0]");
}

#[test]
fn the_picture_has_a_volume_and_its_user() {
    let text = format!("{NODES}- volume: {{id: pg, plugin: ebs, topology: {{host: n2}}}}\n{}", submit("db", &writer()));
    let timeline = timeline(&text);
    let mut picture = Picture::at_start(&timeline);
    picture.seek(&timeline, usize::MAX);
    assert_eq!(picture.volume("pg").unwrap().reach.describe(), "in host n2");
    let nodes: Vec<&str> = picture
        .volume_users("pg")
        .map(|user| &*picture.node(user.node).node.name)
        .collect();
    assert_eq!(nodes, ["n2"]);
}

#[test]
fn a_canary_cannot_start_beside_a_single_writer() {
    let text = format!("{NODES}{REGISTER}{}- deploy: {{job: db, canary: 1}}\n", submit("db", &writer()));
    assert_has(&narration(&text), "cannot claim the volume pg while db[0] v1");
    assert_has(&refusal(&format!("{text}- promote: db")), "never turned healthy");
}

#[test]
fn a_refused_claim_is_made_once_the_volume_is_free() {
    let reader = submit("backup", &csi("single-node-writer", "read_only = true"));
    let told = narration(&format!("{NODES}{REGISTER}{}{reader}- stop: db", submit("db", &writer())));
    assert_has(&told, "cannot claim the volume pg");
    assert_has(&told, "gets its volumes, and starts");
}

#[test]
fn a_lost_claim_lasts_until_it_is_collected() {
    let held_to_n1 = format!("constraint {{\nattribute = \"${{node.unique.name}}\"\nvalue = \"n1\"\n}}\n{}", writer());
    let heir = submit("heir", &writer());
    let text = format!("{NODES}{REGISTER}{}- fail: [n1]\n- stop: db\n{heir}", submit("db", &held_to_n1));
    assert_has(&reason(&text), "still claimed by db[0] v1, which was lost");
    assert_eq!(running_after_each(&format!("{text}- wait: 6m\n{heir}"), "heir")[4..], [0, 0, 1]);
}

#[test]
fn an_allocation_returns_to_its_sticky_volume() {
    let nodes = NODES.replace("csi: [ebs]", "volumes: [data]");
    let job = submit_on_n1("db", "volume \"v\" {\nsource = \"data\"\nsticky = true\n}");
    let text = format!("{nodes}{job}- fail: [n1]\n");
    assert_has(&reason(&text), "the one that the group has claimed is on n1");
    assert_eq!(landed(&run(&format!("{text}- recover: [n1]")).steps[2]), ["n1"]);
    assert_eq!(running_after_each(&format!("{text}- remove: [n1]"), "db"), [1, 0, 1]);
}

#[test]
fn an_unknown_allocation_is_explained_and_ends_with_its_node() {
    let job = submit_on_n1("db", "disconnect {\nlost_after = \"1h\"\nreplace = false\n}");
    let text = format!("{NODES}{job}- fail: [n1]\n");
    assert_has(&narration(&text), "it is not replaced: its `disconnect` block has `replace = false`");
    assert_has(&run(&text).steps[1].stuck[0].reason, "db[0] v1 is unknown on n1");
    for (step, expected) in
        [("remove: [n1]", 1), ("policy: first-fit", 1), ("wait: 59m", 0), ("wait: 61m", 1), ("stop: db", 0)]
    {
        assert_eq!(running_after_each(&format!("{text}- {step}"), "db"), [1, 0, expected], "{step}");
    }
}

#[test]
fn the_longest_running_is_the_original() {
    let job = submit_on_n1("web", "disconnect {\nlost_after = \"1h\"\nreconcile = \"longest_running\"\n}");
    let run = run(&format!("{NODES}{job}- fail: [n1]\n- recover: [n1]"));
    let nodes: Vec<&str> = run.steps[2].running.iter().map(|row| row.node.as_str()).collect();
    assert_eq!(nodes, ["n1"]);
}

#[test]
fn a_long_kill_timeout_puts_the_replacement_off_further() {
    let job = submit_with("db", "", "disconnect { stop_on_client_after = \"1m\" }", "kill_timeout = \"30s\"");
    let text = format!("{NODES}{job}  pin: [n1]\n- fail: [n1]\n- wait: 89s\n- wait: 1s");
    let redacted = placeground::scenario::redact(&parse(&text)).unwrap();
    for text in [placeground::scenario::print(&redacted), text] {
        assert_eq!(running_after_each(&text, "db"), [1, 0, 0, 1]);
    }
}

#[test]
fn other_policies_warn_of_what_they_ignore() {
    let nodes = NODES.replace("cores: 4", "dynamic_ports: 20000-20010");
    let blocks = format!("{}\ndisconnect {{ lost_after = \"1h\" }}\nnetwork {{ mode = \"cni/mesh\" }}", writer());
    let text = format!("{nodes}{REGISTER}{}", submit("db", &blocks));
    assert_eq!(warnings(&text), "[]");
    let elsewhere = warnings(&format!("policy: kubernetes\n{text}"));
    for rule in ["CSI volumes of db", "`disconnect` block of db", "named network", "dynamic ports of the nodes"] {
        assert_has(&elsewhere, rule);
    }
}

#[test]
fn a_run_says_when_garbage_collection_might_have_changed_it() {
    let steps = "- submit: {job: web, count: 2}\n- deploy: {job: web, canary: 1, healthy: false}\n- wait: 15m\n";
    let again = "- crash: {job: web, node: n1}";
    let start = format!("{}{steps}", NODES.replace("count: 3", "count: 1"));
    assert!(!narration(&format!("{start}{again}")).contains("garbage collection"));
    assert_has(&narration(&format!("{start}- wait: 2h\n{again}")), "garbage collection");
}

#[test]
fn a_link_of_an_earlier_release_has_only_stubs_for_these_blocks() {
    let stubs = "count = 3\ndisconnect {}\nvolume \"csi\" { type = \"csi\" }\n\
                 network {\nmode = \"cni/custom\"\nport \"dynamic\" { host_network = \"named\" }\n}";
    assert_eq!(running_after_each(&format!("{NODES}{}- fail: [n1]", submit("db", stubs)), "db"), [3, 3]);
}
