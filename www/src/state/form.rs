//! The open form: what has been typed into it, and the engine's check of it before it closes.

use super::{Action, Dialog, State};
use placeground::catalog::PolicySpec;
use placeground::problem::{Key, Problem};
use placeground::record::Picture;
use placeground::scenario::{self, Scenario, Step};
use serde::{Deserialize, Serialize};
use std::{cell::Ref, collections::BTreeMap, rc::Rc};

/// What the user has typed, by the field's label.
pub type Typed = BTreeMap<String, String>;

static NOTHING_TYPED: Typed = Typed::new();

/// The edits of every form that was left without saving or discarding them, the latest last.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct FormEdits(Vec<(FormId, Typed)>);

/// Which form some edits belong to. A step goes by what it does, since its index changes with the steps before it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
enum FormId {
    AddNodes,
    Node(String),
    /// A new plain job, whatever name is suggested for it.
    NewJob,
    NewStep(scenario::Action),
    /// With how many steps before it do just the same.
    Step(scenario::Action, usize),
    Lesson,
    Configuration(String),
    Variant(usize),
}

impl FormId {
    fn of_step(steps: &[Step], index: usize) -> Option<Self> {
        let action = &steps.get(index)?.action;
        Some(Self::Step(action.clone(), steps[..index].iter().filter(|step| step.action == *action).count()))
    }

    /// The index of the step whose form this is.
    fn index_in(&self, steps: &[Step]) -> Option<usize> {
        let Self::Step(action, twins_before) = self else { return None };
        (0..steps.len())
            .filter(|index| steps[*index].action == *action)
            .nth(*twins_before)
    }
}

#[derive(Clone)]
pub enum FormAction {
    /// Gives the field with this label a new text.
    Fill(String, String),
    /// Forgets what was typed, and leaves the form open.
    Discard,
    /// Has the engine check the form, and saves it if nothing is wrong.
    Submit(Rc<Submission>),
    /// The engine's answer.
    Checked(Rc<Pending>, Vec<Problem>),
}

/// What a form would do if it were accepted.
#[derive(Clone)]
pub struct Submission {
    pub action: Action,
    pub edited: Edited,
    /// What follows once it is saved. The check does not cover this.
    pub then: Option<Action>,
}

/// The part of the scenario that a form's fields stand for.
#[derive(Clone)]
pub enum Edited {
    /// Only words that no run reads.
    Words,
    Step(usize),
    /// Nodes of the starting cluster, or of the `add` step at this index.
    Nodes(Option<usize>),
    /// A policy, which is tried in place of the scenario's own.
    Policy(PolicySpec),
}

/// A submission that waits for the engine, with the scenario that it would give.
pub struct Pending {
    pub scenario: Scenario,
    submission: Rc<Submission>,
}

/// How the open form's check stands.
#[derive(Clone, Default)]
pub enum Check {
    #[default]
    NotAsked,
    Pending(Rc<Pending>),
    /// The form is at fault. The names lead from what it edits to the value, if that is among what it edits.
    Refused(Problem, Option<Vec<String>>),
    /// The form is sound, but another step would no longer run. The user may mean that, and can submit it again.
    Breaks(Problem),
}

impl Submission {
    pub fn new(edited: Edited, action: Action) -> Self {
        Self { action, edited, then: None }
    }

    #[must_use]
    pub fn then(self, next: Action) -> Self {
        Self { then: Some(next), ..self }
    }
}

impl From<Submission> for Action {
    fn from(submission: Submission) -> Self {
        Self::Form(FormAction::Submit(submission.into()))
    }
}

impl Pending {
    /// The index of the step that the form edits.
    pub fn step(&self) -> Option<usize> {
        self.submission.edited.step()
    }
}

impl Edited {
    pub fn step(&self) -> Option<usize> {
        if let Self::Step(index) = *self { Some(index) } else { None }
    }

