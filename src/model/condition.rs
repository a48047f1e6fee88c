//! Tests of a node's description, for constraints and affinities.

use super::{Node, version};
use regex_lite::{Regex, RegexBuilder};
use std::{cmp::Ordering, fmt};

const PATTERN_BYTES: usize = 1 << 20;

/// One side of a condition.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Operand {
    Text(String),
    Name,
    Id,
    Datacenter,
    Class,
    Pool,
    Meta(String),
    Attribute(String),
    /// A plain job's label: see [`Node::label`].
    Label(String),
    /// Any other `${…}`. No node has it, but a device may.
    Other(String),
}

impl Operand {
    /// Reads `${meta.rack}` and its kin. Anything else is text.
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Regexp,
    ContainsAll,
    ContainsAny,
    Version,
    Semver,
    IsSet,
    IsNotSet,
}

impl Operator {
    /// Every spelling, the usual one first.
    pub const SPELLINGS: [(&str, Self); 17] = [
        ("=", Self::Equal),
        ("==", Self::Equal),
        ("is", Self::Equal),
        ("!=", Self::NotEqual),
        ("not", Self::NotEqual),
        ("<", Self::Less),
        ("<=", Self::AtMost),
        (">", Self::Greater),
        (">=", Self::AtLeast),
        ("regexp", Self::Regexp),
        ("set_contains", Self::ContainsAll),
        ("set_contains_all", Self::ContainsAll),
        ("set_contains_any", Self::ContainsAny),
        ("version", Self::Version),
        ("semver", Self::Semver),
        ("is_set", Self::IsSet),
        ("is_not_set", Self::IsNotSet),
    ];

    pub fn parse(text: &str) -> Option<Self> {
        Self::SPELLINGS
            .iter()
            .find(|(spelling, _)| *spelling == text)
            .map(|(_, operator)| *operator)
    }

