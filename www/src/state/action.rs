//! Everything that can happen to the state.

use super::{
    Cue, Draft, Explained, FormAction, Inquiry, PolicyAction, Reading, Run, Snapshot, Subject, Teach, Transport,
    Unfinished,
};
use crate::edit::merge::Side;
use placeground::catalog::PresetInfo;
use placeground::import::{File, Imported};
use placeground::model::NodeId;
use placeground::problem::Problem;
use placeground::record::Moment;
use placeground::run::Headway;
use placeground::scenario::{self, NodeSpec, Scenario, Step};
use std::rc::Rc;

#[derive(Clone)]
pub enum Action {
    /// One undoable change to the document.
    Edit(Rc<dyn Fn(&mut Scenario)>, Cue),
    /// One of a drag's changes. Up to the `Release`, they are undone as one.
    Slide(Rc<dyn Fn(&mut Scenario)>),
    Release,
    /// Adds a step at the playhead, and plays it.
    Perform(scenario::Action),
    /// Opens the form for a step that will go at the playhead.
    Propose(scenario::Action),
    /// Adds nodes at the playhead, the first of them at this spot on the board.
    AddNodes(Box<NodeSpec>, Option<Drawing>),
    Undo,
    Redo,
    Typed(Rc<str>),
    DiscardDraft,
    /// Accepts a draft that conflicts with the board, and says which of the two wins where they do.
    ResolveConflict(Side),
    Policy(Box<PolicyAction>),
    Transport(Transport),
    Select(Option<Subject>),
    Focus(Option<NodeId>),
    /// Opens or closes the board's finder.
    Find(bool),
    /// Picks out the job, or the kind of job, of this name.
    Spotlight(Option<Rc<str>>),
    /// Runs the document again, after its run was stopped.
    Rerun,
    Show(Panel),
    /// Opens the editor on the scorer of this name, which is empty for a new one, or closes it.
    WriteScorer(Option<String>),
    Inquire(Inquiry),
    Dialog(Option<Dialog>),
    Form(FormAction),
    Notify(Option<Notice>),
    Teach(Teach),
    Tour(Option<usize>),
    /// Several actions, in order.
    All(Vec<Action>),

    // The engine's progress and answers.
    /// Another scenario is being read, or no longer is.
    Fetching(bool),
    Headway(Headway),
    Opened(Box<Opening>),
    Presets(Rc<[PresetInfo]>),
    /// What the draft with this text reads as.
    Parsed(Rc<str>, Result<Reading, Problem>),
    /// The text of this revision.
    Printed(u64, Rc<str>),
    /// The run of this revision.
    Ran(u64, Result<Rc<Run>, Problem>),
    Explained(Rc<Run>, Moment, Explained),
}

impl Action {
    pub fn edit(cue: Cue, change: impl Fn(&mut Scenario) + 'static) -> Self {
        Self::Edit(Rc::new(change), cue)
    }

    pub fn open(dialog: Dialog) -> Self {
        Self::Dialog(Some(dialog))
    }

    pub fn say(text: impl Into<String>) -> Self {
        Self::Notify(Some(Notice { text: text.into(), offer: None }))
    }

    pub fn offer(text: impl Into<String>, label: &'static str, action: Self) -> Self {
        Self::Notify(Some(Notice { text: text.into(), offer: Some((label, action.into())) }))
    }

    #[must_use]
    pub fn then(self, next: Self) -> Self {
        Self::All(vec![self, next])
    }
}

/// Where a node was drawn, and where the others stood, so that they stay there.
#[derive(Clone)]
pub struct Drawing {
    pub corner: [i32; 2],
    pub others: Vec<(String, [i32; 2])>,
}

/// A scenario that takes the place of the one on the page.
#[derive(Clone)]
pub struct Opening {
    pub snapshot: Snapshot,
    pub draft: Option<Draft>,
    pub unfinished: Rc<Unfinished>,
    /// `None` if it has yet to be run.
    pub run: Option<Rc<Run>>,
    pub cue: Cue,
}

/// The tabs beside the board.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Panel {
    #[default]
    Why,
    Policy,
    Text,
}

#[derive(Clone, PartialEq)]
pub enum Dialog {
    Library,
    Share,
    Save,
    Import,
    /// Offers this text as the policy's KubeSchedulerConfiguration.
    Configuration(Rc<str>),
    /// A cluster was imported from these files. They are held so that more of them can be kept.
    Imported(Rc<Imported>, Rc<Vec<File>>),
    Keys,
    Gallery,
    /// A lesson's opening and ending.
    Lesson,
    AddNodes,
    EditNode(String),
    /// Asks what kind of step is to go at this index.
    ChooseStep(usize),
    NewStep(usize, Step),
    EditStep(usize),
    /// Looks for a seed that breaks the `expect` at this index.
    FailingSeed(usize),
    /// Shrinks the scenario for the step at this index, which fails with this seed.
    Shrink(usize, u64),
    /// Asks what is to be compared in this place.
    ChooseVariant(usize),
    VariantOptions(usize),
    /// Something could not be opened: what it was, why, and its text if that can be mended.
    Unreadable(String, Problem, Option<Rc<str>>),
}

/// A passing message, with perhaps one thing to do about it.
#[derive(Clone)]
pub struct Notice {
    pub text: String,
    pub offer: Option<(&'static str, Rc<Action>)>,
}
