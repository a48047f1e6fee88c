//! Columns of text, lined up.

use super::terminal::line;
use crate::api::visible;
use std::io::{self, Write};

/// Writes rows under an indent. The columns in `right` hold numbers.
pub fn write(
    out: &mut dyn Write,
    indent: usize,
    rows: &[Vec<String>],
    right: std::ops::Range<usize>,
) -> io::Result<()> {
    let mut widths: Vec<usize> = Vec::new();
    for row in rows {
        widths.resize(widths.len().max(row.len()), 0);
        widths
            .iter_mut()
            .zip(row)
            .for_each(|(width, cell)| *width = visible(cell).chars().count().max(*width).min(300));
    }
    for row in rows {
        let cells = row
            .iter()
            .map(|cell| visible(cell))
            .zip(&widths)
            .enumerate()
            .map(|(at, (cell, &width))| {
                if right.contains(&at) {
                    format!("{cell:>width$}")
                } else {
                    format!("{cell:width$}")
                }
            });
        line(out, &format!("{:indent$}{}", "", cells.collect::<Vec<_>>().join("  ")))?;
    }
    Ok(())
}

/// `███░░░░░░░` for a share from 0 to 1. Any share above 0 shows, and only 1 fills it.
pub fn bar(share: f64, width: usize) -> String {
    let rounded = (share * width as f64).round() as usize;
    let full = if share > 0.0 && share < 1.0 {
        rounded.clamp(1, width - 1)
    } else {
        rounded.min(width)
    };
    "█".repeat(full) + &"░".repeat(width - full)
}
