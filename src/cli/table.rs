//! Text tables and bars for the terminal.

use super::terminal::write_line;
use crate::api::visible;
use std::io::{self, Write};
use std::ops::Range;

/// One very long cell must not pad every other row to its width.
const MAX_COLUMN_WIDTH: usize = 300;

/// Writes the rows with their columns lined up. The columns in `number_columns` are aligned to the right.
pub fn write(out: &mut dyn Write, indent: usize, rows: &[Vec<String>], number_columns: Range<usize>) -> io::Result<()> {
    let widths = column_widths(rows);
    for row in rows {
        let mut cells = Vec::new();
        for (column, cell) in row.iter().enumerate() {
            let cell = visible(cell);
            let width = widths[column];
            if number_columns.contains(&column) {
                cells.push(format!("{cell:>width$}"));
            } else {
                cells.push(format!("{cell:width$}"));
            }
        }
        write_line(out, &format!("{:indent$}{}", "", cells.join("  ")))?;
    }
    Ok(())
}

fn column_widths(rows: &[Vec<String>]) -> Vec<usize> {
    let column_count = rows.iter().map(Vec::len).max().unwrap_or(0);
    let mut widths = vec![0; column_count];
    for row in rows {
        for (column, cell) in row.iter().enumerate() {
            let width = visible(cell).chars().count().min(MAX_COLUMN_WIDTH);
            widths[column] = widths[column].max(width);
        }
    }
    widths
}

/// Draws a share from 0 to 1 as a bar, such as `███░░░░░░░`. Only 0 gives an empty bar, and only 1 gives a full one.
pub fn bar(share: f64, width: usize) -> String {
    let rounded = (share * width as f64).round() as usize;
    let filled = if share > 0.0 && share < 1.0 {
        rounded.clamp(1, width - 1)
    } else {
        rounded.min(width)
    };
    "█".repeat(filled) + &"░".repeat(width - filled)
}
