//! What copying from a web page or a chat leaves in a text, and YAML takes for something else.

use crate::problem::{Place, Problem};

/// Names the likely cause of a problem with a text. One that is far from the problem may be harmless, and is only added.
pub fn blame_pasting(text: &str, problem: Problem) -> Problem {
    let Some((cause, line)) = pasting_fault(text) else { return problem };
    match problem.place.is_some_and(|place| place.line.abs_diff(line) > 1) {
        true => Problem {
            message: format!("{} (and see line {line}: {cause})", problem.message),
            ..problem
        },
        false => Problem::new(cause).at(Place { line, column: 1 }),
    }
}

fn pasting_fault(text: &str) -> Option<(&'static str, u32)> {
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
        Some((cause, line))
    })
}
