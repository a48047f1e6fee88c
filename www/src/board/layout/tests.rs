//! Whatever the cluster, everything has a place of its own.

use super::*;
use crate::state::fixtures::{parse, run};

fn layout_of(scenario: &str) -> Layout {
    let run = run(&parse(scenario).into());
    let nodes: Vec<&Node> = run.nodes().map(|view| &view.node).collect();
    Layout::new(&nodes, &run.volumes.places, &run.scenario.board, [800.0, 500.0])
}

fn two_racks_and_a_spare(board: &str) -> Layout {
    let nodes = "nodes:
  - {name: a, count: 30, cpu: 2000, memory: 2048, labels: {rack: a}}
  - {name: b, count: 7, cpu: 9000, memory: 64000, labels: {rack: b}}
  - {name: c, cpu: 1, memory: 1}";
    layout_of(&format!("{nodes}\nboard: {board}"))
}

#[test]
fn nodes_never_overlap() {
    for board in ["{}", "{group_by: rack}", "{positions: {a3: [40, 40], b1: [-900, 10]}}"] {
        let rects = two_racks_and_a_spare(board).nodes;
        assert_eq!(rects.len(), 38);
        for (index, rect) in rects.iter().enumerate() {
            assert!(!rects[..index].iter().any(|other| other.overlaps(rect)));
        }
    }
}

#[test]
fn a_large_cluster_is_a_grid_that_falls_on_whole_pixels() {
    let layout = layout_of(
        "nodes: [{name: a, count: 600, cpu: 500, memory: 512}, {name: b, count: 600, cpu: 9000, memory: 9000}]",
    );
    for rect in &layout.nodes {
        assert_eq!(rect.size(), [GRID_CELL; 2]);
        assert_eq!([rect.x % GRID_PITCH, rect.y % GRID_PITCH], [0.0, 0.0]);
    }
    let zoom = layout.snap_zoom(0.0151, 2.0);
    assert!((zoom * GRID_PITCH * 2.0 - 10.0).abs() < 1e-9);
    assert!((layout.snap_zoom(zoom, 2.0) - zoom).abs() < 1e-12);
    assert_eq!(layout.node_at([GRID_CELL + 1.0, 0.0]), Some(NodeId(0)));
}

#[test]
fn a_zone_s_disks_stand_in_its_frame_and_the_others_under_the_cluster() {
    let text = "nodes: [{name: a, count: 3, cpu: 4000, memory: 4096, labels: {zone: a}},
        {name: b, cpu: 4000, memory: 4096, labels: {zone: b}}]
board: {group_by: zone}";
    let run = run(&parse(text).into());
    let nodes: Vec<&Node> = run.nodes().map(|view| &view.node).collect();
    let in_zone = |zone: &str| Reach::Labels(vec![("zone".into(), zone.into())]);
    let mut disks = vec![in_zone("b"); 400];
    disks.extend([Reach::Unbound, in_zone("has no nodes")]);
    let layout = Layout::new(&nodes, &disks, &run.scenario.board, [800.0, 500.0]);

    let [in_frame, under] = &layout.shelves[..] else {
        panic!("{:?}", layout.shelves)
    };
    assert!(layout.frames[1].rect.contains_rect(&in_frame.rect));
    assert!(!layout.nodes.iter().any(|node| node.overlaps(&in_frame.rect)));
    assert!(!layout.frames.iter().any(|frame| frame.rect.overlaps(&under.rect)));
    assert!(layout.bounds.unwrap().contains_rect(&under.rect));
    assert_eq!([in_frame.room(), under.room()], [4, 2]);
}

#[test]
fn a_drop_takes_the_frame_s_value_or_a_new_one() {
    let layout = two_racks_and_a_spare("{group_by: rack}");
    let value_on = |node: usize| layout.value_at(layout.nodes[node].top_left());
    assert_eq!([0, 30, 37].map(value_on), [Some("a".into()), Some("b".into()), None]);
    assert_eq!(layout.value_at([-50.0, -50.0]), Some("c".into()));
}
