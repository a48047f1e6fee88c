//! Puts a policy together from the parts that its options name.

use super::options::{Options, text_of};
use super::parts::{FEEDS, FILTERS, PREEMPTS, PREFERENCES, Part, ROLLOUTS, SCORERS, SEARCHES, Trait, offer_order};
use super::{Policy, PolicySpec, configuration, presets};
use crate::parts::formula::Formula;
use crate::place::{Combine, Judge, Named, Pick, Pipeline, Rule, Scorer};
use crate::problem::Problem;
use crate::record::Words;
use std::collections::BTreeSet;

/// The options that choose among parts, or say how they are put together.
pub(super) const STRUCTURE: [&str; 8] = ["search", "combine", "best", "pick", "preempt", "rollout", "feed", "words"];

/// Builds parts, and notes what they read and honour.
struct Assembly<'a> {
    options: &'a Options,
    reads: Vec<&'static str>,
    honours: BTreeSet<Rule>,
}

impl Assembly<'_> {
    fn build<T>(&mut self, part: &Part<T>) -> T {
        self.reads.extend(part.options);
        self.honours.extend(part.honours);
        (part.build)(self.options)
    }

    /// The part that an option names. Options are checked when they are set, so there is one.
    fn chosen<T>(&mut self, key: &str, parts: &[Part<T>]) -> T {
        let name = self.options.text(key);
        self.build(parts.iter().find(|part| part.name == name).unwrap_or(&parts[0]))
    }

    /// The catalog's scorers and then the user's, except that where later ones only break ties, the user's lead.
    fn scorers(&mut self) -> Vec<Named<Box<dyn Scorer>>> {
        let mut scorers = self.switched_on("scorers", SCORERS);
        if let Some(rank) = scorers.iter().position(|scorer| &*scorer.name == "offer-rank") {
            let keys =
                offer_order(self.options).into_iter().filter_map(|(name, _)| SCORERS.iter().find(|it| it.name == name));
            let keys: Vec<_> = keys.map(|part| Named::new(part.name, part.help, self.build(part), 1.0)).collect();
            scorers.splice(rank..rank, keys);
            let mut seen = BTreeSet::new();
            scorers.retain(|scorer| seen.insert(scorer.name.clone()));
        }
        let formulas =
            self.options.formulas().filter(|(.., weight)| *weight != 0.0).filter_map(|(name, text, weight)| {
                Some(Named::new(name, text, Box::new(Formula::parse(text).ok()?) as Box<dyn Scorer>, weight))
            });
        let at = if self.options.text("combine") == "in-order" { 0 } else { scorers.len() };
        scorers.splice(at..at, formulas);
        scorers
    }

    fn switched_on<T>(&mut self, family: &str, parts: &[Part<T>]) -> Vec<Named<T>> {
        let options = self.options;
        let weighed = parts.iter().map(|part| (part, weight(options, family, part.name)));
        let on = weighed.filter(|(_, weight)| *weight != 0.0);
        on.map(|(part, weight)| Named::new(part.name, part.help, self.build(part), weight)).collect()
    }
}

/// A part's weight: 0 if it is off, and 1 for one that is simply on.
pub(super) fn weight(options: &Options, family: &str, name: &str) -> f64 {
    match options.get(&format!("{family}.{name}").to_lowercase()) {
        _ if (family, name) == ("filters", "status") => 1.0,
        Some(super::Setting::Flag(on)) => u8::from(*on).into(),
        Some(super::Setting::Number(weight)) => *weight,
        _ => 0.0,
    }
}

fn assemble(options: &Options) -> (Policy, Vec<&'static str>) {
    let mut assembly = Assembly { options, reads: Vec::new(), honours: BTreeSet::new() };
    let judge = Judge {
        filters: assembly.switched_on("filters", FILTERS),
        narrowers: assembly.switched_on("preferences", PREFERENCES),
        scorers: assembly.scorers(),
        work: 0,
        combine: match options.text("combine").as_str() {
            "mean" => Combine::Mean,
            "in-order" => Combine::InOrder,
            _ => Combine::Sum,
        },
        lowest_wins: options.text("best") == "lowest",
        preempt: assembly.chosen("preempt", PREEMPTS),
    };
    let pick = match options.text("pick").as_str() {
        "random" => Pick::Random,
        "weighted" => Pick::Weighted,
        _ => Pick::First,
    };
    let controller = assembly.chosen("rollout", ROLLOUTS);
    if options.text("feed") == "offers" {
        // Stopping the old task sends its host's offer away, so the new one never finds it.
        assembly.honours.remove(&Rule::Sticky);
    }
    let policy = Policy {
        summary: String::new(),
        words: match options.text("words") {
            alloc if alloc == "allocation" => Words::default(),
            alloc => Words { alloc, cpu_unit: "millicores".into() },
        },
        pipeline: Pipeline { judge, search: assembly.chosen("search", SEARCHES), pick, memory: Default::default() },
        controller,
        feed: assembly.chosen("feed", FEEDS),
        warnings: Vec::new(),
        honours: assembly.honours,
    };
    (policy, assembly.reads)
}

