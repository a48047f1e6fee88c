//! Functions on lists, sets and maps.

use super::{Outcome, natural, wrong_count};
use crate::systems::nomad::jobspec::value::{Map, Value};
use std::collections::BTreeSet;

pub const NAMES: &str = "chunklist coalesce coalescelist compact concat contains distinct element flatten index keys \
                         length lookup merge range reverse setintersection setproduct setunion slice sort \
                         values zipmap";

/// The most numbers that `range()` gives, as in Nomad.
const LONGEST_RANGE: usize = 1024;

pub fn call(name: &str, arguments: &[Value]) -> Outcome {
    let lists = || arguments.iter().map(Value::items).collect::<Result<Vec<_>, _>>();
    Ok(match (name, arguments) {
        ("length", [Value::Map(map)]) => map.len().into(),
        ("length", [Value::Text(text)]) => text.chars().count().into(),
        ("length", [list]) => list.items()?.len().into(),
        ("reverse", [Value::Text(text)]) => Value::Text(text.chars().rev().collect()),
        ("keys", [map]) => Value::List(map.map()?.keys().map(|key| key.as_str().into()).collect()),
        ("values", [map]) => Value::List(map.map()?.values().cloned().collect()),
        ("lookup", [map, key, default @ ..]) if default.len() < 2 => map
            .map()?
            .get(&key.text()?)
            .or(default.first())
            .ok_or("finds no such key, and has no default")?
            .clone(),
        ("merge", _) => {
            let mut merged = Map::new();
            for map in arguments.iter().filter(|map| **map != Value::Null) {
                merged.extend(map.map()?.clone());
            }
            Value::Map(merged)
        }
        ("zipmap", [keys, values]) if keys.items()?.len() == values.items()?.len() => {
            let entries = keys.items()?.iter().zip(values.items()?);
            Value::Map(
                entries
                    .map(|(key, value)| Ok((key.text()?, value.clone())))
                    .collect::<Result<_, String>>()?,
            )
        }
        ("zipmap", [_, _]) => return Err("needs as many keys as values".into()),
        ("coalesce", _) => arguments
            .iter()
            .find(|it| **it != Value::Null)
            .ok_or("needs a value that is not null")?
            .clone(),
        ("coalescelist", _) => arguments
            .iter()
            .find(|it| !it.is_blank())
            .ok_or("needs a list that is not empty")?
            .clone(),
        ("concat", _) => Value::List(lists()?.concat()),
        ("range", _) => range(arguments)?,
        ("setunion", _) => Value::set(lists()?.concat()),
        ("setintersection", [first, rest @ ..]) => {
            let mut common = first.items()?.to_vec();
            for other in rest {
                let other: BTreeSet<String> = other.items()?.iter().map(Value::to_string).collect();
                common.retain(|item| other.contains(&item.to_string()));
            }
            Value::set(common)
        }
        ("setproduct", [_, _, ..]) => {
            let mut rows = vec![Vec::new()];
            for list in lists()? {
                let longer = |row: Vec<Value>| list.iter().map(move |it| [&row[..], std::slice::from_ref(it)].concat());
                rows = rows.into_iter().flat_map(longer).collect();
            }
            Value::List(rows.into_iter().map(Value::List).collect())
        }
        (_, [list, rest @ ..]) => {
            return of_list(name, list.items()?, rest)?.map_or_else(|| wrong_count(arguments), Ok);
        }
        _ => return wrong_count(arguments),
    })
}

fn of_list(name: &str, items: &[Value], rest: &[Value]) -> Result<Option<Value>, String> {
    let texts = || {
        items
            .iter()
            .filter(|item| **item != Value::Null)
            .map(Value::text)
            .collect::<Result<Vec<_>, _>>()
    };
    Ok(Some(match (name, rest) {
        ("contains", [wanted]) => Value::Flag(items.contains(wanted)),
        ("element", [_]) if items.is_empty() => return Err("needs a list that is not empty".into()),
        ("element", [at]) => items[at.whole()?.rem_euclid(items.len() as i64) as usize].clone(),
        // Nomad's `index()` gives the item at a position, where Terraform's gives the position of an item.
        ("index", [at]) => items.get(natural(at)?).ok_or("asks for an item outside the list")?.clone(),
        ("slice", [from, to]) => Value::List(
            items
                .get(natural(from)?..natural(to)?)
                .ok_or("asks for items outside the list")?
                .to_vec(),
        ),
        ("chunklist", [size]) => {
            let size = Some(natural(size)?).filter(|size| *size > 0).unwrap_or(usize::MAX);
            Value::List(items.chunks(size).map(|chunk| Value::List(chunk.to_vec())).collect())
        }
        ("compact", []) => Value::List(texts()?.into_iter().filter(|it| !it.is_empty()).map(Value::Text).collect()),
        ("distinct", []) => {
            let mut seen = BTreeSet::new();
            Value::List(items.iter().filter(|item| seen.insert(item.to_string())).cloned().collect())
        }
        ("flatten", []) => Value::List(flatten(items)),
        ("reverse", []) => Value::List(items.iter().rev().cloned().collect()),
        ("sort", []) => {
            let mut texts = texts()?;
            texts.sort();
            Value::List(texts.into_iter().map(Value::Text).collect())
        }
        _ => return Ok(None),
    }))
}

fn flatten(items: &[Value]) -> Vec<Value> {
    items
        .iter()
        .flat_map(|item| item.items().map_or_else(|_| vec![item.clone()], flatten))
        .collect()
}

fn range(arguments: &[Value]) -> Outcome {
    let towards = |from: f64, to: f64| (from, to, if to < from { -1.0 } else { 1.0 });
    let (from, to, step) = match arguments {
        [to] => towards(0.0, to.number()?),
        [from, to] => towards(from.number()?, to.number()?),
        [from, to, step] => (from.number()?, to.number()?, step.number()?),
        _ => return wrong_count(arguments),
    };
    let count = ((to - from) / step).ceil();
    if !(0.0..=LONGEST_RANGE as f64).contains(&count) {
        return Err(format!("must reach its end within the limit of {LONGEST_RANGE} steps"));
    }
    Ok(Value::List(
        (0..count as usize)
            .map(|at| Value::Number(from + step * at as f64))
            .collect(),
    ))
}
