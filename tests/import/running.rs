//! The `running` key of a `submit`, written by a person and not by an import.

use super::*;
use placeground::api::{Reply, Request, Server};
use placeground::record::Picture;

fn with(submit: &str) -> String {
    format!(
        "nodes: [{{name: n, count: 2, cpu: 1000, memory: 1000}}]\nsteps:\n  - submit: {{job: a, count: 3, {submit}}}\n"
    )
}

#[test]
fn indexes_count_up_and_what_is_missing_waits() {
    let text = with("running: [{node: n2}, {node: n1}]");
    assert_eq!(pending(&after(&text, &[])), [("a", 1)]);
    assert_eq!(layout(&after(&text, &["scale: {job: a, count: 1}"]), "a"), "n2 v1");
    assert_eq!(after(&text, &["recover: [n1]"]).placements[0].index, 2);
}

#[test]
fn the_page_sees_what_runs_and_not_what_has_ended() {
    let scenario =
        scenario::parse(&with("type: batch, running: [{node: n1, ended: true}, {node: n2, cpu: 700}]")).unwrap();
    let Reply::Timeline(timeline) = Server::default().answer(Request::Load { scenario, text: None }) else {
        panic!()
    };
    let mut picture = Picture::at_start(&timeline);
    picture.seek(&timeline, timeline.events.len());
    let used_cpu: Vec<_> = picture.nodes().iter().map(|node| picture.used(node.id).cpu).collect();
    assert_eq!(used_cpu, [0, 700]);
    picture.seek(&timeline, 0);
    assert_eq!(picture, Picture::at_start(&timeline));
}

#[test]
fn faults_name_their_cause() {
    let cases = [
        (with("running: [{node: n3}]"), "unknown node `n3`"),
        (with("running: [{node: n1, group: b}]"), "unknown group `b`"),
        (with("running: [{node: n1, ports: [80]}]"), "`behind`"),
        (with("running: [{node: n1, behind: 4294967295}]"), "limit"),
        (with("running: [], copies: 2"), "`copies`"),
        (with("deployment_failed: true"), "goes with `running`"),
        (with("cpu: 1") + "  - submit: {job: a, running: []}", "only a new job"),
    ];
    for (text, words) in cases {
        let error = report::run(&scenario::parse(&text).unwrap(), false).unwrap_err();
        assert!(error.message.contains(words), "{error}");
    }
}

#[test]
fn a_stalled_update_is_pending_until_there_is_room() {
    let old = "{node: n1, behind: 1, cpu: 400}";
    let text = with(&format!("cpu: 1500, running: [{old}, {old}, {{node: n2, behind: 1, cpu: 400}}]"));
    assert_eq!(pending(&after(&text, &[])), [("a", 1)]);
    let added = after(&text, &["add: [{name: big, cpu: 9000, memory: 9000}]"]);
    assert_eq!(layout(&added, "a"), "big v2, big v2, big v2");
}
