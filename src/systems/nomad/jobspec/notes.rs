//! What the reader collects as it goes: warnings, variables, and a count of its work. Also, problems that have a line.

use super::limits::MAX_WORK;
use super::{Fallible, Variable};
use crate::problem::{Key, Problem};

/// One jobspec gives at most this many warnings.
pub const MAX_WARNINGS: usize = 50;

/// What is found while a jobspec is read. A form shows it even if the job cannot be read.
#[derive(Default)]
pub struct Notes {
    /// The label of the `job` block.
    pub name: Option<String>,
    pub variables: Vec<Variable>,
    pub warnings: Vec<Problem>,
    /// An estimate of the bytes that have been made so far. Loops let a short text expand without bound.
    pub work: usize,
}

impl Notes {
    /// Counts work, and fails once the jobspec is past its limit.
    pub fn spend(&mut self, bytes: usize, line: usize) -> Fallible<()> {
        self.work = self.work.saturating_add(bytes);
        if self.work >= MAX_WORK {
            return Err(too_much_work(line));
        }
        Ok(())
    }

    /// Adds a warning, unless the same message has been given for another line.
    pub fn warn(&mut self, line: usize, message: impl Into<String>) {
        let warning = problem(line, message);
        let is_new = self.warnings.iter().all(|earlier| earlier.message != warning.message);
        if is_new && self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(warning);
        }
    }

    /// Warns of a mistake that Nomad refuses, but that leaves it clear how the job would be placed.
    pub fn nomad_refuses(&mut self, line: usize, reason: &str) {
        self.warn(line, format!("Nomad would refuse this job: {reason}"));
    }
}

/// Returns a problem on a line of the jobspec.
pub fn problem(line: usize, message: impl Into<String>) -> Problem {
    Problem::new(message).within(Key::Line(line))
}

/// Returns the problem of a name that is not among the known ones, with a hint at what was meant.
pub fn unknown_name<'a>(line: usize, what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Problem {
    Problem::unknown(what, name, known).within(Key::Line(line))
}

pub fn too_much_work(line: usize) -> Problem {
    problem(line, format!("the jobspec expands past the limit of {} MiB", MAX_WORK >> 20))
}

/// Returns the problem's line in the jobspec, or 0 if it has none.
pub fn line_of_problem(problem: &Problem) -> usize {
    match problem.path.last() {
        Some(Key::Line(line)) => *line,
        _ => 0,
    }
}
