//! Works out expressions, within a budget, carrying unknown values through.

use super::tidy::Tidied;
use super::{functions, operators};
use crate::limits;
use crate::problem::Problem;
use crate::systems::nomad::jobspec::value::{Map, Value};
use crate::systems::nomad::jobspec::{Fallible, problem, said_at, too_much_work};
use hcl_edit::Span;
use hcl_edit::expr::{Expression, ForExpr, FuncCall, ObjectKey};
use std::{collections::BTreeMap, rc::Rc};

/// How deep expressions may go, those of the locals that they use included.
const DEEPEST: usize = 160;

pub enum Local<'a> {
    Unread(&'a Expression),
    Reading,
    Read(Rc<Value>),
}

pub struct Evaluator<'a> {
    pub source: &'a Tidied,
    pub variables: BTreeMap<String, Rc<Value>>,
    pub locals: BTreeMap<&'a str, Local<'a>>,
    /// The names that loops have bound, innermost last.
    pub bound: Vec<(String, Rc<Value>)>,
    /// The line of the expression in hand.
    pub line: usize,
    submission: usize,
    pub budget: usize,
    depth: usize,
}

impl<'a> Evaluator<'a> {
    pub fn new(source: &'a Tidied, submission: usize) -> Self {
        let (variables, locals, bound) = Default::default();
        Self {
            source,
            variables,
            locals,
            bound,
            line: 1,
            submission,
            budget: limits::JOBSPEC_WORK,
            depth: 0,
        }
    }

    pub fn line_of(&self, part: &impl Span) -> usize {
        part.span().map_or(self.line, |span| self.source.line(span.start))
    }

    pub fn fault(&self, message: impl Into<String>) -> Problem {
        problem(self.line, message)
    }

    /// Says who needed what: `` `+` needs a number, not text ``.
    pub fn about<T>(&self, who: &str, result: Result<T, impl Into<String>>) -> Fallible<T> {
        result.map_err(|why| self.fault(format!("{who} {}", why.into())))
    }

    pub fn spend(&mut self, bytes: usize) -> Fallible<()> {
        self.budget = self.budget.saturating_sub(bytes);
        match self.budget {
            0 => Err(too_much_work(self.line)),
            _ => Ok(()),
        }
    }

    /// Ends all work, so that `try` cannot carry on.
    fn too_deep(&mut self) -> Problem {
        self.budget = 0;
        self.fault("this value is nested past the limit, through its operators or the locals that it uses")
    }

    pub fn eval(&mut self, expression: &Expression) -> Fallible<Value> {
        let line = self.line_of(expression);
        let outer = std::mem::replace(&mut self.line, line);
        self.depth += 1;
        let result = if self.depth > DEEPEST {
            Err(self.too_deep())
        } else {
            self.work_out(expression)
        };
        self.depth -= 1;
        let result = result.and_then(|value| {
            self.spend(value.size())?;
            if value.depth() > limits::JOBSPEC_DEPTH {
                Err(self.too_deep())
            } else {
                Ok(value)
            }
        });
        self.line = outer;
        result
    }

    fn work_out(&mut self, expression: &Expression) -> Fallible<Value> {
        match expression {
            Expression::Null(_) => Ok(Value::Null),
            Expression::Bool(flag) => Ok(Value::Flag(*flag.value())),
            Expression::Number(number) => Ok(number.as_f64().map_or(Value::Null, Value::Number)),
            Expression::String(text) => Ok(text.as_str().into()),
            Expression::Array(items) => self.each(items.iter()).map(Value::List),
            Expression::Object(object) => self.object(object),
            Expression::StringTemplate(template) => self.template(template),
            Expression::HeredocTemplate(heredoc) => self.template(&heredoc.template),
            Expression::Parenthesis(inner) => self.eval(inner.inner()),
            Expression::Variable(_) => self.traverse(expression, &[]),
            Expression::Traversal(traversal) => self.traverse(&traversal.expr, &traversal.operators),
            Expression::Conditional(it) => {
                self.choose(&it.cond_expr, |this, yes| this.eval(if yes { &it.true_expr } else { &it.false_expr }))
            }
            Expression::FuncCall(call) => self.call(call),
            Expression::UnaryOp(it) => operators::unary(self, it),
            Expression::BinaryOp(it) => operators::binary(self, it),
            Expression::ForExpr(it) => self.comprehension(it),
        }
    }

