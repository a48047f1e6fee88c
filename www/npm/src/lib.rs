//! The npm package's way into the engine. Options and results cross as JSON, so numbers are the command line's.

use placeground::api::report;
use placeground::catalog::{self, Setting};
use placeground::problem::Problem;
use placeground::run::{self, Grouping};
use placeground::scenario::{self, Scenario};
use placeground::sim::Script;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use wasm_bindgen::prelude::*;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Options {
    seed: Option<u64>,
    policy: Option<String>,
    set: BTreeMap<String, Setting>,
    explain: bool,
    runs: Option<std::num::NonZeroU32>,
    exact: bool,
    job: Option<String>,
    over: Option<String>,
    at: Option<String>,
    site: Option<String>,
}

/// Returns `{"ok": result}` or `{"problem": {message, line, column}}`.
#[wasm_bindgen]
pub fn call(command: &str, text: &str, options: &str) -> String {
    let answer = answer(command, text, options).map_err(|mut problem| {
        if !scenario::is_link(text) {
            scenario::locate(text, [&mut problem]);
        }
        let (line, column) = problem.place.map(|place| (place.line, place.column)).unzip();
        json!({"problem": {"message": problem.to_string(), "line": line, "column": column}})
    });
    answer
        .map_or_else(|problem| problem, |result| json!({"ok": result}))
        .to_string()
}

fn answer(command: &str, text: &str, options: &str) -> Result<Value, Problem> {
    let options: Options =
        serde_json::from_str(options).map_err(|error| Problem::new(format!("in the options: {error}")))?;
    let (mut scenario, linked_at) = scenario::read(text)?;
    scenario.seed = options.seed.unwrap_or(scenario.seed);
    if let Some(preset) = &options.policy {
        scenario.policy = catalog::switch_preset(&scenario.policy, preset)?;
    }
    options
        .set
        .iter()
        .for_each(|(key, value)| scenario.policy.set(key, Some(value.clone())));
    let grouping = Grouping { job: options.job, over: options.over };
    let sweep = |scenario: &Scenario, runs: u64| {
        let runs = options.runs.map_or(runs, |runs| runs.get().into());
        run::sweep(&Script::compile(scenario)?.into(), scenario.seeds(runs), &grouping)
    };
    Ok(match command {
        "run" => json!(report::run(&scenario, options.explain)?),
        "summary" => json!(report::summary(&scenario)?.0),
        "sweep" if options.exact => json!(run::exact(&Script::compile(&scenario)?.into(), &grouping)?),
        "sweep" => json!(sweep(&scenario, report::SWEEP_RUNS)?),
        "check" => {
            let odds = sweep(&scenario, report::check_runs(&scenario))?;
            if odds.expectations.is_empty() {
                return Err(Problem::new(run::NOTHING_TO_CHECK));
            }
            let unfinished = odds.unfinished_runs();
            json!({"held": odds.held(), "runs": odds.runs, "expectations": odds.expectations, "unfinished": unfinished})
        }
        "link" => {
            let at = options.at.map(|at| at.parse().map_err(Problem::new)).transpose()?;
            let (_, fragment) = report::link(&scenario, at, linked_at)?;
            json!(format!("{}{fragment}", options.site.as_deref().unwrap_or(scenario::DEFAULT_SITE)))
        }
        "open" => json!({"text": scenario::print(&scenario), "at": linked_at.map(|at| at.to_string())}),
        _ => return Err(Problem::new(format!("unknown command `{command}`"))),
    })
}
