//! Where each node stands: where it was put by hand, in its group's frame, or in rows that fill the board.

use super::geometry::{Point, Rect};
use super::shape;
use placeground::model::{Node, NodeId};
use placeground::scenario::Board;
use std::collections::BTreeMap;

const GAP: f64 = 26.0;
const FRAME_PAD: f64 = 20.0;
/// More nodes than this are all of one size, so that they make an even grid.
const MOST_TO_SCALE: usize = 1000;
const CELL: f64 = 300.0;
const PITCH: f64 = 360.0;

#[derive(Debug, Default, PartialEq)]
pub struct Layout {
    /// By the node's id.
    pub nodes: Vec<Rect>,
    pub frames: Vec<Frame>,
    pub bounds: Option<Rect>,
    /// From one node to the next, if they make a grid.
    pub pitch: Option<f64>,
}

/// The nodes that share a value of the label, or that lack it.
#[derive(Debug, PartialEq)]
pub struct Frame {
    pub value: Option<String>,
    pub rect: Rect,
    /// The height of its title.
    pub head: f64,
    pub members: Vec<NodeId>,
}

impl Layout {
    /// Lays the nodes out for a room of this shape.
    pub fn new(nodes: &[&Node], board: &Board, room: Point) -> Self {
        let pitch = (nodes.len() > MOST_TO_SCALE).then_some(PITCH);
        let size = |it: &&Node| pitch.map_or_else(|| shape::size(it.capacity.cpu, it.capacity.memory), |_| [CELL; 2]);
        let sizes: Vec<Point> = nodes.iter().map(size).collect();
        let (nodes, frames) = match &board.group_by {
            Some(label) => grouped(nodes, &sizes, label, room),
            None => (free(nodes, &sizes, board, room), Vec::new()),
        };
        let bounds = Rect::around(nodes.iter().copied().chain(frames.iter().map(|frame| frame.rect)));
        Self { nodes, frames, bounds, pitch }
    }

    pub fn node_at(&self, point: Point) -> Option<NodeId> {
        let slack = self.pitch.map_or(0.0, |pitch| (pitch - CELL) / 2.0);
        self.nodes
            .iter()
            .rposition(|rect| rect.grown(slack).holds(point))
            .map(NodeId::at)
    }

    /// The zoom, at most this one, at which a small grid falls on whole pixels. Between two such, it would shimmer.
    pub fn crisp(&self, zoom: f64, density: f64) -> f64 {
        match self.pitch.map(|pitch| pitch * zoom * density) {
            Some(pixels @ 2.0..40.0) => zoom * (pixels + 1e-6).floor() / pixels,
            _ => zoom,
        }
    }

    /// The value of the label that a node dropped here gets. Outside every frame, that is a new one.
    pub fn value_at(&self, point: Point) -> Option<String> {
        match self.frames.iter().find(|frame| frame.rect.holds(point)) {
            Some(frame) => frame.value.clone(),
            None => {
                let mut values = ('a'..='z')
                    .map(String::from)
                    .chain((1..).map(|number| format!("g{number}")));
                values.find(|value| self.frames.iter().all(|frame| frame.value.as_ref() != Some(value)))
            }
        }
    }
}

fn gap(nodes: usize) -> f64 {
    if nodes > MOST_TO_SCALE { PITCH - CELL } else { GAP }
}

fn free(nodes: &[&Node], sizes: &[Point], board: &Board, room: Point) -> Vec<Rect> {
    let put = |(node, size): (&&Node, &Point)| Some(Rect::new(board.positions.get(&node.name)?.map(f64::from), *size));
    let placed: Vec<Option<Rect>> = nodes.iter().zip(sizes).map(put).collect();
    let loose: Vec<Point> = sizes
        .iter()
        .zip(&placed)
        .filter(|it| it.1.is_none())
        .map(|it| *it.0)
        .collect();
    let taken = Rect::around(placed.iter().flatten().copied());
    let starts = taken.map_or(vec![[0.0, 0.0]], |it| vec![[it.right() + GAP, it.y], [it.x, it.bottom() + GAP]]);
    let tries = starts
        .into_iter()
        .flat_map(|start| row_lengths(loose.len()).map(move |length| (start, length)));
    let arrangements = tries.map(|(start, length)| rows(&loose, length, start, gap(nodes.len())));
    let mut loose = best(arrangements, |rects| misfit(rects.iter().copied().chain(taken), room)).into_iter();
    placed
        .into_iter()
        .filter_map(|rect| rect.or_else(|| loose.next()))
        .collect()
}

