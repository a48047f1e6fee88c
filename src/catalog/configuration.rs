//! A pasted KubeSchedulerConfiguration, as options and as the plugins' arguments.

use super::{Setting, options::Options};
use crate::problem::Problem;
use crate::systems::kubernetes::manifest::{Configuration, Profile, Scoring};
use std::{collections::BTreeMap, rc::Rc};

fn read(options: &Options) -> Result<Option<Configuration>, Problem> {
    options
        .get("configuration")
        .map(|text| Configuration::parse(&text.as_document()))
        .transpose()
}

/// The preset with what the configuration among the user's `own` options sets, and the configuration's warnings.
pub(super) fn lay_over(preset: Options, own: &Options) -> Result<(Options, Vec<String>), Problem> {
    let Some(read) = read(own).map_err(|problem| problem.within("configuration"))? else {
        return Ok((preset, Vec::new()));
    };
    let (settings, warnings) = as_options(read);
    Ok((preset.with(&settings)?, warnings))
}

/// What a form shows of a configuration: the options that it sets, and its warnings.
pub fn inspect_configuration(text: &str) -> Result<(BTreeMap<String, Setting>, Vec<String>), Problem> {
    Configuration::parse(text).map(as_options)
}

fn as_options(read: Configuration) -> (BTreeMap<String, Setting>, Vec<String>) {
    let filters = read
        .filters
        .iter()
        .map(|(name, on)| (format!("filters.{name}"), Setting::Flag(*on)));
    let weights = read
        .weights
        .iter()
        .map(|(name, weight)| (format!("scorers.{name}"), Setting::Number((*weight).into())));
    let mut settings: BTreeMap<String, Setting> = filters.chain(weights).collect();
    settings.insert("strategy".into(), Setting::Text(format!("{:?}", read.profile.scoring)));
    settings.insert("percentage_of_nodes_to_score".into(), Setting::Number(read.profile.percentage.into()));
    if read.preempts == Some(false) {
        settings.insert("preempt".into(), Setting::Text("none".into()));
    }
    (settings, read.warnings)
}

/// A policy is built only once its configuration has been read without fault.
pub(super) fn profile(options: &Options) -> Rc<Profile> {
    let scoring = match options.text("strategy").as_str() {
        "MostAllocated" => Scoring::MostAllocated,
        "RequestedToCapacityRatio" => Scoring::RequestedToCapacityRatio,
        _ => Scoring::LeastAllocated,
    };
    let mut profile = read(options).ok().flatten().unwrap_or_default().profile;
    (profile.scoring, profile.percentage) =
        (scoring, options.number("percentage_of_nodes_to_score").unwrap_or(0.0) as u32);
    profile.into()
}
