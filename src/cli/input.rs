//! Gets a scenario from a file, a link or standard input, and reports its problems with their places.

use super::{Failure, terminal::tame};
use crate::problem::Problem;
use crate::record::Moment;
use crate::scenario::{self, Scenario};
use crate::{catalog, limits};
use std::{fs::File, io, io::Read};

#[derive(clap::Args)]
pub struct Overrides {
    /// Use this seed in place of the file's
    #[arg(long, value_parser = clap::value_parser!(u64).range(..=scenario::LARGEST_SEED))]
    seed: Option<u64>,
    /// Use this preset in place of the file's; options that it shares with the file's are kept
    #[arg(long, value_name = "PRESET")]
    policy: Option<String>,
}

pub struct Input {
    pub name: String,
    pub scenario: Scenario,
    /// The placement that a link selects.
    pub at: Option<Moment>,
    text: Option<String>,
}

/// Reads a file, or standard input for `-`. Past `most` bytes it stops, one byte over.
pub fn read_text(path: &str, most: usize) -> Result<String, Failure> {
    let source: io::Result<Box<dyn Read>> =
        if path == "-" { Ok(Box::new(io::stdin())) } else { File::open(path).map(|file| Box::new(file) as _) };
    let mut bytes = Vec::new();
    let read = source.and_then(|source| source.take(most as u64 + 1).read_to_end(&mut bytes));
    match read.map_err(|error| Failure::Input(format!("cannot read {path}: {error}")))? {
        length if length > most => Err(Failure::Input(format!("{path} is past the limit of {} MiB", most >> 20))),
        _ => String::from_utf8(bytes).map_err(|error| {
            let line = error.as_bytes()[..error.utf8_error().valid_up_to()].split(|byte| *byte == b'\n').count();
            Failure::Input(format!("{path}: line {line}: this is not UTF-8 text; save the file as UTF-8"))
        }),
    }
}

impl Input {
    pub fn load(source: &str, overrides: &Overrides) -> Result<Self, Failure> {
        let from_argument = scenario::is_link(source) && !std::path::Path::new(source).exists();
        let text = if from_argument { source.into() } else { read_text(source, limits::SCENARIO_BYTES)? };
        let name = if from_argument {
            "the link"
        } else if source == "-" {
            "standard input"
        } else {
            source
        };
        // A file may hold a link that is too long for a command line.
        let is_link = from_argument
            || !text.trim().contains(char::is_whitespace) && scenario::is_link(&text) && !text.starts_with('{');
        let read = if is_link { scenario::open_link(&text) } else { scenario::parse(&text).map(|it| (it, None)) };
        let (scenario, at) = read.map_err(|problem| Failure::Input(format!("{name}: {problem}")))?;
        let mut input = Self { name: name.into(), scenario, at, text: (!is_link).then_some(text) };
        input.scenario.seed = overrides.seed.unwrap_or(input.scenario.seed);
        if let Some(preset) = &overrides.policy {
            let switched = catalog::switch_preset(&input.scenario.policy, preset);
            input.scenario.policy = switched.map_err(|problem| Failure::Input(format!("--policy: {problem}")))?;
        }
        Ok(input)
    }

    /// Each problem in words, with its line where there is a text.
    pub fn placed(&self, mut problems: Vec<Problem>) -> Vec<String> {
        if let Some(text) = &self.text {
            scenario::locate(text, &mut problems);
        }
        problems.iter().map(Problem::to_string).collect()
    }

    pub fn fail(&self, problem: Problem) -> Failure {
        Failure::Input(format!("{}: {}", self.name, self.placed(vec![problem]).concat()))
    }

    pub fn warn(&self, warnings: Vec<Problem>) {
        self.placed(warnings)
            .iter()
            .for_each(|warning| eprintln!("warning: {}", tame(&format!("{}: {warning}", self.name))));
    }
}
