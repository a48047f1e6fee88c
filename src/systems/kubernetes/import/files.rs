//! Splits what kubectl printed into documents.

use crate::import::{File, gaps::Gaps};
use crate::problem::{Key, Problem};
use crate::systems::kubernetes::manifest::document::{self, Document, at_path};
use crate::yaml::Tree;
use serde::de::IgnoredAny;
use std::collections::BTreeMap;

fn is_json(text: &str) -> bool {
    text.trim_start().starts_with(['{', '['])
}

fn has_top_key(yaml: &str, key: &str) -> bool {
    yaml.lines().any(|line| line.starts_with(key))
}

/// Whether the text is kubectl's, and not Nomad's, whose meta may have any key but whose records have an index.
pub fn is_export(text: &str) -> bool {
    let text = text.trim_start_matches('\u{feff}');
    match is_json(text) {
        true => text.contains("\"apiVersion\":") && text.contains("\"kind\":") && !text.contains("\"CreateIndex\":"),
        false => has_top_key(text, "kind:") || has_top_key(text, "apiVersion:"),
    }
}

/// YAML that stops early is often still YAML. But kubectl prints a list's `kind` after its items.
fn is_cut_short(text: &str) -> bool {
    let text = text.trim_start_matches('\u{feff}');
    if !is_json(text) {
        return has_top_key(text, "items:") && !has_top_key(text, "kind: ");
    }
    let mut documents = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    documents.find_map(Result::err).is_some_and(|error| error.is_eof())
}

/// The text at that path of a document, unless it is missing or null.
pub fn text_at<'a>(tree: &'a Tree, path: &[&str]) -> Option<&'a str> {
    at_path(tree, path).filter(|tree| !tree.is_null()).and_then(Tree::text)
}

/// Every document that can be read, by kind and name. Of one that is given twice, the later counts.
pub fn read(files: &[File], gaps: &mut Gaps) -> Result<Vec<Document>, Problem> {
    let mut documents = Vec::new();
    let mut positions = BTreeMap::new();
    for file in files {
        if !is_export(&file.text) {
            gaps.about(&file.name, "Files that are not kubectl's output are skipped: {}.");
            continue;
        }
        for document in split(file, gaps)? {
            match *positions
                .entry((document.kind.clone(), document.full_name()))
                .or_insert(documents.len())
            {
                at if at < documents.len() => documents[at] = document,
                _ => documents.push(document),
            }
        }
    }
    Ok(documents)
}

fn split(file: &File, gaps: &mut Gaps) -> Result<Vec<Document>, Problem> {
    if is_cut_short(&file.text) {
        return Err(Problem::new(format!("{}: this export is cut short; make it again", file.name)));
    }
    let read = document::split_with(&file.text, &mut |tree, kind, problem| {
        let name = text_at(tree, &["metadata", "name"])
            .filter(|name| !name.is_empty())
            .unwrap_or("with no name");
        gaps.unreadable(&format!("{kind} {name}"), &problem.message);
        Ok(())
    });
    read.map_err(|problem| match problem.path.last() {
        Some(Key::Line(line)) => Problem::new(format!("{}, line {line}: {}", file.name, problem.message)),
        _ => Problem::new(format!("{}: {}", file.name, problem.message)),
    })
}
