//! The options that every policy has. They choose its single plugins, and say how scores become a decision.
//!
//! Some are only an [`About`], because their values are the names of whatever the systems register.

use super::{About, ChoiceOption, FlagOption};
use crate::engine::pipeline::{Combine, Pick};

/// Which total wins.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Best {
    Highest,
    Lowest,
}

pub const SEARCH: About = About::new("search", "Search", "Which nodes are scored.");

pub const COMBINE: ChoiceOption<Combine> = ChoiceOption {
    about: About::new("combine", "Total", "How scores make a total."),
    choices: &[("sum", Combine::Sum), ("mean", Combine::Mean), ("in-order", Combine::InOrder)],
};

pub const BEST: ChoiceOption<Best> = ChoiceOption {
    about: About::new("best", "Best total", "Which end of the scale wins."),
    choices: &[("highest", Best::Highest), ("lowest", Best::Lowest)],
};

pub const PICK: ChoiceOption<Pick> = ChoiceOption {
    about: About::new("pick", "Tie-break", "The first of the best, any of the best, or a draw by score."),
    choices: &[("first", Pick::First), ("random", Pick::Random), ("weighted", Pick::Weighted)],
};

pub const PREEMPT: About = About::new("preempt", "Preemption", "Whose rules decide what may be evicted.");

pub const ROLLOUT: About = About::new("rollout", "Rollout", "Whose rules update, shrink and reschedule jobs.");

/// A scenario file calls the scheduler's view of the cluster its `feed`.
pub const VIEW: About = About::new("feed", "Knowledge of nodes", "How the scheduler hears about nodes.");

pub const WORDS: About = About::new("words", "Unit of work", "What the page and the command line call it.");

pub const PEAK: FlagOption = FlagOption {
    about: About::new("peak", "Autoscalers at their peak", "Every autoscaler asks for its maximum: does the peak fit?"),
    default: false,
};

/// What the values of [`COMBINE`] and [`PICK`] mean. The help of a value that names a plugin is that plugin's help.
pub const HELP_OF_VALUES: &[(&str, &str)] = &[
    ("combine.sum", "Each score times its weight, added up."),
    ("combine.mean", "The weighted mean of the scores that count for the node."),
    (
        "combine.in-order",
        "The first scorer decides, and each later one only breaks ties. Your own come first.",
    ),
    ("pick.first", "Of the best, the one that the search reached first."),
    ("pick.random", "Of the best, any one, by chance."),
    (
        "pick.weighted",
        "A draw among all that were scored, with chances in proportion to their totals.",
    ),
];
