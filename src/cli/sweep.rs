//! `placeground sweep`.

use super::input::{Input, Overrides};
use super::seeds::{self, Seeds};
use super::{Failure, Format, table, terminal::line, write_json};
use crate::analysis::{self, Grouping, Odds, Outcome, percent};
use crate::api::{report, sheets};
use crate::problem::Problem;
use crate::record::count;
use crate::sim::Script;
use std::{io::Write, ops::Range};

const SHOWN: usize = 20;

#[derive(clap::Args)]
pub struct Arguments {
    file: String,
    #[command(flatten)]
    seeds: Seeds,
    /// Follow every path that chance can take, in place of trying seeds
    #[arg(long, conflicts_with_all = ["runs", "seeds"])]
    exact: bool,
    /// Count only this job
    #[arg(long)]
    job: Option<String>,
    /// Count by this label's values, in place of nodes
    #[arg(long, value_name = "LABEL")]
    over: Option<String>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    overrides: Overrides,
}

/// Sweeps on all cores, and shows the warnings of the first run.
pub fn sampled(input: &Input, seeds: Range<u64>, grouping: &Grouping) -> Result<Odds, Problem> {
    let first = seeds.start;
    let sweep = |script: &_, seeds| analysis::sweep(script, seeds, grouping);
    let odds = seeds::across_cores(&input.name, &input.scenario, seeds, sweep, Odds::merge)?;
    input.warn(analysis::warnings(&Script::compile(&input.scenario)?.into(), first)?);
    Ok(odds)
}

fn odds(arguments: &Arguments, input: &Input) -> Result<Odds, Problem> {
    let grouping = Grouping { job: arguments.job.clone(), over: arguments.over.clone() };
    if !arguments.exact {
        return sampled(input, arguments.seeds.of(&input.scenario, report::SWEEP_RUNS), &grouping);
    }
    let script = Script::compile(&input.scenario)?.into();
    let odds = analysis::exact(&script, &grouping)?;
    input.warn(analysis::warnings(&script, input.scenario.seed)?);
    Ok(odds)
}

pub fn main(arguments: &Arguments, out: &mut dyn Write) -> Result<(), Failure> {
    let input = Input::load(&arguments.file, &arguments.overrides)?;
    let odds = odds(arguments, &input).map_err(|problem| input.fail(problem))?;
    match arguments.format {
        Format::Json => return Ok(write_json(out, &odds)?),
        Format::Csv => return Ok(write!(out, "{}", sheets::odds(&odds).csv())?),
        Format::Text => {}
    }
    let basis = odds
        .runs
        .map_or("Exact chances".into(), |runs| format!("Shares of {}", count(runs, "run")));
    let pins = if input.scenario.steps.iter().any(|step| !step.pin.is_empty()) {
        " (pins hold)"
    } else {
        ""
    };
    let (what, bin) = (arguments.job.as_deref().unwrap_or("all jobs"), arguments.over.as_deref().unwrap_or("node"));
    line(out, &format!("{basis}, by how much of {what} each {bin} has at the end{pins}:"))?;
    // However rare a run that cannot finish is, it is shown.
    let mut shown: Vec<&Outcome> = odds.unfinished().map(|(outcome, _)| outcome).collect();
    shown.extend(odds.finished().take(SHOWN));
    table::write(out, 2, &shown.into_iter().map(row).collect::<Vec<_>>(), 0..1)?;
    if let more @ 1.. = odds.finished().count().saturating_sub(SHOWN) {
        line(out, &format!("  and {}", count(more, "rarer layout")))?;
    }
    for (outcome, halt) in odds.unfinished() {
        let share = percent(outcome.chance);
        line(out, &format!("Step {} cannot be taken {share} of the time: {}.", halt.step, halt.reason))?;
    }
    for expectation in &odds.expectations {
        line(
            out,
            &format!(
                "The expectation in step {} holds {} of the time.",
                expectation.step,
                percent(expectation.chance)
            ),
        )?;
    }
    Ok(())
}

fn row(outcome: &Outcome) -> Vec<String> {
    let layout = outcome.layout.chunk_by(|a, b| a == b).map(|run| match run.len() {
        ..=6 => run.iter().map(u32::to_string).collect::<Vec<_>>().join("/"),
        many => format!("{}×{many}", run[0]),
    });
    let ending = match &outcome.unfinished {
        Some(halt) => format!("cannot finish (step {})", halt.step),
        None => layout.collect::<Vec<_>>().join("/"),
    };
    let interval = outcome
        .interval
        .map(|[low, high]| format!("({} to {})", percent(low), percent(high)));
    let seed = outcome.seed.map(|seed| format!("--seed {seed}"));
    let bar = table::bar(outcome.chance, 20);
    vec![percent(outcome.chance), bar, ending, interval.unwrap_or_default(), seed.unwrap_or_default()]
}
