//! How many of a job's allocations each value of an attribute holds, kept up as an evaluation goes on.

use super::{Context, Entry, NodeInfo};
use crate::engine::cluster::Domains;
use crate::model::{AllocId, GroupId, Operand, Scope};
use std::rc::Rc;

/// One value's allocations: those there before the evaluation, and what it has done since.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    pub existing: u32,
    pub placed: u32,
    pub updated: u32,
    pub stopped: u32,
    /// Crashed ones being replaced. They were never among the `existing`.
    pub cleared: u32,
    /// Of those running now, how many have the version being placed.
    pub same_version: u32,
}

impl Counts {
    /// How many are really there now.
    pub fn running(self) -> u32 {
        self.existing + self.placed - self.stopped
    }

    #[must_use]
    pub fn plus(self, other: Self) -> Self {
        Self {
            existing: self.existing + other.existing,
            placed: self.placed + other.placed,
            updated: self.updated + other.updated,
            stopped: self.stopped + other.stopped,
            cleared: self.cleared + other.cleared,
            same_version: self.same_version + other.same_version,
        }
    }
}

/// The counts for one attribute.
#[derive(Clone)]
pub struct Usage {
    domains: Rc<Domains>,
    /// By domain, for those that an allocation has `touched`.
    counts: Vec<Option<Counts>>,
    touched: Vec<usize>,
    epoch: u64,
    /// The evaluation, group and version that the counts are for.
    subject: Option<(u64, GroupId, u32)>,
    /// How much of the plan so far they reflect.
    seen: usize,
}

impl Usage {
    fn new(context: &Context, attribute: &Operand) -> Self {
        let (domains, epoch) = (context.cluster.domains(attribute), context.cluster.epoch());
        Self {
            counts: vec![None; domains.count()],
            domains,
            touched: Vec::new(),
            epoch,
            subject: None,
            seen: 0,
        }
    }

    pub fn domain_named(&self, value: &str) -> Option<usize> {
        self.domains.named(value)
    }

    /// The counts for the node's value, unless it lacks the attribute.
    pub fn at(&self, site: NodeInfo) -> Option<Counts> {
        Some(self.counts[self.domains.of(site.id)?].unwrap_or_default())
    }

    /// The domains that an allocation has touched.
    pub fn all(&self, context: &Context) -> impl Iterator<Item = (usize, Counts)> + use<'_> {
        context.spend(self.touched.len() as u64 / 4);
        self.touched
            .iter()
            .map(|domain| (*domain, self.counts[*domain].unwrap_or_default()))
    }

    /// The running allocations in `scope` on nodes that share this one's value.
    pub fn holders(&self, context: &Context, site: NodeInfo, scope: Scope) -> Vec<AllocId> {
        let running = context
            .groups(scope)
            .iter()
            .flat_map(|group| context.cluster.group(*group).running());
        running
            .filter(|id| self.domains.of(context.cluster.alloc(*id).node) == self.domains.of(site.id))
            .collect()
    }

    fn catch_up(&mut self, context: &Context, scope: Scope) {
        let subject = Some((context.plan_so_far.evaluation, context.request.group, context.request.version));
        let fresh = std::mem::replace(&mut self.subject, subject) != subject;
        if fresh {
            self.touched.drain(..).for_each(|domain| self.counts[domain] = None);
            self.seen = 0;
            for id in context
                .groups(scope)
                .iter()
                .flat_map(|group| context.cluster.group(*group).running())
            {
                self.count(context, scope, id, |counts, same| {
                    counts.existing += 1;
                    counts.same_version += same;
                });
            }
        }
        for &(entry, id) in &context.plan_so_far.entries[self.seen..] {
            self.count(context, scope, id, |counts, same| {
                let (column, by, running) = match entry {
                    Entry::Stopped => (&mut counts.stopped, 1, -1),
                    Entry::Restored => (&mut counts.stopped, -1, 1),
                    Entry::Cleared => (&mut counts.cleared, 1, 0),
                    Entry::Updated => (&mut counts.updated, 1, 0),
                    Entry::Placed => (&mut counts.placed, 1, 1),
                };
                *column = column.wrapping_add_signed(by);
                // A fresh count saw the cluster after this entry, so there it is taken back out.
                match fresh {
                    true => counts.existing = counts.existing.wrapping_add_signed(-running),
                    false => counts.same_version = counts.same_version.wrapping_add_signed(running * same as i32),
                }
            });
        }
        self.seen = context.plan_so_far.entries.len();
    }

    fn count(&mut self, context: &Context, scope: Scope, id: AllocId, change: impl FnOnce(&mut Counts, u32)) {
        let alloc = context.cluster.alloc(id);
        if context.groups(scope).contains(&alloc.group)
            && let Some(domain) = self.domains.of(alloc.node)
        {
            self.touched.extend(self.counts[domain].is_none().then_some(domain));
            change(self.counts[domain].get_or_insert_default(), u32::from(alloc.version == context.request.version));
        }
    }
}

/// A [`Usage`] for each rule of the request that a part serves.
#[derive(Clone, Default)]
pub struct Usages(Vec<(Scope, Usage)>);

impl Usages {
    /// Brings the counts up to date, and says whether there is any rule.
    pub fn prepare<'a>(&mut self, context: &Context, rules: impl IntoIterator<Item = (&'a Operand, Scope)>) -> bool {
        let mut any = false;
        for (at, (attribute, scope)) in rules.into_iter().enumerate() {
            let wanted = (scope, attribute, context.cluster.epoch());
            if self
                .0
                .get(at)
                .is_none_or(|(known, usage)| (*known, &usage.domains.key, usage.epoch) != wanted)
            {
                self.0.truncate(at);
                self.0.push((scope, Usage::new(context, attribute)));
            }
            self.0[at].1.catch_up(context, scope);
            any = true;
        }
        any
    }

    /// The counts for a rule, by its position among those given to `prepare`.
    pub fn of(&self, rule: usize) -> &Usage {
        &self.0[rule].1
    }
}