    /// The names on the way from this part to a problem's value, if that lies in it.
    fn path_to(&self, problem: &Problem) -> Option<Vec<String>> {
        let root: Vec<Key> = match *self {
            Self::Words => return None,
            Self::Step(index) => vec!["steps".into(), index.into()],
            Self::Nodes(Some(index)) => vec!["steps".into(), index.into(), "add".into()],
            Self::Nodes(None) => vec!["nodes".into()],
            Self::Policy(_) => vec!["policy".into()],
        };
        let name = |key: &Key| {
            if let Key::Name(name) = key {
                Some(name.to_lowercase())
            } else {
                None
            }
        };
        Some(problem.path.strip_prefix(&root[..])?.iter().filter_map(name).collect())
    }
}

impl State {
    /// What has been typed into the open form.
    pub fn typed(&self) -> &Typed {
        let id = self.form_id();
        let edits = self.unfinished.forms.0.iter().find(|(form, _)| Some(form) == id.as_ref());
        edits.map_or(&NOTHING_TYPED, |(_, typed)| typed)
    }

    /// The new steps whose forms were left with edits, the latest first.
    pub fn unfinished_steps(&self) -> impl Iterator<Item = &scenario::Action> {
        let forms = self.unfinished.forms.0.iter().rev();
        forms.filter_map(|(form, _)| if let FormId::NewStep(action) = form { Some(action) } else { None })
    }

