//! Tests of the pipeline as a whole. Most check that a cache gives the answer of the plain scan.

use super::fixture::{Fixture, TestCluster, add_job, named, no_plugins};
use super::*;
use crate::engine::cluster::{AllocStatus, Change};
use crate::model::{AllocId, GroupId, JobSpec, Limit, Node, NodeId, NodeStatus, Operand, Scope, Spread};
use crate::plugins::fewest_in_domain::FewestInDomain;
use crate::plugins::fewest_on_node::FewestOnNode;
use crate::plugins::searches::{All, FirstFit, Sample};
use crate::plugins::{cpu_share::CpuShare, crowd::Crowd, limit, resources::Room, status::Status};
use crate::random::Rng;
use std::cell::Cell;
use std::collections::BTreeSet;
use std::rc::Rc;

/// This is enough nodes for the cache to be used.
const NODES: usize = 40;

fn rack() -> Operand {
    Operand::Label("rack".into())
}

/// Returns nodes of three sizes in four racks, and a job that is spread and limited by rack.
fn large_cluster() -> TestCluster {
    let mut fixture = Fixture::new(NODES).label("rack", &["a", "b", "c", "d"]).group(|group| {
        group.spreads = vec![Spread { attribute: rack(), weight: 50, targets: Vec::new() }];
        group.limits = vec![Limit { attribute: rack(), most: 30, scope: Scope::Group }];
    });
    for position in 0..NODES {
        fixture = fixture.node(position, |node| node.capacity.cpu = 200 + 150 * (position as u64 % 3));
    }
    fixture.build()
}

/// Prefers the racks that hold the fewest.
struct EmptyRacks;

impl DomainScorer for EmptyRacks {
    type State = ();

    fn prepare(&self, _: &Context) -> Option<()> {
        Some(())
    }

    fn score(&self, _: &(), _: &Shape, domains: NodeDomains) -> Option<f64> {
        Some(-0.3 * f64::from(domains.spread_counts(0)?.running()))
    }

    fn explain(&self, _: &(), _: &Context, _: NodeInfo) -> String {
        String::new()
    }
}

/// Returns a pipeline for each way in which the cache can be used.
fn pipelines() -> Vec<(&'static str, Pipeline)> {
    let basic = || Plugins {
        filters: vec![named(AnyFilter::new(Status).and(Room).and(limit::all_limits()))],
        scorers: vec![named(AnyScorer::new(CpuShare)), named(AnyScorer::new(Crowd))],
        ..no_plugins()
    };
    let by_domain = vec![named(AnyScorer::new(CpuShare)), named(AnyScorer::new(EmptyRacks))];
    let preferences =
        vec![named(AnyPreference::new(FewestInDomain { same_version: true })), named(AnyPreference::new(FewestOnNode))];
    let in_order = Plugins { combine: Combine::InOrder, lowest_wins: true, ..basic() };
    vec![
        ("all", Pipeline::new(basic(), Box::new(All))),
        ("a domain scorer", Pipeline::new(Plugins { scorers: by_domain, ..basic() }, Box::new(All))),
        ("preferences", Pipeline::new(Plugins { preferences, ..basic() }, Box::new(All))),
        ("a random pick", Pipeline::new(Plugins { pick: Pick::Random, ..basic() }, Box::new(All))),
        ("first fit", Pipeline::new(basic(), Box::new(FirstFit::new(NodeOrder::Listed)))),
        ("sorted", Pipeline::new(in_order, Box::new(FirstFit::new(NodeOrder::ByScore)))),
        ("a sample", Pipeline::new(basic(), Box::new(Sample::new(3)))),
    ]
}

#[test]
fn the_cache_gives_the_plain_answer_until_the_cluster_is_full() {
    for (name, mut pipeline) in pipelines() {
        let mut test = large_cluster();
        test.place_and_compare(name, &mut pipeline, 130);
        assert!((100..130).contains(&test.cluster.placed()), "{name} placed {}", test.cluster.placed());
    }
}

