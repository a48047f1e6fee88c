//! The cluster at the playhead, drawn in the board's units.

use super::block::Block;
use super::geometry::{Camera, Point, Rect};
use super::layout::{Frame, Layout};
use super::node::{Look, Mark, NodeShape, rect, text};
use super::{overview, shape, translate};
use crate::state::{Run, Stage, State, Subject};
use crate::words::{Scale, clipped, report_age, short_cpu};
use placeground::domain::{AllocId, NodeId};
use placeground::record::{AllocView, Decision, EventKind, Heard, Picture, count};
use std::collections::{BTreeMap, BTreeSet};
use yew::prelude::*;

/// Past these, what is in sight is drawn as an overview.
const MOST_NODES: usize = 300;
const MOST_BLOCKS: usize = 2500;
const MOST_TILES: usize = 300;
/// A crowded node makes the tiles of the others smaller only down to this many to a node.
const ALIKE_TILES: usize = 30;
/// Below this zoom, small print is left out.
const FAR: f64 = 0.36;

pub struct Scene<'a> {
    pub state: &'a State,
    pub picture: &'a Picture,
    pub layout: &'a Layout,
    pub camera: Camera,
    pub viewport: Point,
    /// Whether allocations are slabs to the scale of memory, or equal tiles.
    pub to_scale: bool,
}

/// Slabs are used where every allocation of the run is large enough to be seen as one.
pub fn suits_slabs(run: &Run) -> bool {
    let mut allocs = (0..).map_while(|id| run.end.alloc(AllocId(id)));
    let deep = |it: &AllocView| shape::depth(it.ask.memory, run.end.node(it.node).node.capacity) >= 10.0;
    run.peaks.iter().all(|&peak| peak <= 9) && allocs.all(deep)
}

