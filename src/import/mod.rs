//! Rebuilds a live cluster as a scenario, from the output of Nomad's API or command line.

mod allocation;
mod facts;
mod gaps;
mod jobs;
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
    /// Its jobspecs hold only what bears on placement.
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
    let records = Records::read(files, &mut gaps)?;
    let found = nodes::find(&records, &mut gaps)?;
    let (steps, named) = jobs::steps(&records, &found, &mut gaps)?;
    let scenario = Scenario {
        title: "Imported cluster".into(),
        policy: settings::policy(&records, &found, &mut gaps),
        nodes: nodes::specs(&found, &named, &mut gaps),
        steps,
        ..Scenario::default()
    };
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
