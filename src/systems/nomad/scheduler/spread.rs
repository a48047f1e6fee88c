//! The `allocation-spread` score: one term for each spread, even or by targets.

use super::{Release, reckon, searches};
use crate::engine::pipeline::{Context, Counts, NodeInfo, Quirk, Scorer, Sight, Usage, Usages};
use crate::model::{Scope, Spread};
use crate::record::{decimal, short};

#[derive(Clone)]
pub struct AllocationSpread {
    pools_untargeted: bool,
    usages: Usages,
    /// For each spread, as Nomad counts.
    standings: Vec<Standing>,
    /// For each spread, counting only what runs with the version being placed. Worked out for explanations.
    fair: Vec<Standing>,
    /// The lowest term of a target so far in this evaluation.
    lowest: (u64, f64),
}

/// How all of an attribute's values stand.
#[derive(Clone, Default)]
struct Standing {
    /// The least and the greatest use among the values that have an entry.
    range: Option<(u32, u32)>,
    /// The use of all the values that have no target.
    untargeted: u32,
}

/// A way to count a value's allocations.
type Reckoning = fn(Counts) -> u32;

/// One spread's part of a node's score, with the numbers that made it.
enum Term {
    NoAttribute,
    NoEntries,
    Even { used: u32, low: u32, high: u32 },
    Unwanted(f64),
    Target { used: u32, wanted: f64, weight: f64, weights: f64 },
}

impl Term {
    fn value(&self) -> f64 {
        match *self {
            Self::NoAttribute => -1.0,
            Self::NoEntries => 0.0,
            Self::Even { used, low, high } if used == low && low == high => -1.0,
            Self::Even { used, low: 0, .. } => [-1.0, 1.0][usize::from(used == 0)],
            Self::Even { used, low, high } if used == low => f64::from(high - low) / f64::from(low),
            Self::Even { used, low, .. } => (f64::from(low) - f64::from(used)) / f64::from(low),
            Self::Unwanted(term) => term,
            Self::Target { used, wanted, weight, weights } => {
                (wanted - f64::from(used + 1)) / wanted * (weight / weights)
            }
        }
    }

    fn working(&self) -> String {
        let formula = match *self {
            Self::NoAttribute => "not set on this node".into(),
            Self::NoEntries => "the group runs nowhere yet".into(),
            Self::Even { used, low, high } if used == low && low == high => format!("every value in use has {used}"),
            Self::Even { used, low: 0, .. } => format!("has {used}, and the emptiest value in use has 0"),
            Self::Even { used, low, high } if used == low => format!("has {used}, the least; ({high} − {low}) / {low}"),
            Self::Even { used, low, .. } => format!("has {used}, the least in use is {low}; ({low} − {used}) / {low}"),
            Self::Unwanted(_) => "no target wants any".into(),
            Self::Target { used, wanted, weight, weights } => {
                let wanted = short(wanted);
                format!("has {used}, wants {wanted}; ({wanted} − ({used} + 1)) / {wanted} × {weight} / {weights}")
            }
        };
        format!("{formula} → {}", decimal(self.value()))
    }
}

/// Where the job and its group both spread over one attribute, the job's block is used for both.
fn in_force<'a>(context: &Context<'a>, at: usize) -> &'a Spread {
    let spreads = &context.spec().spreads;
    spreads[..at]
        .iter()
        .find(|earlier| earlier.attribute == spreads[at].attribute)
        .unwrap_or(&spreads[at])
}

fn standing(context: &Context, spread: &Spread, usage: &Usage, reckon: Reckoning) -> Standing {
    if spread.targets.is_empty() {
        let entries = usage
            .all(context)
            .filter(|(_, counts)| counts.existing + counts.placed + counts.updated > 0);
        let uses = entries.map(|(_, counts)| reckon(counts)).map(|used| (used, used));
        return Standing { range: uses.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))), untargeted: 0 };
    }
    let targeted: Vec<usize> = spread
        .targets
        .iter()
        .filter_map(|(value, _)| usage.domain_named(value))
        .collect();
    let others = usage
        .all(context)
        .filter(|(value, _)| !targeted.contains(value))
        .map(|(_, counts)| counts);
    Standing { range: None, untargeted: others.reduce(Counts::plus).map_or(0, reckon) }
}

impl AllocationSpread {
    pub fn new(release: Release) -> Self {
        let (usages, standings, fair) = Default::default();
        Self {
            pools_untargeted: release.pools_untargeted,
            usages,
            standings,
            fair,
            lowest: (0, -1.0),
        }
    }

    fn standings(&mut self, context: &Context, reckon: Reckoning) -> Vec<Standing> {
        (0..context.spec().spreads.len())
            .map(|at| standing(context, in_force(context, at), self.usages.of(at), reckon))
            .collect()
    }

