//! Showing the engine's refusal of a form at the field that caused it.

use super::field::Field;
use crate::state::Check;

/// Puts the refusal, if there is one, on the field that it is about. Returns its message if it is about no one field.
pub fn show_at_field(fields: &mut [Field], check: &Check) -> Option<String> {
    let Check::Refused(problem, path) = check else { return None };
    let Some(path) = path else { return Some(problem.to_string()) };
    let message = with_labels_for_keys(fields, &problem.message, path);
    let Some(index) = field_at(fields, path) else { return Some(message) };
    fields[index].error.get_or_insert(message);
    None
}

/// Returns the index of the field that a problem at `path` is about.
fn field_at(fields: &[Field], path: &[String]) -> Option<usize> {
    let paths = || {
        fields
            .iter()
            .enumerate()
            .filter_map(|(index, field)| Some((index, field.path.as_deref()?)))
    };
    let containing = paths().filter(|(_, own)| path.starts_with(own));
    if let Some((index, _)) = containing.max_by_key(|(_, own)| own.len()) {
        return Some(index);
    }
    // The problem is with several values together. It is shown at one of them only if no other was changed.
    let mut changed = paths().filter(|&(index, own)| own.starts_with(path) && fields[index].changed);
    let (first, _) = changed.next()?;
    changed.next().is_none().then_some(first)
}

/// The engine calls a value by its key in the file, but the user knows it by its field's label.
fn with_labels_for_keys(fields: &[Field], message: &str, problem_path: &[String]) -> String {
    let mut message = message.to_owned();
    for field in fields {
        let Some((key, parents)) = field.path.as_deref().and_then(<[String]>::split_last) else {
            continue;
        };
        // A key means this field only if the problem is in the same mapping as the field.
        let is_near = problem_path.starts_with(parents) && (!parents.is_empty() || problem_path.len() < 2);
        if is_near {
            message = message.replace(&format!("`{key}`"), &format!("“{}”", field.label));
        }
    }
    message
}
