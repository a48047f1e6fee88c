//! Tests of the cluster's promises: its counts are right, a trial leaves no trace, and a node can leave.

mod random_changes;

use super::*;
use crate::model::{JobKind, JobSpec, Millis, Node, NodeStatus, Operand};
use crate::model::{StoreEdit, Table, TableEdit};
use random_changes::RandomChanges;

const SEEDS: u64 = 40;

type Notes = Table<u32, u32>;

fn node(name: &str, zone: &str) -> Node {
    Node { datacenter: zone.into(), ..Node::for_test(name) }
}

fn new_job(spec: JobSpec) -> Job {
    Job {
        spec: spec.into(),
        revision: 1,
        version: 1,
        highest_version: 1,
        stopped: false,
        deployment: None,
        previous: None,
        autoscaler: None,
    }
}

/// Returns a running allocation of the group as it is now.
fn new_alloc(cluster: &Cluster, group: GroupId, node: NodeId) -> Alloc {
    let job = cluster.group(group).job;
    let spec = cluster.group(group).spec.clone();
    Alloc {
        job,
        group,
        node,
        index: 0,
        version: cluster.job(job).version,
        revision: cluster.job(job).revision,
        ask: spec.ask,
        spec,
        devices: Box::default(),
        production: false,
        canary: false,
        healthy: false,
        in_breach: false,
        crashes: Vec::new(),
        started: Millis(0),
        status: AllocStatus::Running,
    }
}

fn add_node(cluster: &mut Cluster, name: &str, zone: &str) -> NodeId {
    let id = NodeId::at(cluster.node_table_len());
    cluster.apply(Change::Node(id, node(name, zone).into(), NodeStatus::Up));
    id
}

fn place(cluster: &mut Cluster, node: NodeId) -> AllocId {
    let id = AllocId::at(cluster.placed());
    cluster.apply(Change::Alloc(id, new_alloc(cluster, GroupId(0), node)));
    id
}

/// Returns a cluster of `size` nodes, each in a zone of its own and each with one allocation of the one job.
fn full_cluster(size: usize) -> Cluster {
    let mut cluster = Cluster::default();
    let groups = vec![GroupSpec::new("web".into(), JobKind::Service).into()];
    let spec = JobSpec { groups, ..JobSpec::new("web".into(), JobKind::Service) };
    cluster.apply(Change::Job(JobId(0), new_job(spec)));
    for number in 0..size {
        let node = add_node(&mut cluster, &format!("node-{number}"), &format!("zone-{number}"));
        place(&mut cluster, node);
    }
    cluster
}

/// Prints every field but the bookkeeping, so a field that is added later is compared too.
fn state_of(cluster: &Cluster) -> String {
    let state = Cluster { trials: Trials::default(), log: ChangeLog::default(), ..cluster.clone() };
    format!("{state:?}")
}

#[test]
fn every_count_equals_a_recount_after_each_change() {
    for seed in 0..SEEDS {
        let mut changes = RandomChanges::new(seed);
        let mut cluster = Cluster::default();
        for step in 0..200 {
            changes.apply(&mut cluster, 1);
            assert_eq!(cluster.check_counts(), Ok(()), "seed {seed}, change {step}");
        }
    }
}

#[test]
fn the_recount_finds_a_wrong_count() {
    let mut cluster = full_cluster(2);
    cluster.nodes[1].used.cpu += 1;
    assert!(cluster.check_counts().unwrap_err().starts_with("node 1: used"));
}

#[test]
fn an_undone_trial_leaves_no_trace() {
    for seed in 0..SEEDS {
        let mut changes = RandomChanges::new(seed);
        let mut cluster = Cluster::default();
        for round in 0..6 {
            let before = state_of(&cluster);
            cluster.begin_trial();
            changes.apply(&mut cluster, 40);
            cluster.undo_trial();
            assert!(state_of(&cluster) == before, "seed {seed}, round {round}");
            assert_eq!(cluster.check_counts(), Ok(()), "seed {seed}, round {round}");
            changes.apply(&mut cluster, 20);
        }
    }
}

#[test]
fn an_outer_trial_undoes_what_an_inner_one_committed() {
    for seed in 0..SEEDS {
        let mut changes = RandomChanges::new(seed);
        let mut cluster = Cluster::default();
        changes.apply(&mut cluster, 60);
        let before_outer = state_of(&cluster);
        cluster.begin_trial();
        changes.apply(&mut cluster, 20);

        let before_inner = state_of(&cluster);
        cluster.begin_trial();
        changes.apply(&mut cluster, 20);
        cluster.undo_trial();
        assert!(state_of(&cluster) == before_inner, "seed {seed}");

        cluster.begin_trial();
        changes.apply(&mut cluster, 20);
        cluster.commit_trial();
        cluster.undo_trial();
        assert!(state_of(&cluster) == before_outer, "seed {seed}");
        assert_eq!(cluster.check_counts(), Ok(()), "seed {seed}");
    }
}

#[test]
fn a_committed_trial_is_the_same_as_no_trial() {
    let mut plain = Cluster::default();
    RandomChanges::new(1).apply(&mut plain, 100);
    let mut tried = Cluster::default();
    tried.begin_trial();
    RandomChanges::new(1).apply(&mut tried, 100);
    tried.commit_trial();
    assert!(format!("{tried:?}") == format!("{plain:?}"));
}