    fn term(&mut self, context: &Context, site: NodeInfo, at: usize, fair: bool) -> Term {
        let spread = in_force(context, at);
        let Some(counts) = self.usages.of(at).at(site) else {
            return Term::NoAttribute;
        };
        let (standing, used) = if fair {
            (&self.fair[at], counts.same_version)
        } else {
            (&self.standings[at], reckon(counts))
        };
        if spread.targets.is_empty() {
            return standing
                .range
                .map_or(Term::NoEntries, |(low, high)| Term::Even { used, low, high });
        }
        let count = f64::from(context.spec().count);
        let share = |percent: u32| f64::from(percent) / 100.0 * count;
        let target = |name: &str| {
            spread
                .targets
                .iter()
                .find(|(value, _)| value == name)
                .map(|(_, it)| share(*it))
        };
        let named: f64 = spread.targets.iter().map(|(_, percent)| share(*percent)).sum();
        let rest = if named > 0.0 && named < count {
            Some(count - named)
        } else {
            target("*")
        };
        let (wanted, used) = match spread.attribute.on(site.node()).and_then(target) {
            Some(wanted) => (Some(wanted), used),
            None => (rest, if self.pools_untargeted { standing.untargeted } else { used }),
        };
        let weights = context.spec().spreads.iter().map(|spread| f64::from(spread.weight)).sum();
        match wanted {
            None => Term::Unwanted(-1.0),
            Some(0.0) => Term::Unwanted(self.lowest.1),
            Some(wanted) => Term::Target { used, wanted, weight: spread.weight.into(), weights },
        }
    }
}

impl Scorer for AllocationSpread {
    fn prepare(&mut self, context: &Context) -> bool {
        if !searches(context)
            || !self
                .usages
                .prepare(context, context.spec().spreads.iter().map(|it| (&it.attribute, Scope::Group)))
        {
            return false;
        }
        if self.lowest.0 != context.plan_so_far.evaluation {
            self.lowest = (context.plan_so_far.evaluation, -1.0);
        }
        self.standings = self.standings(context, reckon);
        self.fair.clear();
        true
    }

    /// Where a target is 0, a node's score depends on which were scored before it.
    fn remembers(&self, context: &Context) -> bool {
        let spreads = || {
            context
                .job()
                .groups
                .iter()
                .map(|group| &**group)
                .chain([context.spec()])
                .flat_map(|it| &it.spreads)
        };
        spreads()
            .flat_map(|spread| &spread.targets)
            .any(|(_, percent)| *percent == 0)
            || context.spec().count == 0
    }

    fn sight(&self, context: &Context) -> Sight {
        if self.remembers(context) { Sight::Anything } else { Sight::Domain }
    }

    fn score(&mut self, context: &Context, site: NodeInfo) -> Option<f64> {
        let mut sum = 0.0;
        for at in 0..self.standings.len() {
            let term = self.term(context, site, at, false);
            if matches!(term, Term::Target { .. }) {
                self.lowest.1 = self.lowest.1.min(term.value());
            }
            sum += term.value();
        }
        (sum != 0.0).then_some(sum)
    }

    fn working(&mut self, context: &Context, site: NodeInfo) -> String {
        let mut lines = vec![format!("counts only the group {}, of any version", context.spec().name)];
        for (at, spread) in context.spec().spreads.iter().enumerate() {
            let value = spread
                .attribute
                .on(site.node())
                .map_or(String::new(), |value| format!(" \"{value}\""));
            lines.push(format!("{}{value} {}", spread.attribute, self.term(context, site, at, false).working()));
            let counts = self.usages.of(at).at(site).unwrap_or_default();
            if let old @ 1.. = counts.running() - counts.same_version {
                lines.push(format!("  {old} of them run another version"));
            }
            if reckon(counts) != counts.running() {
                lines.push(format!("  Nomad miscounts here: {} really run", counts.running()));
            }
        }
        lines.join("\n")
    }

    fn silence(&self, context: &Context) -> Option<&'static str> {
        let even = context.spec().spreads.iter().all(|spread| spread.targets.is_empty());
        (even && self.standings.iter().all(|standing| standing.range.is_none()))
            .then_some("Spread has no say: it counts only this group, which runs nowhere yet, and never other jobs.")
    }

    fn quirk(&mut self, context: &Context, site: NodeInfo) -> Option<Quirk> {
        let (mut old, mut miscounted) = (false, false);
        if self.fair.is_empty() {
            self.fair = self.standings(context, |counts| counts.same_version);
        }
        for at in 0..self.standings.len() {
            let counts = self.usages.of(at).at(site).unwrap_or_default();
            old |= counts.running() != counts.same_version;
            miscounted |= counts.running() != reckon(counts);
        }
        let sum = |this: &mut Self, fair| {
            (0..this.fair.len())
                .map(|at| this.term(context, site, at, fair).value())
                .sum()
        };
        let (real, fair): (f64, f64) = (sum(self, false), sum(self, true));
        let text = match (old, miscounted) {
            (true, _) => "Spread counts the outgoing version too, though it is about to stop.",
            (_, true) => {
                "Spread miscounts within a plan: an update in place counts twice, and a crash is taken off twice."
            }
            _ if real != fair => "Spread's counts include the outgoing version and updates in place.",
            _ => return None,
        };
        Some(Quirk { text, fair: (fair != 0.0).then_some(fair) })
    }
}