    /// The cluster as it stands when a step begins, which is what that step's form is about.
    pub fn picture_before(&self, step: usize) -> Ref<'_, Picture> {
        self.run.second_picture(self.run.span(step).start)
    }

    /// The submission that the engine is to check.
    pub fn pending_check(&self) -> Option<&Rc<Pending>> {
        match &self.check {
            Check::Pending(pending) if self.dialog.is_some() => Some(pending),
            _ => None,
        }
    }

    pub(super) fn reduce_form(&mut self, action: FormAction) {
        match action {
            FormAction::Fill(label, text) => {
                let Some(id) = self.form_id() else { return };
                let mut typed = self.take_edits();
                typed.insert(label, text);
                if let Some(name) = self.suggested_job_name() {
                    // The next suggestion may differ, and these edits are for a job of this name.
                    typed.entry("Name".into()).or_insert(name);
                }
                self.unfinished_mut().forms.0.push((id, typed));
            }
            FormAction::Discard => drop(self.take_edits()),
            // The second click of a double click may come after the form has closed.
            FormAction::Submit(_) if self.dialog.is_none() => {}
            FormAction::Submit(submission) => self.submit(submission),
            FormAction::Checked(pending, problems) => {
                if self.pending_check().is_some_and(|awaited| Rc::ptr_eq(awaited, &pending)) {
                    self.checked(&pending.submission, problems);
                }
            }
        }
    }

    /// Tells whoever opens a scenario that one of its forms was left with edits.
    pub(super) fn offer_form_edits(&mut self) {
        let dialog = self
            .unfinished
            .forms
            .0
            .iter()
            .rev()
            .find_map(|(form, _)| self.dialog_of(form));
        if let Some(dialog) = dialog.filter(|_| self.lesson.is_none()) {
            self.reduce(Action::offer("A form has edits that you have not saved.", "Show them", Action::open(dialog)));
        }
    }

    /// Keeps edits with a step that is changed where it stands, as one is when a node that it names is renamed.
    pub(super) fn carry_form_edits(&mut self, before: &[Step], after: &[Step]) {
        if before.len() != after.len() {
            return;
        }
        for position in 0..self.unfinished.forms.0.len() {
            let (form, _) = &self.unfinished.forms.0[position];
            let changed = form.index_in(before).filter(|_| form.index_in(after).is_none());
            if let Some(id) = changed.and_then(|index| FormId::of_step(after, index)) {
                self.unfinished_mut().forms.0[position].0 = id;
            }
        }
    }

    fn suggested_job_name(&self) -> Option<String> {
        match &self.dialog {
            Some(Dialog::NewStep(_, Step { action: scenario::Action::Submit(submit), .. })) => submit.job.clone(),
            _ => None,
        }
    }

    /// Takes the open form's edits out of the unfinished work. Whatever a check found was about those.
    fn take_edits(&mut self) -> Typed {
        self.check = Check::NotAsked;
        let id = self.form_id();
        let position = self
            .unfinished
            .forms
            .0
            .iter()
            .position(|(form, _)| Some(form) == id.as_ref());
        position
            .map(|position| self.unfinished_mut().forms.0.remove(position).1)
            .unwrap_or_default()
    }

    fn submit(&mut self, submission: Rc<Submission>) {
        let mut trial = self.clone();
        trial.reduce(submission.action.clone());
        let mut scenario = Scenario::clone(trial.doc());
        if let Edited::Policy(policy) = &submission.edited {
            scenario.policy = policy.clone();
        }
        if matches!(self.check, Check::Breaks(_)) || scenario.runs_as(self.doc()) {
            self.save(&submission);
        } else {
            self.check = Check::Pending(Pending { scenario, submission }.into());
        }
    }

    fn checked(&mut self, submission: &Submission, mut problems: Vec<Problem>) {
        // An edit is not held back by a fault that the scenario had before, except in the very step that is edited.
        let in_edited_step =
            |problem: &Problem| matches!(submission.edited, Edited::Step(index) if problem.step() == Some(index));
        let is_new = |problem: &Problem| self.error().is_none_or(|known| known.message != problem.message);
        problems.retain(|problem| in_edited_step(problem) || is_new(problem));

        let path_to = |problem: &Problem| submission.edited.path_to(problem);
        let own = problems
            .iter()
            .find(|problem| path_to(problem).is_some() || problem.step().is_none());
        match (own, problems.first()) {
            (Some(problem), _) => self.check = Check::Refused(problem.clone(), path_to(problem)),
            (None, Some(problem)) => self.check = Check::Breaks(problem.clone()),
            (None, None) => self.save(submission),
        }
    }

    fn save(&mut self, submission: &Submission) {
        self.take_edits();
        self.dialog = None;
        self.reduce(submission.action.clone());
        if let Some(next) = &submission.then {
            self.reduce(next.clone());
        }
    }

    fn form_id(&self) -> Option<FormId> {
        Some(match self.dialog.as_ref()? {
            Dialog::AddNodes => FormId::AddNodes,
            Dialog::EditNode(name) => FormId::Node(name.clone()),
            Dialog::NewStep(_, Step { action: scenario::Action::Submit(submit), .. }) if submit.job.is_some() => {
                FormId::NewJob
            }
            Dialog::NewStep(_, step) => FormId::NewStep(step.action.clone()),
            Dialog::EditStep(index) => FormId::of_step(&self.doc().steps, *index)?,
            Dialog::Lesson => FormId::Lesson,
            Dialog::Configuration(text) => FormId::Configuration(text.to_string()),
            Dialog::VariantOptions(place) => FormId::Variant(*place),
            _ => return None,
        })
    }

    /// The dialog that shows a form, unless what it edits has gone. A new step is offered as the last.
    fn dialog_of(&self, form: &FormId) -> Option<Dialog> {
        let steps = &self.doc().steps;
        Some(match form {
            FormId::AddNodes => Dialog::AddNodes,
            FormId::Node(name) => {
                crate::edit::nodes::entry(self.doc(), name).map(|_| Dialog::EditNode(name.clone()))?
            }
            FormId::NewJob => Dialog::NewStep(steps.len(), crate::edit::jobs::starter(self.doc(), &[]).into()),
            FormId::NewStep(action) => Dialog::NewStep(steps.len(), action.clone().into()),
            FormId::Step(..) => Dialog::EditStep(form.index_in(steps)?),
            FormId::Lesson => Dialog::Lesson,
            FormId::Configuration(text) => Dialog::Configuration(text.as_str().into()),
            FormId::Variant(place) => Dialog::VariantOptions(*place),
        })
    }
}
