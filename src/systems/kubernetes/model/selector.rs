//! Label selectors. The same requirements test the labels of nodes, of pods and of namespaces.

use crate::model::{Labels, Node};
use std::fmt;

/// The key by which a node affinity term asks for the node's name.
pub const NODE_NAME: &str = "metadata.name";

/// A requirement's operator, with its values.
#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    In(Vec<String>),
    NotIn(Vec<String>),
    Exists,
    DoesNotExist,
    Above(i64),
    Below(i64),
}

/// A test of one label.
#[derive(Clone, Debug, PartialEq)]
pub struct Requirement {
    pub key: String,
    pub test: Test,
}

impl Requirement {
    /// Returns the requirement `key=value`.
    pub fn equal(key: &str, value: &str) -> Self {
        Self { key: key.into(), test: Test::In(vec![value.into()]) }
    }

    /// Returns whether the label's value passes. `None` is a label that is missing.
    pub fn accepts(&self, value: Option<&str>) -> bool {
        let is_among = |values: &[String]| value.is_some_and(|value| values.iter().any(|listed| listed == value));
        let number = || value.and_then(|value| value.parse::<i64>().ok());
        match &self.test {
            Test::In(values) => is_among(values),
            Test::NotIn(values) => !is_among(values),
            Test::Exists => value.is_some(),
            Test::DoesNotExist => value.is_none(),
            Test::Above(bound) => number().is_some_and(|number| number > *bound),
            Test::Below(bound) => number().is_some_and(|number| number < *bound),
        }
    }

    /// Returns the node's value for the key.
    pub fn value_on<'a>(&self, node: &'a Node) -> Option<&'a str> {
        if self.key == NODE_NAME {
            Some(&node.name)
        } else {
            node.meta(&self.key)
        }
    }

    /// Returns whether the node meets the requirement.
    pub fn holds(&self, node: &Node) -> bool {
        self.accepts(self.value_on(node))
    }
}

/// Writes the requirement as `kubectl --selector` spells it.
impl fmt::Display for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let key = &self.key;
        match &self.test {
            Test::In(values) if values.len() == 1 => write!(f, "{key}={}", values[0]),
            Test::NotIn(values) if values.len() == 1 => write!(f, "{key}!={}", values[0]),
            Test::In(values) => write!(f, "{key} in ({})", values.join(", ")),
            Test::NotIn(values) => write!(f, "{key} notin ({})", values.join(", ")),
            Test::Exists => f.write_str(key),
            Test::DoesNotExist => write!(f, "!{key}"),
            Test::Above(bound) => write!(f, "{key}>{bound}"),
            Test::Below(bound) => write!(f, "{key}<{bound}"),
        }
    }
}

/// Requirements that must all hold.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Requirements(pub Vec<Requirement>);

impl Requirements {
    /// Returns the requirements that each of these labels has its value, as `matchLabels` does.
    pub fn of(labels: &Labels) -> Self {
        Self(labels.iter().map(|(key, value)| Requirement::equal(key, value)).collect())
    }

    /// Returns whether the labels meet every requirement.
    pub fn accept(&self, labels: &Labels) -> bool {
        self.0
            .iter()
            .all(|requirement| requirement.accepts(labels.get(&requirement.key).map(String::as_str)))
    }

    /// Returns the keys of the labels that are tested.
    pub fn keys(&self) -> impl Iterator<Item = &String> {
        self.0.iter().map(|requirement| &requirement.key)
    }

    /// Returns the most keys and values that a test may have to compare.
    pub fn size(&self) -> usize {
        let size = |requirement: &Requirement| match &requirement.test {
            Test::In(values) | Test::NotIn(values) => 1 + values.len(),
            _ => 1,
        };
        self.0.iter().map(size).sum()
    }

    /// Returns whether the node matches these as a node affinity term. Unlike a selector, an empty term matches
    /// nothing.
    pub fn match_node(&self, node: &Node) -> bool {
        !self.0.is_empty() && self.0.iter().all(|requirement| requirement.holds(node))
    }

    /// Returns the key and the values of each `In` requirement.
    pub fn required_values(&self) -> impl Iterator<Item = (&String, &[String])> {
        self.0.iter().filter_map(|requirement| match &requirement.test {
            Test::In(values) => Some((&requirement.key, &values[..])),
            _ => None,
        })
    }
}

impl fmt::Display for Requirements {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts: Vec<String> = self.0.iter().map(Requirement::to_string).collect();
        f.write_str(&parts.join(", "))
    }
}

/// The pods that a rule counts. The pod that has the rule is called its owner.
#[derive(Clone, Debug, PartialEq)]
pub enum Peers {
    /// The rule has no `labelSelector`, so it matches no pod.
    Nobody,
    /// The pods of the same workload and version as the owner.
    OwnVersion,
    Labelled(PodSelector),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PodSelector {
    pub labels: Requirements,
    /// `matchLabelKeys`: the labels that must have the same value as on the owner, if the owner has them.
    pub same: Vec<String>,
    /// `mismatchLabelKeys`: the labels that must have another value than on the owner.
    pub different: Vec<String>,
    /// The namespaces to look in. If this is empty and `namespace_labels` is `None`, it means the owner's namespace.
    pub namespaces: Vec<String>,
    pub namespace_labels: Option<Requirements>,
}

impl Peers {
    /// Returns the pods of the owner's namespace that have these labels.
    pub fn with(labels: Requirements) -> Self {
        Self::Labelled(PodSelector { labels, ..PodSelector::default() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_label_passes_only_the_negative_tests() {
        let passes = |test| Requirement { key: "disk".into(), test }.accepts(None);
        assert!(passes(Test::NotIn(vec!["ssd".into()])) && passes(Test::DoesNotExist));
        assert!(
            ![Test::In(vec![String::new()]), Test::Exists, Test::Above(-1), Test::Below(1)]
                .into_iter()
                .any(passes)
        );
    }
}
