//! What `placeground check` finds. The types that derive `Serialize` are its JSON output.

use crate::analysis::{Expectation, UnfinishedRuns};
use crate::record::count;
use crate::scenario::Percent;
use serde::Serialize;

/// Why a file is skipped.
pub(super) const NO_EXPECTATION: &str = "it has no expectation";

/// What was found in one file.
#[derive(Serialize)]
pub(super) struct CheckedFile {
    pub file: String,
    pub result: Status,
    pub runs: u64,
    pub expectations: Vec<Finding<Expectation>>,
    pub unfinished: Vec<Finding<UnfinishedRuns>>,
    /// Why the file could not be run.
    pub error: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Status {
    Ok,
    /// An expectation did not hold, or a run could not finish.
    Failed,
    /// The scenario runs, but it has no expectation.
    Skipped,
    /// The file could not be read or run.
    Error,
}

/// The result of one step, with links if the step failed.
#[derive(Serialize)]
pub(super) struct Finding<T> {
    #[serde(flatten)]
    pub found: T,
    #[serde(flatten)]
    pub links: Links,
}

/// The share links that show a failure.
#[derive(Default, Serialize)]
pub(super) struct Links {
    /// A link to the run that failed.
    pub link: Option<String>,
    /// A link to a smaller scenario that fails for the same cause.
    pub shrunk: Option<String>,
    /// Whether the search for `shrunk` ran to its end. It is `None` if there is no `shrunk`.
    pub smallest: Option<bool>,
}

impl Links {
    /// Returns whether a scenario even smaller than `shrunk` may fail too.
    pub fn search_stopped_early(&self) -> bool {
        self.smallest == Some(false)
    }
}

/// A step that has an expectation, or that some run could not take.
pub(super) struct CheckedStep<'a> {
    pub number: u32,
    pub failure: Option<StepFailure<'a>>,
}

/// How a step failed, in the words that all formats use.
pub(super) struct StepFailure<'a> {
    pub step: u32,
    /// How often it failed, as in `broke in 3 of 40 runs`.
    pub frequency: String,
    /// One seed with which it fails.
    pub seed: u64,
    /// What happened with that seed.
    pub text: String,
    pub links: &'a Links,
}

impl CheckedFile {
    /// Returns a result with no runs and no findings.
    pub fn new(file: String, result: Status) -> Self {
        Self {
            file,
            result,
            runs: 0,
            expectations: Vec::new(),
            unfinished: Vec::new(),
            error: None,
        }
    }

    /// Returns the steps that were checked, in order.
    pub fn steps(&self) -> Vec<CheckedStep<'_>> {
        let mut steps = Vec::new();
        for finding in &self.unfinished {
            steps.push(CheckedStep { number: finding.found.halt.step, failure: Some(finding.failure(self.runs)) });
        }
        for finding in &self.expectations {
            steps.push(CheckedStep { number: finding.found.step, failure: finding.failure(self.runs) });
        }
        steps.sort_by_key(|step| step.number);
        steps
    }

    pub fn failures(&self) -> impl Iterator<Item = StepFailure<'_>> {
        self.steps().into_iter().filter_map(|step| step.failure)
    }
}

impl Finding<Expectation> {
    fn failure(&self, runs: u64) -> Option<StepFailure<'_>> {
        let Expectation { step, broken, unreached, needs, held, seed, ref text, .. } = self.found;
        if held {
            return None;
        }
        let runs = count(runs, "run");
        let mut frequency = if unreached == 0 {
            format!("broke in {broken} of {runs}")
        } else if broken == 0 {
            format!("was not reached in {unreached} of {runs}")
        } else {
            format!("broke in {broken} of {runs} and was not reached in {unreached}")
        };
        if needs < 1.0 {
            frequency += &format!(", and must hold in {}", Percent(needs));
        }
        Some(StepFailure { step, frequency, seed: seed?, text: text.clone(), links: &self.links })
    }
}

impl Finding<UnfinishedRuns> {
    fn failure(&self, runs: u64) -> StepFailure<'_> {
        let halt = &self.found.halt;
        StepFailure {
            step: halt.step,
            frequency: format!("could not be taken in {} of {}", self.found.runs, count(runs, "run")),
            seed: self.found.seed,
            text: format!("The run cannot finish: {}.", halt.reason),
            links: &self.links,
        }
    }
}

impl StepFailure<'_> {
    /// Returns the lines that go under the failure: what the seed gave, and the links.
    pub fn details(&self) -> Vec<String> {
        let mut details = vec![format!("seed {}: {}", self.seed, self.text)];
        details.extend(self.links.link.clone());
        if let Some(link) = &self.links.shrunk {
            let label = if self.links.search_stopped_early() {
                "smaller (the search stopped early)"
            } else {
                "smallest"
            };
            details.push(format!("{label}: {link}"));
        }
        details
    }
}
