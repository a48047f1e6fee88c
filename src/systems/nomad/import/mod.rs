//! Rebuilds a Nomad cluster from the output of its API or command line.

mod allocation;
pub mod facts;
mod jobs;
mod nodes;
mod records;
mod settings;

use crate::import::{File, gaps};
use crate::problem::Problem;
use crate::scenario::{Action, Scenario, Step, Submit};
use gaps::Gaps;
use records::Records;

pub fn scenario(files: &[File], keep: &[String], gaps: &mut Gaps) -> Result<Scenario, Problem> {
    let records = Records::read(files, gaps)?;
    let found = nodes::find(&records, gaps)?;
    let (submits, named) = jobs::submits(&records, &found, gaps);
    let policy = settings::policy(&records, &found, gaps);
    let mut allowed = facts::AllowList::new(named, keep);
    let nodes = nodes::specs(&found, &mut allowed, gaps);
    // An export with no allocations does not say where anything runs, so its jobs have to be placed.
    let (start, unplaced): (Vec<_>, Vec<_>) = submits.into_iter().partition(|submit| submit.running.is_some());
    let steps = unplaced.into_iter().map(step).collect();
    Ok(Scenario {
        policy,
        nodes,
        left_out: allowed.finish()?,
        start,
        steps,
        ..Scenario::default()
    })
}

fn step(submit: Submit) -> Step {
    Action::Submit(submit.into()).into()
}
