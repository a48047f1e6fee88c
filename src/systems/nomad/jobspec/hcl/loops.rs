//! Evaluates `for` expressions, and has the loop that they share with `%{for}` directives and `dynamic` blocks.

use super::eval::{Evaluator, RepeatedKeys};
use crate::systems::nomad::jobspec::Fallible;
use crate::systems::nomad::jobspec::value::Value;
use hcl_edit::expr::ForExpr;
use std::rc::Rc;

/// What one iteration costs, not counting the names of its variables.
const ITERATION_BYTES: usize = 64;

/// The names that a loop gives to each item: `for key, value in …`.
#[derive(Clone, Copy)]
pub struct LoopNames<'n> {
    pub key: Option<&'n str>,
    pub value: &'n str,
}

impl Evaluator<'_> {
    /// Returns the keys and values that a loop goes through.
    ///
    /// An unknown collection gives one unknown pair. So the loop's body is still checked once.
    pub fn loop_items(&self, collection: &Value) -> Fallible<Vec<(Value, Value)>> {
        match collection {
            Value::List(items) => Ok(items
                .iter()
                .enumerate()
                .map(|(index, item)| (index.into(), item.clone()))
                .collect()),
            Value::Set(items) => Ok(items.iter().map(|item| (item.clone(), item.clone())).collect()),
            Value::Map(map) => Ok(map
                .iter()
                .map(|(key, value)| (key.as_str().into(), value.clone()))
                .collect()),
            Value::Unknown(_) => Ok(vec![(Value::unknown("key", [collection], None), collection.clone())]),
            _ => self.with_subject("a loop", Err(collection.mismatch("a list or a map"))),
        }
    }

    /// Runs `body` once for each item of the collection, with the loop's variables defined.
    pub fn run_loop(
        &mut self,
        names: LoopNames,
        collection: &Value,
        mut body: impl FnMut(&mut Self) -> Fallible<()>,
    ) -> Fallible<()> {
        let outer_count = self.loop_variables.len();
        for (key, value) in self.loop_items(collection)? {
            self.spend(ITERATION_BYTES + names.value.len() + names.key.map_or(0, str::len))?;
            if let Some(name) = names.key {
                self.loop_variables.push((name.into(), Rc::new(key)));
            }
            self.loop_variables.push((names.value.into(), Rc::new(value)));
            // The variables are removed after an error too, because `try()` may ignore it and go on.
            let result = body(self);
            self.loop_variables.truncate(outer_count);
            result?;
        }
        Ok(())
    }

    /// Evaluates `[for … : value if …]` or `{for … : key => value if …}`.
    pub fn eval_for(&mut self, expression: &ForExpr) -> Fallible<Value> {
        let intro = &expression.intro;
        let collection = self.eval(&intro.collection_expr)?;
        let names = LoopNames {
            key: intro.key_var.as_ref().map(|name| name.as_str()),
            value: intro.value_var.as_str(),
        };
        let mut pairs = Vec::new();
        let mut unknown_conditions = Vec::new();
        self.run_loop(names, &collection, |evaluator| {
            if let Some(condition) = &expression.cond {
                let condition = evaluator.eval(&condition.expr)?;
                if condition.is_unknown() {
                    unknown_conditions.push(condition);
                } else if !evaluator.with_subject("a condition", condition.flag())? {
                    return Ok(());
                }
            }
            let key = match &expression.key_expr {
                Some(key) => evaluator.eval(key)?,
                None => Value::Null,
            };
            pairs.push((key, evaluator.eval(&expression.value_expr)?));
            Ok(())
        })?;

        let result = if expression.key_expr.is_none() {
            Value::List(pairs.into_iter().map(|(_, value)| value).collect())
        } else if expression.grouping {
            self.make_map(pairs, RepeatedKeys::Group)?
        } else {
            self.make_map(pairs, RepeatedKeys::KeepLast)?
        };
        if collection.is_unknown() || !unknown_conditions.is_empty() {
            return Ok(Value::unknown("for", unknown_conditions.iter().chain([&collection, &result]), None));
        }
        Ok(result)
    }
}
