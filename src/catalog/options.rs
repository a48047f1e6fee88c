//! The options of a policy: which there are, and their values once checked.

use super::{OptionInfo, OptionKind, Setting, plugins};
use crate::plugins::formula::Formula;
use crate::problem::Problem;
use crate::systems::nomad::Release;
use crate::yaml::parse_flag;
use std::collections::BTreeMap;

const FORMULAS: usize = 16;

/// The options that choose among parts, or say how they are put together.
pub(super) const STRUCTURE: [&str; 8] = ["search", "combine", "best", "pick", "preempt", "rollout", "feed", "words"];

fn known() -> Vec<OptionInfo> {
    let option = |key: &str, label: &str, help: &str, kind, default| OptionInfo {
        key: key.into(),
        label: label.into(),
        help: help.into(),
        kind,
        default,
    };
    let choice = |key, label, help, values: &[&str]| {
        let kind = OptionKind::Choice(values.iter().map(|value| value.to_string()).collect());
        option(key, label, help, kind, Some(Setting::Text(values[0].into())))
    };
    let preempts = |kind: &str, label, on| {
        let help = format!("A {kind} job may evict work whose priority is at least 10 lower.");
        option(&format!("preemption.{kind}"), label, &help, OptionKind::Flag, Some(Setting::Flag(on)))
    };
    let nodes = || OptionKind::Number { least: 1.0, most: crate::limits::NODES as f64, whole: true };
    vec![
        choice(
            "algorithm",
            "Algorithm",
            "binpack prefers the fullest node, spread the emptiest.",
            &["binpack", "spread"],
        ),
        choice(
            "anti_affinity",
            "Anti-affinity counts",
            "Nomad counts any version.",
            &["any-version", "same-version"],
        ),
        preempts("service", "Services preempt", false),
        preempts("batch", "Batch jobs preempt", false),
        preempts("system", "System jobs preempt", true),
        preempts("sysbatch", "System batch jobs preempt", false),
        option(
            "release",
            "Release",
            "Scores and searches as this release did, which differs before 1.10.2, 1.5.6 and 1.2.4. All else follows 1.11.3.",
            OptionKind::Text,
            Some(Setting::Text("1.11.3".into())),
        ),
        option(
            "search_limit",
            "Search limit",
            "How many nodes the search takes, in place of Nomad's rule.",
            nodes(),
            None,
        ),
        option(
            "sample",
            "Nodes sampled",
            "How many nodes with room are compared.",
            nodes(),
            Some(Setting::Number(2.0)),
        ),
        option(
            "production_cap",
            "Production cap",
            "The largest share of a node that production work may take.",
            OptionKind::Number { least: 0.0, most: 1.0, whole: false },
            None,
        ),
        option(
            "offer_order",
            "Offer order",
            "What offers are sorted by. An amount puts the least free first.",
            OptionKind::Order(
                ["RANDOM", "CPU", "MEMORY", "DISK", "REVOCABLE_CPU"]
                    .map(String::from)
                    .into(),
            ),
            Some(Setting::List(vec![Setting::Text("RANDOM".into())])),
        ),
        choice(
            "strategy",
            "Strategy",
            "LeastAllocated prefers the emptiest node, MostAllocated the fullest. The third follows a configuration's shape.",
            &["LeastAllocated", "MostAllocated", "RequestedToCapacityRatio"],
        ),
        option(
            "percentage_of_nodes_to_score",
            "Percentage of nodes to score",
            "The search stops once this share of the nodes fit, but not under 100 nodes. 0 goes by the cluster's size.",
            OptionKind::Number { least: 0.0, most: 100.0, whole: true },
            Some(Setting::Number(0.0)),
        ),
        option(
            "configuration",
            "Scheduler configuration",
            "A KubeSchedulerConfiguration. Other options and weights that you set override it.",
            OptionKind::Document,
            None,
        ),
        choice("fix", "Fix", "How far OpenShift's fixing had come.", &["none", "partial", "full"]),
        choice("search", "Search", "Which nodes are scored.", &plugins::names(plugins::SEARCHES)),
        choice("combine", "Total", "How scores make a total.", &["sum", "mean", "in-order"]),
        choice("best", "Best total", "Which end of the scale wins.", &["highest", "lowest"]),
        choice(
            "pick",
            "Tie-break",
            "The first of the best, any of the best, or a draw by score.",
            &["first", "random", "weighted"],
        ),
        choice(
            "preempt",
            "Preemption",
            "Whose rules decide what may be evicted.",
            &plugins::names(plugins::PREEMPTS),
        ),
        choice(
            "rollout",
            "Rollout",
            "Whose rules update, shrink and reschedule jobs.",
            &plugins::names(plugins::ROLLOUTS),
        ),
        choice(
            "feed",
            "Knowledge of nodes",
            "How the scheduler hears about nodes.",
            &plugins::names(plugins::FEEDS),
        ),
        choice(
            "words",
            "Unit of work",
            "What the page and the command line call it.",
            &["allocation", "pod", "task", "gear"],
        ),
    ]
}

