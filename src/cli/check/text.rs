//! The output of `placeground check` for a person at a terminal.

use super::results::{CheckedFile, NO_EXPECTATION, Status};
use crate::cli::terminal::write_line;
use crate::record::count;
use std::io::{self, Write};

pub(super) fn write(out: &mut dyn Write, checked: &CheckedFile) -> io::Result<()> {
    let file = &checked.file;
    match checked.result {
        Status::Ok => {
            let expectations = count(checked.expectations.len(), "expectation");
            write_line(out, &format!("ok      {file}: {expectations} held over {}", count(checked.runs, "run")))?;
        }
        Status::Skipped => write_line(out, &format!("skipped {file}: {NO_EXPECTATION}"))?,
        // Failures are listed below, and an error has already gone to standard error.
        Status::Failed | Status::Error => {}
    }
    for failure in checked.failures() {
        write_line(out, &format!("FAILED  {file}: step {} {}", failure.step, failure.frequency))?;
        for detail in failure.details() {
            write_line(out, &format!("        {detail}"))?;
        }
    }
    Ok(())
}
