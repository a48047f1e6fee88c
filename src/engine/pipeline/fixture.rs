//! A small cluster and one request, for the tests beside each plugin.
//!
//! ```text
//! let fixture = Fixture::new(2).group(|group| group.distinct_hosts = Some(Scope::Group)).running(&[0]);
//! assert_eq!(fixture.passes(DistinctHosts), [false, true]);
//! ```
//!
//! Nodes are given by position, from 0, and are named from `node1`. Each has 1000 of CPU, memory and disk. The request
//! is for version 2 of the service `web`, which wants 4 allocations of 100 CPU and 100 MiB. Calls can come in any order.

use super::active::Admission;
use super::*;
use crate::engine::cluster::{Alloc, AllocStatus, Change, Cluster, Job};
use crate::model::{AllocId, DeviceAsk, GroupSpec, JobId, JobKind, JobSpec, Millis, Node, NodeId, NodeStatus};
use crate::model::{Resources, StoreEdit};
use crate::plugins::{ports::Ports, resources::Room, searches::All};
use crate::random::Rng;
use crate::record::Words;
use std::rc::Rc;

const VERSION: u32 = 2;
const OLD_VERSION: u32 = 1;

pub struct Fixture {
    nodes: Vec<(Node, NodeStatus)>,
    job: JobSpec,
    group: GroupSpec,
    /// The node and the version of each running allocation of `web`.
    own: Vec<(usize, u32)>,
    /// Each other job, with the nodes that it runs on.
    others: Vec<(JobSpec, Vec<usize>)>,
    objects: Vec<StoreEdit>,
    edit_request: fn(&mut Request),
    view: Box<dyn ClusterView>,
}

fn new_node(name: String) -> Node {
    Node {
        capacity: Resources { cpu: 1000, memory: 1000, disk: 1000 },
        ..Node::for_test(&name)
    }
}

fn new_group(name: &str) -> GroupSpec {
    let ask = Resources { cpu: 100, memory: 100, disk: 0 };
    GroupSpec { count: 4, ask, ..GroupSpec::new(name.into(), JobKind::Service) }
}

/// Building a fixture.
impl Fixture {
    pub fn new(nodes: usize) -> Self {
        Self {
            nodes: (1..=nodes)
                .map(|number| (new_node(format!("node{number}")), NodeStatus::Up))
                .collect(),
            job: JobSpec::new("web".into(), JobKind::Service),
            group: new_group("web"),
            own: Vec::new(),
            others: Vec::new(),
            objects: Vec::new(),
            edit_request: |_| {},
            view: Box::new(LiveView),
        }
    }

    pub fn node(mut self, position: usize, edit: impl FnOnce(&mut Node)) -> Self {
        edit(&mut self.nodes[position].0);
        self
    }

    pub fn status(mut self, position: usize, status: NodeStatus) -> Self {
        self.nodes[position].1 = status;
        self
    }

    /// Gives the nodes these values of a label in turn, starting again at the end. An empty value sets no label.
    pub fn label(mut self, key: &str, values: &[&str]) -> Self {
        for ((node, _), value) in self.nodes.iter_mut().zip(values.iter().cycle()) {
            if !value.is_empty() {
                Rc::make_mut(&mut node.labels).insert(key.into(), value.to_string());
            }
        }
        self
    }

    pub fn job(mut self, edit: impl FnOnce(&mut JobSpec)) -> Self {
        edit(&mut self.job);
        self
    }

    pub fn group(mut self, edit: impl FnOnce(&mut GroupSpec)) -> Self {
        edit(&mut self.group);
        self
    }

    pub fn request(self, edit_request: fn(&mut Request)) -> Self {
        Self { edit_request, ..self }
    }

    /// Starts one allocation of the version being placed on each of these nodes. A node may be listed twice.
    pub fn running(mut self, nodes: &[usize]) -> Self {
        self.own.extend(nodes.iter().map(|node| (*node, VERSION)));
        self
    }

