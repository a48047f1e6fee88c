//! `placeground check`.

mod formats;

use super::input::{Input, Overrides, files_in};
use super::{Failure, link::Site, seeds::Seeds, sweep, write_json};
use crate::api::report;
use crate::problem::Problem;
use crate::run::{self, Expectation, Grouping};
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
#[derive(Serialize)]
struct Checked {
    file: String,
    runs: u64,
    expectations: Vec<Finding>,
    /// Why it could not be run.
    error: Option<String>,
}

#[derive(Serialize)]
struct Finding {
    #[serde(flatten)]
    expectation: Expectation,
    /// For one that failed: the run that broke it, and the smallest that does.
    link: Option<String>,
    shrunk: Option<String>,
}

fn finding(arguments: &Arguments, scenario: &Scenario, expectation: Expectation) -> Result<Finding, Problem> {
    let Some(seed) = expectation.seed.filter(|_| !expectation.held) else {
        return Ok(Finding { expectation, link: None, shrunk: None });
    };
    let failing = Scenario { seed, ..scenario.clone() };
    let shrunk = if arguments.shrink { run::shrink(&failing, expectation.step as usize - 1)? } else { None };
    let shrunk = shrunk.map(|shrunk| arguments.site.link(&shrunk.scenario)).transpose()?;
    Ok(Finding { expectation, link: Some(arguments.site.link(&failing)?), shrunk })
}

fn check(arguments: &Arguments, file: &str) -> Result<Checked, Failure> {
    let input = Input::load(file, &arguments.overrides)?;
    let seeds = arguments.seeds.of(&input.scenario, report::check_runs(&input.scenario));
    let odds = sweep::sampled(&input, seeds, &Grouping::default()).map_err(|problem| input.fail(problem))?;
    let findings = odds.expectations.into_iter().map(|expectation| finding(arguments, &input.scenario, expectation));
    let expectations = findings.collect::<Result<_, _>>().map_err(|problem| input.fail(problem))?;
    Ok(Checked { file: input.name, runs: odds.runs.unwrap_or(0), expectations, error: None })
}

/// A file that cannot be run does not keep the others from being checked.
pub fn main(arguments: &Arguments, out: &mut dyn Write) -> Result<ExitCode, Failure> {
    let scenarios = |source: &String| files_in(source, usize::MAX, &["yaml", "yml", "json"]);
    let files = arguments.files.iter().map(scenarios).collect::<Result<Vec<_>, _>>()?;
    let mut all = Vec::new();
    for file in files.concat() {
        let checked = check(arguments, &file).unwrap_or_else(|failure| {
            failure.report();
            Checked { file, runs: 0, expectations: Vec::new(), error: Some(failure.to_string()) }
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
    let failed = all.iter().flat_map(|checked| &checked.expectations).any(|finding| !finding.expectation.held);
    Ok(ExitCode::from(if all.iter().any(|checked| checked.error.is_some()) { 2 } else { failed.into() }))
}
