//! The cluster at the playhead, drawn in the board's units.

use super::block::Block;
use super::geometry::{Camera, Point, Rect};
use super::layout::{Frame, Layout};
use super::node::{Look, Mark, NodeShape, rect, text};
use super::print::Print;
use super::{shape, translate};
use crate::state::{Run, Stage, State, Subject};
use crate::words::{Scale, clipped, report_age, short_cpu, thousands};
use placeground::model::{AllocId, NodeId};
use placeground::record::{AllocView, Decision, EventKind, Picture, count};
use std::collections::{BTreeMap, BTreeSet};
use yew::prelude::*;

const MOST_FRAMES: usize = 300;
/// A frame's title grows to this size on the screen, as far as it has room.
const TITLE_PIXELS: f64 = 11.0;
/// In pixels.
const SMALLEST_PRINT: f64 = 4.0;

type States = BTreeMap<AllocId, &'static str>;

pub struct Scene<'a> {
    pub state: &'a State,
    pub picture: &'a Picture,
    pub layout: &'a Layout,
    pub camera: Camera,
    pub viewport: Point,
    /// Whether allocations are slabs to the scale of memory, or equal tiles.
    pub to_scale: bool,
    /// The nodes are left to the overview.
    pub distant: bool,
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
        let frames: Vec<&Frame> = self.layout.frames.iter().filter(|frame| frame.rect.meets(&sight)).collect();
        // The gaps between so many groups say enough.
        let frames = if frames.len() > MOST_FRAMES { &[] } else { &frames[..] };
        let nodes = (!self.distant).then(|| {
            let seen = self.layout.nodes.iter().enumerate().filter(|(_, rect)| rect.meets(&sight));
            let (mut marks, states, lit) = (self.marks(&sight), self.block_states(), self.state.highlighted_jobs());
            let node = |id: NodeId| {
                html! { <NodeShape key={id.0} ..self.look(id, marks.remove(&id), &states, lit.as_deref()) /> }
            };
            seen.map(|(index, _)| NodeId::at(index)).map(node).collect::<Html>()
        });
        html! { <><g>{ for frames.iter().map(|it| self.frame(it)) }</g><g>{ nodes }</g><g>{ for self.flight() }</g></> }
    }

    fn frame(&self, frame: &Frame) -> Html {
        let label = self.state.doc().board.group_by.as_deref().unwrap_or_default();
        let title = frame
            .value
            .as_ref()
            .map_or(format!("no {label}"), |value| format!("{label} {value}"));
        let present = frame
            .members
            .iter()
            .filter(|node| node.index() < self.picture.nodes().len());
        let running: usize = present.map(|&node| self.picture.running_on(node).len()).sum();
        let (font, inset, radius) = match self.layout.pitch {
            Some(_) => ((frame.head * 0.62).min(15.0 / self.camera.zoom), frame.head / 5.0, frame.head / 4.0),
            None => (
                (frame.head * 0.44)
                    .max(TITLE_PIXELS / self.camera.zoom)
                    .min(frame.head * 0.66),
                22.0,
                22.0,
            ),
        };
        let y = frame.rect.y + frame.head - (font * 0.73).min(frame.head * 0.32);
        let letters = ((frame.rect.w - 2.0 * inset) / (font * 0.55)) as usize;
        let total = count(running, &self.state.run().timeline.words.alloc);
        let total = total.replacen(&running.to_string(), &thousands(running), 1);
        // The label's name gives way first, and then the total's noun.
        let fits = |title: &&String| title.len() + total.len() < letters;
        let (shown, total) = match [&title].into_iter().chain(&frame.value).find(fits) {
            Some(shown) if self.layout.pitch.is_none() || *shown == title => (shown, total),
            _ => {
                let cramped = title.len() + thousands(running).len() >= letters;
                (frame.value.as_ref().filter(|_| cramped).unwrap_or(&title), thousands(running))
            }
        };
        let shown = clipped(shown, letters.saturating_sub(total.len() + 1));
        html! {
            <g class="frame" font-size={format!("{font:.0}")} role="group" aria-label={title.clone()}>
                { rect("", frame.rect, radius) }
                if font * self.camera.zoom >= SMALLEST_PRINT {
                    { text("title", [frame.rect.x + inset, y], shown) }
                    { text("end", [frame.rect.right() - inset, y], total) }
                }
            </g>
        }
    }

    fn look(&self, id: NodeId, mark: Option<Mark>, states: &States, lit: Option<&[bool]>) -> Look {
        let (run, now, future) = (self.state.run(), self.state.picture(), id.index() >= self.picture.nodes().len());
        let mut allocs: Vec<AllocView> = if future { Vec::new() } else { self.running(id) };
        let (running, is_later) = (allocs.len(), |alloc: &AllocView| self.picture.alloc(alloc.id).is_none());
        // In a flashback, what has come since stays within reach.
        if self.state.past_placement().is_some() && id.index() < now.nodes().len() {
            allocs.extend(now.running_on(id).filter(|alloc| is_later(alloc)));
        }
        let block = |(alloc, rect): (&AllocView, Rect)| match is_later(alloc) {
            true => Block { state: Some("later"), ..Block::new(*alloc, rect, run, &now) },
            false => {
                let unlit = lit.is_some_and(|lit| !lit[alloc.job.index()]).then_some("unlit");
                Block {
                    state: states.get(&alloc.id).copied().or(unlit),
                    ..Block::new(*alloc, rect, run, self.picture)
                }
            }
        };
        let view = if future { &run.end } else { self.picture }.node(id);
        let time = self
            .state
            .past_placement()
            .map_or(self.state.time(), |event| run.timeline.events[event].time);
        Look {
            view: view.clone(),
            rect: self.layout.nodes[id.index()],
            used: if future { Default::default() } else { self.picture.used(id) },
            blocks: allocs.iter().zip(self.slots(id, &allocs)).map(block).collect(),
            running,
            mark,
            focused: self.state.focus() == Some(id),
            future,
            print: Print::at(self.camera.zoom, self.layout.pitch.is_some()),
            cpu: short_cpu(view.node.capacity.cpu, &run.timeline.words),
            report_age: report_age(view, time),
        }
    }

    pub(super) fn running(&self, node: NodeId) -> Vec<AllocView> {
        self.picture.running_on(node).copied().collect()
    }

    pub(super) fn slots(&self, node: NodeId, allocs: &[AllocView]) -> Vec<Rect> {
        let (run, well) = (self.state.run(), shape::well(self.layout.nodes[node.index()].size()));
        let capacity = run.end.node(node).node.capacity;
        let room = run.room_on(node).max(allocs.len());
        match self.to_scale {
            true => shape::slabs(well, allocs.iter().map(|alloc| shape::depth(alloc.ask.memory, capacity))),
            false => shape::tiles(well, room.clamp(6, crate::state::MAX_TILES)).take(allocs.len()).collect(),
        }
    }

    /// What the subject's explanation says of each node in sight, as far as it has been played.
    fn marks(&self, sight: &Rect) -> BTreeMap<NodeId, Mark> {
        let Some(why) = self.state.explanation() else { return BTreeMap::new() };
        let playing = self.state.subject() == self.state.playhead().event().map(Subject::Event);
        let stage = if playing { self.state.playhead().stage } else { Stage::Rest };
        let (scale, seen) = (Scale::of(why), |node: NodeId| self.layout.nodes[node.index()].meets(sight));
        let rejected = why.rejected.iter().filter(|it| seen(it.node));
        let scored = why
            .candidates
            .iter()
            .filter(|it| stage > Stage::Filter && seen(it.node))
            .map(|it| {
                let score = if why.columns.is_empty() {
                    String::new()
                } else {
                    scale.show(it.total)
                };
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
        rejected
            .map(|it| (it.node, Mark::Rejected(gist(&it.reason))))
            .chain(scored)
            .collect()
    }

    fn block_states(&self) -> States {
        let (state, mut states) = (self.state, BTreeMap::new());
        let kind = |event: usize| &state.run().timeline.events[event].kind;
        if let Some(why) = state.explanation() {
            let refusal = why.rejected.iter().filter(|it| Some(it.node) == state.focus());
            let blockers: BTreeSet<AllocId> = refusal.flat_map(|it| it.blockers.iter().copied()).collect();
            states.extend(blockers.into_iter().map(|alloc| (alloc, "blocker")));
        }
        if let Some(Subject::Event(event)) = state.selected()
            && let EventKind::Placement(Decision { landed: Some((alloc, _)), .. }) = kind(event)
        {
            states.insert(*alloc, "selected");
        }
        if state.playhead().stage == Stage::Move
            && let EventKind::Stop { alloc, .. } = kind(state.playhead().position)
        {
            states.insert(*alloc, "leaving");
        }
        states
    }

    /// The allocation that is being placed. It waits above the cluster, then flies to its node or to the tray.
    fn flight(&self) -> Option<Html> {
        let playhead = self.state.playhead();
        let under_way = playhead.stage != Stage::Rest && self.state.past_placement().is_none();
        let event = self
            .state
            .run()
            .timeline
            .events
            .get(playhead.position)
            .filter(|_| under_way)?;
        let &Decision { job, group, index, version, ask, canary, landed, .. } = event.decision()?;
        let (id, node) = landed.unwrap_or((AllocId(0), NodeId(0)));
        let alloc = AllocView {
            id,
            job,
            group,
            node,
            index,
            version,
            ask,
            canary,
            unhealthy: false,
            in_breach: false,
        };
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
            Some(slot) if self.distant => (Rect::new([slot.x, slot.y], waiting.size()), 0.04 / zoom),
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
                { Block::new(alloc, shown, self.state.run(), self.picture).face(Print::Normal) }
            </g>
        })
    }
}
