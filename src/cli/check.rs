//! `placeground check`.

use super::input::{Input, Overrides};
use super::{Failure, link::Site, seeds, terminal::line};
use crate::api::report;
use crate::problem::Problem;
use crate::record::count;
use crate::scenario::{Action, Scenario};
use crate::sim::{Log, Progress, Script, Sim};
use std::collections::BTreeMap;
use std::{io::Write, ops::Range, process::ExitCode, rc::Rc};

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(required = true, value_name = "FILE")]
    files: Vec<String>,
    /// How many seeds to try, counting up from each scenario's
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..=seeds::MOST_RUNS))]
    runs: u64,
    #[command(flatten)]
    site: Site,
    #[command(flatten)]
    overrides: Overrides,
}

/// For each step whose expectation broke: in how many runs, and the first of them with its verdict.
type Breaks = BTreeMap<u32, (u64, u64, String)>;

fn try_seeds(script: &Rc<Script>, seeds: Range<u64>) -> Result<Breaks, Problem> {
    let mut breaks = Breaks::new();
    for seed in seeds {
        let (mut sim, mut log) = (Sim::new(script.clone(), seed), Log::mute());
        loop {
            let (step, _) = sim.position();
            match sim.tick(&mut log, None).map_err(|problem| problem.with_seed(seed))? {
                Progress::StepDone(Some(verdict)) if !verdict.held => {
                    breaks.entry(step).or_insert((0, seed, verdict.text)).0 += 1
                }
                Progress::Finished => break,
                _ => {}
            }
        }
    }
    Ok(breaks)
}

pub fn main(arguments: &Arguments, out: &mut dyn Write) -> Result<ExitCode, Failure> {
    let mut status = ExitCode::SUCCESS;
    for file in &arguments.files {
        let input = Input::load(file, &arguments.overrides)?;
        let (scenario, fail) = (&input.scenario, |problem| input.fail(problem));
        input.warn(report::summary(scenario).map_err(fail)?.1);
        let mut breaks = Breaks::new();
        for (step, (runs, seed, text)) in
            seeds::across_cores(scenario, arguments.runs, try_seeds).map_err(fail)?.into_iter().flatten()
        {
            breaks.entry(step).or_insert((0, seed, text)).0 += runs;
        }
        let expectations =
            count(scenario.steps.iter().filter(|it| matches!(it.action, Action::Expect(_))).count(), "expectation");
        if breaks.is_empty() {
            line(out, &format!("ok      {}: {expectations} held in {}", input.name, count(arguments.runs, "run")))?;
        }
        for (step, (runs, seed, text)) in breaks {
            status = ExitCode::FAILURE;
            line(
                out,
                &format!(
                    "FAILED  {}: step {} broke in {runs} of {}",
                    input.name,
                    step + 1,
                    count(arguments.runs, "run")
                ),
            )?;
            line(out, &format!("        seed {seed}: {text}"))?;
            line(
                out,
                &format!(
                    "        {}",
                    arguments.site.link(&Scenario { seed, ..scenario.clone() }, None).map_err(fail)?
                ),
            )?;
        }
    }
    Ok(status)
}
