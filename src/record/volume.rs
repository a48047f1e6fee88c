//! Volumes as a reader of the run sees them: disks that outlive an allocation, and that only some nodes can reach.

use super::list;
use crate::model::{AllocId, Labels};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct VolumeView {
    /// The name by which work asks for it. No two volumes have the same one, so it is also the volume's id.
    pub name: String,
    /// Its size in MiB, or 0 if that is not known.
    pub size: u64,
    pub reach: Reach,
    /// Whole sentences with what else is known: its class, who may share it, or why it is not bound.
    pub details: String,
}

/// The nodes from which a volume can be used.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reach {
    /// It has been asked for, but no disk stands behind it yet.
    Unbound,
    Anywhere,
    /// Only the node of this name.
    Node(String),
    /// The nodes with these labels, as pairs of a key and a value. Where a key comes twice, either value will do.
    Labels(Vec<(String, String)>),
    /// The nodes that meet a rule which labels alone cannot express. The text completes "on nodes with …".
    Rule(String),
}

impl Reach {
    /// Returns the reach of a volume that needs every label of any one of these maps.
    pub fn of_topology(topology: &[Labels]) -> Self {
        if topology.is_empty() || topology.iter().any(Labels::is_empty) {
            return Self::Anywhere;
        }
        let has_same_single_key = |labels: &Labels| labels.len() == 1 && labels.keys().eq(topology[0].keys());
        if topology.len() == 1 || topology.iter().all(has_same_single_key) {
            return Self::Labels(topology.iter().flat_map(Labels::clone).collect());
        }
        let all_of = |labels: &Labels| list(labels.iter().map(|(key, value)| format!("{} {value}", short_key(key))));
        Self::Rule(topology.iter().map(all_of).collect::<Vec<String>>().join(", or "))
    }

    /// Returns the words that complete "the disk is …", such as `in zone a`.
    pub fn describe(&self) -> String {
        match self {
            Self::Unbound => "not bound yet".into(),
            Self::Anywhere => "within reach of every node".into(),
            Self::Node(name) => format!("on {name}"),
            Self::Labels(pairs) => {
                let places = pairs.chunk_by(|first, second| first.0 == second.0).map(|same_key| {
                    let values: Vec<&str> = same_key.iter().map(|(_, value)| value.as_str()).collect();
                    format!("{} {}", short_key(&same_key[0].0), values.join(" or "))
                });
                format!("in {}", list(places))
            }
            Self::Rule(rule) => format!("on nodes with {rule}"),
        }
    }
}

/// Returns a label's key without the domain name before it, as `zone` for `topology.example.com/zone`.
pub fn short_key(key: &str) -> &str {
    key.rsplit('/').next().unwrap_or(key)
}

/// The volumes at one moment, by name.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Volumes(BTreeMap<String, Entry>);

#[derive(Clone, Debug, Default, PartialEq)]
struct Entry {
    /// This is `None` once the volume has been deleted.
    view: Option<VolumeView>,
    /// Every allocation that has mounted it, stopped ones too, oldest first.
    users: Vec<AllocId>,
}

impl Volumes {
    /// Adds, updates or deletes a volume, and returns its old view.
    pub fn put(&mut self, name: &str, view: Option<VolumeView>) -> Option<VolumeView> {
        let old = std::mem::replace(&mut self.0.entry(name.into()).or_default().view, view);
        self.drop_if_empty(name);
        old
    }

    pub fn mount(&mut self, name: &str, alloc: AllocId) {
        self.0.entry(name.into()).or_default().users.push(alloc);
    }

    /// Reverses the volume's last [`Volumes::mount`].
    pub fn unmount_last(&mut self, name: &str) {
        if let Some(entry) = self.0.get_mut(name) {
            entry.users.pop();
        }
        self.drop_if_empty(name);
    }

    /// A picture that has been moved back must equal one that never went forward.
    fn drop_if_empty(&mut self, name: &str) {
        if self.0.get(name) == Some(&Entry::default()) {
            self.0.remove(name);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &VolumeView> {
        self.0.values().filter_map(|entry| entry.view.as_ref())
    }

    pub fn get(&self, name: &str) -> Option<&VolumeView> {
        self.0.get(name)?.view.as_ref()
    }

    pub fn users(&self, name: &str) -> &[AllocId] {
        self.0.get(name).map_or(&[], |entry| &entry.users)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reach_is_described_in_plain_words() {
        let labels = |pairs: &[(&str, &str)]| {
            Reach::Labels(
                pairs
                    .iter()
                    .map(|(key, value)| (key.to_string(), value.to_string()))
                    .collect(),
            )
        };
        let cases = [
            (Reach::Node("n1".into()), "on n1"),
            (labels(&[("example.com/zone", "a")]), "in zone a"),
            (labels(&[("zone", "a"), ("zone", "b"), ("rack", "r1")]), "in zone a or b and rack r1"),
        ];
        for (reach, words) in cases {
            assert_eq!(reach.describe(), words);
        }
    }

    #[test]
    fn changes_that_are_reversed_leave_nothing_behind() {
        let mut volumes = Volumes::default();
        let view = VolumeView {
            name: "data".into(),
            size: 1024,
            reach: Reach::Anywhere,
            details: String::new(),
        };
        assert_eq!(volumes.put("data", Some(view.clone())), None);
        volumes.mount("data", AllocId(3));
        assert_eq!(volumes.users("data"), [AllocId(3)]);
        volumes.unmount_last("data");
        assert_eq!(volumes.put("data", None), Some(view));
        assert_eq!(volumes, Volumes::default());
    }
}
