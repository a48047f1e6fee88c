//! How each action changes the state.

use super::{
    Action, Check, Cue, Dialog, Drawing, History, Opening, Playhead, Run, Snapshot, State, Subject, Teach, Transport,
    View,
};
use crate::edit::{nodes, steps};
use placeground::problem::Problem;
use placeground::scenario::{self, NodeSpec, Scenario};
use std::rc::Rc;

impl State {
    pub fn reduce(&mut self, action: Action) {
        match action {
            Action::Edit(change, cue) => self.edit(cue, &*change),
            Action::Slide(change) => self.slide(&*change),
            Action::Release => self.history.release(),
            Action::Perform(action) => self.perform(action),
            // These forms edit the document, so they are to open over its own run.
            Action::Propose(_) | Action::Dialog(Some(Dialog::Configuration(_))) if self.lesson.is_some() => {
                self.reduce(Action::Teach(Teach::Leave).then(action));
            }
            Action::Propose(action) => self.reduce(super::gestures::propose(self, action)),
            Action::AddNodes(spec, drawing) => self.add_nodes(&spec, drawing),
            Action::Undo => self.travel(History::undo),
            Action::Redo => self.travel(History::redo),
            Action::Typed(text) => self.type_draft(text),
            Action::DiscardDraft => self.discard_draft(),
            Action::ResolveConflict(winner) => self.resolve_conflict(winner),
            Action::Policy(action) => self.change_policy(*action),
            Action::Transport(transport)
                if self.analysis.view == View::Compare && !matches!(transport, Transport::Speed(_)) =>
            {
                self.analysis.reel.apply(transport);
            }
            Action::Transport(transport) => {
                if !matches!(transport, Transport::Tick | Transport::Frame(_) | Transport::Speed(_)) {
                    self.selected = None;
                }
                self.playhead.apply(&self.run, transport);
            }
            // A click can arrive between a new run and the redraw that shows it.
            Action::Select(Some(Subject::Event(event))) if event >= self.run.length() => {}
            Action::Focus(Some(node)) if node.index() >= self.run.end.nodes().len() => {}
            Action::Focus(Some(node)) if self.awaited_pick().is_some() => self.pick(node),
            Action::Teach(teach) => self.teach(teach),
            Action::Tour(stop) => {
                self.leave_lesson();
                (self.tour, self.dialog, self.analysis.view) = (stop, None, super::View::Board);
            }
            Action::Select(subject) => {
                (self.selected, self.focus) = (subject, None);
                if subject.is_some() {
                    self.playhead.until = None;
                }
            }
            Action::Focus(node) => self.focus = node,
            Action::Find(finding) => self.finding = finding,
            Action::Spotlight(name) => self.spotlight = name,
            Action::Rerun => self.rerun(Cue::Stay),
            Action::Show(panel) => (self.panel, self.analysis.view) = (panel, View::Board),
            Action::Inquire(inquiry) => self.inquire(inquiry),
            Action::WriteScorer(name) => self.scorer = name,
            Action::Dialog(dialog) => (self.dialog, self.check) = (dialog, Check::NotAsked),
            Action::Form(action) => self.reduce_form(action),
            Action::Notify(notice) => self.notice = notice.map(Rc::new),
            Action::All(actions) => actions.into_iter().for_each(|action| self.reduce(action)),
            Action::Fetching(fetching) => (self.fetching, self.headway) = (fetching, None),
            Action::Headway(headway) => {
                self.headway = Some(headway);
                // The dialog that it was opened from would hide the progress.
                self.dialog
                    .take_if(|dialog| self.fetching && matches!(dialog, Dialog::Library | Dialog::Import));
            }
            Action::Opened(opening) => self.open(*opening),
            Action::Presets(presets) => self.presets = presets,
            Action::Parsed(text, outcome) => self.draft_read(&text, outcome),
            Action::Printed(revision, text) if revision == self.revision => {
                (self.history.now.text, self.history.now.text_lags) = (text, false);
            }
            Action::Ran(revision, outcome) if revision == self.revision => self.ran(outcome),
            Action::Explained(run, at, explained) if Rc::ptr_eq(&run, &self.run) => self.remember(at, explained),
            Action::Printed(..) | Action::Ran(..) | Action::Explained(..) => {}
        }
    }

    pub(super) fn edit(&mut self, cue: Cue, change: impl FnOnce(&mut Scenario)) {
        let mut doc = Scenario::clone(self.doc());
        change(&mut doc);
        let kept = self.keep_policy_work(&mut doc.policy);
        self.commit(cue, doc);
        if let Some(text) = kept {
            self.reduce(Action::offer(text, "Undo", Action::Undo));
        }
    }

