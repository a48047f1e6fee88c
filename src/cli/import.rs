//! `placeground import`.

use super::input::{Input, Overrides, files_in, read_text};
use super::{Failure, terminal::tell};
use crate::import::{File, import_keeping};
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
    if let [link] = &arguments.files[..]
        && scenario::is_link(link)
    {
        return Ok(out.write_all(scenario::print(&Input::load(link, &Overrides::default())?.scenario).as_bytes())?);
    }
    let files = read(&arguments.files)?;
    if let [File { name, text }] = &files[..]
        && scenario::is_link(text)
    {
        let (linked, _) = scenario::open_link(text).map_err(|problem| Failure::Input(format!("{name}: {problem}")))?;
        return Ok(out.write_all(scenario::print(&linked).as_bytes())?);
    }
    let imported = import_keeping(&files, &arguments.keep).map_err(|problem| Failure::Input(problem.to_string()))?;
    imported.unknown.iter().for_each(|sentence| tell("warning", sentence));
    let meta: Vec<&str> = imported.meta_left_out().map(String::as_str).collect();
    if !meta.is_empty() {
        let names = meta.join(", ");
        tell(
            "warning",
            &format!("Node meta that no rule names is left out: {names}. `--keep KEY` keeps more."),
        );
    }
    Ok(out.write_all(imported.text.as_bytes())?)
}

fn read(sources: &[String]) -> Result<Vec<File>, Failure> {
    let (mut files, mut room) = (Vec::new(), limits::EXPORT_BYTES);
    for source in sources {
        for name in files_in(source, 1, &["json"])? {
            let text = read_text(&name, limits::EXPORT_BYTES)?;
            let too_large = || format!("the export is past the limit of {} MiB", limits::EXPORT_BYTES >> 20);
            room = room.checked_sub(text.len()).ok_or_else(|| Failure::Input(too_large()))?;
            files.push(File { name: if name == "-" { "standard input".into() } else { name }, text });
        }
    }
    Ok(files)
}