    /// Starts allocations of the outgoing version, which is 1.
    pub fn running_old(mut self, nodes: &[usize]) -> Self {
        self.own.extend(nodes.iter().map(|node| (*node, OLD_VERSION)));
        self
    }

    /// Adds another job, which starts out like `web`, with one allocation on each of these nodes.
    pub fn other(mut self, name: &str, nodes: &[usize], edit: impl FnOnce(&mut JobSpec, &mut GroupSpec)) -> Self {
        let mut job = JobSpec::new(name.into(), JobKind::Service);
        let mut group = new_group(name);
        edit(&mut job, &mut group);
        job.groups = vec![Rc::new(group)];
        self.others.push((job, nodes.to_vec()));
        self
    }

    /// Adds an object of some system to the cluster's store.
    pub fn object(mut self, object: StoreEdit) -> Self {
        self.objects.push(object);
        self
    }

    /// Sets the scheduler's view. It is told of each node once the allocations are in place.
    pub fn view(self, view: impl ClusterView + 'static) -> Self {
        Self { view: Box::new(view), ..self }
    }

    /// Builds the cluster, for a test that goes on to change it.
    pub fn build(&self) -> TestCluster {
        let mut cluster = Cluster::default();
        for (position, (node, status)) in self.nodes.iter().enumerate() {
            cluster.apply(Change::Node(NodeId::at(position), Rc::new(node.clone()), *status));
        }
        for object in &self.objects {
            cluster.apply(Change::Object(object.clone()));
        }
        let request = add_job(&mut cluster, JobSpec { groups: vec![Rc::new(self.group.clone())], ..self.job.clone() });
        for &(node, version) in &self.own {
            start(&mut cluster, &Request { version, revision: version, ..request.clone() }, NodeId::at(node));
        }
        for (job, nodes) in &self.others {
            let other = add_job(&mut cluster, job.clone());
            for node in nodes {
                start(&mut cluster, &other, NodeId::at(*node));
            }
        }
        let mut view = self.view.clone();
        let mut rng = Rng::seeded(1);
        for node in cluster.node_ids() {
            view.notify(&cluster, node, NodeEvent::Arrived, Millis(0), &mut rng);
        }
        let plan_so_far = PlanSoFar { evaluation: 1, changes: Vec::new() };
        let mut built = TestCluster { cluster, request, plan_so_far, view, words: Words::default() };
        (self.edit_request)(&mut built.request);
        built
    }
}

/// Adds a job with one group, and returns a request for it.
pub fn add_job(cluster: &mut Cluster, spec: JobSpec) -> Request {
    let job = JobId::at(cluster.job_ids().count());
    let job_spec = Rc::new(spec);
    let state = Job {
        spec: job_spec.clone(),
        revision: VERSION,
        version: VERSION,
        highest_version: VERSION,
        stopped: false,
        deployment: None,
        previous: None,
    };
    cluster.apply(Change::Job(job, state));
    Request {
        job,
        group: cluster.groups_of(job)[0],
        spec: job_spec.groups[0].clone(),
        job_spec,
        version: VERSION,
        revision: VERSION,
        index: 0,
        canary: false,
        previous: None,
        stops_previous: None,
        crashes: Vec::new(),
        only: None,
    }
}

fn start(cluster: &mut Cluster, request: &Request, node: NodeId) -> AllocId {
    let id = AllocId::at(cluster.placed());
    let machine = &cluster.node(node).node;
    let devices = DeviceAsk::grant(&request.spec.devices, &machine.devices, cluster.free_devices(node, &[]));
    let alloc = Alloc {
        job: request.job,
        group: request.group,
        node,
        index: cluster.group(request.group).running_count() as u32,
        version: request.version,
        revision: request.revision,
        spec: request.spec.clone(),
        ask: request.spec.ask_on(machine),
        devices: devices.unwrap_or_default().into(),
        production: request.job_spec.production,
        canary: false,
        healthy: true,
        in_breach: false,
        crashes: Vec::new(),
        started: Millis(0),
        status: AllocStatus::Running,
    };
    cluster.apply(Change::Alloc(id, alloc));
    id
}

