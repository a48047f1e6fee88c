//! A map that can live in the cluster's [`Store`](super::Store), for state that needs nothing more.

use super::StoredState;
use std::collections::BTreeMap;
use std::fmt::Debug;

/// A map from keys to values. The store tells tables apart by type, so give each table its own type of value.
#[derive(Clone, Debug)]
pub struct Table<K, V>(BTreeMap<K, V>);

/// One change to a [`Table`].
#[derive(Clone, Debug)]
pub enum TableEdit<K, V> {
    Put(K, V),
    Remove(K),
    /// Replaces all of the contents. An empty map clears the table.
    Replace(BTreeMap<K, V>),
}

impl<K: Ord, V> Table<K, V> {
    pub fn get(&self, key: &K) -> Option<&V> {
        self.0.get(key)
    }
}

impl<K, V> Default for Table<K, V> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<K, V> StoredState for Table<K, V>
where
    K: Ord + Clone + Debug + 'static,
    V: Clone + Debug + 'static,
{
    type Edit = TableEdit<K, V>;

    fn apply(&mut self, edit: Self::Edit) -> Self::Edit {
        let (old_value, key) = match edit {
            TableEdit::Put(key, value) => (self.0.insert(key.clone(), value), key),
            TableEdit::Remove(key) => (self.0.remove(&key), key),
            TableEdit::Replace(contents) => return TableEdit::Replace(std::mem::replace(&mut self.0, contents)),
        };
        match old_value {
            Some(value) => TableEdit::Put(key, value),
            None => TableEdit::Remove(key),
        }
    }

    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
