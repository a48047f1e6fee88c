//! The dialogs that can be open, each with what it is about.

use placeground::import::{File, Imported};
use placeground::problem::Problem;
use placeground::scenario::Step;
use std::rc::Rc;

#[derive(Clone, PartialEq)]
pub enum Dialog {
    /// Lists the examples and the saved work.
    Library,
    Share,
    Save,
    Import,
    /// Offers to use this text as the policy's KubeSchedulerConfiguration.
    Configuration(Rc<str>),
    /// Reports on a cluster that was imported. It holds the files, so that the user can import more from them.
    Imported(Rc<Imported>, Rc<Vec<File>>),
    /// Lists the keyboard shortcuts.
    Keys,
    /// Lists the lessons and challenges.
    Gallery,
    /// Edits a lesson's opening and ending.
    Lesson,
    AddNodes,
    EditNode(String),
    /// Asks what kind of step to insert at this index.
    ChooseStep(usize),
    NewStep(usize, Step),
    EditStep(usize),
    /// Looks for a seed that breaks the `expect` step at this index.
    FailingSeed(usize),
    /// Shrinks the scenario for the step at this index, which fails with this seed.
    Shrink(usize, u64),
    /// Asks what to compare in this column.
    ChooseVariant(usize),
    /// Edits the policy that is compared in this column.
    VariantOptions(usize),
    /// Says that something could not be opened. It holds the thing's name, the reason, and its text if it has one.
    Unreadable(String, Problem, Option<Rc<str>>),
}
