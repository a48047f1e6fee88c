//! The rules of the architecture that can be checked on the source alone. docs/architecture.md gives their reasons.

mod rules;
mod source;

use source::{Module, read_crate};

/// The names of the real schedulers, and of things that only one of them has.
const SYSTEM_TERMS: &[&str] =
    &["nomad", "jobspec", "consul", "kubernetes", "kubectl", "kube", "pod", "manifest", "aurora", "mesos", "openshift"];

#[track_caller]
fn assert_none(breaches: Vec<String>) {
    assert!(breaches.is_empty(), "\n{}\n", breaches.join("\n"));
}

fn outside<'a>(modules: &'a [Module], names: &'a [&str]) -> impl Iterator<Item = &'a Module> {
    modules
        .iter()
        .filter(|module| !names.iter().any(|name| module.is_within(&[name])))
}

#[test]
fn no_module_of_the_core_imports_upward() {
    let core = read_crate("src");
    assert_none(rules::upward_imports(&core, &[]));
}

#[test]
fn neutral_code_names_no_system() {
    let core = read_crate("src");
    let mut mentions = rules::mentions(outside(&core, &["systems"]), SYSTEM_TERMS);
    // Cargo's manifest is no workload, and the error about `8 GB` has to say who disagrees about it.
    for harmless in ["$CARGO_MANIFEST_DIR", "Nomad counts it in 1024s and Kubernetes in 1000s"] {
        let found = mentions.iter().position(|mention| mention.contains(harmless));
        mentions.remove(found.expect("an exception that is no longer needed is deleted"));
    }
    assert_none(mentions);
}

#[test]
fn only_the_list_of_systems_imports_a_system() {
    let core = read_crate("src");
    let list = core.iter().find(|module| module.path == ["systems"]).unwrap();
    assert!(list.children.len() >= 5);
    for system in &list.children {
        let others = core
            .iter()
            .filter(|module| module.path != ["systems"] && !module.is_within(&["systems", system]));
        assert_none(rules::uses(others, &[&format!("crate::systems::{system}")]));
    }
}

#[test]
fn only_the_command_line_has_input_output_clocks_threads_or_globals() {
    let core = read_crate("src");
    let input_and_output = ["std::fs", "std::io", "std::net", "std::env", "std::process", "println", "eprintln"];
    assert_none(rules::uses(outside(&core, &["cli"]), &input_and_output));
    assert_none(rules::uses(outside(&core, &["cli"]), &["std::thread", "Instant", "SystemTime"]));
    assert_none(rules::globals(outside(&core, &["cli"])));
}

#[test]
fn the_core_uses_nothing_that_differs_between_native_and_wasm() {
    let core = read_crate("src");
    // A hash map's order is random, and each platform rounds its own powers and logarithms. `libm` does not.
    let unportable = ["HashMap", "HashSet", "powf", "powi", "ln", "log10"];
    assert_none(rules::uses(outside(&core, &["cli"]), &unportable));
}

#[test]
fn no_layer_of_the_page_imports_upward() {
    let page = read_crate("www/src");
    assert_none(rules::upward_imports(&page, &[]));
    assert_none(rules::upward_imports(&page, &["state"]));
}

#[test]
fn the_lower_layers_of_the_page_never_touch_the_browser() {
    let page = read_crate("www/src");
    let layers = &page.iter().find(|module| module.path.is_empty()).unwrap().children;
    let browser = layers.iter().position(|layer| layer == "browser").unwrap();
    let lower = page
        .iter()
        .filter(|module| layers[..browser].iter().any(|layer| module.is_within(&[layer])));
    assert_none(rules::mentions(lower, &["yew", "gloo", "sys", "bindgen"]));
}

#[test]
fn the_page_keeps_no_state_in_globals() {
    assert_none(rules::globals(&read_crate("www/src")));
}
