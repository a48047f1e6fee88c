//! What a form shows of a jobspec before it is submitted.

use super::{Notes, Vars, read_noting};
use crate::engine::pipeline::WantedLabels;
use crate::model::{JobKind, Node, Resources};
use crate::problem::Problem;
use serde::{Deserialize, Serialize};
use wildmatch::WildMatch;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Inspection {
    /// An error's path ends in the jobspec's line, where it has one.
    pub job: Result<JobSummary, Problem>,
    /// The label of an HCL `job` block. It is given even if the job cannot be read, unless its syntax is at fault.
    pub name: Option<String>,
    /// They are listed even if the job cannot be read, unless its syntax is at fault.
    pub variables: Vec<Variable>,
    pub warnings: Vec<Problem>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JobSummary {
    pub name: String,
    pub kind: JobKind,
    /// Periodic or parameterized: submitting it places nothing.
    pub on_demand: bool,
    pub groups: Vec<GroupSummary>,
    /// Names, or patterns with `*`.
    pub datacenters: Vec<String>,
    pub pool: String,
    pub labels: WantedLabels,
}

impl JobSummary {
    /// Whether the node is in the job's pool and in one of its datacenters.
    pub fn may_use(&self, node: &Node) -> bool {
        (self.pool == "all" || self.pool == *node.pool)
            && self
                .datacenters
                .iter()
                .any(|pattern| WildMatch::new(pattern).matches(&node.datacenter))
    }

    /// A name that matches each of its datacenters. There are none if it runs anywhere.
    pub fn sample_datacenters(&self) -> impl Iterator<Item = String> {
        let anywhere = self.datacenters.iter().any(|pattern| pattern == "*");
        self.datacenters
            .iter()
            .filter(move |_| !anywhere)
            .map(|pattern| pattern.replace(['*', '?'], "1"))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupSummary {
    pub name: String,
    pub count: u32,
    /// What one allocation takes, without its `cores`.
    pub ask: Resources,
    pub cores: u32,
}

/// A variable that a jobspec declares. Its value is left out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    /// Its type as HCL spells it, such as `number` or `list(string)`.
    pub kind: String,
    pub line: usize,
    pub has_default: bool,
    pub given: bool,
    /// It has no value and bears on placement, so the job cannot be read without it.
    pub needed: bool,
}

pub fn inspect(text: &str, vars: &Vars) -> Inspection {
    let mut notes = Notes::default();
    let (job, warnings) = match read_noting(text, vars, 0, &mut notes) {
        Err(error) => (Err(error), notes.warnings),
        Ok(super::Jobspec { spec, warnings, .. }) => {
            let groups = spec.groups.iter();
            let groups =
                groups.map(|it| GroupSummary { name: it.name.clone(), count: it.count, ask: it.ask, cores: it.cores });
            (
                Ok(JobSummary {
                    groups: groups.collect(),
                    labels: WantedLabels::of(&spec),
                    name: spec.name,
                    kind: spec.kind,
                    on_demand: spec.on_demand,
                    datacenters: spec.datacenters,
                    pool: spec.pool,
                }),
                warnings,
            )
        }
    };
    Inspection { job, name: notes.name, variables: notes.variables, warnings }
}
