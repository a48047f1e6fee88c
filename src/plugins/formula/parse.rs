//! Reads a formula. From loosest to tightest: comparisons, `+ -`, `* /`, a leading `-`, `^`.

use super::{FACTS, FUNCTIONS};
use crate::model::Operand;
use crate::problem::Problem;
use serde::{Deserialize, Serialize};
use std::ops::Range;

const LENGTH: usize = 500;
const DEPTH: usize = 40;

/// What is wrong with a formula, and at which characters, from 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mistake {
    pub message: String,
    pub span: Range<usize>,
}

impl From<Mistake> for Problem {
    fn from(mistake: Mistake) -> Self {
        Self::new(format!("in the formula, at character {}: {}", mistake.span.start + 1, mistake.message))
    }
}

/// A fact keeps the bytes that it was written in.
#[derive(Debug)]
pub(super) enum Expr {
    Number(f64),
    Fact(usize, Range<usize>),
    Has(String, String, Range<usize>),
    SameVersionIn(usize, Range<usize>),
    Apply(Operation, Vec<Expr>),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Negate,
    /// Whether it holds for below, equal and above.
    Compare(bool, bool, bool),
    Min,
    Max,
    Abs,
    Sqrt,
    Ln,
    If,
}

/// Each sign with how tightly it binds. Longer signs come first.
const SIGNS: [(&str, u8, Operation); 13] = [
    ("<=", 1, Operation::Compare(true, true, false)),
    (">=", 1, Operation::Compare(false, true, true)),
    ("==", 1, Operation::Compare(false, true, false)),
    ("!=", 1, Operation::Compare(true, false, true)),
    ("<", 1, Operation::Compare(true, false, false)),
    (">", 1, Operation::Compare(false, false, true)),
    ("+", 2, Operation::Add),
    ("-", 2, Operation::Subtract),
    ("−", 2, Operation::Subtract),
    ("*", 3, Operation::Multiply),
    ("×", 3, Operation::Multiply),
    ("/", 3, Operation::Divide),
    ("^", POWER, Operation::Power),
];
const POWER: u8 = 4;

/// The formula, and the labels that it counts over.
pub(super) fn parse(text: &str, allowed: &[String]) -> Result<(Expr, Vec<Operand>), Mistake> {
    if let length @ LENGTH.. = text.chars().count().saturating_sub(1) {
        return Err(Mistake {
            message: format!("a formula is limited to {LENGTH} characters"),
            span: LENGTH..length + 1,
        });
    }
    let mut parser = Parser { text, at: 0, labels: Vec::new(), allowed };
    let root = parser.expression(0, 0)?;
    match parser.rest().is_empty() {
        true => Ok((root, parser.labels)),
        false => Err(parser.expected("an operator such as + or *")),
    }
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    labels: Vec<Operand>,
    /// The facts that may be used. If it is empty, any may.
    allowed: &'a [String],
}

