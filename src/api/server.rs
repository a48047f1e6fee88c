//! Answers the page. The worker only moves messages to and from this.

use super::{Opened, Reply, Request, Shared};
use crate::analysis::{self, Replay, RunProgress};
use crate::catalog;
use crate::engine::pipeline::Detail;
use crate::import;
use crate::plugins::formula::Formula;
use crate::problem::Problem;
use crate::record::Timeline;
use crate::scenario::{self, Scenario};
use crate::sim::Script;
use crate::systems::kubernetes::manifest;
use crate::systems::nomad::jobspec;

#[derive(Default)]
pub struct Server {
    replay: Option<Replay>,
}

impl Server {
    pub fn answer(&mut self, request: Request) -> Reply {
        self.answer_watched(request, &mut |_| {})
    }

    /// The same, and tells `watch` how far the run of a [`Request::Load`] has got.
    pub fn answer_watched(&mut self, request: Request, watch: &mut dyn FnMut(RunProgress)) -> Reply {
        self.try_answer(request, watch).unwrap_or_else(Reply::Refused)
    }

    fn try_answer(&mut self, request: Request, watch: &mut dyn FnMut(RunProgress)) -> Result<Reply, Problem> {
        let compile = |scenario: &Scenario| Script::compile(scenario).map(std::rc::Rc::new);
        Ok(match request {
            Request::Presets => Reply::Presets(catalog::presets()?),
            Request::Describe { policy } => Reply::Policy(catalog::describe(&policy)?.into()),
            Request::CheckFormula { text } => Reply::Formula(Formula::parse(&text).err()),
            Request::Load { scenario, text } => Reply::Timeline(self.load(&scenario, text.as_deref(), watch).into()),
            Request::Explain { at, focus } => {
                let replay = self.replay.as_mut().ok_or_else(|| Problem::new("no scenario is loaded"))?;
                Reply::Explanation(replay.explain(at, Detail::Full(focus))?.into())
            }
            Request::Validate { scenario, step } => Reply::Validated(super::validate::validate(&scenario, step)),
            Request::Parse { text } => {
                Reply::Opened(Opened { scenario: scenario::parse(&text)?, text, at: None }.into())
            }
            Request::OpenText { mut text } => {
                let mut scenario = scenario::parse(&text)?;
                if scenario::upgrade(&mut scenario, &mut None) {
                    text = scenario::reprint(&scenario, &text);
                }
                Reply::Opened(Opened { scenario, text, at: None }.into())
            }
            Request::Print { scenario, previous: Some(previous) } => {
                Reply::Text(scenario::reprint(&scenario, &previous))
            }
            Request::Print { scenario, previous: None } => Reply::Text(scenario::print(&scenario)),
            Request::Share { scenario, at } => {
                let scenario = scenario::redact(&scenario)?;
                Reply::Shared(Shared { fragment: scenario::share(&scenario, at)?, text: scenario::print(&scenario) })
            }
            Request::Inspect { text, vars } => Reply::Inspected(jobspec::inspect(&text, &vars).into()),
            Request::InspectManifests { text } => Reply::InspectedManifests(manifest::inspect(&text).into()),
            Request::InspectConfiguration { text } => {
                Reply::InspectedConfiguration(catalog::inspect_configuration(&text)?)
            }
            Request::Import { files, keep } => Reply::Imported(import::import_keeping(&files, &keep)?.into()),
            Request::Sweep { scenario, seeds, grouping } => {
                Reply::Odds(analysis::sweep(&compile(&scenario)?, seeds, &grouping)?)
            }
            Request::Exact { scenario, grouping } => Reply::Odds(analysis::exact(&compile(&scenario)?, &grouping)?),
            Request::Score { scenario, seeds, over } => {
                Reply::Scorecard(analysis::score(&compile(&scenario)?, seeds, over.as_deref())?)
            }
            Request::Compare { variants } => Reply::Comparison(analysis::compare(&variants)?.into()),
            Request::Chart { scenario, over } => {
                Reply::Chart(analysis::chart(&Replay::record(&scenario)?.1, over.as_deref()).into())
            }
            Request::Shrink { scenario, step } => Reply::Shrunk(analysis::shrink(&scenario, step)?.map(Box::new)),
            Request::Possible { scenario, at } => Reply::Nodes(analysis::possible_nodes(&scenario, at)?),
            Request::Judge { scenario, step } => Reply::Judged(analysis::check_goal(&scenario, step)?),
            Request::Moves { scenario } => Reply::Moves(analysis::moves(&scenario)?),
            Request::Recognize { files } => Reply::Recognized(super::recognize(&files)?),
            Request::Open { link } => {
                let (mut scenario, mut at) = scenario::open_link(&link)?;
                scenario::upgrade(&mut scenario, &mut at);
                Reply::Opened(Opened { text: scenario::print(&scenario), scenario, at }.into())
            }
        })
    }

    fn load(&mut self, scenario: &Scenario, text: Option<&str>, watch: &mut dyn FnMut(RunProgress)) -> Timeline {
        self.replay = None;
        let mut timeline = match Replay::record_watched(scenario, watch) {
            Ok((replay, timeline)) => {
                self.replay = Some(replay);
                timeline
            }
            Err(problem) => Timeline { error: Some(problem), ..Timeline::default() },
        };
        if let Some(text) = text {
            scenario::locate(text, timeline.warnings.iter_mut().chain(&mut timeline.error));
        }
        timeline
    }
}