impl Scene<'_> {
    pub fn view(&self) -> Html {
        let sight = self.camera.sight(self.viewport);
        let seen = self.layout.nodes.iter().enumerate().filter(|(_, rect)| rect.meets(&sight));
        let seen: Vec<NodeId> = seen.map(|(index, _)| NodeId::at(index)).collect();
        let blocks: usize = seen.iter().map(|node| self.state.run.peaks[node.index()].min(MOST_TILES)).sum();
        let frames = self.layout.frames.iter().filter(|frame| frame.rect.meets(&sight)).take(MOST_NODES);
        let nodes = if seen.len() > MOST_NODES || blocks > MOST_BLOCKS {
            overview::view(self, &seen)
        } else {
            let (mut marks, states) = (self.marks(&sight), self.block_states());
            let node = |&id: &NodeId| html! { <NodeShape key={id.0} ..self.look(id, marks.remove(&id), &states) /> };
            seen.iter().map(node).collect()
        };
        html! { <><g>{ for frames.map(|frame| self.frame(frame)) }</g><g>{ nodes }</g><g>{ for self.flight() }</g></> }
    }

    fn frame(&self, frame: &Frame) -> Html {
        let label = self.state.doc().board.group_by.as_deref().unwrap_or_default();
        let title = frame.value.as_ref().map_or(format!("no {label}"), |value| format!("{label} {value}"));
        let present = frame.members.iter().filter(|node| node.index() < self.picture.nodes().len());
        let running: usize = present.map(|&node| self.picture.running_on(node).len()).sum();
        let font = frame.head * 0.44;
        let (y, letters) = (frame.rect.y + frame.head * 0.68, ((frame.rect.w - 44.0) / (font * 0.55)) as usize);
        let total = count(running, &self.state.run.timeline.words.alloc);
        // The label's name gives way first, and then the total's noun.
        let fits = |title: &&String| title.len() + total.len() < letters;
        let (shown, total) = match [&title].into_iter().chain(&frame.value).find(fits) {
            Some(shown) => (shown, total),
            None => (&title, running.to_string()),
        };
        html! {
            <g class="frame" font-size={format!("{font:.0}")} role="group" aria-label={title.clone()}>
                { rect("", frame.rect, 22.0) }
                { text("title", [frame.rect.x + 22.0, y], clipped(shown, letters.saturating_sub(total.len() + 1))) }
                { text("end", [frame.rect.right() - 22.0, y], total) }
            </g>
        }
    }

    fn look(&self, id: NodeId, mark: Option<Mark>, states: &BTreeMap<AllocId, &'static str>) -> Look {
        let future = id.index() >= self.picture.nodes().len();
        let running: Vec<AllocView> = if future { Vec::new() } else { self.running(id) };
        let block = |(alloc, rect): (&AllocView, Rect)| Block {
            state: states.get(&alloc.id).copied(),
            ..Block::new(*alloc, rect, &self.state.run, self.picture)
        };
        let (view, words) =
            (if future { &self.state.run.end } else { self.picture }.node(id), &self.state.run.timeline.words);
        Look {
            view: view.clone(),
            rect: self.layout.nodes[id.index()],
            used: if future { Default::default() } else { self.picture.used(id) },
            blocks: running.iter().zip(self.slots(id, &running)).map(block).collect(),
            more: running.len().saturating_sub(MOST_TILES),
            mark,
            focused: self.state.focus == Some(id),
            future,
            far: self.camera.zoom < FAR,
            cpu: short_cpu(view.node.capacity.cpu, words),
            report_age: report_age(view, self.state.time()),
        }
    }

    fn running(&self, node: NodeId) -> Vec<AllocView> {
        self.picture.running_on(node).copied().collect()
    }

    fn slots(&self, node: NodeId, allocs: &[AllocView]) -> Vec<Rect> {
        let (run, well) = (&self.state.run, shape::well(self.layout.nodes[node.index()].size()));
        let capacity = run.end.node(node).node.capacity;
        // Tiles are alike from node to node, so that areas can be compared. Where slots count, a tile is a slot.
        let room = run.peaks[node.index()].max(match run.end.node(node).heard {
            Some(Heard::Load { slots, .. }) => slots as usize,
            _ => run.peak.min(ALIKE_TILES),
        });
        match self.to_scale {
            true => shape::slabs(well, allocs.iter().map(|alloc| shape::depth(alloc.ask.memory, capacity))),
            false => shape::tiles(well, room.clamp(6, MOST_TILES)).take(allocs.len()).collect(),
        }
    }

    /// What the subject's explanation says of each node in sight, as far as it has been played.
    fn marks(&self, sight: &Rect) -> BTreeMap<NodeId, Mark> {
        let Some(why) = self.state.explanation() else { return BTreeMap::new() };
        let playing = self.state.subject() == self.state.playhead.event().map(Subject::Event);
        let stage = if playing { self.state.playhead.stage } else { Stage::Rest };
        let (scale, seen) = (Scale::of(why), |node: NodeId| self.layout.nodes[node.index()].meets(sight));
        let rejected = why.rejected.iter().filter(|it| seen(it.node));
        let scored = why.candidates.iter().filter(|it| stage > Stage::Filter && seen(it.node)).map(|it| {
            let score = if why.columns.is_empty() { String::new() } else { scale.show(it.total) };
            let mark = match it.reached {
                _ if stage > Stage::Score && why.node == Some(it.node) => Mark::Chosen(score),
                _ if let Some(preference) = &it.dropped_by => Mark::Aside(format!("dropped by {preference}")),
                _ if it.away => Mark::Aside("its offer is away".into()),
                Some(_) => Mark::Searched(score),
                None => Mark::Unreached(score),
            };
            (it.node, mark)
        });
        // What a reason adds in brackets is left to the panel.
        let gist = |reason: &str| reason.split(" (").next().unwrap_or_default().into();
        rejected.map(|it| (it.node, Mark::Rejected(gist(&it.reason)))).chain(scored).collect()
    }

    fn block_states(&self) -> BTreeMap<AllocId, &'static str> {
        let (state, mut states) = (self.state, BTreeMap::new());
        let kind = |event: usize| &state.run.timeline.events[event].kind;
        if let Some(why) = state.explanation() {
            let refusal = why.rejected.iter().filter(|it| Some(it.node) == state.focus);
            let blockers: BTreeSet<AllocId> = refusal.flat_map(|it| it.blockers.iter().copied()).collect();
            states.extend(blockers.into_iter().map(|alloc| (alloc, "blocker")));
        }
        if let Some(Subject::Event(event)) = state.selected
            && let EventKind::Placement(Decision { landed: Some((alloc, _)), .. }) = kind(event)
        {
            states.insert(*alloc, "selected");
        }
        if state.playhead.stage == Stage::Move
            && let EventKind::Stop { alloc, .. } = kind(state.playhead.position)
        {
            states.insert(*alloc, "leaving");
        }
        states
    }

    /// The allocation that is being placed. It waits above the cluster, then flies to its node or to the tray.
    fn flight(&self) -> Option<Html> {
        let playhead = self.state.playhead;
        let event = self.state.run.timeline.events.get(playhead.position).filter(|_| playhead.stage != Stage::Rest)?;
        let &Decision { job, group, index, version, ask, canary, landed, .. } = event.decision()?;
        let (id, node) = landed.unwrap_or((AllocId(0), NodeId(0)));
        let alloc = AllocView { id, job, group, node, index, version, ask, canary, unhealthy: false, in_breach: false };
        let zoom = self.camera.zoom;
        let waiting = Rect::new(self.camera.on_board([self.viewport[0] / 2.0 - 90.0, 14.0]), [200.0, 30.0]);
        let slot = landed.and_then(|_| {
            let (allocs, home) = ([self.running(node), vec![alloc]].concat(), self.layout.nodes[node.index()]);
            Some(self.slots(node, &allocs).last()?.moved([home.x, home.y]))
        });
        let tray = Rect::new(self.camera.on_board([24.0, self.viewport[1] - 44.0]), waiting.size());
        let moving = playhead.stage == Stage::Move;
        let (shown, scale) = match slot {
            _ if !moving => (waiting, 0.9 / zoom),
            Some(slot) => (slot, 1.0),
            None => (tray, 0.6 / zoom),
        };
        let start = format!("--x:{:.1}px;--y:{:.1}px;--scale:{:.3}", waiting.x, waiting.y, 180.0 / zoom / shown.w);
        let style = format!("{} scale({scale:.3});{start}", translate([shown.x, shown.y]));
        Some(html! {
            <g
                key={playhead.position}
                class={classes!("flight", moving.then_some("moving"))}
                {style}
                aria-hidden="true"
            >
                { Block::new(alloc, shown, &self.state.run, self.picture).face() }
            </g>
        })
    }
}
