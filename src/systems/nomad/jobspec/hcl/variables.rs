//! Variables: their declarations, their types and the values given for them.

use super::eval::Evaluator;
use super::{attribute, parse};
use crate::catalog::Setting;
use crate::problem::Problem;
use crate::systems::nomad::jobspec::value::{Cause, Map, Value};
use crate::systems::nomad::jobspec::{Fallible, Variable, problem, said_at};
use hcl_edit::Span;
use hcl_edit::expr::{Expression, ObjectKey};
use hcl_edit::structure::{Block, Body};
use std::rc::Rc;

const TYPES: [&str; 9] = ["string", "number", "bool", "any", "list", "set", "map", "object", "tuple"];

pub struct Declaration<'a> {
    pub name: &'a str,
    line: usize,
    kind: Option<&'a Expression>,
    default: Option<&'a Expression>,
    body: Option<&'a Body>,
}

impl<'a> Evaluator<'a> {
    /// What a `variable` or `variables` block declares.
    pub fn declarations(&self, block: &'a Block) -> Fallible<Vec<Declaration<'a>>> {
        let (line, body) = (self.line_of(block), &block.body);
        if self.source.key(&block.ident) == "variables" {
            let each = body.attributes().map(|it| {
                let (name, line) = (self.source.key(&it.key), self.line_of(it));
                Declaration { name, line, kind: None, default: Some(&it.value), body: None }
            });
            return Ok(each.collect());
        }
        let name = block
            .labels
            .first()
            .ok_or_else(|| problem(line, "a `variable` needs a name"))?
            .as_str();
        let known = ["type", "default", "description", "validation", "sensitive"];
        if let Some(it) = body.attributes().find(|it| !known.contains(&self.source.key(&it.key))) {
            return Err(said_at(self.line_of(it), Problem::unknown("variable key", self.source.key(&it.key), known)));
        }
        let (kind, default) = (attribute(self.source, body, "type"), attribute(self.source, body, "default"));
        Ok(vec![Declaration { name, line, kind, default, body: Some(body) }])
    }

    pub fn describe(&self, it: &Declaration, given: bool) -> Variable {
        let written = it.kind.and_then(|kind| self.source.text.get(kind.span()?));
        let kind = match (written, it.default) {
            (Some(text), _) => text.trim_matches('"').split_whitespace().collect::<Vec<_>>().join(" "),
            (None, Some(Expression::String(_) | Expression::StringTemplate(_))) => "string".into(),
            (None, Some(Expression::Number(_))) => "number".into(),
            (None, Some(Expression::Bool(_))) => "bool".into(),
            (None, Some(Expression::Array(_))) => "list(any)".into(),
            (None, Some(Expression::Object(_))) => "map(any)".into(),
            (None, _) => "any".into(),
        };
        Variable {
            name: it.name.into(),
            kind,
            line: it.line,
            has_default: it.default.is_some(),
            given,
            needed: false,
        }
    }

    /// Gives the variable its value: the one given, else its default, else an unknown one.
    pub fn assign(&mut self, it: &Declaration, given: Option<&Setting>) -> Fallible<()> {
        self.line = it.line;
        let who = format!("variable `{}`", it.name);
        let default = it.default.map(|default| self.eval(default)).transpose()?;
        let value = match (given.map(Value::from), default) {
            (Some(given), default) => self.take_given(given, it.kind, default.unwrap_or(Value::Null), &who)?,
            (None, Some(default)) => default,
            (None, None) => Value::unknown(it.name, [], Some(Cause::Variable(it.name.into()))),
        };
        let value = match it.kind {
            Some(kind) => self.conform(value, kind, &who)?,
            None => value,
        };
        match self.variables.insert(it.name.into(), Rc::new(value)) {
            Some(_) => Err(self.fault(format!("{who} is declared twice"))),
            None => Ok(()),
        }
    }

    /// As on Nomad's command line, text stands for a list or map if it spells one. A default implies a type.
    fn take_given(&mut self, given: Value, kind: Option<&Expression>, default: Value, who: &str) -> Fallible<Value> {
        let compound = match kind.map(type_name) {
            Some(name) => !["string", "number", "bool", "any"].contains(&name),
            None => matches!(default, Value::List(_) | Value::Map(_)),
        };
        match (&given, kind, default) {
            (Value::Text(text), ..) if compound => {
                let value = parse(&format!("value = {text}")).ok().and_then(|(source, body)| {
                    let mut inner = Evaluator::new(&source, 0);
                    let value = inner.eval(attribute(&source, &body, "value")?).ok();
                    self.spend(crate::limits::JOBSPEC_WORK - inner.budget).ok().and(value)
                });
                value.ok_or_else(|| self.fault(format!("{who} needs a list or a map, such as [\"a\"] or {{a = 1}}")))
            }
            (_, None, Value::Number(_)) => self.about(who, given.number()).map(Value::Number),
            (_, None, Value::Flag(_)) => self.about(who, given.flag()).map(Value::Flag),
            (_, None, Value::Text(_)) => self.about(who, given.text()).map(Value::Text),
            _ => Ok(given),
        }
    }

    /// Tries the variable's `validation` blocks. Their own messages are left out, as they may quote the value.
    pub fn validate(&mut self, it: &Declaration) -> Fallible<()> {
        for block in it.body.into_iter().flat_map(|body| body.get_blocks("validation")) {
            self.line = self.line_of(block);
            let Some(condition) = attribute(self.source, &block.body, "condition") else {
                continue;
            };
            if self.eval(condition)? == Value::Flag(false) {
                return Err(self.fault(format!("the value of variable `{}` fails this validation", it.name)));
            }
        }
        Ok(())
    }

    /// Converts a value to a type such as `list(object({port = number}))`.
    pub fn conform(&mut self, value: Value, kind: &Expression, who: &str) -> Fallible<Value> {
        self.spend(value.size())?;
        let arguments = kind.as_func_call().map(|call| &call.args);
        let inner = arguments.and_then(|arguments| arguments.get(0));
        let each = |value: &Value, kind: Option<&Expression>, this: &mut Self| match kind {
            Some(kind) => this.conform(value.clone(), kind, who),
            None => Ok(value.clone()),
        };
        match type_name(kind) {
            "optional" => match arguments.and_then(|arguments| arguments.get(1)) {
                Some(default) if value == Value::Null => each(&self.eval(default)?, inner, self),
                _ => each(&value, inner, self),
            },
            name if !TYPES.contains(&name) => Err(said_at(self.line, Problem::unknown("type", name, TYPES))),
            _ if value == Value::Null || value.is_unknown() => Ok(value),
            "string" => self.about(who, value.text()).map(Value::Text),
            "number" => self.about(who, value.number()).map(Value::Number),
            "bool" => self.about(who, value.flag()).map(Value::Flag),
            name @ ("list" | "set" | "tuple") => {
                let kind_at = |at| inner.and_then(|inner| inner.as_array().map_or(Some(inner), |all| all.get(at)));
                let items = self.about(who, value.items())?.iter().enumerate();
                let items = items
                    .map(|(at, item)| each(item, kind_at(at), self))
                    .collect::<Fallible<_>>()?;
                Ok(if name == "set" { Value::set(items) } else { Value::List(items) })
            }
            "map" => {
                let entries = self.about(who, value.map())?.iter();
                let entries = entries.map(|(key, value)| Ok((key.clone(), each(value, inner, self)?)));
                entries.collect::<Fallible<_>>().map(Value::Map)
            }
            "object" => {
                let (given, mut object) = (self.about(who, value.map())?, Map::new());
                for (key, kind) in inner.and_then(Expression::as_object).into_iter().flatten() {
                    let key = match key {
                        ObjectKey::Ident(name) => name.as_str(),
                        ObjectKey::Expression(name) => type_name(name),
                    };
                    if !given.contains_key(key) && type_name(kind.expr()) != "optional" {
                        return Err(self.fault(format!("{who} needs the key `{key}`")));
                    }
                    object.insert(key.into(), each(given.get(key).unwrap_or(&Value::Null), Some(kind.expr()), self)?);
                }
                Ok(Value::Map(object))
            }
            _ => Ok(value),
        }
    }
}

fn type_name(kind: &Expression) -> &str {
    match kind {
        Expression::Variable(name) => name.as_str(),
        Expression::String(name) => name.as_str(),
        Expression::FuncCall(call) => call.name.name.as_str(),
        _ => "",
    }
}
