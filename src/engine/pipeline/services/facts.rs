//! Facts about a node that do not depend on its allocations, such as whether it meets a job's constraints.

use crate::engine::pipeline::{Context, NodeInfo, Shape};
use crate::model::{GroupSpec, JobSpec, Node, NodeStatus};
use std::cell::RefCell;
use std::rc::Rc;

/// How many comparisons of labels make one unit of work.
const COMPARISONS_PER_UNIT: u64 = 4;

/// A question that compares a request's rules with a node's labels, taints or status.
///
/// Rules can be slow to match, since they may hold patterns. Ask through [`NodeInfo::fact`] or [`Context::facts`], and
/// each answer is worked out once, however often the node's allocations change. Equal facts share their answers.
pub trait NodeFact: Clone + PartialEq + 'static {
    /// The answer. The default stands in for it in a run that is being refused as too much work.
    type Value: Copy + Default;

    /// Works out the answer for one node.
    fn compute(&self, shape: &Shape, node: &Node, status: NodeStatus) -> Self::Value;
}

/// The answers to one [`NodeFact`] for every node.
pub struct NodeFacts<F: NodeFact> {
    fact: F,
    answers: RefCell<Answers<F::Value>>,
}

#[derive(Default)]
struct Answers<T> {
    subject: Option<Subject>,
    /// Rises with each new subject, which makes all the values out of date at no cost.
    generation: u64,
    /// For each node, its value and the generation that it belongs to.
    values: Vec<(T, u64)>,
}

/// The specs and the state of the nodes that the answers are for.
struct Subject {
    job: Rc<JobSpec>,
    group: Rc<GroupSpec>,
    epoch: u64,
}

impl Subject {
    fn of(context: &Context) -> Self {
        let request = context.request;
        Self {
            job: request.job_spec.clone(),
            group: request.spec.clone(),
            epoch: context.cluster.epoch(),
        }
    }

    fn matches(&self, context: &Context) -> bool {
        Rc::ptr_eq(&self.group, &context.request.spec)
            && Rc::ptr_eq(&self.job, &context.request.job_spec)
            && self.epoch == context.cluster.epoch()
    }
}

impl<F: NodeFact> NodeFacts<F> {
    /// Returns the answer for a node.
    pub fn of(&self, node: NodeInfo) -> F::Value {
        let context = node.context();
        let answers = &mut *self.answers.borrow_mut();
        if !answers.subject.as_ref().is_some_and(|subject| subject.matches(context)) {
            answers.subject = Some(Subject::of(context));
            answers.generation += 1;
            answers.values.resize(context.cluster.node_table_len(), Default::default());
        }
        let (value, generation) = &mut answers.values[node.id.index()];
        if *generation != answers.generation && context.meter().can_afford(matching_cost(context.spec(), node.spec())) {
            *value = self.fact.compute(&context.shape, node.spec(), node.state.status);
            *generation = answers.generation;
        }
        *value
    }
}

/// Returns the most that it could cost to match all of a group's rules against a node.
fn matching_cost(spec: &GroupSpec, node: &Node) -> u64 {
    let preferred = spec.affinities.iter().map(|affinity| &affinity.condition);
    let conditions: u64 = spec
        .constraints
        .iter()
        .chain(preferred)
        .map(|condition| condition.effort(node))
        .sum();
    conditions + spec.extension_matching_cost(node) / COMPARISONS_PER_UNIT
}

impl Context<'_> {
    /// Returns the answers to a fact. Keep them in a plugin's state to ask about many nodes quickly.
    pub fn facts<F: NodeFact>(&self, fact: &F) -> Rc<NodeFacts<F>> {
        self.services.facts.find_or_insert(
            |known: &NodeFacts<F>| known.fact == *fact,
            || NodeFacts { fact: fact.clone(), answers: RefCell::default() },
        )
    }
}
