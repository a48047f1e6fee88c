//! Reads the files and folders that the user names.

use super::Failure;
use crate::{limits, problem::Problem};
use std::io::{self, Read};
use std::{fmt::Display, fs::File, path::Path};
use walkdir::{DirEntry, WalkDir};

/// The path that stands for standard input.
const STDIN_PATH: &str = "-";

/// Returns what messages call the file at this path.
pub fn display_name(path: &str) -> &str {
    if path == STDIN_PATH { "standard input" } else { path }
}

/// Reads a text file, or standard input for `-`. A file larger than `max_bytes` is an error.
pub fn read_text(path: &str, max_bytes: usize) -> Result<String, Failure> {
    // One byte more than the limit shows that the file is too large, without reading all of it.
    let bytes = read_bytes(path, max_bytes + 1).map_err(|error| cannot_read(path, error))?;
    if bytes.len() > max_bytes {
        return Err(Failure::Input(format!("{path} is past the limit of {} MiB", max_bytes >> 20)));
    }
    // The decoder follows a byte order mark, so it also reads the UTF-16 that PowerShell writes.
    let (text, encoding, had_errors) = encoding_rs::UTF_8.decode(&bytes);
    if had_errors {
        let good_lines = text.lines().take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER));
        let line = good_lines.count() + 1;
        let cause = format!("this is not {} text; save the file as UTF-8", encoding.name());
        return Err(Failure::Input(format!("{path}: line {line}: {cause}")));
    }
    Ok(text.into_owned())
}

/// Returns whether the path names an ordinary file, and so neither standard input nor a pipe.
pub fn is_on_disk(path: &str) -> bool {
    // `/dev/stdin` and `/dev/fd/0` look like ordinary files when the shell redirects one to them.
    let is_descriptor = ["/dev/stdin", "/dev/fd", "/proc"]
        .iter()
        .any(|start| Path::new(path).starts_with(start));
    path != STDIN_PATH && !is_descriptor && Path::new(path).is_file()
}

/// Reads a file that a scenario names. A relative `path` starts at the folder of the `scenario`.
pub fn read_beside(scenario: &str, path: &str) -> Result<String, Problem> {
    let folder = Path::new(scenario).parent().filter(|folder| !folder.as_os_str().is_empty());
    let path = folder.unwrap_or(Path::new(".")).join(path);
    // Reading a pipe or a device might never end.
    if path.exists() && !path.is_file() {
        return Err(Problem::new(format!("{} is not a file", path.display())));
    }
    read_text(&path.to_string_lossy(), limits::SCENARIO_BYTES).map_err(|failure| Problem::new(failure.to_string()))
}

fn read_bytes(path: &str, max_bytes: usize) -> io::Result<Vec<u8>> {
    let source: Box<dyn Read> = if path == STDIN_PATH {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path)?)
    };
    let mut bytes = Vec::new();
    source.take(max_bytes as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Returns the files in a folder that have one of the extensions, sorted by name. Hidden files and folders are left
/// out. A path that is not a folder is returned as it is.
pub fn files_in(path: &str, max_depth: usize, extensions: &[&str]) -> Result<Vec<String>, Failure> {
    if path == STDIN_PATH || !Path::new(path).is_dir() {
        return Ok(vec![path.into()]);
    }
    let walk = WalkDir::new(path).max_depth(max_depth).sort_by_file_name();
    let mut files = Vec::new();
    for found in walk.into_iter().filter_entry(|found| !is_hidden(found)) {
        let file = found.map_err(|error| cannot_read(path, error))?.into_path();
        if file.is_file() && has_extension(&file, extensions) {
            files.push(file.display().to_string());
        }
    }
    if files.is_empty() {
        return Err(Failure::Input(format!("{path} has no .{} files", extensions.join(" or ."))));
    }
    Ok(files)
}

/// The folder that the user named never counts as hidden, even if it is `.`.
fn is_hidden(found: &DirEntry) -> bool {
    found.depth() > 0 && found.file_name().to_string_lossy().starts_with('.')
}

fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension()
        .is_some_and(|extension| extensions.iter().any(|wanted| extension.eq_ignore_ascii_case(wanted)))
}

fn cannot_read(path: &str, error: impl Display) -> Failure {
    Failure::Input(format!("cannot read {path}: {error}"))
}
