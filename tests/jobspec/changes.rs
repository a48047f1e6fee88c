//! Which edits replace allocations, and which are made in place.

use super::*;

#[test]
fn destructive_edits_change_the_fingerprint() {
    let in_tasks = [
        "",
        "config { image = \"a\" }",
        "config { image = \"b\" }",
        "config { image = \"b${file(\"x\")}\" }",
        "config { image = \"b${file(\"y\")}\" }",
        "env { A = \"\" }",
        "env { A = false }",
        "meta { a = 1 }",
        "user = \"nobody\"",
        "vault {}",
        "vault { env = false }",
        "identity { env = true }",
        "artifact { source = \"a\" }",
        "template { data = \"a\" }",
        "resources { memory_max = 900 }",
        "logs { disabled = true }",
    ];
    let in_groups = [
        "meta { a = 2 }",
        "network {}",
        "network { port \"a\" {} }",
        "network { port \"a\" { to = 80 } }",
        "ephemeral_disk { migrate = true }",
        "task \"other\" { driver = \"docker\" }",
        "service { connect { native = true } }",
    ];
    let texts = in_tasks
        .map(in_task)
        .into_iter()
        .chain(in_groups.map(in_group))
        .chain([job("meta { a = 3 }", TASK)]);
    let mut seen = BTreeMap::new();
    for text in texts {
        assert_eq!(seen.insert(group(&text).fingerprint, text.clone()), None, "{text}");
    }
}

#[test]
fn in_place_edits_and_explicit_defaults_keep_the_fingerprint() {
    let unchanged = [
        in_group("count = 9\nupdate { canary = 1 }\nspread { attribute = meta.a }\nrestart { attempts = 9 }"),
        in_group("service { tags = [\"a\"] }\nconstraint { distinct_hosts = true }\nephemeral_disk { size = 300 }"),
        in_task("resources {\ncpu = 100\nmemory = 300\n}\nkill_timeout = \"9s\"\nlogs { max_files = 2 }\nenv {}"),
        job("priority = 70", TASK),
    ];
    for text in unchanged {
        assert!(group(&text).same_tasks(&group(&in_group(""))), "{text}");
    }
    assert!(group(&job("meta { a = 1 }", TASK)).same_tasks(&group(&in_task("meta = { a = \"1\" }"))));
}

#[test]
fn a_random_value_differs_at_each_submission() {
    let mut series = jobspec::Series::default();
    let mut next = |text: &str| series.read(text, &BTreeMap::new()).unwrap().spec;
    let random = in_group("meta { run = uuidv4() }");
    assert_ne!(next(&random), next(&random));
    assert_eq!(next(&in_group("")), next(&in_group("")));
}

#[test]
fn an_id_in_a_second_namespace_is_another_job() {
    let mut series = jobspec::Series::default();
    let names = ["namespace = \"a\"", "", "namespace = \"b\""].map(|key| series.name(&read(&job(key, TASK))));
    assert_eq!(names, ["web", "web", "b/web"]);
}
