//! Reads a job in the JSON of Nomad's API, and finds the line of any part of a JSON text.

use super::schema::{API_NAMES, JOB, Shape};
use super::tree::Block;
use super::{Fallible, problem, said_at};
use crate::problem::Problem;
use serde_json::value::RawValue;
use std::collections::BTreeMap;

pub struct Json<'a> {
    text: &'a str,
    line_ends: Vec<usize>,
    pub root: &'a RawValue,
}

impl<'a> Json<'a> {
    pub fn parse(text: &'a str) -> Fallible<Self> {
        let broken = |error: serde_json::Error| {
            let words = error.to_string();
            let cause = words.split(" at line ").next().unwrap_or_default();
            problem(error.line().max(1), format!("this is not valid JSON: {cause}"))
        };
        // Only a full parse limits the depth, which keeps every later walk shallow.
        serde_json::from_str::<serde_json::Value>(text).map_err(broken)?;
        let root = serde_json::from_str(text).map_err(broken)?;
        Ok(Self { text, line_ends: text.match_indices('\n').map(|(at, _)| at).collect(), root })
    }

    pub fn line(&self, part: &RawValue) -> usize {
        let offset = part.get().as_ptr().addr() - self.text.as_ptr().addr();
        self.line_ends.partition_point(|end| *end < offset) + 1
    }

    /// An object's entries that are not null, in the order of the text.
    pub fn entries(&self, part: &'a RawValue, what: &str) -> Fallible<Vec<(String, &'a RawValue)>> {
        let object: BTreeMap<String, &RawValue> = serde_json::from_str(part.get())
            .map_err(|_| problem(self.line(part), format!("`{what}` needs a JSON object")))?;
        let mut entries: Vec<_> = object.into_iter().filter(|(_, value)| value.get() != "null").collect();
        entries.sort_by_key(|(_, value)| value.get().as_ptr());
        Ok(entries)
    }

    /// A list's items, or else the value alone.
    pub fn items(part: &'a RawValue) -> Vec<&'a RawValue> {
        serde_json::from_str(part.get()).unwrap_or_else(|_| vec![part])
    }

    pub fn value(part: &RawValue) -> serde_json::Value {
        serde_json::from_str(part.get()).unwrap_or_default()
    }

    /// The job, with or without its `Job` wrapper, unless the text is in HCL's JSON form.
    pub fn api_job(&self) -> Fallible<Option<&'a RawValue>> {
        let is_job = |entries: &[_]| ["TaskGroups", "ID"].iter().any(|key| find(entries, key).is_some());
        let top = self.entries(self.root, "Job")?;
        match top.iter().find(|(key, _)| key.eq_ignore_ascii_case("job")) {
            Some((key, job)) if key != "job" || self.entries(job, key).is_ok_and(|it| is_job(&it)) => Ok(Some(job)),
            Some(_) => Ok(None),
            None if is_job(&top) => Ok(Some(self.root)),
            None => Err(problem(1, "this JSON is not a Nomad job: it has no `Job` and no `TaskGroups`")),
        }
    }

    pub fn read_job(&self, job: &'a RawValue, warnings: &mut Vec<Problem>) -> Fallible<Block> {
        self.block(&JOB, None, job, warnings)
    }

    fn block(
        &self,
        shape: &'static Shape,
        label: Option<String>,
        part: &'a RawValue,
        warnings: &mut Vec<Problem>,
    ) -> Fallible<Block> {
        let entries = self.entries(part, shape.kind)?;
        let text = |key| {
            Self::value(find(&entries, key)?)
                .as_str()
                .filter(|it| !it.is_empty())
                .map(String::from)
        };
        let label = label.or_else(|| text(shape.label?).or_else(|| text("Name")));
        let mut block = Block::new(shape, label.unwrap_or_default(), self.line(part));
        for (key, value) in entries {
            let Some(name) = shape
                .names()
                .find(|name| api_names(name).any(|it| it.eq_ignore_ascii_case(&key)))
            else {
                warnings.extend(near_miss(shape, &key).map(|warning| said_at(self.line(value), warning)));
                continue;
            };
            match shape.block(name) {
                Some(inner) if name == "volume" => {
                    for (label, body) in self.entries(value, &key)? {
                        block.push(self.block(inner, Some(label), body, warnings)?)?;
                    }
                }
                Some(inner) => {
                    for item in Self::items(value) {
                        block.push(self.block(inner, None, item, warnings)?)?;
                    }
                }
                None => block.set(name, Self::value(value).into(), self.line(value))?,
            }
        }
        Ok(block)
    }
}

fn find<'a>(entries: &[(String, &'a RawValue)], key: &str) -> Option<&'a RawValue> {
    entries
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(key))
        .map(|(_, value)| *value)
}

fn api_names(name: &str) -> impl Iterator<Item = String> {
    let mut names: Vec<String> = API_NAMES
        .iter()
        .filter(|(_, hcl)| *hcl == name)
        .map(|it| it.0.into())
        .collect();
    if names.is_empty() {
        names.push(name.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect());
    }
    names.into_iter()
}

/// Nomad skips the keys that it does not know, and its own output has many. Only a likely slip is worth a word.
fn near_miss(shape: &Shape, key: &str) -> Option<Problem> {
    let typed = key.to_lowercase().replace('_', "");
    if typed.len() > 32 || shape.label.is_some_and(|label| label.eq_ignore_ascii_case(key)) {
        return None;
    }
    let near = |name: &str| name.len() > 3 && strsim::osa_distance(&typed, &name.to_lowercase()) <= 1;
    let meant = shape
        .placing_names()
        .find_map(|name| api_names(name).find(|api| near(api) || near(name)))?;
    Some(Problem::new(format!("`{key}` is skipped, as Nomad skips it; did you mean `{meant}`?")))
}
