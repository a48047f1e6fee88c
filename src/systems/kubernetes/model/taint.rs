//! Taints, which keep work off a node, and the tolerations that let it on.

use crate::model::Millis;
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
    /// The taint that keeps new pods off a failed node.
    pub const UNREACHABLE: Self = Self {
        key: "node.kubernetes.io/unreachable",
        value: "",
        effect: TaintEffect::NoSchedule,
    };

    /// The taint that evicts the pods of a failed node.
    pub const UNREACHABLE_EVICTING: Self = Self { effect: TaintEffect::NoExecute, ..Self::UNREACHABLE };
    /// The taint that evicts the pods of a node which still answers, but says that it is not ready.
    pub const NOT_READY_EVICTING: Self = Self { key: "node.kubernetes.io/not-ready", ..Self::UNREACHABLE_EVICTING };

    /// Returns whether it is one of the two taints that evict pods because their node has failed.
    pub fn is_about_failure(self) -> bool {
        self == Self::UNREACHABLE_EVICTING || self == Self::NOT_READY_EVICTING
    }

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
    /// Its `tolerationSeconds`: how long a pod may stay with a `NoExecute` taint. With `None` it may stay for ever.
    pub limit: Option<Millis>,
}

impl Toleration {
    /// How long admission lets a pod stay on a failed node, unless the pod has a toleration of its own for that.
    pub const DEFAULT_LIMIT: Millis = Millis::seconds(300);

    /// Returns a toleration of the taint's key and effect, with any value.
    pub fn of(taint: Taint) -> Self {
        Self {
            key: Some(taint.key.into()),
            value: None,
            effect: Some(taint.effect),
            limit: None,
        }
    }

    /// Returns whether this tolerates the taint.
    pub fn covers(&self, taint: Taint) -> bool {
        self.effect.is_none_or(|effect| effect == taint.effect)
            && self.key.as_ref().is_none_or(|key| key == taint.key)
            && self.value.as_ref().is_none_or(|value| value == taint.value)
    }
}

/// How long a pod puts up with a taint.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Patience {
    Never,
    For(Millis),
    ForEver,
}

/// Returns how long a pod with these tolerations puts up with a taint. The first toleration that matches decides.
pub fn patience(tolerations: &[Toleration], taint: Taint) -> Patience {
    match tolerations.iter().find(|toleration| toleration.covers(taint)) {
        Some(toleration) => toleration.limit.map_or(Patience::ForEver, Patience::For),
        None if taint.is_about_failure() => Patience::For(Toleration::DEFAULT_LIMIT),
        None => Patience::Never,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn how_long_a_pod_puts_up_with_a_taint() {
        let repair = Taint::parse("repair:NoExecute").unwrap();
        let failure = Taint::UNREACHABLE_EVICTING;
        let minute = Millis::seconds(60);
        let for_a_minute = |taint| Toleration { limit: Some(minute), ..Toleration::of(taint) };
        let cases = [
            ("no toleration", vec![], repair, Patience::Never),
            ("a toleration with no time", vec![Toleration::of(repair)], repair, Patience::ForEver),
            (
                "the first match decides",
                vec![for_a_minute(repair), Toleration::of(repair)],
                repair,
                Patience::For(minute),
            ),
            ("every pod waits for a failed node", vec![], failure, Patience::For(Millis::seconds(300))),
            ("its own toleration replaces that", vec![for_a_minute(failure)], failure, Patience::For(minute)),
            ("the default covers no NoSchedule", vec![], Taint::UNREACHABLE, Patience::Never),
        ];
        for (rule, tolerations, taint, expected) in cases {
            assert_eq!(patience(&tolerations, taint), expected, "{rule}");
        }
    }
}
