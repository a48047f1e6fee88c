//! A finished run, with what the page looks up in it.

use placeground::model::{AllocId, GroupId, NodeId};
use placeground::record::{
    AllocView, Decision, Effect, Event, EventKind, JobView, NodeReport, Picture, StepRecord, Timeline,
};
use placeground::scenario::{Action, Scenario};
use std::cell::{Ref, RefCell};
use std::{collections::BTreeMap, ops::Range, rc::Rc};

/// A crowded node makes the tiles of the others smaller only down to this many to a node.
const ALIKE_TILES: usize = 30;
/// Among more jobs than this, those whose names differ only in a last number are of one kind.
const MOST_JOBS_APART: usize = 60;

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
    /// For each job, the number of its kind, which is that of its colour.
    pub hues: Vec<usize>,
    /// The names of the kinds.
    pub kinds: Vec<String>,
    /// How many nodes a placement examined, on average.
    pub examined: Option<f64>,
    /// The same, step by step.
    examined_by_step: Vec<Option<f64>>,
    /// For each allocation, the events that placed it and that stopped it.
    lives: Vec<[Option<u32>; 2]>,
    /// The events at which a node joins, or changes in more than its status.
    reshapings: Vec<usize>,
    /// The picture at the playhead, and another for an earlier moment. They are made and moved on demand.
    cursors: [RefCell<Option<Picture>>; 2],
}

impl Run {
    pub fn new(scenario: Rc<Scenario>, timeline: Timeline) -> Self {
        let end = Picture::at_start(&timeline);
        let peaks = end.nodes().iter().map(|node| end.running_on(node.id).len()).collect();
        let mut run = Self { scenario, queues: end.pending_total() > 0, end, peaks, ..Self::default() };
        timeline.events.iter().for_each(|event| run.note(event));
        let mut numbers = BTreeMap::new();
        for job in run.end.jobs() {
            let number = numbers.entry(kind(job, run.end.jobs().len())).or_insert_with_key(|kind| {
                run.kinds.push(kind.clone());
                run.kinds.len() - 1
            });
            run.hues.push(*number);
        }
        let examined_in = |step: &StepRecord| mean_examined(&timeline.events[step.events.clone()]);
        Self {
            peak: run.peaks.iter().copied().max().unwrap_or(0),
            examined: mean_examined(&timeline.events),
            examined_by_step: timeline.steps.iter().map(examined_in).collect(),
            timeline,
            ..run
        }
    }

    /// Takes in the next event.
    fn note(&mut self, event: &Event) {
        let index = self.end.position();
        let reshapes = |effect: &Effect| matches!(effect, Effect::Node(it) if self.end.nodes().get(it.id.index()).is_none_or(|old| old.node != it.node));
        if event.effects.iter().any(reshapes) {
            self.reshapings.push(index);
        }
        self.end.advance(event);
        self.peaks.resize(self.end.nodes().len(), 0);
        for effect in &event.effects {
            self.queues |= matches!(effect, Effect::Pending(_, 1..));
            if let Effect::Alloc(AllocView { node, .. }) = *effect {
                self.peaks[node.index()] = self.end.running_on(node).len().max(self.peaks[node.index()]);
            }
        }
        let (alloc, end) = match event.kind {
            EventKind::Placement(Decision { landed: Some((alloc, _)), .. }) => (alloc, 0),
            EventKind::Stop { alloc, .. } => (alloc, 1),
            _ => return,
        };
        self.lives.resize(self.lives.len().max(alloc.index() + 1), [None; 2]);
        self.lives[alloc.index()][end].get_or_insert(index as u32);
    }

