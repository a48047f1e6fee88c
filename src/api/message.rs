//! What the page asks of the engine, and what it gets back.

use super::Content;
use crate::analysis::{Chart, Comparison, GoalResult, Grouping, Move, Odds, Scorecard, Shrunk};
use crate::catalog::{PolicyInfo, PolicySpec, PresetInfo, Setting};
use crate::import::{File, Imported};
use crate::model::NodeId;
use crate::plugins::formula::Mistake;
use crate::problem::Problem;
use crate::record::{Explanation, Moment, Timeline};
use crate::scenario::Scenario;
use crate::systems::kubernetes::manifest;
use crate::systems::nomad::jobspec::Inspection;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::Range;

/// Any request may be answered with [`Reply::Refused`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// Answered with [`Reply::Presets`].
    Presets,
    /// Answered with [`Reply::Policy`].
    Describe { policy: PolicySpec },
    /// Answered with [`Reply::Formula`].
    CheckFormula { text: String },
    /// Runs a scenario and keeps it for `Explain`. With its text, problems get their lines.
    /// Answered with [`Reply::Timeline`], even if the run ends in an error.
    Load { scenario: Scenario, text: Option<String> },
    /// Explains a placement of the loaded scenario. On a large cluster only the best candidates, the first
    /// rejections and `focus` come with words; the rest have empty text. Answered with [`Reply::Explanation`].
    Explain { at: Moment, focus: Option<NodeId> },
    /// Looks for what would keep an edited scenario from running, and for faults in the question and goal of the
    /// edited `step`. The loaded scenario stays loaded. Answered with [`Reply::Validated`].
    Validate { scenario: Scenario, step: Option<usize> },
    /// Reads a scenario's text. Answered with [`Reply::Opened`].
    Parse { text: String },
    /// Reads the text of a file or of saved work, and [upgrades](crate::scenario::upgrade) it. Answered with
    /// [`Reply::Opened`].
    OpenText { text: String },
    /// Writes a scenario as YAML, keeping the comments and spelling of the `previous` text wherever
    /// the two agree. Answered with [`Reply::Text`].
    Print { scenario: Scenario, previous: Option<String> },
    /// Answered with [`Reply::Shared`].
    Share { scenario: Scenario, at: Option<Moment> },
    /// Tells what some pasted or dropped texts are. Answered with [`Reply::Recognized`].
    Recognize { files: Vec<File> },
    /// Reads a share link, or just its `#` part, and upgrades it. Answered with [`Reply::Opened`].
    Open { link: String },
    /// Reads a jobspec, to show what it asks and which variables it has. Answered with [`Reply::Inspected`],
    /// even if the jobspec is at fault.
    Inspect { text: String, vars: BTreeMap<String, Setting> },
    /// Reads manifests, to show what they hold. Answered with [`Reply::InspectedManifests`], even if they are at fault.
    InspectManifests { text: String },
    /// Reads a KubeSchedulerConfiguration. Answered with [`Reply::InspectedConfiguration`].
    InspectConfiguration { text: String },
    /// Rebuilds a live cluster from the files of an export, with the meta and attributes that `keep` names beside
    /// the usual ones. Answered with [`Reply::Imported`].
    Import { files: Vec<File>, keep: Vec<String> },
    /// Tries some seeds. Answered with [`Reply::Odds`], which merge with those of other seeds.
    Sweep { scenario: Scenario, seeds: Range<u64>, grouping: Grouping },
    /// Answered with [`Reply::Odds`], or refused if there are too many paths.
    Exact { scenario: Scenario, grouping: Grouping },
    /// Answered with [`Reply::Scorecard`], which merges with those of other seeds.
    Score { scenario: Scenario, seeds: Range<u64>, over: Option<String> },
    /// Answered with [`Reply::Comparison`].
    Compare { variants: Vec<Scenario> },
    /// The measures through a run, as far as it gets. Answered with [`Reply::Chart`].
    Chart { scenario: Scenario, over: Option<String> },
    /// Shrinks the scenario for the `expect` at this step, from 0. Answered with [`Reply::Shrunk`].
    Shrink { scenario: Scenario, step: usize },
    /// The nodes that chance could have given a placement. Answered with [`Reply::Nodes`].
    Possible { scenario: Scenario, at: Moment },
    /// Judges the goal of this step, from 0. Answered with [`Reply::Judged`].
    Judge { scenario: Scenario, step: usize },
    /// Previews the scenario's last step, a `rebalance`. Answered with [`Reply::Moves`].
    Moves { scenario: Scenario },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    Presets(Vec<PresetInfo>),
    Policy(Box<PolicyInfo>),
    /// What is wrong with the formula, if anything.
    Formula(Option<Mistake>),
    // The page reads these two and a comparison only as packed bytes, which spares it a second reader of each.
    #[serde(skip_deserializing)]
    Timeline(Box<Timeline>),
    #[serde(skip_deserializing)]
    Explanation(Box<Explanation>),
    Validated(Vec<Problem>),
    Recognized(Content),
    Opened(Box<Opened>),
    Text(String),
    Shared(Shared),
    Inspected(Box<Inspection>),
    InspectedManifests(Box<manifest::Inspection>),
    /// The options that it sets, and its warnings.
    InspectedConfiguration((BTreeMap<String, Setting>, Vec<String>)),
    Imported(Box<Imported>),
    Odds(Odds),
    Scorecard(Scorecard),
    #[serde(skip_deserializing)]
    Comparison(Box<Comparison>),
    Chart(Box<Chart>),
    /// `None` if no seed that was tried breaks the expectation.
    Shrunk(Option<Box<Shrunk>>),
    Nodes(Vec<NodeId>),
    Judged(GoalResult),
    Moves(Vec<Move>),
    Refused(Problem),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opened {
    pub scenario: Scenario,
    pub text: String,
    /// The placement that a link selects.
    pub at: Option<Moment>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shared {
    /// What follows the site's address, `#` included.
    pub fragment: String,
    /// All that the link holds, as YAML. Its jobspecs are redacted, so this is the text to export too.
    pub text: String,
}