#[test]
fn the_cost_of_an_undo_does_not_depend_on_the_size_of_the_cluster() {
    let cost = |size: usize| {
        let mut cluster = full_cluster(size);
        for key in 0..size as u32 {
            cluster.apply(Change::Store(StoreEdit::new::<Notes>(TableEdit::Put(key, 0))));
        }
        let logged_before = cluster.changed_nodes().len() + cluster.alloc_changes().len();

        cluster.begin_trial();
        cluster.apply(Change::RemoveNode(NodeId(1)));
        cluster.apply(cluster.with_status(AllocId(2), AllocStatus::Stopped));
        place(&mut cluster, NodeId(3));
        cluster.apply(Change::Store(StoreEdit::new::<Notes>(TableEdit::Put(0, 1))));
        let records = cluster.trials.undo_log().len();
        // The printed length shows a record that holds a copy of something large.
        let record_bytes = format!("{:?}", cluster.trials.undo_log()).len();
        cluster.undo_trial();

        let logged = cluster.changed_nodes().len() + cluster.alloc_changes().len() - logged_before;
        [records, record_bytes, logged]
    };
    assert_eq!(cost(5), cost(2000));
}

#[test]
fn the_change_log_only_grows_through_an_undo() {
    let mut cluster = full_cluster(2);
    let epoch = cluster.epoch();
    let nodes_seen = cluster.changed_nodes().len();
    let allocs_seen = cluster.alloc_changes().len();

    cluster.begin_trial();
    let tried = place(&mut cluster, NodeId(1));
    cluster.undo_trial();
    assert_eq!(place(&mut cluster, NodeId(0)), tried, "the id is free again");

    assert_eq!(cluster.epoch(), epoch, "a trial of allocations alone lets the caches live on");
    assert_eq!(cluster.changed_nodes()[nodes_seen..], [NodeId(1), NodeId(1), NodeId(0)]);
    let changes: Vec<(NodeId, bool)> = cluster.alloc_changes()[allocs_seen..]
        .iter()
        .map(|change| (change.node, change.started))
        .collect();
    assert_eq!(changes, [(NodeId(1), true), (NodeId(1), false), (NodeId(0), true)]);
}

#[test]
fn the_epoch_and_the_store_revision_never_come_back() {
    let mut cluster = full_cluster(2);
    cluster.begin_trial();
    add_node(&mut cluster, "new", "zone-0");
    cluster.apply(Change::Store(StoreEdit::new::<Notes>(TableEdit::Put(0, 0))));
    let epoch_in_trial = cluster.epoch();
    let revision_in_trial = cluster.store_revision::<Notes>();
    cluster.undo_trial();
    assert!(cluster.epoch() > epoch_in_trial);
    assert!(cluster.store_revision::<Notes>() > revision_in_trial);
}

#[test]
fn a_removed_node_is_gone_until_the_removal_is_undone() {
    let mut cluster = full_cluster(3);
    let leaving = NodeId(1);
    assert_eq!(cluster.domains(&Operand::Datacenter).count(), 3);

    cluster.begin_trial();
    cluster.apply(Change::RemoveNode(leaving));
    assert_eq!(Vec::from_iter(cluster.node_ids()), [NodeId(0), NodeId(2)]);
    assert_eq!(cluster.node_count(), 2);
    assert_eq!(cluster.node_table_len(), 3);
    assert!(!cluster.has_node(leaving));
    assert_eq!(cluster.node_named("node-1"), None);
    assert_eq!(cluster.node(leaving).status, NodeStatus::Down);
    assert_eq!(cluster.alloc(AllocId(1)).status, AllocStatus::Stopped);
    let zones = cluster.domains(&Operand::Datacenter);
    assert_eq!(zones.count(), 2);
    assert_eq!(zones.of(leaving), None);
    assert_eq!(zones.of(NodeId(2)), Some(1));

    cluster.undo_trial();
    assert_eq!(Vec::from_iter(cluster.node_ids()), [NodeId(0), leaving, NodeId(2)]);
    assert_eq!(cluster.node_named("node-1"), Some(leaving));
    assert_eq!(cluster.node(leaving).status, NodeStatus::Up);
    assert!(cluster.alloc(AllocId(1)).is_running());
    assert_eq!(cluster.domains(&Operand::Datacenter).of(leaving), Some(1));
}

#[test]
fn a_removed_node_frees_its_name_but_not_its_id() {
    let mut cluster = full_cluster(2);
    cluster.apply(Change::RemoveNode(NodeId(1)));
    cluster.apply(Change::Node(NodeId(1), node("node-1", "a").into(), NodeStatus::Up));
    assert!(!cluster.has_node(NodeId(1)));
    assert_eq!(add_node(&mut cluster, "node-1", "a"), NodeId(2));
    assert_eq!(cluster.node_named("node-1"), Some(NodeId(2)));
}

#[test]
fn node_ids_skips_any_set_of_removed_nodes() {
    const NODES: usize = 5;
    for removed_bits in 0..1 << NODES {
        let is_removed = |id: &NodeId| removed_bits & (1 << id.0) != 0;
        let (removed, kept): (Vec<NodeId>, Vec<NodeId>) = (0..NODES).map(NodeId::at).partition(is_removed);
        let mut ids = NodeIds::new(NODES, removed.into());
        for (passed, id) in kept.iter().enumerate() {
            assert_eq!(ids.size_hint().0, kept.len() - passed);
            assert_eq!(ids.next(), Some(*id));
        }
        assert_eq!(ids.next(), None);
    }
}