    pub fn spelling(self) -> &'static str {
        Self::SPELLINGS
            .iter()
            .find(|(_, operator)| *operator == self)
            .map_or("", |(spelling, _)| spelling)
    }

    /// Whether two sides in that order pass, if this operator is a comparison.
    pub(super) fn accepts(self, order: Ordering) -> Option<bool> {
        match self {
            Self::Equal => Some(order.is_eq()),
            Self::NotEqual => Some(order.is_ne()),
            Self::Less => Some(order.is_lt()),
            Self::AtMost => Some(order.is_le()),
            Self::Greater => Some(order.is_gt()),
            Self::AtLeast => Some(order.is_ge()),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Condition {
    pub left: Operand,
    pub operator: Operator,
    pub right: Operand,
    /// The right side, compiled, where it is a fixed pattern.
    pattern: Option<Pattern>,
}

#[derive(Clone, Debug)]
struct Pattern {
    regex: Regex,
    /// Its size once compiled, rounded up. The time of a match goes by that.
    bytes: usize,
}

impl PartialEq for Condition {
    fn eq(&self, other: &Self) -> bool {
        (&self.left, self.operator, &self.right) == (&other.left, other.operator, &other.right)
    }
}

impl Condition {
    /// Fails where the right side is a pattern or a version clause that cannot be read.
    pub fn new(left: Operand, operator: Operator, right: Operand) -> Result<Self, String> {
        let pattern = match (operator, &right) {
            (Operator::Regexp, Operand::Text(text)) => {
                Some(compile(text).map_err(|error| format!("`{text}` is not a pattern that can be used: {error}"))?)
            }
            (Operator::Version | Operator::Semver, Operand::Text(text))
                if !version::is_requirement(text, operator == Operator::Semver) =>
            {
                return Err(format!("`{text}` is not a {} requirement, such as `>= 1.9, < 2`", operator.spelling()));
            }
            _ => None,
        };
        Ok(Self { left, operator, right, pattern })
    }

    pub fn equal(left: Operand, value: &str) -> Self {
        Self {
            left,
            operator: Operator::Equal,
            right: Operand::Text(value.into()),
            pattern: None,
        }
    }

    pub fn holds(&self, node: &Node) -> bool {
        self.holds_for(self.left.on(node), self.right.on(node))
    }

    /// The most that [`Condition::holds`] could cost, in the units of [`crate::limits::WORK`].
    pub fn effort(&self, node: &Node) -> u64 {
        self.effort_for(self.left.on(node), self.right.on(node))
    }

    pub(super) fn effort_for(&self, left: Option<&str>, right: Option<&str>) -> u64 {
        let [left, right] = [left, right].map(|side| side.map_or(0, str::len) as u64);
        1 + match (self.operator, &self.pattern) {
            (_, Some(pattern)) => left * pattern.bytes as u64 / 32,
            // The pattern is the node's own, so nothing is known of it.
            (Operator::Regexp, None) if right > 0 => (left + 32) * PATTERN_BYTES as u64 / 1024,
            (Operator::ContainsAll | Operator::ContainsAny, _) => left * right / 16,
            _ => (left + right) / 16,
        }
    }

    pub(super) fn holds_for(&self, left: Option<&str>, right: Option<&str>) -> bool {
        match (self.operator, left, right) {
            (Operator::IsSet, ..) => left.is_some(),
            (Operator::IsNotSet, ..) => left.is_none(),
            (Operator::NotEqual, ..) => left.unwrap_or("") != right.unwrap_or(""),
            (_, None, _) | (_, _, None) => false,
            (Operator::Equal, ..) => left == right,
            (Operator::Regexp, Some(left), Some(right)) => match &self.pattern {
                Some(pattern) => pattern.regex.is_match(left),
                None => compile(right).is_ok_and(|pattern| pattern.regex.is_match(left)),
            },
            (Operator::ContainsAll, Some(left), Some(right)) => items(right).all(|item| items(left).any(|x| x == item)),
            (Operator::ContainsAny, Some(left), Some(right)) => items(right).any(|item| items(left).any(|x| x == item)),
            (Operator::Version, Some(left), Some(right)) => version::satisfies(left, right, false),
            (Operator::Semver, Some(left), Some(right)) => version::satisfies(left, right, true),
            (operator, Some(left), Some(right)) => order(left, right)
                .and_then(|order| operator.accepts(order))
                .unwrap_or(false),
        }
    }

    /// What the node has where the condition looks, such as `rack is "b"`.
    pub fn found_on(&self, node: &Node) -> String {
        let sides = [&self.left, &self.right]
            .into_iter()
            .filter(|side| !matches!(side, Operand::Text(_)));
        let found: Vec<String> = sides
            .map(|side| match side.on(node) {
                Some(value) => format!("{side} is \"{value}\""),
                None => format!("{side} is not set"),
            })
            .collect();
        if found.is_empty() {
            "both sides are plain text, so no node passes".into()
        } else {
            found.join(" and ")
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.left, self.operator.spelling())?;
        match self.operator {
            Operator::IsSet | Operator::IsNotSet => Ok(()),
            _ => write!(f, " {}", self.right),
        }
    }
}

fn compile(pattern: &str) -> Result<Pattern, regex_lite::Error> {
    let within = |bytes| {
        RegexBuilder::new(pattern)
            .size_limit(bytes)
            .build()
            .map(|regex| Pattern { regex, bytes })
    };
    (1..12)
        .rev()
        .find_map(|halved| within(PATTERN_BYTES >> halved).ok())
        .map_or_else(|| within(PATTERN_BYTES), Ok)
}

fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim)
}

/// As integers if both are, else as floats if both are, else as bytes.
fn order(left: &str, right: &str) -> Option<Ordering> {
    if let (Ok(left), Ok(right)) = (left.parse::<i64>(), right.parse::<i64>()) {
        return Some(left.cmp(&right));
    }
    match (left.parse::<f64>(), right.parse::<f64>()) {
        (Ok(left), Ok(right)) => left.partial_cmp(&right),
        _ => Some(left.cmp(right)),
    }
}
