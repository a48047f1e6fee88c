//! The evaluator of HCL expressions: its state, its limits, and the simplest kinds of expression.
//!
//! A short jobspec can make huge values with loops and functions. So every step *spends* an estimate of the bytes
//! that it makes, and evaluation fails when the budget is used up.

use super::strict::StrictHcl;
use crate::problem::Problem;
use crate::systems::nomad::jobspec::Fallible;
use crate::systems::nomad::jobspec::limits::{MAX_DEPTH, MAX_WORK};
use crate::systems::nomad::jobspec::notes::{problem, too_much_work};
use crate::systems::nomad::jobspec::value::{Map, Value};
use hcl_edit::Span;
use hcl_edit::expr::{Expression, Object, ObjectKey};
use std::{collections::BTreeMap, rc::Rc};

/// How deeply expressions may nest, counting those of the locals that they use. It protects the stack.
const MAX_EXPRESSION_DEPTH: usize = 160;
/// What an ignored error costs. Making its message is work, and a loop could make millions.
const IGNORED_ERROR_BYTES: usize = 1024;

/// The state of one name in a `locals` block.
pub enum Local<'a> {
    NotEvaluated(&'a Expression),
    /// If a local is used in this state, it depends on itself.
    BeingEvaluated,
    Evaluated(Rc<Value>),
}

/// Works out the expressions of one jobspec.
pub struct Evaluator<'a> {
    pub source: &'a StrictHcl,
    pub variables: BTreeMap<String, Rc<Value>>,
    pub locals: BTreeMap<&'a str, Local<'a>>,
    /// The names that the enclosing loops define. The innermost loop is last.
    pub loop_variables: Vec<(String, Rc<Value>)>,
    /// The line of the expression that is being evaluated.
    pub line: usize,
    /// How many jobspecs the scenario has read before this one.
    pub submission: usize,
    /// The bytes that may still be spent.
    budget: usize,
    depth: usize,
}

impl<'a> Evaluator<'a> {
    pub fn new(source: &'a StrictHcl, submission: usize) -> Self {
        Self {
            source,
            variables: BTreeMap::new(),
            locals: BTreeMap::new(),
            loop_variables: Vec::new(),
            line: 1,
            submission,
            budget: MAX_WORK,
            depth: 0,
        }
    }

    /// Returns the line of a piece of syntax in the user's text.
    pub fn line_of(&self, syntax: &impl Span) -> usize {
        syntax.span().map_or(self.line, |span| self.source.line(span.start))
    }

    /// Returns an error on the current line.
    pub fn error(&self, message: impl Into<String>) -> Problem {
        problem(self.line, message)
    }

    /// Turns a phrase such as "needs a number, not text" into an error on the current line, with its subject in front.
    pub fn with_subject<T>(&self, subject: &str, result: Result<T, impl Into<String>>) -> Fallible<T> {
        result.map_err(|phrase| self.error(format!("{subject} {}", phrase.into())))
    }

    pub fn spend(&mut self, bytes: usize) -> Fallible<()> {
        self.budget = self.budget.saturating_sub(bytes);
        if self.budget == 0 {
            return Err(too_much_work(self.line));
        }
        Ok(())
    }

    /// Returns the bytes that have been spent so far.
    pub fn spent(&self) -> usize {
        MAX_WORK - self.budget
    }

    /// Returns the error for nesting. It also empties the budget, so that `try()` cannot ignore the error.
    fn too_deep(&mut self) -> Problem {
        self.budget = 0;
        self.error("this value is nested past the limit, through its operators or the locals that it uses")
    }

    /// Turns an error into `None`, unless the error is that a limit was passed.
    pub fn ignore_error(&mut self, result: Fallible<Value>) -> Fallible<Option<Value>> {
        match result {
            Ok(value) => Ok(Some(value)),
            Err(past_limit) if self.budget == 0 => Err(past_limit),
            Err(_) => {
                self.spend(IGNORED_ERROR_BYTES)?;
                Ok(None)
            }
        }
    }

    /// Returns the value of an expression.
    pub fn eval(&mut self, expression: &Expression) -> Fallible<Value> {
        let outer_line = self.line;
        self.line = self.line_of(expression);
        self.depth += 1;
        let result = self.eval_within_limits(expression);
        self.depth -= 1;
        self.line = outer_line;
        result
    }

