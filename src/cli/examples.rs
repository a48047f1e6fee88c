//! The example scenarios that are built in, and `placeground examples`.

use super::{Failure, table};
use crate::{problem::Problem, scenario};
use include_dir::{Dir, include_dir};
use std::io::Write;

/// With a name after it, this stands for a file.
pub const PREFIX: &str = "example:";

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/examples/scenarios");

fn all() -> impl Iterator<Item = (&'static str, &'static str)> {
    FILES
        .files()
        .filter_map(|file| Some((file.path().to_str()?.strip_suffix(".yaml")?, file.contents_utf8()?)))
}

pub fn text(name: &str) -> Result<&'static str, Failure> {
    let unknown = || Failure::Input(Problem::unknown("example", name, all().map(|(name, _)| name)).to_string());
    all()
        .find(|(known, _)| known.eq_ignore_ascii_case(name))
        .map(|(_, text)| text)
        .ok_or_else(unknown)
}

pub fn main(name: Option<&str>, out: &mut dyn Write) -> Result<(), Failure> {
    if let Some(name) = name {
        return Ok(write!(out, "{}", text(name.trim_start_matches(PREFIX))?)?);
    }
    let row = |(name, text)| vec![format!("{PREFIX}{name}"), scenario::parse(text).unwrap_or_default().title];
    Ok(table::write(out, 0, &all().map(row).collect::<Vec<_>>(), 0..0)?)
}
