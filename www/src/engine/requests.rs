//! The questions that the page asks its own engine. Each method sends one `Request`, whose documentation says what it
//! does, and picks out the `Reply` that belongs to it.

use super::Engine;
use crate::state::Refusal;
use placeground::api::{Content, Opened, Reply, Request, Shared};
use placeground::catalog::{PolicyInfo, PolicySpec, PresetInfo, Setting};
use placeground::import::{File, Imported};
use placeground::model::NodeId;
use placeground::plugins::formula::Mistake;
use placeground::problem::Problem;
use placeground::record::{Explanation, Moment, Timeline};
use placeground::run::Judgement;
use placeground::scenario::Scenario;
use placeground::systems::kubernetes::manifest;
use placeground::systems::nomad::jobspec;
use std::collections::BTreeMap;
use std::rc::Rc;

/// Gives the content of a reply of the expected kind, and an error for any other reply.
macro_rules! expect_reply {
    ($reply:expr, $kind:path) => {
        match $reply? {
            $kind(answer) => Ok(answer),
            _ => Err(Problem::new("the engine's answer does not fit the question; reload the page").into()),
        }
    };
}

pub(super) use expect_reply;

impl Engine {
    pub async fn presets(&self) -> Result<Vec<PresetInfo>, Problem> {
        expect_reply!(self.ask(Request::Presets).await, Reply::Presets)
    }

    pub async fn describe(&self, policy: &PolicySpec) -> Result<Box<PolicyInfo>, Problem> {
        let request = Request::Describe { policy: policy.clone() };
        expect_reply!(self.ask(request).await, Reply::Policy)
    }

    pub async fn check_formula(&self, text: &str) -> Result<Option<Mistake>, Problem> {
        let request = Request::CheckFormula { text: text.into() };
        expect_reply!(self.ask(request).await, Reply::Formula)
    }

    /// Runs a scenario. This is the only request that can be stopped.
    pub async fn load(&self, scenario: &Rc<Scenario>, text: &str) -> Result<Box<Timeline>, Refusal> {
        let request = Request::Load { scenario: Scenario::clone(scenario), text: Some(text.into()) };
        expect_reply!(self.ask_about(Some(scenario), request).await, Reply::Timeline)
    }

    pub async fn explain(
        &self,
        scenario: &Rc<Scenario>,
        at: Moment,
        focus: Option<NodeId>,
    ) -> Result<Box<Explanation>, Problem> {
        let request = Request::Explain { at, focus };
        expect_reply!(self.ask_about(Some(scenario), request).await, Reply::Explanation)
    }

    pub async fn validate(&self, scenario: &Scenario, step: Option<usize>) -> Result<Vec<Problem>, Problem> {
        let request = Request::Validate { scenario: scenario.clone(), step };
        expect_reply!(self.ask(request).await, Reply::Validated)
    }

    pub async fn parse(&self, text: &str) -> Result<Box<Opened>, Problem> {
        let request = Request::Parse { text: text.into() };
        expect_reply!(self.ask(request).await, Reply::Opened)
    }

    /// Reads a file or saved work. If that is in an older format, the text comes back rewritten.
    pub async fn open_text(&self, text: &str) -> Result<Box<Opened>, Problem> {
        let request = Request::OpenText { text: text.into() };
        expect_reply!(self.ask(request).await, Reply::Opened)
    }

    /// Writes a scenario as text, and keeps the comments and the layout of its `previous` text.
    pub async fn print(&self, scenario: &Scenario, previous: &str) -> Result<String, Problem> {
        let request = Request::Print { scenario: scenario.clone(), previous: Some(previous.into()) };
        expect_reply!(self.ask(request).await, Reply::Text)
    }

    pub async fn share(&self, scenario: &Scenario, at: Option<Moment>) -> Result<Shared, Problem> {
        let request = Request::Share { scenario: scenario.clone(), at };
        expect_reply!(self.ask(request).await, Reply::Shared)
    }

    pub async fn open_link(&self, link: &str) -> Result<Box<Opened>, Problem> {
        let request = Request::Open { link: link.into() };
        expect_reply!(self.ask(request).await, Reply::Opened)
    }

    pub async fn recognize(&self, files: Vec<File>) -> Result<Content, Problem> {
        expect_reply!(self.ask(Request::Recognize { files }).await, Reply::Recognized)
    }

    pub async fn inspect(
        &self,
        text: &str,
        vars: &BTreeMap<String, Setting>,
    ) -> Result<Box<jobspec::Inspection>, Problem> {
        let request = Request::Inspect { text: text.into(), vars: vars.clone() };
        expect_reply!(self.ask(request).await, Reply::Inspected)
    }

    pub async fn inspect_manifests(&self, text: &str) -> Result<Box<manifest::Inspection>, Problem> {
        let request = Request::InspectManifests { text: text.into() };
        expect_reply!(self.ask(request).await, Reply::InspectedManifests)
    }

    /// Returns the policy options that a scheduler's configuration stands for, and the warnings about it.
    pub async fn inspect_configuration(&self, text: &str) -> Result<(BTreeMap<String, Setting>, Vec<String>), Problem> {
        let request = Request::InspectConfiguration { text: text.into() };
        expect_reply!(self.ask(request).await, Reply::InspectedConfiguration)
    }

    pub async fn import(&self, files: Vec<File>, keep: Vec<String>) -> Result<Box<Imported>, Problem> {
        expect_reply!(self.ask(Request::Import { files, keep }).await, Reply::Imported)
    }

    pub async fn possible_nodes(&self, scenario: &Scenario, at: Moment) -> Result<Vec<NodeId>, Problem> {
        let request = Request::Possible { scenario: scenario.clone(), at };
        expect_reply!(self.ask(request).await, Reply::Nodes)
    }

    /// Returns whether a scenario meets the goal of one of its steps.
    pub async fn check_goal(&self, scenario: &Scenario, step: usize) -> Result<Judgement, Problem> {
        let request = Request::Judge { scenario: scenario.clone(), step };
        expect_reply!(self.ask(request).await, Reply::Judged)
    }
}
