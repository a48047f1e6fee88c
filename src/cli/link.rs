//! `placeground link`.

use super::Failure;
use super::input::{Input, Overrides};
use crate::problem::Problem;
use crate::record::{Moment, count};
use crate::run::Replay;
use crate::scenario::{self, Scenario};
use std::io::Write;

#[derive(clap::Args)]
pub struct Arguments {
    file: String,
    /// Open with this placement selected; both numbers count from 1
    #[arg(long, value_name = "STEP.PLACEMENT")]
    at: Option<Moment>,
    #[command(flatten)]
    site: Site,
    #[command(flatten)]
    overrides: Overrides,
}

#[derive(clap::Args)]
pub struct Site {
    /// The address of the playground that links open in
    #[arg(long = "site", value_name = "URL", env = "PLACEGROUND_SITE", default_value = "http://localhost:8080/")]
    address: String,
}

impl Site {
    pub fn link(&self, scenario: &Scenario, at: Option<Moment>) -> Result<String, Problem> {
        Ok(format!("{}{}", self.address.split('#').next().unwrap_or(""), scenario::share(scenario, at)?))
    }
}

pub fn main(arguments: &Arguments, out: &mut dyn Write) -> Result<(), Failure> {
    let input = Input::load(&arguments.file, &arguments.overrides)?;
    let (_, mut timeline) = Replay::record(&input.scenario).map_err(|problem| input.fail(problem))?;
    if let Some(problem) = timeline.error.take() {
        return Err(input.fail(problem));
    }
    if let Some(at) = arguments.at.filter(|at| timeline.find(*at).is_none()) {
        let has = match timeline.steps.get(at.step as usize) {
            Some(step) => {
                let made = timeline.events[step.events.clone()].iter().filter_map(|event| event.decision()).count();
                format!("step {} makes {}", at.step + 1, count(made, "placement"))
            }
            None => format!("the scenario has {}", count(timeline.steps.len(), "step")),
        };
        return Err(Failure::Input(format!("--at {at}: {has}")));
    }
    let at = arguments.at.or(input.at).filter(|at| timeline.find(*at).is_some());
    let link = arguments.site.link(&input.scenario, at).map_err(|problem| input.fail(problem))?;
    input.warn(timeline.warnings);
    Ok(writeln!(out, "{link}")?)
}
