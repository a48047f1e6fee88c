//! Rebuilds a live cluster as a scenario, from the output of Nomad's API or command line, or of kubectl.

mod allocation;
mod facts;
mod gaps;
mod jobs;
mod kubernetes;
mod nodes;
mod records;
mod settings;

use crate::limits;
use crate::problem::Problem;
use crate::scenario::{self, Scenario};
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

/// The files may come in any order, and may overlap.
pub fn import(files: &[File]) -> Result<Imported, Problem> {
    if files.iter().map(|file| file.text.len()).sum::<usize>() > limits::EXPORT_BYTES {
        return Err(Problem::new(format!("the export is past the limit of {} MiB", limits::EXPORT_BYTES >> 20)));
    }
    let mut gaps = Gaps::default();
    let rebuild =
        if files.iter().any(|file| kubernetes::is_export(&file.text)) { kubernetes::scenario } else { from_nomad };
    let scenario = Scenario { title: "Imported cluster".into(), ..rebuild(files, &mut gaps)? };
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

fn from_nomad(files: &[File], gaps: &mut Gaps) -> Result<Scenario, Problem> {
    let records = Records::read(files, gaps)?;
    let found = nodes::find(&records, gaps)?;
    let (steps, named) = jobs::steps(&records, &found, gaps)?;
    let policy = settings::policy(&records, &found, gaps);
    Ok(Scenario { policy, nodes: nodes::specs(&found, &named, gaps), steps, ..Scenario::default() })
}
