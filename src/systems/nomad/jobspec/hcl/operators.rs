//! Evaluates the operators of arithmetic, comparison and logic.

use super::eval::Evaluator;
use crate::systems::nomad::jobspec::Fallible;
use crate::systems::nomad::jobspec::value::Value;
use hcl_edit::expr::{BinaryOp, BinaryOperator, UnaryOp, UnaryOperator};

/// Above this, an `f64` cannot hold every whole number. Nomad's numbers are wider, so its results would differ.
const MAX_EXACT: f64 = (1u64 << 53) as f64;

impl Evaluator<'_> {
    pub fn eval_unary(&mut self, operation: &UnaryOp) -> Fallible<Value> {
        let operator = *operation.operator.value();
        let operand = self.eval(&operation.expr)?;
        if operand.is_unknown() {
            return Ok(Value::unknown(operator.as_str(), [&operand], None));
        }
        let result = match operator {
            UnaryOperator::Neg => operand.number().map(|number| Value::Number(-number)),
            UnaryOperator::Not => operand.flag().map(|flag| Value::Flag(!flag)),
        };
        self.with_subject(&format!("`{}`", operator.as_str()), result)
    }

    pub fn eval_binary(&mut self, operation: &BinaryOp) -> Fallible<Value> {
        let operator = *operation.operator.value();
        let left = self.eval(&operation.lhs_expr)?;
        if decides_alone(operator, &left) {
            return Ok(left);
        }
        let right = self.eval(&operation.rhs_expr)?;
        if decides_alone(operator, &right) {
            return Ok(right);
        }
        self.with_subject(&format!("`{}`", operator.as_str()), apply(operator, &left, &right))
    }
}

/// Returns whether one operand is the result of `&&` or `||`, whatever the other is. The other may even be unknown.
fn decides_alone(operator: BinaryOperator, operand: &Value) -> bool {
    match operator {
        BinaryOperator::And => *operand == Value::Flag(false),
        BinaryOperator::Or => *operand == Value::Flag(true),
        _ => false,
    }
}

fn apply(operator: BinaryOperator, left: &Value, right: &Value) -> Result<Value, String> {
    use BinaryOperator::{And, Div, Eq, Greater, GreaterEq, Less, LessEq, Minus, Mod, Mul, NotEq, Or, Plus};
    if !left.is_known() || !right.is_known() {
        return Ok(Value::unknown(operator.as_str(), [left, right], None));
    }
    let number = |result: f64| check_exact(result).map(Value::Number);
    match operator {
        Eq => Ok(Value::Flag(left == right)),
        NotEq => Ok(Value::Flag(left != right)),
        And => Ok(Value::Flag(left.flag()? && right.flag()?)),
        Or => Ok(Value::Flag(left.flag()? || right.flag()?)),
        Less => Ok(Value::Flag(left.number()? < right.number()?)),
        LessEq => Ok(Value::Flag(left.number()? <= right.number()?)),
        Greater => Ok(Value::Flag(left.number()? > right.number()?)),
        GreaterEq => Ok(Value::Flag(left.number()? >= right.number()?)),
        Div | Mod if right.number()? == 0.0 => Err("divides by zero".into()),
        Plus => number(left.number()? + right.number()?),
        Mul => number(left.number()? * right.number()?),
        Div => number(left.number()? / right.number()?),
        // These two can give a small result from a large operand that was already rounded. So that is checked too.
        Minus => number(check_exact(left.number()?)? - right.number()?),
        Mod => number(check_exact(left.number()?)? % right.number()?),
    }
}

/// Refuses a number that is too large to be exact, or that is not a number at all.
pub fn check_exact(number: f64) -> Result<f64, String> {
    if number.abs() <= MAX_EXACT {
        Ok(number)
    } else {
        Err("gives no number, or one past the limit of 2^53".into())
    }
}
