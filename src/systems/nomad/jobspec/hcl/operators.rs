//! Arithmetic, comparison and logic.

use super::eval::Evaluator;
use crate::systems::nomad::jobspec::Fallible;
use crate::systems::nomad::jobspec::value::Value;
use hcl_edit::expr::{BinaryOp, BinaryOperator, UnaryOp, UnaryOperator};

/// Past this, not every whole number has a float of its own.
const EXACT: f64 = (1u64 << 53) as f64;

pub fn unary(evaluator: &mut Evaluator, it: &UnaryOp) -> Fallible<Value> {
    let (operator, value) = (*it.operator.value(), evaluator.eval(&it.expr)?);
    let result = match operator {
        _ if value.is_unknown() => Ok(Value::unknown(operator.as_str(), [&value], None)),
        UnaryOperator::Neg => value.number().map(|number| Value::Number(-number)),
        UnaryOperator::Not => value.flag().map(|flag| Value::Flag(!flag)),
    };
    evaluator.about(&format!("`{}`", operator.as_str()), result)
}

pub fn binary(evaluator: &mut Evaluator, it: &BinaryOp) -> Fallible<Value> {
    let operator = *it.operator.value();
    let decisive = match operator {
        BinaryOperator::And => Some(Value::Flag(false)),
        BinaryOperator::Or => Some(Value::Flag(true)),
        _ => None,
    };
    let mut sides = Vec::new();
    for side in [&it.lhs_expr, &it.rhs_expr] {
        match evaluator.eval(side)? {
            value if Some(&value) == decisive.as_ref() => return Ok(value),
            value => sides.push(value),
        }
    }
    evaluator.about(&format!("`{}`", operator.as_str()), apply(operator, &sides[0], &sides[1]))
}

fn apply(operator: BinaryOperator, left: &Value, right: &Value) -> Result<Value, String> {
    use BinaryOperator::{And, Div, Eq, Greater, GreaterEq, Less, LessEq, Minus, Mod, Mul, NotEq, Or, Plus};
    if !left.is_known() || !right.is_known() {
        return Ok(Value::unknown(operator.as_str(), [left, right], None));
    }
    let flag = match operator {
        Eq => left == right,
        NotEq => left != right,
        And => left.flag()? && right.flag()?,
        Or => left.flag()? || right.flag()?,
        Less => left.number()? < right.number()?,
        LessEq => left.number()? <= right.number()?,
        Greater => left.number()? > right.number()?,
        GreaterEq => left.number()? >= right.number()?,
        Div | Mod if right.number()? == 0.0 => return Err("divides by zero".into()),
        Plus => return exact(left.number()? + right.number()?),
        Minus => return exact(exact(left.number()?)?.number()? - right.number()?),
        Mul => return exact(left.number()? * right.number()?),
        Div => return exact(left.number()? / right.number()?),
        Mod => return exact(exact(left.number()?)?.number()? % right.number()?),
    };
    Ok(Value::Flag(flag))
}

/// Refuses a result that has overflowed, or that is no number at all.
pub fn exact(number: f64) -> Result<Value, String> {
    match number.abs() <= EXACT {
        true => Ok(Value::Number(number)),
        false => Err("gives no number, or one past the limit of 2^53".into()),
    }
}
