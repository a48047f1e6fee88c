//! Puts a policy together from the parts that its options name.

use super::options::{Options, text_of};
use super::plugins::{FEEDS, FILTERS, PREEMPTS, PREFERENCES, Part, ROLLOUTS, SCORERS, SEARCHES, offer_order};
use super::{Policy, PolicySpec, configuration, presets, warnings};
use crate::engine::pipeline::{Combine, Named, Pick, Pipeline, Plugins, Rule, Scorer};
use crate::plugins::formula::Formula;
use crate::problem::Problem;
use crate::record::Words;
use std::collections::BTreeSet;

/// Builds parts, and notes what they read and honour.
struct Assembly<'a> {
    options: &'a Options,
    reads: Vec<&'static str>,
    honours: BTreeSet<Rule>,
    /// Each label that a formula names, after the name of that formula.
    labels: Vec<(String, String)>,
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
    fn scorers(&mut self, added: &[Named<Box<dyn Scorer>>]) -> Vec<Named<Box<dyn Scorer>>> {
        let mut scorers = self.switched_on("scorers", SCORERS);
        if let Some(rank) = scorers.iter().position(|scorer| &*scorer.name == "offer-rank") {
            let keys = offer_order(self.options)
                .into_iter()
                .filter_map(|(name, _)| SCORERS.iter().find(|it| it.name == name));
            let keys: Vec<_> = keys
                .map(|part| Named::new(part.name, part.help, self.build(part), 1.0))
                .collect();
            scorers.splice(rank..rank, keys);
            let mut seen = BTreeSet::new();
            scorers.retain(|scorer| seen.insert(scorer.name.clone()));
        }
        let mut own = Vec::new();
        for (name, text, weight) in self.options.formulas().filter(|(.., weight)| *weight != 0.0) {
            let formula = Formula::parse(text).expect("a formula is checked when it is set");
            self.honours.extend(formula.rules());
            self.labels
                .extend(formula.labels().map(|label| (name.to_owned(), label.to_owned())));
            own.push(Named::new(name, text, Box::new(formula) as Box<dyn Scorer>, weight));
        }
        own.extend_from_slice(added);
        let at = if self.options.text("combine") == "in-order" {
            0
        } else {
            scorers.len()
        };
        scorers.splice(at..at, own);
        scorers
    }

    fn switched_on<T>(&mut self, family: &str, parts: &[Part<T>]) -> Vec<Named<T>> {
        let options = self.options;
        let weighed = parts.iter().map(|part| (part, weight(options, family, part.name)));
        let on = weighed.filter(|(_, weight)| *weight != 0.0);
        on.map(|(part, weight)| Named::new(part.name, part.help, self.build(part), weight))
            .collect()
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

fn assemble(options: &Options, added: &[Named<Box<dyn Scorer>>]) -> (Policy, Vec<&'static str>) {
    let mut assembly = Assembly { options, reads: Vec::new(), honours: BTreeSet::new(), labels: Vec::new() };
    let plugins = Plugins {
        filters: assembly.switched_on("filters", FILTERS),
        preferences: assembly.switched_on("preferences", PREFERENCES),
        scorers: assembly.scorers(added),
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
    let search = assembly.chosen("search", SEARCHES);
    let keeps_sticky_disks = assembly.honours.contains(&Rule::Sticky);
    let policy = Policy {
        spec: PolicySpec::default(),
        added: added.to_vec(),
        summary: String::new(),
        words: match options.text("words") {
            alloc if alloc == "allocation" => Words::default(),
            alloc => Words { alloc, cpu_unit: "millicores".into() },
        },
        pipeline: Pipeline { plugins, search, pick, keeps_sticky_disks, memory: Default::default() },
        controller,
        feed: assembly.chosen("feed", FEEDS),
        warnings: Vec::new(),
        warning_at_first_stop: None,
        honours: assembly.honours,
        labels: assembly.labels,
    };
    (policy, assembly.reads)
}

/// The options that the parts in use read.
pub(super) fn options_in_use(options: &Options) -> Vec<&'static str> {
    assemble(options, &[]).1
}

/// Refuses scorers that cannot work together, or with the search.
fn check_scorers(pipeline: &Pipeline, search: &str) -> Result<(), Problem> {
    let mut names = BTreeSet::new();
    for scorer in &pipeline.plugins.scorers {
        let name = &scorer.name;
        if !names.insert(name.to_lowercase()) {
            return Err(Problem::new(format!("two scorers are named `{name}`")).within("scorers"));
        }
        if !scorer.weight.is_finite() {
            return Err(Problem::new(format!("the weight of `{name}` is not a number")).within("scorers"));
        }
        if scorer.part.compares_nodes() && pipeline.search.scores_one_by_one() {
            let message = format!(
                "`{name}` ranks nodes against each other, and the search `{search}` scores them one by one; \
                 use another search"
            );
            return Err(Problem::new(message).within("search"));
        }
    }
    Ok(())
}

impl Policy {
    pub fn build(spec: &PolicySpec) -> Result<Self, Problem> {
        Self::build_with(spec, &[])
    }

    /// This policy with one more scorer, which is checked and put in its place just as a formula is.
    pub fn with_scorer(&self, scorer: Named<Box<dyn Scorer>>) -> Result<Self, Problem> {
        Self::build_with(&self.spec, &[self.added.clone(), vec![scorer]].concat())
    }

    fn build_with(spec: &PolicySpec, added: &[Named<Box<dyn Scorer>>]) -> Result<Self, Problem> {
        let preset = presets::settings(&spec.preset).map_err(|problem| problem.within("preset"))?;
        let own = Options::default().with(&spec.options)?;
        let (configured, remarks) = configuration::lay_over(preset, &own)?;
        let options = configured.with(&spec.options)?;
        if options.text("algorithm") == "spread" && !options.release().has_spread_algorithm {
            return Err(Problem::new("the spread algorithm came with Nomad 0.11.2").within("algorithm"));
        }
        let (mut policy, reads) = assemble(&options, added);
        check_scorers(&policy.pipeline, &options.text("search"))?;
        policy.spec = spec.clone();
        policy.warning_at_first_stop = warnings::old_release(&options, &reads);
        policy.warnings.extend(
            remarks
                .into_iter()
                .map(|remark| Problem::new(remark).within("configuration")),
        );
        policy
            .warnings
            .extend(warnings::of_policy(&own, &options, &reads, !added.is_empty()));
        let changes: Vec<String> = own
            .iter()
            .map(|(key, value)| format!("{key}: {}", text_of(value)))
            .collect();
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
