//! Tests of what a timeline and a picture do with nodes.

use super::*;
use crate::model::{LabelSource, Millis, Node, NodeDefaults, NodeId, NodeStatus};
use std::rc::Rc;

fn node_view(id: u32, defaults: &Rc<NodeDefaults>) -> NodeView {
    let node = Node { defaults: defaults.clone(), ..Node::for_test(&format!("node-{id}")) };
    NodeView { id: NodeId(id), node, status: NodeStatus::Up, heard: None }
}

/// Returns a timeline in which the first of two nodes leaves, and then a third is added.
fn timeline() -> Timeline {
    let mut defaults = NodeDefaults::default();
    defaults.add_label("name", LabelSource::NodeName);
    let defaults = Rc::new(defaults);
    let event = |effect| Event {
        step: 0,
        time: Millis(0),
        kind: EventKind::Note(String::new()),
        effects: vec![effect],
    };
    Timeline {
        nodes: vec![node_view(0, &defaults), node_view(1, &defaults)],
        events: vec![event(Effect::NodeRemoved(NodeId(0))), event(Effect::Node(node_view(2, &defaults).into()))],
        node_defaults: defaults,
        ..Timeline::default()
    }
}

#[test]
fn a_removed_node_leaves_the_picture_and_comes_back_in_reverse() {
    let timeline = timeline();
    let mut picture = Picture::at_start(&timeline);
    picture.seek(&timeline, 2);
    let ids: Vec<NodeId> = picture.nodes().iter().map(|view| view.id).collect();
    assert_eq!(ids, [NodeId(1), NodeId(2)]);
    for id in 0..3 {
        assert_eq!(picture.node(NodeId(id)).node.name, format!("node-{id}"));
    }
    picture.seek(&timeline, 0);
    assert_eq!(picture, Picture::at_start(&timeline));
}

#[test]
fn nodes_have_their_defaults_after_a_timeline_is_sent() {
    let sent = timeline();
    let received: Timeline = serde_json::from_str(&serde_json::to_string(&sent).unwrap()).unwrap();
    assert_eq!(received, sent);
    assert_eq!(received.nodes[1].node.label("name"), Some("node-1"));
}
