//! `placeground import`, which prints a scenario made from the export of a live cluster, or from a share link.

use super::Failure;
use super::files::{display_name, files_in, read_text};
use super::input::{Input, Overrides};
use super::terminal::print_warning;
use crate::import::{File, Imported, import_keeping};
use crate::problem::Level;
use crate::{limits, scenario};
use std::io::Write;

#[derive(clap::Args)]
pub struct Arguments {
    /// JSON from Nomad's API or command line, or JSON or YAML from kubectl: files, folders of .json files, or `-` for standard input. A share link is unpacked
    #[arg(required = true, value_name = "FILE")]
    files: Vec<String>,
    /// Keep this meta or attribute of Nomad's nodes, though no job's rule names it; several go with commas between
    #[arg(long, value_name = "KEY", value_delimiter = ',')]
    keep: Vec<String>,
}

pub fn main(arguments: &Arguments, out: &mut dyn Write) -> Result<(), Failure> {
    out.write_all(scenario_text(arguments)?.as_bytes())?;
    Ok(())
}

fn scenario_text(arguments: &Arguments) -> Result<String, Failure> {
    if let [link] = &arguments.files[..]
        && scenario::is_link(link)
    {
        let input = Input::load(link, &Overrides::default())?;
        return Ok(scenario::print(&input.scenario));
    }
    let files = read_export(&arguments.files)?;
    // A link can be too long for an argument, so a file may hold it.
    if let [File { name, text }] = &files[..]
        && scenario::is_link(text)
    {
        let (linked, _) = scenario::open_link(text).map_err(|problem| Failure::Input(format!("{name}: {problem}")))?;
        return Ok(scenario::print(&linked));
    }
    let imported = import_keeping(&files, &arguments.keep).map_err(|problem| Failure::Input(problem.to_string()))?;
    warn_of_gaps(&imported);
    Ok(imported.text)
}

/// Reads the named files, and the JSON files directly inside the named folders.
fn read_export(paths: &[String]) -> Result<Vec<File>, Failure> {
    let mut files = Vec::new();
    let mut total_bytes = 0;
    for path in paths {
        for file in files_in(path, 1, &["json"])? {
            let text = read_text(&file, limits::EXPORT_BYTES)?;
            total_bytes += text.len();
            if total_bytes > limits::EXPORT_BYTES {
                let limit = limits::EXPORT_BYTES >> 20;
                return Err(Failure::Input(format!("the export is past the limit of {limit} MiB")));
            }
            files.push(File { name: display_name(&file).into(), text });
        }
    }
    Ok(files)
}

/// Tells the user what the export leaves unknown, and what the scenario leaves out.
fn warn_of_gaps(imported: &Imported) {
    for sentence in &imported.unknown {
        print_warning(Level::Usual, sentence);
    }
    let meta_keys: Vec<&str> = imported.meta_left_out().map(String::as_str).collect();
    if !meta_keys.is_empty() {
        let keys = meta_keys.join(", ");
        print_warning(
            Level::Usual,
            &format!("Node meta that no rule names is left out: {keys}. `--keep KEY` keeps more."),
        );
    }
}
