//! `placeground sweep`.

use super::input::{Input, Overrides};
use super::{Failure, Format, seeds, table, terminal::line, write_json};
use crate::api::report::{self, Odds};
use crate::problem::Problem;
use crate::record::count;
use crate::run::{self, Tally};
use crate::sim::Script;
use std::io::Write;

const SHOWN: usize = 20;

#[derive(clap::Args)]
pub struct Arguments {
    file: String,
    /// How many seeds to try, counting up from the scenario's
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..=seeds::MOST_RUNS))]
    runs: u64,
    /// Follow every path that chance can take, in place of trying seeds
    #[arg(long, conflicts_with = "runs")]
    exact: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    overrides: Overrides,
}

fn odds(arguments: &Arguments, input: &Input) -> Result<Odds, Problem> {
    if arguments.exact {
        return Ok(run::exact(&Script::compile(&input.scenario)?.into())?.into());
    }
    let mut tally = Tally::default();
    seeds::across_cores(&input.scenario, arguments.runs, run::sweep)?.into_iter().for_each(|part| tally.merge(part));
    Ok(tally.into())
}

pub fn main(arguments: &Arguments, out: &mut dyn Write) -> Result<(), Failure> {
    let input = Input::load(&arguments.file, &arguments.overrides)?;
    let odds = odds(arguments, &input).map_err(|problem| input.fail(problem))?;
    input.warn(report::summary(&input.scenario).map_err(|problem| input.fail(problem))?.1);
    if arguments.format == Format::Json {
        return Ok(write_json(out, &odds)?);
    }
    let basis = odds.runs.map_or("Exact chances".into(), |runs| format!("Shares of {}", count(runs, "run")));
    let pinned = input.scenario.steps.iter().any(|step| !step.pin.is_empty());
    line(out, &format!("{basis}, by what runs on each node at the end{}:", if pinned { " (pins hold)" } else { "" }))?;
    let rows = odds.outcomes.iter().take(SHOWN).map(|outcome| {
        let layout = outcome.layout.chunk_by(|a, b| a == b).map(|run| match run.len() {
            ..=6 => run.iter().map(u32::to_string).collect::<Vec<_>>().join("/"),
            many => format!("{}×{many}", run[0]),
        });
        let seed = outcome.seed.map_or(String::new(), |seed| format!("--seed {seed}"));
        let share = format!("{:.1}%", outcome.chance * 100.0);
        vec![share, table::bar(outcome.chance, 20), layout.collect::<Vec<_>>().join("/"), seed]
    });
    table::write(out, 2, &rows.collect::<Vec<_>>(), 0..1)?;
    if let more @ 1.. = odds.outcomes.len().saturating_sub(SHOWN) {
        line(out, &format!("  and {}", count(more, "rarer layout")))?;
    }
    Ok(())
}
