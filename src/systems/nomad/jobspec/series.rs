//! The jobspecs of one scenario, read in order.

use super::{Fallible, Jobspec, Notes, Vars, read_noting};
use crate::limits;
use crate::problem::Problem;
use std::collections::BTreeMap;

/// The work that any jobspec may take for each of its bytes, before it counts toward the scenario's limit.
const PLAIN_WORK: usize = 64;

#[derive(Default)]
pub struct Series {
    /// `uuidv4()` has a result of its own for each.
    submissions: usize,
    expansion: usize,
    /// For each job ID, the namespace that it first came in.
    namespaces: BTreeMap<String, String>,
}

impl Series {
    pub fn read(&mut self, text: &str, vars: &Vars) -> Fallible<Jobspec> {
        let mut notes = Notes::default();
        let jobspec = read_noting(text, vars, self.submissions, &mut notes)?;
        self.submissions += 1;
        self.expansion += notes.work.saturating_sub(PLAIN_WORK * text.len());
        if self.expansion > limits::SCENARIO_WORK {
            let most = limits::SCENARIO_WORK >> 20;
            return Err(Problem::new(format!("the scenario's jobspecs expand past the limit of {most} MiB in all")));
        }
        Ok(jobspec)
    }

    /// The name that the job goes by: its ID, or `namespace/ID` if another namespace has had that ID first.
    pub fn name(&mut self, jobspec: &Jobspec) -> String {
        let (id, namespace) = (&jobspec.spec.name, jobspec.namespace.as_deref());
        let first = self
            .namespaces
            .entry(id.clone())
            .or_insert_with(|| namespace.unwrap_or("default").into());
        namespace
            .filter(|namespace| namespace != first)
            .map_or_else(|| id.clone(), |other| format!("{other}/{id}"))
    }
}
