//! The engine as the page sees it: requests go to a worker one at a time, and a worker that dies is replaced.

mod line;
mod packed;
mod worker;

pub use worker::serve;

use futures_channel::mpsc::UnboundedSender;
use futures_util::lock::Mutex;
use gloo_timers::callback::Timeout;
use line::{Cut, Line, Signal};
use placeground::api::{Content, Opened, Reply, Request, Shared};
use placeground::catalog::{PolicyInfo, PolicySpec, PresetInfo, Setting};
use placeground::import::{File, Imported};
use placeground::model::NodeId;
use placeground::plugins::formula::Mistake;
use placeground::problem::Problem;
use placeground::record::{Explanation, Moment, Timeline};
use placeground::run::Headway;
use placeground::scenario::Scenario;
use placeground::systems::kubernetes::manifest;
use placeground::systems::nomad::jobspec::Inspection;
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

/// A request that kills this many workers is given up.
const ATTEMPTS: usize = 2;
/// How long an outdated run may hold up the next.
const PATIENCE_MS: u32 = 700;

pub const STOPPED: &str = "the run was stopped before it finished";

/// What a worker tells the page.
#[derive(Serialize, Deserialize)]
pub enum Report {
    Ready,
    Began(u32),
    /// How far a long run has got.
    Headway(Headway),
    Answered(u32, Reply),
}

/// Clones share one worker. `Engine::default()` has a worker of its own, started on first use.
#[derive(Clone, Default)]
pub struct Engine {
    session: Rc<Mutex<Option<Session>>>,
    /// Set while a run is being worked out.
    running: Rc<RefCell<Option<Rc<UnboundedSender<Signal>>>>>,
    /// Told how far a long run has got.
    watch: Option<Rc<dyn Fn(Headway)>>,
}

struct Session {
    line: Line,
    loaded: Option<Rc<Scenario>>,
}

/// Picks one kind of reply.
macro_rules! expect {
    ($reply:expr, $kind:path) => {
        match $reply? {
            $kind(answer) => Ok(answer),
            _ => Err(Problem::new("the engine's answer does not fit the question; reload the page")),
        }
    };
}

// After the macro, which it uses too.
pub mod pool;

impl Engine {
    pub fn watched(watch: impl Fn(Headway) + 'static) -> Self {
        Self { watch: Some(Rc::new(watch)), ..Self::default() }
    }

    pub async fn presets(&self) -> Result<Vec<PresetInfo>, Problem> {
        expect!(self.ask(Request::Presets, None).await, Reply::Presets)
    }

    pub async fn describe(&self, policy: &PolicySpec) -> Result<Box<PolicyInfo>, Problem> {
        expect!(self.ask(Request::Describe { policy: policy.clone() }, None).await, Reply::Policy)
    }

    pub async fn check_formula(&self, text: &str) -> Result<Option<Mistake>, Problem> {
        expect!(self.ask(Request::CheckFormula { text: text.into() }, None).await, Reply::Formula)
    }

    pub async fn load(&self, scenario: &Rc<Scenario>, text: &str) -> Result<Box<Timeline>, Problem> {
        let request = Request::Load { scenario: Scenario::clone(scenario), text: Some(text.into()) };
        expect!(self.ask(request, Some(scenario)).await, Reply::Timeline)
    }

    pub async fn explain(
        &self,
        scenario: &Rc<Scenario>,
        at: Moment,
        focus: Option<NodeId>,
    ) -> Result<Box<Explanation>, Problem> {
        expect!(self.ask(Request::Explain { at, focus }, Some(scenario)).await, Reply::Explanation)
    }

    pub async fn validate(&self, scenario: &Scenario, step: Option<usize>) -> Result<Vec<Problem>, Problem> {
        expect!(self.ask(Request::Validate { scenario: scenario.clone(), step }, None).await, Reply::Validated)
    }

    pub async fn parse(&self, text: &str) -> Result<Box<Opened>, Problem> {
        expect!(self.ask(Request::Parse { text: text.into() }, None).await, Reply::Opened)
    }

    /// Reads a file or saved work. If it has an older shape, the text comes back rewritten.
    pub async fn open_text(&self, text: &str) -> Result<Box<Opened>, Problem> {
        expect!(self.ask(Request::OpenText { text: text.into() }, None).await, Reply::Opened)
    }

    pub async fn print(&self, scenario: &Scenario, previous: &str) -> Result<String, Problem> {
        let request = Request::Print { scenario: scenario.clone(), previous: Some(previous.into()) };
        expect!(self.ask(request, None).await, Reply::Text)
    }

