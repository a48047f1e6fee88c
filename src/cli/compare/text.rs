//! The text output of `placeground compare`: the variants' letters, their first difference, and a table of measures.

use super::Results;
use crate::analysis::{self, MEASURES, Scorecard, letter, percent};
use crate::cli::explanation::write_explanation;
use crate::cli::table;
use crate::cli::terminal::write_line;
use crate::record::{Picture, count};
use std::io::{self, Write};

pub(super) fn write(out: &mut dyn Write, results: &Results) -> io::Result<()> {
    for (index, (name, _)) in results.scorecards.iter().enumerate() {
        write_line(out, &format!("{}  {name}", letter(index)))?;
    }
    write_line(out, "")?;
    write_first_difference(out, results)?;
    write_measures(out, results)
}

fn write_first_difference(out: &mut dyn Write, results: &Results) -> io::Result<()> {
    let seed = results.scenarios[0].seed;
    let Some(parting) = &results.comparison.parting else {
        write_line(out, &format!("With seed {seed}, every placement lands alike."))?;
        return write_line(out, "");
    };
    write_line(out, &format!("With seed {seed}, they part at placement {}:", parting.at))?;
    for (index, (side, timeline)) in parting.sides.iter().zip(&results.comparison.timelines).enumerate() {
        let Some(side) = side else {
            write_line(out, &format!("   {}  It makes no such placement.", letter(index)))?;
            continue;
        };
        write_line(out, &format!("   {}  {}", letter(index), side.sentence))?;
        // The picture is needed only for the names of nodes, and the one at the end has them all.
        let mut picture = Picture::at_start(timeline);
        picture.seek(timeline, usize::MAX);
        write_explanation(out, &picture, &side.explanation)?;
    }
    Ok(())
}

fn write_measures(out: &mut dyn Write, results: &Results) -> io::Result<()> {
    let cards = || results.scorecards.iter().map(|(_, card)| card);
    let is_ranked = Scorecard::are_comparable(cards());
    let mut rows = vec![header_row(results)];
    rows.extend(measure_rows(results, is_ranked));
    rows.extend(expectations_row(results));
    if !is_ranked {
        let mut row = vec!["Cannot finish".to_owned()];
        row.extend(cards().map(|card| cell(&percent(card.share(card.unfinished)), false)));
        rows.push(row);
    }
    table::write(out, 0, &rows, 1..results.scorecards.len() + 1)?;

    if is_ranked {
        return write_line(out, "* the best");
    }
    for sentence in analysis::why_unranked(cards()) {
        write_line(out, &sentence)?;
    }
    Ok(())
}

/// Every cell leaves room for the star that marks the best, so that the numbers line up.
fn cell(text: &str, is_best: bool) -> String {
    let mark = if is_best { '*' } else { ' ' };
    format!("{text} {mark}")
}

fn header_row(results: &Results) -> Vec<String> {
    let (_, first_card) = &results.scorecards[0];
    let mut row = vec![format!("At the end, mean of {}", count(first_card.runs, "run"))];
    row.extend((0..results.scorecards.len()).map(|index| cell(&letter(index).to_string(), false)));
    row
}

fn measure_rows(results: &Results, is_ranked: bool) -> Vec<Vec<String>> {
    let means_by_variant: Vec<Vec<f64>> = results.scorecards.iter().map(|(_, card)| card.means()).collect();
    let mut rows = Vec::new();
    for (index, measure) in MEASURES.iter().enumerate() {
        let means: Vec<f64> = means_by_variant.iter().map(|means| means[index]).collect();
        let mut row = vec![measure.label.to_owned()];
        for (&mean, timeline) in means.iter().zip(&results.comparison.timelines) {
            let is_best = is_ranked && measure.better.is_best(mean, &means);
            row.push(cell(&measure.show(mean, &timeline.words.cpu_unit), is_best));
        }
        rows.push(row);
    }
    rows
}

/// Returns how often all of each variant's expectations held, or `None` if no variant has any.
fn expectations_row(results: &Results) -> Option<Vec<String>> {
    if !results.scenarios.iter().any(|scenario| scenario.has_expectations()) {
        return None;
    }
    let mut row = vec!["Every expectation held".to_owned()];
    for ((_, card), scenario) in results.scorecards.iter().zip(&results.scenarios) {
        let text = if scenario.has_expectations() {
            percent(card.share(card.held))
        } else {
            "none".into()
        };
        row.push(cell(&text, false));
    }
    Some(row)
}
