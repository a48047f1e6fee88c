//! Finds the unknown values in the tree. One that affects placement is an error, and any other is a warning.

use super::notes::{Notes, problem};
use super::tree::{Block, UNKNOWN_PRESENCE_KEY};
use super::value::{Cause, Value};
use super::{Fallible, Variable};
use std::collections::{BTreeMap, BTreeSet};

/// A key that has an unknown value. Uses are ordered by their lines.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Use {
    line: usize,
    key: &'static str,
}

/// The first use of each cause of an unknown value.
#[derive(Default)]
struct FirstUses {
    affecting_placement: BTreeMap<Cause, Use>,
    harmless: BTreeMap<Cause, Use>,
}

/// Refuses the job if an unknown value affects placement, and warns of the others.
/// It also marks the variables that the user must give.
pub fn check(job: &Block, notes: &mut Notes) -> Fallible<()> {
    let mut uses = FirstUses::default();
    uses.visit(job);
    for variable in &mut notes.variables {
        variable.needed = uses
            .affecting_placement
            .contains_key(&Cause::Variable(variable.name.clone()));
    }
    let earliest = uses.affecting_placement.iter().min_by_key(|(_, first_use)| **first_use);
    if let Some((cause, Use { line, key })) = earliest {
        let remedy = remedy(cause, &notes.variables);
        return Err(problem(*line, format!("`{key}` bears on placement, and {}; {remedy}", explain(cause))));
    }
    warn_of_harmless(&uses.harmless, notes);
    warn_of_unused_variables(&uses.harmless, notes);
    Ok(())
}

fn explain(cause: &Cause) -> String {
    match cause {
        Cause::Variable(name) => format!("variable `{name}` has no value"),
        Cause::Disk(name) => format!("`{name}()` never looks at the disk here"),
        Cause::Random(name) => format!("`{name}()` has a new result each time"),
        Cause::NotImplemented(name) => format!("`{name}()` is not worked out here"),
    }
}

fn remedy(cause: &Cause, variables: &[Variable]) -> String {
    if !matches!(cause, Cause::Variable(_)) {
        return "write the value out, or use a variable".into();
    }
    let needed = variables.iter().filter(|variable| variable.needed);
    let names: Vec<String> = needed.map(|variable| format!("`{}`", variable.name)).collect();
    format!("give {} in `vars`", names.join(", "))
}

fn warn_of_harmless(harmless: &BTreeMap<Cause, Use>, notes: &mut Notes) {
    for (cause, Use { line, key }) in harmless {
        let consequence = match cause {
            Cause::Random(_) => format!("`{key}` changes whenever the job is submitted"),
            _ => format!("`{key}` stays unknown; that has no bearing on placement"),
        };
        notes.warn(*line, format!("{}, so {consequence}", explain(cause)));
    }
}

/// Warns of each variable that has no value and that nothing uses.
fn warn_of_unused_variables(harmless: &BTreeMap<Cause, Use>, notes: &mut Notes) {
    for variable in notes.variables.clone() {
        let has_value = variable.has_default || variable.given;
        if !has_value && !harmless.contains_key(&Cause::Variable(variable.name.clone())) {
            notes.warn(variable.line, format!("variable `{}` has no value, and the job needs none", variable.name));
        }
    }
}

impl FirstUses {
    fn visit(&mut self, block: &Block) {
        if let Some(value) = &block.unknown_presence {
            self.record(value, Use { line: block.line, key: block.kind() }, presence_affects_placement(block));
        }
        for (key, attribute) in &block.attributes {
            self.record(&attribute.value, Use { line: attribute.line, key }, value_affects_placement(block, key));
        }
        for inner in &block.blocks {
            // A group with no `count` takes it from the `min` of its `scaling`.
            let gives_count = inner.kind() == "scaling" && block.get("count").is_none();
            if gives_count && let Some(min) = inner.attributes.get("min") {
                self.record(&min.value, Use { line: min.line, key: "min" }, true);
            }
            self.visit(inner);
        }
    }

    fn record(&mut self, value: &Value, this_use: Use, affects_placement: bool) {
        let uses = if affects_placement {
            &mut self.affecting_placement
        } else {
            &mut self.harmless
        };
        let mut causes = BTreeSet::new();
        value.add_causes_to(&mut causes);
        for cause in causes {
            let first_use = uses.entry(cause).or_insert(this_use);
            *first_use = this_use.min(*first_use);
        }
    }
}

fn presence_affects_placement(block: &Block) -> bool {
    match block.kind() {
        // Dynamic ports all but never run out.
        "port" | "reserved_ports" => block.get("static").is_some(),
        // Connect adds a task that takes resources.
        "service" => block.block("connect").is_some(),
        _ => true,
    }
}

fn value_affects_placement(block: &Block, key: &str) -> bool {
    match key {
        "host_network" => block.has("static"),
        "source" => block.text("type") != Some("csi"),
        // It matters whether there is such a block, but not what it holds.
        "periodic" | "parameterized" | "sidecar_service" | "gateway" => {
            block.get(key).is_some_and(Value::is_unknown)
                || block.bodies(key).any(|body| body.contains_key(UNKNOWN_PRESENCE_KEY))
        }
        _ => block.schema.type_of(key).is_some(),
    }
}
