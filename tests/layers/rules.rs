//! The rules that source code can break. Each function returns one line for each breach.

use crate::source::{Module, read_sample};

/// The children of `parent` are layers: each may use only those that are declared before it.
pub fn upward_imports(modules: &[Module], parent: &[&str]) -> Vec<String> {
    let depth = parent.len();
    let is_parent = |module: &&Module| module.path.len() == depth && module.is_within(parent);
    let layers = &modules.iter().find(is_parent).expect("the parent module exists").children;
    let layer_of = |path: &[String]| {
        let is_inside = path.len() > depth && path[..depth] == *parent;
        layers.iter().position(|layer| is_inside && *layer == path[depth])
    };
    let mut breaches = Vec::new();
    for module in modules {
        let Some(own_layer) = layer_of(&module.path) else { continue };
        for import in module.imports().filter(|import| layer_of(import) > Some(own_layer)) {
            breaches.push(format!("{} uses {}", module.name(), import.join("::")));
        }
    }
    breaches
}

/// Finds the uses of any of these names or paths, such as `HashMap` or `std::fs`.
pub fn uses<'a>(modules: impl IntoIterator<Item = &'a Module>, banned: &[&str]) -> Vec<String> {
    let mut breaches = Vec::new();
    for module in modules {
        for name in banned {
            let segments: Vec<&str> = name.split("::").collect();
            let as_word = module.words.iter().any(|word| word == name);
            let as_path = module
                .paths
                .iter()
                .any(|path| path.len() >= segments.len() && path[..segments.len()] == segments);
            if as_word || as_path {
                breaches.push(format!("{} uses {name}", module.name()));
            }
        }
    }
    breaches
}

/// Finds the statics that can change. One that cannot, such as a table of keywords, holds no state.
pub fn globals<'a>(modules: impl IntoIterator<Item = &'a Module>) -> Vec<String> {
    let can_change = |declaration: &&String| {
        let signs = ["mut ", "Cell", "Mutex", "Lock", "Atomic"];
        signs.iter().any(|sign| declaration.contains(sign))
    };
    let mut breaches = Vec::new();
    for module in modules {
        for declaration in module.statics.iter().filter(can_change) {
            breaches.push(format!("{} has the global {declaration}", module.name()));
        }
        breaches.extend(uses([module], &["thread_local"]));
    }
    breaches
}

/// Finds the identifiers and strings that contain any of these terms, alone or in the plural.
pub fn mentions<'a>(modules: impl IntoIterator<Item = &'a Module>, terms: &[&str]) -> Vec<String> {
    let is_term = |part: &String| {
        terms
            .iter()
            .any(|term| part == term || part.strip_suffix('s') == Some(term))
    };
    let mut breaches = Vec::new();
    for module in modules {
        for word in module.words.iter().filter(|word| parts_of(word).iter().any(is_term)) {
            breaches.push(format!("{} mentions {word}", module.name()));
        }
    }
    breaches
}

/// Splits `PodIndex`, `pod_index` or `"a pod index"` into lower-case words. `OpenShift` is one word.
fn parts_of(word: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for letter in word.replace("OpenShift", "Openshift").chars() {
        if letter.is_uppercase() && previous.is_lowercase() {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase());
        previous = letter;
    }
    spaced
        .split(|letter: char| !letter.is_alphanumeric())
        .map(String::from)
        .collect()
}

#[test]
fn an_upward_import_is_found_however_it_is_written() {
    for code in [
        "use crate::high::Thing;",
        "use crate::{low::Other, high::{Thing, self}};",
        "use crate::high;",
        "use super::high::*;",
        "mod inner { use super::super::high::Thing; }",
        "fn f() { crate::high::g() }",
        "fn f() { html! { <crate::high::Thing /> } }",
    ] {
        let upward = read_sample(&format!("mod low {{ {code} }} mod high {{}}"));
        assert!(!upward_imports(&upward, &[]).is_empty(), "{code}");
    }
    let downward = read_sample("mod low { #[cfg(test)] use crate::high::Thing; } mod high { use crate::low::Other; }");
    assert_eq!(upward_imports(&downward, &[]), [""; 0]);
}

#[test]
fn banned_names_and_globals_are_found() {
    let sample = read_sample(
        "use std::{fmt, fs};
         static TABLE: [&'static str; 0] = [];
         static mut COUNT: u8 = 0;
         thread_local! { static DRAFT: Cell<u8> = Cell::new(0); }",
    );
    assert_eq!(uses(&sample, &["std::fs", "std::thread"]), [" uses std::fs"]);
    assert_eq!(
        globals(&sample),
        [" has the global mut COUNT : u8", " has the global DRAFT : Cell < u8 >", " uses thread_local"]
    );
}

#[test]
fn a_term_is_found_in_names_and_strings_but_not_in_comments() {
    let sample =
        read_sample(r#"#[doc = "A pod."] struct PodIndex { tripod: u8, has_pods: u8 } const A: &str = "a Pod";"#);
    assert_eq!(mentions(&sample, &["pod"]), [" mentions PodIndex", " mentions has_pods", " mentions \"a Pod\""]);
}
