//! The sentence that says why one node that fits was, or was not, chosen.

use super::rows::Row;
use super::story::{Story, why_victims_matter_less};
use crate::record::whole_percent;
use std::cmp::Ordering;

impl Story<'_> {
    pub fn verdict(&self, row: &Row) -> String {
        if Some(row.node) == self.chosen {
            return if self.trace.pinned { "Chosen by a pin." } else { "Chosen." }.into();
        }
        if self.context.request.only.is_some() {
            return format!("It fits, but this {} is meant for another node.", self.context.words.alloc);
        }
        if let Some(preference) = self.dropped_by(row) {
            return format!("It fits, but the preference `{preference}` dropped it.");
        }
        if !row.has_room {
            return "It was scored, but its victims would not make room: the job's own work there was overlooked."
                .into();
        }
        if Some(row.node) == self.trace.own_choice {
            return "The policy chose it, and the pin overruled that.".into();
        }
        match self.compare_with_winner(row) {
            Some(against_winner) => self.verdict_on_rival(row, against_winner),
            None => format!("It was in the draw, with a chance of {}.", whole_percent(self.total(row))),
        }
    }

    fn verdict_on_rival(&self, row: &Row, against_winner: Ordering) -> String {
        let otherwise = match against_winner {
            Ordering::Less => "It would have won.",
            Ordering::Equal => "It would have tied.",
            Ordering::Greater => "It would have lost anyway.",
        };
        if self.is_away(row) {
            return format!("It fits, but {}. {otherwise}", self.context.view.away_wording().is_away);
        }
        if row.reached.is_none() {
            return format!("It fits, but the search never reached it. {otherwise}");
        }
        if !row.eviction_costs.is_empty() {
            return match self.winner().and_then(|winner| why_victims_matter_less(winner, row)) {
                Some(why) => format!("Evictions would make room, but the chosen node's victims matter less: {why}."),
                None if against_winner.is_eq() => "Its victims matter as little. Chance breaks the tie.".into(),
                None => "Its victims matter less, but the placement is pinned.".into(),
            };
        }
        if !self.is_finalist(row) {
            return format!("The search set it aside {}. {otherwise}", self.search.reason_to_set_aside());
        }
        match against_winner {
            Ordering::Less => "It scored better, but the placement is pinned.".into(),
            Ordering::Equal => format!("It tied. {}", self.tie_break()),
            Ordering::Greater => "It fits, but another node scored better.".into(),
        }
    }
}