    fn eval_within_limits(&mut self, expression: &Expression) -> Fallible<Value> {
        if self.depth > MAX_EXPRESSION_DEPTH {
            return Err(self.too_deep());
        }
        let value = self.eval_by_kind(expression)?;
        self.spend(value.size())?;
        if value.depth() > MAX_DEPTH {
            return Err(self.too_deep());
        }
        Ok(value)
    }

    fn eval_by_kind(&mut self, expression: &Expression) -> Fallible<Value> {
        match expression {
            Expression::Null(_) => Ok(Value::Null),
            Expression::Bool(flag) => Ok(Value::Flag(*flag.value())),
            Expression::Number(number) => Ok(number.as_f64().map_or(Value::Null, Value::Number)),
            Expression::String(text) => Ok(text.as_str().into()),
            Expression::Array(items) => self.eval_all(items.iter()).map(Value::List),
            Expression::Object(object) => self.eval_object(object),
            Expression::StringTemplate(template) => self.eval_template(template),
            Expression::HeredocTemplate(heredoc) => self.eval_template(&heredoc.template),
            Expression::Parenthesis(parenthesis) => self.eval(parenthesis.inner()),
            Expression::Variable(_) => self.eval_reference(expression, &[]),
            Expression::Traversal(traversal) => self.eval_reference(&traversal.expr, &traversal.operators),
            Expression::Conditional(conditional) => self.eval_branch(&conditional.cond_expr, |evaluator, is_true| {
                evaluator.eval(if is_true { &conditional.true_expr } else { &conditional.false_expr })
            }),
            Expression::FuncCall(call) => self.eval_call(call),
            Expression::UnaryOp(operation) => self.eval_unary(operation),
            Expression::BinaryOp(operation) => self.eval_binary(operation),
            Expression::ForExpr(for_expression) => self.eval_for(for_expression),
        }
    }

    pub fn eval_all<'e>(&mut self, expressions: impl Iterator<Item = &'e Expression>) -> Fallible<Vec<Value>> {
        expressions.map(|expression| self.eval(expression)).collect()
    }

    /// Evaluates the condition, and returns the result of `branch` for it.
    ///
    /// If the condition is unknown, so is the result. Both branches are then evaluated, so that a change to either one
    /// is a change to the result.
    pub fn eval_branch(
        &mut self,
        condition: &Expression,
        mut branch: impl FnMut(&mut Self, bool) -> Fallible<Value>,
    ) -> Fallible<Value> {
        let condition = self.eval(condition)?;
        if !condition.is_unknown() {
            let is_true = self.with_subject("a condition", condition.flag())?;
            return branch(self, is_true);
        }
        let mut inputs = vec![condition];
        for is_true in [true, false] {
            let result = branch(self, is_true);
            inputs.extend(self.ignore_error(result)?);
        }
        Ok(Value::unknown("if", &inputs, None))
    }

    fn eval_object(&mut self, object: &Object) -> Fallible<Value> {
        let mut pairs = Vec::new();
        for (key, value) in object.iter() {
            let key = match key {
                ObjectKey::Ident(name) => name.as_str().into(),
                ObjectKey::Expression(expression) => self.eval(expression)?,
            };
            pairs.push((key, self.eval(value.expr())?));
        }
        self.make_map(pairs, RepeatedKeys::KeepLast)
    }

    /// Makes a map of keys and values. If any key is unknown, so is the map.
    pub fn make_map(&self, pairs: Vec<(Value, Value)>, repeated_keys: RepeatedKeys) -> Fallible<Value> {
        if pairs.iter().any(|(key, _)| key.is_unknown()) {
            return Ok(Value::unknown("map", pairs.iter().flat_map(|(key, value)| [key, value]), None));
        }
        let mut map = Map::new();
        for (key, value) in pairs {
            let key = self.with_subject("a key", key.text())?;
            let slot = map.entry(key).or_insert(Value::List(Vec::new()));
            match slot {
                Value::List(group) if repeated_keys == RepeatedKeys::Group => group.push(value),
                _ => *slot = value,
            }
        }
        Ok(Value::Map(map))
    }
}

/// What a map does with several values for one key.
#[derive(Clone, Copy, PartialEq)]
pub enum RepeatedKeys {
    KeepLast,
    /// Every key gets the list of its values. A `for` expression asks for this with `...`.
    Group,
}
