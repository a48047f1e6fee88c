//! A finished run, with what the page looks up in it.

use placeground::domain::{AllocId, GroupId, NodeId};
use placeground::record::{AllocView, Effect, Event, EventKind, JobView, Picture, Timeline};
use placeground::scenario::{Action, Scenario};
use std::cell::{Ref, RefCell};
use std::{collections::BTreeMap, ops::Range, rc::Rc};

#[derive(Default)]
pub struct Run {
    pub scenario: Rc<Scenario>,
    pub timeline: Timeline,
    /// The picture after the last event. It knows every node, job and allocation by name.
    pub end: Picture,
    /// For each node, the most allocations that it holds at one time.
    pub peaks: Vec<usize>,
    /// The largest of `peaks`.
    pub peak: usize,
    /// Whether any work ever waits.
    pub queues: bool,
    /// For each job, the number of its colour. The jobs of one stream share two: for production work and the rest.
    pub hues: Vec<usize>,
    /// How many nodes a placement examined, on average.
    pub examined: Option<f64>,
    /// The picture at the playhead, moved on demand.
    cursor: RefCell<Picture>,
}

impl Run {
    pub fn new(scenario: Rc<Scenario>, timeline: Timeline) -> Self {
        let start = Picture::new(&timeline.nodes);
        let (mut end, mut peaks) = (start.clone(), vec![0; timeline.nodes.len()]);
        for event in &timeline.events {
            end.advance(event);
            peaks.resize(end.nodes().len(), 0);
            for effect in &event.effects {
                if let Effect::Alloc(AllocView { node, .. }) = *effect {
                    peaks[node.index()] = end.running_on(node).len().max(peaks[node.index()]);
                }
            }
        }
        let mut kinds = BTreeMap::new();
        let hue = |job: &JobView| {
            let (kind, next) = (job.stream.clone().map(|stream| (stream, job.production)).ok_or(job.id), kinds.len());
            *kinds.entry(kind).or_insert(next)
        };
        let (hues, examined) = (end.jobs().iter().map(hue).collect(), mean_examined(&timeline.events));
        let peak = peaks.iter().copied().max().unwrap_or(0);
        let queues = timeline.events.iter().flat_map(|it| &it.effects).any(|it| matches!(it, Effect::Pending(_, 1..)));
        Self { scenario, timeline, end, peaks, peak, queues, hues, examined, cursor: start.into() }
    }

    /// No two positions may be held at once, so the page's own run is read through [`super::State::picture`].
    pub fn picture(&self, position: usize) -> Ref<'_, Picture> {
        if self.cursor.borrow().position() != position {
            self.cursor.borrow_mut().seek(&self.timeline, position);
        }
        self.cursor.borrow()
    }

    pub fn length(&self) -> usize {
        self.timeline.events.len()
    }

    /// A step's events. One that was never reached has none, at the end.
    pub fn span(&self, step: usize) -> Range<usize> {
        self.timeline.steps.get(step).map_or(self.length()..self.length(), |step| step.events.clone())
    }

    pub fn step_of(&self, event: usize) -> usize {
        self.timeline.events[event].step as usize
    }

    pub fn churns(&self, step: usize) -> bool {
        self.scenario.steps.get(step).is_some_and(|step| matches!(step.action, Action::Churn(_)))
    }

    /// How many nodes a step's placements examined, on average.
    pub fn examined_in(&self, step: usize) -> Option<f64> {
        mean_examined(&self.timeline.events[self.span(step)])
    }

    pub fn broken_step(&self) -> Option<usize> {
        self.timeline.error.as_ref()?.step()
    }

    pub fn narrate(&self, event: usize) -> String {
        self.end.narrate(&self.timeline.events[event])
    }

    pub fn node_name(&self, node: NodeId) -> &str {
        &self.end.node(node).node.name
    }

    /// `web[2] v1`.
    pub fn alloc_name(&self, alloc: AllocId) -> String {
        let name = self.end.alloc(alloc).map(|it| (self.end.alloc_name(it.job, it.group, it.index), it.version));
        name.map(|(name, version)| format!("{name} v{version}")).unwrap_or_default()
    }

    pub fn placement_of(&self, alloc: AllocId) -> Option<usize> {
        let mut landings = self.timeline.events.iter().map(|event| Some(event.decision()?.landed?.0));
        landings.position(|landed| landed == Some(alloc))
    }

    pub fn stop_of(&self, stopped: AllocId) -> Option<usize> {
        let mut events = self.timeline.events.iter();
        events.position(|event| matches!(event.kind, EventKind::Stop { alloc, .. } if alloc == stopped))
    }

    /// The group's last placement before `position` that found no node.
    pub fn refusal_of(&self, group: GroupId, position: usize) -> Option<usize> {
        let mut decisions = self.timeline.events[..position].iter().map(|event| event.decision());
        decisions.rposition(|decision| decision.is_some_and(|it| it.group == group && it.landed.is_none()))
    }
}

fn mean_examined(events: &[Event]) -> Option<f64> {
    let decisions = events.iter().filter_map(Event::decision);
    let (nodes, placements) = decisions.fold((0.0, 0.0), |sum, it| (sum.0 + f64::from(it.examined), sum.1 + 1.0));
    (placements > 0.0).then(|| nodes / placements)
}
