//! Decides where each node stands: where the user put it, in its group's frame, or in rows that fill the board.

use super::geometry::{Point, Rect};
use super::shape;
use placeground::model::{Node, NodeId};
use placeground::scenario::Board;
use std::collections::BTreeMap;

const GAP: f64 = 26.0;
const FRAME_PADDING: f64 = 20.0;
/// In a cluster of more nodes than this, all nodes are drawn at one size, so that they make an even grid.
const MAX_NODES_TO_SCALE: usize = 1000;
/// The width and the height of a node in a grid.
const GRID_CELL: f64 = 300.0;
/// The distance from one node of a grid to the next.
const GRID_PITCH: f64 = 360.0;
const MAX_ROW_LENGTH: usize = 1000;

#[derive(Debug, Default, PartialEq)]
pub struct Layout {
    /// The rectangle of each node, indexed by the node's id.
    pub nodes: Vec<Rect>,
    pub frames: Vec<Frame>,
    /// The rectangle around all nodes and frames, if there are any.
    pub bounds: Option<Rect>,
    /// Whether the cluster is so large that all its nodes are drawn at one size.
    pub is_grid: bool,
}

/// The frame around the nodes that share a value of the grouping label, or that lack the label.
#[derive(Debug, PartialEq)]
pub struct Frame {
    pub value: Option<String>,
    pub rect: Rect,
    pub title_height: f64,
    pub members: Vec<NodeId>,
}

/// Names a group of nodes: `rack a`, or `no rack` for the nodes that lack the label.
pub fn group_title(label: &str, value: Option<&str>) -> String {
    match value {
        Some(value) => format!("{label} {value}"),
        None => format!("no {label}"),
    }
}

impl Layout {
    /// Arranges the nodes so that they can be drawn as large as possible in an area of this size.
    pub fn new(nodes: &[&Node], board: &Board, area: Point) -> Self {
        let is_grid = nodes.len() > MAX_NODES_TO_SCALE;
        let size_of = |node: &&Node| {
            if is_grid {
                [GRID_CELL; 2]
            } else {
                shape::size(node.capacity.cpu, node.capacity.memory)
            }
        };
        let gap = if is_grid { GRID_PITCH - GRID_CELL } else { GAP };
        let arranger = Arranger { nodes, sizes: nodes.iter().map(size_of).collect(), gap, is_grid, area };
        let Arrangement { nodes, frames } = match &board.group_by {
            Some(label) => arranger.in_frames(label),
            None => Arrangement { nodes: arranger.without_frames(board), frames: Vec::new() },
        };
        let frame_rects = frames.iter().map(|frame| frame.rect);
        let bounds = Rect::around(nodes.iter().copied().chain(frame_rects));
        Self { nodes, frames, bounds, is_grid }
    }

    pub fn has_node(&self, node: NodeId) -> bool {
        node.index() < self.nodes.len()
    }

    /// Returns the topmost node at a point.
    pub fn node_at(&self, point: Point) -> Option<NodeId> {
        // The nodes of a grid are tiny on the screen, so the gaps between them count as hits too.
        let margin = if self.is_grid { (GRID_PITCH - GRID_CELL) / 2.0 } else { 0.0 };
        let index = self.nodes.iter().rposition(|rect| rect.grown(margin).contains(point))?;
        Some(NodeId::at(index))
    }

    /// Rounds a zoom down so that a grid of small nodes falls on whole screen pixels. Otherwise it would shimmer.
    pub fn snap_zoom(&self, zoom: f64, pixel_ratio: f64) -> f64 {
        let pitch_in_pixels = GRID_PITCH * zoom * pixel_ratio;
        if self.is_grid && (2.0..40.0).contains(&pitch_in_pixels) {
            // The small addition keeps a zoom that is already snapped from being rounded down again.
            zoom * (pitch_in_pixels + 1e-6).floor() / pitch_in_pixels
        } else {
            zoom
        }
    }

    /// Returns the label value that a node gets if it is dropped here. Outside every frame, that is an unused value.
    pub fn value_at(&self, point: Point) -> Option<String> {
        match self.frames.iter().find(|frame| frame.rect.contains(point)) {
            Some(frame) => frame.value.clone(),
            None => self.unused_value(),
        }
    }

