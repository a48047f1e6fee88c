//! A policy's parts, and how their answers are put together.

use super::{
    Context, EvictionCost, FRESH_LOOK, Filter, FilterKind, Memory, NodeInfo, Preempt, Preference, Scorer, Search, Sight,
};
use crate::model::AllocId;
use std::{cmp::Ordering, rc::Rc};

#[derive(Clone)]
pub struct Named<T> {
    pub name: Rc<str>,
    pub help: Rc<str>,
    pub part: T,
    /// What a scorer's value is multiplied by.
    pub weight: f64,
    /// Whether it has anything to say about the placement under way.
    pub(super) active: bool,
    pub(super) sight: Sight,
}

impl<T> Named<T> {
    pub fn new(name: &str, help: &str, part: T, weight: f64) -> Self {
        Self {
            name: name.into(),
            help: help.into(),
            part,
            weight,
            active: false,
            sight: Sight::Anything,
        }
    }

    pub(super) fn sees(&self, sight: Sight) -> bool {
        self.active && self.sight == sight
    }
}

/// How a node's scores become its total.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combine {
    /// The mean of those that count, by weight.
    Mean,
    Sum,
    /// The first that counts is the total, and each later one only breaks ties.
    InOrder,
}

impl Combine {
    /// The total of these scores, each with its weight. It is a number only if they all are.
    pub(super) fn total(self, mut counted: impl Iterator<Item = (f64, f64)>) -> f64 {
        if self == Self::InOrder {
            let first = counted.next().map_or(0.0, |(score, weight)| score * weight);
            return if counted.all(|(score, _)| score.is_finite()) {
                first
            } else {
                f64::NAN
            };
        }
        let add = |(sum, weights), (score, weight): (f64, f64)| (sum + score * weight, weights + weight.abs());
        let (sum, weights) = counted.fold((0.0, 0.0), add);
        if self == Self::Mean && weights > 0.0 { sum / weights } else { sum }
    }
}

/// How one of the scored nodes is chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pick {
    /// The best; the earliest wins a tie.
    First,
    /// The best; chance breaks a tie.
    Random,
    /// Any, with a chance in proportion to its total.
    Weighted,
}

#[derive(Clone)]
pub struct Pipeline {
    pub plugins: Plugins,
    pub search: Box<dyn Search>,
    pub pick: Pick,
    /// Whether an allocation with a sticky disk first tries the node of the one that it replaces.
    pub keeps_sticky_disks: bool,
    pub memory: Memory,
}

/// The parts that judge a node. They never see the dice, so a copy can be asked about any node.
#[derive(Clone)]
pub struct Plugins {
    pub filters: Vec<Named<Box<dyn Filter>>>,
    pub preferences: Vec<Named<Box<dyn Preference>>>,
    pub scorers: Vec<Named<Box<dyn Scorer>>>,
    pub combine: Combine,
    pub lowest_wins: bool,
    pub preempt: Option<Box<dyn Preempt>>,
    /// The work done since this was last taken.
    pub work: u64,
}

/// Whether a node can take the allocation.
pub(super) enum Admission {
    Fits,
    /// With these gone. If `enough` is false, the scheduler only believes so.
    Evicting {
        victims: Vec<AllocId>,
        enough: bool,
    },
    /// By this filter.
    Rejected(usize),
}

impl Plugins {
    pub fn prepare_filters(&mut self, context: &Context) {
        self.work += FRESH_LOOK;
        self.filters
            .iter_mut()
            .for_each(|filter| filter.active = filter.part.prepare(context));
    }

    pub(super) fn prepare(&mut self, context: &Context) {
        self.prepare_filters(context);
        self.preferences
            .iter_mut()
            .for_each(|narrower| narrower.active = narrower.part.prepare(context));
        self.scorers
            .iter_mut()
            .for_each(|scorer| scorer.active = scorer.part.prepare(context));
    }

