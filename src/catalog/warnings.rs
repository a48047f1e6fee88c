//! Warnings about a policy whose settings do not do what their author would expect.

use super::options::{Options, STRUCTURE};
use crate::problem::Problem;

/// `own` is what the user wrote, `options` is that laid over the preset, and `read` the options that its parts read.
pub(super) fn of_policy(own: &Options, options: &Options, read: &[&str], has_rust_scorers: bool) -> Vec<Problem> {
    let mut warnings = overruled(own, options, has_rust_scorers || sets_scorers(own));
    warnings.extend(reversed_formulas(own, options));
    warnings.extend(unread(own, read));
    warnings
}

/// Whether the user has set any scorer. A formula that is switched off is only being kept for later.
fn sets_scorers(own: &Options) -> bool {
    let is_idle = |name: &str| own.formulas().any(|(formula, _, weight)| formula == name && weight == 0.0);
    own.iter()
        .filter_map(|(key, _)| key.strip_prefix("scorers."))
        .any(|name| !is_idle(name))
}

/// Settings that the rest of the policy makes idle.
fn overruled(own: &Options, options: &Options, has_own_scorers: bool) -> Vec<Problem> {
    let search = options.text("search");
    let pick = options.text("pick");
    let mut warnings = Vec::new();
    let mut warn = |key: &str, reason: &str| warnings.push(Problem::new(reason).within(key));
    if own.get("pick").is_some() && pick != "first" && matches!(search.as_str(), "first-fit" | "sorted") {
        warn(
            "pick",
            &format!("the search `{search}` finds one node, so there is nothing to pick among; use `search: all`"),
        );
    }
    if has_own_scorers && own.get("search").is_none() && search == "first-fit" {
        warn(
            "scorers",
            "the search `first-fit` takes the first node that fits, whatever it scores; use `search: sorted`",
        );
    }
    if pick == "weighted" && options.text("best") == "lowest" {
        warn("pick", "a weighted draw favours the highest totals, though `best` is `lowest`");
    }
    if own.get("filters.status").is_some() && !own.flag("filters.status") {
        warn("filters", "the `status` filter is always on");
    }
    warnings
}

/// People write a formula so that more is better. Some presets take the lowest total, which nothing in the file shows.
fn reversed_formulas(own: &Options, options: &Options) -> Vec<Problem> {
    if own.get("best").is_some() || options.text("best") != "lowest" {
        return Vec::new();
    }
    let warn = |name: &str| {
        let message = format!(
            "under this preset the lowest score wins, so `{name}` favours the node where its formula is smallest; \
             give it a weight of -1 to favour the largest, or write `best: lowest` if this is what you meant"
        );
        Problem::new(message).within(name).within("scorers")
    };
    options
        .formulas()
        .filter(|(.., weight)| *weight > 0.0)
        .map(|(name, ..)| warn(name))
        .collect()
}

/// What an old release does not cover. It matters once an allocation stops, and so is said then.
pub(super) fn old_release(options: &Options, read: &[&str]) -> Option<Problem> {
    let message = format!(
        "`release: {}` changes only how nodes are searched and scored; deployments, rescheduling and what follows a \
         preemption are those of Nomad 1.11.3",
        options.text("release")
    );
    (read.contains(&"release") && options.release().is_old).then(|| Problem::new(message))
}

fn unread(own: &Options, read: &[&str]) -> Vec<Problem> {
    let names_a_part = |key: &str| {
        ["filters.", "preferences.", "scorers."]
            .iter()
            .any(|kind| key.starts_with(kind))
    };
    let keys = own.iter().map(|(key, _)| key);
    let unread = keys.filter(|key| !names_a_part(key) && !STRUCTURE.contains(key) && !read.contains(key));
    let warn = |key: &str| {
        let warning = Problem::new(format!("no part of this policy reads `{key}`"));
        key.rsplit('.').fold(warning, Problem::within)
    };
    unread.map(warn).collect()
}
