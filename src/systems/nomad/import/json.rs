//! Forgiving ways to read a JSON value. Exports differ between releases, so a missing field counts as empty.

use serde_json::Value;

/// Returns the text, or an empty one if the value is not text.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Returns the number, or 0. A tool that the export has been through may have written `7500.0` or `"7500"`.
pub fn number(value: &Value) -> u64 {
    value.as_f64().or_else(|| text(value).parse().ok()).unwrap_or(0.0) as u64
}

/// Returns the items of a list, or none if the value is not a list.
pub fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// Returns the keys and values of an object, or none if the value is not an object.
pub fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

/// Returns `first`, or `second` if that is null.
pub fn either<'a>(first: &'a Value, second: &'a Value) -> &'a Value {
    if first.is_null() { second } else { first }
}

/// Returns the name by which a jobspec asks for this device: `vendor/type/model`.
pub fn device_name(device: &Value) -> String {
    ["Vendor", "Type", "Name"].map(|key| text(&device[key])).join("/")
}
