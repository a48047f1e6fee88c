//! What a run knows of the steps that hold a scheduler's own text.

use super::Run;
use crate::words::{object, verb};
use placeground::record::{Effect, NodeView, list};
use placeground::scenario::{Action, Submit};

impl Run {
    /// The job's latest text before the step at `index`, to be submitted again.
    pub fn source_of(&self, job: &str, index: usize) -> Option<Action> {
        let submit = self.submitted_text(job, index).or_else(|| self.starting_text(job))?;
        let again = Submit { running: None, deployment_failed: false, healthy: None, ..submit.clone() };
        Some(Action::Submit(again.into()))
    }

    fn submitted_text(&self, job: &str, index: usize) -> Option<&Submit> {
        let (&step, _) = self.timeline.sources.range(..index).rfind(|(_, jobs)| jobs.iter().any(|it| it == job))?;
        let Action::Submit(submit) = &self.scenario.steps.get(step)?.action else { return None };
        Some(submit)
    }

    fn starting_text(&self, job: &str) -> Option<&Submit> {
        let entry = self.timeline.starting_jobs.iter().position(|jobs| jobs.iter().any(|it| it == job))?;
        self.scenario.start.get(entry).filter(|entry| entry.holds_source())
    }

    /// What a step acts on. For a text that is its jobs, which only the run can name.
    pub fn object(&self, index: usize, action: &Action) -> String {
        let as_run = || self.scenario.steps.get(index).is_some_and(|step| step.action == *action);
        self.timeline.sources.get(&index).filter(|it| !it.is_empty() && as_run()).map_or_else(|| object(action), list)
    }

    pub fn step_title(&self, index: usize) -> String {
        let action = &self.scenario.steps[index].action;
        format!("{} {}", verb(action), self.object(index, action))
    }

    pub fn exists_before(&self, step: usize, job: &str) -> bool {
        self.effects_before(step).any(|effect| matches!(effect, Effect::Job(it) if it.name == job))
    }

    /// The nodes as they stand when a step begins.
    pub fn nodes_before(&self, step: usize) -> Vec<&NodeView> {
        let mut nodes: Vec<&NodeView> = self.timeline.nodes.iter().collect();
        for effect in self.effects_before(step) {
            match effect {
                Effect::Node(view) if view.id.index() < nodes.len() => nodes[view.id.index()] = view,
                Effect::Node(view) => nodes.push(view),
                _ => {}
            }
        }
        nodes
    }

    fn effects_before(&self, step: usize) -> impl Iterator<Item = &Effect> {
        let events = &self.timeline.events[..self.span(step).start];
        self.timeline.start.iter().chain(events.iter().flat_map(|event| &event.effects))
    }
}
