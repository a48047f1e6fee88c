//! `placeground import`.

use super::{Failure, input::read_text};
use crate::api::visible;
use crate::import::{File, import};
use crate::limits;
use std::{fs, io::Write, path::Path};

#[derive(clap::Args)]
pub struct Arguments {
    /// JSON from Nomad's API or command line, or JSON or YAML from kubectl: files, folders of .json files, or `-` for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<String>,
}

pub fn main(arguments: &Arguments, out: &mut dyn Write) -> Result<(), Failure> {
    let (mut files, mut room) = (Vec::new(), limits::EXPORT_BYTES);
    for source in &arguments.files {
        for name in expand(source)? {
            let text = read_text(&name, limits::EXPORT_BYTES)?;
            let too_large = || format!("the export is past the limit of {} MiB", limits::EXPORT_BYTES >> 20);
            room = room.checked_sub(text.len()).ok_or_else(|| Failure::Input(too_large()))?;
            files.push(File { name: if name == "-" { "standard input".into() } else { name }, text });
        }
    }
    let imported = import(&files).map_err(|problem| Failure::Input(problem.to_string()))?;
    imported.unknown.iter().for_each(|sentence| eprintln!("warning: {}", visible(sentence)));
    Ok(out.write_all(imported.text.as_bytes())?)
}

/// A folder's JSON files, or else the name itself.
fn expand(source: &str) -> Result<Vec<String>, Failure> {
    if source == "-" || !Path::new(source).is_dir() {
        return Ok(vec![source.into()]);
    }
    let listed = fs::read_dir(source).and_then(|entries| entries.collect::<Result<Vec<_>, _>>());
    let listed = listed.map_err(|error| Failure::Input(format!("cannot read {source}: {error}")))?;
    let shown = listed.iter().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    let is_json = |path: &Path| path.is_file() && path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json"));
    let paths = shown.map(fs::DirEntry::path).filter(|path| is_json(path));
    let mut names: Vec<String> = paths.map(|path| path.to_string_lossy().into_owned()).collect();
    names.sort();
    if names.is_empty() { Err(Failure::Input(format!("{source} has no .json files"))) } else { Ok(names) }
}
