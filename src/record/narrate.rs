//! One plain sentence for each event, and the small helpers that all such text shares.

use super::{Event, EventKind, Picture, StopReason};
use crate::model::{GroupId, JobId};
use std::fmt::Display;

impl Picture {
    pub fn alloc_name(&self, job: JobId, group: GroupId, index: u32) -> String {
        let name = &self.job(job).name;
        alloc_name(name, self.group(job, group).map_or(name, |group| &group.name), index)
    }

    /// The sentence for an event that this picture has reached or is about to apply.
    pub fn narrate(&self, event: &Event) -> String {
        match &event.kind {
            EventKind::Action(text) | EventKind::Note(text) => text.clone(),
            EventKind::Placement(decision) => {
                let name = self.alloc_name(decision.job, decision.group, decision.index);
                let subject = format!("{}{name} v{}", if decision.canary { "Canary " } else { "" }, decision.version);
                match decision.landed.map(|(_, node)| &self.node(node).node.name) {
                    Some(node) if decision.pinned => format!("{subject} lands on {node}, where it is pinned."),
                    Some(node) => format!("{subject} lands on {node}."),
                    None => format!("{subject} finds no node, and waits."),
                }
            }
            EventKind::Stop { alloc, reason } => {
                let Some(alloc) = self.alloc(*alloc) else { return String::new() };
                let why = match reason {
                    StopReason::Preempted { by } => format!("preempted by {}", self.job(*by).name),
                    other => other.text(),
                };
                let name = self.alloc_name(alloc.job, alloc.group, alloc.index);
                format!("{name} v{} stops on {}: {why}.", alloc.version, self.node(alloc.node).node.name)
            }
        }
    }
}

/// `web[2]`, or `shop.cache[2]` where the group is not named as the job.
pub fn alloc_name(job: &str, group: &str, index: u32) -> String {
    if job == group {
        format!("{job}[{index}]")
    } else {
        format!("{job}.{group}[{index}]")
    }
}

/// `1 node`, `3 nodes`, `2 canaries`.
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    match (number.try_into().unwrap_or(0), noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (number, Some(stem)) => format!("{number} {stem}ies"),
        (number, None) => format!("{number} {noun}s"),
    }
}

/// `a, b and c`, or `a, b, c, d and 6 more`.
pub fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 4;
    let mut items = items.into_iter();
    let mut names: Vec<String> = items.by_ref().take(SHOWN + 1).map(|item| item.to_string()).collect();
    if let more @ 1.. = items.count() {
        names[SHOWN] = format!("{} more", more + 1);
    }
    match names.split_last() {
        Some((last, first)) if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => names.concat(),
    }
}

/// A score to three decimals, with a true minus sign.
pub fn decimal(value: f64) -> String {
    format!("{}{:.3}", if value < 0.0 { "−" } else { "" }, value.abs())
}

/// A number with up to three decimals and no trailing zeros.
pub fn short(value: f64) -> String {
    decimal(value).trim_end_matches('0').trim_end_matches('.').into()
}

/// A share as a whole percentage. Only nothing reads as 0%, and only the whole as 100%.
pub fn whole_percent(share: f64) -> String {
    match (share * 100.0).round() {
        0.0 if share > 0.0 => "<1%".into(),
        100.0 if share < 1.0 => "99%".into(),
        100.0 if share > 1.0 => "101%".into(),
        rounded => format!("{rounded}%"),
    }
}

/// `500 MHz`, `2 cores`, or `500 MHz and 2 cores`. What whole cores are worth depends on the node that gives them.
pub fn cpu_asked(cpu: u64, cores: u32, unit: &str) -> String {
    match (cpu, cores) {
        (_, 0) => format!("{cpu} {unit}"),
        (0, _) => count(cores, "core"),
        _ => format!("{cpu} {unit} and {}", count(cores, "core")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_never_makes_a_node_look_empty_or_full() {
        let shares = [0.0, 0.001, 0.364, 3985.0 / 4000.0, 1.0, 1.001];
        assert_eq!(shares.map(whole_percent), ["0%", "<1%", "36%", "99%", "100%", "101%"]);
    }

    #[test]
    fn whole_cores_are_named_as_cores() {
        let asks = [(500, 0), (0, 2), (500, 1)].map(|(cpu, cores)| cpu_asked(cpu, cores, "MHz"));
        assert_eq!(asks, ["500 MHz", "2 cores", "500 MHz and 1 core"]);
    }
}
