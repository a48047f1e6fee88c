//! What a run knows of its starting state, and of the steps that hold a scheduler's own text.

use super::{Run, State};
use crate::words::{object, verb};
use placeground::record::{Effect, NodeView, list};
use placeground::scenario::{Action, Step, Submit};

impl State {
    /// The index that a new step with this action gets. That is the playhead's, unless a job would then go in ahead
    /// of one that it may be a new version of, and the run would end on the old one. So it is where the scenario has
    /// just been opened, and where one scheduler's text would come before another.
    pub fn insertion_of(&self, action: &Action) -> usize {
        let (index, steps) = (self.insertion(), &self.doc().steps);
        let Action::Submit(new) = action else { return index };
        let must_follow = |step: &Step| match &step.action {
            Action::Submit(old) => index == 0 || old.holds_source() && new.holds_source(),
            _ => false,
        };
        match steps[index..].iter().any(must_follow) {
            true => self
                .run
                .broken_step()
                .map_or(steps.len(), |broken| broken.clamp(index, steps.len())),
            false => index,
        }
    }

    /// Whether the board shows the work that the scenario starts with, and no step has changed anything yet.
    pub fn shows_start(&self) -> bool {
        let scenario = &self.run.scenario;
        let is_idle = |step: usize| step == 0 && scenario.steps[0] == Step::as_imported();
        !scenario.start.is_empty() && self.step().is_none_or(is_idle)
    }
}

impl Run {
    /// The job's latest text before the step at `index`, to be submitted again.
    pub fn source_of(&self, job: &str, index: usize) -> Option<Action> {
        let submit = self.submitted_text(job, index).or_else(|| self.starting_text(job))?;
        let again = Submit {
            running: None,
            pending: 0,
            deployment_failed: false,
            healthy: None,
            ..submit.clone()
        };
        Some(Action::Submit(again.into()))
    }

    fn submitted_text(&self, job: &str, index: usize) -> Option<&Submit> {
        let (&step, _) = self
            .timeline
            .sources
            .range(..index)
            .rfind(|(_, jobs)| jobs.iter().any(|it| it == job))?;
        let Action::Submit(submit) = &self.scenario.steps.get(step)?.action else {
            return None;
        };
        Some(submit)
    }

    fn starting_text(&self, job: &str) -> Option<&Submit> {
        let entry = self
            .timeline
            .starting_jobs
            .iter()
            .position(|jobs| jobs.iter().any(|it| it == job))?;
        self.scenario.start.get(entry).filter(|entry| entry.holds_source())
    }

    /// What a step acts on. For a text that is its jobs, which only the run can name.
    pub fn object(&self, index: usize, action: &Action) -> String {
        let as_run = || self.scenario.steps.get(index).is_some_and(|step| step.action == *action);
        self.timeline
            .sources
            .get(&index)
            .filter(|it| !it.is_empty() && as_run())
            .map_or_else(|| object(action), list)
    }

    pub fn step_title(&self, index: usize) -> String {
        let action = &self.scenario.steps[index].action;
        format!("{} {}", verb(action), self.object(index, action))
    }

    pub fn exists_before(&self, step: usize, job: &str) -> bool {
        self.effects_before(step)
            .any(|effect| matches!(effect, Effect::Job(it) if it.name == job))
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
        self.timeline
            .start
            .iter()
            .chain(events.iter().flat_map(|event| &event.effects))
    }
}

#[cfg(test)]
mod tests {
    use crate::edit::nodes;
    use crate::state::fixtures::{parse, settle};
    use crate::state::{Action, Cue, Dialog, Opening, Snapshot, State};
    use std::rc::Rc;

    const NODES: &str = "nodes: [{name: n, count: 2, cpu: 1000, memory: 1000}]\n";
    const JOBSPEC: &str = r#"nomad: "job \"web\" {\ngroup \"web\" {\ntask \"a\" {\ndriver = \"docker\"\n}\n}\n}""#;

    fn opened(rest: &str, steps_done: usize) -> State {
        let snapshot = Snapshot { doc: parse(&format!("{NODES}{rest}")).into(), ..Snapshot::default() };
        let opening = Opening {
            snapshot,
            draft: None,
            unfinished: Rc::default(),
            run: None,
            cue: Cue::After(steps_done),
        };
        let mut state = State::default();
        settle(&mut state, Action::Opened(opening.into()));
        state
    }

    /// Where the form that a paste or a button opens would put the step.
    fn proposed(mut state: State, step: &str) -> usize {
        state.reduce(Action::Propose(parse(&format!("steps: [{step}]")).steps.remove(0).action));
        let Some(Dialog::NewStep(index, _)) = state.dialog else {
            panic!("no form is open")
        };
        index
    }

    #[test]
    fn a_changed_jobspec_goes_in_after_the_old_one() {
        let pasted = format!("submit: {{{JOBSPEC}}}");
        let steps = format!("steps: [wait: 1s, {pasted}, wait: 1s]");
        assert_eq!([0, 1, 2].map(|done| proposed(opened(&steps, done), &pasted)), [3, 3, 2]);
        assert_eq!([0, 1].map(|done| proposed(opened(&steps, done), "submit: {job: a}")), [3, 1]);
        assert_eq!(proposed(opened(&steps, 0), "wait: 2s"), 0);
    }

    #[test]
    fn the_start_is_on_the_board_before_any_step_and_its_jobs_can_be_submitted_again() {
        let state = opened(&format!("start: [{{{JOBSPEC}, running: [{{node: n2}}]}}]"), 0);
        assert!(state.shows_start() && state.run.exists_before(0, "web"));
        assert_eq!((state.picture().running().count(), &state.run.peaks[..]), (1, &[0, 1][..]));
        let again = parse(&format!("steps: [submit: {{{JOBSPEC}}}]")).steps.remove(0).action;
        assert_eq!(state.run.source_of("web", 0), Some(again));
    }

    #[test]
    fn the_start_follows_a_node_that_is_renamed_or_removed() {
        let mut doc = parse(&format!("{NODES}start: [{{job: a, running: [{{node: n1}}, {{node: n2}}]}}]"));
        nodes::change(&mut doc, "n2", |node| node.name = "big".into());
        nodes::remove(&mut doc, "n1");
        assert_eq!(doc.start, parse("start: [{job: a, running: [{node: big}]}]").start);
    }
}
