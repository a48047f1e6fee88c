//! Evaluates function calls. `try`, `can` and `convert` are here, because they need their arguments unevaluated.
//! All other functions are in `functions`.

use super::eval::Evaluator;
use super::functions;
use crate::systems::nomad::jobspec::Fallible;
use crate::systems::nomad::jobspec::notes::unknown_name;
use crate::systems::nomad::jobspec::value::Value;
use hcl_edit::expr::FuncCall;

impl Evaluator<'_> {
    pub fn eval_call(&mut self, call: &FuncCall) -> Fallible<Value> {
        let name = call.name.name.as_str();
        if name == "try" || name == "can" {
            return self.eval_try_or_can(name, call);
        }
        if name == "convert"
            && let Some(value) = call.args.get(0)
            && let Some(target_type) = call.args.get(1)
        {
            let value = self.eval(value)?;
            return self.convert_to_type(value, target_type, "`convert()`");
        }
        let Some(name) = functions::names().find(|known| *known == name) else {
            return Err(unknown_name(self.line, "function", name, functions::names()));
        };
        let subject = format!("`{name}()`");
        let mut arguments = self.eval_all(call.args.iter())?;
        // `f(list...)` passes the items of its last argument.
        if let Some(last) = arguments.pop_if(|last| call.args.expand_final() && !last.is_unknown()) {
            arguments.extend_from_slice(self.with_subject(&subject, last.items())?);
        }
        self.spend(functions::cost(name, &arguments))?;
        self.with_subject(&subject, functions::call(name, &arguments, self.submission))
    }

    /// `try()` returns its first argument that has no error, and `can()` returns whether there is one.
    fn eval_try_or_can(&mut self, name: &str, call: &FuncCall) -> Fallible<Value> {
        let is_can = name == "can";
        // An unknown argument may turn out to be an error. So after one, any later argument may be the result.
        let mut possible_results = Vec::new();
        for argument in call.args.iter() {
            let result = self.eval(argument);
            let Some(value) = self.ignore_error(result)? else { continue };
            if possible_results.is_empty() && !value.is_unknown() {
                return Ok(if is_can { Value::Flag(true) } else { value });
            }
            possible_results.push(value);
        }
        if !possible_results.is_empty() {
            Ok(Value::unknown(name, &possible_results, None))
        } else if is_can {
            Ok(Value::Flag(false))
        } else {
            Err(self.error("none of the expressions in `try()` can be worked out"))
        }
    }
}
