//! Finds the policy in a file as people have it: by itself, in a ConfigMap, or among the values of the Helm chart.

use super::KIND;
use crate::problem::{Key, Place, Problem};
use crate::systems::kubernetes::manifest::split::as_yaml_stream;
use crate::yaml::{self, Tree, Value};
use std::collections::BTreeSet;

/// The key under which the Helm chart's values hold the policy.
pub const HELM_VALUES_KEY: &str = "deschedulerPolicy";
/// The key beside it that holds the policy's `apiVersion`.
const HELM_VERSION_KEY: &str = "deschedulerPolicyAPIVersion";
/// The flag with which the descheduler's own CronJob or Deployment names the policy.
const POLICY_FLAG: &str = "--policy-config-file";

/// A policy, and where it was.
pub struct Found {
    pub tree: Tree,
    /// The path to the policy, within the file that it was parsed from.
    pub path: Vec<Key>,
    /// The `apiVersion` that Helm's values give it, if they do.
    pub helm_version: Option<Tree>,
    pub is_helm_values: bool,
    /// The text in a ConfigMap that it was parsed from.
    pub embedding: Option<Embedding>,
}

/// A text inside a document, and the path to it.
pub struct Embedding {
    text: Tree,
    path: Vec<Key>,
}

impl Embedding {
    /// Moves a problem from the inner text to the document that holds it.
    pub fn locate(&self, problem: Problem) -> Problem {
        let line = Vec::from_iter(problem.place.map(|place| Key::Line(place.line as usize)));
        let place = Some(self.text.locate(&line));
        Problem { path: [self.path.clone(), line].concat(), place, ..problem }
    }
}

/// Returns whether a file with these `kinds` is a policy, with at most the descheduler's own manifests around it.
pub fn is_policy_file(text: &str, kinds: &BTreeSet<&str>) -> bool {
    if text
        .lines()
        .any(|line| line.trim_end().strip_suffix(':') == Some(HELM_VALUES_KEY))
    {
        return true;
    }
    let is_wrapping = |kind: &&str| matches!(*kind, KIND | "ConfigMap" | "List" | "") || kind.ends_with("Args");
    let is_installation = text.contains(POLICY_FLAG) && text.matches("containers:").count() == 1;
    text.contains(KIND) && (kinds.iter().all(is_wrapping) || (is_installation && !kinds.contains("Node")))
}

/// Returns the first policy in the text.
pub fn find(text: &str) -> Result<Found, Problem> {
    let text = as_yaml_stream(text);
    let documents = Tree::parse_all(&text).map_err(|problem| yaml::blame_pasting(&text, problem))?;
    let first_where = |test: fn(&Tree) -> bool| documents.iter().find_map(|document| search(document, test));

    if let Some((tree, path)) = first_where(|tree| kind_of(tree) == Some(KIND)) {
        return Ok(Found::new(tree, path));
    }
    if let Some((config_map, path)) = first_where(|tree| file_in(tree).is_some()) {
        return in_config_map(config_map, path);
    }
    if let Some((values, mut path)) = first_where(|tree| tree.entry(HELM_VALUES_KEY).is_some())
        && let Some((_, tree)) = values.entry(HELM_VALUES_KEY)
    {
        path.push(HELM_VALUES_KEY.into());
        let helm_version = values.entry(HELM_VERSION_KEY).map(|(_, version)| version.clone());
        return Ok(Found { helm_version, is_helm_values: true, ..Found::new(tree, path) });
    }
    let is_headless = |tree: &&Tree| {
        kind_of(tree).is_none() && ["profiles", "strategies"].iter().any(|key| tree.entry(key).is_some())
    };
    let headless = documents.iter().find(is_headless);
    headless
        .map(|tree| Found::new(tree, Vec::new()))
        .ok_or_else(|| nothing_found(&documents))
}

impl Found {
    fn new(tree: &Tree, path: Vec<Key>) -> Self {
        Self {
            tree: tree.clone(),
            path,
            helm_version: None,
            is_helm_values: false,
            embedding: None,
        }
    }
}

fn kind_of(tree: &Tree) -> Option<&str> {
    tree.entry("kind")?.1.text()
}

/// Returns the name and the text of the policy among the `data` of a ConfigMap.
fn file_in(config_map: &Tree) -> Option<&(Tree, Tree)> {
    let Value::Map(files) = &config_map.entry("data")?.1.value else { return None };
    files
        .iter()
        .find(|(_, file)| file.text().is_some_and(|text| text.contains(KIND)))
}

fn in_config_map(config_map: &Tree, mut path: Vec<Key>) -> Result<Found, Problem> {
    let (name, file) = file_in(config_map).ok_or_else(|| nothing_found(&[]))?;
    path.extend(["data".into(), name.text().unwrap_or_default().into()]);
    let embedding = Embedding { text: file.clone(), path };
    let documents = Tree::parse_all(file.text().unwrap_or_default()).map_err(|problem| embedding.locate(problem))?;
    match documents.iter().find(|tree| kind_of(tree) == Some(KIND)) {
        Some(tree) => Ok(Found { embedding: Some(embedding), ..Found::new(tree, Vec::new()) }),
        None => Err(embedding.locate(nothing_found(&documents))),
    }
}

/// Returns the first value at any depth that passes the test, and the path to it.
fn search(tree: &Tree, test: fn(&Tree) -> bool) -> Option<(&Tree, Vec<Key>)> {
    if test(tree) {
        return Some((tree, Vec::new()));
    }
    let (key, (found, mut path)) = match &tree.value {
        Value::Scalar(..) => None,
        Value::List(items) => {
            let mut items = items.iter().enumerate();
            items.find_map(|(index, item)| Some((Key::Item(index), search(item, test)?)))
        }
        Value::Map(entries) => entries.iter().find_map(|(key, value)| {
            let found = search(value, test)?;
            Some((Key::from(key.text()?), found))
        }),
    }?;
    path.insert(0, key);
    Some((found, path))
}

fn nothing_found(documents: &[Tree]) -> Problem {
    let first = documents.first();
    let advice = match first {
        Some(tree) if kind_of(tree) == Some("KubeDescheduler") => {
            "OpenShift's operator makes one of a KubeDescheduler, so give the ConfigMap that it writes"
        }
        Some(tree) if tree.text().is_some() => "to read one from a file, write `deschedule: {file: PATH}`",
        _ => "give the policy itself, its ConfigMap, or the Helm chart's values or output",
    };
    let place = first.map_or(Place { line: 1, column: 1 }, |tree| tree.place);
    Problem::new(format!("there is no {KIND} here; {advice}")).at(place)
}
