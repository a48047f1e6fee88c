//! Draws the cluster that the board shows, in the board's units.
//!
//! This runs for every tick of playback, but it only works out each visible node's properties. Yew compares those,
//! and redraws the nodes whose properties have changed.

use super::block::{Block, Emphasis};
use super::geometry::{Camera, Point, Rect};
use super::layout::Layout;
use super::marks::{self, Emphases};
use super::node::{Mark, NodeProps, NodeShape};
use super::shape::{self, MIN_TILES};
use super::text::TextSize;
use crate::state::{MAX_TILES, Presence, State, find_node, present_on};
use crate::words::{report_age, short_cpu};
use placeground::model::{NodeId, Resources};
use placeground::record::{AllocView, Picture};
use yew::prelude::*;

/// Everything that one draw of the board depends on.
pub struct Scene<'a> {
    pub state: &'a State,
    /// The cluster that is shown. It is the one at the playhead, unless a past placement is selected.
    pub picture: &'a Picture,
    pub layout: &'a Layout,
    pub camera: Camera,
    pub viewport: Point,
    /// Whether allocations are drawn as slabs, and not as tiles.
    pub uses_slabs: bool,
    /// Whether the nodes are left to the overview.
    pub shows_overview: bool,
}

/// Returns whether a node is drawn. A removed one is not, but it keeps its place, so that the others stay put.
pub fn is_on_board(state: &State, node: NodeId) -> bool {
    let run = state.run();
    let picture = state.shown();
    match run.has_node(node).then(|| run.presence(&picture, node)) {
        Some(Presence::Present) => true,
        Some(Presence::JoinsLater) => {
            // A position goes with a name, so a node that takes over another's name takes over its position too.
            let name = run.node_name(node);
            !state.doc().board.positions.contains_key(name) || picture.nodes().iter().all(|view| view.node.name != name)
        }
        Some(Presence::Removed) | None => false,
    }
}

impl Scene<'_> {
    pub fn view(&self) -> Html {
        let nodes = (!self.shows_overview).then(|| self.nodes());
        html! {
            <>
                <g>{ self.frames() }</g>
                <g>{ nodes }</g>
                <g>{ self.disks() }</g>
                <g>{ for self.flight() }</g>
            </>
        }
    }

    pub fn visible_area(&self) -> Rect {
        self.camera.visible_area(self.viewport)
    }

    /// Returns whether a node is in the cluster that is shown.
    pub fn is_present(&self, node: NodeId) -> bool {
        find_node(self.picture, node).is_some()
    }

    fn nodes(&self) -> Html {
        let visible_area = self.visible_area();
        let is_visible = |node: NodeId| self.layout.nodes[node.index()].overlaps(&visible_area);
        let mut marks = marks::of_nodes(self.state, &is_visible);
        let emphases = Emphases::of(self.state);
        let visible = (0..self.layout.nodes.len())
            .map(NodeId::at)
            .filter(|&node| is_visible(node) && is_on_board(self.state, node));
        let shapes = visible.map(|node| {
            let props = self.node_props(node, marks.remove(&node), &emphases);
            html! { <NodeShape key={node.0} ..props /> }
        });
        shapes.collect()
    }

    fn node_props(&self, node: NodeId, mark: Option<Mark>, emphases: &Emphases) -> NodeProps {
        let run = self.state.run();
        let has_joined = self.is_present(node);
        let view = run.node_in(self.picture, node);
        let present = if has_joined { present_on(self.picture, node) } else { Vec::new() };
        NodeProps {
            view: view.clone(),
            rect: self.layout.nodes[node.index()],
            used: if has_joined {
                self.picture.used(node)
            } else {
                Resources::default()
            },
            running: present.len(),
            blocks: self.blocks(node, present, emphases),
            mark,
            is_picked: self.state.focus() == Some(node),
            joins_later: !has_joined,
            text_size: TextSize::at_zoom(self.camera.zoom, self.layout.is_grid),
            cpu_capacity: short_cpu(view.node.capacity.cpu, &run.timeline.words),
            report_age: report_age(view, self.state.shown_time()),
        }
    }

    fn blocks(&self, node: NodeId, mut allocs: Vec<AllocView>, emphases: &Emphases) -> Vec<Block> {
        let run = self.state.run();
        let at_playhead = self.state.picture();
        let is_later = |alloc: &AllocView| self.picture.alloc(alloc.id).is_none();
        allocs.extend(self.placed_since(node));
        let blocks = allocs.iter().zip(self.slots(node, &allocs)).map(|(alloc, slot)| {
            if is_later(alloc) {
                Block::new(*alloc, slot, Some(Emphasis::Later), run, &at_playhead)
            } else {
                Block::new(*alloc, slot, emphases.of_alloc(alloc), run, self.picture)
            }
        });
        blocks.collect()
    }

    /// While the board shows a past placement, what has been placed since is drawn too, so that it can be clicked.
    pub fn placed_since(&self, node: NodeId) -> Vec<AllocView> {
        let at_playhead = self.state.picture();
        if self.state.past_placement().is_none() || find_node(&at_playhead, node).is_none() {
            return Vec::new();
        }
        let mut allocs = present_on(&at_playhead, node);
        allocs.retain(|alloc| self.picture.alloc(alloc.id).is_none());
        allocs
    }

    /// Returns the places of these allocations, measured from their node's top left corner.
    pub fn slots(&self, node: NodeId, allocs: &[AllocView]) -> Vec<Rect> {
        let run = self.state.run();
        let well = shape::well(self.layout.nodes[node.index()].size());
        if self.uses_slabs {
            let capacity = run.end.node(node).node.capacity;
            shape::slabs(
                well,
                allocs
                    .iter()
                    .map(|alloc| shape::height_to_scale(alloc.ask.memory, capacity)),
            )
        } else {
            let tiles = run.room_on(node).max(allocs.len()).clamp(MIN_TILES, MAX_TILES);
            shape::tiles(well, tiles).take(allocs.len()).collect()
        }
    }
}
