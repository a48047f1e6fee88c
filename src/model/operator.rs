//! The operators that a condition can use, and how they are spelled.

use std::cmp::Ordering;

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
    /// Every spelling of every operator. An operator's usual spelling comes before its others.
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

    /// Reads any spelling of an operator.
    pub fn parse(text: &str) -> Option<Self> {
        Self::SPELLINGS
            .iter()
            .find(|(spelling, _)| *spelling == text)
            .map(|(_, operator)| *operator)
    }

    /// Returns the usual spelling.
    pub fn spelling(self) -> &'static str {
        Self::SPELLINGS
            .iter()
            .find(|(_, operator)| *operator == self)
            .map_or("", |(spelling, _)| spelling)
    }

    /// Returns whether two sides that compare as `order` pass. Returns `None` if the operator is not a comparison.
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
