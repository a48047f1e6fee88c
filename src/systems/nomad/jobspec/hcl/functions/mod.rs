//! The functions that Nomad's HCL offers. None of them reads the disk or a clock here.
//!
//! An error is a phrase that follows the function's name, such as "needs valid JSON". Each list of names in this
//! folder is one text, with spaces between the names.

mod collections;
mod cost;
mod format;
mod numbers;
mod text;

pub use cost::cost;

use crate::systems::nomad::jobspec::value::{Cause, Value};

// The results of these three groups of functions are unknown.
const READ_THE_DISK: &str = "abspath file filebase64 fileexists fileset pathexpand";
const RANDOM: &str = "bcrypt uuidv4";
/// In practice, the results of these never decide a placement.
const NOT_IMPLEMENTED: &str = "cidrhost cidrnetmask cidrsubnet cidrsubnets csvdecode formatdate md5 rsadecrypt sha1 \
                               sha256 sha512 timeadd urlencode uuidv5 yamldecode yamlencode";

/// These only move the items of a collection, and do not look at them. So an item may be unknown.
const ALLOW_UNKNOWN_ITEMS: &str = "chunklist coalescelist concat element keys length lookup merge reverse slice values";

type CallResult = Result<Value, String>;

/// Returns the names of all the functions.
pub fn names() -> impl Iterator<Item = &'static str> {
    let lists = [numbers::NAMES, text::NAMES, collections::NAMES, READ_THE_DISK, RANDOM, NOT_IMPLEMENTED];
    lists.into_iter().flat_map(str::split_whitespace)
}

/// Calls a function that is among the [`names`]. `submission` makes a random result differ from job to job.
pub fn call(name: &'static str, arguments: &[Value], submission: usize) -> CallResult {
    let is_in = |list: &str| list.split_whitespace().any(|listed| listed == name);
    let is_usable: fn(&Value) -> bool = if is_in(ALLOW_UNKNOWN_ITEMS) {
        |argument| !argument.is_unknown()
    } else {
        Value::is_known
    };
    if is_in(READ_THE_DISK) {
        Ok(Value::unknown(name, arguments, Some(Cause::Disk(name))))
    } else if is_in(NOT_IMPLEMENTED) {
        Ok(Value::unknown(name, arguments, Some(Cause::NotImplemented(name))))
    } else if is_in(RANDOM) {
        Ok(Value::unknown(name, [&submission.into()], Some(Cause::Random(name))))
    } else if !arguments.iter().all(is_usable) {
        Ok(Value::unknown(name, arguments, None))
    } else if is_in(numbers::NAMES) {
        numbers::call(name, arguments)
    } else if is_in(text::NAMES) {
        text::call(name, arguments)
    } else {
        collections::call(name, arguments)
    }
}

/// Returns the error for a call with this many arguments, if the function takes another number.
fn wrong_count(count: usize) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("does not take {count} argument{plural}")
}

/// Reads a whole number that is not below zero. It is capped at 32 bits, so that native and wasm builds agree.
fn non_negative(value: &Value) -> Result<usize, String> {
    let number = u64::try_from(value.whole()?).map_err(|_| "needs a number that is not below zero")?;
    Ok(number.min(u32::MAX.into()) as usize)
}
