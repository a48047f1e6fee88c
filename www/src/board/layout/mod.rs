//! Decides where each node stands: where the user put it, in its group's frame, or in rows that fill the board.

#[cfg(test)]
mod tests;

use super::geometry::{Point, Rect};
use super::shape;
use super::shelf::{Shelf, group_of};
use placeground::model::{Node, NodeId};
use placeground::record::Reach;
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
    /// The shelves in the frames, and then the one under the cluster.
    pub shelves: Vec<Shelf>,
    /// The rectangle around all of those, if there are any.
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
    /// How many disks it keeps room for.
    disks: usize,
}

impl Frame {
    fn shelf_under(&self, nodes: Rect) -> Option<Shelf> {
        Shelf::new(self.value.clone(), [nodes.x, nodes.bottom() + GAP], nodes.width, self.disks)
    }
}

/// Names a group of nodes: `rack a`, or `no rack` for the nodes that lack the label.
pub fn group_title(label: &str, value: Option<&str>) -> String {
    match value {
        Some(value) => format!("{label} {value}"),
        None => format!("no {label}"),
    }
}

impl Layout {
    /// Arranges the nodes so that they can be drawn as large as possible in an area of this size. `disks` are the
    /// places of the disks to keep room for.
    pub fn new(nodes: &[&Node], disks: &[Reach], board: &Board, area: Point) -> Self {
        let is_grid = nodes.len() > MAX_NODES_TO_SCALE;
        let size_of = |node: &&Node| {
            if is_grid {
                [GRID_CELL; 2]
            } else {
                shape::size(node.capacity.cpu, node.capacity.memory)
            }
        };
        let gap = if is_grid { GRID_PITCH - GRID_CELL } else { GAP };
        let arranger = Arranger { nodes, disks, sizes: nodes.iter().map(size_of).collect(), gap, is_grid, area };
        let Arrangement { nodes, frames, mut shelves } = match &board.group_by {
            Some(label) => arranger.in_frames(label),
            None => Arrangement { nodes: arranger.without_frames(board), ..Arrangement::default() },
        };
        let frame_rects = frames.iter().map(|frame| frame.rect);
        let cluster = Rect::around(nodes.iter().copied().chain(frame_rects));
        if let Some(cluster) = cluster {
            let other_disks = disks.len() - frames.iter().map(|frame| frame.disks).sum::<usize>();
            shelves.extend(Shelf::new(None, [cluster.x, cluster.bottom() + GAP], cluster.width, other_disks));
        }
        let bounds = Rect::around(cluster.into_iter().chain(shelves.last().map(|shelf| shelf.rect)));
        Self { nodes, frames, shelves, bounds, is_grid }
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
    disks: &'a [Reach],
    /// The size of each node, indexed by the node's id.
    sizes: Vec<Point>,
    /// The gap between neighbouring nodes.
    gap: f64,
    is_grid: bool,
    /// The size of the area that the nodes should fill.
    area: Point,
}

#[derive(Default)]
struct Arrangement {
    nodes: Vec<Rect>,
    frames: Vec<Frame>,
    shelves: Vec<Shelf>,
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
        let mut shelves = Vec::new();
        for (frame, rect) in frames.iter_mut().zip(frame_rects) {
            frame.rect = rect;
            frame.title_height = spacing.title_height;
            let members = self.members_in_rows(frame, row_length, &spacing);
            let contents = Rect::around(members.iter().copied()).unwrap_or_default();
            shelves.extend(frame.shelf_under(contents.moved(rect.top_left())));
            for (node, within_frame) in frame.members.iter().zip(members) {
                nodes[node.index()] = within_frame.moved(rect.top_left());
            }
        }
        Arrangement { nodes, frames, shelves }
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
        let disk_groups: Vec<&str> = self.disks.iter().filter_map(|reach| group_of(reach, label)).collect();
        let frames = groups.into_iter().map(|((_, value), members)| Frame {
            disks: disk_groups.iter().filter(|&&group| Some(group) == value).count(),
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
            let lowest = frame.shelf_under(contents).map_or(contents, |shelf| shelf.rect);
            [contents.right() + spacing.padding, lowest.bottom() + spacing.padding]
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
