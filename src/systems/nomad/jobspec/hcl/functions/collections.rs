//! The functions on lists, sets and maps.

use super::{CallResult, non_negative, wrong_count};
use crate::sorting::{CollectSorted, Sort};
use crate::systems::nomad::jobspec::value::{Map, Value};
use std::collections::BTreeSet;

pub const NAMES: &str = "chunklist coalesce coalescelist compact concat contains distinct element flatten index keys \
                         length lookup merge range reverse setintersection setproduct setunion slice sort \
                         values zipmap";

/// `range()` gives at most this many numbers, as in Nomad.
const MAX_RANGE_LENGTH: usize = 1024;

pub fn call(name: &str, arguments: &[Value]) -> CallResult {
    match (name, arguments) {
        ("length", [Value::Map(map)]) => Ok(map.len().into()),
        ("length", [Value::Text(text)]) => Ok(text.chars().count().into()),
        ("length", [list]) => Ok(list.items()?.len().into()),
        ("reverse", [Value::Text(text)]) => Ok(Value::Text(text.chars().rev().collect())),
        ("keys", [map]) => Ok(Value::List(map.map()?.keys().map(|key| key.as_str().into()).collect())),
        ("values", [map]) => Ok(Value::List(map.map()?.values().cloned().collect())),
        ("lookup", [map, key]) => lookup(map, key, None),
        ("lookup", [map, key, default]) => lookup(map, key, Some(default)),
        ("merge", maps) => merge(maps),
        ("zipmap", [keys, values]) => zipmap(keys.items()?, values.items()?),
        ("coalesce", values) => {
            let first = values.iter().find(|value| **value != Value::Null);
            Ok(first.ok_or("needs a value that is not null")?.clone())
        }
        ("coalescelist", lists) => {
            let first = lists.iter().find(|list| !list.is_blank());
            Ok(first.ok_or("needs a list that is not empty")?.clone())
        }
        ("concat", lists) => concat(lists).map(Value::List),
        ("range", bounds) => range(bounds),
        ("setunion", lists) => concat(lists).map(Value::set),
        ("setintersection", [first, others @ ..]) => intersection(first, others),
        ("setproduct", [_, _, ..]) => product(arguments),
        (_, [list, rest @ ..]) => call_on_list(name, list.items()?, rest),
        (_, []) => Err(wrong_count(0)),
    }
}

/// Calls a function whose first argument is a list. `rest` has the other arguments.
fn call_on_list(name: &str, items: &[Value], rest: &[Value]) -> CallResult {
    match (name, rest) {
        ("contains", [wanted]) => Ok(Value::Flag(items.contains(wanted))),
        ("element", [index]) => element(items, index),
        // Nomad's `index()` gives the item at a position, where Terraform's gives the position of an item.
        ("index", [index]) => Ok(items
            .get(non_negative(index)?)
            .ok_or("asks for an item outside the list")?
            .clone()),
        ("slice", [start, end]) => {
            let slice = items.get(non_negative(start)?..non_negative(end)?);
            Ok(Value::List(slice.ok_or("asks for items outside the list")?.to_vec()))
        }
        ("chunklist", [size]) => Ok(chunks(items, non_negative(size)?)),
        ("compact", []) => {
            let mut texts = texts_without_nulls(items)?;
            texts.retain(|text| !text.is_empty());
            Ok(list_of_texts(texts))
        }
        ("distinct", []) => {
            let mut seen = BTreeSet::new();
            Ok(Value::List(items.iter().filter(|item| seen.insert(item.to_string())).cloned().collect()))
        }
        ("flatten", []) => Ok(Value::List(flatten(items))),
        ("reverse", []) => Ok(Value::List(items.iter().rev().cloned().collect())),
        ("sort", []) => {
            let mut texts = texts_without_nulls(items)?;
            texts.stable_sort();
            Ok(list_of_texts(texts))
        }
        _ => Err(wrong_count(1 + rest.len())),
    }
}

