//! Reads a job in the JSON of Nomad's API into the tree.
//!
//! Each piece of the JSON is kept as a slice of the original text, so that its line can be found for a message.

use super::Fallible;
use super::api_names::api_names;
use super::notes::problem;
use super::schema::{BlockSchema, JOB};
use super::tree::Block;
use crate::problem::Problem;
use crate::sorting::Sort;
use serde_json::value::RawValue;
use std::collections::BTreeMap;

/// No key that affects placement is nearly this long, so a longer key is no misspelling of one.
const MAX_MISSPELT_KEY_BYTES: usize = 32;
/// A shorter name is one edit away from too many unrelated keys.
const MIN_SUGGESTED_NAME_BYTES: usize = 4;

/// A key of a JSON object, and its value.
type Member<'a> = (String, &'a RawValue);

/// A text that is valid JSON.
pub struct Json<'a> {
    text: &'a str,
    /// The offset of each newline in `text`.
    line_ends: Vec<usize>,
    pub root: &'a RawValue,
}

impl<'a> Json<'a> {
    pub fn parse(text: &'a str) -> Fallible<Self> {
        // Only a full parse limits the depth. After it, no walk through the JSON can overflow the stack.
        serde_json::from_str::<serde_json::Value>(text).map_err(syntax_error)?;
        let root = serde_json::from_str(text).map_err(syntax_error)?;
        let line_ends = text.match_indices('\n').map(|(offset, _)| offset).collect();
        Ok(Self { text, line_ends, root })
    }

    /// Returns the line on which a value of this JSON starts.
    pub fn line(&self, raw: &RawValue) -> usize {
        let offset = raw.get().as_ptr().addr() - self.text.as_ptr().addr();
        self.line_ends.partition_point(|end| *end < offset) + 1
    }

    /// Returns the members of an object that are not null, in the order of the text. `name` is for the error.
    pub fn members(&self, raw: &'a RawValue, name: &str) -> Fallible<Vec<Member<'a>>> {
        let object: BTreeMap<String, &RawValue> = serde_json::from_str(raw.get())
            .map_err(|_| problem(self.line(raw), format!("`{name}` needs a JSON object")))?;
        let mut members: Vec<_> = object.into_iter().filter(|(_, value)| value.get() != "null").collect();
        members.stable_sort_by_key(|(_, value)| value.get().as_ptr());
        Ok(members)
    }

    /// Returns the items of a list. Any other value counts as a list of one.
    pub fn items(raw: &'a RawValue) -> Vec<&'a RawValue> {
        serde_json::from_str(raw.get()).unwrap_or_else(|_| vec![raw])
    }

    /// Parses a value in full.
    pub fn value(raw: &RawValue) -> serde_json::Value {
        serde_json::from_str(raw.get()).unwrap_or_default()
    }

    /// Returns the job if this is the API's JSON, with or without its `Job` wrapper.
    /// Returns `None` if this is HCL's JSON form.
    pub fn api_job(&self) -> Fallible<Option<&'a RawValue>> {
        let top = self.members(self.root, "Job")?;
        if let Some((key, job)) = top.iter().find(|(key, _)| key.eq_ignore_ascii_case("job")) {
            // The API accepts its keys in any case. HCL's JSON form has only `job`, with the job's name inside it.
            let is_api = key != "job" || self.members(job, key).is_ok_and(|members| is_api_job(&members));
            return Ok(is_api.then_some(*job));
        }
        if !is_api_job(&top) {
            return Err(problem(1, "this JSON is not a Nomad job: it has no `Job` and no `TaskGroups`"));
        }
        Ok(Some(self.root))
    }

    /// Reads the job that [`Json::api_job`] returned.
    pub fn read_job(&self, job: &'a RawValue, warnings: &mut Vec<Problem>) -> Fallible<Block> {
        self.read_block(&JOB, None, job, warnings)
    }

    /// Reads an object as a block. If `label` is `None`, the object itself holds the label.
    fn read_block(
        &self,
        schema: &'static BlockSchema,
        label: Option<String>,
        raw: &'a RawValue,
        warnings: &mut Vec<Problem>,
    ) -> Fallible<Block> {
        let members = self.members(raw, schema.kind)?;
        let label = label.or_else(|| find_label(schema, &members));
        let mut block = Block::new(schema, label.unwrap_or_default(), self.line(raw));
        for (key, value) in members {
            let line = self.line(value);
            let Some(name) = hcl_name(schema, &key) else {
                warnings.extend(misspelling_warning(schema, &key).map(|message| problem(line, message)));
                continue;
            };
            match schema.block(name) {
                // The API has a group's volumes in a map by name, and all other blocks in lists.
                Some(inner) if name == "volume" => {
                    for (label, body) in self.members(value, &key)? {
                        block.push(self.read_block(inner, Some(label), body, warnings)?)?;
                    }
                }
                Some(inner) => {
                    for item in Self::items(value) {
                        block.push(self.read_block(inner, None, item, warnings)?)?;
                    }
                }
                None => block.set(name, Self::value(value).into(), line)?,
            }
        }
        Ok(block)
    }
}

fn syntax_error(error: serde_json::Error) -> Problem {
    let message = error.to_string();
    let cause = message.split(" at line ").next().unwrap_or_default();
    problem(error.line().max(1), format!("this is not valid JSON: {cause}"))
}

fn find_member<'a>(members: &[Member<'a>], key: &str) -> Option<&'a RawValue> {
    let (_, value) = members.iter().find(|(name, _)| name.eq_ignore_ascii_case(key))?;
    Some(value)
}

fn is_api_job(members: &[Member]) -> bool {
    ["TaskGroups", "ID"].iter().any(|key| find_member(members, key).is_some())
}

/// Returns the text under the schema's key for a label, or else under `Name`.
fn find_label(schema: &BlockSchema, members: &[Member]) -> Option<String> {
    let text_under = |key| match Json::value(find_member(members, key)?) {
        serde_json::Value::String(text) if !text.is_empty() => Some(text),
        _ => None,
    };
    text_under(schema.label_key?).or_else(|| text_under("Name"))
}

/// Returns the name in HCL of one of the API's keys, if the block may hold it.
fn hcl_name(schema: &BlockSchema, api_key: &str) -> Option<&'static str> {
    schema.names().find(|name| {
        api_names(name)
            .iter()
            .any(|api_name| api_name.eq_ignore_ascii_case(api_key))
    })
}

/// Nomad skips the keys that it does not know, and its own output has many that do not matter here. So an unknown
/// key gives a warning only if it is very near a key that affects placement.
fn misspelling_warning(schema: &BlockSchema, key: &str) -> Option<String> {
    let written = key.to_lowercase().replace('_', "");
    let is_label = schema
        .label_key
        .is_some_and(|label_key| label_key.eq_ignore_ascii_case(key));
    if written.len() > MAX_MISSPELT_KEY_BYTES || is_label {
        return None;
    }
    let is_near = |name: &str| {
        name.len() >= MIN_SUGGESTED_NAME_BYTES && strsim::osa_distance(&written, &name.to_lowercase()) <= 1
    };
    for hcl_name in schema.placement_names() {
        for api_name in api_names(hcl_name) {
            if is_near(&api_name) || is_near(hcl_name) {
                return Some(format!("`{key}` is skipped, as Nomad skips it; did you mean `{api_name}`?"));
            }
        }
    }
    None
}
