//! Replaces each OpenShift Template by its objects, with the parameters filled in as `oc process` does.
//!
//! The value of a secret parameter is never filled in. A numbered stand-in takes its place, so that a change of it still
//! makes a new version, and yet no name, label, message or link can hold it.

use super::document::Document;
use super::kinds;
use super::lookup::{at_path, read_at, with_line_as_path};
use super::pod_schema::fields;
use super::split::objects_of;
use crate::format::{Setting, Vars};
use crate::model::Labels;
use crate::problem::Problem;
use crate::sorting::CollectSorted;
use crate::yaml::{Tree, Value};
use serde::de::IgnoredAny;
use std::collections::{BTreeMap, BTreeSet};

/// A parameter is secret if its name ends in one of these.
const SECRET_ENDINGS: [&str; 12] = [
    "PASSWORD",
    "PASSWD",
    "PASS",
    "PASSPHRASE",
    "SECRET",
    "TOKEN",
    "CREDENTIALS",
    "API_KEY",
    "ACCESS_KEY",
    "PRIVATE_KEY",
    "SECRET_KEY",
    "KEY_BASE",
];
/// The value of a parameter that the server would make up.
const GENERATED: &str = "generated";
/// The values that are filled in may be this many times as long as the text and its `vars`, and a little more.
const MOST_GROWTH: usize = 8;
const SPARE_BYTES: usize = 4096;

fields! {
    Parameter {
        name: String,
        value: String,
        generate: String,
        required: bool,
    }
}

/// What the Templates of a scenario's texts leave for the next.
#[derive(Default)]
pub struct Templates {
    /// The number of the stand-in for each secret value.
    secrets: BTreeMap<String, usize>,
    /// The names of the parameters of the latest text.
    pub parameters: Vec<String>,
}

impl Templates {
    /// Returns the documents of a text that is `text_bytes` long, with the objects of each Template in its place.
    pub fn process(
        &mut self,
        documents: Vec<Document>,
        text_bytes: usize,
        vars: &Vars,
    ) -> Result<Vec<Document>, Problem> {
        self.parameters.clear();
        if vars.is_empty() && !documents.iter().any(is_template) {
            return Ok(documents);
        }
        let vars_bytes: usize = vars.values().map(|value| value.as_document().len()).sum();
        let mut bytes_left = MOST_GROWTH * (text_bytes + vars_bytes) + SPARE_BYTES;
        let mut processed = Vec::new();
        for document in documents {
            if is_template(&document) {
                let objects = self.process_one(&document.tree, vars, &mut bytes_left);
                processed.extend(objects.map_err(with_line_as_path)?);
            } else {
                processed.push(document);
            }
        }
        self.check_vars(vars)?;
        Ok(processed)
    }

    fn check_vars(&self, vars: &Vars) -> Result<(), Problem> {
        if self.parameters.is_empty() && !vars.is_empty() {
            return Err(Problem::new("`vars` are for the parameters of a Template, and these manifests have none"));
        }
        let known: BTreeSet<&str> = self.parameters.iter().map(String::as_str).collect_sorted();
        match vars.keys().find(|name| !known.contains(name.as_str())) {
            Some(name) => Err(Problem::unknown("parameter", name, known)),
            None => Ok(()),
        }
    }

    fn process_one(&mut self, template: &Tree, vars: &Vars, bytes_left: &mut usize) -> Result<Vec<Document>, Problem> {
        let mut values = Values { by_name: Labels::new(), unset: BTreeSet::new(), bytes_left };
        for parameter in read_at::<Vec<Parameter>>(template, &["parameters"])? {
            self.parameters.push(parameter.name.clone());
            if let Some(value) = self.value_of(&parameter, vars.get(&parameter.name)) {
                values.by_name.insert(parameter.name, value);
            } else {
                values.unset.insert(parameter.name);
            }
        }
        let labels: Labels = match at_path(template, &["labels"]) {
            Some(labels) => values.fill(labels)?.read()?,
            None => Labels::new(),
        };

        let mut documents = Vec::new();
        let Some(Value::List(objects)) = at_path(template, &["objects"]).map(|objects| &objects.value) else {
            return Err(Problem::new("the `objects` of a Template are a list").at(template.place));
        };
        for object in objects.iter() {
            let namespace = at_path(object, &["metadata", "namespace"]).and_then(Tree::text);
            let read = objects_of(&values.fill(object)?);
            for mut document in
                read.map_err(|problem| values.blame_unset(&problem.message, object).unwrap_or(problem))?
            {
                // A Template is made in the project that it is processed for, unless a parameter says otherwise.
                if !namespace.is_some_and(|namespace| namespace.contains("${")) {
                    document.meta.namespace = None;
                }
                if document.kind == "Pod" {
                    document.meta.labels.extend(labels.clone());
                }
                // `oc process` refuses any required parameter with no value. Here only one that bears on placement counts.
                if !values.unset.is_empty()
                    && let Some(problem) = values.blame_unset(&document.print(), object)
                {
                    return Err(problem);
                }
                documents.push(document);
            }
        }
        Ok(documents)
    }

