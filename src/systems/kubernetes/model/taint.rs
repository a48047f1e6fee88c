//! Taints, which keep work off a node, and the tolerations that let it on.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TaintEffect {
    NoSchedule,
    PreferNoSchedule,
    NoExecute,
}

impl TaintEffect {
    /// Reads an effect as a manifest spells it.
    pub fn parse(text: &str) -> Option<Self> {
        [Self::NoSchedule, Self::PreferNoSchedule, Self::NoExecute]
            .into_iter()
            .find(|effect| effect.name() == text)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::NoSchedule => "NoSchedule",
            Self::PreferNoSchedule => "PreferNoSchedule",
            Self::NoExecute => "NoExecute",
        }
    }
}

/// A taint. A node keeps its taints as text, and this borrows from that text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Taint<'a> {
    pub key: &'a str,
    pub value: &'a str,
    pub effect: TaintEffect,
}

impl<'a> Taint<'a> {
    /// The taint that a cordoned node has.
    pub const CORDONED: Self = Self {
        key: "node.kubernetes.io/unschedulable",
        value: "",
        effect: TaintEffect::NoSchedule,
    };
    /// The taint that a failed node has.
    pub const UNREACHABLE: Self = Self {
        key: "node.kubernetes.io/unreachable",
        value: "",
        effect: TaintEffect::NoSchedule,
    };

    /// Reads `key=value:Effect` or `key:Effect`.
    pub fn parse(text: &'a str) -> Option<Self> {
        let (pair, effect) = text.rsplit_once(':')?;
        let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
        if key.is_empty() {
            return None;
        }
        Some(Self { key, value, effect: TaintEffect::parse(effect)? })
    }
}

impl fmt::Display for Taint<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let equals = if self.value.is_empty() { "" } else { "=" };
        write!(f, "{}{equals}{}:{}", self.key, self.value, self.effect.name())
    }
}

/// A toleration. Each field that is `None` matches anything.
#[derive(Clone, Debug, PartialEq)]
pub struct Toleration {
    pub key: Option<String>,
    pub value: Option<String>,
    pub effect: Option<TaintEffect>,
}

impl Toleration {
    /// Returns a toleration of the taint's key and effect, with any value.
    pub fn of(taint: Taint) -> Self {
        Self { key: Some(taint.key.into()), value: None, effect: Some(taint.effect) }
    }

    /// Returns whether this tolerates the taint.
    pub fn covers(&self, taint: Taint) -> bool {
        self.effect.is_none_or(|effect| effect == taint.effect)
            && self.key.as_ref().is_none_or(|key| key == taint.key)
            && self.value.as_ref().is_none_or(|value| value == taint.value)
    }
}
