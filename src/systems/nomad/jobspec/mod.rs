//! Nomad jobspecs, in HCL or JSON: reading one, and writing it again with only what bears on placement.
//!
//! Both syntaxes are read into one tree of blocks (`hcl`, `json`, `tree`, `schema`). The rest works on that
//! tree, as Nomad's server would on a job that it is sent.

mod fingerprint;
mod hcl;
mod implied;
mod inspect;
mod job;
mod json;
mod print;
mod rollout;
mod rules;
mod schema;
mod series;
mod tasks;
mod tree;
mod unknowns;
mod unmodelled;
mod value;

pub use inspect::{GroupSummary, Inspection, JobSummary, Variable, inspect};
pub use series::Series;

use crate::catalog::Setting;
use crate::limits;
use crate::model::JobSpec;
use crate::problem::{Key, Problem};
use std::collections::BTreeMap;

/// The most warnings that one jobspec gives.
const WARNINGS: usize = 50;

type Fallible<T> = Result<T, Problem>;
type Vars = BTreeMap<String, Setting>;

#[derive(Clone, Debug)]
pub struct Jobspec {
    /// Its name is the job's ID.
    pub spec: JobSpec,
    /// `None` if the jobspec leaves it to whoever submits it.
    pub namespace: Option<String>,
    pub warnings: Vec<Problem>,
    /// For each group, what its `GroupSpec` has summed up or left out.
    outlines: Vec<job::Outline>,
}

/// What is found on the way, whether or not the job can be read.
#[derive(Default)]
struct Notes {
    /// The label of the `job` block.
    name: Option<String>,
    variables: Vec<Variable>,
    warnings: Vec<Problem>,
    /// Roughly the bytes that have been made so far.
    work: usize,
}

/// Reads a jobspec. Errors and warnings carry its own line, and never a value that may be secret.
pub fn read(text: &str, vars: &Vars) -> Fallible<Jobspec> {
    Series::default().read(text, vars)
}

fn read_noting(text: &str, vars: &Vars, submission: usize, notes: &mut Notes) -> Fallible<Jobspec> {
    if text.len() > limits::JOBSPEC_BYTES {
        return Err(Problem::new(format!("the jobspec is past the limit of {} MiB", limits::JOBSPEC_BYTES >> 20)));
    }
    let text = text
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    let text = without_fence(text);
    let tree = if text.trim_start().starts_with('{') {
        let json = json::Json::parse(&text)?;
        match json.api_job()? {
            Some(job) => json.read_job(job, &mut notes.warnings)?,
            None => hcl::read(&hcl::to_hcl(&json)?, false, vars, submission, notes)?,
        }
    } else {
        hcl::read(&text, true, vars, submission, notes)?
    };
    let declared = || notes.variables.iter().map(|variable| variable.name.as_str());
    let given = vars.keys().take(limits::JOBSPEC_ENTRIES);
    for name in given.filter(|name| !declared().any(|known| known == *name)).take(WARNINGS) {
        let unknown = Problem::unknown("variable", name, declared());
        notes
            .warnings
            .push(Problem::new(format!("a value is given for an {}", unknown.message)));
    }
    unknowns::settle(&tree, notes)?;
    let mut jobspec = job::build(tree, notes)?;
    jobspec.warnings = std::mem::take(&mut notes.warnings);
    jobspec.warnings.sort_by_key(line_in);
    jobspec.warnings.truncate(WARNINGS);
    Ok(jobspec)
}

/// A jobspec that is copied from Markdown may come in a fence. Its lines keep their numbers.
fn without_fence(text: String) -> String {
    let opening = text.len() - text.trim_start().len();
    let inner = text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    match inner.and_then(|inner| inner.split_once('\n')) {
        Some((_language, inner)) => format!("{}\n{inner}", &text[..opening]),
        None => text,
    }
}

impl Notes {
    fn spend(&mut self, bytes: usize, line: usize) -> Fallible<()> {
        self.work = self.work.saturating_add(bytes);
        if self.work < limits::JOBSPEC_WORK {
            Ok(())
        } else {
            Err(too_much_work(line))
        }
    }

    /// Says each thing once, at its first line.
    fn warn(&mut self, line: usize, message: impl Into<String>) {
        let warning = problem(line, message);
        if self.warnings.len() < WARNINGS && self.warnings.iter().all(|earlier| earlier.message != warning.message) {
            self.warnings.push(warning);
        }
    }

    /// For a fault that leaves no doubt about placement.
    fn nomad_refuses(&mut self, line: usize, what: &str) {
        self.warn(line, format!("Nomad would refuse this job: {what}"));
    }
}

fn problem(line: usize, message: impl Into<String>) -> Problem {
    said_at(line, Problem::new(message))
}

fn too_much_work(line: usize) -> Problem {
    problem(line, format!("the jobspec expands past the limit of {} MiB", limits::JOBSPEC_WORK >> 20))
}

fn said_at(line: usize, problem: Problem) -> Problem {
    problem.within(Key::Line(line))
}

/// The problem's line, or 0.
fn line_in(problem: &Problem) -> usize {
    match problem.path.last() {
        Some(Key::Line(line)) => *line,
        _ => 0,
    }
}