impl<'a> Parser<'a> {
    /// Skips white space, and returns what is left.
    fn rest(&mut self) -> &'a str {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest
    }

    fn eat(&mut self, sign: &str) -> bool {
        let found = self.rest().starts_with(sign);
        self.at += if found { sign.len() } else { 0 };
        found
    }

    fn need(&mut self, sign: &str) -> Result<(), Mistake> {
        if self.eat(sign) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{sign}`")))
        }
    }

    fn mistake(&self, message: String, bytes: Range<usize>) -> Mistake {
        let characters = |bytes: usize| self.text[..bytes].chars().count();
        Mistake { message, span: characters(bytes.start)..characters(bytes.end) }
    }

    fn expected(&mut self, what: &str) -> Mistake {
        match self.rest().chars().next() {
            Some(found) => {
                self.mistake(format!("expected {what}, found `{found}`"), self.at..self.at + found.len_utf8())
            }
            None => self.mistake(format!("expected {what}, but the formula ends"), self.at..self.at),
        }
    }

    fn expression(&mut self, loosest: u8, depth: usize) -> Result<Expr, Mistake> {
        if depth > DEPTH {
            return Err(self.mistake(format!("this is nested past the limit of {DEPTH} levels"), self.at..self.at));
        }
        let mut left = match self.eat("-") || self.eat("−") {
            true => Expr::Apply(Operation::Negate, vec![self.expression(POWER, depth + 1)?]),
            false => self.atom(depth)?,
        };
        while let Some(&(_, binds, operation)) =
            SIGNS.iter().find(|(sign, binds, _)| *binds >= loosest && self.eat(sign))
        {
            let right = self.expression(if binds == POWER { POWER } else { binds + 1 }, depth + 1)?;
            left = Expr::Apply(operation, vec![left, right]);
        }
        Ok(left)
    }

    fn atom(&mut self, depth: usize) -> Result<Expr, Mistake> {
        if self.eat("(") {
            let inner = self.expression(0, depth + 1)?;
            return self.need(")").map(|()| inner);
        }
        let (rest, start) = (self.rest(), self.at);
        let word = &rest[..rest
            .find(|c: char| !c.is_alphanumeric() && c != '_' && c != '.')
            .unwrap_or(rest.len())];
        if word.is_empty() {
            return Err(self.expected("a number, a fact or `(`"));
        }
        self.at += word.len();
        let span = start..self.at;
        if word.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            let number = word.parse().ok().filter(|number: &f64| number.is_finite());
            return number
                .map(Expr::Number)
                .ok_or_else(|| self.mistake(format!("`{word}` is not a number"), span));
        }
        let name = word.to_lowercase();
        let is_call = self.eat("(");
        if !is_call || matches!(name.as_str(), "has" | "same_version_in") {
            self.check_allowed(&name, span.clone())?;
        }
        if is_call {
            return self.call(&name, span, depth);
        }
        match FACTS.iter().position(|fact| fact.name == name) {
            Some(fact) => Ok(Expr::Fact(fact, span)),
            None => Err(self.mistake(Problem::unknown("fact", word, FACTS.iter().map(|fact| fact.name)).message, span)),
        }
    }

    fn check_allowed(&self, fact: &str, span: Range<usize>) -> Result<(), Mistake> {
        if self.allowed.is_empty() || self.allowed.iter().any(|it| it.eq_ignore_ascii_case(fact)) {
            return Ok(());
        }
        let message = format!("`{fact}` is not one of the facts that are allowed here: {}", self.allowed.join(", "));
        Err(self.mistake(message, span))
    }

    fn call(&mut self, name: &str, span: Range<usize>, depth: usize) -> Result<Expr, Mistake> {
        let (operation, arguments) = match name {
            "min" => (Operation::Min, 2),
            "max" => (Operation::Max, 2),
            "abs" => (Operation::Abs, 1),
            "sqrt" => (Operation::Sqrt, 1),
            "ln" => (Operation::Ln, 1),
            "if" => (Operation::If, 3),
            "has" => {
                let (key, value) = (self.quoted(",")?, self.quoted(")")?);
                return Ok(Expr::Has(key, value, span.start..self.at));
            }
            "same_version_in" => {
                let label = Operand::Label(self.quoted(")")?);
                self.labels.push(label);
                return Ok(Expr::SameVersionIn(self.labels.len() - 1, span.start..self.at));
            }
            _ => {
                let known = FUNCTIONS.iter().filter_map(|(usage, _)| usage.split('(').next());
                return Err(self.mistake(Problem::unknown("function", name, known).message, span));
            }
        };
        let mut parts = Vec::new();
        for left in (0..arguments).rev() {
            parts.push(self.expression(0, depth + 1)?);
            self.need(if left == 0 { ")" } else { "," })?;
        }
        Ok(Expr::Apply(operation, parts))
    }

    /// A text in quotes, and the sign that must follow it.
    fn quoted(&mut self, then: &str) -> Result<String, Mistake> {
        let rest = self.rest();
        let text = ['"', '\'']
            .into_iter()
            .find_map(|quote| Some(rest.strip_prefix(quote)?.split_once(quote)?.0));
        let text = text.ok_or_else(|| self.expected("a label in quotes, such as \"rack\""))?;
        self.at += text.len() + 2;
        self.need(then).map(|()| text.into())
    }
}