#[test]
fn the_cache_gives_the_plain_answer_after_a_trial_is_undone() {
    for (name, mut pipeline) in pipelines() {
        let mut test = large_cluster();
        test.place_and_compare(name, &mut pipeline, 10);
        test.place_and_undo(name, &mut pipeline, 15);
        test.place_and_compare(name, &mut pipeline, 20);
    }
}

#[test]
fn the_cache_gives_the_plain_answer_after_the_job_that_filled_it_is_undone() {
    for (name, mut pipeline) in pipelines() {
        let mut test = large_cluster();
        let saved = pipeline.save();
        let web = test.request.clone();
        test.cluster.begin_trial();
        test.request = add_job(&mut test.cluster, JobSpec { name: "api".into(), ..(*web.job_spec).clone() });
        test.place_and_compare(name, &mut pipeline, 6);
        test.cluster.undo_trial();
        test.request = web;
        test.start_evaluation();
        pipeline.restore(saved);
        test.place_and_compare(name, &mut pipeline, 10);
    }
}

#[test]
fn the_cache_gives_the_plain_answer_after_nodes_leave_and_join() {
    for (name, mut pipeline) in pipelines() {
        let mut test = large_cluster();
        test.place_and_compare(name, &mut pipeline, 10);
        let spare = Node { name: "spare".into(), ..(*test.cluster.node(NodeId(1)).node).clone() };
        test.cluster.apply(Change::RemoveNode(NodeId(0)));
        test.cluster
            .apply(Change::Node(NodeId::at(NODES), Rc::new(spare), NodeStatus::Up));
        test.start_evaluation();
        test.place_and_compare(name, &mut pipeline, 125);
        assert!(test.cluster.node(NodeId(0)).allocs.is_empty(), "{name}");
    }
}

#[test]
fn the_cache_gives_the_plain_answer_when_jobs_of_one_shape_share_it() {
    for (name, mut pipeline) in pipelines() {
        let mut test = large_cluster();
        for number in 0..8 {
            let spec = JobSpec { name: format!("job{number}"), ..(*test.request.job_spec).clone() };
            test.request = add_job(&mut test.cluster, spec);
            test.start_evaluation();
            test.place_and_compare(name, &mut pipeline, 4);
        }
    }
}

/// Counts how often it is asked.
#[derive(Clone, Default, PartialEq)]
struct Spy(Rc<Cell<usize>>);

impl Scorer for Spy {
    fn score(&self, _: &Shape, node: NodeInfo) -> Option<f64> {
        self.0.set(self.0.get() + 1);
        Some(node.free().cpu as f64)
    }

    fn explain(&self, _: &Context, _: NodeInfo) -> String {
        String::new()
    }
}

fn place(pipeline: &mut Pipeline, test: &mut TestCluster) -> NodeId {
    let decided = pipeline.decide(test.environment(), &test.request, None, &mut Rng::seeded(1), None);
    let Ok((Outcome::Landed(landing), _)) = decided else { panic!("{decided:?}") };
    test.place(landing.node);
    landing.node
}

#[test]
fn a_node_local_scorer_is_asked_again_only_about_the_node_that_changed() {
    let spy = Spy::default();
    let plugins = Plugins { scorers: vec![named(AnyScorer::new(spy.clone()))], ..no_plugins() };
    let mut pipeline = Pipeline::new(plugins, Box::new(All));
    let mut test = large_cluster();
    for _ in 0..10 {
        place(&mut pipeline, &mut test);
    }
    assert_eq!(spy.0.get(), NODES + 9);
}

#[test]
fn a_filter_that_stops_applying_leaves_no_answers_behind() {
    let in_first_evaluation = |context: &Context| context.evaluation() == 1;
    let filter = AnyFilter::new(Status).only_if(in_first_evaluation);
    let mut pipeline = Pipeline::new(Plugins { filters: vec![named(filter)], ..no_plugins() }, Box::new(All));
    let mut test = Fixture::new(NODES).status(0, NodeStatus::Down).build();
    assert_eq!(place(&mut pipeline, &mut test), NodeId(1));
    test.start_evaluation();
    assert_eq!(place(&mut pipeline, &mut test), NodeId(0));
}

