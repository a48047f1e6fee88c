//! Nomad's HCL functions. None of them touches the disk or a clock.

mod collections;
mod format;
mod text;

use super::operators::exact;
use crate::systems::nomad::jobspec::value::{Cause, Value};

const NUMBERS: &str = "abs ceil floor log max min parseint pow signum";
const DISK: &str = "abspath file filebase64 fileexists fileset pathexpand";
const CHANCE: &str = "bcrypt uuidv4";
/// Their results never decide a placement in practice.
const SKIPPED: &str = "cidrhost cidrnetmask cidrsubnet cidrsubnets csvdecode formatdate md5 rsadecrypt sha1 sha256 \
                       sha512 timeadd urlencode uuidv5 yamldecode yamlencode";
/// They move values about without looking at them, so unknown parts do no harm.
const SHALLOW: &str = "chunklist coalescelist concat element keys length lookup merge reverse slice values";

type Outcome = Result<Value, String>;

pub fn names() -> impl Iterator<Item = &'static str> {
    [NUMBERS, text::NAMES, collections::NAMES, DISK, CHANCE, SKIPPED]
        .into_iter()
        .flat_map(str::split_whitespace)
}

fn among(names: &str, name: &str) -> bool {
    names.split_whitespace().any(|each| each == name)
}

/// A bound on what a call may make or do beyond reading its arguments. It is paid before the call.
pub fn cost(name: &str, arguments: &[Value]) -> usize {
    let text = |at: usize| match arguments.get(at) {
        Some(Value::Text(text)) => text.as_str(),
        _ => "",
    };
    let count = |value: &Value| value.items().map_or(1, <[_]>::len);
    let size = arguments.iter().map(Value::size).sum::<usize>();
    match name {
        "replace" => text(0).matches(text(1)).count().saturating_mul(text(2).len()),
        "regex_replace" => (text(0).len() + 1).saturating_mul(text(0).len() / 8 + 64 * text(1).len() + text(2).len()),
        "join" => arguments.iter().map(count).sum::<usize>().saturating_mul(text(0).len()),
        "split" => text(1).matches(text(0)).count().saturating_mul(32),
        "indent" => {
            let spaces = arguments.first().and_then(|spaces| spaces.number().ok()).unwrap_or(0.0);
            text(1).matches('\n').count().max(1).saturating_mul(spaces as usize)
        }
        "format" | "formatlist" => {
            let once = text(0).matches('%').count().saturating_mul(size + format::WIDEST);
            let scalars = arguments
                .iter()
                .filter(|value| value.items().is_err())
                .map(Value::size)
                .sum::<usize>();
            let rounds = if name == "format" {
                0
            } else {
                arguments.iter().map(count).max().unwrap_or(0)
            };
            once.saturating_add(rounds.saturating_mul(text(0).matches('%').count().saturating_mul(scalars) + scalars))
        }
        "setproduct" => arguments
            .iter()
            .map(|value| count(value).max(1))
            .fold(size, usize::saturating_mul),
        _ => 0,
    }
}

/// Errors read on from the function's name. `submission` tells one random result from the next.
pub fn call(name: &'static str, arguments: &[Value], submission: usize) -> Outcome {
    let unknown = |cause| Ok(Value::unknown(name, arguments, cause));
    let readable = |value: &Value| {
        if among(SHALLOW, name) {
            !value.is_unknown()
        } else {
            value.is_known()
        }
    };
    match name {
        _ if among(DISK, name) => unknown(Some(Cause::Disk(name))),
        _ if among(SKIPPED, name) => unknown(Some(Cause::Skipped(name))),
        _ if among(CHANCE, name) => Ok(Value::unknown(name, [&submission.into()], Some(Cause::Chance(name)))),
        _ if !arguments.iter().all(readable) => unknown(None),
        _ if among(NUMBERS, name) => exact(number(name, arguments)?),
        _ if among(text::NAMES, name) => text::call(name, arguments),
        _ => collections::call(name, arguments),
    }
}

fn wrong_count<T>(arguments: &[Value]) -> Result<T, String> {
    Err(format!(
        "does not take {} argument{}",
        arguments.len(),
        if arguments.len() == 1 { "" } else { "s" }
    ))
}

/// A whole number that is not below zero.
fn natural(value: &Value) -> Result<usize, String> {
    let whole = u64::try_from(value.whole()?).map_err(|_| "needs a number that is not below zero")?;
    Ok(whole.min(u32::MAX.into()) as usize)
}

fn number(name: &str, arguments: &[Value]) -> Result<f64, String> {
    if let ("parseint", [digits, base]) = (name, arguments) {
        let base = Some(natural(base)?)
            .filter(|base| (2..=36).contains(base))
            .ok_or("needs a base from 2 to 36")?;
        let whole = i64::from_str_radix(&digits.text()?, base as u32).map_err(|_| "needs digits of its base")?;
        return Ok(whole as f64);
    }
    let numbers = arguments.iter().map(Value::number).collect::<Result<Vec<_>, _>>()?;
    // Nomad counts in 512 bits, where `0.07 * 100` is no more than 7.
    let settled = |number: f64| {
        if (number - number.round()).abs() < 1e-9 {
            number.round()
        } else {
            number
        }
    };
    Ok(match (name, numbers.as_slice()) {
        ("abs", [x]) => x.abs(),
        ("ceil", [x]) => settled(*x).ceil(),
        ("floor", [x]) => settled(*x).floor(),
        ("signum", [x]) if *x == 0.0 => 0.0,
        ("signum", [x]) => x.signum(),
        ("log", [x, base]) => libm::log(*x) / libm::log(*base),
        ("pow", [x, power]) => libm::pow(*x, *power),
        ("max", [first, rest @ ..]) => rest.iter().copied().fold(*first, f64::max),
        ("min", [first, rest @ ..]) => rest.iter().copied().fold(*first, f64::min),
        _ => return wrong_count(arguments),
    })
}
