//! The calls of the npm package. Options and results cross as JSON, so its numbers are the command line's.

use super::report;
use crate::analysis::{self, Expectation, Grouping, Odds, UnfinishedRuns};
use crate::catalog::{self, Setting};
use crate::problem::Problem;
use crate::record::Moment;
use crate::scenario::{self, Scenario};
use crate::sim::Script;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::num::NonZeroU32;

/// The options of all calls. Each call reads only some of them.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields)]
pub(super) struct Options {
    /// A seed to use in place of the scenario's.
    #[cfg_attr(test, ts(optional))]
    seed: Option<u64>,
    /// A preset to use in place of the scenario's.
    #[cfg_attr(test, ts(optional))]
    policy: Option<String>,
    /// Options of the policy, by dotted key: `{ "preemption.service": true }`.
    #[cfg_attr(test, ts(type = "Record<string, unknown>"))]
    set: BTreeMap<String, Setting>,
    /// Gives each placement its `candidates` and `rejected`.
    explain: bool,
    /// How many seeds to try, counting up from the scenario's.
    #[cfg_attr(test, ts(optional))]
    runs: Option<NonZeroU32>,
    /// Follows every path that chance can take. It is refused where there are too many.
    exact: bool,
    /// Counts only this job.
    #[cfg_attr(test, ts(optional))]
    job: Option<String>,
    /// Counts by this label's values, in place of nodes.
    #[cfg_attr(test, ts(optional))]
    over: Option<String>,
    /// The placement to select, as `STEP.PLACEMENT`, both from 1.
    #[cfg_attr(test, ts(optional))]
    at: Option<String>,
    /// The address of the playground that the link opens in.
    #[cfg_attr(test, ts(optional))]
    site: Option<String>,
}

/// Whether a scenario's expectations held.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Checked {
    /// Whether every run finished, and every expectation held as often as it must.
    held: bool,
    /// How many seeds were tried.
    runs: u64,
    /// The result of each `expect` step, in order.
    expectations: Vec<Expectation>,
    /// Each step that some runs could not take.
    unfinished: Vec<UnfinishedRuns>,
}

/// What a share link holds.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct OpenedLink {
    /// The scenario, as YAML.
    text: String,
    /// The placement that the link selects, as `STEP.PLACEMENT`.
    at: Option<String>,
}

/// Answers one call with `{"ok": result}` or `{"problem": {message, line, column}}`.
pub fn call(command: &str, text: &str, options: &str) -> String {
    let reply = match answer(command, text, options) {
        Ok(result) => json!({"ok": result}),
        Err(mut problem) => {
            if !scenario::is_link(text) {
                scenario::locate(text, [&mut problem]);
            }
            let line = problem.place.map(|place| place.line);
            let column = problem.place.map(|place| place.column);
            json!({"problem": {"message": problem.to_string(), "line": line, "column": column}})
        }
    };
    reply.to_string()
}

fn answer(command: &str, text: &str, options: &str) -> Result<Value, Problem> {
    let options: Options =
        serde_json::from_str(options).map_err(|error| Problem::new(format!("in the options: {error}")))?;
    let (mut scenario, linked_at) = scenario::read(text)?;
    options.apply_to(&mut scenario)?;
    Ok(match command {
        "run" => json!(report::run(&scenario, options.explain)?),
        "summary" => json!(report::summary(&scenario)?.0),
        "sweep" if options.exact => json!(analysis::exact(&Script::compile(&scenario)?.into(), &options.grouping())?),
        "sweep" => json!(sweep(&scenario, &options, options.runs_or(report::SWEEP_RUNS))?),
        "check" => json!(check(&scenario, &options)?),
        "link" => json!(link(&scenario, &options, linked_at)?),
        "open" => json!(OpenedLink { text: scenario::print(&scenario), at: linked_at.map(|at| at.to_string()) }),
        _ => return Err(Problem::new(format!("unknown command `{command}`"))),
    })
}

impl Options {
    fn apply_to(&self, scenario: &mut Scenario) -> Result<(), Problem> {
        scenario.seed = self.seed.unwrap_or(scenario.seed);
        if let Some(preset) = &self.policy {
            scenario.policy = catalog::switch_preset(&scenario.policy, preset)?;
        }
        for (key, value) in &self.set {
            scenario.policy.set(key, Some(value.clone()));
        }
        Ok(())
    }

    fn grouping(&self) -> Grouping {
        Grouping { job: self.job.clone(), over: self.over.clone() }
    }

    fn runs_or(&self, default: u64) -> u64 {
        self.runs.map_or(default, |runs| runs.get().into())
    }
}

fn sweep(scenario: &Scenario, options: &Options, runs: u64) -> Result<Odds, Problem> {
    analysis::sweep(&Script::compile(scenario)?.into(), scenario.seeds(runs), &options.grouping())
}

fn check(scenario: &Scenario, options: &Options) -> Result<Checked, Problem> {
    let runs = options.runs_or(report::check_runs(scenario));
    let odds = sweep(scenario, options, runs)?;
    if odds.expectations.is_empty() {
        return Err(Problem::new(analysis::NOTHING_TO_CHECK));
    }
    let held = odds.held();
    let unfinished = odds.unfinished_runs();
    Ok(Checked {
        held,
        runs: odds.runs.unwrap_or(runs),
        expectations: odds.expectations,
        unfinished,
    })
}

fn link(scenario: &Scenario, options: &Options, linked_at: Option<Moment>) -> Result<String, Problem> {
    let at = options.at.as_ref().map(|at| at.parse().map_err(Problem::new)).transpose()?;
    let (_, fragment) = report::link(scenario, at, linked_at)?;
    let site = options.site.as_deref().unwrap_or(scenario::DEFAULT_SITE);
    Ok(format!("{site}{fragment}"))
}
