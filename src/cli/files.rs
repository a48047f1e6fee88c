//! Reads the files and folders that the user names.

use super::Failure;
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
