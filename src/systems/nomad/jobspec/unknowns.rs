//! Decides which unknown values may stay so.

use super::tree::{Block, DOUBT};
use super::value::{Cause, Value};
use super::{Fallible, Notes, problem};
use std::collections::{BTreeMap, BTreeSet};

/// For each cause, the first line and key that it reaches.
type Reach = BTreeMap<Cause, (usize, &'static str)>;

#[derive(Default)]
struct Found {
    placing: Reach,
    harmless: Reach,
}

/// Warns of the unknown values that cannot affect placement, and refuses the job if any other is left.
pub fn settle(job: &Block, notes: &mut Notes) -> Fallible<()> {
    let mut found = Found::default();
    found.walk(job);
    for variable in &mut notes.variables {
        variable.needed = found.placing.contains_key(&Cause::Variable(variable.name.clone()));
    }
    if let Some((cause, (line, key))) = found.placing.iter().min_by_key(|(_, place)| **place) {
        let needed = notes.variables.iter().filter(|variable| variable.needed);
        let needed: Vec<String> = needed.map(|variable| format!("`{}`", variable.name)).collect();
        let remedy = match cause {
            Cause::Variable(_) => format!("give {} in `vars`", needed.join(", ")),
            _ => "write the value out, or use a variable".into(),
        };
        return Err(problem(*line, format!("`{key}` bears on placement, and {}; {remedy}", explain(cause))));
    }
    for (cause, (line, key)) in &found.harmless {
        let outcome = match cause {
            Cause::Chance(_) => "so `{}` changes whenever the job is submitted",
            _ => "so `{}` stays unknown; that has no bearing on placement",
        };
        notes.warn(*line, format!("{}, {}", explain(cause), outcome.replace("{}", key)));
    }
    let is_unused = |name: &String| !found.harmless.contains_key(&Cause::Variable(name.clone()));
    let unused = notes
        .variables
        .iter()
        .filter(|it| !it.has_default && !it.given && is_unused(&it.name));
    for variable in unused.cloned().collect::<Vec<_>>() {
        notes.warn(variable.line, format!("variable `{}` has no value, and the job needs none", variable.name));
    }
    Ok(())
}

fn explain(cause: &Cause) -> String {
    match cause {
        Cause::Variable(name) => format!("variable `{name}` has no value"),
        Cause::Disk(name) => format!("`{name}()` never looks at the disk here"),
        Cause::Chance(name) => format!("`{name}()` has a new result each time"),
        Cause::Skipped(name) => format!("`{name}()` is not worked out here"),
    }
}

impl Found {
    fn note(&mut self, value: &Value, placing: bool, place: (usize, &'static str)) {
        let mut causes = BTreeSet::new();
        value.add_causes(&mut causes);
        for cause in causes {
            let first = if placing { &mut self.placing } else { &mut self.harmless }
                .entry(cause)
                .or_insert(place);
            *first = place.min(*first);
        }
    }

    fn walk(&mut self, block: &Block) {
        if let Some(doubt) = &block.doubt {
            self.note(doubt, presence_matters(block), (block.line, block.shape.kind));
        }
        for (key, entry) in &block.entries {
            self.note(&entry.value, value_matters(block, key), (entry.line, key));
        }
        let counts = |inner: &Block| inner.shape.kind == "scaling" && block.get("count").is_none();
        for inner in &block.blocks {
            if let Some(least) = inner.entries.get("min").filter(|_| counts(inner)) {
                self.note(&least.value, true, (least.line, "min"));
            }
            self.walk(inner);
        }
    }
}

fn presence_matters(block: &Block) -> bool {
    match block.shape.kind {
        "port" | "reserved_ports" => block.get("static").is_some(),
        "service" => block.one("connect").is_some(),
        _ => true,
    }
}

fn value_matters(block: &Block, key: &str) -> bool {
    match key {
        "host_network" => block.has("static"),
        "source" => block.text("type") != Some("csi"),
        // Whether there is such a block matters, but not what it holds.
        "periodic" | "parameterized" | "sidecar_service" | "gateway" => {
            block.get(key).is_some_and(Value::is_unknown) || block.bodies(key).any(|body| body.contains_key(DOUBT))
        }
        _ => block.shape.key(key).is_some(),
    }
}