    /// Asks the prepared parts what they see, and says whether none of them sees more than a domain.
    pub(super) fn take_sights(&mut self, context: &Context) -> bool {
        fn take<T>(parts: &mut [Named<T>], sight: impl Fn(&T) -> Sight) -> bool {
            parts
                .iter_mut()
                .filter(|it| it.active)
                .for_each(|it| it.sight = sight(&it.part));
            !parts.iter().any(|it| it.sees(Sight::Anything))
        }
        take(&mut self.filters, |it| it.sight(context))
            & take(&mut self.preferences, |it| it.sight(context))
            & take(&mut self.scorers, |it| it.sight(context))
    }

    /// The first filter to reject the node, among those with a concern in the range.
    pub fn veto(
        &mut self,
        context: &Context,
        site: NodeInfo,
        concerns: std::ops::RangeInclusive<FilterKind>,
    ) -> Option<usize> {
        self.work += FRESH_LOOK;
        self.filters.iter_mut().position(|filter| {
            filter.active && concerns.contains(&filter.part.kind()) && !filter.part.passes(context, site)
        })
    }

    fn any_veto(&mut self, context: &Context, site: NodeInfo) -> Option<usize> {
        self.work += FRESH_LOOK + site.without.len() as u64;
        self.filters
            .iter_mut()
            .position(|filter| filter.active && !filter.part.passes(context, site))
    }

    pub(super) fn admit(&mut self, context: &Context, site: NodeInfo, evict: bool) -> Admission {
        let Some(filter) = self.any_veto(context, site) else { return Admission::Fits };
        if !evict || self.filters[filter].part.kind() != FilterKind::Room {
            return Admission::Rejected(filter);
        }
        self.work += site.state.allocs.len() as u64 * 4;
        let preempt = self.preempt.take();
        let mut fits = |victims: &[AllocId]| self.any_veto(context, site.less(victims)).is_none();
        let victims = preempt
            .as_ref()
            .and_then(|preempt| preempt.victims(context, site, &mut fits));
        let admission = victims.map(|victims| Admission::Evicting { enough: fits(&victims), victims });
        self.preempt = preempt;
        admission.unwrap_or(Admission::Rejected(filter))
    }

    pub(super) fn tolls(&self, context: &Context, site: NodeInfo) -> Vec<EvictionCost> {
        self.preempt
            .as_ref()
            .map(|preempt| preempt.tolls(context, site))
            .unwrap_or_default()
    }

    /// Puts each scorer's value for the node in `scores`.
    pub(super) fn score(&mut self, context: &Context, site: NodeInfo, scores: &mut Vec<Option<f64>>) {
        self.work += FRESH_LOOK;
        scores.clear();
        scores.extend(
            self.scorers
                .iter_mut()
                .map(|each| if each.active { each.part.score(context, site) } else { None }),
        );
    }

    /// The scores that count, each with its weight.
    pub(super) fn counted(&self, scores: &[Option<f64>]) -> impl Iterator<Item = (f64, f64)> {
        scores
            .iter()
            .zip(&self.scorers)
            .filter_map(|(score, scorer)| Some(((*score)?, scorer.weight)))
    }

    pub(super) fn divisor(&self, scores: &[Option<f64>]) -> f64 {
        let weights = self.counted(scores).fold(0.0, |sum, (_, weight)| sum + weight.abs());
        if self.combine == Combine::Mean && weights > 0.0 {
            weights
        } else {
            1.0
        }
    }

    pub(super) fn total(&self, scores: &[Option<f64>]) -> f64 {
        self.combine.total(self.counted(scores))
    }

    /// `Less` means that the first is better.
    pub(super) fn rank_totals(&self, first: f64, second: f64) -> Ordering {
        let order = first.partial_cmp(&second).unwrap_or(Ordering::Equal);
        if self.lowest_wins { order } else { order.reverse() }
    }

    /// Like [`Plugins::rank_totals`], with later scores breaking ties where the policy has them do so.
    pub(super) fn rank(&self, first: &[Option<f64>], second: &[Option<f64>]) -> Ordering {
        if self.combine != Combine::InOrder {
            return self.rank_totals(self.total(first), self.total(second));
        }
        let pairs = self.counted(first).zip(self.counted(second));
        pairs.fold(Ordering::Equal, |order, ((a, x), (b, y))| order.then(self.rank_totals(a * x, b * y)))
    }
}
