//! One type for filters of every trait, and ways to build a filter out of others.

use super::{ByDomain, ClusterWide, Dependency, NodeLocal, WithState};
use crate::engine::pipeline::{ClusterFilter, Context, DomainFilter, Filter, FilterKind};
use crate::engine::pipeline::{NodeDomains, NodeInfo, Objection, Refusal};
use std::rc::Rc;

/// A filter of any trait, or several that act as one.
#[derive(Clone)]
pub struct AnyFilter {
    pub(in crate::engine::pipeline) checks: Vec<FilterCheck>,
}

/// One of the plugins inside an [`AnyFilter`]. Each is cached, or not, as its own trait allows.
#[derive(Clone)]
pub(in crate::engine::pipeline) struct FilterCheck {
    adapter: Rc<dyn FilterAdapter>,
    pub kind: FilterKind,
    pub dependency: Dependency,
    /// It is skipped unless all of these hold.
    conditions: Vec<fn(&Context) -> bool>,
    pub prefix: Option<&'static str>,
}

/// Anything that can serve as a filter: a [`Filter`], a [`DomainFilter`], a [`ClusterFilter`] or an [`AnyFilter`].
/// The compiler infers the type parameter, which only keeps those implementations apart.
pub trait IntoFilter<Marker> {
    /// Wraps the filter.
    fn into_filter(self) -> AnyFilter;
}

impl AnyFilter {
    /// Wraps a filter of any trait.
    pub fn new<Marker>(filter: impl IntoFilter<Marker>) -> Self {
        filter.into_filter()
    }

    /// Returns a filter that a node passes only if it passes both. The first to reject it gives the reason.
    #[must_use]
    pub fn and<Marker>(mut self, other: impl IntoFilter<Marker>) -> Self {
        self.checks.extend(other.into_filter().checks);
        self
    }

    /// Returns this filter, skipped for any placement where the condition does not hold.
    #[must_use]
    pub fn only_if(mut self, condition: fn(&Context) -> bool) -> Self {
        for check in &mut self.checks {
            check.conditions.push(condition);
        }
        self
    }

    /// Returns this filter, with its reasons led by the words that a real scheduler prints, and a colon.
    #[must_use]
    pub fn with_prefix(mut self, prefix: &'static str) -> Self {
        for check in &mut self.checks {
            check.prefix = Some(prefix);
        }
        self
    }

    /// Returns this filter, with any kind that comes before `kind` raised to it.
    #[must_use]
    pub fn with_kind_at_least(mut self, kind: FilterKind) -> Self {
        for check in &mut self.checks {
            check.kind = check.kind.max(kind);
        }
        self
    }

    /// Returns what the filter looks at. For several that act as one, it is the kind of the first.
    pub fn kind(&self) -> FilterKind {
        self.checks[0].kind
    }

    fn of(adapter: impl FilterAdapter + 'static, kind: FilterKind, dependency: Dependency) -> Self {
        let check = FilterCheck {
            adapter: Rc::new(adapter),
            kind,
            dependency,
            conditions: Vec::new(),
            prefix: None,
        };
        Self { checks: vec![check] }
    }
}

impl FilterCheck {
    /// Returns whether `prepare` gives the same result for all requests of one shape.
    pub fn is_set_by_shape(&self) -> bool {
        self.dependency != Dependency::Cluster && self.conditions.is_empty()
    }

    /// Returns `None` if there is nothing to check in this placement.
    pub fn prepare(&self, context: &Context) -> Option<Rc<dyn PreparedFilter>> {
        if !self.conditions.iter().all(|condition| condition(context)) {
            return None;
        }
        self.adapter.clone().prepare(context)
    }
}

trait FilterAdapter {
    fn prepare(self: Rc<Self>, context: &Context) -> Option<Rc<dyn PreparedFilter>>;
}

pub(in crate::engine::pipeline) trait PreparedFilter {
    fn passes(&self, node: NodeInfo) -> bool;
    fn explain(&self, node: NodeInfo) -> Objection;

    fn reported_as(&self, _node: NodeInfo) -> Vec<String> {
        Vec::new()
    }

    fn volumes(&self) -> Vec<String> {
        Vec::new()
    }

    fn refusal(&self, _context: &Context) -> Option<Refusal> {
        None
    }
}

impl IntoFilter<Self> for AnyFilter {
    fn into_filter(self) -> AnyFilter {
        self
    }
}

impl<F: Filter> IntoFilter<NodeLocal<F>> for F {
    fn into_filter(self) -> AnyFilter {
        let kind = self.kind();
        AnyFilter::of(NodeLocal(self), kind, Dependency::Node)
    }
}

impl<F: Filter> FilterAdapter for NodeLocal<F> {
    fn prepare(self: Rc<Self>, context: &Context) -> Option<Rc<dyn PreparedFilter>> {
        if self.0.applies(&context.shape) { Some(self) } else { None }
    }
}

impl<F: Filter> PreparedFilter for NodeLocal<F> {
    fn passes(&self, node: NodeInfo) -> bool {
        self.0.passes(&node.context().shape, node)
    }

    fn explain(&self, node: NodeInfo) -> Objection {
        self.0.explain(node.context(), node)
    }

    fn reported_as(&self, node: NodeInfo) -> Vec<String> {
        self.0.reported_as(&node.context().shape, node)
    }
}

impl<F: DomainFilter> IntoFilter<ByDomain<F>> for F {
    fn into_filter(self) -> AnyFilter {
        AnyFilter::of(ByDomain(self), FilterKind::Peers, Dependency::Domains)
    }
}

impl<F: DomainFilter> FilterAdapter for ByDomain<F> {
    fn prepare(self: Rc<Self>, context: &Context) -> Option<Rc<dyn PreparedFilter>> {
        if self.0.applies(&context.shape) { Some(self) } else { None }
    }
}

impl<F: DomainFilter> PreparedFilter for ByDomain<F> {
    fn passes(&self, node: NodeInfo) -> bool {
        self.0.passes(&node.context().shape, NodeDomains::of(node))
    }

    fn explain(&self, node: NodeInfo) -> Objection {
        self.0.explain(node.context(), node)
    }
}

impl<F: ClusterFilter> IntoFilter<ClusterWide<F>> for F {
    fn into_filter(self) -> AnyFilter {
        let kind = self.kind();
        AnyFilter::of(ClusterWide(self), kind, Dependency::Cluster)
    }
}

impl<F: ClusterFilter> FilterAdapter for ClusterWide<F> {
    fn prepare(self: Rc<Self>, context: &Context) -> Option<Rc<dyn PreparedFilter>> {
        let state = self.0.prepare(context)?;
        Some(Rc::new(WithState { adapter: self, state }))
    }
}

impl<F: ClusterFilter> PreparedFilter for WithState<ClusterWide<F>, F::State> {
    fn passes(&self, node: NodeInfo) -> bool {
        self.adapter.0.passes(&self.state, node.context(), node)
    }

    fn explain(&self, node: NodeInfo) -> Objection {
        self.adapter.0.explain(&self.state, node.context(), node)
    }

    fn reported_as(&self, node: NodeInfo) -> Vec<String> {
        self.adapter.0.reported_as(&self.state, node.context(), node)
    }

    fn volumes(&self) -> Vec<String> {
        self.adapter.0.volumes(&self.state)
    }

    fn refusal(&self, context: &Context) -> Option<Refusal> {
        self.adapter.0.refusal(&self.state, context)
    }
}
