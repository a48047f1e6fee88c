//! Loads a scenario from a file, a link, an example or standard input, and reports its problems with their lines.

use super::files::{display_name, is_on_disk, read_beside, read_text};
use super::seeds::seed_parser;
use super::terminal::print_warning;
use super::{Failure, examples};
use crate::catalog::{self, Policy, PolicySpec, Setting};
use crate::model::Millis;
use crate::policy::structure::PEAK;
use crate::problem::{Level, Problem};
use crate::record::Moment;
use crate::scenario::{self, Action, Content, Scenario, recognize};
use crate::{import, limits};
use std::path::Path;

/// The flags that change a scenario after it is loaded.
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
    /// Play every autoscaler at its maximum, to see whether the peak fits
    #[arg(long)]
    pub peak: bool,
}

/// A loaded scenario, and where it came from.
#[derive(Clone)]
pub struct Input {
    /// What messages call the source.
    pub name: String,
    pub scenario: Scenario,
    /// The placement that a link selects.
    pub selected: Option<Moment>,
    /// The text in which to find the line of a problem. A link has none.
    text: Option<String>,
}

impl Input {
    /// Loads the scenario that a `FILE` argument names, and applies the overrides.
    pub fn load(source: &str, overrides: &Overrides) -> Result<Self, Failure> {
        // A file whose name looks like a link is still a file.
        let source_is_link = scenario::is_link(source) && !Path::new(source).exists();
        let text = match source.strip_prefix(examples::PREFIX) {
            Some(name) => examples::text(name)?.into(),
            None if source_is_link => source.into(),
            None => read_text(source, limits::SCENARIO_BYTES)?,
        };
        let name = if source_is_link { "the link" } else { display_name(source) };
        let (scenario, selected) = scenario::read(&text).map_err(|problem| unreadable(name, &text, &problem))?;
        let text = if scenario::is_link(&text) { None } else { Some(text) };
        let mut input = Self { name: name.into(), scenario, selected, text };
        // A link is a stranger's input, even if it was saved in a file.
        if input.text.is_some() && is_on_disk(source) {
            let read = input.scenario.read_files(&mut |path| read_beside(source, path));
            read.map_err(|problem| input.fail(problem))?;
        }
        input.with(overrides)
    }

    /// Returns this input with the overrides applied.
    pub fn with(mut self, overrides: &Overrides) -> Result<Self, Failure> {
        if let Some(seed) = overrides.seed {
            self.scenario.seed = seed;
        }
        if let Some(preset) = &overrides.policy {
            self.scenario.policy = catalog::switch_preset(&self.scenario.policy, preset)
                .map_err(|problem| Failure::Input(format!("--policy: {problem}")))?;
        }
        for change in &overrides.set {
            set_option(&mut self.scenario.policy, change)?;
        }
        if overrides.peak {
            play_peak(&mut self.scenario);
        }
        Ok(self)
    }

    /// Turns a problem of this scenario into the failure that ends the command.
    pub fn fail(&self, problem: Problem) -> Failure {
        Failure::Input(format!("{}: {}", self.name, self.messages(vec![problem]).concat()))
    }

    /// Writes warnings about this scenario to standard error.
    pub fn warn(&self, warnings: Vec<Problem>) {
        let levels: Vec<Level> = warnings.iter().map(|warning| warning.level).collect();
        for (level, warning) in levels.into_iter().zip(self.messages(warnings)) {
            print_warning(level, &format!("{}: {warning}", self.name));
        }
    }

    /// Returns the message of each problem, with its line if the scenario came from a text.
    fn messages(&self, mut problems: Vec<Problem>) -> Vec<String> {
        if let Some(text) = &self.text {
            scenario::locate(text, &mut problems);
        }
        problems.iter().map(Problem::to_string).collect()
    }
}

/// Applies `--peak`. It holds for the whole run, so the policies of later steps get it too.
fn play_peak(scenario: &mut Scenario) {
    let set_peak = |policy: &mut PolicySpec| policy.set(PEAK.about.key, Some(Setting::Flag(true)));
    set_peak(&mut scenario.policy);
    for step in &mut scenario.steps {
        if let Action::Policy(policy) = &mut step.action {
            set_peak(policy);
        }
    }
    // Nothing is placed outside a step, and a scenario may have only a `start`.
    if scenario.steps.is_empty() {
        scenario.steps.push(Action::Wait(Millis(0)).into());
    }
}

/// Applies one `--set KEY=VALUE`.
fn set_option(policy: &mut PolicySpec, change: &str) -> Result<(), Failure> {
    let refuse = |cause: &str| Failure::Input(format!("--set {change}: {cause}"));
    let (key, value) = change.split_once('=').ok_or_else(|| refuse("write KEY=VALUE"))?;
    // People copy from a scenario file, where the key is under `policy` and a list is in brackets.
    let key = key.trim().trim_start_matches("policy.");
    let value = value.trim_matches(['[', ']']);
    policy.set(key, Some(Setting::Text(value.into())));
    // Building it now lets the error name this flag, and not a line of the file.
    Policy::build(policy).map_err(|problem| refuse(&problem.message))?;
    Ok(())
}

/// Returns the failure for a text that is not a valid scenario.
fn unreadable(name: &str, text: &str, problem: &Problem) -> Failure {
    match advice_for_other_content(text) {
        Some(advice) => Failure::Input(format!("{name}: {advice}. Read as a scenario: {problem}")),
        None => Failure::Input(format!("{name}: {problem}")),
    }
}

/// If the text is another kind of file that Placeground reads, returns what the user should do with it.
fn advice_for_other_content(text: &str) -> Option<&'static str> {
    match recognize(&[import::File { name: String::new(), text: text.into() }]).ok()? {
        Content::Source(key) => Some(scenario::language(&key).ok()?.wording.mistaken_for_scenario),
        Content::Configuration => {
            Some("this is a scheduler's configuration; in a scenario, it is the policy's `configuration`")
        }
        Content::Descheduler => Some("this is a descheduler's policy; in a scenario, it goes in a `deschedule` step"),
        Content::Export => Some("this is a cluster's export; `placeground import` makes a scenario of it"),
        Content::Scenario | Content::Link => None,
    }
}