    fn each<'e>(&mut self, expressions: impl Iterator<Item = &'e Expression>) -> Fallible<Vec<Value>> {
        expressions.map(|expression| self.eval(expression)).collect()
    }

    /// Like the result, but a fault that is not a limit gives `None`.
    fn forgive(&mut self, result: Fallible<Value>) -> Fallible<Option<Value>> {
        match result {
            Err(limit) if self.budget == 0 => Err(limit),
            Err(_) => self.spend(1024).map(|()| None),
            Ok(value) => Ok(Some(value)),
        }
    }

    /// The branch that the condition picks. If that is unknown, so is the result.
    pub fn choose(
        &mut self,
        condition: &Expression,
        mut branch: impl FnMut(&mut Self, bool) -> Fallible<Value>,
    ) -> Fallible<Value> {
        let condition = self.eval(condition)?;
        if !condition.is_unknown() {
            let yes = self.about("a condition", condition.flag())?;
            return branch(self, yes);
        }
        let mut inputs = vec![condition];
        for yes in [true, false] {
            let result = branch(self, yes);
            inputs.extend(self.forgive(result)?);
        }
        Ok(Value::unknown("if", &inputs, None))
    }

    /// The keys and values that a loop goes through. An unknown collection gives one unknown pair.
    pub fn pairs(&self, collection: &Value) -> Fallible<Vec<(Value, Value)>> {
        Ok(match collection {
            Value::List(items) => items
                .iter()
                .enumerate()
                .map(|(at, item)| (at.into(), item.clone()))
                .collect(),
            Value::Set(items) => items.iter().map(|item| (item.clone(), item.clone())).collect(),
            Value::Map(map) => map
                .iter()
                .map(|(key, value)| (key.as_str().into(), value.clone()))
                .collect(),
            Value::Unknown(_) => vec![(Value::unknown("key", [collection], None), collection.clone())],
            _ => return self.about("a loop", Err(collection.mismatch("a list or a map"))),
        })
    }

    /// Runs `body` for each pair of the collection, under the names given to its key and value.
    pub fn repeat(
        &mut self,
        names: (Option<&str>, &str),
        collection: &Value,
        mut body: impl FnMut(&mut Self) -> Fallible<()>,
    ) -> Fallible<()> {
        let outer = self.bound.len();
        for (key, value) in self.pairs(collection)? {
            self.spend(64 + names.1.len() + names.0.map_or(0, str::len))?;
            self.bound.extend(names.0.map(|name| (name.into(), Rc::new(key))));
            self.bound.push((names.1.into(), Rc::new(value)));
            let result = body(self);
            self.bound.truncate(outer);
            result?;
        }
        Ok(())
    }

    fn object(&mut self, object: &hcl_edit::expr::Object) -> Fallible<Value> {
        let mut entries = Vec::new();
        for (key, value) in object.iter() {
            let key = match key {
                ObjectKey::Ident(name) => name.as_str().into(),
                ObjectKey::Expression(expression) => self.eval(expression)?,
            };
            entries.push((key, self.eval(value.expr())?));
        }
        self.gather(entries, false)
    }

    /// Makes a map. With `grouped`, each key has the list of its values.
    fn gather(&self, entries: Vec<(Value, Value)>, grouped: bool) -> Fallible<Value> {
        if entries.iter().any(|(key, _)| key.is_unknown()) {
            return Ok(Value::unknown("map", entries.iter().flat_map(|(key, value)| [key, value]), None));
        }
        let mut map = Map::new();
        for (key, value) in entries {
            let slot = map
                .entry(self.about("a key", key.text())?)
                .or_insert(Value::List(Vec::new()));
            match slot {
                Value::List(group) if grouped => group.push(value),
                _ => *slot = value,
            }
        }
        Ok(Value::Map(map))
    }

    fn comprehension(&mut self, it: &ForExpr) -> Fallible<Value> {
        let collection = self.eval(&it.intro.collection_expr)?;
        let names = (it.intro.key_var.as_ref().map(|name| name.as_str()), it.intro.value_var.as_str());
        let (mut entries, mut doubts) = (Vec::new(), Vec::new());
        self.repeat(names, &collection, |this| {
            match it.cond.as_ref().map(|condition| this.eval(&condition.expr)).transpose()? {
                Some(wanted) if wanted.is_unknown() => doubts.push(wanted),
                Some(wanted) if !this.about("a condition", wanted.flag())? => return Ok(()),
                _ => {}
            }
            let key = it.key_expr.as_ref().map_or(Ok(Value::Null), |key| this.eval(key))?;
            entries.push((key, this.eval(&it.value_expr)?));
            Ok(())
        })?;
        let result = match it.key_expr {
            Some(_) => self.gather(entries, it.grouping)?,
            None => Value::List(entries.into_iter().map(|(_, value)| value).collect()),
        };
        match collection.is_unknown() || !doubts.is_empty() {
            true => Ok(Value::unknown("for", doubts.iter().chain([&collection, &result]), None)),
            false => Ok(result),
        }
    }

    fn call(&mut self, call: &FuncCall) -> Fallible<Value> {
        let name = call.name.name.as_str();
        if name == "try" || name == "can" {
            return self.attempt(name, call);
        }
        if let ("convert", Some(value), Some(kind)) = (name, call.args.get(0), call.args.get(1)) {
            let value = self.eval(value)?;
            return self.conform(value, kind, "`convert()`");
        }
        let Some(name) = functions::names().find(|known| *known == name) else {
            return Err(said_at(self.line, Problem::unknown("function", name, functions::names())));
        };
        let who = format!("`{name}()`");
        let mut arguments = self.each(call.args.iter())?;
        if let Some(last) = arguments.pop_if(|last| call.args.expand_final() && !last.is_unknown()) {
            arguments.extend_from_slice(self.about(&who, last.items())?);
        }
        self.spend(functions::cost(name, &arguments))?;
        self.about(&who, functions::call(name, &arguments, self.submission))
    }

    fn attempt(&mut self, name: &str, call: &FuncCall) -> Fallible<Value> {
        let mut doubts = Vec::new();
        for argument in call.args.iter() {
            let result = self.eval(argument);
            match self.forgive(result)? {
                Some(value) if value.is_unknown() || !doubts.is_empty() => doubts.push(value),
                Some(_) if name == "can" => return Ok(Value::Flag(true)),
                Some(value) => return Ok(value),
                None => {}
            }
        }
        match name {
            _ if !doubts.is_empty() => Ok(Value::unknown(name, &doubts, None)),
            "can" => Ok(Value::Flag(false)),
            _ => Err(self.fault("none of the expressions in `try()` can be worked out")),
        }
    }
}
