//! Gets a scenario from a file, a link, an example or standard input, and reports its problems with their places.

use super::{Failure, examples, terminal::tell};
use crate::api::{Content, recognize};
use crate::catalog::Setting;
use crate::problem::Problem;
use crate::record::Moment;
use crate::scenario::{self, Scenario};
use crate::{catalog, import, limits};
use std::{fs::File, io, io::Read, path::Path};
use walkdir::WalkDir;

#[derive(clap::Args, Default)]
pub struct Overrides {
    /// Use this seed in place of the file's
    #[arg(long, value_parser = seed_parser())]
    pub seed: Option<u64>,
    /// Use this preset in place of the file's; options that it shares with the file's are kept
    #[arg(long, value_name = "PRESET")]
    pub policy: Option<String>,
    /// Change one option of the policy, as in `algorithm=spread` or `scorers.binpack=2`
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
}

pub fn seed_parser() -> clap::builder::RangedU64ValueParser {
    clap::value_parser!(u64).range(..=scenario::LARGEST_SEED)
}

#[derive(Clone)]
pub struct Input {
    pub name: String,
    pub scenario: Scenario,
    /// The placement that a link selects.
    pub at: Option<Moment>,
    text: Option<String>,
}

/// Reads a file, or standard input for `-`. Past `most` bytes it stops, one byte over.
pub fn read_text(path: &str, most: usize) -> Result<String, Failure> {
    let source: io::Result<Box<dyn Read>> = if path == "-" {
        Ok(Box::new(io::stdin()))
    } else {
        File::open(path).map(|file| Box::new(file) as _)
    };
    let mut bytes = Vec::new();
    let read = source.and_then(|source| source.take(most as u64 + 1).read_to_end(&mut bytes));
    match read.map_err(|error| Failure::Input(format!("cannot read {path}: {error}")))? {
        length if length > most => Err(Failure::Input(format!("{path} is past the limit of {} MiB", most >> 20))),
        // The decoder goes by a byte order mark, so it also reads the UTF-16 that PowerShell writes.
        _ => match encoding_rs::UTF_8.decode(&bytes) {
            (text, _, false) => Ok(text.into_owned()),
            (text, encoding, true) => {
                let line = text
                    .lines()
                    .take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER))
                    .count()
                    + 1;
                let cause = format!("this is not {} text; save the file as UTF-8", encoding.name());
                Err(Failure::Input(format!("{path}: line {line}: {cause}")))
            }
        },
    }
}

/// A folder's files with these extensions, so many levels down and hidden ones aside, or else the name itself.
pub fn files_in(source: &str, depth: usize, extensions: &[&str]) -> Result<Vec<String>, Failure> {
    if source == "-" || !Path::new(source).is_dir() {
        return Ok(vec![source.into()]);
    }
    let shown = |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
    let mut files = Vec::new();
    for entry in WalkDir::new(source)
        .max_depth(depth)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(shown)
    {
        let path = entry
            .map_err(|error| Failure::Input(format!("cannot read {source}: {error}")))?
            .into_path();
        if path.is_file()
            && path
                .extension()
                .is_some_and(|it| extensions.iter().any(|known| it.eq_ignore_ascii_case(known)))
        {
            files.push(path.display().to_string());
        }
    }
    match files.is_empty() {
        true => Err(Failure::Input(format!("{source} has no .{} files", extensions.join(" or .")))),
        false => Ok(files),
    }
}

/// What to do with a text that is something else.
fn mistaken_for_scenario(text: &str) -> Option<&'static str> {
    match recognize(&[import::File { name: String::new(), text: text.into() }]).ok()? {
        Content::Jobspec => Some("this is a jobspec; in a scenario, put its text under `submit: {nomad: …}`"),
        Content::Manifests => {
            Some("these are manifests; in a scenario, put their text under `submit: {kubernetes: …}`")
        }
        Content::Configuration => {
            Some("this is a scheduler's configuration; in a scenario, it is the policy's `configuration`")
        }
        Content::Export => Some("this is a cluster's export; `placeground import` makes a scenario of it"),
        Content::Scenario | Content::Link => None,
    }
}

impl Input {
    pub fn load(source: &str, overrides: &Overrides) -> Result<Self, Failure> {
        let from_argument = scenario::is_link(source) && !Path::new(source).exists();
        let text = match source.strip_prefix(examples::PREFIX) {
            Some(name) => examples::text(name)?.into(),
            None if from_argument => source.into(),
            None => read_text(source, limits::SCENARIO_BYTES)?,
        };
        let name = if from_argument {
            "the link"
        } else if source == "-" {
            "standard input"
        } else {
            source
        };
        let (scenario, at) = scenario::read(&text).map_err(|problem| {
            Failure::Input(match mistaken_for_scenario(&text) {
                Some(advice) => format!("{name}: {advice}. Read as a scenario: {problem}"),
                None => format!("{name}: {problem}"),
            })
        })?;
        Self {
            name: name.into(),
            scenario,
            at,
            text: (!scenario::is_link(&text)).then_some(text),
        }
        .with(overrides)
    }

    pub fn with(mut self, overrides: &Overrides) -> Result<Self, Failure> {
        let Scenario { seed, policy, .. } = &mut self.scenario;
        *seed = overrides.seed.unwrap_or(*seed);
        if let Some(preset) = &overrides.policy {
            *policy = catalog::switch_preset(policy, preset).map_err(|it| Failure::Input(format!("--policy: {it}")))?;
        }
        for change in &overrides.set {
            let refuse = |cause: &str| Failure::Input(format!("--set {change}: {cause}"));
            let (key, value) = change.split_once('=').ok_or_else(|| refuse("write KEY=VALUE"))?;
            let value = Setting::Text(value.trim_matches(['[', ']']).into());
            policy.set(key.trim().trim_start_matches("policy."), Some(value));
            catalog::Policy::build(policy).map_err(|problem| refuse(&problem.message))?;
        }
        Ok(self)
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
            .for_each(|warning| tell("warning", &format!("{}: {warning}", self.name)));
    }
}
