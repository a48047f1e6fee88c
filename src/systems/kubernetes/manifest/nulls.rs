//! Drops the keys whose value is null. Helm's output is full of them, and `kubectl apply` treats them as missing.

use crate::yaml::{Tree, Value};

/// Returns the tree without such keys, at any depth. A part that has none is shared and not copied.
pub fn without_nulls(tree: &Tree) -> Tree {
    let value = match &tree.value {
        Value::List(items) if has_nulls(tree) => Value::List(items.iter().map(without_nulls).collect()),
        Value::Map(entries) if has_nulls(tree) => {
            let kept = entries
                .iter()
                .filter(|(key, value)| !is_dropped(key, value) || is_empty_dir(key));
            Value::Map(kept.map(|(key, value)| (key.clone(), kept_value(key, value))).collect())
        }
        value => value.clone(),
    };
    Tree { value, ..*tree }
}

fn kept_value(key: &Tree, value: &Tree) -> Tree {
    if is_empty_dir(key) && value.is_null() {
        return Tree { value: Value::Map([].into()), ..*value };
    }
    without_nulls(value)
}

/// A volume that is left with no source is an `emptyDir` all the same, so that key must stay.
fn is_empty_dir(key: &Tree) -> bool {
    key.text() == Some("emptyDir")
}

fn has_nulls(tree: &Tree) -> bool {
    match &tree.value {
        Value::Scalar(..) => false,
        Value::List(items) => items.iter().any(has_nulls),
        Value::Map(entries) => entries
            .iter()
            .any(|(key, value)| is_dropped(key, value) || has_nulls(value)),
    }
}

/// A key with a colon in it is kept. It is `key:value` with the space missing, and the YAML reader reports that.
fn is_dropped(key: &Tree, value: &Tree) -> bool {
    value.is_null() && !key.text().is_some_and(|key| key.contains(':'))
}
