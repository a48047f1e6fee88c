//! Decides where disks stand. A group's frame has a shelf at its foot for the disks that are bound to that group, and
//! all other disks share a shelf under the cluster. A shelf has at most two rows, however many disks there are.

use super::geometry::{Point, Rect};
use placeground::model::Node;
use placeground::record::{Reach, short_key};

const DISK_HEIGHT: f64 = 56.0;
/// A disk is no narrower than this, unless that would leave its shelf with one column.
const NARROW_DISK_WIDTH: f64 = 230.0;
const MIN_DISK_WIDTH: f64 = 150.0;
const MAX_DISK_WIDTH: f64 = 330.0;
const GAP: f64 = 8.0;
const MAX_ROWS: usize = 2;
const MAX_COLUMNS: usize = 12;

#[derive(Debug, PartialEq)]
pub struct Shelf {
    /// The value of the grouping label that its disks are bound to. It is `None` for the shelf under the cluster.
    pub group: Option<String>,
    pub rect: Rect,
    columns: usize,
    rows: usize,
}

impl Shelf {
    /// Returns a shelf for this many disks that is at most this wide, or `None` if there are no disks.
    pub fn new(group: Option<String>, top_left: Point, width: f64, disks: usize) -> Option<Self> {
        if disks == 0 {
            return None;
        }
        // Disks get narrower before any is left out.
        let fitting = |disk_width: f64| (((width + GAP) / (disk_width + GAP)) as usize).clamp(1, MAX_COLUMNS);
        let fewest_columns = fitting(MAX_DISK_WIDTH * 0.75).min(disks);
        let most_columns = fitting(NARROW_DISK_WIDTH).max(fitting(MIN_DISK_WIDTH).min(2));
        let columns = disks.div_ceil(MAX_ROWS).clamp(fewest_columns, most_columns);
        let rows = disks.div_ceil(columns).min(MAX_ROWS);
        let width = width.min(columns as f64 * (MAX_DISK_WIDTH + GAP) - GAP);
        let height = rows as f64 * (DISK_HEIGHT + GAP) - GAP;
        Some(Self { group, rect: Rect::new(top_left, [width, height]), columns, rows })
    }

    /// Returns how many places it has.
    pub fn room(&self) -> usize {
        self.columns * self.rows
    }

    pub fn place(&self, index: usize) -> Rect {
        let pitch = (self.rect.width + GAP) / self.columns as f64;
        let x = self.rect.x + (index % self.columns) as f64 * pitch;
        let y = self.rect.y + (index / self.columns) as f64 * (DISK_HEIGHT + GAP);
        Rect::new([x, y], [pitch - GAP, DISK_HEIGHT])
    }
}

/// Returns the one value of a label that a disk is bound to. Each storage driver has its own prefix for `zone`.
pub fn group_of<'a>(reach: &'a Reach, label: &str) -> Option<&'a str> {
    let Reach::Labels(pairs) = reach else { return None };
    let mut values = pairs.iter().filter(|(key, _)| short_key(key) == short_key(label));
    let (_, first) = values.next()?;
    values.all(|(_, value)| value == first).then_some(first)
}

/// Returns whether a node is at a disk's place. A place that is given only in words has no nodes to point at.
pub fn is_within(reach: &Reach, node: &Node) -> bool {
    match reach {
        Reach::Anywhere => true,
        Reach::Node(name) => *name == node.name,
        Reach::Labels(pairs) => {
            let has_listed_value = |key: &String| {
                let mut listed = pairs.iter().filter(|(other, _)| other == key);
                listed.any(|(_, value)| node.label(key) == Some(value))
            };
            pairs.iter().all(|(key, _)| has_listed_value(key))
        }
        Reach::Unbound | Reach::Rule(_) => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn disks_stay_on_their_shelf_and_apart_however_many_there_are() {
        for (width, disks, room) in [(320.0, 1, 1), (320.0, 2, 2), (320.0, 3, 4), (150.0, 9, 2), (9000.0, 500, 24)] {
            let shelf = Shelf::new(None, [5.0, 7.0], width, disks).unwrap();
            assert_eq!(shelf.room(), room, "{disks} in {width}");
            for index in 0..room {
                assert!(shelf.rect.grown(0.01).contains_rect(&shelf.place(index)));
                assert!((0..index).all(|other| !shelf.place(other).overlaps(&shelf.place(index))));
            }
        }
    }

    #[test]
    fn a_disk_belongs_to_a_group_only_if_it_is_bound_to_that_one() {
        let group = |pairs: &[(&str, &str)]| {
            let reach = Reach::Labels(pairs.iter().map(|&(key, value)| (key.into(), value.into())).collect());
            group_of(&reach, "topology.kubernetes.io/zone").map(String::from)
        };
        assert_eq!(group(&[("topology.ebs.csi.aws.com/zone", "a"), ("region", "eu")]), Some("a".into()));
        assert_eq!(group(&[("zone", "a"), ("zone", "b")]), None);
        assert_eq!(group(&[("rack", "a")]), None);
    }
}