fn texts_without_nulls(items: &[Value]) -> Result<Vec<String>, String> {
    items.iter().filter(|item| **item != Value::Null).map(Value::text).collect()
}

fn list_of_texts(texts: Vec<String>) -> Value {
    Value::List(texts.into_iter().map(Value::Text).collect())
}

fn lookup(map: &Value, key: &Value, default: Option<&Value>) -> CallResult {
    let found = map.map()?.get(&key.text()?).or(default);
    Ok(found.ok_or("finds no such key, and has no default")?.clone())
}

fn merge(maps: &[Value]) -> CallResult {
    let mut merged = Map::new();
    for map in maps.iter().filter(|map| **map != Value::Null) {
        merged.extend(map.map()?.clone());
    }
    Ok(Value::Map(merged))
}

fn zipmap(keys: &[Value], values: &[Value]) -> CallResult {
    if keys.len() != values.len() {
        return Err("needs as many keys as values".into());
    }
    let mut map = Map::new();
    for (key, value) in keys.iter().zip(values) {
        map.insert(key.text()?, value.clone());
    }
    Ok(Value::Map(map))
}

fn concat(lists: &[Value]) -> Result<Vec<Value>, String> {
    let mut items = Vec::new();
    for list in lists {
        items.extend_from_slice(list.items()?);
    }
    Ok(items)
}

fn intersection(first: &Value, others: &[Value]) -> CallResult {
    let mut common = first.items()?.to_vec();
    for other in others {
        // Values have no order of their own, so they are looked up by their texts.
        let other: BTreeSet<String> = other.items()?.iter().map(Value::to_string).collect_sorted();
        common.retain(|item| other.contains(&item.to_string()));
    }
    Ok(Value::set(common))
}

/// Returns every way to take one item from each list.
fn product(lists: &[Value]) -> CallResult {
    let mut combinations: Vec<Vec<Value>> = vec![Vec::new()];
    for list in lists {
        let items = list.items()?;
        let mut longer = Vec::new();
        for combination in &combinations {
            for item in items {
                longer.push(combination.iter().chain([item]).cloned().collect());
            }
        }
        combinations = longer;
    }
    Ok(Value::List(combinations.into_iter().map(Value::List).collect()))
}

/// An index past the end wraps around.
fn element(items: &[Value], index: &Value) -> CallResult {
    if items.is_empty() {
        return Err("needs a list that is not empty".into());
    }
    let index = index.whole()?.rem_euclid(items.len() as i64);
    Ok(items[index as usize].clone())
}

/// A size of 0 gives one chunk with all the items.
fn chunks(items: &[Value], size: usize) -> Value {
    let size = if size == 0 { usize::MAX } else { size };
    Value::List(items.chunks(size).map(|chunk| Value::List(chunk.to_vec())).collect())
}

fn flatten(items: &[Value]) -> Vec<Value> {
    let mut flat = Vec::new();
    for item in items {
        match item.items() {
            Ok(inner) => flat.extend(flatten(inner)),
            Err(_) => flat.push(item.clone()),
        }
    }
    flat
}

/// Takes `(end)`, `(start, end)` or `(start, end, step)`. With no step, it counts toward the end by 1.
fn range(arguments: &[Value]) -> CallResult {
    match arguments {
        [end] => count_toward(0.0, end.number()?),
        [start, end] => count_toward(start.number()?, end.number()?),
        [start, end, step] => count_by(start.number()?, end.number()?, step.number()?),
        _ => Err(wrong_count(arguments.len())),
    }
}

fn count_toward(start: f64, end: f64) -> CallResult {
    count_by(start, end, if end < start { -1.0 } else { 1.0 })
}

fn count_by(start: f64, end: f64, step: f64) -> CallResult {
    let length = ((end - start) / step).ceil();
    if !(0.0..=MAX_RANGE_LENGTH as f64).contains(&length) {
        return Err(format!("must reach its end within the limit of {MAX_RANGE_LENGTH} steps"));
    }
    let numbers = (0..length as usize).map(|index| Value::Number(start + step * index as f64));
    Ok(Value::List(numbers.collect()))
}