    /// Returns the text to fill in for a parameter, or `None` if it is required and has no value.
    fn value_of(&mut self, parameter: &Parameter, given: Option<&Setting>) -> Option<String> {
        let value = match given {
            Some(scalar @ (Setting::Flag(_) | Setting::Number(_))) => scalar.to_text(),
            Some(other) => other.as_document(),
            None => parameter.value.clone(),
        };
        let name = parameter.name.to_uppercase();
        if value.is_empty() && !parameter.generate.is_empty() {
            Some(GENERATED.into())
        } else if value.is_empty() {
            (!parameter.required).then_some(value)
        } else if SECRET_ENDINGS.iter().any(|ending| name.ends_with(ending)) {
            let next = self.secrets.len() + 1;
            Some(format!("secret-{}", self.secrets.entry(value).or_insert(next)))
        } else {
            Some(value)
        }
    }
}

fn is_template(document: &Document) -> bool {
    if document.kind != "Template" {
        return false;
    }
    let api_version = at_path(&document.tree, &["apiVersion"])
        .and_then(Tree::text)
        .unwrap_or_default();
    let is_of_openshift = kinds::recognise(&document.kind, api_version).is_ok_and(|kind| kind.is_some());
    is_of_openshift && at_path(&document.tree, &["objects"]).is_some()
}

/// The parameters of one Template.
struct Values<'a> {
    by_name: Labels,
    /// The required parameters that have no value. Their references are left as they are.
    unset: BTreeSet<String>,
    bytes_left: &'a mut usize,
}

impl Values<'_> {
    /// Returns the tree with the references in its keys and values filled in. Everything keeps its place.
    fn fill(&mut self, tree: &Tree) -> Result<Tree, Problem> {
        let value = match &tree.value {
            Value::Scalar(text, _) if !text.contains("${") => return Ok(tree.clone()),
            Value::Scalar(text, style) => {
                let filled = self.fill_text(text).map_err(|problem| problem.at(tree.place))?;
                // `${{NAME}}` stands for a value of any type, written as JSON.
                let is_json = || serde_json::from_str::<IgnoredAny>(&filled).is_ok();
                if text.starts_with("${{") && is_json() {
                    let parsed =
                        Tree::parse(&filled).map_err(|problem| Problem::new(problem.message).at(tree.place))?;
                    return Ok(placed_at(&parsed, tree));
                }
                Value::Scalar(filled.into(), *style)
            }
            Value::List(items) => Value::List(items.iter().map(|item| self.fill(item)).collect::<Result<_, _>>()?),
            Value::Map(entries) => {
                let mut filled = Vec::new();
                for (key, value) in entries.iter() {
                    let filled_key = Some(self.fill(key)?).filter(|key| key.text().is_some());
                    filled.push((filled_key.unwrap_or_else(|| key.clone()), self.fill(value)?));
                }
                Value::Map(filled.into())
            }
        };
        Ok(Tree { value, ..*tree })
    }

    fn fill_text(&mut self, text: &str) -> Result<String, Problem> {
        let whole_reference = text.strip_prefix("${{").and_then(|rest| rest.strip_suffix("}}"));
        if let Some(value) = whole_reference.and_then(|name| self.by_name.get(name)) {
            spend(self.bytes_left, value)?;
            return Ok(value.clone());
        }
        let mut parts = text.split("${");
        let mut filled = String::from(parts.next().unwrap_or_default());
        for part in parts {
            let reference = part
                .split_once('}')
                .and_then(|(name, rest)| Some((self.by_name.get(name)?, rest)));
            let (value, rest) = reference.map_or(("${", part), |(value, rest)| (value.as_str(), rest));
            spend(self.bytes_left, value)?;
            filled.extend([value, rest]);
        }
        Ok(filled)
    }

    /// Returns the error for a required parameter with no value, if this text from the object refers to one.
    fn blame_unset(&self, text: &str, object: &Tree) -> Option<Problem> {
        let mut names = text
            .split("${")
            .skip(1)
            .filter_map(|part| part.trim_start_matches('{').split('}').next());
        let name = names.find(|name| self.unset.contains(*name))?;
        let message = format!("the Template's parameter {name} is required; give it in `vars`, beside the manifests");
        Some(Problem::new(message).at(object.place))
    }
}

fn spend(bytes_left: &mut usize, value: &str) -> Result<(), Problem> {
    let message =
        || format!("this Template's parameters make it more than {MOST_GROWTH} times as long, which is the limit");
    *bytes_left = bytes_left.checked_sub(value.len()).ok_or_else(|| Problem::new(message()))?;
    Ok(())
}

/// Returns the tree with all its parts at the place of the reference that it replaces.
fn placed_at(tree: &Tree, reference: &Tree) -> Tree {
    let value = match &tree.value {
        Value::Scalar(..) => tree.value.clone(),
        Value::List(items) => Value::List(items.iter().map(|item| placed_at(item, reference)).collect()),
        Value::Map(entries) => {
            let entries = entries.iter();
            Value::Map(
                entries
                    .map(|(key, value)| (placed_at(key, reference), placed_at(value, reference)))
                    .collect(),
            )
        }
    };
    Tree { value, ..*reference }
}