/// Asking a plugin. Each list has one element for each node, unless it says otherwise.
impl Fixture {
    pub fn passes<Marker>(&self, filter: impl IntoFilter<Marker>) -> Vec<bool> {
        self.reasons(filter).iter().map(String::is_empty).collect()
    }

    /// Returns why the filter rejects each node. The reason is empty for a node that passes.
    pub fn reasons<Marker>(&self, filter: impl IntoFilter<Marker>) -> Vec<String> {
        let plugins = Plugins { filters: vec![named(filter.into_filter())], ..no_plugins() };
        self.ask_each_node(plugins, |active, node| match active.first_rejection(node) {
            Some(filter) => active.objection(filter, node).reason,
            None => String::new(),
        })
    }

    /// Returns each node's score, rounded to three decimals. A scorer that compares nodes is shown them all.
    pub fn scores<Marker>(&self, scorer: impl IntoScorer<Marker>) -> Vec<Option<f64>> {
        let plugins = Plugins { scorers: vec![named(scorer.into_scorer())], ..no_plugins() };
        self.ask_each_node(plugins, |active, node| active.score_by(active.scorers.first()?, node).map(round))
    }

    /// Returns the first node's score with all of other jobs' allocations there as its victims.
    pub fn score_with_victims<Marker>(&self, scorer: impl IntoScorer<Marker>) -> Option<f64> {
        let plugins = Plugins { scorers: vec![named(scorer.into_scorer())], ..no_plugins() };
        self.ask_each_node(plugins, |active, node| {
            let victims = node.allocs_where(|alloc| !node.is_own(crate::model::Scope::Job, alloc));
            active.score_by(active.scorers.first()?, node.without(&victims)).map(round)
        })[0]
    }

    /// Returns the scorer's explanation for each node. The scorer must apply to the request.
    pub fn formulas<Marker>(&self, scorer: impl IntoScorer<Marker>) -> Vec<String> {
        let plugins = Plugins { scorers: vec![named(scorer.into_scorer())], ..no_plugins() };
        self.ask_each_node(plugins, |active, node| active.scorers[0].plugin.explain(node))
    }

    /// Returns the positions of the nodes that the preference keeps, in the order in which it leaves them.
    pub fn kept<Marker>(&self, preference: impl IntoPreference<Marker>) -> Vec<usize> {
        let plugins = Plugins { preferences: vec![named(preference.into_preference())], ..no_plugins() };
        self.ask(plugins, |active, context| {
            let mut nodes: Vec<NodeId> = context.cluster.node_ids().collect();
            for preference in &active.preferences {
                preference.plugin.keep(context, &mut nodes);
            }
            nodes.into_iter().map(NodeId::index).collect()
        })
    }

    /// Returns the jobs of the victims on the first node, where room means resources and ports. Returns `None` if
    /// the request may not evict, or if no evictions would help.
    pub fn victims(&self, preempt: impl Preempt) -> Option<Vec<String>> {
        self.victims_under(AnyFilter::new(Ports).and(Room), preempt)
    }

    /// Does the same as [`Fixture::victims`], with another filter to say what fits.
    pub fn victims_under<Marker>(&self, filter: impl IntoFilter<Marker>, preempt: impl Preempt) -> Option<Vec<String>> {
        let preempt = AnyPreempt::new(preempt);
        let filters = vec![named(filter.into_filter())];
        self.ask(Plugins { filters, preempt: Some(preempt.clone()), ..no_plugins() }, |active, context| {
            let victims = match active.admit(context.node(NodeId(0)), preempt.delay(context).is_some()) {
                Admission::Fits => Vec::new(),
                Admission::FitsAfter(eviction) => eviction.victims,
                Admission::RejectedBy(_) => return None,
            };
            let job_name = |id: &AllocId| context.cluster.job(context.cluster.alloc(*id).job).spec.name.clone();
            Some(victims.iter().map(job_name).collect())
        })
    }

