//! Sums up a jobspec for the page's form, before the jobspec is submitted.

use super::notes::Notes;
use super::{Vars, read_with_notes};
use crate::engine::pipeline::WantedLabels;
use crate::model::{GroupSpec, JobKind, JobSpec, Node, Resources};
use crate::problem::Problem;
use serde::{Deserialize, Serialize};
use wildmatch::WildMatch;

/// What a form shows of a jobspec.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Inspection {
    /// The job, or why it cannot be read. The error's path ends in the jobspec's line, if it has one.
    pub job: Result<JobSummary, Problem>,
    /// The label of an HCL `job` block. It is given even if the job cannot be read, unless the syntax is wrong.
    pub name: Option<String>,
    /// The variables are listed even if the job cannot be read, unless the syntax is wrong.
    pub variables: Vec<Variable>,
    pub warnings: Vec<Problem>,
}

/// What a job asks for, and where it may run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JobSummary {
    pub name: String,
    pub kind: JobKind,
    /// Whether the job is periodic or parameterized. Submitting such a job places nothing.
    pub on_demand: bool,
    pub groups: Vec<GroupSummary>,
    /// Names of datacenters, or patterns with `*`.
    pub datacenters: Vec<String>,
    pub pool: String,
    pub labels: WantedLabels,
}

impl JobSummary {
    fn of(spec: JobSpec) -> Self {
        Self {
            groups: spec.groups.iter().map(|group| GroupSummary::of(group)).collect(),
            labels: WantedLabels::of(&spec),
            name: spec.name,
            kind: spec.kind,
            on_demand: spec.on_demand,
            datacenters: spec.datacenters,
            pool: spec.pool,
        }
    }

    /// Returns whether the node is in the job's pool and in one of its datacenters.
    pub fn may_use(&self, node: &Node) -> bool {
        let is_in_pool = self.pool == "all" || self.pool == *node.pool;
        is_in_pool
            && self
                .datacenters
                .iter()
                .any(|pattern| WildMatch::new(pattern).matches(&node.datacenter))
    }

    /// Returns one name that matches each of the job's datacenter patterns. It returns none if the job runs anywhere.
    pub fn sample_datacenters(&self) -> impl Iterator<Item = String> {
        let runs_anywhere = self.datacenters.iter().any(|pattern| pattern == "*");
        let patterns = if runs_anywhere { &[] } else { &self.datacenters[..] };
        patterns.iter().map(|pattern| pattern.replace(['*', '?'], "1"))
    }
}

/// What one group of a job asks for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupSummary {
    pub name: String,
    pub count: u32,
    /// What one allocation takes, not counting its `cores`.
    pub ask: Resources,
    pub cores: u32,
}

impl GroupSummary {
    fn of(group: &GroupSpec) -> Self {
        Self {
            name: group.name.clone(),
            count: group.count,
            ask: group.ask,
            cores: group.cores,
        }
    }
}

/// A variable that a jobspec declares. Its value is left out, because it may be a secret.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    /// Its type as HCL spells it, such as `number` or `list(string)`.
    pub kind: String,
    pub line: usize,
    pub has_default: bool,
    /// Whether the user has given it a value.
    pub given: bool,
    /// Whether it has no value and affects placement, so that the job cannot be read without it.
    pub needed: bool,
}

/// Reads as much of a jobspec as can be read.
pub fn inspect(text: &str, vars: &Vars) -> Inspection {
    let mut notes = Notes::default();
    let read = read_with_notes(text, vars, 0, &mut notes);
    let Notes { name, variables, warnings, .. } = notes;
    match read {
        Ok(jobspec) => Inspection {
            job: Ok(JobSummary::of(jobspec.spec)),
            name,
            variables,
            warnings: jobspec.warnings,
        },
        Err(error) => Inspection { job: Err(error), name, variables, warnings },
    }
}
