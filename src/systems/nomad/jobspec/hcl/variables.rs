//! Reads the declarations of a jobspec's variables, and gives each variable its value.

use super::eval::Evaluator;
use super::types::type_name;
use super::{find_attribute, parse};
use crate::format::Setting;
use crate::systems::nomad::jobspec::notes::{problem, unknown_name};
use crate::systems::nomad::jobspec::value::{Cause, Value};
use crate::systems::nomad::jobspec::{Fallible, Variable};
use hcl_edit::Span;
use hcl_edit::expr::Expression;
use hcl_edit::structure::{Block, Body};
use std::rc::Rc;

const VARIABLE_KEYS: [&str; 5] = ["type", "default", "description", "validation", "sensitive"];
/// For these types, text that the user gives is the value itself, and not HCL to be parsed.
const SIMPLE_TYPES: [&str; 4] = ["string", "number", "bool", "any"];

/// One variable as the jobspec declares it.
pub struct Declaration<'a> {
    pub name: &'a str,
    line: usize,
    declared_type: Option<&'a Expression>,
    default: Option<&'a Expression>,
    /// The body of its `variable` block. A variable in a `variables` block has none.
    body: Option<&'a Body>,
}

impl<'a> Evaluator<'a> {
    /// Reads `variable "name" { … }`.
    pub fn read_variable_block(&self, block: &'a Block) -> Fallible<Declaration<'a>> {
        let line = self.line_of(block);
        let name = block
            .labels
            .first()
            .ok_or_else(|| problem(line, "a `variable` needs a name"))?;
        let body = &block.body;
        for attribute in body.attributes() {
            let key = self.source.key(&attribute.key);
            if !VARIABLE_KEYS.contains(&key) {
                return Err(unknown_name(self.line_of(attribute), "variable key", key, VARIABLE_KEYS));
            }
        }
        Ok(Declaration {
            name: name.as_str(),
            line,
            declared_type: find_attribute(self.source, body, "type"),
            default: find_attribute(self.source, body, "default"),
            body: Some(body),
        })
    }

    /// Reads `variables { name = default }`.
    pub fn read_variables_block(&self, block: &'a Block) -> Vec<Declaration<'a>> {
        let declarations = block.body.attributes().map(|attribute| Declaration {
            name: self.source.key(&attribute.key),
            line: self.line_of(attribute),
            declared_type: None,
            default: Some(&attribute.value),
            body: None,
        });
        declarations.collect()
    }

    /// Describes the variable for a form. `given` says whether the user has given it a value.
    pub fn describe(&self, declaration: &Declaration, given: bool) -> Variable {
        let written_type = declaration
            .declared_type
            .and_then(|declared| self.source.text.get(declared.span()?));
        let kind = match written_type {
            Some(text) => text.trim_matches('"').split_whitespace().collect::<Vec<_>>().join(" "),
            None => type_of_default(declaration.default).into(),
        };
        Variable {
            name: declaration.name.into(),
            kind,
            line: declaration.line,
            has_default: declaration.default.is_some(),
            given,
            needed: false,
        }
    }

    /// Gives the variable the user's value, or else its default, or else an unknown value.
    pub fn assign(&mut self, declaration: &Declaration, given: Option<&Setting>) -> Fallible<()> {
        let Declaration { name, line, declared_type, default, .. } = *declaration;
        self.line = line;
        let subject = format!("variable `{name}`");
        let default = default.map(|default| self.eval(default)).transpose()?;
        let mut value = match given {
            Some(given) => self.read_given(given.into(), declared_type, default, &subject)?,
            None => default.unwrap_or_else(|| Value::unknown(name, [], Some(Cause::Variable(name.into())))),
        };
        if let Some(declared_type) = declared_type {
            value = self.convert_to_type(value, declared_type, &subject)?;
        }
        if self.variables.insert(name.into(), Rc::new(value)).is_some() {
            return Err(self.error(format!("{subject} is declared twice")));
        }
        Ok(())
    }

    /// Reads the user's value as Nomad's command line does. A variable with no type has the type of its default.
    fn read_given(
        &mut self,
        given: Value,
        declared_type: Option<&Expression>,
        default: Option<Value>,
        subject: &str,
    ) -> Fallible<Value> {
        let is_collection = match declared_type {
            Some(declared_type) => !SIMPLE_TYPES.contains(&type_name(declared_type)),
            None => matches!(default, Some(Value::List(_) | Value::Map(_))),
        };
        if is_collection && let Value::Text(text) = &given {
            return self
                .eval_text(text)
                .ok_or_else(|| self.error(format!("{subject} needs a list or a map, such as [\"a\"] or {{a = 1}}")));
        }
        if declared_type.is_some() {
            return Ok(given);
        }
        match default {
            Some(Value::Number(_)) => self.with_subject(subject, given.number()).map(Value::Number),
            Some(Value::Flag(_)) => self.with_subject(subject, given.flag()).map(Value::Flag),
            Some(Value::Text(_)) => self.with_subject(subject, given.text()).map(Value::Text),
            _ => Ok(given),
        }
    }

    /// Evaluates a text as an expression that sees no variables. Any error is dropped, as it may quote the text.
    fn eval_text(&mut self, text: &str) -> Option<Value> {
        let (source, body) = parse(&format!("value = {text}")).ok()?;
        let mut inner = Evaluator::new(&source, 0);
        let value = inner.eval(find_attribute(&source, &body, "value")?);
        self.spend(inner.spent()).ok()?;
        value.ok()
    }

    /// Checks the variable's `validation` blocks. Their own messages are not shown, as they may quote the value.
    pub fn validate(&mut self, declaration: &Declaration) -> Fallible<()> {
        let Some(body) = declaration.body else { return Ok(()) };
        for validation in body.get_blocks("validation") {
            self.line = self.line_of(validation);
            if let Some(condition) = find_attribute(self.source, &validation.body, "condition")
                && self.eval(condition)? == Value::Flag(false)
            {
                return Err(self.error(format!("the value of variable `{}` fails this validation", declaration.name)));
            }
        }
        Ok(())
    }
}

/// Returns the type of a variable that declares none, as far as the syntax of its default shows it.
fn type_of_default(default: Option<&Expression>) -> &'static str {
    match default {
        Some(Expression::String(_) | Expression::StringTemplate(_)) => "string",
        Some(Expression::Number(_)) => "number",
        Some(Expression::Bool(_)) => "bool",
        Some(Expression::Array(_)) => "list(any)",
        Some(Expression::Object(_)) => "map(any)",
        _ => "any",
    }
}