    /// Runs a search once, with resources as the only filter. The search's own `describe` is not called.
    pub fn search<Marker>(&self, search: impl Search + 'static, scorer: impl IntoScorer<Marker>) -> Searched {
        let filters = vec![named(AnyFilter::new(Room))];
        let plugins = Plugins { filters, scorers: vec![named(scorer.into_scorer())], ..no_plugins() };
        let built = self.build();
        let mut trace = Trace::default();
        let mut pipeline = Pipeline::new(plugins, Box::new(search));
        let decided = pipeline.decide(built.environment(), &built.request, None, &mut Rng::seeded(1), Some(&mut trace));
        Searched {
            finalists: trace.finalists.iter().map(|scored| scored.node.index()).collect(),
            examined: decided.expect("the scores are numbers").1,
        }
    }

    /// Calls a function with the placement's context, for a test of something that is not a whole plugin.
    pub fn with_context<T>(&self, ask: impl FnOnce(&Context) -> T) -> T {
        self.ask(no_plugins(), |_, context| ask(context))
    }

    fn ask_each_node<T>(&self, plugins: Plugins, ask: impl Fn(&ActivePlugins, NodeInfo) -> T) -> Vec<T> {
        self.ask(plugins, |active, context| {
            context.cluster.node_ids().map(|id| ask(active, context.node(id))).collect()
        })
    }

    fn ask<T>(&self, plugins: Plugins, ask: impl FnOnce(&ActivePlugins, &Context) -> T) -> T {
        let built = self.build();
        let Pipeline { mut active, services, .. } = Pipeline::new(plugins, Box::new(All));
        let context = Context::new(built.environment(), &built.request, &services);
        active.prepare_all(&context);
        active.compare_nodes(&context, &built.cluster.node_ids().collect::<Vec<_>>());
        ask(&active, &context)
    }
}

/// What one run of a search did.
#[derive(Debug, PartialEq)]
pub struct Searched {
    /// The positions of the nodes that it returned, in its order.
    pub finalists: Vec<usize>,
    pub examined: u32,
}

/// A cluster that has been built, and the request for `web`.
#[derive(Clone)]
pub struct TestCluster {
    pub cluster: Cluster,
    pub request: Request,
    pub plan_so_far: PlanSoFar,
    view: Box<dyn ClusterView>,
    words: Words,
}

impl TestCluster {
    pub fn environment(&self) -> Environment<'_> {
        let Self { cluster, plan_so_far, view, words, request: _ } = self;
        Environment { cluster, plan_so_far, view: &**view, words, now: Millis(0) }
    }

    /// Starts an allocation of the request on a node, as a placement of the evaluation under way.
    pub fn place(&mut self, node: NodeId) -> AllocId {
        let id = start(&mut self.cluster, &self.request, node);
        self.plan_so_far.changes.push((PlanChange::Placed, id));
        id
    }

    pub fn start_evaluation(&mut self) {
        self.plan_so_far = PlanSoFar { evaluation: self.plan_so_far.evaluation + 1, changes: Vec::new() };
    }
}

pub fn named<T>(plugin: T) -> Named<T> {
    Named::new("plugin", "", plugin, 1.0)
}

/// Returns a policy with no plugins, in which the highest sum wins.
pub fn no_plugins() -> Plugins {
    Plugins {
        filters: Vec::new(),
        preferences: Vec::new(),
        scorers: Vec::new(),
        combine: Combine::Sum,
        lowest_wins: false,
        pick: Pick::First,
        preempt: None,
        keeps_sticky_disks: false,
    }
}

fn round(score: f64) -> f64 {
    (score * 1000.0).round() / 1000.0
}
