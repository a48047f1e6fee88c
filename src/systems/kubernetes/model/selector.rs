//! Tests of labels, for nodes, pods and namespaces alike.

use crate::model::{Labels, Node};
use std::fmt;

/// The label by which a node term asks for the node's name.
pub const NODE_NAME: &str = "metadata.name";

#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    In(Vec<String>),
    NotIn(Vec<String>),
    Exists,
    DoesNotExist,
    Above(i64),
    Below(i64),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Requirement {
    pub key: String,
    pub test: Test,
}

impl Requirement {
    pub fn equal(key: &str, value: &str) -> Self {
        Self { key: key.into(), test: Test::In(vec![value.into()]) }
    }

    pub fn accepts(&self, value: Option<&str>) -> bool {
        let among = |values: &[String]| value.is_some_and(|value| values.iter().any(|each| each == value));
        let number = || value.and_then(|value| value.parse::<i64>().ok());
        match &self.test {
            Test::In(values) => among(values),
            Test::NotIn(values) => !among(values),
            Test::Exists => value.is_some(),
            Test::DoesNotExist => value.is_none(),
            Test::Above(bound) => number().is_some_and(|number| number > *bound),
            Test::Below(bound) => number().is_some_and(|number| number < *bound),
        }
    }

    pub fn value_on<'a>(&self, node: &'a Node) -> Option<&'a str> {
        if self.key == NODE_NAME {
            Some(&node.name)
        } else {
            node.meta(&self.key)
        }
    }

    pub fn holds(&self, node: &Node) -> bool {
        self.accepts(self.value_on(node))
    }
}

/// As `kubectl --selector` spells it.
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
    pub fn of(labels: &Labels) -> Self {
        Self(labels.iter().map(|(key, value)| Requirement::equal(key, value)).collect())
    }

    pub fn accept(&self, labels: &Labels) -> bool {
        self.0
            .iter()
            .all(|each| each.accepts(labels.get(&each.key).map(String::as_str)))
    }

    /// The labels that are tested.
    pub fn keys(&self) -> impl Iterator<Item = &String> {
        self.0.iter().map(|each| &each.key)
    }

    /// How many values a test could have to compare.
    pub fn size(&self) -> usize {
        let size = |each: &Requirement| match &each.test {
            Test::In(values) | Test::NotIn(values) => 1 + values.len(),
            _ => 1,
        };
        self.0.iter().map(size).sum()
    }

    /// As a term about nodes, where one with no requirements matches none.
    pub fn match_node(&self, node: &Node) -> bool {
        !self.0.is_empty() && self.0.iter().all(|each| each.holds(node))
    }

    /// For each requirement that names its values: the key, and those values.
    pub fn required_values(&self) -> impl Iterator<Item = (&String, &[String])> {
        self.0.iter().filter_map(|each| match &each.test {
            Test::In(values) => Some((&each.key, &values[..])),
            _ => None,
        })
    }
}

impl fmt::Display for Requirements {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let each: Vec<String> = self.0.iter().map(Requirement::to_string).collect();
        f.write_str(&each.join(", "))
    }
}

/// Which pods a rule counts, as seen from the pod that has the rule.
#[derive(Clone, Debug, PartialEq)]
pub enum Peers {
    Nobody,
    OwnVersion,
    Labelled(PodSelector),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PodSelector {
    pub labels: Requirements,
    /// Labels that must be as the owner has them, where it has them.
    pub same: Vec<String>,
    /// Labels that must not.
    pub different: Vec<String>,
    /// With no `namespace_labels` either, the owner's own.
    pub namespaces: Vec<String>,
    pub namespace_labels: Option<Requirements>,
}

impl Peers {
    /// The pods of the owner's namespace that have these labels.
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