fn grouped(nodes: &[&Node], sizes: &[Point], label: &str, room: Point) -> (Vec<Rect>, Vec<Frame>) {
    let mut groups = BTreeMap::<_, Vec<NodeId>>::new();
    for (index, node) in nodes.iter().enumerate() {
        // Shorter first puts `r2` before `r10`.
        let value = node.label(label);
        groups
            .entry((value.map_or(usize::MAX, str::len), value))
            .or_default()
            .push(NodeId::at(index));
    }
    // Titles grow with the cluster, to stay legible when all of it is in sight.
    let side = PITCH * (nodes.len() as f64 / groups.len().max(1) as f64).sqrt();
    let head = (17.0 * (nodes.len() as f64).sqrt()).clamp(52.0, (side / 4.0).max(400.0));
    let (pad, apart) = if nodes.len() > MOST_TO_SCALE {
        (head / 5.0, head / 4.0)
    } else {
        (FRAME_PAD, GAP)
    };
    let inside = |members: &[NodeId], length| {
        rows(
            &members.iter().map(|node| sizes[node.index()]).collect::<Vec<_>>(),
            length,
            [pad, head],
            gap(nodes.len()),
        )
    };
    let arrange = |length: usize| {
        let outer = |members: &Vec<NodeId>| Rect::around(inside(members, length)).unwrap_or_default();
        let outers = groups.values().map(outer).map(|it| [it.right() + pad, it.bottom() + pad]);
        let outers: Vec<Point> = outers.collect();
        let arrangements = row_lengths(outers.len()).map(|length| rows(&outers, length, [0.0, 0.0], apart));
        (length, best(arrangements, |rects| misfit(rects.iter().copied(), room)))
    };
    let largest = groups.values().map(Vec::len).max().unwrap_or(0);
    let (length, outers) = best(row_lengths(largest).map(arrange), |it| misfit(it.1.iter().copied(), room));
    let mut rects = vec![Rect::default(); nodes.len()];
    let frame = |((value, members), rect): ((Option<&str>, Vec<NodeId>), Rect)| {
        for (node, within) in members.iter().zip(inside(&members, length)) {
            rects[node.index()] = within.moved([rect.x, rect.y]);
        }
        Frame { value: value.map(Into::into), rect, head, members }
    };
    let frames = groups
        .into_iter()
        .map(|((_, value), members)| (value, members))
        .zip(outers)
        .map(frame)
        .collect();
    (rects, frames)
}

/// Row lengths worth trying: every short one, and ever fewer of the long.
fn row_lengths(items: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(1), |length| Some(length + 1 + length / 12))
        .take_while(move |&length| length <= items.clamp(1, 1000))
}

/// Rows of so many, each standing on a common line.
fn rows(sizes: &[Point], length: usize, [left, mut top]: Point, gap: f64) -> Vec<Rect> {
    let mut rects = Vec::with_capacity(sizes.len());
    for row in sizes.chunks(length) {
        let (mut x, height) = (left, row.iter().map(|size| size[1]).fold(0.0, f64::max));
        for &size in row {
            rects.push(Rect::new([x, top + height - size[1]], size));
            x += size[0] + gap;
        }
        top += height + gap;
    }
    rects
}

/// How many times too large the rectangles are for the room. Of two that are as large, the more compact wins.
fn misfit(rects: impl Iterator<Item = Rect>, room: Point) -> f64 {
    let bounds = Rect::around(rects).unwrap_or_default();
    let (across, down) = (bounds.w / room[0], bounds.h / room[1]);
    across.max(down) + 0.05 * across.min(down)
}

fn best<T: Default>(tries: impl Iterator<Item = T>, cost: impl Fn(&T) -> f64) -> T {
    tries
        .map(|it| (cost(&it), it))
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|it| it.1)
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::fixtures::{parse, run};

    fn laid_out(board: &str) -> Layout {
        let nodes = "nodes:
  - {name: a, count: 30, cpu: 2000, memory: 2048, labels: {rack: a}}
  - {name: b, count: 7, cpu: 9000, memory: 64000, labels: {rack: b}}
  - {name: c, cpu: 1, memory: 1}";
        let run = run(&parse(&format!("{nodes}\nboard: {board}")).into());
        let nodes: Vec<&Node> = run.end.nodes().iter().map(|it| &it.node).collect();
        Layout::new(&nodes, &run.scenario.board, [800.0, 500.0])
    }

    #[test]
    fn nodes_never_overlap() {
        for board in ["{}", "{group_by: rack}", "{positions: {a3: [40, 40], b1: [-900, 10]}}"] {
            let rects = laid_out(board).nodes;
            assert_eq!(rects.len(), 38);
            assert!(
                rects
                    .iter()
                    .enumerate()
                    .all(|(index, rect)| !rects[..index].iter().any(|it| it.meets(rect)))
            );
        }
    }

    #[test]
    fn a_large_cluster_is_a_grid_that_falls_on_whole_pixels() {
        let text =
            "nodes: [{name: a, count: 600, cpu: 500, memory: 512}, {name: b, count: 600, cpu: 9000, memory: 9000}]";
        let run = run(&parse(text).into());
        let nodes: Vec<&Node> = run.end.nodes().iter().map(|it| &it.node).collect();
        let layout = Layout::new(&nodes, &run.scenario.board, [800.0, 500.0]);
        assert!(
            layout
                .nodes
                .iter()
                .all(|it| it.size() == [CELL; 2] && it.x % PITCH == 0.0 && it.y % PITCH == 0.0)
        );
        let zoom = layout.crisp(0.0151, 2.0);
        assert!((zoom * PITCH * 2.0 - 10.0).abs() < 1e-9 && (layout.crisp(zoom, 2.0) - zoom).abs() < 1e-12);
        assert_eq!(layout.node_at([CELL + 1.0, 0.0]), Some(NodeId(0)));
    }

    #[test]
    fn a_drop_takes_the_frame_s_value_or_a_new_one() {
        let layout = laid_out("{group_by: rack}");
        let at = |node: usize| layout.value_at([layout.nodes[node].x, layout.nodes[node].y]);
        assert_eq!([at(0), at(30), at(37)], [Some("a".into()), Some("b".into()), None]);
        assert_eq!(layout.value_at([-50.0, -50.0]), Some("c".into()));
    }
}
