//! The output of `placeground check` as Markdown, for a comment on a pull request or the summary of a CI job.

use super::results::{CheckedFile, NO_EXPECTATION, Status, StepFailure};
use crate::api::{Table, markdown_text};
use std::io::{self, Write};

/// Writes a table with one row for each file, and then a list of the failures.
pub(super) fn write(out: &mut dyn Write, files: &[CheckedFile]) -> io::Result<()> {
    let rows = files.iter().map(|checked| {
        vec![
            checked.file.as_str().into(),
            checked.expectations.len().into(),
            checked.runs.into(),
            result_text(checked).into(),
        ]
    });
    writeln!(out, "{}", Table::new(["Scenario", "Expectations", "Runs", "Result"], rows).markdown())?;
    for checked in files {
        for failure in checked.failures() {
            write_failure(out, &checked.file, &failure)?;
        }
    }
    Ok(())
}

fn result_text(checked: &CheckedFile) -> String {
    match checked.result {
        Status::Ok => "ok".into(),
        Status::Failed => format!("{} failed", checked.failures().count()),
        Status::Skipped => format!("skipped: {NO_EXPECTATION}"),
        Status::Error => format!("error: {}", checked.error.as_deref().unwrap_or_default()),
    }
}

fn write_failure(out: &mut dyn Write, file: &str, failure: &StepFailure) -> io::Result<()> {
    let StepFailure { step, frequency, seed, text, links } = failure;
    write!(out, "- **{}**, step {step}, {frequency}. {}", markdown_text(file), markdown_text(text))?;
    if let Some(link) = &links.link {
        write!(out, " [Watch seed {seed}](<{link}>).")?;
    }
    if let Some(link) = &links.shrunk {
        if links.search_stopped_early() {
            write!(out, " [Smaller scenario](<{link}>); the search stopped early.")?;
        } else {
            write!(out, " [Smallest failing scenario](<{link}>).")?;
        }
    }
    writeln!(out)
}
