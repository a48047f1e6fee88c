//! The labels and attributes that a node has without anyone writing them.
//!
//! A few belong to no system: a node is Linux on amd64, has every task driver, and has its name as the label `host`.
//! Each system adds what its own agent would report. A node has those of all systems under every policy, so that one
//! scenario can be run under any of them.

use super::Node;
use serde::{Deserialize, Serialize};
use std::fmt;

/// The defaults that systems have added. They are plain data, so that they can be sent to the page.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct NodeDefaults {
    labels: Vec<(String, LabelSource)>,
    attributes: Vec<(KeyPattern, String)>,
}

/// Where a default label gets its value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LabelSource {
    NodeName,
    Attribute(String),
    /// Another label, whether written or default.
    Label(String),
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
enum KeyPattern {
    Exact(String),
    Wildcard { prefix: String, suffix: String },
}

impl NodeDefaults {
    /// Gives every node a label.
    pub fn add_label(&mut self, key: &str, source: LabelSource) {
        self.labels.push((key.into(), source));
    }

    /// Gives every node an attribute. The key may have one `*`, which matches anything. The first match counts.
    pub fn add_attribute(&mut self, key: &str, value: &str) {
        let pattern = match key.split_once('*') {
            Some((prefix, suffix)) => KeyPattern::Wildcard { prefix: prefix.into(), suffix: suffix.into() },
            None => KeyPattern::Exact(key.into()),
        };
        self.attributes.push((pattern, value.into()));
    }

    /// Returns the value that an attribute has by default on the node with this name.
    pub fn attribute<'a>(&'a self, key: &str, node_name: &'a str) -> Option<&'a str> {
        match key {
            "unique.hostname" => Some(node_name),
            "kernel.name" => Some("linux"),
            "cpu.arch" => Some("amd64"),
            _ if is_driver(key) => Some("1"),
            _ => {
                let (_, value) = self.attributes.iter().find(|(pattern, _)| pattern.matches(key))?;
                Some(value)
            }
        }
    }

    /// Returns the value that a label has by default on the node.
    pub(super) fn label<'a>(&self, key: &str, node: &'a Node) -> Option<&'a str> {
        if key == "host" {
            return Some(&node.name);
        }
        let (_, source) = self.labels.iter().find(|(known, _)| known == key)?;
        match source {
            LabelSource::NodeName => Some(&node.name),
            LabelSource::Attribute(attribute) => node.attribute(attribute),
            LabelSource::Label(label) => node.meta(label),
        }
    }
}

/// Prints nothing of the contents, which are long and the same for every node.
impl fmt::Debug for NodeDefaults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NodeDefaults").finish_non_exhaustive()
    }
}

/// `driver.docker` says that the node has that driver, but `driver.docker.version` is only a fact about it.
fn is_driver(key: &str) -> bool {
    key.strip_prefix("driver.").is_some_and(|driver| !driver.contains('.'))
}

impl KeyPattern {
    fn matches(&self, key: &str) -> bool {
        match self {
            Self::Exact(exact) => key == exact,
            Self::Wildcard { prefix, suffix } => key.starts_with(prefix) && key.ends_with(suffix),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn attributes_come_from_the_model_or_from_the_first_pattern_that_matches() {
        let mut defaults = NodeDefaults::default();
        defaults.add_attribute("agent.main.version", "2");
        defaults.add_attribute("agent.*.version", "1");
        let cases = [
            ("unique.hostname", Some("node-1")),
            ("kernel.name", Some("linux")),
            ("driver.docker", Some("1")),
            ("driver.docker.version", None),
            ("agent.main.version", Some("2")),
            ("agent.other.version", Some("1")),
            ("agent.other.port", None),
        ];
        for (key, expected) in cases {
            assert_eq!(defaults.attribute(key, "node-1"), expected, "{key}");
        }
    }
}
