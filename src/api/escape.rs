//! Makes text from a scenario safe to show. A scenario may come from anyone, so a name in it may be hostile.

const MARKDOWN_PUNCTUATION: &str = "\\`*_[]<>|#&!~@$";

/// Returns the text on one line, with its invisible characters written as escapes, so that it cannot steer a terminal.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_invisible(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// Returns whether the character would change how the text around it is shown, or may not stand in XML.
pub fn is_invisible(c: char) -> bool {
    let changes_direction = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let breaks_line = matches!(c, '\u{2028}' | '\u{2029}');
    let is_noncharacter = matches!(c, '\u{fffe}' | '\u{ffff}');
    c.is_control() || changes_direction || breaks_line || is_noncharacter
}

/// Escapes the text so that it stays plain text in Markdown. No markup, HTML or link can come of it.
pub fn markdown_text(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in visible(text).chars() {
        if MARKDOWN_PUNCTUATION.contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    // Some renderers, such as GitHub's, make a link of a bare address.
    escaped.replace("://", "\\://").replace("www.", "www\\.")
}
