//! Writes the numbers that the analyses find: counts of runs, chances and layouts.
//!
//! A *layout* is the number of allocations in each *bin*, with the fullest first. A bin is a node or, if the nodes
//! are grouped by a label, all nodes that share a value of it.

use crate::words::thousands;
use placeground::record::{count, list};
use std::ops::Range;

/// A layout with more different counts than this is summed up by its range.
const MAX_COUNTS_LISTED: usize = 3;

/// Writes `1 run` or `2,000 runs`.
pub fn runs(number: u64) -> String {
    let noun = if number == 1 { "run" } else { "runs" };
    format!("{} {noun}", thousands(number))
}

/// Writes `Seeds 1 to 200.`
pub fn seed_range(seeds: &Range<u64>) -> String {
    format!("Seeds {} to {}.", seeds.start, seeds.end.saturating_sub(1))
}

/// Writes a share as the engine does, but without a final `.0`.
pub fn percent(share: f64) -> String {
    placeground::analysis::percent(share).replace(".0%", "%")
}

/// Describes a layout: `1 node with 2, 1 with 1 and 2 with none`. `bin` is the noun for a bin.
pub fn layout(layout: &[u32], bin: &str) -> String {
    let Some(&most) = layout.first() else { return "No nodes".into() };
    let equal_bins: Vec<&[u32]> = layout.chunk_by(|first, second| first == second).collect();
    if equal_bins.len() > MAX_COUNTS_LISTED {
        let fewest = layout[layout.len() - 1];
        return format!("{}, with {most} down to {}", count(layout.len(), bin), number_or_none(fewest));
    }
    let phrases = equal_bins.iter().enumerate().map(|(index, bins)| {
        // Only the first phrase has the noun.
        let how_many = if index == 0 {
            count(bins.len(), bin)
        } else {
            bins.len().to_string()
        };
        format!("{how_many} with {}", number_or_none(bins[0]))
    });
    list(phrases)
}

fn number_or_none(number: u32) -> String {
    if number == 0 { "none".into() } else { number.to_string() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rare_outcome_is_never_rounded_away() {
        assert_eq!(
            [0.0, 1e-6, 0.5, 0.4962, 0.99999, 1.0].map(percent),
            ["0%", "<0.1%", "50%", "49.6%", ">99.9%", "100%"]
        );
    }

    #[test]
    fn a_layout_is_told_in_groups() {
        assert_eq!(layout(&[2, 1, 0, 0], "node"), "1 node with 2, 1 with 1 and 2 with none");
        assert_eq!(layout(&[9, 7, 5, 3, 2, 1], "rack"), "6 racks, with 9 down to 1");
    }
}
