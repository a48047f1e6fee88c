//! Splits files into records, knows each by its keys, and keeps the newest of each thing.

use super::File;
use super::allocation::Allocation;
use super::gaps::Gaps;
use crate::problem::Problem;
use serde_json::{Value, value::RawValue};
use std::collections::BTreeMap;

/// A job's namespace, which is empty for the default one, and its ID.
pub type JobKey = (String, String);

#[derive(Default)]
pub struct Records {
    /// By ID: an entry of the list, the node in full, or both.
    pub nodes: BTreeMap<String, Vec<Value>>,
    pub allocations: BTreeMap<String, Allocation>,
    pub jobs: BTreeMap<JobKey, Value>,
    /// Entries of the list of jobs.
    pub listed_jobs: BTreeMap<JobKey, Value>,
    /// Each job's latest.
    pub deployments: BTreeMap<JobKey, Value>,
    pub pools: BTreeMap<String, Value>,
    pub scheduler: Option<Value>,
}

/// The text there, or none.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The number there, or 0. Tools that an export has been through may have written `7500.0` or `"7500"`.
pub fn number(value: &Value) -> u64 {
    value.as_f64().or_else(|| text(value).parse().ok()).unwrap_or(0.0) as u64
}

pub fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

pub fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

pub fn job_key(record: &Value, id: &str) -> JobKey {
    let namespace = Some(text(&record["Namespace"])).filter(|name| *name != "default");
    (namespace.unwrap_or_default().into(), text(&record[id]).into())
}

impl Records {
    pub fn read(files: &[File], gaps: &mut Gaps) -> Result<Self, Problem> {
        let mut records = Self::default();
        for file in files {
            let broken = |error: serde_json::Error| {
                let hint = if error.is_eof() {
                    "it is cut short"
                } else {
                    "if an error message is in it, export again"
                };
                Problem::new(format!("{}: this is not valid JSON: {error}; {hint}", file.name))
            };
            let text = file.text.trim_start_matches('\u{feff}');
            if text.trim().is_empty() {
                gaps.about(&file.name, "Files that are empty: {}.");
            }
            for document in serde_json::Deserializer::from_str(text).into_iter::<&RawValue>() {
                let document = document.map_err(broken)?;
                // A list is taken an item at a time, since it may be very long.
                for item in serde_json::from_str(document.get()).unwrap_or_else(|_| vec![document]) {
                    if !records.take(serde_json::from_str(RawValue::get(item)).map_err(broken)?) {
                        gaps.about(
                            &file.name,
                            "JSON that is not Nomad's nodes, jobs, allocations or settings is skipped in: {}.",
                        );
                    }
                }
            }
        }
        Ok(records)
    }

    /// Says whether the record is of a known kind.
    fn take(&mut self, mut record: Value) -> bool {
        let has = |keys: &[&str]| keys.iter().all(|key| record.get(key).is_some());
        if has(&["ID", "NodeID", "JobID", "TaskGroup"]) {
            let allocation = Allocation::read(&record);
            let id = text(&record["ID"]).to_owned();
            let merged = self
                .allocations
                .remove(&id)
                .into_iter()
                .fold(allocation, Allocation::newest);
            self.allocations.insert(id, merged);
            self.take(record["Job"].take());
        } else if has(&["JobID", "TaskGroups", "Status"]) {
            keep_newest(&mut self.deployments, job_key(&record, "JobID"), record, "CreateIndex");
        } else if has(&["ID", "TaskGroups"]) {
            keep_newest(&mut self.jobs, job_key(&record, "ID"), record, "JobModifyIndex");
        } else if has(&["ID", "JobSummary"]) {
            keep_newest(&mut self.listed_jobs, job_key(&record, "ID"), record, "ModifyIndex");
        } else if has(&["ID", "Name", "Datacenter", "Status"]) {
            self.nodes.entry(text(&record["ID"]).into()).or_default().push(record);
        } else if has(&["Name", "SchedulerConfiguration"]) {
            keep_newest(&mut self.pools, text(&record["Name"]).into(), record, "ModifyIndex");
        } else if has(&["SchedulerAlgorithm", "PreemptionConfig"]) {
            self.scheduler = self
                .scheduler
                .take()
                .into_iter()
                .chain([record])
                .max_by_key(|it| number(&it["ModifyIndex"]));
        } else {
            let wrapped = ["Job", "SchedulerConfig"].into_iter().find(|key| has(&[key]));
            return wrapped.is_some_and(|key| self.take(record[key].take()));
        }
        true
    }
}

fn keep_newest<K: Ord>(kept: &mut BTreeMap<K, Value>, key: K, record: Value, by: &str) {
    let age = |record: &Value| (number(&record[by]), number(&record["ModifyIndex"]));
    if kept.get(&key).is_none_or(|earlier| age(earlier) < age(&record)) {
        kept.insert(key, record);
    }
}
