//! The sentences of an explanation.

use super::explain::Row;
use super::{Combine, Context, Pick, Pipeline, Plugins, Trace};
use crate::model::NodeId;
use crate::record::{Rejection, count, decimal, list, short, whole_percent};
use std::{cmp::Ordering, collections::BTreeMap};

pub(super) struct Story<'a> {
    pub pipeline: &'a Pipeline,
    pub context: &'a Context<'a>,
    pub trace: &'a Trace,
    /// The chosen node first, then from best to worst.
    pub rows: &'a [Row],
    pub chosen: Option<NodeId>,
    /// Each finalist's chance, where the pick is a weighted draw.
    pub odds: Option<&'a BTreeMap<NodeId, f64>>,
    /// The scores are normalised or, where the lowest wins, amounts; and all totals are whole numbers.
    pub whole: bool,
}

impl Story<'_> {
    fn name(&self, node: NodeId) -> &str {
        self.context.cluster.name(node)
    }

    fn names<'r>(&self, rows: impl IntoIterator<Item = &'r Row>) -> String {
        self.context.cluster.node_names(rows.into_iter().map(|row| row.node))
    }

    fn winner(&self) -> Option<&Row> {
        self.chosen.and(self.rows.first())
    }

    pub fn total(&self, row: &Row) -> f64 {
        match self.odds {
            Some(odds) => odds.get(&row.node).copied().unwrap_or(0.0),
            None => row.total,
        }
    }

    pub fn number(&self, score: f64) -> String {
        if self.whole { short(score) } else { decimal(score) }
    }

    pub fn dropped_by(&self, row: &Row) -> Option<&str> {
        self.trace
            .dropped
            .get(&row.node)
            .map(|at| &*self.pipeline.plugins.preferences[*at].name)
    }

    /// How a rival compares with the chosen node, where scores are what tells them apart. `Less` is better.
    pub fn standing(&self, row: &Row) -> Option<Ordering> {
        let winner = self.winner().filter(|winner| winner.node != row.node)?;
        let rivals = self.dropped_by(row).is_none() && row.feasible && self.context.request.only.is_none();
        if rivals && !winner.tolls.is_empty() {
            return Some(row.tolls.cmp(&winner.tolls));
        }
        (rivals && self.odds.is_none()).then(|| self.pipeline.plugins.rank(&row.scores, &winner.scores))
    }

    /// Why the first node's victims matter less than the second's.
    fn lighter(first: &Row, second: &Row) -> Option<&'static str> {
        first
            .tolls
            .iter()
            .zip(&second.tolls)
            .find(|(a, b)| a != b)
            .filter(|(a, b)| a < b)
            .map(|(toll, _)| toll.less)
    }

    /// The headline where victims decide.
    fn preemption(&self, winner: &Row) -> String {
        let name = self.name(winner.node);
        let tied: Vec<&Row> = self.rivals(Ordering::Equal).collect();
        let next = self
            .rivals(Ordering::Greater)
            .next()
            .and_then(|next| Some((next, Self::lighter(winner, next)?)));
        let why = match next {
            _ if self.trace.pinned => format!("It is pinned to {name}."),
            _ if !tied.is_empty() => format!(
                "The victims on {name} matter as little as those on {}, and chance breaks the tie.",
                self.names(tied)
            ),
            Some((next, why)) => {
                format!("The victims on {name} matter less than those on {}: {why}.", self.name(next.node))
            }
            None if self.rows.len() == 1 => format!("Only on {name} would that help."),
            None => format!("The victims on {name} matter least, of those that the search found."),
        };
        format!("No node has room, so it evicts work of lower priority. {why} Scores play no part.")
    }

    fn rivals(&self, order: Ordering) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(move |row| self.standing(row) == Some(order))
    }

    fn is_finalist(&self, row: &Row) -> bool {
        row.reached.is_some() && self.trace.finalists.iter().any(|rated| rated.node == row.node)
    }

    pub fn is_away(&self, row: &Row) -> bool {
        self.context
            .feed
            .report(self.context.cluster, row.node, self.context.now)
            .away_until
            .is_some()
    }

    fn is_move(&self) -> bool {
        self.context.request.stops_previous == Some(crate::record::StopReason::Rebalanced)
    }

    fn tie_break(&self) -> &'static str {
        match self.pipeline.pick {
            Pick::First if self.pipeline.search.shuffles() => "The order of a shuffle breaks the tie, so it is chance.",
            Pick::First => "The first in the list wins a tie.",
            Pick::Random | Pick::Weighted => "Chance breaks the tie.",
        }
    }

    pub fn headline(&self, rejected: &[Rejection]) -> String {
        let Some(winner) = self.winner() else { return self.failure(rejected) };
        let (name, total) = (self.name(winner.node), self.number(self.total(winner)));
        let tied: Vec<&Row> = self.rivals(Ordering::Equal).collect();
        let best = self.rivals(Ordering::Less).next();
        if self.is_move() {
            return format!(
                "A rebalance sent it to {name}, the emptiest place that the job's rules allow. Scores play no part."
            );
        }
        if self.context.request.only.is_some() {
            return format!(
                "This job runs on every node that suits it, and this {} is {name}'s.",
                self.context.words.alloc
            );
        }
        if !winner.tolls.is_empty() {
            return self.preemption(winner);
        }
        if self.trace.pinned {
            let standing = match best {
                _ if self.odds.is_some() => format!("Its chance in the draw was {total}."),
                Some(best) => {
                    format!("It scores {total}; {} has {}.", self.name(best.node), self.number(self.total(best)))
                }
                None if self.dropped_by(winner).is_some() => "A preference had dropped it.".into(),
                None if tied.is_empty() => format!("It has the best score too, {total}."),
                None => format!("It is a tie: {} also scored {total}.", self.names(tied)),
            };
            return format!("Pinned to {name}. {standing}");
        }
        if self.trace.stayed {
            return format!("Its disk is sticky and the one that it replaces ran on {name}, which still fits.");
        }
        if self.rows.len() == 1 {
            return format!("{name} is the only node that fits.");
        }
        let last_narrower = self
            .trace
            .dropped
            .values()
            .max()
            .filter(|_| self.trace.dropped.len() + 1 == self.rows.len());
        if let Some(at) = last_narrower {
            let narrower = &self.pipeline.plugins.preferences[*at];
            return format!("{name} is the only node left after the preference `{}`. {}", narrower.name, narrower.help);
        }
        if self.odds.is_some() {
            let among = count(self.trace.finalists.len(), "node");
            return format!("{name} was drawn from {among}, with a chance of {}.", whole_percent(self.total(winner)));
        }
        if !tied.is_empty() {
            return format!("A tie: {name} scored {total}, as did {}. {}", self.names(tied), self.tie_break());
        }
        let most = if self.pipeline.plugins.lowest_wins { "lowest" } else { "best" };
        let among = if best.is_some() {
            " among the nodes that the search kept"
        } else {
            ""
        };
        format!("{name} has the {most} score{among}, {total}.{}", self.margin(winner).unwrap_or_default())
    }

    /// The runner-up, of those that were searched if there is one, and the scorer that did most to keep it there.
    fn margin(&self, winner: &Row) -> Option<String> {
        let plugins = &self.pipeline.plugins;
        let behind = || self.rivals(Ordering::Greater);
        let next = behind().find(|row| self.is_finalist(row)).or(behind().next())?;
        let sign = if plugins.lowest_wins { -1.0 } else { 1.0 };
        let lead = |at: usize| {
            (winner.scores[at].unwrap_or(0.0) - next.scores[at].unwrap_or(0.0)) * plugins.scorers[at].weight * sign
        };
        let counted = (0..plugins.scorers.len()).filter(|at| winner.scores[*at].or(next.scores[*at]).is_some());
        let decisive = match plugins.combine {
            Combine::InOrder => counted.clone().find(|at| lead(*at) != 0.0),
            _ => counted.clone().max_by(|a, b| lead(*a).total_cmp(&lead(*b))),
        };
        let cause = match decisive {
            Some(at) if counted.count() > 1 && lead(at) > 0.0 => format!(", mostly for {}", plugins.scorers[at].name),
            _ => String::new(),
        };
        Some(format!(" {} is behind it at {}{cause}.", self.name(next.node), self.number(self.total(next))))
    }

    fn failure(&self, rejected: &[Rejection]) -> String {
        if let Some(only) = self.context.request.only {
            let reason = rejected
                .iter()
                .find(|it| it.node == only)
                .map_or("has no room", |it| &it.reason);
            return format!(
                "This {} can run only on {}, which is out: {reason}.",
                self.context.words.alloc,
                self.name(only)
            );
        }
        if let Some(at) = self
            .trace
            .dropped
            .values()
            .max()
            .filter(|_| self.trace.dropped.len() == self.rows.len())
        {
            let name = &self.pipeline.plugins.preferences[*at].name;
            return format!(
                "There is room on {}, but the preference `{name}` dropped the last of them.",
                self.names(self.rows)
            );
        }
        let mut filters: Vec<(&str, usize)> = Vec::new();
        for rejection in rejected {
            match filters.iter_mut().find(|(filter, _)| *filter == rejection.filter) {
                Some((_, nodes)) => *nodes += 1,
                None => filters.push((&rejection.filter, 1)),
            }
        }
        let causes = list(
            filters
                .iter()
                .map(|(filter, nodes)| format!("`{filter}` rejects {}", count(*nodes, "node"))),
        );
        match (rejected.is_empty(), self.rows.is_empty()) {
            (true, true) => "The cluster has no nodes.".into(),
            (true, false) => "No node can take it, even with evictions.".into(),
            (false, _) => format!("No node can take it: {causes}."),
        }
    }

    pub fn search(&self) -> String {
        match self.context.request.only {
            Some(_) if self.is_move() => "There is no search: the rebalance names the node.".into(),
            Some(_) => "There is no search: a job for every node tries each in turn.".into(),
            None if self.trace.stayed => "There was no search: the previous's node is tried first, alone.".into(),
            None => self.pipeline.search.describe(self.context),
        }
    }

    pub fn verdict(&self, row: &Row) -> String {
        if Some(row.node) == self.chosen {
            return if self.trace.pinned { "Chosen by a pin." } else { "Chosen." }.into();
        }
        if self.context.request.only.is_some() {
            return format!("It fits, but this {} is meant for another node.", self.context.words.alloc);
        }
        if let Some(narrower) = self.dropped_by(row) {
            return format!("It fits, but the preference `{narrower}` dropped it.");
        }
        if !row.feasible {
            return "It was scored, but its victims would not make room: the job's own work there was overlooked."
                .into();
        }
        if Some(row.node) == self.trace.own_choice {
            return "The policy chose it, and the pin overruled that.".into();
        }
        let Some(standing) = self.standing(row) else {
            return format!("It was in the draw, with a chance of {}.", whole_percent(self.total(row)));
        };
        let would = ["It would have won.", "It would have tied.", "It would have lost anyway."];
        let would = would[(standing as i8 + 1) as usize];
        match standing {
            _ if self.is_away(row) => format!("It fits, but its offer is away. {would}"),
            _ if row.reached.is_none() => format!("It fits, but the search never reached it. {would}"),
            _ if !row.tolls.is_empty() => match self.winner().and_then(|winner| Self::lighter(winner, row)) {
                Some(why) => format!("Evictions would make room, but the chosen node's victims matter less: {why}."),
                None if standing.is_eq() => "Its victims matter as little. Chance breaks the tie.".into(),
                None => "Its victims matter less, but the placement is pinned.".into(),
            },
            _ if !self.is_finalist(row) => format!("The search set it aside for scoring 0 or less. {would}"),
            Ordering::Less => "It scored better, but the placement is pinned.".into(),
            Ordering::Equal => format!("It tied. {}", self.tie_break()),
            Ordering::Greater => "It fits, but another node scored better.".into(),
        }
    }

    pub fn remarks(&self, plugins: &mut Plugins) -> Vec<String> {
        let Some(winner) = self.winner() else { return Vec::new() };
        let mut remarks = Vec::new();
        if let Some(own) = self.trace.own_choice.filter(|own| *own != winner.node) {
            remarks.push(format!("Without the pin, this run would have chosen {}.", self.name(own)));
        }
        if let Some(missed) = self.rivals(Ordering::Less).next().filter(|row| !self.is_finalist(row)) {
            let why = match missed.reached {
                _ if self.trace.stayed => "a sticky disk skips the search",
                _ if self.is_away(missed) => "its offer was away",
                None => "the search never reached it",
                Some(_) => "the search set it aside for scoring 0 or less, and never came back to it",
            };
            let (name, total) = (self.name(missed.node), self.number(self.total(missed)));
            let how = if missed.tolls.is_empty() {
                format!(" with {total}")
            } else {
                String::new()
            };
            remarks.push(format!("{name} would have won{how}, but {why}."));
        }
        remarks.extend(
            plugins
                .preferences
                .iter()
                .filter(|it| it.active)
                .filter_map(|it| it.part.remark(self.context)),
        );
        if !winner.victims.is_empty() {
            remarks.push(format!("To make room, it evicts {}.", self.context.cluster.alloc_names(&winner.victims)));
        }
        if self.context.request.only.is_none() && !self.trace.stayed && self.odds.is_none() {
            remarks.extend((0..plugins.scorers.len()).filter_map(|scorer| self.quirk(plugins, scorer)));
            remarks.extend(
                plugins
                    .scorers
                    .iter()
                    .filter(|it| it.active)
                    .filter_map(|it| it.part.silence(self.context))
                    .map(String::from),
            );
        }
        remarks
    }

    /// Names a scorer's quirk if other nodes would be the best without it.
    fn quirk(&self, plugins: &mut Plugins, scorer: usize) -> Option<String> {
        let rows: Vec<&Row> = self
            .rows
            .iter()
            .filter(|row| row.feasible && self.dropped_by(row).is_none())
            .collect();
        let real: Vec<Vec<Option<f64>>> = rows.iter().map(|row| row.scores.clone()).collect();
        let (mut fair, mut text) = (real.clone(), None);
        let part = Some(&mut plugins.scorers[scorer]).filter(|scorer| scorer.active)?;
        for (row, scores) in rows.iter().zip(&mut fair) {
            if let Some(quirk) = part
                .part
                .quirk(self.context, self.context.site(row.node).less(&row.victims))
            {
                (scores[scorer], text) = (quirk.fair, text.or(Some(quirk.text)));
            }
        }
        let best = |table: &[Vec<Option<f64>>]| -> Vec<NodeId> {
            let top = table.iter().min_by(|a, b| plugins.rank(a, b));
            let level = |scores: &[Option<f64>]| top.is_some_and(|top| plugins.rank(scores, top).is_eq());
            rows.iter()
                .zip(table)
                .filter(|(_, scores)| level(scores))
                .map(|(row, _)| row.node)
                .collect()
        };
        let (text, fair) = (text?, best(&fair));
        let names = self.context.cluster.node_names(fair.iter().copied());
        (fair != best(&real)).then(|| format!("{text} Without that, {names} would score best."))
    }
}