/// Checked values by dotted key. The parts are under `filters.`, `preferences.` and `scorers.`.
#[derive(Clone, Default)]
pub(super) struct Options(BTreeMap<String, Setting>);

impl Options {
    /// These options with more laid over them.
    pub fn with(mut self, more: &BTreeMap<String, Setting>) -> Result<Self, Problem> {
        let known = known();
        for (written, value) in more {
            self.take(&known, &written.to_lowercase(), value)
                .map_err(|problem| problem.within(written.as_str()))?;
        }
        Ok(self)
    }

    fn take(&mut self, known: &[OptionInfo], key: &str, value: &Setting) -> Result<(), Problem> {
        let (family, name) = key.split_once('.').unwrap_or(("", key));
        let checked = match (known.iter().find(|option| option.key == key), family, value) {
            (Some(option), ..) => check(&option.kind, value)?,
            (_, "filters", _) => check_part("filter", name, &plugins::names(plugins::FILTERS), value)?,
            (_, "preferences", _) => check_part("preference", name, &plugins::names(plugins::PREFERENCES), value)?,
            (_, "scorers", _) => check_scorer(name, value)?,
            (_, "", _) if matches!(key, "filters" | "preferences" | "scorers" | "preemption") => {
                let Setting::Map(inner) = value else {
                    return Err(Problem::new(format!("`{key}` is a mapping of names, each with its setting")));
                };
                return inner.iter().try_for_each(|(name, value)| {
                    let taken = self.take(known, &format!("{key}.{}", name.to_lowercase()), value);
                    taken.map_err(|problem| problem.within(name.as_str()))
                });
            }
            _ => {
                let keys = known
                    .iter()
                    .map(|option| option.key.as_str())
                    .chain(["filters", "preferences", "scorers"]);
                return Err(Problem::unknown("option", key, keys.chain(["preemption"])));
            }
        };
        if key == "release" && Release::parse(&text_of(&checked)).is_none() {
            return Err(Problem::new("a release is a version of Nomad from 0.9 on, such as 1.9.7"));
        }
        self.0.insert(key.into(), checked);
        if self.formulas().count() > FORMULAS {
            return Err(Problem::new(format!("a policy is limited to {FORMULAS} formulas")));
        }
        Ok(())
    }

    /// A value that has been set.
    pub fn get(&self, key: &str) -> Option<&Setting> {
        self.0.get(key)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Setting)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value))
    }

    /// The user's own scorers: name, formula and weight.
    pub fn formulas(&self) -> impl Iterator<Item = (&str, &str, f64)> {
        self.iter().filter_map(|(key, value)| match value {
            Setting::List(parts) => match (key.strip_prefix("scorers.")?, &parts[..]) {
                (name, [Setting::Text(formula), Setting::Number(weight)]) => Some((name, formula.as_str(), *weight)),
                _ => None,
            },
            _ => None,
        })
    }

    fn value(&self, key: &str) -> Option<Setting> {
        self.get(key)
            .cloned()
            .or_else(|| known().into_iter().find(|option| option.key == key)?.default)
    }

    pub fn flag(&self, key: &str) -> bool {
        self.value(key) == Some(Setting::Flag(true))
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        self.value(key).as_ref().and_then(number_of)
    }

    pub fn text(&self, key: &str) -> String {
        self.value(key).as_ref().map(text_of).unwrap_or_default()
    }

    pub fn release(&self) -> Release {
        Release::parse(&self.text("release")).expect("a release is checked when it is set")
    }

    /// These options for a form, with the values here as their defaults.
    pub fn describe(&self, keys: &[&str]) -> Vec<OptionInfo> {
        let wanted = known().into_iter().filter(|option| keys.contains(&option.key.as_str()));
        wanted
            .map(|option| OptionInfo { default: self.value(&option.key), ..option })
            .collect()
    }
}

