//! What the form of a `deschedule` step starts from: the step's own text, or a ready-made policy.

use super::source::Sample;
use crate::edit::policy::setting_text;
use crate::state::State;
use placeground::catalog::Setting;
use placeground::scenario::{Action, StepText};
use std::collections::BTreeMap;

pub const SAMPLES: &[Sample] = &[
    Sample {
        title: "Spread out duplicates",
        text: include_str!("../../samples/descheduler/duplicates.yaml"),
    },
    Sample {
        title: "Relieve busy nodes",
        text: include_str!("../../samples/descheduler/busy-nodes.yaml"),
    },
    Sample {
        title: "Empty idle nodes",
        text: include_str!("../../samples/descheduler/idle-nodes.yaml"),
    },
    Sample {
        title: "Evict pods that break a rule",
        text: include_str!("../../samples/descheduler/rules.yaml"),
    },
];

pub fn step(text: &str) -> Action {
    Action::Deschedule(StepText::Text(text.replace("\r\n", "\n")))
}

/// Returns what a new step starts as: the one that was last left unfinished, or else an empty text.
pub fn starter(state: &State) -> Action {
    let unfinished = state
        .unfinished_steps()
        .find(|action| matches!(action, Action::Deschedule(_)));
    unfinished.cloned().unwrap_or_else(|| step(""))
}

/// Returns a step's policy as the editor shows it. The page cannot read a file that a step names, so that is empty.
pub fn text_of(given: &StepText) -> String {
    match given {
        StepText::Text(text) => text.clone(),
        StepText::Mapping(mapping) => format!("{}\n", mapping_as_yaml(mapping, "").trim_start()),
        StepText::File(_) => String::new(),
    }
}

/// Writes each entry on a new line. The engine's own printer would add much to the page's download.
fn mapping_as_yaml(mapping: &BTreeMap<String, Setting>, indent: &str) -> String {
    let inner = format!("{indent}  ");
    let entries = mapping
        .iter()
        .map(|(key, value)| format!("\n{indent}{key}:{}", as_yaml(value, &inner)));
    entries.collect()
}

/// Writes what follows a key's colon or an item's dash.
fn as_yaml(value: &Setting, indent: &str) -> String {
    match value {
        Setting::Map(mapping) if mapping.is_empty() => " {}".into(),
        Setting::Map(mapping) => mapping_as_yaml(mapping, indent),
        Setting::List(items) if items.is_empty() => " []".into(),
        Setting::List(items) => {
            let inner = format!("{indent}  ");
            let lines = items
                .iter()
                .map(|item| format!("\n{indent}- {}", as_yaml(item, &inner).trim_start()));
            lines.collect()
        }
        Setting::Text(text) => format!(" {text:?}"),
        plain => format!(" {}", setting_text(plain)),
    }
}