    fn unused_value(&self) -> Option<String> {
        let letters = ('a'..='z').map(String::from);
        let numbered = (1..).map(|number| format!("g{number}"));
        let is_unused = |value: &String| self.frames.iter().all(|frame| frame.value.as_ref() != Some(value));
        letters.chain(numbered).find(is_unused)
    }
}

/// What is needed to arrange the nodes of one cluster.
struct Arranger<'a> {
    nodes: &'a [&'a Node],
    /// The size of each node, indexed by the node's id.
    sizes: Vec<Point>,
    /// The gap between neighbouring nodes.
    gap: f64,
    is_grid: bool,
    /// The size of the area that the nodes should fill.
    area: Point,
}

struct Arrangement {
    nodes: Vec<Rect>,
    frames: Vec<Frame>,
}

/// The space in and between frames.
struct FrameSpacing {
    title_height: f64,
    padding: f64,
    gap: f64,
}

impl Arranger<'_> {
    /// Leaves the nodes that the user has placed where they are, and puts the others in rows beside or below them.
    fn without_frames(&self, board: &Board) -> Vec<Rect> {
        let mut placed = Vec::new();
        let mut unplaced_sizes = Vec::new();
        for (node, &size) in self.nodes.iter().zip(&self.sizes) {
            let position = board.positions.get(&node.name);
            placed.push(position.map(|position| Rect::new(position.map(f64::from), size)));
            if position.is_none() {
                unplaced_sizes.push(size);
            }
        }
        let taken = Rect::around(placed.iter().flatten().copied());
        let starts = match taken {
            Some(taken) => vec![[taken.right() + GAP, taken.y], [taken.x, taken.bottom() + GAP]],
            None => vec![[0.0, 0.0]],
        };
        let mut best = Cheapest::default();
        for start in starts {
            for row_length in row_lengths(unplaced_sizes.len()) {
                let rects = rows(&unplaced_sizes, row_length, start, self.gap);
                best.offer(self.cost(rects.iter().copied().chain(taken)), rects);
            }
        }
        let mut arranged = best.value.into_iter();
        placed
            .into_iter()
            .filter_map(|rect| rect.or_else(|| arranged.next()))
            .collect()
    }

    /// Puts the nodes in one frame for each value of the label. The rows in all frames have the same length.
    fn in_frames(&self, label: &str) -> Arrangement {
        let mut frames = self.empty_frames(label);
        let spacing = self.frame_spacing(frames.len());
        let largest_group = frames.iter().map(|frame| frame.members.len()).max().unwrap_or(0);
        let mut best = Cheapest::default();
        for row_length in row_lengths(largest_group) {
            let frame_rects = self.arrange_frames(&frames, row_length, &spacing);
            best.offer(self.cost(frame_rects.iter().copied()), (row_length, frame_rects));
        }
        let (row_length, frame_rects) = best.value;

        let mut nodes = vec![Rect::default(); self.nodes.len()];
        for (frame, rect) in frames.iter_mut().zip(frame_rects) {
            frame.rect = rect;
            frame.title_height = spacing.title_height;
            for (node, within_frame) in frame.members.iter().zip(self.members_in_rows(frame, row_length, &spacing)) {
                nodes[node.index()] = within_frame.moved(rect.top_left());
            }
        }
        Arrangement { nodes, frames }
    }

    /// Sorts the nodes into frames that have no size yet. The frame of the nodes that lack the label comes last.
    fn empty_frames(&self, label: &str) -> Vec<Frame> {
        let mut groups = BTreeMap::<_, Vec<NodeId>>::new();
        for (index, node) in self.nodes.iter().enumerate() {
            let value = node.label(label);
            // Sorting by length first puts `r2` before `r10`.
            let length = value.map_or(usize::MAX, str::len);
            groups.entry((length, value)).or_default().push(NodeId::at(index));
        }
        let frames = groups.into_iter().map(|((_, value), members)| Frame {
            value: value.map(Into::into),
            rect: Rect::default(),
            title_height: 0.0,
            members,
        });
        frames.collect()
    }

    fn frame_spacing(&self, frame_count: usize) -> FrameSpacing {
        let node_count = self.nodes.len() as f64;
        let typical_frame_side = GRID_PITCH * (node_count / frame_count.max(1) as f64).sqrt();
        // Titles grow with the cluster, so that they can still be read when all of it is visible.
        let tallest_title = (typical_frame_side / 4.0).max(400.0);
        let title_height = (17.0 * node_count.sqrt()).clamp(52.0, tallest_title);
        if self.is_grid {
            FrameSpacing { title_height, padding: title_height / 5.0, gap: title_height / 4.0 }
        } else {
            FrameSpacing { title_height, padding: FRAME_PADDING, gap: GAP }
        }
    }

    /// Returns the best places for the frames, if each holds its nodes in rows of this length.
    fn arrange_frames(&self, frames: &[Frame], row_length: usize, spacing: &FrameSpacing) -> Vec<Rect> {
        let size_of = |frame: &Frame| {
            let contents = Rect::around(self.members_in_rows(frame, row_length, spacing)).unwrap_or_default();
            [contents.right() + spacing.padding, contents.bottom() + spacing.padding]
        };
        let sizes: Vec<Point> = frames.iter().map(size_of).collect();
        let mut best = Cheapest::default();
        for frames_per_row in row_lengths(sizes.len()) {
            let rects = rows(&sizes, frames_per_row, [0.0, 0.0], spacing.gap);
            best.offer(self.cost(rects.iter().copied()), rects);
        }
        best.value
    }

    /// Returns the places of a frame's nodes, measured from the frame's top left corner.
    fn members_in_rows(&self, frame: &Frame, row_length: usize, spacing: &FrameSpacing) -> Vec<Rect> {
        let sizes: Vec<Point> = frame.members.iter().map(|node| self.sizes[node.index()]).collect();
        rows(&sizes, row_length, [spacing.padding, spacing.title_height], self.gap)
    }

    /// Returns how many times too large an arrangement is for the area.
    fn cost(&self, rects: impl Iterator<Item = Rect>) -> f64 {
        let bounds = Rect::around(rects).unwrap_or_default();
        let across = bounds.width / self.area[0];
        let down = bounds.height / self.area[1];
        // The second term breaks a tie in favour of the more compact arrangement.
        across.max(down) + 0.05 * across.min(down)
    }
}

