//! `kubectl apply` takes a key whose value is null as if it were not there. Helm's output is full of them.

use crate::yaml::{Tree, Value};

/// A key with a colon in it stays: it is `key:value` without its space, which the reader points out.
fn is_dropped((key, value): &(Tree, Tree)) -> bool {
    value.is_null() && !key.text().is_some_and(|key| key.contains(':'))
}

fn has_nulls(tree: &Tree) -> bool {
    match &tree.value {
        Value::Scalar(..) => false,
        Value::List(items) => items.iter().any(has_nulls),
        Value::Map(entries) => entries.iter().any(|entry| is_dropped(entry) || has_nulls(&entry.1)),
    }
}

/// The tree without those keys, at any depth. A part that has none is shared, not copied.
pub fn without_nulls(tree: &Tree) -> Tree {
    let value = match &tree.value {
        Value::List(items) if has_nulls(tree) => Value::List(items.iter().map(without_nulls).collect()),
        Value::Map(entries) if has_nulls(tree) => {
            let kept = entries.iter().filter(|entry| !is_dropped(entry));
            Value::Map(kept.map(|(key, value)| (key.clone(), without_nulls(value))).collect())
        }
        value => value.clone(),
    };
    Tree { value, ..*tree }
}
