//! The example scenarios that are built into the binary, and `placeground examples`, which lists or prints them.

use super::{Failure, table};
use crate::problem::Problem;
use crate::scenario;
use include_dir::{Dir, include_dir};
use std::io::Write;

/// A `FILE` argument that starts with this names an example.
pub const PREFIX: &str = "example:";

static FOLDER: Dir = include_dir!("$CARGO_MANIFEST_DIR/examples/scenarios");

struct Example {
    name: &'static str,
    text: &'static str,
}

fn all() -> impl Iterator<Item = Example> {
    FOLDER.files().filter_map(|file| {
        let name = file.path().to_str()?.strip_suffix(".yaml")?;
        Some(Example { name, text: file.contents_utf8()? })
    })
}

/// Returns the text of the example with this name.
pub fn text(name: &str) -> Result<&'static str, Failure> {
    match all().find(|example| example.name.eq_ignore_ascii_case(name)) {
        Some(example) => Ok(example.text),
        None => {
            let problem = Problem::unknown("example", name, all().map(|example| example.name));
            Err(Failure::Input(problem.to_string()))
        }
    }
}

pub fn main(name: Option<&str>, out: &mut dyn Write) -> Result<(), Failure> {
    match name {
        Some(name) => write!(out, "{}", text(name.trim_start_matches(PREFIX))?)?,
        None => {
            let rows: Vec<_> = all().map(row).collect();
            table::write(out, 0, &rows, 0..0)?;
        }
    }
    Ok(())
}

fn row(example: Example) -> Vec<String> {
    let title = scenario::parse(example.text).unwrap_or_default().title;
    vec![format!("{PREFIX}{}", example.name), title]
}