/// Keeps the cheapest of the values that it is offered. Of two that cost the same, it keeps the first.
#[derive(Default)]
struct Cheapest<T> {
    cost: Option<f64>,
    value: T,
}

impl<T> Cheapest<T> {
    fn offer(&mut self, cost: f64, value: T) {
        if self.cost.is_none_or(|lowest| cost < lowest) {
            *self = Self { cost: Some(cost), value };
        }
    }
}

/// Returns the row lengths that are worth trying: every short one, and the long ones in steps of about 8%.
fn row_lengths(items: usize) -> impl Iterator<Item = usize> {
    let longest = items.clamp(1, MAX_ROW_LENGTH);
    let lengths = std::iter::successors(Some(1), |length| Some(length + 1 + length / 12));
    lengths.take_while(move |&length| length <= longest)
}

/// Puts rectangles of these sizes in rows. The rectangles of a row are aligned at their bottom edge.
fn rows(sizes: &[Point], row_length: usize, [left, mut top]: Point, gap: f64) -> Vec<Rect> {
    let mut rects = Vec::with_capacity(sizes.len());
    for row in sizes.chunks(row_length) {
        let row_height = row.iter().map(|&[_, height]| height).fold(0.0, f64::max);
        let mut x = left;
        for &[width, height] in row {
            rects.push(Rect::new([x, top + row_height - height], [width, height]));
            x += width + gap;
        }
        top += row_height + gap;
    }
    rects
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::fixtures::{parse, run};

    fn layout_of(scenario: &str) -> Layout {
        let run = run(&parse(scenario).into());
        let nodes: Vec<&Node> = run.end.nodes().iter().map(|view| &view.node).collect();
        Layout::new(&nodes, &run.scenario.board, [800.0, 500.0])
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
    fn a_drop_takes_the_frame_s_value_or_a_new_one() {
        let layout = two_racks_and_a_spare("{group_by: rack}");
        let value_on = |node: usize| layout.value_at(layout.nodes[node].top_left());
        assert_eq!([0, 30, 37].map(value_on), [Some("a".into()), Some("b".into()), None]);
        assert_eq!(layout.value_at([-50.0, -50.0]), Some("c".into()));
    }
}
