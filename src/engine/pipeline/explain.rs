//! Turns a trace into an explanation. A copy of the parts is asked about every node that the search
//! did not reach, so that watching changes nothing.

use super::stages::Admission;
use super::wording::Story;
use super::{Combine, Context, EvictionCost, Landing, Pick, Pipeline, Plugins, Trace, decide};
use crate::model::{AllocId, NodeId};
use crate::record::{Candidate, Column, Explanation, Funnel, Rejection, Score, Stages, short};
use std::collections::BTreeMap;

/// Past this many rows of either kind, the page's explanations carry no more words.
const WORDED_ROWS: usize = 200;

/// How much of an explanation is put into words.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Detail {
    /// Every rejection's reason, and no formulas.
    Reasons,
    /// Everything, for the first rows and for this node.
    Full(Option<NodeId>),
}

/// A node that fits, and all that is known about it.
pub(super) struct Row {
    pub node: NodeId,
    pub reached: Option<u32>,
    pub scores: Vec<Option<f64>>,
    pub total: f64,
    pub victims: Vec<AllocId>,
    /// The harm in that, where it and not the scores decided.
    pub tolls: Vec<EvictionCost>,
    /// False if its victims would not really make room.
    pub feasible: bool,
}

impl Pipeline {
    /// Call it after [`Pipeline::decide`], before the cluster changes.
    pub fn explain(&self, context: &Context, trace: &Trace, landing: Option<&Landing>, detail: Detail) -> Explanation {
        let mut plugins = self.plugins.clone();
        let chosen = landing.map(|landing| landing.node);
        let (mut rows, rejected) = survey(&mut plugins, context, trace, landing, detail);
        let odds: Option<BTreeMap<NodeId, f64>> =
            (self.pick == Pick::Weighted).then(|| decide::odds(&trace.finalists).collect());
        let dropped_at = |row: &Row| std::cmp::Reverse(trace.dropped.get(&row.node).copied().unwrap_or(usize::MAX));
        rows.sort_by(|a, b| {
            let standing = |row: &Row| (Some(row.node) != chosen, dropped_at(row));
            let arrival = |row: &Row| (row.reached.unwrap_or(u32::MAX), row.node);
            let by_score = || match plugins.combine {
                Combine::InOrder => plugins.rank(&a.scores, &b.scores),
                _ => plugins.rank_totals(a.total, b.total),
            };
            let merit = || a.tolls.cmp(&b.tolls).then_with(by_score);
            standing(a)
                .cmp(&standing(b))
                .then_with(merit)
                .then(arrival(a).cmp(&arrival(b)))
        });

        let site = rows.first().map(|row| context.site(row.node));
        let whole = odds.is_none()
            && rows.iter().all(|row| row.total.fract() == 0.0)
            && (plugins.lowest_wins
                || rows.iter().any(|row| row.total.abs() >= 100.0)
                || site.is_some_and(|site| {
                    plugins
                        .scorers
                        .iter_mut()
                        .any(|it| it.active && it.part.raw(context, site).is_some())
                }));
        let story = Story {
            pipeline: self,
            context,
            trace,
            rows: &rows,
            chosen,
            odds: odds.as_ref(),
            whole,
        };
        let mut candidates = Vec::with_capacity(rows.len());
        for (at, row) in rows.iter().enumerate() {
            let worded = matches!(detail, Detail::Full(focus) if at < WORDED_ROWS || focus == Some(row.node));
            candidates.push(candidate(&mut plugins, &story, row, worded));
        }
        let names = plugins.preferences.iter().map(|it| (&it.name, &it.help, true));
        let names = names.chain(plugins.scorers.iter().map(|it| (&it.name, &it.help, false)));
        let mut columns: Vec<Column> = names
            .map(|(name, help, preference)| Column { name: name.to_string(), help: help.to_string(), preference })
            .collect();
        for at in (0..columns.len()).rev() {
            if candidates.iter().all(|candidate| candidate.scores[at].is_none()) {
                columns.remove(at);
                candidates
                    .iter_mut()
                    .for_each(|candidate| drop(candidate.scores.remove(at)));
            }
        }
        let searched = rows.iter().filter(|row| row.reached.is_some()).count() as u32;
        Explanation {
            node: chosen,
            own_choice: trace.own_choice,
            headline: story.headline(&rejected),
            remarks: if detail == Detail::Reasons {
                Vec::new()
            } else {
                story.remarks(&mut plugins)
            },
            funnel: Funnel {
                all: context.cluster.node_ids().len() as u32,
                fit: rows.len() as u32,
                searched,
            },
            search: story.search(),
            columns,
            lowest_wins: plugins.lowest_wins && odds.is_none(),
            drawn: odds.is_some(),
            candidates,
            rejected,
        }
    }
}

