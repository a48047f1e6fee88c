//! Converts a value to a type of HCL, such as `list(object({port = number}))`. A type is written as an expression.

use super::eval::Evaluator;
use crate::systems::nomad::jobspec::Fallible;
use crate::systems::nomad::jobspec::notes::unknown_name;
use crate::systems::nomad::jobspec::value::{Map, Value};
use hcl_edit::expr::{Expression, ObjectKey};

const TYPES: [&str; 9] = ["string", "number", "bool", "any", "list", "set", "map", "object", "tuple"];

/// Returns the outermost name of a type, such as `list`. HCL1 wrote that name in quotes.
pub fn type_name(type_expression: &Expression) -> &str {
    match type_expression {
        Expression::Variable(name) => name.as_str(),
        Expression::String(name) => name.as_str(),
        Expression::FuncCall(call) => call.name.name.as_str(),
        _ => "",
    }
}

/// Returns one of the arguments in a type's brackets.
fn type_argument(type_expression: &Expression, index: usize) -> Option<&Expression> {
    type_expression.as_func_call()?.args.get(index)
}

impl Evaluator<'_> {
    /// Converts the value to the type. `subject` says whose value it is, for an error.
    pub fn convert_to_type(&mut self, value: Value, target: &Expression, subject: &str) -> Fallible<Value> {
        self.spend(value.size())?;
        let name = type_name(target);
        if name == "optional" {
            return self.convert_optional(value, target, subject);
        }
        if !TYPES.contains(&name) {
            return Err(unknown_name(self.line, "type", name, TYPES));
        }
        if value == Value::Null || value.is_unknown() {
            return Ok(value);
        }
        let inner_type = type_argument(target, 0);
        match name {
            "string" => self.with_subject(subject, value.text()).map(Value::Text),
            "number" => self.with_subject(subject, value.number()).map(Value::Number),
            "bool" => self.with_subject(subject, value.flag()).map(Value::Flag),
            "list" | "tuple" => self.convert_items(&value, inner_type, subject).map(Value::List),
            "set" => self.convert_items(&value, inner_type, subject).map(Value::set),
            "map" => self.convert_map(&value, inner_type, subject).map(Value::Map),
            "object" => self.convert_object(&value, inner_type, subject).map(Value::Map),
            _ => Ok(value),
        }
    }

    /// A type such as a bare `list` has no inner type, and leaves its items as they are.
    fn convert_if_typed(&mut self, value: Value, target: Option<&Expression>, subject: &str) -> Fallible<Value> {
        match target {
            Some(target) => self.convert_to_type(value, target, subject),
            None => Ok(value),
        }
    }

    /// Converts to `optional(type)` or `optional(type, default)`.
    fn convert_optional(&mut self, value: Value, target: &Expression, subject: &str) -> Fallible<Value> {
        let value = match type_argument(target, 1) {
            Some(default) if value == Value::Null => self.eval(default)?,
            _ => value,
        };
        self.convert_if_typed(value, type_argument(target, 0), subject)
    }

    fn convert_items(&mut self, value: &Value, inner_type: Option<&Expression>, subject: &str) -> Fallible<Vec<Value>> {
        let mut converted = Vec::new();
        for (index, item) in self.with_subject(subject, value.items())?.iter().enumerate() {
            let item_type = match inner_type {
                // A tuple lists one type for each item.
                Some(Expression::Array(types)) => types.get(index),
                _ => inner_type,
            };
            converted.push(self.convert_if_typed(item.clone(), item_type, subject)?);
        }
        Ok(converted)
    }

    fn convert_map(&mut self, value: &Value, inner_type: Option<&Expression>, subject: &str) -> Fallible<Map> {
        let mut converted = Map::new();
        for (key, item) in self.with_subject(subject, value.map())? {
            converted.insert(key.clone(), self.convert_if_typed(item.clone(), inner_type, subject)?);
        }
        Ok(converted)
    }

    /// The result has exactly the keys that the type lists.
    fn convert_object(&mut self, value: &Value, key_types: Option<&Expression>, subject: &str) -> Fallible<Map> {
        let given = self.with_subject(subject, value.map())?;
        let mut converted = Map::new();
        let Some(Expression::Object(key_types)) = key_types else {
            return Ok(converted);
        };
        for (key, key_type) in key_types.iter() {
            let key = match key {
                ObjectKey::Ident(name) => name.as_str(),
                ObjectKey::Expression(name) => type_name(name),
            };
            let key_type = key_type.expr();
            if !given.contains_key(key) && type_name(key_type) != "optional" {
                return Err(self.error(format!("{subject} needs the key `{key}`")));
            }
            let item = given.get(key).cloned().unwrap_or(Value::Null);
            converted.insert(key.into(), self.convert_to_type(item, key_type, subject)?);
        }
        Ok(converted)
    }
}
