//! The functions that return a number.

use super::{CallResult, non_negative, wrong_count};
use crate::systems::nomad::jobspec::hcl::operators::check_exact;
use crate::systems::nomad::jobspec::value::{Value, nearly_whole};

pub const NAMES: &str = "abs ceil floor log max min parseint pow signum";

pub fn call(name: &str, arguments: &[Value]) -> CallResult {
    let result = match (name, arguments) {
        ("parseint", [digits, base]) => parse_int(digits, base)?,
        _ => {
            let numbers: Vec<f64> = arguments.iter().map(Value::number).collect::<Result<_, _>>()?;
            calculate(name, &numbers)?
        }
    };
    check_exact(result).map(Value::Number)
}

fn parse_int(digits: &Value, base: &Value) -> Result<f64, String> {
    let base = non_negative(base)?;
    if !(2..=36).contains(&base) {
        return Err("needs a base from 2 to 36".into());
    }
    let number = i64::from_str_radix(&digits.text()?, base as u32).map_err(|_| "needs digits of its base")?;
    Ok(number as f64)
}

fn calculate(name: &str, numbers: &[f64]) -> Result<f64, String> {
    // Nomad calculates with 512 bits, so `ceil(0.07 * 100)` is 7 there. In an `f64` that product is just over 7.
    let without_rounding_error = |number: f64| nearly_whole(number).unwrap_or(number);
    Ok(match (name, numbers) {
        ("abs", [number]) => number.abs(),
        ("ceil", [number]) => without_rounding_error(*number).ceil(),
        ("floor", [number]) => without_rounding_error(*number).floor(),
        // Rust's `signum` gives 1 for zero.
        ("signum", [number]) if *number == 0.0 => 0.0,
        ("signum", [number]) => number.signum(),
        // `libm` gives the same bits on every platform, and the standard library does not.
        ("log", [number, base]) => libm::log(*number) / libm::log(*base),
        ("pow", [number, power]) => libm::pow(*number, *power),
        ("max", [first, rest @ ..]) => rest.iter().copied().fold(*first, f64::max),
        ("min", [first, rest @ ..]) => rest.iter().copied().fold(*first, f64::min),
        _ => return Err(wrong_count(numbers.len())),
    })
}
