//! Names and the ways into them: `var.ports[0].to`, `local.jobs[*].name`, `attr.kernel.name`.

use super::eval::{Evaluator, Local};
use crate::problem::Problem;
use crate::systems::nomad::jobspec::value::Value;
use crate::systems::nomad::jobspec::{Fallible, said_at};
use hcl_edit::Decorated;
use hcl_edit::expr::{Expression, TraversalOperator};
use std::rc::Rc;

type Path = [Decorated<TraversalOperator>];

impl Evaluator<'_> {
    pub fn traverse(&mut self, root: &Expression, path: &Path) -> Fallible<Value> {
        self.spend(32 * path.len())?;
        let Expression::Variable(name) = root else {
            let value = self.eval(root)?;
            return self.follow(&value, path);
        };
        let name = name.as_str();
        if let Some((_, value)) = self.bound.iter().rfind(|(bound, _)| bound == name) {
            return self.follow(&value.clone(), path);
        }
        if name != "var" && name != "local" {
            return self.left_for_nomad(name, path);
        }
        let key = path.first().map(|first| self.key(first)).transpose()?.flatten();
        let Some(Value::Text(key)) = key else {
            return Err(self.fault(format!("`{name}` needs a name after it, as in `{name}.count`")));
        };
        let value = if name == "var" { self.variable(&key)? } else { self.local(&key)? };
        self.follow(&value, &path[1..])
    }

    fn variable(&mut self, name: &str) -> Fallible<Rc<Value>> {
        if let Some(value) = self.variables.get(name) {
            return Ok(value.clone());
        }
        self.spend(self.variables.keys().map(|known| 32 + known.len() * name.len()).sum())?;
        Err(said_at(
            self.line,
            Problem::unknown("variable", name, self.variables.keys().map(String::as_str)),
        ))
    }

    /// Works a local out when it is first used, so that they may stand in any order.
    fn local(&mut self, name: &str) -> Fallible<Rc<Value>> {
        match self.locals.get_key_value(name) {
            Some((_, Local::Read(value))) => Ok(value.clone()),
            Some((_, Local::Reading)) => Err(self.fault(format!("local `{name}` depends on itself"))),
            Some((&name, &Local::Unread(expression))) => {
                self.locals.insert(name, Local::Reading);
                let bound = std::mem::take(&mut self.bound);
                let result = self.eval(expression).map(Rc::new);
                self.bound = bound;
                self.locals
                    .insert(name, result.clone().map_or(Local::Unread(expression), Local::Read));
                result
            }
            None => {
                self.spend(self.locals.keys().map(|known| 32 + known.len() * name.len()).sum())?;
                Err(said_at(self.line, Problem::unknown("local", name, self.locals.keys().copied())))
            }
        }
    }

    /// Any other name stays as `${…}`, for the scheduler or the client to fill in.
    fn left_for_nomad(&mut self, name: &str, path: &Path) -> Fallible<Value> {
        let mut text = format!("${{{name}");
        for step in path {
            match (step.value(), self.key(step)?) {
                (TraversalOperator::Index(_), Some(key)) => text += &format!("[{key}]"),
                (_, Some(key)) => text += &format!(".{}", key.text().unwrap_or_default()),
                (_, None) => text += ".*",
            }
        }
        Ok(Value::Text(text + "}"))
    }

    /// The key or index of one step, or `None` for a splat.
    fn key(&mut self, step: &TraversalOperator) -> Fallible<Option<Value>> {
        Ok(match step {
            TraversalOperator::GetAttr(name) => Some(name.as_str().into()),
            TraversalOperator::Index(expression) => Some(self.eval(expression)?),
            TraversalOperator::LegacyIndex(at) => Some(Value::Number(*at.value() as f64)),
            TraversalOperator::AttrSplat(_) | TraversalOperator::FullSplat(_) => None,
        })
    }

    fn follow(&mut self, mut value: &Value, path: &Path) -> Fallible<Value> {
        if path.len() > crate::limits::JOBSPEC_DEPTH {
            return Err(self.fault("this reference has more parts than the limit on nesting allows"));
        }
        for (at, step) in path.iter().enumerate() {
            let key = self.key(step)?;
            if value.is_unknown() || key.as_ref().is_some_and(Value::is_unknown) {
                self.spend(value.size())?;
                let picked = Value::unknown("index", key.iter().chain([value]), None);
                return self.follow(&picked, &path[at + 1..]);
            }
            match key {
                Some(key) => value = self.about("this reference", index(value, &key))?,
                None => return self.splat(value, step, &path[at + 1..]),
            }
        }
        self.spend(value.size())?;
        Ok(value.clone())
    }

    /// `[*]` takes every later step into each item; the older `.*` takes only the names that follow it.
    fn splat(&mut self, value: &Value, splat: &TraversalOperator, rest: &Path) -> Fallible<Value> {
        let full = matches!(splat, TraversalOperator::FullSplat(_));
        let inner = rest
            .iter()
            .take_while(|step| full || matches!(step.value(), TraversalOperator::GetAttr(_)));
        let (inner, outer) = rest.split_at(inner.count());
        let alone = if *value == Value::Null { &[] } else { std::slice::from_ref(value) };
        let items = value.items().unwrap_or(alone).iter().map(|item| self.follow(item, inner));
        let items = Value::List(items.collect::<Fallible<_>>()?);
        self.follow(&items, outer)
    }
}

fn index<'v>(value: &'v Value, key: &Value) -> Result<&'v Value, String> {
    match value {
        Value::Map(map) => map
            .get(&key.text()?)
            .ok_or_else(|| "asks for a key that the map does not have".into()),
        Value::List(items) => {
            let item = usize::try_from(key.whole()?).ok().and_then(|at| items.get(at));
            item.ok_or_else(|| format!("asks for an item outside a list of {}", items.len()))
        }
        _ => Err(value.mismatch("a list or a map")),
    }
}
