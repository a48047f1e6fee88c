//! What copying from a web page or a chat leaves in a text, and YAML takes for something else.

use crate::problem::{Place, Problem};

/// The likely cause, for a text that could not be read.
pub fn pasting_fault(text: &str) -> Option<Problem> {
    let is_key = |key: &str| !key.is_empty() && key.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
    text.lines().zip(1..).find_map(|(written, line)| {
        let cause = match written.trim_start_matches([' ', '-']) {
            _ if line == 1 && written.starts_with("```") => {
                "this is a Markdown fence; keep only what is between the fences"
            }
            rest if rest.starts_with('\u{a0}') => "this line is indented with no-break spaces; use ordinary ones",
            rest if rest.split_once(":\u{a0}").is_some_and(|(key, _)| is_key(key)) => {
                "a no-break space follows the colon; use an ordinary one"
            }
            _ => return None,
        };
        Some(Problem::new(cause).at(Place { line, column: 1 }))
    })
}
