//! Explains the errors that come from pasting. Text that is copied from a web page or a chat can bring characters
//! along that look harmless, but that YAML reads as something else.

use crate::problem::{Place, Problem};

const NO_BREAK_SPACE: char = '\u{a0}';

/// Replaces a problem with its likely cause, if the text has a fault of pasting on or next to the problem's line.
/// A fault that is further away may be harmless, so it is only added to the message.
pub fn blame_pasting(text: &str, problem: Problem) -> Problem {
    let Some((cause, line)) = first_fault(text) else { return problem };
    let is_far_away = problem.place.is_some_and(|place| place.line.abs_diff(line) > 1);
    if is_far_away {
        let message = format!("{} (and see line {line}: {cause})", problem.message);
        Problem { message, ..problem }
    } else {
        Problem::new(cause).at(Place { line, column: 1 })
    }
}

/// Returns the message for the first fault of pasting, and the number of its line.
fn first_fault(text: &str) -> Option<(&'static str, u32)> {
    if text.starts_with("```") {
        return Some(("this is a Markdown fence; keep only what is between the fences", 1));
    }
    for (line, number) in text.lines().zip(1..) {
        let content = line.trim_start_matches([' ', '-']);
        if content.starts_with(NO_BREAK_SPACE) {
            return Some(("this line is indented with no-break spaces; use ordinary ones", number));
        }
        if let Some((key, rest)) = content.split_once(':')
            && rest.starts_with(NO_BREAK_SPACE)
            && looks_like_key(key)
        {
            return Some(("a no-break space follows the colon; use an ordinary one", number));
        }
    }
    None
}

fn looks_like_key(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