pub(super) fn text_of(value: &Setting) -> String {
    match value {
        Setting::Flag(flag) => flag.to_string(),
        Setting::Number(number) => number.to_string(),
        Setting::Text(text) => text.trim().into(),
        Setting::List(items) => items.iter().map(text_of).collect::<Vec<_>>().join(", "),
        Setting::Map(_) => "a mapping".into(),
    }
}

fn number_of(value: &Setting) -> Option<f64> {
    text_of(value).parse().ok().filter(|number: &f64| number.is_finite())
}

/// The value in its one proper form.
fn check(kind: &OptionKind, value: &Setting) -> Result<Setting, Problem> {
    let text = text_of(value);
    let one_of = |choices: &[String], text: &str| match choices.iter().find(|it| it.eq_ignore_ascii_case(text.trim())) {
        Some(choice) => Ok(Setting::Text(choice.clone())),
        None => Err(Problem::unknown("value", text.trim(), choices.iter().map(String::as_str))),
    };
    match kind {
        OptionKind::Text => Ok(Setting::Text(text)),
        OptionKind::Document => Ok(Setting::Text(value.as_document())),
        OptionKind::Choice(choices) => one_of(choices, &text),
        OptionKind::Order(choices) => text
            .split(',')
            .map(|it| one_of(choices, it))
            .collect::<Result<_, _>>()
            .map(Setting::List),
        OptionKind::Flag => parse_flag(&text)
            .map(Setting::Flag)
            .ok_or_else(|| Problem::new(format!("expected true or false, found `{text}`"))),
        OptionKind::Number { least, most, whole } => {
            let number = number_of(value).filter(|it| (least..=most).contains(&it) && (!whole || it.fract() == 0.0));
            let what = if *whole { "a whole number" } else { "a number" };
            number
                .map(Setting::Number)
                .ok_or_else(|| Problem::new(format!("expected {what} from {least} to {most}, found `{text}`")))
        }
    }
}

fn is_among(name: &str, names: &[&str]) -> bool {
    names.iter().any(|known| known.eq_ignore_ascii_case(name))
}

fn check_part(what: &str, name: &str, names: &[&str], value: &Setting) -> Result<Setting, Problem> {
    match is_among(name, names) {
        true => check(&OptionKind::Flag, value),
        false => Err(Problem::unknown(what, name, names.iter().copied())),
    }
}

/// A weight, where 0 is off.
fn check_weight(value: &Setting) -> Result<Setting, Problem> {
    match parse_flag(&text_of(value)) {
        Some(on) => Ok(Setting::Number(u8::from(on).into())),
        None => check(&OptionKind::Number { least: -1000.0, most: 1000.0, whole: false }, value),
    }
}

/// A weight for a scorer of the catalog; or, under a new name, a formula and its weight as a list of two.
fn check_scorer(name: &str, value: &Setting) -> Result<Setting, Problem> {
    let names = plugins::names(plugins::SCORERS);
    let (formula, weight) = match value {
        Setting::Map(keys) => {
            if let Some(key) = keys.keys().find(|key| !matches!(key.as_str(), "formula" | "weight")) {
                return Err(Problem::unknown("key", key, ["formula", "weight"]).within(key.as_str()));
            }
            let weight = keys
                .get("weight")
                .map(check_weight)
                .transpose()
                .map_err(|problem| problem.within("weight"))?;
            (keys.get("formula").map(text_of), weight)
        }
        Setting::Text(text) if !is_among(name, &names) && check_weight(value).is_err() => {
            (Some(text.trim().into()), None)
        }
        _ => (None, Some(check_weight(value)?)),
    };
    let weight = weight.unwrap_or(Setting::Number(1.0));
    let Some(formula) = formula else {
        return if is_among(name, &names) {
            Ok(weight)
        } else {
            Err(Problem::unknown("scorer", name, names))
        };
    };
    if is_among(name, &names) || is_among(name, &plugins::names(plugins::PREFERENCES)) || name == "final" {
        return Err(Problem::new(format!("the name `{name}` is taken; give the formula one of its own")));
    }
    if name.is_empty() || name.len() > 40 || !name.chars().all(|c| c.is_alphanumeric() || "-_ ".contains(c)) {
        return Err(Problem::new("a scorer's name is up to 40 letters, digits, spaces, `-` and `_`"));
    }
    Formula::parse(&formula).map_err(|mistake| Problem::from(mistake).within("formula"))?;
    Ok(Setting::List(vec![Setting::Text(formula), weight]))
}
