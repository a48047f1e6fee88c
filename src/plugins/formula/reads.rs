//! What a formula reads of jobs and nodes, so that a policy can warn of a rule or a label that has no effect.

use super::{Expr, FACTS, Formula};
use crate::engine::pipeline::Rule;
use crate::model::Operand;

impl Formula {
    /// The rules of a job that it gives an effect to.
    pub fn rules(&self) -> impl Iterator<Item = Rule> {
        self.root.leaves().into_iter().filter_map(|leaf| match leaf {
            Expr::Fact(fact, _) if FACTS[*fact].name == "priority" => Some(Rule::Priority),
            Expr::Fact(fact, _) if FACTS[*fact].name == "production" => Some(Rule::Production),
            _ => None,
        })
    }

    /// The node labels that it names.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.root.leaves().into_iter().filter_map(|leaf| match leaf {
            Expr::Has(label, ..) => Some(label.as_str()),
            Expr::SameVersionIn(at, _) if let Operand::Label(label) = &self.labels[*at] => Some(label.as_str()),
            _ => None,
        })
    }
}

impl Expr {
    fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::Apply(_, parts) => parts.iter().flat_map(Self::leaves).collect(),
            leaf => vec![leaf],
        }
    }
}