#[test]
fn a_replayed_search_ends_as_the_recorded_one_did() {
    let mut pipeline = Pipeline::new(Plugins { pick: Pick::Random, ..no_plugins() }, Box::new(All));
    let test = large_cluster();
    let mut rng = Rng::seeded(1);
    let (outcome, examined) = pipeline
        .decide(test.environment(), &test.request, None, &mut rng, None)
        .unwrap();
    let recorded = pipeline.record_search(&test.request, &outcome, examined, &rng).unwrap();
    let mut replay_rng = Rng::seeded(1);
    assert_eq!(pipeline.replay_search(&recorded, &mut replay_rng), (outcome, examined));
    assert_eq!(replay_rng.fraction(), rng.fraction());
}

/// Counts the running allocations of the request's group.
#[derive(Clone, PartialEq)]
struct Running;

impl Counter for Running {
    type Counts = i64;
    type Key = ();

    fn key(&self, _: &Context) {}

    fn empty(&self, _: &Context) -> i64 {
        0
    }

    fn groups(&self, context: &Context, _: &i64) -> BTreeSet<GroupId> {
        [context.request.group].into()
    }

    fn add(&self, context: &Context, counts: &mut i64, alloc: CountedAlloc, change: i64) {
        if alloc.group == context.request.group {
            *counts += change;
        }
    }
}

#[test]
fn a_counter_follows_starts_stops_and_undone_trials() {
    let services = Services::default();
    let count = |test: &TestCluster| *Context::new(test.environment(), &test.request, &services).counts(&Running);
    let mut test = Fixture::new(2).running(&[0, 1]).other("db", &[0], |_, _| {}).build();
    assert_eq!(count(&test), 2);
    let placed = test.place(NodeId(0));
    assert_eq!(count(&test), 3);
    test.cluster.begin_trial();
    test.cluster.apply(test.cluster.with_status(placed, AllocStatus::Stopped));
    assert_eq!(count(&test), 2);
    test.cluster.undo_trial();
    assert_eq!(count(&test), 3);
}

impl NodeFact for Spy {
    type Value = bool;

    fn compute(&self, _: &Shape, _: &Node, status: NodeStatus) -> bool {
        self.0.set(self.0.get() + 1);
        status == NodeStatus::Up
    }
}

#[test]
fn a_fact_is_worked_out_again_when_the_node_changes_and_not_when_its_allocations_do() {
    let services = Services::default();
    let spy = Spy::default();
    let is_up = |test: &TestCluster| {
        Context::new(test.environment(), &test.request, &services)
            .node(NodeId(0))
            .fact(&spy)
    };
    let mut test = Fixture::new(1).build();
    assert!(is_up(&test));
    test.place(NodeId(0));
    assert!(is_up(&test));
    assert_eq!(spy.0.get(), 1);
    test.cluster
        .apply(Change::Node(NodeId(0), test.cluster.node(NodeId(0)).node.clone(), NodeStatus::Down));
    assert!(!is_up(&test));
}

#[test]
fn domain_counts_that_are_kept_up_equal_a_recount() {
    let counts = |test: &TestCluster, services: &Services| {
        Context::new(test.environment(), &test.request, services)
            .domain_counts(&rack(), Scope::Group)
            .at(NodeId(0))
    };
    let kept = Services::default();
    let mut test = Fixture::new(2).label("rack", &["a"]).running_old(&[0, 1]).build();
    counts(&test, &kept);
    test.place(NodeId(1));
    let old = AllocId(0);
    test.cluster.apply(test.cluster.with_status(old, AllocStatus::Stopped));
    test.plan_so_far.changes.push((PlanChange::Stopped, old));
    let expected = Counts { existing: 2, placed: 1, stopped: 1, same_version: 1, ..Counts::default() };
    assert_eq!(counts(&test, &kept), Some(expected));
    assert_eq!(counts(&test, &Services::default()), Some(expected));
}
