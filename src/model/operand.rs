//! An operand: one side of a condition. It is either plain text or the name of something that a node has.

use super::Node;
use std::fmt;

/// One side of a condition.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Operand {
    Text(String),
    Name,
    Id,
    Datacenter,
    Class,
    Pool,
    /// A label: see [`Node::meta`].
    Meta(String),
    /// An attribute: see [`Node::attribute`].
    Attribute(String),
    /// A label as a plain job names it: see [`Node::label`].
    Label(String),
    /// Any other `${…}`. No node has it, but a device may.
    Other(String),
}

impl Operand {
    /// Reads a reference such as `${meta.rack}`. Anything that does not start with `${` is plain text.
    pub fn parse(text: &str) -> Self {
        let Some(name) = text.strip_prefix("${") else {
            return Self::Text(text.into());
        };
        let name = name.strip_suffix('}').unwrap_or(name);
        match (name, name.split_once('.')) {
            ("node.unique.name", _) => Self::Name,
            ("node.unique.id", _) => Self::Id,
            ("node.datacenter", _) => Self::Datacenter,
            ("node.class", _) => Self::Class,
            ("node.pool", _) => Self::Pool,
            (_, Some(("meta", key))) => Self::Meta(key.into()),
            (_, Some(("attr", key))) => Self::Attribute(key.into()),
            _ => Self::Other(name.into()),
        }
    }

    /// Returns the operand's value on the node, or `None` if the node does not have it.
    pub fn on<'a>(&'a self, node: &'a Node) -> Option<&'a str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Name => Some(&node.name),
            Self::Id => Some(node.id.as_ref().unwrap_or(&node.name)),
            Self::Datacenter => Some(&node.datacenter),
            Self::Class => Some(&node.class),
            Self::Pool => Some(&node.pool),
            Self::Meta(key) => node.meta(key),
            Self::Attribute(key) => node.attribute(key),
            Self::Label(key) => node.label(key),
            Self::Other(_) => None,
        }
    }
}

impl fmt::Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) | Self::Label(text) => f.write_str(text),
            Self::Name => f.write_str("${node.unique.name}"),
            Self::Id => f.write_str("${node.unique.id}"),
            Self::Datacenter => f.write_str("${node.datacenter}"),
            Self::Class => f.write_str("${node.class}"),
            Self::Pool => f.write_str("${node.pool}"),
            Self::Meta(key) => write!(f, "${{meta.{key}}}"),
            Self::Attribute(key) => write!(f, "${{attr.{key}}}"),
            Self::Other(name) => write!(f, "${{{name}}}"),
        }
    }
}