/// Sorts every node into those that fit and those that do not.
fn survey(
    plugins: &mut Plugins,
    context: &Context,
    trace: &Trace,
    landing: Option<&Landing>,
    detail: Detail,
) -> (Vec<Row>, Vec<Rejection>) {
    let reached: BTreeMap<NodeId, usize> = trace
        .reached
        .iter()
        .enumerate()
        .map(|(at, (node, _))| (*node, at))
        .collect();
    let (mut rows, mut rejected) = (Vec::new(), Vec::new());
    for node in context.cluster.node_ids() {
        let site = context.site(node);
        let evict = trace.evicting || landing.is_some_and(|landing| landing.node == node);
        let (victims, feasible) = match plugins.admit(context, site, evict) {
            Admission::Fits => (Vec::new(), true),
            Admission::Evicting { victims, enough } => (victims, enough),
            Admission::Rejected(filter) => {
                let filter = &mut plugins.filters[filter];
                let mute =
                    matches!(detail, Detail::Full(focus) if rejected.len() >= WORDED_ROWS && focus != Some(node));
                let objection = if mute {
                    String::new().into()
                } else {
                    filter.part.objection(context, site)
                };
                let (reason, blockers) = (objection.reason, objection.blockers);
                rejected.push(Rejection { node, filter: filter.name.to_string(), reason, blockers });
                continue;
            }
        };
        let mut scores = Vec::new();
        match reached.get(&node) {
            Some(at) => scores.clone_from(&trace.reached[*at].1),
            None => plugins.score(context, site.less(&victims), &mut scores),
        }
        // A formula may have no value on a node that the real search was spared.
        scores
            .iter_mut()
            .for_each(|score| *score = score.filter(|score| score.is_finite()));
        let tolls = if trace.evicting {
            plugins.tolls(context, site.less(&victims))
        } else {
            Vec::new()
        };
        let total = plugins.total(&scores);
        rows.push(Row {
            node,
            reached: reached.get(&node).map(|at| *at as u32),
            scores,
            total,
            victims,
            tolls,
            feasible,
        });
    }
    (rows, rejected)
}

fn candidate(plugins: &mut Plugins, story: &Story, row: &Row, worded: bool) -> Candidate {
    let (context, site) = (story.context, story.context.site(row.node).less(&row.victims));
    let (combined, total) = (row.total, story.total(row));
    let scale = if combined == 0.0 { 1.0 } else { total / combined } / plugins.divisor(&row.scores);
    let mut scores: Vec<Option<Score>> = Vec::with_capacity(plugins.preferences.len() + plugins.scorers.len());
    for narrower in &mut plugins.preferences {
        let evidence = if narrower.active {
            narrower.part.evidence(context, site)
        } else {
            None
        };
        scores.push(evidence.map(|(value, working)| Score { value, share: 0.0, working, stages: None }));
    }
    let mut adds = true;
    for (scorer, value) in plugins.scorers.iter_mut().zip(&row.scores) {
        scores.push(value.map(|value| {
            let share = if adds { value * scorer.weight * scale } else { 0.0 };
            adds = plugins.combine != Combine::InOrder;
            let (mut working, weight) = (
                if worded {
                    scorer.part.working(context, site)
                } else {
                    String::new()
                },
                scorer.weight,
            );
            let Some(raw) = scorer.part.raw(context, site) else {
                return Score { value, share, working, stages: None };
            };
            if worded && weight != 1.0 {
                working += &format!("\n{} × the weight {} = {}", short(value), short(weight), short(value * weight));
            }
            Score {
                value: value * weight,
                share,
                working,
                stages: Some(Stages { raw, normalised: value, weight }),
            }
        }));
    }
    let standing = story.standing(row);
    Candidate {
        node: row.node,
        reached: row.reached,
        dropped_by: story.dropped_by(row).map(Into::into),
        away: story.is_away(row),
        scores,
        total,
        working: if worded { working(plugins, story, row) } else { String::new() },
        tied: standing.is_some_and(|order| order.is_eq()),
        better: standing.is_some_and(|order| order.is_lt()),
        verdict: if worded { story.verdict(row) } else { String::new() },
        victims: row.victims.clone(),
    }
}

/// How the scores make the total.
fn working(plugins: &Plugins, story: &Story, row: &Row) -> String {
    let total = story.number(story.total(row));
    if story.odds.is_some() {
        let sum: f64 = story.trace.finalists.iter().map(|rated| rated.total.max(0.0)).sum();
        return match row.reached {
            Some(_) if sum > 0.0 => format!("{} / {} = {total}", short(row.total.max(0.0)), short(sum)),
            Some(_) => format!("1 / {} = {total}", story.trace.finalists.len()),
            None => "not in the draw, so 0".into(),
        };
    }
    let mut terms = String::new();
    for (score, weight) in plugins.counted(&row.scores) {
        let sign = match (terms.is_empty(), score * weight < 0.0) {
            (true, negative) => ["", "−"][usize::from(negative)],
            (false, negative) if plugins.combine == Combine::InOrder => [", then ", ", then −"][usize::from(negative)],
            (false, negative) => [" + ", " − "][usize::from(negative)],
        };
        let factor = if weight.abs() == 1.0 {
            String::new()
        } else {
            format!("{} × ", short(weight.abs()))
        };
        terms += &format!("{sign}{factor}{}", story.number(score.abs()));
    }
    let divisor = short(plugins.divisor(&row.scores));
    match (plugins.combine, plugins.counted(&row.scores).count()) {
        (_, 0) => "no scorer counts, so 0".into(),
        (Combine::InOrder, _) => terms,
        (Combine::Sum, _) => format!("{terms} = {total}"),
        (Combine::Mean, 1) => format!("{terms} / {divisor} = {total}"),
        (Combine::Mean, _) => format!("({terms}) / {divisor} = {total}"),
    }
}
