//! Evaluates references, such as `var.ports[0].to`, `local.jobs[*].name` and `attr.kernel.name`.

use super::eval::{Evaluator, Local};
use crate::systems::nomad::jobspec::Fallible;
use crate::systems::nomad::jobspec::limits::MAX_DEPTH;
use crate::systems::nomad::jobspec::notes::unknown_name;
use crate::systems::nomad::jobspec::value::{VALUE_BYTES, Value};
use hcl_edit::Decorated;
use hcl_edit::expr::{Expression, TraversalOperator};
use std::rc::Rc;

/// The steps that follow the root of a reference. Each is a `.name`, an `[index]` or a splat.
type Path = [Decorated<TraversalOperator>];

impl Evaluator<'_> {
    pub fn eval_reference(&mut self, root: &Expression, path: &Path) -> Fallible<Value> {
        self.spend(VALUE_BYTES * path.len())?;
        let Expression::Variable(name) = root else {
            let value = self.eval(root)?;
            return self.follow(&value, path);
        };
        let name = name.as_str();
        if let Some((_, value)) = self.loop_variables.iter().rfind(|(defined, _)| defined == name) {
            let value = Rc::clone(value);
            return self.follow(&value, path);
        }
        if name != "var" && name != "local" {
            return self.runtime_reference(name, path);
        }
        let first_key = match path.first() {
            Some(step) => self.eval_step(step)?,
            None => None,
        };
        let Some(Value::Text(key)) = first_key else {
            return Err(self.error(format!("`{name}` needs a name after it, as in `{name}.count`")));
        };
        let value = if name == "var" { self.variable(&key)? } else { self.local(&key)? };
        self.follow(&value, &path[1..])
    }

    fn variable(&mut self, name: &str) -> Fallible<Rc<Value>> {
        if let Some(value) = self.variables.get(name) {
            return Ok(value.clone());
        }
        self.spend(suggestion_cost(name, self.variables.keys().map(String::as_str)))?;
        Err(unknown_name(self.line, "variable", name, self.variables.keys().map(String::as_str)))
    }

    /// Returns a local's value. A local is evaluated when it is first used, so locals may stand in any order.
    fn local(&mut self, name: &str) -> Fallible<Rc<Value>> {
        let Some((&name, local)) = self.locals.get_key_value(name) else {
            self.spend(suggestion_cost(name, self.locals.keys().copied()))?;
            return Err(unknown_name(self.line, "local", name, self.locals.keys().copied()));
        };
        let expression = match local {
            Local::Evaluated(value) => return Ok(value.clone()),
            Local::BeingEvaluated => return Err(self.error(format!("local `{name}` depends on itself"))),
            Local::NotEvaluated(expression) => *expression,
        };
        self.locals.insert(name, Local::BeingEvaluated);
        // A local must not see the variables of the loop in which it happens to be used first.
        let loop_variables = std::mem::take(&mut self.loop_variables);
        let result = self.eval(expression).map(Rc::new);
        self.loop_variables = loop_variables;
        let state = match &result {
            Ok(value) => Local::Evaluated(value.clone()),
            // `try()` may ignore this error, and then the next use must give it again.
            Err(_) => Local::NotEvaluated(expression),
        };
        self.locals.insert(name, state);
        result
    }

    /// Returns a reference such as `${meta.rack}` as text. Nomad's scheduler or client fills it in later.
    fn runtime_reference(&mut self, root: &str, path: &Path) -> Fallible<Value> {
        let mut text = root.to_owned();
        for step in path {
            let is_index = matches!(step.value(), TraversalOperator::Index(_));
            match self.eval_step(step)? {
                Some(key) if is_index => text += &format!("[{key}]"),
                Some(key) => text += &format!(".{}", key.text().unwrap_or_default()),
                None => text += ".*",
            }
        }
        Ok(Value::Text(format!("${{{text}}}")))
    }

    /// Returns the key or index of one step, or `None` for a splat.
    fn eval_step(&mut self, step: &TraversalOperator) -> Fallible<Option<Value>> {
        Ok(match step {
            TraversalOperator::GetAttr(name) => Some(name.as_str().into()),
            TraversalOperator::Index(expression) => Some(self.eval(expression)?),
            TraversalOperator::LegacyIndex(index) => Some(Value::Number(*index.value() as f64)),
            TraversalOperator::AttrSplat(_) | TraversalOperator::FullSplat(_) => None,
        })
    }

    /// Returns what the path leads to inside the value.
    fn follow(&mut self, mut value: &Value, path: &Path) -> Fallible<Value> {
        if path.len() > MAX_DEPTH {
            return Err(self.error("this reference has more parts than the limit on nesting allows"));
        }
        for (index, step) in path.iter().enumerate() {
            let later_steps = &path[index + 1..];
            let key = self.eval_step(step)?;
            if value.is_unknown() || key.as_ref().is_some_and(Value::is_unknown) {
                self.spend(value.size())?;
                let unknown = Value::unknown("index", key.iter().chain([value]), None);
                return self.follow(&unknown, later_steps);
            }
            match key {
                Some(key) => value = self.with_subject("this reference", look_up(value, &key))?,
                None => return self.follow_splat(value, step, later_steps),
            }
        }
        self.spend(value.size())?;
        Ok(value.clone())
    }

    /// `[*]` applies all later steps to each item. The older `.*` applies only the names that directly follow it.
    fn follow_splat(&mut self, value: &Value, splat: &TraversalOperator, later_steps: &Path) -> Fallible<Value> {
        let step_count = match splat {
            TraversalOperator::FullSplat(_) => later_steps.len(),
            _ => later_steps
                .iter()
                .take_while(|step| matches!(step.value(), TraversalOperator::GetAttr(_)))
                .count(),
        };
        let (steps_into_item, steps_into_list) = later_steps.split_at(step_count);
        let items = if *value == Value::Null { &[] } else { value.items_or_self() };
        let mut results = Vec::new();
        for item in items {
            results.push(self.follow(item, steps_into_item)?);
        }
        self.follow(&Value::List(results), steps_into_list)
    }
}

/// Returns the cost of finding the known name that is nearest to a wrong one. Inside `try()`, that can happen often.
fn suggestion_cost<'n>(name: &str, known_names: impl Iterator<Item = &'n str>) -> usize {
    known_names.map(|known| VALUE_BYTES + known.len() * name.len()).sum()
}

/// Returns a map's value by its key, or a list's item by its index.
fn look_up<'v>(collection: &'v Value, key: &Value) -> Result<&'v Value, String> {
    match collection {
        Value::Map(map) => map
            .get(&key.text()?)
            .ok_or_else(|| "asks for a key that the map does not have".into()),
        Value::List(items) => {
            let item = usize::try_from(key.whole()?).ok().and_then(|index| items.get(index));
            item.ok_or_else(|| format!("asks for an item outside a list of {}", items.len()))
        }
        _ => Err(collection.mismatch("a list or a map")),
    }
}