    /// No two positions may be held at once, so the page's own run is read through [`super::State::picture`].
    pub fn picture(&self, position: usize) -> Ref<'_, Picture> {
        self.seek(&self.cursors[0], position)
    }

    /// A picture that can be held beside that one.
    pub(super) fn second_picture(&self, position: usize) -> Ref<'_, Picture> {
        self.seek(&self.cursors[1], position)
    }

    fn seek<'a>(&'a self, cursor: &'a RefCell<Option<Picture>>, position: usize) -> Ref<'a, Picture> {
        if cursor.borrow().as_ref().map(Picture::position) != Some(position.min(self.length())) {
            let mut cursor = cursor.borrow_mut();
            cursor
                .get_or_insert_with(|| Picture::at_start(&self.timeline))
                .seek(&self.timeline, position);
        }
        Ref::map(cursor.borrow(), |picture| picture.as_ref().expect("it was just made"))
    }

    /// Two positions with the same number have the same nodes, with the same labels.
    pub fn shape_at(&self, position: usize) -> usize {
        self.reshapings.partition_point(|&event| event < position)
    }

    /// How many tiles a node has room for. They are alike from node to node, so that areas can be compared.
    /// Where slots count, a tile is a slot.
    pub fn room_on(&self, node: NodeId) -> usize {
        self.peaks[node.index()].max(match self.end.node(node).heard {
            Some(NodeReport::Load { slots, .. }) => slots as usize,
            _ => self.peak.min(ALIKE_TILES),
        })
    }

    /// Whether a job, or a kind of job, has this name.
    pub fn knows(&self, name: &str) -> bool {
        self.end
            .jobs()
            .iter()
            .map(|job| &job.name)
            .chain(&self.kinds)
            .any(|it| it == name)
    }

    pub fn length(&self) -> usize {
        self.timeline.events.len()
    }

    /// A step's events. One that was never reached has none, at the end.
    pub fn span(&self, step: usize) -> Range<usize> {
        self.timeline
            .steps
            .get(step)
            .map_or(self.length()..self.length(), |step| step.events.clone())
    }

    pub fn step_of(&self, event: usize) -> usize {
        self.timeline.events[event].step as usize
    }

    pub fn churns(&self, step: usize) -> bool {
        self.scenario
            .steps
            .get(step)
            .is_some_and(|step| matches!(step.action, Action::Churn(_)))
    }

    /// How many nodes a step's placements examined, on average.
    pub fn examined_in(&self, step: usize) -> Option<f64> {
        *self.examined_by_step.get(step)?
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
        let name = self
            .end
            .alloc(alloc)
            .map(|it| (self.end.alloc_name(it.job, it.group, it.index), it.version));
        name.map(|(name, version)| format!("{name} v{version}")).unwrap_or_default()
    }

    pub fn placement_of(&self, alloc: AllocId) -> Option<usize> {
        self.lives.get(alloc.index())?[0].map(|event| event as usize)
    }

    pub fn stop_of(&self, alloc: AllocId) -> Option<usize> {
        self.lives.get(alloc.index())?[1].map(|event| event as usize)
    }

    /// The group's last placement before `position` that found no node.
    pub fn refusal_of(&self, group: GroupId, position: usize) -> Option<usize> {
        let mut decisions = self.timeline.events[..position].iter().map(|event| event.decision());
        decisions.rposition(|decision| decision.is_some_and(|it| it.group == group && it.landed.is_none()))
    }
}

/// Jobs of one kind share a colour. A stream has two kinds: production work and the rest.
fn kind(job: &JobView, jobs: usize) -> String {
    match (&job.stream, job.name.trim_end_matches(|it: char| it.is_ascii_digit())) {
        (Some(stream), _) => format!("{stream}*{}", if job.production { ", production" } else { "" }),
        (None, stem) if jobs > MOST_JOBS_APART && stem != job.name => format!("{stem}*"),
        _ => job.name.clone(),
    }
}

fn mean_examined(events: &[Event]) -> Option<f64> {
    let decisions = events.iter().filter_map(Event::decision);
    let (nodes, placements) = decisions.fold((0.0, 0.0), |sum, it| (sum.0 + f64::from(it.examined), sum.1 + 1.0));
    (placements > 0.0).then(|| nodes / placements)
}
