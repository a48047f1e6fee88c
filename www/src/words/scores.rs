//! Writes the scores of a placement, and what became of each node that was scored.

use placeground::record::{Candidate, Explanation, decimal};

/// Says what became of a node that passed the filters.
pub fn candidate_outcome(why: &Explanation, candidate: &Candidate) -> String {
    if why.node == Some(candidate.node) {
        let was_pinned = why.own_choice != why.node;
        return if was_pinned { "pinned" } else { "chosen" }.into();
    }
    match &candidate.dropped_by {
        Some(preference) => format!("dropped by {preference}"),
        None => reason_for_losing(why, candidate).into(),
    }
}

fn reason_for_losing(why: &Explanation, candidate: &Candidate) -> &'static str {
    if candidate.away {
        return if candidate.better { "offer away, would win" } else { "offer away" };
    }
    let was_reached = candidate.reached.is_some();
    if was_reached && why.drawn {
        "in the draw"
    } else if candidate.better {
        if was_reached { "scored better" } else { "not reached, would win" }
    } else if candidate.tied {
        if was_reached { "tied" } else { "not reached, would tie" }
    } else if was_reached {
        "searched"
    } else {
        "not reached"
    }
}

/// Returns the heading for the totals. They are chances if the node is drawn at random.
pub fn total_name(why: &Explanation) -> &'static str {
    if why.drawn { "chance" } else { "final" }
}

/// How the scores in one column of an explanation are written.
#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    Fractions,
    Whole,
    Chances,
}

impl Scale {
    /// Returns the scale of the totals.
    pub fn of(why: &Explanation) -> Self {
        if why.drawn {
            return Self::Chances;
        }
        let totals = why.candidates.iter().map(|candidate| candidate.total);
        Self::suiting(totals, why.lowest_wins)
    }

    /// Returns the scale of one scorer's column.
    pub fn of_column(why: &Explanation, column: usize) -> Self {
        let scores = why
            .candidates
            .iter()
            .filter_map(|candidate| candidate.scores[column].as_ref());
        let likely_counts = why.columns[column].preference || Self::of(why) != Self::Fractions || why.lowest_wins;
        Self::suiting(scores.map(|score| score.value), likely_counts)
    }

    /// Values that are all 0, 1 or -1 are taken for fractions that happen to be round, unless they are likely counts.
    fn suiting(mut values: impl Iterator<Item = f64> + Clone, likely_counts: bool) -> Self {
        let are_all_whole = values.clone().all(|value| value.fract() == 0.0);
        if are_all_whole && (likely_counts || values.any(|value| value.abs() > 1.0)) {
            Self::Whole
        } else {
            Self::Fractions
        }
    }

    pub fn show(self, value: f64) -> String {
        let text = decimal(value);
        match self {
            Self::Chances if value > 0.0 && value < 0.01 => "<1%".into(),
            Self::Chances => format!("{:.0}%", 100.0 * value),
            Self::Whole => text.strip_suffix(".000").unwrap_or(&text).into(),
            Self::Fractions => text,
        }
    }
}
