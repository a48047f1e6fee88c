//! Rebuilds a live cluster as a scenario, from the output of Nomad's API or command line, or of kubectl.

pub mod export;
pub(crate) mod gaps;

use crate::limits;
use crate::problem::Problem;
use crate::scenario::{self, Scenario, Step};
use crate::sim::Script;
use crate::systems::{kubernetes::import as kubernetes, nomad::import as nomad};
use gaps::Gaps;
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
        self.scenario
            .left_out
            .meta
            .iter()
            .filter(|key| !nomad::facts::is_built_in(key))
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
        false => nomad::scenario(files, keep, &mut gaps)?,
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