    /// Makes this the document, as one undoable change.
    pub(super) fn commit(&mut self, cue: Cue, doc: Scenario) {
        let now = self.history.now.clone();
        if doc == *now.doc {
            return;
        }
        self.notice = None;
        if steps::pins(&doc) > 0 && (doc.seed, &doc.policy) != (now.doc.seed, &now.doc.policy) {
            let text = "Pinned placements stay where they are, whatever the seed or policy.";
            self.reduce(Action::offer(text, "Remove the pins", Action::edit(Cue::Stay, steps::unpin_all)));
        }
        self.carry_form_edits(&now.doc.steps, &doc.steps);
        self.history
            .record(Snapshot { doc: doc.into(), text: now.text, text_lags: true, discarded: None });
        self.revise(cue);
    }

    fn slide(&mut self, change: impl FnOnce(&mut Scenario)) {
        let (under_way, revision) = (self.history.is_sliding(), self.revision);
        self.edit(Cue::Stay, change);
        if self.revision != revision {
            self.history.slid(under_way);
        }
    }

    /// Follows a change to the document. That ends a lesson, whose cards and answers are for the document as it was.
    pub(super) fn revise(&mut self, cue: Cue) {
        self.leave_lesson();
        self.rerun(cue);
    }

    /// Asks for a new run of the scenario that is played.
    pub(super) fn rerun(&mut self, cue: Cue) {
        self.revision += 1;
        (self.awaited, self.headway) = (Some(cue), None);
    }

    fn travel(&mut self, way: fn(&mut History) -> bool) {
        if way(&mut self.history) {
            self.restore_discarded_draft();
            self.notice = None;
            self.revise(Cue::Stay);
        }
    }

    /// A step that the scenario was about to take anyway is played, not written twice.
    fn perform(&mut self, action: scenario::Action) {
        let index = self.insertion();
        if !self.busy() && self.doc().steps.get(index).is_some_and(|next| next.action == action) {
            let span = self.run.span(index);
            return self.reduce(Action::Transport(Transport::Play(span.start, span.end)));
        }
        self.edit(Cue::PlayStep(index), |doc| steps::insert(doc, index, action.into()));
    }

    /// The index of the `add` step that new nodes would join in. With none, they are there from the start.
    pub fn step_for_new_nodes(&self) -> Option<usize> {
        Some(self.insertion()).filter(|&index| index > 0 && !self.run.end.nodes().is_empty())
    }

    fn add_nodes(&mut self, spec: &NodeSpec, drawing: Option<Drawing>) {
        let (specs, index) = (nodes::fresh(self.doc(), spec), self.insertion());
        let Some(first) = specs.iter().flat_map(NodeSpec::names).next() else { return };
        let from_start = self.step_for_new_nodes().is_none();
        self.edit(if from_start { Cue::Stay } else { Cue::PlayStep(index) }, |doc| {
            if let Some(Drawing { corner, others }) = drawing {
                doc.board
                    .positions
                    .extend(others.into_iter().chain([(first.clone(), corner)]));
            }
            match from_start {
                true => nodes::add(doc, &specs),
                false => steps::insert(doc, index, scenario::Action::Add(specs).into()),
            }
        });
        if !from_start {
            let hoist = Action::edit(Cue::After(index), move |doc| nodes::add_from_start(doc, &first));
            self.reduce(Action::offer(format!("Added part-way, as step {}.", index + 1), "Add from the start", hoist));
        }
    }

    fn open(&mut self, opening: Opening) {
        self.leave_lesson();
        *self = Self {
            history: History::starting_at(opening.snapshot),
            draft: opening.draft,
            unfinished: opening.unfinished,
            revision: self.revision + 1,
            openings: self.openings + 1,
            awaited: Some(opening.cue),
            playhead: Playhead { speed: self.playhead.speed, ..Playhead::default() },
            presets: self.presets.clone(),
            panel: self.panel,
            ..Self::default()
        };
        self.resume_scorer();
        if let Some(run) = opening.run {
            self.ran(Ok(run));
        }
        self.open_lesson(opening.cue == Cue::After(0));
        self.offer_form_edits();
    }

    fn ran(&mut self, outcome: Result<Rc<Run>, Problem>) {
        let cue = self.awaited.take().unwrap_or_default();
        self.refusal = outcome.as_ref().err().cloned();
        let Some(run) = outcome.ok().filter(|run| !Rc::ptr_eq(run, &self.run)) else {
            return;
        };
        let shown = match (cue, self.selected) {
            (Cue::Show(at), _) => Some(at),
            (Cue::Stay, Some(_)) => self.moment(),
            _ => None,
        };
        self.selected = match cue {
            Cue::After(steps) => steps.checked_sub(1).map(Subject::Step),
            _ => shown.and_then(|at| run.timeline.find(at)).map(Subject::Event),
        };
        let focused = self.focus.map(|node| self.run.node_name(node));
        self.focus = focused
            .and_then(|name| run.end.nodes().iter().find(|it| it.node.name == name))
            .map(|it| it.id);
        self.playhead.carry(&self.run, &run, cue);
        self.playhead.until = self.playhead.until.filter(|_| self.analysis.view.has_board());
        self.explanations.clear();
        self.spotlight.take_if(|name| !run.knows(name));
        self.analysis.follow(&run);
        self.run = run;
        self.show_card();
    }
}
