//! One type for preferences of every trait.

use super::{ByDomain, ClusterWide, Dependency, NodeLocal, WithState};
use crate::engine::pipeline::{ClusterPreference, Context, DomainPreference, Evidence, NodeInfo, Preference};
use crate::model::NodeId;
use std::cell::RefCell;
use std::rc::Rc;

/// A preference of any trait.
#[derive(Clone)]
pub struct AnyPreference {
    adapter: Rc<dyn PreferenceAdapter>,
    pub(in crate::engine::pipeline) dependency: Dependency,
}

/// Anything that can serve as a preference: a [`Preference`], a [`DomainPreference`] or a [`ClusterPreference`].
/// The compiler infers the type parameter, which only keeps those implementations apart.
pub trait IntoPreference<Marker> {
    /// Wraps the preference.
    fn into_preference(self) -> AnyPreference;
}

impl AnyPreference {
    /// Wraps a preference of any trait.
    pub fn new<Marker>(preference: impl IntoPreference<Marker>) -> Self {
        preference.into_preference()
    }

    /// Returns `None` if the preference would drop nothing in this placement.
    pub(in crate::engine::pipeline) fn prepare(&self, context: &Context) -> Option<Rc<dyn PreparedPreference>> {
        self.adapter.clone().prepare(context)
    }
}

trait PreferenceAdapter {
    fn prepare(self: Rc<Self>, context: &Context) -> Option<Rc<dyn PreparedPreference>>;
}

pub(in crate::engine::pipeline) trait PreparedPreference {
    fn keep(&self, context: &Context, nodes: &mut Vec<NodeId>);
    fn explain(&self, node: NodeInfo) -> Option<Evidence>;

    /// Returns the measure that a node-local preference goes by. Other preferences have none.
    fn measure(&self, _node: NodeInfo) -> Option<u32> {
        None
    }

    fn remark(&self, _context: &Context) -> Option<String> {
        None
    }
}

/// Keeps the nodes that measure least, in their order.
fn keep_least(nodes: &mut Vec<NodeId>, measure: impl Fn(NodeId) -> u32) {
    let measures: Vec<u32> = nodes.iter().map(|node| measure(*node)).collect();
    let least = measures.iter().copied().min();
    let mut measures = measures.into_iter();
    nodes.retain(|_| measures.next() == least);
}

impl<P: Preference> IntoPreference<NodeLocal<P>> for P {
    fn into_preference(self) -> AnyPreference {
        AnyPreference { adapter: Rc::new(NodeLocal(self)), dependency: Dependency::Node }
    }
}

impl<P: Preference> PreferenceAdapter for NodeLocal<P> {
    fn prepare(self: Rc<Self>, _: &Context) -> Option<Rc<dyn PreparedPreference>> {
        Some(self)
    }
}

impl<P: Preference> PreparedPreference for NodeLocal<P> {
    fn keep(&self, context: &Context, nodes: &mut Vec<NodeId>) {
        keep_least(nodes, |node| self.0.measure(&context.shape, context.node(node)));
    }

    fn explain(&self, node: NodeInfo) -> Option<Evidence> {
        // `keep` is not shown the victims, so neither is its explanation.
        let node = node.before_evictions();
        Some(Evidence {
            value: self.measure(node)?.into(),
            text: self.0.explain(node.context(), node),
        })
    }

    fn measure(&self, node: NodeInfo) -> Option<u32> {
        Some(self.0.measure(&node.context().shape, node))
    }
}

impl<P: DomainPreference> IntoPreference<ByDomain<P>> for P {
    fn into_preference(self) -> AnyPreference {
        AnyPreference { adapter: Rc::new(ByDomain(self)), dependency: Dependency::Domains }
    }
}

impl<P: DomainPreference> PreferenceAdapter for ByDomain<P> {
    fn prepare(self: Rc<Self>, context: &Context) -> Option<Rc<dyn PreparedPreference>> {
        if self.0.rounds(&context.shape) > 0 { Some(self) } else { None }
    }
}

impl<P: DomainPreference> PreparedPreference for ByDomain<P> {
    fn keep(&self, context: &Context, nodes: &mut Vec<NodeId>) {
        for round in 0..self.0.rounds(&context.shape) {
            keep_least(nodes, |node| self.0.measure(round, context.domains(node)));
        }
    }

    fn explain(&self, node: NodeInfo) -> Option<Evidence> {
        self.0.explain(node.context(), node)
    }
}

impl<P: ClusterPreference> IntoPreference<ClusterWide<P>> for P {
    fn into_preference(self) -> AnyPreference {
        AnyPreference { adapter: Rc::new(ClusterWide(self)), dependency: Dependency::Cluster }
    }
}

impl<P: ClusterPreference> PreferenceAdapter for ClusterWide<P> {
    fn prepare(self: Rc<Self>, context: &Context) -> Option<Rc<dyn PreparedPreference>> {
        let state = RefCell::new(self.0.prepare(context)?);
        Some(Rc::new(WithState { adapter: self, state }))
    }
}

impl<P: ClusterPreference> PreparedPreference for WithState<ClusterWide<P>, RefCell<P::State>> {
    fn keep(&self, context: &Context, nodes: &mut Vec<NodeId>) {
        self.adapter.0.keep(&mut self.state.borrow_mut(), context, nodes);
    }

    fn explain(&self, node: NodeInfo) -> Option<Evidence> {
        self.adapter.0.explain(&self.state.borrow(), node.context(), node)
    }

    fn remark(&self, context: &Context) -> Option<String> {
        self.adapter.0.remark(&self.state.borrow(), context)
    }
}
