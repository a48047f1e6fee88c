//! Finds values and places in the tree of a manifest.

use crate::problem::{Key, Place, Problem};
use crate::yaml::{Tree, Value};
use serde::de::DeserializeOwned;

/// Returns the value at the end of a path of keys.
pub fn at_path<'a>(tree: &'a Tree, path: &[&str]) -> Option<&'a Tree> {
    let mut current = tree;
    for key in path {
        let (_, value) = current.entry(key)?;
        current = value;
    }
    Some(current)
}

/// Reads the value at the end of a path of keys. If there is none, it returns the type's default.
pub fn read_at<T: DeserializeOwned + Default>(tree: &Tree, path: &[&str]) -> Result<T, Problem> {
    match at_path(tree, path) {
        Some(value) => value.read(),
        None => Ok(T::default()),
    }
}

/// Returns the first place at which the key is used, at any depth.
pub fn find_key(tree: &Tree, name: &str) -> Option<Place> {
    if let Some((key, _)) = tree.entry(name) {
        return Some(key.place);
    }
    match &tree.value {
        Value::Scalar(..) => None,
        Value::List(items) => items.iter().find_map(|item| find_key(item, name)),
        Value::Map(entries) => entries.iter().find_map(|(_, value)| find_key(value, name)),
    }
}

/// Replaces a problem's path and place with its line in the manifests.
///
/// The manifests are one string inside the scenario. The problem's place in the scenario is worked out from that line.
pub fn with_line_as_path(problem: Problem) -> Problem {
    let line = problem.place.map(|place| Key::Line(place.line as usize));
    Problem { path: Vec::from_iter(line), place: None, ..problem }
}
