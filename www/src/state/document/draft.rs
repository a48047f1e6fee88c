//! Text in the editor that has not become the scenario yet. It stays as it was typed until it is accepted or
//! discarded, whatever happens to the scenario meanwhile.

use placeground::problem::Problem;
use placeground::scenario::Scenario;
use std::rc::Rc;

#[derive(Clone, PartialEq)]
pub struct Draft {
    pub text: Rc<str>,
    /// The text that the typing began from. Any other change that the scenario has by now was made on the board.
    pub base: Rc<str>,
    /// Why the draft was not accepted. It is `None` until the engine has parsed the draft.
    pub obstacle: Option<Obstacle>,
}

/// The reason why a draft cannot become the scenario.
#[derive(Clone, PartialEq)]
pub enum Obstacle {
    /// The text does not parse.
    Error(Problem),
    /// The text and the board have both changed the named parts, and the user has to choose between them.
    Conflict(Vec<&'static str>, ParsedDraft),
}

/// A draft's text and its base, each parsed as a scenario.
#[derive(Clone, PartialEq)]
pub struct ParsedDraft {
    pub typed: Rc<Scenario>,
    pub base: Rc<Scenario>,
}

impl Draft {
    /// Returns the reason why the text does not parse, if that is its obstacle.
    pub fn error(&self) -> Option<&Problem> {
        match &self.obstacle {
            Some(Obstacle::Error(problem)) => Some(problem),
            _ => None,
        }
    }
}
