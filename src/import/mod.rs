//! Rebuilds a live cluster as a scenario, from the output of Nomad's API or command line, or of kubectl.

mod allocation;
pub mod export;
mod facts;
mod gaps;
mod jobs;
mod kubernetes;
mod nodes;
mod records;
mod settings;

use crate::limits;
use crate::problem::Problem;
use crate::scenario::{self, Action, Scenario, Step, Submit};
use crate::sim::Script;
use gaps::Gaps;
use records::Records;
use serde::{Deserialize, Serialize};

/// One file of an export. It may hold several JSON documents, one after another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct File {
    /// Only for messages: a file is known by its content.
    pub name: String,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Imported {
    /// Its jobspecs and manifests hold only what bears on placement.
    pub scenario: Scenario,
    /// The scenario as YAML, with `unknown` in comments at its head.
    pub text: String,
    /// What the export leaves unknown or the scenario leaves out, a sentence or two each.
    pub unknown: Vec<String>,
}

impl Imported {
    /// The keys of the meta that was left out, less those that every Nomad client has.
    pub fn meta_left_out(&self) -> impl Iterator<Item = &String> {
        self.scenario.left_out.meta.iter().filter(|key| !facts::is_built_in(key))
    }
}

/// The files may come in any order, and may overlap.
pub fn import(files: &[File]) -> Result<Imported, Problem> {
    import_keeping(files, &[])
}

/// The same, and keeps the meta and attributes of Nomad's nodes that `keep` names, beside the usual ones.
pub fn import_keeping(files: &[File], keep: &[String]) -> Result<Imported, Problem> {
    if files.iter().map(|file| file.text.len()).sum::<usize>() > limits::EXPORT_BYTES {
        return Err(Problem::new(format!("the export is past the limit of {} MiB", limits::EXPORT_BYTES >> 20)));
    }
    let mut gaps = Gaps::default();
    let rebuilt = match files.iter().any(|file| kubernetes::is_export(&file.text)) {
        true => kubernetes::scenario(files, &mut gaps)?,
        false => from_nomad(files, keep, &mut gaps)?,
    };
    let mut scenario = Scenario { title: "Imported cluster".into(), ..rebuilt };
    if scenario.steps.is_empty() {
        scenario.steps.push(Step::as_imported());
    }
    Script::compile(&scenario).map_err(|problem| Problem::new(problem.message))?;
    let unknown = gaps.sentences();
    let text = gaps::comments(&unknown) + &scenario::print(&scenario);
    if text.len() > limits::SCENARIO_BYTES {
        return Err(Problem::new(format!(
            "the scenario would be past the limit of {} MiB",
            limits::SCENARIO_BYTES >> 20
        )));
    }
    Ok(Imported { scenario, text, unknown })
}

fn from_nomad(files: &[File], keep: &[String], gaps: &mut Gaps) -> Result<Scenario, Problem> {
    let records = Records::read(files, gaps)?;
    let found = nodes::find(&records, gaps)?;
    let (submits, named) = jobs::submits(&records, &found, gaps);
    let policy = settings::policy(&records, &found, gaps);
    let mut allowed = facts::AllowList::new(named, keep);
    let nodes = nodes::specs(&found, &mut allowed, gaps);
    // An export with no allocations does not say where anything runs, so its jobs have to be placed.
    let (start, unplaced): (Vec<_>, Vec<_>) = submits.into_iter().partition(|submit| submit.running.is_some());
    let steps = unplaced.into_iter().map(step).collect();
    Ok(Scenario { policy, nodes, left_out: allowed.finish()?, start, steps, ..Scenario::default() })
}

fn step(submit: Submit) -> Step {
    Action::Submit(submit.into()).into()
}
