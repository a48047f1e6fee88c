//! `placeground check`.

mod formats;

use super::input::{Input, Overrides, files_in};
use super::{Failure, link::Site, seeds::Seeds, sweep, write_json};
use crate::analysis::{self, Expectation, Grouping, UnfinishedRuns};
use crate::api::report;
use crate::problem::Problem;
use crate::scenario::Scenario;
use serde::Serialize;
use std::{io::Write, process::ExitCode};

#[derive(clap::Args)]
pub struct Arguments {
    /// Scenarios, or folders to search for *.yaml, *.yml and *.json
    #[arg(required = true, value_name = "FILE")]
    files: Vec<String>,
    #[command(flatten)]
    seeds: Seeds,
    /// Cut each failure down to a smallest scenario that still fails, and link to that too
    #[arg(long)]
    shrink: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    site: Site,
    #[command(flatten)]
    overrides: Overrides,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Junit,
    Markdown,
}

/// What was found in one file.
#[derive(Default, Serialize)]
struct Checked {
    file: String,
    result: Status,
    runs: u64,
    expectations: Vec<Finding<Expectation>>,
    unfinished: Vec<Finding<UnfinishedRuns>>,
    /// Why it could not be run.
    error: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Ok,
    /// An expectation did not hold, or a run could not finish.
    Failed,
    /// It runs, but has no expectation.
    Skipped,
    #[default]
    Error,
}

#[derive(Serialize)]
struct Finding<T> {
    #[serde(flatten)]
    found: T,
    #[serde(flatten)]
    links: Links,
}

/// The ways to see a failure.
#[derive(Default, Serialize)]
struct Links {
    /// The run that failed.
    link: Option<String>,
    /// A smaller scenario that fails for the same cause.
    shrunk: Option<String>,
    /// Beside `shrunk`: `false` if the search stopped early.
    smallest: Option<bool>,
}

/// The links to a failure at this step, from 1. Without a seed there is no failure.
fn links(arguments: &Arguments, scenario: &Scenario, step: u32, seed: Option<u64>) -> Result<Links, Problem> {
    let Some(seed) = seed else { return Ok(Links::default()) };
    let failing = Scenario { seed, ..scenario.clone() };
    let shrunk = if arguments.shrink {
        analysis::shrink(&failing, step as usize - 1)?
    } else {
        None
    };
    Ok(Links {
        link: Some(arguments.site.link(&failing)?),
        smallest: shrunk.as_ref().map(|shrunk| shrunk.smallest),
        shrunk: shrunk.map(|shrunk| arguments.site.link(&shrunk.scenario)).transpose()?,
    })
}

fn check(arguments: &Arguments, input: &Input) -> Result<Checked, Problem> {
    let scenario = &input.scenario;
    let seeds = arguments.seeds.of(scenario, report::check_runs(scenario));
    let odds = sweep::sampled(input, seeds, &Grouping::default())?;
    let result = match odds.held() {
        false => Status::Failed,
        true if odds.expectations.is_empty() => Status::Skipped,
        true => Status::Ok,
    };
    let mut checked = Checked {
        file: input.name.clone(),
        result,
        runs: odds.runs.unwrap_or(0),
        ..Checked::default()
    };
    for found in odds.unfinished_runs() {
        let links = links(arguments, scenario, found.halt.step, Some(found.seed))?;
        checked.unfinished.push(Finding { found, links });
    }
    for found in odds.expectations {
        // A run that did not reach it has its links above.
        let seed = found.seed.filter(|_| !found.held && found.broken > 0);
        let links = links(arguments, scenario, found.step, seed)?;
        checked.expectations.push(Finding { found, links });
    }
    Ok(checked)
}

/// A file that cannot be run does not keep the others from being checked.
pub fn main(arguments: &Arguments, out: &mut dyn Write) -> Result<ExitCode, Failure> {
    let scenarios = |source: &String| files_in(source, usize::MAX, &["yaml", "yml", "json"]);
    let files = arguments.files.iter().map(scenarios).collect::<Result<Vec<_>, _>>()?;
    let mut all = Vec::new();
    for file in files.concat() {
        let input = Input::load(&file, &arguments.overrides);
        let checked = input.and_then(|input| check(arguments, &input).map_err(|problem| input.fail(problem)));
        let checked = checked.unwrap_or_else(|failure| {
            failure.report();
            Checked { file, error: Some(failure.to_string()), ..Checked::default() }
        });
        if matches!(arguments.format, Format::Text) {
            formats::text(out, &checked)?;
            out.flush()?;
        }
        all.push(checked);
    }
    match arguments.format {
        Format::Text => {}
        Format::Json => write_json(out, &all)?,
        Format::Junit => formats::junit(out, &all)?,
        Format::Markdown => formats::markdown(out, &all)?,
    }
    let any = |status| all.iter().any(|checked| checked.result == status);
    if any(Status::Error) {
        return Ok(ExitCode::from(2));
    }
    if all.iter().all(|checked| checked.expectations.is_empty()) {
        return Err(Failure::Input(analysis::NOTHING_TO_CHECK.into()));
    }
    Ok(ExitCode::from(u8::from(any(Status::Failed))))
}
