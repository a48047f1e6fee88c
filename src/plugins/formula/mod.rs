//! A scorer that the user writes: one line of arithmetic over named facts. It has no loops, no state
//! and no reach beyond those facts, and its length is bounded.

mod facts;
mod parse;
mod reads;

pub use facts::{FACTS, FUNCTIONS};
pub use parse::Mistake;

use crate::engine::pipeline::{Context, NodeInfo, Scorer, Sight, Usages};
use crate::model::{Operand, Scope};
use crate::record::{decimal, short};
use parse::{Expr, Operation};
use std::{ops::Range, rc::Rc};

#[derive(Clone)]
pub struct Formula {
    text: Rc<str>,
    root: Rc<Expr>,
    /// The labels that `same_version_in` counts over.
    labels: Rc<[Operand]>,
    usages: Usages,
}

type Value = Result<f64, &'static str>;

impl Formula {
    pub fn parse(text: &str) -> Result<Self, Mistake> {
        Self::parse_within(text, &[])
    }

    /// Reads a formula that may use only these facts or, with none given, any. `has` and `same_version_in` count
    /// as facts, since they too read the node.
    pub fn parse_within(text: &str, allowed: &[String]) -> Result<Self, Mistake> {
        let (root, labels) = parse::parse(text, allowed)?;
        Ok(Self {
            text: text.into(),
            root: root.into(),
            labels: labels.into(),
            usages: Usages::default(),
        })
    }

    fn value(&mut self, expr: &Expr, context: &Context, site: NodeInfo) -> Value {
        let value = match expr {
            Expr::Number(number) => *number,
            Expr::Fact(fact, _) => (FACTS[*fact].read)(context, site),
            Expr::Has(key, value, _) => u8::from(site.node().label(key) == Some(value)).into(),
            Expr::SameVersionIn(label, _) => self.usages.of(*label).at(site).map_or(0, |it| it.same_version).into(),
            Expr::Apply(Operation::If, parts) => {
                let holds = self.value(&parts[0], context, site)? != 0.0;
                self.value(&parts[if holds { 1 } else { 2 }], context, site)?
            }
            Expr::Apply(operation, parts) => {
                let first = self.value(&parts[0], context, site)?;
                let second = parts.get(1).map_or(Ok(0.0), |part| self.value(part, context, site))?;
                apply(*operation, first, second)?
            }
        };
        if value.is_finite() {
            Ok(value)
        } else {
            Err("a result that is too large or not a real number")
        }
    }

    /// Adds the place and value of each fact, in the order written.
    fn facts(&mut self, expr: &Expr, context: &Context, site: NodeInfo, found: &mut Vec<(Range<usize>, f64)>) {
        match expr {
            Expr::Number(_) => {}
            Expr::Apply(_, parts) => parts.iter().for_each(|part| self.facts(part, context, site, found)),
            Expr::Fact(_, span) | Expr::Has(.., span) | Expr::SameVersionIn(_, span) => {
                found.push((span.clone(), self.value(expr, context, site).unwrap_or(0.0)));
            }
        }
    }
}

impl Expr {
    fn sees_further(&self) -> bool {
        match self {
            Self::Number(_) | Self::Has(..) => false,
            Self::Fact(fact, _) => FACTS[*fact].name == "index",
            Self::SameVersionIn(..) => true,
            Self::Apply(_, parts) => parts.iter().any(Self::sees_further),
        }
    }
}

fn apply(operation: Operation, a: f64, b: f64) -> Value {
    Ok(match operation {
        Operation::Divide if b == 0.0 => return Err("division by zero"),
        Operation::Ln if a <= 0.0 => return Err("the logarithm of a number that is not above zero"),
        Operation::Sqrt if a < 0.0 => return Err("the square root of a negative number"),
        Operation::Add => a + b,
        Operation::Subtract => a - b,
        Operation::Multiply => a * b,
        Operation::Divide => a / b,
        Operation::Power => libm::pow(a, b),
        Operation::Negate => 0.0 - a,
        Operation::Compare(below, equal, above) => u8::from(below && a < b || equal && a == b || above && a > b).into(),
        Operation::Min => a.min(b),
        Operation::Max => a.max(b),
        Operation::Abs => a.abs(),
        Operation::Sqrt => libm::sqrt(a),
        Operation::Ln => libm::log(a),
        Operation::If => unreachable!("only one branch of an `if` is worked out"),
    })
}

impl Scorer for Formula {
    fn prepare(&mut self, context: &Context) -> bool {
        self.usages
            .prepare(context, self.labels.iter().map(|label| (label, Scope::Group)));
        true
    }

    fn sight(&self, _: &Context) -> Sight {
        if self.root.sees_further() { Sight::Anything } else { Sight::Node }
    }

    /// The pipeline stops at a score that is no number, and reports this scorer's working.
    fn score(&mut self, context: &Context, site: NodeInfo) -> Option<f64> {
        Some(
            self.value(&self.root.clone(), context, site)
                .map_or(f64::NAN, |value| value + 0.0),
        )
    }

    fn working(&mut self, context: &Context, site: NodeInfo) -> String {
        let (root, mut found) = (self.root.clone(), Vec::new());
        self.facts(&root, context, site, &mut found);
        let mut filled = self.text.to_string();
        found
            .into_iter()
            .rev()
            .for_each(|(span, value)| filled.replace_range(span, &short(value)));
        match self.value(&root, context, site) {
            Ok(value) => format!("{}\n= {filled} = {}", self.text, decimal(value)),
            Err(cause) => format!("{}\n= {filled}, which has {cause}", self.text),
        }
    }
}
