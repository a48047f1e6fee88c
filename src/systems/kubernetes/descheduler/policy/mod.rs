//! Reads a DeschedulerPolicy, and refuses what the real program refuses. Each plugin reads its own `args`.

mod fields;
mod find;
mod metrics;
mod node_selector;
mod profile;

pub(super) use fields::Fields;
pub use find::{HELM_VALUES_KEY, is_policy_file};
pub(super) use metrics::{METRICS_SERVER, PROMETHEUS};
pub(super) use node_selector::read_node_selector;
pub(super) use profile::Profile;

use crate::format::{DeschedulerPolicy, DeschedulerSummary};
use crate::problem::Problem;
use crate::systems::kubernetes::model::Requirements;
use crate::yaml::{self, Tree};
use find::Found;
use std::rc::Rc;

const KIND: &str = "DeschedulerPolicy";
const API_VERSION: &str = "descheduler/v1alpha2";
const OLD_API_VERSION: &str = "descheduler/v1alpha1";
const CHART_DEFAULTS: &str = include_str!("chart_defaults.yaml");

/// The most warnings that one policy gives.
const MOST_WARNINGS: usize = 20;

pub(super) struct Policy {
    /// The nodes that a pass looks at.
    pub node_selector: Requirements,
    pub limits: Limits,
    pub profiles: Vec<Profile>,
}

/// The most pods that one pass evicts. `None` is no limit.
pub(super) struct Limits {
    pub total: Option<u64>,
    pub per_node: Option<u64>,
    pub per_namespace: Option<u64>,
}

/// Returns the value of the PriorityClass with this name.
type ClassLookup<'a> = dyn Fn(&str) -> Option<i32> + 'a;

/// What the arguments of a plugin may refer to.
pub(super) struct Surroundings<'a> {
    pub priority_of_class: &'a ClassLookup<'a>,
    /// The sources of live metrics that the policy sets up.
    pub metrics_sources: Vec<&'a str>,
}

/// Reads the policy in a text. Each problem has its path and its place there.
pub fn read(text: &str, priority_of_class: &ClassLookup) -> Result<DeschedulerPolicy, Problem> {
    let found = find::find(text)?;
    let locate = |problem| match &found.embedding {
        Some(embedding) => embedding.locate(problem),
        None => problem,
    };
    let mut policy = read_found(&found, priority_of_class).map_err(locate)?;
    let warnings = &mut policy.summary.warnings;
    *warnings = warnings.drain(..).take(MOST_WARNINGS).map(locate).collect();
    Ok(policy)
}

fn read_found(found: &Found, priority_of_class: &ClassLookup) -> Result<DeschedulerPolicy, Problem> {
    let mut fields = Fields::new(&found.tree, found.path.clone())?;
    check_version(&mut fields, found)?;
    fields.ignore(&["kind", "metadata", "gracePeriodSeconds", "evictionFailureEventNotification", "tracing"]);
    let node_selector = read_node_selector(&mut fields)?;
    let limits = Limits {
        total: fields.count(Limits::TOTAL)?,
        per_node: fields.count(Limits::PER_NODE)?,
        per_namespace: fields.count(Limits::PER_NAMESPACE)?,
    };
    let surroundings = Surroundings { priority_of_class, metrics_sources: metrics::read_sources(&mut fields)? };
    let mut profiles = read_profiles(&mut fields, &surroundings)?;
    // Helm lays the user's values over the chart's own.
    if found.is_helm_values && !fields.has("profiles") {
        let defaults = Tree::parse(CHART_DEFAULTS)?;
        let mut default_fields = Fields::new(&defaults, Vec::new())?;
        profiles = read_profiles(&mut default_fields, &surroundings)?;
        fields.adopt("profiles", default_fields)?;
    }

    let (kept, warnings) = fields.finish()?;
    let body: String = kept.iter().map(|(key, value)| yaml::entry(key, value, 0)).collect();
    Ok(DeschedulerPolicy {
        redacted: format!("apiVersion: {API_VERSION}\nkind: {KIND}\n{body}"),
        summary: DeschedulerSummary { profiles: profiles.iter().map(Profile::summary).collect(), warnings },
        descheduler: Rc::new(Policy { node_selector, limits, profiles }),
    })
}

impl Limits {
    pub const TOTAL: &str = "maxNoOfPodsToEvictTotal";
    pub const PER_NODE: &str = "maxNoOfPodsToEvictPerNode";
    pub const PER_NAMESPACE: &str = "maxNoOfPodsToEvictPerNamespace";
}

fn check_version(fields: &mut Fields, found: &Found) -> Result<(), Problem> {
    let written = fields.peek("apiVersion").or(found.helm_version.as_ref());
    // Only the old format has `strategies`.
    let implied = if fields.has("strategies") { OLD_API_VERSION } else { API_VERSION };
    let message = match written.and_then(Tree::text).unwrap_or(implied) {
        API_VERSION => return Ok(()),
        OLD_API_VERSION => format!(
            "the descheduler no longer reads {OLD_API_VERSION}; in {API_VERSION}, each of the `strategies` is a \
             plugin under `profiles`"
        ),
        _ => format!("the `apiVersion` of a {KIND} is {API_VERSION}"),
    };
    fields.refuse(if fields.has("apiVersion") { "apiVersion" } else { "strategies" }, message)
}

fn read_profiles(fields: &mut Fields, surroundings: &Surroundings) -> Result<Vec<Profile>, Problem> {
    let mut profiles = Vec::new();
    fields.each("profiles", &mut |profile| {
        profiles.push(Profile::read(profile, surroundings)?);
        Ok(())
    })?;
    Ok(profiles)
}
