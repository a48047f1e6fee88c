//! Counts, chances and layouts in words.

use crate::words::thousands;
use placeground::record::{count, list};

pub fn runs(number: u64) -> String {
    format!("{} {}", thousands(number), if number == 1 { "run" } else { "runs" })
}

/// The engine's words for a share, without a last `.0`.
pub fn percent(share: f64) -> String {
    placeground::run::percent(share).replace(".0%", "%")
}

/// `1 node with 2, 1 with 1 and 2 with none`, of a layout that has its largest first.
pub fn layout(layout: &[u32], bin: &str) -> String {
    let groups: Vec<&[u32]> = layout.chunk_by(|a, b| a == b).collect();
    let held = |held: u32| if held == 0 { "none".into() } else { held.to_string() };
    match (layout.first(), layout.last()) {
        (Some(&most), Some(&fewest)) if groups.len() > 3 => {
            format!("{}, with {most} down to {}", count(layout.len(), bin), held(fewest))
        }
        (Some(_), _) => list(groups.iter().enumerate().map(|(index, group)| {
            let bins = if index == 0 {
                count(group.len(), bin)
            } else {
                group.len().to_string()
            };
            format!("{bins} with {}", held(group[0]))
        })),
        _ => "No nodes".into(),
    }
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
