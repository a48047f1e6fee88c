//! Tests that what Kubernetes keeps in a store is right, and that each edit can be reversed exactly.

use super::*;
use crate::model::{GroupExtension, GroupId, GroupSpec, JobKind, Labels, MEBIBYTE, Operand, Store, StoreEdit};
use requests::RequestAdjustment;

const POD_INDEX: &str = "apps.kubernetes.io/pod-index";

fn label(key: &str, value: &str) -> Labels {
    Labels::from([(key.into(), value.into())])
}

/// Returns a pod with the label `app`, and with an anti-affinity to the pods that have the labels in `avoided`.
fn pod(app: &str, avoided: Labels) -> Pod {
    let peers = Peers::with(Requirements::of(&avoided));
    let terms = vec![PodTerm { peers, key: Operand::Name, kind: TermKind::Forbidden }];
    Pod { labels: label("app", app), terms, ..Pod::default() }
}

fn index_edit(group: u32, pod: Pod) -> StoreEdit {
    pod.index_edit(GroupId(group)).unwrap()
}

fn service(name: &str, selector: Labels) -> StoreEdit {
    Object::Service { namespace: "shop".into(), name: name.into(), selector }.into_edit()
}

fn budget(bound: Option<Bound>) -> StoreEdit {
    let budget = Budget {
        namespace: "shop".into(),
        name: "web".into(),
        selector: None,
        bound,
        frees_unhealthy: false,
    };
    Object::Budget(budget).into_edit()
}

#[test]
fn every_edit_is_reversed_exactly() {
    let edits = [
        index_edit(0, pod("web", label("app", "db"))),
        index_edit(0, pod("web", Labels::new())),
        index_edit(0, pod("front", label(POD_INDEX, "0"))),
        index_edit(1, pod("web", label("app", "db"))),
        service("web", label("app", "web")),
        service("web", label(POD_INDEX, "0")),
        service("web", label("app", "front")),
        budget(None),
        budget(Some(Bound::MinAvailable(Share::Count(1)))),
        Object::Namespace { name: "shop".into(), labels: label("team", "a") }.into_edit(),
    ];
    let mut store = Store::default();
    let mut history = Vec::new();
    for edit in edits {
        let before = format!("{store:?}");
        history.push((before, edit.apply(&mut store)));
    }
    while let Some((before, inverse)) = history.pop() {
        inverse.apply(&mut store);
        assert_eq!(format!("{store:?}"), before);
    }
}

#[test]
fn the_index_finds_groups_by_their_labels_and_by_their_terms() {
    let mut store = Store::default();
    index_edit(0, pod("web", label("app", "db"))).apply(&mut store);
    index_edit(1, pod("db", Labels::new())).apply(&mut store);
    let index = store.get::<PodIndex>().unwrap();
    let db = label("app", "db");
    assert_eq!(index.groups_matching(&Requirements::of(&db)), [GroupId(1)].into());
    assert_eq!(index.groups_with_terms_about(&db), [GroupId(0), GroupId(1)].into());
    assert_eq!(index.groups_with_terms_about(&label("app", "web")), [GroupId(1)].into());
}

#[test]
fn only_a_budget_limits_evictions_and_asks_for_a_rule() {
    let mut store = Store::default();
    service("web", Labels::new()).apply(&mut store);
    assert!(!store.limits_evictions() && store.rules().is_empty());
    budget(None).apply(&mut store);
    assert!(store.limits_evictions());
    assert_eq!(store.rules(), [PodRule::Budgets.system_rule()].into());
}

#[test]
fn a_node_stores_an_adjustment_only_while_an_odd_sized_pod_runs() {
    let memory = MEBIBYTE + 1;
    let requests = Requests { memory, padded_memory: memory, padded_cpu: 100, ..Requests::default() };
    let pod = Pod { requests, ..Pod::default() };
    let mut store = Store::default();
    pod.count_start(requests.rounded(), &mut store);
    assert!(store.get::<RequestAdjustment>().is_some());
    pod.count_stop(requests.rounded(), &mut store);
    assert!(store.get::<RequestAdjustment>().is_none());
}

#[test]
fn groups_are_equal_only_if_their_pods_are() {
    let group = |app: &str| {
        let mut group = GroupSpec::new("web".into(), JobKind::Service);
        group.set_pod(pod(app, Labels::new()));
        group
    };
    assert_eq!(group("web"), group("web"));
    assert_ne!(group("web"), group("db"));
    assert_ne!(group("web"), GroupSpec::new("web".into(), JobKind::Service));
}