/// The options that the parts in use read.
pub(super) fn options_in_use(options: &Options) -> Vec<&'static str> {
    assemble(options).1
}

/// The user's settings that the rest of the policy makes idle, each with the reason.
fn overruled(own: &Options, options: &Options) -> impl Iterator<Item = (&'static str, String)> {
    let (search, pick) = (options.text("search"), options.text("pick"));
    let weighs = own.iter().any(|(key, _)| key.starts_with("scorers."));
    let faults = [
        (
            own.get("pick").is_some() && pick != "first" && matches!(search.as_str(), "first-fit" | "sorted"),
            "pick",
            format!("the search `{search}` finds one node, so there is nothing to pick among; use `search: all`"),
        ),
        (
            weighs && own.get("search").is_none() && search == "first-fit",
            "scorers",
            "the search `first-fit` takes the first node that fits, whatever it scores; use `search: sorted`".into(),
        ),
        (
            pick == "weighted" && options.text("best") == "lowest",
            "pick",
            "a weighted draw favours the highest totals, though `best` is `lowest`".into(),
        ),
        (
            own.get("filters.status").is_some() && !own.flag("filters.status"),
            "filters",
            "the `status` filter is always on".into(),
        ),
    ];
    faults.into_iter().filter_map(|(found, key, reason)| found.then_some((key, reason)))
}

impl Policy {
    pub fn build(spec: &PolicySpec) -> Result<Self, Problem> {
        let preset = presets::settings(&spec.preset).map_err(|problem| problem.within("preset"))?;
        let own = Options::default().with(&spec.options)?;
        let (configured, remarks) = configuration::lay_over(preset, &own)?;
        let options = configured.with(&spec.options)?;
        if options.text("algorithm") == "spread" && !options.release().has_spread_algorithm {
            return Err(Problem::new("the spread algorithm came with Nomad 0.11.2").within("algorithm"));
        }
        let search =
            SEARCHES.iter().find(|it| it.name == options.text("search") && it.traits.contains(&Trait::OneByOne));
        let relative =
            |it: &&Part<_>| it.traits.contains(&Trait::Relative) && weight(&options, "scorers", it.name) != 0.0;
        if let Some((search, scorer)) = search.zip(SCORERS.iter().find(relative)) {
            let (search, scorer) = (search.name, scorer.name);
            let message =
                format!("`{scorer}` ranks nodes against each other, and the search `{search}` scores them one by one");
            return Err(Problem::new(format!("{message}; use another search")).within("search"));
        }
        let (mut policy, reads) = assemble(&options);
        policy.warnings.extend(remarks.into_iter().map(|remark| Problem::new(remark).within("configuration")));
        policy.warnings.extend(overruled(&own, &options).map(|(key, reason)| Problem::new(reason).within(key)));
        let is_part = |key: &str| ["filters.", "preferences.", "scorers."].iter().any(|family| key.starts_with(family));
        for (key, _) in own.iter().filter(|(key, _)| !is_part(key) && !STRUCTURE.contains(key) && !reads.contains(key))
        {
            let warning = Problem::new(format!("no part of this policy reads `{key}`"));
            policy.warnings.push(key.rsplit('.').fold(warning, Problem::within));
        }
        let changes: Vec<String> = own.iter().map(|(key, value)| format!("{key}: {}", text_of(value))).collect();
        policy.summary = match changes.len() {
            0 => spec.preset.to_lowercase(),
            1..=3 if options.formulas().next().is_none() && own.get("configuration").is_none() => {
                format!("{} ({})", spec.preset.to_lowercase(), changes.join(", "))
            }
            _ => format!("{} (changed)", spec.preset.to_lowercase()),
        };
        Ok(policy)
    }
}
