//! `placeground link`.

use super::Failure;
use super::input::{Input, Overrides};
use crate::api::report;
use crate::problem::Problem;
use crate::record::Moment;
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
    #[arg(long = "site", value_name = "URL", env = "PLACEGROUND_SITE", default_value = scenario::DEFAULT_SITE)]
    address: String,
}

impl Site {
    fn with(&self, fragment: &str) -> String {
        format!("{}{fragment}", self.address.split('#').next().unwrap_or(""))
    }

    pub fn link(&self, scenario: &Scenario) -> Result<String, Problem> {
        Ok(self.with(&scenario::share(scenario, None)?))
    }
}

pub fn main(arguments: &Arguments, out: &mut dyn Write) -> Result<(), Failure> {
    let input = Input::load(&arguments.file, &arguments.overrides)?;
    let (warnings, fragment) = report::link(&input.scenario, arguments.at, input.at).map_err(|it| input.fail(it))?;
    input.warn(warnings);
    Ok(writeln!(out, "{}", arguments.site.with(&fragment))?)
}