    pub async fn share(&self, scenario: &Scenario, at: Option<Moment>) -> Result<Shared, Problem> {
        expect!(self.ask(Request::Share { scenario: scenario.clone(), at }, None).await, Reply::Shared)
    }

    pub async fn open(&self, link: &str) -> Result<Box<Opened>, Problem> {
        expect!(self.ask(Request::Open { link: link.into() }, None).await, Reply::Opened)
    }

    pub async fn recognize(&self, files: Vec<File>) -> Result<Content, Problem> {
        expect!(self.ask(Request::Recognize { files }, None).await, Reply::Recognized)
    }

    pub async fn inspect(&self, text: &str, vars: &BTreeMap<String, Setting>) -> Result<Box<Inspection>, Problem> {
        expect!(
            self.ask(Request::Inspect { text: text.into(), vars: vars.clone() }, None)
                .await,
            Reply::Inspected
        )
    }

    pub async fn inspect_manifests(&self, text: &str) -> Result<Box<manifest::Inspection>, Problem> {
        expect!(self.ask(Request::InspectManifests { text: text.into() }, None).await, Reply::InspectedManifests)
    }

    pub async fn inspect_configuration(&self, text: &str) -> Result<(BTreeMap<String, Setting>, Vec<String>), Problem> {
        expect!(
            self.ask(Request::InspectConfiguration { text: text.into() }, None).await,
            Reply::InspectedConfiguration
        )
    }

    pub async fn import(&self, files: Vec<File>, keep: Vec<String>) -> Result<Box<Imported>, Problem> {
        expect!(self.ask(Request::Import { files, keep }, None).await, Reply::Imported)
    }

    pub async fn possible_nodes(&self, scenario: &Scenario, at: Moment) -> Result<Vec<NodeId>, Problem> {
        expect!(self.ask(Request::Possible { scenario: scenario.clone(), at }, None).await, Reply::Nodes)
    }

    pub async fn judge(&self, scenario: &Scenario, step: usize) -> Result<placeground::run::Judgement, Problem> {
        expect!(self.ask(Request::Judge { scenario: scenario.clone(), step }, None).await, Reply::Judged)
    }

    /// Says that the run under way, if any, is outdated. Unless it finishes soon, its worker is ended.
    pub fn hurry(&self) {
        self.stop_after(PATIENCE_MS);
    }

    /// Ends the run under way, if any, unless it finishes within so many milliseconds.
    pub fn stop_after(&self, millis: u32) {
        let Some(run) = self.running.borrow().as_ref().map(Rc::downgrade) else {
            return;
        };
        let abandon = move || {
            drop(
                run.upgrade()
                    .map(|interrupter| interrupter.unbounded_send(Err(Cut::Abandoned))),
            )
        };
        Timeout::new(millis, abandon).forget();
    }

    /// Asks, and asks a new worker again if this one dies. A request `about` a scenario finds it loaded.
    async fn ask(&self, request: Request, about: Option<&Rc<Scenario>>) -> Result<Reply, Problem> {
        let mut session = self.session.lock().await;
        for _ in 0..ATTEMPTS {
            let outcome = self.attempt(&mut session, &request, about).await;
            self.running.take();
            match outcome {
                Ok(Reply::Refused(problem)) => return Err(problem),
                Ok(reply) => return Ok(reply),
                Err(cut) => {
                    *session = None;
                    if cut == Cut::Abandoned {
                        return Err(Problem::new(STOPPED));
                    }
                }
            }
        }
        Err(Problem::new(
            "the engine stopped twice without an answer: it could not load, or this is too much for it",
        ))
    }

    async fn attempt(
        &self,
        session: &mut Option<Session>,
        request: &Request,
        about: Option<&Rc<Scenario>>,
    ) -> Result<Reply, Cut> {
        let session = match session {
            Some(session) => session,
            None => session.insert(Session { line: Line::start().await?, loaded: None }),
        };
        if let Some(scenario) = about {
            let held = session
                .loaded
                .replace(scenario.clone())
                .is_some_and(|held| Rc::ptr_eq(&held, scenario));
            if matches!(request, Request::Load { .. }) {
                self.running.replace(Some(session.line.interrupter().into()));
            } else if !held {
                let load = Request::Load { scenario: Scenario::clone(scenario), text: None };
                send(&mut session.line, &load, &|_| {}).await?;
            }
        }
        send(&mut session.line, request, self.watch.as_deref().unwrap_or(&|_| {})).await
    }
}

async fn send(line: &mut Line, request: &Request, watch: &dyn Fn(Headway)) -> Result<Reply, Cut> {
    match serde_wasm_bindgen::to_value(request) {
        Ok(request) => line.exchange(&request, watch).await,
        Err(error) => Ok(Reply::Refused(Problem::new(error.to_string()))),
    }
}
